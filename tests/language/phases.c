/* Groups, phases, barriers and private memory. */
#include "kernels/phases.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(locate);
HP_DECLARE_KERNEL(locate_covering);
HP_DECLARE_KERNEL(count_visits);
HP_DECLARE_KERNEL(note_far_groups);
HP_DECLARE_KERNEL(count_wide_bounds);
HP_DECLARE_KERNEL(mix_phases);
HP_DECLARE_KERNEL(reverse_sixteen);
HP_DECLARE_KERNEL(exchange_values);
HP_DECLARE_KERNEL(overwrite_in_kernel);
HP_DECLARE_KERNEL(overwrite_in_function);
HP_DECLARE_KERNEL(group_scope);
HP_DECLARE_KERNEL(use_many_registers);
HP_DECLARE_KERNEL(keep_on_64);
HP_DECLARE_KERNEL(keep_across_forms);

/* A launch's geometry along each axis. */
typedef struct geometry {
    int size[3], cover[3], elements[3];
} geometry;

static void check_places(hp_queue *queue, const hp_kernel *kernel, hp_range range, const hp_launch_options *options,
                         geometry want)
{
    int count[3], groups = 1, items = 1;
    for (int axis = 0; axis < 3; axis++) {
        count[axis] = (want.elements[axis] + want.cover[axis] - 1) / want.cover[axis];
        groups *= count[axis];
        items *= want.size[axis];
    }
    const guarded out = guard(queue, sizeof(whereabouts) * groups * items, NULL);
    CHECK_OK(hp_launch_with(queue, kernel, range, options, HP_NO_WAIT, NULL, out.buffer));
    const whereabouts *seen = unguard(queue, out);
    for (int slot = 0; slot < groups * items; slot++, seen++) {
        int group = slot / items, item = slot % items;
        CHECK_EQ(seen->index, item);
        CHECK_EQ(seen->items, items);
        for (int axis = 0; axis < 3; axis++) {
            const int id = group % count[axis], first = id * want.cover[axis];
            CHECK_EQ(seen->id[axis], id);
            CHECK_EQ(seen->count[axis], count[axis]);
            CHECK_EQ(seen->first[axis], first);
            CHECK_EQ(seen->elements[axis], want.elements[axis]);
            CHECK_EQ(seen->size[axis], want.size[axis]);
            CHECK_EQ(seen->extent[axis], hp_min(want.cover[axis], want.elements[axis] - first));
            CHECK_EQ(seen->item[axis], item % want.size[axis]);
            group /= count[axis];
            item /= want.size[axis];
        }
    }
}

KERNEL_TEST(groups, know_their_place_in_any_shape)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape s = awkward_shape(queue, &locate, i);
        const int depth = s.items > 200 ? 1 : 3;
        test_context("shape %d x %d x %d", s.x, s.y, s.z);
        check_places(queue, &locate, hp_elements(s.x + 1, depth * s.y, s.z + depth - 1), options_for(s),
                     (geometry){{s.x, s.y, s.z}, {s.x, s.y, s.z}, {s.x + 1, depth * s.y, s.z + depth - 1}});
    }
    check_places(queue, &locate, hp_groups(4), options_for(row_of(32)),
                 (geometry){{32, 1, 1}, {32, 1, 1}, {128, 1, 1}});
}

KERNEL_TEST(groups, take_the_shape_that_the_library_reports)
{
    const group_shape s = default_shape(queue, &locate);
    check_places(queue, &locate, hp_groups(5), NULL, (geometry){{s.x, s.y, s.z}, {s.x, s.y, s.z}, {5 * s.x, s.y, s.z}});
}

KERNEL_TEST(groups, cover_the_elements_that_they_declare)
{
    check_places(queue, &locate_covering, hp_elements(15, 8, 4), NULL, (geometry){{5, 3, 2}, {7, 4, 3}, {15, 8, 4}});
    check_places(queue, &locate_covering, hp_elements(1), NULL, (geometry){{5, 3, 2}, {7, 4, 3}, {1, 1, 1}});
    check_places(queue, &locate_covering, hp_elements(9, 0), NULL, (geometry){{5, 3, 2}, {7, 4, 3}, {9, 0, 1}});
    check_places(queue, &locate_covering, hp_groups(2, 3), NULL, (geometry){{5, 3, 2}, {7, 4, 3}, {14, 12, 3}});
}

