/* A file's tokens as they were written, with those that the preprocessor skips, and without comments. */
#ifndef LINT_TOKENS_H
#define LINT_TOKENS_H

#include "tree.h"

typedef struct token {
    const char *text;
    bool is_name, starts_line; /* a line that a backslash continues is one line */
    unsigned offset;
    CXSourceLocation location;
} token;

/** Tokens from `first` to before `end`. */
typedef struct run {
    const token *first, *end;
} run;

/** They end with an empty one, which is not counted. */
run tokens_of(CXTranslationUnit unit, CXFile file);

/** The first of `stops` from `t` on that is outside parentheses, or else the empty token. */
const token *find_outside(const token *t, const char *stops);

/** The text of the first few. */
const char *text_in(run r);

#endif
