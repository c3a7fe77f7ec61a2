/* Rows over plain loop nests. Each also checks that the cells outside its range are not written. */
#include "../bench.h"

#include <hipar/shared.h>
#include <math.h>

HP_DECLARE_KERNEL(nest_bytes);
HP_DECLARE_KERNEL(nest_copy);
HP_DECLARE_KERNEL(nest_star5);
HP_DECLARE_KERNEL(nest_star7);
HP_DECLARE_KERNEL(nest_star7_float);
HP_DECLARE_KERNEL(nest_box27);
HP_DECLARE_KERNEL(nest_star25);
HP_DECLARE_KERNEL(nest_guarded7);
HP_DECLARE_KERNEL(nest_guarded27);
HP_DECLARE_KERNEL(nest_guarded25);
HP_DECLARE_KERNEL(nest_relax);
HP_DECLARE_KERNEL(nest_rank5);
HP_DECLARE_KERNEL(nest_add);
HP_DECLARE_KERNEL(nest_int);
HP_DECLARE_KERNEL(nest_maths);
HP_DECLARE_KERNEL(nest_heavy);
HP_DECLARE_KERNEL(half_lattice);

static void add_arrays(bench_job *job, const bench_element *element, hp_shape shape, bench_grid layout)
{
    job->n = shape.nx;
    job_add_buffer(job, element, shape);
    job_add_input(job, element, shape);
    job->bytes = 2 * (double)hp_buffer_bytes(job->buffers[0]);
    job->grid = layout;
    job->grid.size[0] = shape.nx, job->grid.size[1] = shape.ny, job->grid.size[2] = shape.nz;
}

static void add_cube(bench_job *job, const bench_element *element, int64_t radius,
                     double (*expected)(const bench_job *, int64_t))
{
    const int64_t n = job_size(job, 512, 384, 40);
    add_arrays(job, element, hp_shape_of(n, n, n),
               (bench_grid){.border = {radius, radius, radius}, .expected = expected});
}

static hp_range interior(const bench_job *job)
{
    const int64_t *const n = job->grid.size, *const r = job->grid.border;
    return hp_between(r[0], n[0] - r[0], r[1], n[1] - r[1], r[2], n[2] - r[2]);
}

static hp_status launch_inside(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, interior(job), job->buffers[0], job->buffers[1]);
}

static hp_status launch_inside_with_side(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, interior(job), job->buffers[0], job->buffers[1], job->n);
}

static hp_status launch_everywhere(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n, job->n, job->n), job->buffers[0], job->buffers[1], job->n);
}

/* ---- What each cell must hold ---- */

static double input(const bench_job *job, int64_t i)
{
    return job->elements[1]->bytes == sizeof(float) ? random_float(1, i) : random_double(1, i);
}

static double six(const bench_job *job, int64_t i, int64_t r)
{
    const int64_t *const n = job->grid.size;
    return input(job, i - r) + input(job, i + r) + input(job, i - r * n[0]) + input(job, i + r * n[0]) +
           input(job, i - r * n[0] * n[1]) + input(job, i + r * n[0] * n[1]);
}

static double one_more(const bench_job *job, int64_t i)
{
    return input(job, i) + 1;
}

static double of_star5(const bench_job *job, int64_t i)
{
    return (input(job, i - 1) + input(job, i + 1) + input(job, i - job->n) + input(job, i + job->n)) / 4;
}

static double of_star7(const bench_job *job, int64_t i)
{
    return STENCIL_CENTRE * input(job, i) + STENCIL_SIDE * six(job, i, 1);
}

static double of_box27(const bench_job *job, int64_t i)
{
    double sum = 0;
    for (int k = -1; k <= 1; k++)
        for (int j = -1; j <= 1; j++)
            for (int h = -1; h <= 1; h++)
                sum += BOX_WEIGHT(h, j, k) * input(job, i + (k * job->n + j) * job->n + h);
    return sum;
}

static double of_star25(const bench_job *job, int64_t i)
{
    double sum = input(job, i);
    for (int r = 1; r <= 4; r++)
        sum += STAR_WEIGHT(r) * six(job, i, r);
    return sum;
}

static double of_relax(const bench_job *job, int64_t i)
{
    return six(job, i, 1) / 6;
}

static double of_maths(const bench_job *job, int64_t i)
{
    const double x = input(job, i);
    return x > 0 ? exp(x) * sqrt(x) : log(1 - x);
}

static bool is_inside(const bench_grid *layout, int64_t i)
{
    bool inside = true;
    for (int d = 0; d < 3; i /= layout->size[d++])
        inside &= i % layout->size[d] >= layout->border[d] && i % layout->size[d] < layout->size[d] - layout->border[d];
    return inside;
}

