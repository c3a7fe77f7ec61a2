/* What a body means in plain C. */
#ifndef BENCH_CORPUS_SERIAL_H
#define BENCH_CORPUS_SERIAL_H

#include "by_hand.h"

typedef int position;
typedef int64_t pitch;

#define HP_FUNCTION static inline __attribute__((always_inline, unused))
#define HP_TABLE static const
#define hp_local
#define SHORT_LOOP PRAGMA(GCC unroll 16)

#define REAL(function, x) _Generic((x), float : function##f, default : function)
#define hp_min(a, b) ((a) < (b) ? (a) : (b))
#define hp_max(a, b) ((a) > (b) ? (a) : (b))
#define hp_abs(x) REAL(fabs, x)(x)
#define hp_sqrt(x) REAL(sqrt, x)(x)
#define hp_exp(x) REAL(exp, x)(x)
#define hp_log(x) REAL(log, x)(x)
#define hp_pow(x, y) REAL(pow, x)(x, y)
#define hp_sin(x) REAL(sin, x)(x)
#define hp_cos(x) REAL(cos, x)(x)
#define hp_tanh(x) REAL(tanh, x)(x)

/* The includer defines SIMD(clause). */
#define CLAUSE_sum(variable) reduction(+ : variable)
#define CLAUSE_max(variable) reduction(max : variable)
#define EACH_IN_TURN(g, i, n) for (int i = 0; i < (n); i++)
#define EACH(g, i, n) SIMD() EACH_IN_TURN(g, i, n)
#define ALL EACH
#define UPTO(g, i, n, limit) EACH(g, i, n)
#define ALL_2D(g, x, y, nx, ny) \
    EACH_IN_TURN(g, y, ny) \
        EACH(g, x, nx)
#define UPTO_2D(g, x, y, nx, ny, limit_x, limit_y) ALL_2D(g, x, y, nx, ny)
#define ONCE(g)
#define TEAMS(team, width, index, n) EACH_IN_TURN(g, index, n)
#define FOLD(g, op, variable, i, n) SIMD(CLAUSE_##op(variable)) EACH_IN_TURN(g, i, n)
#define FOLD_UPTO(g, op, variable, i, n, limit) FOLD(g, op, variable, i, n)
#define PRIVATE(g, T, name, capacity) T name[capacity]
#define MINE(name, i) name[i]
#define COUNT_ONE(pointer) ++*(pointer)
#define SYNC(g) (void)0

#endif
