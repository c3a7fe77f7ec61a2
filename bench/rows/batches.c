/* Rows for batches. Each side has arrays of its own, since nothing is held back on memory whose address a baseline has.
 */
#include "../baselines/chains.h"
#include "../bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(name, ...) HP_DECLARE_KERNEL(chain_##name);
BOX_LOOPS(DECLARE)
PLANE_LOOPS(DECLARE)
HP_DECLARE_KERNEL(chain_dot);
HP_DECLARE_KERNEL(bare_spread);
HP_DECLARE_KERNEL(bare_advance);

enum { STAGE, FLUXES, STEPS, CG, SMALL, SMALL_FUSED, RANDOM };

/* One side's arrays, and how it runs them. */
typedef struct side {
    const chain *all;
    bool is_bare;
    hp_buffer *arrays[CHAIN_ARRAYS];
    baseline_function *baseline;
    baseline_call call;
    chain with_pointers;
} side;

static int add_steps(chain *to, const chain_step *steps, size_t bytes)
{
    memcpy(to->steps, steps, bytes);
    return to->count = (int)(bytes / sizeof *steps);
}
#define ADD_STEPS(to, ...) add_steps(to, (const chain_step[]){__VA_ARGS__}, sizeof((const chain_step[]){__VA_ARGS__}))

static int below(int seed, int *drawn, int count)
{
    return (int)(random_bits(seed, (*drawn)++) % (uint64_t)count);
}

/* Arrays 0 and 1 are only read. Each loop writes a new one, and some are discarded at the end. */
static void draw_chain(chain *to, int seed)
{
    static const chain_loop loops[] = {LOOP_star,  LOOP_blend, LOOP_blend, LOOP_triple,
                                       LOOP_slope, LOOP_rise,  LOOP_cube,  LOOP_react};
    int drawn = 0;
    const int length = 2 + below(seed, &drawn, 5);
    for (int out = 2; out < 2 + length; out++) {
        chain_step *s = &to->steps[to->count++];
        *s = (chain_step){loops[below(seed, &drawn, COUNT_OF(loops))], out, out - 1, 0, 0, 0.03};
        s->a = below(seed, &drawn, 4) ? s->a : below(seed, &drawn, out);
        s->b = below(seed, &drawn, out);
        s->d = below(seed, &drawn, out);
    }
    for (int out = 2; out < 1 + length; out++)
        if (below(seed, &drawn, 2))
            to->steps[to->count++] = (chain_step){.loop = LOOP_DISCARD, .out = out};
}

static chain chain_of(const bench_job *job, int kind)
{
    const int n = (int)(kind == CG || kind >= RANDOM ? job_size(job, 256, 0, 12) : job_size(job, 384, 384, 14));
    chain all = {.nx = n, .ny = n, .nz = n, .rounds = 1};
    if (kind == STAGE) {
        ADD_STEPS(&all, {LOOP_star, 2, 0, 0, 0, 0.1}, {LOOP_blend, 3, 0, 2, 0, 0.5}, {LOOP_triple, 4, 3, 2, 1, 0.2},
                  {LOOP_blend, 5, 4, 3, 0, 0.3});
    } else if (kind == FLUXES) {
        all = (chain){
            .nx = (int)job_size(job, 8192, 8192, 70), .ny = (int)job_size(job, 4096, 4096, 20), .nz = 3, .rounds = 1};
        ADD_STEPS(&all, {LOOP_x_fluxes, 1, 0, 0, 0, 0}, {LOOP_y_fluxes, 2, 0, 0, 0, 0}, {LOOP_update, 3, 0, 1, 2, 1e-3},
                  {LOOP_DISCARD, 1, 0, 0, 0, 0}, {LOOP_DISCARD, 2, 0, 0, 0, 0});
    } else if (kind == STEPS) {
        ADD_STEPS(&all, {LOOP_star, 1, 0, 0, 0, 0.1}, {LOOP_star, 2, 1, 1, 1, 0.1}, {LOOP_DISCARD, 1, 0, 0, 0, 0});
    } else if (kind == CG) {
        /* From p, x and r in 0 to 2, with q in 3 and the scalars in 4 and 7. */
        ADD_STEPS(&all, {LOOP_star, 3, 0, 0, 0, -1}, {LOOP_DOT, 4, 0, 3, 0, 0}, {LOOP_along, 5, 1, 0, 4, 1e6},
                  {LOOP_along, 6, 2, 3, 4, -1e6}, {LOOP_DOT, 7, 6, 6, 0, 0}, {LOOP_along, 8, 6, 0, 7, 1e6});
    } else if (kind < RANDOM) {
        all = (chain){.nx = 130, .ny = 130, .nz = 1, .rounds = (int)job_size(job, 200, 0, 2), .count = CHAIN_STEPS};
        for (int i = 0, from = 0; i < CHAIN_STEPS; i += 2, from = all.steps[i - 1].out) {
            all.steps[i] = (chain_step){LOOP_spread, 2, from, from, from, 0};
            all.steps[i + 1] = (chain_step){LOOP_advance, i + 2 == CHAIN_STEPS ? 1 : 3 + i / 2 % 2, from, 2, 2, 1e-3};
        }
    } else {
        draw_chain(&all, kind);
    }
    return all;
}

