/* Integers that are one of a nest's indices, or nothing, plus a constant from some range. */
#ifndef LINT_TERMS_H
#define LINT_TERMS_H

#include "tree.h"

/** One that is all zeros is unknown. */
typedef struct term {
    bool known;
    bool narrow; /* it has been through 32 bits */
    int index;   /* or HPI_AT_CONSTANT */
    int low, high;
} term;

/** Unknown if an end is too far from zero. */
term term_between(int index, int64_t low, int64_t high);
term constant_term(int64_t constant);

bool is_exact(term t);
bool is_constant_term(term t);
bool is_zero(term t);

/** One that holds both. */
term term_hull(term a, term b);

/** `a symbol b`, for a binary operator of C or its compound assignment. It has yet to be given its type. */
term term_operated(const char *symbol, term a, term b);
term term_converted(term t, CXType type);

#endif
