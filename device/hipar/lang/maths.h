/* Type-generic maths with one meaning under every compiler. Each argument is evaluated once. */
#ifndef HIPAR_LANG_MATHS_H
#define HIPAR_LANG_MATHS_H

#include <hipar/detail/generic.h>
#include <hipar/detail/own_maths.h>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__ && !defined(__CUDACC__) && !defined(__HIP__)
/* Host code may be built with -ffast-math, under which a comparison never finds a NaN or an infinity. */
HPI_SHARED uint64_t hpi_magnitude_bits(double x)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    __asm__("" : "+r"(bits));
    return bits << 1 >> 1;
}
#define HPI_IS_NAN(x) (hpi_magnitude_bits(x) > 0x7ff0000000000000)
#define HPI_IS_INFINITE(x) (hpi_magnitude_bits(x) == 0x7ff0000000000000)
#define HPI_IS_FINITE(x) (hpi_magnitude_bits(x) < 0x7ff0000000000000)
#else
#define HPI_IS_NAN(x) ((x) != (x))
#define HPI_IS_INFINITE(x) (fabs(x) > DBL_MAX)
#define HPI_IS_FINITE(x) (fabs(x) <= DBL_MAX)
#endif

HPI_SHARED bool hp_isnan(double x)
{
    return HPI_IS_NAN(x);
}

HPI_SHARED bool hp_isinf(double x)
{
    return HPI_IS_INFINITE(x);
}

HPI_SHARED bool hp_isfinite(double x)
{
    return HPI_IS_FINITE(x);
}

/* clang-format off */
#define HPI_IS_NAN_OF(T, x) ((T)1 / 2 > 0 && hp_isnan((double)(x)))
/* Gives `b` if it is `beyond` `a`, or if `tested` is NaN. With no branch, a loop of these vectorises. */
#define HPI_DEFINE_CHOICE(name, beyond, tested, T, s) \
    HPI_SHARED T HPI_OVERLOAD(name, s)(T a, T b) { return (int)(b beyond a) | (int)HPI_IS_NAN_OF(T, tested) ? b : a; }
#define HPI_DEFINE_MIN(T, s) HPI_DEFINE_CHOICE(hpi_min, <, b, T, s)
#define HPI_DEFINE_MAX(T, s) HPI_DEFINE_CHOICE(hpi_max, >, b, T, s)
#define HPI_DEFINE_NANMIN(T, s) HPI_DEFINE_CHOICE(hpi_nanmin, <, a, T, s)
#define HPI_DEFINE_NANMAX(T, s) HPI_DEFINE_CHOICE(hpi_nanmax, >, a, T, s)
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
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_NANMIN)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_NANMAX)
HPI_DEFINE_GENERIC(HPI_FOR_NUMBERS, HPI_DEFINE_ABS)
HPI_DEFINE_GENERIC(HPI_FOR_REALS, HPI_DEFINE_FMA)

