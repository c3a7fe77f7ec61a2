/* Shaped buffers, box copies and box views, against a model on the host. */
#include "support.h"

enum { NX = 7, NY = 5, NZ = 4, ROW = 9, SLICE = 6 * ROW, CELLS = NX * NY * NZ };

typedef struct field {
    hp_buffer *buffer;
    int model[NZ][NY][NX];
} field;

/* clang-format off */
#define FOR_BOX(box, i, j, k) \
    for (int64_t k = 0; k < (box).nz; k++) \
        for (int64_t j = 0; j < (box).ny; j++) \
            for (int64_t i = 0; i < (box).nx; i++)
/* clang-format on */
#define CELL(f, box, i, j, k) (f)->model[(box).z + (k)][(box).y + (j)][(box).x + (i)]

static const hp_box whole = {.nx = NX, .ny = NY, .nz = NZ};

static field *make_field(hp_queue *queue, bool padded)
{
    field *made = test_alloc(sizeof *made);
    const hp_shape shape = {.nx = NX,
                            .ny = NY,
                            .nz = NZ,
                            .row_bytes = padded ? ROW * sizeof(int) : 0,
                            .slice_bytes = padded ? SLICE * sizeof(int) : 0};
    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(int), shape, NULL, &made->buffer));
    FOR_BOX(whole, i, j, k)
    {
        CELL(made, whole, i, j, k) = (int)test_random_in(0, 1 << 20);
    }
    CHECK_OK(hp_buffer_write_box(queue, test_keep(made->buffer), whole, made->model, HP_PACKED));
    return made;
}

static void check_field(hp_queue *queue, const field *f)
{
    int actual[CELLS], expected[CELLS];
    memcpy(expected, f->model, sizeof expected);
    CHECK_OK(hp_buffer_read_box(queue, f->buffer, whole, actual, HP_PACKED));
    CHECK_ARRAY_EQ(actual, expected, CELLS);
}

static hp_box placed_anywhere(hp_box box)
{
    return hp_box_of(test_random_in(0, NX - box.nx), test_random_in(0, NY - box.ny), test_random_in(0, NZ - box.nz),
                     box.nx, box.ny, box.nz);
}

static hp_box random_box(void)
{
    return placed_anywhere(hp_box_of(0, 0, 0, test_random_in(0, NX), test_random_in(1, NY), test_random_in(1, NZ)));
}

static bool boxes_meet(hp_box a, hp_box b)
{
    return a.nx && b.nx && a.x < b.x + b.nx && b.x < a.x + a.nx && a.y < b.y + b.ny && b.y < a.y + a.ny &&
           a.z < b.z + b.nz && b.z < a.z + a.nz;
}

TEST_ON_DEVICES(boxes, copy_between_pitches_and_devices)
{
    hp_queue *host = queue_on("host");
    hp_queue *queues[] = {queue, queue, host};
    field *fields[] = {make_field(queue, true), make_field(queue, false), make_field(host, true)};
    for (int round = 0; round < 300; round++) {
        test_context("round %d", round);
        const int64_t target = test_random_in(0, 2);
        field *to = fields[target], *from = fields[test_random_in(0, 2)];
        const hp_box a = random_box(), b = placed_anywhere(a);
        const hp_status status = hp_buffer_copy_box(queues[test_random_in(0, 2)], to->buffer, a, from->buffer, b);
        CHECK_STATUS(status, to == from && boxes_meet(a, b) ? HP_ERROR_INVALID : HP_OK);
        if (status == HP_OK)
            FOR_BOX(a, i, j, k)
            {
                CELL(to, a, i, j, k) = CELL(from, b, i, j, k);
            }
        check_field(queues[target], to);
    }
}

TEST_ON_DEVICES(boxes, a_fill_covers_only_its_box)
{
    field *fields[] = {make_field(queue, true), make_field(queue, false)};
    for (int round = 0; round < 100; round++) {
        field *f = fields[round % 2];
        const hp_box box = round < 2 ? whole : random_box();
        const int pair[] = {round, -round}, period = box.nx % 2 ? 1 : 2;
        CHECK_OK(hp_buffer_fill_box(queue, f->buffer, box, pair, period * sizeof(int)));
        FOR_BOX(box, i, j, k)
        {
            CELL(f, box, i, j, k) = pair[i % period];
        }
        check_field(queue, f);
    }
    CHECK_STATUS(hp_buffer_fill_box(queue, fields[1]->buffer, whole, "eight b", 8), HP_ERROR_INVALID, "28 bytes");
}