/* A cell that the range leaves out still holds the NaN that poisoned it. */
static bool holds(const bench_job *job, const void *output, int64_t i, bool written)
{
    const bool single = job->elements[0]->bytes == sizeof(float);
    const double found = single ? ((const float *)output)[i] : ((const double *)output)[i];
    return written ? fabs(found - job->grid.expected(job, i)) < (single ? 1e-5 : 1e-14) : isnan(found);
}

static bool is_right_inside(const bench_job *job, const void *output, int64_t i)
{
    return holds(job, output, i, is_inside(&job->grid, i));
}

/* ---- Runs, squares and cubes ---- */

static void make_byte(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(uint8_t *)element = (uint8_t)random_bits(buffer, i);
}

static void prepare_bytes(bench_job *job)
{
    static const bench_element random_bytes = {1, make_byte};
    add_arrays(job, &random_bytes, hp_shape_of(job_size(job, 1 << 30, 0, 1 << 14)), (bench_grid){0});
}

static bool is_next_byte(const bench_job *job, const void *output, int64_t i)
{
    return ((const uint8_t *)output)[i] == (uint8_t)(random_bits(1, i) + 1);
}

static void prepare_maths(bench_job *job)
{
    add_arrays(job, &random_doubles, hp_shape_of(job_size(job, 0, 1 << 25, 1 << 14)),
               (bench_grid){.expected = of_maths});
}

static void prepare_copy(bench_job *job)
{
    add_cube(job, &random_floats, 0, one_more);
}

static void prepare_star5(bench_job *job)
{
    const int64_t n = job_size(job, 16384, 0, 256);
    add_arrays(job, &random_floats, hp_shape_of(n, n), (bench_grid){.border = {1, 1, 0}, .expected = of_star5});
}

static void prepare_star7(bench_job *job)
{
    add_cube(job, &random_doubles, 1, of_star7);
}

static void prepare_floats(bench_job *job)
{
    add_cube(job, &random_floats, 1, of_star7);
}

static void prepare_odd(bench_job *job)
{
    const int64_t n = job_size(job, 512, 0, 32);
    add_arrays(job, &random_doubles, hp_shape_of(n - 3, n + 3, n - 1),
               (bench_grid){.border = {1, 1, 1}, .expected = of_star7});
}

static void prepare_large(bench_job *job)
{
    const int64_t n = job_size(job, 1024, 0, 64);
    add_arrays(job, &random_doubles, hp_shape_of(n, n, n), (bench_grid){.border = {1, 1, 1}, .expected = of_star7});
}

static void prepare_box27(bench_job *job)
{
    add_cube(job, &random_doubles, 1, of_box27);
}

static void prepare_star25(bench_job *job)
{
    add_cube(job, &random_floats, 4, of_star25);
}

/* ---- A sweep with a reduction ---- */

static void prepare_relax(bench_job *job)
{
    add_cube(job, &random_doubles, 1, of_relax);
    job_add_buffer(job, &random_doubles, hp_shape_of(1));
}

static hp_status launch_relax(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, interior(job), job->buffers[0], job->buffers[1], job->buffers[2]);
}

/* The first cell answers for the largest change. */
static bool is_relaxed(const bench_job *job, const void *output, int64_t i)
{
    double largest = 0, found = 0;
    for (int64_t k = 0; i == 0 && k < job->n * job->n * job->n; k++)
        largest = fmax(largest, fabs(((const double *)output)[k] - input(job, k)));
    if (i == 0 && hp_buffer_read(job->queue, job->buffers[2], 0, sizeof found, &found))
        return false;
    return fabs(found - largest) < 1e-14 && is_right_inside(job, output, i);
}

/* ---- Blocks of fields with ghost cells ---- */

static int64_t block_count(const bench_job *job)
{
    return job_size(job, 64, 0, 3);
}

static void prepare_rank5(bench_job *job)
{
    const int64_t n = job_size(job, 64, 0, 12), end = n + GHOSTS;
    add_arrays(job, &random_doubles,
               hp_shape_between(-GHOSTS, end, -GHOSTS, end, -GHOSTS, end, 0, FIELDS, 0, block_count(job)),
               (bench_grid){.border = {GHOSTS, GHOSTS, GHOSTS}, .expected = of_star7});
    job->n = n;
    job->entries = n * n * n * FIELDS * block_count(job);
}

static hp_status launch_blocks(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, hp_elements(job->n, job->n, job->n, FIELDS, block_count(job)), job->buffers[0],
                     job->buffers[1]);
}

