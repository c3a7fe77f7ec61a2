/* What compilers spell differently: C11 and C++17, a GPU's compiler and a plain one. Host code includes this too. */
#ifndef HIPAR_DETAIL_DIALECT_H
#define HIPAR_DETAIL_DIALECT_H

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <hipar/detail/preprocessor.h>
#include <hipar/numbers.h>
#include <hipar/passes.h>

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define HPI_SHARED [[maybe_unused]] static __host__ __device__ inline __attribute__((always_inline))
#define HPI_SHARED_CALL [[maybe_unused]] static __host__ __device__ __attribute__((noinline))
#define HPI_TABLE [[maybe_unused]] static __device__ const
#define HPI_UNROLL _Pragma("unroll")
#define HPI_NO_UNROLL _Pragma("unroll 1")
#else
#define HPI_SHARED HPI_ROLE(function) static inline __attribute__((always_inline))
#define HPI_SHARED_CALL static __attribute__((noinline, unused))
#define HPI_TABLE HPI_ROLE(table) static const
#define HPI_NO_UNROLL
#if defined(__clang__) || !defined(__OPTIMIZE__)
#define HPI_UNROLL
#else
#define HPI_UNROLL _Pragma("GCC unroll 16")
#endif
#endif

/* What starts a user's function. The lint names, by its line, one that is too large to copy to each of its calls. */
#define HPI_INLINED_OR_CALLED(inlined, called) \
    HPI_3RD(HPI_JOIN(HPI_CALLED_AT_, __LINE__), HPI_LATER_##called, HPI_LATER_##inlined)()
#define HPI_LATER_SHARED() HPI_SHARED
#define HPI_LATER_SHARED_CALL() HPI_SHARED_CALL
#define HPI_LATER_FUNCTION() HPI_FUNCTION
#define HPI_LATER_FUNCTION_CALL() HPI_FUNCTION_CALL

/* Whether this pass of the compiler makes a GPU's code. */
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define HPI_GPU_PASS 1
#else
#define HPI_GPU_PASS 0
#endif

/* nvcc forwards a store through a restrict pointer across a barrier, and so misses another thread's store. There, only
 * pointers that nothing writes, and kernels with no phases, are restrict. */
#if defined(__CUDACC__) && !defined(__HIP__)
#define HPI_RESTRICT
#else
#define HPI_RESTRICT __restrict__
#endif

#ifdef __cplusplus
template <class Type>
struct hpi_plain {
    using type = Type;
};
template <class Type>
struct hpi_plain<const Type> : hpi_plain<Type> {
};
template <class Type>
struct hpi_plain<Type &> : hpi_plain<Type> {
};
template <class Type>
using hpi_plain_t = typename hpi_plain<Type>::type;

template <bool Condition, class Yes, class No>
struct hpi_choice : hpi_plain<Yes> {
};
template <class Yes, class No>
struct hpi_choice<false, Yes, No> : hpi_plain<No> {
};

template <class Type>
constexpr bool hpi_is_real = false;
#define HPI_DECLARE_REAL(T, suffix, kind, unused) \
    template <> \
    inline constexpr bool hpi_is_real<T> = true;
HPI_EACH_REAL(HPI_DECLARE_REAL, ~)

#define HPI_TYPE_OF(x) hpi_plain_t<decltype(x)>
#define HPI_ZERO(T) (hpi_plain_t<T>{})
#define HPI_ALIGN_OF(T) alignof(T)
#define HPI_CHOOSE_TYPE(condition, Yes, No) hpi_choice<(condition) != 0, Yes, No>::type
#define HPI_SEEN(T) const T &
#define HPI_UNUSED [[maybe_unused]]
#define HPI_OVERLOAD(name, suffix) name
#else
#define HPI_TYPE_OF(x) __typeof__(((void)0, (x)))
#define HPI_ZERO(T) ((T){0})
#define HPI_ALIGN_OF(T) _Alignof(T)
#define HPI_CHOOSE_TYPE(condition, Yes, No) __typeof__(__builtin_choose_expr(condition, *(Yes *)0, *(No *)0))
#define HPI_SEEN(T) const T /* a large parameter that is only read */
#define HPI_UNUSED __attribute__((unused))
#define HPI_OVERLOAD(name, suffix) name##_##suffix
/* static_assert as an expression. */
#define HPI_DEMAND(condition, text) __extension__({ static_assert(condition, text); })
#endif

/* HPI_ROLE tells the lint what a declaration is. HPI_FIXED is the const of an index or a value, which the lint leaves
 * out so that it, and not the parser, explains an assignment. */
#ifdef HPI_LINT
#define HPI_ROLE(...) __attribute__((annotate("hipar " #__VA_ARGS__)))
#define HPI_FIXED
#else
#define HPI_ROLE(...) HPI_UNUSED
#define HPI_FIXED const
#endif

#endif
