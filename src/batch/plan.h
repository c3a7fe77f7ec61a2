/* How the steps of one structure run. */
#ifndef HIPAR_BATCH_PLAN_H
#define HIPAR_BATCH_PLAN_H

#include "chain.h"

/* One step, or a chain of them. */
typedef struct hpi_item {
    size_t first, end;
    const hp_kernel *fused; /* NULL for one step, and so is the last */
    int loop_count;
    hpi_fusion *fusion; /* with no texts */
} hpi_item;

typedef struct hpi_plan {
    struct hpi_plan *next;
    uint64_t *key;
    size_t key_count;
    struct hpi_round *rounds; /* the latest first */
    size_t count;
    hpi_item items[]; /* room for one for each step */
} hpi_plan;

/* ---- plan.c ---- */

/* Fills the items. Fails only for want of memory, and the plan is then fit to be destroyed. */
hp_status hpi_plan_fill(hpi_batch *batch, hpi_plan *plan);

/* ---- fused.c ---- */

typedef struct hpi_fused {
    struct hpi_fused *next;
    uint64_t kernel;         /* the number of the first loop's, which tells the source */
    const hpi_image *source; /* while it is new, and has not been compiled */
    hp_module *module;
    const hp_kernel *made; /* NULL if it could not be had, for this reason: */
    char problem[200];
    const char *name;
    char text[];
} hpi_fused;

/* Adds it if it is new. Gives NULL in `*out` where a cap has been reached. Both calls fail only for want of memory. */
hp_status hpi_fused_find(hpi_batch *batch, const hpi_chain *chain, const hpi_fusion *fusion, const hpi_fused **out);
hp_status hpi_fused_compile_new(hpi_batch *batch, hpi_build *arena);
void hpi_fused_destroy(hpi_batch *batch, bool only_new);

/* ---- graphs.c ---- */

/* Submits the batch's `ready` steps, which are the plan's items but for discards, as one graph if that gains. */
hp_status hpi_plan_replay(hpi_batch *batch, hpi_plan *plan, bool *is_done);
void hpi_rounds_destroy_all(hpi_plan *plan);

#endif
