/* The twin of kernels/quick.c, which is built with the vendor's fast maths. */
#include "baseline.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

extern "C" __global__ __launch_bounds__(256) void screened(float *__restrict__ forces, const atom *__restrict__ atoms,
                                                           int count)
{
    const int i = (int)(blockIdx.x * 256 + threadIdx.x);
    const atom own = atoms[i];
    float force = 0;
    for (int j = 0; j < count; j++) {
        const float dx = own.x - atoms[j].x, dy = own.y - atoms[j].y, dz = own.z - atoms[j].z;
        const float distance = sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        force += atoms[j].charge * expf(-distance) / distance * dx;
    }
    forces[i] = force;
}
