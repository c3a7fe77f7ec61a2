/* Finds whether a nest's body means the same with ints for its indices, which a GPU computes with far more quickly.
 *
 * An expression is indexed if it has 64 bits only because an index is among its operands. With narrow indices it is an
 * int, and has the same value as long as that fits. So each gets a bound on its magnitude: a polynomial in the indices
 * and the launch's ints, which the launch works out. Invariant: a body has bounds only if nothing else in its text can
 * tell an indexed expression's type, as sizeof, an unsigned operand, a shift or a variadic call could. */
#include "lint.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PRODUCTS = 48, MOST_VARIABLES = 4096 };

typedef struct polynomial {
    int count;
    hpi_product_bound products[MOST_PRODUCTS];
} polynomial;

typedef struct size {
    bool is_indexed;
    const polynomial *bound; /* NULL if there is none */
} size;

typedef struct variable {
    const struct variable *next;
    CXCursor declaration;
    size held;
} variable;

typedef struct survey {
    const function *kernel;
    const variable *variables;
    int variable_count;
    const polynomial *all;
    bool fails, gains;
} survey;

void note_reach(node *reference, term held)
{
    const int64_t reach = llabs(held.low) > llabs(held.high) ? llabs(held.low) : llabs(held.high);
    reference->has_reach = true;
    reference->is_unbounded |= !held.known || held.index != HPI_AT_CONSTANT;
    reference->reach = reach > reference->reach ? reach : reference->reach;
}

/* ---- Polynomials, whose factors are sorted from the highest ---- */

static const polynomial *monomial(int64_t times, int factor)
{
    if (times < -INT_MAX || times > INT_MAX)
        return NULL;
    polynomial *made = allocate(sizeof *made);
    *made = (polynomial){1, {{(int)llabs(times), {factor, -1, -1, -1, -1, -1}}}};
    return made;
}

static bool add_product(polynomial *to, hpi_product_bound added, bool sums)
{
    hpi_product_bound *like = to->products;
    while (like < to->products + to->count && memcmp(like->factors, added.factors, sizeof added.factors) != 0)
        like++;
    if (like == to->products + MOST_PRODUCTS)
        return false;
    const int before = like == to->products + to->count ? (to->count++, 0) : like->times;
    *like = added;
    like->times = sums || before > added.times ? before : added.times;
    return !sums || !__builtin_add_overflow(before, added.times, &like->times);
}

/* A bound on the sum of two values, or else on either. */
static const polynomial *combined(const polynomial *a, const polynomial *b, bool sums)
{
    if (!a || !b)
        return NULL;
    polynomial *made = memcpy(allocate(sizeof *made), a, sizeof *made);
    for (int i = 0; i < b->count; i++)
        if (!add_product(made, b->products[i], sums))
            return NULL;
    return made;
}

static bool multiply(hpi_product_bound *to, const hpi_product_bound *by)
{
    for (const int *factor = by->factors; factor < by->factors + HP_MAX_RANK && *factor >= 0; factor++) {
        int place = HP_MAX_RANK - 1;
        if (to->factors[place] >= 0)
            return false;
        for (; place && to->factors[place - 1] < *factor; place--)
            to->factors[place] = to->factors[place - 1];
        to->factors[place] = *factor;
    }
    return !__builtin_mul_overflow(to->times, by->times, &to->times);
}

static const polynomial *multiplied(const polynomial *a, const polynomial *b)
{
    polynomial *made = a && b ? allocate(sizeof *made) : NULL;
    for (int i = 0; made && i < a->count * b->count; i++) {
        hpi_product_bound one = a->products[i / b->count];
        if (!multiply(&one, &b->products[i % b->count]) || !add_product(made, one, true))
            return NULL;
    }
    return made;
}

/* ---- Expressions ---- */

static size size_of(survey *s, node *at);

static bool is_signed_word(CXType type)
{
    return type.kind == CXType_Int || type.kind == CXType_Long;
}

static bool promotes_to_int(CXType type)
{
    return type.kind == CXType_Int || (is_integer(type) && clang_Type_getSizeOf(type) < (long long)sizeof(int));
}

static void declare_size(survey *s, node *declaration, size held)
{
    variable *added = allocate(sizeof *added);
    *added = (variable){s->variables, declaration->cursor, held};
    s->variables = added;
    s->fails |= ++s->variable_count > MOST_VARIABLES;
}

static size size_of_reference(const survey *s, node *reference)
{
    const CXCursor declaration = clang_getCursorReferenced(reference->cursor);
    for (const variable *v = s->variables; v; v = v->next)
        if (clang_equalCursors(v->declaration, declaration) && (v->held.is_indexed || v->held.bound))
            return v->held;
    return (size){false, reference->has_reach && !reference->is_unbounded ? monomial(reference->reach, -1) : NULL};
}

