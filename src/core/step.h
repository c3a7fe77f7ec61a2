/* A step is one launch, copy or fill as the caller asked for it. It is checked and turned into work afresh each time
 * that it is submitted, so a recording needs to keep nothing else. */
#ifndef HIPAR_CORE_STEP_H
#define HIPAR_CORE_STEP_H

#include "buffer.h"
#include "job.h"
#include "queue.h"

typedef struct hpi_launch_step {
    const hp_kernel *kernel;
    hp_range range;
    int group[3];
    const hpi_hints *hints; /* NULL: none */
    const hp_buffer_use *uses;
    size_t use_count;
    const hp_arg *args;
    size_t count;
    bool unkept; /* it is in a recording that writes its segments' arrays, so no partition outlasts it */
} hpi_launch_step;

/* A copy, or with a `pattern` a fill, between checked spans. */
typedef struct hpi_transfer_step {
    hpi_span to, from;
    const void *pattern;
    size_t pattern_bytes;
} hpi_transfer_step;

typedef struct hpi_step {
    const char *call;
    bool launches;
    union {
        hpi_launch_step launch;
        hpi_transfer_step transfer;
    };
} hpi_step;

/* What a step's work points into, beside the step itself. Large, and so filled only as far as it is needed. */
typedef struct hpi_prepared {
    hpi_work work;
    hpi_job job;
    hpi_binding bindings[HPI_MAX_BINDINGS];
    _Alignas(HPI_MAX_ALIGNMENT) union {
        hpi_launch head;
        char bytes[HPI_MAX_BLOCK_BYTES];
    } block;
} hpi_prepared;

hp_status hpi_launch_prepare(const hpi_step *step, const hp_device *device, hpi_prepared *out);
hp_status hpi_transfer_prepare(const hpi_step *step, hpi_prepared *out);

static inline hp_status hpi_step_prepare(const hpi_step *step, const hp_device *device, hpi_prepared *out)
{
    return step->launches ? hpi_launch_prepare(step, device, out) : hpi_transfer_prepare(step, out);
}

/* Submits a copy or fill. A queue that is recording refuses it. */
hp_status hpi_transfer_submit(hp_queue *queue, const hpi_step *step, hp_wait_list wait, hp_event **event);

static inline hp_segments *hpi_step_segments(const hpi_step *step)
{
    return step->launches && step->launch.range.hpi_kind == HPI_RANGE_SEGMENTS ? step->launch.range.hpi_segments : NULL;
}

/* A copy of a checked step that owns its arguments, and keeps its buffers, segments and module alive. NULL if memory
 * ran out. */
hpi_step *hpi_step_keep(const hpi_step *step, const hpi_prepared *prepared);
void hpi_step_destroy(hpi_step *step);

/* Checks `step`, and adds it to what `queue` is recording. */
hp_status hpi_queue_record(hp_queue *queue, const hpi_step *step, hp_wait_list wait, hp_event **event);

#endif
