#include <hipar/kernel.h>

/* The indices are Fortran's own. */
HP_KERNEL(relax, HP_RANGE(i, j), HP_OUT_ARRAY(double, next), HP_IN_ARRAY(double, u), HP_REDUCE(hp_max, double, change))
{
    const double mean = (hp_at(u, i - 1, j) + hp_at(u, i + 1, j) + hp_at(u, i, j - 1) + hp_at(u, i, j + 1)) / 4;
    hp_at(next, i, j) = mean;
    hp_part(change) = hp_max(hp_part(change), hp_abs(mean - hp_at(u, i, j)));
}
