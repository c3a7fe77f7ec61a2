/* Walks from a kernel to the functions that it calls, in whichever file, and finds what cannot keep its meaning. */
#include "../lint.h"
#include "gather.h"

#include <string.h>

/* Deeper than any real program, and well within the stack. */
enum { MOST_DEPTH = 400 };

/* ---- Definitions ---- */

static const char *key_of(const source *s, CXCursor declaration)
{
    const char *name = text_of(clang_getCursorSpelling(declaration));
    return clang_getCursorLinkage(declaration) == CXLinkage_External ? name : format("%d %s", s->number, name);
}

/* All that one HP_KERNEL makes starts where it does. */
static void index_kernel(source *s, node *body)
{
    entity *kernel = entity_for(KERNEL, name_of(body));
    kernel->source = s;
    kernel->declaration = body;
    kernel->text = span_of(body);
    kernel->text.begin =
        kernel->text.begin < span_of_name(s, body).begin ? kernel->text.begin : span_of_name(s, body).begin;
    while (kernel->text.begin && !starts_with(s->text + kernel->text.begin, "HP_KERNEL"))
        kernel->text.begin--;
}

static enum CXChildVisitResult index_one(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    source *s = data;
    const bool is_function = cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
    if ((!is_function && cursor.kind != CXCursor_VarDecl) || !is_in_text(s, cursor))
        return CXChildVisit_Continue;
    node *at = node_for(cursor);
    if (is_function && s->number == 0 && same(role_of(at), "kernel"))
        index_kernel(s, at);
    if (starts_with(name_of(at), "hpi_") ||
        (!is_function && !initialiser_of(at) && clang_Cursor_getStorageClass(cursor) == CX_SC_Extern))
        return CXChildVisit_Continue;
    entity *e = entity_for(is_function ? FUNCTION : GLOBAL, key_of(s, cursor));
    if (!e->declaration || (!is_function && initialiser_of(at))) {
        e->name = format("%s_hpi%c%d", name_of(at), is_function ? 'f' : 'g', e->number);
        e->source = s;
        e->declaration = at;
        e->text = span_of(at);
    }
    return CXChildVisit_Continue;
}

void index_definitions(source *s)
{
    clang_visitChildren(clang_getTranslationUnitCursor(s->unit), index_one, s);
}

/* Each file that has an inline definition has its own, as for a static one. They mean the same. */
entity *function_named(source *s, CXCursor declaration)
{
    return find_entity(FUNCTION, key_of(s, declaration));
}

entity *variable_named(source *s, CXCursor declaration)
{
    return entity_for(GLOBAL, key_of(s, declaration));
}

/* ---- Uses ---- */

void fail_in(entity *e, node *at, const char *text)
{
    if (e->problem)
        return;
    problem *found = allocate(sizeof *found);
    *found = (problem){at, text, NULL};
    e->problem = found;
}

const char *needs_as_arguments(const entity *e)
{
    const char *text = "";
    for (size_t i = 0; i < e->needs.count; i++)
        text = format("%s%s, ", text, e->needs.items[i]->name);
    return text;
}

const char *needs_as_parameters(const entity *e)
{
    const char *text = "";
    for (size_t i = 0; i < e->needs.count; i++)
        text = format("%shpi_global_%d *%s, ", text, e->needs.items[i]->number, e->needs.items[i]->name);
    return text;
}

/* False if the user now has a problem. */
bool use(entity *user, entity *used, node *at)
{
    const char *name = used->kind == DISPATCHER ? "a function" : format("'%s'", name_of(used->declaration));
    if (used->progress == WALKING && used->kind != CONSTANT_TABLE)
        fail_in(user, at, format("%s is called from within itself, which a kernel cannot do; write a loop", name));
    reach(used);
    if (used->problem && !user->problem) {
        problem *chain = allocate(sizeof *chain);
        *chain = (problem){at, format("%s is %s here", name, used->kind == CONSTANT_TABLE ? "read" : "called"),
                           used->problem};
        user->problem = chain;
    }
    if (user->problem)
        return false;
    add_entity(&user->uses, used);
    for (size_t i = 0; i < used->needs.count; i++)
        add_entity(&user->needs, used->needs.items[i]);
    return true;
}

