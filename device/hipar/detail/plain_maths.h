/* Gives the functions of <math.h>, and abs, the meaning that they have in C, where a kernel file is compiled as C++.
 * There sqrt(2) has no overload for a GPU, sqrt of a float is a float, and abs takes any number. */
#ifndef HIPAR_DETAIL_PLAIN_MATHS_H
#define HIPAR_DETAIL_PLAIN_MATHS_H

#include <stdlib.h>

/* clang-format off */
/* C++'s own headers, which <complex.h> brings, call these by their names in std. */
#define HPI_AS_IN_C(name, parameters, result) \
    HPI_SHARED auto hpi_c_##name parameters { return result; } \
    namespace std { using ::hpi_c_##name; }
#define HPI_OF_DOUBLE(name) HPI_AS_IN_C(name, (double x), (::name)(x))
#define HPI_OF_DOUBLES(name) HPI_AS_IN_C(name, (double x, double y), (::name)(x, y))
/* These give the same in floats, which are faster. */
#define HPI_OF_REAL(name) \
    template <class Type> HPI_SHARED double hpi_c_##name(Type x) { return (::name)(hpi_as_real(x)); } \
    HPI_OF_DOUBLE(name)
#define HPI_OF_REALS(name) \
    template <class Type> HPI_SHARED double hpi_c_##name(Type x, Type y) { return (::name)(hpi_as_real(x), hpi_as_real(y)); } \
    HPI_OF_DOUBLES(name)

HPI_OF_DOUBLE(acos) HPI_OF_DOUBLE(asin) HPI_OF_DOUBLE(atan) HPI_OF_DOUBLE(cos) HPI_OF_DOUBLE(sin)
HPI_OF_DOUBLE(tan) HPI_OF_DOUBLE(acosh) HPI_OF_DOUBLE(asinh) HPI_OF_DOUBLE(atanh) HPI_OF_DOUBLE(cosh)
HPI_OF_DOUBLE(sinh) HPI_OF_DOUBLE(tanh) HPI_OF_DOUBLE(exp) HPI_OF_DOUBLE(expm1)
HPI_OF_DOUBLE(log) HPI_OF_DOUBLE(log1p) HPI_OF_DOUBLE(logb) HPI_OF_DOUBLE(sqrt) HPI_OF_DOUBLE(erf)
HPI_OF_DOUBLE(erfc) HPI_OF_DOUBLE(lgamma) HPI_OF_DOUBLE(tgamma) HPI_OF_DOUBLE(ilogb) HPI_OF_DOUBLE(lrint)
HPI_OF_DOUBLE(llrint) HPI_OF_DOUBLE(lround) HPI_OF_DOUBLE(llround)
HPI_OF_DOUBLES(atan2) HPI_OF_DOUBLES(nextafter) HPI_OF_DOUBLES(fdim)
HPI_OF_REAL(fabs) HPI_OF_REAL(ceil) HPI_OF_REAL(floor) HPI_OF_REAL(nearbyint) HPI_OF_REAL(rint)
HPI_OF_REAL(round) HPI_OF_REAL(trunc)
HPI_OF_REALS(fmod) HPI_OF_REALS(remainder) HPI_OF_REALS(copysign) HPI_OF_REALS(fmax)
HPI_OF_REALS(fmin)
HPI_AS_IN_C(abs, (int x), x < 0 ? -x : x)
HPI_AS_IN_C(fma, (double a, double b, double c), (::fma)(a, b, c))
HPI_AS_IN_C(ldexp, (double x, int power), (::ldexp)(x, power))
HPI_AS_IN_C(scalbn, (double x, int power), (::scalbn)(x, power))
HPI_AS_IN_C(scalbln, (double x, long power), (::scalbln)(x, power))
HPI_AS_IN_C(frexp, (double x, int *power), (::frexp)(x, power))
HPI_AS_IN_C(modf, (double x, double *whole), (::modf)(x, whole))
HPI_AS_IN_C(remquo, (double x, double y, int *quotient), (::remquo)(x, y, quotient))

/* So that they are exact at whole numbers. */
HPI_AS_IN_C(cbrt, (double x), hp_cbrt(x)) HPI_AS_IN_C(cbrtf, (float x), hp_cbrt(x))
HPI_AS_IN_C(exp2, (double x), hp_exp2(x)) HPI_AS_IN_C(exp2f, (float x), hp_exp2(x))
HPI_AS_IN_C(hypot, (double x, double y), hp_hypot(x, y)) HPI_AS_IN_C(hypotf, (float x, float y), hp_hypot(x, y))
HPI_AS_IN_C(log2, (double x), hp_log2(x)) HPI_AS_IN_C(log2f, (float x), hp_log2(x))
HPI_AS_IN_C(log10, (double x), hp_log10(x)) HPI_AS_IN_C(log10f, (float x), hp_log10(x))
HPI_AS_IN_C(pow, (double x, double y), hp_pow(x, y)) HPI_AS_IN_C(powf, (float x, float y), hp_pow(x, y))
/* clang-format on */

/* Once <tgmath.h> has come, C chooses by type too. */
#define HPI_NAME_IN_C(name) HPI_2ND(HPI_JOIN(HPI_IF_GENERIC_, _GLIBCXX_TGMATH_H)(name), hpi_c_##name)
#define HPI_IF_GENERIC_1(name) ~, name

/* A program's own macro stays. */
#ifndef abs
#define abs(...) HPI_NAME_IN_C(abs)(__VA_ARGS__)
#endif
#ifndef acos
#define acos(...) HPI_NAME_IN_C(acos)(__VA_ARGS__)
#endif
#ifndef acosh
#define acosh(...) HPI_NAME_IN_C(acosh)(__VA_ARGS__)
#endif
#ifndef asin
#define asin(...) HPI_NAME_IN_C(asin)(__VA_ARGS__)
#endif
#ifndef asinh
#define asinh(...) HPI_NAME_IN_C(asinh)(__VA_ARGS__)
#endif
#ifndef atan
#define atan(...) HPI_NAME_IN_C(atan)(__VA_ARGS__)
#endif
#ifndef atan2
#define atan2(...) HPI_NAME_IN_C(atan2)(__VA_ARGS__)
#endif
#ifndef atanh
#define atanh(...) HPI_NAME_IN_C(atanh)(__VA_ARGS__)
#endif
#ifndef cbrt
#define cbrt(...) HPI_NAME_IN_C(cbrt)(__VA_ARGS__)
#endif
#ifndef cbrtf
#define cbrtf(...) HPI_NAME_IN_C(cbrtf)(__VA_ARGS__)
#endif
#ifndef ceil
#define ceil(...) HPI_NAME_IN_C(ceil)(__VA_ARGS__)
#endif
#ifndef copysign
#define copysign(...) HPI_NAME_IN_C(copysign)(__VA_ARGS__)
#endif
#ifndef cos
#define cos(...) HPI_NAME_IN_C(cos)(__VA_ARGS__)
#endif
#ifndef cosh
#define cosh(...) HPI_NAME_IN_C(cosh)(__VA_ARGS__)
#endif
#ifndef erf
#define erf(...) HPI_NAME_IN_C(erf)(__VA_ARGS__)
#endif
#ifndef erfc
#define erfc(...) HPI_NAME_IN_C(erfc)(__VA_ARGS__)
#endif
#ifndef exp
#define exp(...) HPI_NAME_IN_C(exp)(__VA_ARGS__)
#endif
#ifndef exp2
#define exp2(...) HPI_NAME_IN_C(exp2)(__VA_ARGS__)
#endif
#ifndef exp2f
#define exp2f(...) HPI_NAME_IN_C(exp2f)(__VA_ARGS__)
#endif
#ifndef expm1
#define expm1(...) HPI_NAME_IN_C(expm1)(__VA_ARGS__)
#endif
#ifndef fabs
#define fabs(...) HPI_NAME_IN_C(fabs)(__VA_ARGS__)
#endif
#ifndef fdim
#define fdim(...) HPI_NAME_IN_C(fdim)(__VA_ARGS__)
#endif
#ifndef floor
#define floor(...) HPI_NAME_IN_C(floor)(__VA_ARGS__)
#endif
#ifndef fma
#define fma(...) HPI_NAME_IN_C(fma)(__VA_ARGS__)
#endif
#ifndef fmax
#define fmax(...) HPI_NAME_IN_C(fmax)(__VA_ARGS__)
#endif
#ifndef fmin
#define fmin(...) HPI_NAME_IN_C(fmin)(__VA_ARGS__)
#endif
#ifndef fmod
#define fmod(...) HPI_NAME_IN_C(fmod)(__VA_ARGS__)
#endif
#ifndef frexp
#define frexp(...) HPI_NAME_IN_C(frexp)(__VA_ARGS__)
#endif
#ifndef hypot
#define hypot(...) HPI_NAME_IN_C(hypot)(__VA_ARGS__)
#endif
#ifndef hypotf
#define hypotf(...) HPI_NAME_IN_C(hypotf)(__VA_ARGS__)
#endif
#ifndef ilogb
#define ilogb(...) HPI_NAME_IN_C(ilogb)(__VA_ARGS__)
#endif
#ifndef ldexp
#define ldexp(...) HPI_NAME_IN_C(ldexp)(__VA_ARGS__)
#endif
#ifndef lgamma
#define lgamma(...) HPI_NAME_IN_C(lgamma)(__VA_ARGS__)
#endif
#ifndef llrint
#define llrint(...) HPI_NAME_IN_C(llrint)(__VA_ARGS__)
#endif
#ifndef llround
#define llround(...) HPI_NAME_IN_C(llround)(__VA_ARGS__)
#endif
#ifndef log
#define log(...) HPI_NAME_IN_C(log)(__VA_ARGS__)
#endif
#ifndef log10
#define log10(...) HPI_NAME_IN_C(log10)(__VA_ARGS__)
#endif
#ifndef log10f
#define log10f(...) HPI_NAME_IN_C(log10f)(__VA_ARGS__)
#endif
#ifndef log1p
#define log1p(...) HPI_NAME_IN_C(log1p)(__VA_ARGS__)
#endif
#ifndef log2
#define log2(...) HPI_NAME_IN_C(log2)(__VA_ARGS__)
#endif
#ifndef log2f
#define log2f(...) HPI_NAME_IN_C(log2f)(__VA_ARGS__)
#endif
#ifndef logb
#define logb(...) HPI_NAME_IN_C(logb)(__VA_ARGS__)
#endif
#ifndef lrint
#define lrint(...) HPI_NAME_IN_C(lrint)(__VA_ARGS__)
#endif
#ifndef lround
#define lround(...) HPI_NAME_IN_C(lround)(__VA_ARGS__)
#endif
#ifndef modf
#define modf(...) HPI_NAME_IN_C(modf)(__VA_ARGS__)
#endif
#ifndef nearbyint
#define nearbyint(...) HPI_NAME_IN_C(nearbyint)(__VA_ARGS__)
#endif
#ifndef nextafter
#define nextafter(...) HPI_NAME_IN_C(nextafter)(__VA_ARGS__)
#endif
#ifndef pow
#define pow(...) HPI_NAME_IN_C(pow)(__VA_ARGS__)
#endif
#ifndef powf
#define powf(...) HPI_NAME_IN_C(powf)(__VA_ARGS__)
#endif
#ifndef remainder
#define remainder(...) HPI_NAME_IN_C(remainder)(__VA_ARGS__)
#endif
#ifndef remquo
#define remquo(...) HPI_NAME_IN_C(remquo)(__VA_ARGS__)
#endif
#ifndef rint
#define rint(...) HPI_NAME_IN_C(rint)(__VA_ARGS__)
#endif
#ifndef round
#define round(...) HPI_NAME_IN_C(round)(__VA_ARGS__)
#endif
#ifndef scalbln
#define scalbln(...) HPI_NAME_IN_C(scalbln)(__VA_ARGS__)
#endif
#ifndef scalbn
#define scalbn(...) HPI_NAME_IN_C(scalbn)(__VA_ARGS__)
#endif
#ifndef sin
#define sin(...) HPI_NAME_IN_C(sin)(__VA_ARGS__)
#endif
#ifndef sinh
#define sinh(...) HPI_NAME_IN_C(sinh)(__VA_ARGS__)
#endif
#ifndef sqrt
#define sqrt(...) HPI_NAME_IN_C(sqrt)(__VA_ARGS__)
#endif
#ifndef tan
#define tan(...) HPI_NAME_IN_C(tan)(__VA_ARGS__)
#endif
#ifndef tanh
#define tanh(...) HPI_NAME_IN_C(tanh)(__VA_ARGS__)
#endif
#ifndef tgamma
#define tgamma(...) HPI_NAME_IN_C(tgamma)(__VA_ARGS__)
#endif
#ifndef trunc
#define trunc(...) HPI_NAME_IN_C(trunc)(__VA_ARGS__)
#endif

#endif
