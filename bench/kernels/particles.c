/* First drafts that select, and that reduce into an array. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(select_even, HP_RANGE(i), HP_SELECT(int, kept, count), HP_IN(int, in))
{
    if (in[i] % 2 == 0)
        hp_keep(kept) = in[i];
}

HP_KERNEL(bins, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, unsigned, counts), HP_IN(uint8_t, in))
{
    hp_reduce_at(counts, in[i], 1);
}

HP_KERNEL(deposit, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, double, grid), HP_IN(particle, particles))
{
    const particle p = particles[i];
    const int x = (int)p.x, y = (int)p.y, z = (int)p.z;
    for (int c = 0; c < 8; c++)
        hp_reduce_at(grid, x + c % 2, y + c / 2 % 2, z + c / 4, CORNER_WEIGHT(c, p.x - x, p.y - y, p.z - z));
}
