/* Buffers that know their elements. */
#include "support.h"

static hp_buffer *typed(hp_queue *queue, hp_type type, hp_shape shape)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_create_typed(queue, type, shape, NULL, &buffer));
    CHECK_OK(hp_buffer_fill(queue, keep_buffer(buffer), 0, hp_buffer_bytes(buffer), "", 1));
    return buffer;
}

TEST_ON_DEVICES(types, give_the_count)
{
    hp_buffer *field = typed(queue, hp_type_of(double), hp_shape_between(-1, 4, 0, 3, 0, 2)), *face;
    CHECK(hp_buffer_count(field) == 30 && hp_buffer_bytes(field) == 240 && hp_buffer_type(field).bytes == 8);
    CHECK_OK(hp_buffer_view_box(field, hp_box_of(0, 0, 0, 1, 3, 2), &face));
    CHECK(hp_buffer_count(keep_buffer(face)) == 6 && hp_buffer_type(face).bytes == 8);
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
    CHECK(int_at(queue, ints, 3) == 5 && int_at(queue, floats, 3) == 1);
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
