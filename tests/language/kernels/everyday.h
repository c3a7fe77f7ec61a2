#ifndef LANGUAGE_EVERYDAY_H
#define LANGUAGE_EVERYDAY_H

#include "common.h"

/* The functions of one and of two reals that have a namesake in C. */
/* clang-format off */
#define REAL_FUNCTIONS(one, two) \
    one(sqrt) one(cbrt) one(exp) one(exp2) one(expm1) one(log) one(log2) one(log10) one(log1p) one(sin) one(cos) \
    one(tan) one(asin) one(acos) one(atan) one(sinh) one(cosh) one(tanh) one(erf) one(erfc) one(floor) one(ceil) \
    one(trunc) one(round) one(rint) two(pow) two(atan2) two(hypot) two(fmod) two(copysign)
/* clang-format on */

enum { REAL_RESULTS = 31, COMPLEX_RESULTS = 8 };

/* Claims about numbers that each compiler must find true, for a `zero` that it cannot see. */
/* clang-format off */
#define NUMBER_FACTS(fact) \
    fact(hp_abs(zero - 0.75f) == 0.75f) \
    fact(hp_abs(zero - 0.1) == 0.1) \
    fact(hp_abs(zero - 5000000001) == 5000000001) \
    fact(hp_abs((int8_t)(zero - 128)) == 128) \
    fact(hp_abs(zero + 4000000000u) == 4000000000u) \
    fact(hp_copysign(1.0, hp_abs(-(double)zero)) == 1) \
    fact(sizeof(hp_sqrt(2.0f)) == 4 && sizeof(hp_sqrt(2)) == 8 && sizeof(hp_sqrt(2.0)) == 8) \
    fact(sizeof(hp_pow(2.0f, 2)) == 4 && sizeof(hp_pow(2.0f, 2.0)) == 8 && sizeof(hp_rsqrt(2.0f)) == 4) \
    fact(sizeof(hp_min(1, 2.0f)) == 4 && sizeof(hp_max(1, (int64_t)2)) == 8 && sizeof(hp_abs(1.0f)) == 4) \
    fact(sizeof(hp_complex(1.0f, 2)) == 8 && sizeof(hp_complex(1, 2)) == 16) \
    fact(hp_sqrt(zero + 49) == 7) \
    fact(hp_min(zero + 1, 0.5) == 0.5 && hp_max(zero - 1, -0.5f) == -0.5f) \
    fact(hp_max(zero + 9007199254740993, 9007199254740992) == 9007199254740993) \
    fact(hp_min(zero + 4000000000u, 1u) == 1) \
    fact(hp_isnan(hp_min(zero + 1.0f, NAN)) && hp_isnan(hp_max(zero + 1.0, NAN))) \
    fact(hp_nanmin(zero + 1.0f, NAN) == 1 && hp_nanmax(NAN, zero + 1.0) == 1 && hp_isnan(hp_nanmax(zero + NAN, NAN))) \
    fact(hp_nanmin(zero + 1, 2) == 1 && hp_nanmax(zero + 1.0f, 2) == 2 && hp_isnan(hp_clamp(zero + NAN, 0, 1))) \
    fact(hp_isnan(hp_min(zero + NAN, 1.0f)) && hp_isnan(hp_max(zero + NAN, 1.0))) \
    fact(hp_clamp(zero - 3, 1, 5) == 1 && hp_clamp(zero + 3, 1, 5) == 3 && hp_clamp(zero + 9.5, 1, 5) == 5) \
    fact(hp_fma(zero + 1 + 0x1p-20f, 1 - 0x1p-20f, -1.0f) == -0x1p-40f) \
    fact(hp_fma(zero + 1 + 0x1p-40, 1 - 0x1p-40, -1.0) == -0x1p-80) \
    fact(hp_round(zero + 2.5f) == 3 && hp_rint(zero + 2.5f) == 2 && hp_round(zero - 2.5) == -3) \
    fact((zero + FLT_MIN) / 4 * 4 == FLT_MIN) \
    fact(hp_isinf(zero - INFINITY) && !hp_isinf(zero + NAN) && !hp_isinf(zero + DBL_MAX)) \
    fact(hp_isfinite(zero + DBL_MAX) && !hp_isfinite(zero + INFINITY) && !hp_isfinite(zero + NAN)) \
    fact(!hp_isnan(zero + INFINITY) && !hp_isnan(zero)) \
    fact(hp_bit_count(zero) == 0 && hp_bit_count(zero - 1) == 64 && hp_bit_count(zero + 0x500000001) == 3) \
    fact(hp_bit_highest(zero) == -1 && hp_bit_highest(zero + 1) == 0 && hp_bit_highest(zero - 1) == 63) \
    fact(hp_bit_lowest(zero) == -1 && hp_bit_lowest(zero + 0x600000000) == 33) \
    fact(hp_argmin(hp_indexed(zero + 1.0f, 7), hp_indexed(1.0f, 3)).index == 3) \
    fact(hp_argmax(hp_indexed(zero + 1.0, 3), hp_indexed((double)NAN, 7)).index == 7) \
    fact(hp_argmin(hp_indexed(zero + NAN, 7), hp_indexed(NAN, 3)).index == 3) \
    fact(hp_nanargmax(hp_indexed((double)NAN, 3), hp_indexed(zero + 1.0, 7)).index == 7) \
    fact(hp_cexp(hp_complex(zero + INFINITY, 0)).im == 0) \
    fact(hp_argmax(hp_indexed(zero + (int64_t)1, 7), hp_indexed((int64_t)5000000000, 9)).index == 9) \
    fact(hp_cdiv(hp_complex(zero + 1e30f, 1e30f), hp_complex(1e30f, 1e30f)).re == 1) \
    fact(hp_isfinite(hp_cabs(hp_complex(zero + 3e200, 4e200))))
