/* Launches whose arguments do not suit the kernel, each followed by one whose arguments do. */
#include "kernels.h"
#include "support.h"

HP_DECLARE_KERNEL(add_one);
HP_DECLARE_KERNEL(add_one_aliased);
HP_DECLARE_KERNEL(add_one_indirectly);
HP_DECLARE_KERNEL(number_cells);
HP_DECLARE_KERNEL(take_row_below);
HP_DECLARE_KERNEL(reverse);
HP_DECLARE_KERNEL(last_of_local);
HP_DECLARE_KERNEL(count_groups);
HP_DECLARE_KERNEL(sum_gathered);
HP_DECLARE_KERNEL(running_sums);

static int element(hp_queue *queue, hp_buffer *buffer, size_t index)
{
    int value;
    CHECK_OK(hp_buffer_read(queue, buffer, index * sizeof value, sizeof value, &value));
    return value;
}

CHECK_TEST(arguments, range_longer_than_a_view)
{
    hp_buffer *in = counting_buffer(queue), *whole = test_buffer(queue, BYTES, NULL);
    hp_buffer *out = view_of(whole, 10 * sizeof(int), 20 * sizeof(int));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(21), in, out));
    check_report(queue, "add_one", "out[i]", "out of bounds: item 20 writes element 20 of 'out', which has 20");
    CHECK_EQ(element(queue, whole, 30), 0);
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(20), in, out));
    CHECK_EQ(element(queue, whole, 29), 20);
}

CHECK_TEST(arguments, empty_buffer)
{
    hp_buffer *in = counting_buffer(queue), *out = unwritten_buffer(queue, 0);
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), in, out));
    check_report(queue, "add_one", "out[i]", "out of bounds: item 0 writes element 0 of 'out', which has 0");
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(0), in, out));
    CHECK_OK(hp_queue_wait(queue));
}

CHECK_TEST(arguments, box_view)
{
    hp_buffer *in = counting_buffer(queue), *field, *box;
    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(int), hp_shape_of(16, 16, 1), NULL, &field));
    test_keep(field);
    CHECK_OK(hp_buffer_view_box(field, hp_box_of(2, 2, 0, 4, 3, 1), &box));
    test_keep(box);

    CHECK_OK(hp_launch(queue, &add_one, hp_elements(5), in, hp_arg_raw(box)));
    check_report(queue, "add_one", "out[i]",
                 "out of bounds: item 4 writes element 4 of 'out', which lies between the view's rows of 4");
    CHECK_OK(hp_launch(queue, &number_cells, hp_elements(4, 4), box));
    check_report(queue, "number_cells", "hp_at",
                 "out of bounds: item (0, 3) takes element (0, 3) of an array of 4 x 3 in 'field'");
    CHECK_OK(hp_launch(queue, &number_cells, hp_elements(4, 3), box));
    CHECK_EQ(element(queue, field, 4 * 16 + 5), 3 + 2);
}

CHECK_TEST(arguments, plain_pointer_into_a_buffer)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, BYTES, NULL);
    int *tail = (int *)hp_buffer_pointer(out) + N - 8;
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(9), in, hp_arg_pointer(tail)));
    check_report(queue, "add_one", "out[i]", "out of bounds: item 8 writes element 8 of 'out', which has 8");
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(8), in, hp_arg_pointer(tail)));
    CHECK_EQ(element(queue, out, N - 1), 8);
}

CHECK_TEST(arguments, null_pointer)
{
    hp_buffer *out = test_buffer(queue, BYTES, NULL);
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), hp_arg_pointer(NULL), out));
    check_report(queue, "add_one", "out[i]", "out of bounds: item 0 reads through a null pointer");
}

