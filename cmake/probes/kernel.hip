/* Builds only where the compiler, its linker, the device libraries and HIP's headers all know the processor. */
#include <hipar/target/hip_on_clang.h>

extern "C" __global__ void probe(double *values)
{
    values[threadIdx.x] = exp(values[threadIdx.x]);
}