KERNEL_TEST(groups, fit_a_kernel_that_needs_many_registers)
{
    const int64_t sizes[] = {1000, size_for(queue, 1500, 1000000, 100000000)};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const guarded out = guard(queue, 1000 * sizeof(uint32_t), NULL);
        CHECK_OK(hp_launch(queue, &use_many_registers, hp_elements(sizes[i]), out.buffer, 2));
        const uint32_t *got = unguard(queue, out);
        for (int slot = 0; slot < 1000; slot++)
            CHECK_EQ(got[slot], churn(slot, 2));
    }
}

static void check_visits(hp_queue *queue, const hp_launch_options *options, hp_range range, int groups, int nx, int ny,
                         int nz)
{
    const int64_t cells = (int64_t)groups * RANGE_FORMS * hp_max(nx * ny * nz, 0);
    const guarded planes = guard_zeros(queue, cells * sizeof(int));
    CHECK_OK(hp_launch_with(queue, &count_visits, range, options, HP_NO_WAIT, NULL, planes.buffer, nx, ny, nz));
    const int *visits = unguard(queue, planes);
    for (int64_t i = 0; i < cells; i++)
        if (visits[i] != 1)
            FAIL("form %d made %d visits to an item of %d x %d x %d", (int)(i / (nx * ny * nz) % RANGE_FORMS),
                 visits[i], nx, ny, nz);
}

KERNEL_TEST(phases, visit_each_logical_item_once)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &count_visits, i);
        const hp_launch_options *options = options_for(shape);
        test_context("%d items", shape.items);
        check_visits(queue, options, hp_groups(1), 1, shape.items + 1, 1, 1);
        for (int round = 0; round < size_for(queue, 1, 8, 8); round++) {
            const int nx = (int)test_random_in(1, 40), ny = (int)test_random_in(1, 9), nz = (int)test_random_in(1, 4);
            check_visits(queue, options, hp_groups(2), 2, nx, ny, nz);
        }
    }
    check_visits(queue, NULL, hp_groups(5), 5, 100, 1, 1);
}

KERNEL_TEST(phases, of_zero_or_fewer_items_are_empty)
{
    static const int boxes[][3] = {{0, 5, 5}, {5, 0, 5}, {5, 5, 0}, {-1, 5, 5}, {5, -3, 5}, {5, 5, -7}};
    for (int i = 0; i < COUNT_OF(boxes); i++)
        check_visits(queue, options_for(row_of(33)), hp_groups(2), 2, boxes[i][0], boxes[i][1], boxes[i][2]);
}

KERNEL_TEST(phases, may_be_larger_than_any_group)
{
    const int side = (int)size_for(queue, 16, 64, 64);
    check_visits(queue, NULL, hp_groups(1), 1, side, side, side);
    hp_buffer *planes = test_buffer(queue, RANGE_FORMS * sizeof(int), NULL);
    const group_shape cube = {64, 64, 64, 64 * 64 * 64};
    CHECK_STATUS(LAUNCH_AS(cube, queue, &count_visits, hp_groups(1), planes, 1, 1, 1), HP_ERROR_LIMIT, "count_visits",
                 "1024");
}

LARGE_TEST(groups, pass_the_limits_of_a_hardware_grid)
{
    skip_if_small(queue);
    check_visits(queue, options_for(row_of(1)), hp_groups(1, 65537), 65537, 1, 1, 1);
    check_visits(queue, options_for(row_of(1)), hp_groups(1, 1, 65537), 65537, 1, 1, 1);
}

static void check_far_groups(hp_queue *queue, int items, int64_t groups)
{
    const guarded visits = guard_zeros(queue, (groups / FAR_APART + 2) * sizeof(int));
    test_context("%ld groups of %d", groups, items);
    CHECK_OK(LAUNCH_AS(row_of(items), queue, &note_far_groups, hp_groups(groups), visits.buffer));
    const int *got = unguard(queue, visits);
    for (int64_t i = 0; i <= groups / FAR_APART; i++)
        CHECK_EQ(got[i], items);
    CHECK_EQ(got[groups / FAR_APART + 1], 0);
}

