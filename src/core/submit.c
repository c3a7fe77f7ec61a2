/* Submitting work: its wait list, its place among other queues' work, its scratch and its event. */
#include "queue.h"
#include "trace/trace.h"

enum { LEAST_SCRATCH_BYTES = 64 * 1024 };

static bool can_follow(const hp_queue *queue, const hp_event *event)
{
    return event->device->backend == queue->device->backend;
}

static hp_status finish_foreign_events(const hp_queue *queue, const char *name, hp_wait_list wait)
{
    if (!wait.events)
        return hpi_fail(HP_ERROR_INVALID, "%s: the wait list has %zu events, but its array is NULL", name, wait.count);
    for (size_t i = 0; i < wait.count; i++)
        if (wait.events[i] && !can_follow(queue, wait.events[i]))
            HPI_TRY(hpi_event_finish(wait.events[i]));
    return HP_OK;
}

static hp_status grow_scratch(hp_queue *queue, const char *name, size_t bytes)
{
    if (queue->scratch.address) {
        HPI_TRY(hpi_lane_wait_for(queue->lane, queue->ticket));
        hpi_memory_release(queue->device, &queue->scratch);
    }
    /* With room to spare, so that a slowly growing range seldom comes back here. */
    bytes = hpi_align_up(bytes + bytes / 2, LEAST_SCRATCH_BYTES);
    return hpi_memory_allocate(name, queue->device, &queue->allocator, HP_MEMORY_DEVICE, bytes, 0, &queue->scratch);
}

static hp_status grow_log(hp_queue *queue, size_t bytes)
{
    pthread_mutex_lock(&queue->lane->lock);
    const hp_status status = hpi_queue_grow_log(queue, bytes);
    pthread_mutex_unlock(&queue->lane->lock);
    return status;
}

/* Through whichever handle. */
static hp_status check_unmapped(const hpi_work *work)
{
    for (const hpi_binding *b = work->bindings; b && b < work->bindings + work->binding_count; b++)
        if (b->history && atomic_load_explicit(&b->history->mappings, memory_order_relaxed) &&
            hpi_history_is_mapped(b->history, &b->region))
            return hpi_fail(HP_ERROR_INVALID, "%s: the memory of %s is mapped; call hp_buffer_unmap() first",
                            work->name, b->name ? b->name : "a buffer");
    return HP_OK;
}

/* What an event covers needs no fence, which might cover more. */
static hp_status follow_events(hp_queue *queue, hp_wait_list wait)
{
    const hp_device *device = queue->device;
    for (size_t i = 0; i < wait.count; i++) {
        const hp_event *earlier = wait.events[i];
        if (earlier && earlier->lane != queue->lane && !hpi_lane_has_settled(earlier->lane, earlier->ticket))
            hpi_history_inherit(queue->lane, queue->ticket + 1, earlier->lane);
        if (!earlier || !can_follow(queue, earlier) || earlier->lane == queue->lane)
            continue;
        pthread_mutex_lock(&queue->lane->lock);
        const hp_status status = device->backend->stream_follow(device->index, queue->stream, earlier->native);
        pthread_mutex_unlock(&queue->lane->lock);
        HPI_TRY(status);
        uint64_t *followed = &queue->precedence.followed[earlier->lane->index];
        if (*followed < earlier->ticket)
            *followed = earlier->ticket;
    }
    return HP_OK;
}

static hp_status run_on_stream(hp_queue *queue, const hpi_work *work, hp_event *event)
{
    const hp_device *device = queue->device;
    if (work->run)
        HPI_TRY(hpi_work_run(queue, work));
    if (!event)
        return HP_OK;
    event->lane = queue->lane;
    event->ticket = queue->ticket;
    return device->backend->event_record(device->index, queue->stream, event->native);
}

static hp_status submit_in_turn(hp_queue *queue, const hpi_work *work, hp_wait_list wait, hp_event *event)
{
    if (work->scratch_bytes > queue->scratch.bytes)
        HPI_TRY(grow_scratch(queue, work->name, work->scratch_bytes));
    if (work->log_bytes > queue->log_bytes)
        HPI_TRY(grow_log(queue, work->log_bytes));
    HPI_TRY(follow_events(queue, wait));

    /* From here others may be waiting for the ticket, so it is submitted whatever fails. */
    hpi_lane *lane = queue->lane;
    const uint64_t ticket = ++queue->ticket;
    hp_status status = hpi_history_order(lane, ticket, work->bindings, work->binding_count, &queue->precedence);
    pthread_mutex_lock(&lane->lock);
    if (status == HP_OK)
        status = run_on_stream(queue, work, event);
    lane->submitted = ticket;
    if (!work->lends || !lane->lent_from)
        lane->lent_from = work->lends ? ticket : 0;
    const bool synchronous = queue->device->backend->synchronous;
    if (synchronous)
        hpi_lane_note_done(lane, ticket);
    pthread_cond_broadcast(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
    /* A fence after all work would slow every launch. One made only on demand would cover later work too. */
    if (status == HP_OK && queue->precedence.wants_fence && !synchronous && !work->lends)
        status = hpi_lane_add_fence(lane);
    return status;
}

hp_status hpi_queue_submit(hp_queue *queue, const hpi_work *work, hp_wait_list wait, hp_event **event)
{
    if (hpi_queue_is_recording(queue))
        return hpi_fail_recording(work->name);
    HPI_TRY(check_unmapped(work));
    if (wait.count)
        HPI_TRY(finish_foreign_events(queue, work->name, wait));
    hp_event *made = NULL;
    if (event)
        HPI_TRY(hpi_event_create(work->name, queue->device, &made));
    pthread_mutex_lock(&queue->turn);
    const hp_status status = submit_in_turn(queue, work, wait, made);
    pthread_mutex_unlock(&queue->turn);
    if (status != HP_OK)
        hp_event_destroy(made);
    else if (event)
        *event = made;
    return status;
}
