/* Includes HIP's own runtime API for NVIDIA, mended for the CUDA releases that removed or changed what it wraps. One
 * stale inline function breaks the whole include, so this header must come before any of HIP's: give it with -include.
 * The HIP calls concerned, none of which hipar uses, return "not supported". CUDA's own names are left as they were. */
#ifndef HIPAR_TARGET_HIP_ON_CUDA_H
#define HIPAR_TARGET_HIP_ON_CUDA_H
#pragma GCC system_header

#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__ 1
#endif

#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

#if CUDART_VERSION >= 12000
struct textureReference;
#ifdef __cplusplus
template <class, int, enum cudaTextureReadMode>
struct hpi_removed_texture;
#endif
#define texture hpi_removed_texture
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaBindTextureToArray(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaUnbindTexture(...) cudaErrorNotSupported
#endif

#if CUDART_VERSION >= 13000
#pragma push_macro("cuCtxCreate")
#pragma push_macro("cudaMemPrefetchAsync")
#pragma push_macro("cudaStreamUpdateCaptureDependencies")
#undef cuCtxCreate
#undef cudaMemPrefetchAsync
#undef cudaStreamUpdateCaptureDependencies
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaGraphAddDependencies(...) cudaErrorNotSupported
#define cudaGraphGetEdges(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependencies(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependentNodes(...) cudaErrorNotSupported
#define cudaGraphRemoveDependencies(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaStreamGetCaptureInfo_v2(...) cudaErrorNotSupported
#define cudaStreamUpdateCaptureDependencies(...) cudaErrorNotSupported
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrReserved96

/* Each removed field of cudaDeviceProp borrows the name of one that hipDeviceProp_t lacks, in both structs. So these
 * five hold nonsense after hipGetDeviceProperties(); hipDeviceGetAttribute() has the real values. */
#define clockRate asyncEngineCount
#define computeMode unifiedAddressing
#define cooperativeMultiDeviceLaunch streamPrioritiesSupported
#define kernelExecTimeoutEnabled globalL1CacheSupported
#define memoryClockRate localL1CacheSupported
#endif

#include <hip/hip_runtime_api.h>

#undef texture
#undef cudaBindTexture
#undef cudaBindTexture2D
#undef cudaBindTextureToArray
#undef cudaGetTextureAlignmentOffset
#undef cudaUnbindTexture

#if CUDART_VERSION >= 13000
#pragma pop_macro("cuCtxCreate")
#pragma pop_macro("cudaMemPrefetchAsync")
#pragma pop_macro("cudaStreamUpdateCaptureDependencies")
#undef cudaGraphAddDependencies
#undef cudaGraphGetEdges
#undef cudaGraphNodeGetDependencies
#undef cudaGraphNodeGetDependentNodes
#undef cudaGraphRemoveDependencies
#undef cudaLaunchCooperativeKernelMultiDevice
#undef cudaMemAdvise
#undef cudaStreamGetCaptureInfo_v2
#undef cudaDevAttrCooperativeMultiDeviceLaunch
#undef clockRate
#undef computeMode
#undef cooperativeMultiDeviceLaunch
#undef kernelExecTimeoutEnabled
#undef memoryClockRate
#endif

#endif
