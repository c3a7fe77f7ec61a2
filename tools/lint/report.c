/* Prints messages, each starting "file:line:". */
#include "lint.h"

#include <stdio.h>

typedef struct said {
    const char *key;
    const struct said *earlier;
} said;

static const said *latest;
static bool refused;

static bool wishes;

void wish_to_gather(void)
{
    wishes = true;
}

bool wishes_to_gather(void)
{
    return wishes;
}

bool anything_refused(void)
{
    return refused;
}

void find_in_file(CXTranslationUnit unit, CXSourceLocation location, CXFile *file, unsigned *offset)
{
    clang_getFileLocation(location, file, NULL, NULL, offset);
    if (!*file)
        clang_getExpansionLocation(location, file, NULL, NULL, offset);
    if (!*file) {
        *file = clang_getFile(unit, text_of(clang_getTranslationUnitSpelling(unit)));
        *offset = 0;
    }
}

/* The line on which the user wrote it, or the macro that gave it; as #line directives number it. */
static const char *site_of(CXTranslationUnit unit, CXSourceLocation location)
{
    CXFile file;
    CXString name;
    unsigned line, offset;
    find_in_file(unit, location, &file, &offset);
    clang_getPresumedLocation(clang_getLocationForOffset(unit, file, offset), &name, &line, NULL);
    return format("%s:%u", text_of(name), line);
}

static const char *site_of_node(node *at)
{
    return site_of(clang_Cursor_getTranslationUnit(at->cursor), clang_getCursorLocation(at->cursor));
}

void add_note(node *at, const char *text)
{
    fprintf(stderr, "%s: note: %s\n", site_of_node(at), text);
}

static bool is_news(const char *where, const char *subject)
{
    const char *key = format("%s %s", where, subject);
    for (const said *s = latest; s; s = s->earlier)
        if (same(s->key, key))
            return false;
    said *added = allocate(sizeof *added);
    *added = (said){key, latest};
    latest = added;
    return true;
}

/* Whether it was news. */
__attribute__((format(printf, 3, 0))) static bool say_error(const char *where, const char *subject, const char *text,
                                                            va_list arguments)
{
    if (!is_news(where, subject))
        return false;
    refused = true;
    fprintf(stderr, "%s: error: %s\n", where, format_list(text, arguments));
    return true;
}

void refuse_at(CXTranslationUnit unit, CXSourceLocation location, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    say_error(site_of(unit, location), text, text, arguments);
    va_end(arguments);
}

void refuse_once(node *at, const char *subject, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    if (is_news("", subject))
        say_error(site_of_node(at), subject, text, arguments);
    va_end(arguments);
}

void refuse(node *at, const char *subject, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    say_error(site_of_node(at), subject, text, arguments);
    va_end(arguments);
}

/* From the function that `blamed` calls down to `inner`, where `at` stands. */
static void note_calls_below(const frame *blamed, const frame *inner, node *at)
{
    if (inner == blamed)
        return;
    note_calls_below(blamed, inner->caller, inner->call);
    fprintf(stderr, "%s: note: here, in '%s'\n", site_of_node(at), name_of(inner->function->definition));
}

void refuse_in(const walk *w, const frame *blamed, node *at, const char *subject, const char *text, ...)
{
    node *shown = at;
    for (const frame *f = w->frame; f != blamed; f = f->caller)
        shown = f->call;
    va_list arguments;
    va_start(arguments, text);
    const bool news = say_error(site_of_node(shown), subject, text, arguments);
    va_end(arguments);
    if (!news)
        return;
    note_calls_below(blamed, w->frame, at);
    for (const frame *f = blamed; f->caller; f = f->caller)
        fprintf(stderr, "%s: note: '%s' is called here\n", site_of_node(f->call), name_of(f->function->definition));
}
