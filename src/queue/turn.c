/* A piece of work's turn on its queue: its wait list, its place among other queues' work, its scratch and its event. */
#include "queue.h"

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
        HPI_TRY(hpi_timeline_wait_for(queue->timeline, queue->timeline->issued));
        hpi_memory_release(queue->device, &queue->scratch);
    }
    /* With room to spare, so that a slowly growing range seldom comes back here. */
    bytes = hpi_align_up(bytes + bytes / 2, LEAST_SCRATCH_BYTES);
    return hpi_memory_allocate(name, queue->device, &queue->allocator, HP_MEMORY_DEVICE, bytes, 0, &queue->scratch);
}

static hp_status try_to_grow_log(hp_queue *queue, size_t bytes)
{
    pthread_mutex_lock(&queue->timeline->lock);
    const hp_status status = hpi_queue_grow_log(queue, bytes);
    pthread_mutex_unlock(&queue->timeline->lock);
    return status;
}

static hp_status grow_log(hp_queue *queue, size_t bytes)
{
    const hp_status status = try_to_grow_log(queue, bytes);
    return status == HP_ERROR_OUT_OF_MEMORY && hpi_hooks.release_kept(queue->device) ? try_to_grow_log(queue, bytes)
                                                                                     : status;
}

/* Through whichever handle. */
static hp_status check_unmapped(const hpi_needs *needs)
{
    for (const hpi_binding *b = needs->bindings; b < needs->bindings + needs->binding_count; b++)
        if (b->history && atomic_load_explicit(&b->history->maps, memory_order_relaxed) &&
            hpi_history_is_mapped(b->history, &b->region))
            return hpi_fail(HP_ERROR_INVALID, "%s: the memory of %s is mapped; call hp_buffer_unmap() first",
                            needs->name, b->name ? b->name : "a buffer");
    return HP_OK;
}

static hp_status ready_mirrors(hp_queue *queue, const hpi_needs *needs)
{
    for (const hpi_binding *b = needs->bindings; b < needs->bindings + needs->binding_count; b++)
        if (b->history && b->history->mirror && b->region.end)
            HPI_TRY(hpi_hooks.ready_mirror(queue, needs->name, b));
    return HP_OK;
}

/* Most work has no mapping, mirror or read to the host to think of. */
static inline bool has_only_plain_memory(const hp_queue *queue, const hpi_needs *needs)
{
    for (const hpi_binding *b = needs->bindings, *end = b + needs->binding_count; b < end; b++) {
        const hpi_history *history = b->history;
        if (!history ? b->kind == HPI_BINDING_BUFFER
                     : atomic_load_explicit(&history->maps, memory_order_relaxed) ||
                           atomic_load_explicit(&history->held_by, memory_order_relaxed) ||
                           (history->mirror && history->ready_at != queue->timeline->settled))
            return false;
    }
    return true;
}

__attribute__((noinline)) static hp_status ready_memory(hp_queue *queue, const hpi_needs *needs)
{
    for (size_t i = 0; i < needs->binding_count && !needs->is_of_a_mirror; i++)
        HPI_TRY(hpi_run_held(needs->bindings[i].history ? needs->bindings[i].history->held_by : NULL));
    HPI_TRY(check_unmapped(needs));
    return needs->is_of_a_mirror ? HP_OK : ready_mirrors(queue, needs);
}

/* What an event covers needs no milestone, which might cover more. */
static hp_status follow_events(hp_queue *queue, hp_wait_list wait)
{
    const hp_device *device = queue->device;
    for (size_t i = 0; i < wait.count; i++) {
        const hp_event *earlier = wait.events[i];
        if (earlier && earlier->timeline != queue->timeline)
            hpi_timeline_note_seen(earlier->timeline, earlier->ticket);
        if (earlier && earlier->timeline != queue->timeline &&
            !hpi_timeline_has_settled(earlier->timeline, earlier->ticket))
            hpi_history_inherit(queue->timeline, queue->timeline->issued + 1, earlier->timeline);
        if (!earlier || !can_follow(queue, earlier) || earlier->timeline == queue->timeline)
            continue;
        pthread_mutex_lock(&queue->timeline->lock);
        const hp_status status = device->backend->stream_follow(device->index, queue->stream, earlier->native);
        pthread_mutex_unlock(&queue->timeline->lock);
        HPI_TRY(status);
        uint64_t *followed = &queue->precedence.followed[earlier->timeline->index];
        if (*followed < earlier->ticket)
            *followed = earlier->ticket;
    }
    return HP_OK;
}

