/* Rows that combine all the elements of an array: sums and a scan. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(tree);
HP_DECLARE_KERNEL(reduce);
HP_DECLARE_KERNEL(scan);

static hp_status launch_whole(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1]);
}

static void prepare_sum(bench_job *job)
{
    const int64_t n = job->n = job_size(job, 1 << 28, 1 << 26, 300 * TREE_GROUP);
    job->bytes = (double)n * sizeof(float);
    job_add_buffer(job, &random_floats, hp_shape_of(1, 1, 1));
    job_add_input(job, &random_floats, hp_shape_of(n, 1, 1));
    double sum = 0, *const reference = job_add_reference(job, sizeof sum);
#pragma omp parallel for reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += random_float(1, i);
    if (reference)
        *reference = sum;
}

/* The terms have both signs, so the sum and its rounding both grow with the root of their number. */
static bool is_sum(const bench_job *job, const void *output, int64_t i)
{
    return fabs(*(const float *)output - *(const double *)job->reference) < 1e-4 * sqrt((double)job->n);
}

static void prepare_tree(bench_job *job)
{
    prepare_sum(job);
    for (int i = 0; i < 2; i++)
        job_add_buffer(job, &random_floats, hp_shape_of(job->n / TREE_GROUP, 1, 1));
}

/* Buffers 2 and 3 hold the sums of alternate launches. */
static hp_status launch_tree(bench_job *job, const hp_kernel *kernel)
{
    hp_status status = HP_OK;
    int from = 1;
    for (int64_t n = job->n; n > 1 && status == HP_OK; n = (n + TREE_GROUP - 1) / TREE_GROUP) {
        const int to = n <= TREE_GROUP ? 0 : from == 2 ? 3 : 2;
        status = hp_launch(job->queue, kernel, hp_elements(n), job->buffers[to], job->buffers[from], n);
        from = to;
    }
    return status;
}

/* Small enough that no sum overflows. */
static int32_t term(int64_t i)
{
    return random_int(1, i) % 1000;
}

static void make_term(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(int32_t *)element = term(i);
}

static void prepare_scan(bench_job *job)
{
    static const bench_element terms = {sizeof(int32_t), make_term};
    job->n = job_size(job, 1 << 28, 0, 50000);
    job->bytes = 2.0 * (double)job->n * sizeof(int32_t);
    job_add_buffer(job, &terms, hp_shape_of(job->n, 1, 1));
    job_add_input(job, &terms, hp_shape_of(job->n, 1, 1));
}

static bool is_scan(const bench_job *job, const void *output, int64_t i)
{
    const int32_t *const sums = output;
    return sums[i] == (i == 0 ? 0 : (int64_t)sums[i - 1] + term(i - 1));
}

static const bench_workload tree_sum = {prepare_tree, launch_tree, is_sum, 0, NULL};
static const bench_workload sum = {prepare_sum, launch_whole, is_sum, REPEATABLE, NULL};
static const bench_workload running_sums = {prepare_scan, launch_whole, is_scan, 0, NULL};

const bench_row collective_rows[] = {
    {"tree", 1.02, &tree_sum, WITH(tree), TWIN(tree)},
    {"reduce", 1.02, &sum, WITH(reduce), AGAINST("CUB", LIBRARIES, cub_reduce)},
    {"scan", 1.05, &running_sums, WITH(scan), AGAINST("CUB", LIBRARIES, cub_scan)},
    {"cpu_reduce", 1.05, &sum, WITH(reduce), LOOP(reduce)},
    {0},
};
