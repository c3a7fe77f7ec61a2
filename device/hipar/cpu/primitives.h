/* The primitives that cpu/ is written over. */
#ifndef HIPAR_CPU_PRIMITIVES_H
#define HIPAR_CPU_PRIMITIVES_H

#ifdef __cplusplus
#error "kernels are C: compile this file with hipar-cc, or as HIP"
#endif

#include <hipar/cpu/maths.h>
#include <hipar/tuning/cpu.h>

#define HPI_INLINE static inline __attribute__((always_inline, unused))
#define HPI_FUNCTION HPI_INLINE
#define HPI_FUNCTION_CALL HPI_SHARED_CALL
#define HPI_LOCAL_VARIABLE __attribute__((aligned(64)))
#define HPI_COPY_BYTES __builtin_memcpy
#define HPI_HAS_MAPPINGS 0
#define HPI_TUNED_FOR_AMD 0
#define HPI_NOTE(hook, ...) ((void)0)
#define HPI_HINTED(pointer, hint) pointer
#define HPI_CHECKS 0
#define HPI_PREFETCH_BYTES HPI_CPU_LINE_BYTES
#define HPI_LEAST_STRETCH HPI_CPU_LEAST_STRETCH

/* gcc would unroll a short loop over items or cells before it could make vector code of it. Before release 12, it
 * misplaces a pragma that stands in a macro's argument. */
#if defined(__clang__) || __GNUC__ < 12
#define HPI_ROLLED
#else
#define HPI_ROLLED _Pragma("GCC unroll 1")
#endif

#include <hipar/detail/faults.h>

/* Of the launch that this thread is running. */
static __attribute__((unused)) _Thread_local hpi_fault_gate *hpi_gate;

static __attribute__((cold, noinline, unused)) void hpi_raise(const char *text)
{
    if (__atomic_load_n(&hpi_gate->claimed, __ATOMIC_RELAXED) ||
        __atomic_exchange_n(&hpi_gate->claimed, 1, __ATOMIC_RELAXED))
        return;
    (void)snprintf(hpi_gate->record->text, sizeof hpi_gate->record->text, "%s", text);
    __atomic_store_n(&hpi_gate->record->raised, 1, __ATOMIC_RELEASE);
}

static __attribute__((cold, noinline, unused)) void hpi_raise_at(const char *text, hpi_stray stray)
{
    char whole[HPI_FAULT_TEXT];
    hpi_write_stray(whole, text, stray);
    hpi_raise(whole);
}

HPI_INLINE void hpi_prefetch(const void *address)
{
    __builtin_prefetch(address);
}

/* HPI_FOR_LEVELS(define, ...) expands define(level, attribute, ...) for each level of hpi_cpu_level that is worth its
 * own code; HPI_LEVELS lists them all. Few machines lack AVX2, so beside it the base level is compiled for size, which
 * takes a fraction of the time. */
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX512F__)
#if defined(__SSE3__) && !defined(__AVX2__) /* -march names such a machine */
#define HPI_BASE_LEVEL
#else
#define HPI_BASE_LEVEL __attribute__((cold))
#endif
#define HPI_AVX2 "avx2,fma,bmi,bmi2"
#define HPI_FOR_LEVELS(define, ...) \
    define(base, HPI_BASE_LEVEL, __VA_ARGS__) define(avx2, __attribute__((target(HPI_AVX2))), __VA_ARGS__) \
        define(avx512, __attribute__((target(HPI_AVX2 ",avx512f,avx512vl,avx512bw,avx512dq"))), __VA_ARGS__)
#define HPI_LEVELS(prefix) (prefix##_base, prefix##_avx2, prefix##_avx512)
#else
#define HPI_FOR_LEVELS(define, ...) define(base, , __VA_ARGS__)
#define HPI_LEVELS(prefix) (prefix##_base, NULL, NULL)
#endif

#endif