/* clang-format on */

/* Claims about C's own functions, to which C++ would give another meaning or none. */
/* clang-format off */
#define PLAIN_FACTS(fact) \
    fact(fmax(zero - 0.5, 0) == 0 && fmin(1, zero + 2.5f) == 1 && fmax(zero, 1) == 1 && fdim(zero + 3, 1.0f) == 2) \
    fact(sqrt(zero + 49) == 7 && sizeof(sqrt(2)) == 8 && fabs(log(10) - 2.302585092994046) < 1e-15) \
    fact(copysign(1, zero - 0.5) == -1 && atan2(zero + 0.0, 1) == 0 && fmod(zero + 7.5, 2) == 1.5) \
    fact(pow(zero + 3, 2) == 9 && pow(2, zero + 11) == 2048 && pow(zero + 4.0f, 0.5) == 2 && hypot(3, zero + 4.0f) == 5) \
    fact(fmax(zero + 16777217, 1.0f) == 16777217 && fmod(zero + (int64_t)5000000001, 2u) == 1) \
    fact(floor(zero + 7) / 2 == 3.5 && fabs((double)zero - 3) / 2 == 1.5 && round(zero > 0) == 0) \
    fact(sin(zero) == 0 && cos(zero) == 1 && exp(zero) == 1 && tanh(zero) == 0 && asinh(zero) == 0 && lround(zero) == 0) \
    fact(ldexp(1, zero + 200) == 0x1p200 && scalbn(zero + 3, 1) == 6 && fma(zero + 2, 3, 0.5f) == 6.5) \
    fact(sizeof(sqrt(2.0f)) == 8 && sqrt(zero + 2.0f) == 1.4142135623730951 && pow(zero + 4097.0f, 2) == 16785409) \
    fact(fabs(zero - 1.0f) / 3 == 1 / 3.0 && ldexp(zero + 1.0f, 200) == 0x1p200 && nextafter(1.0f, 2.0f) < 1 + 1e-15) \
    fact(abs(zero - 3) == 3 && abs((int8_t)(zero - 128)) == 128 && sqrtf(zero + 4) == 2)
/* clang-format on */

/* The functions that are exact where the result can be held, as the kernels of `wholes` number them. */
enum { WHOLE_POW, WHOLE_HYPOT, WHOLE_LOG2, WHOLE_LOG10, WHOLE_CBRT, WHOLE_EXP2 };

enum { LOCKS = 16, LOCK_ATTEMPTS = 3 };

enum shade { DARK = -1, LIGHT = 70000 };

/* Padding, nesting, an array, an enum, a bool, and a member that is aligned to 16. */
typedef struct mixture {
    char letter;
    double real;
    int16_t shorts[3];
    record inner;
    bool flag;
    enum shade shade;
    hp_complex_double turned;
    uint8_t last;
} mixture;

/* C and C++ see different sizes. */
typedef struct disputed {
#ifdef __cplusplus
    char bytes[1];
#else
    char bytes[4];
#endif
} disputed;

enum { SCALAR_ARGUMENTS = 36 };

#endif
