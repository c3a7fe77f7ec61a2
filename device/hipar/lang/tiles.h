/* Moving tiles: a whole array, usually local, to or from a box of a larger one with the same element type.
 *
 * Each call is a phase of a group or team, whose items must all give the same arguments. The box starts at `origin`,
 * in the array's own indices,
 * and has the tile's size. It may stick out on any side, so a halo is a larger tile at a lower origin. */
#ifndef HIPAR_LANG_TILES_H
#define HIPAR_LANG_TILES_H

#include <hipar/lang/arrays.h>
#include <hipar/lang/phases.h>

/** What a load gives outside the array: a fill value, the nearest element, or the element at the other side. */
#define HP_EDGE_FILL 0
#define HP_EDGE_CLAMP 0x200000
#define HP_EDGE_WRAP 0x400000
/** The tile's x runs along the array's y, and its y along the array's x. */
#define HP_TRANSPOSED 0x800000
/** No barrier at the end, as in a _nowait phase. */
#define HP_NOWAIT 0x1000000
/** The load only starts. Leave the tile and its source alone until hp_tile_wait(). */
#define HP_ASYNC 0x2000000

/** hp_tile_load(g, tile, array, origin[, flags[, fill]]). The fill value is zero unless given. */
#define hp_tile_load(g, tile, array, ...) \
    HPI_TILE_LOAD(g, hp_array_data(tile), HPI_PLAIN(tile), hp_array_data(array), HPI_PLAIN(array), \
                  hpi_past_origin(hp_array_shape(array), HPI_1ST(__VA_ARGS__)), \
                  HPI_LOAD_FLAGS(HPI_2ND(__VA_ARGS__, 0)), \
                  HPI_3RD(HPI_THREE(HPI_ZERO(HPI_TYPE_OF(*HPI_BASE(tile))), __VA_ARGS__)))

/** hp_tile_store(g, tile, array, origin[, flags]) stores the elements that fall inside the array. */
#define hp_tile_store(g, tile, array, ...) \
    HPI_TILE_STORE(g, hp_array_data(tile), HPI_PLAIN(tile), hp_array_data(array), HPI_PLAIN(array), \
                   hpi_past_origin(hp_array_shape(array), HPI_1ST(__VA_ARGS__)), \
                   HPI_STORE_FLAGS(HPI_OPTIONAL(0, __VA_ARGS__)))

/** hp_tile_wait(g[, pending]) finishes the HP_ASYNC loads, but for the constant `pending` latest. It is a barrier. */
#define hp_tile_wait(...) HPI_TILE_WAIT(HPI_1ST(__VA_ARGS__), (HPI_OPTIONAL(0, __VA_ARGS__)))

/** Sets every element of the tile. */
#define hp_tile_fill(g, tile, value) HPI_TILE_FILL(g, hp_array_data(tile), HPI_PLAIN(tile), value)

/** A hint that hp_tile_load() will soon be called with these arguments. It has no barrier and changes nothing. */
#define hp_tile_prefetch(g, tile, array, origin) \
    HPI_TILE_PREFETCH(g, HPI_PLAIN(tile), (const char *)hp_array_data(array), HPI_PLAIN(array), \
                      hpi_past_origin(hp_array_shape(array), origin), sizeof(*HPI_BASE(array)))

#define HPI_PLAIN(array) hpi_plain_of(hp_array_shape(array))
#define HPI_EDGES (HP_EDGE_CLAMP | HP_EDGE_WRAP)
#define HPI_LOAD_FLAGS(given) \
    HPI_FLAGS(given, HPI_EDGES | HP_TRANSPOSED | HP_NOWAIT | HP_ASYNC, HPI_EDGES, \
              "hp_tile_load takes one HP_EDGE_ flag, HP_TRANSPOSED, HP_NOWAIT and HP_ASYNC after the origin; write " \
              "a fill value after HP_EDGE_FILL")
#define HPI_STORE_FLAGS(given) \
    HPI_FLAGS( \
        given, HP_TRANSPOSED | HP_NOWAIT | HP_ASYNC, HPI_EDGES, \
        "hp_tile_store takes HP_TRANSPOSED and HP_NOWAIT after the origin, and stores nothing outside the array")
#define HPI_IS_PENDING(count) ((count) >= 0 && (count) < 256)
#define HPI_BAD_PENDING "hp_tile_wait leaves a constant number of loads pending, from 0 to 255"

/* The box in the array's axes, and the bytes in the tile that a step along each of them moves. */
typedef struct hpi_tile_layout {
    int nx, ny, nz;
    int64_t x_bytes, y_bytes, z_bytes;
} hpi_tile_layout;

HPI_INLINE hpi_tile_layout hpi_tile_layout_of(hpi_plain_shape tile, int flags, int64_t element_bytes,
                                              const char *too_many)
{
    const bool transposed = flags & HP_TRANSPOSED;
    const hpi_box box =
        hpi_box_of(transposed ? tile.ny : tile.nx, transposed ? tile.nx : tile.ny, tile.nz, INT_MAX, too_many);
    const hpi_tile_layout layout = {box.nx,
                                    box.count ? box.ny : 0,
                                    box.count ? box.nz : 0,
                                    transposed ? tile.row_bytes : element_bytes,
                                    transposed ? element_bytes : tile.row_bytes,
                                    tile.slice_bytes};
    return layout;
}

#define HPI_TILE_TOO_LARGE "a tile has more elements than an int can count"

HPI_INLINE bool hpi_tile_inside(hpi_tile_layout box, hpi_plain_shape array, hp_point origin)
{
    return origin.x >= 0 && origin.y >= 0 && origin.z >= 0 && origin.x <= array.nx - box.nx &&
           origin.y <= array.ny - box.ny && origin.z <= array.nz - box.nz;
}

/* The index that stands for `at` on an axis of `n`, or a negative number for the fill value. */
HPI_INLINE int64_t hpi_edge(int64_t at, int64_t n, int flags)
{
    if ((uint64_t)at < (uint64_t)n)
        return at;
    if (flags & HP_EDGE_CLAMP)
        return n <= 0 ? -1 : at < 0 ? 0 : n - 1;
    if ((flags & HP_EDGE_WRAP) && n > 0) {
        if (at >= -n && at - n < n)
            return at < 0 ? at + n : at - n;
        return (at % n + n) % n;
    }
    return -1;
}

#endif
