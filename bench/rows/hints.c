/* Rows that time a hint against the same work with none. They have no targets: a hint may do nothing. */
#include "../bench.h"

HP_DECLARE_KERNEL(map);
HP_DECLARE_KERNEL(gather);
HP_DECLARE_KERNEL(gather_streaming);
HP_DECLARE_KERNEL(gather_reused);
HP_DECLARE_KERNEL(gather_low_latency);

/* A table that is kept in cache has a copy of its own, or the side with no hint would find it there. */
enum { OUT, INDICES, TABLE, KEPT_TABLE, FLOOD_FROM, FLOOD_TO };

typedef struct other_queues {
    hp_queue *background, *urgent;
} other_queues;

/* ---- The work: out[i] = table[indices[i]] ---- */

/* A GPU's last cache could hold it, if other data did not push it out. */
static int64_t table_length(const bench_job *job)
{
    return job_size(job, 1 << 22, 0, 1 << 10);
}

static int32_t index_at(const bench_job *job, int64_t i)
{
    return (int32_t)(random_bits(INDICES, i) & (uint64_t)(table_length(job) - 1));
}

static void make_index(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(int32_t *)element = index_at(job, i);
}

static void make_table(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(float *)element = random_float(TABLE, i);
}

static bool is_gathered(const bench_job *job, const void *output, int64_t i)
{
    return ((const float *)output)[i] == random_float(TABLE, index_at(job, i));
}

static void prepare_gather(bench_job *job, int64_t n)
{
    static const bench_element indices = {sizeof(int32_t), make_index}, table = {sizeof(float), make_table};
    job->n = job_size(job, n, 0, 1 << 12);
    job_add_buffer(job, &random_floats, hp_shape_of(job->n, 1, 1));
    job_add_input(job, &indices, hp_shape_of(job->n, 1, 1));
    for (int copy = TABLE; copy <= KEPT_TABLE; copy++)
        job_add_input(job, &table, hp_shape_of(table_length(job), 1, 1));
}

static hp_status launch_on(bench_job *job, hp_queue *queue, const hp_kernel *kernel)
{
    return hp_launch(queue, kernel, hp_elements(job->n), job->buffers[OUT], job->buffers[INDICES], job->buffers[TABLE]);
}

static hp_status launch_plain(bench_job *job, const hp_kernel *kernel)
{
    return launch_on(job, job->queue, kernel);
}

static void note_if_ignored(bench_job *job, unsigned applied)
{
    job->note = applied ? NULL : "the device ignores the hint";
}

static hp_status launch_hinted(bench_job *job, hp_hint hint, unsigned index_keys, unsigned table_keys)
{
    unsigned applied = 0;
    const hp_launch_options options = {
        .size = sizeof options, .hints = &hint, .hint_count = 1, .applied_hints = &applied};
    const hp_status status = hp_launch_with(job->queue, &gather, hp_elements(job->n), &options, HP_NO_WAIT, NULL,
                                            job->buffers[OUT], hp_arg_hinted(job->buffers[INDICES], index_keys),
                                            hp_arg_hinted(job->buffers[table_keys ? KEPT_TABLE : TABLE], table_keys));
    note_if_ignored(job, applied);
    return status;
}

/* ---- A long gather, alone on the device ---- */

static void prepare_long(bench_job *job)
{
    prepare_gather(job, 1 << 26);
}

static hp_status with_high_bandwidth(bench_job *job, const hp_kernel *none)
{
    return launch_hinted(job, (hp_hint){0}, HP_HINT_HIGH_BANDWIDTH, 0);
}

static hp_status with_occupancy(bench_job *job, const hp_kernel *none)
{
    return launch_hinted(job, (hp_hint){HP_HINT_OCCUPANCY, 2}, 0, 0);
}

/* ---- A short one, after a flood of 1 GiB through the caches ---- */

static void add_flood(bench_job *job)
{
    const hp_shape shape = hp_shape_of(job_size(job, 1 << 27, 0, 1 << 12), 1, 1);
    job_add_input(job, &random_ints, shape);
    job_add_buffer(job, &random_ints, shape);
}

