/* Loop nests: bounds of any sign, ranks to six, origins, and every mapping of cells to threads. */
#include "kernels/nests.h"
#include "indices.h"
#include "support.h"

#include <math.h>
#include <string.h>

HP_DECLARE_KERNEL(visit_1_8);
HP_DECLARE_KERNEL(visit_1_64);
HP_DECLARE_KERNEL(visit_2_16);
HP_DECLARE_KERNEL(visit_2_32);
HP_DECLARE_KERNEL(visit_3_8);
HP_DECLARE_KERNEL(visit_3_32);
HP_DECLARE_KERNEL(visit_4_64);
HP_DECLARE_KERNEL(visit_5_32);
HP_DECLARE_KERNEL(visit_6_16);
HP_DECLARE_KERNEL(visit_3_96);
HP_DECLARE_KERNEL(visit_bulky);
HP_DECLARE_KERNEL(total_1);
HP_DECLARE_KERNEL(total_3);
HP_DECLARE_KERNEL(total_field);
HP_DECLARE_KERNEL(running_indices);
HP_DECLARE_KERNEL(shift_by_groups);
HP_DECLARE_KERNEL(note_launch_first);
HP_DECLARE_KERNEL(inside_only);
HP_DECLARE_KERNEL(curved);

typedef struct visitor {
    const hp_kernel *kernel;
    int rank;
    int64_t bytes;
} visitor;

static const visitor visitors[] = {{&visit_1_8, 1, 1},  {&visit_1_64, 1, 8}, {&visit_2_16, 2, 2}, {&visit_2_32, 2, 4},
                                   {&visit_3_8, 3, 1},  {&visit_3_32, 3, 4}, {&visit_4_64, 4, 8}, {&visit_5_32, 5, 4},
                                   {&visit_6_16, 6, 2}, {&visit_3_96, 3, 12}};

typedef struct array {
    indices held;
    int64_t pitch[HP_MAX_RANK + 1]; /* the last is the whole */
    unsigned char *start;
    guarded memory;
    hp_buffer *view;
} array;

/* Holds `range` and the cell before each row, with random margins, pitches and address. */
static array array_around(hp_queue *queue, const visitor *v, indices range, bool aligned)
{
    array a = {.held = range, .pitch = {v->bytes}};
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (d < v->rank) {
            a.held.first[d] -= d ? test_random_in(0, 1) : test_random_in(1, 5);
            a.held.end[d] += test_random_in(0, d ? 1 : 5);
        }
        if (aligned && d == 0)
            a.held.first[0] &= -16;
        int64_t count = a.held.end[d] - a.held.first[d] + (d + 1 < v->rank ? test_random_in(0, d ? 1 : 3) : 0);
        count = aligned && d == 0 ? (count + 15) & -16 : count;
        a.pitch[d + 1] = a.pitch[d] * count;
    }
    hp_shape shape = hp_shape_between(PAIRS(a.held));
    shape.row_bytes = a.pitch[1], shape.slice_bytes = a.pitch[2];
    memcpy(shape.outer_bytes, &a.pitch[3], sizeof shape.outer_bytes);
    a.start = random_bytes(a.pitch[HP_MAX_RANK]);
    a.memory =
        guard_skewed(queue, a.pitch[HP_MAX_RANK], a.start, aligned ? 0 : (v->bytes & -v->bytes) * test_random_in(0, 3));
    a.view = shaped_view(a.memory, v->bytes, shape);
    return a;
}

static unsigned char *cell_of(const array *a, const int64_t *at)
{
    unsigned char *cell = a->start;
    for (int d = 0; d < HP_MAX_RANK; d++)
        cell += (at[d] - a->held.first[d]) * a->pitch[d];
    return cell;
}

