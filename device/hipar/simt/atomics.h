/* Atomics, where an item is a thread: the target's relaxed ones, between fences. */
#ifndef HIPAR_SIMT_ATOMICS_H
#define HIPAR_SIMT_ATOMICS_H

template <class T>
using hpi_unsigned_like = typename hpi_choice<sizeof(T) == 4, unsigned, unsigned long long>::type;
template <class T>
using hpi_signed_like = typename hpi_choice<sizeof(T) == 4, int, long long>::type;

template <class To, class From>
HPI_INLINE To hpi_same_bits(From from)
{
    To to;
    HPI_COPY_BYTES(&to, &from, sizeof to);
    return to;
}

template <hpi_operation Op, class As, class T>
HPI_INLINE T hpi_relaxed_as(T *pointer, T value, T expected, hpi_scope scope)
{
    return hpi_same_bits<T>(
        hpi_relaxed<Op>((As *)pointer, hpi_same_bits<As>(value), hpi_same_bits<As>(expected), scope));
}

template <hpi_operation Op, class T>
HPI_INLINE T hpi_real_extreme(T *pointer, T value, hpi_scope scope)
{
    using bits = hpi_unsigned_like<T>;
    T old = hpi_relaxed_as<HPI_OP_LOAD, bits>(pointer, value, value, scope);
    while (Op == HPI_OP_MIN ? value < old : value > old) {
        const T seen = hpi_relaxed_as<HPI_OP_COMPARE_EXCHANGE, bits>(pointer, value, old, scope);
        if (hpi_same_bits<bits>(seen) == hpi_same_bits<bits>(old))
            break;
        old = seen;
    }
    return old;
}

template <hpi_operation Op, class T>
HPI_INLINE T hpi_atomic(T *pointer, T value, T expected, int how)
{
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "an atomic takes a 32- or 64-bit number");
    constexpr bool orders = Op == HPI_OP_MIN || Op == HPI_OP_MAX;
    const hpi_scope scope = how & HP_SCOPE_GROUP ? HPI_AT_GROUP : how & HP_SCOPE_SYSTEM ? HPI_AT_SYSTEM : HPI_AT_DEVICE;
    if (how & HP_RELEASE)
        hpi_fence(scope);
    T old;
    if constexpr (hpi_is_real<T> && orders)
        old = hpi_real_extreme<Op>(pointer, value, scope);
    else if constexpr (hpi_is_real<T> && Op == HPI_OP_ADD)
        old = hpi_relaxed<Op>(pointer, value, expected, scope);
    else if constexpr (orders && T(-1) < T(1))
        old = hpi_relaxed_as<Op, hpi_signed_like<T>>(pointer, value, expected, scope);
    else
        old = hpi_relaxed_as<Op, hpi_unsigned_like<T>>(pointer, value, expected, scope);
    if (how & HP_ACQUIRE)
        hpi_fence(scope);
    return old;
}

template <class T>
HPI_INLINE T hpi_atomic_load(const T *pointer, int how)
{
    return hpi_atomic<HPI_OP_LOAD>(const_cast<T *>(pointer), T(), T(), how);
}

template <class T>
HPI_INLINE T hpi_atomic_compare_exchange(T *pointer, hpi_plain_t<T> expected, hpi_plain_t<T> desired, int how)
{
    return hpi_atomic<HPI_OP_COMPARE_EXCHANGE>(pointer, desired, expected, how);
}

#define HPI_DEFINE_ATOMIC(name, operation) \
    template <class T> \
    HPI_INLINE T hpi_atomic_##name(T *pointer, hpi_plain_t<T> value, int how) \
    { \
        return hpi_atomic<operation>(pointer, value, T(), how); \
    }

HPI_DEFINE_ATOMIC(store, HPI_OP_STORE)
HPI_DEFINE_ATOMIC(exchange, HPI_OP_EXCHANGE)
HPI_DEFINE_ATOMIC(add, HPI_OP_ADD)
HPI_DEFINE_ATOMIC(min, HPI_OP_MIN)
HPI_DEFINE_ATOMIC(max, HPI_OP_MAX)
HPI_DEFINE_ATOMIC(bit_and, HPI_OP_AND)
HPI_DEFINE_ATOMIC(bit_or, HPI_OP_OR)
HPI_DEFINE_ATOMIC(bit_xor, HPI_OP_XOR)

#define HPI_ATOMIC(name, pointer) hpi_atomic_##name
#define HPI_ATOMIC_BITS(name, pointer) hpi_atomic_##name

#endif