static bool is_scalar(const chain *all, int array)
{
    for (int i = 0; i < all->count; i++)
        if (all->steps[i].loop == LOOP_DOT && all->steps[i].out == array)
            return true;
    return false;
}

/* That of the last loop, in the last round. */
static int output_of(const chain *all)
{
    int last = all->count - 1;
    while (all->steps[last].loop == LOOP_DISCARD)
        last--;
    return chain_array(all->steps[last].out, all->rounds - 1);
}

static void reset(bench_job *job, side *s, const double *values)
{
    const chain *all = s->all;
    int count = 0;
    for (int i = 0; i < all->count; i++)
        count = all->steps[i].out < count ? count : all->steps[i].out + 1;
    for (int k = 0; k < count && job_sound(job); k++) {
        const hp_shape shape = is_scalar(all, k) ? hp_shape_of(1, 1, 1) : hp_shape_of(all->nx, all->ny, all->nz);
        if (s->arrays[k] ||
            job_try(job, hp_buffer_create_typed(job->queue, hp_type_of(double), shape, NULL, &s->arrays[k])))
            job_try(job, hp_buffer_write(job->queue, s->arrays[k], 0, hp_buffer_bytes(s->arrays[k]), values + k));
        s->with_pointers.arrays[k] = s->baseline ? hp_buffer_pointer(s->arrays[k]) : NULL;
    }
}

static hp_status take_step(hp_queue *queue, const side *s, const chain_step *step, int round)
{
#define KERNEL_OF(name, ...) &chain_##name,
    static const hp_kernel *const kernels[] = {BOX_LOOPS(KERNEL_OF) PLANE_LOOPS(KERNEL_OF)};
    const chain *all = s->all;
    const int rim = chain_rim(step->loop);
    const hp_range range = step->loop < LOOP_x_fluxes || step->loop == LOOP_DOT
                               ? hp_between(1, all->nx - 1, 1, all->ny - 1, 1, all->nz - 1)
                               : hp_between(1, all->nx - rim, 1, all->ny - rim);
    hp_buffer *out = s->arrays[chain_array(step->out, round)], *a = s->arrays[chain_array(step->a, round)],
              *b = s->arrays[chain_array(step->b, round)];
    if (step->loop >= LOOP_DOT)
        return step->loop == LOOP_DOT ? hp_launch(queue, &chain_dot, range, out, a, b) : hp_buffer_discard(queue, out);
    const hp_kernel *kernel = !s->is_bare                 ? kernels[step->loop]
                              : step->loop == LOOP_spread ? &bare_spread
                                                          : &bare_advance;
    return hp_launch(queue, kernel, range, out, a, b, s->arrays[chain_array(step->d, round)],
                     chain_number(step, round));
}

static void run(bench_job *job, side *s, bool in_batches)
{
    const char *problem = s->baseline ? s->baseline(&s->call) : NULL;
    if (problem)
        job_fail(job, "the baseline: %s", problem);
    for (int round = 0; round < s->all->rounds && !s->baseline && job_sound(job); round++) {
        job_try(job, in_batches ? hp_queue_begin_batch(job->queue) : HP_OK);
        for (int i = 0; i < s->all->count; i++)
            job_try(job, take_step(job->queue, s, &s->all->steps[i], round));
        job_try(job, in_batches ? hp_queue_end_batch(job->queue) : HP_OK);
    }
}

/* From fresh arrays. `values` is also room for the two results. */
static void compare(bench_job *job, side *sides, double *values, size_t count)
{
    for (int k = 0; k < SIDES; k++)
        reset(job, &sides[k], values);
    for (int k = 0; k < SIDES && job_sound(job); k++) {
        run(job, &sides[k], k == 0);
        job_try(job, hp_buffer_read(job->queue, sides[k].arrays[output_of(sides[k].all)], 0, count * sizeof *values,
                                    values + (size_t)k * count));
    }
    for (size_t i = 0; i < count && job_sound(job); i++)
        if (!(fabs(values[i] - values[count + i]) <= 1e-9 * (1 + fabs(values[i]))))
            job_fail(job, "element %zu is %.17g in a batch, and %.17g apart", i, values[i], values[count + i]);
}

