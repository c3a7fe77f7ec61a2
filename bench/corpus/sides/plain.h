/* The bodies as plain HIP: int indices, restrict pointers, a cell a thread, and groups of 256 or 64 x 4. */
#ifndef BENCH_CORPUS_PLAIN_H
#define BENCH_CORPUS_PLAIN_H

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define ACROSS_LANES(value, distance) __shfl_xor(value, distance, 32)
#define WAVE_BARRIER() (__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"), __builtin_amdgcn_wave_barrier())
#else
#define ACROSS_LANES(value, distance) __shfl_xor_sync(~0U, value, distance)
#define WAVE_BARRIER __syncwarp
#endif

typedef int position, pitch;

#define HP_FUNCTION static __device__ __forceinline__
#define HP_TABLE static __device__ const
#define hp_local __shared__
#define SHORT_LOOP
#define hp_min min
#define hp_max max
#define hp_abs fabs
#define hp_sqrt sqrt
#define hp_exp exp
#define hp_log log
#define hp_pow pow
#define hp_sin sin
#define hp_cos cos
#define hp_tanh tanh

#include "by_hand.h"

/* A group, or a team. A team has at most 32 threads, and a group has more. */
template <int threads>
struct scope {
    static constexpr int width = threads;
    int lane;
};

/* A maximum of these bodies is never negative, so its bits are ordered as an int's. */
struct op_sum {
    template <class Number>
    static __device__ Number fold(Number a, Number b)
    {
        return a + b;
    }
    template <class Number>
    static __device__ void publish(Number *to, Number value)
    {
        atomicAdd(to, value);
    }
};

struct op_max {
    static __device__ float fold(float a, float b)
    {
        return fmaxf(a, b);
    }
    static __device__ void publish(float *to, float value)
    {
        atomicMax((int *)to, __float_as_int(value));
    }
};

/* Each line that folds has its own shared memory, and so needs one barrier. */
template <class Op, int line, int threads, class Number>
HP_FUNCTION Number fold_across(scope<threads> g, Number value)
{
#pragma unroll
    for (int distance = (threads < 32 ? threads : 32) / 2; distance; distance /= 2)
        value = Op::fold(value, ACROSS_LANES(value, distance));
    if constexpr (threads > 32) {
        __shared__ Number parts[threads / 32];
        if (g.lane % 32 == 0)
            parts[g.lane / 32] = value;
        __syncthreads();
        value = parts[0];
#pragma unroll
        for (int i = 1; i < threads / 32; i++)
            value = Op::fold(value, parts[i]);
    }
    return value;
}

#define TAKEN(left, name, access, T, limit, spread, form, ...) TAKEN_##form(CONST_##access T, name##_)
#define TAKEN_NUMBER PARAMETER_NUMBER
#define TAKEN_POINTER PARAMETER_POINTER
#define TAKEN_ARRAY PARAMETER_POINTER
#define GIVEN_NUMBER(T, name, ...) name##_
#define GIVEN_POINTER(T, name, ...) name##_

#define PLAIN(name, items, ...) \
    extern "C" __global__ __launch_bounds__(items) void plain_##name(int nx, int ny, int nz, int nw, int nv, \
                                                                     __VA_ARGS__)

#define FIND_CELL(axes) \
    const int x = blockIdx.x * (axes == 1 ? 256 : 64) + threadIdx.x; \
    SPARE const int y = axes == 1 ? 0 : blockIdx.y * 4 + threadIdx.y, z = axes <= 3 ? blockIdx.z : blockIdx.z % nz; \
    SPARE const int w = axes <= 4 ? blockIdx.z / nz : blockIdx.z / nz % nw, v = blockIdx.z / nz / nw; \
    const bool inside = x < nx && (axes == 1 || y < ny)

