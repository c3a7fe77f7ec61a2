/* Sixteen-bit reals, against values that are worked out from their fields. */
#include "support.h"

#include <hipar/shared.h>
#include <stdlib.h>
#include <string.h>

HP_DECLARE_KERNEL(widen_halves);
HP_DECLARE_KERNEL(narrow_reals);
HP_DECLARE_KERNEL(scale_halves);
HP_DECLARE_KERNEL(count_in_halves);
HP_DECLARE_KERNEL(sum_halves);
HP_DECLARE_KERNEL(sort_halves);

enum { HALF = 10, BFLOAT16 = 7 }; /* their bits of fraction */
enum { PATTERNS = 1 << 16, SIGN = 0x8000 };

static int infinity_in(int format)
{
    return SIGN - (1 << format);
}

/* The bits of infinity give the power of two that they would have been. */
static double size_of(int bits, int format)
{
    const int power = bits % SIGN >> format, digits = bits % (1 << format), bias = (1 << (14 - format)) - 1;
    return ldexp(digits + (power ? 1 << format : 0), (power ? power : 1) - bias - format);
}

static double value_of(int bits, int format)
{
    const int size = bits % SIGN, infinity = infinity_in(format);
    return copysign(size > infinity ? NAN : size == infinity ? INFINITY : size_of(size, format), bits & SIGN ? -1 : 1);
}

static int nearest_to(double x, int format)
{
    int low = 0;
    for (int step = SIGN / 2; step; step /= 2)
        low += low + step < infinity_in(format) && size_of(low + step, format) <= fabs(x) ? step : 0;
    const double tie = (size_of(low, format) + size_of(low + 1, format)) / 2;
    return (signbit(x) ? SIGN : 0) + low + (fabs(x) > tie || (fabs(x) == tie && low % 2));
}

static void check_widened(float got, int bits, int format)
{
    const double wanted = value_of(bits, format);
    if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted))
        FAIL("%#x with %d bits of fraction gives %a", bits, format, got);
}

static void check_narrowed(int got, double x, int format)
{
    if (isnan(x) ? got % SIGN <= infinity_in(format) : got != nearest_to(x, format))
        FAIL("%a gives %#x, with %d bits of fraction", x, got, format);
}

KERNEL_TEST(halves, all_widen_exactly)
{
    uint16_t *const all = test_alloc(PATTERNS * sizeof *all);
    for (int i = 0; i < PATTERNS; i++)
        all[i] = (uint16_t)i;
    const guarded x = guard(queue, PATTERNS * sizeof(float), NULL), y = guard(queue, PATTERNS * sizeof(float), NULL);
    CHECK_OK(hp_launch(queue, &widen_halves, hp_elements(PATTERNS), x.buffer, y.buffer,
                       test_buffer(queue, PATTERNS * sizeof *all, all),
                       test_buffer(queue, PATTERNS * sizeof *all, all)));
    const float *of_halves = unguard(queue, x), *of_bfloats = unguard(queue, y);
    for (int i = 0; i < PATTERNS; i++) {
        check_widened(of_halves[i], i, HALF);
        check_widened(of_bfloats[i], i, BFLOAT16);
        check_widened(hp_float_of((hp_half){.bits = all[i]}), i, HALF);
        check_widened(hp_float_of((hp_bfloat16){.bits = all[i]}), i, BFLOAT16);
    }
}

/* Each value, the tie after it, the floats beside that, and a double too near it for a float. Signs alternate. */
static int list_hard_cases(double *x, int format)
{
    int count = 0;
    for (int bits = 0; bits < infinity_in(format); bits++) {
        const double tie = (size_of(bits, format) + size_of(bits + 1, format)) / 2, sign = test_random() % 2 ? -1 : 1;
        x[count++] = sign * size_of(bits, format);
        x[count++] = sign * tie;
        x[count++] = sign * nextafterf((float)tie, 0);
        x[count++] = sign * nextafterf((float)tie, INFINITY);
        x[count++] = sign * nextafter(tie, bits % 2 ? 0 : INFINITY);
    }
    return count;
}

