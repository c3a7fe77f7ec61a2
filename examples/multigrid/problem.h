/* Minus the Laplacian of u is f in the unit cube, and u is zero on its faces. Values lie at the centres of n^3 cells.
 */
#ifndef MULTIGRID_PROBLEM_H
#define MULTIGRID_PROBLEM_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { COARSEST = 4, MOST_LEVELS = 10, CYCLES = 12, SWEEPS = 2, COARSEST_SWEEPS = 16 };

static inline double bump(int64_t i, int n)
{
    const double x = ((double)i + 0.5) / n;
    return x * (1 - x) * exp(x);
}

static inline double bend(int64_t i, int n)
{
    const double x = ((double)i + 0.5) / n;
    return x * (3 + x) * exp(x);
}

static inline double solution(int64_t x, int64_t y, int64_t z, int n)
{
    return bump(x, n) * bump(y, n) * bump(z, n);
}

static inline double source(int64_t x, int64_t y, int64_t z, int n)
{
    return (bend(x, n) * bump(y, n) + bump(x, n) * bend(y, n)) * bump(z, n) + bump(x, n) * bump(y, n) * bend(z, n);
}

static inline bool is_a_size(long n)
{
    return n >= 4L * COARSEST && n < COARSEST << MOST_LEVELS && !(n & (n - 1));
}

/* `rate` is what a cycle leaves of the largest residual, on average. */
typedef struct outcome {
    double rate, error, seconds;
} outcome;

/* Whether cycles converge at a rate that does not depend on the grid, to a solution of second order. */
static inline bool judge(outcome coarse, outcome fine, int n, bool prints)
{
    const double order = log2(coarse.error / fine.error);
    if (prints)
        printf("%d^3 cells: %d cycles in %.4f s, each leaving %.3f of the residual; error %.3e, of order %.2f\n", n,
               CYCLES, fine.seconds, fine.rate, fine.error, order);
    return coarse.rate < 0.4 && fine.rate < 0.4 && order > 1.7 && order < 2.2;
}

#endif
