/* Sorts, selections, reductions into arrays, products and solvers. */
#include <hipar/kernel.h>

HP_KERNEL(in_phases, HP_GROUP(g, 64), HP_INOUT(double, x), HP_OUT(int, pivots), HP_IN_ARRAY(double, a))
{
    hp_local int starts[HP_GROUP_BINS + 1];
    hp_private_matrix(g, double, sum, 8, 8);
    hp_private(g, int, own);
    hp_private_order(g, order, i, 8, 8, pivots[i], starts);
#if FAULTY
    hp_for_each(g, i, 8) {
        hp_sort(g, x, 8);                          /* error: hp_sort of 'g' stands inside a phase */
        hp_matrix_multiply(g, sum, a, a);          /* error: hp_matrix_multiply of 'g' stands inside a phase */
        hp_matrix_cholesky(g, hp_packed(x, 2, 2)); /* error: hp_matrix_cholesky of 'g' stands inside a phase */
    }
    hp_for_matrix(g, sum, i, j)
        hp_mine(own) = i + j; /* error: hp_mine(own) stands in hp_for_matrix */
    hp_for_order(g, order, i, place)
        hp_mine(own) = place; /* error: hp_mine(own) stands in hp_for_order */
#endif
    hp_sort(g, x, 8);
    hp_matrix_multiply(g, sum, a, a, HP_ADD);
    hp_for_matrix(g, sum, i, j)
        x[8 * j + i] = hp_cell(sum) *= 2;
    if (hp_matrix_lu(g, hp_packed(x, 8, 8), pivots) == 0)
        hp_matrix_solve_lu(g, hp_packed(x, 8, 8), pivots, hp_packed(x + 64, 8));
    hp_for_order(g, order, i, place)
        x[place] = i;
}

HP_KERNEL(at_group_scope, HP_GROUP(g, 64), HP_REDUCE_ARRAY(hp_sum, int, counts), HP_INOUT(double, x))
{
#if FAULTY
    hp_reduce_at(counts, 0, 1); /* error: hp_reduce_at */
#endif
    hp_once(g)
        hp_reduce_at(counts, 0, 1);
    hp_local double root[1];
    hp_once(g)
        *root = *x;
    hp_matrix_cholesky(g, hp_packed(root, 1, 1));
#if FAULTY
    if (*root > 1) /* error: hp_uniform */
        return;
#endif
}

HP_KERNEL(selecting, HP_RANGE(i), HP_SELECT(int, kept, count), HP_IN(int, x))
{
    hp_keep(kept) = x[i];
}
