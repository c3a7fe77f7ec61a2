/* A launch's range and arrays must have the axes that the kernel has, with bounds that mean what they say. */
#include "support.h"

#include <math.h>
#include <string.h>

HP_DECLARE_KERNEL(sum_of_63);
HP_DECLARE_KERNEL(one_index);
HP_DECLARE_KERNEL(one_index_unseen);
HP_DECLARE_KERNEL(mark_cells);
HP_DECLARE_KERNEL(mark_tiles);

enum { ARRAYS = 64, NX = 40, NY = 9 };

/* Each array has margins and gaps of its own, along four axes. */
static void check_many_arrays(hp_queue *queue, hp_mapping mapping)
{
    hp_arg args[ARRAYS];
    int expected[NY][NX] = {{0}};
    guarded out = {0};
    for (int k = ARRAYS - 1; k >= 0; k--) {
        const int left = k % 3, top = k % 2, row = NX + left + k % 4, rows = NY + top + k % 5 / 4,
                  slices = 1 + k % 7 / 6;
        const int blocks = 1 + k % 11 / 10, count = row * rows * slices * blocks;
        int *cells = test_alloc(sizeof(int) * (size_t)count);
        for (int i = 0; i < count && k; i++)
            cells[i] = (int)test_random_in(0, 1000);
        for (int y = 0; y < NY; y++)
            for (int x = 0; x < NX; x++)
                expected[y][x] += cells[((blocks - 1) * slices * rows + y + top) * row + x + left];
        hp_shape shape = hp_shape_between(-5 - left, NX - 5, 7 - top, 7 + NY, 1, 2, 3 - blocks, 3);
        shape.row_bytes = row * (int64_t)sizeof(int);
        shape.slice_bytes = rows * shape.row_bytes;
        shape.outer_bytes[0] = slices * shape.slice_bytes;
        out = guard(queue, sizeof(int) * (size_t)count, cells);
        args[k] = hp_arg_of(shaped_view(out, sizeof(int), shape));
    }
    const hp_launch_options options = {.size = sizeof options, .mapping = mapping};
    CHECK_OK(
        hp_launch_args(queue, &sum_of_63, hp_between(-5, NX - 5, 7, 7 + NY), &options, HP_NO_WAIT, NULL, args, ARRAYS));
    CHECK(memcmp(unguard(queue, out), expected, sizeof expected) == 0);

    args[0] = hp_arg_of(shaped_view(out, sizeof(int), hp_shape_between(INT64_C(1) << 32, (INT64_C(1) << 32) + 1)));
    CHECK_STATUS(hp_launch_args(queue, &sum_of_63, hp_elements(1, 1), NULL, HP_NO_WAIT, NULL, args, ARRAYS),
                 HP_ERROR_INVALID, "(out)", "must fit 32 bits");
}

/* Its body is too heavy for columns to be built. */
KERNEL_TEST(shapes, of_64_arrays_have_origins_and_gaps_under_any_mapping)
{
    for (hp_mapping mapping = HP_MAPPING_AUTO; mapping <= HP_MAPPING_COLUMNS; mapping++)
        check_many_arrays(queue, mapping);
}

KERNEL_TEST(shapes, may_have_only_an_axis_of_one_cell_left_out)
{
    need_facts(queue, &one_index);
    const guarded out = guard_zeros(queue, sizeof(int[2])), u = guard(queue, sizeof(int[4]), (int[]){1, 2, 3, 4});
    CHECK_STATUS(
        hp_launch(queue, &one_index, hp_elements(2), out.buffer, shaped_view(u, sizeof(int), hp_shape_of(2, 2))),
        HP_ERROR_INVALID, "(u)", "no index along y", "0 to 1");
    CHECK_STATUS(
        hp_launch(queue, &one_index, hp_elements(2), out.buffer, shaped_view(u, sizeof(int), hp_shape_of(2, 1, 1, 2))),
        HP_ERROR_INVALID, "along axis 3");
    CHECK_STATUS(hp_launch(queue, &one_index, hp_elements(2), out.buffer,
                           shaped_view(u, sizeof(int), hp_shape_between(0, 2, 1, 2))),
                 HP_ERROR_INVALID, "1 to 1");
    CHECK_OK(
        hp_launch(queue, &one_index, hp_elements(2), out.buffer, shaped_view(u, sizeof(int), hp_shape_of(4, 1, 1))));
    const int *got = unguard(queue, out);
    CHECK_ARRAY_EQ(got, ((int[]){1, 2}), 2);
}

