#include <hipar/kernel.h>

HP_KERNEL(shift_int, HP_RANGE(x, y), HP_OUT_ARRAY(int, to), HP_IN_ARRAY(int, from), HP_VALUE(int, amount))
{
    hp_at(to, x, y) = hp_at(from, x, y) + amount;
}

HP_KERNEL(shift_float, HP_RANGE(x, y), HP_OUT_ARRAY(float, to), HP_IN_ARRAY(float, from), HP_VALUE(int, amount))
{
    hp_at(to, x, y) = hp_at(from, x, y) + (float)amount;
}

HP_KERNEL(shift_double, HP_RANGE(x, y), HP_OUT_ARRAY(double, to), HP_IN_ARRAY(double, from), HP_VALUE(int, amount))
{
    hp_at(to, x, y) = hp_at(from, x, y) + amount;
}

HP_KERNEL(sum_int, HP_RANGE(x, y), HP_IN_ARRAY(int, from), HP_REDUCE(hp_sum, int, sum))
{
    hp_part(sum) += hp_at(from, x, y);
}

HP_KERNEL(sum_float, HP_RANGE(x, y), HP_IN_ARRAY(float, from), HP_REDUCE(hp_sum, float, sum))
{
    hp_part(sum) += hp_at(from, x, y);
}

HP_KERNEL(sum_double, HP_RANGE(x, y), HP_IN_ARRAY(double, from), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += hp_at(from, x, y);
}

HP_KERNEL(count_rows, HP_RANGE(x, y), HP_REDUCE_ARRAY(hp_sum, int, counts))
{
    hp_reduce_at(counts, y, 1);
}
