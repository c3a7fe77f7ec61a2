/* Allocating, copying and filling memory. */
#include "gpu.h"

#include <string.h>

static hp_status allocate(int device, hp_memory memory, size_t bytes, void **out)
{
    /* Coherent, so that the host sees a kernel's writes after any event, and a fault record as it is written. */
    const unsigned flags = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
    void *address = NULL;
    bytes += bytes % 4 == 2 && bytes < SIZE_MAX - 2 ? 2 : 0; /* an atomic on sixteen bits takes their whole word */
    const hp_status status =
        HPI_ON_DEVICE(device, "allocating",
                      memory == HP_MEMORY_PINNED ? hipHostMalloc(&address, bytes, flags) : hipMalloc(&address, bytes));
    if (status == HP_OK)
        *out = address;
    return status;
}

static void release(int device, hp_memory memory, void *address)
{
    HPI_QUIETLY_ON_DEVICE(device, memory == HP_MEMORY_PINNED ? hipHostFree(address) : hipFree(address));
}

static bool pitches_fit(const hpi_copy *copy)
{
    return copy->to_pitch.row_bytes <= INT32_MAX && copy->from_pitch.row_bytes <= INT32_MAX;
}

static hipError_t copy_slice(const hpi_copy *copy, char *to, const char *from, hipStream_t stream)
{
    const size_t to_row = copy->to_pitch.row_bytes, from_row = copy->from_pitch.row_bytes;
    if (copy->rows > 1 && pitches_fit(copy))
        return hipMemcpy2DAsync(to, to_row, from, from_row, copy->width, copy->rows, hipMemcpyDefault, stream);
    for (size_t y = 0; y < copy->rows; y++)
        HPI_HIP_TRY(hipMemcpyAsync(to + y * to_row, from + y * from_row, copy->width, hipMemcpyDefault, stream));
    return hipSuccess;
}

static hipError_t copy_box(const hpi_copy *copy, hipStream_t stream)
{
    if (copy->slices > 1 && pitches_fit(copy)) {
        const hipError_t error = hpi_vendor_copy_slices(copy, stream);
        if (error != hipErrorNotSupported)
            return error;
    }
    for (size_t z = 0; z < copy->slices; z++)
        HPI_HIP_TRY(copy_slice(copy, (char *)copy->to + z * copy->to_pitch.slice_bytes,
                               (const char *)copy->from + z * copy->from_pitch.slice_bytes, stream));
    return hipSuccess;
}

/* A runtime refuses host memory of which only a part is page-locked. Halves find the pieces that it takes. */
static hipError_t copy_in_parts(const hpi_copy *copy, hipStream_t stream)
{
    const hipError_t error = copy_box(copy, stream);
    if (error != hipErrorInvalidValue || (copy->slices == 1 && copy->rows == 1 && copy->width == 1))
        return error;
    (void)hipGetLastError();
    hpi_copy half = *copy;
    size_t *const count = half.slices > 1 ? &half.slices : half.rows > 1 ? &half.rows : &half.width;
    const size_t to_step = half.slices > 1 ? half.to_pitch.slice_bytes : half.rows > 1 ? half.to_pitch.row_bytes : 1;
    const size_t from_step = half.slices > 1 ? half.from_pitch.slice_bytes
                             : half.rows > 1 ? half.from_pitch.row_bytes
                                             : 1;
    const size_t whole = *count;
    *count = whole / 2;
    HPI_HIP_TRY(copy_in_parts(&half, stream));
    half.to = (char *)half.to + *count * to_step;
    half.from = (const char *)half.from + *count * from_step;
    *count = whole - *count;
    return copy_in_parts(&half, stream);
}

static hp_status copy_bytes(int device, void *stream, const hpi_copy *copy)
{
    return HPI_ON_DEVICE(device, "copying", copy_in_parts(copy, ((hpi_stream *)stream)->target));
}

/* The length of the shortest piece that the pattern repeats. */
static size_t period_of(const unsigned char *pattern, size_t bytes)
{
    size_t period = 1;
    while (bytes % period || memcmp(pattern, pattern + period, bytes - period) != 0)
        period++;
    return period;
}

static bool is_word(const char *to, size_t bytes)
{
    return (bytes == 1 || bytes == 2 || bytes == 4) && (uintptr_t)to % bytes == 0;
}

static hipError_t set_words(char *to, size_t bytes, const unsigned char *word, size_t word_bytes, hipStream_t stream)
{
    int value = 0;
    memcpy(&value, word, word_bytes);
    if (word_bytes == 4)
        return hipMemsetD32Async((hipDeviceptr_t)to, value, bytes / 4, stream);
    if (word_bytes == 2)
        return hipMemsetD16Async((hipDeviceptr_t)to, (unsigned short)value, bytes / 2, stream);
    return hipMemsetAsync(to, value, bytes, stream);
}

/* A long pattern is set word by word, since no host memory would outlive the call, and then doubled. */
static hipError_t fill_range(char *to, size_t bytes, const unsigned char *pattern, size_t period, hipStream_t stream)
{
    if (is_word(to, period))
        return set_words(to, bytes, pattern, period, stream);
    for (size_t done = 0, word; done < period; done += word) {
        word = period - done >= 4 && is_word(to + done, 4) ? 4 : 1;
        HPI_HIP_TRY(set_words(to + done, word, pattern + done, word, stream));
    }
    for (size_t done = period; done < bytes; done *= 2)
        HPI_HIP_TRY(hipMemcpyAsync(to + done, to, done < bytes - done ? done : bytes - done, hipMemcpyDefault, stream));
    return hipSuccess;
}

/* A GPU that takes page faults reaches ordinary host memory, but AMD's runtime sets only memory that it knows. */
static hipError_t fill_any(int device, const hpi_stream *stream, char *to, size_t bytes, const unsigned char *pattern,
                           size_t period)
{
    const hipError_t error = fill_range(to, bytes, pattern, period, stream->target);
    int reaches_host = 0;
    if (error != hipErrorInvalidValue || stream->target != stream->own ||
        !hpi_attempt(hipDeviceGetAttribute(&reaches_host, hipDeviceAttributePageableMemoryAccess, device)) ||
        !reaches_host || hpi_vendor_owner(to, NULL) >= 0)
        return error;
    (void)hipGetLastError();
    HPI_HIP_TRY(hipStreamSynchronize(stream->own));
    memcpy(to, pattern, period);
    for (size_t done = period; done < bytes; done *= 2)
        memcpy(to + done, to, done < bytes - done ? done : bytes - done);
    return hipSuccess;
}

static hp_status fill(int device, void *stream, void *to, size_t bytes, const void *pattern, size_t pattern_bytes)
{
    unsigned char own[HP_MAX_PATTERN_BYTES]; /* the pattern may lie in the pinned range that it fills */
    const size_t period = period_of(memcpy(own, pattern, pattern_bytes), pattern_bytes);
    return HPI_ON_DEVICE(device, "filling", fill_any(device, stream, to, bytes, own, period));
}

void hpi_add_memory_calls(hpi_backend *table)
{
    table->allocate = allocate;
    table->release = release;
    table->copy = copy_bytes;
    table->fill = fill;
}