/* The place after a bracket that opens a list, and after `void` if that is the whole list. */
static unsigned after_void(const source *s, unsigned open)
{
    const unsigned first = next_token(s, open + 1), end = first + (unsigned)strlen("void");
    return starts_with(s->text + first, "void") && s->text[next_token(s, end)] == ')' ? end : open + 1;
}

/* Puts a list, which ends in a comma, first between the brackets that follow a callee. */
static bool insert_first(source *s, span callee, const char *list)
{
    const unsigned open = next_token(s, callee.end);
    if (!*list || s->text[open] != '(')
        return !*list;
    EDIT(s, BOTH_HALVES, ((span){open, open + 1}),
         {.text = format("(%.*s", (int)strlen(list) - (s->text[next_token(s, open + 1)] == ')' ? 2 : 0), list)});
    return true;
}

static void follow_direct_call(entity *e, node *call, node *reference)
{
    source *s = e->source;
    const CXCursor declaration = clang_getCursorReferenced(reference->cursor);
    const char *name = name_of(reference);
    entity *callee = function_named(s, declaration);
    if (!callee) {
        const bool is_built_in =
            starts_with(name, "__builtin_") && !is_one_of(name, "__builtin_tgmath __builtin_alloca");
        if (!is_built_in && (is_in_text(s, declaration) || !(is_on_every_device(call) || starts_with(name, "hp_"))))
            fail_in(e, call,
                    format("a kernel calls '%s', which a GPU does not have; of the C library it has the maths, memcpy, "
                           "memset and printf, and a function of your own needs its file given with --with",
                           name));
        return;
    }
    if (!use(e, callee, call))
        return;
    /* An operator's name is a macro's argument, and any other callee is whole, as in (*f) or a _Generic. */
    const span callee_text = is_spelled_by_hipar(child(call, 0)) ? span_of_name(s, reference) : span_of(child(call, 0));
    EDIT(s, BOTH_HALVES, callee_text, {.text = callee->name});
    if (!insert_first(s, callee_text, needs_as_arguments(callee)))
        fail_in(e, call,
                format("'%s' reads the global '%s', which an operator cannot do", name,
                       name_of(callee->needs.items[0]->declaration)));
}

static node *function_in(node *expression)
{
    node *inner = as_written(expression);
    if (inner->kind == CXCursor_UnaryOperator && is_one_of(operator_of(inner), "* &"))
        return function_in(child(inner, 0));
    return inner->kind == CXCursor_DeclRefExpr && clang_getCursorReferenced(inner->cursor).kind == CXCursor_FunctionDecl
               ? inner
               : NULL;
}

/* The variable that an assignment changes, unless that is through a pointer. */
static node *variable_changed_by(node *at)
{
    node *place = changed_by(at);
    while (place && (place->kind == CXCursor_MemberRefExpr || place->kind == CXCursor_ArraySubscriptExpr)) {
        place = as_written(child(place, 0));
        if (type_of(place).kind == CXType_Pointer)
            return NULL;
    }
    return place;
}

/* The C library's assert has been left as it is, so that it can become hipar's. */
static bool is_assertion(const source *s, node *at)
{
    const span text = span_of(at);
    return clang_isExpression(at->kind) && text.end <= s->length && starts_with(s->text + text.begin, "assert") &&
           s->text[next_token(s, text.begin + (unsigned)strlen("assert"))] == '(';
}

static void follow(entity *e, node *at, node *parent, node **changed)
{
    source *s = e->source;
    if (e->problem)
        return;
    if (is_assertion(s, at))
        EDIT(s, BOTH_HALVES, ((span){span_of(at).begin, span_of(at).begin + (unsigned)strlen("assert")}),
             {.text = "hp_assert"});
    follow_atomic(e, at, parent);
    follow_types(s, at);
    follow_dialect(e, at, parent);
    *changed = clang_isExpression(at->kind) && variable_changed_by(at) ? variable_changed_by(at) : *changed;
    const CXCursor referenced = clang_getCursorReferenced(at->cursor);
    node *callee = at->kind == CXCursor_CallExpr ? function_in(child(at, 0)) : NULL;
    const bool is_generic =
        at->kind == CXCursor_CallExpr && as_written(child(at, 0))->kind == CXCursor_GenericSelectionExpr;
    if (callee) {
        follow_types(s, callee);
        follow_direct_call(e, at, callee);
    } else if (at->kind == CXCursor_CallExpr && !is_generic) {
        follow_indirect_call(e, at);
    } else if (at->kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_FunctionDecl) {
        follow_function_value(e, at, parent);
    } else if (at->kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_VarDecl &&
               clang_Cursor_hasVarDeclGlobalStorage(referenced) == 1) {
        follow_variable(e, at, at == *changed);
    } else if (at->kind == CXCursor_BinaryOperator) {
        note_comparison(at);
    }
    for (int i = callee || is_generic; i < child_count(at); i++)
        follow(e, child(at, i), at, changed);
}