/* What C makes of operands that meet. Beside an unsigned one, an int would become unsigned, where an index does not. */
static bool stays_indexed(survey *s, node *const *operands, const size *sizes, int count)
{
    bool any = false, all = true, has_unsigned = false;
    for (int i = 0; i < count; i++) {
        const CXType type = type_of(as_written(operands[i]));
        any |= sizes[i].is_indexed;
        all &= sizes[i].is_indexed || promotes_to_int(type);
        has_unsigned |= is_integer(type) && !promotes_to_int(type) && clang_Type_getSizeOf(type) < 8;
    }
    s->fails |= any && has_unsigned;
    return any && all;
}

static size result_of(survey *s, bool is_indexed, const polynomial *bound)
{
    s->all = is_indexed ? combined(s->all, bound, false) : s->all;
    return (size){is_indexed, bound};
}

static const polynomial *bound_of_operation(const char *symbol, size a, size b)
{
    if (is_one_of(symbol, "+ -"))
        return combined(a.bound, b.bound, true);
    if (same(symbol, "*"))
        return multiplied(a.bound, b.bound);
    return same(symbol, "/") ? a.bound : same(symbol, "%") ? b.bound ? b.bound : a.bound : NULL;
}

static size size_of_binary(survey *s, node *binary)
{
    node *const operands[] = {child(binary, 0), child(binary, 1)};
    const size sizes[] = {size_of(s, operands[0]), size_of(s, operands[1])};
    const char *symbol = operator_of(binary);
    const bool has_index = sizes[0].is_indexed || sizes[1].is_indexed;
    if (changed_by(binary)) {
        s->fails |= has_index && binary->kind == CXCursor_CompoundAssignOperator && is_integer(type_of(binary)) &&
                    clang_Type_getSizeOf(type_of(binary)) < 8;
        return (size){0};
    }
    if (is_one_of(symbol, "&& ||") || is_pointer(type_of(binary)))
        return (size){0};
    const bool is_indexed = stays_indexed(s, operands, sizes, 2);
    if (is_one_of(symbol, "< > <= >= == !="))
        return (size){false, monomial(1, -1)};
    s->fails |= has_index && (!*symbol || is_one_of(symbol, "<< >> ,"));
    int64_t constant;
    s->gains |= is_indexed && (is_one_of(symbol, "/ %") || (same(symbol, "*") && !constant_of(operands[0], &constant) &&
                                                            !constant_of(operands[1], &constant)));
    /* The bits of two ints make an int. */
    if (is_indexed && is_one_of(symbol, "& | ^"))
        return (size){true, NULL};
    const polynomial *bound = is_signed_word(type_of(binary)) ? bound_of_operation(symbol, sizes[0], sizes[1]) : NULL;
    /* The lowest int has no quotient or remainder by -1. */
    return result_of(s, is_indexed, is_indexed && !sizes[0].bound ? NULL : bound);
}

static size size_of_choice(survey *s, node *choice)
{
    size_of(s, child(choice, 0));
    node *const operands[] = {child(choice, 1), child(choice, 2)};
    const size sizes[] = {size_of(s, operands[0]), size_of(s, operands[1])};
    const bool is_indexed = stays_indexed(s, operands, sizes, 2);
    s->gains |= is_indexed;
    return (size){is_indexed, is_signed_word(type_of(choice)) ? combined(sizes[0].bound, sizes[1].bound, false) : NULL};
}

static size size_of_unary(survey *s, node *unary)
{
    const size inner = size_of(s, child(unary, 0));
    const char *symbol = operator_of(unary);
    s->fails |= inner.is_indexed && !is_one_of(symbol, "+ - !");
    if (!is_one_of(symbol, "+ -") || !is_signed_word(type_of(unary)))
        return (size){0};
    return same(symbol, "-") ? result_of(s, inner.is_indexed, inner.bound) : inner;
}

/* hp_min() and its like take the type of their operands. The others that do so give a real. */
static size size_of_generic(survey *s, node *statements)
{
    node *operands[3];
    size sizes[3];
    const int count = child_count(statements) - 1;
    bool any = false;
    for (int i = 0; i < count && i < 3; i++) {
        operands[i] = initialiser_of(last_child(child(statements, i)));
        sizes[i] = operands[i] ? size_of(s, operands[i]) : (size){0};
        any |= sizes[i].is_indexed;
    }
    const char *callee = callee_of(as_written(last_child(statements)));
    const bool chooses = count == 2 && (starts_with(callee, "hpi_min_") || starts_with(callee, "hpi_max_"));
    if (!chooses) {
        s->fails |= count > 3 || (any && !is_real(type_of(last_child(statements))));
        return (size){0};
    }
    const bool is_indexed = stays_indexed(s, operands, sizes, 2);
    s->gains |= is_indexed;
    return (size){is_indexed, is_signed_word(type_of(last_child(statements)))
                                  ? combined(sizes[0].bound, sizes[1].bound, false)
                                  : NULL};
}

static bool is_generic(node *statements)
{
    node *first = last_child(child(statements, 0));
    return first->kind == CXCursor_VarDecl && same(name_of(first), "hpi_1");
}

