/* What a whole code does between its loops: walls, its own halo routine, and a checkpoint. */
#include "../bench.h"

#include <stdlib.h>
#include <string.h>

/* ---- The walls of many fields, which lie one after another in the output ---- */

static void release_fields(bench_job *job)
{
    const hp_field *fields = job->reference;
    for (int f = 0; f < WALL_FIELDS; f++)
        hp_buffer_destroy(fields[f].buffer);
}

static void prepare_fields(bench_job *job)
{
    const int64_t n = job->n = job_size(job, 960, 0, 20), pitch = WALL_PITCH(n);
    job->type = hp_type_of(double);
    job_add_buffer(job, &random_doubles, hp_shape_of(pitch * pitch * WALL_FIELDS));
    job_add_input(job, &random_doubles, hp_shape_of(pitch * pitch * WALL_FIELDS));
    hp_field *fields = job_add_reference(job, WALL_FIELDS * sizeof *fields);
    job->release = fields ? release_fields : NULL;
    for (int f = 0; fields && f < WALL_FIELDS; f++) {
        const unsigned nodes = fields[f].nodes = WALL_NODES(f);
        hp_shape shape =
            hp_shape_between(-WALL_DEPTH, n + WALL_DEPTH + (nodes & 1), -WALL_DEPTH, n + WALL_DEPTH + nodes / 2);
        shape.row_bytes = 8 * pitch;
        for (int d = 0; d < 2; d++)
            fields[f].faces.low[d].rule = fields[f].faces.high[d].rule =
                nodes >> d & 1 ? HP_GHOSTS_NEGATED : HP_GHOSTS_REFLECTED;
        job_try(job, hp_buffer_view_typed(job->buffers[0], (size_t)(8 * pitch * pitch * f), job->type, shape,
                                          &fields[f].buffer));
    }
}

static hp_status restore_fields(bench_job *job)
{
    return hp_buffer_copy(job->queue, job->buffers[0], 0, job->buffers[1], 0, hp_buffer_bytes(job->buffers[0]));
}

static hp_status fill_fields(bench_job *job, const hp_kernel *kernel)
{
    return hp_ghosts_fill_fields(job->queue, job->reference, WALL_FIELDS, hp_box_between(0, job->n, 0, job->n), NULL);
}

static bool is_walled(const bench_job *job, const void *output, int64_t i)
{
    const int64_t pitch = WALL_PITCH(job->n), field = i / pitch / pitch;
    int64_t at[2] = {i % pitch - WALL_DEPTH, i / pitch % pitch - WALL_DEPTH};
    double sign = 1;
    for (int d = 0; d < 2; d++) {
        const int64_t on_nodes = WALL_NODES(field) >> d & 1, last = job->n - 1 + on_nodes;
        if (at[d] > last + WALL_DEPTH)
            return ((const double *)output)[i] == random_double(1, i);
        sign = on_nodes && (at[d] < 0 || at[d] > last) ? -sign : sign;
        at[d] = at[d] < 0 ? on_nodes - 1 - at[d] : at[d] > last ? 2 * last + 1 - on_nodes - at[d] : at[d];
    }
    return ((const double *)output)[i] ==
           sign * random_double(1, (field * pitch + at[1] + WALL_DEPTH) * pitch + at[0] + WALL_DEPTH);
}

/* ---- A cube, as a mirror and as a plain buffer. A run fills it on the device, and leaves what the host saw in the
 * output ---- */

typedef struct cube {
    double *array, *own_array; /* the mirror's, and the one that goes with the plain buffer */
    hp_buffer *mirror, *plain, *pinned, *face;
    hp_box box;
    double mark;
} cube;

static void release_cube(bench_job *job)
{
    cube *c = job->reference;
    hp_buffer *const buffers[] = {c->face, c->mirror, c->plain, c->pinned};
    for (int i = 0; i < COUNT_OF(buffers); i++)
        hp_buffer_destroy(buffers[i]);
    free(c->array);
    free(c->own_array);
}