/* A file may hold what only its own compiler takes, so long as no kernel reaches that. */
static void check_parse(entity *e)
{
    const source *s = e->source;
    for (unsigned i = 0; i < clang_getNumDiagnostics(s->unit) && !e->problem; i++) {
        CXDiagnostic found = clang_getDiagnostic(s->unit, i);
        CXFile file;
        unsigned at;
        clang_getFileLocation(clang_getDiagnosticLocation(found), &file, NULL, NULL, &at);
        const bool is_inside = file && clang_File_isEqual(file, s->file) && at >= e->text.begin && at < e->text.end;
        if (clang_getDiagnosticSeverity(found) >= (is_inside ? CXDiagnostic_Error : CXDiagnostic_Fatal)) {
            node *near = node_for(clang_getCursor(s->unit, clang_getDiagnosticLocation(found)));
            fail_in(e, is_inside && !clang_isInvalid(near->kind) ? near : e->declaration,
                    text_of(clang_getDiagnosticSpelling(found)));
        }
        clang_disposeDiagnostic(found);
    }
}

/* The head's types, counts and operators are in the other declarations that HP_KERNEL makes. */
static enum CXChildVisitResult follow_head(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    entity *kernel = data;
    node *at = node_for(cursor), *changed = NULL;
    const unsigned place = span_of_name(kernel->source, at).begin;
    if (is_in_text(kernel->source, cursor) && place >= kernel->text.begin && place < kernel->text.end)
        follow(kernel, at, at, &changed);
    return CXChildVisit_Continue;
}

static void follow_function(entity *e)
{
    node *definition = e->declaration, *changed = NULL;
    const CXType type = type_of(definition);
    if (type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type))
        fail_in(e, definition,
                format("'%s' takes any number of arguments, which a kernel's function cannot", name_of(definition)));
    const bool is_marked = same(role_of(definition), "function");
    follow(e, is_marked ? definition : last_child(definition), definition, &changed);
    for (int i = 0; i < child_count(definition) && !is_marked; i++)
        for (int k = 0; child(definition, i)->kind == CXCursor_ParmDecl && k < child_count(child(definition, i)); k++)
            if (clang_isExpression(child(child(definition, i), k)->kind))
                follow(e, child(child(definition, i), k), definition, &changed);
    if (!is_marked) {
        rewrite_head(e);
        return;
    }
    /* Its parameters stay as they are written, since hipar's macros may stand among them. */
    const source *s = e->source;
    const unsigned open = next_token(s, span_of_name(s, definition).end);
    const char *needs = needs_as_parameters(e);
    e->text.begin = *needs ? after_void(s, open) : open + 1;
    e->head =
        format("HP_FUNCTION %s %s(%.*s", spelled(e->source, clang_getCursorResultType(definition->cursor), true),
               e->name, (int)strlen(needs) - (*needs && s->text[next_token(s, e->text.begin)] == ')' ? 2 : 0), needs);
}

void reach(entity *e)
{
    static int depth;
    node *changed = NULL;
    if (e->progress != UNSEEN)
        return;
    e->progress = WALKING;
    check_parse(e);
    if (++depth > MOST_DEPTH)
        fail_in(e, e->declaration, format("the calls that lead here are more than %d deep", MOST_DEPTH));
    if (e->kind == KERNEL)
        clang_visitChildren(clang_getTranslationUnitCursor(e->source->unit), follow_head, e);
    else if (e->kind == FUNCTION)
        follow_function(e);
    else
        follow(e, initialiser_of(e->declaration), e->declaration, &changed);
    depth--;
    e->progress = WALKED;
}
