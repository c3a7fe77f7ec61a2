/* What a GPU cannot run or reach, which is refused whichever targets are built. */
#include "lint.h"

#include <string.h>

static bool speaks_to_gpus;

static void look_for_gpu_words(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    static const char *const words[] = {"__device__", "__CUDA", "__HIP"};
    CXTranslationUnit unit = data;
    size_t size;
    const char *text = clang_getFileContents(unit, file, &size);
    bool has_word = false;
    for (size_t i = 0; text && i < sizeof words / sizeof *words; i++)
        has_word |= memmem(text, size, words[i], strlen(words[i])) != NULL;
    speaks_to_gpus |=
        has_word && !memmem(text, size, "#ifndef HIPAR_", strlen("#ifndef HIPAR_")) && !is_system_file(unit, file);
}

void note_gpu_words(CXTranslationUnit unit)
{
    clang_getInclusions(unit, look_for_gpu_words, unit);
}

bool has_gpu_words(void)
{
    return speaks_to_gpus;
}

void allow_for_gpu_words(walk *w)
{
    if (!speaks_to_gpus)
        return;
    lose_track(w);
    w->found->facts.findings |= HPI_FOUND_PRINTS;
}

/* ---- Types ---- */

static const char *foreign_type_in(CXType type, bool through_pointers);

static enum CXVisitorResult check_field(CXCursor field, CXClientData data)
{
    const char **found = data;
    *found = foreign_type_in(clang_getCursorType(field), false);
    return *found ? CXVisit_Break : CXVisit_Continue;
}

/* The name of a type that devices do not share, which `type` is or holds; or NULL. */
static const char *foreign_type_in(CXType type, bool through_pointers)
{
    type = clang_getCanonicalType(type);
    const char *found = NULL;
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, check_field, &found);
    else if (is_array(type))
        found = foreign_type_in(clang_getArrayElementType(type), through_pointers);
    else if (type.kind == CXType_Pointer && through_pointers)
        found = foreign_type_in(clang_getPointeeType(type), true);
    else if (type.kind == CXType_Complex)
        found = "_Complex";
    else if (type.kind == CXType_LongDouble)
        found = "long double";
    else if (type.kind == CXType_Float128)
        found = "__float128";
    else if (type.kind == CXType_Float16 || type.kind == CXType_Half || type.kind == CXType_BFloat16)
        found = "_Float16";
    return found;
}

static bool has_variable_length(CXType type)
{
    if (type.kind == CXType_VariableArray)
        return true;
    if (type.kind == CXType_Pointer)
        return has_variable_length(clang_getPointeeType(type));
    return is_array(type) && has_variable_length(clang_getArrayElementType(type));
}

/* C counts a const int as variable, and C++ does not. The lengths are the first children that are expressions. */
static void check_lengths(node *at)
{
    const bool ends_in_value =
        at->kind == CXCursor_CStyleCastExpr || (at->kind == CXCursor_VarDecl && initialiser_of(at));
    int64_t length;
    for (int i = 0; i < child_count(at) - ends_in_value; i++)
        if (clang_isExpression(child(at, i)->kind) && is_integer(type_of(child(at, i))) &&
            !constant_of(child(at, i), &length))
            refuse(at, "length",
                   "an array's length here is not a constant, which GPUs need; give a constant, or index a flat "
                   "pointer, as with hp_at(hp_packed(pointer, nx, ny), x, y)");
}

static enum CXChildVisitResult check_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent, (void)data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    const bool declares = kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl || kind == CXCursor_TypedefDecl;
    if (!declares && kind != CXCursor_CStyleCastExpr && kind != CXCursor_BinaryOperator && kind != CXCursor_CallExpr &&
        kind != CXCursor_CompoundAssignOperator && kind != CXCursor_MemberRefExpr && kind != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    node *at = node_for(cursor);
    const char *foreign = foreign_type_in(type_of(at), true);
    if (foreign)
        refuse_once(at, foreign, "%s is or holds %s, which GPUs lack or lay out differently; use %s",
                    declares && !starts_with(name_of(at), "hpi_") ? format("'%s'", name_of(at)) : "a value here",
                    foreign, same(foreign, "_Complex") ? "hp_complex_float or hp_complex_double" : "float or double");
    if ((declares ? !starts_with(name_of(at), "hpi_") : kind == CXCursor_CStyleCastExpr) &&
        has_variable_length(type_of(at)) && !same(role_of(at), "rows"))
        check_lengths(at);
    return CXChildVisit_Recurse;
}