static void prepare_cube(bench_job *job, int axis)
{
    const int64_t n = job->n = job_size(job, 256, 0, 12);
    const size_t bytes = (size_t)(8 * n * n * n);
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    job_add_buffer(job, &random_doubles, hp_shape_of(1));
    cube *c = job_add_reference(job, sizeof *c);
    if (!c)
        return;
    job->release = release_cube;
    c->array = calloc(1, bytes), c->own_array = calloc(1, bytes);
    c->box = hp_box_between(0, axis == 0 ? 1 : n, 0, axis == 1 ? 1 : n, 0, axis == 2 ? 1 : n);
    if (!c->array || !c->own_array)
        job_fail(job, "the host is out of memory");
    else if (job_try(job, hp_buffer_create_mirror(job->queue, hp_type_of(double), hp_shape_of(n, n, n), c->array, NULL,
                                                  &c->mirror)) &&
             job_try(job,
                     hp_buffer_create_typed(job->queue, hp_type_of(double), hp_shape_of(n, n, n), NULL, &c->plain)) &&
             job_try(job, hp_buffer_view_box(c->mirror, c->box, &c->face)) && axis < 0)
        job_try(job, hp_buffer_create(job->queue, bytes, &pinned, &c->pinned));
}

static hp_status mark_cubes(bench_job *job)
{
    cube *c = job->reference;
    c->mark++;
    const hp_status status = hp_buffer_fill(job->queue, c->mirror, 0, hp_buffer_bytes(c->mirror), &c->mark, 8);
    return status != HP_OK ? status : hp_buffer_fill(job->queue, c->plain, 0, hp_buffer_bytes(c->plain), &c->mark, 8);
}

/* The host adds one to a cell of the face, and the device then reads it. */
static hp_status touch_face(bench_job *job, const hp_kernel *kernel)
{
    cube *c = job->reference;
    const hp_status status = hp_buffer_use_on_host(job->queue, c->face, HP_ACCESS_READ_WRITE, NULL);
    if (status != HP_OK)
        return status;
    c->array[0]++;
    return hp_buffer_copy(job->queue, job->buffers[0], 0, c->mirror, 0, 8);
}

static hp_status copy_face(bench_job *job, const hp_kernel *kernel)
{
    cube *c = job->reference;
    const hp_pitch pitch = hp_pitch_of((size_t)(8 * job->n), (size_t)(8 * job->n * job->n));
    hp_status status = hp_buffer_read_box(job->queue, c->plain, c->box, c->own_array, pitch);
    c->own_array[0]++;
    if (status == HP_OK)
        status = hp_buffer_write_box_async(job->queue, c->plain, c->box, c->own_array, pitch, HP_NO_WAIT, NULL);
    return status != HP_OK ? status : hp_buffer_copy(job->queue, job->buffers[0], 0, c->plain, 0, 8);
}

static hp_status send_back(bench_job *job, hp_status status, const double *array)
{
    const double seen = status == HP_OK ? array[job->n * job->n * job->n - 1] + 1 : 0;
    return status != HP_OK ? status : hp_buffer_write(job->queue, job->buffers[0], 0, 8, &seen);
}

static hp_status download(bench_job *job, const hp_kernel *kernel)
{
    const cube *c = job->reference;
    return send_back(job, hp_buffer_use_on_host(job->queue, c->mirror, HP_ACCESS_READ, NULL), c->array);
}

static hp_status copy_to_pinned(bench_job *job, const hp_kernel *kernel)
{
    const cube *c = job->reference;
    return send_back(job, hp_buffer_copy(job->queue, c->pinned, 0, c->plain, 0, hp_buffer_bytes(c->plain)),
                     hp_buffer_pointer(c->pinned));
}

static bool is_marked(const bench_job *job, const void *output, int64_t i)
{
    return *(const double *)output == ((const cube *)job->reference)->mark + 1;
}

#define CUBE(name, axis, launch) \
    static void prepare_##name(bench_job *job) \
    { \
        prepare_cube(job, axis); \
    } \
    static const bench_workload name = {prepare_##name, launch, is_marked, WALL_CLOCK, mark_cubes};
CUBE(x_face, 0, touch_face)
CUBE(y_face, 1, touch_face)
CUBE(z_face, 2, touch_face)
CUBE(whole_cube, -1, download)

static void measure_faces(bench_job *job, const bench_row *row, bench_result *result)
{
    const bench_side by_hand = {.label = "box copies", .run = copy_face};
    const bench_row faces[] = {
        {"x", 0, &x_face, {0}, by_hand}, {"y", 0, &y_face, {0}, by_hand}, {"z", 0, &z_face, {0}, by_hand}};
    measure_worst(job, faces, COUNT_OF(faces), result);
}

static const bench_workload walls = {prepare_fields, fill_fields, is_walled, 0, restore_fields};

const bench_row code_rows[] = {
    {"ghosts_fields", 1.10, &walls, {0}, TWIN(walls)},
    {"mirror_face", 1.20, NULL, {.measure = measure_faces}, {.label = "box copies by hand"}},
    {"mirror_download", 1.10, &whole_cube, {0}, {.label = "a copy to pinned memory", .run = copy_to_pinned}},
    {0},
};
