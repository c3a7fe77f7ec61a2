/* Products, solvers, sorts and selections. */
#include "case.h"

CASE(product_that_part_of_a_wave_reaches, ONE_GROUP)
{
    hp_local double a[8][8], c[8][8];
    hp_for_each_2d(g, x, y, 8, 8)
        a[y][x] = in[y];
    hp_for_teams(g, team, 64, t, 1) {
        int wanted = !FAULTY;
#if FAULTY
        hp_for_each(team, i, 16)
            wanted = 1;
#endif
        if (wanted)
            /* Report: only some items reach this call: thread 0 of group 0 does, but thread 16 of group 0 * */
            hp_matrix_multiply(team, hp_packed(*c, 8, 8), hp_packed(*a, 8, 8), hp_packed(*a, 8, 8));
    }
}

CASE(sum_into_an_unwritten_matrix, ONE_GROUP)
{
    hp_local float a[8][8], c[8][8];
    hp_for_each_2d(g, x, y, 8, 8)
        a[y][x] = (float)in[y];
    /* Report: unwritten memory: * reads element * of local 'c', which nothing has written */
    hp_matrix_multiply(g, hp_packed(*c, 8, 8), hp_packed(*a, 8, 8), hp_packed(*a, 8, 8), FAULTY ? HP_ADD : 0);
}

CASE(pivots_that_are_too_few, ONE_GROUP)
{
    hp_local double a[4][4];
    hp_local int pivots[4 - FAULTY];
    hp_for_each_2d(g, x, y, 4, 4)
        a[y][x] = x == y;
    /* Report: out of bounds: * writes element 3 of local 'pivots', which has 3 */
    hp_matrix_lu(g, hp_packed(*a, 4, 4), pivots);
}

CASE(sort_past_the_end, ONE_GROUP)
{
    /* Report: out of bounds: * reads element 256 of 'out', which has 256 */
    hp_sort(g, out, 256 + FAULTY);
}
