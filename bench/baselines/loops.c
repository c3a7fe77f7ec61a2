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

/* Rows outside the cube are read from a row of zeros, so that the inner loop has no test. */
BASELINE(stencil)
{
    static const double zeros[4096];
    const int64_t n = call->n;
#pragma omp parallel for collapse(2)
    for (int64_t z = 0; z < n; z++)
        for (int64_t y = 0; y < n; y++) {
            double *const out = (double *)call->arrays[0] + (z * n + y) * n;
            const double *const row = (const double *)call->arrays[1] + (z * n + y) * n;
            const double *const south = y > 0 ? row - n : zeros, *const north = y + 1 < n ? row + n : zeros;
            const double *const below = z > 0 ? row - n * n : zeros, *const above = z + 1 < n ? row + n * n : zeros;
#define CELL(x, beside) \
    (STENCIL_CENTRE * row[x] + STENCIL_SIDE * ((beside) + south[x] + north[x] + below[x] + above[x]))
            out[0] = CELL(0, row[1]);
#pragma omp simd
            for (int64_t x = 1; x < n - 1; x++)
                out[x] = CELL(x, row[x - 1] + row[x + 1]);
            out[n - 1] = CELL(n - 1, row[n - 2]);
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
