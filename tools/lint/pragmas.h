/* Pragmas that would change a kernel's result. The syntax tree has none, so they are found in the tokens. */
#ifndef LINT_PRAGMAS_H
#define LINT_PRAGMAS_H

#include "tokens.h"

/* ---- directives.c: the user's files as the preprocessor meets them ---- */

/** One inclusion of a file. */
typedef struct inclusion {
    struct inclusion *next;
    CXFile file;
    const char *order; /* of its #include; see order_of() */
    run tokens;
} inclusion;

/** Reads the same file again with its preprocessing record, which few files need. */
typedef struct second_reading {
    CXTranslationUnit (*parse)(const void *context);
    const void *context;
    CXTranslationUnit unit; /* for the caller to dispose of */
} second_reading;

/** NULL if none of the user's files has a pragma that could matter. */
const inclusion *read_inclusions(CXTranslationUnit unit, second_reading *again);

/** Texts that strcmp() puts in the order of the preprocessor's output. */
const char *order_of(const inclusion *in, unsigned offset);

/** The tokens of the directive called `name` that starts at `t`, after that name. Else `first` is NULL. */
run directive_at(const token *t, const char *name);

typedef enum standing {
    SEEN,
    ELSEWHERE,         /* skipped here, and seen by another compiler or with OpenMP on */
    ELSEWHERE_IN_CODE, /* the same, with statements of its own */
    NEVER
} standing;

standing standing_of(const inclusion *in, const token *t);

/** Calls `found` with the words of each _Pragma that the token at `t` is or expands to, on any compiler. */
void find_pragma_operators(const token *t, void (*found)(const char *words, void *context), void *context);

#endif
