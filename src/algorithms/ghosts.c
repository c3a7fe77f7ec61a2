/* Checking the rules for a field's ghost cells, and planning how they are filled. */
#include "ghosts.h"

enum { MOST_CELLS = 1 << 30, MOST_FIELDS = 32 };
_Static_assert((int)HPI_PERIODIC == HP_GHOSTS_PERIODIC && (int)HPI_KEPT == HP_GHOSTS_KEPT &&
                   HPI_CONSTANT_WORDS * 8 == HP_MAX_CONSTANT_BYTES,
               "kernels cannot include the host's headers");

typedef struct planner {
    const char *call;
    const hp_buffer *field;
    unsigned nodes;
    hp_ghost_options options;
    int64_t widths[HP_MAX_RANK][2];
    int last_axis; /* that the interior names */
    bool is_empty;
    bool takes_all; /* as a face of an earlier axis does, for which a stray rule may be meant */
    size_t constant_bytes;
    hpi_ghost_plan plan;
} planner;

static hp_status refuse_face(const planner *p, hp_status status, int axis, int side, const char *why)
{
    return hpi_fail(status, "%s: the face %s[%d] %s", p->call, side ? "high" : "low", axis, why);
}

static hp_status keep_constant(planner *p, int axis, int side, const hp_face *face)
{
    const size_t bytes = p->field->element_bytes;
    const hpi_parameter type = {.number = (hpi_u32)p->field->type.hpi_kind, .size = (hpi_u32)bytes};
    const hp_arg value = hp_arg_of(face->value);
    char element[HP_MAX_CONSTANT_BYTES] = "", *const kept = (char *)p->plan.constants;
    size_t at = 0;
    if (bytes > sizeof element)
        return refuse_face(p, HP_ERROR_LIMIT, axis, side, "has a constant of more than HP_MAX_CONSTANT_BYTES");
    if (face->element && face->value != 0)
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has both a value and an element; give one");
    if (face->element)
        memcpy(element, face->element, bytes);
    else if (!hpi_is_plain_number(p->field->type) && face->value != 0)
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "has a value, but the buffer's type is no number; give an element");
    else if (hpi_is_plain_number(p->field->type) && !hpi_number_convert(&value, &type, element))
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has a value that does not fit the buffer's type");
    while (at < p->constant_bytes && memcmp(kept + at, element, bytes) != 0)
        at += bytes;
    if (at + bytes > HP_MAX_CONSTANT_BYTES)
        return refuse_face(p, HP_ERROR_LIMIT, axis, side, "takes the constants past HP_MAX_CONSTANT_BYTES");
    memcpy(kept + at, element, bytes);
    p->constant_bytes += at == p->constant_bytes ? bytes : 0;
    p->plan.axes[axis].constants |= (hpi_u32)at << 16 * side;
    return HP_OK;
}

static bool has_stray_constant(const hp_face *face)
{
    return face->rule != HP_GHOSTS_CONSTANT && (face->value != 0 || face->element);
}

static bool has_ghosts(const planner *p, int axis)
{
    return p->widths[axis][0] || p->widths[axis][1];
}

/* Whether the fields seem to lie along an earlier axis than the interior's last, which has only one cell. */
static bool has_fields_before_last_axis(const planner *p)
{
    const int axis = p->plan.rank - 1;
    return axis > 0 && axis < p->last_axis && !has_ghosts(p, axis) && p->plan.axes[axis].interior <= MOST_FIELDS;
}

/* Leaves the fields that a face negates in the plan. */
static hp_status read_negation(planner *p, int axis, int side, const hp_face *face)
{
    const int last = p->last_axis;
    const int64_t fields = p->plan.axes[last].interior;
    if (face->rule != HP_GHOSTS_NEGATED && !face->negated_fields)
        return HP_OK;
    if (!hpi_is_any_real(p->field->type) || p->plan.words != 1)
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "is negated, which needs a buffer of aligned reals");
    p->plan.negated[axis] |= (uint64_t)(face->negated_fields ? face->negated_fields : UINT32_MAX) << 32 * side;
    if (!face->negated_fields)
        return HP_OK;
    p->plan.field_axis = last;
    if (has_ghosts(p, last) || fields > MOST_FIELDS)
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "has negated fields, so the last axis must count at most 32 fields, all in the interior");
    if (has_fields_before_last_axis(p))
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "has negated fields, but the interior has an axis after theirs; use hp_box_between()");
    if ((uint64_t)face->negated_fields >> fields)
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "negates a field that the buffer does not have");
    return HP_OK;
}

static bool has_stray_fields(const hp_face *face)
{
    return face->rule != HP_GHOSTS_REFLECTED && face->negated_fields;
}

