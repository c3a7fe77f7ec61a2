/* Rows over dense arrays. Sizes are multiples of every tile. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(stage);
HP_DECLARE_KERNEL(staged);
HP_DECLARE_KERNEL(triad);
HP_DECLARE_KERNEL(transpose);
HP_DECLARE_KERNEL(stencil);
HP_DECLARE_KERNEL(matmul);
HP_DECLARE_KERNEL(map);
HP_DECLARE_KERNEL(stage_tiles);
HP_DECLARE_KERNEL(transpose_tiles);
HP_DECLARE_KERNEL(sgemm);
HP_DECLARE_KERNEL(dgemm);

static void add_arrays(bench_job *job, const bench_element *element, hp_shape shape, int inputs)
{
    job->n = shape.nx;
    job_add_buffer(job, element, shape);
    for (int i = 0; i < inputs; i++)
        job_add_input(job, element, shape);
    job->bytes = (double)hp_buffer_bytes(job->buffers[0]) * (inputs + 1);
}

static hp_range whole_output(const bench_job *job)
{
    const hp_shape shape = hp_buffer_shape(job->buffers[0]);
    return hp_elements(shape.nx, shape.ny, shape.nz);
}

static hp_status launch_unary(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, whole_output(job), job->buffers[0], job->buffers[1]);
}

static hp_status launch_binary(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, whole_output(job), job->buffers[0], job->buffers[1], job->buffers[2]);
}

static hp_status launch_over_square(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n, job->n), job->buffers[0], job->buffers[1], job->n);
}

static hp_status launch_product(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, whole_output(job), job->buffers[0], job->buffers[1], job->buffers[2], job->n);
}

static void prepare_ints(bench_job *job)
{
    add_arrays(job, &random_ints, hp_shape_of(job_size(job, 1 << 28, 1 << 26, 1 << 14), 1, 1), 1);
}

static bool is_one_more(const bench_job *job, const void *output, int64_t i)
{
    return ((const int32_t *)output)[i] == random_int(1, i) + 1;
}

static void prepare_triad(bench_job *job)
{
    add_arrays(job, &random_doubles, hp_shape_of(job_size(job, 1 << 27, 0, 1 << 14), 1, 1), 2);
}

static bool is_triad(const bench_job *job, const void *output, int64_t i)
{
    return fabs(((const double *)output)[i] - (random_double(1, i) + TRIAD_FACTOR * random_double(2, i))) < 1e-14;
}

static void prepare_square(bench_job *job)
{
    const int64_t n = job_size(job, 16384, 8192, 256);
    add_arrays(job, &random_floats, hp_shape_of(n, n, 1), 1);
}

static bool is_transposed(const bench_job *job, const void *output, int64_t i)
{
    const uint32_t n = (uint32_t)job->n, at = (uint32_t)i;
    return ((const float *)output)[i] == random_float(1, at % n * n + at / n);
}

static void prepare_cube(bench_job *job)
{
    const int64_t n = job_size(job, 512, 0, 64);
    add_arrays(job, &random_doubles, hp_shape_of(n, n, n), 1);
}

/* The field is zero outside the cube. */
static bool is_stencil(const bench_job *job, const void *output, int64_t i)
{
    const uint32_t n = (uint32_t)job->n;
    uint32_t rest = (uint32_t)i, step = 1;
    double around = 0;
    for (int axis = 0; axis < 3; axis++, rest /= n, step *= n) {
        around += rest % n > 0 ? random_double(1, i - step) : 0;
        around += rest % n + 1 < n ? random_double(1, i + step) : 0;
    }
    return fabs(((const double *)output)[i] - (STENCIL_CENTRE * random_double(1, i) + STENCIL_SIDE * around)) < 1e-14;
}

static double weight(int64_t column)
{
    const double value = random_double(BASELINE_ARRAYS, column);
    return value + copysign(1, value);
}

static double factor_at(const bench_job *job, int buffer, int64_t i)
{
    return job->elements[0] == &random_floats ? random_float(buffer, i) : random_double(buffer, i);
}

