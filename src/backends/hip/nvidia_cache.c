/* Policies in NVIDIA's L2 cache, for one argument of a launch. */
#include "gpu.h"

#include <pthread.h>

/* The part of L2 that is set aside for kept data is the whole context's, so it is given back with the last queue that
 * asked for it. */
typedef struct set_aside {
    int streams;
    size_t before, now;
} set_aside;

static set_aside caches[HPI_MAX_DEVICES];
static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t attribute_of(int device, enum cudaDeviceAttr attribute)
{
    int value;
    return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess ? (size_t)value : 0;
}

unsigned hpi_vendor_data_hints(int device)
{
    if (!attribute_of(device, cudaDevAttrMaxAccessPolicyWindowSize))
        return 0;
    return attribute_of(device, cudaDevAttrMaxPersistingL2CacheSize) ? HPI_HINTS_DATA : HP_HINT_HIGH_BANDWIDTH;
}

/* Gives the bytes that are set aside, which may be fewer or more than `bytes`. */
static size_t set_cache_aside(int device, hpi_stream *stream, size_t bytes)
{
    const size_t most = attribute_of(device, cudaDevAttrMaxPersistingL2CacheSize);
    const size_t wanted = bytes < most ? bytes : most;
    set_aside *cache = &caches[device];
    pthread_mutex_lock(&cache_lock);
    if (!stream->keeps_data && cache->streams++ == 0) {
        if (cuCtxGetLimit(&cache->before, CU_LIMIT_PERSISTING_L2_CACHE_SIZE) != CUDA_SUCCESS)
            cache->before = 0;
        cache->now = cache->before;
    }
    stream->keeps_data = true;
    if (wanted > cache->now && cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, wanted) == CUDA_SUCCESS)
        cache->now = wanted;
    const size_t now = cache->now;
    pthread_mutex_unlock(&cache_lock);
    return now;
}

void hpi_vendor_forget_stream(int device, hpi_stream *stream)
{
    set_aside *cache = &caches[device];
    pthread_mutex_lock(&cache_lock);
    if (stream->keeps_data && --cache->streams == 0) {
        (void)cuCtxResetPersistingL2Cache();
        (void)cuCtxSetLimit(CU_LIMIT_PERSISTING_L2_CACHE_SIZE, cache->before);
    }
    pthread_mutex_unlock(&cache_lock);
}

bool hpi_choose_window(int device, hpi_stream *stream, const hpi_hints *hints, CUaccessPolicyWindow *out)
{
    const size_t most = attribute_of(device, cudaDevAttrMaxAccessPolicyWindowSize);
    const size_t length = hints->data_end - hints->data_begin, bytes = length < most ? length : most;
    const bool keeps = hints->data_keys & HPI_HINTS_KEEP;
    const size_t room = bytes && keeps ? set_cache_aside(device, stream, bytes) : bytes;
    if (!room)
        return false;
    /* Of data that does not fit, keep only what does, or it would evict itself. */
    *out = (CUaccessPolicyWindow){.base_ptr = (void *)hints->data_begin,
                                  .num_bytes = bytes,
                                  .hitRatio = room < bytes ? (float)room / (float)bytes : 1,
                                  .hitProp = keeps ? CU_ACCESS_PROPERTY_PERSISTING : CU_ACCESS_PROPERTY_STREAMING,
                                  .missProp = CU_ACCESS_PROPERTY_STREAMING};
    return true;
}
