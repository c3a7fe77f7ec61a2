/* Arrays: a typed pointer and an hp_shape, in global or local memory.
 *
 * Where a form takes an `array`, give the name of an HP_IN_ARRAY argument or its like, of a local tile, or of an
 * hp_array(); or one of the descriptions below, whose arguments may be evaluated more than once. An array's name points
 * to where its index zero is, or would be. */
#ifndef HIPAR_LANG_ARRAYS_H
#define HIPAR_LANG_ARRAYS_H

#include <hipar/detail/shapes.h>

/** hp_at(array, x[, y[, z ...]]) is an element, by up to six indices. Only an axis whose one index is zero may be left
 *  out. */
#define hp_at(array, ...) \
    HPI_LVALUE_AT(HPI_BASE(array), HPI_SHAPE_OF(array), HPI_ONE_TO_SIX(__VA_ARGS__), HPI_SIX(0, __VA_ARGS__))

/** The hp_shape of an array, and the address of its first element. */
#define hp_array_shape(array) HPI_AS_SHAPE(HPI_SHAPE_OF(array))
#define hp_array_data(array) \
    HPI_MOVED(HPI_BASE(array), hpi_bytes_to_origin(hp_array_shape(array), sizeof(*HPI_BASE(array))))

/** hp_origin(x[, y[, z]]) is an hp_point. */
#define hp_origin(...) HPI_POINT(HPI_THREE(0, __VA_ARGS__))

/* ---- Descriptions ---- */

/** hp_packed(pointer, nx[, ny[, nz ...]]): up to six axes with no gaps. */
#define hp_packed(pointer, ...) ((pointer), hpi_packed_shape(HPI_SIX(1, __VA_ARGS__), sizeof(*(pointer))))

/** Like hp_packed, with the rows of hp_local_tile and of hp_local_wide_tile, for a tile that is sized at run time.
 *  (nx + 32) * ny * nz elements are always enough. */
#define hp_padded(pointer, ...) HPI_DESCRIBE(pointer, HPI_PADDED_ROW, HPI_THREE(1, __VA_ARGS__))
#define hp_padded_wide(pointer, ...) HPI_DESCRIBE(pointer, HPI_WIDE_ROW, HPI_THREE(1, __VA_ARGS__))

/** Any hp_shape, with its pitches in bytes; zero means packed. `pointer` is that of the first element. */
#define hp_pitched(pointer, shape) HPI_FROM_FIRST(pointer, hpi_fill_pitches(shape, sizeof(*(pointer))))

/** hp_window(array, origin, nx[, ny[, nz]]): a box that lies inside an array. Its own indices start at zero. */
#define hp_window(array, origin, ...) \
    (HPI_MOVED(HPI_BASE(array), hpi_offset(hpi_plain_of(hp_array_shape(array)), origin, sizeof(*HPI_BASE(array)))), \
     hpi_window_shape(HPI_BASE(array), hp_array_shape(array), origin, HPI_POINT(HPI_THREE(1, __VA_ARGS__)), \
                      sizeof(*HPI_BASE(array))))

/** One z of an array, with the same indices along x and y. */
#define hp_slice(array, z) \
    (HPI_MOVED(HPI_BASE(array), (int64_t)(z)*hp_array_shape(array).slice_bytes), \
     hpi_slice_shape(HPI_BASE(array), hp_array_shape(array), (int64_t)(z), sizeof(*HPI_BASE(array))))

/** hp_block(array, i[, j[, k]]): one place along the axes after z, with the same indices along x, y and z. */
#define hp_block(array, ...) HPI_BLOCK(array, HPI_POINT(HPI_THREE(0, __VA_ARGS__)))

/* ---- Declarations ---- */

/** Gives an array a name: hp_array(field, hp_packed(pointer, nx, ny)); */
#define hp_array(name, array) \
    HPI_UNUSED const HPI_NAMED_SHAPE HPI_SHAPE_BY_NAME(name) = HPI_SHAPE_OF(array); \
    HPI_UNUSED HPI_POINTER_TO(HPI_BASE(array)) const name = HPI_BASE(array)

/** hp_local_tile(T, name, nx[, ny[, nz]]); declares an hp_local array of constant size, with rows padded so that
 *  reading down a column has no bank conflicts. */
#define hp_local_tile(T, name, ...) HPI_CALL(HPI_LOCAL_TILE, T, name, HPI_PADDED_ROW, HPI_THREE(1, __VA_ARGS__))

/** Like hp_local_tile, with each row aligned to 16 bytes: the faster choice for a tile that is read along its rows. */
#define hp_local_wide_tile(T, name, ...) HPI_CALL(HPI_LOCAL_TILE, T, name, HPI_WIDE_ROW, HPI_THREE(1, __VA_ARGS__))

/** An array as a parameter of an HP_FUNCTION, and as the argument for it. */
#define HP_ARRAY(T, name) T *name, HPI_UNUSED const HPI_NAMED_SHAPE HPI_SHAPE_BY_NAME(name)
#define hp_pass(array) HPI_BASE(array), HPI_SHAPE_OF(array)

#define HPI_LVALUE_AT(base, shape, given, ...) \
    (*HPI_LIKE(base, HPI_ELEMENT(given, sizeof(*base), (const void *)base, shape, __VA_ARGS__)))
#define HPI_BASE(array) HPI_IF_TUPLE(array, HPI_BASE_IN_TUPLE, HPI_BASE_BY_NAME)(array)
#define HPI_SHAPE_OF(array) HPI_IF_TUPLE(array, HPI_SHAPE_IN_TUPLE, HPI_SHAPE_BY_NAME)(array)
#define HPI_SHAPE_BY_NAME(name) hpi_shape_of_##name
#define HPI_SHAPE_IN_TUPLE(tuple) HPI_SHAPE_FIELD tuple
#define HPI_SHAPE_FIELD(base, shape) shape
#define HPI_BASE_BY_NAME(name) name
#define HPI_BASE_IN_TUPLE(tuple) HPI_BASE_FIELD tuple
#define HPI_BASE_FIELD(base, shape) base
#define HPI_POINT(...) HPI_POINT_(__VA_ARGS__)
#define HPI_POINT_(x, y, z) hpi_point((int64_t)(x), (int64_t)(y), (int64_t)(z))
#define HPI_FROM_FIRST(pointer, shape) (HPI_MOVED(pointer, -hpi_bytes_to_origin(shape, sizeof(*(pointer)))), shape)
#define HPI_BLOCK(array, at) \
    (HPI_MOVED(HPI_BASE(array), hpi_bytes_to_block(hp_array_shape(array), at)), \
     hpi_shape_at_block(HPI_BASE(array), hp_array_shape(array), at, sizeof(*HPI_BASE(array))))

/* A row's length in elements. A padded one is an odd number of units: an element or a bank, or else 16 bytes. */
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
template <class Type>
HPI_INLINE Type *hpi_like(Type *, void *address)
{
    return (Type *)address;
}
#define HPI_POINTER_TO(base) auto *
#define HPI_LIKE(base, address) hpi_like(base, address)
#define HPI_MOVED(base, bytes) hpi_moved(base, bytes)
#else
#define HPI_POINTER_TO(base) __typeof__(&*(base))
#define HPI_LIKE(base, address) ((HPI_POINTER_TO(base))(address))
#define HPI_MOVED(base, bytes) ((HPI_POINTER_TO(base))((const char *)(base) + (bytes)))
#endif

#endif
