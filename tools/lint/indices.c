/* Counts the indices that a kernel gives each array. An argument's count is a fact, which the launch holds to the
 * buffer's shape. An array whose sizes are constants is held to them here.
 *
 * A form pads the indices that were left out, so those are the constants that hipar's headers spell. */
#include "lint.h"

#include <hipar/abi.h>
#include <string.h>

enum { INNER_AXES = 3 };

static const char shape_prefix[] = "hpi_shape_of_";

typedef struct argument {
    struct argument *next;
    const char *name;
    int fewest;       /* zero until it is indexed */
    unsigned skipped; /* axes that were left out before one that was given */
} argument;

/* What is known of a shape. Sets of axes have a bit for each. */
typedef struct layout {
    argument *argument;
    unsigned chosen;     /* the argument's axes whose index a slice or a block has given */
    unsigned many, one;  /* the axes that have several cells, and one */
    bool tells_of_shape; /* it is no shape, but a value that comes from one's later axes */
} layout;

typedef struct binding {
    const struct binding *outer;
    CXCursor declaration;
    layout held;
} binding;

typedef struct search {
    function *functions;
    argument *arguments;
    const binding *bindings;
    bool asked; /* under a condition on a shape, which may mean that the axis has one cell */
    size_t visits;
} search;

static bool is_padding(node *index)
{
    index = as_written(index);
    if (index->kind == CXCursor_CStyleCastExpr)
        return is_padding(last_child(index));
    if (index->kind == CXCursor_BinaryOperator)
        return is_padding(child(index, 0)) && is_padding(child(index, 1));
    return index->kind == CXCursor_IntegerLiteral && is_spelled_by_hipar(index);
}

/* How many of the call's `most` children from `first` on the user gave. */
static int given(node *call, int first, int most)
{
    while (most > 1 && is_padding(child(call, first + most - 1)))
        most--;
    return most;
}

static int given_in_point(node *point)
{
    point = as_written(point);
    return same(callee_of(point), "hpi_point") ? given(point, 1, INNER_AXES) : INNER_AXES;
}

static unsigned first_axes(int count)
{
    return (1u << count) - 1;
}

/* The number of axes up to the last of a set. */
static int extent_of(unsigned axes)
{
    int count = 0;
    while (axes >> count)
        count++;
    return count;
}

/* From the sizes that are a call's first arguments. */
static layout sized(node *call, int axes)
{
    layout made = {0};
    int64_t size;
    for (int d = 0; d < axes && call->kind == CXCursor_CallExpr; d++) {
        const bool constant = constant_of(child(call, 1 + d), &size);
        made.many |= (unsigned)(constant && size > 1) << d;
        made.one |= (unsigned)(constant && size == 1) << d;
    }
    return made;
}

static layout layout_of(const search *s, node *shape)
{
    shape = as_written(shape);
    for (const binding *b = s->bindings; b && shape->kind == CXCursor_DeclRefExpr; b = b->outer)
        if (clang_equalCursors(clang_getCursorReferenced(shape->cursor), b->declaration))
            return b->held;
    const char *maker = callee_of(shape);
    if (is_one_of(maker, "hpi_fill_pitches hpi_plain_of"))
        return layout_of(s, child(shape, 1));
    if (same(maker, "hpi_packed_shape"))
        return sized(shape, HP_MAX_RANK);
    if (is_one_of(maker, "hpi_shape_with hpi_window_shape"))
        return sized(as_written(child(shape, same(maker, "hpi_shape_with") ? 1 : 4)), INNER_AXES);
    if (!is_one_of(maker, "hpi_slice_shape hpi_shape_at_block"))
        return (layout){0};
    const bool slices = same(maker, "hpi_slice_shape");
    const unsigned chosen = slices ? 1u << 2 : first_axes(given_in_point(child(shape, 3))) << INNER_AXES;
    layout part = layout_of(s, child(shape, 2));
    part.chosen |= chosen;
    part.one |= chosen;
    part.many &= first_axes(slices ? 2 : INNER_AXES);
    return part;
}

