/* Finds how far an HP_RANGE body always reaches into its arguments: the accesses that every element makes, at one of
 * its own indices plus a constant.
 *
 * It follows the body, and the functions that it calls, only as far as nothing can be skipped.
 * Invariant: whatever it cannot prove, it leaves out, so no launch is refused by mistake. */
#include "lint.h"

#include <hipar/abi.h>
#include <inttypes.h>
#include <stdlib.h>

enum { NONE = -1, MOST_OFFSET = 1 << 30, MOST_DEPTH = 32, MOST_VISITS = 100000 };

/* One of the kernel's indices, or none, plus a constant; in arithmetic of `bits`. */
typedef struct term {
    bool known;
    int index, bits;
    int64_t offset;
} term;

/* What is known of a value. A pointer is to one element of `argument`: by a subscript, or by `rank` coordinates. */
typedef struct known {
    enum { NOTHING, INTEGER, POINTER, SHAPE } kind;
    int argument, rank;
    long long element_bytes;
    term at[HP_MAX_RANK];
} known;

typedef struct binding {
    const struct binding *outer;
    CXCursor declaration;
    known held;
} binding;

typedef struct reach {
    struct reach *next;
    int argument, axis, index, bits;
    int64_t low, high;
} reach;

typedef struct search {
    node *function; /* that the search is in */
    const binding *bindings;
    reach *found;
    int depth, visits;
    bool stopped; /* what follows may be skipped */
    known result;
} search;

static known evaluate(search *s, node *expression);
static known follow(search *s, node *statement);

static known integer(term held)
{
    return (known){.kind = held.known && llabs(held.offset) <= MOST_OFFSET ? INTEGER : NOTHING, .at = {held}};
}

static term term_of(known held)
{
    return held.kind == INTEGER ? held.at[0] : (term){0};
}

static term added(term a, term b, int sign)
{
    const bool fits = a.known && b.known && (b.index == NONE || (a.index == NONE && sign > 0));
    const int64_t offset = fits ? a.offset + sign * b.offset : 0;
    return (term){fits && llabs(offset) <= MOST_OFFSET, a.index == NONE ? b.index : a.index,
                  a.bits < b.bits ? a.bits : b.bits, offset};
}

static known moved(known pointer, known count, int sign)
{
    if (pointer.kind != POINTER || pointer.rank)
        return (known){0};
    pointer.at[0] = added(pointer.at[0], term_of(count), sign);
    return pointer;
}

static void note(search *s, known place)
{
    for (int d = 0; place.kind == POINTER && d < (place.rank ? place.rank : 1); d++) {
        const term at = place.at[d];
        const reach one = {s->found, place.argument, place.rank ? d : NONE, at.index, at.bits, at.offset, at.offset};
        reach *same_kind = s->found;
        while (same_kind && (same_kind->argument != one.argument || same_kind->axis != one.axis ||
                             same_kind->index != one.index || same_kind->bits != one.bits))
            same_kind = same_kind->next;
        if (at.known && same_kind) {
            same_kind->low = at.offset < same_kind->low ? at.offset : same_kind->low;
            same_kind->high = at.offset > same_kind->high ? at.offset : same_kind->high;
        } else if (at.known) {
            s->found = allocate(sizeof *s->found);
            *s->found = one;
        }
    }
}

/* ---- Variables ---- */

static bool names(node *expression, CXCursor declaration)
{
    return expression->kind == CXCursor_DeclRefExpr &&
           clang_equalCursors(clang_getCursorReferenced(expression->cursor), declaration);
}

/* Whether anything under `at` does more with the variable than read it. A read is an implicit conversion. */
static bool may_change(node *at, CXCursor declaration)
{
    if (at->kind == CXCursor_UnexposedExpr && child_count(at) == 1 && names(unwrapped(child(at, 0)), declaration))
        return false;
    if (at->kind == CXCursor_UnaryExpr || names(at, declaration))
        return at->kind != CXCursor_UnaryExpr;
    const bool operates = at->kind == CXCursor_BinaryOperator || at->kind == CXCursor_CompoundAssignOperator ||
                          at->kind == CXCursor_UnaryOperator || at->kind == CXCursor_ParenExpr ||
                          at->kind == CXCursor_GCCAsmStmt;
    for (int i = 0; i < child_count(at); i++)
        if ((operates || !names(child(at, i), declaration)) && may_change(child(at, i), declaration))
            return true;
    return false;
}

static void bind(search *s, node *declaration, known held)
{
    if (held.kind == NOTHING ||
        (!clang_isConstQualifiedType(type_of(declaration)) && may_change(last_child(s->function), declaration->cursor)))
        return;
    binding *made = allocate(sizeof *made);
    *made = (binding){s->bindings, declaration->cursor, held};
    s->bindings = made;
}

static known look_up(const search *s, node *reference)
{
    for (const binding *b = s->bindings; b; b = b->outer)
        if (names(reference, b->declaration))
            return b->held;
    return (known){0};
}

/* ---- Expressions ---- */

