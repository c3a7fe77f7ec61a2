/* Checking byte ranges, boxes and pitches. */
#include "buffer.h"

hp_status hpi_patch_of_bytes(const char *call, const hp_buffer *buffer, size_t offset, size_t bytes, hpi_patch *out)
{
    if (hpi_region_has_gaps(&buffer->region))
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer has gaps between its rows; use a call that takes a box",
                        call);
    const size_t size = hpi_buffer_bytes(buffer);
    if (offset > size || bytes > size - offset)
        return hpi_fail(HP_ERROR_INVALID, "%s: %zu bytes at offset %zu do not fit in a buffer of %zu", call, bytes,
                        offset, size);
    *out = (hpi_patch){buffer, bytes ? buffer->address + offset : NULL, hpi_layout_of_bytes(bytes)};
    return HP_OK;
}

hp_status hpi_fail_count(const char *call, const char *what, const hpi_bounds *bounds, int axis)
{
    const int64_t count = bounds->count[axis];
    if (count == HPI_NOT_WHOLE)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has a bound along axis %d that is not a whole number; round it", call,
                        what, axis);
    if (count == HPI_WRAPPED)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: %s has an unsigned bound along axis %d that has wrapped below zero; give it a signed type",
                        call, what, axis);
    if (count == HPI_TOO_LONG)
        return hpi_fail(HP_ERROR_LIMIT, "%s: %s has more than INT64_MAX indices along axis %d", call, what, axis);
    return hpi_fail(HP_ERROR_INVALID, "%s: %s %s has a negative count", call, what,
                    hpi_say_list(bounds->count, (int)hpi_min(hpi_max(bounds->rank, 3), HP_MAX_RANK), " x ").text);
}

hp_status hpi_check_marks(const char *call, const char *what, const hpi_bounds *bounds)
{
    for (int d = 0; d < HP_MAX_RANK; d++)
        if (bounds->count[d] == HPI_NOT_WHOLE || bounds->count[d] == HPI_WRAPPED)
            return hpi_fail_count(call, what, bounds, d);
    return HP_OK;
}

hpi_bounds hpi_bounds_of_box(hp_box box)
{
    hpi_bounds bounds = {{box.x, box.y, box.z}, {box.nx, box.ny, box.nz, 1, 1, 1}, (int)hpi_max(box.rank, 3)};
    for (int d = 3; d < box.rank && d < HP_MAX_RANK; d++)
        bounds.first[d] = box.outer_first[d - 3], bounds.count[d] = box.outer[d - 3];
    return bounds;
}

hpi_bounds hpi_bounds_of_shape(const hp_shape *shape)
{
    hpi_bounds bounds = {{0}, {shape->nx, shape->ny, shape->nz, 1, 1, 1}, (int)hpi_max(shape->rank, 3)};
    for (int d = 0; d < bounds.rank && d < HP_MAX_RANK; d++) {
        bounds.first[d] = shape->origin[d];
        bounds.count[d] = d < 3 ? bounds.count[d] : shape->outer[d - 3];
    }
    return bounds;
}

hpi_patch hpi_patch_of_buffer(const hp_buffer *buffer)
{
    const hp_shape *s = &buffer->shape;
    return (hpi_patch){buffer,
                       buffer->address,
                       {(size_t)s->nx * buffer->element_bytes,
                        {(size_t)s->ny, (size_t)s->nz, (size_t)s->outer[0], (size_t)s->outer[1], (size_t)s->outer[2]},
                        {(size_t)s->row_bytes, (size_t)s->slice_bytes, (size_t)s->outer_bytes[0],
                         (size_t)s->outer_bytes[1], (size_t)s->outer_bytes[2]}}};
}

int64_t hpi_origin_bytes(const hp_buffer *buffer)
{
    const hpi_layout layout = hpi_patch_of_buffer(buffer).layout;
    int64_t bytes = 0;
    for (int d = 0; d < HP_MAX_RANK; d++)
        bytes += buffer->shape.origin[d] * (int64_t)(d ? layout.pitch[d - 1] : buffer->element_bytes);
    return bytes;
}

