/* Operators for reductions and scans.
 *
 * An operator is anything callable as op(a, b) that is associative, and for a reduction also commutative. Those here,
 * with hp_min, hp_max, hp_nanmin, hp_nanmax and hp_cadd, know their identity. For your own HP_FUNCTION, give the
 * identity as a last argument. */
#ifndef HIPAR_LANG_OPERATORS_H
#define HIPAR_LANG_OPERATORS_H

#include <hipar/lang/maths.h>

#define hp_sum(a, b) ((a) + (b))
#define hp_any(a, b) ((a) || (b))
#define hp_all(a, b) ((a) && (b))

/** The pair with the smaller, or larger, value; of equal values, the one with the smaller index. A NaN wins, and of two
 *  NaNs the one with the smaller index. */
#define hp_argmin(a, b) HPI_APPLY_2(HPI_FOR_INDEXED, hpi_argmin, a, b)
#define hp_argmax(a, b) HPI_APPLY_2(HPI_FOR_INDEXED, hpi_argmax, a, b)

/** The same, but a NaN loses to any number. */
#define hp_nanargmin(a, b) HPI_APPLY_2(HPI_FOR_INDEXED, hpi_nanargmin, a, b)
#define hp_nanargmax(a, b) HPI_APPLY_2(HPI_FOR_INDEXED, hpi_nanargmax, a, b)

/** An hp_indexed_int, hp_indexed_int64, hp_indexed_float or hp_indexed_double, after the type of `value`. */
#define hp_indexed(value, index) HPI_APPLY_2(HPI_FOR_VALUE, hpi_indexed, +(value), +(index))

#define HPI_DEFINE_ARG(name, beyond, nan_wins, P, T, s) \
    HPI_SHARED P HPI_OVERLOAD(name, s)(P a, P b) \
    { \
        const bool a_nan = HPI_IS_NAN_OF(T, a.value), b_nan = HPI_IS_NAN_OF(T, b.value); \
        const bool second = !(a.value beyond b.value) && (b.value == a.value || (a_nan && b_nan) ? b.index < a.index \
                                                          : (nan_wins)                           ? !a_nan \
                                                                                                 : !b_nan); \
        return HPI_OVERLOAD(hpi_indexed, s)(second ? b.value : a.value, second ? b.index : a.index); \
    }

#define HPI_DEFINE_INDEXED(P, T, s, unused) \
    typedef struct P { \
        T value; \
        int64_t index; \
    } P; \
    HPI_SHARED P HPI_OVERLOAD(hpi_indexed, s)(T value, int64_t index) \
    { \
        const P pair = {value, index}; \
        return pair; \
    } \
    HPI_DEFINE_ARG(hpi_argmin, <, true, P, T, s) \
    HPI_DEFINE_ARG(hpi_argmax, >, true, P, T, s) \
    HPI_DEFINE_ARG(hpi_nanargmin, <, false, P, T, s) \
    HPI_DEFINE_ARG(hpi_nanargmax, >, false, P, T, s)

/* clang-format off */
#define HPI_EACH_INDEXED(each, extra) \
    each(hp_indexed_int, int, i, extra) each(hp_indexed_int64, int64_t, l, extra) \
    each(hp_indexed_float, float, f, extra) each(hp_indexed_double, double, d, extra)
/* clang-format on */
HPI_EACH_INDEXED(HPI_DEFINE_INDEXED, ~)

#define HPI_SIGN_BIT(T) (1ull << (8 * sizeof(T) - 1))
#define HPI_HIGHEST_INTEGER(T) ((T)-1 > 0 ? (T)-1 : (T)(HPI_SIGN_BIT(T) - 1))
#define HPI_LOWEST_INTEGER(T) ((T)-1 > 0 ? (T)0 : (T)HPI_SIGN_BIT(T))

#ifdef __cplusplus
template <class Type>
HPI_SHARED Type hpi_extreme(bool highest)
{
    if constexpr (hpi_is_real<Type>)
        return highest ? INFINITY : -INFINITY;
    else
        return highest ? HPI_HIGHEST_INTEGER(Type) : HPI_LOWEST_INTEGER(Type);
}

#define HPI_HIGHEST(T) hpi_extreme<T>(true)
#define HPI_LOWEST(T) hpi_extreme<T>(false)
#else
/* clang-format off */
#define HPI_REAL_CASE(T, suffix, kind, value) T: value,
#define HPI_HIGHEST(T) ((T)_Generic((T)0, HPI_EACH_REAL(HPI_REAL_CASE, INFINITY) default: HPI_HIGHEST_INTEGER(T)))
#define HPI_LOWEST(T) ((T)_Generic((T)0, HPI_EACH_REAL(HPI_REAL_CASE, -INFINITY) default: HPI_LOWEST_INTEGER(T)))
#define HPI_VALUE_CASE(P, T, s, name) , T: name##_##s
#define HPI_PAIR_CASE(P, T, s, name) , P: name##_##s
#define HPI_FOR_VALUE(name, value) _Generic((value) HPI_EACH_INDEXED(HPI_VALUE_CASE, name))
#define HPI_FOR_INDEXED(name, pair) _Generic((pair) HPI_EACH_INDEXED(HPI_PAIR_CASE, name))
/* clang-format on */
#endif

/* The name shows in the compiler's message when a user's operator comes with no identity. */
#define HPI_IDENTITY(op, T) HPI_GIVE_THE_IDENTITY_OF_##op(T)
#define HPI_GIVE_THE_IDENTITY_OF_hp_sum(T) ((T)0)
#define HPI_GIVE_THE_IDENTITY_OF_hp_cadd(T) HPI_ZERO(T)
#define HPI_GIVE_THE_IDENTITY_OF_hp_any(T) ((T)0)
#define HPI_GIVE_THE_IDENTITY_OF_hp_all(T) ((T)1)
#define HPI_GIVE_THE_IDENTITY_OF_hp_min(T) HPI_HIGHEST(T)
#define HPI_GIVE_THE_IDENTITY_OF_hp_max(T) HPI_LOWEST(T)
#define HPI_GIVE_THE_IDENTITY_OF_hp_argmin(T) hp_indexed(HPI_HIGHEST(HPI_TYPE_OF(HPI_ZERO(T).value)), INT64_MAX)
#define HPI_GIVE_THE_IDENTITY_OF_hp_argmax(T) hp_indexed(HPI_LOWEST(HPI_TYPE_OF(HPI_ZERO(T).value)), INT64_MAX)
#define HPI_GIVE_THE_IDENTITY_OF_hp_nanmin HPI_GIVE_THE_IDENTITY_OF_hp_min
#define HPI_GIVE_THE_IDENTITY_OF_hp_nanmax HPI_GIVE_THE_IDENTITY_OF_hp_max
#define HPI_GIVE_THE_IDENTITY_OF_hp_nanargmin HPI_GIVE_THE_IDENTITY_OF_hp_argmin
#define HPI_GIVE_THE_IDENTITY_OF_hp_nanargmax HPI_GIVE_THE_IDENTITY_OF_hp_argmax

#endif
