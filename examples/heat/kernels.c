#include <hipar/kernel.h>

HP_KERNEL(diffuse, HP_RANGE(x, y, z), HP_IN_ARRAY(double, from), HP_OUT_ARRAY(double, to), HP_VALUE(double, rate))
{
    const double here = hp_at(from, x, y, z);
    const double around = hp_at(from, x - 1, y, z) + hp_at(from, x + 1, y, z) + hp_at(from, x, y - 1, z) +
                          hp_at(from, x, y + 1, z) + hp_at(from, x, y, z - 1) + hp_at(from, x, y, z + 1);
    hp_at(to, x, y, z) = here + rate * (around - 6 * here);
}
