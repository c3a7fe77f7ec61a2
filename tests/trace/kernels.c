#include <hipar/kernel.h>

HP_KERNEL(axpy, HP_RANGE(i), HP_VALUE(float, a), HP_IN(float, x), HP_INOUT(float, y))
{
    y[i] += a * x[i];
}

HP_KERNEL(total, HP_RANGE(i), HP_IN(float, x), HP_REDUCE(hp_sum, float, sum))
{
    hp_part(sum) += x[i];
}

HP_KERNEL(reverse, HP_GROUP(g, 64), HP_INOUT(float, x), HP_LOCAL(float, tile))
{
    hp_for_items(g, it)
        tile[it.x] = x[it.x];
    hp_for_items(g, it)
        x[it.x] = tile[63 - it.x];
}
