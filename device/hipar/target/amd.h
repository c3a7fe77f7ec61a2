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
#define HPI_TUNED_FOR_AMD 1
#define HPI_OPAQUE(word)
#define HPI_COPY_BYTES __builtin_memcpy
#define HPI_HINTED(pointer, hint) pointer
#define HPI_OPEN_GATE(launch) ((void)0)
/* Inlined at every check, the reporter would keep clang from unrolling the loops around them. */
#define HPI_REPORTER [[maybe_unused]] static __device__ __attribute__((noinline, cold))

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

/* From release 18, clang takes a fence's waits for hints. At the start of a loop it may drop them before it has seen
 * the stores at the loop's end. These it keeps. A group of gfx9 shares one vector cache, which serves it in order. */
HPI_INLINE void hpi_finish_accesses([[maybe_unused]] bool for_group)
{
#if __clang_major__ >= 18 && defined(__GFX12__)
    asm volatile("s_wait_storecnt 0x0\n\ts_wait_loadcnt_dscnt 0x0");
#elif __clang_major__ >= 18 && (defined(__GFX10__) || defined(__GFX11__))
    asm volatile("s_waitcnt vmcnt(0) lgkmcnt(0)\n\ts_waitcnt_vscnt null, 0x0");
#elif __clang_major__ >= 18 && defined(__GFX9__)
    constexpr int all_but_vector_memory = 0xc07f, all_memory = 0x70;
    for_group ? __builtin_amdgcn_s_waitcnt(all_but_vector_memory) : __builtin_amdgcn_s_waitcnt(all_memory);
#endif
}

/* HIP's own spellings of this and of the ballot call into a device library, which must be as old as the headers. */
HPI_INLINE void hpi_barrier(const char *)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    hpi_finish_accesses(true);
    __builtin_amdgcn_s_barrier();
#if __has_builtin(__builtin_amdgcn_sched_barrier)
    __builtin_amdgcn_sched_barrier(0); /* or else clang puts off each phase's arithmetic, and runs out of registers */
#endif
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

HPI_INLINE void hpi_wave_barrier(uint64_t, const char *)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

HPI_INLINE void hpi_whole_wave_barrier(uint64_t mask, const char *site)
{
    hpi_wave_barrier(mask, site);
}

HPI_INLINE unsigned hpi_wave_shuffle(uint64_t, unsigned value, int lane, const char *)
{
    return (unsigned)__builtin_amdgcn_ds_bpermute(lane * 4, (int)value);
}

HPI_INLINE uint64_t hpi_wave_ballot(uint64_t mask, bool condition, const char *)
{
    constexpr int not_equal = 33;
    return __builtin_amdgcn_uicmp(condition, 0, not_equal) & mask;
}

HPI_INLINE uint64_t hpi_wave_unlike(uint64_t mask, unsigned bits, unsigned bit, const char *site)
{
    return hpi_wave_ballot(mask, bits & bit, site) ^ (bits & bit ? mask : 0);
}

HPI_INLINE bool hpi_wave_is_whole()
{
    constexpr uint64_t all = ~0ull >> (64 - HPI_MIN_WAVE);
    return hpi_wave_ballot(all, true, "") == all;
}

/* After a wait of ours, clang 22 drops its own wait for the write-back that a release makes on gfx942. */
HPI_INLINE void hpi_fence(hpi_atomic_scope scope)
{
    hpi_finish_accesses(scope == HPI_AT_GROUP);
    if (scope == HPI_AT_GROUP) {
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    } else if (scope == HPI_AT_DEVICE) {
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
        hpi_finish_accesses(false);
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    } else {
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "");
        hpi_finish_accesses(false);
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "");
    }
}

/* No fence clears the scalar cache, and clang reads through that cache whatever it finds that nothing before has
 * clobbered. Of a restrict pointer's memory, it takes an acquiring load for a clobber, but no fence, no other atomic
 * and no asm. At this scope the load waits for nothing. */
template <class Bits>
HPI_INLINE void hpi_read_afresh(const Bits *acquired)
{
    (void)__hip_atomic_load(acquired, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SINGLETHREAD);
}

/* Or else clang takes an array that this kernel happens only to read for a constant. The branch goes once that is
 * settled, so it costs nothing. */
