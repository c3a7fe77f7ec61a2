/* A field's ghost widths and rules. */
#include "exchange.h"

#include <stdlib.h>
#include <string.h>

static hp_face *face_of(hpi_field *field, int axis, int side)
{
    return side ? &field->faces.high[axis] : &field->faces.low[axis];
}

static bool has_ghosts(const hpi_field *field, int axis, int side)
{
    return field->widths[axis][side] > (side ? hpi_on_nodes(field, axis) : 0);
}

static bool is_blank(const hp_face *face)
{
    return !face->rule && face->value == 0 && !face->element && !face->negated_fields;
}

/* Gives a face its own rule where the communicator shows that its axis is one of space, so that what is refused does
 * not depend on how thin the blocks are. */
static hp_status read_face(const char *call, const hpi_place *place, size_t index, int axis, int side, hpi_field *field)
{
    hp_face *face = face_of(field, axis, side);
    const bool is_of_grid = axis < place->dimensions, wraps = is_of_grid && place->periodic[axis];
    const bool is_cut = place->ranks[axis] > 1;
    if (!(wraps ? field->widths[axis][side] : has_ghosts(field, axis, side)))
        return HP_OK;
    const bool may_be_fields =
        is_blank(face) && !is_cut && place->axes > 1 && place->count[axis] == 1 && !field->widths[axis][!side];
    if (is_blank(face) && (wraps || is_cut))
        *face = wraps ? (hp_face){.rule = HP_GHOSTS_PERIODIC} : field->faces.all;
    const hp_ghost_rule rule = is_blank(face) ? field->faces.all.rule : face->rule;
    const char *const why =
        !rule                                                ? "has ghost cells, but no rule"
        : wraps && rule != HP_GHOSTS_PERIODIC                ? "has a rule, but the communicator is periodic there"
        : is_of_grid && !wraps && rule == HP_GHOSTS_PERIODIC ? "is periodic, but the communicator is not"
        : wraps && may_be_fields ? "has ghost cells, but the opposite one has none, so they may be other fields; "
                                   "widen the interior to hold them, or give that face its own rule"
                                 : NULL;
    return why ? hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu: the face %s[%d] %s", call, index, side ? "high" : "low",
                              axis, why)
               : HP_OK;
}

/* hp_ghosts_check() cannot see this once read_face() has given the faces their rules. */
static hp_status check_stray_rules(const char *call, const hpi_place *place, size_t index, hpi_field *field)
{
    bool takes_all = false;
    for (int i = 0; i < 2 * HP_MAX_RANK; i++) {
        const hp_face *face = face_of(field, i / 2, i % 2);
        takes_all |= is_blank(face) && field->widths[i / 2][i % 2];
        if (takes_all && i / 2 >= place->axes && face->rule && face->rule != HP_GHOSTS_KEPT)
            return hpi_mpi_fail(
                HP_ERROR_INVALID,
                "%s: field %zu: the face %s[%d] has a rule, but the interior lacks that axis; x is axis 0", call, index,
                i % 2 ? "high" : "low", i / 2);
    }
    return HP_OK;
}

static hp_status check_rules(const char *call, const hpi_place *place, size_t index, hp_buffer *buffer,
                             const hpi_field *field)
{
    const hp_status status =
        hp_ghosts_check_fields(&(hp_field){buffer, field->nodes, field->faces}, 1, place->interior, NULL);
    if (status == HP_OK)
        return HP_OK;
    const char *of_field = strstr(hp_last_error(), "field 0: "),
               *why = strstr(of_field ? of_field : hp_last_error(), ": ");
    return hpi_mpi_fail(status, "%s: field %zu%s", call, index, why ? why : "");
}

/* Leaves each face that has ghost cells with a rule and an element of its own, and the others with none. */
static hp_status keep_rules(const char *call, hpi_field *field)
{
    const size_t bytes = field->type.bytes;
    for (int i = 0; i < 2 * HP_MAX_RANK; i++) {
        hp_face *face = face_of(field, i / 2, i % 2);
        *face = !field->widths[i / 2][i % 2] ? (hp_face){0} : is_blank(face) ? field->faces.all : *face;
        if (!face->element)
            continue;
        if (!field->elements)
            field->elements = calloc((size_t)2 * HP_MAX_RANK, bytes);
        if (!field->elements)
            return hpi_mpi_fail_memory(call);
        face->element = memcpy(field->elements + (size_t)i * bytes, face->element, bytes);
    }
    field->faces.all = (hp_face){0};
    return HP_OK;
}

