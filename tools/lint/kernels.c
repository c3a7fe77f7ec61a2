/* Finds a file's kernels and functions, and starts a walk at each. */
#include "lint.h"

#include <string.h>

bool is_gathered;

bool is_global(const char *name)
{
    return strstr(name, "_hpig") != NULL;
}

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

/* A result of the launch has no parameter in the body, so an argument is known by its name. */
int position_of(const function *kernel, const char *name)
{
    name = starts_with(name, "hpi_") ? strchr(name + strlen("hpi_"), '_') + 1 : name;
    for (int i = 0; kernel->launch && i < clang_Cursor_getNumArguments(kernel->launch->cursor); i++)
        if (same(text_of(clang_getCursorSpelling(clang_Cursor_getArgument(kernel->launch->cursor, (unsigned)i))), name))
            return i - 3;
    /* The globals follow the launch's own. */
    int position = kernel->launch ? clang_Cursor_getNumArguments(kernel->launch->cursor) - 3 : 0;
    for (int i = 0; i < child_count(kernel->definition) && !same(name_of(child(kernel->definition, i)), name); i++)
        position += is_global(name_of(child(kernel->definition, i)));
    return is_global(name) ? position : 0;
}

static void declare_pointer(walk *w, node *parameter, object_kind kind)
{
    value pointer = outside_memory(w, kind, name_of(parameter));
    object *memory = pointer.targets->object;
    memory->position = position_of(w->kernel, memory->name);
    memory->element_bytes = clang_Type_getSizeOf(pointee_of(parameter));
    /* hp_keep is no place in its buffer. */
    pointer.site = kind == LOCAL || starts_with(memory->name, "hpi_") ? NULL : site_of_argument(ELEMENT, memory);
    pointer.is_start = true;
    if (kind != LOCAL)
        open_link(w, memory, memory->content.targets->object, pointee_of(parameter), memory->position);
    declare(w, VARIABLE, parameter, pointer)->argument = kind == LOCAL || is_global(memory->name) ? NULL : memory;
}

static void declare_parameter(walk *w, node *parameter, bool has_aliased_output)
{
    const char *role = role_of(parameter), *name = name_of(parameter);
    if (is_one_of(role, "in aliased_in out aliased_out local")) {
        const object_kind kind = same(role, "local")                              ? LOCAL
                                 : is_one_of(role, "out aliased_out")             ? OUTPUT
                                 : same(role, "aliased_in") && has_aliased_output ? ALIASED_INPUT
                                                                                  : INPUT;
        declare_pointer(w, parameter, kind);
    } else if (same(role, "value")) {
        object *argument = declare(w, ARGUMENT, parameter, outside_memory(w, INDIRECT, name));
        argument->content.identity = unknown_value(w).identity;
        open_link(w, argument, argument->content.targets->object, type_of(parameter), position_of(w->kernel, name));
        if (is_integer(type_of(parameter)) && clang_Type_getSizeOf(type_of(parameter)) >= 8)
            argument->content.wide = argument;
    } else if (*role) {
        declare_with_role(w, parameter);
        if (w->is_nest && same(role, "index") && !starts_with(name, "hpi_")) {
            value *index = &w->visible[w->visible_count - 1]->content;
            index->depends = ON_CELL | (w->found->dimensions ? 0 : ON_FIRST_INDEX | ON_FIRST_INDEX_ITSELF);
            index->term = term_between(w->found->dimensions++, 0, 0);
        }
    } else {
        value given = outside_memory(w, UNKNOWN, name);
        given.identity = unknown_value(w).identity;
        object *array =
            starts_with(name, "hpi_shape_of_") && w->visible_count ? w->visible[w->visible_count - 1]->argument : NULL;
        if (array) {
            array->has_shape = true;
            given.site = site_of_argument(SHAPE, array);
        }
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
    root->found = allocate(sizeof *root->found);
    walk w = {.functions = functions,
              .reached = true,
              .kernel = root,
              .found = root->found,
              .is_nest = first_scope(root) == RANGE_BODY,
              .trips = 1};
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
    w.parameter_count = w.visible_count;
    walk_body(&w, &first);
    state_merge(&w, &first.exits);
    allow_for_gpu_words(&w);
    finish_findings(&w);
    state_free(&first.exits);
    if (w.visits > VISIT_LIMIT)
        refuse(definition, "limit",
               "this kernel and the calls in it have more than the %d expressions that the lint checks; split it, or "
               "build it with --no-lint",
               VISIT_LIMIT);
}

typedef struct finder {
    function **last;
    node *results, *launch; /* for the next kernel */
} finder;

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    finder *found = data;
    const enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_FunctionDecl && starts_with(text_of(clang_getCursorSpelling(cursor)), "hpi_arguments_of_"))
        found->launch = node_for(cursor);
    if (kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor)) {
        node *definition = node_for(cursor);
        const char *name = name_of(definition);
        const bool is_kernel = same(role_of(definition), "kernel");
        if (same(role_of(definition), "results"))
            found->results = definition;
        if (starts_with(name, "__") || (starts_with(name, "hpi_") && !is_kernel))
            return CXChildVisit_Continue;
        function *added = allocate(sizeof *added);
        *added =
            (function){definition, is_kernel ? found->results : NULL,    clang_hashCursor(cursor),
                       is_kernel,  .has_group = takes_group(definition), .launch = is_kernel ? found->launch : NULL};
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
        check_initialisers(cursor);
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult add_lines(CXCursor cursor, CXCursor parent, CXClientData functions)
{
    (void)parent;
    if (cursor.kind == CXCursor_FunctionDecl && clang_Cursor_getStorageClass(cursor) == CX_SC_Static)
        note_declaration(functions, node_for(cursor));
    return CXChildVisit_Continue;
}

function *lint_unit(CXTranslationUnit unit, const unit_settings *settings)
{
    function *functions = NULL;
    note_gpu_words(unit);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_declaration, &(finder){.last = &functions});
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_lines, functions);
    for (function *f = functions; f; f = f->next) {
        if (!f->is_kernel)
            continue;
        walk_from(functions, f);
        check_keeps(f->definition);
    }
    check_pragmas(unit, functions, settings);

    /* A helper for other files. Nothing is known of its arguments. */
    for (function *f = functions; f && !is_gathered; f = f->next)
        if (!f->walked && same(role_of(f->definition), "function"))
            walk_from(functions, f);
    return functions;
}
