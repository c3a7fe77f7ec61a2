/* Giving a kernel the shapes of its arrays. The size of the parameter tells which layout it takes. */
#include "launch.h"
#include "memory/buffer.h"

#include <string.h>

/* The layouts of stored modules. Format 1 has the first five fields, and so does format 2 where it lacked the room. */
typedef struct stored_shape {
    int64_t count[3], pitch[2];
    int64_t outer_count[3], outer_pitch[3], origin[HP_MAX_RANK];
    int rank, rows[HP_MAX_RANK - 2], unused[4];
    int64_t ahead;
} stored_shape;

enum { PLAIN_BYTES = offsetof(stored_shape, outer_count) };

_Static_assert(sizeof(stored_shape) != sizeof(hpi_long_shape) && PLAIN_BYTES != sizeof(hpi_short_shape),
               "each layout has a size of its own");

static hpi_long_shape row_of(int64_t count, int64_t size)
{
    const int64_t bytes = count * size;
    return (hpi_long_shape){(int)bytes, {1, 1, 1, 1}, 3, 0, {bytes, bytes, bytes, bytes, bytes}, {count, 1, 1, 1, 1, 1},
                            {0}};
}

/* A selection fills its buffer as one row, from the first element. */
hpi_long_shape hpi_shape_for(const hpi_dispatch *dispatch, const hpi_parameter *array)
{
    const hp_buffer *buffer = hpi_argument_for(dispatch, array)->hpi_value.buffer;
    if (!buffer->shaped || hpi_is_selected(dispatch->kernel, array))
        return row_of((int64_t)(hpi_buffer_bytes(buffer) / array->size), array->size);
    const hp_shape *s = &buffer->shape;
    hpi_long_shape shape = {
        .row_bytes = (int)s->row_bytes,
        .count = {s->nx, s->ny, s->nz, s->outer[0], s->outer[1], s->outer[2]},
        .pitch = {s->row_bytes, s->slice_bytes, s->outer_bytes[0], s->outer_bytes[1], s->outer_bytes[2]},
        .rank = s->rank};
    memcpy(shape.origin, s->origin, sizeof shape.origin);
    for (int d = 0; d < HP_MAX_RANK - 2 && s->row_bytes; d++) {
        const int64_t rows = shape.pitch[d + 1] / s->row_bytes;
        shape.rows[d] = rows <= INT32_MAX ? (int)rows : 0;
    }
    return shape;
}

static bool is_indexed(const hpi_long_shape *s, int axis)
{
    return s->count[axis] > 1 || s->origin[axis];
}

static const char *store_short(const hpi_long_shape *s, int64_t unit, void *out)
{
    const int64_t block_slices =
        s->pitch[1] && s->pitch[2] != s->count[2] * s->pitch[1] ? s->pitch[2] / s->pitch[1] : 0;
    const bool has_blocks = is_indexed(s, 3) || is_indexed(s, 4) || is_indexed(s, 5);
    hpi_short_shape shape = {.row_units = (hpi_u32)(s->pitch[0] / unit),
                             .slice_rows = s->rows[0],
                             .block_slices = has_blocks ? (unsigned short)block_slices : 0,
                             .rank = (unsigned short)s->rank};
    bool fits = shape.row_units * unit == s->pitch[0] && s->rows[0] * s->pitch[0] == s->pitch[1] &&
                (!has_blocks || shape.block_slices == block_slices);
    for (int d = 0; d < 3; d++) {
        fits &= (shape.count[d] = (int)s->count[d]) == s->count[d];
        fits &= (shape.origin[d] = (int)s->origin[d]) == s->origin[d];
        fits &= (shape.outer_count[d] = (short)s->count[3 + d]) == s->count[3 + d];
        fits &= (shape.outer_origin[d] = (short)s->origin[3 + d]) == s->origin[3 + d];
    }
    fits &= !is_indexed(s, 4) || s->pitch[3] == s->count[3] * s->pitch[2];
    fits &= !is_indexed(s, 5) || s->pitch[4] == s->count[4] * (s->count[3] * s->pitch[2]);
    memcpy(out, &shape, sizeof shape);
    return fits ? NULL
                : "is too large for a kernel with this many arrays: its counts and origins must fit 32 bits, or 16 "
                  "after "
                  "z, with no gaps along the last two axes; pass fewer arrays";
}

static const char *store_as_stored(const hpi_long_shape *s, size_t bytes, void *out)
{
    stored_shape shape = {{s->count[0], s->count[1], s->count[2]},
                          {s->pitch[0], s->pitch[1]},
                          {s->count[3], s->count[4], s->count[5]},
                          {s->pitch[2], s->pitch[3], s->pitch[4]},
                          .rank = s->rank,
                          .ahead = s->ahead};
    memcpy(shape.origin, s->origin, sizeof shape.origin);
    memcpy(shape.rows, s->rows, sizeof shape.rows);
    for (int d = 0; d < HP_MAX_RANK && bytes == PLAIN_BYTES; d++)
        if (s->origin[d] || (d > 2 && s->count[d] != 1))
            return "must have at most three axes, which start at zero, since an earlier hipar made the module; compile "
                   "it "
                   "again";
    memcpy(out, &shape, bytes);
    return NULL;
}

const char *hpi_shape_store(const hpi_dispatch *dispatch, const hpi_parameter *array, const hpi_long_shape *shape)
{
    void *const out = (char *)dispatch->block + array[1].offset;
    if (array[1].size == sizeof(hpi_short_shape))
        return store_short(shape, array->alignment, out);
    if (array[1].size != sizeof *shape)
        return store_as_stored(shape, array[1].size == PLAIN_BYTES ? PLAIN_BYTES : sizeof(stored_shape), out);
    memcpy(out, shape, sizeof *shape);
    return NULL;
}