static void visit_serially(const visitor *v, indices range, const array *out, const array *in)
{
    const size_t bytes = v->bytes == sizeof(triple) ? sizeof(uint32_t) : (size_t)v->bytes;
    int64_t at[HP_MAX_RANK];
    memcpy(at, range.first, sizeof at);
    for (int d = 0; d < HP_MAX_RANK;) {
        uint64_t sum = 0, read = 0;
        memcpy(&sum, cell_of(out, at), bytes);
        memcpy(&read, cell_of(in, at) - (v->rank > 1 ? v->bytes : 0), bytes);
        sum += read + CELL_CODE(at[0], at[1], at[2], at[3], at[4], at[5]);
        memcpy(cell_of(out, at), &sum, bytes);
        for (d = 0; d < HP_MAX_RANK && ++at[d] == range.end[d]; d++)
            at[d] = range.first[d];
    }
}

/* Of about `cells` cells, with any axis the long one, and now and then far from zero. */
static indices random_range(int rank, int64_t cells, bool near_zero)
{
    indices range = {{0}, {1, 1, 1, 1, 1, 1}};
    const int longest = (int)test_random_in(0, 1) ? 0 : (int)test_random_in(0, rank - 1);
    for (int step = 1; step <= rank; step++) {
        const int d = (longest + step) % rank;
        const int64_t most = step == rank ? cells : (int64_t)(2 * pow((double)cells, 1.0 / (rank + 1)));
        const int64_t count = step == rank ? test_random_in(most / 2 + 1, most + 1) : test_random_in(1, most + 1);
        cells /= count;
        range.first[d] = test_random_in(-20, 20) + (near_zero || d ? 0 : test_random_in(-3, 3) * ((int64_t)1 << 30));
        range.end[d] = range.first[d] + count;
    }
    return range;
}

static const hp_launch_options *mapped(hp_mapping mapping)
{
    hp_launch_options *options = test_alloc(sizeof *options);
    *options = (hp_launch_options){.size = sizeof *options, .mapping = mapping};
    return options;
}

static void check_visits(hp_queue *queue, const visitor *v, hp_mapping mapping, indices range, bool aligned)
{
    test_context("rank %d, %ld bytes, mapping %d, x %ld to %ld, y %ld to %ld, z %ld to %ld", v->rank, v->bytes, mapping,
                 range.first[0], range.end[0], range.first[1], range.end[1], range.first[2], range.end[2]);
    const array out = array_around(queue, v, range, aligned), in = array_around(queue, v, range, aligned);
    CHECK_OK(hp_launch_with(queue, v->kernel, hp_between(PAIRS(range)), mapped(mapping), HP_NO_WAIT, NULL, out.view,
                            in.view));
    visit_serially(v, range, &out, &in);
    CHECK(memcmp(unguard(queue, out.memory), out.start, out.pitch[HP_MAX_RANK]) == 0);
}

KERNEL_TEST(nests, visit_each_cell_once_and_write_nothing_else_under_every_mapping)
{
    for (const visitor *v = visitors; v < visitors + COUNT_OF(visitors); v++) {
        const unsigned mappings = kernel_info(queue, v->kernel).mappings;
        CHECK(device_info(queue)->kind == HP_DEVICE_HOST || v->rank == 1 || mappings >> HP_MAPPING_COLUMNS & 1);
        for (hp_mapping mapping = HP_MAPPING_AUTO; mapping <= HP_MAPPING_VECTORS; mapping++)
            for (int round = 0; round < size_for(queue, 3, 6, 10) && (!mapping || mappings >> mapping & 1); round++) {
                const bool near_zero = mapping > HP_MAPPING_STRETCHES || round % 3;
                const indices range =
                    random_range(v->rank, size_for(queue, 1500, 20000, 40000) >> round % 3 * 2, near_zero);
                check_visits(queue, v, mapping, range, mapping == HP_MAPPING_VECTORS || round % 2);
            }
    }
}

