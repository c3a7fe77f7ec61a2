/* The macros of a unit, by name. */
#include "typos.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 63, MOST_EDITS = 3 };

static CXCursor *definitions;
static const char **names;
static size_t count, definition_capacity, name_capacity;

static enum CXChildVisitResult add_macro(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent, (void)data;
    if (clang_getCursorKind(cursor) == CXCursor_MacroDefinition) {
        definitions = with_room(definitions, count, &definition_capacity, sizeof *definitions);
        names = with_room(names, count, &name_capacity, sizeof *names);
        definitions[count] = cursor;
        names[count++] = text_of(clang_getCursorSpelling(cursor));
    }
    return CXChildVisit_Continue;
}

void collect_macros(CXTranslationUnit unit)
{
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_macro, NULL);
}

static bool has_open_comma(CXCursor definition)
{
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(definition);
    CXToken *tokens;
    unsigned length;
    clang_tokenize(unit, clang_getCursorExtent(definition), &tokens, &length);
    bool found = false;
    for (unsigned i = 0, depth = 0; i < length; i++) {
        const char *text = text_of(clang_getTokenSpelling(unit, tokens[i]));
        depth += (unsigned)(same(text, "(") - same(text, ")"));
        found |= depth == 0 && is_one_of(text, ", __VA_ARGS__");
    }
    clang_disposeTokens(unit, tokens, length);
    return found;
}

macro_kind macro_kind_of(const char *name)
{
    for (size_t i = count; i-- > 0;) {
        if (!same(names[i], name))
            continue;
        if (!usage_of(name) && has_open_comma(definitions[i]))
            return LIST_MACRO;
        return clang_Cursor_isMacroFunctionLike(definitions[i]) ? FUNCTION_MACRO : OBJECT_MACRO;
    }
    return NO_MACRO;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, in either case. */
static size_t edits_between(const char *a, const char *b)
{
    const size_t length = least(strlen(b), LONGEST_NAME);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t changed = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *suggestion_for(const char *name)
{
    const char *best = NULL;
    size_t fewest = 2 * MOST_EDITS + 2;
    for (size_t i = 0; i < count; i++) {
        const size_t edits = 2 * edits_between(name, names[i]) + (*name != *names[i]);
        if ((starts_with(names[i], "hp_") || starts_with(names[i], "HP_")) && edits < fewest && !same(name, names[i]))
            best = names[i], fewest = edits;
    }
    return best ? format("; did you mean %s?", best) : "";
}
