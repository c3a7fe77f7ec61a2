/* Finds a file's kernels and functions, and starts a walk at each. */
#include "lint.h"

#include <string.h>

static bool has_parameter(node *definition, const char *roles)
{
    for (int i = 0; i < child_count(definition); i++)
        if (is_one_of(role_of(child(definition, i)), roles))
            return true;
    return false;
}

static bool takes_group(node *definition)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(definition->cursor); i++) {
        const CXType type = clang_getCursorType(clang_Cursor_getArgument(definition->cursor, (unsigned)i));
        const char *spelling = text_of(clang_getTypeSpelling(type));
        if (is_one_of(starts_with(spelling, "const ") ? spelling + sizeof "const" : spelling, "hp_group hp_team"))
            return true;
    }
    return false;
}

/* Memory whose elements may be pointers to more of it. */
static value outside_memory(walk *w, object_kind kind, const char *name)
{
    object *memory = new_object(w, kind, name);
    memory->content = address_of(kind == INDIRECT || kind == UNKNOWN ? memory : new_object(w, INDIRECT, name));
    memory->content.identity = unknown_value(w).identity;
    return address_of(memory);
}

static void declare_parameter(walk *w, node *parameter, bool has_aliased_output)
{
    const char *role = role_of(parameter), *name = name_of(parameter);
    if (is_one_of(role, "in aliased_in out aliased_out local")) {
        const object_kind kind = same(role, "local")                              ? LOCAL
                                 : is_one_of(role, "out aliased_out")             ? OUTPUT
                                 : same(role, "aliased_in") && has_aliased_output ? ALIASED_INPUT
                                                                                  : INPUT;
        declare(w, VARIABLE, parameter, outside_memory(w, kind, name));
    } else if (same(role, "value")) {
        object *argument = declare(w, ARGUMENT, parameter, outside_memory(w, INDIRECT, name));
        argument->content.identity = unknown_value(w).identity;
        if (is_integer(type_of(parameter)) && clang_Type_getSizeOf(type_of(parameter)) >= 8)
            argument->content.wide = argument;
    } else if (*role) {
        declare_with_role(w, parameter);
    } else {
        value given = outside_memory(w, UNKNOWN, name);
        given.identity = unknown_value(w).identity;
        declare(w, VARIABLE, parameter, given);
    }
}

static bool needs_group_scope(node *at)
{
    if (at->kind == CXCursor_CallExpr && !starts_with(callee_of(at), "hpi_") &&
        takes_group(node_for(clang_getCursorReferenced(at->cursor))))
        return true;
    if (is_one_of(callee_of(at), "hpi_lint_phase hpi_lint_wide_phase hpi_lint_spans hpi_lint_teams hpi_lint_uniform "
                                 "hpi_lint_collective") ||
        (at->kind == CXCursor_VarDecl && same(role_of(at), "local")))
        return true;
    for (int i = 0; i < child_count(at); i++)
        if (needs_group_scope(child(at, i)))
            return true;
    return false;
}

/* A function that nothing calls may be meant for a phase even if it takes a group, or for group scope if it does not.
 */
static scope_kind first_scope(const function *root)
{
    if (!root->is_kernel)
        return needs_group_scope(root->definition) ? GROUP_SCOPE : PHASE;
    if (root->has_group)
        return GROUP_SCOPE;
    return has_parameter(root->definition, "segments") ? SEGMENTS_SCOPE : RANGE_BODY;
}

static void walk_from(function *functions, function *root)
{
    node *definition = root->definition;
    walk w = {.functions = functions, .reached = true};
    frame first = {.function = root, .exits = state_unreached(&w)};
    const scope outermost = {first_scope(root), NULL, &first, unknown_value(&w).identity, 0, NULL};
    w.frame = &first;
    w.scope = &outermost;
    if (root->results)
        open_results(&w, last_child(root->results));
    const bool has_aliased_output = has_parameter(definition, "aliased_out");
    for (int i = 0; i < child_count(definition); i++)
        if (child(definition, i)->kind == CXCursor_ParmDecl)
            declare_parameter(&w, child(definition, i), has_aliased_output);
    walk_body(&w, &first);
    state_free(&first.exits);
    if (w.visits > VISIT_LIMIT)
        refuse(definition, "limit",
               "this kernel and the calls in it have more than the %d expressions that the lint checks; split it, or "
               "build it with --no-lint",
               VISIT_LIMIT);
}

