/* The primitives that simt/ is written over, for HIP. amd.h and nvidia.h hold what the vendors spell differently:
 *
 *   HPI_MIN_WAVE, hpi_wave_width()   a constant lower bound on the lanes of a wave, and their number
 *   hpi_wave_barrier, _shuffle, _ballot   for the lanes in `mask`, which all call; other lanes give arbitrary bits
 *   hpi_fence, hpi_relaxed<HPI_OP>   a sequentially consistent fence, and an atomic with no order, at an HPI_AT_ scope
 *   hpi_copy_start, _commit, _wait   copies of 4, 8 or 16 aligned bytes that end, for this thread, at a later wait
 *   hpi_await_pass()                 what a kernel of several passes does first, as abi.h lays down
 *   hpi_gate(), HPI_OPEN_GATE        the launch's fault gate, from any function
 *
 * `site` is the user's file and line, for the check device. */
#ifndef HIPAR_TARGET_HIP_H
#define HIPAR_TARGET_HIP_H

#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

#include <hipar/target/codes.h>

#define HPI_ALWAYS __attribute__((always_inline))
#define HPI_FOR_USERS
#define HPI_METHOD __device__ inline HPI_ALWAYS
#define HPI_INLINE [[maybe_unused]] static HPI_METHOD
#define HPI_SHARED [[maybe_unused]] static __host__ HPI_METHOD
#define HPI_DEVICE __host__ __device__
#define HPI_TABLE [[maybe_unused]] static __device__ const
#define HPI_UNROLL _Pragma("unroll")
#define HPI_NO_UNROLL _Pragma("unroll 1")
#define HPI_LOCAL_STORAGE __shared__ __attribute__((aligned(16)))
#define HPI_LOCAL_VARIABLE HPI_LOCAL_STORAGE
#define HPI_NOTE(hook, ...) ((void)0)
#define HPI_ASSUME(condition) __builtin_assume(condition)
#define HPI_PREFETCH_BYTES 128

/* Sixteen bytes that move in one access. */
typedef uint4 hpi_wide;

#ifdef __HIP__
#include <hipar/target/amd.h>
#else
#include <hipar/target/nvidia.h>
#endif

HPI_INLINE int hpi_thread_index(int axis)
{
    return (int)(axis == 0 ? threadIdx.x : axis == 1 ? (unsigned)threadIdx.y : (unsigned)threadIdx.z);
}

HPI_INLINE int hpi_thread_count(int axis)
{
    return (int)(axis == 0 ? blockDim.x : axis == 1 ? (unsigned)blockDim.y : (unsigned)blockDim.z);
}

HPI_INLINE unsigned hpi_group_index(int axis)
{
    return axis == 0 ? blockIdx.x : axis == 1 ? (unsigned)blockIdx.y : (unsigned)blockIdx.z;
}

HPI_INLINE void hpi_barrier(const char *)
{
    __syncthreads();
}

HPI_INLINE char *hpi_dynamic_local()
{
    extern HPI_LOCAL_STORAGE char hpi_dynamic_bytes[];
    return hpi_dynamic_bytes;
}

HPI_INLINE void hpi_raise(const char *text)
{
    hpi_fault_gate *const gate = hpi_gate();
    if (hpi_relaxed<HPI_OP_EXCHANGE>(&gate->claimed, 1u, 0u, HPI_AT_DEVICE))
        return;
    hpi_fault *const record = gate->record;
    int length = 0;
    HPI_NO_UNROLL
    for (; length < HPI_FAULT_TEXT - 1 && text[length]; ++length)
        record->text[length] = text[length];
    record->text[length] = 0;
    hpi_fence(HPI_AT_SYSTEM);
    hpi_relaxed<HPI_OP_STORE>(&record->raised, 1u, 0u, HPI_AT_SYSTEM);
}

/* What stands before an entry point's parameters, and after its body. */
#define HPI_ENTRY(k, items, resident) extern "C" __global__ void HPI_BOUNDS(items, resident) hpi_entry_##k

#if defined(HPI_IMAGE)
#define HPI_EXPORT(k, ...) \
    extern "C" { \
    __device__ __attribute__((used)) struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    }
#elif defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define HPI_EXPORT(k, ...)
#else
#define HPI_EXPORT(k, ...) \
    static const struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    static const void *hpi_find_##k() \
    { \
        return hpi_function_of((const void *)hpi_entry_##k); \
    } \
    static const hpi_native hpi_native_##k = {HPI_VENDOR, hpi_find_##k}; \
    HPI_DEFINE_OBJECTS(k, hpi_signature_##k, nullptr, (nullptr), &hpi_native_##k)
#endif

#endif
