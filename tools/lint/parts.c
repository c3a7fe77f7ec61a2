/* Reductions and scans: which one hp_part() means, and whether each store to it folds with the declared operator. */
#include "lint.h"

#include <string.h>

/* The children of hpi_lint_operator() and of hpi_lint_part(). */
enum { OPERATOR_NAME = 1, IDENTITY = 2, PROBE = 3, PART_TEXT = 1, CARRIER = 2 };

static const char both_forms[] = "write hp_max or hp_min, which give NaN if any value is, or hp_nanmax or hp_nanmin, "
                                 "which skip NaNs";

static bool has_real_value(CXType type)
{
    const char *name = text_of(clang_getTypeSpelling(type));
    return is_real(type) || strstr(name, "hp_indexed_float") || strstr(name, "hp_indexed_double");
}

static void check_identity(node *marker, const reduction *r)
{
    double identity;
    const double neutral = r->fold == PRODUCT;
    if ((r->fold == SUM || r->fold == PRODUCT || r->fold == BIT_XOR) && number_of(child(marker, IDENTITY), &identity) &&
        identity != neutral)
        refuse(as_written(child(marker, IDENTITY)), "identity",
               "the identity of %s is %g, not %g, and each thread starts from it; give %g, and fold a starting value "
               "in once",
               r->operator, neutral, identity, neutral);
}

/* What the operator makes of a part and another value tells which fold it is. */
reduction *walk_operator(walk *w, node *marker)
{
    node *probe = child(as_written(child(marker, PROBE)), 0), *operands = child(probe, 0);
    node *first = child(operands, child_count(operands) - 2);
    reduction *r = allocate(sizeof *r);
    *r = (reduction){.operator= string_of(child(marker, OPERATOR_NAME)),
                     .is_struct = type_of(first).kind == CXType_Record,
                     .holds_reals = has_real_value(type_of(first))};
    node *identity = child(marker, IDENTITY);
    double start;
    r->starts_negative = number_of(identity, &start) && start < 0;
    if (would_be_cut(identity, value_of(w, identity), type_of(first)))
        refuse(as_written(identity), "identity",
               "the identity of %s is a real, which the integers that it folds cannot hold; give an integer, such as "
               "INT_MAX",
               r->operator);

    object *part = new_object(w, PART, "the part");
    part->reduction = r;
    const size_t visible = w->visible_count;
    value operand = unknown_value(w);
    declare(w, VARIABLE, last_child(operands), operand);
    operand = unknown_value(w);
    operand.from = (lineage){.part = part, .relation = ITSELF};
    declare(w, VARIABLE, first, operand);
    const lineage result = value_of(w, last_child(probe)).from;
    w->visible_count = visible;

    const bool own = !starts_with(r->operator, "hp_");
    r->fold =
        result.relation >= SUM && result.relation <= BIT_XOR && !(own && r->is_struct) ? result.relation : UNCLEAR;
    r->refused = result.hides_nan && !r->is_struct;
    if (r->refused)
        refuse(last_child(probe), "operator", "the operator %s hides NaNs by %s; %s", r->operator, result.hides_nan,
               both_forms);
    check_identity(marker, r);
    return r;
}

void open_reduction(walk *w, node *at, reduction *opened)
{
    object *part = new_object(w, PART, format("hp_part(%s)", opened->text));
    part->reduction = opened;
    declare(w, INDEX, at, address_of(part))->reduction = opened;
}

void open_results(walk *w, node *results)
{
    reduction *latest = NULL;
    for (int i = 0; i < child_count(results); i++) {
        node *variable = last_child(child(results, i));
        if (same(role_of(variable), "result")) {
            latest = walk_operator(w, as_written(initialiser_of(variable)));
            latest->text = name_of(variable) + strlen("hpi_part_");
            open_reduction(w, variable, latest);
        } else if (latest) {
            latest->scans = true;
        }
    }
}

static uint64_t variables_in(walk *w, node *expression)
{
    const object *named =
        expression->kind == CXCursor_DeclRefExpr ? find_object(w, clang_getCursorReferenced(expression->cursor)) : NULL;
    uint64_t all = named ? mixed(named->serial, named->content.identity) : 0;
    for (int i = 0; i < child_count(expression); i++)
        all += variables_in(w, child(expression, i));
    return all;
}

uint64_t indices_of(walk *w, node *variable)
{
    uint64_t all = 0;
    for (; variable->kind == CXCursor_ArraySubscriptExpr; variable = as_written(child(variable, 0)))
        all = mixed(all, variables_in(w, child(variable, 1)));
    return all;
}

value walk_part(walk *w, node *marker)
{
    const char *text = string_of(child(marker, PART_TEXT));
    node *carrier = as_written(child(as_written(child(marker, CARRIER)), 0));
    for (size_t i = w->visible_count; i-- > w->frame->first_visible;) {
        const reduction *r = w->visible[i]->reduction;
        if (!r || !same(r->text, text))
            continue;
        if (r->indices != indices_of(w, carrier))
            refuse(marker, text,
                   "the index of hp_part(%s) has changed since hp_reduce, which folds into one element; stack an "
                   "hp_reduce for each, or use atomics",
                   text);
        return w->visible[i]->content;
    }
    refuse(marker, text, "no reduction of '%s' surrounds hp_part(%s); spell the element as hp_reduce does", text, text);
    return unknown_value(w);
}

