#include "matrices.h"

#include <hipar/kernel.h>

#define T float
#define HP_SUFFIX _float
#include "matrices_instance.h"
#define T double
#define HP_SUFFIX _double
#include "matrices_instance.h" /* NOLINT(readability-duplicate-include) */

/* All of the local memory starts as NaNs. The second product reads the first. */
HP_KERNEL(multiply_tiles, HP_GROUP(g, 64), HP_OUT_ARRAY(double, out), HP_OUT(double, total))
{
    hp_local_tile(double, a, 8, 24);
    hp_local_tile(double, b, 16, 8);
    hp_local_tile(double, c, 9, 17);
    hp_tile_fill(g, a, NAN);
    hp_tile_fill(g, b, NAN);
    hp_tile_fill(g, c, NAN);
    hp_for_each_2d(g, k, i, 5, 17)
        hp_at(a, k, i) = i + 1;
    hp_for_each_2d(g, j, k, 9, 5)
        hp_at(b, j, k) = (k + 1) * (j + 1);
    hp_array(left, hp_window(a, hp_origin(0, 0), 5, 17));
    hp_matrix_multiply(g, c, left, hp_window(b, hp_origin(0, 0), 9, 5));
    hp_tile_store(g, c, out, hp_origin(0, 0));

    hp_private_matrix(g, double, squares, 9, 5);
    for (int turn = 0; turn < 2; turn++)
        hp_matrix_multiply(g, squares, left, c, HP_ADD | HP_TRANSPOSED_A);
    double sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_matrix(g, squares, x, y)
            hp_part(sum) += hp_cell(squares);
    hp_once(g)
        *total = sum;
}
