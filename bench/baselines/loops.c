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

BASELINE(batch32)
{
    enum { N = 32 };
#pragma omp parallel for
    for (int64_t i = 0; i < call->n; i++) {
        double *restrict c = (double *)call->arrays[0] + i * N * N;
        const double *restrict a = (double *)call->arrays[1] + i * N * N, *restrict b =
                                                                              (double *)call->arrays[2] + i * N * N;
        for (int y = 0; y < N; y++) {
            double row[N] = {0};
            for (int k = 0; k < N; k++)
#pragma omp simd
                for (int x = 0; x < N; x++)
                    row[x] += a[y * N + k] * b[k * N + x];
            for (int x = 0; x < N; x++)
                c[y * N + x] = row[x];
        }
    }
    return NULL;
}

#define FOR_POINTS \
    for (int z = 0; z < POINTS; z++) \
        for (int y = 0; y < POINTS; y++) \
    _Pragma("omp simd") for (int x = 0; x < POINTS; x++)

BASELINE(element)
{
    typedef double cube[POINTS][POINTS][POINTS];
    double d[POINTS][POINTS], turned[POINTS][POINTS];
    for (int i = 0; i < POINTS * POINTS; i++)
        d[i / POINTS][i % POINTS] = turned[i % POINTS][i / POINTS] = ((const double *)call->arrays[2])[i];
#pragma omp parallel for firstprivate(d, turned)
    for (int64_t e = 0; e < call->n; e++) {
        double(*restrict out)[POINTS][POINTS] = ((cube *)call->arrays[0])[e],
                         (*restrict u)[POINTS][POINTS] = ((cube *)call->arrays[1])[e];
        const double *restrict factors = (const double *)call->arrays[3] + e * 3 * POINTS * POINTS * POINTS;
        cube along_x, along_y, along_z;
        FOR_POINTS
        {
            const double *factor = factors + 3 * ((z * POINTS + y) * POINTS + x);
            double dx = 0, dy = 0, dz = 0;
            for (int m = 0; m < POINTS; m++)
                dx += turned[m][x] * u[z][y][m], dy += d[y][m] * u[z][m][x], dz += d[z][m] * u[m][y][x];
            along_x[z][y][x] = factor[0] * dx, along_y[z][y][x] = factor[1] * dy, along_z[z][y][x] = factor[2] * dz;
        }
        FOR_POINTS
        {
            double sum = 0;
            for (int m = 0; m < POINTS; m++)
                sum += d[m][x] * along_x[z][y][m] + d[m][y] * along_y[z][m][x] + d[m][z] * along_z[m][y][x];
            out[z][y][x] = sum;
        }
    }
    return NULL;
}

/* The first `entries` cells are heavy, and take `columns` steps. */
BASELINE(uneven)
{
    double *restrict out = call->arrays[0];
    const int64_t n = call->n, heavy = call->entries;
    const int steps = (int)call->columns;
#pragma omp parallel for schedule(dynamic, (n - 1) / 1024 + 1)
    for (int64_t i = 0; i < n; i++) {
        double x = (double)i;
        for (int step = 0; step < STEPS_OF_CELL(i, heavy, steps); step++)
            x = DECAY * x + 1;
        out[i] = x;
    }
    return NULL;
}

/* A block of probes meets each of the `entries` atoms in turn. The probes are whole blocks. */
BASELINE(probes)
{
    enum { BLOCK = 64 };
    float *restrict out = call->arrays[0];
    const float *restrict x = call->arrays[1], *restrict y = call->arrays[2], *restrict z = call->arrays[3];
    const atom *restrict atoms = call->arrays[4];
    const int64_t n = call->n, count = call->entries;
#pragma omp parallel for
    for (int64_t first = 0; first < n; first += BLOCK) {
        float energy[BLOCK] = {0};
        for (int64_t k = 0; k < count; k++) {
            const atom other = atoms[k];
#pragma omp simd
            for (int i = 0; i < BLOCK; i++) {
                const float dx = x[first + i] - other.x, dy = y[first + i] - other.y, dz = z[first + i] - other.z;
                const float distance = __builtin_sqrtf(dx * dx + dy * dy + dz * dz);
                energy[i] += PAIR_ENERGY(other.charge, distance);
            }
        }
        for (int i = 0; i < BLOCK; i++)
            out[first + i] = energy[i];
    }
    return NULL;
}