/* Whether the cells on the one side of the interior that has any may be other fields, and not ghosts. */
static bool may_be_fields(const planner *p, int axis)
{
    const int64_t interior = p->plan.axes[axis].interior, *widths = p->widths[axis];
    if (p->is_empty || p->plan.rank == 1 || (widths[0] && widths[1]))
        return false;
    bool another_is_two_sided = false;
    for (int d = 0; d < axis; d++)
        another_is_two_sided |= p->widths[d][0] && p->widths[d][1];
    return interior == 1 ||
           (axis == p->plan.rank - 1 && another_is_two_sided && interior + widths[0] + widths[1] <= MOST_FIELDS);
}

/* The rule that the program gave a face, or that its ghost cells take; else zero. */
static hp_ghost_rule rule_meant(const planner *p, int axis, int side, const hp_faces *faces)
{
    const hp_ghost_rule own = side ? faces->high[axis].rule : faces->low[axis].rule;
    return own || !p->widths[axis][side] ? own : faces->all.rule;
}

static hp_status read_face(planner *p, int axis, int side, const hp_faces *faces)
{
    const hp_face *own = side ? &faces->high[axis] : &faces->low[axis], *face = own->rule ? own : &faces->all;
    p->plan.axes[axis].rules |= (hpi_u32)(p->widths[axis][side] ? face->rule : HP_GHOSTS_KEPT) << 16 * side;
    if ((unsigned)face->rule > HP_GHOSTS_KEPT)
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has a rule that is no hp_ghost_rule");
    if (has_stray_constant(own) || has_stray_constant(face))
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has a constant, but not the rule HP_GHOSTS_CONSTANT");
    if (has_stray_fields(own) || has_stray_fields(face))
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has negated fields, but not the rule HP_GHOSTS_REFLECTED");
    if (axis > p->last_axis && own->rule && own->rule != HP_GHOSTS_KEPT && p->takes_all)
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "has a rule, but the interior lacks that axis; x is axis 0");
    const hp_ghost_rule opposite = rule_meant(p, axis, !side, faces);
    if (rule_meant(p, axis, side, faces) == HP_GHOSTS_PERIODIC && has_ghosts(p, axis) && opposite &&
        opposite != HP_GHOSTS_PERIODIC && opposite != HP_GHOSTS_KEPT)
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "is periodic, but the opposite one is not; give both faces of that axis a rule");
    if (!p->widths[axis][side])
        return HP_OK;
    if (!face->rule)
        return refuse_face(p, HP_ERROR_INVALID, axis, side, "has ghost cells, but no rule; HP_GHOSTS_KEPT leaves them");
    p->takes_all |= !own->rule;
    if (!own->rule && face->rule != HP_GHOSTS_KEPT && may_be_fields(p, axis))
        return refuse_face(p, HP_ERROR_INVALID, axis, side,
                           "would take `all`, but the opposite one has no ghost cells, so its cells may be other "
                           "fields; widen the interior to hold them, or give that face its own rule");
    return face->rule == HP_GHOSTS_CONSTANT ? keep_constant(p, axis, side, face) : read_negation(p, axis, side, face);
}

/* The last node of a periodic axis is a ghost, whose value is that of the first. */
static hp_status read_axis(planner *p, int axis, const hp_faces *faces)
{
    int64_t *widths = p->widths[axis];
    const bool on_nodes = (p->nodes >> axis & 1) && !p->is_empty;
    const hp_ghost_rule high = faces->high[axis].rule ? faces->high[axis].rule : faces->all.rule;
    const bool wraps = on_nodes && high == HP_GHOSTS_PERIODIC;
    if (on_nodes && !widths[1])
        return hpi_fail(HP_ERROR_INVALID, "%s: it lies on nodes along axis %d, but has no index after the last cell's",
                        p->call, axis);
    if (on_nodes && !wraps) {
        widths[1]--, p->plan.axes[axis].interior++;
        p->plan.nodes |= 1U << axis;
    }
    p->options.faces_only &= !wraps; /* since that node has ghosts of its own */
    HPI_TRY(read_face(p, axis, 0, faces));
    HPI_TRY(read_face(p, axis, 1, faces));
    for (int side = 0; side < 2 && p->options.depth; side++)
        widths[side] = hpi_min(widths[side], (int64_t)p->options.depth + (side && wraps));
    return HP_OK;
}