KERNEL_TEST(halves, round_to_the_nearest_and_at_a_tie_to_the_even)
{
    static const double ends[] = {INFINITY, -INFINITY, NAN, -NAN, FLT_MAX, 1e300, -1e-300, 0x1p-149, -0.0};
    double *const x = test_alloc(sizeof(double) * 5 * PATTERNS);
    memcpy(x, ends, sizeof ends);
    int count = COUNT_OF(ends);
    count += list_hard_cases(x + count, HALF);
    count += list_hard_cases(x + count, BFLOAT16);
    const guarded h = guard(queue, 4 * (size_t)count, NULL), b = guard(queue, 4 * (size_t)count, NULL);
    CHECK_OK(hp_launch(queue, &narrow_reals, hp_elements(count), h.buffer, b.buffer,
                       test_buffer(queue, count * sizeof *x, x), 1));
    const uint16_t *halves = unguard(queue, h), *bfloats = unguard(queue, b);
    for (int i = 0; i < 2 * count; i++) {
        check_narrowed(halves[i], i % 2 ? x[i / 2] : (float)x[i / 2], HALF);
        check_narrowed(bfloats[i], i % 2 ? x[i / 2] : (float)x[i / 2], BFLOAT16);
        CHECK(i % 2 == 0 || isnan(x[i / 2]) ||
              (hp_half_of(x[i / 2]).bits == halves[i] && hp_bfloat16_of(x[i / 2]).bits == bfloats[i]));
    }
}

TEST(halves, keep_a_nan_whose_bits_are_all_low)
{
    float nan;
    memcpy(&nan, &(uint32_t){0x7f800001}, sizeof nan);
    CHECK(isnan(hp_float_of(hp_half_of(nan))) && isnan(hp_float_of(hp_bfloat16_of(nan))));
}

/* A product that was not first rounded to a float would differ now and then. */
KERNEL_TEST(halves, scale_in_a_nest_by_a_number_or_a_half)
{
    enum { NX = 72, NY = 9 };
    hp_half in[NY * NX];
    for (int i = 0; i < NX * NY; i++)
        in[i] = hp_half_of(test_random_real() - 0.5);
    const hp_half by = hp_half_of(1.7);
    hp_buffer *const from = test_typed_buffer(queue, hp_type_of(hp_half), hp_shape_of(NX, NY), in);
    for (int round = 0; round < 2; round++) {
        const guarded out = guard(queue, sizeof in, NULL);
        CHECK_OK(hp_launch(queue, &scale_halves, hp_between(round, NX, 0, NY), shaped_view(out, 2, hp_shape_of(NX, NY)),
                           from, round ? hp_arg_struct(by) : hp_arg_of(1.7)));
        const uint16_t *got = unguard(queue, out);
        for (int i = 0; i < NX * NY; i++)
            CHECK_EQ(got[i], i % NX < round ? UNTOUCHED * 257 : nearest_to(hp_float_of(by) * hp_float_of(in[i]), HALF));
    }
}

