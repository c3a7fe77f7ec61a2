/* Holding a queue's calls back, and running them when something needs that.
 * Invariant: held work is all that uses its memory, until it has been submitted. Any other use runs it first. */
#include "batch.h"
#include "memory/mirror.h"

#include <stdlib.h>

enum { MOST_HELD = 1024, VIEW_WORDS = sizeof(hp_shape) / sizeof(uint64_t) + 8, STEP_WORDS = 40, ARGUMENT_WORDS = 3 };

static _Thread_local bool is_running;
static atomic_int holding_count;

bool hpi_batch_grow(void **items, size_t *room, size_t wanted, size_t item_bytes)
{
    void *grown = realloc(*items, 2 * wanted * item_bytes);
    if (grown)
        *items = grown, *room = 2 * wanted;
    return grown;
}

static hpi_owner *owner_of(const hpi_held *step)
{
    return step->kernel && step->kernel->module ? step->kernel->module->owner : NULL;
}

static void let_go(hpi_batch *batch)
{
    for (size_t i = 0; i < batch->views.count; i++)
        batch->views.items[i].handle.storage->history.held_by = NULL;
    for (size_t i = 0; i < batch->views.count; i++)
        hpi_view_release(&batch->views.items[i].handle);
    for (size_t i = 0; i < batch->steps.count; i++)
        hpi_owner_release(owner_of(&batch->steps.items[i]));
    holding_count -= batch->queue->timeline->holds;
    batch->queue->timeline->holds = false;
    batch->steps.count = batch->views.count = batch->args.count = batch->bytes.count = batch->key.count = batch->done =
        0;
    batch->running = NULL, batch->is_apart = false;
}

/* With the lock. What cannot run for want of memory is kept, unless it `must_end`. */
static hp_status run(hpi_batch *batch, bool must_end)
{
    if (!batch || !batch->steps.count)
        return HP_OK;
    is_running = true;
    const hp_status status = hpi_batch_submit(batch);
    if (status != HP_ERROR_OUT_OF_MEMORY || must_end)
        let_go(batch);
    is_running = false;
    return status;
}

hp_status hpi_batch_run_held(hpi_timeline *timeline)
{
    if (is_running)
        return HP_OK;
    pthread_mutex_lock(&timeline->batch_lock);
    const hp_status status = run(timeline->batch, false);
    pthread_mutex_unlock(&timeline->batch_lock);
    return status;
}

static void settle(hpi_timeline *timeline)
{
    pthread_mutex_lock(&timeline->batch_lock);
    hp_status status = run(timeline->batch, false);
    if (status == HP_ERROR_OUT_OF_MEMORY)
        status = run(timeline->batch, true);
    if (status != HP_OK)
        hpi_queue_hold_message(timeline, timeline->opened_at + 1);
    pthread_mutex_unlock(&timeline->batch_lock);
}

void hpi_batch_settle(hpi_timeline *timeline)
{
    if (timeline && timeline->holds && !is_running)
        settle(timeline);
    for (int i = 0; !timeline && holding_count && i < HP_MAX_QUEUES; i++)
        hpi_batch_settle(hpi_timeline_at(i));
}

