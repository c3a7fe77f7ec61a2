/* Arrays and tiles: one kernel for each element size that decides everything at run time, and some that fix it. */
#include <hipar/kernel.h>

#include "tiles.h"

HP_FUNCTION int load_flags(tile_trip trip)
{
    const int edge = trip.edge == CLAMPED ? HP_EDGE_CLAMP : trip.edge == WRAPPED ? HP_EDGE_WRAP : HP_EDGE_FILL;
    const int timing = trip.timing == ASYNC ? HP_ASYNC : trip.timing == NO_WAIT ? HP_NOWAIT : 0;
    return edge | timing | (trip.turn_in ? HP_TRANSPOSED : 0);
}

/* NOLINTBEGIN(readability-duplicate-include) */
#define T uint8_t
#define HP_SUFFIX 1
#include "tiles_instance.h"
#define T three_bytes
#define HP_SUFFIX 3
#include "tiles_instance.h"
#define T uint32_t
#define HP_SUFFIX 4
#include "tiles_instance.h"
#define T uint64_t
#define HP_SUFFIX 8
#include "tiles_instance.h"
/* NOLINTEND(readability-duplicate-include) */

HP_FUNCTION float sum_of_nine(HP_ARRAY(const float, patch))
{
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += hp_at(patch, i % 3, i / 3);
    return sum;
}

HP_KERNEL(sum_neighbours, HP_GROUP(g, 16, 16), HP_IN_ARRAY(float, field), HP_OUT_ARRAY(float, sums))
{
    hp_local_tile(float, halo, 18, 18);
    hp_local_wide_tile(float, result, 16, 16);
    const int64_t x = hp_group_first(g, 0), y = hp_group_first(g, 1);
    hp_tile_load(g, halo, field, hp_origin(x - 1, y - 1));
    hp_for_items(g, it)
        hp_at(result, it.x, it.y) = sum_of_nine(hp_pass(hp_window(halo, hp_origin(it.x, it.y), 3, 3)));
    hp_tile_store(g, result, sums, hp_origin(x, y), HP_NOWAIT);
}

HP_KERNEL(transpose_shorts, HP_GROUP(g, 32, 4), HP_COVERS(64, 32), HP_IN_ARRAY(uint16_t, from, HP_STREAMING),
          HP_OUT_ARRAY(uint16_t, to, HP_STREAMING))
{
    hp_local_tile(uint16_t, tile, 64, 32);
    hp_tile_load(g, tile, from, hp_origin(hp_group_first(g, 0), hp_group_first(g, 1)));
    hp_tile_store(g, tile, to, hp_origin(hp_group_first(g, 1), hp_group_first(g, 0)), HP_TRANSPOSED);
}

/* In place, in one dimension, with 16-byte elements. */
HP_KERNEL(conjugate_by_tiles, HP_GROUP(g, 65), HP_COVERS(300), HP_INOUT(hp_complex_double, values))
{
    hp_local_tile(hp_complex_double, tile, 300);
    hp_array(line, hp_packed(values, hp_launch_extent(g, 0)));
    hp_tile_load(g, tile, line, hp_origin(hp_group_first(g, 0)));
    hp_for_each(g, i, 300)
        tile[299 - i] = hp_cconj(tile[299 - i]);
    hp_tile_store(g, tile, line, hp_origin(hp_group_first(g, 0)));
}

/* Sums each strip of rows along x, a tile at a time, while the next tile loads into the other slice. */
HP_KERNEL(sum_strips, HP_GROUP(g, 96), HP_COVERS(1, STRIP_Y), HP_IN_ARRAY(uint32_t, field),
          HP_OUT_ARRAY(uint32_t, sums))
{
    hp_local_wide_tile(uint32_t, stages, STRIP_X, STRIP_Y, 2);
    hp_local_tile(uint32_t, total, STRIP_X, STRIP_Y);
    const int64_t y0 = hp_group_first(g, 1);
    const int steps = (int)((hp_array_shape(field).nx + STRIP_X - 1) / STRIP_X);
    hp_tile_fill(g, total, 5u);
    hp_tile_load(g, hp_slice(stages, 0), field, hp_origin(0, y0), HP_ASYNC);
    for (int step = 0; step < steps; step++) {
        hp_tile_prefetch(g, total, field, hp_origin((step + 2) * STRIP_X, y0));
        hp_tile_load(g, hp_slice(stages, (step + 1) % 2), field, hp_origin((step + 1) * STRIP_X, y0), HP_ASYNC);
        hp_tile_wait(g, 1);
        hp_for_each_2d(g, y, x, STRIP_Y, STRIP_X)
            hp_at(total, x, y) += hp_at(stages, x, y, step % 2) * (step + 1);
    }
    hp_tile_wait(g);
    hp_tile_store(g, total, sums, hp_origin(0, y0));
}

/* Each cell becomes the sum of the two that lie diagonally from it on a torus, with no local memory for the result. */
HP_KERNEL(add_corners, HP_GROUP(g, 8, 4, 2), HP_COVERS(BLOCK_X, BLOCK_Y, BLOCK_Z), HP_IN_ARRAY(uint32_t, field),
          HP_OUT_ARRAY(uint32_t, sums))
{
    hp_local_tile(uint32_t, halo, BLOCK_X + 2, BLOCK_Y + 2, BLOCK_Z + 2);
    const hp_point at = hp_origin(hp_group_first(g, 0), hp_group_first(g, 1), hp_group_first(g, 2));
    hp_tile_load(g, halo, field, hp_origin(at.x - 1, at.y - 1, at.z - 1), HP_EDGE_WRAP);
    hp_for_each_3d(g, x, y, z, hp_group_extent(g, 0), hp_group_extent(g, 1), hp_group_extent(g, 2))
        hp_at(sums, at.x + x, at.y + y, at.z + z) = hp_at(halo, x, y, z) + hp_at(halo, x + 2, y + 2, z + 2);
}

/* Each team shifts a row by one, clamped, through its own part of a tile; then the group copies global to global. */
HP_KERNEL(shift_rows_by_teams, HP_GROUP(g, 72), HP_IN_ARRAY(uint32_t, from), HP_INOUT_ARRAY(uint32_t, to))
{
    hp_local_wide_tile(uint32_t, rows, 40, 7);
    hp_for_teams(g, team, 16, y, 7) {
        hp_array(row, hp_window(rows, hp_origin(0, y), 40));
        hp_tile_fill(team, row, 1u);
        hp_tile_load(team, hp_window(row, hp_origin(0), 39), from, hp_origin(-1, y), HP_EDGE_CLAMP | HP_ASYNC);
        hp_tile_wait(team);
        hp_tile_store(team, row, to, hp_origin(0, y));
    }
    hp_tile_load(g, hp_window(to, hp_origin(0, 7), 40, 7), from, hp_origin(0, 0), HP_ASYNC, 9u);
    hp_tile_wait(g);
}
