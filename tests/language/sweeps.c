/* An ordered axis runs in order, for any rank, bounds, direction and number of threads. */
#include "kernels/sweeps.h"
#include "indices.h"
#include "support.h"

#include <math.h>
#include <string.h>

typedef struct field {
    indices held;
    size_t bytes;
    void *cells;
} field;

typedef struct sweep {
    const char *name;
    const hp_kernel *kernel;
    int rank, axis, direction, bytes;
    void (*step)(const struct sweep *s, const field *u, const field *v, const int64_t *at, bool is_first);
} sweep;

static int64_t place_in(const field *f, const sweep *s, const int64_t *at, int steps, int rows)
{
    int64_t place = 0;
    for (int d = HP_MAX_RANK; d--;)
        place = place * (f->held.end[d] - f->held.first[d]) + at[d] - f->held.first[d] +
                (d == s->axis ? steps * s->direction : 0) + (d == 1 ? rows : 0);
    return place;
}

#define U(T, d) ((T *)u->cells)[place_in(u, s, at, d, 0)]
#define V(T, d) ((T *)v->cells)[place_in(v, s, at, d, 0)]
#define V_BESIDE(T) ((T *)v->cells)[place_in(v, s, at, 0, 1)]
#define IS_FIRST is_first
#define DEFINE_STEP(rule, rank, axis, way, bits) \
    HP_DECLARE_KERNEL(sweep_##rule##_##rank##_##axis); \
    HP_DECLARE_KERNEL(staged_##rule##_##rank##_##axis); \
    static void rule##_##rank##_##axis(const sweep *s, const field *u, const field *v, const int64_t *at, \
                                       __attribute__((unused)) bool is_first) \
    { \
        __attribute__((unused)) const int64_t x = at[0], y = at[1], z = at[2], a = at[3], b = at[4], c = at[5]; \
        RULE_##rule(uint##bits##_t, uint##bits##_t); \
    }
EACH_SWEEP(DEFINE_STEP)

/* clang-format off */
#define LISTED(prefix, name, ...) {#name, &prefix##name, __VA_ARGS__, name},
#define AS_BUILT(rule, rank, axis, way, bits) LISTED(sweep_, rule##_##rank##_##axis, rank, axis, way, (bits) / 8)
#define STAGED(rule, rank, axis, way, bits) LISTED(staged_, rule##_##rank##_##axis, rank, axis, way, (bits) / 8)
/* clang-format on */
static const sweep sweeps[] = {EACH_SWEEP(AS_BUILT)}, staged[] = {EACH_SWEEP_ALONG_X(STAGED)};

HP_DECLARE_KERNEL(sweep_pitch);
HP_DECLARE_KERNEL(sweep_address);
HP_DECLARE_KERNEL(staged_pitch);
HP_DECLARE_KERNEL(staged_address);
HP_DECLARE_KERNEL(from_the_row_before);
HP_DECLARE_KERNEL(sometimes_from_the_row_before);
HP_DECLARE_KERNEL(the_wrong_way);
HP_DECLARE_KERNEL(in_no_order);

static indices random_range(int rank, int64_t cells)
{
    indices range = {{0}, {1, 1, 1, 1, 1, 1}};
    const int longest = (int)test_random_in(0, rank - 1);
    for (int step = 1; step <= rank; step++) {
        const int d = (longest + step) % rank;
        const int64_t most = step == rank ? cells : (int64_t)(2 * pow((double)cells, 1.0 / rank));
        range.first[d] = test_random_in(-9, 9) * (test_random_in(0, 5) ? 1 : 100000);
        range.end[d] = range.first[d] + test_random_in(1, hp_max(most, 1));
        cells /= range.end[d] - range.first[d];
    }
    return range;
}

/* The rule that tests for its first step gets arrays that may end with the range. */
static field field_around(const sweep *s, indices range)
{
    field f = {range, (size_t)s->bytes, NULL};
    const int reach = strstr(s->name, "replace") ? 0 : SWEEP_REACH;
    for (int d = 0; d < s->rank; d++) {
        f.held.first[d] -= d == s->axis ? reach + test_random_in(0, 1) : d < 2 ? test_random_in(0, 1) : 0;
        f.held.end[d] += d == s->axis ? reach + test_random_in(0, 1) : d < 2;
        f.bytes *= (size_t)(f.held.end[d] - f.held.first[d]);
    }
    f.cells = random_bytes(f.bytes);
    return f;
}

/* Every axis runs in the ordered one's direction. */
static void sweep_serially(const sweep *s, indices range, const field *u, const field *v, int64_t start)
{
    int64_t done[HP_MAX_RANK] = {0}, at[HP_MAX_RANK];
    for (int d = 0; d < HP_MAX_RANK;) {
        for (int e = 0; e < HP_MAX_RANK; e++)
            at[e] = s->direction == UP ? range.first[e] + done[e] : range.end[e] - 1 - done[e];
        s->step(s, u, v, at, at[s->axis] == start);
        for (d = 0; d < HP_MAX_RANK && ++done[d] == range.end[d] - range.first[d]; d++)
            done[d] = 0;
    }
}

static void check_sweep(hp_queue *queue, const sweep *s, int64_t cells)
{
    const indices range = random_range(s->rank, cells);
    const int64_t start = s->direction == UP ? range.first[s->axis] : range.end[s->axis] - 1;
    test_context("%s over %lld x %lld x %lld", s->name, (long long)(range.end[0] - range.first[0]),
                 (long long)(range.end[1] - range.first[1]), (long long)(range.end[2] - range.first[2]));
    const field u = field_around(s, range), v = field_around(s, range);
    const guarded written = guard(queue, u.bytes, u.cells);
    CHECK_OK(hp_launch(queue, s->kernel, hp_between(PAIRS(range)),
                       shaped_view(written, (size_t)s->bytes, hp_shape_between(PAIRS(u.held))), start,
                       shaped_view(guard(queue, v.bytes, v.cells), (size_t)s->bytes, hp_shape_between(PAIRS(v.held)))));
    sweep_serially(s, range, &u, &v, start);
    CHECK(memcmp(unguard(queue, written), u.cells, u.bytes) == 0);
}

static void check_sweeps(hp_queue *queue, const sweep *list, int count, int64_t most_cells)
{
    for (const sweep *s = list; s < list + count; s++)
        for (int64_t cells = most_cells; cells > 1; cells /= 6)
            check_sweep(queue, s, cells);
}

KERNEL_TEST(sweeps, run_each_line_in_order)
{
    check_sweeps(queue, sweeps, COUNT_OF(sweeps), size_for(queue, 3000, 200000, 1000000));
}

TEST_ON("host", sweeps, run_in_order_on_any_number_of_threads)
{
    for (int threads = 1; threads < 12; threads += threads < 3 ? 1 : 4) {
        use_threads(threads);
        check_sweeps(queue, sweeps, COUNT_OF(sweeps), 20000);
    }
}

TEST_ON("check", sweeps, run_in_order_through_local_memory)
{
    need_facts(queue, staged[0].kernel);
    for (const sweep *s = staged; s < staged + COUNT_OF(staged); s++)
        CHECK(kernel_info(queue, s->kernel).static_local_bytes > 0);
    for (int round = 0; round < 3; round++)
        check_sweeps(queue, staged, COUNT_OF(staged), 8000);
}

TEST_ON("amd,nvidia", sweeps, along_x_use_local_memory)
{
    need_facts(queue, sweeps[0].kernel);
    for (const sweep *s = sweeps; s < sweeps + COUNT_OF(sweeps); s++)
        CHECK_EQ(kernel_info(queue, s->kernel).static_local_bytes > 0, s->axis == 0);
}

KERNEL_TEST(sweeps, see_the_real_layout_of_their_arrays)
{
    enum { NX = 21, NY = 3 };
    const bool checks = device_info(queue)->kind == HP_DEVICE_CHECK;
    const guarded memory = guard(queue, sizeof(int64_t[NY][NX]), NULL);
    hp_buffer *u = shaped_view(memory, sizeof(int64_t), hp_shape_of(NX, NY));
    CHECK_OK(hp_launch(queue, checks ? &staged_pitch : &sweep_pitch, hp_elements(NX, NY), u));
    const int64_t *got = unguard(queue, memory);
    for (int i = 0; i < NX * NY; i++)
        CHECK_EQ(got[i], i % NX * sizeof(int64_t[NX]));
    CHECK_OK(hp_launch(queue, checks ? &staged_address : &sweep_address, hp_elements(NX, NY), u));
    got = unguard(queue, memory);
    for (int i = 0; i < NX * NY; i++)
        CHECK_EQ(got[i], i);
}

static hp_buffer *square(hp_queue *queue)
{
    return shaped_view(guard_zeros(queue, sizeof(int[8][8])), sizeof(int), hp_shape_of(8, 8));
}

KERNEL_TEST(sweeps, are_held_to_their_buffers_and_to_their_own_lines)
{
    need_facts(queue, &from_the_row_before);
    hp_buffer *u = square(queue);
    CHECK_STATUS(hp_launch(queue, &from_the_row_before, hp_between(1, 8, 1, 8), u), HP_ERROR_INVALID,
                 "cell (1, 1) writes", "cell (2, 2) also reads", "the lines along the ordered axis run in no order");
    CHECK_OK(hp_launch(queue, &from_the_row_before, hp_between(1, 8, 1, 2), u));
    CHECK_STATUS(hp_launch(queue, &from_the_row_before, hp_between(0, 8, 1, 2), u), HP_ERROR_INVALID,
                 "reaches index -1 along x");
    CHECK_STATUS(hp_launch(queue, &in_no_order, hp_between(0, 8, 1, 8), u), HP_ERROR_INVALID, "HP_UPWARDS");
    CHECK_OK(hp_queue_wait(queue));
}

KERNEL_TEST(sweeps, may_be_empty_and_must_lie_near_zero)
{
    hp_buffer *u = square(queue);
    CHECK_OK(hp_launch(queue, &the_wrong_way, hp_elements(0, 8), u));
    CHECK_OK(hp_launch(queue, &the_wrong_way, hp_elements(8, 0), u));
    CHECK_STATUS(hp_launch(queue, &the_wrong_way, hp_between(1 << 30, (1 << 30) + 1, 0, 1), u), HP_ERROR_LIMIT,
                 "ordered axis", "2^30");
    CHECK_OK(hp_queue_wait(queue));
}

TEST_ON("check", sweeps, have_their_slips_reported)
{
    CHECK_OK(hp_launch(queue, &sometimes_from_the_row_before, hp_elements(8, 8), square(queue)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "race", "the line of item (0, 1)", "the line of item (0, 2)");
    hp_buffer *unwritten = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(8, 8), NULL);
    CHECK_OK(hp_launch(queue, &the_wrong_way, hp_elements(8, 8), unwritten));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "unwritten memory", "the line of item (0, ");
}
