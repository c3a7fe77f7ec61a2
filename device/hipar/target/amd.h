/* AMD's spelling of the primitives listed in simt/primitives.h. */
#ifndef HIPAR_TARGET_AMD_H
#define HIPAR_TARGET_AMD_H

#include <hipar/target/hip.h>

#if defined(__GFX8__) || defined(__GFX9__)
#define HPI_MIN_WAVE 64
#else
#define HPI_MIN_WAVE 32
#endif

#define HPI_VENDOR HPI_IMAGE_AMD
#define HPI_COPIES_AHEAD false
#define HPI_COPY_BYTES __builtin_memcpy
#define HPI_HINTED(pointer, hint) pointer
#define HPI_OPEN_GATE(launch) ((void)0)

/* The second bound counts waves on each of a compute unit's four SIMDs. */
#define HPI_BOUNDS(items, resident) \
    __attribute__((amdgpu_flat_work_group_size(1, (items) ? (items) : HPI_MAX_GROUP), \
                   amdgpu_waves_per_eu(hpi_waves_for(items, resident))))

constexpr HPI_DEVICE int hpi_waves_for(int items, int resident)
{
    const int waves = (resident * ((items + HPI_MIN_WAVE - 1) / HPI_MIN_WAVE) + 3) / 4;
    return waves < 1 ? 1 : waves > 8 ? 8 : waves;
}

HPI_INLINE int hpi_wave_width()
{
    return HPI_MIN_WAVE;
}

HPI_INLINE void hpi_wave_barrier(uint64_t, const char *)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

HPI_INLINE unsigned hpi_wave_shuffle(uint64_t, unsigned value, int lane, const char *)
{
    return (unsigned)__builtin_amdgcn_ds_bpermute(lane * 4, (int)value);
}

HPI_INLINE uint64_t hpi_wave_ballot(uint64_t mask, bool condition, const char *)
{
    return __ballot(condition) & mask;
}

HPI_INLINE void hpi_fence(hpi_atomic_scope scope)
{
    if (scope == HPI_AT_GROUP)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    else if (scope == HPI_AT_DEVICE)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
    else
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}

HPI_INLINE bool hpi_is_local(const void *pointer)
{
    return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)pointer);
}

/* The hardware's floating-point add loses updates on fine-grained memory, such as pinned host memory, and newer
 * compilers choose it unasked. So global memory takes a compare-exchange loop. */
template <class Type>
HPI_INLINE Type hpi_add_by_exchange(Type *pointer, Type value, int scope)
{
    using bits = decltype(__builtin_choose_expr(sizeof(Type) == 4, 0u, 0ull));
    bits old = __hip_atomic_load((bits *)pointer, __ATOMIC_RELAXED, scope);
    while (!__hip_atomic_compare_exchange_weak((bits *)pointer, &old,
                                               __builtin_bit_cast(bits, __builtin_bit_cast(Type, old) + value),
                                               __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)) {
    }
    return __builtin_bit_cast(Type, old);
}

template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_relaxed(Type *pointer, Type value, Type expected, hpi_atomic_scope at)
{
    const int scope = at == HPI_AT_GROUP    ? __HIP_MEMORY_SCOPE_WORKGROUP
                      : at == HPI_AT_DEVICE ? __HIP_MEMORY_SCOPE_AGENT
                                            : __HIP_MEMORY_SCOPE_SYSTEM;
    if constexpr (Op == HPI_OP_LOAD) {
        return __hip_atomic_load(pointer, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_STORE) {
        __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, scope);
        return value;
    } else if constexpr (Op == HPI_OP_EXCHANGE) {
        return __hip_atomic_exchange(pointer, value, __ATOMIC_RELAXED, scope);
    } else if constexpr (Op == HPI_OP_COMPARE_EXCHANGE) {
        __hip_atomic_compare_exchange_strong(pointer, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);
        return expected;
    } else if constexpr (Op == HPI_OP_ADD) {
        if constexpr (Type(1) / 2 > 0) {
            if (!hpi_is_local(pointer))
                return hpi_add_by_exchange(pointer, value, scope);
        }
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

HPI_INLINE void hpi_await_pass()
{
}

/* Early gfx908 hangs in a spin that never sleeps. */
HPI_INLINE void hpi_pause()
{
    __builtin_amdgcn_s_sleep(1);
}

HPI_INLINE void hpi_prefetch(const void *)
{
}

template <int Bytes>
HPI_INLINE void hpi_copy_start(void *to, const void *from)
{
    __builtin_memcpy(__builtin_assume_aligned(to, Bytes), __builtin_assume_aligned(from, Bytes), Bytes);
}

HPI_INLINE void hpi_copy_commit()
{
}

template <int Pending>
HPI_INLINE void hpi_copy_wait()
{
}

#ifndef HPI_IMAGE
static inline const void *hpi_function_of(const void *stub)
{
    return stub;
}
#endif

/* Every entry point's arguments start with the launch. Any function can find them, through the dispatch packet. A
 * program's own __global__ function has no launch to report to, so there a fault ends the kernel. */
HPI_INLINE hpi_fault_gate *hpi_gate()
{
    constexpr int kernarg_address = 40;
    const char *const packet = (const char *)__builtin_amdgcn_dispatch_ptr();
    const hpi_launch *const launch = *(const hpi_launch *const *)(packet + kernarg_address);
#ifndef HPI_IMAGE
    if (launch->tag != HPI_LAUNCH_TAG)
        __builtin_trap();
#endif
    return launch->fault;
}

#include <hipar/target/hip_reports.h>

#endif
