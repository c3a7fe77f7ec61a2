/* Finding an element where an item is a thread. A named array's shape there carries what the nest's driver knows, so
 * that hp_at can work in 32 bits. Only shapes.h includes this. */
#ifndef HIPAR_DETAIL_MAPPED_SHAPES_H
#define HIPAR_DETAIL_MAPPED_SHAPES_H

/* `cells` is always a constant, and tells what the launch has found.
 * - Zero: nothing.
 * - HPI_ROWS_FIT: row numbers and pitches fit 32 bits.
 * - One or more: whole offsets fit 32 bits, counted in the largest power of two that divides an element; and the
 * array's address, its pitch and `tile[0]` are multiples of that many cells.
 * - HPI_ONE_CELL: as one, for a thread that has no tile. It reads the pitch that lies beside the pointer, with which
 * nvcc spills in some tiles. */
enum { HPI_ROWS_FIT = -1, HPI_ONE_CELL = -2 };

struct hpi_mapped_shape : hp_shape {
    int cells = 0;
    int narrow_row_bytes = 0;
    int rows[HP_MAX_RANK - 2] = {}; /* in one step along each axis from z on */
    int tile[3] = {};               /* the first cell of the thread's tile */
    int64_t ahead = 0;              /* as in hpi_long_shape */

    HPI_METHOD hpi_mapped_shape(const hp_shape &shape) : hp_shape(shape)
    {
    }

    HPI_METHOD hpi_mapped_shape(const hpi_long_shape &s, int64_t unit)
        : hp_shape(hpi_shape_in_long(s, unit)),
          narrow_row_bytes(s.row_bytes), rows{s.rows[0], s.rows[1], s.rows[2], s.rows[3]}, ahead(s.ahead)
    {
    }

    /* A count of rows that wraps is of an axis whose only index is zero. */
    HPI_METHOD hpi_mapped_shape(const hpi_short_shape &s, int64_t unit) : hp_shape(hpi_shape_in_short(s, unit))
    {
        narrow_row_bytes = (int)(s.row_units * (unsigned)unit);
        rows[0] = s.slice_rows;
        rows[1] = (int)((unsigned)rows[0] * (unsigned)hpi_or(s.block_slices, s.count[2]));
        rows[2] = (int)((unsigned)rows[1] * s.outer_count[0]);
        rows[3] = (int)((unsigned)rows[2] * s.outer_count[1]);
    }
};

HPI_INLINE const hp_shape &hpi_as_shape(const hp_shape &shape)
{
    return shape;
}

HPI_INLINE void *hpi_assume_aligned(const void *address, int64_t bytes)
{
    return bytes == 16  ? __builtin_assume_aligned(address, 16)
           : bytes == 8 ? __builtin_assume_aligned(address, 8)
           : bytes == 4 ? __builtin_assume_aligned(address, 4)
                        : (void *)address;
}

/* A kernel's own argument has `cells` in its type, and only refers to the rest. A tile's many copies of the body are
 * then quick to compile. */
template <int Cells>
struct hpi_known_shape {
    const hpi_mapped_shape &whole;
    int tile[3];

    HPI_METHOD operator hpi_mapped_shape() const
    {
        hpi_mapped_shape shape = whole;
        shape.cells = Cells == HPI_ONE_CELL ? 1 : Cells;
        shape.tile[0] = tile[0], shape.tile[1] = tile[1], shape.tile[2] = tile[2];
        return shape;
    }
};

template <int Cells>
HPI_INLINE const hp_shape &hpi_as_shape(const hpi_known_shape<Cells> &shape)
{
    return shape.whole;
}

HPI_INLINE void *hpi_element_by_rows(const void *base, const hpi_mapped_shape &shape, int64_t x, int64_t y, int64_t z,
                                     int64_t a, int64_t b, int64_t c, int64_t element_bytes)
{
    const int *const rows = shape.rows;
    const int row = (int)c * rows[3] + (int)b * rows[2] + (int)a * rows[1] + (int)z * rows[0] + (int)y;
    return (char *)base + (int64_t)row * shape.narrow_row_bytes + x * element_bytes;
}

/* For AMD, the second part is the same for a whole wave. Elsewhere, the products and the mask let the compiler see the
 * alignment. */
