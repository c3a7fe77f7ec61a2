#include "tree.h"

#include <ctype.h>
#include <string.h>

const char *text_of(CXString string)
{
    const char *characters = clang_getCString(string);
    const char *text = format("%s", characters ? characters : "");
    clang_disposeString(string);
    return text;
}

node *node_for(CXCursor cursor)
{
    node *made = allocate(sizeof *made);
    *made = (node){.cursor = cursor, .kind = clang_getCursorKind(cursor)};
    return made;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor above, CXClientData data)
{
    (void)above;
    node *parent = data;
    if (parent->children)
        parent->children[parent->count] = (node){.cursor = cursor, .kind = clang_getCursorKind(cursor)};
    parent->count++;
    return CXChildVisit_Continue;
}

int child_count(node *parent)
{
    if (!parent->expanded) {
        parent->expanded = true;
        clang_visitChildren(parent->cursor, add_child, parent);
        parent->children = allocate((size_t)parent->count * sizeof(node));
        parent->count = 0;
        clang_visitChildren(parent->cursor, add_child, parent);
    }
    return parent->count;
}

node *child(node *parent, int index)
{
    return index >= 0 && index < child_count(parent) ? &parent->children[index] : node_for(clang_getNullCursor());
}

node *last_child(node *parent)
{
    return child(parent, child_count(parent) - 1);
}

const char *name_of(node *named)
{
    if (!named->name)
        named->name = text_of(clang_getCursorSpelling(named->cursor));
    return named->name;
}

const char *role_of(node *declaration)
{
    static const char prefix[] = "hipar ";
    if (!declaration->role) {
        declaration->role = "";
        for (int i = 0; clang_Cursor_hasAttrs(declaration->cursor) && i < child_count(declaration); i++) {
            node *attribute = child(declaration, i);
            if (attribute->kind == CXCursor_AnnotateAttr && starts_with(name_of(attribute), prefix))
                declaration->role = name_of(attribute) + strlen(prefix);
        }
    }
    return declaration->role;
}

node *initialiser_of(node *variable)
{
    if (!variable->initialiser)
        variable->initialiser = node_for(clang_Cursor_getVarDeclInitializer(variable->cursor));
    return clang_isExpression(variable->initialiser->kind) ? variable->initialiser : NULL;
}

/* libclang does not say which association _Generic chose, but usually only one has the result's type. */
node *chosen_association(node *selection)
{
    node *chosen = NULL;
    for (int i = 1; i < child_count(selection); i++) {
        node *candidate = child(selection, i);
        if (!clang_isExpression(candidate->kind) || !clang_equalTypes(type_of(candidate), type_of(selection)))
            continue;
        if (chosen)
            return NULL;
        chosen = candidate;
    }
    return chosen;
}

node *unwrapped(node *expression)
{
    node *inner = NULL;
    if (expression->kind == CXCursor_ParenExpr ||
        (expression->kind == CXCursor_UnaryOperator && same(operator_of(expression), "__extension__")))
        inner = child(expression, 0);
    else if (expression->kind == CXCursor_GenericSelectionExpr)
        inner = chosen_association(expression);
    return inner ? unwrapped(inner) : expression;
}

node *as_written(node *expression)
{
    expression = unwrapped(expression);
    const bool converts = expression->kind == CXCursor_UnexposedExpr && child_count(expression) == 1;
    return converts ? as_written(child(expression, 0)) : expression;
}

const char *callee_of(node *call)
{
    if (call->kind != CXCursor_CallExpr)
        return "";
    node *callee = as_written(child(call, 0));
    const bool named = callee->kind == CXCursor_DeclRefExpr &&
                       clang_getCursorKind(clang_getCursorReferenced(callee->cursor)) == CXCursor_FunctionDecl;
    return named ? name_of(callee) : "";
}

/* ---- Operators. libclang names them only from release 17, so they are read from the tokens. ---- */

typedef struct position {
    CXFile file;
    unsigned offset;
} position;

static position in_file(CXSourceLocation location)
{
    position at;
    clang_getFileLocation(location, &at.file, NULL, NULL, &at.offset);
    return at;
}

static CXSourceLocation start_of(node *expression)
{
    return clang_getRangeStart(clang_getCursorExtent(expression->cursor));
}

/* An expression's first token, and where that is spelled, which may be in a macro's definition. */
static const char *first_token(node *expression, position *at)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(expression->cursor);
    const CXSourceLocation start = start_of(expression);
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, clang_getRange(start, start), &tokens, &count);
    const char *text = count ? text_of(clang_getTokenSpelling(unit, tokens[0])) : "";
    *at = count ? in_file(clang_getTokenLocation(unit, tokens[0])) : (position){0};
    clang_disposeTokens(unit, tokens, count);
    return text;
}

/* The last token from `from` to before `to`, if that is a binary operator. A comma may only part a macro's arguments.
 */
