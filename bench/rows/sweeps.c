/* Rows over an ordered axis: a tridiagonal solve of every line of a cube, as one sweep up and one down. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(eliminate_x);
HP_DECLARE_KERNEL(substitute_x);
HP_DECLARE_KERNEL(eliminate_z);
HP_DECLARE_KERNEL(substitute_z);

/* Upwards, four arrays are read and two written. Downwards, two are read and one written. */
enum { PASSES = 9 };

static double diagonal_at(int64_t i)
{
    return 4 + random_double(DIAGONAL, i);
}

static void make_diagonal(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(double *)element = diagonal_at(i);
}

static void prepare_systems(bench_job *job)
{
    static const bench_element dominant = {sizeof(double), make_diagonal};
    const int64_t n = job->n = job_size(job, 384, 384, 21);
    for (int array = UNKNOWNS; array <= RIGHT_SIDE; array++)
        (array < LOWER ? job_add_buffer : job_add_input)(job, array == DIAGONAL ? &dominant : &random_doubles,
                                                         hp_shape_of(n, n, n));
    job->bytes = PASSES * (double)hp_buffer_bytes(job->buffers[UNKNOWNS]);
}

static hp_status solve(bench_job *job, const hp_kernel *eliminate)
{
    hp_buffer *const *const b = job->buffers;
    const int64_t n = job->n;
    const bool along_x = eliminate == &eliminate_x;
    const hp_status status = hp_launch(job->queue, eliminate, hp_elements(n, n, n), b[UNKNOWNS], b[RATIOS], b[LOWER],
                                       b[DIAGONAL], b[UPPER], b[RIGHT_SIDE]);
    return status != HP_OK ? status
                           : hp_launch(job->queue, along_x ? &substitute_x : &substitute_z,
                                       hp_elements(n - along_x, n, n - !along_x), b[UNKNOWNS], b[RATIOS]);
}

/* A copy passes over two arrays, so the last is of half of one. */
static hp_status copy_as_much(bench_job *job, const hp_kernel *kernel)
{
    const size_t bytes = hp_buffer_bytes(job->buffers[UNKNOWNS]), half = bytes / 2 / sizeof(double) * sizeof(double);
    hp_status status = HP_OK;
    for (int copy = 0; 2 * copy < PASSES && status == HP_OK; copy++)
        status = hp_buffer_copy_async(job->queue, job->buffers[copy % 2], 0, job->buffers[LOWER + copy % 4], 0,
                                      2 * copy + 1 < PASSES ? bytes : half, HP_NO_WAIT, NULL);
    return status;
}

static bool solves(const bench_job *job, const double *u, int64_t i, int64_t stride)
{
    const int64_t along = i / stride % job->n;
    const double before = along > 0 ? random_double(LOWER, i) * u[i - stride] : 0;
    const double after = along < job->n - 1 ? random_double(UPPER, i) * u[i + stride] : 0;
    return fabs(before + diagonal_at(i) * u[i] + after - random_double(RIGHT_SIDE, i)) < 1e-13;
}

static bool solves_along_x(const bench_job *job, const void *output, int64_t i)
{
    return solves(job, output, i, 1);
}

static bool solves_along_z(const bench_job *job, const void *output, int64_t i)
{
    return solves(job, output, i, job->n * job->n);
}

static const bench_workload rows = {prepare_systems, solve, solves_along_x, 0, NULL};
static const bench_workload columns = {prepare_systems, solve, solves_along_z, 0, NULL};

/* clang-format off */
#define LEAST_TRAFFIC {.label = "copies of its traffic", .run = copy_as_much, .no_output = true}
/* clang-format on */

const bench_row sweep_rows[] = {
    {"sweep_x", 1.60, &rows, WITH(eliminate_x), LEAST_TRAFFIC},
    {"sweep_z", 1.15, &columns, WITH(eliminate_z), LEAST_TRAFFIC},
    {"cpu_sweep_x", 1.10, &rows, WITH(eliminate_x), LOOP(sweep_x)},
    {"cpu_sweep_z", 1.10, &columns, WITH(eliminate_z), LOOP(sweep_z)},
    {0},
};
