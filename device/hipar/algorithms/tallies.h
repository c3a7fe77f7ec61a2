/* Reducing into an array, for every target. A term goes to a copy that few others share, and the copies are folded into
 * the array at the end. Where the array is too large for copies, terms for one element are joined first if they meet:
 * in a wave, or in a CPU's table of pending terms. What is left goes to the array atomically. Invariant: each term
 * reaches the array once, and an element that no term names is never touched. */
#ifndef HIPAR_ALGORITHMS_TALLIES_H
#define HIPAR_ALGORITHMS_TALLIES_H

enum hpi_tally_op {
    HPI_BY_SUM,
    HPI_BY_MIN,
    HPI_BY_MAX,
    HPI_BY_NANMIN,
    HPI_BY_NANMAX,
    HPI_BY_ANY,
    HPI_BY_ALL,
    HPI_BY_ARGMIN,
    HPI_BY_ARGMAX,
    HPI_BY_NANARGMIN,
    HPI_BY_NANARGMAX
};

/* The name shows in the compiler's message for any other operator. */
#define HPI_NO_ARRAY_FOLDS_WITH_hp_sum HPI_BY_SUM
#define HPI_NO_ARRAY_FOLDS_WITH_hp_cadd HPI_BY_SUM
#define HPI_NO_ARRAY_FOLDS_WITH_hp_min HPI_BY_MIN
#define HPI_NO_ARRAY_FOLDS_WITH_hp_max HPI_BY_MAX
#define HPI_NO_ARRAY_FOLDS_WITH_hp_nanmin HPI_BY_NANMIN
#define HPI_NO_ARRAY_FOLDS_WITH_hp_nanmax HPI_BY_NANMAX
#define HPI_NO_ARRAY_FOLDS_WITH_hp_any HPI_BY_ANY
#define HPI_NO_ARRAY_FOLDS_WITH_hp_all HPI_BY_ALL
#define HPI_NO_ARRAY_FOLDS_WITH_hp_argmin HPI_BY_ARGMIN
#define HPI_NO_ARRAY_FOLDS_WITH_hp_argmax HPI_BY_ARGMAX
#define HPI_NO_ARRAY_FOLDS_WITH_hp_nanargmin HPI_BY_NANARGMIN
#define HPI_NO_ARRAY_FOLDS_WITH_hp_nanargmax HPI_BY_NANARGMAX

/* What a body knows of its copy. */
typedef struct hpi_tally {
    char *copy;
    int op, shift;
    unsigned span;
    bool has_copy;
    /* Where an item is a thread. */
    struct hpi_farthest *farthest;
    int *strayed;
} hpi_tally;

/* An element's distance from the array's first. */
typedef struct hpi_spot {
    int64_t offset;
    bool inside;
} hpi_spot;

HPI_INLINE hpi_spot hpi_spot_along(hpi_spot spot, int64_t index, int64_t origin, int64_t count, int64_t step)
{
    const uint64_t skipped = (uint64_t)index - (uint64_t)origin;
    const hpi_spot moved = {(int64_t)((uint64_t)spot.offset + skipped * (uint64_t)step),
                            (bool)(spot.inside & (skipped < (uint64_t)count))};
    return moved;
}

HPI_INLINE hpi_spot hpi_row_spot_of(HPI_SEEN(hp_shape) s, int64_t bytes, int64_t y, int64_t z, int64_t a, int64_t b,
                                    int64_t c)
{
    hpi_spot spot = {0, true};
    spot = hpi_spot_along(spot, c, s.origin[5], s.outer[2], s.outer_bytes[2] / bytes);
    spot = hpi_spot_along(spot, b, s.origin[4], s.outer[1], s.outer_bytes[1] / bytes);
    spot = hpi_spot_along(spot, a, s.origin[3], s.outer[0], s.outer_bytes[0] / bytes);
    spot = hpi_spot_along(spot, z, s.origin[2], s.nz, s.slice_bytes / bytes);
    return hpi_spot_along(spot, y, s.origin[1], s.ny, s.row_bytes / bytes);
}

HPI_INLINE hpi_spot hpi_spot_of(HPI_SEEN(hp_shape) s, int64_t bytes, int64_t x, int64_t y, int64_t z, int64_t a,
                                int64_t b, int64_t c)
{
    const hpi_spot row = hpi_row_spot_of(s, bytes, y, z, a, b, c);
    return hpi_spot_along(row, x, s.origin[0], row.inside ? s.nx : 0, 1);
}

/* Of two axes that have an index outside, this keeps the one that it is given last. */
HPI_INLINE hpi_stray hpi_stray_along(hpi_stray found, int64_t index, int64_t origin, int64_t count, int axis)
{
    return (uint64_t)index - (uint64_t)origin < (uint64_t)count ? found : hpi_stray_of(index, origin, count, axis);
}

/* The first axis along which these indices are outside. If there is none, its `axis` is negative. */
HPI_INLINE hpi_stray hpi_stray_in(HPI_SEEN(hp_shape) s, int64_t x, int64_t y, int64_t z, int64_t a, int64_t b,
                                  int64_t c)
{
    hpi_stray found = hpi_stray_along(hpi_stray_of(0, 0, 0, -1), c, s.origin[5], s.outer[2], 5);
    found = hpi_stray_along(found, b, s.origin[4], s.outer[1], 4);
    found = hpi_stray_along(found, a, s.origin[3], s.outer[0], 3);
    found = hpi_stray_along(found, z, s.origin[2], s.nz, 2);
    found = hpi_stray_along(found, y, s.origin[1], s.ny, 1);
    return hpi_stray_along(found, x, s.origin[0], s.nx, 0);
}