TEST_ON_DEVICES(boxes, cells_of_three_bytes_leave_a_wide_pitch)
{
    enum { WIDTH = 9, ROWS = 5, PITCH = 16 };
    unsigned char source[ROWS * PITCH];
    for (int i = 0; i < ROWS * PITCH; i++)
        source[i] = (unsigned char)i;
    hp_buffer *packed;
    CHECK_OK(hp_buffer_create_shaped(queue, 3, hp_shape_of(3, ROWS, 1), NULL, &packed));
    CHECK_OK(
        hp_buffer_write_box(queue, test_keep(packed), hp_box_of(0, 0, 0, 3, ROWS, 1), source, hp_pitch_of(PITCH, 0)));
    const unsigned char *actual = test_read(queue, packed, hp_buffer_bytes(packed));
    for (int i = 0; i < ROWS * WIDTH; i++)
        CHECK_EQ(actual[i], source[i / WIDTH * PITCH + i % WIDTH]);
}

TEST_ON_DEVICES(boxes, reading_keeps_the_gaps)
{
    const field *f = make_field(queue, false);
    for (int round = 0; round < 40; round++) {
        const hp_box box = random_box();
        int actual[NZ * SLICE] = {0}, expected[NZ * SLICE] = {0};
        FOR_BOX(box, i, j, k)
        {
            expected[k * SLICE + j * ROW + i] = CELL(f, box, i, j, k);
        }
        CHECK_OK(
            hp_buffer_read_box(queue, f->buffer, box, actual, hp_pitch_of(ROW * sizeof(int), SLICE * sizeof(int))));
        CHECK_ARRAY_EQ(actual, expected, NZ * SLICE);
    }
}

TEST_ON_DEVICES(boxes, kernels_index_views_on_several_queues)
{
    hp_queue *queues[] = {queue, queue_on(device), queue_on(device)};
    field *f = make_field(queue, true);
    for (int round = 0; round < 60; round++) {
        const hp_box box = random_box();
        hp_buffer *view;
        CHECK_OK(hp_buffer_view_box(f->buffer, box, &view));
        CHECK_OK(
            hp_launch(queues[round % 3], &add_to_box, hp_elements(box.nx, box.ny, box.nz), test_keep(view), round));
        FOR_BOX(box, i, j, k)
        {
            CELL(f, box, i, j, k) += round;
        }
    }
    check_field(queue, f);
}

TEST_ON_DEVICES(boxes, a_mapped_view_writes_only_its_cells)
{
    field *f = make_field(queue, true);
    const hp_box box = hp_box_of(1, 2, 1, 3, 2, 2);
    hp_buffer *view;
    void *mapped;
    CHECK_OK(hp_buffer_view_box(f->buffer, box, &view));
    CHECK_OK(hp_buffer_map(queue, test_keep(view), HP_ACCESS_WRITE, &mapped));
    ((int *)mapped)[SLICE + ROW + 2] = CELL(f, box, 2, 1, 1) = -1;
    CHECK_OK(hp_buffer_unmap(queue, view));
    check_field(queue, f);
}

enum { ARENA_BYTES = 400 };

/* A view of bytes with the extent of `box` and any pitches, counted in `marks`. */
static hp_buffer *scattered_view(hp_buffer *arena, hp_box box, unsigned char *marks)
{
    const int64_t row = box.nx + test_random_in(0, 7), slice = row * (box.ny + test_random_in(0, 3));
    const int64_t offset = test_random_in(0, 60);
    hp_buffer *view;
    CHECK_OK(hp_buffer_view_shaped(
        arena, offset, 1, (hp_shape){.nx = box.nx, .ny = box.ny, .nz = box.nz, .row_bytes = row, .slice_bytes = slice},
        &view));
    FOR_BOX(box, i, j, k)
    {
        marks[offset + k * slice + j * row + i]++;
    }
    return test_keep(view);
}

