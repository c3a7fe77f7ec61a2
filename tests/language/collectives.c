/* Reductions, scans, broadcasts, votes and ragged phases of a group, against serial loops. */
#include "kernels/collectives.h"
#include "support.h"

HP_DECLARE_KERNEL(fold_in_any_shape);
HP_DECLARE_KERNEL(fold_in_96);
HP_DECLARE_KERNEL(fold_back_to_back);
HP_DECLARE_KERNEL(sum_reals);
HP_DECLARE_KERNEL(scan_in_any_shape);
HP_DECLARE_KERNEL(scan_in_128);
HP_DECLARE_KERNEL(broadcast_each);
HP_DECLARE_KERNEL(share_spans);

typedef void size_check(hp_queue *queue, const hp_kernel *kernel, group_shape shape, int groups, int n);

/* Runs `check` on an open and a fixed kernel, with ranges that are empty, short, exact, one over and long. */
static void at_awkward_sizes(hp_queue *queue, size_check *check, const hp_kernel *open, const hp_kernel *fixed)
{
    for (int i = 0; i <= AWKWARD_SHAPES; i++) {
        const hp_kernel *kernel = i < AWKWARD_SHAPES ? open : fixed;
        const group_shape shape = kernel == open ? awkward_shape(queue, kernel, i) : default_shape(queue, kernel);
        const int longest = (int)size_for(queue, 600, 3000, 3000);
        const int sizes[] = {shape.items + 1, 100, 0, 1, shape.items, (int)test_random_in(2, longest)};
        const int tries = shape.items > 200 ? (int)size_for(queue, 1, 6, 6) : 6;
        for (int j = 0; j < tries; j++) {
            test_context("%d values on %d x %d x %d items", sizes[j], shape.x, shape.y, shape.z);
            check(queue, kernel, shape, (int)size_for(queue, j == 1 ? 2 : 1, 3, 3), sizes[j]);
        }
    }
}

static folds fold_serially(const int *values, int n, int items)
{
    folds f = {.turned = {(float)n, 1},
               .lowest = {INT_MAX, -1},
               .highest = {-DBL_MAX, -1},
               .merged = no_record(),
               .sum = 1000,
               .low = INT_MAX,
               .ids = items * (items - 1) / 2,
               .high = -INFINITY,
               .short_count = (uint16_t)n,
               .byte_count = (uint8_t)n,
               .all = true};
    for (int i = 0; i < n; i++) {
        const int value = values[i];
        if (value < f.lowest.value)
            f.lowest = (hp_indexed_int){value, i};
        if (value > f.highest.value)
            f.highest = (hp_indexed_double){value, i};
        f.turned.im += (float)value;
        f.merged = merge(f.merged, record_of(value));
        f.sum += value * (int64_t)INT_MAX;
        f.low = f.lowest.value;
        f.high = (float)f.highest.value / 2;
        f.any |= value == 0;
        f.all &= value != 1;
    }
    return f;
}

static void check_folds(hp_queue *queue, const hp_kernel *kernel, group_shape shape, int groups, int n)
{
    /* Some rounds are all of one sign, where an identity of zero would win. The extremes repeat, so ties arise. */
    const int centre = 150 * (int)test_random_in(-1, 1);
    int *values = test_alloc(sizeof *values * groups * n);
    for (int i = 0; i < groups * n; i++)
        values[i] = centre + (int)test_random_in(-40, 40);
    hp_buffer *in = test_buffer(queue, sizeof *values * groups * n, values);
    const guarded out = guard(queue, sizeof(folds) * groups * shape.items, NULL);
    CHECK_OK(LAUNCH_AS(shape, queue, kernel, hp_groups(groups), in, out.buffer, n));
    const folds *got = unguard(queue, out);
    for (int group = 0; group < groups; group++) {
        const folds want = fold_serially(values + group * n, n, shape.items);
        for (int item = 0; item < shape.items; item++, got++) {
            CHECK_EQ(got->sum, want.sum);
            CHECK_EQ(got->low, want.low);
            CHECK_EQ(got->high, want.high);
            CHECK_EQ(got->ids, want.ids);
            CHECK_EQ(got->lowest.value, want.lowest.value);
            CHECK_EQ(got->lowest.index, want.lowest.index);
            CHECK_EQ(got->highest.value, want.highest.value);
            CHECK_EQ(got->highest.index, want.highest.index);
            CHECK_EQ(got->any, want.any);
            CHECK_EQ(got->all, want.all);
            CHECK_EQ(got->byte_count, want.byte_count);
            CHECK_EQ(got->short_count, want.short_count);
            CHECK_EQ(got->turned.re, want.turned.re);
            CHECK_EQ(got->turned.im, want.turned.im);
            CHECK_SAME_RECORD(got->merged, want.merged);
        }
    }
}

KERNEL_TEST(collectives, reduce_with_every_operator_at_any_size)
{
    at_awkward_sizes(queue, check_folds, &fold_in_any_shape, &fold_in_96);
}

KERNEL_TEST(collectives, are_safe_back_to_back)
{
    const int64_t groups = size_for(queue, 4, 10000, 10000);
    const guarded out = guard(queue, groups * 128, NULL);
    CHECK_OK(hp_launch(queue, &fold_back_to_back, hp_groups(groups), out.buffer));
    const uint8_t *right = unguard(queue, out);
    for (int64_t i = 0; i < groups * 128; i++)
        CHECK_EQ(right[i], 1);
}

