#include "kernels.h"

#include <hipar/kernel.h>

#define AROUND(u) \
    (hp_at(u, x - 1, y, z) + hp_at(u, x + 1, y, z) + hp_at(u, x, y - 1, z) + hp_at(u, x, y + 1, z) + \
     hp_at(u, x, y, z - 1) + hp_at(u, x, y, z + 1))

/* Jacobi's method, damped by 6/7. */
HP_KERNEL(smooth, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, next), HP_IN_ARRAY(double, u), HP_IN_ARRAY(double, f),
          HP_VALUE(double, h2))
{
    hp_at(next, x, y, z) = (hp_at(u, x, y, z) + AROUND(u) + h2 * hp_at(f, x, y, z)) * (1.0 / 7);
}

HP_KERNEL(residual, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, r), HP_IN_ARRAY(double, u), HP_IN_ARRAY(double, f),
          HP_VALUE(double, h2))
{
    hp_at(r, x, y, z) = hp_at(f, x, y, z) + (AROUND(u) - 6 * hp_at(u, x, y, z)) * (1 / h2);
}

HP_KERNEL(coarsen, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, u), HP_OUT_ARRAY(double, f), HP_IN_ARRAY(double, r))
{
    double sum = 0;
    for (int k = 0; k < 8; k++)
        sum += hp_at(r, 2 * x + k % 2, 2 * y + k / 2 % 2, 2 * z + k / 4);
    hp_at(f, x, y, z) = sum / 8;
    hp_at(u, x, y, z) = 0;
}

/* Interpolates between the eight nearest coarse cells, which may be ghosts at an edge or a corner. */
HP_KERNEL(correct, HP_RANGE(x, y, z), HP_INOUT_ARRAY(double, u), HP_IN_ARRAY(double, e))
{
    const int64_t i = x / 2, j = y / 2, k = z / 2, a = i + x % 2 * 2 - 1, b = j + y % 2 * 2 - 1, c = k + z % 2 * 2 - 1;
    hp_at(u, x, y, z) += (27 * hp_at(e, i, j, k) + 9 * (hp_at(e, a, j, k) + hp_at(e, i, b, k) + hp_at(e, i, j, c)) +
                          3 * (hp_at(e, a, b, k) + hp_at(e, a, j, c) + hp_at(e, i, b, c)) + hp_at(e, a, b, c)) /
                         64;
}

HP_KERNEL(measure, HP_RANGE(x, y, z), HP_IN_ARRAY(double, r), HP_REDUCE(hp_max, double, largest))
{
    hp_part(largest) = hp_max(hp_part(largest), hp_abs(hp_at(r, x, y, z)));
}
