/* Cutting a batch's steps into the chains that take least time. */
#include "plan.h"

#include <math.h>
#include <stdlib.h>

static const char call[] = "a batch";

typedef struct planner {
    hpi_batch *batch;
    hpi_build *arena;
    hpi_chain *chain;
} planner;

/* ---- What the profile is told ---- */

#define NOTE(p, ...) \
    ((p)->batch->queue->observation \
         ? hpi_hooks.observe_note((p)->batch->queue, hpi_build_format((p)->arena, __VA_ARGS__)) \
         : (void)0)

static const char *name_of(const hpi_held *step)
{
    return step->kernel ? step->kernel->name : step->step.transfer.call;
}

static void explain_break(const planner *p, size_t first, size_t next)
{
    const hpi_held *steps = p->batch->steps.items, *before = &steps[next - 1], *after = &steps[next];
    while (before->kind == HPI_HELD_DISCARD)
        before--;
    const hpi_held *alone = hpi_why_never_fused(before) ? before : hpi_why_never_fused(after) ? after : NULL;
    const char *why = alone ? hpi_build_format(p->arena, "%s %s", name_of(alone), hpi_why_never_fused(alone))
                            : hpi_chain_read(p->batch, first, next + 1, p->chain);
    if (!why)
        why = isinf(hpi_chain_lay_out(p->chain)) ? "one kernel would need too many registers, or too much local memory"
                                                 : "fusing them would not gain";
    NOTE(p, "batch: %s and %s run apart: %s", name_of(before), name_of(after), why);
}

/* ---- Cutting ---- */

typedef struct written_chain {
    hpi_fusion fusion;
    const hpi_fused *fused;
    int loop_count, tile[HPI_TILE_AXES];
} written_chain;

typedef struct prefix {
    double gain;            /* the most that fusing saves in the steps before this one */
    size_t start;           /* of the last item among them */
    size_t end;             /* of the item that starts here, once it is chosen */
    written_chain *written; /* of that item, if it is a chain */
} prefix;

static void find_best_cuts(const planner *p, prefix *best)
{
    const hpi_batch *batch = p->batch;
    for (size_t first = 0; first < batch->steps.count; first++) {
        if (best[first].gain >= best[first + 1].gain)
            best[first + 1] = (prefix){.gain = best[first].gain, .start = first};
        for (size_t last = first + 1; last < batch->steps.count && !hpi_why_never_fused(&batch->steps.items[first]);
             last++) {
            if (batch->steps.items[last].kind == HPI_HELD_DISCARD)
                continue;
            if (hpi_why_never_fused(&batch->steps.items[last]) || hpi_chain_read(batch, first, last + 1, p->chain))
                break;
            const double gain = best[first].gain + hpi_chain_cost_apart(p->chain) - hpi_chain_lay_out(p->chain);
            if (gain > best[last + 1].gain)
                best[last + 1] = (prefix){.gain = gain, .start = first};
        }
    }
    for (size_t end = batch->steps.count; end; end = best[end].start)
        best[best[end].start].end = end;
}

static bool is_used_again(const hpi_batch *batch, size_t discard, size_t end)
{
    const hpi_region *region = &hpi_view_of(batch, &batch->steps.items[discard], 0)->handle.region;
    for (const hpi_held *step = batch->steps.items + discard + 1; step < batch->steps.items + end; step++)
        for (size_t i = 0; i < step->count && step->kind == HPI_HELD_LAUNCH; i++)
            if (batch->args.items[step->first + i].hpi_kind == HPI_ARG_BUFFER &&
                hpi_regions_overlap(&hpi_view_of(batch, step, i)->handle.region, region))
                return true;
    return false;
}

static void add_apart(hpi_plan *plan, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        plan->items[plan->count++] = (hpi_item){.first = i, .end = i + 1};
}

static hp_status write_chain(const planner *p, size_t first, size_t end, written_chain **out)
{
    written_chain *const written = *out = hpi_build_allocate(p->arena, sizeof **out);
    if (!written)
        return hpi_fail_memory(call);
    (void)hpi_chain_read(p->batch, first, end, p->chain);
    (void)hpi_chain_lay_out(p->chain);
    written->loop_count = p->chain->loop_count;
    memcpy(written->tile, p->chain->tile, sizeof written->tile);
    hpi_chain_write(p->arena, p->chain, &written->fusion);
    return p->arena->out_of_memory ? hpi_fail_memory(call)
                                   : hpi_fused_find(p->batch, p->chain, &written->fusion, &written->fused);
}

static hp_status compile_chains(const planner *p, prefix *best)
{
    for (size_t first = 0; first < p->batch->steps.count; first = best[first].end)
        if (best[first].end > first + 1)
            HPI_TRY(write_chain(p, first, best[first].end, &best[first].written));
    return hpi_fused_compile_new(p->batch, p->arena);
}

/* A discard among a chain's loops comes after them, unless they use that memory again. */
static hp_status add_chain(const planner *p, hpi_plan *plan, size_t first, size_t end, const written_chain *written)
{
    const hpi_fused *const fused = written->fused;
    const int *const tile = written->tile;
    if (!fused || !fused->made) {
        NOTE(p, "batch: the loops of %s run apart: %s", written->fusion.name,
             fused ? fused->problem : "too many kernels have been compiled, as when sizes keep changing");
        add_apart(plan, first, end);
        return HP_OK;
    }
    hpi_item *item = &plan->items[plan->count++];
    *item = (hpi_item){first, end, fused->made, written->loop_count, malloc(sizeof *item->fusion)};
    if (!item->fusion)
        return hpi_fail_memory(call);
    *item->fusion = written->fusion;
    NOTE(p, "batch: %s is %d loops, %s", written->fusion.name, written->loop_count,
         tile[0] ? hpi_build_format(p->arena, "in tiles of %d x %d x %d", tile[0], tile[1], tile[2]) : "cell by cell");
    for (size_t i = first; i < end; i++)
        if (p->batch->steps.items[i].kind == HPI_HELD_DISCARD && !is_used_again(p->batch, i, end))
            add_apart(plan, i, i + 1);
    return HP_OK;
}

static hp_status fill(const planner *p, hpi_plan *plan, prefix *best)
{
    const hpi_batch *batch = p->batch;
    find_best_cuts(p, best);
    HPI_TRY(compile_chains(p, best));
    for (size_t first = 0, before = SIZE_MAX; first < batch->steps.count; first = best[first].end) {
        if (batch->steps.items[first].kind != HPI_HELD_DISCARD) {
            if (before != SIZE_MAX && batch->queue->observation)
                explain_break(p, before, first);
            before = first;
        }
        if (best[first].written)
            HPI_TRY(add_chain(p, plan, first, best[first].end, best[first].written));
        else
            add_apart(plan, first, first + 1);
    }
    return HP_OK;
}

hp_status hpi_plan_fill(hpi_batch *batch, hpi_plan *plan)
{
    const planner p = {batch, hpi_build_create(), malloc(sizeof *p.chain)};
    prefix *best = calloc(batch->steps.count + 1, sizeof *best);
    const hp_status status = p.arena && p.chain && best ? fill(&p, plan, best) : hpi_fail_memory(call);
    hpi_fused_destroy(batch, true);
    free(best);
    free(p.chain);
    hpi_build_destroy(p.arena);
    return status;
}
