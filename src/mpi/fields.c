/* A field's ghost widths and rules. */
#include "exchange.h"

static hp_status read_face(const char *call, const hpi_place *place, size_t index, int axis, int side, hpi_field *field)
{
    hp_face *face = side ? &field->faces.high[axis] : &field->faces.low[axis];
    const bool is_of_grid = axis < place->dimensions, wraps = is_of_grid && place->periodic[axis];
    if (!face->rule && face->value == 0 && !face->element && !face->negated_fields)
        *face = wraps ? (hp_face){.rule = HP_GHOSTS_PERIODIC} : field->faces.all;
    const char *const why =
        !field->widths[axis][side]                  ? NULL
        : !face->rule                               ? "has ghost cells, but no rule"
        : wraps && face->rule != HP_GHOSTS_PERIODIC ? "has a rule, but the communicator is periodic there"
        : is_of_grid && !wraps && face->rule == HP_GHOSTS_PERIODIC ? "is periodic, but the communicator is not"
                                                                   : NULL;
    return why ? hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu: the face %s[%d] %s", call, index, side ? "high" : "low",
                              axis, why)
               : HP_OK;
}

hp_status hpi_field_read(const char *call, const hpi_place *place, size_t index, const hp_buffer *buffer,
                         const hp_faces *faces, hpi_field *out)
{
    *out = (hpi_field){.shape = hp_buffer_shape(buffer), .type = hp_buffer_type(buffer)};
    if (faces)
        out->faces = *faces;
    const hp_shape *s = &out->shape;
    if (place->is_empty)
        return HP_OK;
    if (!out->type.bytes || hp_buffer_count(buffer) != s->nx * s->ny * s->nz * s->outer[0] * s->outer[1] * s->outer[2])
        return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu needs a type and a shape; see hp_buffer_create_typed()",
                            call, index);
    const int64_t counts[] = {s->nx, s->ny, s->nz, s->outer[0], s->outer[1], s->outer[2]};
    const int64_t steps[] = {(int64_t)out->type.bytes, s->row_bytes,      s->slice_bytes,
                             s->outer_bytes[0],        s->outer_bytes[1], s->outer_bytes[2]};
    for (int d = 0; d < HP_MAX_RANK; d++) {
        int64_t *widths = out->widths[d];
        if (__builtin_sub_overflow(place->first[d], s->origin[d], &widths[HPI_LOW]) || widths[HPI_LOW] < 0 ||
            widths[HPI_LOW] > counts[d] - place->count[d])
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu does not hold the interior along axis %d", call, index,
                                d);
        if (d >= place->axes && counts[d] > 1)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the interior has fewer axes than field %zu", call, index);
        widths[HPI_HIGH] = counts[d] - place->count[d] - widths[HPI_LOW];
        out->steps[d] = steps[d];
        HPI_TRY(read_face(call, place, index, d, HPI_LOW, out));
        HPI_TRY(read_face(call, place, index, d, HPI_HIGH, out));
    }
    const int64_t sizes = HPI_MESSAGE_UNIT | steps[0];
    out->word_bytes = (int)(sizes & -sizes);
    return HP_OK;
}
