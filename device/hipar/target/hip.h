/* The primitives of simt/ that both vendors spell alike. */
#ifndef HIPAR_TARGET_HIP_H
#define HIPAR_TARGET_HIP_H

#include <hipar/simt/primitives.h>

#define HPI_ALWAYS __attribute__((always_inline))
#define HPI_FOR_USERS
#define HPI_METHOD __device__ inline HPI_ALWAYS
#define HPI_INLINE [[maybe_unused]] static HPI_METHOD
#define HPI_CALLED [[maybe_unused]] static __device__ __attribute__((noinline))
#define HPI_DEVICE __host__ __device__
#define HPI_LOCAL_STORAGE __shared__ __attribute__((aligned(16)))
#define HPI_LOCAL_VARIABLE HPI_LOCAL_STORAGE
#define HPI_CHECKS 0
#define HPI_NOTE(hook, ...) ((void)0)
#define HPI_ASSUME(condition) __builtin_assume(condition)

/* Sixteen bytes that move in one access. */
typedef uint4 hpi_wide;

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

HPI_INLINE char *hpi_dynamic_local()
{
    extern HPI_LOCAL_STORAGE char hpi_dynamic_bytes[];
    return hpi_dynamic_bytes;
}

#define HPI_ENTRY(entry, items, resident) extern "C" __global__ void HPI_BOUNDS(items, resident) entry
#define HPI_AFTER_ENTRY(...)

#if defined(HPI_IMAGE)
#define HPI_EXPORT(k, ...) \
    extern "C" { \
    __device__ __attribute__((used)) struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    }
#elif HPI_GPU_PASS
#define HPI_EXPORT(k, ...)
#else
#define HPI_FIND_ENTRY(mapping, entry, ...) \
    if (hpi_mapping == mapping) \
        return hpi_function_of((const void *)entry);
#define HPI_EXPORT(k, ...) \
    static const struct hpi_signature_of_##k hpi_signature_##k = HPI_SIGNATURE(k, __VA_ARGS__); \
    static const void *hpi_look_up_##k([[maybe_unused]] int hpi_mapping) \
    { \
        HPI_CALL_MAPPINGS(HPI_BY_FORM(HPI_MORE_MAPPINGS, __VA_ARGS__), HPI_FIND_ENTRY, k, ~) \
        return hpi_function_of((const void *)hpi_entry_##k); \
    } \
    static const hpi_native hpi_native_##k = {HPI_VENDOR, hpi_look_up_##k}; \
    HPI_DEFINE_OBJECTS(k, hpi_signature_##k, nullptr, (nullptr), &hpi_native_##k)
#endif

#endif
