/* A 7-point stencil over the inside of a field. tune.c defines NX, NY and NZ, the box that a group covers, and STAGED
 * to read that box through local memory. It chooses the group's shape at the launch. */
#include <hipar/kernel.h>

#define SMOOTHED(cells, x, y, z) \
    (0.4 * hp_at(cells, x, y, z) + \
     0.1 * (hp_at(cells, (x)-1, y, z) + hp_at(cells, (x) + 1, y, z) + hp_at(cells, x, (y)-1, z) + \
            hp_at(cells, x, (y) + 1, z) + hp_at(cells, x, y, (z)-1) + hp_at(cells, x, y, (z) + 1)))

HP_KERNEL(smooth, HP_GROUP(g), HP_COVERS(NX, NY, NZ), HP_IN_ARRAY(double, in), HP_OUT_ARRAY(double, out))
{
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1), front = hp_group_first(g, 2);
    const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1), nz = hp_group_extent(g, 2);
#ifdef STAGED
    hp_local_tile(double, tile, NX + 2, NY + 2, NZ + 2);
    hp_tile_load(g, tile, in, hp_origin(left, top, front));
    hp_for_each_3d(g, x, y, z, nx, ny, nz)
        hp_at(out, left + x, top + y, front + z) = SMOOTHED(tile, x + 1, y + 1, z + 1);
#else
    hp_for_each_3d(g, x, y, z, nx, ny, nz)
        hp_at(out, left + x, top + y, front + z) = SMOOTHED(in, left + x + 1, top + y + 1, front + z + 1);
#endif
}
