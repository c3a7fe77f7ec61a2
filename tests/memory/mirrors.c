#include "support.h"

static hp_buffer *mirror_of(hp_queue *queue, hp_shape shape, int *array)
{
    hp_buffer *mirror;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), shape, array, NULL, &mirror));
    return test_keep(mirror);
}

static int *on_host(hp_queue *queue, hp_buffer *mirror, hp_access access)
{
    void *host;
    CHECK_OK(hp_buffer_use_on_host(queue, mirror, access, &host));
    return host;
}

TEST_ON_DEVICES(mirrors, keep_the_cells_that_an_output_skips)
{
    int *array = counting(10);
    hp_buffer *mirror = mirror_of(queue, hp_shape_of(10), array), *source = test_buffer(queue, 12, NULL);
    array[9] = 90;
    CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(3), mirror, source));
    CHECK(on_host(queue, mirror, HP_ACCESS_READ) == array);
    CHECK_ARRAY_EQ(array, ((int[]){1, 1, 1, 3, 4, 5, 6, 7, 8, 90}), 10);
}

TEST_ON("host", mirrors, have_one_side_on_the_host)
{
    void *device_side;
    int *array = counting(4);
    hp_buffer *own = mirror_of(queue, hp_shape_of(4), NULL), *programs = mirror_of(queue, hp_shape_of(4), array);
    CHECK_OK(hp_buffer_hand_off(queue, own, HP_ACCESS_READ, &device_side));
    CHECK(device_side == on_host(queue, own, HP_ACCESS_READ));
    CHECK_OK(hp_buffer_hand_off(queue, programs, HP_ACCESS_READ, &device_side));
    CHECK(device_side == array);
}

TEST_ON_DEVICES(mirrors, leave_the_gaps_between_rows_alone)
{
    int *array = counting(12);
    hp_shape shape = hp_shape_between(-1, 1, 5, 8);
    shape.row_bytes = 16;
    hp_buffer *left = mirror_of(queue, shape, array), *right = mirror_of(queue, shape, array + 2), *row;
    CHECK_OK(hp_launch(queue, &add_to_box, hp_between(-1, 1, 5, 8), left, 100));
    array[2] = -2;
    CHECK_OK(hp_launch(queue, &add_to_box, hp_between(0, 1, 6, 7), right, 1000));
    CHECK_OK(hp_buffer_view_box(left, hp_box_between(0, 1, 7, 8), &row));
    CHECK(on_host(queue, test_keep(row), HP_ACCESS_READ) == array + 9);
    CHECK_EQ(array[9], 109);
    on_host(queue, left, HP_ACCESS_READ);
    on_host(queue, right, HP_ACCESS_READ);
    CHECK_ARRAY_EQ(array, ((int[]){100, 101, -2, 3, 104, 105, 6, 1007, 108, 109, 10, 11}), 12);
}

TEST_ON_DEVICES(mirrors, hand_the_array_back_when_destroyed)
{
    int *array = counting(1000);
    hp_queue *brief;
    hp_buffer *mirror, *view;
    CHECK_OK(hp_queue_create(NULL, &brief));
    CHECK_OK(hp_buffer_create_mirror(brief, hp_type_of(int), hp_shape_of(1000), array, NULL, &mirror));
    CHECK_OK(hp_buffer_view(mirror, 0, 8, &view));
    CHECK_OK(hp_launch(brief, &add, hp_elements(1000), mirror, 5));
    hp_buffer_destroy(mirror);
    CHECK_EQ(array[999], 1004);
    CHECK_OK(hp_launch(brief, &add, hp_elements(2), view, 10));
    hp_queue_destroy(brief);
    hp_buffer_destroy(view);
    CHECK_ARRAY_EQ(array, ((int[]){15, 16, 7}), 3);
    mirror_of(queue, hp_shape_of(1000), array);
}

TEST_ON_DEVICES(mirrors, may_be_empty_or_read_only)
{
    static const int table[] = {1, 2, 3};
    int sum;
    CHECK(!on_host(queue, mirror_of(queue, hp_shape_of(0), NULL), HP_ACCESS_READ_WRITE));
    hp_buffer *none = mirror_of(queue, hp_shape_of(5, 0), &sum);
    CHECK_OK(hp_launch(queue, &add, hp_elements(0), none, 1));
    CHECK(!on_host(queue, none, HP_ACCESS_WRITE));
    CHECK_OK(
        hp_launch(queue, &total, hp_elements(3), mirror_of(queue, hp_shape_of(3), (int *)table), hp_arg_result(&sum)));
    CHECK_EQ(sum, 6);
}

