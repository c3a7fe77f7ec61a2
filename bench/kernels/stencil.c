/* A 7-point stencil with halo tiles. The tuned row tries other sizes. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

#ifndef NX
#define NX 64
#define NY 8
#define NZ 16
#endif

/* A halo of two cells in x keeps the rows aligned to 16 bytes. */
enum { HALO_X = 2, RING = 4 };

/* Marches in z through a ring of slices. While one is in use, the next ones arrive and the last results leave. An item
 * keeps each cell's sum until the slice above completes it. A short march finds its neighbours' slices in cache. */
HP_KERNEL(stencil_tiles, HP_GROUP(g, 256), HP_COVERS(NX, NY, NZ), HP_RESIDENT_GROUPS(4), HP_OUT_ARRAY(double, out),
          HP_IN_ARRAY(double, in))
{
    hp_local_wide_tile(double, slices, NX + 2 * HALO_X, NY + 2, RING);
    hp_local_wide_tile(double, results, NX, NY, 2);
    hp_private(g, double, below, NX *NY);
    hp_private(g, double, sum, NX *NY);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), front = hp_group_first(g, 2);
    const int nz = hp_group_extent(g, 2);
    hp_for_each_2d_nowait(g, i, j, NX, NY)
        hp_mine(below) = hp_mine(sum) = 0;

    for (int z = -RING; z <= nz + 1; z++) {
        const int ahead = z + RING - 1, now = z & (RING - 1);
        if (ahead > nz + 1)
            hp_tile_wait(g);
        else if (z >= -1)
            hp_tile_wait(g, RING - 2);
        if (ahead <= nz)
            hp_tile_load(g, hp_slice(slices, ahead & (RING - 1)), in, hp_origin(left - HALO_X, top - 1, front + ahead),
                         HP_ASYNC);
        if (z > 1)
            hp_tile_store(g, hp_slice(results, (z - 1) & 1), out, hp_origin(left, top, front + z - 2), HP_NOWAIT);
        if (z < -1 || z > nz)
            continue;
        hp_for_each_2d_nowait(g, i, j, NX, NY) {
            const int x = i + HALO_X, y = j + 1;
            const double centre = hp_at(slices, x, y, now);
            const double around = hp_at(slices, x - 1, y, now) + hp_at(slices, x + 1, y, now) +
                                  hp_at(slices, x, y - 1, now) + hp_at(slices, x, y + 1, now) + hp_mine(below);
            hp_at(results, i, j, z & 1) = hp_mine(sum) + STENCIL_SIDE * centre;
            hp_mine(sum) = STENCIL_CENTRE * centre + STENCIL_SIDE * around;
            hp_mine(below) = centre;
        }
    }
}
