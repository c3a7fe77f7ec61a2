#include <hipar/kernel.h>

typedef struct pair {
    double scale;
    int shift;
} pair;

HP_KERNEL(number_cells, HP_RANGE(i, j, k), HP_OUT_ARRAY(int, a))
{
    hp_at(a, i, j, k) = (int)(i + 10 * j + 100 * k);
}

HP_KERNEL(negate, HP_RANGE(i, j), HP_INOUT_ARRAY(double, a))
{
    hp_at(a, i, j) = -hp_at(a, i, j);
}

HP_KERNEL(set_byte, HP_RANGE(i, j, k), HP_OUT_ARRAY(int8_t, a), HP_VALUE(int8_t, value))
{
    hp_at(a, i, j, k) = value;
}

HP_KERNEL(get_byte, HP_RANGE(i, j, k), HP_IN_ARRAY(int8_t, a), HP_REDUCE(hp_sum, int, value))
{
    hp_part(value) += hp_at(a, i, j, k);
}

HP_KERNEL(weigh, HP_GROUP(g, 32), HP_IN(hp_complex_double, z), HP_LOCAL(float, spare), HP_VALUE(pair, p),
          HP_VALUE(float, factor), HP_VALUE(int64_t, large), HP_VALUE(bool, flag), HP_REDUCE(hp_sum, double, sum))
{
    hp_once(g) {
        spare[2] = factor;
        hp_part(sum) += z[1].im * p.scale + p.shift + spare[2] + (double)large + flag;
    }
}

HP_KERNEL(find_least, HP_RANGE(i), HP_REDUCE(hp_argmin, hp_indexed_double, least))
{
    hp_part(least) = hp_argmin(hp_part(least), hp_indexed(1.0, i));
}

HP_KERNEL(add_turns, HP_RANGE(i), HP_REDUCE(hp_cadd, hp_complex_double, sum))
{
    const hp_complex_double turn = {1, (double)i};
    hp_part(sum) = hp_cadd(hp_part(sum), turn);
}

HP_KERNEL(turn, HP_RANGE(i), HP_INOUT_ARRAY(hp_complex_double, z), HP_VALUE(hp_complex_double, by))
{
    hp_at(z, i) = hp_cmul(hp_at(z, i), by);
}

HP_KERNEL(scale_pairs, HP_RANGE(i), HP_INOUT(pair, pairs), HP_VALUE(pair, by))
{
    pairs[i].scale *= by.scale;
    pairs[i].shift += by.shift;
}

HP_KERNEL(count_true, HP_RANGE(i), HP_IN_ARRAY(bool, flags), HP_REDUCE(hp_sum, int, count))
{
    hp_part(count) += hp_at(flags, i);
}

#define THREE(a) HP_VALUE(int, a##0), HP_VALUE(int, a##1), HP_VALUE(int, a##2)
#define NINE(a) THREE(a##0), THREE(a##1), THREE(a##2)
#define SUM_OF_THREE(a) (a##0 + a##1 + a##2)
#define SUM(a) (SUM_OF_THREE(a##0) + SUM_OF_THREE(a##1) + SUM_OF_THREE(a##2))

HP_KERNEL(add_many, HP_RANGE(i), NINE(a), NINE(b), NINE(c), NINE(d), NINE(e), NINE(f), NINE(g),
          HP_REDUCE(hp_sum, int, sum))
{
    hp_part(sum) += (int)i + SUM(a) + SUM(b) + SUM(c) + SUM(d) + SUM(e) + SUM(f) + SUM(g);
}

HP_KERNEL(sum_rows, HP_SEGMENTS(row, int), HP_OUT(int, sums), HP_SEGMENT_REDUCE(hp_sum, int, sum))
{
    hp_each_entry(k)
        hp_part(sum) += k;
    hp_each_segment()
        sums[row] = hp_part(sum);
}

HP_KERNEL(narrow, HP_RANGE(i), HP_OUT(hp_half, h), HP_OUT(hp_bfloat16, b), HP_OUT(double, back), HP_IN(double, x),
          HP_VALUE(hp_half, by))
{
    h[i] = hp_half_of(x[i] * hp_float_of(by));
    b[i] = hp_bfloat16_of(x[i]);
    back[i] = hp_float_of(h[i]);
}
