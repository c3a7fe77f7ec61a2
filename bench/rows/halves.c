/* Rows over sixteen-bit reals, and quick maths. */
#include "../bench.h"

#include <hipar/shared.h>

HP_DECLARE_KERNEL(half_scale);
HP_DECLARE_KERNEL(dense_bfloat16);
HP_DECLARE_KERNEL(screened);

static void make_half(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(hp_half *)element = hp_half_of(random_float(buffer, i));
}

static void prepare_scale(bench_job *job)
{
    static const bench_element halves = {sizeof(hp_half), make_half};
    job->n = job_size(job, 1 << 29, 0, 1 << 14);
    job_add_buffer(job, &halves, hp_shape_of(job->n));
    job_add_input(job, &halves, hp_shape_of(job->n));
    job->bytes = 4 * (double)job->n;
}

static hp_status launch_scale(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1]);
}

static bool is_scaled(const bench_job *job, const void *output, int64_t i)
{
    return ((const hp_half *)output)[i].bits ==
           hp_half_of(TRIAD_FACTOR * hp_float_of(hp_half_of(random_float(1, i)))).bits;
}

/* Small whole numbers have exact sums. */
static int factor(int stream, int64_t i)
{
    return (int)(random_bits(stream, i) % 33) - 16;
}

static void make_factor(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(hp_bfloat16 *)element = hp_bfloat16_of(factor(buffer, i));
}

/* The reference is B w, for odd weights w. Times A, that gives each row's weighted sum. */
static void prepare_product(bench_job *job)
{
    static const bench_element factors = {sizeof(hp_bfloat16), make_factor};
    const int64_t n = job->n = job_size(job, 4096, 0, 256);
    job_add_buffer(job, &random_floats, hp_shape_of(n, n));
    job_add_input(job, &factors, hp_shape_of(n, n));
    job_add_input(job, &factors, hp_shape_of(n, n));
    job->operations = 2.0 * (double)(n * n * n);
    double *const weighted = job_add_reference(job, (size_t)n * sizeof *weighted);
    for (int64_t i = 0; weighted && i < n * n; i++)
        weighted[i / n] += factor(2, i) * (2 * factor(3, i % n) + 1);
}

static hp_status launch_product(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n, job->n), job->buffers[0], job->buffers[1],
                     job->buffers[2]);
}

static bool is_product(const bench_job *job, const void *output, int64_t i)
{
    double difference = 0;
    for (int64_t k = 0; i % job->n == 0 && k < job->n; k++)
        difference += (double)((const float *)output)[i + k] * (2 * factor(3, k) + 1) -
                      factor(1, i + k) * ((const double *)job->reference)[k];
    return difference == 0;
}

static atom atom_at(int64_t i)
{
    return (atom){4 * random_float(1, i), 4 * random_float(2, i), 4 * random_float(3, i), random_float(4, i)};
}

static void make_atom(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(atom *)element = atom_at(i);
}

/* Each atom feels the first `entries`. */
static void prepare_forces(bench_job *job)
{
    static const bench_element atoms = {sizeof(atom), make_atom};
    job->n = job_size(job, 1 << 20, 0, 1 << 10), job->entries = job_size(job, 1024, 0, 64);
    job_add_buffer(job, &random_floats, hp_shape_of(job->n));
    job_add_input(job, &atoms, hp_shape_of(job->n));
}

static hp_status launch_forces(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->buffers[1], job->entries);
}

/* Every atom has a number, and one in 61 is worked out. */
static bool is_force(const bench_job *job, const void *output, int64_t i)
{
    const atom own = atom_at(i);
    const float got = ((const float *)output)[i];
    double force = 0;
    for (int64_t j = 0; i % 61 == 0 && j < job->entries; j++) {
        const atom other = atom_at(j);
        const double dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
        const double distance = sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
        force += other.charge * exp(-distance) / distance * dx;
    }
    return i % 61 ? isfinite(got) : fabs(got - force) < 1e-4;
}

static const bench_workload scale = {prepare_scale, launch_scale, is_scaled, 0, NULL};
static const bench_workload product = {prepare_product, launch_product, is_product, 0, NULL};
static const bench_workload forces = {prepare_forces, launch_forces, is_force, 0, NULL};

const bench_row half_rows[] = {
    {"half_scale", 1.05, &scale, WITH(half_scale), DEVICE_COPY},
    {"dense_bfloat16", 1.60, &product, WITH(dense_bfloat16), AGAINST("cuBLAS", LIBRARIES, bfloat16_gemm)},
    {"quick_maths", 1.02, &forces, WITH(screened), AGAINST("HIP with fast maths", TWINS, screened)},
    {0},
};