void hpi_batch_close(hp_queue *queue)
{
    hpi_timeline *timeline = queue->timeline;
    hpi_batch_settle(timeline);
    pthread_mutex_lock(&timeline->batch_lock);
    hpi_batch *batch = timeline->batch;
    timeline->batch = NULL;
    pthread_mutex_unlock(&timeline->batch_lock);
    if (!batch)
        return;
    uint64_t last;
    HPI_KEEPING_MESSAGE((void)hpi_timeline_drain(timeline, &last));
    hpi_batch_forget(batch);
    void *const arrays[] = {batch->steps.items, batch->views.items, batch->args.items,       batch->bytes.items,
                            batch->key.items,   batch->ready.items, batch->ready_args.items, batch};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

/* ---- Holding a call ---- */

static void add_word(hpi_batch *batch, uint64_t word)
{
    batch->key.items[batch->key.count++] = word;
}

static void add_words(hpi_batch *batch, const void *words, size_t bytes)
{
    memcpy(batch->key.items + batch->key.count, words, bytes);
    batch->key.count += bytes / sizeof(uint64_t);
}

static size_t view_for(hpi_batch *batch, const hp_buffer *buffer)
{
    size_t storage = batch->views.count;
    for (size_t i = batch->views.count; i--;) {
        if (batch->views.items[i].handle.number == buffer->number)
            return i;
        storage = batch->views.items[i].handle.storage == buffer->storage ? i : storage;
    }
    hpi_view *view = &batch->views.items[batch->views.count];
    memcpy(&view->handle, buffer, sizeof *buffer);
    view->storage = storage;
    atomic_fetch_add(&buffer->storage->handles, 1);
    const hpi_memory *memory = &buffer->storage->memory;
    add_word(batch, storage);
    add_word(batch, buffer->address ? (uint64_t)(buffer->address - (char *)memory->address) : UINT64_MAX);
    add_word(batch, buffer->element_bytes);
    add_word(batch, buffer->shaped | (uint64_t)memory->kind << 1 | (uint64_t)memory->adopted.is_foreign << 4 |
                        (uint64_t)buffer->storage->hints << 8 | (uint64_t)buffer->shape.rank << 40);
    add_words(batch, &buffer->shape, offsetof(hp_shape, rank));
    return batch->views.count++;
}

static void add_argument(hpi_batch *batch, hp_arg arg)
{
    if (arg.hpi_kind == HPI_ARG_BUFFER) {
        arg.hpi_value.natural = view_for(batch, arg.hpi_value.buffer);
    } else if (arg.hpi_kind == HPI_ARG_BYTES) {
        memcpy(batch->bytes.items + batch->bytes.count, arg.hpi_value.pointer, arg.hpi_bytes);
        arg.hpi_value.natural = batch->bytes.count;
        batch->bytes.count += arg.hpi_bytes;
    }
    /* Any kind of number is as good as another. */
    add_word(batch, (uint64_t)(arg.hpi_kind < HPI_ARG_BUFFER ? 0 : arg.hpi_kind) << 32 | arg.hpi_hints);
    add_word(batch, arg.hpi_bytes);
    add_word(batch, arg.hpi_kind == HPI_ARG_BUFFER || arg.hpi_kind == HPI_ARG_LOCAL ? arg.hpi_value.natural : 0);
    batch->args.items[batch->args.count++] = arg;
}

static void add_step(hpi_batch *batch, hpi_held step, const hp_arg *args)
{
    step.first = batch->args.count;
    add_word(batch, step.kind);
    add_word(batch, step.kernel ? step.kernel->number : 0);
    if (step.kind == HPI_HELD_LAUNCH) {
        const hp_range *range = &step.step.launch.range;
        add_word(batch, (uint64_t)range->hpi_kind << 32 | (unsigned)range->hpi_axes.rank);
        add_words(batch, &range->hpi_axes, offsetof(hpi_bounds, rank));
    }
    for (size_t i = 0; i < step.count && step.kind == HPI_HELD_TRANSFER; i++) {
        const hpi_patch *patch = i ? &step.step.transfer.from : &step.step.transfer.to;
        add_word(batch, patch->buffer ? (uint64_t)(patch->address - patch->buffer->address) : 0);
        add_words(batch, &patch->layout, sizeof patch->layout);
    }
    for (size_t i = 0; i < step.count; i++)
        add_argument(batch, args[i]);
    hpi_owner_hold(owner_of(&step));
    batch->steps.items[batch->steps.count++] = step;
    batch->info.held += step.kind != HPI_HELD_DISCARD;
    if (!atomic_exchange(&batch->queue->timeline->holds, true))
        holding_count++;
}

static bool make_room(hpi_batch *batch, const hp_arg *args, size_t count)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += args[i].hpi_kind == HPI_ARG_BYTES ? args[i].hpi_bytes : 0;
    /* The key ends in a word for each view. */
    return HPI_RESERVE(batch->steps, 1) && HPI_RESERVE(batch->views, count) && HPI_RESERVE(batch->args, count) &&
           HPI_RESERVE(batch->bytes, bytes) &&
           HPI_RESERVE(batch->key, STEP_WORDS + count * (VIEW_WORDS + ARGUMENT_WORDS) + batch->views.count);
}