KERNEL_TEST(collectives, give_every_item_and_group_the_same_bits)
{
    const int n = (int)size_for(queue, 1500, 20000, 20000), groups = (int)size_for(queue, 2, 8, 20);
    const double *values = mixed_magnitudes(n);
    long double sum = 0, magnitude = 0;
    for (int i = 0; i < n; i++) {
        sum += values[i];
        magnitude += fabs(values[i]);
    }
    hp_buffer *in = test_buffer(queue, n * sizeof *values, values);
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &sum_reals, i);
        const guarded out = guard(queue, sizeof(double) * groups * shape.items, NULL);
        test_context("%d items", shape.items);
        CHECK_OK(LAUNCH_AS(shape, queue, &sum_reals, hp_groups(groups), in, out.buffer, n));
        const double *sums = unguard(queue, out);
        CHECK_NEAR(sums[0], sum, magnitude * 1e-13);
        for (int slot = 0; slot < groups * shape.items; slot++)
            CHECK_EQ(sums[slot], sums[0]);
    }
}

static void check_scans(hp_queue *queue, const hp_kernel *kernel, group_shape shape, int groups, int n)
{
    const int few = hp_min(n, PRIVATE_MAPS), pick = (int)(test_random() % 2 ? test_random_in(0, n) : hp_max(n - 1, 0));
    const guarded all_maps = guard(queue, sizeof(affine) * groups * 3 * n, NULL);
    const guarded out = guard(queue, sizeof(scans) * groups * shape.items, NULL);
    CHECK_OK(LAUNCH_AS(shape, queue, kernel, hp_groups(groups), all_maps.buffer, hp_arg_local(n), out.buffer, n, pick));
    const affine *maps = unguard(queue, all_maps);
    const scans *got = unguard(queue, out);
    for (int group = 0; group < groups; group++, maps += 3 * n) {
        affine total = same_map();
        for (int i = 0; i < n; i++) {
            CHECK_SAME_MAP(maps[n + i], total);
            total = compose(total, map_at(group + i));
            CHECK_SAME_MAP(maps[i], total);
            if (i < few)
                CHECK_SAME_MAP(maps[2 * n + i], total);
        }
        for (int item = 0; item < shape.items; item++, got++) {
            CHECK_SAME_MAP(got->global_total, total);
            CHECK_SAME_MAP(got->local_total, total);
            CHECK_SAME_MAP(got->private_total, few ? maps[few - 1] : same_map());
            CHECK_SAME_MAP(got->picked, few ? maps[pick % few] : same_map());
            CHECK_EQ(got->ones_before, item);
            CHECK_EQ(got->ones, shape.items);
            CHECK_EQ(got->found, pick < n);
            CHECK_EQ(got->below, pick >= n);
        }
    }
}

KERNEL_TEST(collectives, scan_broadcast_and_vote_at_any_size)
{
    at_awkward_sizes(queue, check_scans, &scan_in_any_shape, &scan_in_128);
}

KERNEL_TEST(collectives, broadcast_from_each_item_and_no_other)
{
    const guarded out = guard(queue, 100 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &broadcast_each, hp_groups(1), out.buffer, 100));
    const int *sums = unguard(queue, out);
    for (int i = 0; i < 100; i++)
        CHECK_EQ(sums[i], 99 * 100 * 199 / 6);
    CHECK_OK(hp_launch(queue, &broadcast_each, hp_groups(1), out.buffer, 101));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "collectives.c:", "'square' has no such item");
}

/* Most spans are empty or short, some end before they start, and one in each group is long. */
static void check_spans(hp_queue *queue, group_shape shape, int n, int longest)
{
    enum { GROUPS = 2 };
    const int64_t origin = test_random() % 2 ? 5000000000 : -20, long_one = test_random_in(0, hp_max(n - 1, 0));
    int64_t *firsts = test_alloc(sizeof(int64_t) * GROUPS * n), *ends = test_alloc(sizeof(int64_t) * GROUPS * n);
    int64_t entries = 0, sums[GROUPS] = {0};
    for (int i = 0; i < GROUPS * n; i++) {
        const int64_t length = i % n == long_one ? longest : longest ? test_random_in(-3, 4) : 0;
        firsts[i] = origin + entries;
        ends[i] = firsts[i] + length;
        entries += hp_max(length, 0) + i % 2;
    }
    int *expected = test_alloc(entries * sizeof *expected);
    for (int i = 0; i < GROUPS * n; i++)
        for (int64_t k = firsts[i]; k < ends[i]; k++)
            sums[i / n] += expected[k - origin] = k % 5 ? i % n + 1 : 0;

    const guarded marks = guard_zeros(queue, entries * sizeof(int)), out = guard(queue, sizeof sums, NULL);
    test_context("%d spans, the longest of %d, on %d items", n, longest, shape.items);
    CHECK_OK(LAUNCH_AS(shape, queue, &share_spans, hp_groups(GROUPS),
                       test_buffer(queue, sizeof(int64_t) * GROUPS * n, firsts),
                       test_buffer(queue, sizeof(int64_t) * GROUPS * n, ends), marks.buffer, out.buffer, n, origin));
    const int *got = unguard(queue, marks);
    const int64_t *got_sums = unguard(queue, out);
    CHECK_ARRAY_EQ(got, expected, entries);
    CHECK_ARRAY_EQ(got_sums, sums, GROUPS);
}

KERNEL_TEST(collectives, share_spans_of_any_lengths)
{
    const int longest = (int)size_for(queue, 300, 20000, 20000);
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &share_spans, i);
        check_spans(queue, shape, shape.items + 1, longest);
        if (shape.items > size_for(queue, 200, 1000, 1000))
            continue;
        check_spans(queue, shape, (int)test_random_in(2, size_for(queue, 300, 3000, 3000)), 9);
        check_spans(queue, shape, 1, longest);
        check_spans(queue, shape, 40, 0);
        check_spans(queue, shape, 0, 0);
    }
}
