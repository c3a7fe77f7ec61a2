#include <hipar/kernel.h>

/* ---- local_helper.c ---- */

enum { RING = 500 };

#define WIDTH 3
#define HP_SUFFIX _of_3
#include "sum_windows.h"

#define WIDTH 8
#define HP_SUFFIX _of_8
#include "sum_windows.h"

/* The kernel and each helper own a local array. The caller passes no scratch, and need not know that there is any. */
HP_KERNEL(smooth_rings, HP_GROUP(g, 128), HP_COVERS(RING), HP_INOUT(int, values))
{
    hp_local int ring[RING];
    const int64_t first = hp_group_first(g, 0);

    hp_for_each(g, i, RING)
        ring[i] = values[first + i];
    sum_windows_of_3(g, ring);
    sum_windows_of_8(g, ring);
    hp_for_each(g, i, RING)
        values[first + i] = ring[i];
}

/* ---- fill_order.c ---- */

enum { ITEMS = 256, EACH = 16, SHARE = ITEMS * EACH };

/* Each item fills a run of its own: 0 0 0 ... 1 1 1 ... */
HP_KERNEL(fill_blocked, HP_GROUP(g, ITEMS), HP_COVERS(SHARE), HP_OUT(int, out))
{
    const int64_t first = hp_group_first(g, 0);
    const int count = hp_group_extent(g, 0);

    hp_for_items(g, it) {
        for (int i = it.x * EACH; i < hp_min((it.x + 1) * EACH, count); i++)
            out[first + i] = it.x;
    }
}

/* Neighbouring items fill neighbouring elements: 0 1 2 ... 0 1 2 ... */
HP_KERNEL(fill_interleaved, HP_GROUP(g, ITEMS), HP_COVERS(SHARE), HP_OUT(int, out))
{
    const int64_t first = hp_group_first(g, 0);
    const int count = hp_group_extent(g, 0);

    hp_for_items(g, it) {
        for (int i = it.x; i < count; i += ITEMS)
            out[first + i] = it.x;
    }
}

/* The values of fill_interleaved, in the order that suits the device. */
HP_KERNEL(fill_logical, HP_GROUP(g, ITEMS), HP_COVERS(SHARE), HP_OUT(int, out))
{
    const int64_t first = hp_group_first(g, 0);

    hp_for_each(g, i, hp_group_extent(g, 0))
        out[first + i] = i % ITEMS;
}

/* ---- false_sharing.c ---- */

HP_KERNEL(count_quarters, HP_GROUP(g, 256), HP_OUT(int, counters), HP_VALUE(int, stride), HP_IN(unsigned char, bytes),
          HP_VALUE(int, share))
{
    const int64_t group = hp_group_id(g, 0);

    hp_for_each(g, quarter, 4)
        counters[group * stride + quarter] = 0;
    hp_for_each(g, i, share)
        hp_atomic_add(&counters[group * stride + bytes[group * share + i] / 64], 1, HP_SCOPE_GROUP);
}

/* ---- transpose.c ---- */

enum { TILE = 32 };

/* Both phases walk global memory along its rows. The spare column puts a tile's column in 32 different banks. */
HP_KERNEL(transpose_tiled, HP_GROUP(g, TILE, 8), HP_COVERS(TILE, TILE), HP_IN(float, in), HP_OUT(float, out))
{
    hp_local float tile[TILE][TILE + 1];
    const int64_t width = hp_launch_extent(g, 0), height = hp_launch_extent(g, 1);
    const int64_t left = hp_group_first(g, 0), top = hp_group_first(g, 1);
    const int nx = hp_group_extent(g, 0), ny = hp_group_extent(g, 1);

    hp_for_each_2d(g, x, y, nx, ny)
        tile[y][x] = in[(top + y) * width + left + x];
    hp_for_each_2d(g, y, x, ny, nx)
        out[(left + x) * height + top + y] = tile[y][x];
}

HP_KERNEL(transpose_direct, HP_RANGE(x, y), HP_IN(float, in), HP_OUT(float, out), HP_VALUE(int, width),
          HP_VALUE(int, height))
{
    out[x * height + y] = in[y * width + x];
}