TEST_ON_DEVICES(mirrors, refuse_what_they_could_not_follow)
{
    int *array = counting(8);
    void *pointer = array;
    hp_buffer *mirror = mirror_of(queue, hp_shape_of(8), array), *other;
    CHECK(!hp_buffer_pointer(view_of(mirror, 4, 4)));
    CHECK_CONTAINS(hp_last_error(), "mirror", "hp_buffer_hand_off");
    CHECK_STATUS(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(2), array + 6, NULL, &other),
                 HP_ERROR_INVALID, "overlaps");
    CHECK(!other);
    CHECK_STATUS(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(2), NULL,
                                         OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &other),
                 HP_ERROR_INVALID, "pinned");
    CHECK_STATUS(hp_buffer_write(queue, mirror, 0, 4, array + 7), HP_ERROR_INVALID, "the mirror's own");
    CHECK_STATUS(hp_buffer_use_on_host(queue, test_buffer(queue, 4, NULL), HP_ACCESS_READ, &pointer), HP_ERROR_INVALID,
                 "no host side");
    CHECK(!pointer);
    CHECK_STATUS(hp_buffer_use_on_host(queue, mirror, 0, NULL), HP_ERROR_INVALID, "hp_access");
    hp_buffer *view = view_of(mirror, 0, 4);
    CHECK_OK(hp_buffer_map(queue, view, HP_ACCESS_WRITE, &pointer));
    CHECK_STATUS(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL), HP_ERROR_INVALID, "mapped");
    CHECK_OK(hp_buffer_unmap(queue, view));
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_STATUS(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL), HP_ERROR_INVALID, "recording");
}

TEST_ON_DEVICES(mirrors, report_the_failure_of_the_kernel_that_wrote_them)
{
    hp_buffer *least = mirror_of(queue, hp_shape_of(1), NULL);
    CHECK_OK(hp_launch(queue, &summarise, hp_elements(1), test_buffer(queue, 4, &(int){-3}), least,
                       test_buffer(queue, 8, NULL)));
    CHECK_STATUS(hp_buffer_use_on_host(queue, least, HP_ACCESS_READ, NULL), HP_ERROR_KERNEL, "data[i] >= 0");
    CHECK_EQ(*on_host(queue, least, HP_ACCESS_READ), -3);
}

TEST_ON_DEVICES(mirrors, tell_a_kept_partition_of_the_hosts_writes)
{
    hp_segments *segments;
    hp_buffer *offsets = mirror_of(queue, hp_shape_of(3), NULL), *sums = test_buffer(queue, 8, NULL);
    hp_buffer *values = test_buffer(queue, 5000 * sizeof(int), counting(5000));
    memcpy(on_host(queue, offsets, HP_ACCESS_WRITE), (int[]){0, 1, 5000}, 12);
    CHECK_OK(hp_segments_create(queue,
                                OPTIONS(hp_segments_description, .index_bytes = 4, .count = 2, .entries = 5000,
                                        .offsets = offsets, .flags = HP_SEGMENTS_KEEP_PARTITION),
                                &segments));
    keep_segments(segments);
    for (int end = 1; end < 5000; end += 2499) {
        on_host(queue, offsets, HP_ACCESS_WRITE)[1] = end;
        for (int again = 0; again < 3; again++)
            CHECK_OK(hp_launch(queue, &row_sums, hp_segments_range(segments), values, sums));
        CHECK_EQ(int_at(queue, sums, 0), end * (end - 1) / 2);
    }
}

TEST_ON("check", mirrors, poison_a_read_that_did_not_ask)
{
    int *array = counting(4);
    hp_buffer *mirror = mirror_of(queue, hp_shape_of(4), array);
    CHECK_OK(hp_launch(queue, &add, hp_elements(2), view_of(mirror, 4, 8), 10));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_ARRAY_EQ(array, ((int[]){0, -1, -1, 3}), 4);
    on_host(queue, mirror, HP_ACCESS_READ);
    CHECK_ARRAY_EQ(array, ((int[]){0, 11, 12, 3}), 4);
}

