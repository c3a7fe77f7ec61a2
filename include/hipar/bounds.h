/* Lists of counts, or of first and end indices, from which ranges, shapes and boxes are made. Private. */
#ifndef HIPAR_BOUNDS_H
#define HIPAR_BOUNDS_H

#include <hipar/abi.h>
#include <hipar/status.h>

/* A call that takes a range, a shape or a box by value has this after its name, so that an object that was built for
 * their first layout cannot link with it. */
#define HPI_SECOND_LAYOUT(name) __asm__(#name "_2")

/* Axes past `rank` hold the one index zero. */
typedef struct hpi_bounds {
    int64_t first[HP_MAX_RANK], count[HP_MAX_RANK];
    int rank;
} hpi_bounds;

/* A slip in a bound becomes one of these counts. Every call refuses a negative count, and these say why. */
#define HPI_NOT_WHOLE INT64_MIN
#define HPI_WRAPPED (INT64_MIN + 1)
#define HPI_TOO_LONG (INT64_MIN + 2)

/* A count or an index, and what its type and value say of it. */
typedef struct hpi_bound {
    int64_t value;
    int is_whole, may_wrap;
} hpi_bound;

/* It takes either sign with no warning. */
__extension__ static inline hpi_bound hpi_whole(__int128 value)
{
    const hpi_bound bound = {HPI_CAST(int64_t, value), 1, 0};
    return bound;
}

/* An unsigned -1 has become 4294967295. */
static inline hpi_bound hpi_natural(unsigned value)
{
    const hpi_bound bound = {value, 1, value > INT32_MAX};
    return bound;
}

static inline hpi_bound hpi_fractional(double value)
{
    const int fits = value >= -9223372036854775808.0 && value < 9223372036854775808.0;
    const int64_t whole = fits ? HPI_CAST(int64_t, value) : 0;
    const hpi_bound bound = {whole, fits && !(value < HPI_CAST(double, whole) || value > HPI_CAST(double, whole)), 0};
    return bound;
}

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
template <class Integer>
static inline hpi_bound hpi_bound_of(Integer value) { return hpi_whole(static_cast<int64_t>(value)); }
static inline hpi_bound hpi_bound_of(unsigned value) { return hpi_natural(value); }
static inline hpi_bound hpi_bound_of(float value) { return hpi_fractional(static_cast<double>(value)); }
static inline hpi_bound hpi_bound_of(double value) { return hpi_fractional(value); }
static inline hpi_bound hpi_bound_of(long double value) { return hpi_fractional(static_cast<double>(value)); }
}
#define HPI_AS_BOUND(x) hpi_bound_of(+(x))
#else
/* This text is short, since programs' own macros turn such calls into strings. */
#define HPI_AS_BOUND(x) \
    __extension__ _Generic((x), unsigned: hpi_natural, default: _Generic((x) + 0ULL, unsigned long long: hpi_whole, \
                                                                         default: hpi_fractional))(x)
#endif
/* clang-format on */

typedef struct hpi_axis {
    int64_t first, count;
} hpi_axis;

static inline hpi_axis hpi_axis_from(hpi_bound first, hpi_bound count)
{
    const hpi_axis axis = {first.value, first.is_whole && count.is_whole ? count.value : HPI_NOT_WHOLE};
    return axis;
}

static inline hpi_axis hpi_axis_of(hpi_bound count)
{
    return hpi_axis_from(hpi_whole(0), count);
}

static inline hpi_axis hpi_no_axis(void)
{
    return hpi_axis_of(hpi_whole(1));
}

/* An unsigned bound stands for a negative one if the other bound would then lie on its proper side, or if both are so
 * near the top that they can be little else. */
static inline hpi_axis hpi_axis_between(hpi_bound first, hpi_bound end)
{
    hpi_axis axis = hpi_axis_from(first, end);
    if (!first.is_whole || !end.is_whole)
        return axis;
    if (first.may_wrap ? end.value <= INT32_MAX || (end.may_wrap && first.value > UINT32_MAX - UINT16_MAX)
                       : end.may_wrap && first.value < 0)
        axis.count = HPI_WRAPPED;
    else if (first.value < 0 && end.value > INT64_MAX + first.value)
        axis.count = HPI_TOO_LONG;
    else
        axis.count = end.value > first.value ? end.value - first.value : 0;
    return axis;
}

static inline hpi_bounds hpi_bounds_of_axes(int rank, hpi_axis a, hpi_axis b, hpi_axis c, hpi_axis d, hpi_axis e,
                                            hpi_axis f)
{
    const hpi_bounds bounds = {{a.first, b.first, c.first, d.first, e.first, f.first},
                               {a.count, b.count, c.count, d.count, e.count, f.count},
                               rank};
    return bounds;
}

