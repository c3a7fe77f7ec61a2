/* Type-generic maths with one meaning under every compiler. Each argument is evaluated once. */
#ifndef HIPAR_LANG_MATHS_H
#define HIPAR_LANG_MATHS_H

#include <hipar/lang/base.h>

/* clang-format off */
#define HPI_FOR_INTEGERS(define) \
    define(int, i) define(unsigned, u) define(long, l) define(unsigned long, ul) define(long long, ll) \
    define(unsigned long long, ull)
#define HPI_FOR_REALS(define) define(float, f) define(double, d)

#ifdef __cplusplus
#define HPI_REAL_TYPE(x) HPI_TYPE_OF(hpi_real_like(x))
#define HPI_REAL_1(f, x) ::f(static_cast<HPI_REAL_TYPE(x)>(x))
#define HPI_REAL_2(f, x, y) ::f(static_cast<HPI_REAL_TYPE((x) + (y))>(x), static_cast<HPI_REAL_TYPE((x) + (y))>(y))
#define HPI_FOR_NUMBER(name, x) name<HPI_TYPE_OF(x)>
#define HPI_FOR_REAL(name, x) name<HPI_REAL_TYPE(x)>
#define HPI_DEFINE_GENERIC(types, define) template <class Type> define(Type, )
HPI_SHARED float hpi_real_like(float x) { return x; }
template <class Type> HPI_SHARED double hpi_real_like(Type x) { return static_cast<double>(x); }
#else
#define HPI_REAL_1(fn, x) _Generic((x), float: fn##f, default: fn)(x)
#define HPI_REAL_2(fn, x, y) _Generic((x) + (y), float: fn##f, default: fn)(x, y)
#define HPI_INTEGER_CASES(name) \
    int: name##_i, unsigned: name##_u, long: name##_l, unsigned long: name##_ul, long long: name##_ll, \
    unsigned long long: name##_ull
#define HPI_FOR_NUMBER(name, x) _Generic((x), HPI_INTEGER_CASES(name), float: name##_f, double: name##_d)
#define HPI_FOR_REAL(name, x) _Generic((x), float: name##_f, default: name##_d)
#define HPI_DEFINE_GENERIC(types, define) types(define)
#endif
#define HPI_FOR_NUMBERS(define) HPI_FOR_INTEGERS(define) HPI_FOR_REALS(define)

#define HPI_DEFINE_MIN(T, s) HPI_SHARED T HPI_OVERLOAD(hpi_min, s)(T a, T b) { return b < a ? b : a; }
#define HPI_DEFINE_MAX(T, s) HPI_SHARED T HPI_OVERLOAD(hpi_max, s)(T a, T b) { return b > a ? b : a; }
#define HPI_DEFINE_ABS(T, s) \
    HPI_SHARED T HPI_OVERLOAD(hpi_abs, s)(T a) { return (T)1 / 2 > 0 ? (T)HPI_REAL_1(fabs, a * 1.0f) : a > 0 ? a : 0 - a; }
#define HPI_DEFINE_FMA(T, s) \
    HPI_SHARED T HPI_OVERLOAD(hpi_fma, s)(T a, T b, T c) \
    { \
        return sizeof(T) == sizeof(float) ? (T)fmaf((float)a, (float)b, (float)c) \
                                          : (T)fma((double)a, (double)b, (double)c); \
    }
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_MIN)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_MAX)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_ABS)
HPI_DEFINE_GENERIC(HPI_FOR_REALS, HPI_DEFINE_FMA)
/* clang-format on */

/** For any numbers, in the type of a + b. If either is NaN the result is `a`, so a running minimum skips NaNs. */
#define hp_min(a, b) HPI_FOR_NUMBER(hpi_min, (a) + (b))(a, b)
#define hp_max(a, b) HPI_FOR_NUMBER(hpi_max, (a) + (b))(a, b)
#define hp_clamp(x, low, high) hp_min(hp_max(x, low), high)
#define hp_abs(x) HPI_FOR_NUMBER(hpi_abs, +(x))(x)

