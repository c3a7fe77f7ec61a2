/* AMD's relaxed atomics.
 *
 * PCIe carries only integer addition, exchange and compare-exchange, and the hardware drops any other operation on the
 * host's or another card's memory with no error. So those take their own instruction only where the launch vouches that
 * all that it writes is the device's own memory. Elsewhere they are a loop of compare-exchanges. */
#ifndef HIPAR_TARGET_AMD_ATOMICS_H
#define HIPAR_TARGET_AMD_ATOMICS_H

HPI_REPORTER void hpi_report(hpi_fault_gate *gate, const char *text);

#define HPI_IN_SPACE(number) __attribute__((address_space(number)))

HPI_INLINE bool hpi_is_local(const void *pointer)
{
    return __builtin_amdgcn_is_shared((const HPI_IN_SPACE(0) void *)pointer);
}

/* A function that is not inlined finds no arguments, and a program's own kernel has no tag among them. */
HPI_INLINE bool hpi_launch_writes(hpi_written_memory kind)
{
    const auto *launch = (const HPI_IN_SPACE(4) hpi_launch *)__builtin_amdgcn_kernarg_segment_ptr();
    return launch && launch->tag == HPI_LAUNCH_TAG + (hpi_u32)kind;
}

template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_by_exchange(Type *pointer, Type value, int scope)
{
    using bits = decltype(__builtin_choose_expr(sizeof(Type) == 4, 0u, 0ull));
    bits seen = __hip_atomic_load((bits *)pointer, __ATOMIC_RELAXED, scope);
    Type old, next;
    do {
        old = __builtin_bit_cast(Type, seen);
        if constexpr (Op == HPI_OP_ADD)
            next = old + value;
        else if constexpr (Op == HPI_OP_MIN || Op == HPI_OP_MAX)
            next = (Op == HPI_OP_MIN ? value < old : value > old) ? value : old;
        else
            next = Op == HPI_OP_AND ? old & value : Op == HPI_OP_OR ? old | value : old ^ value;
    } while (!__hip_atomic_compare_exchange_weak((bits *)pointer, &seen, __builtin_bit_cast(bits, next),
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope));
    return old;
}

/* Left to itself, one clang makes a loop of every real sum, and the next never does. gfx90a's instruction for floats
 * drops subnormal terms, as NVIDIA's does. */
template <class Type>
HPI_INLINE Type hpi_add_reals(Type *pointer, Type value, int scope)
{
    [[maybe_unused]] auto *const global = (HPI_IN_SPACE(1) Type *)pointer;
#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
    if constexpr (sizeof(Type) == 8)
        return __builtin_amdgcn_global_atomic_fadd_f64(global, value);
    else
        return __builtin_amdgcn_global_atomic_fadd_f32(global, value);
#else
#if (defined(__GFX11__) || defined(__GFX12__)) && __clang_major__ >= 17
    if constexpr (sizeof(Type) == 4)
        return __builtin_amdgcn_global_atomic_fadd_f32(global, value);
#endif
    return hpi_by_exchange<HPI_OP_ADD>(pointer, value, scope);
#endif
}

template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_by_instruction(Type *pointer, Type value, Type expected, int scope)
{
    if constexpr (Op == HPI_OP_EXCHANGE) {
        return __hip_atomic_exchange(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_COMPARE_EXCHANGE) {
        __hip_atomic_compare_exchange_strong(pointer, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);
        return expected;
    } else if constexpr (Op == HPI_OP_ADD) {
        return __hip_atomic_fetch_add(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_MIN) {
        return __hip_atomic_fetch_min(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_MAX) {
        return __hip_atomic_fetch_max(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_AND) {
        return __hip_atomic_fetch_and(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_OR) {
        return __hip_atomic_fetch_or(pointer, value, __ATOMIC_RELAXED, scope);
    } else {
        return __hip_atomic_fetch_xor(pointer, value, __ATOMIC_RELAXED, scope);
    }
}

HPI_INLINE int hpi_scope_of(hpi_atomic_scope at)
{
    return at == HPI_AT_GROUP    ? __HIP_MEMORY_SCOPE_WORKGROUP
           : at == HPI_AT_DEVICE ? __HIP_MEMORY_SCOPE_AGENT
                                 : __HIP_MEMORY_SCOPE_SYSTEM;
}

/* On the library's own memory, which is the device's unless it is only stored to. */
template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_relaxed(Type *pointer, Type value, Type expected, hpi_atomic_scope at)
{
    if constexpr (Op == HPI_OP_LOAD) {
        return __hip_atomic_load(pointer, __ATOMIC_RELAXED, hpi_scope_of(at));
    } else if constexpr (Op == HPI_OP_STORE) {
        __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, hpi_scope_of(at));
        return value;
    } else {
        return hpi_by_instruction<Op>(pointer, value, expected, hpi_scope_of(at));
    }
}

template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_relaxed_anywhere(Type *pointer, Type value, Type expected, hpi_atomic_scope at)
{
    constexpr bool is_real = Type(1) / 2 > 0, crosses = Op <= HPI_OP_ADD && !is_real;
    if (Op <= HPI_OP_STORE || hpi_is_local(pointer))
        return hpi_relaxed<Op>(pointer, value, expected, at);
    if (__builtin_expect(hpi_launch_writes(HPI_WRITES_OUT_OF_REACH), 0))
        hpi_report(hpi_gate(), "an atomic in a kernel that writes pinned memory, which this GPU's link to the host "
                               "cannot carry; use device memory, and copy it");
    if constexpr (!crosses) {
        if (at == HPI_AT_SYSTEM || !hpi_launch_writes(HPI_WRITES_OWN_MEMORY))
            return hpi_by_exchange<Op>(pointer, value, hpi_scope_of(at));
        if constexpr (is_real)
            return hpi_add_reals(pointer, value, hpi_scope_of(at));
    }
    return hpi_relaxed<Op>(pointer, value, expected, at);
}

#define HPI_USERS_RELAXED hpi_relaxed_anywhere

#endif