CHECK_TEST(arguments, borrowed_array)
{
    int *values = test_alloc(BYTES);
    hp_buffer *in = counting_buffer(queue), *out;
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    CHECK_OK(hp_buffer_borrow(queue, 8 * sizeof *values, values, &pinned, &out));
    test_keep(out);
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(9), in, out));
    check_report(queue, "add_one", "out[i]", "out of bounds: item 8 writes element 8 of 'out', which has 8");
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(8), in, out));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_EQ(values[7], 8);
    CHECK_EQ(values[8], 0);
}

CHECK_TEST(arguments, host_pointer_in_a_struct)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, BYTES, NULL);
    two_arrays arrays = {test_alloc(BYTES), hp_buffer_pointer(out)};
    CHECK_STATUS(hp_launch(queue, &add_one_indirectly, hp_elements(1), hp_arg_struct(arrays)), HP_ERROR_INVALID,
                 "arrays.from", "cannot reach");
    arrays.from = hp_buffer_pointer(in);
    CHECK_OK(hp_launch(queue, &add_one_indirectly, hp_elements(N), hp_arg_struct(arrays)));
    CHECK_EQ(element(queue, out, N - 1), N);
}

CHECK_TEST(arguments, write_to_a_use_that_only_reads)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, BYTES, NULL);
    const two_arrays arrays = {hp_buffer_pointer(in), hp_buffer_pointer(out)};
    hp_buffer_use uses[] = {{in, HP_ACCESS_READ}, {out, HP_ACCESS_READ}};
    const hp_launch_options options = {.size = sizeof options, .uses = uses, .use_count = 2};
    CHECK_OK(
        hp_launch_with(queue, &add_one_indirectly, hp_elements(1), &options, HP_NO_WAIT, NULL, hp_arg_struct(arrays)));
    check_report(queue, "add_one_indirectly", "arrays.to",
                 "read-only: item 0 writes element 0 of *, which the launch only lets it read");
    uses[1].access = HP_ACCESS_WRITE;
    CHECK_OK(
        hp_launch_with(queue, &add_one_indirectly, hp_elements(1), &options, HP_NO_WAIT, NULL, hp_arg_struct(arrays)));
    CHECK_EQ(element(queue, out, 0), 1);
}

CHECK_TEST(arguments, aliased_views_one_element_apart)
{
    hp_buffer *values = counting_buffer(queue), *shifted = view_of(values, sizeof(int), BYTES - sizeof(int));
    CHECK_OK(hp_launch(queue, &add_one_aliased, hp_elements(2), values, shifted));
    check_report(queue, "add_one_aliased", "out[i]", "race: item ? * element * of '*', and item ? * it at *");
    CHECK_OK(hp_launch(queue, &add_one_aliased, hp_elements(N), values, values));
    CHECK_EQ(element(queue, values, N - 1), N);
}

CHECK_TEST(arguments, local_array_too_short)
{
    hp_buffer *values = counting_buffer(queue);
    CHECK_OK(hp_launch(queue, &reverse, hp_groups(1), values, hp_arg_local(99), 100));
    check_report(queue, "reverse",
                 "tile[i] =", "out of bounds: item 99 of group 0 writes element 99 of local 'tile', which has 99");
    CHECK_OK(hp_launch(queue, &reverse, hp_groups(1), values, hp_arg_local(100), 100));
    CHECK_EQ(element(queue, values, 0), 99);
}

CHECK_TEST(arguments, local_array_partly_written)
{
    hp_buffer *out = unwritten_buffer(queue, BYTES);
    CHECK_OK(hp_launch(queue, &last_of_local, hp_groups(1), out, hp_arg_local(10), 10));
    CHECK_EQ(element(queue, out, 0), 9);
    CHECK_OK(hp_launch(queue, &last_of_local, hp_groups(1), out, hp_arg_local(10), 9));
    check_report(queue, "last_of_local", "out[0]",
                 "unwritten memory: item 0 of group 0 reads element 9 of local 'cells', which nothing has written");
}