static void note_use(const search *s, node *at, layout used, unsigned axes)
{
    if (s->asked)
        return;
    axes |= used.chosen;
    if (used.argument) {
        const int count = extent_of(axes);
        if (!used.argument->fewest || count < used.argument->fewest)
            used.argument->fewest = count;
        used.argument->skipped |= first_axes(count) & ~axes;
    } else if (used.many & ~axes) {
        refuse(at, "indices", "%s leaves out an index of an array of %d axes; give each, with 0 for a first cell",
               form_around(at), extent_of(used.many));
    }
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* A box starts at the first cell of an axis that its origin leaves out, and that is no slip if it spans that axis. */
static unsigned box_axes(node *origin, layout box)
{
    return first_axes(larger(given_in_point(origin), extent_of(first_axes(INNER_AXES) & ~box.one)));
}

static node *argument_made_by(node *call, const char *maker)
{
    for (int i = 1; i < child_count(call); i++)
        if (same(callee_of(as_written(child(call, i))), maker))
            return as_written(child(call, i));
    return NULL;
}

static void note_marker(const search *s, node *marker)
{
    const char *form = form_name(marker);
    node *origin = argument_made_by(marker, "hpi_past_origin"), *tile = argument_made_by(marker, "hpi_plain_of");
    if (is_one_of(form, "hp_tile_load hp_tile_store") && origin && tile)
        note_use(s, marker, layout_of(s, child(origin, 1)), box_axes(child(origin, 2), layout_of(s, tile)));
    if (!same(form, "hp_reduce_at"))
        return;
    const char *name = name_of(as_written(child(marker, 2))) + strlen("hpi_tallied_");
    const int count = given(marker, child_count(marker) - HP_MAX_RANK, HP_MAX_RANK);
    for (argument *a = s->arguments; a; a = a->next)
        if (same(a->name, name))
            note_use(s, marker, (layout){.argument = a}, first_axes(count));
}

static void note_call(const search *s, node *call)
{
    const char *name = callee_of(call);
    if (same(name, "hpi_element"))
        note_use(s, call, layout_of(s, child(call, 2)), first_axes(given(call, 3, HP_MAX_RANK)));
    else if (same(name, "hpi_window_shape"))
        note_use(s, call, layout_of(s, child(call, 2)),
                 box_axes(child(call, 3), (layout){.one = ~first_axes(given_in_point(child(call, 4)))}));
    else if (same(name, "hpi_slice_shape"))
        note_use(s, call, layout_of(s, child(call, 2)), first_axes(INNER_AXES));
    else if (same(name, "hpi_shape_at_block"))
        note_use(s, call, layout_of(s, child(call, 2)), first_axes(INNER_AXES + given_in_point(child(call, 3))));
    else if (is_one_of(name, "hpi_lint_collective hpi_lint_atomic"))
        note_marker(s, call);
}

/* Whether the user's own text in an expression looks at a shape past its first axis. */
static bool tells_of_shape(search *s, node *at)
{
    if (++s->visits > VISIT_LIMIT)
        return true;
    if (at->kind == CXCursor_DeclRefExpr)
        return layout_of(s, at).tells_of_shape;
    if (same(callee_of(at), "hpi_element"))
        return false;
    if (at->kind == CXCursor_MemberRefExpr && is_one_of(name_of(at), "ny nz outer rank") &&
        strstr(text_of(clang_getTypeSpelling(type_of(child(at, 0)))), "hp_shape"))
        return true;
    for (int i = 0; i < child_count(at); i++)
        if (tells_of_shape(s, child(at, i)))
            return true;
    const function *callee = *callee_of(at) ? function_called(s->functions, at) : NULL;
    return callee && tells_of_shape(s, last_child(callee->definition));
}

static void bind(search *s, node *declaration, layout held)
{
    if (!held.tells_of_shape && !starts_with(name_of(declaration), shape_prefix))
        return;
    binding *made = allocate(sizeof *made);
    *made = (binding){s->bindings, declaration->cursor, held};
    s->bindings = made;
}

static void bind_to(search *s, node *declaration, node *expression)
{
    const bool is_shape = starts_with(name_of(declaration), shape_prefix);
    bind(s, declaration,
         is_shape ? layout_of(s, expression) : (layout){.tells_of_shape = tells_of_shape(s, expression)});
}

static void follow(search *s, node *at);

static void follow_call(search *s, node *call)
{
    function *callee = starts_with(callee_of(call), "hpi_") ? NULL : function_called(s->functions, call);
    if (!callee)
        return;
    const binding *bindings = s->bindings;
    const bool asked = s->asked;
    for (int i = 0, next = 1; i < child_count(callee->definition); i++)
        if (child(callee->definition, i)->kind == CXCursor_ParmDecl)
            bind_to(s, child(callee->definition, i), child(call, next++));
    follow(s, last_child(callee->definition));
    s->bindings = bindings;
    s->asked = asked;
}

/* After a jump, all that follows stands under the condition. */
static void follow_choice(search *s, node *choice)
{
    int64_t constant;
    const bool asked = s->asked;
    const bool is_fixed = choice->kind != CXCursor_SwitchStmt && choice->kind != CXCursor_BinaryOperator &&
                          constant_of(child(choice, 0), &constant);
    follow(s, child(choice, 0));
    s->asked |= tells_of_shape(s, child(choice, 0));
    for (int i = 1; i < child_count(choice); i++)
        if (!is_fixed || (i == 1) == (constant != 0))
            follow(s, child(choice, i));
    s->asked = asked || (s->asked && may_jump(choice));
}

static void follow(search *s, node *at)
{
    if (++s->visits > VISIT_LIMIT || at->kind == CXCursor_UnaryExpr)
        return;
    if (at->kind == CXCursor_IfStmt || at->kind == CXCursor_SwitchStmt || at->kind == CXCursor_ConditionalOperator ||
        (at->kind == CXCursor_BinaryOperator && is_one_of(operator_of(at), "&& ||"))) {
        follow_choice(s, at);
        return;
    }
    for (int i = 0; i < child_count(at); i++)
        follow(s, child(at, i));
    if (at->kind == CXCursor_VarDecl && initialiser_of(at)) {
        bind_to(s, at, initialiser_of(at));
    } else if (at->kind == CXCursor_CallExpr) {
        note_call(s, at);
        follow_call(s, at);
    }
}

const char *indices_given(function *functions, const char *name, node *definition)
{
    search s = {.functions = functions};
    for (int i = 0; i < child_count(definition); i++) {
        node *parameter = child(definition, i);
        if (parameter->kind != CXCursor_ParmDecl || !starts_with(name_of(parameter), shape_prefix))
            continue;
        argument *added = allocate(sizeof *added);
        *added = (argument){.next = s.arguments, .name = name_of(parameter) + strlen(shape_prefix)};
        s.arguments = added;
        bind(&s, parameter, (layout){.argument = added});
    }
    follow(&s, last_child(definition));
    const char *lines = "";
    for (const argument *a = s.arguments; a; a = a->next) {
        for (int d = HP_MAX_RANK; d-- > 0;)
            if (a->skipped >> d & 1)
                lines = format("%s skips %s %d\n%s", name, a->name, d, lines);
        if (a->fewest)
            lines = format("%s indices %s %d\n%s", name, a->name, a->fewest, lines);
    }
    return lines;
}
