/* Elementwise kernels, and reductions and scans over a whole launch. */
#include "kernels/ranges.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(add_with_hints);
HP_DECLARE_KERNEL(add_aliased);
HP_DECLARE_KERNEL(mark_plane);
HP_DECLARE_KERNEL(mark_volume);
HP_DECLARE_KERNEL(reduce_line);
HP_DECLARE_KERNEL(reduce_volume);
HP_DECLARE_KERNEL(reduce_by_groups);
HP_DECLARE_KERNEL(sum_doubles);
HP_DECLARE_KERNEL(sum_indices);
HP_DECLARE_KERNEL(scan_in_place);
HP_DECLARE_KERNEL(scan_twice);
HP_DECLARE_KERNEL(scan_bytes);
HP_DECLARE_KERNEL(scan_doubles);
HP_DECLARE_KERNEL(scan_widest);

enum { LENGTHS = 8 };

/* Length `index`: empty, tiny, around what one of the kernel's groups covers, and last of about `tiles` times that. */
static int64_t awkward_length(hp_queue *queue, const hp_kernel *kernel, int index, int64_t tiles)
{
    const int64_t tile = kernel_info(queue, kernel).cover[0];
    const int64_t lengths[LENGTHS] = {0, 1, 33, 257, tile - 1, tile, tile + 1, tiles * tile + test_random_in(1, tile)};
    test_context("%ld elements", lengths[index]);
    return lengths[index];
}

KERNEL_TEST(ranges, run_each_element_once_whatever_the_hints)
{
    for (int index = 0; index < LENGTHS; index++) {
        const int64_t n = awkward_length(queue, &add_with_hints, index, size_for(queue, 2, 100, 1500));
        const uint32_t *a = random_bytes(4 * n), *start = random_bytes(4 * n);
        const uint8_t *b = random_bytes(n);
        const size_t skew = index % 4;
        const guarded sums = guard_skewed(queue, 4 * n, start, 4 * skew);
        const guarded lows = guard_skewed(queue, 2 * n, NULL, 2 * skew);
        CHECK_OK(hp_launch(queue, &add_with_hints, hp_elements(n), guard_skewed(queue, 4 * n, a, 12 - 4 * skew).buffer,
                           guard_skewed(queue, n, b, skew).buffer, sums.buffer, lows.buffer));
        const uint32_t *got_sums = unguard(queue, sums);
        const uint16_t *got_lows = unguard(queue, lows);
        for (int64_t i = 0; i < n; i++) {
            CHECK_EQ(got_sums[i], start[i] + a[i] + b[i]);
            CHECK_EQ(got_lows[i], (uint16_t)(a[i] % 2 ? UNTOUCHED_WORD : a[i]));
        }
    }
}

KERNEL_TEST(ranges, see_their_own_writes_through_aliased_arguments)
{
    enum { N = 2500 };
    const uint32_t *start = random_bytes(4 * N);
    const guarded values = guard(queue, 4 * N, start);
    CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(N), values.buffer, values.buffer, values.buffer));
    const uint32_t *got = unguard(queue, values);
    for (int i = 0; i < N; i++)
        CHECK_EQ(got[i], 2 * (start[i] + 1));
}

static void check_marks(hp_queue *queue, const hp_kernel *kernel, int64_t nx, int64_t ny, int64_t nz)
{
    const int64_t pitch = nx + 1, words = pitch * ny * nz;
    const guarded cells = guard_zeros(queue, 4 * words);
    test_context("%ld x %ld x %ld", nx, ny, nz);
    CHECK_OK(hp_launch(queue, kernel, hp_elements(nx, ny, nz),
                       shaped_view(cells, 4, (hp_shape){.nx = nx, .ny = ny, .nz = nz, .row_bytes = 4 * pitch})));
    const uint32_t *got = unguard(queue, cells);
    for (int64_t i = 0; i < words; i++)
        CHECK_EQ(got[i], i % pitch < nx ? noise(i % pitch) + 3 * noise(i / pitch % ny) + 5 * noise(i / pitch / ny) : 0);
}

KERNEL_TEST(ranges, cover_boxes_of_any_proportions)
{
    const int64_t far = size_for(queue, 700, 70001, 70001), side = size_for(queue, 15, 70, 130);
    const int64_t boxes[][3] = {{1, 1, 1},   {0, 3, 3},   {3, 0, 3},   {3, 3, 0},
                                {far, 2, 2}, {1, far, 1}, {3, 1, far}, {256, 3, 3}};
    for (int i = 0; i < COUNT_OF(boxes); i++) {
        check_marks(queue, &mark_plane, boxes[i][0], boxes[i][1] * boxes[i][2], 1);
        check_marks(queue, &mark_volume, boxes[i][0], boxes[i][1], boxes[i][2]);
    }
    for (int round = 0; round < 3; round++) {
        const int64_t nx = test_random_in(1, side), ny = test_random_in(1, side), nz = test_random_in(1, side);
        check_marks(queue, &mark_plane, nx * ny, nz, 1);
        check_marks(queue, &mark_volume, nx, ny, nz);
    }
}

