/* Writes out what C does unasked and C++ would refuse, or do otherwise. Only C++'s half has these edits. */
#include "gather.h"

#include <string.h>

/* The lengths of the rows that a pointer points to, if any of them is not a constant. */
static int variable_axes(CXType type)
{
    int axes = 0;
    bool varies = false;
    if (!is_pointer(type))
        return 0;
    for (type = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type); is_array(type); axes++) {
        varies |= type.kind == CXType_VariableArray;
        type = clang_getArrayElementType(type);
    }
    return varies ? axes : 0;
}

static CXType pointee(CXType pointer)
{
    return is_array(pointer) ? clang_getArrayElementType(pointer) : clang_getPointeeType(pointer);
}

static bool needs_cast(CXType from, CXType to)
{
    if (clang_equalTypes(from, to) || from.kind == CXType_Invalid)
        return false;
    if (to.kind == CXType_Enum || from.kind == CXType_Enum)
        return is_integer(to) && !(to.kind == from.kind && same(described_type(to), described_type(from)));
    if (!is_pointer(to) || !is_pointer(from))
        return false;
    if (is_pointer_to_mutable(to) && !is_pointer_to_mutable(from))
        return true;
    const char *given = described_type(pointee(from)), *taken = described_type(pointee(to));
    return pointee(to).kind != CXType_Void && !same(given, taken) && !same(format("const %s", given), taken);
}

static bool can_be_wrapped(const source *s, node *at, node *parent)
{
    const span own = span_of(at), around = span_of(parent);
    if (!is_in_text(s, at->cursor) || !is_whole(s, own))
        return false;
    return !is_spelled_by_hipar(at) || !clang_isExpression(parent->kind) ||
           (memcmp(&own, &around, sizeof own) != 0 && is_whole(s, around) && !is_spelled_by_hipar(parent));
}

static void follow_conversion(source *s, node *conversion, node *parent)
{
    const CXType from = type_of(child(conversion, 0)), to = type_of(conversion);
    const bool takes_rows = variable_axes(to) && parent->kind == CXCursor_CallExpr;
    if ((!takes_rows && (variable_axes(to) || !needs_cast(from, to))) || !can_be_wrapped(s, conversion, parent))
        return;
    const span text = span_of(conversion);
    const char *type = takes_rows     ? "void *"
                       : is_array(to) ? format("%s *", spelled(s, pointee(to), false))
                                      : spelled(s, to, false);
    EDIT(s, IMAGE_HALF, text, {.text = format("((%s)(", type)}, {.from = text}, {.text = "))"});
}

static void follow_selection(entity *e, node *selection)
{
    const span whole = span_of(selection);
    if (!starts_with(e->source->text + whole.begin, "_Generic"))
        return;
    node *chosen = chosen_association(selection);
    if (chosen)
        EDIT(e->source, BOTH_HALVES, whole, {.text = "("}, {.from = span_of(chosen)}, {.text = ")"});
    else
        fail_in(e, selection, "several of this _Generic's choices have one type, so hipar cannot tell which it takes");
}

static bool precedes_label(node *statement, node *block)
{
    bool is_after = false;
    for (int i = 0; i < child_count(block); i++) {
        const enum CXCursorKind kind = child(block, i)->kind;
        if (is_after && (kind == CXCursor_LabelStmt || kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt))
            return true;
        is_after |= child(block, i) == statement;
    }
    return false;
}

/* C++ lets no jump pass an initialiser, so each becomes an assignment. */
static void follow_declarations(source *s, node *statement, node *block)
{
    if (block->kind != CXCursor_CompoundStmt || !precedes_label(statement, block) || is_spelled_by_hipar(statement))
        return;
    piece *pieces = allocate((3 * (size_t)child_count(statement) + 1) * sizeof *pieces), *next = pieces;
    for (int i = 0; i < child_count(statement); i++) {
        node *variable = child(statement, i),
             *value = variable->kind == CXCursor_VarDecl ? initialiser_of(variable) : NULL;
        if (variable->kind != CXCursor_VarDecl || is_array(type_of(variable)) || variable_axes(type_of(variable)) ||
            clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) || (value && value->kind == CXCursor_InitListExpr))
            return;
        *next++ = (piece){.text = format("hpi_mutable<%s> %s; %s%s", spelled(s, type_of(variable), true),
                                         name_of(variable), value ? name_of(variable) : "", value ? " = " : "")};
        *next++ = value ? (piece){.from = span_of(value)} : (piece){.text = ""};
        *next++ = (piece){.text = value ? "; " : ""};
    }
    add_edit(s, IMAGE_HALF, span_of(statement), pieces);
}

