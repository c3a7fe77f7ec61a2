/* A launch has two forms. Its request is what the caller asked for, and a recording can keep that. Its dispatch, which
 * backend.h lays out, is made afresh from the request each time that it runs. */
#ifndef HIPAR_LAUNCH_LAUNCH_H
#define HIPAR_LAUNCH_LAUNCH_H

#include "loader/kernel.h"
#include "queue/queue.h"

typedef struct hpi_launch_request {
    const hp_kernel *kernel;
    hp_range range;
    int group[3];           /* the caller's choice of shape, or zeros */
    const hpi_hints *hints; /* NULL: none */
    const hp_buffer_use *uses;
    size_t use_count;
    const hp_arg *args;
    size_t count;
    bool unkept; /* it is in a recording that writes its segments' arrays, so no partition outlasts it */
} hpi_launch_request;

enum { HPI_SEGMENT_BINDINGS = 6, HPI_MAX_BINDINGS = HPI_MAX_PARAMETERS + HPI_SEGMENT_BINDINGS + HP_MAX_USES + 1 };

/* What a dispatch points into. It is large, and so is filled only as far as it is needed. */
typedef struct hpi_dispatch_room {
    hpi_binding bindings[HPI_MAX_BINDINGS];
    _Alignas(HPI_MAX_ALIGNMENT) union {
        hpi_launch head;
        char bytes[HPI_MAX_BLOCK_BYTES];
    } block;
} hpi_dispatch_room;

/* ---- launch.c ---- */

/* Checks and plans. Nothing is submitted, and no allocation's history changes. */
hp_status hpi_launch_prepare(const hpi_launch_request *request, const hp_device *device, hpi_dispatch_room *room,
                             hpi_dispatch *out);

static inline hpi_needs hpi_launch_needs(const hpi_dispatch *dispatch)
{
    return (hpi_needs){dispatch->name,          dispatch->bindings,          dispatch->binding_count,
                       dispatch->scratch_bytes, dispatch->kernel->log_bytes, false};
}

/* Hands the passes to the backend, in a turn that has the dispatch's needs. */
hp_status hpi_launch_submit(hp_queue *queue, hpi_dispatch *dispatch);

/* ---- plan.c ---- */

/* The elements that a group of `shape` covers at most. */
void hpi_plan_cover(const hpi_loaded *kernel, const int shape[3], int cover[3]);

/* Fills the shape, the passes and the head of the block. */
hp_status hpi_plan_launch(hpi_dispatch *dispatch, const hpi_launch_request *request);

/* ---- arguments.c, segments.c and number.c ---- */

/* Fills the rest of the block, the bindings and the local bytes of a planned dispatch. */
hp_status hpi_bind_arguments(hpi_dispatch *dispatch, const hp_arg *args, size_t count);
hp_status hpi_bind_uses(hpi_dispatch *dispatch, const hp_buffer_use *uses, size_t count);

/* Writes the dispatch's hpi_segments to `out`, and adds the arrays to its bindings. */
hp_status hpi_bind_segments(hpi_dispatch *dispatch, const hpi_parameter *parameter, void *out);

/* Converts a number for a parameter. False if it is no number, or does not fit. */
bool hpi_number_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out);

#endif
