/* A queue's life, waiting for it, and reporting its kernels' failures. */
#include "queue.h"

#include "trace/trace.h"

#include <stdlib.h>
#include <string.h>

static hp_status create_fault_record(hp_queue *queue)
{
    const hpi_backend *backend = queue->device->backend;
    const int index = queue->device->index;
    void *memory;
    HPI_TRY(backend->allocate(index, HP_MEMORY_PINNED, sizeof(hpi_fault), &memory));
    queue->fault = memset(memory, 0, sizeof(hpi_fault));
    if (backend->expose)
        backend->expose(index, queue->fault, sizeof(hpi_fault));
    HPI_TRY(backend->allocate(index, HP_MEMORY_DEVICE, sizeof(hpi_fault_gate), &memory));
    queue->gate = memory;

    const hpi_fault_gate gate = {.record = queue->fault};
    const hp_pitch pitch = {sizeof gate, sizeof gate};
    const hpi_copy copy = {queue->gate, &gate, sizeof gate, 1, 1, pitch, pitch};
    HPI_TRY(backend->copy(index, queue->stream, &copy));
    return backend->stream_wait(index, queue->stream);
}

static hp_status read_allocator(const char *call, const hp_allocator *given, hp_allocator *out)
{
    HPI_TRY(hpi_options_read(call, given, out, sizeof *out));
    if (given && (!out->allocate || !out->release))
        return hpi_fail_null(call, "a function of the allocator");
    return HP_OK;
}

/* `borrowed` is NULL, or points at the caller's stream. */
static hp_status open_stream(hp_queue *queue, const hp_queue_options *options, void *const *borrowed)
{
    const hp_device *device = queue->device;
    if (borrowed)
        return device->backend->stream_borrow(device->index, *borrowed, &queue->stream);
    if (!device->backend->stream_create_hinted)
        return device->backend->stream_create(device->index, &queue->stream);
    hpi_hints hints = hpi_hints_read(options->hints, options->hint_count);
    HPI_TRY(device->backend->stream_create_hinted(device->index, &hints, &queue->stream));
    queue->applied_hints = hints.applied;
    return HP_OK;
}

static hp_status create(const char *call, const hp_queue_options *options, void *const *borrowed, hp_queue **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    hp_queue_options chosen;
    hp_allocator allocator;
    HPI_TRY(hpi_options_read(call, options, &chosen, sizeof chosen));
    HPI_TRY(read_allocator(call, chosen.allocator, &allocator));
    if (!chosen.device)
        HPI_TRY(borrowed ? hpi_device_current_gpu(call, &chosen.device) : hp_device_find(NULL, &chosen.device));
    hp_device *device = chosen.device;
    HPI_TRY(hpi_device_check_wave(call, device, chosen.wave_width));
    if (borrowed && !device->backend->stream_borrow)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: %s is not a GPU, so it has no streams", call, device->info.name);

    hp_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return hpi_fail_memory(call);
    queue->device = device;
    queue->allocator = allocator;
    hp_status status = open_stream(queue, &chosen, borrowed);
    if (status != HP_OK) {
        free(queue);
        return status;
    }
    pthread_mutex_init(&queue->turn, NULL);
    status = hpi_lane_open(queue, device, queue->stream, &queue->lane);
    if (status == HP_OK)
        status = create_fault_record(queue);
    if (status == HP_OK)
        status = hpi_trace_open(call, queue);
    if (status != HP_OK) {
        hp_queue_destroy(queue);
        return status;
    }
    queue->ticket = queue->lane->opened_at;
    *out = queue;
    return HP_OK;
}

hp_status hp_queue_create(const hp_queue_options *options, hp_queue **out)
{
    return create(__func__, options, NULL, out);
}

hp_status hp_queue_borrow(void *stream, const hp_queue_options *options, hp_queue **out)
{
    return create(__func__, options, &stream, out);
}

void hp_queue_destroy(hp_queue *queue)
{
    if (!queue)
        return;
    const hpi_backend *backend = queue->device->backend;
    const int index = queue->device->index;
    if (queue->lane)
        hpi_lane_close(queue->lane);
    if (queue->trace)
        hpi_trace_close(queue);
    hp_recording_destroy(atomic_load(&queue->recording));
    hpi_memory_release(queue->device, &queue->scratch);
    if (queue->gate)
        backend->release(index, HP_MEMORY_DEVICE, queue->gate);
    if (queue->fault)
        backend->release(index, HP_MEMORY_PINNED, queue->fault);
    backend->stream_destroy(index, queue->stream);
    pthread_mutex_destroy(&queue->turn);
    free(queue);
}

hp_device *hp_queue_device(const hp_queue *queue)
{
    return queue ? queue->device : NULL;
}

unsigned hp_queue_applied_hints(const hp_queue *queue)
{
    return queue ? queue->applied_hints : 0;
}

void *hp_queue_native(const hp_queue *queue)
{
    return queue && hpi_device_is_gpu(queue->device) ? queue->device->backend->stream_native(queue->stream) : NULL;
}

static hp_status take_fault(hp_queue *queue)
{
    const hp_device *device = queue->device;
    if (!__atomic_load_n(&queue->fault->raised, __ATOMIC_ACQUIRE))
        return HP_OK;
    hpi_set_message("%.*s", HPI_FAULT_TEXT, queue->fault->text);
    /* No item writes the record until the gate opens again, which happens in the queue's order. */
    memset(queue->fault, 0, sizeof *queue->fault);
    const hpi_u32 unclaimed = 0;
    HPI_TRY(device->backend->fill(device->index, queue->stream, queue->gate, sizeof unclaimed, &unclaimed,
                                  sizeof unclaimed));
    return HP_ERROR_KERNEL;
}

static hp_status report(hp_queue *queue)
{
    const hp_device *device = queue->device;
    if (queue->trace)
        hpi_trace_collect(queue);
    const hp_status asserted = take_fault(queue);
    /* The check device's finding is the likelier cause, so its message replaces an assertion's. */
    if (device->backend->stream_report)
        HPI_TRY(device->backend->stream_report(device->index, queue->stream));
    return asserted;
}

hp_status hpi_queue_report(hpi_lane *lane, uint64_t ticket)
{
    pthread_mutex_lock(&lane->lock);
    const hp_status status = lane->queue && ticket > lane->opened_at ? report(lane->queue) : HP_OK;
    pthread_mutex_unlock(&lane->lock);
    return status;
}

hp_status hp_queue_wait(hp_queue *queue)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    if (hpi_queue_is_recording(queue))
        return hpi_fail_recording(__func__);
    uint64_t last;
    HPI_TRY(hpi_lane_drain(queue->lane, &last));
    return hpi_queue_report(queue->lane, last);
}

hp_status hp_queue_mark(hp_queue *queue, hp_wait_list wait, hp_event **event)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, event));
    return hpi_queue_submit(queue, &(hpi_work){.name = __func__}, wait, event);
}
