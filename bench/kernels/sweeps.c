/* Thomas's algorithm for each line of a cube, along x and along z. */
#include <hipar/kernel.h>

#define SYSTEM \
    HP_OUT_ARRAY(double, u), HP_OUT_ARRAY(double, ratio), HP_IN_ARRAY(double, lower), HP_IN_ARRAY(double, diagonal), \
        HP_IN_ARRAY(double, upper), HP_IN_ARRAY(double, side)

HP_KERNEL(eliminate_x, HP_RANGE(x, y, z), HP_UPWARDS(x), SYSTEM)
{
    const double last_ratio = x > 0 ? hp_at(ratio, x - 1, y, z) : 0, last = x > 0 ? hp_at(u, x - 1, y, z) : 0;
    const double scale = 1 / (hp_at(diagonal, x, y, z) - hp_at(lower, x, y, z) * last_ratio);
    hp_at(ratio, x, y, z) = hp_at(upper, x, y, z) * scale;
    hp_at(u, x, y, z) = (hp_at(side, x, y, z) - hp_at(lower, x, y, z) * last) * scale;
}

HP_KERNEL(substitute_x, HP_RANGE(x, y, z), HP_DOWNWARDS(x), HP_INOUT_ARRAY(double, u), HP_IN_ARRAY(double, ratio))
{
    hp_at(u, x, y, z) -= hp_at(ratio, x, y, z) * hp_at(u, x + 1, y, z);
}

HP_KERNEL(eliminate_z, HP_RANGE(x, y, z), HP_UPWARDS(z), SYSTEM)
{
    const double last_ratio = z > 0 ? hp_at(ratio, x, y, z - 1) : 0, last = z > 0 ? hp_at(u, x, y, z - 1) : 0;
    const double scale = 1 / (hp_at(diagonal, x, y, z) - hp_at(lower, x, y, z) * last_ratio);
    hp_at(ratio, x, y, z) = hp_at(upper, x, y, z) * scale;
    hp_at(u, x, y, z) = (hp_at(side, x, y, z) - hp_at(lower, x, y, z) * last) * scale;
}

HP_KERNEL(substitute_z, HP_RANGE(x, y, z), HP_DOWNWARDS(z), HP_INOUT_ARRAY(double, u), HP_IN_ARRAY(double, ratio))
{
    hp_at(u, x, y, z) -= hp_at(ratio, x, y, z) * hp_at(u, x, y, z + 1);
}