static void check_bulky_visits(hp_queue *queue, int64_t nx, int64_t ny, int64_t nz, int64_t na,
                               const hp_launch_options *options)
{
    test_context("%ld x %ld x %ld x %ld, mapping %d", nx, ny, nz, na, options->mapping);
    const hp_shape shape = hp_shape_between(0, nx, -3, ny - 3, 2, nz + 2, -1, na - 1);
    const guarded out = guard_zeros(queue, nx * ny * nz * na * sizeof(uint64_t));
    CHECK_OK(hp_launch_with(queue, &visit_bulky, hp_between(0, nx, -3, ny - 3, 2, nz + 2, -1, na - 1), options,
                            HP_NO_WAIT, NULL, shaped_view(out, sizeof(uint64_t), shape),
                            shaped_view(guard_zeros(queue, nx * sizeof(bulky)), sizeof(bulky), hp_shape_of(nx))));
    const uint64_t *got = unguard(queue, out);
    for (int64_t i = 0; i < nx * ny * nz * na; i++)
        CHECK_EQ(got[i], CELL_CODE(i % nx, i / nx % ny - 3, i / nx / ny % nz + 2, i / nx / ny / nz - 1, 0, 0));
}

KERNEL_TEST(nests, visit_each_cell_once_in_several_slabs_of_which_the_last_is_short)
{
    for (hp_mapping mapping = HP_MAPPING_CELLS; mapping <= HP_MAPPING_COLUMNS; mapping++) {
        check_bulky_visits(queue, 64, 27, 5, 2, mapped(mapping));
        check_bulky_visits(queue, 19, 131, 2, 1, mapped(mapping));
    }
}

KERNEL_TEST(nests, visit_each_cell_once_with_more_groups_than_a_grid_has_along_y_or_z)
{
    const hp_launch_options alone = {.size = sizeof alone, .group = {1, 1}, .mapping = HP_MAPPING_CELLS};
    check_bulky_visits(queue, 1, 1, 257, 257, &alone);
    const indices tall = {{-2, -9}, {-1, 65600, 1, 1, 1, 1}};
    const array out = array_around(queue, &visitors[3], tall, false),
                in = array_around(queue, &visitors[3], tall, false);
    CHECK_OK(hp_launch_with(queue, &visit_2_32, hp_between(PAIRS(tall)), &alone, HP_NO_WAIT, NULL, out.view, in.view));
    visit_serially(&visitors[3], tall, &out, &in);
    CHECK(memcmp(unguard(queue, out.memory), out.start, out.pitch[HP_MAX_RANK]) == 0);
}

LARGE_TEST(nests, large_enough_for_the_deep_tiles_and_slabs_are_right)
{
    skip_if_small(queue);
    for (const visitor *v = visitors; v < visitors + COUNT_OF(visitors); v++)
        for (int aligned = 0; aligned < 2; aligned++)
            check_visits(queue, v, aligned || v->rank == 1 ? HP_MAPPING_AUTO : HP_MAPPING_COLUMNS,
                         random_range(v->rank, size_for(queue, 0, 1 << 19, 1 << 22) >> (v->rank > 4), true), aligned);
    const indices wide_planes = {{-1, 2, -3}, {1500, 1103, 6, 1, 1, 1}};
    check_visits(queue, &visitors[5], HP_MAPPING_COLUMNS, wide_planes, false);
    check_visits(queue, &visitors[5], HP_MAPPING_CELLS, wide_planes, false);
}