LARGE_TEST(groups, pass_32_bits_of_items_and_31_bits_of_groups)
{
    skip_if_small(queue);
    check_far_groups(queue, 1024, (1 << 22) + 1);
    if (device_info(queue)->kind != HP_DEVICE_HOST)
        check_far_groups(queue, 1, (1ll << 31) + 1);
}

KERNEL_TEST(phases, never_cut_a_bound_that_is_too_wide)
{
    const guarded visits = guard_zeros(queue, sizeof(int));
    const uint64_t lines[] = {(uint64_t)INT_MAX + 1, (1ull << 32) + 3, UINT64_MAX};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        CHECK_OK(hp_launch(queue, &count_wide_bounds, hp_groups(1), visits.buffer, lines[i], 0, 0));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "phases.c:", "hp_for_each_64");
    }
    const int64_t sides[] = {65536, 1ll << 32, INT64_MAX};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        CHECK_OK(hp_launch(queue, &count_wide_bounds, hp_groups(1), visits.buffer, 0, sides[i], 0));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "more items than an int");
    }
    CHECK_OK(hp_launch(queue, &count_wide_bounds, hp_groups(1), visits.buffer, 0, 0, 11));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "more items than 10");
    CHECK_OK(hp_launch(queue, &count_wide_bounds, hp_groups(1), visits.buffer, 0, -3, 0));
    CHECK_OK(hp_launch(queue, &count_wide_bounds, hp_groups(1), visits.buffer, 10, 3, 10));
    CHECK_EQ(*(int *)unguard(queue, visits), 29);
}

KERNEL_TEST(phases, mix_with_those_of_a_function)
{
    const guarded cells = guard_zeros(queue, 288 * sizeof(int)), counter = guard_zeros(queue, sizeof(int));
    CHECK_OK(hp_launch(queue, &mix_phases, hp_groups(3), cells.buffer, counter.buffer));
    const int *got = unguard(queue, cells);
    for (int i = 0; i < 288; i++)
        CHECK_EQ(got[i], 11);
    CHECK_EQ(*(int *)unguard(queue, counter), 3);
}

KERNEL_TEST(phases, with_no_wait_end_at_the_next_barrier)
{
    const guarded out = guard(queue, 32 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &reverse_sixteen, hp_groups(1), out.buffer));
    const int *got = unguard(queue, out);
    for (int i = 0; i < 16; i++) {
        CHECK_EQ(got[i], 15 - i);
        CHECK_EQ(got[16 + i], 100 + 2 * (15 - i));
    }
}

static void exchange_serially(uint32_t *values, int n)
{
    uint32_t next[MOST_UPTO];
    for (int step = 0; step < 2 * EXCHANGE_STEPS; step++) {
        for (int i = 0; i < n; i++)
            next[i] = 3 * values[n - 1 - i] + values[(i + 1) % n];
        memcpy(values, next, n * sizeof *values);
    }
}

KERNEL_TEST(phases, publish_local_and_global_writes)
{
    const int groups = (int)size_for(queue, 2, 20, 150);
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &exchange_values, i);
        const int n = 4 * (int)test_random_in(MOST_UPTO / 5, MOST_UPTO / 4);
        const size_t bytes = sizeof(uint32_t) * groups * n;
        uint32_t *expected = random_bytes(bytes);
        const guarded values = guard(queue, bytes, expected), spare = guard(queue, bytes, NULL);
        test_context("%d values on %d items", n, shape.items);
        CHECK_OK(LAUNCH_AS(shape, queue, &exchange_values, hp_groups(groups), values.buffer, spare.buffer, n));
        for (int group = 0; group < groups; group++)
            exchange_serially(expected + group * n, n);
        const uint32_t *got = unguard(queue, values);
        CHECK_ARRAY_EQ(got, expected, groups * n);
    }
}