/* A block may be empty, but not only because its box has left out the extent of an axis that the field lacks. */
static hp_status check_empty(const char *call, const hpi_place *place, size_t index, const hp_shape *shape)
{
    const int axis = place->count[1] ? 2 : 1;
    const bool lacks_axis = shape->nz == 1 && (axis == 2 || shape->ny == 1);
    if (place->count[0] && !place->count[axis] && place->ranks[axis] == 1 && lacks_axis)
        return hpi_mpi_fail(HP_ERROR_INVALID,
                            "%s: the interior has no cells along axis %d, which field %zu lacks; give it one there",
                            call, axis, index);
    return HP_OK;
}

hp_status hpi_field_measure(const char *call, size_t index, const hp_buffer *buffer, hpi_field *out)
{
    const hp_shape *s = &out->shape;
    out->shape = hp_buffer_shape(buffer), out->type = hp_buffer_type(buffer);
    if (!out->type.bytes || hp_buffer_count(buffer) != s->nx * s->ny * s->nz * s->outer[0] * s->outer[1] * s->outer[2])
        return hpi_mpi_fail(
            HP_ERROR_INVALID,
            "%s: field %zu needs a type and a shape; see hp_buffer_create_typed() and hp_buffer_view_typed()", call,
            index);
    const int64_t steps[] = {(int64_t)out->type.bytes, s->row_bytes,      s->slice_bytes,
                             s->outer_bytes[0],        s->outer_bytes[1], s->outer_bytes[2]};
    const int64_t sizes = HPI_MESSAGE_UNIT | steps[0];
    memcpy(out->steps, steps, sizeof steps);
    out->word_bytes = (int)(sizes & -sizes);
    return HP_OK;
}

hp_status hpi_field_read(const char *call, const hpi_place *place, size_t index, const hp_field *given,
                         const hp_ghost_options *options, hpi_field *out)
{
    hp_buffer *buffer = given->buffer;
    *out = (hpi_field){
        .shape = hp_buffer_shape(buffer), .type = hp_buffer_type(buffer), .nodes = given->nodes, .faces = given->faces};
    const hp_shape *s = &out->shape;
    if (place->is_empty)
        return check_empty(call, place, index, s);
    HPI_TRY(hpi_field_measure(call, index, buffer, out));
    const int64_t counts[] = {s->nx, s->ny, s->nz, s->outer[0], s->outer[1], s->outer[2]};
    for (int d = 0; d < HP_MAX_RANK; d++) {
        int64_t *widths = out->widths[d];
        if (__builtin_sub_overflow(place->first[d], s->origin[d], &widths[HPI_LOW]) || widths[HPI_LOW] < 0 ||
            widths[HPI_LOW] > counts[d] - place->count[d] - hpi_on_nodes(out, d))
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: field %zu does not hold the interior%s along axis %d", call,
                                index, hpi_on_nodes(out, d) ? "'s nodes" : "", d);
        if (d >= place->axes && counts[d] > 1)
            return hpi_mpi_fail(HP_ERROR_INVALID, "%s: the interior has fewer axes than field %zu", call, index);
        widths[HPI_HIGH] = counts[d] - place->count[d] - widths[HPI_LOW];
        const int64_t depth = options->depth ? options->depth : counts[d];
        out->depths[d][HPI_LOW] = hp_min(widths[HPI_LOW], depth);
        out->depths[d][HPI_HIGH] = hp_min(widths[HPI_HIGH], depth + hpi_on_nodes(out, d));
    }
    HPI_TRY(check_stray_rules(call, place, index, out));
    for (int i = 0; i < 2 * HP_MAX_RANK; i++)
        HPI_TRY(read_face(call, place, index, i / 2, i % 2, out));
    HPI_TRY(check_rules(call, place, index, buffer, out));
    return keep_rules(call, out);
}