/* Only the ends of the range are filled and read, so a host need not touch all of its memory. */
LARGE_TEST(nests, reach_the_far_end_of_arrays_of_more_than_2_to_the_31_and_32_elements)
{
    skip_if_small(queue);
    enum { SIDE = 2048, LAYERS = 5, BYTES = SIDE * SIDE * LAYERS };
    for (int64_t depth = 520; depth < 2048; depth *= 2) {
        hp_buffer *cells, *zeros;
        const hp_status status = hp_buffer_create_shaped(queue, 1, hp_shape_of(SIDE, SIDE, depth), NULL, &cells);
        if (status == HP_ERROR_OUT_OF_MEMORY)
            SKIP("%s", hp_last_error());
        CHECK_OK(status);
        test_keep(cells);
        const int64_t first = device_info(queue)->kind == HP_DEVICE_HOST ? depth - LAYERS : 0;
        CHECK_OK(hp_buffer_create_shaped(queue, 1, hp_shape_between(-1, SIDE, 0, SIDE, first, depth), NULL, &zeros));
        test_keep(zeros);
        CHECK_OK(hp_buffer_fill(queue, zeros, 0, hp_buffer_bytes(zeros), "", 1));
        CHECK_OK(hp_buffer_fill_box(queue, cells, hp_box_between(0, SIDE, 0, SIDE, first, depth), "", 1));
        CHECK_OK(hp_launch(queue, &visit_3_8, hp_between(0, SIDE, 0, SIDE, first, depth), cells, zeros));
        uint8_t *got = test_alloc(BYTES);
        CHECK_OK(hp_buffer_read(queue, cells, hp_buffer_bytes(cells) - BYTES, BYTES, got));
        for (int64_t i = 0; i < BYTES; i += 251)
            CHECK_EQ(got[i], (uint8_t)CELL_CODE(i % SIDE, i / SIDE % SIDE, depth - LAYERS + i / SIDE / SIDE, 0, 0, 0));
    }
}

static void check_totals(hp_queue *queue, const hp_kernel *kernel, hp_range range, hp_mapping mapping, int64_t count,
                         int64_t sum)
{
    hp_buffer *counted = test_buffer(queue, 8, &(int64_t){77}), *summed = test_buffer(queue, 8, &(int64_t){77});
    CHECK_OK(hp_launch_with(queue, kernel, range, mapped(mapping), HP_NO_WAIT, NULL, counted, summed));
    CHECK_EQ(*(int64_t *)test_read(queue, counted, 8), count);
    CHECK_EQ(*(int64_t *)test_read(queue, summed, 8), sum);
}

KERNEL_TEST(nests, run_below_zero_and_are_empty_where_a_pair_is_reversed)
{
    check_totals(queue, &total_1, hp_between(-5, -2), HP_MAPPING_AUTO, 3, -12);
    for (hp_mapping mapping = HP_MAPPING_AUTO; mapping <= HP_MAPPING_COLUMNS; mapping++) {
        check_totals(queue, &total_3, hp_between(-3, 2, -2, 4, 5, 7), mapping, 60, 33240);
        check_totals(queue, &total_3, hp_between(7, 4, 0, 5), mapping, 0, 0);
        check_totals(queue, &total_3, hp_between(7, 4, 9, 5), mapping, 0, 0);
    }
    check_totals(queue, &total_1, hp_between(INT64_MAX - 1, INT64_MAX), HP_MAPPING_AUTO, 1, INT64_MAX - 1);
}

LARGE_TEST(nests, reduce_more_groups_than_there_are_workers)
{
    skip_if_small(queue);
    const int64_t n = size_for(queue, 0, 101, 701), count = n * n * n;
    for (hp_mapping mapping = HP_MAPPING_AUTO; mapping <= HP_MAPPING_COLUMNS; mapping++)
        check_totals(queue, &total_3, hp_between(1, n + 1, 1, n + 1, 1, n + 1), mapping, count,
                     111 * (n + 1) / 2 * count);
}

KERNEL_TEST(nests, reduce_to_the_same_bits_wherever_the_array_lies)
{
    const int64_t n = size_for(queue, 13, 61, 161);
    const double *values = mixed_magnitudes(n * n * n);
    double sums[3];
    for (int i = 0; i < 3; i++) {
        hp_buffer *sum = test_buffer(queue, 8, NULL);
        hp_buffer *u = shaped_view(guard_skewed(queue, 8 * n * n * n, values, 8 * i), 8,
                                   hp_shape_between(-1, n - 1, -1, n - 1, -1, n - 1));
        CHECK_OK(hp_launch(queue, &total_field, hp_between(0, n - 2, 0, n - 2, 0, n - 2), u, sum));
        sums[i] = *(double *)test_read(queue, sum, 8);
        CHECK(sums[i] == sums[0]);
    }
}

