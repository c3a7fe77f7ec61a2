/* Reductions into arrays. */
#include "kernels/particles.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(column_sums);
HP_DECLARE_KERNEL(fold_numbers);
HP_DECLARE_KERNEL(fold_flags);
HP_DECLARE_KERNEL(fold_pairs);
HP_DECLARE_KERNEL(count_in_groups);
HP_DECLARE_KERNEL(count_by_bytes);
HP_DECLARE_KERNEL(join_in_waves);

KERNEL_TEST(tallies, may_outgrow_local_memory_and_fold_in_what_was_there)
{
    static const int lengths[] = {1, 181, 6145, 20000};
    for (int k = 0; k < COUNT_OF(lengths); k++) {
        const int rows = k < 2 ? 100 : (int)size_for(queue, 3, 100, 100);
        const guarded sums = guard_zeros(queue, lengths[k] * sizeof(double));
        for (int run = 1; run <= 2; run++) {
            CHECK_OK(hp_launch(queue, &column_sums, hp_elements(lengths[k], rows), sums.buffer));
            CHECK_OK(hp_launch(queue, &column_sums, hp_elements(lengths[k], 0), sums.buffer));
            const double *got = unguard(queue, sums);
            for (int j = 0; j < lengths[k]; j++)
                CHECK_EQ(got[j], run * (rows * (rows - 1) / 2 + rows * j));
        }
    }
}

static void check_numbers(hp_queue *queue, int64_t n, int run, int64_t length)
{
    test_context("%ld terms in runs of %d, into %ld", n, run, length);
    int64_t *const sums = test_alloc(length * sizeof *sums);
    int *const lows = test_alloc(length * sizeof *lows);
    float *const highs = test_alloc(length * sizeof *highs);
    double *const waves = test_alloc(2 * length * sizeof *waves);
    for (int64_t i = 0; i < length; i++)
        sums[i] = lows[i] = term_of(-i), highs[i] = (float)lows[i], waves[2 * i] = lows[i];
    const guarded outputs[] = {guard(queue, 8 * length, sums), guard(queue, 4 * length, lows),
                               guard(queue, 4 * length, highs), guard(queue, 16 * length, waves)};
    CHECK_OK(hp_launch(queue, &fold_numbers, hp_elements(n), outputs[0].buffer, outputs[1].buffer, outputs[2].buffer,
                       outputs[3].buffer, run, length));
    for (int64_t i = 0; i < n; i++) {
        const int64_t at = target_of(i, run, length);
        sums[at] += term_of(i), waves[2 * at] += term_of(i), waves[2 * at + 1]++;
        lows[at] = hp_min(lows[at], term_of(i));
        highs[at] = i % 3 ? hp_max(highs[at], (float)term_of(i)) : highs[at];
    }
    const void *const wanted[] = {sums, lows, highs, waves};
    for (int i = 0; i < COUNT_OF(outputs); i++)
        CHECK(!memcmp(unguard(queue, outputs[i]), wanted[i], outputs[i].bytes));
}

KERNEL_TEST(tallies, agree_with_a_serial_loop)
{
    static const int lengths[] = {1, 7, 300, 1000, 40000}, runs[] = {1, 5, 100, INT32_MAX};
    for (int k = 0; k < COUNT_OF(lengths); k++)
        for (int r = 0; r < COUNT_OF(runs); r++)
            check_numbers(queue, test_random_in(1, (k + r) % 2 ? 500 : size_for(queue, 6000, 200000, 2000000)), runs[r],
                          lengths[k]);
}

