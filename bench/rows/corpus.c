/* Rows over the whole corpus. Each gives its worst body's ratio. The worst of many noisy times is too high, so the
 * worst body is timed again, with new arrays and more rounds, until one that has been timed twice is the worst. */
#include "../corpus/corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUPS = 1, SMALL = 2, REGRET = 4 };
enum { FIRST_ROUNDS = 7, SECOND_ROUNDS = 21, SMALL_RUNS = 20, BALLAST_BYTES = 1 << 30 };

typedef struct score {
    const corpus_body *body;
    double draft, baseline; /* in seconds; zero if the body failed */
    bool is_confirmed;
} score;

typedef struct survey {
    bench_job *job;
    int kind;
    hp_buffer *ballast;
    char *trace;
} survey;

static corpus_body *bodies, **after_bodies = &bodies;

void corpus_enter(corpus_body *body)
{
    *after_bodies = body;
    after_bodies = &body->next;
}

static double ratio_of(const score *one)
{
    return one->draft / one->baseline;
}

/* A GPU would finish small launches faster than they come, so it fills the ballast while they are submitted. An
 * untimed run leaves the caches as this side does. */
static double time_side(const survey *all, corpus_trial *trial, int side)
{
    bench_job *const job = &trial->job;
    const int runs = (all->kind & SMALL) && !job->settings->quick ? SMALL_RUNS : 1;
    const uint32_t zero = 0;
    if (all->ballast)
        job_try(job,
                hp_buffer_fill_async(job->queue, all->ballast, 0, BALLAST_BYTES, &zero, sizeof zero, HP_NO_WAIT, NULL));
    if (!job->settings->quick && (job_on_gpu(job) || runs > 1))
        trial_run(trial, side);
    bench_clock clock = clock_start(job, job_on_gpu(job));
    for (int i = 0; i < runs; i++)
        trial_run(trial, side);
    return clock_stop(job, &clock) / runs;
}

static void time_sides(const survey *all, corpus_trial *trial, int rounds, double *seconds)
{
    static double samples[CORPUS_SIDES][MAX_ROUNDS];
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < CORPUS_SIDES; i++) {
            const int side = round % 2 ? i : CORPUS_SIDES - 1 - i;
            samples[side][round] = trial->has[side] ? time_side(all, trial, side) : 0;
        }
    for (int side = 0; side < CORPUS_SIDES; side++)
        seconds[side] = median(samples[side], rounds);
}

static void print_heading(void)
{
    printf("  %-22s %-17s %5s %8s %8s %6s", "body (times in us)", "range", "MB", "baseline", "default", "ratio");
    for (int side = DRAFT + 1; side <= LAST_MAPPING; side++)
        printf(" %9s", corpus_side_names[side]);
    printf(" %6s %s\n", "regret", "chosen");
}

static void print_body(const survey *all, const corpus_trial *trial, const double *seconds, double by_hand, double best,
                       bool again)
{
    char range[64];
    for (int axis = 0, length = 0; axis < trial->body->axes; axis++)
        length += snprintf(range + length, sizeof range - (size_t)length, axis ? "x%d" : "%d", trial->call.n[axis]);
    printf("  %-22s %-17s %5.0f %8.1f %8.1f %6.3f", trial->body->name, range, 1e-6 * trial->bytes, 1e6 * by_hand,
           1e6 * seconds[DRAFT], seconds[DRAFT] / by_hand);
    for (int side = DRAFT + 1; side <= LAST_MAPPING; side++)
        trial->has[side] ? printf(" %9.1f", 1e6 * seconds[side]) : printf(" %9s", "-");
    isfinite(best) ? printf(" %6.3f", seconds[DRAFT] / best) : printf(" %6s", "-");
    printf(" %s%s\n", chosen_mapping(all->trace, trial->body), again ? " (again)" : "");
    fflush(stdout);
}

static void time_body(const survey *all, score *one)
{
    static corpus_trial trial;
    const bench_settings *const settings = all->job->settings;
    double seconds[CORPUS_SIDES], best = INFINITY;
    trial_open(&trial, all->job, one->body, all->kind & SMALL, (all->kind & REGRET) || settings->verbose);
    time_sides(all, &trial,
               settings->rounds    ? settings->rounds
               : one->is_confirmed ? SECOND_ROUNDS
                                   : FIRST_ROUNDS,
               seconds);
    trial_close(&trial);
    if (!job_sound(&trial.job)) {
        one->draft = one->baseline = 0;
        if (!trial.job.skipped)
            printf("  %-22s FAILED: %s\n", one->body->name, trial.job.problem);
        all->job->skipped = trial.job.skipped && (job_sound(all->job) || all->job->skipped);
        job_fail(all->job, "%s: %s", one->body->name, trial.job.problem);
        return;
    }
    for (int side = DRAFT + 1; side <= LAST_MAPPING; side++)
        best = trial.has[side] ? fmin(best, seconds[side]) : best;
    const double by_hand = seconds[trial.has[PLAIN_HIP] ? PLAIN_HIP : OPENMP];
    one->draft = seconds[DRAFT];
    one->baseline = all->kind & REGRET ? best : by_hand;
    if (settings->verbose)
        print_body(all, &trial, seconds, by_hand, best, one->is_confirmed);
}