#define NEST(name, axes, sizing, ...) \
    NEST_BODY(name, axes, void, __VA_ARGS__); \
    PLAIN(name, 256, ARGUMENTS(TAKEN, __VA_ARGS__)) \
    { \
        FIND_CELL(axes); \
        if (inside) \
            body_##name(INDICES_##axes(), ARGUMENTS(GIVEN, __VA_ARGS__)); \
    } \
    NEST_BODY(name, axes, void, __VA_ARGS__)

#define REDUCTION(name, axes, sizing, op, T, ...) \
    NEST_BODY(name, axes, T, __VA_ARGS__); \
    PLAIN(name, 256, ARGUMENTS(TAKEN, __VA_ARGS__), T *result) \
    { \
        FIND_CELL(axes); \
        const scope<256> g = {(int)(threadIdx.y * 64 + threadIdx.x)}; \
        const T part = inside ? body_##name(INDICES_##axes(), ARGUMENTS(GIVEN, __VA_ARGS__)) : 0; \
        const T whole = fold_across<op_##op, 0>(g, part); \
        if (g.lane == 0) \
            op_##op::publish(result, whole); \
    } \
    NEST_BODY(name, axes, T, __VA_ARGS__)

#define GROUP(name, axes, sizing, items, cover_x, cover_y, ...) \
    GROUP_BODY(name, scope<items>, __VA_ARGS__); \
    PLAIN(name, items, ARGUMENTS(TAKEN, __VA_ARGS__)) \
    { \
        const int left = blockIdx.x * (cover_x), top = blockIdx.y * (cover_y); \
        body_##name({(int)threadIdx.x}, left, top, min(nx - left, (int)(cover_x)), min(ny - top, (int)(cover_y)), \
                    ARGUMENTS(GIVEN, __VA_ARGS__)); \
    } \
    GROUP_BODY(name, scope<items>, __VA_ARGS__)

#define TURNS(g, n) (((n) + g.width - 1) / g.width)
#define UNROLLED(g, i, limit, test) \
    _Pragma("unroll") for (int turn = 0; turn < TURNS(g, limit); turn++) if (const int i = turn * g.width + g.lane; \
                                                                             test)
#define EACH(g, i, n) for (int i = g.lane; i < (n); i += g.width)
#define EACH_IN_TURN EACH
#define ALL(g, i, n) UNROLLED(g, i, n, (n) % g.width == 0 || i < (n))
#define UPTO(g, i, n, limit) UNROLLED(g, i, limit, i < (n))
#define CELL_OF(x, y, nx) const int x = (unsigned)flat % (nx), y = (unsigned)flat / (nx)
#define ALL_2D(g, x, y, nx, ny) \
    ALL(g, flat, (nx) * (ny)) \
        if (CELL_OF(x, y, nx); true)
#define UPTO_2D(g, x, y, nx, ny, limit_x, limit_y) \
    ALL(g, flat, (limit_x) * (limit_y)) \
        if (CELL_OF(x, y, limit_x); x < (nx) && y < (ny))
#define ONCE(g) if (g.lane == 0)
#define TEAMS(team, threads, index, n) \
    for (int index = (unsigned)g.lane / (threads); index < (n); index += g.width / (threads)) \
        if (const scope<threads> team = {g.lane & ((threads)-1)}; true)
#define THEN_FOLD(g, op, variable) \
    for (bool due = true; due; due = false, variable = fold_across<op_##op, __LINE__>(g, variable))
#define FOLD(g, op, variable, i, n) THEN_FOLD(g, op, variable) EACH(g, i, n)
#define FOLD_UPTO(g, op, variable, i, n, limit) THEN_FOLD(g, op, variable) UPTO(g, i, n, limit)
#define PRIVATE(g, T, name, capacity) T name[TURNS(g, capacity)]
#define MINE(name, i) name[turn]
#define COUNT_ONE(pointer) atomicAdd(pointer, 1)
#define SYNC(g) (g.width > 32 ? __syncthreads() : WAVE_BARRIER())

#endif