static void time_sides(bench_job *job, side *sides, bench_result *result)
{
    const bool on_device = job_on_gpu(job) && sides->all->rounds == 1;
    const int rounds = job->settings->rounds ? job->settings->rounds : 11;
    double samples[SIDES][MAX_ROUNDS];
    for (int round = 0; round < rounds && job_sound(job); round++)
        for (int i = 0; i < SIDES; i++) {
            const int k = (round + i) % SIDES;
            if (on_device || !round)
                run(job, &sides[k], k == 0);
            job_try(job, on_device ? HP_OK : hp_queue_wait(job->queue));
            bench_clock clock = clock_start(job, on_device);
            run(job, &sides[k], k == 0);
            samples[k][round] = clock_stop(job, &clock);
        }
    for (int k = 0; k < SIDES && job_sound(job); k++)
        result->seconds[k] = median(samples[k], rounds);
}

/* Where there is no baseline, the same launches with no batch stand in. */
static void measure_chain(bench_job *job, const bench_row *row, int kind, bench_result *result)
{
    const chain all = chain_of(job, kind);
    const size_t count = (size_t)all.nx * (size_t)all.ny * (size_t)all.nz;
    side sides[SIDES] = {{.all = &all, .is_bare = kind == SMALL}, {.all = &all, .with_pointers = all}};
    double *values = malloc((2 * count + CHAIN_ARRAYS) * sizeof *values);
    if (!values) {
        job_fail(job, "out of memory");
        return;
    }
#pragma omp parallel for
    for (size_t i = 0; i < count + CHAIN_ARRAYS; i++)
        values[i] = random_double(0, (int64_t)i);
    if (row->baseline.module)
        sides[1].baseline = find_baseline(job, &row->baseline, result->no_baseline, sizeof result->no_baseline);
    sides[1].call = (baseline_call){.stream = hp_queue_native(job->queue), .state = &sides[1].with_pointers};
    for (int k = 0; k < SIDES; k++)
        reset(job, &sides[k], values);
    time_sides(job, sides, result);
    compare(job, sides, values, count);
    result->seconds[1] = row->baseline.module && !sides[1].baseline ? 0 : result->seconds[1];
    for (int k = 0; k < SIDES * CHAIN_ARRAYS; k++)
        hp_buffer_destroy(sides[k % SIDES].arrays[k / SIDES]);
    free(values);
}

static void measure_named(bench_job *job, const bench_row *row, bench_result *result)
{
    measure_chain(job, row, row->hipar.kind, result);
}

static void measure_random(bench_job *job, const bench_row *row, bench_result *result)
{
    static char note[128];
    const int count = (int)job_size(job, 16, 0, 1);
    double logarithms = 0, best = INFINITY;
    int worst = 0;
    for (int seed = RANDOM; seed < RANDOM + count && job_sound(job); seed++) {
        bench_result own = {0};
        measure_chain(job, row, seed, &own);
        const double ratio = own.seconds[0] / own.seconds[1];
        if (job->settings->verbose)
            printf("  chain%d %.4f %.4f %.3f\n", seed, 1e3 * own.seconds[0], 1e3 * own.seconds[1], ratio);
        if (!worst || ratio > result->seconds[0] / result->seconds[1])
            *result = own, worst = seed;
        logarithms += log(ratio), best = fmin(best, ratio);
    }
    snprintf(note, sizeof note, "the worst of %d is chain%d, the geometric mean %.3f, and the best %.3f", count, worst,
             exp(logarithms / count), best);
    job->note = note;
}

/* clang-format off */
#define CHAIN(which) NULL, {.measure = measure_named, .kind = (which)}
/* clang-format on */
#define PLAIN_HIP AGAINST("plain HIP, apart", TWINS, chain)

const bench_row batch_rows[] = {
    {"batch_stage", 0.60, CHAIN(STAGE), PLAIN_HIP},
    {"batch_fluxes", 0.50, CHAIN(FLUXES), PLAIN_HIP},
    {"batch_steps", 0.75, CHAIN(STEPS), PLAIN_HIP},
    {"batch_cg", 0.85, CHAIN(CG), PLAIN_HIP},
    {"batch_small", 0.50, CHAIN(SMALL), PLAIN_HIP},
    {"batch_small_fused", 0, CHAIN(SMALL_FUSED), PLAIN_HIP},
    {"batch_worst", 1.03, NULL, {.measure = measure_random}, {.label = "no batch"}},
    {"cpu_batch_stage", 0.65, CHAIN(STAGE), LOOP(chain)},
    {"cpu_batch_fluxes", 0.65, CHAIN(FLUXES), LOOP(chain)},
    {"cpu_batch_steps", 0, CHAIN(STEPS), LOOP(chain)},
    {0},
};
