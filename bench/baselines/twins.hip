/* Kernels written by hand in HIP. Each does what its namesake in kernels/ does. */
#include "baseline.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#define TWIN(items) extern "C" __global__ __launch_bounds__(items) void

TWIN(256) stage(int *__restrict__ out, const int *__restrict__ in)
{
    __shared__ int tile[256];
    const int64_t i = (int64_t)blockIdx.x * 256 + threadIdx.x;
    tile[threadIdx.x] = in[i];
    __syncthreads();
    tile[threadIdx.x] += 1;
    __syncthreads();
    out[i] = tile[threadIdx.x];
}

TWIN(256) triad(double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c)
{
    const int64_t i = (int64_t)blockIdx.x * 256 + threadIdx.x;
    a[i] = b[i] + TRIAD_FACTOR * c[i];
}

TWIN(256) transpose(float *__restrict__ out, const float *__restrict__ in, int n)
{
    __shared__ float tile[32][33];
    const int x = (int)threadIdx.x, y = (int)threadIdx.y;
    const int64_t left = (int64_t)blockIdx.x * 32, top = (int64_t)blockIdx.y * 32;
#pragma unroll
    for (int row = 0; row < 32; row += 8)
        tile[y + row][x] = in[(top + y + row) * n + left + x];
    __syncthreads();
#pragma unroll
    for (int row = 0; row < 32; row += 8)
        out[(left + y + row) * n + top + x] = tile[x][y + row];
}

TWIN(256) stencil(double *__restrict__ out, const double *__restrict__ in, int n)
{
    __shared__ double tile[10][34];
    const int tx = (int)threadIdx.x, ty = (int)threadIdx.y;
    const int x = (int)blockIdx.x * 32 + tx, y = (int)blockIdx.y * 8 + ty, slice = n * n;
    const int dx = (tx == 31) - (tx == 0), dy = (ty == 7) - (ty == 0);
    double below = 0, centre = in[y * n + x];
    /* Unrolled, it needs too many registers for all the groups to be resident. */
#pragma unroll 1
    for (int z = 0; z < n; z++) {
        const int i = z * slice + y * n + x;
        const double above = z + 1 < n ? in[i + slice] : 0;
        const double halo_x = dx && (unsigned)(x + dx) < (unsigned)n ? in[i + dx] : 0;
        const double halo_y = dy && (unsigned)(y + dy) < (unsigned)n ? in[i + dy * n] : 0;
        tile[ty + 1][tx + 1] = centre;
        if (dx)
            tile[ty + 1][tx + 1 + dx] = halo_x;
        if (dy)
            tile[ty + 1 + dy][tx + 1] = halo_y;
        __syncthreads();
        const double around = tile[ty + 1][tx] + tile[ty + 1][tx + 2] + tile[ty][tx + 1] + tile[ty + 2][tx + 1];
        out[i] = STENCIL_CENTRE * centre + STENCIL_SIDE * (around + below + above);
        below = centre;
        centre = above;
        __syncthreads();
    }
}