KERNEL_TEST(nests, store_a_scan_at_the_true_indices)
{
    const guarded sums = guard_zeros(queue, 6 * sizeof(int));
    CHECK_OK(
        hp_launch(queue, &running_indices, hp_between(-2, 2), shaped_view(sums, sizeof(int), hp_shape_between(-3, 3))));
    CHECK_OK(hp_launch(queue, &running_indices, hp_between(5, 6), sums.buffer));
    const int *got = unguard(queue, sums);
    CHECK_ARRAY_EQ(got, ((int[]){0, -2, -3, -3, -2, 5}), 6);
    CHECK_STATUS(hp_launch(queue, &running_indices, hp_between(-1, 2), sums.buffer), HP_ERROR_INVALID,
                 "hp_shape_between");
    CHECK_STATUS(hp_launch(queue, &running_indices, hp_between(5, 7), sums.buffer), HP_ERROR_INVALID, "lacks");
}

KERNEL_TEST(nests, of_groups_and_their_tiles_follow_bounds_and_origins)
{
    enum { NX = 21, NY = 7 };
    int start[NY][NX];
    for (int i = 0; i < NX * NY; i++)
        start[i / NX][i % NX] = i;
    const hp_shape shape = hp_shape_between(-2, NX - 2, -3, NY - 3);
    const guarded out = guard_zeros(queue, sizeof start);
    CHECK_OK(hp_launch(queue, &shift_by_groups, hp_between(-2, NX - 3, -2, NY - 3),
                       shaped_view(out, sizeof(int), shape),
                       shaped_view(guard(queue, sizeof start, start), sizeof(int), shape)));
    const int *got = unguard(queue, out);
    for (int i = 0; i < NX * NY; i++)
        CHECK_EQ(got[i], i < NX || i % NX == NX - 1 ? 0 : i % NX == 0 ? -1 : i - 1);
}

KERNEL_TEST(nests, tell_every_group_the_launchs_first_index)
{
    enum { CELLS = 9 * 3 };
    const guarded out = guard_zeros(queue, CELLS * sizeof(int));
    CHECK_OK(hp_launch(queue, &note_launch_first, hp_between(-2, 7, 5, 8),
                       shaped_view(out, sizeof(int), hp_shape_between(-2, 7, 5, 8))));
    const int *got = unguard(queue, out);
    for (int i = 0; i < CELLS; i++)
        CHECK_EQ(got[i], 498);
}

KERNEL_TEST(nests, have_boxes_and_views_that_follow_the_origin)
{
    const hp_box box = hp_box_between(-1, 1, 0, 1, 2, 3, -1, 1);
    hp_buffer *field, *view;
    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(int), hp_shape_between(-2, 1, -1, 1, 2, 3, -1, 1), NULL, &field));
    test_keep(field);
    CHECK_OK(hp_buffer_fill(queue, field, 0, hp_buffer_bytes(field), "", 1));
    CHECK_OK(hp_buffer_write_box(queue, field, box, (int[]){1, 2, 3, 4}, (hp_pitch){0}));
    const int *whole = test_read(queue, field, 12 * sizeof(int));
    CHECK_ARRAY_EQ(whole, ((int[]){0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 3, 4}), 12);

    int last = 0;
    CHECK_OK(hp_buffer_view_box(field, box, &view));
    test_keep(view);
    CHECK_OK(hp_buffer_read_box(queue, view, hp_box_between(1, 2, 0, 1, 0, 1, 1, 2), &last, (hp_pitch){0}));
    CHECK_EQ(last, 4);
    CHECK_OK(hp_buffer_view_box_as(field, box, box, &view));
    test_keep(view);
    CHECK_OK(hp_buffer_read_box(queue, view, hp_box_between(-1, 0, 0, 1, 2, 3, 0, 1), &last, (hp_pitch){0}));
    CHECK_EQ(last, 3);
    CHECK_STATUS(hp_buffer_fill_box(queue, field, hp_box_between(-3, 0, 0, 1, 2, 3, 0, 1), "", 1), HP_ERROR_INVALID);

    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(double), hp_shape_between(-2, 2), NULL, &field));
    test_keep(field);
    CHECK_STATUS(hp_launch(queue, &curved, hp_elements(1), field, test_buffer(queue, 8, NULL)), HP_ERROR_INVALID,
                 "_ARRAY");
}

