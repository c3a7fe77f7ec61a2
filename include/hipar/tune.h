/* Choosing the fastest of several shapes and variants of a kernel, for one device and one size of problem.
 *
 *     hp_tune(queue, &description, range, arguments, count, &tuning);
 *     hp_launch_with(queue, hp_tuning_kernel(tuning), range, hp_tuning_options(tuning), HP_NO_WAIT, NULL, ...);
 */
#ifndef HIPAR_TUNE_H
#define HIPAR_TUNE_H

#include <hipar/module.h>

/** The outcome of hp_tune(), which keeps the chosen kernel alive. */
typedef struct hp_tuning hp_tuning;

enum { HP_MAX_CANDIDATES = 1024 };

typedef struct hp_candidate {
    const char *defines; /* separated by spaces, as in "TILE=32 STAGED"; may be NULL */
    int group[3];        /* as in hp_launch_options */
} hp_candidate;

enum hp_tune_flag {
    /** Refuse a candidate whose results differ from those of the first that runs. Reals of any width may
     *  differ by `tolerance` times the larger of 1 and their size; everything else is compared byte for byte. */
    HP_TUNE_COMPARE = 1
};

/** Give one of `kernel`, `source` and `path`. */
typedef struct hp_tune_description {
    size_t size;
    const hp_kernel *kernel;                 /* built already, so its candidates have no defines */
    const char *source, *path;               /* as for hp_module_compile() and hp_module_compile_file() */
    const char *kernel_name;                 /* in the source */
    const hp_module_options *module_options; /* for every candidate */
    const hp_candidate *candidates;
    size_t candidate_count;     /* 1 to HP_MAX_CANDIDATES */
    const hp_candidate *pinned; /* one of `candidates`, to choose with no timing */
    const char *file;           /* keeps choices between runs; if it has one for this problem, nothing is timed */
    double tolerance;
    int repeats;                /* timed runs of each candidate; default 9, at most 1000 */
    unsigned flags;             /* hp_tune_flag */
    const hp_mapping *mappings; /* NULL, or one for each candidate of an HP_RANGE kernel */
} hp_tune_description;

typedef enum hp_candidate_outcome {
    HP_CANDIDATE_UNTRIED = 0, /* the choice was pinned, or came from the file */
    HP_CANDIDATE_TIMED = 1,
    HP_CANDIDATE_SKIPPED = 2, /* it does not compile, fit or run */
    HP_CANDIDATE_DIFFERS = 3
} hp_candidate_outcome;

/** Later versions may add fields at the end. */
typedef struct hp_candidate_result {
    hp_candidate_outcome outcome;
    double seconds;     /* the median of its timed runs, or zero */
    const char *reason; /* why it was skipped or where it differs, or "" */
} hp_candidate_result;

/** Runs each candidate with `range` and `args`, and chooses the fastest; this is a wait on `queue`. Each run gets a
 *  fresh copy of every buffer that the kernel writes, so the caller's stay as they are. A plain pointer that is written
 *  is refused, and so is a kernel that may write through a pointer held in a struct or a buffer. If no candidate runs,
 *  the call fails as the first did. The caller owns `*out` until hp_tuning_destroy(). */
HP_API hp_status hp_tune(hp_queue *queue, const hp_tune_description *description, hp_range range, const hp_arg *args,
                         size_t count, hp_tuning **out) HPI_SECOND_LAYOUT(hp_tune);

/** Like hp_module_destroy(). */
HP_API void hp_tuning_destroy(hp_tuning *tuning);

/* ---- Queries: what they give lasts as long as the tuning. Each gives zero for NULL. ---- */

/** The index of the chosen candidate. */
HP_API size_t hp_tuning_choice(const hp_tuning *tuning);

/** The chosen kernel. */
HP_API const hp_kernel *hp_tuning_kernel(const hp_tuning *tuning);

/** Launch options that hold the chosen shape. */
HP_API const hp_launch_options *hp_tuning_options(const hp_tuning *tuning);

/** What became of candidate `index`; NULL past the last. */
HP_API const hp_candidate_result *hp_tuning_result(const hp_tuning *tuning, size_t index);

#endif
