/* Moving tiles on a CPU: the part of the box inside the array moves as whole rows, or transposed in small blocks. */
#ifndef HIPAR_CPU_TILES_H
#define HIPAR_CPU_TILES_H

/* Where flags or sizes are not constants, gcc warns of moves that no box makes. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#if __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#endif

typedef uint32_t hpi_four_words __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t hpi_two_longs __attribute__((vector_size(16), aligned(1), may_alias));

#ifdef __clang__
#define HPI_PICK(V, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define HPI_PICK(V, a, b, ...) __builtin_shuffle(a, b, (V){__VA_ARGS__})
#endif

/* Where one call in the source last moved a box on this thread. Boxes come in runs, a stride apart, and a jump leads
 * to the next run. */
typedef struct hpi_trail {
    uintptr_t corner, stride, jump, moves, last_moves;
} hpi_trail;

/* A processor cannot foresee a box's short rows, nor overlap their misses with the phases between. So where boxes
 * follow each other evenly, a move prefetches the next. Gives the bytes to it, or zero. */
HPI_INLINE uintptr_t hpi_follow(hpi_trail *trail, const void *array, hpi_plain_shape shape, hp_point origin,
                                int64_t size)
{
    const uintptr_t corner = (uintptr_t)array + (uintptr_t)origin.x * (uintptr_t)size +
                             (uintptr_t)origin.y * (uintptr_t)shape.row_bytes +
                             (uintptr_t)origin.z * (uintptr_t)shape.slice_bytes;
    const uintptr_t moved = corner - trail->corner;
    trail->corner = corner;
    if (moved == trail->stride)
        return ++trail->moves == trail->last_moves ? trail->jump : moved;
    if (trail->moves == 0) {
        trail->stride = moved;
        return 0;
    }
    *trail = (hpi_trail){corner, trail->stride, moved, 0, trail->moves};
    return trail->stride;
}

/* Into the second cache, since the first holds the tile. The address need not exist. */
HPI_INLINE void hpi_fetch_ahead(uintptr_t address)
{
    __builtin_prefetch((const void *)address, 0, 2);
}

/* The prefetches also keep compilers from making this a string instruction, which starts slowly. */
HPI_INLINE void hpi_copy_row(char *to, const char *from, int64_t bytes, uintptr_t next)
{
    const int64_t last = bytes - HPI_PREFETCH_BYTES;
    for (int64_t done = 0; done < last; done += HPI_PREFETCH_BYTES) {
        hpi_fetch_ahead(next + (uintptr_t)done);
        __builtin_memcpy(to + done, from + done, HPI_PREFETCH_BYTES);
    }
    hpi_fetch_ahead(next + (uintptr_t)bytes - 1);
    if (last >= 0)
        __builtin_memcpy(to + last, from + last, HPI_PREFETCH_BYTES);
    else
        __builtin_memcpy(to, from, (size_t)bytes);
}

/* Transposes a square of elements of 4 or 8 bytes whose rows have 16. */
HPI_INLINE void hpi_transpose_block(char *to, int64_t to_row, const char *from, int64_t from_row, int64_t size)
{
    hpi_two_longs low[2], high[2];
    if (size == 8) {
        low[0] = *(const hpi_two_longs *)from;
        high[0] = *(const hpi_two_longs *)(from + from_row);
    } else {
        hpi_four_words row[4];
        for (int i = 0; i < 4; ++i)
            row[i] = *(const hpi_four_words *)(from + i * from_row);
        low[0] = (hpi_two_longs)HPI_PICK(hpi_four_words, row[0], row[1], 0, 4, 1, 5);
        low[1] = (hpi_two_longs)HPI_PICK(hpi_four_words, row[0], row[1], 2, 6, 3, 7);
        high[0] = (hpi_two_longs)HPI_PICK(hpi_four_words, row[2], row[3], 0, 4, 1, 5);
        high[1] = (hpi_two_longs)HPI_PICK(hpi_four_words, row[2], row[3], 2, 6, 3, 7);
    }
    for (int64_t i = 0; i < 8 / size; ++i) {
        *(hpi_two_longs *)(to + 2 * i * to_row) = HPI_PICK(hpi_two_longs, low[i], high[i], 0, 2);
        *(hpi_two_longs *)(to + (2 * i + 1) * to_row) = HPI_PICK(hpi_two_longs, low[i], high[i], 1, 3);
    }
}