KERNEL_TEST(tallies, take_flags_and_nans)
{
    for (int length = 3; length <= 30000; length *= 10000) {
        int *const flags = test_alloc(length * sizeof *flags);
        const guarded some = guard(queue, length * sizeof *flags, flags);
        flags[0] = flags[1] = flags[2] = 1;
        const guarded every = guard(queue, length * sizeof *flags, flags);
        const guarded lows = guard_zeros(queue, length * sizeof(double)),
                      highs = guard_zeros(queue, length * sizeof(double));
        CHECK_OK(
            hp_launch(queue, &fold_flags, hp_between(-6, 900), some.buffer, every.buffer, lows.buffer, highs.buffer));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "outside its buffer");
        const int *any = unguard(queue, some), *all = unguard(queue, every);
        const double *low = unguard(queue, lows), *high = unguard(queue, highs);
        CHECK_ARRAY_EQ(any, ((int[]){0, 1, 0}), 3);
        CHECK_ARRAY_EQ(all, ((int[]){1, 1, 0}), 3);
        CHECK(isnan(low[0]) == isnan(hp_nanmin(1.0, (double)NAN)) && isnan(high[0]) == isnan(low[0]));
        CHECK(low[1] == 0 && high[1] == 898 && high[2] == 899);
    }
}

KERNEL_TEST(tallies, find_where_the_extremes_are)
{
    for (int run = 1; run < 1000000; run *= 50) {
        const int64_t n = size_for(queue, 3000, 300000, 300000);
        hp_indexed_float lows[9] = {{0}};
        hp_indexed_int64 highs[9] = {{0}};
        const guarded low = guard(queue, sizeof lows, lows), high = guard(queue, sizeof highs, highs);
        CHECK_OK(hp_launch(queue, &fold_pairs, hp_elements(n), low.buffer, high.buffer, run));
        for (int64_t i = 0; i < n; i++) {
            const int64_t at = target_of(i, run, 9);
            lows[at] = hp_argmin(lows[at], hp_indexed(tied_key(i), -i));
            highs[at] = hp_nanargmax(highs[at], hp_indexed(i / 2, i));
        }
        const hp_indexed_float *got_lows = unguard(queue, low);
        for (int i = 0; i < 9; i++)
            CHECK(got_lows[i].value == lows[i].value && got_lows[i].index == lows[i].index);
        CHECK(!memcmp(unguard(queue, high), highs, sizeof highs));
    }
}

KERNEL_TEST(tallies, index_a_shaped_array_from_phases_and_stay_inside_it)
{
    hp_shape shape = hp_shape_between(-2, 3, 1, 4);
    shape.row_bytes = 6 * sizeof(float);
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const int shift = i % 3 == 2, turns = i % 2 ? 1 : (int)size_for(queue, 40, 4000, 40000);
        const guarded memory = guard_zeros(queue, 18 * sizeof(float)), items = guard(queue, sizeof(int), NULL);
        CHECK_OK(LAUNCH_AS(awkward_shape(queue, &count_in_groups, i), queue, &count_in_groups, hp_elements(15 * turns),
                           shaped_view(memory, sizeof(float), shape), items.buffer, hp_arg_local(1), shift));
        if (shift)
            CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "'counts' is outside its buffer");
        const float *counts = unguard(queue, memory);
        for (int cell = 0; cell < 18; cell++)
            CHECK_EQ(counts[cell], cell % 6 < shift || cell % 6 == 5 ? 0 : turns);
        CHECK_EQ(*(int *)unguard(queue, items), 15 * turns);
    }
}

KERNEL_TEST(tallies, lose_no_term_in_joining_a_waves)
{
    for (int run = 1; run < 200; run += run / 2 + 1) {
        const guarded sums = guard_zeros(queue, 16 * sizeof(int));
        int wanted[16] = {0};
        for (int i = 0; i < 128; i++)
            wanted[target_of(i, run, 16)] += term_of(i);
        CHECK_OK(hp_launch(queue, &join_in_waves, hp_groups(1), sums.buffer, run));
        CHECK(!memcmp(unguard(queue, sums), wanted, sizeof wanted));
    }
}

TEST_ON("amd,nvidia", tallies, count_past_32_bits)
{
    skip_if_small(queue);
    const guarded counts = guard_zeros(queue, 2 * sizeof(int64_t));
    CHECK_OK(hp_launch(queue, &count_by_bytes, hp_elements((INT64_C(1) << 32) + 77), counts.buffer));
    CHECK(!memcmp(unguard(queue, counts), (int64_t[]){INT64_C(1) << 32, 77}, 16));
}
