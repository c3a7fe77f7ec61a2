/* Sixteen-bit reals. They are for storage: a kernel or host code converts them, and computes in floats. */
#ifndef HIPAR_LANG_HALVES_H
#define HIPAR_LANG_HALVES_H

#include <hipar/detail/half_bits.h>
#include <hipar/lang/maths.h>

/** IEEE 754's binary16, with 11 significant bits, up to 65504. */
typedef struct hp_half {
    uint16_t bits;
} hp_half;

/** The upper half of a float, with 8 significant bits, and a float's range. */
typedef struct hp_bfloat16 {
    uint16_t bits;
} hp_bfloat16;

/** Any number, rounded once: to the nearest, and at a tie to the even one. A NaN stays a NaN. */
#define hp_half_of(x) HPI_OWN_REAL_1(hpi_half_of, x)
#define hp_bfloat16_of(x) HPI_OWN_REAL_1(hpi_bfloat16_of, x)

/** An hp_half or an hp_bfloat16, exactly, or any number, as a float. */
#define hp_float_of(x) HPI_APPLY_1(HPI_FOR_STORED, hpi_float_of, x)

/** A number as a T, which is hp_half, hp_bfloat16 or float. With hp_float_of(), one text serves all three. */
#define hp_stored_as(T, x) HPI_STORED_AS(T, x)

/* clang-format off */
#define HPI_DEFINE_HALF(T, s, name) \
    HPI_SHARED T HPI_OVERLOAD(hpi_##name##_of, f)(float x) \
    { \
        T stored; \
        stored.bits = hpi_##name##_bits(x); \
        return stored; \
    } \
    HPI_SHARED T HPI_OVERLOAD(hpi_##name##_of, d)(double x) \
    { \
        return HPI_OVERLOAD(hpi_##name##_of, f)(hpi_rounded_to_odd(x)); \
    } \
    HPI_SHARED float HPI_OVERLOAD(hpi_float_of, s)(T x) { return hpi_value_of_##name(x.bits); }
HPI_DEFINE_HALF(hp_half, h, half)
HPI_DEFINE_HALF(hp_bfloat16, bf, bfloat16)

#ifdef __cplusplus
template <class Type> constexpr bool hpi_is_half = false;
template <> inline constexpr bool hpi_is_half<hp_half> = true;
template <> inline constexpr bool hpi_is_half<hp_bfloat16> = true;
template <class Type> constexpr bool hpi_is_bfloat16 = false;
template <> inline constexpr bool hpi_is_bfloat16<hp_bfloat16> = true;

template <class Type> HPI_SHARED float hpi_float_of(Type x) { return static_cast<float>(x); }
template <class Real> HPI_SHARED hp_half hpi_stored_as(const hp_half *, Real x) { return hpi_half_of(x); }
template <class Real> HPI_SHARED hp_bfloat16 hpi_stored_as(const hp_bfloat16 *, Real x) { return hpi_bfloat16_of(x); }
template <class Real> HPI_SHARED float hpi_stored_as(const float *, Real x) { return static_cast<float>(x); }
#define HPI_STORED_AS(T, x) hpi_stored_as(static_cast<T *>(nullptr), hpi_as_real(x))
#else
HPI_SHARED float hpi_float_of_f(float x) { return x; }
HPI_SHARED float hpi_float_of_d(double x) { return (float)x; }
#define HPI_FOR_STORED(name, x) _Generic((x), hp_half: name##_h, hp_bfloat16: name##_bf, float: name##_f, default: name##_d)
#define HPI_FOR_STORING(T, x) \
    _Generic(*(T *)0, hp_half: HPI_FOR_REAL(hpi_half_of, x), hp_bfloat16: HPI_FOR_REAL(hpi_bfloat16_of, x), \
             float: HPI_FOR_REAL(hpi_float_of, x))
#define HPI_STORED_AS(T, x) HPI_APPLY_1(HPI_FOR_STORING, T, +(x))
#endif
/* clang-format on */

#endif
