/* Walks expressions: finds their values, and the order and the conditions of their parts. */
#include "lint.h"

static value unary_value(walk *w, node *unary)
{
    const char *symbol = operator_of(unary);
    node *operand = child(unary, 0);
    if (is_one_of(symbol, "++ --"))
        return assign(w, unary, operand, NULL);
    if (same(symbol, "&")) {
        if (unwrapped(operand)->kind == CXCursor_CompoundLiteralExpr)
            check_literal(unwrapped(operand), true);
        check_address_taken(operand);
        const value place = place_of(w, operand);
        for (const target *t = place.targets; t; t = t->next) {
            t->object->addressed = true;
            w->found->has_memory |= t->object->kind == VARIABLE;
        }
        return place;
    }
    const value inner = value_of(w, operand);
    if (same(symbol, "+"))
        return inner;
    const bool negates = same(symbol, "!");
    if (negates && inner.known)
        return (value){
            .known = true, .identity = !inner.identity, .boolean = true, .term = constant_term(!inner.identity)};
    value result = unknown_value(w);
    result.from = negated(inner.from);
    if (is_one_of(symbol, "- !"))
        result.term = term_converted(term_operated(negates ? "==" : "-", constant_term(0), inner.term), type_of(unary));
    result.boolean = negates;
    result.whole = inner.whole;
    result.tests_nan = inner.tests_nan;
    return result;
}

/* The argument whose size a sum, product or difference keeps. A comparison with it may be a guard. */
static object *width_of(walk *w, node *binary, value left, value right)
{
    object *wide = left.wide ? left.wide : right.wide;
    if (!wide)
        return NULL;
    const char *symbol = operator_of(binary);
    if (is_one_of(symbol, "+ *") || (same(symbol, "-") && !right.wide))
        return wide;
    const value other = left.wide ? right : left;
    if (type_of(binary).kind == CXType_Int && is_collective(w->scope) && !(other.known && other.identity == 0)) {
        wide->compared = true;
        if (other.wide)
            other.wide->compared = true;
    }
    return NULL;
}

/* An operator that a macro hides may be && or ||, if it gives an int. */
static value right_value(walk *w, node *binary, value left)
{
    const char *symbol = operator_of(binary);
    node *right = child(binary, 1);
    if (!is_one_of(symbol, "&& ||") &&
        (*symbol || type_of(binary).kind != CXType_Int || type_of(child(binary, 0)).kind == CXType_Void))
        return value_of(w, right);
    const truth known = *symbol ? truth_of(left) : PERHAPS;
    const bool runs = known == (*symbol == '&' ? SURELY : NEVER_SO), impossible = w->impossible, asked = w->asked;
    note_branch(w, left);
    w->impossible |= known != PERHAPS && !runs;
    w->asked |= (left.depends & ON_SHAPE) != 0;
    const value result = runs ? value_of(w, right) : walk_optional(w, right);
    w->impossible = impossible;
    w->asked = asked;
    return result;
}

static const site *site_of_sum(node *binary, value a, value b)
{
    const char *symbol = operator_of(binary);
    const bool reversed = is_pointer(type_of(child(binary, 1)));
    const site *pointer = reversed ? b.site : a.site;
    if (!pointer || !is_one_of(symbol, "+ -"))
        return NULL;
    if (as_written(child(binary, 0))->kind == CXCursor_CStyleCastExpr && is_spelled_by_hipar(binary))
        return site_of_view(pointer);
    return site_moved(pointer, pointee_of(binary), term_operated(symbol, constant_term(0), reversed ? a.term : b.term));
}

static value binary_value(walk *w, node *binary)
{
    node *left = child(binary, 0), *right = child(binary, 1);
    if (is_lvalue(left))
        return assign(w, binary, left, right);
    if (same(callee_of(left), "hpi_lint_uniform"))
        return walk_uniform(w, left, right);

    const size_t first = w->touch_count;
    const value a = value_of(w, left);
    const size_t second = w->touch_count;
    const value b = right_value(w, binary, a);
    if (type_of(left).kind == CXType_Void)
        return b;
    check_order(w, binary, first, second);

    value result = {0};
    if (is_pointer(type_of(binary)))
        result = is_pointer(type_of(right)) ? b : a;
    else if (type_of(binary).kind == CXType_Record)
        result = b;
    else if (!is_pointer(type_of(left)))
        result = operated((value){joined(w, a, b).targets, .vague = true}, operator_of(binary), a, b, type_of(left));
    if (result.from.part && !*operator_of(binary)) /* perhaps a comma */
        result.from.part = b.from.part;
    result.is_start = false;
    result.known = a.known && b.known && same(operator_of(binary), "|");
    result.identity = result.known ? a.identity | b.identity : unknown_value(w).identity;
    result.whole = a.whole && b.whole && is_one_of(operator_of(binary), "+ - *");
    result.term = term_operated(operator_of(binary), a.term, b.term);
    result.site = is_pointer(type_of(binary)) ? site_of_sum(binary, a, b) : NULL;
    weigh_operation(w, binary, b);
    result.wide = width_of(w, binary, a, b);
    return converted(result, type_of(binary));
}

static value list_value(walk *w, node *list)
{
    value all = unknown_value(w);
    const size_t first = w->touch_count;
    for (int i = 0; i < child_count(list); i++) {
        node *element = child(list, i);
        const bool designated = element->kind == CXCursor_UnexposedExpr && type_of(element).kind == CXType_Void;
        element = designated ? last_child(element) : element;
        const size_t second = w->touch_count;
        const value one = value_of(w, element);
        check_order(w, list, first, second);
        if (element->kind != CXCursor_InitListExpr)
            check_kept(w, element, one, type_of(element));
        all = joined(w, all, one);
    }
    all.from = (lineage){0};
    return all;
}