static hp_status refuse_box(const char *call, const hpi_bounds *box, const hpi_bounds *whole)
{
    return hpi_fail(
        HP_ERROR_INVALID, "%s: a box of %s at (%s) does not fit in a buffer of %s, whose first element is (%s)", call,
        hpi_say_list(box->count, box->rank, " x ").text, hpi_say_list(box->first, box->rank, ", ").text,
        hpi_say_list(whole->count, whole->rank, " x ").text, hpi_say_list(whole->first, whole->rank, ", ").text);
}

/* A box that was written field by field has three, unless it says more. */
static int axes_of(const hp_box *box)
{
    if (box->rank <= 0 || box->z || box->nz != 1)
        return (int)hpi_max(box->rank, 3);
    return box->y || box->ny != 1 ? (int)hpi_max(box->rank, 2) : box->rank;
}

hp_status hpi_patch_of_box(const char *call, const hp_buffer *buffer, hp_box box, hpi_patch *out)
{
    const hpi_bounds part = hpi_bounds_of_box(box), whole = hpi_bounds_of_shape(&buffer->shape);
    const int axes = axes_of(&box);
    *out = hpi_patch_of_buffer(buffer);
    HPI_TRY(hpi_check_marks(call, "the box", &part));
    size_t offset = 0;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (d >= axes && whole.count[d] != 1)
            return hpi_fail(HP_ERROR_INVALID,
                            "%s: the box has %d ax%cs, but the buffer has %d; give hp_box_between() a first index and "
                            "an end for each",
                            call, axes, axes == 1 ? 'i' : 'e', hpi_bounds_axes(&whole));
        const uint64_t skipped = (uint64_t)part.first[d] - (uint64_t)whole.first[d];
        if (part.rank > HP_MAX_RANK || part.first[d] < whole.first[d] || part.count[d] < 0 ||
            skipped > (uint64_t)whole.count[d] || part.count[d] > whole.count[d] - (int64_t)skipped)
            return refuse_box(call, &part, &whole);
        offset += skipped * (d ? out->layout.pitch[d - 1] : buffer->element_bytes);
        if (d)
            out->layout.count[d - 1] = (size_t)part.count[d];
    }
    out->layout.width = (size_t)box.nx * buffer->element_bytes;
    out->address = hpi_layout_bytes(&out->layout) ? out->address + offset : NULL;
    return HP_OK;
}

hp_status hpi_layout_resolve(const char *call, hpi_layout *layout)
{
    size_t *const pitch = layout->pitch, *const count = layout->count;
    pitch[0] = pitch[0] ? pitch[0] : layout->width;
    if (pitch[0] < layout->width)
        return hpi_fail(HP_ERROR_INVALID, "%s: the row pitch is %zu bytes, but a row has %zu", call, pitch[0],
                        layout->width);
    for (int d = 0; d < HP_MAX_RANK - 1; d++) {
        const char *const parts = d == 0 ? "rows" : d == 1 ? "slices" : "blocks";
        int64_t whole;
        if (__builtin_mul_overflow(pitch[d], count[d], &whole))
            return hpi_fail(HP_ERROR_LIMIT, "%s: %zu %s of %zu bytes overflow a size", call, count[d], parts, pitch[d]);
        if (d == HP_MAX_RANK - 2)
            break;
        pitch[d + 1] = pitch[d + 1] ? pitch[d + 1] : (size_t)whole;
        if (pitch[d + 1] < (size_t)whole || (pitch[d] && pitch[d + 1] % pitch[d]))
            return hpi_fail(HP_ERROR_INVALID, "%s: the %s pitch is %zu bytes, but must be %zu or more whole %s of %zu",
                            call, d ? "next axis's" : "slice", pitch[d + 1], count[d], parts, pitch[d]);
    }
    return HP_OK;
}
