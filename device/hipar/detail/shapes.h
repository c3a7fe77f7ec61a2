/* Making shapes, and finding an element in one. */
#ifndef HIPAR_DETAIL_SHAPES_H
#define HIPAR_DETAIL_SHAPES_H

#include <hipar/lang/group.h>

HPI_INLINE hp_shape hpi_whole_of(hpi_plain_shape plain)
{
    const hp_shape shape = {plain.nx,
                            plain.ny,
                            plain.nz,
                            plain.row_bytes,
                            plain.slice_bytes,
                            {1, 1, 1},
                            {0, 0, 0},
                            {0, 0, 0, 0, 0, 0},
                            3,
                            {0, 0, 0, 0},
                            0,
                            {0, 0, 0},
                            0};
    return shape;
}

HPI_INLINE hpi_plain_shape hpi_plain_of(HPI_SEEN(hp_shape) shape)
{
    const hpi_plain_shape plain = {shape.nx, shape.ny, shape.nz, shape.row_bytes, shape.slice_bytes};
    return plain;
}

HPI_INLINE hp_shape hpi_shape_with(hp_point size, int64_t row_bytes)
{
    const hpi_plain_shape plain = {size.x, size.y, size.z, row_bytes, row_bytes * size.y};
    return hpi_whole_of(plain);
}

HPI_INLINE int64_t hpi_or(int64_t given, int64_t otherwise)
{
    return given ? given : otherwise;
}

HPI_INLINE hp_shape hpi_fill_pitches(hp_shape shape, int64_t element_bytes)
{
    shape.row_bytes = hpi_or(shape.row_bytes, shape.nx * element_bytes);
    shape.slice_bytes = hpi_or(shape.slice_bytes, shape.ny * shape.row_bytes);
    shape.outer[0] = shape.rank > 3 ? shape.outer[0] : 1;
    shape.outer[1] = shape.rank > 4 ? shape.outer[1] : 1;
    shape.outer[2] = shape.rank > 5 ? shape.outer[2] : 1;
    shape.outer_bytes[0] = hpi_or(shape.outer_bytes[0], shape.nz * shape.slice_bytes);
    shape.outer_bytes[1] = hpi_or(shape.outer_bytes[1], shape.outer[0] * shape.outer_bytes[0]);
    shape.outer_bytes[2] = hpi_or(shape.outer_bytes[2], shape.outer[1] * shape.outer_bytes[1]);
    shape.hpi_cells = 0;
    return shape;
}

HPI_INLINE hp_shape hpi_packed_shape(int64_t nx, int64_t ny, int64_t nz, int64_t a, int64_t b, int64_t c,
                                     int64_t element_bytes)
{
    hp_shape shape = hpi_shape_with(hpi_point(nx, ny, nz), nx * element_bytes);
    shape.outer[0] = a, shape.outer[1] = b, shape.outer[2] = c;
    shape.outer_bytes[0] = nz * shape.slice_bytes;
    shape.outer_bytes[1] = a * shape.outer_bytes[0];
    shape.outer_bytes[2] = b * shape.outer_bytes[1];
    shape.rank = c != 1 ? 6 : b != 1 ? 5 : a != 1 ? 4 : 3;
    return shape;
}

HPI_INLINE int64_t hpi_offset(hpi_plain_shape shape, hp_point at, int64_t element_bytes)
{
    return at.z * shape.slice_bytes + at.y * shape.row_bytes + at.x * element_bytes;
}

HPI_INLINE int64_t hpi_bytes_to_block(HPI_SEEN(hp_shape) shape, hp_point at)
{
    return at.z * shape.outer_bytes[2] + at.y * shape.outer_bytes[1] + at.x * shape.outer_bytes[0];
}

HPI_INLINE int64_t hpi_bytes_to_origin(HPI_SEEN(hp_shape) shape, int64_t element_bytes)
{
    return hpi_offset(hpi_plain_of(shape), hpi_point(shape.origin[0], shape.origin[1], shape.origin[2]),
                      element_bytes) +
           hpi_bytes_to_block(shape, hpi_point(shape.origin[3], shape.origin[4], shape.origin[5]));
}

/* A position, counted from the array's first element. */
HPI_INLINE hp_point hpi_past_origin(HPI_SEEN(hp_shape) shape, hp_point at)
{
    return hpi_point(at.x - shape.origin[0], at.y - shape.origin[1], at.z - shape.origin[2]);
}

