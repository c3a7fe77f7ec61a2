/* Typed data meets only its own type, shape and whole elements. */
#include "support.h"

#define REFUSED(call, ...) test_check_status(TEST_HERE, #call, call, HP_ERROR_INVALID, __VA_ARGS__, (const char *)NULL)

typedef struct triple {
    double x, y, z;
} triple;

static hp_buffer *zeros(hp_queue *queue, hp_type type, hp_shape shape)
{
    hp_buffer *buffer = test_typed_buffer(queue, type, shape, NULL);
    CHECK_OK(hp_buffer_fill(queue, buffer, 0, hp_buffer_bytes(buffer), "", 1));
    return buffer;
}

static void check_zeros(hp_queue *queue, hp_buffer *buffer)
{
    const size_t bytes = hp_buffer_bytes(buffer);
    CHECK(memcmp(test_read(queue, buffer, bytes), test_alloc(bytes), bytes) == 0);
}

/* Each holds 8 doubles: a buffer, a mirror, and a view with no shape. */
static hp_buffer *doubles(hp_queue *queue, int kind)
{
    hp_buffer *mirror;
    if (kind == 0)
        return zeros(queue, hp_type_of(double), hp_shape_of(8));
    if (kind == 1)
        return view_of(zeros(queue, hp_type_of(double), hp_shape_of(3, 3)), 8, 64);
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(double), hp_shape_of(8), test_alloc(64), NULL, &mirror));
    return test_keep(mirror);
}

TEST_ON_DEVICES(agreement, byte_ranges_are_whole_elements)
{
    double host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    hp_buffer *plain = test_buffer(queue, 64, host), *view;
    for (int kind = 0; kind < 3; kind++) {
        hp_buffer *u = doubles(queue, kind);
        REFUSED(hp_buffer_write(queue, u, 0, 4, host), "4 bytes at offset 0", "double", "multiply by 8");
        REFUSED(hp_buffer_read_async(queue, u, 3, 8, host, HP_NO_WAIT, NULL), "offset 3");
        REFUSED(hp_buffer_fill(queue, u, 0, 12, "", 1), "12 bytes");
        REFUSED(hp_buffer_copy(queue, u, 4, plain, 0, 8), "offset 4");
        REFUSED(hp_buffer_copy(queue, plain, 0, u, 0, 20), "20 bytes");
        REFUSED(hp_buffer_view(u, 4, 8, &view), "cut an element");
        REFUSED(hp_buffer_view_box(view_of(u, 0, 64), hp_box_between(0, 4), &view), "cut an element");
        check_zeros(queue, u);
        CHECK_OK(hp_buffer_write(queue, u, 3, 0, host));
        CHECK_OK(hp_buffer_copy(queue, u, 8, plain, 16, 8));
        CHECK_OK(hp_buffer_copy(queue, plain, 3, u, 8, 8));
        CHECK_EQ(((double *)test_read(queue, u, 16))[1], 3);
    }
    hp_buffer *triples = zeros(queue, hp_type_of(triple), hp_shape_of(2)), *shaped;
    REFUSED(hp_buffer_write(queue, triples, 8, 8, host), "a struct of 24 bytes", "hp_buffer_view_typed");
    CHECK_OK(hp_buffer_view_typed(triples, 8, hp_type_of(double), hp_shape_of(1), &view));
    CHECK_OK(hp_buffer_write(queue, test_keep(view), 0, 8, host));
    CHECK_EQ(((triple *)test_read(queue, triples, sizeof(triple)))->y, 1);

    CHECK_OK(hp_buffer_view_shaped(plain, 0, 8, hp_shape_of(8), &shaped));
    CHECK_OK(hp_buffer_read(queue, test_keep(shaped), 1, 7, host));
}

