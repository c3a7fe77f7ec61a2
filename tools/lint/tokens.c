#include "tokens.h"

#include <string.h>

static bool breaks_line(const char *text, unsigned from, unsigned to)
{
    for (unsigned at = from; at < to; at++) {
        if (text[at] == '\\')
            at += (unsigned)strcspn(text + at, "\n");
        else if (text[at] == '\n')
            return true;
    }
    return false;
}

run tokens_of(CXTranslationUnit unit, CXFile file)
{
    size_t size = 0;
    CXToken *found = NULL;
    unsigned count = 0, after = 0;
    const char *text = file ? clang_getFileContents(unit, file, &size) : NULL;
    if (text)
        clang_tokenize(unit,
                       clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                      clang_getLocationForOffset(unit, file, (unsigned)size)),
                       &found, &count);
    token *const first = allocate((count + 1) * sizeof *first), *end = first;
    bool starts_line = true;
    for (unsigned i = 0; i < count; i++) {
        const CXSourceLocation location = clang_getTokenLocation(unit, found[i]);
        unsigned offset;
        clang_getFileLocation(location, NULL, NULL, NULL, &offset);
        starts_line |= breaks_line(text, after, offset);
        clang_getFileLocation(clang_getRangeEnd(clang_getTokenExtent(unit, found[i])), NULL, NULL, NULL, &after);
        if (clang_getTokenKind(found[i]) == CXToken_Comment)
            continue;
        /* A token that follows a backslash and a line break at once is spelled with them. */
        const char *spelling = text_of(clang_getTokenSpelling(unit, found[i]));
        *end++ = (token){spelling + (*spelling == '\\' ? strspn(spelling, "\\\r\n") : 0),
                         clang_getTokenKind(found[i]) == CXToken_Identifier, starts_line, offset, location};
        starts_line = false;
    }
    clang_disposeTokens(unit, found, count);
    *end = (token){.text = "", .starts_line = true, .offset = (unsigned)size};
    return (run){first, end};
}

const token *find_outside(const token *t, const char *stops)
{
    for (int depth = 0; *t->text && (depth > 0 || !is_one_of(t->text, stops)); t++)
        depth += same(t->text, "(") - same(t->text, ")");
    return t;
}

const char *text_in(run r)
{
    const char *text = "";
    for (const token *t = r.first; t < r.end && t < r.first + 12; t++)
        text = format("%s%s%s", text, t > r.first && t->offset > t[-1].offset + strlen(t[-1].text) ? " " : "", t->text);
    return text;
}
