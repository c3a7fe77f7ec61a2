/* NVIDIA's spelling of the primitives listed in simt/primitives.h. */
#ifndef HIPAR_TARGET_NVIDIA_H
#define HIPAR_TARGET_NVIDIA_H

#include <hipar/target/hip.h>

/* HP_FUNCTION's second parameter pack is empty, as meant, where no parameter is a team. */
#pragma nv_diag_suppress 2097

#define HPI_VENDOR HPI_IMAGE_NVIDIA
#define HPI_MIN_WAVE 32
#define HPI_TUNED_FOR_AMD 0

#define HPI_COPY_BYTES memcpy
#define HPI_OPAQUE(word) asm("" : "+r"(word))
#define HPI_REPORTER HPI_INLINE
#define HPI_USERS_RELAXED hpi_relaxed
#define HPI_HINTED(pointer, hint) hpi_hinted<hint>(pointer)
#define HPI_BOUNDS(items, resident) __launch_bounds__(items, hpi_groups_that_fit(items, resident))

/* ptxas warns of a bound that is more than a compute unit holds, and ignores it. */
constexpr HPI_DEVICE int hpi_groups_that_fit([[maybe_unused]] int items, int resident)
{
#ifdef __CUDA_ARCH__
    const int chip = __CUDA_ARCH__, threads = chip == 750                                                  ? 1024
                                              : (chip > 800 && chip < 900) || chip == 1010 || chip >= 1100 ? 1536
                                                                                                           : 2048;
    const int most = items <= 128 ? threads / 128 : threads / ((items + 31) / 32 * 32);
    if (threads < 2048 && resident > most)
        return most;
#endif
    return resident;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define HPI_COPIES_AHEAD true
#else
#define HPI_COPIES_AHEAD false
#endif

/* A named register reaches every inlined function, and costs nothing where none reads it. Any other function that does
 * is refused by ptxas, whose message is the register's name. */
#define HPI_GATE_REGISTER "hp_assert_and_hp_printf_work_only_in_an_HP_KERNEL_and_what_it_inlines"
#define HPI_OPEN_GATE(launch) \
    asm volatile(".reg .u64 " HPI_GATE_REGISTER "; mov.u64 " HPI_GATE_REGISTER ", %0;" ::"l"((launch).fault))

HPI_INLINE hpi_fault_gate *hpi_gate()
{
    hpi_fault_gate *gate;
    asm volatile("mov.u64 %0, " HPI_GATE_REGISTER ";" : "=l"(gate));
    return gate;
}

#ifndef HPI_IMAGE
[[maybe_unused]] static inline const void *hpi_function_of(const void *stub)
{
    cudaFunction_t function = nullptr;
    return cudaGetFuncBySymbol(&function, stub) == cudaSuccess ? function : nullptr;
}
#endif

HPI_INLINE int hpi_wave_width()
{
    return HPI_MIN_WAVE;
}

HPI_INLINE void hpi_barrier(const char *)
{
    __syncthreads();
}

HPI_INLINE bool hpi_wave_is_whole()
{
    return __activemask() == ~0u;
}

/* For a mask that differs between lanes, ptxas first matches all the lanes' masks. A wave whose teams are here together
 * is spared that, which saves a small factorisation a sixth of its time. */
HPI_INLINE void hpi_wave_barrier(uint64_t mask, const char *)
{
    if (hpi_wave_is_whole())
        return __syncwarp();
    __syncwarp((unsigned)mask);
}

HPI_INLINE void hpi_whole_wave_barrier(uint64_t, const char *)
{
    __syncwarp();
}

HPI_INLINE unsigned hpi_wave_shuffle(uint64_t mask, unsigned value, int lane, const char *)
{
    return __shfl_sync((unsigned)mask, value, lane);
}

HPI_INLINE uint64_t hpi_wave_ballot(uint64_t mask, bool condition, const char *)
{
    return __ballot_sync((unsigned)mask, condition) & mask;
}

/* In this form, ptxas tests all of a word's bits in one instruction. */
HPI_INLINE uint64_t hpi_wave_unlike(uint64_t mask, unsigned bits, unsigned bit, const char *)
{
    unsigned lanes;
    asm volatile("{.reg .pred set; .reg .b32 word; and.b32 word, %1, %2; setp.ne.u32 set, word, 0;"
                 "vote.sync.ballot.b32 word, set, %3; @set not.b32 word, word; mov.b32 %0, word;}"
                 : "=r"(lanes)
                 : "r"(bits), "r"(bit), "r"((unsigned)mask));
    return lanes;
}

HPI_INLINE void hpi_fence(hpi_atomic_scope scope)
{
    if (scope == HPI_AT_GROUP)
        __threadfence_block();
    else if (scope == HPI_AT_DEVICE)
        __threadfence();
    else
        __threadfence_system();
}

template <class Bits>
HPI_INLINE void hpi_read_afresh(const Bits *)
{
}

/* nvcc moves loads and stores through a restrict pointer across any fence, unless it has lost sight of the pointer. */
HPI_INLINE void hpi_expose(const volatile void *written)
{
    asm volatile("" ::"l"(written));
}

/* Local memory needs no scope, and nvcc moves no load past an atomic that has one. */
#define HPI_AT_SCOPE(call, ...) \
    (scope == HPI_AT_GROUP && __isShared(pointer) ? call(__VA_ARGS__) \
     : scope == HPI_AT_GROUP                      ? call##_block(__VA_ARGS__) \
     : scope == HPI_AT_DEVICE                     ? call(__VA_ARGS__) \
                                                  : call##_system(__VA_ARGS__))

/* Local memory has no atomic load or store that racecheck can tell from a plain one. */
template <hpi_operation Op, class Type>
HPI_INLINE Type hpi_relaxed(Type *pointer, Type value, Type expected, hpi_atomic_scope scope)
{
    if constexpr (Op == HPI_OP_LOAD)
        return __isShared(pointer) ? atomicOr(pointer, Type(0)) : *(volatile Type *)pointer;
    else if constexpr (Op == HPI_OP_STORE)
        return __isShared(pointer) ? atomicExch(pointer, value) : (*(volatile Type *)pointer = value, value);
    else if constexpr (Op == HPI_OP_EXCHANGE)
        return HPI_AT_SCOPE(atomicExch, pointer, value);
    else if constexpr (Op == HPI_OP_COMPARE_EXCHANGE)
        return HPI_AT_SCOPE(atomicCAS, pointer, expected, value);
    else if constexpr (Op == HPI_OP_ADD)
        return HPI_AT_SCOPE(atomicAdd, pointer, value);
    else if constexpr (Op == HPI_OP_MIN)
        return HPI_AT_SCOPE(atomicMin, pointer, value);
    else if constexpr (Op == HPI_OP_MAX)
        return HPI_AT_SCOPE(atomicMax, pointer, value);
    else if constexpr (Op == HPI_OP_AND)
        return HPI_AT_SCOPE(atomicAnd, pointer, value);
    else if constexpr (Op == HPI_OP_OR)
        return HPI_AT_SCOPE(atomicOr, pointer, value);
    else
        return HPI_AT_SCOPE(atomicXor, pointer, value);
}

/* An atomic sum in global memory that gives nothing back. ptxas makes one of an atomicAdd only where no fence can
 * follow, and the report of a fault has one. */
#define HPI_ADDS_UNANSWERED
template <class Type>
HPI_INLINE void hpi_add_unanswered(Type *pointer, Type value)
{
    const size_t at = __cvta_generic_to_global(pointer);
    if constexpr (Type(0.5) == 0 && sizeof(Type) == 4)
        asm volatile("red.global.add.u32 [%0], %1;" ::"l"(at), "r"(value));
    else if constexpr (Type(0.5) == 0)
        asm volatile("red.global.add.u64 [%0], %1;" ::"l"(at), "l"(value));
    else if constexpr (sizeof(Type) == 4)
        asm volatile("red.global.add.f32 [%0], %1;" ::"l"(at), "f"(value));
    else
        asm volatile("red.global.add.f64 [%0], %1;" ::"l"(at), "d"(value));
}

/* For a whole wave: the sum of the terms from this lane to the lowest of `lasts`, in which a run of lanes agree. A
 * shuffle tells whether it passed a bound, so a step needs no comparison or choice. */
#define HPI_SUMS_RUNS
template <class Type>
HPI_INLINE Type hpi_sum_run(Type term, unsigned lasts)
{
    int last;
    asm("{.reg .b32 turned; brev.b32 turned, %1; bfind.shiftamt.u32 %0, turned;}" : "=r"(last) : "r"(lasts));
    HPI_UNROLL
    for (int distance = 1; distance < HPI_MIN_WAVE; distance *= 2) {
        if constexpr (sizeof(Type) == 4)
            asm volatile("{.reg .pred in; .reg .f32 other; shfl.sync.down.b32 other|in, %0, %1, %2, -1;"
                         "@in add.rn.f32 %0, %0, other;}"
                         : "+f"(term)
                         : "r"(distance), "r"(last));
        else
            asm volatile("{.reg .pred in; .reg .b32 low, high; .reg .f64 other; mov.b64 {low, high}, %0;"
                         "shfl.sync.down.b32 low, low, %1, %2, -1; shfl.sync.down.b32 high|in, high, %1, %2, -1;"
                         "mov.b64 other, {low, high}; @in add.rn.f64 %0, %0, other;}"
                         : "+d"(term)
                         : "r"(distance), "r"(last));
    }
    return term;
}

HPI_INLINE bool hpi_arrive(unsigned *arrived, unsigned count)
{
    unsigned before;
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(before) : "l"(arrived), "r"(count - 1) : "memory");
    return before == count - 1;
}

HPI_INLINE void hpi_await_pass()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

HPI_INLINE void hpi_pause()
{
}

HPI_INLINE void hpi_prefetch(const void *address)
{
    asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

#if HPI_COPIES_AHEAD
extern "C" __device__ void *__nv_associate_access_property(const void *, unsigned long long);
#endif

/* Gives every access through the pointer an eviction priority in the L2 cache. */
template <int Hint, class Type>
HPI_INLINE Type *hpi_hinted(Type *pointer)
{
#if HPI_COPIES_AHEAD
    constexpr unsigned long long evict_first = 0x12F0000000000000, evict_last = 0x14F0000000000000;
    if constexpr (Hint != 0)
        return (Type *)__nv_associate_access_property(pointer, Hint & HPI_HINT_STREAMING ? evict_first : evict_last);
#endif
    return pointer;
}

template <int Bytes>
HPI_INLINE void hpi_copy_start(void *to, const void *from)
{
#if HPI_COPIES_AHEAD
    if (__isShared(to) && __isGlobal(from)) {
        const unsigned local = (unsigned)__cvta_generic_to_shared(to);
        const size_t global = __cvta_generic_to_global(from);
        if constexpr (Bytes == 16)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(local), "l"(global) : "memory");
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(local), "l"(global), "n"(Bytes) : "memory");
        return;
    }
#endif
    memcpy(__builtin_assume_aligned(to, Bytes), __builtin_assume_aligned(from, Bytes), Bytes);
}

HPI_INLINE void hpi_copy_commit()
{
#if HPI_COPIES_AHEAD
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

template <int Pending>
HPI_INLINE void hpi_copy_wait()
{
#if HPI_COPIES_AHEAD
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

#include <hipar/target/hip_reports.h>
#include <hipar/target/nvidia_matrices.h>

#endif
