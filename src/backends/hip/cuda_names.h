/* The HIP names that this backend uses, on CUDA alone. CUDA's driver and runtime number their errors alike. */
#ifndef HIPAR_HIP_CUDA_NAMES_H
#define HIPAR_HIP_CUDA_NAMES_H

#include <cuda.h>
#include <cuda_runtime_api.h>

typedef cudaError_t hipError_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaGraph_t hipGraph_t;
typedef cudaGraphExec_t hipGraphExec_t;
typedef cudaStream_t hipStream_t;
typedef CUdevice hipDevice_t;
typedef CUdeviceptr hipDeviceptr_t;
typedef CUfunction hipFunction_t;
typedef CUmodule hipModule_t;

#define hipSuccess cudaSuccess
#define hipErrorDeinitialized cudaErrorCudartUnloading
#define hipErrorInvalidImage cudaErrorInvalidKernelImage
#define hipErrorInvalidKernelFile cudaErrorInvalidPtx
#define hipErrorNoBinaryForGpu cudaErrorNoKernelImageForDevice
#define hipErrorNotFound cudaErrorSymbolNotFound
#define hipErrorNoDevice cudaErrorNoDevice
#define hipErrorInvalidValue cudaErrorInvalidValue
#define hipErrorOutOfMemory cudaErrorMemoryAllocation
#define hipErrorInvalidDeviceFunction cudaErrorInvalidDeviceFunction
#define hipErrorLaunchOutOfResources cudaErrorLaunchOutOfResources
#define hipErrorNotReady cudaErrorNotReady
#define hipErrorHostMemoryAlreadyRegistered cudaErrorHostMemoryAlreadyRegistered
#define hipErrorNotSupported cudaErrorNotSupported

#define hipDeviceAttributeComputeCapabilityMajor cudaDevAttrComputeCapabilityMajor
#define hipDeviceAttributeComputeCapabilityMinor cudaDevAttrComputeCapabilityMinor
#define hipDeviceAttributeMaxThreadsPerBlock cudaDevAttrMaxThreadsPerBlock
#define hipDeviceAttributeMaxThreadsPerMultiProcessor cudaDevAttrMaxThreadsPerMultiProcessor
#define hipDeviceAttributeMultiprocessorCount cudaDevAttrMultiProcessorCount
#define hipDeviceAttributePageableMemoryAccess cudaDevAttrPageableMemoryAccess
#define hipDeviceAttributeWarpSize cudaDevAttrWarpSize
#define hipHostMallocCoherent 0
#define hipHostMallocMapped cudaHostAllocMapped
#define hipHostMallocPortable cudaHostAllocPortable
#define hipEventDefault cudaEventDefault
#define hipEventDisableTiming cudaEventDisableTiming
#define hipHostRegisterMapped cudaHostRegisterMapped
#define hipHostRegisterPortable cudaHostRegisterPortable
#define hipMemcpyDefault cudaMemcpyDefault
#define hipStreamCaptureModeRelaxed cudaStreamCaptureModeRelaxed
#define hipStreamNonBlocking cudaStreamNonBlocking
#define HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
#define HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
#define HIP_FUNC_ATTRIBUTE_NUM_REGS CU_FUNC_ATTRIBUTE_NUM_REGS
#define HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES

#define hipHostFree cudaFreeHost
#define hipHostMalloc cudaHostAlloc
#define hipDeviceGetAttribute cudaDeviceGetAttribute
#define hipDeviceGetStreamPriorityRange cudaDeviceGetStreamPriorityRange
#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipEventCreateWithFlags cudaEventCreateWithFlags
#define hipEventDestroy cudaEventDestroy
#define hipEventElapsedTime cudaEventElapsedTime
#define hipEventQuery cudaEventQuery
#define hipEventRecord cudaEventRecord
#define hipEventSynchronize cudaEventSynchronize
#define hipFree cudaFree
#define hipGetDevice cudaGetDevice
#define hipGetDeviceCount cudaGetDeviceCount
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipGraphDestroy cudaGraphDestroy
#define hipGraphExecDestroy cudaGraphExecDestroy
#define hipGraphLaunch cudaGraphLaunch
#define hipHostGetDevicePointer cudaHostGetDevicePointer
#define hipHostRegister cudaHostRegister
#define hipHostUnregister cudaHostUnregister
#define hipMalloc cudaMalloc
#define hipMemcpy2DAsync cudaMemcpy2DAsync
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemsetAsync cudaMemsetAsync
#define hipStreamBeginCapture cudaStreamBeginCapture
#define hipStreamCreateWithFlags cudaStreamCreateWithFlags
#define hipStreamCreateWithPriority cudaStreamCreateWithPriority
#define hipStreamDestroy cudaStreamDestroy
#define hipStreamEndCapture cudaStreamEndCapture
#define hipStreamGetPriority cudaStreamGetPriority
#define hipStreamSynchronize cudaStreamSynchronize
#define hipStreamWaitEvent cudaStreamWaitEvent

#define hipDeviceGet(...) ((hipError_t)cuDeviceGet(__VA_ARGS__))
#define hipDeviceGetName(...) ((hipError_t)cuDeviceGetName(__VA_ARGS__))
#define hipDeviceTotalMem(...) ((hipError_t)cuDeviceTotalMem(__VA_ARGS__))
#define hipFuncGetAttribute(...) ((hipError_t)cuFuncGetAttribute(__VA_ARGS__))
#define hipMemGetAddressRange(...) ((hipError_t)cuMemGetAddressRange(__VA_ARGS__))
#define hipMemsetD16Async(...) ((hipError_t)cuMemsetD16Async(__VA_ARGS__))
#define hipMemsetD32Async(...) ((hipError_t)cuMemsetD32Async(__VA_ARGS__))
#define hipModuleGetFunction(...) ((hipError_t)cuModuleGetFunction(__VA_ARGS__))
#define hipModuleGetGlobal(...) ((hipError_t)cuModuleGetGlobal(__VA_ARGS__))
#define hipModuleLoadData(...) ((hipError_t)cuModuleLoadData(__VA_ARGS__))
#define hipModuleUnload(...) ((hipError_t)cuModuleUnload(__VA_ARGS__))
#define hipModuleLaunchKernel(...) ((hipError_t)cuLaunchKernel(__VA_ARGS__))
#define hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(...) \
    ((hipError_t)cuOccupancyMaxActiveBlocksPerMultiprocessor(__VA_ARGS__))

#define hipCUDAErrorTohipError(error) (error)
#define hipCUResultTohipError(result) ((hipError_t)(result))

#endif