static known converted_to(known held, CXType type)
{
    if (held.kind == INTEGER && is_integer(type) && clang_Type_getSizeOf(type) >= 4) {
        held.at[0].bits = clang_Type_getSizeOf(type) == 4 ? 32 : held.at[0].bits;
        return held;
    }
    if (held.kind == POINTER && is_pointer(type)) {
        const CXType pointee = clang_getPointeeType(type);
        return pointee.kind == CXType_Void || clang_Type_getSizeOf(pointee) == held.element_bytes ? held : (known){0};
    }
    return held.kind == SHAPE && type.kind == CXType_Record ? held : (known){0};
}

/* The element that holds an lvalue. Nothing is accessed yet. */
static known locate(search *s, node *lvalue)
{
    lvalue = unwrapped(lvalue);
    if (lvalue->kind == CXCursor_UnaryOperator)
        return evaluate(s, child(lvalue, 0));
    if (lvalue->kind == CXCursor_MemberRefExpr && child_count(lvalue))
        return is_pointer(type_of(child(lvalue, 0))) ? evaluate(s, child(lvalue, 0)) : locate(s, child(lvalue, 0));
    if (lvalue->kind != CXCursor_ArraySubscriptExpr)
        return (known){0};
    const bool reversed = is_pointer(type_of(child(lvalue, 1)));
    const known base = evaluate(s, child(lvalue, reversed));
    return moved(base, evaluate(s, child(lvalue, !reversed)), 1);
}

/* Whether a statement or an expression holds a jump out of the function's straight line. */
static bool may_leave(node *at)
{
    bool leaves =
        at->kind == CXCursor_ReturnStmt || at->kind == CXCursor_GotoStmt || at->kind == CXCursor_IndirectGotoStmt;
    for (int i = 0; i < child_count(at) && !leaves; i++)
        leaves = may_leave(child(at, i));
    return leaves;
}

static known skip(search *s, node *at)
{
    s->stopped |= may_leave(at);
    return (known){0};
}

static known call_function(search *s, node *definition, const known *arguments, int count)
{
    search inner = {.function = definition, .found = s->found, .depth = s->depth + 1, .visits = s->visits};
    for (int i = 0, next = 0; i < child_count(definition) && next < count; i++)
        if (child(definition, i)->kind == CXCursor_ParmDecl)
            bind(&inner, child(definition, i), arguments[next++]);
    follow(&inner, last_child(definition));
    s->found = inner.found;
    s->visits = inner.visits;
    return inner.result;
}

/* hp_at: (base, shape, six coordinates, the element's size). */
static known element_of(const known *arguments)
{
    known element = arguments[0];
    if (element.kind != POINTER || element.rank || !element.at[0].known || element.at[0].index != NONE ||
        element.at[0].offset || arguments[1].kind != SHAPE || arguments[1].argument != element.argument)
        return (known){0};
    element.rank = HP_MAX_RANK;
    for (int d = 0; d < HP_MAX_RANK; d++)
        element.at[d] = term_of(arguments[2 + d]);
    return element;
}

static known evaluate_call(search *s, node *call)
{
    const char *name = callee_of(call);
    if (starts_with(name, "__builtin_"))
        return skip(s, call);
    const int count = child_count(call) - 1;
    known *arguments = allocate_briefly((size_t)(count + 1) * sizeof *arguments), result = {0};
    for (int i = 0; i < count; i++)
        arguments[i] = evaluate(s, child(call, i + 1));
    const CXCursor definition =
        clang_getCursorDefinition(clang_getCursorReferenced(as_written(child(call, 0))->cursor));
    if (s->stopped)
        result = (known){0};
    else if (same(name, "hpi_element"))
        result = element_of(arguments);
    else if (same(name, "hpi_lint_atomic"))
        note(s, arguments[1]);
    else if (!starts_with(name, "hpi_") && clang_getCursorKind(definition) == CXCursor_FunctionDecl &&
             s->depth < MOST_DEPTH)
        result = call_function(s, node_for(definition), arguments, count);
    free(arguments);
    return result;
}

static known evaluate_binary(search *s, node *binary)
{
    node *left = child(binary, 0), *right = child(binary, 1);
    if (is_lvalue(left)) {
        const known place = locate(s, left);
        evaluate(s, right);
        if (!s->stopped)
            note(s, place);
        return (known){0};
    }
    const char *symbol = operator_of(binary);
    const known a = evaluate(s, left);
    /* An operator that a macro hides may be && or ||, if it gives an int. */
    if (is_one_of(symbol, "&& ||") || (!*symbol && type_of(binary).kind == CXType_Int))
        return skip(s, right);
    const known b = evaluate(s, right);
    const int sign = same(symbol, "+") ? 1 : same(symbol, "-") ? -1 : 0;
    if (!sign)
        return (known){0};
    if (is_pointer(type_of(binary)))
        return is_pointer(type_of(left)) ? moved(a, b, sign) : moved(b, a, 1);
    return converted_to(integer(added(term_of(a), term_of(b), sign)), type_of(binary));
}