static hp_status make_ready(hp_queue *queue, const hpi_needs *needs, hp_wait_list wait, bool is_plain)
{
    if (__builtin_expect(queue->submitters->thread != hpi_this_thread, 0))
        HPI_TRY(hpi_queue_change_submitter(queue, needs->name));
    if (needs->scratch_bytes > queue->scratch.bytes)
        HPI_TRY(grow_scratch(queue, needs->name, needs->scratch_bytes));
    if (needs->log_bytes > queue->log_bytes)
        HPI_TRY(grow_log(queue, needs->log_bytes));
    if (needs->result_count)
        HPI_TRY(hpi_queue_make_room_for_results(queue, needs));
    HPI_TRY(follow_events(queue, wait));
    return is_plain ? HP_OK : hpi_queue_expect_reads(queue, needs);
}

hp_status hpi_turn_begin(hp_queue *queue, const hpi_needs *needs, hp_wait_list wait, hp_event **event, hpi_turn *out)
{
    if (hpi_queue_is_recording(queue))
        return hpi_fail_recording(needs->name);
    if (!needs->is_of_a_mirror)
        HPI_TRY(hpi_run_held(queue->timeline));
    if (wait.count)
        HPI_TRY(finish_foreign_events(queue, needs->name, wait));
    const bool is_plain = has_only_plain_memory(queue, needs);
    if (!is_plain)
        HPI_TRY(ready_memory(queue, needs));
    *out = (hpi_turn){.wanted = event, .lends = needs->lends};
    if (event)
        HPI_TRY(hpi_event_create(needs->name, queue->device, &out->made));

    hpi_timeline *timeline = queue->timeline;
    pthread_mutex_lock(&timeline->turn);
    hp_status status = make_ready(queue, needs, wait, is_plain);
    if (status != HP_OK) {
        pthread_mutex_unlock(&timeline->turn);
        hp_event_destroy(out->made);
        return status;
    }
    /* From here others may be waiting for the ticket, so the turn must end whatever fails. */
    status = hpi_history_order(timeline, ++timeline->issued, needs->bindings, needs->binding_count, &queue->precedence);
    pthread_mutex_lock(&timeline->lock);
    queue->submitters->last = timeline->issued;
    if (queue->device->backend->stream_number)
        queue->device->backend->stream_number(queue->device->index, queue->stream, timeline->issued);
    if (status != HP_OK)
        (void)hpi_turn_end(queue, out, status);
    return status;
}

hp_status hpi_turn_end(hp_queue *queue, const hpi_turn *turn, hp_status submitted)
{
    const hp_device *device = queue->device;
    hpi_timeline *timeline = queue->timeline;
    const uint64_t ticket = timeline->issued;
    hp_status status = submitted;
    if (status == HP_OK && turn->made) {
        turn->made->timeline = timeline;
        turn->made->ticket = ticket;
        status = device->backend->event_record(device->index, queue->stream, turn->made->native);
    }
    timeline->submitted = ticket;
    if (!turn->lends || !timeline->lent_from)
        timeline->lent_from = turn->lends ? ticket : 0;
    if (device->backend->synchronous) {
        if (__builtin_expect(queue->fault->raised, 0))
            hpi_queue_hold_fault(queue);
        hpi_timeline_note_done(timeline, ticket);
    }
    pthread_cond_broadcast(&timeline->changed);
    pthread_mutex_unlock(&timeline->lock);

    /* A milestone after all work would slow every launch. One made only on demand would cover later work too. */
    if (status == HP_OK && queue->precedence.wants_milestone && !device->backend->synchronous && !turn->lends)
        status = hpi_timeline_add_milestone(timeline);
    if (status != HP_OK)
        hpi_queue_cancel_reads(queue, ticket);
    pthread_mutex_unlock(&timeline->turn);
    if (status != HP_OK)
        hp_event_destroy(turn->made);
    else if (turn->wanted)
        *turn->wanted = turn->made;
    return status;
}

hp_status hpi_turn_pass(hp_queue *queue, const hpi_needs *needs, hp_wait_list wait, hp_event **event)
{
    hpi_turn turn;
    HPI_TRY(hpi_turn_begin(queue, needs, wait, event, &turn));
    return hpi_turn_end(queue, &turn, HP_OK);
}
