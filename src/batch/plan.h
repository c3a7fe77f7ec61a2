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
void hpi_fused_destroy_all(hpi_batch *batch);

/* ---- graphs.c ---- */

/* Submits the batch's `ready` steps, which are the plan's items but for discards, as one graph if that gains. */
hp_status hpi_plan_replay(hpi_batch *batch, hpi_plan *plan, bool *is_done);
void hpi_rounds_destroy_all(hpi_plan *plan);

#endif