/* Thomas's algorithm, as a sweep of the cube in each direction. */
#define TAKE_SYSTEM \
    const int64_t n = call->n; \
    double *restrict u = call->arrays[UNKNOWNS], *restrict ratio = call->arrays[RATIOS]; \
    const double *restrict lower = call->arrays[LOWER], *restrict diagonal = call->arrays[DIAGONAL]; \
    const double *restrict upper = call->arrays[UPPER], *restrict side = call->arrays[RIGHT_SIDE]

BASELINE(sweep_x)
{
    TAKE_SYSTEM;
#pragma omp parallel for
    for (int64_t first = 0; first < n * n * n; first += n) {
        double last_ratio = 0, last = 0;
        for (int64_t i = first; i < first + n; i++) {
            const double scale = 1 / (diagonal[i] - lower[i] * last_ratio);
            ratio[i] = last_ratio = upper[i] * scale;
            u[i] = last = (side[i] - lower[i] * last) * scale;
        }
    }
#pragma omp parallel for
    for (int64_t first = 0; first < n * n * n; first += n) {
        double next = u[first + n - 1];
        for (int64_t i = first + n - 2; i >= first; i--)
            u[i] = next = u[i] - ratio[i] * next;
    }
    return NULL;
}

/* A static schedule gives a thread the same rows of each plane, so it need not wait for the others. */
BASELINE(sweep_z)
{
    TAKE_SYSTEM;
    const int64_t plane = n * n;
#pragma omp parallel
    {
#pragma omp for simd
        for (int64_t i = 0; i < plane; i++) {
            const double scale = 1 / diagonal[i];
            ratio[i] = upper[i] * scale;
            u[i] = side[i] * scale;
        }
        for (int64_t z = 1; z < n; z++) {
#pragma omp for schedule(static) nowait
            for (int64_t y = 0; y < n; y++)
#pragma omp simd
                for (int64_t i = z * plane + y * n; i < z * plane + (y + 1) * n; i++) {
                    const double scale = 1 / (diagonal[i] - lower[i] * ratio[i - plane]);
                    ratio[i] = upper[i] * scale;
                    u[i] = (side[i] - lower[i] * u[i - plane]) * scale;
                }
        }
        for (int64_t z = n - 2; z >= 0; z--) {
#pragma omp for schedule(static) nowait
            for (int64_t y = 0; y < n; y++)
#pragma omp simd
                for (int64_t i = z * plane + y * n; i < z * plane + (y + 1) * n; i++)
                    u[i] -= ratio[i] * u[i + plane];
        }
    }
    return NULL;
}

/* ---- The loops of chains.h that the rows for a CPU have ---- */

#define CHAINS_BY_POINTER
#include "chains.h"

#include <math.h>

#define CHAIN_LOOP(first_z, end_z, name, ...) \
    static void chain_##name(const chain *all, double *restrict out, const double *restrict a, \
                             const double *restrict b, const double *restrict d, double c, int rim) \
    { \
        const int64_t nx = all->nx, ny = all->ny, first = first_z, end = end_z; \
        _Pragma("omp parallel for collapse(2)") for (int64_t z = first; z < end; z++) for (int64_t y = 1; \
                                                                                           y < ny - rim; y++) \
        { \
            _Pragma("omp simd") for (int64_t x = 1; x < nx - rim; x++) \
            { \
                const int64_t at = x + nx * (y + ny * z); \
                __VA_ARGS__; \
            } \
        } \
    }
#define IN_A_BOX(...) CHAIN_LOOP(1, all->nz - 1, __VA_ARGS__)
#define IN_A_PLANE(...) CHAIN_LOOP(0, 1, __VA_ARGS__)
BOX_LOOPS(IN_A_BOX)
PLANE_LOOPS(IN_A_PLANE)

BASELINE(chain)
{
#define NAME_FUNCTION(name, ...) chain_##name,
    static __typeof__(chain_star) *const loops[] = {BOX_LOOPS(NAME_FUNCTION) PLANE_LOOPS(NAME_FUNCTION)};
    const chain *all = call->state;
    for (const chain_step *s = all->steps; s < all->steps + all->count; s++)
        if (s->loop < LOOP_DOT)
            loops[s->loop](all, all->arrays[s->out], all->arrays[s->a], all->arrays[s->b], all->arrays[s->d], s->c,
                           chain_rim(s->loop));
    return NULL;
}