bool is_being_reduced(const walk *w, const object *variable)
{
    for (size_t i = w->frame->first_visible; i < w->visible_count; i++) {
        const object *o = w->visible[i];
        if (o->reduction && same(o->reduction->text, variable->name) && o->serial > variable->serial)
            return true;
    }
    return false;
}

static const object *other_than(lineage l, const object *own)
{
    return l.part != own ? l.part : l.other_part;
}

const object *part_behind(const walk *w, value place, value stored, const object *own)
{
    const object *found = other_than(stored.from, own);
    found = found ? found : other_than(place.from, own);
    for (const guard *g = w->guards; g && !found; g = g->outer)
        found = other_than(g->test, own);
    return found;
}

static bool is_guarded_by(const walk *w, const object *part)
{
    for (const guard *g = w->guards; g; g = g->outer)
        if (g->test.part == part)
            return true;
    return false;
}

/* Flags of 0 and 1 fold alike under several operators. */
static bool agree(relation declared, relation used)
{
    const bool raises = (declared == ANY || declared == MAXIMUM || declared == BIT_OR) && used == ANY;
    const bool lowers = (declared == ALL || declared == MINIMUM || declared == BIT_AND) && used == ALL;
    return declared == used || raises || lowers || (declared == ANY && (used == BIT_OR || used == MAXIMUM)) ||
           (declared == ALL && (used == BIT_AND || used == MINIMUM));
}

static bool only_chooses(const reduction *r)
{
    return r->fold != SUM && r->fold != PRODUCT && r->fold != BIT_XOR;
}

/* Setting a flag is a fold, if the items that set it all give one value. */
static bool sets_flag(const walk *w, reduction *r, node *source, bool chosen)
{
    double constant;
    if (source && as_written(source)->kind == CXCursor_ConditionalOperator) {
        node *choice = as_written(source);
        return sets_flag(w, r, child(choice, 1), true) || sets_flag(w, r, child(choice, 2), true);
    }
    if (!source || !number_of(source, &constant) || !only_chooses(r))
        return false;
    if (r->fold == ANY || r->fold == ALL)
        return (constant != 0) == (r->fold == ANY);
    const bool differs = r->has_constant && constant != r->constant && constant == constant;
    r->has_constant = true;
    r->constant = constant;
    return (chosen || w->guards) && !differs;
}

static const char *how_to_fold(const object *part)
{
    const reduction *r = part->reduction;
    if (same(r->operator, "hp_sum"))
        return format("write %s += value", part->name);
    return format("write %s = %s(%s, value)", part->name, r->operator, part->name);
}

/* What is wrong with the store, or NULL. */
static const char *fault_of(const walk *w, object *part, value place, value stored, node *source)
{
    reduction *r = part->reduction;
    const bool custom = r->fold == UNCLEAR;
    if (custom && (place.identity != 0 || (r->scans && w->guards)))
        return NULL;
    if ((!stored.from.part || stored.from.relation == REPLACED) && sets_flag(w, r, source, false))
        return NULL;

    const lineage from = under_guards(w, NULL, stored.from);
    const bool skips_nans = r->fold == NAN_MINIMUM || r->fold == NAN_MAXIMUM;
    if (from.hides_nan && !(custom && r->is_struct) && !(skips_nans && from.relation == r->fold))
        return format("%s hides NaNs in %s; %s", from.hides_nan, part->name, both_forms);
    if (from.part ? from.relation == REPLACED && !custom : !r->read)
        return format("this store drops what %s holds, which may be other items' values; %s", part->name,
                      how_to_fold(part));
    if (custom || !from.part || from.relation == UNCLEAR || from.relation == ITSELF)
        return NULL;
    if (!only_chooses(r) && is_guarded_by(w, part))
        return format("this store depends on a test of %s, which holds other items' values on some devices; test the "
                      "result after the reduction",
                      part->name);
    const bool chooses = from.relation == CHOSEN || (r->is_struct && !stored.from.part);
    if (agree(r->fold, from.relation) || (chooses && only_chooses(r)))
        return NULL;
    return format("%s is declared with %s, and this store does something else; %s, or declare the operator you mean",
                  part->name, r->operator, how_to_fold(part));
}

void check_fold(walk *w, node *at, value place, value stored, node *source)
{
    object *part = place.targets && !place.targets->next ? place.targets->object : NULL;
    if (!part || part->kind != PART || part->reduction->refused || is_dead(w) || !sees_running_parts(w->scope))
        return;
    const object *other = part_behind(w, place, stored, part);
    const char *fault = other ? format("a store to %s depends on %s, which holds other items' values on some devices; "
                                       "fold both in one struct, as hp_argmax does",
                                       part->name, other->name)
                              : fault_of(w, part, place, stored, source);
    if (fault)
        refuse_in(w, responsible_frame(w), at, part->name, "%s", fault);
    part->reduction->read = false;
}
