/* The source of the stored object and modules: a kernel of each form, and an argument of each kind. */
#include <hipar/kernel.h>

HP_KERNEL(reverse_rows, HP_GROUP(g), HP_INOUT_ARRAY(int, rows), HP_LOCAL(int, row), HP_VALUE(short, factor))
{
    const int n = (int)hp_array_shape(rows).nx;
    hp_for_each(g, i, n)
        row[i] = hp_at(rows, i, hp_group_id(g, 0));
    hp_for_each(g, i, n)
        hp_at(rows, i, hp_group_id(g, 0)) = factor * row[n - 1 - i];
}

HP_KERNEL(add_up, HP_RANGE(i), HP_IN(int, values), HP_REDUCE(hp_sum, int, total))
{
    if (hp_assert(values[i] >= 0))
        hp_part(total) += values[i];
}

HP_KERNEL(count_up, HP_RANGE(i), HP_INCLUSIVE_SCAN(hp_sum, int, counts))
{
    hp_part(counts) += 1;
}

HP_KERNEL(measure, HP_SEGMENTS(s, int), HP_OUT(int, lengths), HP_SEGMENT_REDUCE(hp_sum, int, length))
{
    hp_each_entry(k)
        hp_part(length) += 1;
    hp_each_segment()
        lengths[s] = hp_part(length);
}

HP_KERNEL(increment, HP_GROUP(g), HP_INOUT(int, cells))
{
    hp_for_each(g, i, hp_group_extent(g, 0))
        cells[hp_group_first(g, 0) + i] += 1;
}