static hp_status read_axes(planner *p, hp_box interior, const hp_faces *faces)
{
    const hp_buffer *field = p->field;
    const hpi_bounds whole = hpi_bounds_of_shape(&field->shape), inner = hpi_bounds_of_box(interior);
    const hpi_layout layout = hpi_patch_of_buffer(field).layout;
    const size_t sizes = 8 | field->element_bytes | layout.pitch[0] | (uintptr_t)hpi_buffer_for_kernels(field);
    p->plan.word_bytes = (int)(sizes & -sizes);
    p->plan.words = (int)(field->element_bytes / (sizes & -sizes));
    for (int d = 0; d < HP_MAX_RANK; d++) {
        hpi_ghost_axis *axis = &p->plan.axes[d];
        axis->step = (int64_t)(d ? layout.pitch[d - 1] : field->element_bytes);
        axis->interior = inner.count[d];
        p->widths[d][0] = inner.first[d] - whole.first[d];
        p->widths[d][1] = whole.count[d] - inner.count[d] - p->widths[d][0];
        p->plan.start += p->widths[d][0] * axis->step;
        p->plan.rank = whole.count[d] > 1 ? d + 1 : p->plan.rank;
    }
    for (int d = 0; d < HP_MAX_RANK && !p->is_empty; d++) {
        p->is_empty = !inner.count[d];
        if (p->is_empty && d && d >= p->plan.rank && whole.count[d] == 1 && !faces->low[d].rule && !faces->high[d].rule)
            return hpi_fail(HP_ERROR_INVALID,
                            "%s: the interior has no cells along axis %d, which the buffer lacks; give it one there",
                            p->call, d);
    }
    for (int d = 0; d < HP_MAX_RANK; d++)
        HPI_TRY(read_axis(p, d, faces));
    return HP_OK;
}

/* The ghost cells of one face of axis `d` that lie in the slab of `axis`. */
static int64_t width_in_slab(const planner *p, int axis, int d, int side)
{
    const bool is_kept = (p->plan.axes[d].rules >> 16 * side & UINT16_MAX) == HPI_KEPT;
    if (d != axis && p->options.faces_only)
        return 0;
    return d > axis || is_kept == (d < axis) ? p->widths[d][side] : 0;
}

/* Leaves `items` zero if the axis has nothing to fill. */
static hp_status plan_slab(const planner *p, int axis, int run, hpi_ghost_slab *slab)
{
    int64_t counts[HP_MAX_RANK], cells = 1;
    *slab = (hpi_ghost_slab){.axis = axis, .along = -1};
    for (int d = 0; d < p->plan.rank; d++) {
        counts[d] =
            width_in_slab(p, axis, d, 0) + width_in_slab(p, axis, d, 1) + (d == axis ? 0 : p->plan.axes[d].interior);
        cells *= counts[d];
    }
    if (cells > MOST_CELLS)
        return hpi_fail(HP_ERROR_LIMIT, "%s: axis %d has %ld ghost cells, and the limit is %d", p->call, axis, cells,
                        MOST_CELLS);
    slab->items = cells != 0;
    for (int d = 0; cells && d < p->plan.rank; d++) {
        if (slab->along < 0 && d != axis && counts[d] > 1) {
            slab->along = d;
            slab->cells_along = (int)counts[d];
            counts[d] = hpi_divide_up(counts[d], run);
        }
        slab->first[d] = (int)-width_in_slab(p, axis, d, 0);
        slab->digits[d] = hpi_digit_of(counts[d]);
        slab->items *= (hpi_u32)counts[d];
    }
    return HP_OK;
}

static hp_status read_request(planner *p, hp_box interior, const hp_faces *faces)
{
    const hp_buffer *field = p->field;
    if (!field)
        return hpi_fail_null(p->call, "the field");
    if (!field->shaped || field->element_bytes > INT32_MAX)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the buffer has no shape; see hp_buffer_create_typed() and hp_buffer_view_typed()",
                        p->call);
    /* It would be taken for one row or plane, and all the others for its ghosts. */
    if (interior.rank > 0 && interior.rank < 3 && (field->shape.nz > 1 || (interior.rank == 1 && field->shape.ny > 1)))
        return hpi_fail(HP_ERROR_INVALID, "%s: the interior has fewer axes than the buffer", p->call);
    hpi_patch inside;
    HPI_TRY(hpi_patch_of_box(p->call, field, interior, &inside));
    p->last_axis = interior.rank > 0 ? interior.rank - 1 : 2;
    p->plan.field_axis = -1;
    if (p->nodes >> (p->last_axis + 1))
        return hpi_fail(HP_ERROR_INVALID, "%s: it lies on nodes along an axis that the interior lacks", p->call);
    return read_axes(p, interior, faces);
}

hp_status hpi_ghosts_plan(const char *call, const hp_field *field, hp_box cells, const hp_ghost_options *options,
                          int run, hpi_ghost_plan *out)
{
    planner p = {.call = call, .field = field->buffer, .nodes = field->nodes, .options = *options};
    p.options.faces_only = options->faces_only != 0;
    HPI_TRY(read_request(&p, cells, &field->faces));
    for (int axis = 0; out && !p.is_empty && axis < p.plan.rank; axis++) {
        hpi_ghost_slab *slab = &p.plan.slabs[p.plan.slab_count];
        HPI_TRY(plan_slab(&p, axis, run, slab));
        p.plan.slab_count += slab->items != 0;
    }
    if (out)
        *out = p.plan;
    return HP_OK;
}