/** In float if the arguments add up to a float, else in double. */
#define hp_sqrt(x) HPI_REAL_1(sqrt, x)
#define hp_cbrt(x) HPI_REAL_1(cbrt, x)
#define hp_exp(x) HPI_REAL_1(exp, x)
#define hp_exp2(x) HPI_REAL_1(exp2, x)
#define hp_expm1(x) HPI_REAL_1(expm1, x)
#define hp_log(x) HPI_REAL_1(log, x)
#define hp_log2(x) HPI_REAL_1(log2, x)
#define hp_log10(x) HPI_REAL_1(log10, x)
#define hp_log1p(x) HPI_REAL_1(log1p, x)
#define hp_sin(x) HPI_REAL_1(sin, x)
#define hp_cos(x) HPI_REAL_1(cos, x)
#define hp_tan(x) HPI_REAL_1(tan, x)
#define hp_asin(x) HPI_REAL_1(asin, x)
#define hp_acos(x) HPI_REAL_1(acos, x)
#define hp_atan(x) HPI_REAL_1(atan, x)
#define hp_sinh(x) HPI_REAL_1(sinh, x)
#define hp_cosh(x) HPI_REAL_1(cosh, x)
#define hp_tanh(x) HPI_REAL_1(tanh, x)
#define hp_erf(x) HPI_REAL_1(erf, x)
#define hp_erfc(x) HPI_REAL_1(erfc, x)
#define hp_floor(x) HPI_REAL_1(floor, x)
#define hp_ceil(x) HPI_REAL_1(ceil, x)
#define hp_trunc(x) HPI_REAL_1(trunc, x)
#define hp_round(x) HPI_REAL_1(round, x)
#define hp_rint(x) HPI_REAL_1(rint, x)
#define hp_pow(x, y) HPI_REAL_2(pow, x, y)
#define hp_atan2(y, x) HPI_REAL_2(atan2, y, x)
#define hp_hypot(x, y) HPI_REAL_2(hypot, x, y)
#define hp_fmod(x, y) HPI_REAL_2(fmod, x, y)
#define hp_copysign(x, y) HPI_REAL_2(copysign, x, y)
#define hp_fma(a, b, c) HPI_FOR_REAL(hpi_fma, (a) + (b) + (c))(a, b, c)

#if HPI_SIMT && (defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__))
#define HPI_RSQRT(x) HPI_REAL_1(rsqrt, x)
#define HPI_BIT_COUNT(x) __popcll(x)
#define HPI_LEADING_ZEROS(x) __clzll((long long)(x))
#else
#define HPI_RSQRT(x) (1 / hp_sqrt(x))
#define HPI_BIT_COUNT(x) __builtin_popcountll(x)
#define HPI_LEADING_ZEROS(x) __builtin_clzll(x)
#endif

#define HPI_DEFINE_RSQRT(T, s) \
    HPI_SHARED T HPI_OVERLOAD(hpi_rsqrt, s)(T x) \
    { \
        return HPI_RSQRT(x); \
    }
HPI_DEFINE_GENERIC(HPI_FOR_REALS, HPI_DEFINE_RSQRT)

/** 1 / sqrt(x), within 2 units in the last place. */
#define hp_rsqrt(x) HPI_FOR_REAL(hpi_rsqrt, x)(x)

HPI_SHARED bool hp_isfinite(double x)
{
    return fabs(x) <= DBL_MAX;
}

HPI_SHARED bool hp_isinf(double x)
{
    return fabs(x) > DBL_MAX;
}

HPI_SHARED bool hp_isnan(double x)
{
    return !hp_isfinite(x) && !hp_isinf(x);
}

/** How many bits are set. */
HPI_SHARED int hp_bit_count(uint64_t bits)
{
    return (int)HPI_BIT_COUNT(bits);
}

/** The position of the highest, and of the lowest, bit that is set; -1 if none is. */
HPI_SHARED int hp_bit_highest(uint64_t bits)
{
    return bits ? 63 - (int)HPI_LEADING_ZEROS(bits) : -1;
}

HPI_SHARED int hp_bit_lowest(uint64_t bits)
{
    return hp_bit_highest(bits & (0 - bits));
}

#endif
