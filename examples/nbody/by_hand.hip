/* The same forces in hand-written HIP, for comparison. nbody.c loads it if it was built for the queue's GPU. */
#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#define hipGetLastError cudaGetLastError
#define hipSetDevice cudaSetDevice
#define hipStream_t cudaStream_t
#endif

#include "nbody.h"

static __global__ __launch_bounds__(TILE) void gravity(const body *__restrict__ bodies,
                                                       vector *__restrict__ accelerations, int n)
{
    __shared__ body others[TILE];
    const int item = threadIdx.x, i = blockIdx.x * TILE + item;
    const body own = bodies[min(i, n - 1)];
    const vector here = {own.x, own.y, own.z};
    vector sum = {};

    for (int start = 0; start < n; start += TILE) {
        others[item] = start + item < n ? bodies[start + item] : body{};
        __syncthreads();
        for (int j = 0; j < TILE; j++)
            sum = add_pull(sum, here, others[j]);
        __syncthreads();
    }
    if (i < n)
        accelerations[i] = sum;
}

extern "C" bool gravity_by_hand(int device, void *stream, const void *bodies, void *accelerations, int n)
{
    if (hipSetDevice(device) != 0)
        return false;
    gravity<<<(n + TILE - 1) / TILE, TILE, 0, (hipStream_t)stream>>>((const body *)bodies, (vector *)accelerations, n);
    return hipGetLastError() == 0;
}