static hpi_history *history_of(const hp_arg *arg)
{
    return arg->hpi_kind == HPI_ARG_BUFFER ? &arg->hpi_value.buffer->storage->history : NULL;
}

/* Gives NULL, or the timeline that holds one of the buffers. Then it has claimed none anew. */
static hpi_timeline *claim(hpi_timeline *own, const hp_arg *args, size_t count)
{
    uint64_t claimed[HPI_MAX_PARAMETERS / 64 + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        hpi_history *history = history_of(&args[i]);
        hpi_timeline *holder = history ? history->held_by : own;
        if (!holder && atomic_compare_exchange_strong(&history->held_by, &holder, own))
            claimed[i / 64] |= UINT64_C(1) << i % 64;
        if (!holder || holder == own)
            continue;
        while (i--)
            if (claimed[i / 64] >> i % 64 & 1)
                history_of(&args[i])->held_by = NULL;
        return holder;
    }
    return NULL;
}

static bool has_results(const hp_arg *args, size_t count)
{
    while (count && args[count - 1].hpi_kind < HPI_ARG_RESULT)
        count--;
    return count;
}

/* A step with a result for the host is the last. No variable is written once its call has failed. */
static hp_status run_to_result(hpi_batch *batch)
{
    const hp_status status = run(batch, false);
    if (batch->steps.count) {
        batch->running = NULL, batch->is_apart = true;
        hpi_owner_release(owner_of(&batch->steps.items[--batch->steps.count]));
    }
    if (!batch->steps.count)
        let_go(batch);
    return status;
}

static hp_status hold(hp_queue *queue, hpi_held step, const hp_arg *args)
{
    hpi_timeline *const timeline = queue->timeline;
    for (;;) {
        pthread_mutex_lock(&timeline->batch_lock);
        hpi_batch *batch = timeline->batch;
        hp_status status =
            batch->is_apart || batch->running || batch->steps.count == MOST_HELD ? run(batch, false) : HP_OK;
        if (status == HP_OK && !make_room(batch, args, step.count))
            status = hpi_fail_memory("a batch");
        hpi_timeline *other = status == HP_OK ? claim(timeline, args, step.count) : NULL;
        if (status == HP_OK && !other) {
            add_step(batch, step, args);
            status = has_results(args, step.count) ? run_to_result(batch) : HP_OK;
        }
        pthread_mutex_unlock(&timeline->batch_lock);
        if (!other)
            return status;
        HPI_TRY(hpi_batch_run_held(other));
    }
}

/* The program can put its own work on a stream that it has, with an address that it has. */
static bool may_hold(const hp_queue *queue, const hp_arg *args, size_t count, bool knows_all_memory)
{
    const bool has_stream = hpi_device_is_gpu(queue->device) && queue->timeline->seen_through == HPI_NO_TICKET;
    bool may = !is_running && (knows_all_memory || !has_stream);
    for (size_t i = 0; i < count && may; i++) {
        const hp_buffer *buffer = args[i].hpi_kind == HPI_ARG_BUFFER ? args[i].hpi_value.buffer : NULL;
        const hpi_storage *storage = buffer ? buffer->storage : NULL;
        if (!storage)
            may = args[i].hpi_kind != HPI_ARG_POINTER || !args[i].hpi_value.pointer;
        else
            may = buffer->device == queue->device && !storage->history.maps &&
                  !(storage->mirror && storage->mirror->pointers.count) &&
                  !(has_stream && (storage->was_shown || storage->pointer_given || !storage->room) && buffer->address);
    }
    return may;
}

/* Kept partitions of segments learn of a write from this count. */
static void count_write(const hp_arg *arg)
{
    if (history_of(arg))
        history_of(arg)->writes++;
}

