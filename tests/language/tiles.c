/* Tile loads and stores against an element-by-element copy. Gaps between rows are compared too. */
#include "kernels/tiles.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(move_tile_of_1);
HP_DECLARE_KERNEL(move_tile_of_3);
HP_DECLARE_KERNEL(move_tile_of_4);
HP_DECLARE_KERNEL(move_tile_of_8);
HP_DECLARE_KERNEL(sum_neighbours);
HP_DECLARE_KERNEL(transpose_shorts);
HP_DECLARE_KERNEL(conjugate_by_tiles);
HP_DECLARE_KERNEL(sum_strips);
HP_DECLARE_KERNEL(add_corners);
HP_DECLARE_KERNEL(shift_rows_by_teams);

/* A pitched array of random bytes on the device, and the host's idea of what it holds. */
typedef struct field {
    hp_shape shape;
    size_t element;
    uint8_t *host;
    guarded memory;
    hp_buffer *view;
} field;

static field make_field(hp_queue *queue, size_t element, hp_shape shape, size_t skew)
{
    shape.row_bytes = shape.row_bytes ? shape.row_bytes : shape.nx * (int64_t)element;
    shape.slice_bytes = shape.slice_bytes ? shape.slice_bytes : shape.ny * shape.row_bytes;
    const size_t bytes = shape.nz * shape.slice_bytes;
    field f = {.shape = shape, .element = element, .host = random_bytes(bytes)};
    f.memory = guard_skewed(queue, bytes, f.host, skew);
    f.view = shaped_view(f.memory, element, shape);
    return f;
}

/* NULL outside the field. */
static void *cell(const field *f, int64_t x, int64_t y, int64_t z)
{
    if (x < 0 || y < 0 || z < 0 || x >= f->shape.nx || y >= f->shape.ny || z >= f->shape.nz)
        return NULL;
    return f->host + z * f->shape.slice_bytes + y * f->shape.row_bytes + x * f->element;
}

static uint32_t *word(const field *f, int64_t x, int64_t y, int64_t z)
{
    uint32_t *inside = cell(f, x, y, z);
    CHECK(inside);
    return inside;
}

static void check_field(hp_queue *queue, const field *f)
{
    const uint8_t *bytes = unguard(queue, f->memory);
    if (memcmp(bytes, f->host, f->memory.bytes) != 0)
        CHECK_ARRAY_EQ(bytes, f->host, f->memory.bytes);
}

static int64_t across_edge(int64_t at, int64_t n, int edge)
{
    if (n == 0 || edge == FILLED)
        return at;
    return edge == CLAMPED ? hp_clamp(at, 0, n - 1) : (at % n + n) % n;
}

static void check_trip(hp_queue *queue, const hp_kernel *kernel, group_shape group, tile_trip t, field from, field to)
{
    const size_t element = from.element;
    const field seen = make_field(queue, element, hp_shape_of(t.size[0], t.size[1], t.size[2]), 0);
    const void *fill = random_bytes(element);
    test_context("%d items; tile %d x %d x %d, layout %d + %d; edge %d, timing %d, turned %d and %d; from (%d, %d, %d) "
                 "of %ld x %ld x %ld, pitch %ld; to (%d, %d, %d) of %ld x %ld x %ld, pitch %ld",
                 group.items, t.size[0], t.size[1], t.size[2], t.layout, t.skew, t.edge, t.timing, t.turn_in,
                 t.turn_out, t.from[0], t.from[1], t.from[2], from.shape.nx, from.shape.ny, from.shape.nz,
                 from.shape.row_bytes, t.to[0], t.to[1], t.to[2], to.shape.nx, to.shape.ny, to.shape.nz,
                 to.shape.row_bytes);
    const int room = t.skew + (t.size[0] + (t.layout == PACKED ? 0 : 32)) * t.size[1] * t.size[2];
    CHECK_OK(LAUNCH_AS(group, queue, kernel, hp_groups(1), from.view, to.view, seen.memory.buffer,
                       test_buffer(queue, element, fill), hp_arg_local(room), hp_arg_struct(t)));

    for (int i = 0; i < t.size[0] * t.size[1] * t.size[2]; i++) {
        const int x = i % t.size[0], y = i / t.size[0] % t.size[1], z = i / t.size[0] / t.size[1];
        const void *source = cell(&from, across_edge(t.from[0] + (t.turn_in ? y : x), from.shape.nx, t.edge),
                                  across_edge(t.from[1] + (t.turn_in ? x : y), from.shape.ny, t.edge),
                                  across_edge(t.from[2] + z, from.shape.nz, t.edge));
        void *target = cell(&to, t.to[0] + (t.turn_out ? y : x), t.to[1] + (t.turn_out ? x : y), t.to[2] + z);
        memcpy(seen.host + i * element, source ? source : fill, element);
        if (target)
            memcpy(target, source ? source : fill, element);
    }
    check_field(queue, &seen);
    check_field(queue, &to);
}

