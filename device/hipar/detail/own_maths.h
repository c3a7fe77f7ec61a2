/* hipar's own maths, for where a vendor's will not do. A GPU's is not exact at whole numbers. glibc's vector and scalar
 * forms differ in their last bits, so a cell's result would depend on its place in a row.
 * Invariant: each product that meets a sum is written as a fused one, so no compiler or option changes the bits. */
#ifndef HIPAR_DETAIL_OWN_MATHS_H
#define HIPAR_DETAIL_OWN_MATHS_H
#ifndef __CUDACC__
#pragma GCC system_header
#endif

#include <hipar/detail/dialect.h>
#include <hipar/detail/series.h>

#if defined(__CUDACC__) && !defined(__HIP__)
#define HPI_BYTE_COPY memcpy
#else
#define HPI_BYTE_COPY __builtin_memcpy
#endif

#if defined(__CUDA_ARCH__) && !defined(__HIP__)
#define HPI_NVIDIA_PASS 1
#else
#define HPI_NVIDIA_PASS 0
#endif

/* Only x86-64's kernels have vector maths. Host code that is built with fast maths would rearrange the arithmetic. */
#if defined(__x86_64__) && !defined(__CUDACC__) && !defined(__HIP__) && !defined(HPI_IMAGE) && !defined(HPI_LINT) && \
    !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
#define HPI_OWN_CPU_MATHS 1
#else
#define HPI_OWN_CPU_MATHS 0
#endif

/* Only an inline function is left out of a file that does not use it, even under -O0. */
#define HPI_APART static inline __attribute__((const, noinline, unused))

/* The C library's function, as a call that no compiler finds a vector form of. */
#define HPI_DEFINE_SCALAR(name, parameters, arguments) \
    HPI_APART float hpi_scalar_##name##_f parameters(float) \
    { \
        float(*volatile function) parameters(float) = name##f; \
        return function arguments; \
    } \
    HPI_APART double hpi_scalar_##name##_d parameters(double) \
    { \
        double(*volatile function) parameters(double) = name; \
        return function arguments; \
    }
#define HPI_ONE_REAL(T) (T x)
#define HPI_TWO_REALS(T) (T x, T y)

#if HPI_OWN_CPU_MATHS
#ifdef __clang__
#pragma float_control(push)
#pragma clang fp reassociate(off)
#endif

/* Whether this processor has fused multiply-adds. One that has not uses the C library's scalar maths throughout. */
#ifdef __FMA__
#define hpi_cpu_fuses() true
#else
HPI_APART bool hpi_cpu_fuses(void)
{
    return __builtin_cpu_supports("fma");
}
#endif

/* clang-format off */
HPI_DEFINE_SCALAR(log, HPI_ONE_REAL, (x))
HPI_DEFINE_SCALAR(sin, HPI_ONE_REAL, (x))
HPI_DEFINE_SCALAR(cos, HPI_ONE_REAL, (x))

/* Before release 2.22, glibc has no vector maths. */
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 22)
#define HPI_HAS_LIBMVEC 1
#define HPI_OF_FAR(name) HPI_LIBM(name)
#else
#define HPI_HAS_LIBMVEC 0
#define HPI_OF_FAR(name) HPI_JOIN(hpi_scalar_##name, HPI_R_SUFFIX)
#endif
/* clang-format on */
#endif

#if HPI_NVIDIA_PASS
HPI_SHARED float hpi_rough_reciprocal(float x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

HPI_SHARED double hpi_rough_reciprocal(double x)
{
    asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
}
#elif HPI_GPU_PASS
#define hpi_rough_reciprocal(x) \
    (HPI_IS_FLOAT ? (HPI_R)__builtin_amdgcn_rcpf((float)(x)) : (HPI_R)__builtin_amdgcn_rcp(x))
#endif

#if HPI_GPU_PASS || HPI_OWN_CPU_MATHS
#if HPI_GPU_PASS
#define HPI_BUILT_IN(name) ::name
#else
#define HPI_BUILT_IN(name) __builtin_##name
#endif
#define HPI_OWN(name) HPI_JOIN(hpi_own_##name, HPI_R_SUFFIX)
#define HPI_CONSTANT(name) HPI_JOIN(HPI_##name, HPI_R_SUFFIX)
#define HPI_IS_FLOAT (sizeof(HPI_R) == sizeof(float))
/* Of these, NVIDIA's own power, hypotenuse and logarithm to base 2 are exact, and faster. */
#define HPI_IS_NVIDIAS_FLOAT (HPI_NVIDIA_PASS && HPI_IS_FLOAT)
#define HPI_R_SIGN ((HPI_R_BITS)1 << (8 * sizeof(HPI_R) - 1))
#define HPI_FRACTION_BITS (HPI_IS_FLOAT ? 23 : 52)
#define HPI_EXPONENT_BIAS (HPI_IS_FLOAT ? 127 : 1023)
#define HPI_LEAST (HPI_IS_FLOAT ? (HPI_R)FLT_MIN : (HPI_R)DBL_MIN)
#define HPI_GREATEST (HPI_IS_FLOAT ? (HPI_R)FLT_MAX : (HPI_R)DBL_MAX)
/* A sum with this is a whole number, and has that number in its lowest bits. */
#define HPI_ROUNDER ((HPI_R)(HPI_IS_FLOAT ? 0x1.8p23 : 0x1.8p52))
#define HPI_DOUBLER (HPI_ROUNDER + 2 * HPI_EXPONENT_BIAS)
#define HPI_FUSED(a, b, c) HPI_LIBM(fma)(a, b, c)
/* A product that no compiler fuses with a later sum. */
#define HPI_ROUNDED_PRODUCT(a, b) HPI_FUSED(a, b, (HPI_R)0)
#if HPI_GPU_PASS
#define HPI_TERMS(name) const HPI_R terms[] = {HPI_CONSTANT(name##_TERMS)}
#else
#define HPI_TERMS(name) static const HPI_R terms[] = {HPI_CONSTANT(name##_TERMS)}
#endif
#define HPI_SERIES(x) HPI_OWN(series)(x, terms, (int)(sizeof terms / sizeof *terms))

#define HPI_R float
#define HPI_R_BITS uint32_t
#define HPI_R_SUFFIX _f
#define HPI_LIBM(name) HPI_BUILT_IN(name##f)
#include <hipar/detail/powers_for_type.h>
#if HPI_OWN_CPU_MATHS
#include <hipar/detail/elementary_for_type.h>
#endif
#undef HPI_R
#undef HPI_R_BITS
#undef HPI_R_SUFFIX
#undef HPI_LIBM

#define HPI_R double
#define HPI_R_BITS uint64_t
#define HPI_R_SUFFIX _d
#define HPI_LIBM(name) HPI_BUILT_IN(name)
#include <hipar/detail/powers_for_type.h>
#if HPI_OWN_CPU_MATHS
#include <hipar/detail/elementary_for_type.h>
#endif
#undef HPI_R
#undef HPI_R_BITS
#undef HPI_R_SUFFIX
#undef HPI_LIBM
#endif

#if HPI_OWN_CPU_MATHS && defined(__clang__)
#pragma float_control(pop)
#endif

#endif