HPI_INLINE hp_shape hpi_window_shape(HPI_UNUSED const void *base, HPI_SEEN(hp_shape) shape, HPI_UNUSED hp_point at,
                                     hp_point size, HPI_UNUSED int64_t element_bytes)
{
    if (size.x > 0 && size.y > 0 && size.z > 0) {
        HPI_NOTE(element, base, shape, at.x, at.y, at.z, 0, 0, 0, element_bytes);
        HPI_NOTE(element, base, shape, at.x + size.x - 1, at.y + size.y - 1, at.z + size.z - 1, 0, 0, 0, element_bytes);
    }
    const hpi_plain_shape resized = {size.x, size.y, size.z, shape.row_bytes, shape.slice_bytes};
    return hpi_whole_of(resized);
}

HPI_INLINE hp_shape hpi_slice_shape(const void *base, HPI_SEEN(hp_shape) shape, int64_t z, int64_t element_bytes)
{
    hp_shape slice = hpi_window_shape(base, shape, hpi_point(shape.origin[0], shape.origin[1], z),
                                      hpi_point(shape.nx, shape.ny, 1), element_bytes);
    slice.origin[0] = shape.origin[0], slice.origin[1] = shape.origin[1];
    return slice;
}

HPI_INLINE hp_shape hpi_shape_at_block(HPI_UNUSED const void *base, HPI_SEEN(hp_shape) shape, HPI_UNUSED hp_point at,
                                       HPI_UNUSED int64_t element_bytes)
{
    if (shape.nx > 0 && shape.ny > 0 && shape.nz > 0) {
        HPI_NOTE(element, base, shape, shape.origin[0], shape.origin[1], shape.origin[2], at.x, at.y, at.z,
                 element_bytes);
    }
    hp_shape block = hpi_whole_of(hpi_plain_of(shape));
    block.origin[0] = shape.origin[0], block.origin[1] = shape.origin[1], block.origin[2] = shape.origin[2];
    return block;
}

HPI_INLINE void *hpi_assume_aligned(const void *address, int64_t bytes)
{
    return bytes == 16  ? __builtin_assume_aligned(address, 16)
           : bytes == 8 ? __builtin_assume_aligned(address, 8)
           : bytes == 4 ? __builtin_assume_aligned(address, 4)
                        : (void *)address;
}

/* `hpi_cells` is a constant wherever the shape is an argument's, and tells what the launch has found.
 * - Zero: nothing.
 * - HPI_ROWS_FIT: row numbers and pitches fit 32 bits.
 * - One or more: whole offsets fit 32 bits, counted in the largest power of two that divides an element; and `base`,
 * the pitch and `hpi_tile[0]` are multiples of that many cells. The products and the mask below let the compiler see
 * it. */
enum { HPI_ROWS_FIT = -1 };

HPI_INLINE void *hpi_element(const void *base, HPI_SEEN(hp_shape) shape, int64_t x, int64_t y, int64_t z, int64_t a,
                             int64_t b, int64_t c, int64_t element_bytes)
{
    HPI_NOTE(element, base, shape, x, y, z, a, b, c, element_bytes);
    const int cells = HPI_HAS_WAYS ? shape.hpi_cells : 0, *const rows = shape.hpi_rows;
    if (!cells)
        return (char *)base + (c * shape.outer_bytes[2] + b * shape.outer_bytes[1] + a * shape.outer_bytes[0] +
                               z * shape.slice_bytes + y * shape.row_bytes + x * element_bytes);
    if (cells == HPI_ROWS_FIT) {
        const int row = (int)c * rows[3] + (int)b * rows[2] + (int)a * rows[1] + (int)z * rows[0] + (int)y;
        return (char *)base + (int64_t)row * (int)shape.row_bytes + x * element_bytes;
    }
    if (HPI_TUNED_FOR_AMD) { /* the second part is the same for a whole wave */
        const hpi_plain_shape plain = hpi_plain_of(shape);
        const hp_point first = {shape.hpi_tile[0], shape.hpi_tile[1], shape.hpi_tile[2]};
        char *const anchor =
            (char *)base + (hpi_bytes_to_block(shape, hpi_point(a, b, c)) + hpi_offset(plain, first, element_bytes));
        return anchor + hpi_offset(plain, hpi_point(0, y - first.y, z - first.z), 0) + (x - first.x) * element_bytes;
    }
    const int unit = (int)(element_bytes & -element_bytes), units = (int)element_bytes / unit;
    const int pitch = (int)((unsigned)shape.row_bytes / (unsigned)(unit * (cells > 1 ? cells : 1))) * cells;
    const int offset = (int)c * (rows[3] * pitch) + (int)b * (rows[2] * pitch) + (int)a * (rows[1] * pitch) +
                       (int)z * (rows[0] * pitch) + (int)y * pitch + (shape.hpi_tile[0] & -cells) * units +
                       (int)(x - shape.hpi_tile[0]) * units;
    return (char *)hpi_assume_aligned(base, cells > 1 ? cells * element_bytes : 1) + (int64_t)offset * unit;
}

#endif
