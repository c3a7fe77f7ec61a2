#include "spectral.h"

#include <hipar/kernel.h>

/* A group for each square element. With the rule's weights W and its derivative D, the element's stiffness applied to
 * U is (W U D^T W) D + D^T (W D U W), where each W scales the rows or the columns. Neighbours share the nodes on their
 * edges, and so add to them. */
HP_KERNEL(apply, HP_GROUP(g, 64), HP_REDUCE_ARRAY(hp_sum, double, out), HP_IN_ARRAY(double, in),
          HP_IN_ARRAY(double, derivative), HP_IN(double, weights))
{
    const int n = (int)hp_array_shape(derivative).nx;
    const int64_t left = hp_group_id(g, 0) * (n - 1), top = hp_group_id(g, 1) * (n - 1);
    hp_local_tile(double, slopes, MOST_NODES, MOST_NODES, 2);
    hp_array(u, hp_window(in, hp_origin(left, top), n, n));
    hp_array(along_x, hp_window(slopes, hp_origin(0, 0, 0), n, n));
    hp_array(along_y, hp_window(slopes, hp_origin(0, 0, 1), n, n));

    hp_matrix_multiply(g, along_x, u, derivative, HP_TRANSPOSED_B | HP_NOWAIT);
    hp_matrix_multiply(g, along_y, derivative, u);
    hp_for_each_3d(g, x, y, axis, n, n, 2)
        hp_at(slopes, x, y, axis) *= weights[x] * weights[y];

    hp_private_matrix(g, double, sum, MOST_NODES, MOST_NODES, n, n);
    hp_matrix_multiply(g, sum, along_x, derivative, HP_NOWAIT);
    hp_matrix_multiply(g, sum, derivative, along_y, HP_ADD | HP_TRANSPOSED_A);
    hp_for_matrix(g, sum, x, y)
        hp_reduce_at(out, left + x, top + y, hp_cell(sum));
}

/* The rest of conjugate gradients, over the nodes inside the boundary. */
HP_KERNEL(dot, HP_RANGE(x, y), HP_IN_ARRAY(double, a), HP_IN_ARRAY(double, b), HP_REDUCE(hp_sum, double, sum))
{
    hp_part(sum) += hp_at(a, x, y) * hp_at(b, x, y);
}

HP_KERNEL(combine, HP_RANGE(x, y), HP_INOUT_ARRAY(double, a), HP_VALUE(double, of_a), HP_IN_ARRAY(double, b),
          HP_VALUE(double, of_b))
{
    hp_at(a, x, y) = of_a * hp_at(a, x, y) + of_b * hp_at(b, x, y);
}
