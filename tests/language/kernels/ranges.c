/* Elementwise kernels, and reductions and scans over a whole launch. */
#include <hipar/kernel.h>

#include "ranges.h"

HP_KERNEL(add_with_hints, HP_RANGE(i), HP_IN(uint32_t, a, HP_STREAMING), HP_IN(uint8_t, b, HP_REUSED),
          HP_INOUT(uint32_t, sums, HP_LOW_LATENCY), HP_OUT(uint16_t, lows, HP_STREAMING))
{
    sums[i] += a[i] + b[i];
    if (a[i] % 2)
        return;
    lows[i] = (uint16_t)a[i];
}

HP_KERNEL(add_aliased, HP_RANGE(i), HP_IN_ALIASED(uint32_t, a), HP_OUT_ALIASED(uint32_t, b),
          HP_INOUT_ALIASED(uint32_t, c))
{
    b[i] = a[i] + 1;
    c[i] += a[i];
}

HP_KERNEL(mark_plane, HP_RANGE(x, y), HP_INOUT_ARRAY(uint32_t, cells))
{
    hp_at(cells, x, y) += noise(x) + 3 * noise(y) + 5 * noise(0);
}

HP_KERNEL(mark_volume, HP_RANGE(x, y, z), HP_INOUT_ARRAY(uint32_t, cells))
{
    hp_at(cells, x, y, z) += noise(x) + 3 * noise(y) + 5 * noise(z);
}

/* ---- Reductions ---- */

#define EVERY_REDUCTION \
    HP_REDUCE(hp_sum, int64_t, sum), HP_REDUCE(hp_min, float, low), HP_REDUCE(hp_argmax, hp_indexed_int, highest), \
        HP_REDUCE(hp_sum, uint8_t, count), HP_REDUCE(merge, record, merged, no_record())

#define FOLD_ELEMENT(i) \
    hp_part(sum) += values[i]; \
    hp_part(low) = hp_min(hp_part(low), (float)values[i]); \
    hp_part(highest) = hp_argmax(hp_part(highest), hp_indexed(values[i], i)); \
    hp_part(count) += 1; \
    hp_part(merged) = merge(hp_part(merged), record_of(values[i]))

HP_KERNEL(reduce_line, HP_RANGE(i), HP_IN_ARRAY(int, values), EVERY_REDUCTION)
{
    FOLD_ELEMENT(i);
}

HP_KERNEL(reduce_volume, HP_RANGE(x, y, z), HP_IN_ARRAY(int, values), EVERY_REDUCTION)
{
    const int64_t i = (z * hp_array_shape(values).ny + y) * hp_array_shape(values).nx + x;
    FOLD_ELEMENT(i);
}

/* A worker takes several groups in turn, so each group's use of local memory must end before the next one's starts. */
HP_KERNEL(reduce_by_groups, HP_GROUP(g), HP_COVERS(50, 3), HP_IN_ARRAY(int, values), EVERY_REDUCTION)
{
    hp_local int64_t places[150];
    const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1);
    const int64_t row = hp_group_id(g, 2) * hp_launch_extent(g, 1) + hp_group_first(g, 1);
    hp_for_each_2d(g, x, y, nx, ny)
        places[y * nx + x] = (row + y) * hp_launch_extent(g, 0) + hp_group_first(g, 0) + x;
    hp_for_each_nowait(g, slot, nx * ny) {
        const int64_t i = places[nx * ny - 1 - slot];
        FOLD_ELEMENT(i);
    }
}

HP_KERNEL(sum_doubles, HP_RANGE(i), HP_IN(double, values), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += values[i];
}

HP_KERNEL(sum_indices, HP_RANGE(i), HP_REDUCE(hp_sum, uint64_t, sum))
{
    hp_part(sum) += (uint64_t)i;
}

/* ---- Scans ---- */

HP_KERNEL(scan_in_place, HP_RANGE(i), HP_INCLUSIVE_SCAN(hp_sum, uint32_t, values))
{
    hp_part(values) += values[i];
}

HP_KERNEL(scan_twice, HP_RANGE(x, y), HP_VALUE(int64_t, nx), HP_EXCLUSIVE_SCAN(compose, affine, maps, same_map()),
          HP_INCLUSIVE_SCAN(hp_max, int16_t, highs), HP_INOUT(uint8_t, visits))
{
    const int64_t i = y * nx + x;
    visits[i]++;
    if (i % 7 == 3)
        return;
    hp_part(maps) = compose(hp_part(maps), map_at(i));
    hp_part(highs) = (int16_t)hp_max(hp_part(highs), (int16_t)(i / 64 % 30000 - noise(i) % 1000));
}

HP_KERNEL(scan_bytes, HP_RANGE(i), HP_EXCLUSIVE_SCAN(hp_sum, uint8_t, values))
{
    hp_part(values) += values[i];
}

HP_KERNEL(scan_doubles, HP_RANGE(i), HP_IN(double, values), HP_INCLUSIVE_SCAN(hp_sum, double, sums))
{
    hp_part(sums) += values[i];
}

HP_FUNCTION eight_maps eight_same_maps(void)
{
    eight_maps same;
    for (int i = 0; i < 8; i++)
        same.maps[i] = same_map();
    return same;
}

HP_FUNCTION eight_maps compose_eight(eight_maps first, eight_maps second)
{
    for (int i = 0; i < 8; i++)
        first.maps[i] = compose(first.maps[i], second.maps[i]);
    return first;
}

HP_KERNEL(scan_widest, HP_RANGE(i), HP_INCLUSIVE_SCAN(compose_eight, eight_maps, values, eight_same_maps()))
{
    hp_part(values) = compose_eight(hp_part(values), values[i]);
}