/* clang-format off */
/* These are expanded within the list of number types, and so cannot use the forms that choose from it. */
#define HPI_FARTHEST(T, real, integer) ((T)1 / 2 > 0 ? (T)((T)1 / 2 > 0 ? (real) : 0) : integer(T))
#define HPI_DEFINE_NO_TERM(T, s) \
    HPI_INLINE T HPI_OVERLOAD(hpi_no_term, s)(int op, HPI_UNUSED const T *like) \
    { \
        return op == HPI_BY_MIN || op == HPI_BY_NANMIN ? HPI_FARTHEST(T, INFINITY, HPI_HIGHEST_INTEGER) \
               : op == HPI_BY_MAX || op == HPI_BY_NANMAX ? HPI_FARTHEST(T, -INFINITY, HPI_LOWEST_INTEGER) : (T)(op == HPI_BY_ALL); \
    }
#define HPI_DEFINE_JOIN_TERMS(T, s) \
    HPI_INLINE T HPI_OVERLOAD(hpi_join_terms, s)(int op, T a, T b) \
    { \
        return op == HPI_BY_SUM ? a + b : op == HPI_BY_MIN ? HPI_OVERLOAD(hpi_min, s)(a, b) : op == HPI_BY_MAX ? HPI_OVERLOAD(hpi_max, s)(a, b) \
               : op == HPI_BY_NANMIN ? HPI_OVERLOAD(hpi_nanmin, s)(a, b) : op == HPI_BY_NANMAX ? HPI_OVERLOAD(hpi_nanmax, s)(a, b) \
               : op == HPI_BY_ANY ? (b != 0 ? (T)1 : a) : b != 0 ? a : (T)0; \
    }
#define HPI_DEFINE_PUT_TERM(T, s) \
    HPI_INLINE void HPI_OVERLOAD(hpi_put_term, s)(int op, T *cell, T term, int how) \
    { \
        if (op == HPI_BY_SUM) \
            HPI_OVERLOAD(hpi_atomic_add, s)(cell, term, how); \
        else if (op == HPI_BY_MIN) \
            HPI_OVERLOAD(hpi_atomic_min, s)(cell, term, how); \
        else if (op == HPI_BY_MAX) \
            HPI_OVERLOAD(hpi_atomic_max, s)(cell, term, how); \
        else if (op == HPI_BY_NANMIN) \
            HPI_OVERLOAD(hpi_atomic_nanmin, s)(cell, term, how); \
        else if (op == HPI_BY_NANMAX) \
            HPI_OVERLOAD(hpi_atomic_nanmax, s)(cell, term, how); \
        else if ((term != 0) == (op == HPI_BY_ANY)) \
            HPI_OVERLOAD(hpi_atomic_store, s)(cell, (T)(op == HPI_BY_ANY), how); \
    }
/* clang-format on */
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_NO_TERM)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_JOIN_TERMS)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_PUT_TERM)

/* A value and its index are too wide for an atomic, and have no copies. A term that would change them locks them, by
 * swapping the index for this, and most terms see at once that they would not.
 * Invariant: an element only gets better. So a term that loses to its value, and to an index read after that, loses. */
#define HPI_LOCKED_INDEX (INT64_MIN + 0x5eed)

/* clang-format off */
#define HPI_DEFINE_PAIR_TERMS(P, T, s, unused) \
    HPI_INLINE P HPI_OVERLOAD(hpi_join_terms, p##s)(int op, P a, P b) \
    { \
        return op == HPI_BY_ARGMIN ? HPI_OVERLOAD(hpi_argmin, s)(a, b) : op == HPI_BY_ARGMAX ? HPI_OVERLOAD(hpi_argmax, s)(a, b) \
               : op == HPI_BY_NANARGMIN ? HPI_OVERLOAD(hpi_nanargmin, s)(a, b) : HPI_OVERLOAD(hpi_nanargmax, s)(a, b); \
    } \
    HPI_INLINE bool HPI_OVERLOAD(hpi_tried_term, p##s)(int op, P *cell, P term) \
    { \
        P seen; \
        seen.value = hp_atomic_load(&cell->value, HP_ACQUIRE); \
        seen.index = hp_atomic_load(&cell->index); \
        if (seen.index == HPI_LOCKED_INDEX) \
            return false; \
        if (seen.index != term.index && HPI_OVERLOAD(hpi_join_terms, p##s)(op, seen, term).index == seen.index) \
            return true; \
        if ((seen.index = hp_atomic_exchange(&cell->index, HPI_LOCKED_INDEX, HP_ACQUIRE)) == HPI_LOCKED_INDEX) \
            return false; \
        seen.value = hp_atomic_load(&cell->value); \
        seen = HPI_OVERLOAD(hpi_join_terms, p##s)(op, seen, term); \
        hp_atomic_store(&cell->value, seen.value, HP_RELEASE); \
        hp_atomic_store(&cell->index, seen.index + (seen.index == HPI_LOCKED_INDEX), HP_RELEASE); \
        return true; \
    }
/* clang-format on */
HPI_EACH_INDEXED(HPI_DEFINE_PAIR_TERMS, ~)

#endif
