/* The forms of the kernel language, as lint/ marks them: where each may stand, and what it does. */
#include "lint.h"

#include <limits.h>
#include <string.h>

/* A marker's children. */
enum { FORM = 1, GROUP = 2, OPERAND = 2, BOUNDS = 3, DESTINATION = 3, SOURCE = 4, RANGE = 5 };
enum { MOST_OPERANDS = HP_MAX_RANK };
enum { REDUCED = 3, REDUCED_TEXT = 4, REDUCING_OPERATOR = 5 };

static const char between_phases[] = "move it out, between phases";

node *marker_of(node *statement)
{
    const bool marked = statement->kind == CXCursor_ForStmt && starts_with(callee_of(child(statement, 0)), "hpi_lint_");
    return marked ? child(statement, 0) : NULL;
}

const char *form_name(node *marker)
{
    if (!marker->role)
        marker->role = string_of(child(marker, FORM));
    return marker->role;
}

static bool is_marker(node *marker, const char *kind)
{
    return same(callee_of(marker) + strlen("hpi_lint_"), kind);
}

/* `what` needs the scope of a group, and this is some other. */
static void refuse_inside(walk *w, node *at, const char *what, const char *remedy)
{
    const frame *blamed = w->scope->frame, *called = w->frame;
    while (called != blamed && called->caller != blamed)
        called = called->caller;
    const bool has_group = w->scope->kind == PHASE || w->scope->kind == SPANS_PHASE || w->scope->kind == TEAM_SCOPE;
    if (!has_group)
        remedy = "that needs a kernel with HP_GROUP";
    if (called == blamed) {
        refuse_in(w, blamed, at, "nesting", "%s stands inside %s; %s", what, scope_name(w->scope), remedy);
        return;
    }
    if (has_group)
        remedy = w->scope->kind == TEAM_SCOPE && at->kind == CXCursor_CallExpr
                     ? "pass it the team, or call it at group scope"
                     : "call it at group scope";
    refuse_in(w, blamed, at, "nesting", "'%s' holds %s and is called inside %s; %s",
              name_of(called->function->definition), what, scope_name(w->scope), remedy);
}

/* Whether the form stands in the scope of the group or team that it takes. */
static bool check_scope(walk *w, node *marker, const char *remedy)
{
    const uint64_t taken = value_of(w, child(marker, GROUP)).identity;
    check_inlined(w, marker, form_name(marker));
    bool fits = is_collective(w->scope);
    for (const scope *s = w->scope->outer; s; s = s->outer)
        fits &= s->identity != taken;
    if (!fits)
        refuse_inside(w, marker, format("%s of '%s'", form_name(marker), name_of(as_written(child(marker, GROUP)))),
                      w->scope->kind == TEAM_SCOPE ? "give it the team, or move it out of hp_for_teams" : remedy);
    return fits;
}

/* The bounds are the marker's children from `first` to before `end`. */
static void check_range(walk *w, node *marker, int first, int end)
{
    const char *form = form_name(marker);
    const char *remedy = same(form, "hp_for_each") ? "use hp_for_each_64" : "split the range";
    const bool narrow = !is_marker(marker, "wide_phase") && !is_dead(w);
    double items = 1;
    for (int i = first; i < end; i++) {
        node *written = child(marker, i);
        const value bound = folded_value_of(w, written);
        if (is_real(type_of(written)) && !bound.whole && !is_whole_constant(written))
            refuse_cut(w, marker, form);
        double count = (double)(int64_t)bound.identity;
        if (bound.known || number_of(written, &count))
            items *= count > 0 ? count : 0;
        if (narrow && bound.wide && !bound.wide->compared)
            refuse_in(w, w->frame, marker, "range",
                      "the range of %s is as wide as the 64-bit '%s', and its index is an int; %s, or declare '%s' "
                      "as an int, which the launch checks",
                      form, bound.wide->name, remedy, bound.wide->name);
    }
    if (narrow && items > INT_MAX)
        refuse_in(w, w->frame, marker, "range", "%s has %.0f items, and its index is an int; %s", form, items, remedy);
}

static scope *open_scope(walk *w, scope_kind kind)
{
    scope *opened = allocate(sizeof *opened);
    *opened = (scope){kind, w->scope, w->frame, unknown_value(w).identity, w->scope->depth + 1, NULL};
    w->scope = opened;
    return opened;
}

static void walk_arguments(walk *w, node *marker, int first)
{
    for (int i = first; i < child_count(marker); i++)
        value_of(w, child(marker, i));
}

/* Gives what the subscripts of its variable hold. */
static uint64_t start_reduction(walk *w, node *marker)
{
    const bool fits = check_scope(w, marker, "put it before the phase, and fold into hp_part() inside");
    node *variable = as_written(child(marker, REDUCED));
    const value place = place_of(w, variable);
    reduction *opened = walk_operator(w, as_written(child(marker, REDUCING_OPERATOR)));
    opened->text = string_of(child(marker, REDUCED_TEXT));
    opened->indices = indices_of(w, variable);
    open_reduction(w, marker, opened);
    if (fits && place.targets && place.targets->object->kind == LOCAL)
        refuse(marker, opened->text,
               "'%s' is hp_local, and hp_reduce gives its result to a variable of %s; declare it without hp_local",
               opened->text, scope_name(w->scope));
    else if (fits)
        check_store(w, variable, place, unknown_value(w), "hp_reduce");
    set_content(w, place, unknown_value(w), variable->kind == CXCursor_DeclRefExpr);
    return opened->indices;
}

