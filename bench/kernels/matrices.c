/* First drafts that multiply and solve. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

#define PRODUCT(name, T, items, columns, rows) \
    HP_KERNEL(name, HP_GROUP(g, items), HP_COVERS(columns, rows), HP_OUT_ARRAY(T, c), HP_IN_ARRAY(T, a), \
              HP_IN_ARRAY(T, b)) \
    { \
        const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), depth = hp_array_shape(a).nx; \
        const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1); \
        hp_private_matrix(g, T, sum, columns, rows, nx, ny); \
        hp_matrix_multiply(g, sum, hp_window(a, hp_origin(0, top), depth, ny), \
                           hp_window(b, hp_origin(left, 0), nx, depth)); \
        hp_for_matrix(g, sum, x, y) \
            hp_at(c, left + x, top + y) = hp_cell(sum); \
    }
PRODUCT(dgemm, double, 128, 128, 64)
PRODUCT(sgemm, float, 256, 128, 128)

/* A group takes each larger product, and a team each smaller one. */
HP_KERNEL(batch32, HP_GROUP(g, 128), HP_COVERS(1), HP_OUT(double, c), HP_IN(double, a), HP_IN(double, b))
{
    const int64_t first = hp_group_first(g, 0) * 32 * 32;
    hp_matrix_multiply(g, hp_packed(c + first, 32, 32), hp_packed(a + first, 32, 32), hp_packed(b + first, 32, 32));
}

HP_KERNEL(batch9, HP_GROUP(g, 128), HP_COVERS(4), HP_OUT(double, c), HP_IN(double, a), HP_IN(double, b))
{
    hp_for_teams(g, team, 64, index, hp_group_extent(g, 0)) {
        const int64_t first = (hp_group_first(g, 0) + index) * 9 * 9;
        hp_matrix_multiply(team, hp_packed(c + first, 9, 9), hp_packed(a + first, 9, 9), hp_packed(b + first, 9, 9));
    }
}

HP_KERNEL(solve, HP_GROUP(g, 128), HP_COVERS(8), HP_INOUT(double, b), HP_INOUT(double, a), HP_OUT(int, pivots))
{
    hp_for_teams(g, team, SIDE, index, hp_group_extent(g, 0)) {
        const int64_t first = (hp_group_first(g, 0) + index) * SIDE;
        hp_array(matrix, hp_packed(a + first * SIDE, SIDE, SIDE));
        if (hp_assert(hp_matrix_lu(team, matrix, pivots + first) == 0))
            hp_matrix_solve_lu(team, matrix, pivots + first, hp_packed(b + first, SIDE));
    }
}
