/* Candidates for stage_tiles, transpose_tiles and map. */
#include <hipar/kernel.h>

#define STAGE(v, items, size, hint, flags) \
    HP_KERNEL(stage_tiles_v##v, HP_GROUP(g, items), HP_COVERS(size), HP_OUT_ARRAY(int, out, hint), \
              HP_IN_ARRAY(int, in, hint)) \
    { \
        hp_local_wide_tile(int, tile, size); \
        const hp_point origin = hp_origin(hp_group_first(g, 0)); \
        hp_tile_load(g, tile, in, origin, flags); \
        if (flags) \
            hp_tile_wait(g); \
        hp_for_each(g, i, size) \
            tile[i] += 1; \
        hp_tile_store(g, tile, out, origin); \
    }

STAGE(1, 256, 1024, 0, 0)
STAGE(2, 128, 1024, 0, 0)
STAGE(3, 256, 4096, 0, 0)
STAGE(4, 256, 2048, HP_STREAMING, 0)
STAGE(5, 256, 2048, 0, HP_ASYNC)

/* Neighbouring groups write along the output's rows, or with `by_input` read along the input's. */
#define TRANSPOSE(v, items, nx, ny, hint, by_input) \
    HP_KERNEL(transpose_tiles_v##v, HP_GROUP(g, items), HP_COVERS(nx, ny), HP_OUT_ARRAY(float, out, hint), \
              HP_IN_ARRAY(float, in, hint)) \
    { \
        hp_local_tile(float, tile, (by_input) ? (nx) : (ny), (by_input) ? (ny) : (nx)); \
        const int64_t x = hp_group_first(g, by_input), y = hp_group_first(g, !(by_input)); \
        hp_tile_load(g, tile, in, hp_origin(y, x)); \
        hp_tile_store(g, tile, out, hp_origin(x, y), HP_TRANSPOSED); \
    }

TRANSPOSE(1, 256, 64, 64, 0, 1)
TRANSPOSE(2, 512, 64, 64, 0, 0)
TRANSPOSE(3, 256, 64, 64, HP_STREAMING, 0)
TRANSPOSE(4, 128, 32, 32, 0, 0)
TRANSPOSE(5, 256, 32, 64, 0, 0)
TRANSPOSE(6, 512, 64, 128, 0, 0)
TRANSPOSE(7, 256, 32, 128, 0, 0)

HP_KERNEL(map_v1, HP_RANGE(i), HP_OUT(int, out, HP_STREAMING), HP_IN(int, in, HP_STREAMING))
{
    out[i] = in[i] + 1;
}
