/* Atomics, where an item is a thread: the target's relaxed ones, between fences. */
#ifndef HIPAR_SIMT_ATOMICS_H
#define HIPAR_SIMT_ATOMICS_H

template <class Type>
using hpi_unsigned_like = typename hpi_choice<sizeof(Type) == 4, unsigned, unsigned long long>::type;
template <class Type>
using hpi_signed_like = typename hpi_choice<sizeof(Type) == 4, int, long long>::type;
template <class Type>
constexpr bool hpi_is_constant = false;
template <class Type>
constexpr bool hpi_is_constant<const Type> = true;

template <class To, class From>
HPI_INLINE To hpi_same_bits(From from)
{
    To to;
    HPI_COPY_BYTES(&to, &from, sizeof to);
    return to;
}

template <hpi_operation Op, class As, class Type>
HPI_INLINE Type hpi_relaxed_as(Type *pointer, Type value, Type expected, hpi_atomic_scope scope)
{
    return hpi_same_bits<Type>(
        HPI_USERS_RELAXED<Op>((As *)pointer, hpi_same_bits<As>(value), hpi_same_bits<As>(expected), scope));
}

template <hpi_operation Op, bool SkipsNan, class Type>
HPI_INLINE Type hpi_real_extreme(Type *pointer, Type value, hpi_atomic_scope scope)
{
    using bits = hpi_unsigned_like<Type>;
    Type old = hpi_relaxed_as<HPI_OP_LOAD, bits>(pointer, value, value, scope);
    while (HPI_REPLACES(Type, Op == HPI_OP_MIN ? value < old : value > old, SkipsNan ? old : value,
                        SkipsNan ? value : old)) {
        const Type seen = hpi_relaxed_as<HPI_OP_COMPARE_EXCHANGE, bits>(pointer, value, old, scope);
        if (hpi_same_bits<bits>(seen) == hpi_same_bits<bits>(old))
            break;
        old = seen;
    }
    return old;
}

/* A GPU exchanges the whole word, and tries again if the other half has changed. The check device watches only the
 * bits that the kernel names. */
template <class Type>
HPI_INLINE auto *hpi_word_around(Type *pointer)
{
    if constexpr (!hpi_is_half<Type>)
        return (hpi_unsigned_like<Type> *)pointer;
    else if constexpr (HPI_CHECKS)
        return &pointer->bits;
    else
        return (unsigned *)((char *)pointer - ((uintptr_t)pointer & 2));
}

template <class Type>
HPI_INLINE Type hpi_add_to_half(Type *pointer, float value, hpi_atomic_scope scope)
{
#if !HPI_CHECKS
    if (!HPI_TUNED_FOR_AMD)
        hpi_expose(hpi_dynamic_local()); /* which rounds the fixed local memory up to whole words */
#endif
    auto *const word = hpi_word_around(pointer);
    using bits = hpi_plain_t<decltype(*word)>;
    const int shift = HPI_CHECKS ? 0 : (int)((uintptr_t)pointer & 2) * 8;
    for (bits seen = HPI_USERS_RELAXED<HPI_OP_LOAD>(word, bits(), bits(), scope);;) {
        const Type old = {(uint16_t)(seen >> shift)}, sum = hp_stored_as(Type, hp_float_of(old) + value);
        const bits expected = seen, desired = (bits)(seen ^ (unsigned)(old.bits ^ sum.bits) << shift);
        seen = HPI_USERS_RELAXED<HPI_OP_COMPARE_EXCHANGE>(word, desired, expected, scope);
        if (seen == expected)
            return old;
    }
}

