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