TEST_ON("host", boxes, overlap_is_exact_between_unlike_pitches)
{
    hp_buffer *arena = test_buffer(queue, ARENA_BYTES, NULL);
    for (int round = 0; round < 3000; round++) {
        test_context("round %d", round);
        unsigned char marks[ARENA_BYTES] = {0};
        const hp_box box = hp_box_of(0, 0, 0, test_random_in(1, 3), test_random_in(1, 4), test_random_in(1, 4));
        hp_buffer *to = scattered_view(arena, box, marks), *from = scattered_view(arena, box, marks);
        CHECK_STATUS(hp_buffer_copy_box(queue, to, box, from, box),
                     memchr(marks, 2, sizeof marks) ? HP_ERROR_INVALID : HP_OK);
    }
}

TEST_ON("host", boxes, bad_boxes_are_refused)
{
    const field *f = make_field(queue, true);
    int cells[CELLS];
    hp_buffer *view;
    CHECK_STATUS(hp_buffer_view_box(f->buffer, hp_box_of(5, 0, 0, 3, 1, 1), &view), HP_ERROR_INVALID, "7 x 5 x 4");
    CHECK_STATUS(hp_buffer_view_box(f->buffer, hp_box_of(0, -1, 0, 1, 1, 1), &view), HP_ERROR_INVALID, "not fit");
    CHECK_STATUS(hp_buffer_read_box(queue, f->buffer, whole, cells, hp_pitch_of(8, 0)), HP_ERROR_INVALID, "row pitch");
    CHECK_STATUS(hp_buffer_read(queue, f->buffer, 0, 4, cells), HP_ERROR_INVALID, "gaps");
    CHECK_STATUS(
        hp_buffer_copy_box(queue, f->buffer, hp_box_of(0, 0, 0, 1, 2, 1), f->buffer, hp_box_of(3, 3, 3, 2, 1, 1)),
        HP_ERROR_INVALID, "destination");
    CHECK_OK(hp_buffer_view_shaped(test_buffer(queue, 64, NULL), 0, sizeof(double), hp_shape_of(2, 2, 2), &view));
    CHECK_STATUS(hp_launch(queue, &add_to_box, hp_elements(2, 2, 2), test_keep(view), 1), HP_ERROR_INVALID, "have 8");
}

static hp_buffer *zeros_shaped(hp_queue *queue, size_t element_bytes, hp_shape shape)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_create_shaped(queue, element_bytes, shape, NULL, &buffer));
    CHECK_OK(hp_buffer_fill(queue, test_keep(buffer), 0, hp_buffer_bytes(buffer), "", 1));
    return buffer;
}

TEST_ON_DEVICES(boxes, with_gaps_reach_a_plain_pointer_only_raw)
{
    hp_buffer *grid = zeros_shaped(queue, sizeof(int), hp_shape_of(10, 10, 1)), *inner, *rows;
    CHECK_OK(hp_buffer_view_box(grid, hp_box_of(1, 1, 0, 8, 8, 1), &inner));
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(64), test_keep(inner), 1), HP_ERROR_INVALID, "(data)", "gaps",
                 "hp_arg_raw(buffer)");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(64), hp_arg_hinted(inner, ~0U), 1), HP_ERROR_INVALID, "gaps");
    CHECK_OK(hp_launch(queue_on(device), &add, hp_elements(8), hp_arg_raw(inner), 1));
    CHECK_OK(hp_buffer_view_box(grid, hp_box_of(0, 1, 0, 10, 2, 1), &rows));
    CHECK_OK(hp_launch(queue, &add, hp_elements(20), test_keep(rows), 10));
    const int *got = test_read(queue, grid, 100 * sizeof(int));
    for (int i = 0; i < 100; i++)
        CHECK_EQ(got[i], (i > 10 && i < 19) + (i >= 10 && i < 30 ? 10 : 0));
}

TEST_ON_DEVICES(boxes, of_other_elements_reach_a_plain_pointer_only_raw)
{
    hp_buffer *pairs = zeros_shaped(queue, sizeof(int64_t), hp_shape_of(4, 1, 1));
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(8), pairs, 1), HP_ERROR_INVALID,
                 "holds int, of 4 bytes, but the buffer's elements have 8", "hp_arg_raw(buffer)");
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(0), view_of(pairs, 0, 0), pairs), HP_ERROR_INVALID, "(sum)");
    CHECK_OK(hp_launch(queue, &add, hp_elements(8), hp_arg_raw(pairs), 1));
    CHECK_EQ(int_at(queue, pairs, 7), 1);
}