void check_types(CXCursor definition)
{
    clang_visitChildren(definition, check_cursor, NULL);
}

/* ---- Variables and functions outside the kernel ---- */

static bool is_constant(CXType type)
{
    return clang_isConstQualifiedType(type) || (is_array(type) && is_constant(clang_getArrayElementType(type)));
}

void check_global(node *at, CXCursor variable)
{
    const CXCursor found = clang_getCursorDefinition(variable);
    node *definition = node_for(clang_Cursor_isNull(found) ? variable : found);
    const char *name = name_of(definition);
    const CXType type = type_of(definition);
    if (starts_with(name, "hpi_") || same(role_of(definition), "table") || same(role_of(definition), "local"))
        return;
    if (!is_constant(type) || !initialiser_of(definition) || is_pointer(type) || type.kind == CXType_Record)
        wish_to_gather();
    if (!is_constant(type) || !initialiser_of(definition))
        refuse_once(at, name, "a kernel reads the global '%s', which devices do not share; %s", name,
                    is_pointer(type) ? "pass it in a buffer, as HP_IN, or make it an HP_TABLE if it never changes"
                                     : "pass it as HP_VALUE");
    else if ((is_pointer(type) || type.kind == CXType_Record) && !speaks_to_gpus)
        refuse_once(definition, name,
                    "a kernel reads the table '%s', which a GPU cannot reach; start its definition with HP_TABLE",
                    name);
}

bool is_on_every_device(node *call)
{
    const char *name = callee_of(call);
    CXFile file;
    const CXSourceLocation declared =
        clang_getCursorLocation(clang_getCursorReferenced(as_written(child(call, 0))->cursor));
    clang_getExpansionLocation(declared, &file, NULL, NULL, NULL);
    return starts_with(name, "hpi_") || starts_with(name, "__") ||
           is_one_of(name, "memcpy memset printf abs labs llabs") ||
           (clang_Location_isInSystemHeader(declared) && strstr(text_of(clang_getFileName(file)), "math"));
}

void check_callee(node *call, node *definition)
{
    const char *name = callee_of(call);
    if (*name ? definition && !same(role_of(definition), "function")
              : as_written(child(call, 0))->kind != CXCursor_GenericSelectionExpr)
        wish_to_gather();
    if (!*name && as_written(child(call, 0))->kind != CXCursor_GenericSelectionExpr)
        refuse(call, "pointer", "a kernel cannot call through a pointer; choose among the functions with if or switch");
    else if (speaks_to_gpus || !*name)
        return;
    else if (definition && !same(role_of(definition), "function"))
        refuse_once(definition, name,
                    "a kernel calls '%s', which a GPU cannot reach; start its definition with HP_FUNCTION, or with "
                    "HP_SHARED_FUNCTION if host code calls it too",
                    name);
    else if (!definition && !is_on_every_device(call))
        refuse_once(call, name,
                    "a kernel calls '%s', which a GPU does not have; of the C library it has the maths, memcpy, memset "
                    "and printf, and a function of your own needs its body here, or its file given with --with",
                    name);
}

void require_inlining(const walk *w)
{
    for (const frame *f = w->frame; f; f = f->caller)
        f->function->needs_launch = true;
}

void check_inlined(const walk *w, node *at, const char *what)
{
    require_inlining(w);
    for (const frame *f = w->frame; f; f = f->caller) {
        node *definition = f->function->definition;
        if (has_attribute(definition, "noinline __noinline__"))
            refuse(at, "noinline",
                   "%s stands in '%s', which is not inlined, and a GPU cannot report from there; remove noinline", what,
                   name_of(definition));
    }
}
