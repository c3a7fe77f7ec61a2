/* Rows over nests whose cells are heavy: few of them, uneven ones, and ones that all run the same inner loop. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(uneven);
HP_DECLARE_KERNEL(probes);

static void add_cells(bench_job *job, int64_t cells, int64_t heavy, int64_t steps)
{
    job->n = cells, job->entries = heavy, job->columns = steps;
    job_add_buffer(job, &random_doubles, hp_shape_of(cells));
}

static void prepare_uneven(bench_job *job)
{
    const int64_t cells = job_size(job, 0, 1 << 20, 1 << 12);
    add_cells(job, cells, cells / 16, job_size(job, 0, 1600, 20));
}

static void prepare_few_heavy(bench_job *job)
{
    add_cells(job, 256, 256, job_size(job, 0, 400000, 200));
}

static hp_status launch_uneven(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n), job->buffers[0], job->entries, job->columns);
}

/* A step more or less would change a cell by about one. */
static bool has_decayed(const bench_job *job, const void *output, int64_t i)
{
    const double limit = 1 / (1 - DECAY), steps = STEPS_OF_CELL(i, job->entries, (int)job->columns);
    return fabs(((const double *)output)[i] - (limit + ((double)i - limit) * pow(DECAY, steps))) < 1e-3;
}

static void prepare_probes(bench_job *job)
{
    job->n = job_size(job, 0, 1 << 16, 192), job->entries = job_size(job, 0, 1000, 37);
    job_add_buffer(job, &random_floats, hp_shape_of(job->n));
    for (int axis = 0; axis < 3; axis++)
        job_add_input(job, &random_floats, hp_shape_of(job->n));
    job_add_input(job, &random_floats, hp_shape_of(4 * job->entries));
}

static hp_status launch_probes(bench_job *job, const hp_kernel *kernel)
{
    hp_buffer *const *const b = job->buffers;
    return hp_launch(job->queue, kernel, hp_elements(job->n), b[0], b[1], b[2], b[3], hp_arg_raw(b[4]), job->entries);
}

static bool is_energy(const bench_job *job, const void *output, int64_t i)
{
    const float at[] = {random_float(1, i), random_float(2, i), random_float(3, i)};
    double energy = 0;
    for (int64_t k = 0; k < job->entries; k++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double gap = at[axis] - random_float(4, 4 * k + axis);
            square += gap * gap;
        }
        energy += PAIR_ENERGY(random_float(4, 4 * k + 3), sqrt(square));
    }
    return fabs(((const float *)output)[i] - energy) < 1e-3;
}

static const bench_workload first_heavy = {prepare_uneven, launch_uneven, has_decayed, REPEATABLE, NULL};
static const bench_workload few_heavy = {prepare_few_heavy, launch_uneven, has_decayed, REPEATABLE, NULL};
static const bench_workload same_atoms = {prepare_probes, launch_probes, is_energy, 0, NULL};

const bench_row cell_rows[] = {
    {"cpu_uneven", 1.10, &first_heavy, WITH(uneven), LOOP(uneven)},
    {"cpu_few_heavy", 1.10, &few_heavy, WITH(uneven), LOOP(uneven)},
    {"cpu_inner_loop", 1.25, &same_atoms, WITH(probes), LOOP(probes)},
    {0},
};
