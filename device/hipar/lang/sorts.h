/* Sorting and binning in a group or a team. */
#ifndef HIPAR_LANG_SORTS_H
#define HIPAR_LANG_SORTS_H

#include <hipar/lang/collectives.h>

/** Puts the first `n` numbers of an array or a private variable in rising order. Reals go as in hp_keys_sort(): -0 is
 *  before 0, and a NaN is last, or first if its sign is set. A phase. */
#define hp_sort(g, keys, n) HPI_SORT("hp_sort", g, false, keys, keys, HPI_BOX(n, 1, 1))

/** The same, and each key takes its number in `values` with it. Equal keys go in the order of their values, so with
 *  indices as the values the sort is stable. Both are arrays, or both are private variables of one capacity. */
#define hp_sort_pairs(g, keys, values, n) HPI_SORT("hp_sort_pairs", g, true, keys, values, HPI_BOX(n, 1, 1))

enum { HP_GROUP_BINS = 256 };

/** Declares `name` as the stable order, by `bin`, of the ints `i` from 0 to n - 1. `bin` is an expression in `i`, from
 *  0 to HP_GROUP_BINS - 1, and `limit` is a constant that n does not pass. `starts`, an hp_local array of HP_GROUP_BINS
 *  + 1 ints, gets the first place of each bin, and then n. A phase, of a group whose fixed shape has a multiple of 64
 *  items. */
#define hp_private_order(g, name, i, n, limit, bin, starts) \
    HPI_PRIVATE_ORDER(g, name, i, HPI_UPTO(n, limit), limit, bin, starts, HPI_SITE ": a bin is not from 0 to 255")

/** A phase over those ints, in which the int `place` is where `i` comes in that order. It cannot use hp_mine(). */
#define hp_for_order(g, name, i, place) HPI_FOR_ORDER(g, name, i, place)

enum { HPI_MOST_ORDERED = 64512 };
#define HPI_BAD_ORDER \
    "hp_private_order takes a group whose fixed shape has a multiple of 64 items, and a limit below 64512"
#define HPI_SORT_TOO_LONG "a sort has more items than its private variable has room for"

/* A number that sorts as its argument does, with no two values equal. */
#define HPI_DEFINE_SORT_KEY(T, s) \
    HPI_INLINE int64_t HPI_OVERLOAD(hpi_sort_key, s)(T x) \
    { \
        if (!((T)1 / 2 > 0)) \
            return (int64_t)((uint64_t)(int64_t)x ^ ((T)-1 > 0 && sizeof(T) == 8 ? 1ull << 63 : 0)); \
        int32_t narrow = 0; \
        int64_t wide = 0; \
        HPI_COPY_BYTES(sizeof(T) == 4 ? (void *)&narrow : (void *)&wide, &x, sizeof x); \
        return (narrow | wide) < 0 ? (narrow | wide) ^ INT64_MAX : narrow | wide; \
    }
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_SORT_KEY)

#define HPI_DEFINE_HALF_SORT_KEY(T, s) \
    HPI_INLINE int64_t HPI_OVERLOAD(hpi_sort_key, s)(T x) \
    { \
        return x.bits & 0x8000 ? 0x7fff - x.bits : x.bits; \
    }
HPI_DEFINE_HALF_SORT_KEY(hp_half, h)
HPI_DEFINE_HALF_SORT_KEY(hp_bfloat16, bf)

/* clang-format off */
#define HPI_AS_AN_INT(T, suffix, kind, name) , T: name##_i
#define HPI_FOR_SORTED(name, x) \
    _Generic((x) HPI_EACH_NUMBER(HPI_SUFFIXED, name) HPI_EACH_NARROW(HPI_AS_AN_INT, name), hp_half: name##_h, hp_bfloat16: name##_bf)
/* clang-format on */
#ifdef __cplusplus
template <class Type>
HPI_INLINE auto hpi_promoted(Type x)
{
    if constexpr (hpi_is_half<Type>)
        return x;
    else
        return +x;
}
#define HPI_SORT_KEY(x) hpi_sort_key(hpi_promoted(x))
#else
#define HPI_SORT_KEY(x) HPI_APPLY_1(HPI_FOR_SORTED, hpi_sort_key, x)
#endif
#define HPI_SORTS_BEFORE(pairs, key, value, other_key, other_value) \
    (HPI_SORT_KEY(key) < HPI_SORT_KEY(other_key) || \
     ((pairs) && HPI_SORT_KEY(key) == HPI_SORT_KEY(other_key) && HPI_SORT_KEY(value) < HPI_SORT_KEY(other_value)))

#endif
