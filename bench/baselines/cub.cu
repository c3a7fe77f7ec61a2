/* Baselines from CUB. The first call of each allocates its scratch memory, so timed calls do not. */
#include "baseline.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

template <class Algorithm>
static const char *run(baseline_call *call, Algorithm algorithm)
{
    static size_t bytes;
    const auto stream = static_cast<cudaStream_t>(call->stream);
    cudaError_t error = cudaSuccess;
    if (!call->state && (error = algorithm(nullptr, bytes, stream)) == cudaSuccess) {
        error = cudaMalloc(&call->state, bytes);
        call->release = [](void *scratch) { cudaFree(scratch); };
    }
    if (error == cudaSuccess)
        error = algorithm(call->state, bytes, stream);
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

BASELINE(cub_reduce)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceReduce::Sum(scratch, bytes, static_cast<float *>(call->arrays[1]),
                                      static_cast<float *>(call->arrays[0]), static_cast<int>(call->n), stream);
    });
}

BASELINE(cub_scan)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, static_cast<int *>(call->arrays[1]),
                                             static_cast<int *>(call->arrays[0]), static_cast<int>(call->n), stream);
    });
}

BASELINE(cub_histogram)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, static_cast<unsigned char *>(call->arrays[1]),
                                                   static_cast<unsigned *>(call->arrays[0]), BINS + 1, 0, int{BINS},
                                                   static_cast<int>(call->n), stream);
    });
}
