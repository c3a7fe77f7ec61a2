/* Walks calls: into the user's functions, and past those of the C library. */
#include "lint.h"

#include <stdlib.h>

void walk_body(walk *w, frame *callee)
{
    node *definition = callee->function->definition;
    callee->is_first = !callee->function->walked;
    callee->repeating = w->repeating;
    if (callee->is_first) {
        name_hidden_operators(definition);
        check_sizes(definition->cursor);
        check_initialisers(definition->cursor);
        check_types(definition->cursor);
        check_commas(definition);
        find_chosen_arrays(definition);
    }
    callee->function->walked = true;
    for (int i = 0; i < child_count(definition); i++)
        if (child(definition, i)->kind == CXCursor_CompoundStmt)
            walk_statement(w, child(definition, i));
}

function *function_called(function *functions, node *call)
{
    const CXCursor definition =
        clang_getCursorDefinition(clang_getCursorReferenced(as_written(child(call, 0))->cursor));
    const unsigned hash = clang_hashCursor(definition);
    function *found = functions;
    while (found && !(found->hash == hash && clang_equalCursors(found->definition->cursor, definition)))
        found = found->next;
    return found;
}

static value walk_into(walk *w, node *call, function *inner, const value *arguments, int count)
{
    for (const frame *f = w->frame; f; f = f->caller) {
        if (f->function == inner) {
            refuse(call, "recursion", "'%s' calls itself, which a kernel cannot do; write a loop", callee_of(call));
            return unknown_value(w);
        }
    }
    note_call(w, inner);
    frame *const caller = w->frame;
    frame callee = {
        caller, inner, call, w->visible_count, w->guards, .exits = state_unreached(w), .result = unknown_value(w)};
    const size_t first_touch = w->touch_count, first_object = w->objects, jumps = w->jumps;
    const bool reached = w->reached, impossible = w->impossible, asked = w->asked;
    w->frame = &callee;
    w->impossible = is_dead(w);
    w->reached = true;
    for (int i = 0, next = 0; i < child_count(inner->definition); i++) {
        node *parameter = child(inner->definition, i);
        if (parameter->kind == CXCursor_ParmDecl)
            declare(w, VARIABLE, parameter, next < count ? arguments[next++] : unknown_value(w));
    }
    walk_body(w, &callee);
    state_merge(w, &callee.exits);
    state_free(&callee.exits);
    w->visible_count = callee.first_visible;
    w->frame = caller;
    w->guards = callee.guards;
    w->jumps = jumps;
    w->reached = reached;
    w->impossible = impossible;
    w->asked = asked;
    forget_touches(w, first_touch, first_object);

    /* Last, since a store through the pointer makes the better message. */
    for (int i = 0; i < count; i++) {
        node *argument = child(call, i + 1);
        if (is_pointer(type_of(argument)))
            check_pointer(argument, arguments[i],
                          format("'%s' of '%s'",
                                 text_of(clang_getCursorSpelling(
                                     clang_Cursor_getArgument(inner->definition->cursor, (unsigned)i))),
                                 callee_of(call)));
        check_kept(w, argument, arguments[i], type_of(argument));
    }
    return callee.result;
}

/* Such a function, like memcpy, is taken to do what its pointers' types allow, and to keep none of them. */
static value walk_past(walk *w, node *call, const value *arguments, int count)
{
    const char *name = callee_of(call);
    const bool prints = same(name, "printf");
    const bool touches = *name && !prints && !starts_with(name, "hpi_") &&
                         !is_one_of(name, "__builtin_prefetch __builtin_assume_aligned __builtin_object_size");
    if (prints) {
        check_print(w, call, name);
        check_format(call, 1, name);
    }
    if (is_one_of(name, "hpi_holds hpi_flags"))
        require_inlining(w);
    w->found->facts.findings |= same(name, "hpi_covered") ? HPI_FOUND_EXTENT : 0;
    weigh_library_call(w, call);
    check_maths_call(call);
    check_known_arguments(w, call, arguments);

    value result = unknown_value(w);
    result.site = starts_with(name, "hpi_") ? site_given_by(w, call, arguments) : NULL;
    result.from = called(name, arguments, count);
    result.whole = is_real(type_of(call)) && gives_whole(name, arguments, count);
    for (int i = count; i-- > 0;) {
        node *argument = child(call, i + 1);
        if (!is_pointer(type_of(argument)))
            continue;
        result.targets = arguments[i].targets;
        result.vague = arguments[i].vague;
        if (touches && is_pointer_to_mutable(type_of(argument))) {
            check_store(w, argument, arguments[i], unknown_value(w), name);
            note_span(w, arguments[i], NULL, HPI_WRITES | (is_one_of(name, "memcpy memset") ? 0 : HPI_READS));
            note_touch(w, arguments[i], WRITE);
            set_content(w, arguments[i], unknown_value(w), false);
        } else if (touches) {
            check_read(w, argument, arguments[i]);
            note_span(w, arguments[i], NULL, HPI_READS);
            note_touch(w, arguments[i], READ);
            /* It may copy the pointers that lie there. */
            for (const target *t = arguments[i].targets; t; t = t->next)
                note_escape(w, t->object->content);
        }
    }
    return converted(result, type_of(call));
}

value walk_call(walk *w, node *call)
{
    if (starts_with(callee_of(call), "hpi_lint_"))
        return walk_marker(w, call);
    if (same(callee_of(call), "__builtin_constant_p"))
        return unknown_value(w);
    value_of(w, child(call, 0));
    const int count = child_count(call) - 1;
    value *arguments = allocate_briefly((size_t)(count + 1) * sizeof *arguments);
    const size_t first = w->touch_count;
    for (int i = 0; i < count; i++) {
        const size_t second = w->touch_count;
        arguments[i] = folded_value_of(w, child(call, i + 1));
        check_argument_cut(w, call, child(call, i + 1));
        check_order(w, call, first, second);
    }
    function *callee = starts_with(callee_of(call), "hpi_") ? NULL : function_called(w->functions, call);
    check_callee(call, callee ? callee->definition : NULL);
    value result = callee ? walk_into(w, call, callee, arguments, count) : walk_past(w, call, arguments, count);
    result.tests_nan |= is_one_of(callee_of(call), "hp_isnan hp_isfinite __builtin_isnan __builtin_isfinite");
    free(arguments);
    return result;
}
