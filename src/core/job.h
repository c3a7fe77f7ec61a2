/* A launch, checked and turned into passes over one argument block. */
#ifndef HIPAR_JOB_H
#define HIPAR_JOB_H

#include "kernel.h"

enum {
    HPI_MAX_PASSES = 5,
    HPI_SEGMENT_BINDINGS = 6,
    HPI_MAX_BINDINGS = HPI_MAX_PARAMETERS + HPI_SEGMENT_BINDINGS + HP_MAX_USES + 1
};

typedef struct hpi_plan {
    int shape[3];
    int pass_count;
    struct {
        enum hpi_pass pass;
        int64_t grid[3];
    } passes[HPI_MAX_PASSES];
    int64_t results; /* elements that an HPI_EACH_RESULT parameter receives */
    size_t scratch_bytes;
    bool zero_scratch;
    bool partitions; /* the passes rewrite the segments' partition */
    uint64_t segments_stamp;
} hpi_plan;

typedef struct hpi_job {
    const hpi_loaded *kernel;
    hp_segments *segments;
    bool unkept; /* as in hpi_launch_step */
    hpi_plan plan;
    hpi_hints hints;
    size_t local_bytes;
    hpi_launch *block;     /* the kernel's block_bytes, aligned to HPI_MAX_ALIGNMENT */
    hpi_binding *bindings; /* with room for one more, the scratch */
    size_t binding_count;
} hpi_job;

/* The elements that a group of `shape` covers at most. */
void hpi_plan_cover(const hpi_loaded *kernel, const int shape[3], int cover[3]);

/* Fills the job's plan and the head of its block. `group` is the caller's choice of shape, or zeros. */
hp_status hpi_plan_launch(hpi_job *job, const hp_range *range, const int group[3]);

/* Fills the rest of the block, the bindings and the local bytes of a planned job. */
hp_status hpi_bind_arguments(hpi_job *job, const hp_arg *args, size_t count);

/* Converts a number for a parameter. False if it is no number, or does not fit. */
bool hpi_number_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out);

#endif
