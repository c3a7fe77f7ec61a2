/* The few HIP names of raw.c, for a machine that has CUDA and no HIP. */
#ifndef BENCH_CUDA_NAMES_H
#define BENCH_CUDA_NAMES_H

#include <cuda.h>
#include <cuda_runtime_api.h>

typedef cudaError_t hipError_t;
typedef CUmodule hipModule_t;
typedef CUfunction hipFunction_t;

#define hipSuccess cudaSuccess
#define hipErrorUnknown cudaErrorUnknown
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipGetErrorString cudaGetErrorString
#define hipMemcpyAsync cudaMemcpyAsync
#define hipSetDevice cudaSetDevice

/* The driver numbers its errors as the runtime does. */
#define hipModuleLoad(...) ((cudaError_t)cuModuleLoad(__VA_ARGS__))
#define hipModuleGetFunction(...) ((cudaError_t)cuModuleGetFunction(__VA_ARGS__))
#define hipModuleLaunchKernel(...) ((cudaError_t)cuLaunchKernel(__VA_ARGS__))

#endif