hp_status hpi_hold_launch(hp_queue *queue, const hpi_loaded *kernel, const hpi_launch_request *request, bool *is_held)
{
    if (request->range.hpi_segments || is_running)
        return HP_OK;
    HPI_TRY(hpi_launch_check(kernel, request));
    if (!may_hold(queue, request->args, request->count, hpi_was_found(kernel, HPI_FOUND_SEEN)))
        return HP_OK;
    *is_held = true;
    for (size_t i = 0; i < request->count; i++)
        if (hpi_parameter_of(kernel, i)->flags & HPI_WRITES)
            count_write(&request->args[i]);
    return hold(queue, (hpi_held){HPI_HELD_LAUNCH, kernel, 0, request->count, {true, .launch = *request}},
                request->args);
}

static hp_arg buffer_argument(const hp_buffer *buffer)
{
    return hpi_arg_buffer((hp_buffer *)(uintptr_t)buffer);
}

hp_status hpi_hold_transfer(hp_queue *queue, const hpi_transfer *transfer, bool *is_held)
{
    const hp_arg args[] = {buffer_argument(transfer->to.buffer),
                           transfer->pattern ? hp_arg_bytes(transfer->pattern, transfer->pattern_bytes)
                                             : buffer_argument(transfer->from.buffer)};
    hpi_binding bindings[HPI_TRANSFER_BINDINGS];
    hpi_needs needs;
    if (!transfer->to.buffer || !args[1].hpi_value.pointer || !may_hold(queue, args, 2, true))
        return HP_OK;
    HPI_TRY(hpi_transfer_check(transfer, bindings, &needs));
    *is_held = true;
    count_write(args);
    return hold(queue, (hpi_held){HPI_HELD_TRANSFER, NULL, 0, 2, {false, .transfer = *transfer}}, args);
}

/* ---- The public calls ---- */

hp_status hp_buffer_discard(hp_queue *queue, hp_buffer *buffer)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    HPI_TRY(hpi_buffer_check(__func__, buffer, queue->device));
    const hp_arg arg = buffer_argument(buffer);
    if (hpi_queue_is_recording(queue))
        return HP_OK;
    if (hpi_queue_is_batching(queue) && may_hold(queue, &arg, 1, true))
        return hold(queue, (hpi_held){.kind = HPI_HELD_DISCARD, .count = 1}, &arg);
    HPI_TRY(hpi_run_held(buffer->storage->history.held_by));
    return hpi_buffer_discard_now(queue, buffer);
}

hp_status hp_queue_begin_batch(hp_queue *queue)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    hpi_timeline *timeline = queue->timeline;
    pthread_mutex_lock(&timeline->batch_lock);
    if (!timeline->batch && (timeline->batch = calloc(1, sizeof *timeline->batch)))
        timeline->batch->queue = queue;
    const bool has_batch = timeline->batch;
    queue->batch_depth += has_batch;
    pthread_mutex_unlock(&timeline->batch_lock);
    return has_batch ? HP_OK : hpi_fail_memory(__func__);
}

hp_status hp_queue_end_batch(hp_queue *queue)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    hpi_timeline *timeline = queue->timeline;
    pthread_mutex_lock(&timeline->batch_lock);
    hp_status status =
        queue->batch_depth || timeline->holds ? HP_OK : hpi_fail(HP_ERROR_INVALID, "%s: no batch has begun", __func__);
    queue->batch_depth -= queue->batch_depth > 0;
    if (status == HP_OK && !queue->batch_depth)
        status = run(timeline->batch, false);
    pthread_mutex_unlock(&timeline->batch_lock);
    return status;
}

hp_status hp_queue_get_batch_info(hp_queue *queue, hp_batch_info *info)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    pthread_mutex_lock(&queue->timeline->batch_lock);
    const hp_batch_info whole = queue->timeline->batch ? queue->timeline->batch->info : (hp_batch_info){0};
    pthread_mutex_unlock(&queue->timeline->batch_lock);
    return info ? hpi_info_write(__func__, info, &whole, sizeof whole) : hpi_fail_null(__func__, "info");
}