/* Gives whether any of the children before `end` is indexed. */
static bool has_indexed_child(survey *s, node *at, int end)
{
    bool any = false;
    for (int i = 0; i < end; i++)
        any |= size_of(s, child(at, i)).is_indexed;
    return any;
}

static void survey_declaration(survey *s, node *declaration)
{
    node *initialiser = initialiser_of(declaration);
    s->fails |= has_indexed_child(s, declaration, child_count(declaration) - (initialiser != NULL));
    if (!initialiser)
        return;
    const size held = size_of(s, initialiser);
    const CXType type = clang_getCursorType(declaration->cursor);
    s->fails |= held.is_indexed && type.kind == CXType_Auto;
    /* A value that does not fit the variable would only become smaller. */
    if (clang_isConstQualifiedType(type) && is_signed_word(type_of(declaration)))
        declare_size(s, declaration, (size){false, held.bound});
}

static void survey_call(survey *s, node *call)
{
    const char *callee = callee_of(call);
    const CXType type = clang_getCursorType(clang_getCursorReferenced(call->cursor));
    const bool converts =
        same(callee, "hpi_element") || (*callee && !starts_with(callee, "hpi_") && !starts_with(callee, "__") &&
                                        type.kind == CXType_FunctionProto && !clang_isFunctionTypeVariadic(type));
    s->fails |= has_indexed_child(s, call, child_count(call)) && !converts && !same(callee, "hpi_lint_atomic");
}

static size size_of(survey *s, node *at)
{
    int64_t constant;
    if (s->fails || !s->all)
        return (size){0};
    at = clang_isExpression(at->kind) ? unwrapped(at) : at;
    if (at->kind == CXCursor_IntegerLiteral && constant_of(at, &constant))
        return (size){false, monomial(constant, -1)};
    switch (at->kind) {
    case CXCursor_DeclRefExpr:
        return clang_getCursorReferenced(at->cursor).kind == CXCursor_EnumConstantDecl && constant_of(at, &constant)
                   ? (size){false, monomial(constant, -1)}
                   : size_of_reference(s, at);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return size_of_binary(s, at);
    case CXCursor_ConditionalOperator:
        return size_of_choice(s, at);
    case CXCursor_UnaryOperator:
        return size_of_unary(s, at);
    case CXCursor_CallExpr:
        survey_call(s, at);
        return (size){0};
    case CXCursor_VarDecl:
        survey_declaration(s, at);
        return (size){0};
    case CXCursor_StmtExpr:
        if (is_generic(child(at, 0)))
            return size_of_generic(s, child(at, 0));
        s->fails |= has_indexed_child(s, child(at, 0), child_count(child(at, 0)));
        return (size){0};
    case CXCursor_CStyleCastExpr: {
        s->fails |= has_indexed_child(s, at, child_count(at) - 1);
        const size inner = size_of(s, last_child(at));
        return (size){false, is_signed_word(type_of(at)) ? inner.bound : NULL};
    }
    case CXCursor_UnexposedExpr:
        if (child_count(at) == 1) {
            const size inner = size_of(s, child(at, 0));
            return is_signed_word(type_of(at)) ? inner : (size){inner.is_indexed && is_integer(type_of(at)), NULL};
        }
        break;
    case CXCursor_ArraySubscriptExpr:
        s->gains |= has_indexed_child(s, at, child_count(at)) && s->kernel->found->dimensions > 1;
        return (size){0};
    case CXCursor_InitListExpr:
        has_indexed_child(s, at, child_count(at));
        return (size){0};
    default:
        break;
    }
    s->fails |= has_indexed_child(s, at, child_count(at)) && !clang_isStatement(at->kind);
    return (size){0};
}

const char *bounds_for_ints(const function *kernel, int *count)
{
    survey s = {kernel, .all = monomial(1, -1), .fails = !kernel->found->dimensions || kernel->found->is_lost};
    for (int i = 0, axis = 0; i < child_count(kernel->definition) && !s.fails; i++) {
        node *part = child(kernel->definition, i);
        if (part->kind == CXCursor_CompoundStmt) {
            size_of(&s, part);
        } else if (part->kind == CXCursor_ParmDecl && same(role_of(part), "index") &&
                   axis < kernel->found->dimensions) {
            declare_size(&s, part, result_of(&s, true, monomial(1, axis++)));
        } else if (part->kind == CXCursor_ParmDecl && same(role_of(part), "value") &&
                   type_of(part).kind == CXType_Int) {
            declare_size(&s, part, (size){false, monomial(1, HP_MAX_RANK + position_of(kernel, name_of(part)))});
        }
    }
    *count = s.all && s.gains && !s.fails ? s.all->count : 0;
    const char *text = "";
    for (int i = 0; i < *count; i++) {
        const hpi_product_bound *p = &s.all->products[i];
        text = format("%s, %d", text, p->times);
        for (int d = 0; d < HP_MAX_RANK; d++)
            text = format("%s, %d", text, p->factors[d]);
    }
    return text;
}