void follow_dialect(entity *e, node *at, node *parent)
{
    if (at->kind == CXCursor_UnexposedExpr && child_count(at) == 1)
        follow_conversion(e->source, at, parent);
    else if (at->kind == CXCursor_InitListExpr)
        follow_initialiser(e, at);
    else if (at->kind == CXCursor_GenericSelectionExpr)
        follow_selection(e, at);
    else if (at->kind == CXCursor_DeclStmt)
        follow_declarations(e->source, at, parent);
    else if (at->kind == CXCursor_GCCAsmStmt)
        fail_in(e, at, "a kernel reaches assembly, which only one processor has");
}

/* ---- Heads ---- */

/* As "[m][k]" for `double a[n][m][k]` or `double (*a)[m][k]`. */
static span rows_of(const source *s, node *parameter, int axes)
{
    span rows = {span_of_name(s, parameter).end, span_of(parameter).end};
    span lengths[MOST_ROW_AXES + 2] = {{0}};
    int count = 0;
    for (unsigned at = rows.begin; at < rows.end && count < MOST_ROW_AXES + 2;) {
        if (s->text[at] == '[')
            lengths[count].begin = at, at = lengths[count++].end = after_brackets(s, at);
        else
            at++;
    }
    return count >= axes && axes <= MOST_ROW_AXES ? (span){lengths[count - axes].begin, lengths[count - 1].end}
                                                  : (span){0};
}

static CXType element_of(CXType pointer)
{
    CXType type = pointee(pointer);
    while (is_array(type))
        type = clang_getArrayElementType(type);
    return type;
}

/* A canonical array carries its elements' qualifiers, and a parameter's own type does not. */
static const char *spelled_pointee(source *s, CXType pointer, CXType element)
{
    const char *text = spelled(s, element, false);
    return is_pointer_to_mutable(pointer) || strstr(text, " const") ? text : format("%s const", text);
}

/* Each row's length stands between the brackets, where globals may have edits. */
static void add_rows(entity *function, node *parameter, int axes)
{
    source *s = function->source;
    const CXType type = type_of(parameter);
    const span rows = rows_of(s, parameter, axes);
    if (!rows.end) {
        fail_in(function, parameter, format("the lengths of '%s' are not written beside it", name_of(parameter)));
        return;
    }
    function->prologue =
        format("%s HPI_ROWS(%s, %s, %s);", function->prologue, spelled_pointee(s, type, element_of(type)),
               name_of(parameter), rendered(s, C_HALF, rows));
}

void rewrite_head(entity *function)
{
    source *s = function->source;
    node *definition = function->declaration;
    const char *parameters = "";
    function->prologue = "";
    for (int i = 0; i < clang_Cursor_getNumArguments(definition->cursor); i++) {
        node *parameter = node_for(clang_Cursor_getArgument(definition->cursor, (unsigned)i));
        const CXType type = type_of(parameter), written = clang_getCursorType(parameter->cursor);
        const int axes = variable_axes(type);
        if (axes)
            add_rows(function, parameter, axes);
        const bool is_function = type.kind == CXType_FunctionProto;
        const char *spelling = axes             ? "const void *"
                               : is_array(type) ? format("%s *", spelled_pointee(s, type, pointee(type)))
                                                : format("%s%s", spelled(s, written, true), is_function ? " *" : "");
        parameters = format("%s%s%s %s%s, ", parameters, spelling,
                            clang_isRestrictQualifiedType(type) && !axes ? " HP_RESTRICT" : "", name_of(parameter),
                            axes ? "_rows_hpik" : "");
    }
    parameters = format("%s%s", needs_as_parameters(function), parameters);
    function->text = span_of(last_child(definition));
    function->text.begin++;
    function->head = format(
        "HP_FUNCTION %s %s(%.*s) {%s", spelled(s, clang_getCursorResultType(definition->cursor), true), function->name,
        *parameters ? (int)strlen(parameters) - 2 : 4, *parameters ? parameters : "void", function->prologue);
}
