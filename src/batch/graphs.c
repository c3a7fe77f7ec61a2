/* A plan that runs on the same memory again goes out as a graph, with the values that have changed. */
#include "plan.h"

#include <stdlib.h>

/* A graph of fewer steps starts no sooner than they do. */
enum { MOST_ROUNDS = 8, LEAST_STEPS = 4 };

/* Memory, which is told by its history and its address. A round keeps none alive. */
typedef struct place {
    const void *storage, *address;
} place;

typedef struct hpi_round {
    struct hpi_round *next;
    hp_recording recording; /* whose steps are the batch's own */
    hp_arg *args;           /* that the graph has, and likewise their bytes */
    char *bytes;
    place places[];
} hpi_round;

static void destroy(hpi_round *round)
{
    if (!round)
        return;
    hpi_recording_forget(&round->recording);
    free(round->recording.steps);
    free(round->args);
    free(round->bytes);
    free(round);
}

void hpi_rounds_destroy_all(hpi_plan *plan)
{
    for (hpi_round *round; (round = plan->rounds); destroy(round))
        plan->rounds = round->next;
}

static place place_of(const hpi_view *view)
{
    return (place){view->handle.storage, hpi_buffer_for_kernels(&view->handle)};
}

static bool is_on_same_memory(const hpi_batch *batch, const hpi_round *round)
{
    for (size_t i = 0; i < batch->views.count; i++) {
        const place now = place_of(&batch->views.items[i]);
        if (now.storage != round->places[i].storage || now.address != round->places[i].address)
            return false;
    }
    return true;
}

/* Without the memory for it there is only no graph. */
static void add_round(const hpi_batch *batch, hpi_plan *plan)
{
    hpi_round *round = calloc(1, sizeof *round + batch->views.count * sizeof(place));
    if (!round)
        return;
    round->recording = (hp_recording){.device = batch->queue->device,
                                      .steps = calloc(batch->ready.count, sizeof(hpi_recorded)),
                                      .count = batch->ready.count};
    round->args = calloc(batch->args.count + 1, sizeof *round->args);
    round->bytes = calloc(batch->bytes.count + 1, 1);
    for (size_t i = 0; i < batch->views.count; i++)
        round->places[i] = place_of(&batch->views.items[i]);
    if (round->recording.steps && round->args && round->bytes)
        round->next = plan->rounds, plan->rounds = round;
    else
        destroy(round);
}

static hpi_round *take_round(const hpi_batch *batch, hpi_plan *plan)
{
    hpi_round **link = &plan->rounds;
    for (int passed = 1; *link && !is_on_same_memory(batch, *link); passed++) {
        if (passed == MOST_ROUNDS) {
            destroy(*link);
            *link = NULL;
        } else {
            link = &(*link)->next;
        }
    }
    hpi_round *round = *link;
    if (round)
        *link = round->next, round->next = plan->rounds, plan->rounds = round;
    return round;
}

static bool has_new_values(const hpi_batch *batch, const hpi_round *round, const hpi_item *item)
{
    const hpi_held *last = &batch->steps.items[item->end - 1];
    for (size_t i = batch->steps.items[item->first].first; i < last->first + last->count; i++) {
        const hp_arg *now = &batch->args.items[i];
        if (now->hpi_kind != round->args[i].hpi_kind || now->hpi_value.natural != round->args[i].hpi_value.natural ||
            (now->hpi_kind == HPI_ARG_BYTES && memcmp(batch->bytes.items + now->hpi_value.natural,
                                                      round->bytes + now->hpi_value.natural, now->hpi_bytes) != 0))
            return true;
    }
    return false;
}

static bool may_be_a_graph(const hpi_batch *batch)
{
    const hp_queue *queue = batch->queue;
    const hpi_held *last = &batch->steps.items[batch->steps.count - 1];
    bool may = queue->device->backend->graph_begin && batch->ready.count >= LEAST_STEPS && !queue->observation;
    for (size_t i = 0; i < last->count; i++)
        may &= batch->args.items[last->first + i].hpi_kind < HPI_ARG_RESULT;
    for (const hpi_held *step = batch->steps.items; step <= last; step++)
        may &= step->kind != HPI_HELD_DISCARD || !hpi_view_of(batch, step, 0)->handle.storage->mirror;
    return may;
}

hp_status hpi_plan_replay(hpi_batch *batch, hpi_plan *plan, bool *is_done)
{
    if (!may_be_a_graph(batch))
        return HP_OK;
    hpi_round *round = take_round(batch, plan);
    if (!round) {
        add_round(batch, plan);
        return HP_OK;
    }
    hp_recording *recording = &round->recording;
    hpi_recorded *recorded = recording->steps;
    hpi_step *step = batch->ready.items;
    for (const hpi_item *item = plan->items; item < plan->items + plan->count; item++) {
        if (batch->steps.items[item->first].kind == HPI_HELD_DISCARD)
            continue;
        recorded->step = step++;
        recorded->has_new_values |= recording->summarised && has_new_values(batch, round, item);
        recording->has_new_values |= recorded++->has_new_values;
    }
    memcpy(round->args, batch->args.items, batch->args.count * sizeof *round->args);
    memcpy(round->bytes, batch->bytes.items, batch->bytes.count);
    /* A new capture takes longer than the launches would. */
    if (recording->summarised &&
        (!recording->capturable || (recording->has_new_values && !recording->device->backend->graph_change)))
        return HP_OK;
    HPI_TRY(hpi_recording_replay(batch->queue, recording, HP_NO_WAIT, NULL));
    batch->info.graphs += recording->replayed_as_graph;
    *is_done = true;
    return HP_OK;
}