TEST_ON_DEVICES(agreement, patterns_are_of_the_buffers_type_or_zeros)
{
    const float one = 1;
    const double two[] = {1, 2};
    for (int kind = 0; kind < 3; kind++) {
        hp_buffer *u = doubles(queue, kind);
        hp_event *event = (hp_event *)u;
        REFUSED(hp_buffer_fill(queue, u, 0, 64, &one, sizeof one), "the pattern is float", "holds double");
        REFUSED(hp_buffer_fill(queue, u, 0, 64, (const void *)&one, sizeof one), "the pattern has 4 bytes");
        REFUSED(hp_buffer_fill(queue, u, 0, 64, two, sizeof one), "is double, but its size is given as 4");
        REFUSED(hp_buffer_fill(queue, u, 0, 64, "\1", 1), "the pattern has 1 byte,");
        REFUSED(hp_buffer_fill(queue, u, 0, 64, &(int){-1}, sizeof(int)), "int32_t");
        REFUSED(hp_buffer_fill_async(queue, u, 0, 64, &(int64_t){1}, 8, HP_NO_WAIT, &event), "int64_t");
        CHECK(!event);
        check_zeros(queue, u);
        CHECK_OK(hp_buffer_fill(queue, u, 0, 64, "\xff", 1));
        CHECK_OK(hp_buffer_fill(queue, u, 0, 64, &(int){0}, sizeof(int)));
        check_zeros(queue, u);
        CHECK_OK(hp_buffer_fill(queue, u, 0, 64, two, sizeof two));
        CHECK_EQ(((double *)test_read(queue, u, 64))[7], 2);
    }
    hp_buffer *floats = zeros(queue, hp_type_of(float), hp_shape_of(4, 2));
    const hp_box box = hp_box_between(0, 2, 0, 2);
    REFUSED(hp_buffer_fill_box(queue, floats, box, &(int){1}, 4), "hp_buffer_fill_box:", "int32_t");
    REFUSED(hp_buffer_fill_box_async(queue, floats, box, two, 8, HP_NO_WAIT, NULL), "the pattern is double");
    CHECK_OK(hp_buffer_fill_box(queue, floats, box, &one, sizeof one));

    hp_buffer *wide = zeros(queue, hp_type_of(uint64_t), hp_shape_of(1));
    REFUSED(hp_buffer_fill(queue, wide, 0, 8, &(int){1}, 4), "int32_t", "uint64_t");
    CHECK_OK(hp_buffer_fill(queue, floats, 0, 8, &(uint32_t){UINT32_MAX}, 4));
    CHECK_OK(hp_buffer_fill(queue, wide, 0, 8, &(long){5}, 8));
    CHECK_OK(hp_buffer_fill(queue, wide, 0, 8, &(int){-1}, 4));
    CHECK(*(uint64_t *)test_read(queue, wide, 8) == UINT64_MAX);
}

TEST_ON_DEVICES(agreement, host_arrays_are_of_the_buffers_type)
{
    hp_buffer *u = zeros(queue, hp_type_of(double), hp_shape_of(2, 2, 2)), *mirror = u;
    const hp_box all = hp_box_between(0, 2, 0, 2, 0, 2);
    float row[16] = {1}, plane[4][4] = {{1}}, cube[2][2][4] = {{{1}}};
    int64_t wide[8];
    REFUSED(hp_buffer_write(queue, u, 0, 64, row), "hp_buffer_write: the host memory holds float", "void *");
    REFUSED(hp_buffer_write_async(queue, u, 0, 64, &row, HP_NO_WAIT, NULL), "hp_buffer_write_async:", "float");
    REFUSED(hp_buffer_write_box(queue, u, all, plane, HP_PACKED), "float");
    REFUSED(hp_buffer_write_box_async(queue, u, all, cube, HP_PACKED, HP_NO_WAIT, NULL), "float");
    REFUSED(hp_buffer_read(queue, u, 0, 64, wide), "int64_t");
    REFUSED(hp_buffer_read_async(queue, u, 0, 64, wide, HP_NO_WAIT, NULL), "int64_t");
    REFUSED(hp_buffer_read_box(queue, u, all, wide, HP_PACKED), "int64_t");
    REFUSED(hp_buffer_read_box_async(queue, u, all, wide, HP_PACKED, HP_NO_WAIT, NULL), "int64_t");
    REFUSED(hp_buffer_read_box(queue, u, all, (void *)wide, hp_pitch_of(17, 0)), "17 bytes", "double");
    REFUSED(hp_buffer_create_mirror(queue, hp_type_of(double), hp_shape_of(8), row, NULL, &mirror), "holds float");
    CHECK(!mirror);
    check_zeros(queue, u);

    double own[2][2][2] = {{{1, 2}, {3, 4}}}, *next = own[0][0];
    triple fields[2];
    char bytes[64];
    CHECK_OK(hp_buffer_write(queue, u, 0, 64, own));
    CHECK_OK(hp_buffer_read(queue, u, 0, sizeof fields, fields));
    CHECK_OK(hp_buffer_read(queue, u, 0, 64, bytes));
    CHECK_OK(hp_buffer_read(queue, u, 0, 64, (void *)wide));
    CHECK(fields[1].x == 4 && memcmp(bytes, wide, 64) == 0);
    CHECK_OK(hp_buffer_write(queue, u, 0, 8, next++));
    CHECK(next == own[0][0] + 1);
    CHECK_OK(hp_buffer_write(queue, u, 0, 16, (double[]){7, 8}));
    CHECK_OK(hp_buffer_write(queue, u, 0, 0, 0));
    CHECK_OK(hp_buffer_write(queue, u, 0, 0, (const struct incomplete *)bytes));
    CHECK_OK(hp_buffer_write(queue, zeros(queue, hp_type_of(triple), hp_shape_of(2)), 0, sizeof fields, own));
    CHECK_OK(hp_buffer_write(queue, test_buffer(queue, 64, NULL), 0, 64, row));
}

