/* Rows that measure the runtime, not a kernel. */
#include "../bench.h"

#include <math.h>

HP_DECLARE_KERNEL(tiny);
HP_DECLARE_KERNEL(map);
HP_DECLARE_KERNEL(dot);

static void prepare_tiny(bench_job *job, int64_t launches)
{
    job->n = launches;
    job_add_buffer(job, &random_ints, hp_shape_of(TINY_ITEMS, 1, 1));
    for (int i = 0; i < 2; i++)
        job_add_input(job, &random_ints, hp_shape_of(TINY_ITEMS, 1, 1));
}

static void prepare_launches(bench_job *job)
{
    prepare_tiny(job, job_size(job, 20000, 0, 100));
}

static hp_status launch_all(bench_job *job, const hp_kernel *kernel)
{
    hp_status status = HP_OK;
    for (int64_t i = 0; i < job->n && status == HP_OK; i++)
        status = hp_launch(job->queue, kernel, hp_groups(1), job->buffers[0], job->buffers[1], job->buffers[2]);
    return status;
}

/* Each launch adds to the poison, so the result counts them. */
static bool is_sum_of_all(const bench_job *job, const void *output, int64_t i)
{
    const uint32_t step = (uint32_t)random_int(1, i) + (uint32_t)random_int(2, i);
    return ((const uint32_t *)output)[i] == UINT32_MAX + (uint32_t)job->n * step;
}

static void release_recording(bench_job *job)
{
    hp_recording_destroy(*(hp_recording **)job->reference);
}

static void prepare_replay(bench_job *job)
{
    prepare_tiny(job, 100);
    hp_recording **const recording = job_add_reference(job, sizeof *recording);
    if (!recording || !job_try(job, hp_queue_begin_recording(job->queue)))
        return;
    job->release = release_recording;
    job_try(job, launch_all(job, &tiny));
    job_try(job, hp_queue_end_recording(job->queue, recording));
}

static hp_status replay(bench_job *job, const hp_kernel *none)
{
    return hp_recording_replay(job->queue, *(hp_recording **)job->reference, HP_NO_WAIT, NULL);
}

static void prepare_upload(bench_job *job)
{
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    const hp_shape shape = hp_shape_of(job_size(job, 1 << 28, 0, 1 << 14), 1, 1);
    job->bytes = (double)shape.nx * sizeof(int32_t);
    job_add_buffer(job, &random_ints, shape);
    job_add_buffer_with(job, &random_ints, shape, &pinned);
    if (job_sound(job))
        job_make_input(job, 1, hp_buffer_pointer(job->buffers[1]));
}

static hp_status upload(bench_job *job, const hp_kernel *none)
{
    return hp_buffer_copy_async(job->queue, job->buffers[0], 0, job->buffers[1], 0, hp_buffer_bytes(job->buffers[0]),
                                HP_NO_WAIT, NULL);
}

static void prepare_temporary(bench_job *job)
{
    job->n = job_size(job, 2 << 20, 0, 1 << 10);
    job->entries = job_size(job, 1000, 0, 3);
    job_add_buffer(job, &random_ints, hp_shape_of(job->n));
    job_add_input(job, &random_ints, hp_shape_of(job->n));
    job_add_buffer(job, &random_ints, hp_shape_of(job->n));
}

/* The last round shows its work. */
static hp_status use_between(bench_job *job, const hp_kernel *kernel, hp_buffer *between, int64_t round)
{
    const hp_status status = hp_launch(job->queue, kernel, hp_elements(job->n), between, job->buffers[1]);
    if (status != HP_OK || round + 1 < job->entries)
        return status;
    return hp_buffer_copy_async(job->queue, job->buffers[0], 0, between, 0, hp_buffer_bytes(between), HP_NO_WAIT, NULL);
}

static hp_status use_temporaries(bench_job *job, const hp_kernel *kernel)
{
    hp_status status = HP_OK;
    for (int64_t round = 0; round < job->entries && status == HP_OK; round++) {
        hp_buffer *temporary;
        status = hp_buffer_create_typed(job->queue, hp_type_of(int), hp_shape_of(job->n), NULL, &temporary);
        if (status == HP_OK)
            status = use_between(job, kernel, temporary, round);
        hp_buffer_destroy(temporary);
    }
    return status;
}

