/* The corpus as hipar-bench sees it: a list of bodies, and the arrays and sides of one body while it runs. */
#ifndef BENCH_CORPUS_H
#define BENCH_CORPUS_H

#include "../bench.h"
#include "notation.h"

/** What the words of an array are. */
typedef enum corpus_number { FLOATS, DOUBLES, INTS, BYTES } corpus_number;

typedef struct corpus_argument {
    const char *name;
    hp_type type; /* zero for a number */
    corpus_number holds;
    hp_shape shape;
    bool is_written, is_result;
    int64_t limit, spread; /* of INDICES */
    hp_arg number;
    corpus_word word;
} corpus_argument;

typedef struct corpus_body {
    const char *name;
    const hp_kernel *draft, *forced; /* as built by default, and with every mapping or NULL */
    /** Writes the arguments for a range of these extents, and gives their number. */
    int (*describe)(const int *n, corpus_argument *to);
    int axes, sizing;
    int items, cover[2]; /* zero for a nest */
    struct corpus_body *next;
} corpus_body;

/** Adds a body to the list, before main() starts. */
void corpus_enter(corpus_body *body);

/* ---- trial.c ---- */

/** A side is one of these, or a forced hp_mapping. */
enum { DRAFT = HP_MAPPING_AUTO, LAST_MAPPING = HP_MAPPING_VECTORS, PLAIN_HIP, OPENMP, CORPUS_SIDES };

/** One body at one size. */
typedef struct corpus_trial {
    bench_job job; /* a copy of the row's, so that one body's failure does not hide the next */
    const corpus_body *body;
    int count;
    double bytes;
    corpus_argument arguments[CORPUS_ARGUMENTS];
    hp_buffer *buffers[CORPUS_ARGUMENTS], *expected[CORPUS_ARGUMENTS];
    hp_arg args[CORPUS_ARGUMENTS];
    corpus_call call;
    baseline_function *plain, *loop;
    bool has[CORPUS_SIDES];
} corpus_trial;

extern const char *const corpus_side_names[CORPUS_SIDES];

/** Makes the arrays, runs each side once, and fails the trial's job unless they all agree. */
void trial_open(corpus_trial *trial, const bench_job *job, const corpus_body *body, bool small, bool forces);
void trial_run(corpus_trial *trial, int side);
void trial_close(corpus_trial *trial);

/* ---- sizes.c ---- */

/** Writes the extents of the body's range, of which those past its axes are one. */
void corpus_size(const bench_job *job, const corpus_body *body, bool small, int *n);

/** The bytes of all the body's arrays, for a range of these extents. */
double corpus_bytes(const corpus_body *body, const int *n);

/* ---- choices.c ---- */

/** The trace of another run of the row, or NULL. The caller frees it. */
char *trace_row(const bench_settings *settings, const char *row);

/** The name of the mapping that the body's draft took in that run. */
const char *chosen_mapping(const char *trace, const corpus_body *body);

#endif
