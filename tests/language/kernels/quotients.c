#include "quotients.h"

#include <hipar/kernel.h>

HP_KERNEL(divide_integers, HP_GROUP(g, 64), HP_OUT(int64_t, out), HP_IN(int, a), HP_IN(int, b))
{
    hp_for_each(g, i, hp_group_extent(g, 0)) {
        const int64_t n = hp_group_first(g, 0) + i;
        divide_each_way(out + QUOTIENTS * n, a[n], b[n]);
    }
}

HP_KERNEL(multiply_indices, HP_RANGE(x, y), HP_OUT_ARRAY(int64_t, out), HP_VALUE(int, n))
{
    hp_at(out, x, y) = y * n + (x + n) % 7;
}

HP_KERNEL(choose_by_quotient, HP_RANGE(i), HP_OUT(int, out), HP_IN(int, a), HP_IN(int, b))
{
    out[i] = (i % 2 ? b : a)[i / 2];
}