TEST_ON("check", mirrors, report_a_write_that_did_not_ask)
{
    const hp_range all = hp_between(-1, 2, 5, 7);
    int *array = counting(6);
    hp_buffer *mirror = mirror_of(queue, hp_shape_between(-1, 2, 5, 7), array);
    CHECK_OK(hp_launch(queue, &add_to_box, all, mirror, 1));
    array[5] = 0;
    CHECK_STATUS(hp_launch(queue, &add_to_box, all, mirror, 1), HP_ERROR_KERNEL,
                 "add_to_box: the host wrote element (1, 6) of the mirror box without asking");
    on_host(queue, mirror, HP_ACCESS_READ)[3] = 0;
    CHECK_STATUS(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_WRITE, NULL), HP_ERROR_KERNEL, "(-1, 6)");
    int *part = on_host(queue, view_of(mirror, 0, 8), HP_ACCESS_WRITE);
    part[1] = part[2] = 0;
    CHECK_STATUS(hp_launch(queue, &add_to_box, all, mirror, 1), HP_ERROR_KERNEL, "(1, 5)");
    CHECK_OK(hp_launch(queue, &add_to_box, all, mirror, 1));
}

TEST_ON("check", mirrors, start_unwritten_without_an_array)
{
    int sum;
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(2), mirror_of(queue, hp_shape_of(2), NULL), hp_arg_result(&sum)),
                 HP_ERROR_KERNEL, "written");
}

TEST_ON("check", mirrors, report_at_the_next_wait_a_write_that_a_destroy_would_lose)
{
    for (int asks = 0; asks < 2; asks++) {
        int *array = counting(4);
        hp_buffer *mirror;
        CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_between(1, 5), array, NULL, &mirror));
        CHECK_OK(hp_launch(queue, &add_to_box, hp_between(1, 5), mirror, 1));
        CHECK_OK(asks ? hp_buffer_use_on_host(queue, mirror, HP_ACCESS_WRITE, NULL) : hp_queue_wait(queue));
        array[2] = 42;
        hp_buffer_destroy(mirror);
        if (!asks)
            CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "hp_buffer_destroy: the host wrote element (3)");
        CHECK_OK(hp_queue_wait(queue));
        CHECK_EQ(array[2], 42);
    }
}

TEST_ON("check", mirrors, that_are_large_report_a_write_before_it_is_lost)
{
    enum { INTS = 100000 };
    int *array = counting(INTS);
    hp_buffer *mirror = mirror_of(queue, hp_shape_of(INTS), array);
    CHECK_OK(hp_launch(queue, &add, hp_elements(1), view_of(mirror, 0, 4), 1));
    array[500] = 0;
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), view_of(mirror, 4000, 4), 1), HP_ERROR_KERNEL, "(500)");
    CHECK_OK(hp_launch(queue, &add, hp_elements(1), view_of(mirror, 4000, 4), 1));
    array[600] = 0;
    CHECK_STATUS(hp_buffer_use_on_host(queue, view_of(mirror, 0, 4), HP_ACCESS_READ, NULL), HP_ERROR_KERNEL, "(600)");
}

/* Boxes of one array come and go, and a map of its cells says which must be refused. */
TEST_ON("host", mirrors, overlap_exactly_when_they_share_a_cell)
{
    enum { SIDE = 32, CELLS = SIDE * SIDE, PLACES = 150 };
    int *array = counting(CELLS), *owners = test_alloc(CELLS * sizeof *owners), refused = 0;
    hp_buffer *mirrors[PLACES] = {0};
    for (int round = 0; round < 3000 + PLACES; round++) {
        const int place = round < 3000 ? (int)test_random_in(0, PLACES - 1) : round - 3000;
        hp_buffer_destroy(mirrors[place]);
        for (int i = 0; i < CELLS; i++)
            owners[i] = owners[i] == place + 1 ? 0 : owners[i];
        if (round >= 3000)
            continue;
        hp_shape shape = hp_shape_of(test_random_in(1, 2), test_random_in(1, 4));
        const int64_t pitch = round % 7 ? SIDE : 5, first = test_random_in(0, CELLS - 4 * SIDE);
        shape.row_bytes = pitch * (int64_t)sizeof *array;
        bool is_taken = false;
        for (int64_t i = 0; i < shape.nx * shape.ny; i++)
            is_taken |= owners[first + i % shape.nx + i / shape.nx * pitch] != 0;
        CHECK_EQ(hp_buffer_create_mirror(queue, hp_type_of(int), shape, array + first, NULL, &mirrors[place]),
                 is_taken ? HP_ERROR_INVALID : HP_OK);
        for (int64_t i = 0; !is_taken && i < shape.nx * shape.ny; i++)
            owners[first + i % shape.nx + i / shape.nx * pitch] = place + 1;
        refused += is_taken;
    }
    CHECK(refused > 500 && refused < 2500);
}
