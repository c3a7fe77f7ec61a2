/* Kernels whose results the library stores. */
#include <hipar/kernel.h>

/* With a small part, a scan has a bound on its registers, which its unused entry points must not share. */
HP_KERNEL(number_cells, HP_RANGE(x, y), HP_INCLUSIVE_SCAN(hp_sum, int, numbers))
{
    hp_part(numbers) += 1;
}

HP_KERNEL(number_row, HP_RANGE(x), HP_INCLUSIVE_SCAN(hp_sum, int, numbers))
{
    hp_part(numbers) += 1;
}

HP_KERNEL(keep_odd, HP_RANGE(i), HP_SELECT(int, odd, count))
{
    if (i % 2)
        hp_keep(odd) = (int)i;
}

HP_KERNEL(best_of, HP_RANGE(i), HP_VALUE(hp_indexed_double, rival), HP_REDUCE(hp_argmax, hp_indexed_double, best))
{
    hp_part(best) = hp_argmax(hp_part(best), hp_argmax(rival, hp_indexed(0.5 * (double)i, i)));
}

HP_KERNEL(turn_sum, HP_RANGE(i), HP_REDUCE(hp_cadd, hp_complex_double, sum))
{
    const hp_complex_double term = {1, (double)i};
    hp_part(sum) = hp_cadd(hp_part(sum), term);
}

HP_KERNEL(count_at, HP_RANGE(i), HP_IN(int, x), HP_IN(int, y), HP_REDUCE_ARRAY(hp_sum, int, bins))
{
    hp_reduce_at(bins, x[i], y[i], 1);
}