static hp_status use_kept_buffer(bench_job *job, const hp_kernel *kernel)
{
    hp_status status = HP_OK;
    for (int64_t round = 0; round < job->entries && status == HP_OK; round++)
        status = use_between(job, kernel, job->buffers[2], round);
    return status;
}

static bool is_one_more(const bench_job *job, const void *output, int64_t i)
{
    return ((const int32_t *)output)[i] == random_int(1, i) + 1;
}

/* The host's variable lies in a pinned buffer, where it can be poisoned and checked like any output. */
static void prepare_dots(bench_job *job)
{
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    job->n = job_size(job, 100000, 0, 1000);
    job->entries = job_size(job, 200, 0, 2);
    job_add_buffer_with(job, &random_doubles, hp_shape_of(1), &pinned);
    for (int i = 0; i < 2; i++)
        job_add_input(job, &random_doubles, hp_shape_of(job->n));
}

static hp_status take_dots(bench_job *job, const hp_kernel *kernel)
{
    double *const total = hp_buffer_pointer(job->buffers[0]);
    hp_status status = HP_OK;
    for (int64_t round = 0; round < job->entries && status == HP_OK; round++)
        status =
            hp_launch(job->queue, kernel, hp_elements(job->n), hp_arg_result(total), job->buffers[1], job->buffers[2]);
    return status;
}

static bool is_dot(const bench_job *job, const void *output, int64_t none)
{
    double sum = 0;
    for (int64_t i = 0; i < job->n; i++)
        sum += random_double(1, i) * random_double(2, i);
    return fabs(*(const double *)output - sum) < 1e-10;
}

static void prepare_ghosts(bench_job *job)
{
    job->n = job_size(job, 256, 0, 6);
    const hp_shape shape = hp_shape_of(job->n + 2, job->n + 2, job->n + 2);
    job_add_buffer(job, &random_doubles, shape);
    job_add_input(job, &random_doubles, shape);
}

static hp_box interior_of(const bench_job *job)
{
    return hp_box_of(1, 1, 1, job->n, job->n, job->n);
}

/* This leaves the caches as a sweep over the field would. */
static hp_status write_interior(bench_job *job)
{
    return hp_buffer_copy_box_async(job->queue, job->buffers[0], interior_of(job), job->buffers[1], interior_of(job),
                                    HP_NO_WAIT, NULL);
}

static hp_status fill_ghosts(bench_job *job, const hp_kernel *none)
{
    return hp_ghosts_fill(job->queue, job->buffers[0], interior_of(job), &(hp_faces){.all.rule = HP_GHOSTS_PERIODIC});
}

static bool is_wrapped(const bench_job *job, const void *output, int64_t i)
{
    const int64_t n = job->n, side = n + 2;
    int64_t source = 0;
    for (int64_t step = 1; step <= side * side; step *= side)
        source += ((i / step % side + n - 1) % n + 1) * step;
    return ((const double *)output)[i] == random_double(1, source);
}

static const bench_workload ghosts = {prepare_ghosts, fill_ghosts, is_wrapped, 0, write_interior};
static const bench_workload temporaries = {prepare_temporary, use_temporaries, is_one_more, WALL_CLOCK, NULL};
static const bench_workload dots = {prepare_dots, take_dots, is_dot, WALL_CLOCK, NULL};
static const bench_workload launches = {prepare_launches, launch_all, is_sum_of_all, WALL_CLOCK, NULL};
static const bench_workload recorded = {prepare_replay, replay, is_sum_of_all, 0, NULL};
static const bench_workload pinned_ints = {prepare_upload, upload, is_copy, WALL_CLOCK, NULL};

const bench_row runtime_rows[] = {
    {"launch", 1.05, &launches, WITH(tiny), AGAINST("raw module launches", TWINS, launches)},
    {"replay", 0.50, &recorded, {0}, AGAINST("raw module launches", TWINS, launches)},
    {"replay_graph", 1.05, &recorded, {0}, AGAINST("a raw graph", TWINS, graph)},
    {"ghosts", 1.05, &ghosts, {0}, TWIN(ghosts)},
    {"temporary", 1.20, &temporaries, WITH(map), {.label = "a kept buffer", .kernel = &map, .run = use_kept_buffer}},
    {"result", 0.60, &dots, WITH(dot), AGAINST("cuBLAS", LIBRARIES, dots)},
    {"upload", 1.02, &pinned_ints, {0}, AGAINST("raw copy", TWINS, upload)},
    {0},
};
