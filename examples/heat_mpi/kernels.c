#include <hipar/kernel.h>

/* `from` is one cell larger than `to` on every side. */
HP_KERNEL(advance, HP_RANGE(x, y, z), HP_IN_ARRAY(double, from), HP_OUT_ARRAY(double, to), HP_VALUE(double, rate))
{
    const double along_x = hp_at(from, x, y + 1, z + 1) + hp_at(from, x + 2, y + 1, z + 1);
    const double along_y = hp_at(from, x + 1, y, z + 1) + hp_at(from, x + 1, y + 2, z + 1);
    const double along_z = hp_at(from, x + 1, y + 1, z) + hp_at(from, x + 1, y + 1, z + 2);
    hp_at(to, x, y, z) = (1 - 6 * rate) * hp_at(from, x + 1, y + 1, z + 1) + rate * (along_x + along_y + along_z);
}
