/* Streams and events with the vendor's own types. This is the one header that needs a vendor's, so <hipar/hipar.h>
 * leaves it out. Include it after CUDA's or HIP's runtime header; alone, it includes HIP's. */
#ifndef HIPAR_INTEROP_H
#define HIPAR_INTEROP_H

#include <hipar/hipar.h>

#ifndef CUDART_VERSION
#include <hip/hip_runtime_api.h>
#endif

#ifdef CUDART_VERSION
#define HP_NATIVE_KIND HP_DEVICE_NVIDIA
typedef cudaStream_t hp_native_stream;
typedef cudaEvent_t hp_native_event;
#else
#define HP_NATIVE_KIND HP_DEVICE_AMD
typedef hipStream_t hp_native_stream;
typedef hipEvent_t hp_native_event;
#endif

/** hp_queue_borrow(), for a stream of the thread's current device. */
static inline hp_status hp_queue_from_stream(hp_native_stream stream, hp_queue **out)
{
    hp_queue_options options = {sizeof options, HPI_NULL, HPI_NULL, HPI_NULL, 0, 0};
    const hp_status status = hp_device_current(HP_NATIVE_KIND, &options.device);
    if (status != HP_OK && out)
        *out = HPI_NULL;
    return status == HP_OK ? hp_queue_borrow(stream, &options, out) : status;
}

static inline hp_native_stream hp_queue_stream(const hp_queue *queue)
{
    return HPI_CAST(hp_native_stream, hp_queue_native(queue));
}

static inline hp_native_event hp_event_handle(const hp_event *event)
{
    return HPI_CAST(hp_native_event, hp_event_native(event));
}

#endif
