/* Rows over many small problems. `n` counts them, and the first element of each answers for all of it. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(softmax);
HP_DECLARE_KERNEL(factor);
HP_DECLARE_KERNEL(sweep);
HP_DECLARE_KERNEL(batch32);
HP_DECLARE_KERNEL(batch9);
HP_DECLARE_KERNEL(solve);
HP_DECLARE_KERNEL(element);

enum { SQUARE = SIDE * SIDE, CUBE = POINTS * POINTS * POINTS };

static void add_problems(bench_job *job, int64_t count, int64_t each, const bench_element *made, int inputs)
{
    job->n = count;
    job_add_buffer(job, made, hp_shape_of(count * each));
    for (int i = 0; i < inputs; i++)
        job_add_input(job, made, hp_shape_of(count * each));
    job->bytes = (double)hp_buffer_bytes(job->buffers[0]) * (inputs + 1);
}

static hp_status launch_unary(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1]);
}

static void prepare_softmax(bench_job *job)
{
    add_problems(job, job_size(job, 1 << 18, 0, 16), job->columns = 1000, &random_floats, 1);
}

static hp_status launch_softmax(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1], job->columns);
}

static bool is_softmax(const bench_job *job, const void *output, int64_t i)
{
    if (i % job->columns)
        return true;
    double terms[SOFTMAX_WIDEST], sum = 0;
    for (int x = 0; x < job->columns; x++)
        sum += terms[x] = expf(random_float(1, i + x));
    bool right = true;
    for (int x = 0; x < job->columns; x++)
        right &= fabs(((const float *)output)[i + x] * sum - terms[x]) < 1e-5;
    return right;
}

static void make_dominant(const bench_job *job, int buffer, int64_t i, void *made)
{
    *(double *)made = random_double(buffer, i) + (i % SQUARE % (SIDE + 1) ? 0 : SIDE);
}

static void prepare_factor(bench_job *job)
{
    static const bench_element dominant = {sizeof(double), make_dominant};
    add_problems(job, job_size(job, 1 << 18, 0, 16), SQUARE, &dominant, 1);
}

static bool is_factored(const bench_job *job, const void *output, int64_t i)
{
    const double *const lu = (const double *)output + i;
    bool right = true;
    for (int cell = 0; i % SQUARE == 0 && cell < SQUARE; cell++) {
        const int x = cell / SIDE, y = cell % SIDE;
        double rest;
        make_dominant(job, 1, i + cell, &rest);
        for (int k = 0; k <= x && k <= y; k++)
            rest -= (k == y ? 1 : lu[k * SIDE + y]) * lu[x * SIDE + k];
        right &= fabs(rest) < 1e-13;
    }
    return right;
}

static void prepare_sweep(bench_job *job)
{
    add_problems(job, job_size(job, 1 << 19, 0, 16), SQUARE, &random_floats, 1);
}

static bool is_swept(const bench_job *job, const void *output, int64_t i)
{
    const float *const cell = (const float *)output + i;
    const float before = (i % SIDE ? cell[-1] : 0) + (i % SQUARE >= SIDE ? cell[-SIDE] : 0);
    return fabsf(*cell - random_float(1, i) - SWEEP_WEIGHT * before) < 1e-6F;
}

static void prepare_batch(bench_job *job, int64_t side)
{
    const int64_t count = (INT64_C(1) << 26) / (side * side);
    job->columns = side;
    add_problems(job, job_size(job, count, count, 10), side * side, &random_doubles, 2);
}

static void prepare_batch32(bench_job *job)
{
    prepare_batch(job, 32);
}

static void prepare_batch9(bench_job *job)
{
    prepare_batch(job, 9);
}

static hp_status launch_ternary(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1], job->buffers[2]);
}

static bool is_product(const bench_job *job, const void *output, int64_t i)
{
    const int n = (int)job->columns;
    if (i % (n * n))
        return true;
    double a[32 * 32] = {0}, b[32 * 32] = {0};
    for (int cell = 0; cell < n * n; cell++)
        a[cell] = random_double(1, i + cell), b[cell] = random_double(2, i + cell);
    bool right = true;
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            double rest = ((const double *)output)[i + y * n + x];
            for (int k = 0; k < n; k++)
                rest -= a[y * n + k] * b[k * n + x];
            right &= fabs(rest) < 1e-13;
        }
    return right;
}

static void make_address(const bench_job *job, int buffer, int64_t i, void *made)
{
    double *const *const firsts = job->reference;
    *(double **)made = i < job->n ? firsts[FACTORED] + i * SQUARE : firsts[SOLVED] + i % job->n * SIDE;
}

static void prepare_solve(bench_job *job)
{
    static const bench_element addresses = {sizeof(double *), make_address};
    job->n = job_size(job, 1 << 18, 0, 16);
    for (int buffer = SOLVED; buffer <= GIVEN_MATRICES; buffer++)
        job_add_input(job, &random_doubles, hp_shape_of(job->n * (buffer % 2 ? SQUARE : SIDE)));
    job_add_buffer(job, &random_ints, hp_shape_of(job->n * SIDE));
    double **const firsts = job_add_reference(job, 2 * sizeof *firsts);
    for (int buffer = SOLVED; firsts && buffer <= FACTORED; buffer++)
        firsts[buffer] = hp_buffer_pointer(job->buffers[buffer]);
    job_add_input(job, &addresses, hp_shape_of(3 * job->n));
}

static hp_status restore(bench_job *job)
{
    hp_status status = HP_OK;
    for (int i = SOLVED; i <= FACTORED && status == HP_OK; i++)
        status = hp_buffer_copy_async(job->queue, job->buffers[i], 0, job->buffers[i + GIVEN_SIDES], 0,
                                      hp_buffer_bytes(job->buffers[i]), HP_NO_WAIT, NULL);
    return status;
}

static hp_status launch_solve(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[SOLVED], job->buffers[FACTORED],
                     job->buffers[PIVOTS]);
}

/* One row of the residual, against the size of the solution. */
static bool solves(const double *solutions, int64_t i, int64_t row_step, int64_t column_step)
{
    const double *const x = solutions + i / SIDE * SIDE;
    double rest = random_double(GIVEN_SIDES, i), size = 1;
    for (int k = 0; k < SIDE; k++) {
        rest -= random_double(GIVEN_MATRICES, i / SIDE * SQUARE + i % SIDE * row_step + k * column_step) * x[k];
        size += fabs(x[k]);
    }
    return fabs(rest) < 1e-14 * size;
}

