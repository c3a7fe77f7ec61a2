/* Electrons on a periodic line, among fixed ions. Time is in units of 1 / the plasma frequency. */
#ifndef PLASMA_H
#define PLASMA_H

#include <hipar/shared.h>

typedef struct electron {
    double x, v; /* in cells */
} electron;

enum { CELLS = 64, PIXELS = 256 };

/* Two cold beams at +-SPEED make the wave with k SPEED = sqrt(3/8) grow fastest, at a rate of sqrt(1/8). */
#define WAVE_NUMBER (2 * 3.141592653589793 / CELLS)
#define SPEED (0.6123724356957945 / WAVE_NUMBER)
#define GROWTH 0.3535533905932738

HP_DECLARE_KERNEL(start, HP_RANGE(i), HP_OUT(electron, electrons), HP_VALUE(int64_t, count));
HP_DECLARE_KERNEL(deposit, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, double, density), HP_IN(electron, electrons),
                  HP_VALUE(double, weight));
HP_DECLARE_KERNEL(solve, HP_RANGE(node), HP_OUT(double, field), HP_IN(double, density),
                  HP_REDUCE(hp_sum, double, energy));
HP_DECLARE_KERNEL(push, HP_RANGE(i), HP_INOUT(electron, electrons), HP_OUT(int, cells), HP_IN(double, field),
                  HP_VALUE(double, step));
HP_DECLARE_KERNEL(find_current, HP_SEGMENTS(cell, int), HP_SEGMENT_REDUCE(hp_sum, double, sum), HP_OUT(double, current),
                  HP_IN(int, order), HP_IN(electron, electrons));
HP_DECLARE_KERNEL(keep_slow, HP_RANGE(i), HP_SELECT(electron, slow, count), HP_IN(electron, electrons));
HP_DECLARE_KERNEL(draw, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, picture), HP_IN(electron, electrons));

#endif
