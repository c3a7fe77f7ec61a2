#include "kernels.h"

#include <hipar/kernel.h>

HP_KERNEL(add, HP_RANGE(i), HP_INOUT(int, data), HP_VALUE(int, amount))
{
    data[i] += amount;
}

HP_KERNEL(mix, HP_RANGE(i), HP_INOUT(unsigned, to), HP_IN(unsigned, from), HP_VALUE(unsigned, salt))
{
    to[i] = to[i] * 31U + from[i] + salt;
}

HP_KERNEL(add_aliased, HP_RANGE(i), HP_OUT_ALIASED(int, to), HP_IN_ALIASED(int, from))
{
    to[i] = from[i] + 1;
}

HP_KERNEL(total, HP_RANGE(i), HP_IN(int, data), HP_REDUCE(hp_sum, int, sum))
{
    hp_part(sum) += data[i];
}

HP_KERNEL(summarise, HP_RANGE(i), HP_IN(int, data), HP_REDUCE(hp_min, int, least), HP_REDUCE(hp_sum, double, halves))
{
    hp_assert(data[i] >= 0);
    hp_part(least) = hp_min(hp_part(least), data[i]);
    hp_part(halves) += 0.5 * data[i];
}

HP_KERNEL(add_to_box, HP_RANGE(x, y, z), HP_INOUT_ARRAY(int, box), HP_VALUE(int, amount))
{
    hp_at(box, x, y, z) += amount;
}

HP_KERNEL(echo, HP_GROUP(g, 1), HP_OUT(double, out), HP_VALUE(int8_t, tiny), HP_VALUE(uint16_t, small),
          HP_VALUE(float, real), HP_VALUE(size_t, n), HP_VALUE(bool, flag))
{
    hp_once(g) {
        out[0] = tiny;
        out[1] = small;
        out[2] = real;
        out[3] = (double)n;
        out[4] = flag;
    }
}

HP_KERNEL(store_through, HP_GROUP(g, 1), HP_VALUE(indirect, where))
{
    hp_once(g)
        *where.target = (int)(where.tag * where.scale);
}

HP_KERNEL(count_ones, HP_GROUP(g, 96), HP_OUT(int, out), HP_LOCAL(char, tile), HP_VALUE(int, n))
{
    hp_local int sums[96];
    hp_for_each(g, i, n)
        tile[i] = 1;
    hp_for_items(g, it) {
        sums[it.x] = 0;
        for (int i = it.x; i < n; i += 96)
            sums[it.x] += tile[i];
    }
    hp_once(g) {
        int sum = 0;
        for (int i = 0; i < 96; i++)
            sum += sums[i];
        out[hp_group_id(g, 0)] = sum;
    }
}

/* One group in every `stride` reports in, so that a huge grid needs little memory. */
HP_KERNEL(report_groups, HP_GROUP(g), HP_OUT(int, out), HP_VALUE(int64_t, stride))
{
    const int64_t id =
        hp_group_id(g, 0) + hp_group_count(g, 0) * (hp_group_id(g, 1) + hp_group_count(g, 1) * hp_group_id(g, 2));
    hp_once(g) {
        if (id % stride == 0)
            out[id / stride] = hp_group_items(g);
    }
}

HP_KERNEL(slow_fill, HP_RANGE(i), HP_OUT(unsigned, out), HP_VALUE(unsigned, value), HP_VALUE(int, rounds))
{
    unsigned odd = 2 * (unsigned)i + 1;
    for (int round = 0; round < rounds; round++)
        odd = odd * odd + 2;
    out[i] = odd ? value : 0;
}

HP_KERNEL(demand_positive, HP_RANGE(i), HP_IN(int, data))
{
    hp_assert(data[i] > 0);
}

HP_KERNEL(row_sums, HP_SEGMENTS(row, int), HP_IN(int, values), HP_OUT(int, sums), HP_SEGMENT_REDUCE(hp_sum, int, sum))
{
    hp_each_entry(k)
        hp_part(sum) += values[k];
    hp_each_segment()
        sums[row] = hp_part(sum);
}

HP_KERNEL(fill_first_five, HP_RANGE(i), HP_OUT(int, out))
{
    if (hp_assert(i < 5))
        out[i] = 1;
}

HP_KERNEL(mark_entries, HP_SEGMENTS(row, int), HP_OUT(int, marks))
{
    hp_each_entry(k)
        marks[k] = 1;
}

HP_KERNEL(count_by_parity, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, bins))
{
    hp_reduce_at(bins, i % 2, 1);
}

HP_KERNEL(combine, HP_RANGE(x, y), HP_OUT_ARRAY_ALIASED(int, to), HP_IN_ARRAY_ALIASED(int, a),
          HP_IN_ARRAY_ALIASED(int, b))
{
    hp_at(to, x, y) = 1;
    hp_at(to, x, y) += 2 * hp_at(a, x, y) + hp_at(b, x, y);
}

HP_KERNEL(run_along, HP_RANGE(x, y), HP_UPWARDS(x), HP_INOUT_ARRAY_ALIASED(int, to), HP_IN_ARRAY_ALIASED(int, from))
{
    hp_at(to, x, y) += hp_at(from, x - 1, y);
}