static hp_status flood(bench_job *job, hp_queue *queue, hp_event **done)
{
    return hp_launch_with(queue, &map, hp_elements(hp_buffer_shape(job->buffers[FLOOD_TO]).nx), NULL, HP_NO_WAIT, done,
                          job->buffers[FLOOD_TO], job->buffers[FLOOD_FROM]);
}

static void prepare_short(bench_job *job)
{
    prepare_gather(job, 1 << 20);
    add_flood(job);
}

static hp_status flood_first(bench_job *job)
{
    return flood(job, job->queue, NULL);
}

static hp_status with_low_traffic(bench_job *job, const hp_kernel *none)
{
    return launch_hinted(job, (hp_hint){0}, 0, HP_HINT_LOW_TRAFFIC);
}

/* ---- A tiny one, while another queue's flood fills the device ---- */

static void release_queues(bench_job *job)
{
    other_queues *const queues = job->reference;
    hp_queue_destroy(queues->background);
    hp_queue_destroy(queues->urgent);
}

static void prepare_tiny(bench_job *job)
{
    prepare_gather(job, 1 << 10);
    add_flood(job);
    other_queues *const queues = job_add_reference(job, sizeof *queues);
    if (!queues)
        return;
    job->release = release_queues;
    const hp_hint hint = {HP_HINT_PRIORITY, 1};
    hp_queue_options options = {.size = sizeof options, .device = hp_queue_device(job->queue), .hints = &hint};
    job_try(job, hp_queue_create(&options, &queues->background));
    options.hint_count = 1;
    job_try(job, hp_queue_create(&options, &queues->urgent));
}

/* When the first of two floods ends, the second has the device. */
static hp_status flood_meanwhile(bench_job *job)
{
    hp_queue *const background = ((other_queues *)job->reference)->background;
    hp_event *first = NULL;
    hp_status status = flood(job, background, &first);
    if (!status)
        status = flood(job, background, NULL);
    if (!status)
        status = hp_event_wait(first);
    hp_event_destroy(first);
    return status;
}

static hp_status with_priority(bench_job *job, const hp_kernel *none)
{
    hp_queue *const urgent = ((other_queues *)job->reference)->urgent;
    note_if_ignored(job, hp_queue_applied_hints(urgent));
    const hp_status status = launch_on(job, urgent, &gather);
    return status ? status : hp_queue_wait(urgent);
}

static hp_status with_low_latency(bench_job *job, const hp_kernel *none)
{
    return launch_hinted(job, (hp_hint){HP_HINT_LOW_LATENCY, 1}, 0, 0);
}

static const bench_workload alone = {prepare_long, launch_plain, is_gathered, 0, NULL};
static const bench_workload after_flood = {prepare_short, launch_plain, is_gathered, 0, flood_first};
static const bench_workload during_flood = {prepare_tiny, launch_plain, is_gathered, WALL_CLOCK, flood_meanwhile};

const bench_row hint_rows[] = {
    {"access_streaming", 0, &alone, WITH(gather_streaming), AGAINST_KERNEL("no hint", gather)},
    {"access_reused", 0, &alone, WITH(gather_reused), AGAINST_KERNEL("no hint", gather)},
    {"access_low_latency", 0, &alone, WITH(gather_low_latency), AGAINST_KERNEL("no hint", gather)},
    {"hint_high_bandwidth", 0, &alone, {.run = with_high_bandwidth}, AGAINST_KERNEL("no hint", gather)},
    {"hint_occupancy", 0, &alone, {.run = with_occupancy}, AGAINST_KERNEL("no hint", gather)},
    {"hint_low_traffic", 0, &after_flood, {.run = with_low_traffic}, AGAINST_KERNEL("no hint", gather)},
    {"hint_priority", 0, &during_flood, {.run = with_priority}, AGAINST_KERNEL("no hint", gather)},
    {"hint_low_latency", 0, &during_flood, {.run = with_low_latency}, AGAINST_KERNEL("no hint", gather)},
    {0},
};