HPI_INLINE void *hpi_element_in_tile(const void *base, const hpi_mapped_shape &shape, int cells, const int *first,
                                     int64_t x, int64_t y, int64_t z, int64_t a, int64_t b, int64_t c,
                                     int64_t element_bytes)
{
    const int *const rows = shape.rows;
    if (HPI_TUNED_FOR_AMD) {
        char *const anchor = (char *)hpi_element(base, shape, first[0], first[1], first[2], a, b, c, element_bytes);
        return anchor + ((int)(z - first[2]) * shape.slice_bytes + (int)(y - first[1]) * shape.row_bytes) +
               (x - first[0]) * element_bytes;
    }
    const int unit = (int)(element_bytes & -element_bytes), units = (int)element_bytes / unit;
    const int pitch = (int)((unsigned)shape.row_bytes / (unsigned)(unit * (cells > 1 ? cells : 1))) * cells;
    const int offset = (int)c * (rows[3] * pitch) + (int)b * (rows[2] * pitch) + (int)a * (rows[1] * pitch) +
                       (int)z * (rows[0] * pitch) + (int)y * pitch + (first[0] & -cells) * units +
                       (int)(x - first[0]) * units;
    /* A sixteen-bit real is a struct. nvcc sees that two of those are neighbours only from a sum in 64 bits. */
    if (const int along = (int)(x - first[0]); element_bytes == 2 && cells > 1)
        return (char *)hpi_assume_aligned(base, cells * 2) + ((int64_t)(offset - along) + along) * 2;
    return (char *)hpi_assume_aligned(base, cells > 1 ? cells * element_bytes : 1) + (int64_t)offset * unit;
}

/* One for each type of shape. The indices past those that were `Given` are constants here, so their terms are gone
 * before this is inlined. */
#define HPI_GIVEN_INDICES \
    x, Given > 1 ? y : 0, Given > 2 ? z : 0, Given > 3 ? a : 0, Given > 4 ? b : 0, Given > 5 ? c : 0

template <int Given, size_t Bytes>
HPI_INLINE void *hpi_element_by(const void *base, const hp_shape &shape, int64_t x, int64_t y, int64_t z, int64_t a,
                                int64_t b, int64_t c)
{
    HPI_NOTE(element, base, shape, x, y, z, a, b, c, Bytes, Given);
    return hpi_element(base, shape, HPI_GIVEN_INDICES, Bytes);
}

template <int Given, size_t Bytes>
HPI_INLINE void *hpi_element_by(const void *base, const hpi_mapped_shape &shape, int64_t x, int64_t y, int64_t z,
                                int64_t a, int64_t b, int64_t c)
{
    HPI_NOTE(element, base, shape, x, y, z, a, b, c, Bytes, Given);
    return shape.cells > 0 ? hpi_element_in_tile(base, shape, shape.cells, shape.tile, HPI_GIVEN_INDICES, Bytes)
           : shape.cells   ? hpi_element_by_rows(base, shape, HPI_GIVEN_INDICES, Bytes)
                           : hpi_element(base, shape, HPI_GIVEN_INDICES, Bytes);
}

template <int Given, size_t Bytes, int Cells>
HPI_INLINE void *hpi_element_by(const void *base, const hpi_known_shape<Cells> &shape, int64_t x, int64_t y, int64_t z,
                                int64_t a, int64_t b, int64_t c)
{
    HPI_NOTE(element, base, shape.whole, x, y, z, a, b, c, Bytes, Given);
    if constexpr (Cells == HPI_ONE_CELL) {
        hpi_mapped_shape narrowed = shape.whole;
        narrowed.row_bytes = narrowed.narrow_row_bytes;
        return hpi_element_in_tile(base, narrowed, 1, shape.tile, HPI_GIVEN_INDICES, Bytes);
    } else if constexpr (Cells > 0) {
        return hpi_element_in_tile(base, shape.whole, Cells, shape.tile, HPI_GIVEN_INDICES, Bytes);
    } else if constexpr (Cells == HPI_ROWS_FIT) {
        return hpi_element_by_rows(base, shape.whole, HPI_GIVEN_INDICES, Bytes);
    } else {
        return hpi_element(base, shape.whole, HPI_GIVEN_INDICES, Bytes);
    }
}

#define HPI_NAMED_SHAPE hpi_mapped_shape
#define HPI_AS_SHAPE(shape) hpi_as_shape(shape)
#define HPI_ARGUMENT_SHAPE hpi_known_shape<hpi_cells>
#define HPI_ELEMENT(given, bytes, ...) hpi_element_by<given, bytes>(__VA_ARGS__)

#endif