static void note_narrowing(walk *w, node *conversion)
{
    int64_t constant;
    const CXType to = type_of(conversion), from = type_of(last_child(conversion));
    w->found->narrows |= (is_real(to) || (is_integer(to) && clang_Type_getSizeOf(to) == 4)) && is_integer(from) &&
                         clang_Type_getSizeOf(from) == 8 && !constant_of(last_child(conversion), &constant);
}

/* An implicit conversion, or one of the extensions that libclang does not tell apart. */
static value unexposed_value(walk *w, node *expression)
{
    int64_t constant;
    if (child_count(expression) == 1) {
        const value held = value_of(w, child(expression, 0));
        note_conversion(w, expression, held);
        note_narrowing(w, expression);
        note_link_cast(held, type_of(expression));
        return converted(held, type_of(expression));
    }
    const bool evaluates_nothing = constant_of(expression, &constant);
    for (int i = 0; i < child_count(expression) && !evaluates_nothing; i++)
        note_escape(w, walk_optional(w, child(expression, i)));
    return unknown_value(w);
}

static value member_value(walk *w, node *member)
{
    const value whole = value_of(w, child(member, 0));
    const value part = {is_array(type_of(member)) ? NULL : whole.targets, .vague = true,
                        .identity = member_identity(whole.identity, member), .from = whole.from};
    return follow_link(w, member, (value){0}, converted(part, type_of(member)));
}

static value cast_value(walk *w, node *cast)
{
    const trail *before = w->trail;
    const value held = value_of(w, last_child(cast));
    /* (void)x[i] reads nothing in C++. */
    w->trail = type_of(cast).kind == CXType_Void ? before : w->trail;
    /* A struct's members are told apart by their const. */
    if (is_pointer_to_mutable(type_of(cast)) && !is_pointer_to_mutable(type_of(last_child(cast))) &&
        !is_spelled_by_hipar(cast))
        note_escape(w, held);
    note_narrowing(w, cast);
    note_link_cast(held, type_of(cast));
    if (would_be_cut(last_child(cast), held, type_of(cast)) && is_spelled_by_hipar(cast))
        refuse_cut(w, cast, form_around(cast));
    value result = converted(held, type_of(cast));
    /* Whoever casts has thought about the size. */
    if (clang_Type_getSizeOf(type_of(cast)) < 8)
        result.wide = NULL;
    return result;
}

/* The operands of hp_max() and its like are declared in turn for C, but a C++ compiler takes them in any order. */
static value block_value(walk *w, node *body)
{
    node *declared = last_child(child(body, 0));
    if (declared->kind != CXCursor_VarDecl || !same(name_of(declared), "hpi_1"))
        return walk_statement(w, body);
    const size_t visible = w->visible_count, first = w->touch_count, first_object = w->objects;
    for (int i = 0; i < child_count(body) - 1; i++) {
        const size_t second = w->touch_count;
        walk_statement(w, child(body, i));
        check_order(w, body, first, second);
    }
    const value result = value_of(w, last_child(body));
    forget_touches(w, first, first_object);
    w->visible_count = visible;
    return result;
}

static value value_by_kind(walk *w, node *expression)
{
    int64_t constant;
    if (is_lvalue(expression))
        return load(w, expression);
    switch (expression->kind) {
    case CXCursor_UnexposedExpr:
        return unexposed_value(w, expression);
    case CXCursor_CStyleCastExpr:
        return cast_value(w, expression);
    case CXCursor_MemberRefExpr:
        return member_value(w, expression);
    case CXCursor_UnaryOperator:
        return unary_value(w, expression);
    case CXCursor_BinaryOperator:
        return binary_value(w, expression);
    case CXCursor_CompoundAssignOperator:
        return assign(w, expression, child(expression, 0), child(expression, 1));
    case CXCursor_ConditionalOperator:
        return walk_choice(w, expression);
    case CXCursor_CallExpr:
        return walk_call(w, expression);
    case CXCursor_InitListExpr:
        return list_value(w, expression);
    case CXCursor_StmtExpr:
        return block_value(w, child(expression, 0));
    case CXCursor_IntegerLiteral:
        constant_of(expression, &constant);
        return (value){.known = true, .identity = (uint64_t)constant, .boolean = constant == 0 || constant == 1};
    default:
        return unknown_value(w);
    }
}

value value_of(walk *w, node *expression)
{
    ++*(w->repeating ? &w->repeats : &w->visits);
    if (w->visits > VISIT_LIMIT)
        return unknown_value(w);
    expression = unwrapped(expression);
    note_expression(w, expression);
    const unsigned outer = w->depends;
    w->depends = 0;
    value result = value_by_kind(w, expression);
    result.depends |= w->depends;
    w->depends = outer | result.depends;

    int64_t constant;
    if (!result.term.known && (child_count(expression) == 0 || expression->kind == CXCursor_UnaryExpr) &&
        constant_of(expression, &constant))
        result.term = constant_term(constant);
    if (expression->kind == CXCursor_DeclRefExpr)
        note_reach(expression, result.term);
    result.whole |=
        expression->kind == CXCursor_FloatingLiteral ? is_whole_constant(expression) : is_integer(type_of(expression));
    return result;
}

value folded_value_of(walk *w, node *expression)
{
    int64_t constant;
    const value walked = value_of(w, expression);
    return constant_of(expression, &constant)
               ? (value){.known = true, .identity = (uint64_t)constant, .whole = true, .term = constant_term(constant)}
               : walked;
}