KERNEL_TEST(halves, are_told_from_each_other_and_from_shorts)
{
    const hp_shape shape = hp_shape_of(4, 1);
    const hp_bfloat16 other = hp_bfloat16_of(1);
    hp_half mine[4] = {{0}};
    hp_buffer *a = test_typed_buffer(queue, hp_type_of(hp_half), shape, mine),
              *b = test_typed_buffer(queue, hp_type_of(hp_half), shape, mine);
    hp_buffer *bfloats = test_typed_buffer(queue, hp_type_of(hp_bfloat16), shape, mine), *mirror;
    hp_buffer *shorts = test_typed_buffer(queue, hp_type_of(uint16_t), shape, mine);
    const hp_range all = hp_elements(4, 1);
    CHECK_STATUS(hp_launch(queue, &scale_halves, all, a, bfloats, 1), HP_ERROR_INVALID, "hp_half", "hp_bfloat16");
    CHECK_STATUS(hp_launch(queue, &scale_halves, all, a, shorts, 1), HP_ERROR_INVALID, "hp_half", "uint16_t");
    CHECK_STATUS(hp_launch(queue, &scale_halves, all, a, b, hp_arg_struct(other)), HP_ERROR_INVALID, "hp_bfloat16");
    CHECK_STATUS(hp_launch(queue, &scale_halves, all, a, b, 65520), HP_ERROR_INVALID, "(by)");
    CHECK_STATUS(hp_buffer_fill(queue, a, 0, 8, &other, 2), HP_ERROR_INVALID, "hp_bfloat16");
    CHECK_STATUS(hp_buffer_fill(queue, a, 0, 8, &(float){1}, 4), HP_ERROR_INVALID, "float");
    CHECK_STATUS(hp_buffer_copy(queue, a, 0, bfloats, 0, 8), HP_ERROR_INVALID, "hp_bfloat16");
    CHECK_STATUS(hp_buffer_create_mirror(queue, hp_type_of(hp_bfloat16), shape, mine, NULL, &mirror), HP_ERROR_INVALID,
                 "hp_half");

    const hp_half three = hp_half_of(3);
    CHECK_OK(hp_buffer_fill(queue, a, 0, 8, &three, 2));
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(hp_half), shape, mine, NULL, &mirror));
    CHECK_OK(hp_launch(queue, &scale_halves, all, mirror, a, 0.5));
    hp_buffer_destroy(mirror);
    CHECK_EQ(hp_float_of(mine[3]), 1.5);
}

KERNEL_TEST(halves, add_atomically_and_leave_their_neighbours)
{
    const hp_half zeros[3] = {{0}};
    for (int skew = 0; skew <= 2; skew += 2) {
        const guarded counts = guard_skewed(queue, sizeof zeros, zeros, (size_t)skew);
        CHECK_OK(hp_launch(queue, &count_in_halves, hp_groups(16), counts.buffer, 3));
        const hp_half *got = unguard(queue, counts);
        for (int i = 0; i < 3; i++)
            CHECK_EQ(hp_float_of(got[i]), 1024);
    }
    hp_buffer *const alone = test_typed_buffer(queue, hp_type_of(hp_half), hp_shape_of(1), zeros);
    CHECK_OK(hp_launch(queue, &count_in_halves, hp_groups(2), alone, 1));
    CHECK_EQ(hp_float_of(*(hp_half *)test_read(queue, alone, 2)), 128);
}

KERNEL_TEST(halves, sum_in_floats)
{
    const hp_bfloat16 one = hp_bfloat16_of(1);
    hp_buffer *const ones = test_typed_buffer(queue, hp_type_of(hp_bfloat16), hp_shape_of(1000), NULL);
    float total;
    CHECK_OK(hp_buffer_fill(queue, ones, 0, 2000, &one, sizeof one));
    CHECK_OK(hp_launch(queue, &sum_halves, hp_elements(1000), ones, hp_arg_result(&total)));
    CHECK_EQ(total, 1000);
}

/* In IEEE 754's total order. */
static int rank_of(uint16_t bits)
{
    return bits & SIGN ? -1 - bits % SIGN : bits;
}

static int by_rank(const void *a, const void *b)
{
    return rank_of(*(const uint16_t *)a) - rank_of(*(const uint16_t *)b);
}

KERNEL_TEST(halves, sort_in_a_group_and_in_a_team)
{
    uint16_t rows[2][24];
    memcpy(rows, random_bytes(sizeof rows), sizeof rows);
    rows[0][3] = rows[1][3] = 0, rows[0][7] = rows[1][7] = SIGN;
    const guarded sorted = guard(queue, sizeof rows, rows);
    CHECK_OK(hp_launch(queue, &sort_halves, hp_groups(1), shaped_view(sorted, 2, hp_shape_of(24, 2))));
    qsort(rows[0], 24, 2, by_rank);
    qsort(rows[1], 24, 2, by_rank);
    CHECK(memcmp(unguard(queue, sorted), rows, sizeof rows) == 0);
}