static const char *operator_before(CXTranslationUnit unit, position from, position to)
{
    if (!from.file || !clang_File_isEqual(from.file, to.file) || from.offset >= to.offset)
        return "";
    const CXSourceRange range = clang_getRange(clang_getLocationForOffset(unit, from.file, from.offset),
                                               clang_getLocationForOffset(unit, to.file, to.offset));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, range, &tokens, &count);
    unsigned end = count;
    while (end && (clang_getTokenKind(tokens[end - 1]) == CXToken_Comment ||
                   in_file(clang_getTokenLocation(unit, tokens[end - 1])).offset >= to.offset))
        end--;
    const char *text = end ? text_of(clang_getTokenSpelling(unit, tokens[end - 1])) : "";
    clang_disposeTokens(unit, tokens, count);
    return is_one_of(text, "+ - * / % << >> & | ^ < > <= >= == != && || += -= *= /= %= <<= >>= &= |= ^=") ? text : "";
}

static const char *binary_operator(node *expression)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(expression->cursor);
    node *left = child(expression, 0), *right = child(expression, 1);
    position from = in_file(clang_getRangeEnd(clang_getCursorExtent(left->cursor))), to = in_file(start_of(right));
    const char *between = operator_before(unit, from, to);
    if (*between)
        return between;
    first_token(left, &from);
    first_token(right, &to);
    return operator_before(unit, from, to);
}

const char *operator_of(node *expression)
{
    position unused;
    if (expression->symbol)
        return expression->symbol;
    if (expression->kind != CXCursor_UnaryOperator)
        expression->symbol = binary_operator(expression);
    else if (is_postfix(expression))
        expression->symbol = "++";
    else
        expression->symbol = first_token(expression, &unused);
    return expression->symbol;
}

const char *spelled_text(node *expression, size_t *offset)
{
    position at;
    first_token(expression, &at);
    const char *text =
        at.file ? clang_getFileContents(clang_Cursor_getTranslationUnit(expression->cursor), at.file, NULL) : NULL;
    *offset = text ? at.offset : 0;
    return text ? text : "";
}

const char *written_text(node *expression, size_t *offset)
{
    const position at = in_file(start_of(expression));
    const char *text =
        at.file ? clang_getFileContents(clang_Cursor_getTranslationUnit(expression->cursor), at.file, NULL) : NULL;
    *offset = text ? at.offset : 0;
    return text ? text : "";
}

bool is_hipars_header(CXFile file)
{
    const char *path = file ? text_of(clang_getFileName(file)) : "", *name = strrchr(path, '/');
    static const char *const folders[] = {"hipar/lang", "hipar/detail", "hipar/lint"};
    for (size_t i = 0; name && i < sizeof folders / sizeof *folders; i++)
        if ((size_t)(name - path) >= strlen(folders[i]) && starts_with(name - strlen(folders[i]), folders[i]))
            return true;
    return false;
}

bool is_spelled_by_hipar(node *expression)
{
    position at;
    first_token(expression, &at);
    return is_hipars_header(at.file);
}

bool is_spelled_in_hipar(node *declaration)
{
    return is_hipars_header(in_file(clang_getCursorLocation(declaration->cursor)).file);
}

bool is_system_file(CXTranslationUnit unit, CXFile file)
{
    const char *path = text_of(clang_getFileName(file));
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") || strstr(path, "/clang/include/") ||
           clang_Location_isInSystemHeader(clang_getLocationForOffset(unit, file, 0));
}

const char *form_around(node *expression)
{
    size_t offset;
    const char *text = written_text(expression, &offset);
    int length = 0;
    while (isalnum((unsigned char)text[offset + length]) || text[offset + length] == '_')
        length++;
    return length ? format("%.*s", length, text + offset) : "this form";
}

unsigned line_of(node *at)
{
    unsigned line;
    clang_getPresumedLocation(clang_getCursorLocation(at->cursor), NULL, &line, NULL);
    return line;
}

node *changed_by(node *at)
{
    const bool changes = at->kind == CXCursor_CompoundAssignOperator ||
                         (at->kind == CXCursor_BinaryOperator && is_lvalue(child(at, 0))) ||
                         (at->kind == CXCursor_UnaryOperator && is_one_of(operator_of(at), "++ --"));
    return changes ? unwrapped(child(at, 0)) : NULL;
}

static void add_changes(node *at, const node_list **list)
{
    node *place = changed_by(at);
    if (!place && at->kind == CXCursor_UnaryOperator && same(operator_of(at), "&"))
        place = unwrapped(child(at, 0));
    while (place && place->kind == CXCursor_MemberRefExpr)
        place = unwrapped(child(place, 0));
    if (place && place->kind == CXCursor_DeclRefExpr) {
        node_list *added = allocate(sizeof *added);
        *added = (node_list){*list, place};
        *list = added;
    }
    for (int i = 0; i < child_count(at); i++)
        add_changes(child(at, i), list);
}