/* ---- Thin ranges ---- */

static void prepare_faces(bench_job *job)
{
    add_cube(job, &random_doubles, 1, one_more);
    job->bytes = 0;
}

static hp_status launch_faces(bench_job *job, const hp_kernel *kernel)
{
    hp_status status = HP_OK;
    for (int face = 0; face < 6 && !status; face++) {
        int64_t first[3] = {0, 0, 0}, end[3] = {job->n, job->n, job->n};
        first[face / 2] = face % 2 * (job->n - 1);
        end[face / 2] = first[face / 2] + 1;
        status = hp_launch(job->queue, kernel, hp_between(first[0], end[0], first[1], end[1], first[2], end[2]),
                           job->buffers[0], job->buffers[1]);
    }
    return status;
}

static bool is_right_on_faces(const bench_job *job, const void *output, int64_t i)
{
    return holds(job, output, i, !is_inside(&job->grid, i));
}

static void prepare_thin(bench_job *job)
{
    const int64_t length = job_size(job, 1 << 21, 0, 1 << 10);
    add_arrays(job, &random_doubles, hp_shape_of(THIN_X, THIN_Y, length), (bench_grid){.expected = one_more});
    job->entries = length * THIN_X * THIN_Y;
}

/* ---- A heavy body ---- */

static float population(int64_t i)
{
    return 0.05F + 0.01F * random_float(1, i);
}

static void make_population(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(float *)element = population(i);
}

static double of_collision(const bench_job *job, int64_t i)
{
    static const int velocities[LATTICE_SPEEDS][3] = LATTICE_VELOCITIES;
    const int64_t n = job->n, cube = n * n * n, mine = i / cube;
    double f[LATTICE_SPEEDS], density = 0, flow[3] = {0, 0, 0}, along = 0, speed2 = 0;
    for (int q = 0; q < LATTICE_SPEEDS; q++) {
        const int *c = velocities[q];
        f[q] = population(i + (q - mine) * cube - (c[2] * n + c[1]) * n - c[0]);
        density += f[q];
        for (int d = 0; d < 3; d++)
            flow[d] += c[d] * f[q];
    }
    for (int d = 0; d < 3; d++) {
        along += velocities[mine][d] * flow[d] / density;
        speed2 += flow[d] * flow[d] / (density * density);
    }
    return LATTICE_RELAXED(mine, f[mine], density, along, speed2);
}

static void prepare_heavy(bench_job *job)
{
    static const bench_element populations = {sizeof(float), make_population};
    const int64_t n = job_size(job, 256, 0, 16);
    add_arrays(job, &populations, hp_shape_of(n, n, n, LATTICE_SPEEDS),
               (bench_grid){.border = {1, 1, 1}, .expected = of_collision});
}

/* The same in halves. Their output is the first half of the floats', through a view. */
static void make_half_population(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(hp_half *)element = hp_half_of(population(i));
}

static void prepare_half_lattice(bench_job *job)
{
    static const bench_element populations = {sizeof(hp_half), make_half_population};
    prepare_heavy(job);
    const hp_shape shape = hp_shape_of(job->n, job->n, job->n, LATTICE_SPEEDS);
    job_add_input(job, &populations, shape);
    if (job_sound(job) &&
        job_try(job, hp_buffer_view_typed(job->buffers[0], 0, hp_type_of(hp_half), shape, &job->buffers[3])))
        job->elements[job->buffer_count++] = &populations;
    job->bytes /= 2;
}

static hp_status launch_in_halves(bench_job *job, const hp_kernel *kernel)
{
    return hp_launch(job->queue, kernel, interior(job), job->buffers[3], job->buffers[2]);
}

static bool is_right_in_halves(const bench_job *job, const void *output, int64_t i)
{
    const int64_t n = job->n;
    const hp_half got = ((const hp_half *)output)[i];
    for (int64_t axis = 0, rest = i; axis < 3; axis++, rest /= n)
        if (rest % n == 0 || rest % n == n - 1)
            return got.bits == UINT16_MAX;
    return fabs(hp_float_of(got) - of_collision(job, i)) < 5e-4;
}