LARGE_TEST(ranges, count_past_32_bits)
{
    skip_if_small(queue);
    const uint64_t n = (1ull << 32) + 4;
    const guarded sum = guard(queue, sizeof(uint64_t), NULL);
    CHECK_OK(hp_launch(queue, &sum_indices, hp_elements(n), sum.buffer));
    CHECK_EQ(*(uint64_t *)unguard(queue, sum), n / 2 * (n - 1));
}

/* ---- Reductions ---- */

static void check_reductions(hp_queue *queue, const hp_kernel *kernel, const hp_launch_options *options, hp_shape box)
{
    const int64_t n = box.nx * box.ny * box.nz, centre = test_random() % 2 ? 1000 : -1000;
    int *values = test_alloc(n * sizeof *values);
    int64_t want_sum = 0;
    float want_low = INFINITY;
    hp_indexed_int want_highest = {INT_MIN, INT64_MAX};
    record want_merged = no_record();
    for (int64_t i = 0; i < n; i++) {
        values[i] = (int)(centre + test_random_in(-900, 900));
        want_sum += values[i];
        want_low = fminf(want_low, (float)values[i]);
        want_highest = values[i] > want_highest.value ? (hp_indexed_int){values[i], i} : want_highest;
        want_merged = merge(want_merged, record_of(values[i]));
    }

    const guarded sum = guard(queue, sizeof(int64_t), NULL), low = guard(queue, sizeof(float), NULL);
    const guarded highest = guard(queue, sizeof(hp_indexed_int), NULL), count = guard(queue, 1, NULL);
    const guarded merged = guard(queue, sizeof(record), NULL);
    CHECK_OK(hp_launch_with(queue, kernel, hp_elements(box.nx, box.ny, box.nz), options, HP_NO_WAIT, NULL,
                            shaped_view(guard(queue, n * sizeof *values, values), sizeof *values, box), sum.buffer,
                            low.buffer, highest.buffer, count.buffer, merged.buffer));
    const hp_indexed_int *got_highest = unguard(queue, highest);
    const record *got_merged = unguard(queue, merged);
    CHECK_EQ(*(int64_t *)unguard(queue, sum), want_sum);
    CHECK_EQ(*(float *)unguard(queue, low), want_low);
    CHECK_EQ(got_highest->value, want_highest.value);
    CHECK_EQ(got_highest->index, want_highest.index);
    CHECK_EQ(*(uint8_t *)unguard(queue, count), (uint8_t)n);
    CHECK_SAME_RECORD(*got_merged, want_merged);
}

KERNEL_TEST(launch_reductions, fold_a_range_of_any_length)
{
    for (int index = 0; index < LENGTHS; index++) {
        const int64_t n = awkward_length(queue, &reduce_line, index, size_for(queue, 3, 100, 1500));
        check_reductions(queue, &reduce_line, NULL, hp_shape_of(n, 1, 1));
    }
    test_context("three dimensions");
    check_reductions(queue, &reduce_volume, NULL, hp_shape_of(37, 5, size_for(queue, 13, 900, 9000)));
    check_reductions(queue, &reduce_volume, NULL, hp_shape_of(1, 300, 2));
    check_reductions(queue, &reduce_volume, NULL, hp_shape_of(4, 4, 0));
}

KERNEL_TEST(launch_reductions, fold_the_phases_of_groups_of_any_shape)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &reduce_by_groups, i);
        test_context("%d items", shape.items);
        check_reductions(queue, &reduce_by_groups, options_for(shape), hp_shape_of(51, 4, shape.items > 200 ? 1 : 2));
    }
    test_context("more groups than workers");
    check_reductions(queue, &reduce_by_groups, options_for(row_of(65)),
                     hp_shape_of(120, size_for(queue, 20, 400, 2000), 3));
    test_context("no groups");
    check_reductions(queue, &reduce_by_groups, NULL, hp_shape_of(0, 1, 1));
}

/* Launches `kernel` again and again for the last `outputs` running sums of doubles. */
static void check_repeats(hp_queue *queue, const hp_kernel *kernel, int64_t n, int64_t outputs, int64_t repeats)
{
    const double *values = mixed_magnitudes(n);
    hp_buffer *in = test_buffer(queue, n * sizeof *values, values);
    const guarded out = guard(queue, outputs * sizeof *values, NULL);
    CHECK_OK(hp_launch(queue, kernel, hp_elements(n), in, out.buffer));
    const double *first = unguard(queue, out);
    long double sum = 0, magnitude = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += values[i];
        magnitude += fabs(values[i]);
        if (i >= n - outputs)
            CHECK_NEAR(first[i - (n - outputs)], sum, magnitude * 1e-13);
    }
    double *again = test_alloc(out.bytes);
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        CHECK_OK(hp_launch(queue, kernel, hp_elements(n), in, out.buffer));
        CHECK_OK(hp_buffer_read(queue, out.buffer, 0, out.bytes, again));
        if (memcmp(again, first, out.bytes) != 0)
            CHECK_ARRAY_EQ(again, first, outputs);
    }
}

