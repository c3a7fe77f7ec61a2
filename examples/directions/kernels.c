/* Half a step is explicit along one axis, and implicit along the other. The implicit part is a tridiagonal system for
 * each line: a sweep upwards eliminates, and one downwards substitutes. All lines share a matrix, whose pivots have the
 * inverses in `scale`. The walls around both fields are zero. */
#include <hipar/kernel.h>

HP_KERNEL(eliminate_x, HP_RANGE(x, y), HP_UPWARDS(x), HP_INOUT_ARRAY(double, to), HP_IN_ARRAY(double, from),
          HP_IN(double, scale), HP_VALUE(double, rate))
{
    const double side = (1 - 2 * rate) * hp_at(from, x, y) + rate * (hp_at(from, x, y - 1) + hp_at(from, x, y + 1));
    hp_at(to, x, y) = (side + rate * hp_at(to, x - 1, y)) * scale[x];
}

HP_KERNEL(substitute_x, HP_RANGE(x, y), HP_DOWNWARDS(x), HP_INOUT_ARRAY(double, u), HP_IN(double, scale),
          HP_VALUE(double, rate))
{
    hp_at(u, x, y) += rate * scale[x] * hp_at(u, x + 1, y);
}

HP_KERNEL(eliminate_y, HP_RANGE(x, y), HP_UPWARDS(y), HP_INOUT_ARRAY(double, to), HP_IN_ARRAY(double, from),
          HP_IN(double, scale), HP_VALUE(double, rate))
{
    const double side = (1 - 2 * rate) * hp_at(from, x, y) + rate * (hp_at(from, x - 1, y) + hp_at(from, x + 1, y));
    hp_at(to, x, y) = (side + rate * hp_at(to, x, y - 1)) * scale[y];
}

HP_KERNEL(substitute_y, HP_RANGE(x, y), HP_DOWNWARDS(y), HP_INOUT_ARRAY(double, u), HP_IN(double, scale),
          HP_VALUE(double, rate))
{
    hp_at(u, x, y) += rate * scale[y] * hp_at(u, x, y + 1);
}