CHECK_TEST(arguments, groups_along_a_forgotten_axis)
{
    hp_buffer *out = unwritten_buffer(queue, BYTES);
    CHECK_OK(hp_launch(queue, &last_of_local, hp_groups(1, 2), out, hp_arg_local(10), 10));
    check_report(queue, "last_of_local", "out[0]",
                 "race: item 0 of group (0, ?) writes element 0 of 'out', and item 0 of group (0, ?) writes it at *");
}

/* In a reduction, one worker runs groups 0 and 128 in turn. */
CHECK_TEST(arguments, groups_of_a_reduction_that_share_a_place)
{
    hp_buffer *places = counting_buffer(queue), *marks = unwritten_buffer(queue, BYTES);
    hp_buffer *count = unwritten_buffer(queue, sizeof(int));
    CHECK_OK(hp_launch(queue, &count_groups, hp_groups(N), places, marks, count));
    CHECK_EQ(element(queue, count, 0), N);
    const int zero = 0;
    CHECK_OK(hp_buffer_write(queue, places, 128 * sizeof zero, sizeof zero, &zero));
    CHECK_OK(hp_launch(queue, &count_groups, hp_groups(N), places, marks, count));
    check_report(queue, "count_groups", "marks[",
                 "race: item 0 of group 128 writes element 0 of 'marks', and item 0 of group 0 writes it at *");
}

CHECK_TEST(arguments, copy_of_unwritten_memory_is_unwritten)
{
    hp_buffer *in = counting_buffer(queue), *out = unwritten_buffer(queue, BYTES);
    CHECK_OK(hp_buffer_copy(queue, in, 7 * sizeof(int), out, 0, sizeof(int)));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(N), in, out));
    check_report(queue, "add_one", "out[i]",
                 "unwritten memory: item 7 reads element 7 of 'in', which nothing has written");
    const int value = 41;
    CHECK_OK(hp_buffer_fill(queue, in, 7 * sizeof(int), sizeof value, &value, sizeof value));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(N), in, out));
    CHECK_EQ(element(queue, out, 7), 42);
}

CHECK_TEST(arguments, reduction_over_a_launch)
{
    hp_buffer *places = counting_buffer(queue), *in = counting_buffer(queue), *sum = unwritten_buffer(queue, 4);
    CHECK_OK(hp_launch(queue, &sum_gathered, hp_elements(N), places, view_of(in, 0, BYTES - sizeof(int)), sum));
    check_report(queue, "sum_gathered", "hp_part", "out of bounds: item 255 reads element 255 of 'in', which has 255");
    CHECK_OK(hp_launch(queue, &sum_gathered, hp_elements(N), places, in, sum));
    CHECK_EQ(element(queue, sum, 0), N * (N - 1) / 2);
}

/* Later groups of a scan wait for the one that the report ends. */
CHECK_TEST(arguments, scan_over_a_launch)
{
    enum { COUNT = 20000, MISSING = 9000 };
    hp_buffer *in = unwritten_buffer(queue, COUNT * sizeof(int)), *sums = unwritten_buffer(queue, COUNT * sizeof(int));
    const int one = 1;
    CHECK_OK(hp_buffer_fill(queue, in, 0, MISSING * sizeof one, &one, sizeof one));
    CHECK_OK(hp_buffer_fill(queue, in, (MISSING + 1) * sizeof one, (COUNT - MISSING - 1) * sizeof one, &one, 4));
    CHECK_OK(hp_launch(queue, &running_sums, hp_elements(COUNT), in, sums));
    check_report(queue, "running_sums", "hp_part", "unwritten memory: item 9000 reads element 9000 of 'in', *");
    CHECK_OK(hp_buffer_write(queue, in, MISSING * sizeof one, sizeof one, &one));
    CHECK_OK(hp_launch(queue, &running_sums, hp_elements(COUNT), in, sums));
    CHECK_EQ(element(queue, sums, COUNT - 1), COUNT);
}