const node_list *changes_in(node *at)
{
    if (!at->has_changes)
        add_changes(at, &at->changes);
    at->has_changes = true;
    return at->changes;
}

bool is_postfix(node *unary)
{
    return clang_equalLocations(start_of(unary), start_of(child(unary, 0)));
}

int step_of(node *unary)
{
    size_t at;
    const char *text = spelled_text(unary, &at);
    while (isalnum((unsigned char)text[at]) || text[at] == '_' || text[at] == ' ')
        at++;
    return starts_with(text + at, "++") - starts_with(text + at, "--");
}

const char *printed_text(node *definition)
{
    if (!definition->symbol)
        definition->symbol = text_of(clang_getCursorPrettyPrinted(definition->cursor, NULL));
    return definition->symbol;
}

bool may_jump(node *at)
{
    bool jumps = at->kind == CXCursor_ReturnStmt || at->kind == CXCursor_GotoStmt || at->kind == CXCursor_BreakStmt ||
                 at->kind == CXCursor_ContinueStmt;
    for (int i = 0; i < child_count(at) && !jumps; i++)
        jumps = may_jump(child(at, i));
    return jumps;
}

bool has_attribute(node *declaration, const char *names)
{
    position unused;
    for (int i = 0; i < child_count(declaration); i++) {
        node *attribute = child(declaration, i);
        if (attribute->kind == CXCursor_UnexposedAttr && !attribute->symbol)
            attribute->symbol = first_token(attribute, &unused);
        if (attribute->kind == CXCursor_UnexposedAttr && is_one_of(attribute->symbol, names))
            return true;
    }
    return false;
}

bool is_lvalue(node *expression)
{
    expression = unwrapped(expression);
    switch (expression->kind) {
    case CXCursor_DeclRefExpr: {
        const enum CXCursorKind kind = clang_getCursorKind(clang_getCursorReferenced(expression->cursor));
        return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl;
    }
    case CXCursor_MemberRefExpr:
        return is_pointer(type_of(child(expression, 0))) || is_lvalue(child(expression, 0));
    case CXCursor_UnaryOperator:
        return same(operator_of(expression), "*");
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_StringLiteral:
        return true;
    default:
        return false;
    }
}

bool constant_of(node *expression, int64_t *constant)
{
    if (!expression->evaluated && is_integer(type_of(expression))) {
        CXEvalResult result = clang_Cursor_Evaluate(expression->cursor);
        expression->is_constant = result && clang_EvalResult_getKind(result) == CXEval_Int;
        if (expression->is_constant) {
            const bool huge =
                clang_EvalResult_isUnsignedInt(result) && clang_EvalResult_getAsUnsigned(result) > INT64_MAX;
            expression->constant = huge ? INT64_MAX : clang_EvalResult_getAsLongLong(result);
        }
        clang_EvalResult_dispose(result);
    }
    expression->evaluated = true;
    *constant = expression->constant;
    return expression->is_constant;
}

bool number_of(node *expression, double *number)
{
    int64_t integer;
    if (constant_of(expression, &integer)) {
        *number = (double)integer;
        return true;
    }
    CXEvalResult result = is_real(type_of(expression)) ? clang_Cursor_Evaluate(expression->cursor) : NULL;
    const bool found = result && clang_EvalResult_getKind(result) == CXEval_Float;
    *number = found ? clang_EvalResult_getAsDouble(result) : 0;
    clang_EvalResult_dispose(result);
    return found;
}

/* libclang gives the characters only for the conversion that stands directly above the literal. */
const char *string_of(node *expression)
{
    while (child_count(expression) == 1 && child(expression, 0)->kind != CXCursor_StringLiteral)
        expression = child(expression, 0);
    CXEvalResult result = clang_Cursor_Evaluate(expression->cursor);
    const bool found = result && clang_EvalResult_getKind(result) == CXEval_StrLiteral;
    const char *text = found ? format("%s", clang_EvalResult_getAsStr(result)) : "";
    clang_EvalResult_dispose(result);
    return text;
}

/* ---- Types ---- */

CXType type_of(node *typed)
{
    return clang_getCanonicalType(clang_getCursorType(typed->cursor));
}

bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool is_pointer(CXType type)
{
    return type.kind == CXType_Pointer || is_array(type);
}

CXType pointee_of(node *pointer)
{
    const CXType type = type_of(pointer);
    return is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
}

bool is_integer(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

bool is_real(CXType type)
{
    return type.kind == CXType_Float || type.kind == CXType_Double || type.kind == CXType_LongDouble;
}

bool is_pointer_to_mutable(CXType type)
{
    /* A canonical array carries its elements' qualifiers. */
    return is_pointer(type) && !clang_isConstQualifiedType(is_array(type) ? type : clang_getPointeeType(type));
}