/* clang-format off */
#define HPI_FROM(first, count) hpi_axis_from(HPI_AS_BOUND(first), HPI_AS_BOUND(count))
#define HPI_AXIS_OF(count) hpi_axis_of(HPI_AS_BOUND(count))
#define HPI_UP_TO(first, end) hpi_axis_between(HPI_AS_BOUND(first), HPI_AS_BOUND(end))

/* Each list of axes is padded to six. */
#define HPI_BOUNDS_OF(...) HPI_BOUNDS_OF_(__VA_ARGS__, hpi_no_axis(), hpi_no_axis(), hpi_no_axis(), hpi_no_axis(), hpi_no_axis(), ~)
#define HPI_BOUNDS_OF_(rank, a, b, c, d, e, f, ...) hpi_bounds_of_axes(rank, a, b, c, d, e, f)
#define HPI_15TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, ...) o

#define HPI_COUNTS(...) \
    HPI_15TH(__VA_ARGS__, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, \
             HPI_COUNTS_6, HPI_COUNTS_5, HPI_COUNTS_4, HPI_COUNTS_3, HPI_COUNTS_2, HPI_COUNTS_1, ~)(__VA_ARGS__)
#define HPI_COUNTS_1(a) HPI_BOUNDS_OF(1, HPI_AXIS_OF(a))
#define HPI_COUNTS_2(a, b) HPI_BOUNDS_OF(2, HPI_AXIS_OF(a), HPI_AXIS_OF(b))
#define HPI_COUNTS_3(a, b, c) HPI_BOUNDS_OF(3, HPI_AXIS_OF(a), HPI_AXIS_OF(b), HPI_AXIS_OF(c))
#define HPI_COUNTS_4(a, b, c, d) HPI_BOUNDS_OF(4, HPI_AXIS_OF(a), HPI_AXIS_OF(b), HPI_AXIS_OF(c), HPI_AXIS_OF(d))
#define HPI_COUNTS_5(a, b, c, d, e) HPI_BOUNDS_OF(5, HPI_AXIS_OF(a), HPI_AXIS_OF(b), HPI_AXIS_OF(c), HPI_AXIS_OF(d), HPI_AXIS_OF(e))
#define HPI_COUNTS_6(a, b, c, d, e, f) \
    HPI_BOUNDS_OF(6, HPI_AXIS_OF(a), HPI_AXIS_OF(b), HPI_AXIS_OF(c), HPI_AXIS_OF(d), HPI_AXIS_OF(e), HPI_AXIS_OF(f))

#define HPI_BETWEEN(...) \
    HPI_15TH(__VA_ARGS__, HPI_TOO_MANY, HPI_ODD, HPI_BETWEEN_6, HPI_ODD, HPI_BETWEEN_5, HPI_ODD, HPI_BETWEEN_4, HPI_ODD, \
             HPI_BETWEEN_3, HPI_ODD, HPI_BETWEEN_2, HPI_ODD, HPI_BETWEEN_1, HPI_ODD, ~)(__VA_ARGS__)
#define HPI_BETWEEN_1(a, A) HPI_BOUNDS_OF(1, HPI_UP_TO(a, A))
#define HPI_BETWEEN_2(a, A, b, B) HPI_BOUNDS_OF(2, HPI_UP_TO(a, A), HPI_UP_TO(b, B))
#define HPI_BETWEEN_3(a, A, b, B, c, C) HPI_BOUNDS_OF(3, HPI_UP_TO(a, A), HPI_UP_TO(b, B), HPI_UP_TO(c, C))
#define HPI_BETWEEN_4(a, A, b, B, c, C, d, D) HPI_BOUNDS_OF(4, HPI_UP_TO(a, A), HPI_UP_TO(b, B), HPI_UP_TO(c, C), HPI_UP_TO(d, D))
#define HPI_BETWEEN_5(a, A, b, B, c, C, d, D, e, E) \
    HPI_BOUNDS_OF(5, HPI_UP_TO(a, A), HPI_UP_TO(b, B), HPI_UP_TO(c, C), HPI_UP_TO(d, D), HPI_UP_TO(e, E))
#define HPI_BETWEEN_6(a, A, b, B, c, C, d, D, e, E, f, F) \
    HPI_BOUNDS_OF(6, HPI_UP_TO(a, A), HPI_UP_TO(b, B), HPI_UP_TO(c, C), HPI_UP_TO(d, D), HPI_UP_TO(e, E), HPI_UP_TO(f, F))
/* clang-format on */

/* Never declared: the compiler's complaint tells the user what to write. */
#define HPI_TOO_MANY(...) give_at_most_six_axes
#define HPI_ODD(...) give_a_first_index_and_an_end_for_each_axis

#endif
