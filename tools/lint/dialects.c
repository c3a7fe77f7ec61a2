/* Forms that compile both as C, for the CPU, and as C++, for a GPU, with different meanings. */
#include "lint.h"

/* " 'x'" if the call's first argument is a variable or a part of one. */
static const char *argument_name(node *call)
{
    node *base = as_written(child(call, 1));
    while (base->kind == CXCursor_ArraySubscriptExpr || base->kind == CXCursor_UnaryOperator)
        base = as_written(child(base, 0));
    const bool named = base->kind == CXCursor_DeclRefExpr || base->kind == CXCursor_MemberRefExpr;
    return named && !starts_with(name_of(base), "hpi_") ? format(" '%s'", name_of(base)) : " argument";
}

void check_maths_call(node *call)
{
    if (!same(callee_of(call), "abs"))
        return;
    const CXType type = type_of(as_written(child(call, 1)));
    if (is_real(type) || clang_Type_getSizeOf(type) > (long long)sizeof(int))
        refuse(call, "abs", "abs() cuts the %s%s to an int in C, and does not in C++; write hp_abs()",
               text_of(clang_getTypeSpelling(type)), argument_name(call));
}

void check_literal(node *literal, bool address_taken)
{
    if (address_taken || is_array(type_of(literal)))
        refuse(literal, "literal",
               "the compound literal of type '%s' lasts to the end of its block in C, and of its expression in C++; "
               "declare a named %s",
               text_of(clang_getTypeSpelling(clang_getCursorType(literal->cursor))),
               is_array(type_of(literal)) ? "array" : "variable");
}

/* What an int of C's is, if C++ gives it a narrower type; else NULL. */
static const char *narrower_in_cxx(node *operand)
{
    switch (operand->kind) {
    case CXCursor_CharacterLiteral:
        return "a character constant";
    case CXCursor_UnaryOperator:
        return same(operator_of(operand), "!") ? "a negation" : NULL;
    case CXCursor_BinaryOperator:
        return is_one_of(operator_of(operand), "< > <= >= == != && ||") ? "a comparison" : NULL;
    case CXCursor_ConditionalOperator: {
        const CXType a = type_of(as_written(child(operand, 1))), b = type_of(as_written(child(operand, 2)));
        return a.kind == b.kind && clang_Type_getSizeOf(a) < (long long)sizeof(int) ? "a choice of small integers"
                                                                                    : NULL;
    }
    default:
        return NULL;
    }
}

static enum CXChildVisitResult check_size(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent, (void)data;
    if (clang_getCursorKind(cursor) != CXCursor_UnaryExpr)
        return CXChildVisit_Recurse;
    /* The size tells an operand from the length in an array's type. */
    node *size = node_for(cursor), *operand = unwrapped(last_child(size));
    const char *what = type_of(operand).kind == CXType_Int ? narrower_in_cxx(operand) : NULL;
    int64_t bytes;
    if (what && constant_of(size, &bytes) && bytes == sizeof(int))
        refuse(size, "sizeof", "sizeof of %s is an int's in C, and smaller in C++; write sizeof of the type you mean",
               what);
    return CXChildVisit_Continue;
}

void check_sizes(CXCursor declaration)
{
    clang_visitChildren(declaration, check_size, NULL);
}

static bool is_sixteen_bit_real(CXType type)
{
    const CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
    return is_one_of(text_of(clang_getCursorSpelling(declaration)), "hp_half hp_bfloat16");
}

/* A designated member has the type void, and {0} is C's way to clear anything. */
static enum CXChildVisitResult check_initialiser(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)data;
    if (clang_getCursorKind(parent) != CXCursor_InitListExpr || clang_getCursorKind(cursor) == CXCursor_InitListExpr)
        return CXChildVisit_Recurse;
    CXType element = clang_getCanonicalType(clang_getCursorType(parent));
    while (is_array(element))
        element = clang_getArrayElementType(element);
    if (!is_sixteen_bit_real(element))
        return CXChildVisit_Recurse;
    node *given = node_for(cursor), *written = as_written(given);
    int64_t number;
    if (is_real(type_of(written)) || (is_integer(type_of(written)) && !(constant_of(written, &number) && number == 0)))
        refuse(given, "bits",
               "braces would take this number for the bits of a sixteen-bit real; write hp_half_of(value) or "
               "hp_bfloat16_of(value), or else {.bits = ...}");
    return CXChildVisit_Recurse;
}

void check_initialisers(CXCursor declaration)
{
    clang_visitChildren(declaration, check_initialiser, NULL);
}

bool has_chosen_array;

static bool is_sanitised(node *at)
{
    bool found = at->kind == CXCursor_ArraySubscriptExpr || is_real(type_of(at)) ||
                 (at->kind == CXCursor_BinaryOperator && is_one_of(operator_of(at), "/ % << >>"));
    for (int i = 0; i < child_count(at); i++)
        found = found || is_sanitised(child(at, i));
    return found;
}

void find_chosen_arrays(node *at)
{
    has_chosen_array |= at->kind == CXCursor_ArraySubscriptExpr &&
                        as_written(child(at, 0))->kind == CXCursor_ConditionalOperator && is_sanitised(child(at, 1));
    for (int i = 0; i < child_count(at); i++)
        find_chosen_arrays(child(at, i));
}

/* An HP_VALUE and an index are const to the compilers, though not to the lint. */
static bool is_address_of_argument(node *written, value pointer)
{
    const object *o = pointer.targets && !pointer.targets->next ? pointer.targets->object : NULL;
    return o && (o->kind == ARGUMENT || o->kind == INDEX) &&
           (written->kind == CXCursor_UnaryOperator || written->kind == CXCursor_MemberRefExpr) &&
           (is_array(type_of(written)) ||
            same(written->kind == CXCursor_UnaryOperator ? operator_of(written) : "", "&"));
}

void check_pointer(node *expression, value pointer, const char *receiver)
{
    node *written = as_written(expression);
    const CXType from = type_of(written), to = type_of(expression);
    if (!is_pointer(from) || to.kind != CXType_Pointer || (is_gathered && !is_address_of_argument(written, pointer)))
        return;
    if (is_pointer_to_mutable(to) && !is_pointer_to_mutable(from))
        wish_to_gather();
    const char *subject = pointer.targets ? pointer.targets->object->name : "pointer";
    const char *type = text_of(clang_getTypeSpelling(to));
    const CXType given = pointee_of(written), taken = clang_getPointeeType(to);
    if (is_pointer_to_mutable(to) && (!is_pointer_to_mutable(from) || is_address_of_argument(written, pointer)))
        refuse(expression, subject,
               "%s is a '%s', and is given a pointer to const, which C++ refuses; declare it 'const %s'", receiver,
               type, type);
    else if (is_integer(given) && is_integer(taken) && given.kind != taken.kind && given.kind != CXType_Enum &&
             taken.kind != CXType_Enum)
        refuse(expression, subject,
               "%s is a '%s', and is given a pointer to '%s', which C++ refuses; give them one type", receiver, type,
               text_of(clang_getTypeSpelling(given)));
}
