/* A result follows its buffer's shape, origin and type. */
#include "support.h"

#include <hipar/shared.h>

HP_DECLARE_KERNEL(number_cells);
HP_DECLARE_KERNEL(number_row);
HP_DECLARE_KERNEL(keep_odd);
HP_DECLARE_KERNEL(best_of);
HP_DECLARE_KERNEL(turn_sum);
HP_DECLARE_KERNEL(count_at);

KERNEL_TEST(results, of_a_scan_have_their_cells_indices)
{
    for (int round = 0; round < 30; round++) {
        const int x = round % 2 ? (int)test_random_in(-3, 3) : 0, y = round % 2 ? (int)test_random_in(-3, 3) : 0;
        const int nx = (int)test_random_in(1, 9), ny = (int)test_random_in(2, 9);
        const int left = (int)test_random_in(0, round % 3), top = (int)test_random_in(0, round % 3);
        const int width = left + nx + (int)test_random_in(0, 1), height = top + ny + (int)test_random_in(0, 1);
        test_context("%d x %d from (%d, %d), with margins of %d and %d in %d x %d", nx, ny, x, y, left, top, width,
                     height);
        const guarded memory = guard_zeros(queue, sizeof(int) * (size_t)(width * height));
        hp_buffer *numbers =
            shaped_view(memory, sizeof(int), hp_shape_between(x - left, x - left + width, y - top, y - top + height));
        CHECK_OK(hp_launch(queue, &number_cells, round % 2 ? hp_between(x, x + nx, y, y + ny) : hp_elements(nx, ny),
                           numbers));
        const int *got = unguard(queue, memory);
        for (int j = -top; j < height - top; j++)
            for (int i = -left; i < width - left; i++)
                CHECK_EQ(got[(j + top) * width + i + left], i >= 0 && i < nx && j >= 0 && j < ny ? j * nx + i + 1 : 0);
    }
}

KERNEL_TEST(results, of_a_scan_are_packed_in_a_flat_buffer_or_along_one_axis)
{
    const int packed[] = {1, 2, 3, 4, 5, 6, 0, 0};
    for (int form = 0; form < 5; form++) {
        const guarded memory = guard_zeros(queue, sizeof packed);
        hp_buffer *row = shaped_view(memory, sizeof(int), hp_shape_of(8)),
                  *rows = shaped_view(memory, sizeof(int), hp_shape_of(4, 2));
        CHECK_OK(form == 0   ? hp_launch(queue, &number_cells, hp_elements(3, 2), memory.buffer)
                 : form == 1 ? hp_launch(queue, &number_cells, hp_between(0, 3, 0, 2), row)
                 : form == 2 ? hp_launch(queue, &number_cells, hp_elements(3, 2), hp_arg_raw(rows))
                 : form == 3 ? hp_launch(queue, &number_row, hp_elements(6), rows)
                             : hp_launch(queue, &number_row, hp_between(0, 6), rows));
        const int *got = unguard(queue, memory);
        CHECK_ARRAY_EQ(got, packed, 8);
    }
    const guarded memory = guard_zeros(queue, sizeof packed);
    CHECK_STATUS(
        hp_launch(queue, &number_cells, hp_elements(2, 4), shaped_view(memory, sizeof(int), hp_shape_of(4, 2))),
        HP_ERROR_INVALID, "indices that the buffer lacks");
    CHECK_STATUS(
        hp_launch(queue, &number_cells, hp_elements(2, 2), shaped_view(memory, sizeof(int), hp_shape_of(2, 2, 2))),
        HP_ERROR_INVALID, "more axes than the range");
}