/* Whether the phase is in its right place. */
static bool start_phase(walk *w, node *marker)
{
    const bool loops = starts_with(form_name(marker), "hp_for_");
    const bool fits =
        check_scope(w, marker, loops ? "write a plain loop, or end the outer phase first" : between_phases);
    if (fits && is_one_of(form_name(marker), "hp_for_spans hp_private_order") && w->scope->kind == TEAM_SCOPE)
        refuse_in(w, w->frame, marker, "nesting", "%s takes no team; use hp_for_each over each range",
                  form_name(marker));
    check_range(w, marker, BOUNDS, child_count(marker));
    return fits;
}

void walk_form(walk *w, node *statement)
{
    node *marker = marker_of(statement);
    const scope *outer = w->scope;
    uint64_t indices = 0;
    if (is_marker(marker, "reduce")) {
        indices = start_reduction(w, marker);
    } else if (is_marker(marker, "entry") || is_marker(marker, "closing")) {
        if (outer->kind == SEGMENTS_SCOPE)
            open_scope(w, is_marker(marker, "entry") ? ENTRY_BODY : CLOSING_BODY);
        else
            refuse(marker, "nesting", "%s stands inside %s; put it directly in the body of an HP_SEGMENTS kernel",
                   form_name(marker), scope_name(outer));
    } else if (start_phase(w, marker) || is_collective(outer) || is_marker(marker, "teams")) {
        open_scope(w, is_marker(marker, "teams")   ? TEAM_SCOPE
                      : is_marker(marker, "spans") ? SPANS_PHASE
                                                   : PHASE)
            ->form = form_name(marker);
    }
    open_flow(w);
    walk_form_body(w, statement, last_child(statement));
    close_flow(w, marker, w->scope->kind == PHASE && starts_with(form_name(marker), "hp_for_"));
    if (is_marker(marker, "reduce") && indices != indices_of(w, as_written(child(marker, REDUCED))))
        refuse(marker, "index", "the index of '%s' changes inside its hp_reduce; put the hp_reduce inside the loop",
               string_of(child(marker, REDUCED_TEXT)));
    w->scope = outer;
}

value walk_uniform(walk *w, node *marker, node *expression)
{
    check_scope(w, marker, "read the value directly");
    const bool uniform = w->uniform;
    w->uniform = true;
    const value result = value_of(w, expression);
    w->uniform = uniform;
    return result;
}

/* A collective is a phase that may read and write all of its arrays. */
static void walk_collective(walk *w, node *marker)
{
    const bool fits = check_scope(w, marker, between_phases);
    open_flow(w);
    close_flow(w, marker, false);
    value written = value_of(w, child(marker, DESTINATION)), read = value_of(w, child(marker, SOURCE));
    check_range(w, marker, RANGE, RANGE + 1);
    const bool fills = is_one_of(form_name(marker), "hp_tile_fill hp_tile_load");
    value more[MOST_OPERANDS] = {0};
    for (int i = RANGE + 1; i < child_count(marker) - fills; i++)
        more[(i - RANGE - 1) % MOST_OPERANDS] = value_of(w, child(marker, i));
    /* A tile call goes on with the tile's shape, the array's and the origin. */
    const bool moves = is_one_of(form_name(marker), "hp_tile_load hp_tile_store");
    const site *box = moves ? site_of_box(more[2], more[0]) : NULL;
    note_span(w, read, box, HPI_READS);
    note_span(w, written, box, HPI_WRITES | (starts_with(form_name(marker), "hp_tile_") ? 0 : HPI_READS));
    if (fills)
        operand_for(w, last_child(marker), pointee_of(child(marker, DESTINATION)), marker);
    if (!fits)
        return;
    written.identity = read.identity = EVERYWHERE;
    const scope *outer = open_scope(w, PHASE)->outer;
    note_touch(w, read, READ);
    note_touch(w, written, WRITE);
    check_store(w, marker, written, unknown_value(w), form_name(marker));
    w->scope = outer;
}