HPI_INLINE void hpi_expose(const volatile void *written)
{
    if (__builtin_constant_p((uintptr_t)written)) {
        asm volatile("" ::"v"(written));
        __builtin_trap();
    }
}

#if defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
#define HPI_HAS_MFMA 1
#else
#define HPI_HAS_MFMA 0
#endif

/* gfx12 lays its matrices out otherwise. */
#if defined(__GFX11__)
#define HPI_HAS_WMMA 1
#else
#define HPI_HAS_WMMA 0
#endif

template <class Type>
constexpr HPI_DEVICE hpi_matrix_unit hpi_matrix_unit_for()
{
    if (sizeof(Type) == 2)
        return HPI_HAS_MFMA   ? hpi_matrix_unit HPI_UNIT_MFMA_HALF
               : HPI_HAS_WMMA ? hpi_matrix_unit HPI_UNIT_WMMA_HALF
                              : hpi_matrix_unit{};
    return !HPI_HAS_MFMA       ? hpi_matrix_unit{}
           : sizeof(Type) == 8 ? hpi_matrix_unit HPI_UNIT_MFMA_DOUBLE
                               : hpi_matrix_unit HPI_UNIT_MFMA_FLOAT;
}

template <class Type>
HPI_INLINE void hpi_matrix_step([[maybe_unused]] Type *c, [[maybe_unused]] const Type *a,
                                [[maybe_unused]] const Type *b, const char *)
{
#if HPI_HAS_MFMA
    typedef Type four __attribute__((ext_vector_type(4)));
    four sums = {c[0], c[1], c[2], c[3]};
    if constexpr (sizeof(Type) == 8)
        sums = __builtin_amdgcn_mfma_f64_16x16x4f64(*a, *b, sums, 0, 0, 0);
    else
        sums = __builtin_amdgcn_mfma_f32_16x16x4f32(*a, *b, sums, 0, 0, 0);
    c[0] = sums[0], c[1] = sums[1], c[2] = sums[2], c[3] = sums[3];
#endif
}

template <class Type>
HPI_INLINE void hpi_matrix_step_of_halves([[maybe_unused]] float *c, [[maybe_unused]] const unsigned *a,
                                          [[maybe_unused]] const unsigned *b, const char *)
{
#if HPI_HAS_MFMA || HPI_HAS_WMMA
    constexpr int terms = HPI_HAS_MFMA ? 4 : 16, count = HPI_HAS_MFMA ? 4 : 8;
    using element = typename hpi_choice<hpi_is_bfloat16<Type>, short, _Float16>::type;
    typedef element factors __attribute__((ext_vector_type(terms)));
    typedef float results __attribute__((ext_vector_type(count)));
    factors left, right;
    results sums;
    __builtin_memcpy(&left, a, sizeof left), __builtin_memcpy(&right, b, sizeof right);
    HPI_UNROLL
    for (int i = 0; i < count; ++i)
        sums[i] = c[i];
#if HPI_HAS_MFMA
    if constexpr (hpi_is_bfloat16<Type>)
        sums = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(left, right, sums, 0, 0, 0);
    else
        sums = __builtin_amdgcn_mfma_f32_16x16x16f16(left, right, sums, 0, 0, 0);
#else
    if constexpr (hpi_is_bfloat16<Type>)
        sums = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(left, right, sums);
    else
        sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(left, right, sums);
#endif
    HPI_UNROLL
    for (int i = 0; i < count; ++i)
        c[i] = sums[i];
#endif
}

HPI_INLINE bool hpi_arrive(unsigned *arrived, unsigned count)
{
    hpi_fence(HPI_AT_DEVICE);
    if (__hip_atomic_fetch_add(arrived, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) != count - 1)
        return false;
    __hip_atomic_store(arrived, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    hpi_fence(HPI_AT_DEVICE);
    hpi_read_afresh(arrived);
    return true;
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
    if ((launch->tag & ~(hpi_u32)HPI_WRITTEN_MASK) != HPI_LAUNCH_TAG)
        __builtin_trap();
#endif
    return launch->fault;
}

#include <hipar/target/amd_atomics.h>
#include <hipar/target/hip_reports.h>

#endif
