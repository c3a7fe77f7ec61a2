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

static inline hpi_bounds hpi_counted(int rank, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f)
{
    const hpi_bounds bounds = {{0, 0, 0, 0, 0, 0}, {a, b, c, d, e, f}, rank};
    return bounds;
}

/* A count past INT64_MAX becomes negative, which every call refuses. */
static inline hpi_bounds hpi_between(hpi_bounds firsts, hpi_bounds ends)
{
    for (int d = 0; d < ends.rank; d++) {
        const int64_t first = firsts.count[d], end = ends.count[d];
        ends.first[d] = first;
        ends.count[d] = end <= first ? 0 : first < 0 && end > INT64_MAX + first ? -1 : end - first;
    }
    return ends;
}

/* clang-format off */
#define HPI_AS_INDEX(x) HPI_CAST(int64_t, x)
#define HPI_13TH(a, b, c, d, e, f, g, h, i, j, k, l, m, ...) m
#define HPI_COUNTS(...) \
    HPI_COUNTS_(HPI_13TH(__VA_ARGS__, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, HPI_TOO_MANY, \
                          HPI_TOO_MANY, 6, 5, 4, 3, 2, 1, ~), __VA_ARGS__, 1, 1, 1, 1, 1, ~)
#define HPI_COUNTS_(rank, a, b, c, d, e, f, ...) \
    hpi_counted(rank, HPI_AS_INDEX(a), HPI_AS_INDEX(b), HPI_AS_INDEX(c), HPI_AS_INDEX(d), HPI_AS_INDEX(e), HPI_AS_INDEX(f))
#define HPI_BETWEEN(...) \
    HPI_BETWEEN_(HPI_13TH(__VA_ARGS__, 6, HPI_ODD, 5, HPI_ODD, 4, HPI_ODD, 3, HPI_ODD, 2, HPI_ODD, 1, HPI_ODD, ~), \
                 HPI_13TH(__VA_ARGS__, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, \
                          HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, HPI_NO_MORE, ~), \
                 __VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, ~)
#define HPI_BETWEEN_(rank, no_more, a, A, b, B, c, C, d, D, e, E, f, F, ...) \
    hpi_between(HPI_COUNTS_(0, a, b, c, d, e, f, ~), no_more(HPI_COUNTS_(rank, A, B, C, D, E, F, ~)))
#define HPI_NO_MORE(bounds) bounds
/* clang-format on */

/* Never declared: the compiler's complaint tells the user what to write. */
#define HPI_TOO_MANY give_at_most_six_axes
#define HPI_ODD give_a_first_index_and_an_end_for_each_axis

#endif
