/* Where a scan's results lie. A cell's result has the cell's own indices in its buffer. Only a flat buffer, which is
 * one row from index zero, takes the results of several axes packed in their order. And a range of one axis, like a
 * plain pointer, counts through all the rows of a buffer that starts at zero and has no gaps. */
#include "launch.h"
#include "memory/buffer.h"

static const char lacks_indices[] = "the range has indices that the buffer lacks";

typedef struct placement {
    int64_t start, strides[HP_MAX_RANK];
} placement;

static bool follows_shape(const hpi_dispatch *dispatch, const hp_buffer *buffer)
{
    if (!buffer || !buffer->shaped)
        return false;
    if (buffer->has_origin || hpi_region_has_gaps(&buffer->region))
        return true;
    const hpi_bounds whole = hpi_bounds_of_shape(&buffer->shape);
    return dispatch->signature->dimensions > 1 &&
           (hp_buffer_count(buffer) != whole.count[0] || hpi_bounds_hold(&whole, dispatch->bounds));
}

/* Strides cost a division for each result, so cells that follow each other anyway get none. */
static const char *place_by_shape(const hpi_dispatch *dispatch, const hp_buffer *buffer, size_t element_bytes,
                                  placement *out)
{
    const hpi_bounds *range = dispatch->bounds, whole = hpi_bounds_of_shape(&buffer->shape);
    const hpi_layout layout = hpi_patch_of_buffer(buffer).layout;
    if (!hpi_bounds_hold(&whole, range))
        return lacks_indices;
    placement strided = {0};
    bool is_packed = true;
    for (int64_t d = 0, before = 1; d < HP_MAX_RANK; before *= range->count[d++]) {
        if (d >= dispatch->signature->dimensions && whole.count[d] != 1)
            return "the buffer has more axes than the range";
        if (d && layout.pitch[d - 1] % element_bytes)
            return "the buffer's pitch is not whole elements";
        strided.strides[d] = d ? (int64_t)(layout.pitch[d - 1] / element_bytes) : 1;
        is_packed &= range->count[d] == 1 || strided.strides[d] == before;
        out->start += range->first[d] * strided.strides[d];
    }
    if (!is_packed)
        *out = strided;
    return NULL;
}

static const char *place_packed(const hpi_dispatch *dispatch, int64_t room, placement *out)
{
    const hpi_bounds *range = dispatch->bounds;
    const bool one_row = dispatch->signature->dimensions == 1;
    for (int d = 0; d < HP_MAX_RANK; d++)
        if (one_row ? range->first[d] < 0 : range->first[d] != 0)
            return "the buffer has no shape to say where this range's indices lie; give it one with hp_shape_between()";
    out->start = range->first[0];
    return dispatch->results > room - out->start ? lacks_indices : NULL;
}

const char *hpi_place_results(const hpi_dispatch *dispatch, const hp_buffer *buffer, size_t element_bytes, int64_t room,
                              bool is_first)
{
    hpi_nest *nest = hpi_nest_of(dispatch);
    placement placed = {0};
    const char *why = !dispatch->results                ? NULL
                      : follows_shape(dispatch, buffer) ? place_by_shape(dispatch, buffer, element_bytes, &placed)
                                                        : place_packed(dispatch, room, &placed);
    if (why || !nest)
        return why || !(placed.start || placed.strides[0]) ? why
                                                           : "the kernel can only store them packed, since its "
                                                             "arguments leave no room, or an earlier hipar made it";
    _Static_assert(sizeof placed == sizeof nest->as.results, "a placement is the nest's");
    if (!is_first && memcmp(&nest->as.results, &placed, sizeof placed) != 0)
        return "its pitches differ from those of the kernel's first scan";
    memcpy(&nest->as.results, &placed, sizeof placed);
    return NULL;
}