HPI_DEFINE_MIXED(hpi_min_mixed, hpi_min, a + b)
HPI_DEFINE_MIXED(hpi_max_mixed, hpi_max, a + b)
HPI_DEFINE_MIXED(hpi_nanmin_mixed, hpi_nanmin, a + b)
HPI_DEFINE_MIXED(hpi_nanmax_mixed, hpi_nanmax, a + b)
#if HPI_GPU_PASS
#define HPI_DEFINE_EXACT(T, s) \
    HPI_SHARED T hpi_pow(T x, T y) { return hpi_own_pow_##s(x, y); } \
    HPI_SHARED T hpi_hypot(T x, T y) { return hpi_own_hypot_##s(x, y); } \
    HPI_SHARED T hpi_exp2(T x) { return hpi_own_exp2_##s(x); } \
    HPI_SHARED T hpi_log2(T x) { return hpi_own_log2_##s(x); } \
    HPI_SHARED T hpi_log10(T x) { return hpi_own_log10_##s(x); }
HPI_FOR_REALS(HPI_DEFINE_EXACT)
HPI_DEFINE_MIXED(hpi_pow_mixed, hpi_pow, hpi_as_real(a + b))
HPI_DEFINE_MIXED(hpi_hypot_mixed, hpi_hypot, hpi_as_real(a + b))
#define HPI_EXACT_1(name, x) hpi_##name(hpi_as_real(x))
#else
HPI_DEFINE_MIXED(hpi_pow_mixed, ::pow, hpi_as_real(a + b))
HPI_DEFINE_MIXED(hpi_hypot_mixed, ::hypot, hpi_as_real(a + b))
#define HPI_EXACT_1 HPI_REAL_1
#endif
HPI_DEFINE_MIXED(hpi_atan2_mixed, ::atan2, hpi_as_real(a + b))
HPI_DEFINE_MIXED(hpi_fmod_mixed, ::fmod, hpi_as_real(a + b))
HPI_DEFINE_MIXED(hpi_copysign_mixed, ::copysign, hpi_as_real(a + b))
/* clang-format on */

#ifdef __cplusplus
template <class Left, class Right, class Added>
HPI_SHARED auto hpi_fma_mixed(Left a, Right b, Added c)
{
    using real = decltype(hpi_as_real(a + b + c));
    return hpi_fma(static_cast<real>(a), static_cast<real>(b), static_cast<real>(c));
}
#endif

/** For any numbers, in the type of a + b. If either is NaN, so is the result. */
#define hp_min(a, b) HPI_MIX_2(HPI_FOR_NUMBER, hpi_min, a, b)
#define hp_max(a, b) HPI_MIX_2(HPI_FOR_NUMBER, hpi_max, a, b)
#define hp_clamp(x, low, high) hp_min(hp_max(x, low), high)
#define hp_abs(x) HPI_APPLY_1(HPI_FOR_NUMBER, hpi_abs, +(x))

/** The same, but they skip a NaN: if one of the two is NaN, the result is the other. */
#define hp_nanmin(a, b) HPI_MIX_2(HPI_FOR_NUMBER, hpi_nanmin, a, b)
#define hp_nanmax(a, b) HPI_MIX_2(HPI_FOR_NUMBER, hpi_nanmax, a, b)

/** In float if the arguments add up to a float, else in double. */
#define hp_sqrt(x) HPI_REAL_1(sqrt, x)
#define hp_cbrt(x) HPI_OWN_REAL_1(hpi_cbrt, x)
#define hp_exp(x) HPI_REAL_1(exp, x)
#define hp_exp2(x) HPI_EXACT_1(exp2, x)
#define hp_expm1(x) HPI_REAL_1(expm1, x)
#define hp_log(x) HPI_REAL_1(log, x)
#define hp_log2(x) HPI_EXACT_1(log2, x)
#define hp_log10(x) HPI_EXACT_1(log10, x)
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
#define hp_fma(a, b, c) HPI_MIX_3(HPI_FOR_REAL, hpi_fma, a, b, c)

#if HPI_GPU_PASS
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

/* Only NVIDIA's cube root is exact. An exact one has few digits, so it is the nearby number that ends in zeros. */
#define HPI_DEFINE_CBRT(T, s, Bits, least) \
    HPI_SHARED T hpi_exact_root_##s(T near, T x) \
    { \
        Bits bits; \
        T root; \
        HPI_BYTE_COPY(&bits, &near, sizeof bits); \
        bits = (bits + 8) / 16 * 16; \
        HPI_BYTE_COPY(&root, &bits, sizeof bits); \
        return root * root * root == x && (x >= (least) || x <= -(least)) ? root : near; \
    } \
    HPI_SHARED T HPI_OVERLOAD(hpi_cbrt, s)(T x) \
    { \
        return HPI_NVIDIA_PASS ? HPI_REAL_1(cbrt, x) : hpi_exact_root_##s(HPI_REAL_1(cbrt, x), x); \
    }
HPI_DEFINE_CBRT(float, f, uint32_t, FLT_MIN)
HPI_DEFINE_CBRT(double, d, uint64_t, DBL_MIN)

#ifdef __cplusplus
#define HPI_OWN_REAL_1(name, x) name(hpi_as_real(x))
#else
#define HPI_OWN_REAL_1(name, x) HPI_APPLY_1(HPI_FOR_REAL, name, +(x))
#endif

/** 1 / sqrt(x), within 2 units in the last place. */
#define hp_rsqrt(x) HPI_OWN_REAL_1(hpi_rsqrt, x)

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

#ifdef HPI_IMAGE
#include <hipar/detail/plain_maths.h>
#endif

#endif
