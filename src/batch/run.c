/* Submitting what a batch holds, by the plan for its structure. */
#include "plan.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PLANS = 64 };

static const char call[] = "a batch";

static void destroy_plan(hpi_plan *plan)
{
    if (!plan)
        return;
    hpi_rounds_destroy_all(plan);
    for (size_t i = 0; i < plan->count; i++)
        free(plan->items[i].fusion);
    free(plan->key);
    free(plan);
}

void hpi_batch_forget(hpi_batch *batch)
{
    for (hpi_plan *plan; (plan = batch->plans); destroy_plan(plan))
        batch->plans = plan->next;
    hpi_fused_destroy(batch, false);
}

/* Ends the key, in the room that lies after it, and gives its length. */
static size_t note_orphans(hpi_batch *batch)
{
    hpi_view *views = batch->views.items;
    uint64_t *handles = batch->key.items + batch->key.count;
    memset(handles, 0, batch->views.count * sizeof *handles);
    for (size_t i = 0; i < batch->views.count; i++)
        handles[views[i].storage]++;
    for (size_t i = 0; i < batch->views.count; i++) {
        const hpi_storage *storage = views[i].handle.storage;
        views[i].is_orphan =
            handles[views[i].storage] == storage->handles && storage->room && !storage->mirror && !storage->was_shown;
    }
    for (size_t i = 0; i < batch->views.count; i++)
        handles[i] = views[i].is_orphan;
    return batch->key.count + batch->views.count;
}

static hp_status make_plan(hpi_batch *batch, size_t key_count, hpi_plan **out)
{
    hpi_plan *plan = calloc(1, sizeof *plan + batch->steps.count * sizeof(hpi_item));
    if (plan && (plan->key = malloc(key_count * sizeof *plan->key)))
        memcpy(plan->key, batch->key.items, (plan->key_count = key_count) * sizeof *plan->key);
    const hp_status status = plan && plan->key ? hpi_plan_fill(batch, plan) : hpi_fail_memory(call);
    if (status == HP_OK)
        *out = plan;
    else
        destroy_plan(plan);
    return status;
}

static hp_status find_plan(hpi_batch *batch)
{
    const size_t count = note_orphans(batch);
    hpi_plan **link = &batch->plans;
    for (int passed = 1; *link && ((*link)->key_count != count ||
                                   memcmp((*link)->key, batch->key.items, count * sizeof(uint64_t)) != 0);
         passed++) {
        if (passed == MOST_PLANS) {
            destroy_plan(*link);
            *link = NULL;
        } else {
            link = &(*link)->next;
        }
    }
    hpi_plan *plan = *link;
    if (plan)
        *link = plan->next;
    else
        HPI_TRY(make_plan(batch, count, &plan));
    plan->next = batch->plans;
    batch->running = batch->plans = plan;
    return HP_OK;
}

static hp_arg given(const hpi_batch *batch, size_t held)
{
    hp_arg arg = batch->args.items[held];
    if (arg.hpi_kind == HPI_ARG_BUFFER)
        arg.hpi_value.buffer = &batch->views.items[arg.hpi_value.natural].handle;
    else if (arg.hpi_kind == HPI_ARG_BYTES)
        arg.hpi_value.pointer = batch->bytes.items + arg.hpi_value.natural;
    return arg;
}

/* For an item that is no discard. Gives how many of `args` it took. */
static size_t make_ready(const hpi_batch *batch, const hpi_item *item, hp_arg *args, hpi_step *out)
{
    const hpi_held *held = &batch->steps.items[item->first];
    const size_t count = item->fusion ? item->fusion->count : held->count;
    *out = held->step;
    for (size_t i = 0; i < count; i++) {
        args[i] = given(batch, item->fusion ? item->fusion->arguments[i].held : held->first + i);
        if (item->fusion && item->fusion->arguments[i].is_raw)
            args[i].hpi_hints = HPI_ARG_RAW, args[i].hpi_bytes = 0;
    }
    if (item->fusion)
        out->launch = (hpi_launch_request){.kernel = item->fused, .range = item->fusion->range, .count = count};
    if (out->launches) {
        out->launch.args = args;
        return count;
    }
    out->transfer.to.buffer = given(batch, held->first).hpi_value.buffer;
    if (out->transfer.pattern)
        out->transfer.pattern = given(batch, held->first + 1).hpi_value.pointer;
    else
        out->transfer.from.buffer = given(batch, held->first + 1).hpi_value.buffer;
    return count;
}

static hp_status run_item(hpi_batch *batch, const hpi_item *item)
{
    const hpi_held *held = &batch->steps.items[item->first];
    hp_arg args[HPI_MAX_PARAMETERS];
    hpi_step step;
    if (held->kind == HPI_HELD_DISCARD)
        return hpi_buffer_discard_now(batch->queue, &hpi_view_of(batch, held, 0)->handle);
    make_ready(batch, item, args, &step);
    return step.launches ? hpi_launch_now(batch->queue, &step.launch, HP_NO_WAIT, NULL, NULL)
                         : hpi_transfer_run(batch->queue, &step.transfer, HP_NO_WAIT, NULL);
}

static hp_status try_graph(hpi_batch *batch, bool *is_done)
{
    const hpi_plan *plan = batch->running;
    batch->ready.count = batch->ready_args.count = 0;
    if (!batch->queue->device->backend->graph_begin || batch->done || !HPI_RESERVE(batch->ready, plan->count) ||
        !HPI_RESERVE(batch->ready_args, batch->args.count + 1))
        return HP_OK;
    for (const hpi_item *item = plan->items; item < plan->items + plan->count; item++)
        if (batch->steps.items[item->first].kind != HPI_HELD_DISCARD)
            batch->ready_args.count += make_ready(batch, item, batch->ready_args.items + batch->ready_args.count,
                                                  &batch->ready.items[batch->ready.count++]);
    return hpi_plan_replay(batch, batch->running, is_done);
}

/* An item that is refused is like a call that was: the later ones still run. */
static bool goes_on(hp_status status, hp_status *first, char message[HPI_MESSAGE_BYTES])
{
    if (status != HP_OK && (*first == HP_OK || status == HP_ERROR_OUT_OF_MEMORY)) {
        *first = status;
        snprintf(message, HPI_MESSAGE_BYTES, "%s", hp_last_error());
    }
    return status != HP_ERROR_OUT_OF_MEMORY;
}

static hp_status run_in_turn(hpi_batch *batch)
{
    const hpi_plan *plan = batch->running;
    hp_status first = HP_OK;
    char message[HPI_MESSAGE_BYTES];
    for (size_t i = 0, from = batch->done; i < (plan ? plan->count : batch->steps.count); i++) {
        const hpi_item *item = plan ? &plan->items[i] : &(hpi_item){.first = i, .end = i + 1};
        if (item->first < from)
            continue;
        if (!goes_on(run_item(batch, item), &first, message))
            break;
        batch->done = (size_t)hpi_max((int64_t)batch->done, (int64_t)item->end);
    }
    return first == HP_OK ? HP_OK : hpi_fail(first, "%s", message);
}

hp_status hpi_batch_submit(hpi_batch *batch)
{
    bool is_done = false;
    if (!batch->running && !batch->is_apart) {
        HPI_TRY(find_plan(batch));
        for (size_t i = 0; i < batch->running->count; i++)
            batch->info.fused += (uint64_t)batch->running->items[i].loop_count;
    }
    if (batch->running)
        HPI_TRY(try_graph(batch, &is_done));
    return is_done ? HP_OK : run_in_turn(batch);
}