static void walk_atomic(walk *w, node *marker)
{
    const bool discarded = w->discarded && marker == child(w->discarded, 0);
    const value place = value_of(w, child(marker, OPERAND));
    const bool loads = is_one_of(form_name(marker), "hp_atomic_load hp_atomic_await");
    const CXType type = pointee_of(child(marker, OPERAND));
    const value operand = operand_for(w, child(marker, OPERAND + 1), type, marker);
    value last[MOST_OPERANDS] = {0};
    for (int i = OPERAND + 2; i < child_count(marker); i++) {
        const int from_end = child_count(marker) - i;
        last[from_end < MOST_OPERANDS ? MOST_OPERANDS - from_end : 0] = operand_for(w, child(marker, i), type, marker);
    }
    value element = place;
    if (same(form_name(marker), "hp_reduce_at") && place.targets)
        element.site = site_of_tally(place.targets->object, marker, last);
    note_access(w, element, type,
                HPI_ACCESS_ATOMIC | (loads ? 0 : HPI_WRITES) |
                    (same(form_name(marker), "hp_atomic_store") ? 0 : HPI_READS));
    w->depends |= ON_CELL;
    tangle_flow(w);
    if (loads)
        note_touch(w, place, READ);
    else
        note_change(w, place, discarded);
    const object *only = place.targets && !place.targets->next ? place.targets->object : NULL;
    if (only && (only->kind == VARIABLE || only->kind == PRIVATE || only->kind == PART))
        refuse_in(w, responsible_frame(w), marker, only->name,
                  "%s works on '%s', of which each thread of a GPU has its own; declare it hp_local", form_name(marker),
                  only->name);
    else if (loads)
        check_read(w, marker, place);
    else
        check_store(w, marker, place, operand, form_name(marker));
}

static void walk_mine(walk *w, node *marker)
{
    const char *name = name_of(as_written(child(marker, OPERAND)));
    const value place = value_of(w, child(marker, OPERAND));
    const scope *owner = place.targets ? place.targets->object->scope : NULL;
    if (is_collective(w->scope))
        refuse(marker, name, "%s(%s) stands at %s, which is no item; use it in a phase, or use hp_broadcast",
               form_name(marker), name, scope_name(w->scope));
    else if (w->scope->kind == SPANS_PHASE)
        refuse(marker, name, "%s(%s) stands in %s, whose items own nothing; declare '%s' hp_local", form_name(marker),
               name, w->scope->form, name);
    else if (owner && is_collective(owner) && owner != w->scope->outer)
        refuse(marker, name,
               "'%s' is private to the group's items, and this is a team's; declare it with hp_private(team, ...)",
               name);
}

void check_address_taken(node *operand)
{
    node *element = unwrapped(operand);
    node *own = element->kind == CXCursor_ArraySubscriptExpr ? as_written(child(element, 0)) : element;
    node *marker = own != element && own->kind == CXCursor_ArraySubscriptExpr ? as_written(child(own, 1)) : NULL;
    if (marker && is_marker(marker, "mine") && same(form_name(marker), "hp_mine_at"))
        refuse(operand, "address",
               "this takes the address of an hp_mine_at, whose neighbours differ between devices; copy the element, or "
               "declare the array with hp_private");
}

value walk_marker(walk *w, node *marker)
{
    if (is_marker(marker, "collective")) {
        walk_collective(w, marker);
        weigh_collective(w, form_name(marker));
    } else if (is_marker(marker, "mine")) {
        walk_mine(w, marker);
        return (value){0};
    } else if (is_marker(marker, "part")) {
        return walk_part(w, marker);
    } else if (is_marker(marker, "operator")) {
        walk_operator(w, marker);
    } else if (is_marker(marker, "print")) {
        check_print(w, marker, form_name(marker));
        check_format(marker, OPERAND, form_name(marker));
        walk_arguments(w, marker, OPERAND);
    } else {
        walk_atomic(w, marker);
    }
    return unknown_value(w);
}

static void declare_local(walk *w, node *variable)
{
    const char *name = name_of(variable);
    require_inlining(w);
    if (w->scope->kind != GROUP_SCOPE)
        refuse_inside(w, variable, format("hp_local '%s'", name),
                      "declare it at group scope, or without hp_local if it is not shared");
    else if (initialiser_of(variable))
        refuse(variable, name, "hp_local '%s' has an initialiser; set it in a phase, such as hp_once", name);
    else if (clang_Cursor_getStorageClass(variable->cursor) == CX_SC_Static)
        refuse(variable, name, "hp_local '%s' is static, so a CPU's groups would share it; remove static", name);
    declare(w, LOCAL, variable, unknown_value(w));
}

void declare_with_role(walk *w, node *declaration)
{
    const char *role = role_of(declaration);
    if (same(role, "local")) {
        declare_local(w, declaration);
    } else if (same(role, "table")) {
        declare(w, STATIC, declaration, unknown_value(w));
    } else if (same(role, "private")) {
        declare(w, PRIVATE, declaration, unknown_value(w));
    } else if (same(role, "carrier")) {
        return;
    } else if (is_one_of(role, "group team")) {
        declare(w, INDEX, declaration, (value){.identity = w->scope->identity});
    } else {
        if (initialiser_of(declaration))
            value_of(w, initialiser_of(declaration));
        /* The ranges of any two phases have their first index in common. */
        const object *before = w->visible_count ? w->visible[w->visible_count - 1] : NULL;
        const bool follows = before && before->kind == INDEX && !before->reduction && before->scope == w->scope;
        declare(w, INDEX, declaration,
                (value){.identity = mixed(follows ? before->content.identity : 0, w->scope->depth)});
    }
}
