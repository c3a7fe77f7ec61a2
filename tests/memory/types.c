/* Buffers that know their elements. */
#include "support.h"

static hp_buffer *typed(hp_queue *queue, hp_type type, hp_shape shape)
{
    hp_buffer *buffer = test_typed_buffer(queue, type, shape, NULL);
    CHECK_OK(hp_buffer_fill(queue, buffer, 0, hp_buffer_bytes(buffer), "", 1));
    return buffer;
}

TEST_ON_DEVICES(types, give_the_count)
{
    hp_buffer *field = typed(queue, hp_type_of(double), hp_shape_between(-1, 4, 0, 3, 0, 2)), *face;
    CHECK(hp_buffer_count(field) == 30 && hp_buffer_bytes(field) == 240 && hp_buffer_type(field).bytes == 8);
    CHECK_OK(hp_buffer_view_box(field, hp_box_of(0, 0, 0, 1, 3, 2), &face));
    CHECK(hp_buffer_count(test_keep(face)) == 6 && hp_buffer_type(face).bytes == 8);
    CHECK_EQ(hp_buffer_count(view_of(field, 8, 32)), 4);
    CHECK_EQ(hp_buffer_count(typed(queue, hp_type_of(indirect), hp_shape_of(0))), 0);

    hp_buffer *bytes = test_buffer(queue, 12, NULL);
    CHECK(hp_buffer_count(bytes) == 12 && hp_buffer_type(bytes).bytes == 0 && hp_buffer_count(NULL) == 0);
    CHECK_STATUS(hp_buffer_create_typed(queue, hp_type_of(int), hp_shape_of(-1), NULL, &bytes), HP_ERROR_INVALID);
}

TEST_ON_DEVICES(types, must_be_the_parameters)
{
    hp_buffer *ints = typed(queue, hp_type_of(int), hp_shape_of(4)),
              *floats = typed(queue, hp_type_of(float), hp_shape_of(4));
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), ints, 5));
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(4), floats, 1), HP_ERROR_INVALID,
                 "argument 1 (data) holds int, but the buffer holds float", "hp_arg_raw");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), view_of(floats, 4, 4), 1), HP_ERROR_INVALID, "float");
    CHECK_STATUS(hp_launch(queue, &add_to_box, hp_elements(4, 1, 1), floats, 1), HP_ERROR_INVALID, "float");
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), ints, floats), HP_ERROR_INVALID, "(sum)", "float");
    CHECK_STATUS(hp_launch(queue, &slow_fill, hp_elements(4), ints, 1, 0), HP_ERROR_INVALID, "int32_t");
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), hp_arg_raw(floats), 1));
    CHECK(int_at(queue, ints, 3) == 5 && ((int *)test_read(queue, floats, 16))[3] == 1);
}

TEST_ON_DEVICES(types, must_agree_in_a_copy_and_in_segments)
{
    hp_buffer *ints = typed(queue, hp_type_of(int), hp_shape_of(4)),
              *floats = typed(queue, hp_type_of(float), hp_shape_of(4));
    CHECK_STATUS(hp_buffer_copy(queue, floats, 0, ints, 0, 16), HP_ERROR_INVALID,
                 "holds int32_t, but the destination float");
    CHECK_OK(hp_buffer_copy(queue, ints, 0, test_buffer(queue, 16, counting(4)), 0, 16));
    CHECK_EQ(int_at(queue, ints, 3), 3);
    hp_segments *segments;
    CHECK_STATUS(hp_segments_create(queue,
                                    OPTIONS(hp_segments_description, .index_bytes = 4, .count = 3, .offsets = floats),
                                    &segments),
                 HP_ERROR_INVALID, "holds float");
}

static hp_buffer *viewed_as(hp_buffer *buffer, size_t offset, hp_type type, hp_shape shape)
{
    hp_buffer *view;
    CHECK_OK(hp_buffer_view_typed(buffer, offset, type, shape, &view));
    return test_keep(view);
}

TEST_ON_DEVICES(types, can_be_given_to_plain_and_borrowed_memory)
{
    const int given[] = {9, 4, 7, 1, 8, 2, 6}, expected[] = {9, 1, 2, 4, 16, 17, 18};
    hp_buffer *plain = test_buffer(queue, sizeof given, given), *borrowed;
    hp_buffer *owner = test_buffer(queue, sizeof given, given);
    CHECK_OK(hp_buffer_borrow(queue, sizeof given, hp_buffer_pointer(owner), NULL, &borrowed));
    hp_buffer *const buffers[] = {plain, test_keep(borrowed)};
    for (size_t i = 0; i < COUNT(buffers); i++) {
        hp_buffer *keys = viewed_as(buffers[i], sizeof(int), hp_type_of(int), hp_shape_of(6));
        hp_buffer *grid = viewed_as(buffers[i], sizeof(int), hp_type_of(int), hp_shape_between(-1, 2, 5, 7));
        CHECK_OK(hp_keys_sort(queue, keys, NULL, NULL));
        CHECK_OK(hp_launch(queue, &add_to_box, hp_between(-1, 2, 6, 7, 0, 1), grid, 10));
        const int *actual = test_read(queue, buffers[i], sizeof given);
        CHECK_ARRAY_EQ(actual, expected, COUNT(expected));

        hp_buffer *reals = viewed_as(keys, 0, hp_type_of(float), hp_shape_of(6));
        CHECK_OK(hp_random_fill(queue, reals, HP_RANDOM_UNIFORM, 1, 0, 0));
        const float *drawn = test_read(queue, reals, 6 * sizeof(float));
        CHECK(drawn[5] > 1e-9F && drawn[5] < 1 && drawn[0] != drawn[5]);
        CHECK_STATUS(hp_launch(queue, &add, hp_elements(6), reals, 1), HP_ERROR_INVALID, "holds float");
    }
}

TEST_ON_DEVICES(types, can_be_given_only_to_what_the_buffer_has)
{
    hp_buffer *bytes = test_buffer(queue, 64, NULL), *pitched, *view;
    CHECK_STATUS(hp_buffer_view_typed(bytes, 8, hp_type_of(double), hp_shape_of(8), &view), HP_ERROR_INVALID, "fit");
    CHECK_STATUS(hp_buffer_view_typed(bytes, 3, hp_type_of(double), hp_shape_of(2), &view), HP_ERROR_INVALID,
                 "offset 3 is not aligned for double");
    CHECK_STATUS(hp_buffer_view_typed(bytes, 0, hp_buffer_type(bytes), hp_shape_of(2), &view), HP_ERROR_INVALID);
    CHECK_STATUS(hp_buffer_view_typed(NULL, 0, hp_type_of(int), hp_shape_of(2), &view), HP_ERROR_INVALID, "NULL");
    CHECK(!view && hp_buffer_count(viewed_as(bytes, 64, hp_type_of(int), hp_shape_of(0))) == 0);

    hp_shape shape = hp_shape_of(3, 2);
    shape.row_bytes = 32;
    CHECK_OK(hp_buffer_view_shaped(bytes, 0, sizeof(int), shape, &pitched));
    CHECK_EQ(hp_buffer_count(viewed_as(test_keep(pitched), 0, hp_type_of(int), shape)), 6);
    CHECK_STATUS(hp_buffer_view_typed(pitched, 0, hp_type_of(int), hp_shape_of(11), &view), HP_ERROR_INVALID, "gaps");
}