CHECK_TEST(arguments, reports_use_an_arrays_own_indices)
{
    hp_shape shape = hp_shape_between(-2, 4, 10, 15);
    shape.row_bytes = 64;
    hp_buffer *field = test_typed_buffer(queue, hp_type_of(int), shape, NULL), *part;
    CHECK_OK(hp_launch(queue, &take_row_below, hp_between(-1, 0, 12, 13), field));
    check_report(queue, "take_row_below", "hp_at",
                 "unwritten memory: item (-1, 12) reads element (-1, 11) of 'field', *");
    CHECK_OK(hp_buffer_fill_box(queue, field, hp_box_between(-2, 4, 10, 15), &(int){0}, sizeof(int)));
    CHECK_OK(hp_launch(queue, &take_row_below, hp_between(3, 4, 12, 14), field));
    check_report(queue, "take_row_below", "hp_at",
                 "race: item (3, 1?) * element (3, 12) of 'field', and item (3, 1?) *");

    CHECK_OK(hp_buffer_view_box_as(field, hp_box_between(0, 2, 11, 14), hp_box_between(5, 7, 0, 3), &part));
    test_keep(part);
    CHECK_OK(hp_launch(queue, &take_row_below, hp_between(6, 7, 1, 3), part));
    check_report(queue, "take_row_below", "hp_at", "race: item (6, ?) * element (6, 1) of 'field', and item (6, ?) *");
    CHECK_OK(hp_launch(queue, &take_row_below, hp_between(6, 7, 0, 1), part));
    check_report(
        queue, "take_row_below", "hp_at",
        "out of bounds: item (6, 0) takes element (6, -1) of an array in 'field', whose axis 1 runs from 0 to 2");
}

CHECK_TEST(arguments, mirror_in_a_struct)
{
    int *array = test_alloc(BYTES);
    hp_buffer *mirror, *other = test_buffer(queue, BYTES, NULL);
    void *pointer;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(N), array, NULL, &mirror));
    test_keep(mirror);
    CHECK_OK(hp_buffer_hand_off(queue, mirror, HP_ACCESS_READ, &pointer));
    const two_arrays reading = {pointer, hp_buffer_pointer(other)}, writing = {hp_buffer_pointer(other), pointer};

    CHECK_OK(hp_launch(queue, &add_one_indirectly, hp_elements(1), hp_arg_struct(writing)));
    check_report(queue, "add_one_indirectly", "arrays.to", "lost write: item 0 writes element 0 of *; name it in *");
    /* It runs only after the host's turn has begun, but was launched before. */
    CHECK_OK(hp_launch(queue, &add_one_indirectly, hp_elements(1), hp_arg_struct(reading)));
    CHECK_OK(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_WRITE, NULL));
    CHECK_OK(hp_queue_wait(queue));
    array[0] = 10;
    CHECK_OK(hp_launch(queue, &add_one_indirectly, hp_elements(1), hp_arg_struct(reading)));
    check_report(queue, "add_one_indirectly", "arrays.to", "stale mirror: item 0 reads element 0 of *; name it in *");
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), hp_arg_pointer(pointer), other));
    check_report(queue, "add_one", "out[i]", "stale mirror: item 0 reads element 0 of 'in', *");

    const hp_buffer_use use = {mirror, HP_ACCESS_READ};
    const hp_launch_options options = {.size = sizeof options, .uses = &use, .use_count = 1};
    CHECK_OK(
        hp_launch_with(queue, &add_one_indirectly, hp_elements(1), &options, HP_NO_WAIT, NULL, hp_arg_struct(reading)));
    CHECK_OK(hp_buffer_hand_off(queue, mirror, HP_ACCESS_WRITE, &pointer));
    CHECK_OK(hp_launch(queue, &add_one_indirectly, hp_elements(1), hp_arg_struct(writing)));
    CHECK_OK(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL));
    CHECK_EQ(array[0], 12);
}