template <hpi_operation Op, bool SkipsNan = false, class Type, class Value>
HPI_INLINE Type hpi_atomic(Type *pointer, Value value, [[maybe_unused]] Type expected, int how)
{
    static_assert(sizeof(Type) == 4 || sizeof(Type) == 8 || (hpi_is_half<Type> && Op == HPI_OP_ADD),
                  "an atomic takes a 32- or 64-bit number; hp_atomic_add takes a sixteen-bit real too");
    constexpr bool orders = Op == HPI_OP_MIN || Op == HPI_OP_MAX;
    const hpi_atomic_scope scope = how & HP_SCOPE_GROUP    ? HPI_AT_GROUP
                                   : how & HP_SCOPE_SYSTEM ? HPI_AT_SYSTEM
                                                           : HPI_AT_DEVICE;
    if (how & HP_RELEASE)
        hpi_fence(scope);
    Type old;
    if constexpr (hpi_is_half<Type>)
        old = hpi_add_to_half(pointer, hp_float_of(value), scope);
    else if constexpr (hpi_is_real<Type> && orders)
        old = hpi_real_extreme<Op, SkipsNan>(pointer, value, scope);
    else if constexpr (hpi_is_real<Type> && Op == HPI_OP_ADD)
        old = HPI_USERS_RELAXED<Op>(pointer, value, expected, scope);
    else if constexpr (orders && Type(-1) < Type(1))
        old = hpi_relaxed_as<Op, hpi_signed_like<Type>>(pointer, value, expected, scope);
    else
        old = hpi_relaxed_as<Op, hpi_unsigned_like<Type>>(pointer, value, expected, scope);
    if (how & HP_ACQUIRE) {
        hpi_fence(scope);
#if !HPI_CHECKS
        hpi_read_afresh(hpi_word_around(pointer));
#endif
    }
    return old;
}

template <class Type>
HPI_INLINE void hpi_expose_if_written(const Type &)
{
}

template <class Type>
HPI_INLINE void hpi_expose_if_written([[maybe_unused]] Type *pointer)
{
#if !HPI_CHECKS
    if constexpr (!hpi_is_constant<Type>)
        hpi_expose(pointer);
#endif
}

template <class Result, class... Parameters>
HPI_INLINE void hpi_expose_if_written(Result (*)(Parameters...))
{
}

/* An entry point first gives this its parameters, so that fences order the memory behind its restrict pointers. */
template <class... Given>
HPI_INLINE void hpi_expose_written(const Given &...given)
{
    (hpi_expose_if_written(given), ...);
}

template <class Type>
HPI_INLINE Type hpi_atomic_load(const Type *pointer, int how)
{
    return hpi_atomic<HPI_OP_LOAD>(const_cast<Type *>(pointer), Type(), Type(), how);
}

template <class Type>
HPI_INLINE Type hpi_atomic_await(const Type *pointer, hpi_plain_t<Type> least, int how)
{
    for (;; hpi_pause())
        if (const Type seen = hpi_atomic_load(pointer, how); seen >= least)
            return seen;
}

template <class Type>
HPI_INLINE Type hpi_atomic_compare_exchange(Type *pointer, hpi_plain_t<Type> expected, hpi_plain_t<Type> desired,
                                            int how)
{
    return hpi_atomic<HPI_OP_COMPARE_EXCHANGE>(pointer, desired, expected, how);
}

#define HPI_DEFINE_ATOMIC(name, ...) \
    template <class Type> \
    HPI_INLINE Type hpi_atomic_##name(Type *pointer, hpi_plain_t<Type> value, int how) \
    { \
        return hpi_atomic<__VA_ARGS__>(pointer, value, Type(), how); \
    }

HPI_DEFINE_ATOMIC(store, HPI_OP_STORE)
HPI_DEFINE_ATOMIC(exchange, HPI_OP_EXCHANGE)
HPI_DEFINE_ATOMIC(add, HPI_OP_ADD)
HPI_DEFINE_ATOMIC(min, HPI_OP_MIN)
HPI_DEFINE_ATOMIC(max, HPI_OP_MAX)
HPI_DEFINE_ATOMIC(nanmin, HPI_OP_MIN, true)
HPI_DEFINE_ATOMIC(nanmax, HPI_OP_MAX, true)
HPI_DEFINE_ATOMIC(bit_and, HPI_OP_AND)
HPI_DEFINE_ATOMIC(bit_or, HPI_OP_OR)
HPI_DEFINE_ATOMIC(bit_xor, HPI_OP_XOR)

HPI_INLINE hp_half hpi_atomic_add(hp_half *pointer, float value, int how)
{
    return hpi_atomic<HPI_OP_ADD>(pointer, value, hp_half(), how);
}

HPI_INLINE hp_bfloat16 hpi_atomic_add(hp_bfloat16 *pointer, float value, int how)
{
    return hpi_atomic<HPI_OP_ADD>(pointer, value, hp_bfloat16(), how);
}

#define HPI_ATOMIC_ADD hpi_atomic_add
#define HPI_ATOMIC(name, ...) hpi_atomic_##name(__VA_ARGS__)
#define HPI_ATOMIC_BITS HPI_ATOMIC

#endif