static int random_int(int low, int high)
{
    return (int)test_random_in(low, high);
}

/* True but for one time in `odds`. */
static bool usually(int odds)
{
    return random_int(1, odds) != 1;
}

typedef struct element_type {
    const hp_kernel *kernel;
    int bytes, alignment;
} element_type;

/* Wide accesses need everything aligned at once, which chance alone would seldom give. So a tidy trip aligns each
 * thing usually, and the exceptions test one condition at a time. */
static int round_if_tidy(int value, int unit, bool tidy)
{
    return tidy && usually(8) ? value - value % unit : value;
}

/* Makes a field for a box of the tile's size, and chooses the box's origin: inside, across an edge, or far outside. */
static field field_around(hp_queue *queue, element_type type, const int *size, bool turned, int dimensions, bool tidy,
                          int *origin)
{
    const int place = random_int(0, 5), unit = 16 / (type.bytes & -type.bytes);
    int n[3] = {1, 1, 1};
    for (int axis = 0; axis < hp_max(dimensions, 1 + turned); axis++) {
        const int side = size[turned && axis < 2 ? 1 - axis : axis];
        n[axis] = place < 2 ? side + random_int(1, axis ? 3 : 40) : random_int(1, 2 * side + 1);
        origin[axis] = place < 2   ? random_int(0, n[axis] - side)
                       : place < 5 ? random_int(-side / 2 - 1, n[axis] - side / 2)
                                   : random_int(-3 * n[axis] - side, 3 * n[axis]);
    }
    origin[0] = round_if_tidy(origin[0], unit, tidy);
    n[0] = round_if_tidy(n[0] + (tidy ? unit : 0), unit, tidy);
    const int row = round_if_tidy(n[0] * type.bytes + type.alignment * random_int(0, 5) + (tidy ? 16 : 0), 16, tidy);
    const int gap_rows = random_int(0, 1), skew = round_if_tidy(type.alignment * random_int(0, 7), 16, tidy);
    return make_field(
        queue, type.bytes,
        (hp_shape){.nx = n[0], .ny = n[1], .nz = n[2], .row_bytes = row, .slice_bytes = row * (n[1] + gap_rows)}, skew);
}

static void check_random_trips(hp_queue *queue, element_type type)
{
    const int trips = (int)size_for(queue, 54, 540, 216), unit = 16 / (type.bytes & -type.bytes);
    for (int i = 0; i < trips; i++) {
        const int dimensions = 1 + i % 3;
        const bool tidy = i % 2;
        tile_trip t = {.size = {1, 1, 1}, .edge = i / 6 % 3, .timing = i / 18 % 3, .layout = random_int(0, 2)};
        t.size[0] =
            round_if_tidy(random_int(tidy ? unit : 1, dimensions == 1 ? 700 : 70 - 10 * dimensions), unit, tidy);
        t.size[1] = dimensions > 1 ? random_int(1, dimensions == 2 ? 35 : 7) : 1;
        t.size[2] = dimensions > 2 ? random_int(1, 4) : 1;
        t.skew = round_if_tidy(random_int(0, 3), unit, tidy);
        t.turn_in = !usually(4);
        t.turn_out = !usually(4);
        const field from = field_around(queue, type, t.size, t.turn_in, dimensions, tidy, t.from);
        const field to = field_around(queue, type, t.size, t.turn_out, dimensions, tidy, t.to);
        check_trip(queue, type.kernel, awkward_shape(queue, type.kernel, random_int(0, AWKWARD_SHAPES - 1)), t, from,
                   to);
    }
}