TEST_ON("host", agreement, complex_numbers_and_pairs_are_told_apart)
{
    hp_buffer *waves = zeros(queue, hp_type_of(hp_complex_double), hp_shape_of(2)), *u = doubles(queue, 0);
    hp_buffer *pairs = zeros(queue, hp_type_of(hp_indexed_double), hp_shape_of(1));
    const hp_complex_float narrow[4] = {{1, 2}};
    const hp_complex_double wide[2] = {{1, 2}, {3, 4}};
    float _Complex narrow_in_c[4] = {1};
    double _Complex wide_in_c[2];
    const double parts[4] = {1, 2, 3, 4};
    hp_indexed_float other_pair = {1, 2};
    hp_indexed_double pair = {1, 2};
    REFUSED(hp_buffer_write(queue, waves, 0, 32, narrow), "hp_complex_float", "hp_complex_double");
    REFUSED(hp_buffer_write(queue, waves, 0, 32, narrow_in_c), "hp_complex_float");
    REFUSED(hp_buffer_write(queue, waves, 0, 32, &narrow->re), "holds float");
    REFUSED(hp_buffer_write(queue, u, 0, 32, narrow), "hp_complex_float");
    REFUSED(hp_buffer_fill(queue, waves, 0, 32, parts, sizeof *parts), "the pattern has 8 bytes");
    REFUSED(hp_buffer_read(queue, pairs, 0, 16, &other_pair), "hp_indexed_float", "hp_indexed_double");
    REFUSED(hp_buffer_fill(queue, pairs, 0, 16, wide, 16), "hp_complex_double");
    CHECK_OK(hp_buffer_fill(queue, pairs, 0, 16, &pair, sizeof pair));
    CHECK_OK(hp_buffer_write(queue, u, 0, 32, wide));
    CHECK_OK(hp_buffer_write(queue, waves, 0, 32, wide));
    CHECK_OK(hp_buffer_write(queue, waves, 0, 32, parts));
    CHECK_OK(hp_buffer_read(queue, waves, 0, 32, wide_in_c));
    CHECK_EQ(__imag__ wide_in_c[1], 4);
#define CHECK_SIZE(tag, suffix, bytes, kind) CHECK(sizeof(tag) == (bytes) && hp_type_of(tag).hpi_kind == (kind));
    HPI_EACH_HOST_STRUCT(CHECK_SIZE)
}

TEST_ON("host", agreement, holds_in_a_recording)
{
    hp_buffer *u = doubles(queue, 0);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    REFUSED(hp_buffer_fill_async(queue, u, 0, 64, &(float){1}, 4, HP_NO_WAIT, NULL), "float");
    REFUSED(hp_buffer_write_async(queue, u, 0, 4, "abc", HP_NO_WAIT, NULL), "cut an element");
    CHECK_OK(hp_buffer_fill_async(queue, u, 0, 64, &(double){1}, 8, HP_NO_WAIT, NULL));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_EQ(hp_recording_steps(keep_recording(recording)), 1);
}

static hp_status copy_ints(hp_queue *queue, hp_shape to, hp_shape from, size_t count)
{
    return hp_buffer_copy(queue, zeros(queue, hp_type_of(int), to), 0, zeros(queue, hp_type_of(int), from), 0,
                          count * sizeof(int));
}

