/* What the rows, the timing and the report share. */
#ifndef BENCH_H
#define BENCH_H

#include "baselines/baseline.h"

#include <hipar/hipar.h>
#include <stdbool.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct bench_settings {
    bool quick;         /* small sizes, for checking the results only */
    int rounds;         /* 0: enough for a steady median */
    bool verbose;       /* a line for each body of the corpus */
    const char *bodies; /* what the names of those that run start with */
} bench_settings;

struct bench_job;
struct bench_result;
struct bench_row;

/** The arrays of a loop nest: their extents, how far the range stays from their ends, and what a cell must hold. */
typedef struct bench_grid {
    int64_t size[3], border[3];
    double (*expected)(const struct bench_job *job, int64_t i);
} bench_grid;

/** One row while it runs. Its first failure sticks, and calls that take a failed job do nothing. */
typedef struct bench_job {
    const bench_settings *settings;
    const hp_device_info *device;
    hp_queue *queue;
    bool cpu_row;
    hp_buffer *buffers[BASELINE_ARRAYS]; /* the output first; both sides use the same memory */
    const struct bench_element *elements[BASELINE_ARRAYS];
    int buffer_count;
    int64_t n, entries, columns; /* as in baseline_call */
    double bytes;                /* the least that a run must move, or ... */
    double operations;           /* ... compute; both zero where a rate says nothing */
    hp_segments *segments;
    bench_grid grid;
    void *reference;                        /* the workload's own, freed with the job */
    void (*release)(struct bench_job *job); /* of what `reference` holds */
    hp_type type;                           /* unless it is zero, that of the buffers that are added */
    const char *note;
    bool skipped; /* `problem` is a reason to skip, not a failure */
    char problem[512];
} bench_job;

/** Whether element `i` of the output is right. Called from many threads. */
typedef bool bench_check(const bench_job *job, const void *output, int64_t i);

enum {
    WALL_CLOCK = 1,   /* the host's time counts, so device events would not do */
    REPEATABLE = 2,   /* hipar's result must be the same to the bit in each run */
    ONLY_IF_NAMED = 4 /* it is too large for a run of every row */
};

typedef struct bench_workload {
    void (*prepare)(bench_job *job);
    hp_status (*launch)(bench_job *job, const hp_kernel *kernel);
    bench_check *is_right;
    unsigned flags;
    hp_status (*set_scene)(bench_job *job); /* if given, comes before each run that is timed or checked */
} bench_workload;

typedef enum bench_module { NO_MODULE, TWINS, LIBRARIES, STANDARD, LOOPS, CORPUS_LOOPS } bench_module;

/** One way to do a workload: a baseline from a module, else `run`, else the workload's launch of `kernel`. */
typedef struct bench_side {
    const char *label;
    const hp_kernel *kernel;
    hp_status (*run)(bench_job *job, const hp_kernel *kernel);
    bench_module module;
    const char *symbol;
    bench_check *is_right; /* where its result is not the workload's */
    bool no_output;
    /** On hipar's side, measures a row of many workloads in the place of measure(). `kind` is for its use. */
    void (*measure)(bench_job *job, const struct bench_row *row, struct bench_result *result);
    int kind;
} bench_side;

typedef struct bench_row {
    const char *name; /* NULL ends a list */
    double target;    /* the highest acceptable ratio; 0 for none */
    const bench_workload *workload;
    bench_side hipar, baseline;
} bench_row;

/* clang-format off */
#define WITH(name) {.kernel = &(name)}
#define AGAINST(text, from, name) {.label = (text), .module = (from), .symbol = "baseline_" #name}
#define AGAINST_KERNEL(text, name) {.label = (text), .kernel = &(name)}
#define DEVICE_COPY {.label = "device copy", .module = TWINS, .symbol = "baseline_copy", .is_right = is_copy}
/* clang-format on */
#define TWIN(name) AGAINST("hand-written HIP", TWINS, name)
#define LOOP(name) AGAINST("OpenMP loop", LOOPS, name)

/** Whether the row runs on the host, whatever the default device is. */
static inline bool is_cpu_row(const bench_row *row)
{
    return row->baseline.module >= STANDARD;
}

extern const bench_row dense_rows[], nest_rows[], collective_rows[], algorithm_rows[], team_rows[], segment_rows[],
    runtime_rows[], hint_rows[], jit_rows[], corpus_rows[], cell_rows[], sweep_rows[], existing_rows[], batch_rows[],
    code_rows[], half_rows[];
extern const bench_workload star7;

/* ---- job.c ---- */

