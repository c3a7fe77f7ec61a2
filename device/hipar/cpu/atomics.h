/* Atomics on a CPU. One thread runs a whole group, so those of group scope, and updates of its local memory,
 * are plain operations. */
#ifndef HIPAR_CPU_ATOMICS_H
#define HIPAR_CPU_ATOMICS_H

/* The order of an access that can only acquire, only release, or do both, as `possible` says. */
HPI_INLINE int hpi_order(int how, int possible)
{
    if ((how & HP_SEQ_CST) == HP_SEQ_CST)
        return __ATOMIC_SEQ_CST;
    const int order = how & possible;
    return order == HP_ACQ_REL   ? __ATOMIC_ACQ_REL
           : order == HP_ACQUIRE ? __ATOMIC_ACQUIRE
           : order == HP_RELEASE ? __ATOMIC_RELEASE
                                 : __ATOMIC_RELAXED;
}

/* Local memory lies in the frame of the kernel's function, where no other thread can reach it. The runtime leaves more
 * than this much of the thread's own stack below that frame's top. */
enum { HPI_OWN_STACK_BYTES = 64 << 10 };

HPI_INLINE bool hpi_is_alone_with(const void *pointer, int how)
{
    return (how & HP_SCOPE_GROUP) ||
           (!(how & HP_SEQ_CST) &&
            __builtin_expect((uintptr_t)pointer - ((uintptr_t)__builtin_dwarf_cfa() - HPI_OWN_STACK_BYTES) <
                                 HPI_OWN_STACK_BYTES,
                             1));
}

/* An update that stores `next`, an expression in `old` and `value`; `shared` does that atomically. */
#define HPI_DEFINE_UPDATE(name, T, s, next, shared) \
    HPI_INLINE T hpi_atomic_##name##_##s(T *pointer, T value, int how) \
    { \
        T old; \
        if (hpi_is_alone_with(pointer, how)) { \
            old = *pointer; \
            *pointer = next; \
        } else { \
            shared; \
        } \
        return old; \
    }
#define HPI_BY_BUILTIN(builtin) old = builtin(pointer, value, hpi_order(how, HP_ACQ_REL))
#define HPI_BY_LOOP(T, s, changes, next) \
    old = hpi_atomic_load_##s(pointer, how); \
    for (T desired; (changes) && (desired = next, \
                                 !__atomic_compare_exchange(pointer, &old, &desired, true, hpi_order(how, HP_ACQ_REL), \
                                                            hpi_order(how, HP_ACQUIRE)));) { \
    }
#define HPI_DEFINE_EXTREME(name, T, s, changes) \
    HPI_DEFINE_UPDATE(name, T, s, (changes) ? value : old, HPI_BY_LOOP(T, s, changes, value))

#define HPI_DEFINE_NUMBER_ATOMICS(T, s) \
    HPI_INLINE T hpi_atomic_load_##s(const T *pointer, int how) \
    { \
        T old; \
        if (how & HP_SCOPE_GROUP) \
            return *pointer; \
        __atomic_load(pointer, &old, hpi_order(how, HP_ACQUIRE)); \
        return old; \
    } \
    HPI_INLINE void hpi_atomic_store_##s(T *pointer, T value, int how) \
    { \
        if (how & HP_SCOPE_GROUP) \
            *pointer = value; \
        else \
            __atomic_store(pointer, &value, hpi_order(how, HP_RELEASE)); \
    } \
    HPI_INLINE T hpi_atomic_compare_exchange_##s(T *pointer, T expected, T desired, int how) \
    { \
        if (hpi_is_alone_with(pointer, how)) { \
            const T old = *pointer; \
            if (__builtin_memcmp(&old, &expected, sizeof old) == 0) \
                *pointer = desired; \
            return old; \
        } \
        __atomic_compare_exchange(pointer, &expected, &desired, false, hpi_order(how, HP_ACQ_REL), \
                                  hpi_order(how, HP_ACQUIRE)); \
        return expected; \
    } \
    HPI_DEFINE_UPDATE(exchange, T, s, value, __atomic_exchange(pointer, &value, &old, hpi_order(how, HP_ACQ_REL))) \
    HPI_DEFINE_EXTREME(min, T, s, HPI_REPLACES(T, value < old, value, old)) \
    HPI_DEFINE_EXTREME(max, T, s, HPI_REPLACES(T, value > old, value, old)) \
    HPI_DEFINE_EXTREME(nanmin, T, s, HPI_REPLACES(T, value < old, old, value)) \
    HPI_DEFINE_EXTREME(nanmax, T, s, HPI_REPLACES(T, value > old, old, value))

