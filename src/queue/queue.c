/* A queue's life, and waiting for it. */
#include "queue.h"

#include <stdlib.h>

atomic_int hpi_looks_due;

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
    pthread_mutex_init(&queue->linked_lock, NULL);
    pthread_mutex_init(&queue->ghost_lock, NULL);
    device->open_queues++;
    status = hpi_queue_change_submitter(queue, call);
    if (status == HP_OK)
        status = hpi_queue_open_gate(queue);
    if (status == HP_OK) /* from here on, other queues may ask for this one's failures */
        status = hpi_timeline_open(queue, device, queue->stream, &queue->timeline);
    if (status == HP_OK && borrowed)
        hpi_timeline_note_seen(queue->timeline, HPI_NO_TICKET);
    if (status == HP_OK)
        status = hpi_hooks.observe_open(call, queue);
    if (status != HP_OK) {
        hp_queue_destroy(queue);
        return status;
    }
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

static void finish(hp_queue *queue)
{
    uint64_t last;
    bool drained = false;
    for (int tries = 0; tries < 2 && !drained; tries++)
        drained = hpi_timeline_drain(queue->timeline, &last) == HP_OK;
    if (!drained) {
        pthread_mutex_lock(&queue->timeline->lock);
        hpi_queue_poison_reads(queue, queue->timeline->completed + 1);
        pthread_mutex_unlock(&queue->timeline->lock);
        hpi_timeline_drop_results(queue->timeline, 0);
    }
    hpi_timeline_note_done(queue->timeline, last); /* even on a lost device: nobody may use the stream again */
    HPI_KEEPING_MESSAGE(hpi_queue_leave_failures(queue));
    hpi_timeline_close(queue->timeline);
}

void hp_queue_destroy(hp_queue *queue)
{
    if (!queue)
        return;
    const hpi_backend *backend = queue->device->backend;
    const int index = queue->device->index;
    if (queue->timeline) {
        hpi_hooks.close_batch(queue);
        finish(queue);
    }
    if (queue->observation)
        hpi_hooks.observe_close(queue);
    hpi_hooks.forget_links(queue);
    pthread_mutex_destroy(&queue->linked_lock);
    hpi_hooks.forget_ghost_plans(queue);
    pthread_mutex_destroy(&queue->ghost_lock);
    hpi_hooks.discard_recording(atomic_load(&queue->recording));
    if (--queue->device->open_queues == 0)
        hpi_hooks.release_kept(queue->device);
    hpi_memory_release(queue->device, &queue->scratch);
    hpi_queue_free_results(queue);
    hpi_queue_free_submitters(queue);
    free(queue->reads.all);
    if (queue->log)
        backend->release(index, HP_MEMORY_DEVICE, queue->log);
    if (queue->gate)
        backend->release(index, HP_MEMORY_DEVICE, queue->gate);
    if (queue->fault)
        backend->release(index, HP_MEMORY_PINNED, queue->fault);
    backend->stream_destroy(index, queue->stream);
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
    if (!queue || !hpi_device_is_gpu(queue->device))
        return NULL;
    hpi_timeline_note_seen(queue->timeline, HPI_NO_TICKET);
    hpi_hooks.settle_held(queue->timeline);
    return queue->device->backend->stream_native(queue->stream);
}

hp_status hp_queue_wait(hp_queue *queue)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    if (hpi_queue_is_recording(queue))
        return hpi_fail_recording(__func__);
    HPI_TRY(hpi_run_held(queue->timeline));
    uint64_t last;
    const hp_status status = hpi_timeline_drain(queue->timeline, &last);
    if (status == HP_OK) /* even a queue that has had no work may hold what a destroy has found */
        return hpi_queue_report(queue->timeline, last + (last == queue->timeline->opened_at), HPI_BY_WAITING);
    /* The caller may now free what the work uses, so in case the failure passes, the work gets a second chance to end.
     */
    HPI_KEEPING_MESSAGE((void)hpi_timeline_drain(queue->timeline, &last));
    hpi_timeline_drop_results(queue->timeline, 0);
    pthread_mutex_lock(&queue->timeline->lock);
    if (*queue->stray)
        hpi_set_message("%s; %s, which points to no mirror", hp_last_error(), queue->stray);
    pthread_mutex_unlock(&queue->timeline->lock);
    return status;
}

hp_status hp_queue_mark(hp_queue *queue, hp_wait_list wait, hp_event **event)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, event));
    return hpi_turn_pass(queue, &(hpi_needs){.name = __func__}, wait, event);
}