static score *confirm_worst(const survey *all, score *scores, int count)
{
    while (job_sound(all->job)) {
        score *worst = scores;
        for (score *one = scores; one < scores + count; one++)
            worst = ratio_of(one) > ratio_of(worst) ? one : worst;
        if (worst->is_confirmed || all->job->settings->quick)
            return worst;
        worst->is_confirmed = true;
        time_body(all, worst);
    }
    return NULL;
}

static void summarise(bench_job *job, const score *scores, int count, const score *worst, bench_result *result)
{
    static char note[256];
    const score *best = scores;
    double logarithms = 0;
    for (const score *one = scores; one < scores + count; one++) {
        logarithms += log(ratio_of(one));
        best = ratio_of(one) < ratio_of(best) ? one : best;
    }
    snprintf(note, sizeof note, "the worst of %d is %s, the geometric mean %.3f, and the best %.3f (%s)%s", count,
             worst->body->name, exp(logarithms / count), ratio_of(best), best->body->name,
             job_on_gpu(job) || job->cpu_row ? "" : "; with no GPU, the OpenMP loop stands in for plain HIP");
    job->note = note;
    result->seconds[0] = worst->draft;
    result->seconds[1] = worst->baseline;
}

/* Gives the number of bodies that the row takes, and lists them unless `scores` is NULL. */
static int choose_bodies(const survey *all, score *scores)
{
    const char *const start = all->job->settings->bodies;
    int count = 0;
    for (const corpus_body *body = bodies; body; body = body->next)
        if (!body->items == !(all->kind & GROUPS) && strncmp(body->name, start, strlen(start)) == 0) {
            if (scores)
                scores[count].body = body;
            count++;
        }
    return count;
}

static void run_survey(bench_job *job, const bench_row *row, bench_result *result)
{
    survey all = {.job = job, .kind = row->hipar.kind};
    const bench_settings *const settings = job->settings;
    const int count = choose_bodies(&all, NULL);
    if (CORPUS_IS_SAMPLE && (!settings->quick || (all.kind & REGRET)))
        job_skip(job, "needs a build with -DHIPAR_BENCH_CORPUS=all");
    else if ((all.kind & REGRET) && job->device->kind == HP_DEVICE_HOST)
        job_skip(job, "the host has only one mapping");
    else if (!count)
        job_skip(job, "none of the chosen bodies is of this kind");
    score *const scores = job_add_reference(job, (size_t)count * sizeof *scores);
    if (!scores)
        return;
    choose_bodies(&all, scores);
    if (settings->verbose && job->device->kind != HP_DEVICE_HOST && !(all.kind & GROUPS))
        all.trace = trace_row(settings, row->name);
    if (settings->verbose)
        print_heading();
    if ((all.kind & SMALL) && job_on_gpu(job) && !settings->quick)
        job_try(job, hp_buffer_create(job->queue, BALLAST_BYTES, NULL, &all.ballast));
    for (int i = 0; i < count && !job->skipped; i++)
        time_body(&all, &scores[i]);
    const score *const worst = confirm_worst(&all, scores, count);
    if (worst)
        summarise(job, scores, count, worst, result);
    hp_buffer_destroy(all.ballast);
    free(all.trace);
}

static const bench_workload every_body = {0};

/* clang-format off */
#define SURVEY(flags) {.measure = run_survey, .kind = (flags)}
#define PLAIN {.label = "plain HIP"}
#define LOOPED {.label = "OpenMP loop", .module = CORPUS_LOOPS}
/* clang-format on */

const bench_row corpus_rows[] = {
    {"kinds_worst", 1.05, &every_body, SURVEY(0), PLAIN},
    {"kinds_regret_worst", 1.07, &every_body, SURVEY(REGRET), {.label = "the best mapping"}},
    {"kinds_small_worst", 1.10, &every_body, SURVEY(SMALL), PLAIN},
    {"phases_worst", 1.05, &every_body, SURVEY(GROUPS), PLAIN},
    {"cpu_kinds_worst", 1.10, &every_body, SURVEY(0), LOOPED},
    {"cpu_kinds_small_worst", 1.15, &every_body, SURVEY(SMALL), LOOPED},
    {"cpu_phases_worst", 1.15, &every_body, SURVEY(GROUPS), LOOPED},
    {0},
};
