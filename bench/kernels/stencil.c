/* A 7-point stencil with halo tiles. The tuned row tries other sizes. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

#ifndef NX
#define NX 64
#define NY 16
#define NZ 32
#endif
#ifndef RESIDENT
#define RESIDENT 5
#endif

/* A halo of two cells in x keeps the rows aligned to 16 bytes. */
enum { HALO_X = 2, RING = 4 };

/* Marches in z through a ring of slices: three are in use while the next one arrives. Each result replaces the cell
 * below it, which no other needs. */
HP_KERNEL(stencil_tiles, HP_GROUP(g, 256), HP_COVERS(NX, NY, NZ), HP_RESIDENT_GROUPS(RESIDENT),
          HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, in))
{
    hp_local_wide_tile(double, ring, NX + 2 * HALO_X, NY + 2, RING);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), front = hp_group_first(g, 2);
    const int nz = hp_group_extent(g, 2);
    for (int z = -3; z < nz; z++) {
        const int below = z & (RING - 1), here = (z + 1) & (RING - 1), above = (z + 2) & (RING - 1);
        if (z < nz - 1)
            hp_tile_load(g, hp_slice(ring, (z + 3) & (RING - 1)), in, hp_origin(left - HALO_X, top - 1, front + z + 2),
                         HP_ASYNC);
        if (z >= 0) {
            hp_for_each_2d(g, i, j, NX, NY) {
                const int x = i + HALO_X, y = j + 1;
                const double around = hp_at(ring, x - 1, y, here) + hp_at(ring, x + 1, y, here) +
                                      hp_at(ring, x, y - 1, here) + hp_at(ring, x, y + 1, here) +
                                      hp_at(ring, x, y, below) + hp_at(ring, x, y, above);
                hp_at(ring, x, y, below) = STENCIL_CENTRE * hp_at(ring, x, y, here) + STENCIL_SIDE * around;
            }
            hp_tile_store(g, hp_window(ring, hp_origin(HALO_X, 1, below), NX, NY), out, hp_origin(left, top, front + z),
                          HP_NOWAIT);
        }
        if (z >= -1)
            hp_tile_wait(g);
    }
}