KERNEL_TEST(results, of_a_selection_fill_a_shaped_buffer_from_its_first_element)
{
    const guarded memory = guard_zeros(queue, sizeof(int[6]));
    hp_buffer *rows = shaped_view(memory, sizeof(int), hp_shape_between(1, 4, 1, 3)), *column;
    int64_t count;
    CHECK_OK(hp_launch(queue, &keep_odd, hp_elements(10), rows, hp_arg_result(&count)));
    CHECK_EQ(count, 5);
    const int *got = unguard(queue, memory);
    CHECK_ARRAY_EQ(got, ((int[]){1, 3, 5, 7, 9, 0}), 6);
    CHECK_OK(hp_buffer_view_box(rows, hp_box_between(1, 2, 1, 3), &column));
    test_keep(column);
    CHECK_STATUS(hp_launch(queue, &keep_odd, hp_elements(4), column, hp_arg_result(&count)), HP_ERROR_INVALID, "gaps");
}

KERNEL_TEST(results, and_values_tell_pairs_and_complex_numbers_apart)
{
    hp_indexed_double rival = {1.25, 77}, best;
    hp_indexed_float narrow = {1.25F, 77};
    hp_complex_double turned;
    CHECK_STATUS(hp_launch(queue, &best_of, hp_elements(3), hp_arg_struct(rival), hp_arg_result(&narrow)),
                 HP_ERROR_INVALID, "gives hp_indexed_double", "hp_indexed_float");
    CHECK_STATUS(hp_launch(queue, &best_of, hp_elements(3), hp_arg_struct(narrow), hp_arg_result(&best)),
                 HP_ERROR_INVALID, "(rival)", "passed hp_indexed_float");
    CHECK_STATUS(hp_launch(queue, &best_of, hp_elements(3), hp_arg_struct(rival), hp_arg_result(&turned)),
                 HP_ERROR_INVALID, "hp_complex_double");
    hp_buffer *pairs = test_typed_buffer(queue, hp_type_of(hp_indexed_int64), hp_shape_of(1), NULL);
    CHECK_STATUS(hp_launch(queue, &best_of, hp_elements(3), hp_arg_struct(rival), pairs), HP_ERROR_INVALID,
                 "holds hp_indexed_int64");
    CHECK_OK(hp_launch(queue, &best_of, hp_elements(3), hp_arg_struct(rival), hp_arg_result(&best)));
    CHECK_EQ(best.index, 77);

    /* C's own complex type, and a struct of the program's, are laid out the same. */
    union {
        double _Complex whole;
        struct {
            double re, im;
        } parts;
    } own;
    CHECK_OK(hp_launch(queue, &turn_sum, hp_elements(3), hp_arg_result(&own.whole)));
    CHECK_EQ(own.parts.im, 3);
    CHECK_OK(hp_launch(queue, &turn_sum, hp_elements(4), hp_arg_result(&own.parts)));
    CHECK_EQ(own.parts.im, 6);
}

/* A few terms get no copies of the array, and many do. */
KERNEL_TEST(results, into_an_array_give_the_index_that_is_outside)
{
    const struct {
        int x, y;
        const char *text;
    } strays[] = {{9, 1, ": 9 along x, where the indices are -2 to 3"},
                  {-3, 1, ": -3 along x"},
                  {0, 0, ": 0 along y, where the indices are 1 to 2"}};
    for (int k = 0; k < 2 * COUNT_OF(strays); k++) {
        const int count = k % 2 ? (int)size_for(queue, 2000, 100000, 100000) : 1;
        int *x = test_alloc(sizeof(int) * (size_t)count), *y = test_alloc(sizeof(int) * (size_t)count);
        for (int i = 0; i < count; i++)
            x[i] = i % 6 - 2, y[i] = i % 2 + 1;
        x[count / 2] = strays[k / 2].x, y[count / 2] = strays[k / 2].y;
        hp_buffer *bins =
            shaped_view(guard_zeros(queue, sizeof(int[2][6])), sizeof(int), hp_shape_between(-2, 4, 1, 3));
        CHECK_OK(hp_launch(queue, &count_at, hp_elements(count), test_buffer(queue, sizeof(int) * (size_t)count, x),
                           test_buffer(queue, sizeof(int) * (size_t)count, y), bins));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "results.c:", "'bins'", strays[k / 2].text);
    }
}
