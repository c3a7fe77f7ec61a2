#include <hipar/kernel.h>

/* ---- dot.c ---- */

HP_KERNEL(dot, HP_RANGE(i), HP_IN(double, x), HP_IN(double, y), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += x[i] * y[i];
}

/* ---- histogram.c ---- */

enum { BINS = 256, SHARE = 65536 };

/* Each group counts its share in local memory, and then adds to each global bin once. */
HP_KERNEL(count_bytes, HP_GROUP(g, 256), HP_COVERS(SHARE), HP_IN(uint8_t, bytes), HP_INOUT(unsigned, bins))
{
    hp_local unsigned counts[BINS];
    const int64_t first = hp_group_first(g, 0);

    hp_for_each(g, bin, BINS)
        counts[bin] = 0;
    hp_for_each(g, i, hp_group_extent(g, 0))
        hp_atomic_add(&counts[bytes[first + i]], 1, HP_SCOPE_GROUP);
    hp_for_each(g, bin, BINS)
        hp_atomic_add(&bins[bin], counts[bin]);
}

/* ---- compaction.c ---- */

HP_FUNCTION bool is_kept(float value)
{
    return value > 0;
}

/* places[i] is how many values before i are kept. */
HP_KERNEL(find_places, HP_RANGE(i), HP_IN(float, values), HP_EXCLUSIVE_SCAN(hp_sum, int, places))
{
    hp_part(places) += is_kept(values[i]);
}

HP_KERNEL(move_kept, HP_RANGE(i), HP_IN(float, values), HP_IN(int, places), HP_OUT(float, kept),
          HP_REDUCE(hp_sum, int, count))
{
    if (is_kept(values[i])) {
        kept[places[i]] = values[i];
        hp_part(count) += 1;
    }
}
