/* Arrays: a typed pointer and an hp_shape, in global or local memory.
 *
 * Where a form takes an `array`, give the name of an HP_IN_ARRAY argument or its like, of a local tile, or of an
 * hp_array(); or one of the descriptions below, whose arguments may be evaluated more than once. */
#ifndef HIPAR_LANG_ARRAYS_H
#define HIPAR_LANG_ARRAYS_H

#include <hipar/lang/group.h>

/** hp_at(array, x[, y[, z]]) is an element. */
#define hp_at(array, ...) (*HPI_ELEMENT(hp_array_data(array), hp_array_shape(array), hp_origin(__VA_ARGS__)))

/** The hp_shape of an array, and the address of its first element. */
#define hp_array_shape(array) HPI_IF_TUPLE(array, HPI_SHAPE_IN_TUPLE, HPI_SHAPE_BY_NAME)(array)
#define hp_array_data(array) HPI_IF_TUPLE(array, HPI_DATA_IN_TUPLE, HPI_DATA_BY_NAME)(array)

/** hp_origin(x[, y[, z]]) is an hp_point. */
#define hp_origin(...) HPI_POINT(HPI_THREE(0, __VA_ARGS__))

/* ---- Descriptions ---- */

/** hp_packed(pointer, nx[, ny[, nz]]): rows with no gaps. */
#define hp_packed(pointer, ...) HPI_DESCRIBE(pointer, HPI_PACKED_ROW, HPI_THREE(1, __VA_ARGS__))

/** Like hp_packed, with the rows of hp_local_tile and of hp_local_wide_tile, for a tile that is sized at run time.
 *  (nx + 32) * ny * nz elements are always enough. */
#define hp_padded(pointer, ...) HPI_DESCRIBE(pointer, HPI_PADDED_ROW, HPI_THREE(1, __VA_ARGS__))
#define hp_padded_wide(pointer, ...) HPI_DESCRIBE(pointer, HPI_WIDE_ROW, HPI_THREE(1, __VA_ARGS__))

/** Any hp_shape, with its pitches in bytes; zero means packed. */
#define hp_pitched(pointer, shape) ((pointer), hpi_fill_pitches(shape, sizeof(*(pointer))))

/** hp_window(array, origin, nx[, ny[, nz]]): a box that lies inside an array. */
#define hp_window(array, origin, ...) \
    (HPI_ADDRESS(array, origin), \
     hpi_window_shape(hp_array_data(array), hp_array_shape(array), origin, HPI_POINT(HPI_THREE(1, __VA_ARGS__))))

/** One z of an array. */
#define hp_slice(array, z) hp_window(array, hp_origin(0, 0, z), hp_array_shape(array).nx, hp_array_shape(array).ny)

/* ---- Declarations ---- */

/** Gives an array a name: hp_array(field, hp_packed(pointer, nx, ny)); */
#define hp_array(name, array) \
    HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name) = hp_array_shape(array); \
    HPI_UNUSED HPI_POINTER_TO(hp_array_data(array)) const name = hp_array_data(array)

/** hp_local_tile(T, name, nx[, ny[, nz]]); declares an hp_local array of constant size, with rows padded so that
 *  reading down a column has no bank conflicts. */
#define hp_local_tile(T, name, ...) HPI_CALL(HPI_LOCAL_TILE, T, name, HPI_PADDED_ROW, HPI_THREE(1, __VA_ARGS__))

/** Like hp_local_tile, with each row aligned to 16 bytes: the faster choice for a tile that is read along its rows. */
#define hp_local_wide_tile(T, name, ...) HPI_CALL(HPI_LOCAL_TILE, T, name, HPI_WIDE_ROW, HPI_THREE(1, __VA_ARGS__))

/** An array as a parameter of an HP_FUNCTION, and as the argument for it. */
#define HP_ARRAY(T, name) T *name, HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name)
#define hp_pass(array) hp_array_data(array), hp_array_shape(array)

