/* What kernels did wrong, on its way from a queue's fault record to the waits that must hear of it. */
#include "queue.h"

#include <stdio.h>
#include <string.h>

static _Atomic uint64_t failures;

uint64_t hpi_failures_so_far(void)
{
    return failures;
}

hp_status hpi_queue_open_gate(hp_queue *queue)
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

    const hpi_fault_gate gate = {.record = queue->fault, .print = hpi_print_now};
    const hp_pitch pitch = {sizeof gate, sizeof gate};
    const hpi_copy copy = {queue->gate, &gate, sizeof gate, 1, 1, pitch, pitch};
    HPI_TRY(backend->copy(index, queue->stream, &copy));
    return backend->stream_wait(index, queue->stream);
}

static hp_status take_fault(hp_queue *queue)
{
    const hp_device *device = queue->device;
    if (!__atomic_load_n(&queue->fault->raised, __ATOMIC_ACQUIRE))
        return HP_OK;
    hpi_set_message("%.*s", HPI_FAULT_TEXT, queue->fault->text);
    /* No item writes the record until the gate opens again, which happens in the queue's order. */
    queue->fault->raised = 0;
    const hpi_u32 unclaimed = 0;
    HPI_TRY(device->backend->fill(device->index, queue->stream, queue->gate, sizeof unclaimed, &unclaimed,
                                  sizeof unclaimed));
    return HP_ERROR_KERNEL;
}

/* Keeps the thread's message, unless an earlier failure is still held. Called with the timeline's lock, like the next.
 */
static void hold(hpi_timeline *timeline, hp_status status, uint64_t number)
{
    hpi_failure *failure = &timeline->failure;
    if (status == HP_OK || failure->held)
        return;
    failure->status = status;
    failure->number = number ? number : ++failures;
    snprintf(failure->text, sizeof failure->text, "%s", hp_last_error());
    failure->held = true;
}

/* Each finding is a likelier cause than the one before, so its message replaces that one's. */
static void collect(hp_queue *queue)
{
    const hp_device *device = queue->device;
    hpi_queue_deliver_results(queue);
    const hp_status printed = hpi_queue_print_log(queue), asserted = take_fault(queue);
    const hp_status found =
        device->backend->stream_report ? device->backend->stream_report(device->index, queue->stream) : HP_OK;
    hold(queue->timeline, found != HP_OK ? found : asserted != HP_OK ? asserted : printed, 0);
}

/* The newest failure after number `known` that a source of `timeline` holds. It stays there for the source's own queue.
 */
static hp_status find_inherited(hpi_timeline *timeline, uint64_t known, uint64_t *number)
{
    hp_status status = HP_OK;
    char text[HPI_MESSAGE_BYTES];
    const hpi_timeline_set sources = hpi_history_take_sources(timeline);
    for (int index = 0; index < HP_MAX_QUEUES; index++) {
        if (!(sources.words[index / 64] >> index % 64 & 1) || index == timeline->index)
            continue;
        hpi_timeline *source = hpi_timeline_at(index);
        pthread_mutex_lock(&source->lock);
        if (source->queue)
            collect(source->queue);
        if (source->failure.held && source->failure.number > known) {
            status = source->failure.status;
            known = *number = source->failure.number;
            memcpy(text, source->failure.text, sizeof text);
            source->failure.held = source->queue != NULL;
        }
        pthread_mutex_unlock(&source->lock);
    }
    return status == HP_OK ? HP_OK : hpi_fail(status, "%s (on another queue, whose results this one used)", text);
}

/* Whether `ticket` is of the timeline's present queue, which then has the timeline's lock, and all its findings are
 * held. */
static bool gather(hpi_timeline *timeline, uint64_t ticket, uint64_t *done)
{
    *done = atomic_load(&timeline->completed);
    pthread_mutex_lock(&timeline->lock);
    hp_queue *queue = timeline->queue;
    if (queue && ticket > timeline->opened_at)
        collect(queue);
    if (queue && ticket > timeline->opened_at && timeline->inherited_at && !timeline->failure.held) {
        const uint64_t known = queue->latest_inherited;
        uint64_t number = 0;
        pthread_mutex_unlock(&timeline->lock);
        const hp_status status = find_inherited(timeline, known, &number);
        pthread_mutex_lock(&timeline->lock);
        if (timeline->queue && ticket > timeline->opened_at && number > queue->latest_inherited) {
            queue->latest_inherited = number;
            hold(timeline, status, number);
        }
    }
    if (timeline->queue && ticket > timeline->opened_at)
        return true;
    pthread_mutex_unlock(&timeline->lock);
    return false;
}

hp_status hpi_queue_report(hpi_timeline *timeline, uint64_t ticket)
{
    uint64_t done;
    if (!gather(timeline, ticket, &done))
        return HP_OK;
    if (timeline->queue->observation)
        hpi_hooks.observe_finished(timeline->queue);
    const hp_status status =
        timeline->failure.held ? hpi_fail(timeline->failure.status, "%s", timeline->failure.text) : HP_OK;
    if (timeline->failure.held)
        timeline->failure.held = false;
    if (done > timeline->settled)
        atomic_store_explicit(&timeline->settled, done, memory_order_release);
    pthread_mutex_unlock(&timeline->lock);
    return status;
}

void hpi_queue_leave_failures(hp_queue *queue)
{
    hpi_timeline *timeline = queue->timeline;
    uint64_t done;
    if (gather(timeline, timeline->issued, &done)) {
        if (!timeline->failure.held)
            timeline->settled = done;
        pthread_mutex_unlock(&timeline->lock);
    }
    hpi_history_take_sources(timeline);
}
