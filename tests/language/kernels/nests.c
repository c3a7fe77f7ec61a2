/* Loop nests of each rank and size of element. Those of several axes read the cell before their own. */
#define HP_ALL_MAPPINGS
#include "nests.h"

#include <hipar/kernel.h>

HP_KERNEL(visit_1_8, HP_RANGE(x), HP_INOUT_ARRAY(uint8_t, out), HP_IN_ARRAY(uint8_t, in))
{
    hp_at(out, x) += (uint8_t)(hp_at(in, x) + CELL_CODE(x, 0, 0, 0, 0, 0));
}

HP_KERNEL(visit_1_64, HP_RANGE(x), HP_INOUT_ARRAY(uint64_t, out), HP_IN_ARRAY(uint64_t, in))
{
    hp_at(out, x) += (uint64_t)(hp_at(in, x) + CELL_CODE(x, 0, 0, 0, 0, 0));
}

HP_KERNEL(visit_2_16, HP_RANGE(x, y), HP_INOUT_ARRAY(uint16_t, out), HP_IN_ARRAY(uint16_t, in))
{
    hp_at(out, x, y) += (uint16_t)(hp_at(in, x - 1, y) + CELL_CODE(x, y, 0, 0, 0, 0));
}

HP_KERNEL(visit_2_32, HP_RANGE(x, y), HP_INOUT_ARRAY(uint32_t, out), HP_IN_ARRAY(uint32_t, in))
{
    hp_at(out, x, y) += (uint32_t)(hp_at(in, x - 1, y) + CELL_CODE(x, y, 0, 0, 0, 0));
}

HP_KERNEL(visit_3_8, HP_RANGE(x, y, z), HP_INOUT_ARRAY(uint8_t, out), HP_IN_ARRAY(uint8_t, in))
{
    hp_at(out, x, y, z) += (uint8_t)(hp_at(in, x - 1, y, z) + CELL_CODE(x, y, z, 0, 0, 0));
}

HP_KERNEL(visit_3_32, HP_RANGE(x, y, z), HP_INOUT_ARRAY(uint32_t, out), HP_IN_ARRAY(uint32_t, in))
{
    hp_at(out, x, y, z) += (uint32_t)(hp_at(in, x - 1, y, z) + CELL_CODE(x, y, z, 0, 0, 0));
}

HP_KERNEL(visit_4_64, HP_RANGE(x, y, z, a), HP_INOUT_ARRAY(uint64_t, out), HP_IN_ARRAY(uint64_t, in))
{
    hp_at(out, x, y, z, a) += (uint64_t)(hp_at(in, x - 1, y, z, a) + CELL_CODE(x, y, z, a, 0, 0));
}

HP_KERNEL(visit_bulky, HP_RANGE(x, y, z, a), HP_INOUT_ARRAY(uint64_t, out), HP_IN_ARRAY(bulky, in))
{
    hp_at(out, x, y, z, a) += hp_at(in, x).code + CELL_CODE(x, y, z, a, 0, 0);
}

HP_KERNEL(visit_5_32, HP_RANGE(x, y, z, a, b), HP_INOUT_ARRAY(uint32_t, out), HP_IN_ARRAY(uint32_t, in))
{
    hp_at(out, x, y, z, a, b) += (uint32_t)(hp_at(in, x - 1, y, z, a, b) + CELL_CODE(x, y, z, a, b, 0));
}

HP_KERNEL(visit_6_16, HP_RANGE(x, y, z, a, b, c), HP_INOUT_ARRAY(uint16_t, out), HP_IN_ARRAY(uint16_t, in))
{
    hp_at(out, x, y, z, a, b, c) += (uint16_t)(hp_at(in, x - 1, y, z, a, b, c) + CELL_CODE(x, y, z, a, b, c));
}

HP_KERNEL(visit_3_96, HP_RANGE(x, y, z), HP_INOUT_ARRAY(triple, out), HP_IN_ARRAY(triple, in))
{
    hp_at(out, x, y, z).words[0] += (uint32_t)(hp_at(in, x - 1, y, z).words[0] + CELL_CODE(x, y, z, 0, 0, 0));
}

HP_KERNEL(total_1, HP_RANGE(i), HP_REDUCE(hp_sum, int64_t, count), HP_REDUCE(hp_sum, int64_t, sum))
{
    hp_part(count) += 1;
    hp_part(sum) += i;
}

HP_KERNEL(total_3, HP_RANGE(i, j, k), HP_REDUCE(hp_sum, int64_t, count), HP_REDUCE(hp_sum, int64_t, sum))
{
    hp_part(count) += 1;
    hp_part(sum) += i + 10 * j + 100 * k;
}

HP_KERNEL(total_field, HP_RANGE(x, y, z), HP_IN_ARRAY(double, u), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += hp_at(u, x, y, z);
}

HP_KERNEL(running_indices, HP_RANGE(i), HP_INCLUSIVE_SCAN(hp_sum, int, sums))
{
    hp_part(sums) += (int)i;
}

/* Through a tile with a halo, whose cells outside the array are -1. */
HP_KERNEL(shift_by_groups, HP_GROUP(g, 8, 4), HP_OUT_ARRAY(int, out), HP_IN_ARRAY(int, in))
{
    hp_local_tile(int, tile, 9, 4);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1);
    hp_tile_load(g, tile, in, hp_origin(left - 1, top), 0, -1);
    hp_for_each_2d(g, i, j, hp_group_extent(g, 0), hp_group_extent(g, 1))
        hp_at(out, left + i, top + j) = hp_at(tile, i, j);
}

HP_KERNEL(note_launch_first, HP_GROUP(g, 4, 2), HP_OUT_ARRAY(int, out))
{
    hp_for_each_2d(g, i, j, hp_group_extent(g, 0), hp_group_extent(g, 1))
        hp_at(out, hp_group_first(g, 0) + i, hp_group_first(g, 1) + j) =
            (int)(100 * hp_launch_first(g, 1) + hp_launch_first(g, 0));
}

HP_KERNEL(inside_only, HP_RANGE(x, y), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u), HP_VALUE(int64_t, n))
{
    if (x > 0 && x < n - 1 && y > 0 && y < 2)
        hp_at(out, x, y) = hp_at(u, x - 1, y) + hp_at(u, x + 1, y);
}

HP_KERNEL(curved, HP_RANGE(i), HP_OUT(double, out), HP_IN(double, in))
{
    const int k = (int)i;
    out[k] = in[k] > 0 ? hp_exp(in[k]) * hp_sin(in[k]) : hp_log(1 - in[k]) + hp_cos(in[k]);
}
