/* Streams and events. */
#include "gpu.h"

#include <stdlib.h>

hipError_t hpi_priority_level(int priority, int *level)
{
    /* Lower numbers go first. */
    int last, first;
    HPI_HIP_TRY(hipDeviceGetStreamPriorityRange(&last, &first));
    *level = priority > -first ? first : priority < -last ? last : -priority;
    return hipSuccess;
}

static hipError_t make_stream(hpi_hints *hints, hipStream_t *out)
{
    int level = 0;
    if (hints && (hints->wanted & HPI_HINTS_URGENT) && hpi_attempt(hpi_priority_level(hints->priority, &level)) &&
        level && hpi_attempt(hipStreamCreateWithPriority(out, hipStreamNonBlocking, level))) {
        hints->applied |= hints->wanted & HPI_HINTS_URGENT;
        return hipSuccess;
    }
    return hipStreamCreateWithFlags(out, hipStreamNonBlocking);
}

static hp_status wrap_stream(hipStream_t native, bool borrowed, void **out)
{
    hpi_stream *stream = malloc(sizeof *stream);
    if (!stream)
        return hpi_core->fail(HP_ERROR_OUT_OF_MEMORY, "the host is out of memory for a stream");
    *stream = (hpi_stream){.own = native, .target = native, .borrowed = borrowed};
    *out = stream;
    return HP_OK;
}

static hp_status stream_create_hinted(int device, hpi_hints *hints, void **out)
{
    hipStream_t native = NULL;
    hp_status status = HPI_ON_DEVICE(device, "creating a stream", make_stream(hints, &native));
    if (status != HP_OK)
        return status;
    status = wrap_stream(native, false, out);
    if (status != HP_OK)
        HPI_QUIETLY_ON_DEVICE(device, hipStreamDestroy(native));
    return status;
}

static hp_status stream_create(int device, void **out)
{
    return stream_create_hinted(device, NULL, out);
}

static hp_status stream_borrow(int device, void *native, void **out)
{
    return wrap_stream(native, true, out);
}

static void *stream_native(void *stream)
{
    return ((hpi_stream *)stream)->own;
}

static hipError_t end_stream(int device, hpi_stream *stream)
{
    hpi_vendor_forget_stream(device, stream);
    return stream->borrowed ? hipSuccess : hipStreamDestroy(stream->own);
}

static void stream_destroy(int device, void *stream)
{
    HPI_QUIETLY_ON_DEVICE(device, end_stream(device, stream));
    free(stream);
}

static hp_status stream_wait(int device, void *stream)
{
    return HPI_ON_DEVICE(device, "waiting for a queue", hipStreamSynchronize(stream_native(stream)));
}

static hp_status stream_follow(int device, void *stream, void *event)
{
    return HPI_ON_DEVICE(device, "ordering two queues", hipStreamWaitEvent(stream_native(stream), event, 0));
}

static hp_status event_create(int device, bool timed, void **out)
{
    hipEvent_t event = NULL;
    const unsigned flags = timed ? hipEventDefault : hipEventDisableTiming;
    const hp_status status = HPI_ON_DEVICE(device, "creating an event", hipEventCreateWithFlags(&event, flags));
    if (status == HP_OK)
        *out = event;
    return status;
}

static void event_destroy(int device, void *event)
{
    HPI_QUIETLY_ON_DEVICE(device, hipEventDestroy(event));
}

static hp_status event_record(int device, void *stream, void *event)
{
    return HPI_ON_DEVICE(device, "recording an event", hipEventRecord(event, stream_native(stream)));
}

static hp_status event_wait(int device, void *event)
{
    return HPI_ON_DEVICE(device, "waiting for an event", hipEventSynchronize(event));
}

static hipError_t poll_event(hipEvent_t event, bool *done)
{
    const hipError_t error = hipEventQuery(event);
    *done = error == hipSuccess;
    if (error != hipErrorNotReady)
        return error;
    (void)hipGetLastError();
    return hipSuccess;
}

static hp_status event_query(int device, void *event, bool *done)
{
    return HPI_ON_DEVICE(device, "querying an event", poll_event(event, done));
}

static hp_status event_elapsed(int device, void *start, void *end, double *seconds)
{
    float milliseconds = 0;
    const hp_status status = HPI_ON_DEVICE(device, "timing events", hipEventElapsedTime(&milliseconds, start, end));
    if (status == HP_OK)
        *seconds = 1e-3 * milliseconds;
    return status;
}

void hpi_add_stream_calls(hpi_backend *table)
{
    table->stream_create = stream_create;
    table->stream_create_hinted = stream_create_hinted;
    table->stream_borrow = stream_borrow;
    table->stream_native = stream_native;
    table->stream_destroy = stream_destroy;
    table->stream_wait = stream_wait;
    table->stream_follow = stream_follow;
    table->event_create = event_create;
    table->event_destroy = event_destroy;
    table->event_record = event_record;
    table->event_wait = event_wait;
    table->event_query = event_query;
    table->event_elapsed = event_elapsed;
}
