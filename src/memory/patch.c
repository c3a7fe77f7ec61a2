/* Checking byte ranges, boxes and pitches. */
#include "buffer.h"

#include <inttypes.h>

hp_status hpi_patch_of_bytes(const char *call, const hp_buffer *buffer, size_t offset, size_t bytes, hpi_patch *out)
{
    if (hpi_region_has_gaps(&buffer->region))
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer has gaps between its rows; use a call that takes a box",
                        call);
    const size_t size = hpi_buffer_bytes(buffer);
    if (offset > size || bytes > size - offset)
        return hpi_fail(HP_ERROR_INVALID, "%s: %zu bytes at offset %zu do not fit in a buffer of %zu", call, bytes,
                        offset, size);
    *out = (hpi_patch){buffer, bytes ? buffer->address + offset : NULL, bytes, 1, 1, {bytes, bytes}};
    return HP_OK;
}

static bool inside(int64_t first, int64_t count, int64_t limit)
{
    return first >= 0 && count >= 0 && first <= limit && count <= limit - first;
}

hpi_patch hpi_patch_of_buffer(const hp_buffer *buffer)
{
    const hp_shape *shape = &buffer->shape;
    return (hpi_patch){buffer,
                       buffer->address,
                       (size_t)shape->nx * buffer->element_bytes,
                       (size_t)shape->ny,
                       (size_t)shape->nz,
                       {(size_t)shape->row_bytes, (size_t)shape->slice_bytes}};
}

hp_status hpi_patch_of_box(const char *call, const hp_buffer *buffer, hp_box box, hpi_patch *out)
{
    const hp_shape *shape = &buffer->shape;
    if (!inside(box.x, box.nx, shape->nx) || !inside(box.y, box.ny, shape->ny) || !inside(box.z, box.nz, shape->nz))
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: a box of %" PRId64 " x %" PRId64 " x %" PRId64 " at (%" PRId64 ", %" PRId64 ", %" PRId64
                        ") does not fit in a buffer of %ld x %ld x %ld",
                        call, box.nx, box.ny, box.nz, box.x, box.y, box.z, shape->nx, shape->ny, shape->nz);
    *out = hpi_patch_of_buffer(buffer);
    out->width = (size_t)box.nx * buffer->element_bytes;
    out->rows = (size_t)box.ny;
    out->slices = (size_t)box.nz;
    if (box.nx && box.ny && box.nz)
        out->address += box.z * shape->slice_bytes + box.y * shape->row_bytes + box.x * (int64_t)buffer->element_bytes;
    else
        out->address = NULL;
    return HP_OK;
}

static bool product_fits(size_t a, size_t b)
{
    int64_t product;
    return !__builtin_mul_overflow(a, b, &product);
}

hp_status hpi_pitch_resolve(const char *call, size_t width, size_t rows, size_t slices, hp_pitch *pitch, size_t *bytes)
{
    const size_t row = pitch->row_bytes ? pitch->row_bytes : width;
    const size_t slice = pitch->slice_bytes ? pitch->slice_bytes : row * rows;
    if (!product_fits(row, rows) || !product_fits(slice, slices))
        return hpi_fail(HP_ERROR_LIMIT, "%s: %zu slices of %zu rows of %zu bytes overflow a size", call, slices, rows,
                        row);
    if (row < width)
        return hpi_fail(HP_ERROR_INVALID, "%s: the row pitch is %zu bytes, but a row has %zu", call, row, width);
    if (slice < row * rows || (row && slice % row))
        return hpi_fail(HP_ERROR_INVALID, "%s: the slice pitch is %zu bytes, but must be %zu or more whole rows of %zu",
                        call, slice, rows, row);
    *pitch = (hp_pitch){row, slice};
    *bytes = width && rows && slices ? (slices - 1) * slice + (rows - 1) * row + width : 0;
    return HP_OK;
}
