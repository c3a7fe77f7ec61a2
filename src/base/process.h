/* What the program may do to the process, and hipar must stand: forks, floating-point modes and locales. */
#ifndef HIPAR_PROCESS_H
#define HIPAR_PROCESS_H

#include <locale.h>
#include <pthread.h>
#include <stdint.h>

/* Defines a mutex that is free again in the child of a fork, where its holder is gone. */
#define HPI_PROCESS_MUTEX(name) \
    static pthread_mutex_t name = PTHREAD_MUTEX_INITIALIZER; \
    static void free_##name(void) \
    { \
        pthread_mutex_init(&(name), NULL); \
    } \
    __attribute__((constructor)) static void watch_##name(void) \
    { \
        pthread_atfork(NULL, NULL, free_##name); \
    }

/* Kernels round to nearest and keep subnormal numbers, whatever the program or a library has set for its threads.
 * hpi_arithmetic_begin() gives what hpi_arithmetic_end() puts back. */
#if defined(__x86_64__)
#define HPI_ARITHMETIC_MODES 0xe040u
#define HPI_GET_MODES() __builtin_ia32_stmxcsr()
#define HPI_SET_MODES(modes) __builtin_ia32_ldmxcsr(modes)
#elif defined(__aarch64__)
#define HPI_ARITHMETIC_MODES 0x1c00000u
#define HPI_GET_MODES() \
    __extension__({ \
        uint64_t hpi_modes; \
        __asm__ volatile("mrs %0, fpcr" : "=r"(hpi_modes)); \
        (unsigned)hpi_modes; \
    })
#define HPI_SET_MODES(modes) __asm__ volatile("msr fpcr, %0" ::"r"((uint64_t)(modes)))
#else
#define HPI_ARITHMETIC_MODES 0u
#define HPI_GET_MODES() 0u
#define HPI_SET_MODES(modes) ((void)0)
#endif

static inline unsigned hpi_arithmetic_begin(void)
{
    const unsigned own = HPI_GET_MODES() & HPI_ARITHMETIC_MODES;
    if (own)
        HPI_SET_MODES(HPI_GET_MODES() & ~own);
    return own;
}

static inline void hpi_arithmetic_end(unsigned own)
{
    if (own)
        HPI_SET_MODES(HPI_GET_MODES() | own);
}

/* Gives this thread the "C" locale, until hpi_locale_end() puts back what this returns. */
static inline locale_t hpi_locale_begin(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void hpi_locale_end(locale_t callers)
{
    freelocale(uselocale(callers));
}

#endif