TWIN(1024) matmul(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int n)
{
    __shared__ float a_tile[32][32], b_tile[32][32];
    const int x = (int)threadIdx.x, y = (int)threadIdx.y;
    const int row = (int)blockIdx.y * 32 + y, column = (int)blockIdx.x * 32 + x;
    float sum = 0;
    for (int first = 0; first < n; first += 32) {
        a_tile[y][x] = a[row * n + first + x];
        b_tile[y][x] = b[(first + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 32; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

TWIN(TREE_GROUP) tree(float *__restrict__ sums, const float *__restrict__ in, int64_t n)
{
    __shared__ float level[TREE_GROUP];
    const int x = (int)threadIdx.x;
    const int64_t i = (int64_t)blockIdx.x * TREE_GROUP + x;
    level[x] = i < n ? in[i] : 0;
    __syncthreads();
#pragma unroll
    for (int half = TREE_GROUP / 2; half > 0; half /= 2) {
        if (x < half)
            level[x] += level[x + half];
        __syncthreads();
    }
    if (x == 0)
        sums[blockIdx.x] = level[0];
}

TWIN(TINY_ITEMS) tiny(unsigned *__restrict__ sums, const unsigned *__restrict__ a, const unsigned *__restrict__ b)
{
    sums[threadIdx.x] += a[threadIdx.x] + b[threadIdx.x];
}

TWIN(256) rank5(double *__restrict__ out, const double *__restrict__ u, unsigned n, unsigned fields, unsigned cells)
{
    const unsigned cell = blockIdx.x * 256 + threadIdx.x;
    if (cell >= cells)
        return;
    const unsigned x = cell % n, y = cell / n % n, z = cell / n / n % n, f = cell / n / n / n % fields;
    const unsigned b = cell / n / n / n / fields;
    const int side = (int)n + 2 * GHOSTS;
    const int i = (int)((((b * fields + f) * side + z + GHOSTS) * side + y + GHOSTS) * side + x + GHOSTS);
    out[i] = STENCIL_CENTRE * u[i] +
             STENCIL_SIDE * (u[i - 1] + u[i + 1] + u[i - side] + u[i + side] + u[i - side * side] + u[i + side * side]);
}

/* Adds one to a face of a cube, or with one row of groups to a run of cells. */
TWIN(256) face(double *__restrict__ out, const double *__restrict__ u, int n, int first, int along, int across)
{
    const int a = (int)(blockIdx.x * 256 + threadIdx.x), i = first + a * along + (int)blockIdx.y * across;
    if (a < n)
        out[i] = u[i] + 1;
}

TWIN(256) heavy(float *__restrict__ out, const float *__restrict__ u, int n)
{
    constexpr int velocities[LATTICE_SPEEDS][3] = LATTICE_VELOCITIES;
    const int x = (int)(blockIdx.x * 256 + threadIdx.x), y = (int)blockIdx.y + 1, z = (int)blockIdx.z + 1;
    if (x < 1 || x >= n - 1)
        return;
    const int i = (z * n + y) * n + x, cube = n * n * n;
    float f[LATTICE_SPEEDS], density = 0, vx = 0, vy = 0, vz = 0;
#pragma unroll
    for (int q = 0; q < LATTICE_SPEEDS; q++) {
        const int *c = velocities[q];
        f[q] = u[q * cube + i - (c[2] * n + c[1]) * n - c[0]];
        density += f[q];
        vx += (float)c[0] * f[q], vy += (float)c[1] * f[q], vz += (float)c[2] * f[q];
    }
    vx /= density, vy /= density, vz /= density;
#pragma unroll
    for (int q = 0; q < LATTICE_SPEEDS; q++) {
        const int *c = velocities[q];
        const float along = (float)c[0] * vx + (float)c[1] * vy + (float)c[2] * vz;
        out[q * cube + i] = LATTICE_RELAXED(q, f[q], density, along, vx * vx + vy * vy + vz * vz);
    }
}

/* The interior of a cube of side n, in columns of 2 x 4 cells. n - 2 is a multiple of four. */
TWIN(256) nest_star7(double *__restrict__ out, const double *__restrict__ u, int n)
{
    const int x = (int)(blockIdx.x * 64 + threadIdx.x) + 1, y = (int)(blockIdx.y * 4 + threadIdx.y) * 2 + 1;
    const int z = (int)blockIdx.z * 4 + 1, slice = n * n;
    if (x >= n - 1 || y >= n - 1)
        return;
    const auto at = [&](int j, int k) { return (z + k) * slice + (y + j) * n + x; };
#pragma unroll
    for (int k = 0; k < 4; k++) {
#pragma unroll
        for (int j = 0; j < 2; j++) {
            const double *const centre = u + at(j, k);
            out[at(j, k)] =
                STENCIL_CENTRE * *centre + STENCIL_SIDE * (centre[-1] + centre[1] + u[at(j - 1, k)] + u[at(j + 1, k)] +
                                                           u[at(j, k - 1)] + u[at(j, k + 1)]);
        }
    }
}

/* Leaves a sum for each group. n is a multiple of 2048. */
TWIN(256) reduce(float *__restrict__ sums, const float *__restrict__ in, int64_t n)
{
    __shared__ float level[256];
    const int x = (int)threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int64_t first = (int64_t)blockIdx.x * 512; first < n / 4; first += (int64_t)gridDim.x * 512) {
        const float4 a = ((const float4 *)in)[first + x], b = ((const float4 *)in)[first + 256 + x];
        sum = sum + a.x + a.y + a.z + a.w + b.x + b.y + b.z + b.w;
    }
    level[x] = sum;
#pragma unroll
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (x < half)
            level[x] += level[x + half];
    }
    if (x == 0)
        sums[blockIdx.x] = level[0];
}

TWIN(POINTS *POINTS)
element(double *__restrict__ out, const double *__restrict__ in, const double *__restrict__ derivative,
        const double *__restrict__ factors)
{
    __shared__ double d[POINTS][POINTS], plane[POINTS][POINTS], along_x[POINTS][POINTS], along_y[POINTS][POINTS];
    const int x = (int)threadIdx.x, y = (int)threadIdx.y;
    const int64_t first = (int64_t)blockIdx.x * POINTS * POINTS * POINTS + y * POINTS + x;
    double u[POINTS], sum[POINTS] = {};
    d[y][x] = derivative[y * POINTS + x];
#pragma unroll
    for (int k = 0; k < POINTS; k++)
        u[k] = in[first + k * POINTS * POINTS];
#pragma unroll
    for (int k = 0; k < POINTS; k++) {
        const double *factor = factors + 3 * (first + k * POINTS * POINTS);
        double dx = 0, dy = 0, dz = 0;
        plane[y][x] = u[k];
        __syncthreads();
#pragma unroll
        for (int m = 0; m < POINTS; m++) {
            dx += d[x][m] * plane[y][m];
            dy += d[y][m] * plane[m][x];
            dz += d[k][m] * u[m];
        }
        along_x[y][x] = factor[0] * dx;
        along_y[y][x] = factor[1] * dy;
#pragma unroll
        for (int m = 0; m < POINTS; m++)
            sum[m] += d[k][m] * (factor[2] * dz);
        __syncthreads();
#pragma unroll
        for (int m = 0; m < POINTS; m++)
            sum[k] += d[m][x] * along_x[y][m] + d[m][y] * along_y[m][x];
    }
#pragma unroll
    for (int k = 0; k < POINTS; k++)
        out[first + k * POINTS * POINTS] = sum[k];
}

/* For a whole wave, in runs of `width` lanes. */
#ifdef __HIP__
#define FROM_LANE(value, lane, width) __shfl(value, lane, width)
#define ACROSS_LANES(value, distance) __shfl_xor(value, distance, 32)
#define WAVE_BARRIER() (__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"), __builtin_amdgcn_wave_barrier())
#else
#define FROM_LANE(value, lane, width) __shfl_sync(~0U, value, lane, width)
#define ACROSS_LANES(value, distance) __shfl_xor_sync(~0U, value, distance)
#define WAVE_BARRIER __syncwarp
#endif

TWIN(128) softmax(float *__restrict__ out, const float *__restrict__ in, int width)
{
    const int lane = (int)(threadIdx.x % 32);
    const int64_t first = ((int64_t)blockIdx.x * 4 + threadIdx.x / 32) * width + lane;
    float values[SOFTMAX_WIDEST / 32], most = -INFINITY, sum = 0;
#pragma unroll
    for (int i = 0; i < SOFTMAX_WIDEST / 32; i++) {
        values[i] = 32 * i < width - lane ? in[first + 32 * i] : -INFINITY;
        most = fmaxf(most, values[i]);
    }
    for (int distance = 16; distance; distance /= 2)
        most = fmaxf(most, ACROSS_LANES(most, distance));
#pragma unroll
    for (int i = 0; i < SOFTMAX_WIDEST / 32; i++)
        sum += values[i] = expf(values[i] - most);
    for (int distance = 16; distance; distance /= 2)
        sum += ACROSS_LANES(sum, distance);
    const float scale = 1 / sum;
#pragma unroll
    for (int i = 0; i < SOFTMAX_WIDEST / 32; i++)
        if (32 * i < width - lane)
            out[first + 32 * i] = values[i] * scale;
}

TWIN(128) factor(double *__restrict__ out, const double *__restrict__ in)
{
    const int y = (int)(threadIdx.x % SIDE);
    const int64_t first = ((int64_t)blockIdx.x * 8 + threadIdx.x / SIDE) * SIDE * SIDE + y;
    double row[SIDE];
#pragma unroll
    for (int x = 0; x < SIDE; x++)
        row[x] = in[first + x * SIDE];
#pragma unroll
    for (int k = 0; k < SIDE - 1; k++) {
        const double pivot = FROM_LANE(row[k], k, SIDE);
        if (y > k)
            row[k] /= pivot;
        const double share = y > k ? row[k] : 0;
#pragma unroll
        for (int x = k + 1; x < SIDE; x++)
            row[x] -= share * FROM_LANE(row[x], k, SIDE);
    }
#pragma unroll
    for (int x = 0; x < SIDE; x++)
        out[first + x * SIDE] = row[x];
}

TWIN(128) sweep(float *__restrict__ out, const float *__restrict__ in)
{
    __shared__ float tiles[8][SIDE][SIDE];
    float(*const tile)[SIDE] = tiles[threadIdx.x / SIDE];
    const int lane = (int)(threadIdx.x % SIDE);
    const int64_t first = ((int64_t)blockIdx.x * 8 + threadIdx.x / SIDE) * SIDE * SIDE + lane;
#pragma unroll
    for (int y = 0; y < SIDE; y++)
        tile[y][lane] = in[first + y * SIDE];
    WAVE_BARRIER();
    for (int diagonal = 0; diagonal < 2 * SIDE - 1; diagonal++) {
        const int x = max(diagonal - (SIDE - 1), 0) + lane, y = diagonal - x;
        if (x <= min(diagonal, SIDE - 1))
            tile[y][x] += SWEEP_WEIGHT * ((x ? tile[y][x - 1] : 0) + (y ? tile[y - 1][x] : 0));
        WAVE_BARRIER();
    }
#pragma unroll
    for (int y = 0; y < SIDE; y++)
        out[first + y * SIDE] = tile[y][lane];
}

/* One periodic layer around n^3 cells, with an axis in blockIdx.y. Neighbouring threads take the two ends of a row. */
TWIN(256) wrap(double *u, int n)
{
    const unsigned side = n + 2, cell = blockIdx.x * 256 + threadIdx.x, axis = blockIdx.y;
    if (cell >= 2 * side * side)
        return;
    const unsigned pair = axis == 0 ? cell / 2 : cell % (side * side),
                   end = axis == 0 ? cell % 2 : cell / (side * side);
    const int a = (int)(pair % side), b = (int)(pair / side), c = end ? n + 1 : 0;
    const int x = axis == 0 ? c : a, y = axis == 0 ? a : axis == 1 ? c : b, z = axis == 2 ? c : b;
    if ((axis > 0 && (x == 0 || x > n)) || (axis > 1 && (y == 0 || y > n)))
        return;
    const auto inside = [n](int i) { return i == 0 ? n : i > n ? 1 : i; };
    u[(z * side + y) * side + x] = u[(inside(z) * side + inside(y)) * side + inside(x)];
}

TWIN(256) scatter(double *grid, const particle *__restrict__ particles, int side)
{
    const particle p = particles[blockIdx.x * 256 + threadIdx.x];
    const int x = (int)p.x, y = (int)p.y, z = (int)p.z;
#pragma unroll
    for (int c = 0; c < 8; c++)
        atomicAdd(&grid[((z + c / 4) * side + y + c / 2 % 2) * side + x + c % 2],
                  CORNER_WEIGHT(c, p.x - x, p.y - y, p.z - z));
}

/* ---- The loops of chains.h, a cell for each thread ---- */

#define CHAINS_BY_POINTER
#include "chains.h"

#define CHAIN_PARAMETERS \
    double *__restrict__ out, const double *__restrict__ a, const double *__restrict__ b, \
        const double *__restrict__ d, double c, int nx, int ny, int rim
#define CHAIN_CELL(z) \
    const int x = 1 + (int)(blockIdx.x * 64 + threadIdx.x), y = 1 + (int)(blockIdx.y * 4 + threadIdx.y); \
    const int at = x + nx * (y + ny * (z)); \
    const bool is_inside = x < nx - rim && y < ny - rim
#define CHAIN_TWIN(z, name, ...) \
    TWIN(256) chain_##name(CHAIN_PARAMETERS) \
    { \
        CHAIN_CELL(z); \
        if (is_inside) { \
            __VA_ARGS__; \
        } \
    }
#define IN_A_BOX(...) CHAIN_TWIN(1 + (int)blockIdx.z, __VA_ARGS__)
#define IN_A_PLANE(...) CHAIN_TWIN(0, __VA_ARGS__)
BOX_LOOPS(IN_A_BOX)
PLANE_LOOPS(IN_A_PLANE)

/* A thread takes 16 cells of a column, whose whole height `c` gives. */
TWIN(256) chain_dot(CHAIN_PARAMETERS)
{
    __shared__ double sums[256];
    CHAIN_CELL(1 + 16 * (int)blockIdx.z);
    const int rank = (int)(threadIdx.y * 64 + threadIdx.x), height = min(16, (int)c - 16 * (int)blockIdx.z);
    double sum = 0;
    for (int k = 0; is_inside && k < height; k++)
        sum += A(0, 0, k) * B(0, 0, k);
    sums[rank] = sum;
    for (int half = 128; half; half /= 2) {
        __syncthreads();
        if (rank < half)
            sums[rank] += sums[rank + half];
    }
    if (rank == 0)
        atomicAdd(out, sums[0]);
}

/* A thread takes one ghost of one field: first those of whole rows, and then those at the ends of the other rows. */
TWIN(256) walls(double *fields, int n)
{
    const int field = (int)blockIdx.y, pitch = WALL_PITCH(n), on_x = WALL_NODES(field) & 1,
              on_y = WALL_NODES(field) / 2;
    const int nx = n + on_x, ny = n + on_y, item = (int)(blockIdx.x * 256 + threadIdx.x),
              layer = item % (2 * WALL_DEPTH);
    const int along = item / (2 * WALL_DEPTH), width = nx + 2 * WALL_DEPTH;
    int x, y;
    if (item < 2 * WALL_DEPTH * width) {
        x = item % width - WALL_DEPTH, y = item / width - WALL_DEPTH;
        y += y < 0 ? 0 : ny;
    } else if (along - width < ny) {
        x = layer - WALL_DEPTH + (layer < WALL_DEPTH ? 0 : nx), y = along - width;
    } else {
        return;
    }
    const int from_x = x < 0 ? on_x - 1 - x : x >= nx ? 2 * nx - 1 - on_x - x : x;
    const int from_y = y < 0 ? on_y - 1 - y : y >= ny ? 2 * ny - 1 - on_y - y : y;
    double *const u = fields + ((size_t)field * pitch + WALL_DEPTH) * pitch + WALL_DEPTH;
    const double value = u[from_y * pitch + from_x];
    u[y * pitch + x] = (on_x && from_x != x) != (on_y && from_y != y) ? -value : value;
}