typedef struct finder {
    function **last;
    node *results; /* for the next kernel */
} finder;

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    finder *found = data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
        node *definition = node_for(cursor);
        const char *name = name_of(definition);
        const bool is_kernel = same(role_of(definition), "kernel");
        if (same(role_of(definition), "results"))
            found->results = definition;
        if (starts_with(name, "__") || (starts_with(name, "hpi_") && !is_kernel))
            return CXChildVisit_Continue;
        function *added = allocate(sizeof *added);
        *added = (function){definition, is_kernel ? found->results : NULL, clang_hashCursor(cursor), is_kernel,
                            .has_group = takes_group(definition)};
        *found->last = added;
        found->last = &added->next;
    } else if (kind == CXCursor_FunctionDecl && clang_Cursor_hasAttrs(cursor) &&
               clang_Cursor_isNull(clang_getCursorDefinition(cursor)) &&
               !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        node *declaration = node_for(cursor);
        if (same(role_of(declaration), "kernel"))
            refuse(declaration, "body",
                   "HP_KERNEL needs a body in braces; write HP_DECLARE_KERNEL to declare a kernel");
    } else if (kind != CXCursor_FunctionDecl && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        node *declaration = node_for(cursor);
        if (same(role_of(declaration), "local"))
            refuse(declaration, name_of(declaration),
                   "hp_local '%s' stands outside any function; declare it at group scope, and pass it to helpers",
                   name_of(declaration));
        check_sizes(cursor);
    }
    return CXChildVisit_Continue;
}

/* Whether code, or what it calls a few levels down, converts a 64-bit integer that varies to a narrower one. */
static bool narrows(node *at, int depth)
{
    int64_t constant;
    if ((at->kind == CXCursor_UnexposedExpr || at->kind == CXCursor_CStyleCastExpr) && child_count(at) &&
        is_integer(type_of(at)) && clang_Type_getSizeOf(type_of(at)) == 4 && is_integer(type_of(last_child(at))) &&
        clang_Type_getSizeOf(type_of(last_child(at))) == 8 && !constant_of(last_child(at), &constant))
        return true;
    if (at->kind == CXCursor_CallExpr && depth < 2 && !starts_with(callee_of(at), "hpi_")) {
        const CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(as_written(child(at, 0))->cursor));
        if (clang_getCursorKind(callee) == CXCursor_FunctionDecl && narrows(node_for(callee), depth + 1))
            return true;
    }
    for (int i = 0; i < child_count(at); i++)
        if (narrows(child(at, i), depth))
            return true;
    return false;
}

const char *lint_unit(CXTranslationUnit unit, const unit_settings *settings)
{
    function *functions = NULL;
    note_gpu_words(unit);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_declaration, &(finder){&functions, NULL});
    const char *facts = "";
    for (function *f = functions; f; f = f->next) {
        if (!f->is_kernel)
            continue;
        walk_from(functions, f);
        check_keeps(f->definition);
        const char *name = name_of(f->definition) + strlen("hpi_body_");
        if (f->stores_indirectly)
            facts = format("%s%s stores\n", facts, name);
        if (!anything_refused())
            facts = format("%s%s", facts, indices_given(functions, name, f->definition));
        if (first_scope(f) == RANGE_BODY)
            facts = format("%s%s%s", facts, reach_of(name, f->definition),
                           narrows(f->definition, 0) ? "" : format("%s wide\n", name));
    }
    check_pragmas(unit, functions, settings);

    /* A helper for other files. Nothing is known of its arguments. */
    for (function *f = functions; f; f = f->next)
        if (!f->walked && same(role_of(f->definition), "function"))
            walk_from(functions, f);
    return facts;
}