KERNEL_TEST(launch_reductions, repeat_to_the_bit)
{
    check_repeats(queue, &sum_doubles, size_for(queue, 5000, 1000000, 1000000), 1, size_for(queue, 2, 100, 100));
}

/* ---- Scans. A GPU gets more tiles than it runs at once, so that some look far back. ---- */

KERNEL_TEST(launch_scans, sum_in_place_at_any_length)
{
    for (int index = 0; index < LENGTHS; index++) {
        const int64_t n = awkward_length(queue, &scan_in_place, index, size_for(queue, 3, 50, 1200));
        uint32_t *expected = random_bytes(4 * n);
        const guarded values = guard_skewed(queue, 4 * n, expected, 4 * (index % 3));
        /* Twice with no wait between, since the second launch reuses the first one's scratch. */
        for (int round = 0; round < (index < LENGTHS - 1 ? 1 : 2); round++) {
            CHECK_OK(hp_launch(queue, &scan_in_place, hp_elements(n), values.buffer));
            for (int64_t i = 1; i < n; i++)
                expected[i] += expected[i - 1];
        }
        const uint32_t *got = unguard(queue, values);
        CHECK_ARRAY_EQ(got, expected, n);
    }
}

static void check_two_scans(hp_queue *queue, int64_t nx, int64_t ny)
{
    const int64_t n = nx * ny;
    const guarded maps = guard(queue, n * sizeof(affine), NULL), highs = guard(queue, n * sizeof(int16_t), NULL);
    const guarded visits = guard_zeros(queue, n);
    CHECK_OK(hp_launch(queue, &scan_twice, hp_elements(nx, ny), nx, maps.buffer, highs.buffer, visits.buffer));
    const affine *got_maps = unguard(queue, maps);
    const int16_t *got_highs = unguard(queue, highs);
    const uint8_t *got_visits = unguard(queue, visits);
    affine before = same_map();
    int high = INT16_MIN;
    for (int64_t i = 0; i < n; i++) {
        CHECK_SAME_MAP(got_maps[i], before);
        if (i % 7 != 3) {
            before = compose(before, map_at(i));
            high = hp_max(high, (int16_t)(i / 64 % 30000 - noise(i) % 1000));
        }
        CHECK_EQ(got_highs[i], high);
        CHECK_EQ(got_visits[i], 1);
    }
}

KERNEL_TEST(launch_scans, keep_order_and_run_the_body_once)
{
    for (int index = 0; index < LENGTHS; index++)
        check_two_scans(queue, awkward_length(queue, &scan_twice, index, size_for(queue, 3, 50, 1200)), 1);
    test_context("two dimensions");
    check_two_scans(queue, 37, size_for(queue, 150, 3000, 3000));
    check_two_scans(queue, 1, 300);
}

KERNEL_TEST(launch_scans, take_elements_of_one_byte)
{
    const int64_t n = awkward_length(queue, &scan_bytes, LENGTHS - 1, size_for(queue, 1, 20, 100));
    const uint8_t *start = random_bytes(n);
    const guarded values = guard_skewed(queue, n, start, 3);
    CHECK_OK(hp_launch(queue, &scan_bytes, hp_elements(n), values.buffer));
    const uint8_t *got = unguard(queue, values);
    uint8_t before = 0;
    for (int64_t i = 0; i < n; before += start[i++])
        CHECK_EQ(got[i], before);
}

KERNEL_TEST(launch_scans, take_elements_of_64_bytes)
{
    const int64_t n = awkward_length(queue, &scan_widest, LENGTHS - 1, size_for(queue, 3, 20, 300));
    affine *maps = test_alloc(n * sizeof(eight_maps));
    for (int64_t i = 0; i < 8 * n; i++)
        maps[i] = map_at(i);
    const guarded values = guard(queue, n * sizeof(eight_maps), maps);
    CHECK_OK(hp_launch(queue, &scan_widest, hp_elements(n), values.buffer));
    const affine *got = unguard(queue, values);
    for (int64_t i = 0; i < 8 * n; i++) {
        maps[i] = compose(i < 8 ? same_map() : maps[i - 8], maps[i]);
        CHECK_SAME_MAP(got[i], maps[i]);
    }
}

KERNEL_TEST(launch_scans, repeat_to_the_bit)
{
    const int64_t n = size_for(queue, 9000, 200000, 2000000);
    check_repeats(queue, &scan_doubles, n, n, size_for(queue, 1, 5, 10));
}
