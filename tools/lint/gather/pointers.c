/* Function pointers. In a kernel they hold the host's addresses, so data needs no translating, and a call is a switch
 * over the files' functions of that type. A function whose address no other object can name gets a token instead: a
 * small number that no address is. */
#include "gather.h"

#include <string.h>

static const problem *comparison;
static bool has_token_and_address;

static const char *token_of(const entity *function)
{
    return format("(%s *)(uintptr_t)%d", spelled(function->source, type_of(function->declaration), false),
                  2 * function->number + 1);
}

void follow_function_value(entity *e, node *reference, node *parent)
{
    source *s = e->source;
    entity *function = function_named(s, clang_getCursorReferenced(reference->cursor));
    if (is_spelled_by_hipar(reference))
        return;
    if (!function) {
        fail_in(e, reference,
                format("a kernel takes the address of '%s', which none of its files defines; call it, or wrap it in a "
                       "function of your own",
                       name_of(reference)));
        return;
    }
    entity *address = address_of_function(function);
    const bool by_token = !address || e->kind == CONSTANT_TABLE;
    has_token_and_address |= by_token && address;
    function->has_token |= by_token;
    if (!by_token)
        add_entity(&e->needs, address);
    const bool has_ampersand = parent->kind == CXCursor_UnaryOperator && same(operator_of(parent), "&");
    EDIT(s, BOTH_HALVES, has_ampersand ? span_of(parent) : span_of_name(s, reference),
         {.text = format("(%s)", by_token ? token_of(function) : format("%s->hpi_value", address->name))});
}

static bool is_function_pointer(node *expression)
{
    const CXType type = type_of(as_written(expression));
    return type.kind == CXType_FunctionProto ||
           (type.kind == CXType_Pointer && clang_getPointeeType(type).kind == CXType_FunctionProto);
}

void note_comparison(node *binary)
{
    if (!comparison && is_function_pointer(child(binary, 0)) && is_function_pointer(child(binary, 1)) &&
        is_one_of(operator_of(binary), "== !=")) {
        problem *noted = allocate(sizeof *noted);
        noted->at = binary;
        comparison = noted;
    }
}

bool check_comparisons(void)
{
    if (comparison && has_token_and_address)
        refuse(comparison->at, "comparison",
               "a kernel compares function pointers, and reads a static table of them whose addresses are not the "
               "host's; drop the table's 'static'");
    return !anything_refused();
}

static enum CXChildVisitResult note_address(CXCursor cursor, CXCursor parent, CXClientData data)
{
    source *s = data;
    if (!is_in_text(s, cursor))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_CallExpr) {
        node *call = node_for(cursor);
        for (int i = *callee_of(call) != '\0'; i < child_count(call); i++)
            if (note_address(child(call, i)->cursor, cursor, s) == CXChildVisit_Recurse)
                clang_visitChildren(child(call, i)->cursor, note_address, s);
        return CXChildVisit_Continue;
    }
    (void)parent;
    const CXCursor referenced = clang_getCursorReferenced(cursor);
    entity *function = cursor.kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_FunctionDecl
                           ? function_named(s, referenced)
                           : NULL;
    if (function)
        function->is_pointed_to = true;
    return CXChildVisit_Recurse;
}

/* One that cannot run in a kernel is left out, and calling it is a fault like any other address. */
static void add_candidates(entity *dispatcher)
{
    static bool has_looked;
    for (int i = 0; i < source_count && !has_looked; i++)
        clang_visitChildren(clang_getTranslationUnitCursor(sources[i].unit), note_address, &sources[i]);
    has_looked = true;
    for (size_t i = 0; i < all_entities()->count; i++) {
        entity *f = all_entities()->items[i];
        if (f->kind != FUNCTION || f->progress == WALKING || same(name_of(f->declaration), "main") ||
            !(f->is_pointed_to || clang_getCursorLinkage(f->declaration->cursor) == CXLinkage_External) ||
            !same(described_type(type_of(f->declaration)), dispatcher->key))
            continue;
        /* An inline definition has no symbol of its own. */
        if (clang_Cursor_isFunctionInlined(f->declaration->cursor) && !f->is_pointed_to)
            continue;
        reach(f);
        if (f->problem)
            continue;
        use(dispatcher, f, f->declaration);
        if (address_of_function(f))
            add_entity(&dispatcher->needs, f->address);
    }
}

static entity *dispatcher_for(entity *caller, node *call, CXType type)
{
    entity *dispatcher = entity_for(DISPATCHER, described_type(type));
    if (dispatcher->progress != UNSEEN)
        return dispatcher;
    source *s = dispatcher->source = caller->source;
    dispatcher->progress = WALKING;
    dispatcher->name = format("a_pointer_hpif%d", dispatcher->number);
    dispatcher->declaration = call;
    dispatcher->text = span_of(call);
    add_candidates(dispatcher);
    const CXType result = clang_getResultType(type);
    dispatcher->type = result.kind == CXType_Void ? NULL : spelled(s, result, true);
    dispatcher->head = format("HP_FUNCTION %s %s(%sconst char *hpi_site, %s *hpi_callee", spelled(s, result, true),
                              dispatcher->name, needs_as_parameters(dispatcher), spelled(s, type, false));
    dispatcher->bytes = clang_getNumArgTypes(type);
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        dispatcher->head =
            format("%s, %s hpi_given_%d", dispatcher->head, spelled(s, clang_getArgType(type, (unsigned)i), true), i);
    dispatcher->progress = WALKED;
    return dispatcher;
}

void follow_indirect_call(entity *e, node *call)
{
    source *s = e->source;
    CXType type = type_of(child(call, 0));
    type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    const span callee = span_of(child(call, 0)), whole = span_of(call);
    const unsigned open = next_token(s, callee.end);
    if (type.kind != CXType_FunctionProto || clang_isFunctionTypeVariadic(type) || s->text[open] != '(') {
        fail_in(e, call, "a kernel calls through a pointer only if its type lists every parameter");
        return;
    }
    entity *dispatcher = dispatcher_for(e, call, type);
    if (!use(e, dispatcher, call))
        return;
    const bool has_arguments = child_count(call) > 1;
    EDIT(s, BOTH_HALVES, whole,
         {.text = format("%s(%sHPI_FOREIGN_FUNCTION, ", dispatcher->name, needs_as_arguments(dispatcher))},
         {.from = callee}, {.text = has_arguments ? ", " : ""}, {.from = {open + 1, whole.end}});
}

const char *dispatcher_text(const entity *dispatcher)
{
    const char *text = format("%s) {", dispatcher->head), *given = "";
    for (int i = 0; i < dispatcher->bytes; i++)
        given = format("%shpi_given_%d, ", given, i);
    for (size_t i = 0; i < dispatcher->uses.count; i++) {
        const entity *f = dispatcher->uses.items[i];
        const char *all = format("%s%s", needs_as_arguments(f), given);
        const char *call = format("%s(%.*s)", f->name, *all ? (int)strlen(all) - 2 : 0, all);
        text = format("%s if (%s || %s) { %s }", text,
                      f->address ? format("hpi_callee == %s->hpi_value", f->address->name) : "0",
                      f->has_token ? format("hpi_callee == %s", token_of(f)) : "0",
                      dispatcher->type ? format("return %s;", call) : format("%s; return;", call));
    }
    return format("%s hpi_holds(false, hpi_site);%s }", text,
                  dispatcher->type ? format(" return HPI_ZERO(HPI_SPELLED(%s));", dispatcher->type) : "");
}