/* The part of a box that lies in the array, counted from the box's corner. */
typedef struct hpi_overlap {
    int64_t x, y, z, x_end, y_end, z_end;
} hpi_overlap;

HPI_INLINE hpi_overlap hpi_overlap_of(hpi_tile_layout box, hpi_plain_shape shape, hp_point origin)
{
    const hpi_overlap part = {hp_clamp(-origin.x, 0, box.nx),           hp_clamp(-origin.y, 0, box.ny),
                              hp_clamp(-origin.z, 0, box.nz),           hp_clamp(shape.nx - origin.x, 0, box.nx),
                              hp_clamp(shape.ny - origin.y, 0, box.ny), hp_clamp(shape.nz - origin.z, 0, box.nz)};
    return part;
}

/* Moves nx by ny elements of one slice, following the array's rows. */
HPI_INLINE void hpi_move_slice(bool loading, bool transposed, char *tile, int64_t tile_row, char *array,
                               int64_t array_row, int64_t nx, int64_t ny, int64_t size, uintptr_t ahead)
{
    char *const to = loading ? tile : array;
    const char *const from = loading ? array : tile;
    const int64_t to_row = loading ? tile_row : array_row, from_row = loading ? array_row : tile_row;
    if (!transposed) {
        for (int64_t y = 0; y < ny; ++y)
            hpi_copy_row(to + y * to_row, from + y * from_row, nx * size, (uintptr_t)(array + y * array_row) + ahead);
        return;
    }
    const int64_t side = (size == 4 || size == 8) && nx % (16 / size) == 0 && ny % (16 / size) == 0 ? 16 / size : 1;
    for (int64_t y = 0; y < ny; y += side) {
        for (int64_t x = 0; x < nx; x += side) {
            const int64_t row = loading ? x : y, column = loading ? y : x;
            if (x * size % HPI_PREFETCH_BYTES == 0)
                for (int i = 0; i < side; ++i)
                    hpi_fetch_ahead((uintptr_t)(array + (y + i) * array_row + x * size) + ahead);
            if (side > 1)
                hpi_transpose_block(to + row * to_row + column * size, to_row, from + column * from_row + row * size,
                                    from_row, size);
            else
                __builtin_memcpy(to + row * to_row + column * size, from + column * from_row + row * size,
                                 (size_t)size);
        }
    }
}

HPI_INLINE void hpi_move_overlap(bool loading, int flags, char *tile, hpi_tile_layout box, char *array,
                                 hpi_plain_shape shape, hp_point origin, hpi_overlap part, int64_t size,
                                 uintptr_t ahead)
{
    const bool transposed = flags & HP_TRANSPOSED;
    for (int64_t z = part.z; z < part.z_end && part.x < part.x_end; ++z)
        hpi_move_slice(loading, transposed, tile + part.x * box.x_bytes + part.y * box.y_bytes + z * box.z_bytes,
                       transposed ? box.x_bytes : box.y_bytes,
                       array + hpi_offset(shape, hpi_point(origin.x + part.x, origin.y + part.y, origin.z + z), size),
                       shape.row_bytes, part.x_end - part.x, part.y_end - part.y, size, ahead);
}

/* Sets the cells from `x` to `x_end` of one row of the box, which are outside the array. */
HPI_INLINE void hpi_load_edge(char *row, int64_t x_bytes, int64_t x, int64_t x_end, const char *array,
                              hpi_plain_shape shape, hp_point start, int flags, const void *fill, int64_t size)
{
    hp_point at = {0, hpi_edge(start.y, shape.ny, flags), hpi_edge(start.z, shape.nz, flags)};
    for (; x < x_end; ++x) {
        at.x = hpi_edge(start.x + x, shape.nx, flags);
        const bool filled = !(flags & (HP_EDGE_CLAMP | HP_EDGE_WRAP)) || (at.x | at.y | at.z) < 0;
        __builtin_memcpy(row + x * x_bytes, filled ? fill : array + hpi_offset(shape, at, size), (size_t)size);
    }
}

