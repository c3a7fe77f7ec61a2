/* Kernels that move their data with the tile calls. */
#include <hipar/kernel.h>

enum { STAGE_TILE = 1024, TRANSPOSE_TILE = 64 };

HP_KERNEL(stage_tiles, HP_GROUP(g, 128), HP_COVERS(STAGE_TILE), HP_OUT_ARRAY(int, out), HP_IN_ARRAY(int, in))
{
    hp_local_wide_tile(int, tile, STAGE_TILE);
    const hp_point origin = hp_origin(hp_group_first(g, 0));
    hp_tile_load(g, tile, in, origin);
    hp_for_each(g, i, STAGE_TILE)
        tile[i] += 1;
    hp_tile_store(g, tile, out, origin);
}

HP_KERNEL(transpose_tiles, HP_GROUP(g, 256), HP_COVERS(TRANSPOSE_TILE, TRANSPOSE_TILE), HP_OUT_ARRAY(float, out),
          HP_IN_ARRAY(float, in))
{
    hp_local_tile(float, tile, TRANSPOSE_TILE, TRANSPOSE_TILE);
    const int64_t x = hp_group_first(g, 0), y = hp_group_first(g, 1);
    hp_tile_load(g, tile, in, hp_origin(y, x));
    hp_tile_store(g, tile, out, hp_origin(x, y), HP_TRANSPOSED);
}
