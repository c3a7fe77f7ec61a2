/* Timing a row. Its sides take turns on one queue and one set of buffers, and one clock times them all. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_ROUNDS = 3, MIN_ROUNDS = 21, REPEATS = 5 };
static const double warm_up_seconds = 0.5, enough_seconds = 0.25;

typedef struct runner {
    bench_side side;
    bool present;
    baseline_function *baseline;
    baseline_call call;
    double samples[MAX_ROUNDS];
} runner;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void run(bench_job *job, const bench_workload *workload, runner *one)
{
    if (!job_sound(job))
        return;
    const char *const problem = one->baseline ? one->baseline(&one->call) : NULL;
    if (problem)
        job_fail(job, "%s: %s", one->side.label, problem);
    if (!one->baseline)
        job_try(job, (one->side.run ? one->side.run : workload->launch)(job, one->side.kernel));
}

static void set_scene(bench_job *job, const bench_workload *workload)
{
    if (workload->set_scene && job_sound(job))
        job_try(job, workload->set_scene(job));
}

bench_clock clock_start(bench_job *job, bool on_device)
{
    bench_clock clock = {.on_device = on_device};
    if (on_device)
        job_try(job, hp_queue_mark(job->queue, HP_NO_WAIT, &clock.event));
    else
        clock.start = now();
    return clock;
}

double clock_stop(bench_job *job, bench_clock *clock)
{
    if (!clock->on_device) {
        job_try(job, hp_queue_wait(job->queue));
        return now() - clock->start;
    }
    hp_event *end = NULL;
    double seconds = 0;
    if (job_try(job, hp_queue_mark(job->queue, HP_NO_WAIT, &end)))
        job_try(job, hp_event_elapsed(clock->event, end, &seconds));
    hp_event_destroy(clock->event);
    hp_event_destroy(end);
    return seconds;
}

/* The untimed run keeps a device busy while the host submits the timed one, and leaves the caches as this side does. */
static double time_run(bench_job *job, const bench_workload *workload, runner *one, bool on_device)
{
    if (on_device)
        run(job, workload, one);
    set_scene(job, workload);
    bench_clock clock = clock_start(job, on_device);
    run(job, workload, one);
    return clock_stop(job, &clock);
}

/* Each round starts with the other side. */
static void time_round(bench_job *job, const bench_workload *workload, runner *runners, int round)
{
    const bool on_host = (workload->flags & WALL_CLOCK) || !job_on_gpu(job);
    for (int i = 0; i < SIDES && job_sound(job); i++) {
        runner *const one = &runners[(round + i) % SIDES];
        if (one->present)
            one->samples[round] = time_run(job, workload, one, !on_host);
    }
}

/* Gives the number of samples that each side has. */
static int time_sides(bench_job *job, const bench_workload *workload, runner *runners)
{
    const int asked = job->settings->rounds;
    double start = now();
    for (int round = 0; round < (job->settings->quick ? 1 : WARM_UP_ROUNDS) && now() - start < warm_up_seconds; round++)
        time_round(job, workload, runners, round);
    start = now();
    int rounds = 0;
    while (asked ? rounds < asked : rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && now() - start < enough_seconds))
        time_round(job, workload, runners, rounds++);
    return rounds;
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_seconds);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static uint64_t digest(const uint32_t *words, size_t bytes)
{
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        sum += random_bits(0, (int64_t)(i << 32 | words[i]));
    return sum;
}

/* After the timing, so that it also finds what earlier runs left in scratch memory. */
static void check_side(bench_job *job, const bench_workload *workload, runner *one)
{
    const int runs = (workload->flags & REPEATABLE) && !one->baseline ? REPEATS : 1;
    uint64_t first = 0;
    for (int i = 0; i < runs && !one->side.no_output; i++) {
        job_poison(job);
        set_scene(job, workload);
        run(job, workload, one);
        const void *const output =
            job_check(job, one->side.label, one->side.is_right ? one->side.is_right : workload->is_right);
        const uint64_t bits = output && runs > 1 ? digest(output, hp_buffer_bytes(job->buffers[0])) : 0;
        if (i == 0)
            first = bits;
        else if (bits != first)
            job_fail(job, "%s does not repeat to the bit", one->side.label);
    }
}

static void describe_call(bench_job *job, baseline_call *call)
{
    *call = (baseline_call){.n = job->n,
                            .entries = job->entries,
                            .columns = job->columns,
                            .output_bytes = hp_buffer_bytes(job->buffers[0])};
    for (int i = 0; i < job->buffer_count; i++)
        call->arrays[i] = hp_buffer_pointer(job->buffers[i]);
    call->stream = hp_queue_native(job->queue);
}

void measure(bench_job *job, const bench_row *row, bench_result *result)
{
    runner runners[SIDES] = {{.side = row->hipar, .present = true}, {.side = row->baseline, .present = true}};
    runner *const baseline = &runners[1];
    runners[0].side.label = "hipar";
    if (row->baseline.module) {
        baseline->baseline = find_baseline(job, &row->baseline, result->no_baseline, sizeof result->no_baseline);
        baseline->present = baseline->baseline != NULL;
    }

    row->workload->prepare(job);
    describe_call(job, &baseline->call);
    job_poison(job);
    const int rounds = time_sides(job, row->workload, runners);
    for (int i = 0; i < SIDES; i++)
        if (runners[i].present) {
            check_side(job, row->workload, &runners[i]);
            result->seconds[i] = job_sound(job) ? median(runners[i].samples, rounds) : 0;
        }
    if (baseline->call.release)
        baseline->call.release(baseline->call.state);
}

void measure_worst(bench_job *job, const bench_row *rows, int count, bench_result *result)
{
    for (const bench_row *row = rows; row < rows + count && job_sound(job); row++) {
        bench_job part = *job;
        bench_result own = {0};
        measure(&part, row, &own);
        part.queue = NULL;
        job_release(&part);
        if (!job_sound(&part))
            job_fail(job, "%s: %s", row->name, part.problem);
        if (row == rows || own.seconds[0] * result->seconds[1] > result->seconds[0] * own.seconds[1])
            *result = own, job->note = row->name;
    }
}
