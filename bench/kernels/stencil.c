/* A 7-point stencil as a first draft has it. The rows that compile at run time read this file. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(nest_star7, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u))
{
    hp_at(out, x, y, z) = STENCIL_CENTRE * hp_at(u, x, y, z) +
                          STENCIL_SIDE * (hp_at(u, x - 1, y, z) + hp_at(u, x + 1, y, z) + hp_at(u, x, y - 1, z) +
                                          hp_at(u, x, y + 1, z) + hp_at(u, x, y, z - 1) + hp_at(u, x, y, z + 1));
}