TEST_ON_DEVICES(agreement, copies_keep_rows_and_elements)
{
    REFUSED(copy_ints(queue, hp_shape_of(4, 6), hp_shape_of(6, 4), 24), "source is 6 x 4,", "destination 4 x 6,");
    REFUSED(copy_ints(queue, hp_shape_between(-1, 5, -1, 5), hp_shape_of(4, 4), 16), "hp_buffer_copy_box");
    REFUSED(copy_ints(queue, hp_shape_of(2, 3, 4), hp_shape_of(2, 4, 3), 24), "line up");
    CHECK_OK(copy_ints(queue, hp_shape_of(24), hp_shape_of(6, 4), 24));
    CHECK_OK(copy_ints(queue, hp_shape_of(2, 3, 4), hp_shape_of(6, 4), 24));
    CHECK_OK(copy_ints(queue, hp_shape_of(1, 24), hp_shape_of(6, 1, 4), 24));
    CHECK_OK(copy_ints(queue, hp_shape_of(4, 3, 5), hp_shape_between(1, 5, 1, 4), 12));
    CHECK_OK(copy_ints(queue, hp_shape_of(4, 6), hp_shape_of(6, 4), 4));

    hp_buffer *wide = zeros(queue, hp_type_of(int), hp_shape_of(6, 4)), *narrow, *u = doubles(queue, 0);
    CHECK_OK(hp_buffer_copy(queue, view_of(wide, 0, 96), 0, zeros(queue, hp_type_of(int), hp_shape_of(4, 6)), 0, 96));
    CHECK_OK(hp_buffer_view_shaped(test_buffer(queue, 64, NULL), 0, sizeof(float), hp_shape_of(16), &narrow));
    REFUSED(hp_buffer_copy(queue, u, 0, test_keep(narrow), 0, 64), "elements of 4 bytes", "destination double");
    REFUSED(hp_buffer_copy_box(queue, narrow, hp_box_between(0, 16), u, hp_box_between(0, 8)), "converts nothing");
    CHECK_OK(hp_buffer_copy_box(queue, narrow, hp_box_between(0, 6), wide, hp_box_between(0, 6, 1, 2)));
}

TEST_ON_DEVICES(agreement, boxes_give_every_axis_of_more_than_one_cell)
{
    hp_buffer *grid = zeros(queue, hp_type_of(int), hp_shape_of(4, 4)), *view;
    hp_buffer *cube = zeros(queue, hp_type_of(int), hp_shape_of(2, 2, 2));
    REFUSED(hp_buffer_fill_box(queue, grid, hp_box_between(0, 4), &(int){1}, 4), "has 1 axis, but the buffer has 2");
    REFUSED(hp_buffer_view_box(cube, hp_box_between(0, 2, 0, 2), &view), "has 2 axes, but the buffer has 3");
    check_zeros(queue, grid);
    hp_box widened = hp_box_between(0, 4);
    widened.y = 2;
    CHECK_OK(hp_buffer_fill_box(queue, grid, widened, &(int){1}, 4));
    CHECK_OK(hp_buffer_fill_box(queue, grid, hp_box_between(0, 4, 0, 1), &(int){2}, 4));
    CHECK(int_at(queue, grid, 3) == 2 && int_at(queue, grid, 4) == 0 && int_at(queue, grid, 8) == 1);
    CHECK_OK(hp_buffer_fill_box(queue, zeros(queue, hp_type_of(int), hp_shape_of(4, 1)), hp_box_between(0, 4), "", 1));
}

TEST_ON_DEVICES(agreement, shaped_views_change_no_type_by_accident)
{
    hp_buffer *u = doubles(queue, 0), *shorts = zeros(queue, hp_type_of(short), hp_shape_of(8)), *view;
    hp_buffer *triples = zeros(queue, hp_type_of(triple), hp_shape_of(4));
    hp_shape pitched = hp_shape_of(1, 4);
    REFUSED(hp_buffer_view_shaped(u, 0, sizeof(float), hp_shape_of(8), &view), "4 bytes would cut", "double");
    REFUSED(hp_buffer_view_shaped(u, 2, sizeof(double), hp_shape_of(2), &view), "offset 2");
    REFUSED(hp_buffer_view_typed(triples, 8, hp_type_of(triple), hp_shape_of(2), &view), "offset 8");
    REFUSED(hp_buffer_view_shaped(triples, 0, 16, hp_shape_of(4), &view), "16 bytes would cut");
    pitched.row_bytes = 12;
    REFUSED(hp_buffer_view_shaped(u, 0, sizeof(double), pitched, &view), "row pitch is 12");

    CHECK_OK(hp_buffer_view_shaped(shorts, 0, 2 * sizeof(short), hp_shape_of(4), &view));
    REFUSED(hp_launch(queue, &add, hp_elements(4), test_keep(view), 1), "holds int");
    CHECK_OK(hp_buffer_view_shaped(u, 8, sizeof(triple), hp_shape_of(2), &view));
    CHECK_OK(hp_buffer_copy(queue, triples, 0, test_keep(view), 0, 48));
    CHECK_OK(hp_buffer_view_shaped(u, 3, 1, hp_shape_of(5), &view));
    CHECK_EQ(hp_buffer_count(test_keep(view)), 5);
    pitched.row_bytes = sizeof(triple);
    CHECK_OK(hp_buffer_view_shaped(triples, 8, 16, pitched, &view));
    CHECK_EQ(hp_buffer_count(test_keep(view)), 4);
    CHECK_OK(hp_buffer_view_shaped(zeros(queue, hp_type_of(char), hp_shape_of(16)), 4, 4, hp_shape_of(3), &view));
    CHECK_OK(hp_launch(queue, &add, hp_elements(3), test_keep(view), 1));
}