static known evaluate_unary(search *s, node *unary)
{
    const char *symbol = operator_of(unary);
    node *operand = child(unary, 0);
    if (same(symbol, "&"))
        return converted_to(locate(s, operand),
                            unwrapped(operand)->kind == CXCursor_MemberRefExpr ? type_of(operand) : type_of(unary));
    if (is_one_of(symbol, "++ --")) {
        const known place = locate(s, operand);
        if (!s->stopped)
            note(s, place);
        return (known){0};
    }
    const known inner = evaluate(s, operand);
    return same(symbol, "+") ? inner : (known){0};
}

static known load(search *s, node *lvalue)
{
    if (lvalue->kind == CXCursor_DeclRefExpr)
        return look_up(s, lvalue);
    const known place = locate(s, lvalue);
    if (!is_array(type_of(lvalue)) && !s->stopped)
        note(s, place);
    return (known){0};
}

static known evaluate(search *s, node *expression)
{
    int64_t constant;
    s->stopped |= ++s->visits > MOST_VISITS;
    if (s->stopped)
        return (known){0};
    expression = unwrapped(expression);
    if (is_integer(type_of(expression)) && constant_of(expression, &constant))
        return integer((term){constant > -MOST_OFFSET, NONE, 64, constant > -MOST_OFFSET ? constant : 0});
    if (is_lvalue(expression))
        return load(s, expression);
    switch (expression->kind) {
    case CXCursor_UnexposedExpr:
        return child_count(expression) == 1 ? converted_to(evaluate(s, child(expression, 0)), type_of(expression))
                                            : skip(s, expression);
    case CXCursor_CStyleCastExpr:
        /* (void)x[i] reads nothing in C++. */
        if (type_of(expression).kind == CXType_Void)
            return skip(s, expression);
        return converted_to(evaluate(s, last_child(expression)), type_of(expression));
    case CXCursor_UnaryOperator:
        return evaluate_unary(s, expression);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return evaluate_binary(s, expression);
    case CXCursor_ConditionalOperator:
        evaluate(s, child(expression, 0));
        return skip(s, expression);
    case CXCursor_CallExpr:
        return evaluate_call(s, expression);
    case CXCursor_StmtExpr:
        return follow(s, child(expression, 0));
    case CXCursor_MemberRefExpr:
    case CXCursor_InitListExpr:
        for (int i = 0; i < child_count(expression); i++)
            evaluate(s, child(expression, i));
        return (known){0};
    default:
        return skip(s, expression);
    }
}

/* ---- Statements ---- */

static known follow(search *s, node *statement)
{
    known last = {0};
    if (s->stopped)
        return last;
    if (clang_isExpression(statement->kind))
        return evaluate(s, statement);
    switch (statement->kind) {
    case CXCursor_CompoundStmt:
        for (int i = 0; i < child_count(statement); i++)
            last = follow(s, child(statement, i));
        return last;
    case CXCursor_DeclStmt:
        for (int i = 0; i < child_count(statement); i++) {
            node *variable = child(statement, i);
            if (variable->kind == CXCursor_VarDecl && initialiser_of(variable))
                bind(s, variable, converted_to(evaluate(s, initialiser_of(variable)), type_of(variable)));
        }
        return last;
    case CXCursor_ReturnStmt:
        s->result = child_count(statement) ? evaluate(s, child(statement, 0)) : last;
        s->stopped = true;
        return last;
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_WhileStmt:
        evaluate(s, child(statement, 0));
        return skip(s, statement);
    default:
        return skip(s, statement);
    }
}

/* A result of the launch has no parameter in the body, so an argument is known by its name. */
const char *reach_of(const char *name, node *definition)
{
    search s = {.function = definition};
    const char *arguments[HPI_MAX_PARAMETERS];
    int indices = 0, count = 0;
    for (int i = 0; i < child_count(definition) && count < HPI_MAX_PARAMETERS; i++) {
        node *parameter = child(definition, i);
        if (parameter->kind != CXCursor_ParmDecl)
            continue;
        if (same(role_of(parameter), "index")) {
            bind(&s, parameter, integer((term){true, indices++, 64, 0}));
        } else if (is_one_of(role_of(parameter), "in aliased_in out aliased_out")) {
            const long long bytes = clang_Type_getSizeOf(clang_getPointeeType(type_of(parameter)));
            arguments[count] = name_of(parameter);
            /* What a selection or a reduction writes has a hidden name, and is held to its buffer as it runs. */
            if (!starts_with(arguments[count], "hpi_"))
                bind(&s, parameter, (known){POINTER, count, 0, bytes, {{true, NONE, 64, 0}}});
            count++;
        } else if (count && starts_with(name_of(parameter), "hpi_shape_of_")) {
            bind(&s, parameter, (known){.kind = SHAPE, .argument = count - 1});
        }
    }
    follow(&s, last_child(definition));
    const char *lines = "";
    for (const reach *r = s.found; r; r = r->next)
        lines = format("%s reach %s %d %d %" PRId64 " %" PRId64 " %d\n%s", name, arguments[r->argument], r->axis,
                       r->index, r->low, r->high, r->bits, lines);
    return lines;
}
