/* Making shapes, and finding an element in one. */
#ifndef HIPAR_DETAIL_SHAPES_H
#define HIPAR_DETAIL_SHAPES_H

#include <hipar/lang/group.h>

/* The first five fields of an hp_shape. */
typedef struct hpi_plain_shape {
    int64_t nx, ny, nz, row_bytes, slice_bytes;
} hpi_plain_shape;

HPI_INLINE hp_shape hpi_whole_of(hpi_plain_shape plain)
{
    hp_shape shape = HPI_ZERO(hp_shape);
    shape.nx = plain.nx, shape.ny = plain.ny, shape.nz = plain.nz;
    shape.row_bytes = plain.row_bytes, shape.slice_bytes = plain.slice_bytes;
    shape.outer[0] = shape.outer[1] = shape.outer[2] = 1;
    shape.rank = 3;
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

/* ---- An argument's shape, from the block ---- */

HPI_INLINE hp_shape hpi_shape_in_long(HPI_SEEN(hpi_long_shape) s, HPI_UNUSED int64_t unit)
{
    const hp_shape shape = {s.count[0],
                            s.count[1],
                            s.count[2],
                            s.pitch[0],
                            s.pitch[1],
                            {s.count[3], s.count[4], s.count[5]},
                            {s.pitch[2], s.pitch[3], s.pitch[4]},
                            {s.origin[0], s.origin[1], s.origin[2], s.origin[3], s.origin[4], s.origin[5]},
                            s.rank};
    return shape;
}

HPI_INLINE hp_shape hpi_shape_in_short(HPI_SEEN(hpi_short_shape) s, int64_t unit)
{
    const int64_t row = s.row_units * unit, slice = s.slice_rows * row,
                  block = hpi_or(s.block_slices, s.count[2]) * slice;
    const hp_shape shape = {
        s.count[0],
        s.count[1],
        s.count[2],
        row,
        slice,
        {s.outer_count[0], s.outer_count[1], s.outer_count[2]},
        {block, s.outer_count[0] * block, s.outer_count[1] * (s.outer_count[0] * block)},
        {s.origin[0], s.origin[1], s.origin[2], s.outer_origin[0], s.outer_origin[1], s.outer_origin[2]},
        s.rank};
    return shape;
}

/* ---- Elements ---- */

HPI_INLINE void *hpi_element(const void *base, HPI_SEEN(hp_shape) shape, int64_t x, int64_t y, int64_t z, int64_t a,
                             int64_t b, int64_t c, int64_t element_bytes)
{
    const int64_t row = c * shape.outer_bytes[2] + b * shape.outer_bytes[1] + a * shape.outer_bytes[0] +
                        z * shape.slice_bytes + y * shape.row_bytes;
#if defined(__clang__) && !HPI_HAS_MAPPINGS
    /* Otherwise clang adds up the whole offset again for each vector of a row. */
    return (char *)base + row + x * element_bytes;
#else
    return (char *)base + (row + x * element_bytes);
#endif
}

/* HPI_NAMED_SHAPE is the type of the variable that holds a named array's shape, and HPI_ARGUMENT_SHAPE that of a
 * kernel's own. HPI_ELEMENT is given how many indices the user wrote. */
#if HPI_HAS_MAPPINGS
#include <hipar/detail/mapped_shapes.h>
#else
#define HPI_NAMED_SHAPE hp_shape
#define HPI_AS_SHAPE(shape) shape
#define HPI_ARGUMENT_SHAPE hp_shape
#define HPI_ELEMENT(given, bytes, ...) hpi_element(__VA_ARGS__, bytes)
#endif

#endif
