/* Where in its argument a pointer points, and which part of an argument a shape describes.
 *
 * Invariant: a pointer with no site may point anywhere in its targets, so a site is dropped wherever it is in doubt. */
#include "lint.h"

enum { INNER_AXES = 3 };

static const site *saved(site made)
{
    site *copy = allocate(sizeof *copy);
    *copy = made;
    return copy;
}

static site at_zero(site_kind kind, const object *argument)
{
    site made = {kind, .argument = argument};
    for (int d = 0; d < HP_MAX_RANK; d++)
        made.at[d] = constant_term(0);
    return made;
}

static bool is_a(const site *s, site_kind kind)
{
    return s && s->kind == kind;
}

const site *site_of_argument(site_kind kind, const object *argument)
{
    return saved(at_zero(kind, argument));
}

const site *site_hull(const site *a, const site *b)
{
    if (a == b)
        return a;
    if (!is_a(a, ELEMENT) || !is_a(b, ELEMENT) || a->argument != b->argument || a->given != b->given ||
        a->inside != b->inside)
        return NULL;
    site both = *a;
    for (int d = 0; d < HP_MAX_RANK; d++)
        both.at[d] = term_hull(a->at[d], b->at[d]);
    return saved(both);
}

/* ---- Pointers ---- */

static bool is_origin(const site *s)
{
    return is_a(s, ELEMENT) && !s->given && !s->inside && is_zero(s->at[0]);
}

/* Rows have a pitch, so a pointer that moves from an element of several indices may be in any row. */
const site *site_moved(const site *pointer, CXType pointee, term count)
{
    if (!is_a(pointer, ELEMENT))
        return NULL;
    if (is_zero(count))
        return pointer;
    if (pointer->inside || pointer->given > 1 || clang_Type_getSizeOf(pointee) != pointer->argument->element_bytes)
        return NULL;
    site moved = *pointer;
    moved.at[0] = term_operated("+", pointer->at[0], count);
    return saved(moved);
}

const site *site_inside(const site *whole, CXType type)
{
    if (!is_a(whole, ELEMENT) || clang_Type_getSizeOf(type) > whole->argument->element_bytes ||
        clang_Type_getSizeOf(type) < 0)
        return NULL;
    site part = *whole;
    part.inside = true;
    return saved(part);
}

const site *site_of_view(const site *base)
{
    static const site view = {.kind = VIEW_BASE};
    return is_a(base, VIEW_BASE) || is_origin(base) ? &view : NULL;
}

/* ---- Constant tables ---- */

static const site *site_in_table(node *entry)
{
    return entry ? saved((site){TABLE, .entry = entry}) : NULL;
}

const site *site_of_table(node *declaration)
{
    const CXType type = type_of(declaration);
    return declaration->kind == CXCursor_VarDecl && type.kind == CXType_ConstantArray &&
                   clang_isConstQualifiedType(type)
               ? site_in_table(initialiser_of(declaration))
               : NULL;
}

/* The list must give each entry up to that one plainly, with its own braces and no designator. */
const site *site_subscripted(const site *array, CXType type, term index)
{
    if (!is_a(array, TABLE))
        return site_inside(array, type);
    node *list = array->entry;
    if (list->kind != CXCursor_InitListExpr || !is_constant_term(index) || index.low < 0 ||
        index.low >= child_count(list))
        return NULL;
    const bool has_rows = is_array(clang_getArrayElementType(type_of(list)));
    for (int i = 0; i < child_count(list); i++)
        if (type_of(child(list, i)).kind == CXType_Void || has_rows != (child(list, i)->kind == CXCursor_InitListExpr))
            return NULL;
    return site_in_table(child(list, index.low));
}

term term_in_table(const site *place)
{
    int64_t constant;
    return is_a(place, TABLE) && constant_of(place->entry, &constant) ? constant_term(constant) : (term){0};
}

/* ---- Shapes ---- */

/* A form pads the indices that were left out, so those are the constants that hipar's headers spell. */
static bool is_padding(node *index)
{
    index = as_written(index);
    if (index->kind == CXCursor_CStyleCastExpr)
        return is_padding(last_child(index));
    if (index->kind == CXCursor_BinaryOperator)
        return is_padding(child(index, 0)) && is_padding(child(index, 1));
    return index->kind == CXCursor_IntegerLiteral && is_spelled_by_hipar(index);
}

static unsigned first_axes(int count)
{
    return (1u << count) - 1;
}

int axes_up_to_last(unsigned axes)
{
    int count = 0;
    while (axes >> count)
        count++;
    return count;
}

/* `count` children of the call, from `first` on, whose values are given. */
static site point_in(node *call, int first, const value *values, int count)
{
    site point = at_zero(POINT, NULL);
    for (int d = 0; d < count; d++)
        point.at[d] = values[d].term;
    while (count > 1 && is_padding(child(call, first + count - 1)))
        count--;
    point.given = first_axes(count);
    return point;
}

