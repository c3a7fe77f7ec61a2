/* Kernels whose reach the lint can tell, and their neighbours, whose reach it cannot. */
#include <hipar/kernel.h>

HP_KERNEL(reach_ahead, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    const int next = (int)i + 1;
    y[i] = x[next];
}

HP_FUNCTION int above(HP_ARRAY(const int, u), int64_t x, int64_t y)
{
    return hp_at(u, x, y - 1);
}

HP_KERNEL(reach_above, HP_RANGE(x, y), HP_OUT_ARRAY(int, out), HP_IN_ARRAY(int, u))
{
    hp_at(out, x, y) = above(hp_pass(u), x, y);
}

/* Each line would pass the end of `x`, if it always ran as it reads. */
HP_KERNEL(reach_unknown, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x), HP_VALUE(int, n))
{
    int64_t moved = i + n;
    moved -= i + n;
    const int *const beyond = &x[i + 1];
    int sum = x[moved] + x[i % n] + (int)sizeof x[i + 9] + (int)(beyond - x - i);
    sum += i < n ? x[i] : 0;
    sum += i < n && x[i];
    if (i < n)
        sum += x[i];
    for (int k = 0; k < n - i && k < 1; k++)
        sum += x[i];
    if (i >= n)
        return;
    y[i] = sum + x[i];
}

#define AHEAD(array, i) array[(i) + 1]

/* Each always reads x[i + 1]. */
HP_KERNEL(reach_by_macro, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    y[i] = AHEAD(x, i);
}

HP_KERNEL(reach_in_both_arms, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    if (i % 2)
        y[i] = x[i + 1];
    else
        y[i] = 2 * x[i + 1] / 2;
}

HP_KERNEL(reach_in_a_loop, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    int last = 0;
    for (int k = 0; k < 2; k++)
        last = x[i + k];
    y[i] = last;
}

HP_KERNEL(reach_in_an_initialiser, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    const int both[2] = {x[i], x[i + 1]};
    y[i] = both[1];
}

/* ---- Cells that race, over some ranges ---- */

HP_KERNEL(race_along_x, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) = hp_at(u, x - 2, y);
}

HP_KERNEL(race_along_y, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) = hp_at(u, x + 1, y + 1);
}

HP_KERNEL(race_transposed, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) = hp_at(u, y, x);
}

HP_KERNEL(race_into_a_row, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, 3) += 1;
}

HP_KERNEL(race_with_a_corner, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) -= hp_at(u, 1, 2);
}

HP_KERNEL(race_to_a_sum, HP_RANGE(i), HP_INOUT(int, sum), HP_IN(int, x))
{
    sum[0] += x[i];
}

HP_KERNEL(race_if_aliased, HP_RANGE(i), HP_OUT_ALIASED(int, to), HP_IN_ALIASED(int, from))
{
    to[i] = from[i + 1];
}

HP_KERNEL(red_cells, HP_RANGE(i), HP_INOUT(int, u))
{
    if (i % 2)
        u[i] = u[i - 1] + u[i + 1];
}

HP_KERNEL(atomic_sum, HP_RANGE(i), HP_INOUT(int, sum), HP_IN(int, x))
{
    hp_atomic_add(&sum[0], x[i]);
}
