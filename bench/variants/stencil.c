/* Candidates for stencil_tiles. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

#define CELL(tile, below, here, above) \
    (STENCIL_CENTRE * hp_at(tile, i + 2, j + 1, here) + \
     STENCIL_SIDE * \
         (hp_at(tile, i + 1, j + 1, here) + hp_at(tile, i + 3, j + 1, here) + hp_at(tile, i + 2, j, here) + \
          hp_at(tile, i + 2, j + 2, here) + hp_at(tile, i + 2, j + 1, below) + hp_at(tile, i + 2, j + 1, above)))

#define START(v, items, NX, NY, NZ, depth, hint) \
    HP_KERNEL(stencil_tiles_v##v, HP_GROUP(g, items), HP_COVERS(NX, NY, NZ), \
              HP_RESIDENT_GROUPS(items == 128             ? 8 \
                                 : NZ == 8 && NX == 32    ? 7 \
                                 : depth == 6 && NX == 64 ? 6 \
                                                          : 5), \
              HP_OUT_ARRAY(double, out, hint), HP_IN_ARRAY(double, in)) \
    { \
        hp_local_wide_tile(double, tile, NX + 4, NY + 2, depth); \
        const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), front = hp_group_first(g, 2); \
        const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1), nz = hp_group_extent(g, 2);

#define MARCH(v, items, NX, NY, NZ, hint) \
    START(v, items, NX, NY, NZ, 4, hint) \
    for (int z = -3; z < nz; z++) { \
        if (z < nz - 1) \
            hp_tile_load(g, hp_slice(tile, (z + 3) & 3), in, hp_origin(left - 2, top - 1, front + z + 2), HP_ASYNC); \
        if (z >= 0) { \
            hp_for_each_2d_nowait(g, i, j, NX, NY) \
                if (i < nx && j < ny) \
                    hp_at(out, left + i, top + j, front + z) = CELL(tile, z & 3, (z + 1) & 3, (z + 2) & 3); \
        } \
        if (z >= -1) \
            hp_tile_wait(g); \
    } \
    }

#define BRICK(v, items, NX, NY, NZ, hint) \
    START(v, items, NX, NY, NZ, NZ + 2, hint) \
    hp_tile_load(g, tile, in, hp_origin(left - 2, top - 1, front - 1), HP_ASYNC); \
    hp_tile_wait(g); \
    hp_for_each_2d_nowait(g, i, j, NX, NY) { \
        HP_UNROLL \
        for (int z = 0; z < NZ; z++) { \
            const double cell = CELL(tile, z, z + 1, z + 2); \
            if (i < nx && j < ny && z < nz) \
                hp_at(out, left + i, top + j, front + z) = cell; \
        } \
    } \
    }

MARCH(1, 256, 64, 16, 32, 0)
MARCH(2, 256, 64, 16, 8, HP_STREAMING)
MARCH(3, 256, 128, 8, 16, HP_STREAMING)
MARCH(4, 128, 128, 4, 16, HP_STREAMING)
MARCH(5, 128, 64, 8, 16, HP_STREAMING)
BRICK(6, 256, 64, 8, 4, 0)
BRICK(7, 256, 64, 8, 4, HP_STREAMING)
BRICK(8, 256, 32, 8, 8, HP_STREAMING)
BRICK(9, 256, 128, 4, 4, HP_STREAMING)
BRICK(10, 256, 64, 16, 2, HP_STREAMING)
