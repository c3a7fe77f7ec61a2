/* A queue's life, waiting for it, and reporting its kernels' failures. */
#include "queue.h"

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

hp_status hp_queue_create(const hp_queue_options *options, hp_queue **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    hp_queue_options chosen;
    HPI_TRY(hpi_options_read(__func__, options, &chosen, sizeof chosen));
    if (!chosen.device)
        HPI_TRY(hp_device_find(NULL, &chosen.device));

    hp_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return hpi_fail_memory(__func__);
    hp_device *device = queue->device = chosen.device;
    pthread_mutex_init(&queue->turn, NULL);
    hp_status status = device->backend->stream_create(device->index, &queue->stream);
    if (status != HP_OK) {
        free(queue);
        return status;
    }
    status = hpi_lane_open(queue, device, queue->stream, &queue->lane);
    if (status == HP_OK)
        status = create_fault_record(queue);
    if (status != HP_OK) {
        hp_queue_destroy(queue);
        return status;
    }
    queue->ticket = queue->lane->opened_at;
    *out = queue;
    return HP_OK;
}

void hp_queue_destroy(hp_queue *queue)
{
    if (!queue)
        return;
    const hpi_backend *backend = queue->device->backend;
    const int index = queue->device->index;
    if (queue->lane)
        hpi_lane_close(queue->lane);
    if (queue->scratch)
        backend->release(index, HP_MEMORY_DEVICE, queue->scratch);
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
    uint64_t last;
    HPI_TRY(hpi_lane_drain(queue->lane, &last));
    return hpi_queue_report(queue->lane, last);
}

hp_status hp_queue_mark(hp_queue *queue, hp_wait_list wait, hp_event **event)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, event));
    return hpi_queue_submit(queue, &(hpi_work){.name = __func__}, wait, event);
}
