/* A step is one launch, copy or fill as the caller asked for it. It is checked afresh each time that it is submitted,
 * so a recording needs to keep nothing else. */
#ifndef HIPAR_REPLAY_STEP_H
#define HIPAR_REPLAY_STEP_H

#include "launch/linked.h"
#include "memory/transfer.h"

typedef struct hpi_step {
    bool launches;
    union {
        hpi_launch_request launch;
        hpi_transfer transfer;
    };
    /* Of a launch that is kept, and reads globals or follows pointers: its request as the last replay resolved it. */
    hpi_linked *linked;
    hpi_launch_request resolved;
} hpi_step;

static inline const char *hpi_step_call(const hpi_step *step)
{
    return step->launches ? "hp_launch" : step->transfer.call;
}

static inline hp_segments *hpi_step_segments(const hpi_step *step)
{
    return step->launches && step->launch.range.hpi_kind == HPI_RANGE_SEGMENTS ? step->launch.range.hpi_segments : NULL;
}

/* Fills `*needs`, and for a launch `*dispatch`. Both point into `room`. */
hp_status hpi_step_check(const hpi_step *step, const hp_device *device, hpi_dispatch_room *room, hpi_dispatch *dispatch,
                         hpi_needs *needs);

/* Before each replay, outside its turn: copies a launch's globals and follows its pointers. It may set `*has_changed`.
 */
hp_status hpi_step_resolve(hp_queue *queue, hpi_step *step, bool *has_changed);

/* Checks a step and submits it, in a turn that has its needs. */
hp_status hpi_step_submit(hp_queue *queue, const hpi_step *step);

/* Checks a step, and makes a copy that owns its arguments, and keeps its buffers, segments and module alive. */
hp_status hpi_step_keep(const hpi_step *step, const hp_device *device, hpi_step **out);
void hpi_step_destroy(hpi_step *step);

#endif
