#include <hipar/kernel.h>

/* ---- dot.c ---- */

HP_KERNEL(dot, HP_RANGE(i), HP_IN(double, x), HP_IN(double, y), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += x[i] * y[i];
}

/* ---- histogram.c ---- */

HP_KERNEL(count_bytes, HP_RANGE(i), HP_IN(uint8_t, bytes), HP_REDUCE_ARRAY(hp_sum, unsigned, bins))
{
    hp_reduce_at(bins, bytes[i], 1);
}

/* ---- compaction.c ---- */

HP_KERNEL(keep_positive, HP_RANGE(i), HP_IN(float, values), HP_SELECT(float, kept, count))
{
    if (values[i] > 0)
        hp_keep(kept) = values[i];
}