/* A box that is inside moves with constant sizes. `fill` is NULL for a store. */
HPI_INLINE void hpi_tile_move(bool loading, const void *cells, hpi_plain_shape extent, const void *data,
                              hpi_plain_shape shape, hp_point origin, int flags, const void *fill, int64_t size,
                              hpi_trail *trail)
{
    char *const tile = (char *)cells, *const array = (char *)data;
    const hpi_tile_layout box = hpi_tile_layout_of(extent, flags, size, HPI_TILE_TOO_LARGE);
    const uintptr_t ahead = hpi_follow(trail, data, shape, origin, size);
    if (hpi_tile_inside(box, shape, origin)) {
        const hpi_overlap all = {0, 0, 0, box.nx, box.ny, box.nz};
        hpi_move_overlap(loading, flags, tile, box, array, shape, origin, all, size, ahead);
        return;
    }
    const hpi_overlap part = hpi_overlap_of(box, shape, origin);
    hpi_move_overlap(loading, flags, tile, box, array, shape, origin, part, size, ahead);
    for (int64_t z = 0; loading && z < box.nz; ++z) {
        for (int64_t y = 0; y < box.ny; ++y) {
            const bool crosses = y >= part.y && y < part.y_end && z >= part.z && z < part.z_end;
            char *const row = tile + y * box.y_bytes + z * box.z_bytes;
            const hp_point start = {origin.x, origin.y + y, origin.z + z};
            hpi_load_edge(row, box.x_bytes, 0, crosses ? part.x : box.nx, array, shape, start, flags, fill, size);
            hpi_load_edge(row, box.x_bytes, crosses ? part.x_end : box.nx, box.nx, array, shape, start, flags, fill,
                          size);
        }
    }
}

HPI_INLINE void hpi_tile_fill(void *tile, hpi_plain_shape extent, const void *value, int64_t size)
{
    const hpi_tile_layout box = hpi_tile_layout_of(extent, 0, size, HPI_TILE_TOO_LARGE);
    for (int64_t z = 0; z < box.nz; ++z)
        for (int64_t y = 0; y < box.ny; ++y)
            for (int64_t x = 0; x < box.nx; ++x)
                __builtin_memcpy((char *)tile + hpi_offset(extent, hpi_point(x, y, z), size), value, (size_t)size);
}

#pragma GCC diagnostic pop

/* Subtracting the pointers demands that their elements have one type. */
#define HPI_ELEMENT_BYTES(tile, array) ((void)sizeof((tile) - (array)), (int64_t)sizeof *(tile))
#define HPI_ONE(tile, value) ((HPI_TYPE_OF(*(tile))[1]){value})
#define HPI_TRAIL \
    __extension__({ \
        static _Thread_local hpi_trail hpi_here; \
        &hpi_here; \
    })
#define HPI_TILE_LOAD(g, tile, extent, array, shape, origin, flags, fill) \
    HPI_OF(g, hpi_tile_move(true, tile, extent, array, shape, origin, flags, HPI_ONE(tile, fill), \
                            HPI_ELEMENT_BYTES(tile, array), HPI_TRAIL))
#define HPI_TILE_STORE(g, tile, extent, array, shape, origin, flags) \
    HPI_OF(g, hpi_tile_move(false, tile, extent, array, shape, origin, flags, NULL, HPI_ELEMENT_BYTES(tile, array), \
                            HPI_TRAIL))
#define HPI_TILE_FILL(g, tile, extent, value) \
    HPI_OF(g, hpi_tile_fill(tile, extent, HPI_ONE(tile, value), sizeof *(tile)))
#define HPI_TILE_WAIT(g, pending) HPI_OF(g, HPI_DEMAND(HPI_IS_PENDING(pending), HPI_BAD_PENDING))

#endif
