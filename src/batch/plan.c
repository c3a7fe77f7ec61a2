/* Cutting a batch's steps into the chains that take least time, and getting their kernels. */
#include "plan.h"

#include "jit/compiler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A queue compiles no more than these, in all and for one chain whose sizes keep changing. */
enum { MOST_FUSED = 256, MOST_SIZES = 16 };

static const char call[] = "a batch";

typedef struct hpi_fused {
    struct hpi_fused *next;
    uint64_t kernel; /* the number of the first loop's, which tells the source */
    hp_module *module;
    const hp_kernel *made; /* NULL if it could not be had, for this reason: */
    char problem[200];
    const char *name;
    char text[];
} hpi_fused;

typedef struct planner {
    hpi_batch *batch;
    hpi_build *arena;
    hpi_chain *chain;
} planner;

static hp_status compile(const planner *p, hpi_fused *fused)
{
    const hpi_module *module = p->chain->loops[0].step->kernel->module;
    const hp_device *device = p->batch->queue->device;
    const hpi_image *source = module->images;
    const hpi_loaded *loaded;
    while (source->kind != HPI_IMAGE_SOURCE)
        source++;
    hp_status status = hpi_module_fuse(call, device, source, fused->text, &fused->module);
    if (status == HP_OK)
        status = hp_module_get_kernel(fused->module, fused->name, &fused->made);
    if (status == HP_OK)
        status = hpi_kernel_load(call, fused->made, device, &loaded);
    if (status == HP_OK)
        return HP_OK;
    snprintf(fused->problem, sizeof fused->problem, "%s", hp_last_error());
    for (char *end; (end = strchr(fused->problem, '\n'));)
        *end = ' ';
    hp_module_destroy(fused->module);
    fused->module = NULL, fused->made = NULL;
    return status;
}

/* Gives NULL in `*out` where a cap has been reached. */
static hp_status find_kernel(const planner *p, const hpi_fusion *fusion, const hpi_fused **out)
{
    hpi_batch *batch = p->batch;
    const uint64_t kernel = p->chain->loops[0].step->kernel->number;
    int count = 0, sizes = 0;
    for (*out = batch->fused; *out; *out = (*out)->next, count++) {
        if ((*out)->kernel == kernel && strcmp((*out)->text, fusion->text) == 0)
            return HP_OK;
        sizes += (*out)->kernel == kernel && strcmp((*out)->name, fusion->name) == 0;
    }
    if (count >= MOST_FUSED || sizes >= MOST_SIZES)
        return HP_OK;
    const size_t text_bytes = strlen(fusion->text) + 1, name_bytes = strlen(fusion->name) + 1;
    hpi_fused *fused = calloc(1, sizeof *fused + text_bytes + name_bytes);
    if (!fused)
        return hpi_fail_memory(call);
    fused->kernel = kernel;
    fused->name = memcpy((char *)memcpy(fused->text, fusion->text, text_bytes) + text_bytes, fusion->name, name_bytes);
    hp_status status;
    HPI_KEEPING_MESSAGE(status = compile(p, fused));
    if (status == HP_ERROR_OUT_OF_MEMORY) {
        free(fused);
        return hpi_fail_memory(call);
    }
    batch->info.compiled += status == HP_OK;
    fused->next = batch->fused;
    *out = batch->fused = fused;
    return HP_OK;
}

void hpi_fused_destroy_all(hpi_batch *batch)
{
    for (hpi_fused *fused; (fused = batch->fused); free(fused)) {
        batch->fused = fused->next;
        hp_module_destroy(fused->module);
    }
}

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

typedef struct prefix {
    double gain;  /* the most that fusing saves in the steps before this one */
    size_t start; /* of the last item among them */
    size_t end;   /* of the item that starts here, once it is chosen */
} prefix;

static void find_best_cuts(const planner *p, prefix *best)
{
    const hpi_batch *batch = p->batch;
    for (size_t first = 0; first < batch->steps.count; first++) {
        if (best[first].gain >= best[first + 1].gain)
            best[first + 1] = (prefix){best[first].gain, first, 0};
        for (size_t last = first + 1; last < batch->steps.count && !hpi_why_never_fused(&batch->steps.items[first]);
             last++) {
            if (batch->steps.items[last].kind == HPI_HELD_DISCARD)
                continue;
            if (hpi_why_never_fused(&batch->steps.items[last]) || hpi_chain_read(batch, first, last + 1, p->chain))
                break;
            const double gain = best[first].gain + hpi_chain_cost_apart(p->chain) - hpi_chain_lay_out(p->chain);
            if (gain > best[last + 1].gain)
                best[last + 1] = (prefix){gain, first, 0};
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

/* A discard among a chain's loops comes after them, unless they use that memory again. */
static hp_status add_chain(const planner *p, hpi_plan *plan, size_t first, size_t end)
{
    hpi_fusion fusion;
    const hpi_fused *fused;
    (void)hpi_chain_read(p->batch, first, end, p->chain);
    (void)hpi_chain_lay_out(p->chain);
    hpi_chain_write(p->arena, p->chain, &fusion);
    HPI_TRY(p->arena->out_of_memory ? hpi_fail_memory(call) : find_kernel(p, &fusion, &fused));
    if (!fused || !fused->made) {
        NOTE(p, "batch: the loops of %s run apart: %s", fusion.name,
             fused ? fused->problem : "too many kernels have been compiled, as when sizes keep changing");
        add_apart(plan, first, end);
        return HP_OK;
    }
    hpi_item *item = &plan->items[plan->count++];
    *item = (hpi_item){first, end, fused->made, p->chain->loop_count, malloc(sizeof fusion)};
    if (!item->fusion)
        return hpi_fail_memory(call);
    *item->fusion = fusion;
    NOTE(p, "batch: %s is %d loops, %s", fusion.name, p->chain->loop_count,
         p->chain->tile[0] ? hpi_build_format(p->arena, "in tiles of %d x %d x %d", p->chain->tile[0],
                                              p->chain->tile[1], p->chain->tile[2])
                           : "cell by cell");
    for (size_t i = first; i < end; i++)
        if (p->batch->steps.items[i].kind == HPI_HELD_DISCARD && !is_used_again(p->batch, i, end))
            add_apart(plan, i, i + 1);
    return HP_OK;
}

static hp_status fill(const planner *p, hpi_plan *plan, prefix *best)
{
    const hpi_batch *batch = p->batch;
    find_best_cuts(p, best);
    for (size_t first = 0, before = SIZE_MAX; first < batch->steps.count; first = best[first].end) {
        if (batch->steps.items[first].kind != HPI_HELD_DISCARD) {
            if (before != SIZE_MAX && batch->queue->observation)
                explain_break(p, before, first);
            before = first;
        }
        if (best[first].end > first + 1)
            HPI_TRY(add_chain(p, plan, first, best[first].end));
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
    free(best);
    free(p.chain);
    hpi_build_destroy(p.arena);
    return status;
}
