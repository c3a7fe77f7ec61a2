/* A batch is a recording that runs when it ends, and whose plan is found again by its structure. */
#ifndef HIPAR_BATCH_BATCH_H
#define HIPAR_BATCH_BATCH_H

#include "replay/recording.h"

/* An array that grows. */
#define HPI_GROWING(T) \
    struct { \
        T *items; \
        size_t count, room; \
    }
#define HPI_RESERVE(array, more) \
    ((array).count + (more) <= (array).room || \
     hpi_batch_grow((void **)&(array).items, &(array).room, (array).count + (more), sizeof *(array).items))
bool hpi_batch_grow(void **items, size_t *room, size_t wanted, size_t item_bytes);

typedef enum hpi_held_kind { HPI_HELD_LAUNCH, HPI_HELD_TRANSFER, HPI_HELD_DISCARD } hpi_held_kind;

/* A call that is held. In its arguments, a buffer is the place of a view, and bytes are an offset among the batch's. A
 * transfer has its destination, and then its source or its pattern. */
typedef struct hpi_held {
    hpi_held_kind kind;
    const hpi_loaded *kernel;
    size_t first, count;
    hpi_step step; /* but for those arguments */
} hpi_held;

typedef struct hpi_view {
    hp_buffer handle; /* a copy of the caller's, which keeps its memory alive */
    size_t storage;   /* the place of the first view of that memory */
    bool is_orphan;   /* nothing but the batch can reach that memory any more */
} hpi_view;

typedef struct hpi_batch {
    hp_queue *queue;
    HPI_GROWING(hpi_held) steps;
    HPI_GROWING(hpi_view) views;
    HPI_GROWING(hp_arg) args;
    HPI_GROWING(char) bytes;
    HPI_GROWING(uint64_t) key; /* all that a plan depends on */

    struct hpi_plan *running; /* NULL unless memory ran out part of the way through it, ... */
    size_t done;              /* ... before this step */
    bool is_apart;            /* the rest run one by one, with no plan */
    HPI_GROWING(hpi_step) ready;
    HPI_GROWING(hp_arg) ready_args;

    struct hpi_plan *plans; /* the latest first */
    struct hpi_fused *fused;
    hp_batch_info info;
} hpi_batch;

static inline hpi_view *hpi_view_of(const hpi_batch *batch, const hpi_held *step, size_t argument)
{
    return &batch->views.items[batch->args.items[step->first + argument].hpi_value.natural];
}

/* ---- hold.c: the hooks ---- */

hp_status hpi_hold_launch(hp_queue *queue, const hpi_loaded *kernel, const hpi_launch_request *request, bool *is_held);
hp_status hpi_hold_transfer(hp_queue *queue, const hpi_transfer *transfer, bool *is_held);
hp_status hpi_batch_run_held(hpi_timeline *timeline);
void hpi_batch_settle(hpi_timeline *timeline);
void hpi_batch_close(hp_queue *queue);

/* ---- run.c: with the batch's lock ---- */

/* Submits all that is held. Unless memory runs out, none of it is left to do, and a failure is that of the first. */
hp_status hpi_batch_submit(hpi_batch *batch);

/* Frees the plans and the fused kernels. */
void hpi_batch_forget(hpi_batch *batch);

#endif
