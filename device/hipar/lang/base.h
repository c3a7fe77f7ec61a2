/* What C11 and C++17 spell differently, and the choice of target. */
#ifndef HIPAR_LANG_BASE_H
#define HIPAR_LANG_BASE_H

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <hipar/abi.h>
#include <hipar/lang/preprocessor.h>

#if defined(HPI_TARGET_CHECK)
#define HPI_SIMT 1
#include <hipar/target/check.h>
#elif defined(__CUDACC__) || defined(__HIP__)
#define HPI_SIMT 1
#include <hipar/target/hip.h>
#else
#define HPI_SIMT 0
#define HPI_INLINE static inline __attribute__((always_inline, unused))
#define HPI_SHARED HPI_ROLE(function) static inline __attribute__((always_inline))
#define HPI_TABLE HPI_ROLE(table) static const
#define HPI_RESTRICT __restrict__
#define HPI_NO_UNROLL
#ifdef __clang__
#define HPI_UNROLL
#else
#define HPI_UNROLL _Pragma("GCC unroll 16")
#endif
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
template <>
inline constexpr bool hpi_is_real<float> = true;
template <>
inline constexpr bool hpi_is_real<double> = true;

#define HPI_TYPE_OF(x) hpi_plain_t<decltype(x)>
#define HPI_ZERO(T) (hpi_plain_t<T>{})
#define HPI_ALIGN_OF(T) alignof(T)
#define HPI_UNUSED [[maybe_unused]]
#define HPI_OVERLOAD(name, suffix) name
#else
#define HPI_TYPE_OF(x) __typeof__(((void)0, (x)))
#define HPI_ZERO(T) ((T){0})
#define HPI_ALIGN_OF(T) _Alignof(T)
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

/** Starts a function that both kernels and host code call. It takes no group. Put it in a header. */
#define HP_SHARED_FUNCTION HPI_SHARED

/** Starts a constant table at file scope, for kernels: HP_TABLE float weights[] = {...}; */
#define HP_TABLE HPI_TABLE

/** C's restrict, for the pointers of an HP_FUNCTION. A kernel's own pointers have it already. */
#define HP_RESTRICT HPI_RESTRICT

/** Asks for the loop that follows to be unrolled. */
#define HP_UNROLL HPI_UNROLL

/** `name` followed by HP_SUFFIX. Include a file several times, each with its own HP_SUFFIX and sizes or types. */
#define HP_INSTANCE(name) HPI_JOIN(name, HP_SUFFIX)

#endif