/* The thread that is awaited may have no processor. */
int hpi_yield(void) __asm__("sched_yield") __attribute__((visibility("default")));
enum { HPI_SPINS = 4096 };

#define HPI_DEFINE_INTEGER_ATOMICS(T, s) \
    HPI_INLINE T hpi_atomic_await_##s(const T *pointer, T least, int how) \
    { \
        T seen; \
        for (unsigned spins = 1; (seen = hpi_atomic_load_##s(pointer, how)) < least; ++spins) \
            if (spins % HPI_SPINS == 0) \
                hpi_yield(); \
        return seen; \
    } \
    HPI_DEFINE_UPDATE(add, T, s, (T)(old + 0ull + value), HPI_BY_BUILTIN(__atomic_fetch_add)) \
    HPI_DEFINE_UPDATE(bit_and, T, s, old &value, HPI_BY_BUILTIN(__atomic_fetch_and)) \
    HPI_DEFINE_UPDATE(bit_or, T, s, old | value, HPI_BY_BUILTIN(__atomic_fetch_or)) \
    HPI_DEFINE_UPDATE(bit_xor, T, s, old ^ value, HPI_BY_BUILTIN(__atomic_fetch_xor))

#define HPI_DEFINE_REAL_ATOMICS(T, s) HPI_DEFINE_UPDATE(add, T, s, old + value, HPI_BY_LOOP(T, s, true, old + value))

#define HPI_DEFINE_HALF_ATOMICS(T, s) \
    HPI_INLINE T hpi_atomic_add_##s##_f(T *pointer, float value, int how) \
    { \
        T old, next; \
        if (hpi_is_alone_with(pointer, how)) { \
            old = *pointer; \
            *pointer = hp_stored_as(T, hpi_float_of_##s(old) + value); \
            return old; \
        } \
        old.bits = __atomic_load_n(&pointer->bits, __ATOMIC_RELAXED); \
        do \
            next = hp_stored_as(T, hpi_float_of_##s(old) + value); \
        while (!__atomic_compare_exchange_n(&pointer->bits, &old.bits, next.bits, true, hpi_order(how, HP_ACQ_REL), \
                                            hpi_order(how, HP_ACQUIRE))); \
        return old; \
    } \
    HPI_INLINE T hpi_atomic_add_##s(T *pointer, T value, int how) \
    { \
        return hpi_atomic_add_##s##_f(pointer, hpi_float_of_##s(value), how); \
    }

HPI_DEFINE_HALF_ATOMICS(hp_half, h)
HPI_DEFINE_HALF_ATOMICS(hp_bfloat16, bf)
HPI_FOR_NUMBERS(HPI_DEFINE_NUMBER_ATOMICS)
HPI_FOR_INTEGERS(HPI_DEFINE_INTEGER_ATOMICS)
HPI_FOR_REALS(HPI_DEFINE_REAL_ATOMICS)

#define HPI_ATOMIC(name, ...) HPI_FOR_NUMBER(hpi_atomic_##name, *(HPI_1ST(__VA_ARGS__)))(__VA_ARGS__)
/* clang-format off */
#define HPI_ATOMIC_ADD(pointer, ...) \
    _Generic(*(pointer) HPI_EACH_NUMBER(HPI_SUFFIXED, hpi_atomic_add), \
             hp_half: _Generic((HPI_1ST(__VA_ARGS__)), hp_half: hpi_atomic_add_h, default: hpi_atomic_add_h_f), \
             hp_bfloat16: _Generic((HPI_1ST(__VA_ARGS__)), hp_bfloat16: hpi_atomic_add_bf, default: hpi_atomic_add_bf_f))( \
        pointer, __VA_ARGS__)
/* clang-format on */
#define HPI_ATOMIC_BITS(name, ...) HPI_FOR_INTEGER(hpi_atomic_##name, *(HPI_1ST(__VA_ARGS__)))(__VA_ARGS__)

#endif
