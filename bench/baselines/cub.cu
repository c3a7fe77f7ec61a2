/* Baselines from CUB. The first call of each allocates its scratch memory, so timed calls do not. */
#include "baseline.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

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

static unsigned *words(const baseline_call *call, int array)
{
    return static_cast<unsigned *>(call->arrays[array]);
}

BASELINE(cub_sort_keys)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, words(call, KEYS), words(call, SORTED),
                                              static_cast<int>(call->n), 0, 32, stream);
    });
}

BASELINE(cub_sort_pairs)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, words(call, KEYS), words(call, SORTED),
                                               words(call, GIVEN_VALUES), words(call, SORTED_VALUES),
                                               static_cast<int>(call->n), 0, 32, stream);
    });
}

__global__ static void find_offsets(unsigned *offsets, const unsigned *cells, unsigned count, unsigned cell_count)
{
    const unsigned cell = blockIdx.x * 256 + threadIdx.x;
    unsigned low = 0, high = count;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (cells[middle] < cell)
            low = middle + 1;
        else
            high = middle;
    }
    if (cell <= cell_count)
        offsets[cell] = low;
}

/* The order comes first, and the offsets last. The indices that it sorts are made beforehand. */
BASELINE(cub_bin)
{
    const auto cells = static_cast<unsigned>(call->entries);
    const char *problem = run(call, [call, cells](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, words(call, KEYS), words(call, SORTED_VALUES),
                                               words(call, GIVEN_VALUES), words(call, SORTED),
                                               static_cast<int>(call->n), 0, __builtin_ctz(cells), stream);
    });
    find_offsets<<<cells / 256 + 1, 256, 0, static_cast<cudaStream_t>(call->stream)>>>(
        words(call, 4), words(call, SORTED_VALUES), static_cast<unsigned>(call->n), cells);
    return problem;
}

struct is_even {
    __device__ bool operator()(int x) const
    {
        return x % 2 == 0;
    }
};

BASELINE(cub_select)
{
    return run(call, [call](void *scratch, size_t &bytes, cudaStream_t stream) {
        return cub::DeviceSelect::If(scratch, bytes, static_cast<int *>(call->arrays[1]),
                                     static_cast<int *>(call->arrays[0]), static_cast<int *>(call->arrays[2]),
                                     static_cast<int>(call->n), is_even(), stream);
    });
}