/* The reference is A (B w) for random weights w. Every element of the product counts in it, at the cost of n * n. */
static void prepare_product_of(bench_job *job, const bench_element *element)
{
    const int64_t n = job_size(job, 4096, 0, 256);
    add_arrays(job, element, hp_shape_of(n, n, 1), 2);
    job->bytes = 0;
    job->operations = 2.0 * (double)(n * n * n);
    double *const weighted = job_add_reference(job, 2 * (size_t)n * sizeof *weighted);
    if (!weighted)
        return;
    double *const inner = weighted + n;
#pragma omp parallel for
    for (int64_t row = 0; row < n; row++)
        for (int64_t k = 0; k < n; k++)
            inner[row] += factor_at(job, 2, row * n + k) * weight(k);
#pragma omp parallel for
    for (int64_t row = 0; row < n; row++)
        for (int64_t k = 0; k < n; k++)
            weighted[row] += factor_at(job, 1, row * n + k) * inner[k];
}

static void prepare_product(bench_job *job)
{
    prepare_product_of(job, &random_floats);
}

static void prepare_double_product(bench_job *job)
{
    prepare_product_of(job, &random_doubles);
}

/* A row's first element answers for the row. The tolerance passes FP32 and refuses TF32. */
static bool is_product(const bench_job *job, const void *output, int64_t i)
{
    if (i % job->n)
        return true;
    const bool is_float = job->elements[0] == &random_floats;
    double sum = 0;
    for (int64_t column = 0; column < job->n; column++)
        sum += (is_float ? ((const float *)output)[i + column] : ((const double *)output)[i + column]) * weight(column);
    return fabs(sum - ((const double *)job->reference)[i / job->n]) <
           (is_float ? 2e-7 : 1e-15) * pow((double)job->n, 1.5);
}

static const bench_workload ints = {prepare_ints, launch_unary, is_one_more, 0, NULL};
static const bench_workload triads = {prepare_triad, launch_binary, is_triad, 0, NULL};
static const bench_workload square = {prepare_square, launch_unary, is_transposed, 0, NULL};
static const bench_workload plain_square = {prepare_square, launch_over_square, is_transposed, 0, NULL};
static const bench_workload plain_cube = {prepare_cube, launch_over_square, is_stencil, 0, NULL};
static const bench_workload product = {prepare_product, launch_product, is_product, 0, NULL};
static const bench_workload floats = {prepare_product, launch_binary, is_product, 0, NULL};
static const bench_workload doubles = {prepare_double_product, launch_binary, is_product, 0, NULL};

const bench_row dense_rows[] = {
    {"stage", 1.02, &ints, WITH(stage), TWIN(stage)},
    {"triad", 1.02, &triads, WITH(triad), TWIN(triad)},
    {"transpose", 1.02, &plain_square, WITH(transpose), TWIN(transpose)},
    {"stencil", 1.02, &plain_cube, WITH(stencil), TWIN(stencil)},
    {"matmul", 1.02, &product, WITH(matmul), TWIN(matmul)},
    {"map", 1.02, &ints, WITH(map), DEVICE_COPY},
    {"phases_staged", 1.03, &ints, WITH(staged), DEVICE_COPY},
    {"stage_tiles", 1.02, &ints, WITH(stage_tiles), DEVICE_COPY},
    {"transpose_tiles", 1.05, &square, WITH(transpose_tiles), DEVICE_COPY},
    {"dense_dgemm", 1.20, &doubles, WITH(dgemm), AGAINST("cuBLAS", LIBRARIES, dgemm)},
    {"dense_sgemm", 1.20, &floats, WITH(sgemm), AGAINST("cuBLAS", LIBRARIES, sgemm)},
    {"cpu_map", 1.03, &ints, WITH(map), LOOP(add_one)},
    {"cpu_stage_tiles", 1.03, &ints, WITH(stage_tiles), LOOP(add_one)},
    {"cpu_transpose_tiles", 1.00, &square, WITH(transpose_tiles), LOOP(transpose)},
    {0},
};
