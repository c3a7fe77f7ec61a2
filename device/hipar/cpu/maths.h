/* Puts hipar's own maths in the place of the C library's, under C's names, which the hp_ forms call too. A loop that
 * calls them is still vector code, and its ends get the same bits as its middle. */
#ifndef HIPAR_CPU_MATHS_H
#define HIPAR_CPU_MATHS_H
#pragma GCC system_header

/* Such a definition serves only this file's calls. The function's address is still the C library's. */
#define HPI_REPLACE extern inline __attribute__((gnu_inline, always_inline))

/* clang-format off */
HPI_DEFINE_SCALAR(cbrt, HPI_ONE_REAL, (x))
HPI_REPLACE float cbrtf(float x) { return hpi_exact_root_f(hpi_scalar_cbrt_f(x), x); }
HPI_REPLACE double cbrt(double x) { return hpi_exact_root_d(hpi_scalar_cbrt_d(x), x); }

#if HPI_OWN_CPU_MATHS
#if HPI_HAS_LIBMVEC && !defined(__clang__)
__attribute__((simd("notinbranch"))) float sinf(float), cosf(float);
__attribute__((simd("notinbranch"))) double sin(double), cos(double);
#endif

#define HPI_CHOOSE(name, s, arguments) (hpi_cpu_fuses() ? hpi_own_##name##_##s arguments : hpi_scalar_##name##_##s arguments)
#define HPI_REPLACE_BOTH(name, parameters, arguments) \
    HPI_REPLACE float name##f parameters(float) { return HPI_CHOOSE(name, f, arguments); } \
    HPI_REPLACE double name parameters(double) { return HPI_CHOOSE(name, d, arguments); }
#define HPI_OWN_1(name) HPI_DEFINE_SCALAR(name, HPI_ONE_REAL, (x)) HPI_REPLACE_BOTH(name, HPI_ONE_REAL, (x))
#define HPI_OWN_2(name) HPI_DEFINE_SCALAR(name, HPI_TWO_REALS, (x, y)) HPI_REPLACE_BOTH(name, HPI_TWO_REALS, (x, y))

HPI_REPLACE_BOTH(log, HPI_ONE_REAL, (x)) HPI_REPLACE_BOTH(sin, HPI_ONE_REAL, (x)) HPI_REPLACE_BOTH(cos, HPI_ONE_REAL, (x))
HPI_OWN_1(exp) HPI_OWN_1(expm1) HPI_OWN_1(log1p) HPI_OWN_1(tan) HPI_OWN_1(asin) HPI_OWN_1(acos) HPI_OWN_1(atan)
HPI_OWN_1(sinh) HPI_OWN_1(cosh) HPI_OWN_1(tanh) HPI_OWN_1(erf) HPI_OWN_1(erfc) HPI_OWN_2(atan2) HPI_OWN_2(pow)

/* clang is told of glibc's vector maths for the sake of far angles, and each release knows more of it. */
#ifdef __clang__
#define HPI_KEEP_SCALAR(name, parameters, arguments) \
    HPI_DEFINE_SCALAR(name, parameters, arguments) \
    HPI_REPLACE float name##f parameters(float) { return hpi_scalar_##name##_f arguments; } \
    HPI_REPLACE double name parameters(double) { return hpi_scalar_##name##_d arguments; }
#define HPI_SCALAR_1(name) HPI_KEEP_SCALAR(name, HPI_ONE_REAL, (x))
HPI_SCALAR_1(exp2) HPI_SCALAR_1(log2) HPI_SCALAR_1(log10) HPI_SCALAR_1(asinh) HPI_SCALAR_1(acosh) HPI_SCALAR_1(atanh)
HPI_KEEP_SCALAR(hypot, HPI_TWO_REALS, (x, y))
#endif

/* What an entry point for each level first does. Past this test, the compiler drops the choices above. */
#define HPI_ENTER_LEVEL_avx2 if (!hpi_cpu_fuses()) return
#else
#define HPI_ENTER_LEVEL_avx2
#endif
#define HPI_ENTER_LEVEL_base
#define HPI_ENTER_LEVEL_avx512 HPI_ENTER_LEVEL_avx2
/* clang-format on */

#endif
