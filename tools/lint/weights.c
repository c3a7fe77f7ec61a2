/* How much a kernel's body weighs, and which functions are so large that they stay calls. */
#include "lint.h"

#include <string.h>

/* Roughly, in a GPU's instructions. */
enum { CALL = 4, REAL_DIVISION = 10, INTEGER_DIVISION = 20, ROOT = 10, MATHS_FUNCTION = 25, LARGE_FUNCTION = 1000 };

struct call_site {
    call_site *next;
    function *callee;
};

/* A function's own text is counted in its first walk. */
static bool counts_text(const walk *w)
{
    return w->frame->is_first && w->repeating == w->frame->repeating;
}

void add_weight(walk *w, int operations)
{
    w->frame->function->operations += counts_text(w) ? operations : 0;
    w->found->work += is_dead(w) ? 0 : operations * w->trips;
}

void weigh_operation(walk *w, node *operation, value right)
{
    const bool divides = is_one_of(operator_of(operation), "/ % /= %=");
    if (divides && !is_constant_term(right.term) && !is_whole_constant(child(operation, 1)))
        w->found->facts.findings |= HPI_FOUND_SLOW_PATHS;
    add_weight(w, !divides                       ? 1
                  : is_real(type_of(operation))  ? REAL_DIVISION
                  : is_constant_term(right.term) ? CALL
                                                 : INTEGER_DIVISION);
}

void weigh_library_call(walk *w, node *call)
{
    static const char *const costly[] = {"exp", "log",   "pow",   "sin",  "cos", "tan",
                                         "erf", "gamma", "hypot", "cbrt", "fmod"};
    const char *name = callee_of(call);
    int operations = strstr(name, "sqrt") || strstr(name, "cabs") || strstr(name, "cdiv") ? ROOT : 1;
    for (size_t i = 0; i < sizeof costly / sizeof *costly && !starts_with(name, "__builtin_expect"); i++)
        operations = strstr(name, costly[i]) ? MATHS_FUNCTION : operations;
    w->found->facts.findings |= operations > 1 ? HPI_FOUND_SLOW_PATHS : 0;
    add_weight(w, operations);
}

/* A product is long code, and has its own paths for whole tiles. */
void weigh_collective(walk *w, const char *form)
{
    if (same(form, "hp_matrix_multiply"))
        add_weight(w, LARGE_FUNCTION);
}

void note_call(walk *w, function *callee)
{
    if (!w->repeating && callee->last_caller == w->kernel)
        callee->is_shared = true;
    callee->last_caller = w->repeating ? callee->last_caller : w->kernel;
    if (!counts_text(w))
        return;
    call_site *added = allocate(sizeof *added);
    *added = (call_site){w->frame->function->calls, callee};
    w->frame->function->calls = added;
}

/* The check device cannot see the accesses that pass a struct to a call. */
static bool may_be_called(const function *f)
{
    node *definition = f->definition;
    bool may = same(role_of(definition), "function") && !f->has_group && !f->needs_launch &&
               clang_getCanonicalType(clang_getCursorResultType(definition->cursor)).kind != CXType_Record;
    for (int i = 0; i < child_count(definition); i++)
        may &= child(definition, i)->kind != CXCursor_ParmDecl || type_of(child(definition, i)).kind != CXType_Record;
    return may;
}

static double inlined_size(function *f);

static bool stays_a_call(function *f)
{
    return f->is_shared && inlined_size(f) >= LARGE_FUNCTION && may_be_called(f) &&
           !is_spelled_in_hipar(f->definition) && !f->is_blocked;
}

/* With each of its calls, but for the bodies of those that stay calls. */
static double inlined_size(function *f)
{
    if (f->size == 0) {
        f->size = f->operations + 1;
        for (const call_site *c = f->calls; c; c = c->next)
            f->size += stays_a_call(c->callee) ? CALL : inlined_size(c->callee);
    }
    return f->size;
}

static double size_of_called(const function *kernel, function *f)
{
    double size = 0;
    for (const call_site *c = f->calls; c; c = c->next) {
        if (c->callee->counted_for == kernel)
            continue;
        c->callee->counted_for = kernel;
        size += (stays_a_call(c->callee) ? inlined_size(c->callee) : 0) + size_of_called(kernel, c->callee);
    }
    return size;
}

double size_of_kernel(function *kernel)
{
    return inlined_size(kernel) + size_of_called(kernel, kernel);
}

/* ---- HP_FUNCTION knows its function only by __LINE__ ---- */

void note_declaration(function *functions, node *declaration)
{
    const CXCursor definition = clang_getCursorDefinition(declaration->cursor);
    function *f = functions;
    while (f && !clang_equalCursors(f->definition->cursor, definition))
        f = f->next;
    for (int i = 0; f && !f->is_kernel && i < child_count(declaration); i++) {
        node *word = child(declaration, i);
        if (word->kind != CXCursor_AnnotateAttr)
            continue;
        /* Where a macro's arguments take several lines, compilers differ in which of them that is. */
        line_range *lines = allocate(sizeof *lines);
        *lines = (line_range){f->lines, line_of(word), 0};
        clang_getPresumedLocation(clang_getRangeEnd(clang_getCursorExtent(word->cursor)), NULL, &lines->last, NULL);
        lines->last = lines->last < lines->first ? lines->first : lines->last;
        f->lines = lines;
    }
}

static bool share_a_line(const function *a, const function *b)
{
    for (const line_range *one = a->lines; one; one = one->next)
        for (const line_range *other = b->lines; other; other = other->next)
            if (one->first <= other->last && other->first <= one->last)
                return true;
    return false;
}

const char *lines_of_calls(function *functions)
{
    for (const function *inlined = functions; inlined; inlined = inlined->next) {
        if (!inlined->lines || is_spelled_in_hipar(inlined->definition) || may_be_called(inlined))
            continue;
        for (function *f = functions; f; f = f->next)
            f->is_blocked |= f->is_shared && share_a_line(f, inlined);
    }
    const char *text = "";
    for (function *f = functions; f; f = f->next) {
        for (const line_range *lines = stays_a_call(f) ? f->lines : NULL; lines; lines = lines->next) {
            for (unsigned line = lines->first; line <= lines->last; line++) {
                const char *definition = format("#define HPI_CALLED_AT_%u ~, 1\n", line);
                text = strstr(text, definition) ? text : format("%s%s", text, definition);
            }
        }
    }
    return text;
}
