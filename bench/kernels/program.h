/* What the rows for existing C take for a program's own code. Each body is a macro, so that the kernel which calls it
 * and the kernel which holds it do the same work. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <math.h>
#include <stddef.h>

#define SMOOTHED(u, at, n, centre, side) \
    ((centre) * (u)[at] + (side) * ((u)[(at)-1] + (u)[(at) + 1] + (u)[(at) - (n)] + (u)[(at) + (n)]))
#define HEATED(x, gamma, steps, result) \
    for (int step = 0; step < (steps); step++) \
    (result) += exp(-(gamma) * (x)*step) / sqrt(1 + step + (x) * (x))

extern double centre_weight, side_weight, adiabatic_index;
extern int heat_steps;

double smoothed(const double *u, ptrdiff_t at, ptrdiff_t n);
double heated(double x);

typedef struct ten_arrays {
    unsigned *sum;
    const unsigned *a, *b, *c, *d, *e, *f, *g, *h, *i;
} ten_arrays;

#endif