KERNEL_TEST(halves, are_keys_of_a_stable_sort)
{
    const int count = (int)size_for(queue, 701, 70001, 70001);
    const uint16_t *keys = random_bytes(2 * (size_t)count);
    for (int falls = 0; falls < 2; falls++) {
        hp_buffer *sorted =
            test_typed_buffer(queue, falls ? hp_type_of(hp_half) : hp_type_of(hp_bfloat16), hp_shape_of(count), keys);
        hp_buffer *order = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(count), NULL);
        const hp_sort_options options = {sizeof options,
                                         .flags = HP_SORT_GIVE_ORDER | (falls ? HP_SORT_DESCENDING : 0)};
        CHECK_OK(hp_keys_sort(queue, sorted, order, &options));
        const uint16_t *got = test_read(queue, sorted, 2 * (size_t)count);
        const int *from = test_read(queue, order, 4 * (size_t)count);
        for (int i = 0; i < count; i++) {
            const int rise = i ? by_rank(&got[i], &got[i - 1]) * (falls ? -1 : 1) : 1;
            CHECK(got[i] == keys[from[i]] && (rise > 0 || (rise == 0 && from[i] > from[i - 1])));
        }
    }
}

KERNEL_TEST(halves, are_drawn_as_floats_are_and_stay_below_one)
{
    enum { COUNT = 3001 };
    hp_buffer *const wide = test_typed_buffer(queue, hp_type_of(float), hp_shape_of(COUNT), NULL);
    for (int round = 0; round < 4; round++) {
        const int format = round % 2 ? HALF : BFLOAT16;
        const hp_distribution kind = round < 2 ? HP_RANDOM_UNIFORM : HP_RANDOM_NORMAL;
        hp_buffer *narrow = test_typed_buffer(queue, round % 2 ? hp_type_of(hp_half) : hp_type_of(hp_bfloat16),
                                              hp_shape_of(COUNT), NULL);
        CHECK_OK(hp_random_fill(queue, wide, kind, 7, 1, (uint64_t)round));
        CHECK_OK(hp_random_fill(queue, narrow, kind, 7, 1, (uint64_t)round));
        const float *drawn = test_read(queue, wide, sizeof(float[COUNT]));
        const uint16_t *got = test_read(queue, narrow, sizeof(uint16_t[COUNT]));
        for (int i = 0; i < COUNT; i++) {
            const int nearest = nearest_to(drawn[i], format);
            CHECK_EQ(got[i], nearest - (kind == HP_RANDOM_UNIFORM && value_of(nearest, format) == 1));
        }
    }
}

KERNEL_TEST(halves, have_negated_and_constant_ghosts)
{
    const hp_half row[] = {hp_half_of(0), hp_half_of(1.5), hp_half_of(2), hp_half_of(0)};
    hp_buffer *const field = test_typed_buffer(queue, hp_type_of(hp_half), hp_shape_between(-1, 3), row);
    hp_faces faces = {0};
    faces.low[0].rule = HP_GHOSTS_NEGATED;
    faces.high[0].rule = HP_GHOSTS_CONSTANT, faces.high[0].value = 0.25;
    CHECK_OK(hp_ghosts_fill(queue, field, hp_box_between(0, 2), &faces));
    const hp_half *got = test_read(queue, field, sizeof row);
    CHECK(hp_float_of(got[0]) == -1.5 && hp_float_of(got[3]) == 0.25);
    faces.high[0].value = 1e5;
    CHECK_STATUS(hp_ghosts_fill(queue, field, hp_box_between(0, 2), &faces), HP_ERROR_INVALID, "does not fit");
    hp_buffer *const pairs = test_typed_buffer(queue, hp_type_of(hp_complex_float), hp_shape_between(0, 3), NULL);
    faces.low[0].rule = 0, faces.high[0].value = 1;
    CHECK_STATUS(hp_ghosts_fill(queue, pairs, hp_box_between(0, 2), &faces), HP_ERROR_INVALID, "give an element");
}