#define TEST_ELEMENT(bytes, alignment) \
    KERNEL_TEST(tiles, of_##bytes##_byte_elements_move_at_any_size_and_place) \
    { \
        check_random_trips(queue, (element_type){&move_tile_of_##bytes, bytes, alignment}); \
    }

TEST_ELEMENT(1, 1)
TEST_ELEMENT(3, 1)
TEST_ELEMENT(4, 4)
TEST_ELEMENT(8, 8)

KERNEL_TEST(tiles, take_a_pitch_that_is_not_whole_elements)
{
    const field from = make_field(queue, 3, (hp_shape){.nx = 3, .ny = 5, .nz = 1, .row_bytes = 16}, 0);
    const field to = make_field(queue, 3, hp_shape_of(3, 5, 1), 0);
    check_trip(queue, &move_tile_of_3, row_of(33), (tile_trip){.size = {3, 5, 1}}, from, to);
}

KERNEL_TEST(tiles, and_arrays_may_be_empty)
{
    for (int edge = FILLED; edge <= WRAPPED; edge++) {
        for (int axis = 0; axis < 3; axis++) {
            const int nx = axis == 0 ? 0 : 8, ny = axis == 1 ? 0 : 3, nz = axis == 2 ? 0 : 2;
            const field none = make_field(queue, 4, hp_shape_of(nx, ny, nz), 0);
            const field some = make_field(queue, 4, hp_shape_of(8, 3, 2), 0);
            const field other = make_field(queue, 4, hp_shape_of(8, 3, 2), 0);
            const tile_trip whole = {.size = {8, 3, 2}, .edge = edge}, empty = {.size = {nx, ny, nz}, .edge = edge};
            check_trip(queue, &move_tile_of_4, row_of(33), empty, some, other);
            check_trip(queue, &move_tile_of_4, row_of(33), whole, some, none);
            check_trip(queue, &move_tile_of_4, row_of(33), whole, none, other);
        }
    }
}

KERNEL_TEST(tiles, have_a_halo_of_zeros_at_partial_edges)
{
    enum { NX = 37, NY = 29 };
    const field ones = make_field(queue, 4, hp_shape_of(NX, NY, 1), 0), sums = make_field(queue, 4, ones.shape, 0);
    const float one = 1;
    CHECK_OK(hp_buffer_fill(queue, ones.memory.buffer, 0, ones.memory.bytes, &one, sizeof one));
    CHECK_OK(hp_launch(queue, &sum_neighbours, hp_elements(NX, NY), ones.view, sums.view));
    const float *got = unguard(queue, sums.memory);
    for (int i = 0; i < NX * NY; i++)
        CHECK_EQ(got[i], (i % NX % (NX - 1) ? 3 : 2) * (i / NX % (NY - 1) ? 3 : 2));
}

KERNEL_TEST(tiles, transpose_a_matrix)
{
    const int large = (int)size_for(queue, 1, 8, 8);
    const int sizes[][2] = {{1, 1}, {64 * large, 64 * large}, {67 * large + 2, 35 * large}, {3, 70}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int nx = sizes[i][0], ny = sizes[i][1];
        const field from = make_field(queue, 2, hp_shape_of(nx, ny, 1), 0);
        const field to = make_field(queue, 2, hp_shape_of(ny, nx, 1), 0);
        test_context("%d x %d", nx, ny);
        CHECK_OK(hp_launch(queue, &transpose_shorts, hp_elements(nx, ny), from.view, to.view));
        for (int at = 0; at < nx * ny; at++)
            ((uint16_t *)to.host)[at % nx * ny + at / nx] = ((uint16_t *)from.host)[at];
        check_field(queue, &to);
    }
}

KERNEL_TEST(tiles, update_a_line_in_place)
{
    enum { N = 1001 };
    const double *parts = mixed_magnitudes(2 * N);
    const guarded values = guard(queue, N * sizeof(hp_complex_double), parts);
    CHECK_OK(hp_launch(queue, &conjugate_by_tiles, hp_elements(N), values.buffer));
    const double *got = unguard(queue, values);
    for (int i = 0; i < 2 * N; i++)
        CHECK_EQ(got[i], i % 2 ? -parts[i] : parts[i]);
}

KERNEL_TEST(tiles, load_ahead_into_a_double_buffer)
{
    const int ny = (int)size_for(queue, 6, 50, 203), widths[] = {1, 4 * STRIP_X, 3 * STRIP_X + 4, 5 * STRIP_X + 1};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        const field from = make_field(queue, 4, hp_shape_of(widths[i], ny, 1), 0);
        const field sums = make_field(queue, 4, hp_shape_of(STRIP_X, ny, 1), 0);
        test_context("rows of %d", widths[i]);
        CHECK_OK(hp_launch(queue, &sum_strips, hp_elements(1, ny), from.view, sums.view));
        for (int y = 0; y < ny; y++) {
            for (int x = 0; x < STRIP_X; x++)
                *word(&sums, x, y, 0) = 5;
            for (int x = 0; x < widths[i]; x++)
                *word(&sums, x % STRIP_X, y, 0) += *word(&from, x, y, 0) * (x / STRIP_X + 1);
        }
        check_field(queue, &sums);
    }
}

KERNEL_TEST(tiles, wrap_a_halo_in_three_dimensions)
{
    static const int sizes[][3] = {{1, 1, 1}, {2, 7, 3}, {25, 16, 10}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int nx = sizes[i][0], ny = sizes[i][1], nz = sizes[i][2];
        const field from = make_field(queue, 4, (hp_shape){.nx = nx, .ny = ny, .nz = nz, .row_bytes = 4 * nx + 12}, 4);
        const field sums = make_field(
            queue, 4,
            (hp_shape){.nx = nx, .ny = ny, .nz = nz, .row_bytes = 4 * nx + 4, .slice_bytes = (4 * nx + 4) * (ny + 2)},
            0);
        CHECK_OK(hp_launch(queue, &add_corners, hp_elements(nx, ny, nz), from.view, sums.view));
        for (int at = 0; at < nx * ny * nz; at++) {
            const int x = at % nx, y = at / nx % ny, z = at / nx / ny;
            *word(&sums, x, y, z) = *word(&from, (x + nx - 1) % nx, (y + ny - 1) % ny, (z + nz - 1) % nz) +
                                    *word(&from, (x + 1) % nx, (y + 1) % ny, (z + 1) % nz);
        }
        check_field(queue, &sums);
    }
}

KERNEL_TEST(tiles, move_by_teams_and_within_global_memory)
{
    const field from = make_field(queue, 4, hp_shape_of(36, 7, 1), 0);
    const field to = make_field(queue, 4, hp_shape_of(40, 14, 1), 0);
    CHECK_OK(hp_launch(queue, &shift_rows_by_teams, hp_groups(1), from.view, to.view));
    for (int y = 0; y < 7; y++) {
        for (int x = 0; x < 40; x++) {
            *word(&to, x, y, 0) = x < 39 ? *word(&from, hp_clamp(x - 1, 0, 35), y, 0) : 1;
            *word(&to, x, 7 + y, 0) = x < 36 ? *word(&from, x, y, 0) : 9;
        }
    }
    check_field(queue, &to);
}
