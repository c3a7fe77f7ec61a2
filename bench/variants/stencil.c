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
              HP_RESIDENT_GROUPS(hint), \
              HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, in)) \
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


#define PIPE(v, items, NX, NY, NZ, res, RING) \
    START(v, items, NX, NY, NZ, RING, res) \
    hp_private(g, double, below, NX * NY); \
    hp_private(g, double, sum, NX * NY); \
    hp_for_each_2d_nowait(g, i, j, NX, NY) hp_mine(below) = hp_mine(sum) = 0; \
    for (int z = -RING; z <= nz; z++) { \
        const int ahead = z + RING - 1; \
        if (z >= -1) { if (ahead <= nz + 1) hp_tile_wait(g, RING - 2); else hp_tile_wait(g); } \
        if (ahead <= nz) \
            hp_tile_load(g, hp_slice(tile, (unsigned)(ahead + RING) % RING), in, hp_origin(left - 2, top - 1, front + ahead), HP_ASYNC); \
        if (z < -1) continue; \
        const int at = (unsigned)(z + RING) % RING; \
        hp_for_each_2d_nowait(g, i, j, NX, NY) { \
            const double here = hp_at(tile, i + 2, j + 1, at); \
            if (z > 0 && i < nx && j < ny) \
                hp_at(out, left + i, top + j, front + z - 1) = hp_mine(sum) + STENCIL_SIDE * here; \
            hp_mine(sum) = STENCIL_CENTRE * here + STENCIL_SIDE * (hp_at(tile, i + 1, j + 1, at) + hp_at(tile, i + 3, j + 1, at) + hp_at(tile, i + 2, j, at) + hp_at(tile, i + 2, j + 2, at) + hp_mine(below)); \
            hp_mine(below) = here; \
        } \
    } \
    }
MARCH(1,256,64,16,8,4)
MARCH(2,256,64,16,8,5)
MARCH(3,128,64,8,8,8)
MARCH(4,256,128,8,8,4)
BRICK(5,256,64,8,4,6)
BRICK(6,256,64,8,6,5)
BRICK(7,256,128,4,4,5)
BRICK(8,256,32,16,4,6)
BRICK(9,256,32,16,6,5)
BRICK(10,256,32,8,8,7)
BRICK(11,256,32,8,14,4)
PIPE(12,256,64,16,8,4,4)
PIPE(13,256,64,16,16,4,4)
PIPE(14,256,64,16,16,4,3)
PIPE(15,256,128,8,16,4,4)
PIPE(16,128,64,8,16,8,4)
PIPE(17,256,64,16,32,3,4)
