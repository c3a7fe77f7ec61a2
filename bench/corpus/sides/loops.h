/* The bodies as OpenMP loops in their natural order, with simd. A thread takes a whole group. */
#ifndef BENCH_CORPUS_LOOPS_H
#define BENCH_CORPUS_LOOPS_H

#include "../../baselines/baseline.h"
#include "serial.h"

#define SIMD(clause) PRAGMA(omp simd clause)
#define ALONG(i) for (int i = 0; i < n##i; i++)
#define LOOPS_1(clause) PRAGMA(omp for simd nowait clause) ALONG(x)
#define LOOPS_2(clause) PRAGMA(omp for nowait clause) ALONG(y) SIMD(clause) ALONG(x)
#define LOOPS_3(clause) PRAGMA(omp for collapse(2) nowait clause) ALONG(z) ALONG(y) SIMD(clause) ALONG(x)
#define LOOPS_4(clause) PRAGMA(omp for collapse(3) nowait clause) ALONG(w) ALONG(z) ALONG(y) SIMD(clause) ALONG(x)
#define LOOPS_5(clause) \
    PRAGMA(omp for collapse(4) nowait clause) ALONG(v) ALONG(w) ALONG(z) ALONG(y) SIMD(clause) ALONG(x)

#define TAKEN(left, name, ...) name##_ = end[-(left)]
#define GIVEN_NUMBER(T, name, ...) name##_.as_##T
#define GIVEN_POINTER(T, name, ...) name##_.pointer

/* Each thread has its own copy of the arguments, which no store can change. */
#define TAKE(...) \
    const corpus_call *const given = call->state; \
    const corpus_word *const end = given->words + LENGTH(__VA_ARGS__); \
    const int nx = given->n[0], ny = given->n[1], nz = given->n[2], nw = given->n[3], nv = given->n[4]; \
    const corpus_word ARGUMENTS(TAKEN, __VA_ARGS__)

#define NEST(name, axes, sizing, ...) \
    NEST_BODY(name, axes, void, __VA_ARGS__); \
    BASELINE(name) \
    { \
        PRAGMA(omp parallel) \
        { \
            TAKE(__VA_ARGS__); \
            LOOPS_##axes() body_##name(INDICES_##axes(), ARGUMENTS(GIVEN, __VA_ARGS__)); \
        } \
        return NULL; \
    } \
    NEST_BODY(name, axes, void, __VA_ARGS__)

#define FOLDED_sum(a, b) ((a) + (b))
#define FOLDED_max hp_max
#define REDUCTION(name, axes, sizing, op, T, ...) \
    NEST_BODY(name, axes, T, __VA_ARGS__); \
    BASELINE(name) \
    { \
        T whole = 0; \
        PRAGMA(omp parallel) \
        { \
            TAKE(__VA_ARGS__); \
            LOOPS_##axes(CLAUSE_##op(whole)) \
            { \
                const T part = body_##name(INDICES_##axes(), ARGUMENTS(GIVEN, __VA_ARGS__)); \
                whole = FOLDED_##op(whole, part); \
            } \
        } \
        *(T *)((const corpus_call *)call->state)->words[LENGTH(__VA_ARGS__)].pointer = whole; \
        return NULL; \
    } \
    NEST_BODY(name, axes, T, __VA_ARGS__)

#define GROUP(name, axes, sizing, items, cover_x, cover_y, ...) \
    GROUP_BODY(name, int, __VA_ARGS__); \
    BASELINE(name) \
    { \
        PRAGMA(omp parallel) \
        { \
            TAKE(__VA_ARGS__); \
            PRAGMA(omp for collapse(2) nowait) \
            for (int top = 0; top < ny; top += (cover_y)) \
                for (int left = 0; left < nx; left += (cover_x)) \
                    body_##name(0, left, top, hp_min(nx - left, cover_x), hp_min(ny - top, cover_y), \
                                ARGUMENTS(GIVEN, __VA_ARGS__)); \
        } \
        return NULL; \
    } \
    GROUP_BODY(name, int, __VA_ARGS__)

#endif
