#include "tensor.h"

#include <hipar/kernel.h>

/* ---- matmul.c ---- */

enum { SIDE = 16 };

/* One output an item. The loads fill with zero past the edges, so any size works. */
HP_KERNEL(multiply_tiled, HP_GROUP(g, SIDE, SIDE), HP_IN_ARRAY(float, a), HP_IN_ARRAY(float, b), HP_OUT_ARRAY(float, c))
{
    hp_local_wide_tile(float, a_tile, SIDE, SIDE);
    hp_local_wide_tile(float, b_tile, SIDE, SIDE);
    hp_private(g, float, sum);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1);

    hp_for_items_nowait(g, it)
        hp_mine(sum) = 0;
    for (int64_t start = 0; start < hp_array_shape(a).nx; start += SIDE) {
        hp_tile_load(g, a_tile, a, hp_origin(start, top), HP_NOWAIT);
        hp_tile_load(g, b_tile, b, hp_origin(left, start));
        hp_for_items(g, it) {
            for (int k = 0; k < SIDE; k++)
                hp_mine(sum) += hp_at(a_tile, k, it.y) * hp_at(b_tile, it.x, k);
        }
    }
    hp_for_items(g, it) {
        if (it.x < hp_group_extent(g, 0) && it.y < hp_group_extent(g, 1))
            hp_at(c, left + it.x, top + it.y) = hp_mine(sum);
    }
}

enum { COLUMNS = 64, ROWS = 128 };

/* Each group keeps a tile of C in its registers. The library stages A and B, and takes the matrix units if it can. */
HP_KERNEL(multiply_in_registers, HP_GROUP(g, 128), HP_COVERS(COLUMNS, ROWS), HP_IN_ARRAY(float, a),
          HP_IN_ARRAY(float, b), HP_OUT_ARRAY(float, c))
{
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), depth = hp_array_shape(a).nx;
    const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1);

    hp_private_matrix(g, float, sum, COLUMNS, ROWS, nx, ny);
    hp_matrix_multiply(g, sum, hp_window(a, hp_origin(0, top), depth, ny), hp_window(b, hp_origin(left, 0), nx, depth));
    hp_for_matrix(g, sum, x, y)
        hp_at(c, left + x, top + y) = hp_cell(sum);
}

/* ---- tensor.c ---- */

/* Applies the basis to one line of an element. It reads the whole line first, so it can work in place. */
HP_FUNCTION void contract(const basis *along, const double *from, int from_stride, double *to, int to_stride)
{
    double line[NODES];
    for (int k = 0; k < NODES; k++)
        line[k] = from[k * from_stride];
    HP_UNROLL
    for (int i = 0; i < NODES; i++) {
        double sum = 0;
        for (int k = 0; k < NODES; k++)
            sum += along->weights[i][k] * line[k];
        to[i * to_stride] = sum;
    }
}

/* An odd row length keeps the lines of neighbouring items in different banks. */
enum { ROW = NODES | 1, PLANE = ROW * NODES };

/* A group an element, an item a line, and a phase for each axis. */
HP_KERNEL(interpolate, HP_GROUP(g, NODES, NODES), HP_VALUE(basis, along), HP_IN(double, in), HP_OUT(double, out))
{
    hp_local double cube[PLANE * NODES];
    const int64_t first = hp_group_id(g, 0) * ELEMENT;

    hp_for_items(g, it)
        contract(&along, &in[first + it.index], NODES * NODES, &cube[it.y * ROW + it.x], PLANE);
    hp_for_items(g, it)
        contract(&along, &cube[it.y * PLANE + it.x], ROW, &cube[it.y * PLANE + it.x], ROW);
    hp_for_items(g, it)
        contract(&along, &cube[it.index * ROW], 1, &cube[it.index * ROW], 1);
    hp_for_each_2d(g, x, line, NODES, NODES * NODES)
        out[first + line * NODES + x] = cube[line * ROW + x];
}
