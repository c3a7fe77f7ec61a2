/* Rows for a program's own C: functions in other files, globals, and pointers in data. */
#include "../bench.h"
#include "../kernels/program.h"

HP_DECLARE_KERNEL(smooth_called);
HP_DECLARE_KERNEL(smooth_held);
HP_DECLARE_KERNEL(heat_called);
HP_DECLARE_KERNEL(heat_held);
HP_DECLARE_KERNEL(add_linked);
HP_DECLARE_KERNEL(add_given);
HP_DECLARE_KERNEL(tally_called);
HP_DECLARE_KERNEL(tally_held);

static void prepare_plane(bench_job *job)
{
    const int64_t n = job->n = job_size(job, 8192, 0, 30);
    job_add_buffer(job, &random_doubles, hp_shape_of(n * n));
    job_add_input(job, &random_doubles, hp_shape_of(n * (n + 2)));
}

static hp_status smooth(bench_job *job, const hp_kernel *kernel)
{
    const hp_range range = hp_elements(job->n, job->n);
    return kernel == &smooth_called ? hp_launch(job->queue, kernel, range, job->buffers[0], job->buffers[1], job->n)
                                    : hp_launch(job->queue, kernel, range, job->buffers[0], job->buffers[1], job->n,
                                                centre_weight, side_weight);
}

static bool is_smoothed(const bench_job *job, const void *output, int64_t i)
{
    const int64_t n = job->n, at = i + n;
    const double u[] = {random_double(1, at - n), random_double(1, at - 1), random_double(1, at),
                        random_double(1, at + 1), random_double(1, at + n)};
    return fabs(((const double *)output)[i] - smoothed(u, 2, 2)) < 1e-14;
}

static void prepare_line(bench_job *job)
{
    job->n = job_size(job, 1 << 23, 0, 1000);
    job_add_buffer(job, &random_doubles, hp_shape_of(job->n));
    job_add_input(job, &random_doubles, hp_shape_of(job->n));
}

static hp_status heat(bench_job *job, const hp_kernel *kernel)
{
    const hp_range range = hp_elements(job->n);
    return kernel == &heat_called
               ? hp_launch(job->queue, kernel, range, job->buffers[0], job->buffers[1])
               : hp_launch(job->queue, kernel, range, job->buffers[0], job->buffers[1], adiabatic_index, heat_steps);
}

static bool is_heated(const bench_job *job, const void *output, int64_t i)
{
    return fabs(((const double *)output)[i] - heated(random_double(1, i))) < 1e-12;
}

static const bench_workload plane = {prepare_plane, smooth, is_smoothed, 0, NULL};
static const bench_workload line = {prepare_line, heat, is_heated, 0, NULL};

static void measure_called(bench_job *job, const bench_row *row, bench_result *result)
{
    const bench_row bodies[] = {
        {"the stencil", 0, &plane, WITH(smooth_called), AGAINST_KERNEL("in the kernel", smooth_held)},
        {"the heavy body", 0, &line, WITH(heat_called), AGAINST_KERNEL("in the kernel", heat_held)}};
    measure_worst(job, bodies, COUNT_OF(bodies), result);
}

enum { ARRAYS = 10 };

typedef struct mirrored {
    unsigned values[ARRAYS][TINY_ITEMS];
    hp_buffer *mirrors[ARRAYS];
} mirrored;

static void release_mirrors(bench_job *job)
{
    mirrored *m = job->reference;
    for (int k = 0; k < ARRAYS; k++)
        hp_buffer_destroy(m->mirrors[k]);
}

static void prepare_mirrors(bench_job *job)
{
    job->n = job_size(job, 20000, 0, 100);
    job_add_buffer(job, &random_ints, hp_shape_of(TINY_ITEMS));
    mirrored *m = job_add_reference(job, sizeof *m);
    job->release = m ? release_mirrors : NULL;
    for (int k = 0; m && k < ARRAYS; k++) {
        for (int i = 0; i < TINY_ITEMS; i++)
            m->values[k][i] = (unsigned)(k + i);
        job_try(job, hp_buffer_create_mirror(job->queue, hp_type_of(unsigned), hp_shape_of(TINY_ITEMS), m->values[k],
                                             NULL, &m->mirrors[k]));
    }
}

static hp_status add_often(bench_job *job, const hp_kernel *kernel)
{
    mirrored *m = job->reference;
    unsigned(*v)[TINY_ITEMS] = m->values;
    hp_buffer *const *b = m->mirrors;
    const ten_arrays s = {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9]};
    const hp_range range = hp_elements(TINY_ITEMS);
    hp_status status =
        hp_buffer_fill_async(job->queue, b[0], 0, sizeof *v, &(unsigned){0}, sizeof(unsigned), HP_NO_WAIT, NULL);
    for (int64_t i = 0; i < job->n && status == HP_OK; i++)
        status = kernel == &add_linked
                     ? hp_launch(job->queue, kernel, range, hp_arg_struct(s))
                     : hp_launch(job->queue, kernel, range, b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9]);
    return status != HP_OK ? status
                           : hp_buffer_copy_async(job->queue, job->buffers[0], 0, b[0], 0, sizeof *v, HP_NO_WAIT, NULL);
}

static bool is_added(const bench_job *job, const void *output, int64_t i)
{
    return ((const unsigned *)output)[i] == job->n * (45 + 9 * i);
}

static void prepare_scores(bench_job *job)
{
    job->n = job_size(job, 1 << 24, 0, 5000);
    job_add_buffer(job, &random_ints, hp_shape_of(BINS));
    job_add_input(job, &random_ints, hp_shape_of(job->n));
    int *counts = job_add_reference(job, BINS * sizeof *counts);
    for (int64_t i = 0; counts && i < job->n; i++)
        counts[random_int(1, i) & (BINS - 1)]++;
}

static hp_status tally(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1]);
}

/* The counts add to the poison. */
static bool is_counted(const bench_job *job, const void *output, int64_t i)
{
    return ((const int *)output)[i] == ((const int *)job->reference)[i] - 1;
}

static const bench_workload linked = {prepare_mirrors, add_often, is_added, WALL_CLOCK, NULL};
static const bench_workload scores = {prepare_scores, tally, is_counted, 0, NULL};

const bench_row existing_rows[] = {
    {"called_worst", 1.05, NULL, {.measure = measure_called}, {.label = "the same in the kernel"}},
    {"launch_linked", 1.25, &linked, WITH(add_linked), AGAINST_KERNEL("ten arguments", add_given)},
    {"tally_in_function", 1.05, &scores, WITH(tally_called), AGAINST_KERNEL("the same in the kernel", tally_held)},
    {0},
};
