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

enum { EACH = 8, BLOCK = SIDE * EACH, DEPTH = 16 };
typedef float patch[EACH][EACH];

/* 64 outputs an item, in registers: 16 values from local memory feed 64 multiply-adds. */
HP_KERNEL(multiply_in_registers, HP_GROUP(g, SIDE, SIDE), HP_COVERS(BLOCK, BLOCK), HP_IN_ARRAY(float, a),
          HP_IN_ARRAY(float, b), HP_OUT_ARRAY(float, c))
{
    hp_local_wide_tile(float, a_tile, BLOCK, DEPTH);
    hp_local_wide_tile(float, b_tile, BLOCK, DEPTH);
    hp_private(g, patch, sums);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1);

    hp_for_items_nowait(g, it) {
        for (int j = 0; j < EACH; j++)
            for (int i = 0; i < EACH; i++)
                hp_mine(sums)[j][i] = 0;
    }
    for (int64_t start = 0; start < hp_array_shape(a).nx; start += DEPTH) {
        hp_tile_load(g, a_tile, a, hp_origin(start, top), HP_TRANSPOSED | HP_NOWAIT);
        hp_tile_load(g, b_tile, b, hp_origin(left, start));
        hp_for_items(g, it) {
            for (int k = 0; k < DEPTH; k++) {
                float row[EACH];
                for (int i = 0; i < EACH; i++)
                    row[i] = hp_at(b_tile, it.x * EACH + i, k);
                for (int j = 0; j < EACH; j++) {
                    const float factor = hp_at(a_tile, it.y * EACH + j, k);
                    for (int i = 0; i < EACH; i++)
                        hp_mine(sums)[j][i] += factor * row[i];
                }
            }
        }
    }
    hp_for_items(g, it) {
        HP_UNROLL
        for (int j = 0; j < EACH; j++) {
            for (int i = 0; i < EACH; i++) {
                const int x = it.x * EACH + i, y = it.y * EACH + j;
                if (x < hp_group_extent(g, 0) && y < hp_group_extent(g, 1))
                    hp_at(c, left + x, top + y) = hp_mine(sums)[j][i];
            }
        }
    }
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