void job_fail(bench_job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
void job_skip(bench_job *job, const char *reason);

/** Fails the job with hp_last_error() unless `status` is HP_OK. Gives whether the job is still sound. */
bool job_try(bench_job *job, hp_status status);

static inline bool job_sound(const bench_job *job)
{
    return !job->problem[0];
}

static inline int64_t job_size(const bench_job *job, int64_t gpu, int64_t cpu, int64_t quick)
{
    return job->settings->quick ? quick : job->cpu_row ? cpu : gpu;
}

static inline bool job_on_gpu(const bench_job *job)
{
    return job->device->kind == HP_DEVICE_AMD || job->device->kind == HP_DEVICE_NVIDIA;
}

/** How to make element `i` of the job's buffer number `buffer`. Called from many threads. */
typedef struct bench_element {
    size_t bytes;
    void (*make)(const bench_job *job, int buffer, int64_t i, void *element);
} bench_element;

/** Made by random_int(), random_real() and so on, with the buffer's number as their stream. */
extern const bench_element random_ints, random_floats, random_doubles;

/** Adds the job's next buffer: uninitialised, or filled as `element` says. */
void job_add_buffer(bench_job *job, const bench_element *element, hp_shape shape);
void job_add_buffer_with(bench_job *job, const bench_element *element, hp_shape shape,
                         const hp_buffer_options *options);
void job_add_input(bench_job *job, const bench_element *element, hp_shape shape);

/** Writes all the elements of buffer `number`, as they are made, to host memory. */
void job_make_input(const bench_job *job, int number, void *memory);

/** Zeroed memory for job->reference, or NULL. */
void *job_add_reference(bench_job *job, size_t bytes);

/** Sets every bit of the output, which makes a NaN of a real. */
void job_poison(bench_job *job);

/** Fails the job at the first wrong element of the output. Gives the output, valid until the next call on a job. */
const void *job_check(bench_job *job, const char *label, bench_check *is_right);

/** The output is the first input. */
bench_check is_copy;

void job_release(bench_job *job);

/** Frees the pinned memory that jobs share. */
void release_staging(void);

/* Random data is a function of its index, so that a check can make it again on any thread. */
static inline uint64_t random_bits(int stream, int64_t i)
{
    uint64_t bits = ((uint64_t)i + ((uint64_t)stream << 48) + 1) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93u;
    return bits ^ bits >> 32;
}

/** Any int but INT_MAX, so that one can be added. */
static inline int32_t random_int(int stream, int64_t i)
{
    const int32_t value = (int32_t)(uint32_t)random_bits(stream, i);
    return value - (value == INT32_MAX);
}

/** From -1 to 1. */
static inline double random_double(int stream, int64_t i)
{
    return (double)(int64_t)random_bits(stream, i) * 0x1p-63;
}

static inline float random_float(int stream, int64_t i)
{
    return (float)random_double(stream, i);
}

/* ---- modules.c ---- */

/** The baseline of `side`, loading its module if need be. If there is none, gives NULL and writes the reason. */
baseline_function *find_baseline(const bench_job *job, const bench_side *side, char *reason, size_t reason_bytes);

/** The path of hipar-bench itself. */
const char *bench_program(void);

/** The path of a file that comes with hipar-bench, valid until the next call. */
const char *bench_file(const char *name);

/** Makes an empty temporary folder and writes its path; removes one with all that it holds. */
bool make_folder(char *path, size_t bytes);
void remove_folder(const char *path);

/** Runs a program from PATH, and gives whether it succeeded. */
bool run_program(const char *const *arguments);

/** The same, with its standard output dropped. */
bool run_program_quietly(const char *const *arguments);

/* ---- stored.c ---- */

enum { MAX_ROWS = 256 };

typedef struct bench_stored {
    int count;
    char names[MAX_ROWS][64];
    double ratios[MAX_ROWS];
} bench_stored;

/** Reads what --json wrote. If it cannot, it prints why and gives false. */
bool read_stored(const char *path, bench_stored *to);

/** Zero for a row that the run lacks. */
double stored_ratio(const bench_stored *stored, const char *row);

/* ---- measure.c ---- */

enum { SIDES = 2, MAX_ROUNDS = 201 };

typedef struct bench_result {
    /* Medians: hipar's, then the baseline's. Zero for a side that did not run. */
    double seconds[SIDES];
    char no_baseline[512];
} bench_result;

/** Times what the queue does from clock_start() to clock_stop(), by the device's events or else by the host's clock. */
typedef struct bench_clock {
    bool on_device;
    hp_event *event;
    double start;
} bench_clock;

bench_clock clock_start(bench_job *job, bool on_device);
double clock_stop(bench_job *job, bench_clock *clock);

/** Sorts the samples. */
double median(double *samples, int count);

/** Prepares the row's work, times its sides in turn, and checks the result of each. */
void measure(bench_job *job, const bench_row *row, bench_result *result);

/** Measures each of several rows. Gives the times of the one whose ratio is highest, and its name as the job's note. */
void measure_worst(bench_job *job, const bench_row *rows, int count, bench_result *result);

#endif