static bool solves_by_rows(const bench_job *job, const void *output, int64_t i)
{
    return solves(output, i, SIDE, 1);
}

static bool solves_by_columns(const bench_job *job, const void *output, int64_t i)
{
    return solves(output, i, 1, SIDE);
}

static void prepare_elements(bench_job *job)
{
    add_problems(job, job_size(job, 0, 1 << 15, 5), CUBE, &random_doubles, 1);
    job_add_input(job, &random_doubles, hp_shape_of(POINTS * POINTS));
    job_add_input(job, &random_doubles, hp_shape_of(3 * job->n * CUBE));
    job->bytes *= 2.5;
}

static hp_status launch_elements(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_groups(job->n), job->buffers[0], job->buffers[1], job->buffers[2],
                     job->buffers[3]);
}

static bool is_laplacian(const bench_job *job, const void *output, int64_t i)
{
    if (i % CUBE)
        return true;
    double d[POINTS * POINTS], u[CUBE], rest[CUBE];
    for (int cell = 0; cell < CUBE; cell++) {
        d[cell % COUNT_OF(d)] = random_double(2, cell % COUNT_OF(d));
        u[cell] = random_double(1, i + cell), rest[cell] = ((const double *)output)[i + cell];
    }
    for (int axis = 0, step = 1; axis < 3; axis++, step *= POINTS)
        for (int cell = 0; cell < CUBE; cell++) {
            const int along = cell / step % POINTS, first = cell - along * step;
            double flux = 0;
            for (int m = 0; m < POINTS; m++)
                flux += d[along * POINTS + m] * u[first + m * step];
            flux *= random_double(3, 3 * (i + cell) + axis);
            for (int m = 0; m < POINTS; m++)
                rest[first + m * step] -= d[along * POINTS + m] * flux;
        }
    bool right = true;
    for (int cell = 0; cell < CUBE; cell++)
        right &= fabs(rest[cell]) < 1e-12;
    return right;
}

static const bench_workload rows = {prepare_softmax, launch_softmax, is_softmax, 0, NULL};
static const bench_workload dominant = {prepare_factor, launch_unary, is_factored, 0, NULL};
static const bench_workload tiles = {prepare_sweep, launch_unary, is_swept, 0, NULL};
static const bench_workload by_32 = {prepare_batch32, launch_ternary, is_product, 0, NULL};
static const bench_workload by_9 = {prepare_batch9, launch_ternary, is_product, 0, NULL};
static const bench_workload systems = {prepare_solve, launch_solve, solves_by_rows, 0, restore};
static const bench_workload elements = {prepare_elements, launch_elements, is_laplacian, 0, NULL};

const bench_row team_rows[] = {
    {"team_softmax", 1.10, &rows, WITH(softmax), TWIN(softmax)},
    {"team_lu", 1.10, &dominant, WITH(factor), TWIN(factor)},
    {"team_sweep", 1.02, &tiles, WITH(sweep), TWIN(sweep)},
    {"dense_batch32", 1.00, &by_32, WITH(batch32), AGAINST("cuBLAS", LIBRARIES, batch)},
    {"dense_batch9", 1.00, &by_9, WITH(batch9), AGAINST("cuBLAS", LIBRARIES, batch)},
    {"dense_solve",
     0.70,
     &systems,
     WITH(solve),
     {.label = "cuBLAS", .module = LIBRARIES, .symbol = "baseline_solve", .is_right = solves_by_columns}},
    {"cpu_element", 1.15, &elements, WITH(element), LOOP(element)},
    {"cpu_dense_batch32", 1.00, &by_32, WITH(batch32), LOOP(batch32)},
    {0},
};
