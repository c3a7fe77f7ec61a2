/* Random chains of loops, with a batch and without. */
#include "support.h"

#include <stdlib.h>

HP_DECLARE_KERNEL(mixes);
HP_DECLARE_KERNEL(updates);
HP_DECLARE_KERNEL(eastward);
HP_DECLARE_KERNEL(southward);
HP_DECLARE_KERNEL(crosses);
HP_DECLARE_KERNEL(picks);
HP_DECLARE_KERNEL(staggers);
HP_DECLARE_KERNEL(turns);
HP_DECLARE_KERNEL(dots);

enum { ARRAYS = 6, STEPS = 8, GHOSTS = 3 };
enum { LAUNCH, REDUCE, DISCARD, FILL_GHOSTS };

typedef struct step {
    int kind, out, a, b;
    const hp_kernel *kernel;
    bool through_view;
    int64_t bounds[4];
} step;

typedef struct world {
    hp_buffer *arrays[ARRAYS], *shifted[ARRAYS], *sum, *most;
} world;

static int64_t nx, ny;

static world new_world(hp_queue *queue)
{
    world w = {.sum = test_buffer(queue, sizeof(double), NULL), .most = test_buffer(queue, sizeof(double), NULL)};
    for (int k = 0; k < ARRAYS; k++) {
        CHECK_OK(hp_buffer_create_typed(queue, hp_type_of(double),
                                        hp_shape_between(-GHOSTS, nx + GHOSTS, -GHOSTS, ny + GHOSTS), NULL,
                                        &w.arrays[k]));
        CHECK_OK(hp_buffer_view_box_as(test_keep(w.arrays[k]),
                                       hp_box_between(1 - GHOSTS, nx + GHOSTS, -GHOSTS, ny + GHOSTS),
                                       hp_box_between(-GHOSTS, nx + GHOSTS - 1, -GHOSTS, ny + GHOSTS), &w.shifted[k]));
        test_keep(w.shifted[k]);
    }
    return w;
}

static void refill(hp_queue *queue, const world *w, int round)
{
    const size_t bytes = hp_buffer_bytes(w->arrays[0]);
    double *values = test_alloc(bytes);
    for (int k = 0; k < ARRAYS; k++) {
        for (size_t i = 0; i < bytes / sizeof *values; i++)
            values[i] = (double)((i * i + 31 * i * (size_t)k + (size_t)round) % 1009) / 1009;
        CHECK_OK(hp_buffer_write(queue, w->arrays[k], 0, bytes, values));
    }
}

static int any_live(const bool *is_gone, int other)
{
    for (;;) {
        const int k = (int)test_random_in(0, ARRAYS - 1);
        if (!is_gone[k] && k != other)
            return k;
    }
}

/* A step tends to read what the last one wrote. */
static void choose_steps(step *steps, bool *is_gone)
{
    static const hp_kernel *const kernels[] = {&mixes,   &mixes,   &updates, &eastward, &southward,
                                               &crosses, &crosses, &picks,   &staggers, &turns};
    const bool are_equal = test_random_in(0, 1);
    for (int i = 0, last = 0, read = 1, gone = 0; i < STEPS; i++) {
        const int dice = (int)test_random_in(0, 15);
        step *s = &steps[i];
        s->kind = dice < 4 && gone < ARRAYS - 3 && !is_gone[read] && read != last ? DISCARD
                  : dice == 4                                                     ? REDUCE
                  : dice == 5                                                     ? FILL_GHOSTS
                                                                                  : LAUNCH;
        s->a = test_random_in(0, 3) ? last : any_live(is_gone, -1);
        s->out = s->kind == DISCARD ? read : any_live(is_gone, s->a);
        s->b = any_live(is_gone, s->out);
        s->kernel = kernels[test_random_in(0, sizeof kernels / sizeof(const hp_kernel *) - 1)];
        s->through_view = test_random_in(0, 11) == 0;
        for (int k = 0; k < 4; k++)
            s->bounds[k] = (k % 2 ? k == 1 ? nx : ny : 0) + (are_equal ? 0 : test_random_in(-1, 1));
        if (s->kind == LAUNCH)
            last = s->out, read = s->a;
        if (s->kind == DISCARD)
            is_gone[s->out] = true, gone++;
    }
}

static void take_step(hp_queue *queue, const world *w, const step *s, double c)
{
    const hp_range range = hp_between(s->bounds[0], s->bounds[1], s->bounds[2], s->bounds[3]);
    hp_buffer *out = w->arrays[s->out], *a = w->arrays[s->a], *b = (s->through_view ? w->shifted : w->arrays)[s->b];
    CHECK_OK(s->kind == LAUNCH   ? hp_launch(queue, s->kernel, range, out, a, b, c)
             : s->kind == REDUCE ? hp_launch(queue, &dots, range, a, b, w->sum, w->most)
             : s->kind == DISCARD
                 ? hp_buffer_discard(queue, out)
                 : hp_ghosts_fill(queue, a, hp_box_between(0, nx, 0, ny), &(hp_faces){.all.rule = HP_GHOSTS_PERIODIC}));
}

static double *reals_in(hp_queue *queue, hp_buffer *buffer)
{
    return test_read(queue, buffer, hp_buffer_bytes(buffer));
}

static void check_chain(hp_queue *queue, int rounds)
{
    step steps[STEPS];
    bool is_gone[ARRAYS] = {0};
    nx = test_random_in(40, 70), ny = test_random_in(15, 35);
    choose_steps(steps, is_gone);
    const world apart = new_world(queue), batched = new_world(queue);
    for (int round = 0; round < rounds; round++) {
        refill(queue, &apart, round), refill(queue, &batched, round);
        for (int i = 0; i < STEPS; i++)
            take_step(queue, &apart, &steps[i], 0.1 * (i + round));
        IN_A_BATCH(queue)
            for (int i = 0; i < STEPS; i++)
                take_step(queue, &batched, &steps[i], 0.1 * (i + round));
        for (int k = 0; k < ARRAYS; k++) {
            const double *got = is_gone[k] ? NULL : reals_in(queue, batched.arrays[k]),
                         *wanted = got ? reals_in(queue, apart.arrays[k]) : NULL;
            CHECK_ARRAY_EQ(got, wanted, got ? hp_buffer_count(apart.arrays[k]) : 0);
        }
        CHECK_NEAR(*reals_in(queue, batched.sum), *reals_in(queue, apart.sum), 1e-7);
        CHECK_EQ(*reals_in(queue, batched.most), *reals_in(queue, apart.most));
    }
}

/* Each chain compiles a kernel or two. A card has the time for more rounds, which go out as graphs. */
TEST_ON_DEVICES(chains, equal_the_loops_apart)
{
    const char *asked = getenv("HIPAR_TEST_CHAINS");
    const long count = asked ? strtol(asked, NULL, 10) : 3;
    for (long chain = 0; chain < count; chain++) {
        test_context("chain %ld", chain);
        check_chain(queue, strncmp(device, "nvidia", 6) == 0 ? 4 : 1);
    }
    CHECK(info_of(queue).fused >= (uint64_t)count);
}