static site point_of(value point)
{
    return is_a(point.site, POINT) ? *point.site : (site){POINT, .given = first_axes(INNER_AXES)};
}

static site shape_of(value shape)
{
    return is_a(shape.site, SHAPE) ? *shape.site : at_zero(SHAPE, NULL);
}

static site sized(site shape, site size, int axes)
{
    shape.many = shape.one = 0;
    for (int d = 0; d < axes; d++) {
        shape.many |= (unsigned)(is_constant_term(size.at[d]) && size.at[d].low > 1) << d;
        shape.one |= (unsigned)(is_constant_term(size.at[d]) && size.at[d].low == 1) << d;
    }
    return shape;
}

/* The part of a shape that starts at a point, whose first index is along `axis`. */
static site shifted(site shape, site point, int axis, int count)
{
    for (int d = 0; d < count; d++)
        shape.at[axis + d] = term_operated("+", shape.at[axis + d], point.at[d]);
    shape.given |= point.given << axis;
    shape.is_view = true;
    return shape;
}

static void check_axes(const walk *w, node *at, site shape, unsigned axes)
{
    if ((shape.many & ~axes) && !w->asked && !is_dead(w))
        refuse_in(w, w->frame, at, "indices",
                  "%s leaves out an index of an array of %d axes; give each, with 0 for a first cell", form_around(at),
                  axes_up_to_last(shape.many));
}

static const site *element_at(const walk *w, node *call, const value *arguments)
{
    const site shape = shape_of(arguments[1]), point = point_in(call, 3, arguments + 2, HP_MAX_RANK);
    const site *base = arguments[0].site;
    check_axes(w, call, shape, point.given);
    if (!shape.argument) {
        bool in_first_row = true;
        for (int d = 1; d < HP_MAX_RANK; d++)
            in_first_row &= is_zero(point.at[d]);
        return in_first_row
                   ? site_moved(base, pointee_of(as_written(last_child(as_written(child(call, 1))))), point.at[0])
                   : NULL;
    }
    if (shape.is_view ? !is_a(base, VIEW_BASE) : !is_origin(base))
        return NULL;
    site element = shifted(shape, point, 0, HP_MAX_RANK);
    element.kind = ELEMENT;
    return saved(element);
}

const site *site_given_by(const walk *w, node *call, const value *arguments)
{
    const char *name = callee_of(call);
    site made;
    if (same(name, "hpi_element"))
        return element_at(w, call, arguments);
    if (same(name, "hpi_plain_of"))
        return arguments[0].site;
    if (same(name, "hpi_point")) {
        made = point_in(call, 1, arguments, INNER_AXES);
    } else if (same(name, "hpi_packed_shape")) {
        made = sized(at_zero(SHAPE, NULL), point_in(call, 1, arguments, HP_MAX_RANK), HP_MAX_RANK);
    } else if (same(name, "hpi_shape_with")) {
        made = sized(at_zero(SHAPE, NULL), point_of(arguments[0]), INNER_AXES);
    } else if (same(name, "hpi_past_origin")) {
        made = shifted(shape_of(arguments[0]), point_of(arguments[1]), 0, INNER_AXES);
    } else if (same(name, "hpi_window_shape")) {
        made = shifted(shape_of(arguments[1]), point_of(arguments[2]), 0, INNER_AXES);
        made = sized(made, point_of(arguments[3]), INNER_AXES);
        made.given |= point_of(arguments[3]).given;
    } else if (same(name, "hpi_slice_shape")) {
        made = shifted(shape_of(arguments[1]), (site){POINT, .given = 1, .at = {arguments[2].term}}, 2, 1);
        made.many &= first_axes(2);
        made.one |= 1u << 2;
    } else if (same(name, "hpi_shape_at_block")) {
        made = shifted(shape_of(arguments[1]), point_of(arguments[2]), INNER_AXES, INNER_AXES);
        made.many &= first_axes(INNER_AXES);
    } else {
        return NULL;
    }
    return saved(made);
}

const site *site_of_tally(const object *argument, node *marker, const value *indices)
{
    site element = point_in(marker, child_count(marker) - HP_MAX_RANK, indices, HP_MAX_RANK);
    element.kind = ELEMENT;
    element.argument = argument;
    return saved(element);
}

/* A box starts at the first cell of an axis that its origin leaves out, and that is no slip if it spans that axis. */
const site *site_of_box(value origin, value tile)
{
    const site start = shape_of(origin);
    const unsigned spanned = first_axes(axes_up_to_last(first_axes(INNER_AXES) & ~shape_of(tile).one));
    return start.argument ? saved((site){ELEMENT, start.argument, .given = start.given | spanned}) : NULL;
}
