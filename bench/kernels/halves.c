/* First drafts that store sixteen bits. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(half_scale, HP_RANGE(i), HP_OUT(hp_half, out), HP_IN(hp_half, in))
{
    out[i] = hp_half_of((float)TRIAD_FACTOR * hp_float_of(in[i]));
}

HP_KERNEL(dense_bfloat16, HP_GROUP(g, 128), HP_COVERS(128, 128), HP_OUT_ARRAY(float, c), HP_IN_ARRAY(hp_bfloat16, a),
          HP_IN_ARRAY(hp_bfloat16, b))
{
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), depth = hp_array_shape(a).nx;
    const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1);
    hp_private_matrix(g, hp_bfloat16, sum, 128, 128, nx, ny);
    hp_matrix_multiply(g, sum, hp_window(a, hp_origin(0, top), depth, ny), hp_window(b, hp_origin(left, 0), nx, depth));
    hp_for_matrix(g, sum, x, y)
        hp_at(c, left + x, top + y) = hp_cell(sum);
}
