/* Correct kernels, which the tests launch wrongly and then rightly. */
#include "kernels.h"

#include <hipar/kernel.h>

/* The tests in this and in number_cells hide their reach from the launch, so that the device sees the fault. */
HP_KERNEL(add_one, HP_RANGE(i), HP_IN(int, in), HP_OUT(int, out))
{
    if (i >= 0)
        out[i] = in[i] + 1;
}

HP_KERNEL(add_one_aliased, HP_RANGE(i), HP_IN_ALIASED(int, in), HP_OUT_ALIASED(int, out))
{
    if (i < 1000) /* or else the launch would see a race before the check device does */
        out[i] = in[i] + 1;
}

HP_KERNEL(add_one_indirectly, HP_RANGE(i), HP_VALUE(two_arrays, arrays))
{
    arrays.to[i] = arrays.from[i] + 1;
}

HP_KERNEL(number_cells, HP_RANGE(x, y), HP_OUT_ARRAY(int, field))
{
    if (x >= 0)
        hp_at(field, x, y) = (int)(x + y);
}

HP_KERNEL(reverse, HP_GROUP(g), HP_INOUT(int, values), HP_LOCAL(int, tile), HP_VALUE(int, count))
{
    hp_for_each(g, i, count)
        tile[i] = values[i];
    hp_for_each(g, i, count)
        values[i] = tile[count - 1 - i];
}

HP_KERNEL(last_of_local, HP_GROUP(g, 4, 2, 2), HP_OUT(int, out), HP_LOCAL(short, cells), HP_VALUE(int, written))
{
    hp_for_each(g, i, written)
        cells[i] = (short)i;
    hp_once(g)
        out[0] = cells[9];
}

HP_KERNEL(count_groups, HP_GROUP(g, 8), HP_IN(int, places), HP_OUT(int, marks), HP_REDUCE(hp_sum, int, count))
{
    hp_local int one;
    hp_once(g)
        marks[places[hp_group_id(g, 0)]] = one = 1;
    hp_for_items_nowait(g, it)
        hp_part(count) += it.x == 5 ? one : 0; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
}

HP_KERNEL(use_static_local, HP_GROUP(g, 64), HP_OUT(int, out), HP_LOCAL(uint8_t, extra))
{
    hp_local int cells[10000];
    hp_once(g) {
        cells[9999] = extra[0] = 1;
        out[0] = cells[9999] + extra[0];
    }
}

HP_KERNEL(sum_gathered, HP_RANGE(i), HP_IN(int, places), HP_IN(int, in), HP_REDUCE(hp_sum, int, sum))
{
    hp_part(sum) += in[places[i]];
}

HP_KERNEL(running_sums, HP_RANGE(i), HP_IN(int, in), HP_INCLUSIVE_SCAN(hp_sum, int, sums))
{
    hp_part(sums) += in[i];
}

HP_KERNEL(sum_rows, HP_SEGMENTS(row, int), HP_SEGMENT_REDUCE(hp_sum, int, sum), HP_IN(int, in), HP_OUT(int, out))
{
    hp_each_entry(k)
        hp_part(sum) += in[k];
    hp_each_segment()
        out[row] = hp_part(sum);
}

HP_KERNEL(label_entries, HP_SEGMENTS(row, int), HP_OUT(int, out))
{
    hp_each_entry(k)
        out[k] = row;
}

HP_KERNEL(take_row_below, HP_RANGE(x, y), HP_INOUT_ARRAY(int, field))
{
    if (x > -100)
        hp_at(field, x, y) = hp_at(field, x, y - 1);
}