static const bench_workload bytes = {prepare_bytes, launch_inside, is_next_byte, 0, NULL};
static const bench_workload maths = {prepare_maths, launch_inside, is_right_inside, 0, NULL};
static const bench_workload copy = {prepare_copy, launch_inside, is_right_inside, 0, NULL};
static const bench_workload star5 = {prepare_star5, launch_inside, is_right_inside, 0, NULL};
const bench_workload star7 = {prepare_star7, launch_inside, is_right_inside, 0, NULL};
static const bench_workload floats = {prepare_floats, launch_inside, is_right_inside, 0, NULL};
static const bench_workload odd = {prepare_odd, launch_inside, is_right_inside, 0, NULL};
static const bench_workload large = {prepare_large, launch_inside, is_right_inside, 0, NULL};
static const bench_workload box27 = {prepare_box27, launch_inside, is_right_inside, 0, NULL};
static const bench_workload star25 = {prepare_star25, launch_inside, is_right_inside, 0, NULL};
static const bench_workload guarded7 = {prepare_star7, launch_everywhere, is_right_inside, 0, NULL};
static const bench_workload guarded27 = {prepare_box27, launch_everywhere, is_right_inside, 0, NULL};
static const bench_workload guarded25 = {prepare_star25, launch_everywhere, is_right_inside, 0, NULL};
static const bench_workload narrow = {prepare_star7, launch_inside_with_side, is_right_inside, 0, NULL};
static const bench_workload relax = {prepare_relax, launch_relax, is_relaxed, 0, NULL};
static const bench_workload blocks = {prepare_rank5, launch_blocks, is_right_inside, 0, NULL};
static const bench_workload faces = {prepare_faces, launch_faces, is_right_on_faces, 0, NULL};
static const bench_workload thin = {prepare_thin, launch_inside, is_right_inside, 0, NULL};
static const bench_workload heavy = {prepare_heavy, launch_inside, is_right_inside, 0, NULL};
static const bench_workload halves = {prepare_half_lattice, launch_inside, is_right_inside, 0, NULL};

const bench_row nest_rows[] = {
    {"nest_bytes", 1.05, &bytes, WITH(nest_bytes), DEVICE_COPY},
    {"nest_copy", 1.03, &copy, WITH(nest_copy), DEVICE_COPY},
    {"nest_star5", 1.10, &star5, WITH(nest_star5), DEVICE_COPY},
    {"nest_star7", 1.15, &star7, WITH(nest_star7), DEVICE_COPY},
    {"nest_star7_float", 0, &floats, WITH(nest_star7_float), DEVICE_COPY},
    {"nest_int", 0, &narrow, WITH(nest_int), DEVICE_COPY},
    {"nest_guarded", 1.22, &guarded7, WITH(nest_guarded7), DEVICE_COPY},
    {"nest_guarded_box27", 0, &guarded27, WITH(nest_guarded27), DEVICE_COPY},
    {"nest_guarded_star25", 0, &guarded25, WITH(nest_guarded25), DEVICE_COPY},
    {"nest_odd", 1.25, &odd, WITH(nest_star7), DEVICE_COPY},
    {"nest_large", 1.22, &large, WITH(nest_star7), DEVICE_COPY},
    {"nest_box27", 1.35, &box27, WITH(nest_box27), DEVICE_COPY},
    {"nest_star25", 1.90, &star25, WITH(nest_star25), DEVICE_COPY},
    {"nest_relax", 1.22, &relax, WITH(nest_relax), DEVICE_COPY},
    {"nest_rank5", 0.95, &blocks, WITH(nest_rank5), TWIN(rank5)},
    {"nest_thin_faces", 1.05, &faces, WITH(nest_add), TWIN(faces)},
    {"nest_thin_long", 1.05, &thin, WITH(nest_add), TWIN(thin)},
    {"nest_heavy", 1.02, &heavy, WITH(nest_heavy), TWIN(heavy)},
    {"half_lattice",
     0.65,
     &halves,
     {.kernel = &half_lattice, .run = launch_in_halves, .is_right = is_right_in_halves},
     AGAINST_KERNEL("the same in floats", nest_heavy)},
    {"cpu_nest_star7", 1.00, &star7, WITH(nest_star7), LOOP(star7)},
    {"cpu_nest_box27", 1.00, &box27, WITH(nest_box27), LOOP(box27)},
    {"cpu_nest_star25", 1.00, &star25, WITH(nest_star25), LOOP(star25)},
    {"cpu_nest_guarded_star7", 1.20, &guarded7, WITH(nest_guarded7), LOOP(star7)},
    {"cpu_nest_guarded_box27", 1.20, &guarded27, WITH(nest_guarded27), LOOP(box27)},
    {"cpu_nest_guarded_star25", 1.20, &guarded25, WITH(nest_guarded25), LOOP(star25)},
    {"cpu_nest_int", 1.05, &narrow, WITH(nest_int), LOOP(star7)},
    {"cpu_nest_maths", 1.20, &maths, WITH(nest_maths), LOOP(maths)},
    {0},
};