static void check_overwrites(hp_queue *queue, const hp_kernel *kernel)
{
    const guarded cells = guard_zeros(queue, 257 * sizeof(int)), out = guard(queue, 512 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, kernel, hp_groups(1), cells.buffer, out.buffer));
    const int *seen = unguard(queue, out);
    for (int i = 0; i < 256; i++) {
        CHECK_EQ(seen[i], i ? i + 1000 : 0);
        CHECK_EQ(seen[256 + i], i ? 2 * (i + 1000) : 0);
    }
}

KERNEL_TEST(phases, reload_an_argument_that_another_item_wrote)
{
    check_overwrites(queue, &overwrite_in_kernel);
}

KERNEL_TEST(phases, reload_a_restrict_parameter_that_another_item_wrote)
{
    check_overwrites(queue, &overwrite_in_function);
}

KERNEL_TEST(phases, follow_the_control_flow_of_group_scope)
{
    const int counts[8] = {0, 1, 2, 3, 4, 5, 6, 9}, left[8] = {0, 0, 0, 0, 0, 5, 0, 3};
    const guarded countdown = guard(queue, sizeof counts, counts);
    const guarded out = guard_zeros(queue, sizeof(int) * 8 * 128 * SCOPE_RESULTS);
    CHECK_OK(hp_launch(queue, &group_scope, hp_groups(8), countdown.buffer, out.buffer));
    const int *got = unguard(queue, out), *got_left = unguard(queue, countdown);
    for (int slot = 0; slot < 8 * 128; slot++, got += SCOPE_RESULTS) {
        const int id = slot / 128, x = slot % 128, returned[SCOPE_RESULTS] = {0};
        const int ran[SCOPE_RESULTS] = {128 + id, 5, 6, 1, hp_min(counts[id], 6), 2 - id % 2, x * ((128 + id - x) % 8)};
        test_context("item %d of group %d", x, id);
        CHECK_ARRAY_EQ(got, id == 5 ? returned : ran, SCOPE_RESULTS);
    }
    CHECK_ARRAY_EQ(got_left, left, 8);
}

KERNEL_TEST(private_memory, belongs_to_the_logical_item)
{
    static const int sizes[] = {0, 1, 64, 257, 1000, 1025};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const guarded out = guard(queue, sizes[i] * sizeof(int), NULL);
        CHECK_OK(hp_launch(queue, &keep_on_64, hp_groups(1), out.buffer, sizes[i]));
        const int *got = unguard(queue, out);
        for (int item = 0; item < sizes[i]; item++)
            CHECK_EQ(got[item], 3 * item + 1);
    }
}

KERNEL_TEST(private_memory, past_its_capacity_is_a_fault)
{
    static const int sizes[] = {1026, 5000};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const guarded out = guard(queue, sizes[i] * sizeof(int), NULL);
        CHECK_OK(hp_launch(queue, &keep_on_64, hp_groups(1), out.buffer, sizes[i]));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "phases.c:", "'kept'");
        unguard(queue, out);
    }
}

KERNEL_TEST(private_memory, is_matched_between_forms_of_phase)
{
    for (int i = 0; i < AWKWARD_SHAPES; i++) {
        const group_shape shape = awkward_shape(queue, &keep_across_forms, i);
        const int nx = (int)test_random_in(2, 23), ny = KEPT_TRIPLES / nx, n = nx * ny;
        const guarded triples = guard(queue, sizeof(int[3]) * 2 * n, NULL);
        const guarded maps = guard(queue, sizeof(affine) * 2 * shape.items, NULL);
        test_context("%d x %d on %d items", nx, ny, shape.items);
        CHECK_OK(LAUNCH_AS(shape, queue, &keep_across_forms, hp_groups(2), triples.buffer, maps.buffer, nx, ny));
        const int *triple = unguard(queue, triples);
        for (int slot = 0; slot < 2 * n; slot++, triple += 3) {
            const int id = slot / n, item = slot % n;
            const int expected[3] = {100 * (item / nx) + item % nx, item + id, 2 * item + id};
            CHECK_ARRAY_EQ(triple, expected, 3);
        }
        const affine *got = unguard(queue, maps);
        for (int slot = 0; slot < 2 * shape.items; slot++)
            CHECK_SAME_MAP(got[slot], map_at(slot / shape.items + slot % shape.items));
    }
}
