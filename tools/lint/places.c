/* Walks lvalues: finds their places, and hands each read and store to the rules and the facts. */
#include "lint.h"

#include <string.h>

static value variable_place(walk *w, node *reference)
{
    const CXCursor declaration = clang_getCursorReferenced(reference->cursor);
    object *variable = find_object(w, declaration);
    if (!variable) {
        variable = new_object(w, STATIC, name_of(reference));
        variable->global = node_for(declaration);
    }
    value place = address_of(variable);
    place.is_start = true;
    if (variable->aggregate)
        place.site = site_of_table(variable->declaration ? variable->declaration : variable->global);
    return place;
}

uint64_t member_identity(uint64_t whole, node *member)
{
    return mixed(whole, clang_hashCursor(clang_getCursorReferenced(member->cursor)));
}

static value element_place(walk *w, node *subscript)
{
    const bool reversed = is_pointer(type_of(child(subscript, 1)));
    node *base = child(subscript, reversed);
    const size_t first = w->touch_count;
    value place = !is_pointer(type_of(base)) && is_lvalue(base) ? place_of(w, base) : value_of(w, base);
    const size_t second = w->touch_count;
    const value index = folded_value_of(w, child(subscript, !reversed));
    check_order(w, subscript, first, second);
    node *array = as_written(base);
    const bool is_parameter =
        array->kind == CXCursor_DeclRefExpr && clang_getCursorReferenced(array->cursor).kind == CXCursor_ParmDecl;
    place.site = (is_array(type_of(array)) && !is_parameter) || !is_pointer(type_of(base))
                     ? site_subscripted(place.site, type_of(array), index.term)
                     : site_moved(place.site, type_of(subscript), index.term);
    place.from = place.from.part ? place.from : index.from;
    place.is_start &= index.known && index.identity == 0;
    /* With the size, since the first element of each row would otherwise be confused with a column. */
    const uint64_t size = (uint64_t)clang_Type_getSizeOf(type_of(subscript));
    if (index.identity != 0)
        place.identity = mixed(mixed(place.identity, size), index.identity);
    return place;
}

static value literal_place(walk *w, node *literal)
{
    object *temporary = new_object(w, VARIABLE, "a compound literal");
    note_variable(w, temporary, type_of(literal));
    temporary->content = value_of(w, last_child(literal));
    check_literal(literal, false);
    return address_of(temporary);
}

value place_of(walk *w, node *lvalue)
{
    lvalue = unwrapped(lvalue);
    switch (is_lvalue(lvalue) ? lvalue->kind : CXCursor_UnexposedExpr) {
    case CXCursor_DeclRefExpr:
        return variable_place(w, lvalue);
    case CXCursor_MemberRefExpr: {
        node *base = child(lvalue, 0);
        value place = is_pointer(type_of(base)) ? value_of(w, base) : place_of(w, base);
        place.identity = member_identity(place.identity, lvalue);
        place.site = site_inside(place.site, is_pointer(type_of(base)) ? pointee_of(base) : type_of(base));
        if (is_one_of(name_of(lvalue), "ny nz outer rank") &&
            strstr(text_of(clang_getTypeSpelling(type_of(base))), "hp_shape"))
            w->depends |= ON_SHAPE;
        return place;
    }
    case CXCursor_ArraySubscriptExpr:
        return element_place(w, lvalue);
    case CXCursor_UnaryOperator:
        return value_of(w, child(lvalue, 0));
    case CXCursor_CompoundLiteralExpr:
        return literal_place(w, lvalue);
    case CXCursor_StringLiteral:
        return address_of(new_object(w, UNKNOWN, "a string"));
    default:
        value_of(w, lvalue);
        return unknown_value(w);
    }
}

value load(walk *w, node *lvalue)
{
    const value place = place_of(w, lvalue);
    const bool is_parameter = lvalue->kind == CXCursor_DeclRefExpr && !place.targets->object->aggregate;
    if (is_array(type_of(lvalue)) && !is_parameter)
        return place;
    check_read(w, lvalue, place);
    note_touch(w, place, READ);
    note_access(w, place, type_of(lvalue), HPI_READS);
    note_load(w, lvalue, place);
    value content = follow_link(w, lvalue, place, content_at(w, place, type_of(lvalue)));
    if (lvalue->kind != CXCursor_DeclRefExpr) {
        content = unplaced(content);
        content.term = term_converted(term_in_table(place.site), type_of(lvalue));
    }
    return content;
}

/* The term and the site of what a compound assignment, ++ or -- makes of `old`. */
static value stepped(node *assignment, value old, value operand, CXType type)
{
    const bool unary = assignment->kind == CXCursor_UnaryOperator;
    const char *symbol = unary ? "+" : operator_of(assignment);
    const term by = !unary ? operand.term : step_of(assignment) ? constant_term(step_of(assignment)) : (term){0};
    if (!is_pointer(type))
        return (value){.term = term_converted(term_operated(symbol, old.term, by), type)};
    return (value){
        .site = site_moved(old.site, pointee_of(child(assignment, 0)), term_operated(symbol, constant_term(0), by))};
}

value assign(walk *w, node *assignment, node *lvalue, node *source)
{
    const CXType type = type_of(lvalue);
    const bool discarded = assignment == w->discarded;
    const size_t first = w->touch_count;
    const value place = place_of(w, lvalue);
    const size_t second = w->touch_count;
    value stored = source ? value_of(w, source) : unknown_value(w);
    check_order(w, assignment, first, second);
    if (source)
        check_store_cut(w, assignment, place, stored);
    const bool replaces = assignment->kind == CXCursor_BinaryOperator;
    const bool named = unwrapped(lvalue)->kind == CXCursor_DeclRefExpr;
    const bool settles = replaces || is_one_of(operator_of(assignment), "|= &=");
    note_access(w, place, type,
                (replaces ? 0 : HPI_READS) | HPI_WRITES |
                    (settles && !(stored.depends & ON_CELL) ? HPI_ACCESS_SAME : 0));
    value old = {0};
    if (replaces) {
        check_pointer(source, stored, "the pointer that is assigned");
        check_kept(w, assignment, stored, type);
        note_touch(w, place, WRITE);
    } else {
        note_change(w, place, discarded);
        old = follow_link(w, lvalue, place, content_at(w, place, type));
        old = named ? old : unplaced(old);
        const bool whole = old.whole && (!source || (stored.whole && is_one_of(operator_of(assignment), "+= -= *=")));
        const value moved = stepped(assignment, old, stored, type);
        weigh_operation(w, assignment, stored);
        stored = operated((value){old.targets, old.vague, .identity = unknown_value(w).identity, .term = moved.term,
                                  .site = moved.site, .depends = old.depends | stored.depends},
                          old.from.part || stored.from.part ? operator_of(assignment) : "", old, stored, type);
        stored.whole = whole;
    }
    check_store(w, lvalue, place, stored, NULL);
    check_fold(w, lvalue, place, stored, replaces ? source : NULL);
    if (place.targets && place.targets->object->kind == VARIABLE && place.targets->object->content.from.part)
        stored.from = under_guards(w, NULL, stored.from);
    set_content(w, place, stored, named);
    if (!source && is_postfix(assignment)) {
        stored.term = old.term;
        stored.site = old.site;
    }
    return stored;
}
