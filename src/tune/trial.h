/* Running a kernel on copies of what it writes. */
#ifndef HIPAR_JIT_TRIAL_H
#define HIPAR_JIT_TRIAL_H

#include "loader/kernel.h"

typedef struct hpi_stand_in {
    hp_buffer *copy;
    void *expected; /* packed; NULL until a kernel's results are kept */
} hpi_stand_in;

/* Set the first four fields, and zero the rest. */
typedef struct hpi_trial {
    hp_queue *queue;
    hp_range range;
    const hp_arg *args;
    size_t count; /* at most HPI_MAX_PARAMETERS */
    hpi_stand_in stand_ins[HPI_MAX_PARAMETERS];
} hpi_trial;

/* Refreshes the copies, and times one launch. */
hp_status hpi_trial_run(hpi_trial *trial, const hp_kernel *kernel, const hp_launch_options *options, double *seconds);

/* After a run. The first kernel's results are kept; if another's differ, sets `*differs` and the thread's message. */
hp_status hpi_trial_compare(hpi_trial *trial, const hp_kernel *kernel, double tolerance, bool *differs);

void hpi_trial_finish(hpi_trial *trial);

#endif