KERNEL_TEST(nests, are_recorded_and_tuned_with_their_bounds)
{
    static const hp_candidate candidates[] = {{.group = {0}}, {.group = {32, 2}}, {.group = {0}}};
    static const hp_mapping mappings[] = {HP_MAPPING_STRETCHES, HP_MAPPING_CELLS, HP_MAPPING_COLUMNS};
    const hp_tune_description description = {.size = sizeof description,
                                             .kernel = &total_3,
                                             .candidates = candidates,
                                             .mappings = mappings,
                                             .candidate_count = 3,
                                             .repeats = 1};
    const hp_range range = hp_between(-3, 2, -2, 4, 5, 7);
    hp_buffer *count = test_buffer(queue, 8, NULL), *sum = test_buffer(queue, 8, NULL);
    hp_tuning *tuning;
    CHECK_OK(hp_tune(queue, &description, range, (hp_arg[]){hp_arg_of(count), hp_arg_of(sum)}, 2, &tuning));
    const hp_launch_options options = *hp_tuning_options(tuning);
    const size_t choice = hp_tuning_choice(tuning);
    const hp_candidate_outcome outcome = hp_tuning_result(tuning, 2)->outcome;
    hp_tuning_destroy(tuning);
    CHECK_EQ(outcome, HP_CANDIDATE_TIMED);
    CHECK_EQ(options.mapping, mappings[choice]);

    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch_with(queue, &total_3, range, &options, HP_NO_WAIT, NULL, count, sum));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    const hp_status status = hp_recording_replay(queue, recording, HP_NO_WAIT, NULL);
    hp_recording_destroy(recording);
    CHECK_OK(status);
    CHECK_EQ(*(int64_t *)test_read(queue, sum, 8), 33240);
}

KERNEL_TEST(nests, with_a_test_for_the_interior_write_only_that)
{
    for (int64_t n = 1; n < 50; n++) {
        double *u = test_alloc(3 * n * sizeof *u);
        for (int64_t i = 0; i < 3 * n; i++)
            u[i] = (double)i;
        const guarded out = guard_zeros(queue, 3 * n * sizeof *u);
        CHECK_OK(hp_launch(queue, &inside_only, hp_between(-n, 2 * n, -1, 4), shaped_view(out, 8, hp_shape_of(n, 3)),
                           shaped_view(guard(queue, out.bytes, u), 8, hp_shape_of(n, 3)), n));
        const double *got = unguard(queue, out);
        for (int64_t i = 0; i < 3 * n; i++)
            CHECK_EQ(got[i], i > n && i < 2 * n - 1 ? 2 * i : 0);
    }
}

KERNEL_TEST(nests, have_accurate_maths_in_vector_loops)
{
    enum { N = 3001 };
    double *in = test_alloc(N * sizeof *in);
    for (int i = 0; i < N; i++)
        in[i] = 6 * test_random_real() - 3;
    const guarded out = guard(queue, N * sizeof *in, NULL);
    CHECK_OK(hp_launch(queue, &curved, hp_elements(N), out.buffer, test_buffer(queue, out.bytes, in)));
    const double *got = unguard(queue, out);
    for (int i = 0; i < N; i++)
        CHECK_NEAR(got[i], in[i] > 0 ? exp(in[i]) * sin(in[i]) : log(1 - in[i]) + cos(in[i]), 2e-14);
}
