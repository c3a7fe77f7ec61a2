/* The loops that one would write for a CPU. hipar-bench compiles this file when it runs, at -O3 -march=native. */
#include "baseline.h"

BASELINE(add_one)
{
    int *restrict out = call->arrays[0];
    const int *restrict in = call->arrays[1];
    const int64_t n = call->n;
#pragma omp parallel for simd
    for (int64_t i = 0; i < n; i++)
        out[i] = in[i] + 1;
    return NULL;
}

BASELINE(transpose)
{
    float *restrict out = call->arrays[0];
    const float *restrict in = call->arrays[1];
    const int64_t n = call->n;
#pragma omp parallel for collapse(2)
    for (int64_t top = 0; top < n; top += 32)
        for (int64_t left = 0; left < n; left += 32)
            for (int64_t x = left; x < left + 32; x++)
                for (int64_t y = top; y < top + 32; y++)
                    out[x * n + y] = in[y * n + x];
    return NULL;
}

/* The interior of a cube of T, `radius` cells from its faces. `u` points at the cell. */
#define FOR_INTERIOR(T, radius, value) \
    const int64_t n = call->n; \
    T *restrict out = call->arrays[0]; \
    const T *restrict in = call->arrays[1]; \
    _Pragma("omp parallel for collapse(2)") for (int64_t z = radius; z < n - radius; z++) for (int64_t y = radius; \
                                                                                               y < n - radius; y++) \
    { \
        _Pragma("omp simd") for (int64_t x = radius; x < n - radius; x++) \
        { \
            const T *const u = in + (z * n + y) * n + x; \
            out[(z * n + y) * n + x] = value; \
        } \
    }

#define SIX(r) (u[-(r)] + u[r] + u[-(r)*n] + u[(r)*n] + u[-(r)*n * n] + u[(r)*n * n])
#define ONE(i, j, k) BOX_WEIGHT(i, j, k) * u[((k)*n + (j)) * n + (i)]
#define THREE(j, k) ONE(-1, j, k) + ONE(0, j, k) + ONE(1, j, k)
#define NINE(k) THREE(-1, k) + THREE(0, k) + THREE(1, k)

BASELINE(star7)
{
    FOR_INTERIOR(double, 1, STENCIL_CENTRE *u[0] + STENCIL_SIDE * SIX(1))
    return NULL;
}

BASELINE(box27)
{
    FOR_INTERIOR(double, 1, NINE(-1) + NINE(0) + NINE(1))
    return NULL;
}

BASELINE(star25)
{
    FOR_INTERIOR(float, 4,
                 u[0] + STAR_WEIGHT(1) * SIX(1) + STAR_WEIGHT(2) * SIX(2) + STAR_WEIGHT(3) * SIX(3) +
                     STAR_WEIGHT(4) * SIX(4))
    return NULL;
}

/* As glibc declares them for -ffast-math, so that the loops call its vector functions. */
#pragma omp declare simd notinbranch
__attribute__((const)) double exp(double x);
#pragma omp declare simd notinbranch
__attribute__((const)) double log(double x);

/* Both sides of the branch are computed for a block, since a call under a condition is not made a vector call. */
BASELINE(maths)
{
    enum { BLOCK = 64 };
    double *restrict out = call->arrays[0];
    const double *restrict in = call->arrays[1];
    const int64_t n = call->n;
#pragma omp parallel for
    for (int64_t first = 0; first < n; first += BLOCK) {
        double grown[BLOCK], shrunk[BLOCK];
#pragma omp simd
        for (int i = 0; i < BLOCK; i++) {
            const double size = __builtin_fabs(in[first + i]);
            grown[i] = exp(size) * __builtin_sqrt(size);
            shrunk[i] = log(1 + size);
        }
#pragma omp simd
        for (int i = 0; i < BLOCK; i++)
            out[first + i] = in[first + i] > 0 ? grown[i] : shrunk[i];
    }
    return NULL;
}

BASELINE(reduce)
{
    const float *const in = call->arrays[1];
    const int64_t n = call->n;
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int64_t i = 0; i < n; i++)
        sum += in[i];
    *(float *)call->arrays[0] = sum;
    return NULL;
}

BASELINE(spmv)
{
    float *restrict y = call->arrays[Y];
    const int *const offsets = call->arrays[OFFSETS], *const columns = call->arrays[COLUMNS];
    const float *const values = call->arrays[VALUES], *const x = call->arrays[X];
    const int64_t rows = call->n;
#pragma omp parallel for schedule(dynamic, 1024)
    for (int64_t row = 0; row < rows; row++) {
        float sum = 0;
        for (int k = offsets[row]; k < offsets[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
    return NULL;
}

BASELINE(bins)
{
    unsigned *restrict counts = call->arrays[0];
    const uint8_t *restrict in = call->arrays[1];
    const int64_t n = call->n;
#pragma omp parallel for reduction(+ : counts[:BINS])
    for (int64_t i = 0; i < n; i++)
        counts[in[i]]++;
    return NULL;
}