TEST_ON("check", shapes, with_too_few_indices_are_reported_where_only_a_run_shows_them)
{
    hp_buffer *out = test_buffer(queue, sizeof(int[2]), NULL), *u = test_buffer(queue, sizeof(int[4]), NULL);
    const hp_shape row = hp_shape_of(4), rows = hp_shape_of(2, 2);
    CHECK_OK(hp_launch(queue, &one_index_unseen, hp_elements(2), out, u, hp_arg_struct(row)));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_OK(hp_launch(queue, &one_index_unseen, hp_elements(2), out, u, hp_arg_struct(rows)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "shapes.c:", "too few indices");
}

static int cells_marked(hp_queue *queue, hp_range range)
{
    const guarded memory = guard_zeros(queue, sizeof(int[10][10]));
    if (hp_launch(queue, &mark_cells, range, shaped_view(memory, sizeof(int), hp_shape_between(-1, 9, -1, 9))) != HP_OK)
        return -1;
    const int *got = unguard(queue, memory);
    int marked = 0;
    for (int i = 0; i < 100; i++)
        marked += got[i];
    return marked;
}

#define CHECK_REFUSED(range, text) (CHECK_EQ(cells_marked(queue, range), -1), CHECK_CONTAINS(hp_last_error(), text))

KERNEL_TEST(bounds, that_have_wrapped_or_are_not_whole_are_refused)
{
    const unsigned ghosts = 1;
    const size_t wide = 1;
    CHECK_REFUSED(hp_between(-ghosts, 8 + ghosts, 0, 1), "wrapped");
    CHECK_REFUSED(hp_between(0, 1, -2 * ghosts, -ghosts), "along axis 1 that has wrapped");
    CHECK_REFUSED(hp_between(-2, -ghosts, 0, 1), "wrapped");
    CHECK_REFUSED(hp_elements(0.7 / 0.1, 1), "not a whole number");
    CHECK_REFUSED(hp_between(0.5F, 4, 0, 1), "not a whole number");
    CHECK_REFUSED(hp_elements(1, NAN), "not a whole number");
    CHECK_REFUSED(hp_elements(1e30, 0), "not a whole number");
    CHECK_EQ(cells_marked(queue, hp_between(-wide, 8 + wide, -(int)ghosts, 8 + ghosts)), 100);
    CHECK_EQ(cells_marked(queue, hp_elements(7.0, 2e0F)), 14);
    CHECK_EQ(cells_marked(queue, hp_between(4000000000U, 3000000000U, 0, 1)), 0);
    CHECK_EQ(cells_marked(queue, hp_between(5U, 2U, 0, 1)), 0);
    CHECK_EQ(cells_marked(queue, hp_elements(UINT32_MAX, 0)), 0);

    hp_buffer *buffer = test_buffer(queue, 64, NULL), *made;
    CHECK_STATUS(hp_buffer_create_typed(queue, hp_type_of(int), hp_shape_between(-ghosts, 4), NULL, &made),
                 HP_ERROR_INVALID, "the shape", "wrapped");
    CHECK_STATUS(hp_buffer_view_shaped(buffer, 0, 4, hp_shape_of(2, 2.5), &made), HP_ERROR_INVALID, "whole");
    CHECK_STATUS(hp_buffer_view_box(buffer, hp_box_between(-ghosts, 4), &made), HP_ERROR_INVALID, "the box", "wrapped");
    CHECK_STATUS(hp_buffer_view_box(buffer, hp_box_of(0.5, 0, 0, 4, 1, 1), &made), HP_ERROR_INVALID, "whole");
}

KERNEL_TEST(bounds, are_given_for_each_of_the_kernels_axes)
{
    CHECK_EQ(cells_marked(queue, hp_elements(8, 1)), 8);
    CHECK_REFUSED(hp_elements(8), "the range has 1 axis, but the kernel has 2");
    CHECK_REFUSED(hp_between(0, 8), "1 axis");

    hp_buffer *out = shaped_view(guard_zeros(queue, sizeof(int[4][8])), sizeof(int), hp_shape_of(8, 4));
    CHECK_OK(hp_launch(queue, &mark_tiles, hp_elements(8, 1), out, hp_arg_local(2.0)));
    CHECK_STATUS(hp_launch(queue, &mark_tiles, hp_elements(8), out, hp_arg_local(2.0)), HP_ERROR_INVALID, "1 axis");
    CHECK_STATUS(hp_launch(queue, &mark_tiles, hp_elements(8, 1), out, hp_arg_local(2.5)), HP_ERROR_INVALID, "whole");
    hp_buffer *row = shaped_view(guard_zeros(queue, sizeof(int[8])), sizeof(int), hp_shape_of(8));
    CHECK_OK(hp_launch(queue, &mark_cells, hp_elements(8), row));
    CHECK_OK(hp_launch(queue, &mark_tiles, hp_elements(8), row, hp_arg_local(2)));
    CHECK_STATUS(hp_launch(queue, &mark_cells, hp_elements(8), test_buffer(queue, 256, NULL)), HP_ERROR_INVALID,
                 "1 axis");
    CHECK_OK(hp_launch(queue, &mark_tiles, hp_groups(2), out, hp_arg_local(2)));
    CHECK_OK(hp_queue_wait(queue));
}