#define HPI_SHAPE_BY_NAME(name) hpi_shape_of_##name
#define HPI_SHAPE_IN_TUPLE(tuple) HPI_SHAPE_FIELD tuple
#define HPI_SHAPE_FIELD(data, shape) shape
#define HPI_DATA_BY_NAME(name) name
#define HPI_DATA_IN_TUPLE(tuple) HPI_DATA_FIELD tuple
#define HPI_DATA_FIELD(data, shape) data
#define HPI_POINT(...) HPI_POINT_(__VA_ARGS__)
#define HPI_POINT_(x, y, z) hpi_point((int64_t)(x), (int64_t)(y), (int64_t)(z))
#define HPI_ADDRESS(array, point) \
    HPI_MOVED(hp_array_data(array), hpi_offset(hp_array_shape(array), point, sizeof(*hp_array_data(array))))
#define HPI_ELEMENT(data, shape, point) HPI_MOVED(data, hpi_element_offset(data, shape, point, sizeof(*(data))))

/* A row's length in elements. A padded one is an odd number of units: an element or a bank, or else 16 bytes. */
#define HPI_PACKED_ROW(size, nx) (nx)
#define HPI_ODD_UNITS(nx, unit) (((((nx) + (unit)-1) / (unit)) | 1) * (unit))
#define HPI_PADDED_ROW(size, nx) HPI_ODD_UNITS(nx, (size) < 3 ? 4 / (size) : 1)
#define HPI_WIDE_ROW(size, nx) HPI_ODD_UNITS(nx, 16 % (size) == 0 ? 16 / (size) : 1)
#define HPI_ROW(row, size, nx, ny, nz) ((ny) * (nz) > 1 ? row((int)(size), nx) : (nx))

#define HPI_DESCRIBE(...) HPI_DESCRIBE_(__VA_ARGS__)
#define HPI_DESCRIBE_(pointer, row, nx, ny, nz) \
    ((pointer), hpi_shape_with(HPI_POINT_(nx, ny, nz), \
                               (int64_t)HPI_ROW(row, sizeof(*(pointer)), nx, ny, nz) * (int64_t)sizeof(*(pointer))))
#define HPI_LOCAL_TILE(T, name, row, nx, ny, nz) \
    hp_local T name[HPI_ROW(row, sizeof(T), nx, ny, nz) * (ny) * (nz)]; \
    HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name) = \
        hpi_shape_with(HPI_POINT_(nx, ny, nz), HPI_ROW(row, sizeof(T), nx, ny, nz) * (int64_t)sizeof(T))

#ifdef __cplusplus
template <class Type>
HPI_INLINE Type *hpi_moved(Type *pointer, int64_t bytes)
{
    return (Type *)((const char *)pointer + bytes);
}
#define HPI_POINTER_TO(data) auto *
#define HPI_MOVED(data, bytes) hpi_moved(data, bytes)
#else
#define HPI_POINTER_TO(data) __typeof__(&*(data))
#define HPI_MOVED(data, bytes) ((HPI_POINTER_TO(data))((const char *)(data) + (bytes)))
#endif

HPI_INLINE hp_shape hpi_shape_with(hp_point size, int64_t row_bytes)
{
    const hp_shape shape = {size.x, size.y, size.z, row_bytes, row_bytes * size.y};
    return shape;
}

HPI_INLINE hp_shape hpi_fill_pitches(hp_shape shape, int64_t element_bytes)
{
    shape.row_bytes = shape.row_bytes ? shape.row_bytes : shape.nx * element_bytes;
    shape.slice_bytes = shape.slice_bytes ? shape.slice_bytes : shape.ny * shape.row_bytes;
    return shape;
}

HPI_INLINE hp_shape hpi_window_shape(HPI_UNUSED const void *data, hp_shape shape, HPI_UNUSED hp_point at, hp_point size)
{
    HPI_NOTE(window, data, shape, at.x, at.y, at.z, size.x, size.y, size.z);
    const hp_shape resized = {size.x, size.y, size.z, shape.row_bytes, shape.slice_bytes};
    return resized;
}

HPI_INLINE int64_t hpi_offset(hp_shape shape, hp_point at, int64_t element_bytes)
{
    return at.z * shape.slice_bytes + at.y * shape.row_bytes + at.x * element_bytes;
}

HPI_INLINE int64_t hpi_element_offset(HPI_UNUSED const void *data, hp_shape shape, hp_point at, int64_t element_bytes)
{
    HPI_NOTE(element, data, at.x, at.y, at.z, shape);
    return hpi_offset(shape, at, element_bytes);
}

#endif
