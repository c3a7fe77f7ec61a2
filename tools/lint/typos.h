/* Explains the first mistake in a file that Clang cannot read: once, at the user's line, in the terms of the form. */
#ifndef LINT_TYPOS_H
#define LINT_TYPOS_H

#include "report.h"

/* ---- typos.c ---- */

bool has_mistake(CXTranslationUnit in, bool but_in_host_code);

/** The unit must have its preprocessing record. */
void explain_mistake(CXTranslationUnit in, bool but_in_host_code);

/* ---- usages.c ---- */

/** How a public form is written. `kinds` has a letter for each argument, and those after a '|' may be left out:
 *  n a name, t a type, o an operator, v a variable or element, i an item of a kernel's head, e anything else.
 *  A last '*' repeats the letter before it. */
typedef struct usage {
    const char *names, *kinds, *arguments;
} usage;

/** NULL if `name` is no form. */
const usage *usage_of(const char *name);
bool is_kernel_form(const char *name);
bool is_kernel_item(const char *name);
bool is_result(const char *name);
bool knows_its_identity(const char *operator);

/** The operator that `written`, such as + or max, stands for; or NULL. */
const char *operator_meant(const char *written);

/* ---- macros.c ---- */

typedef enum macro_kind { NO_MACRO, FUNCTION_MACRO, OBJECT_MACRO, LIST_MACRO } macro_kind;

void collect_macros(CXTranslationUnit unit);

/** A LIST_MACRO may stand for several arguments. */
macro_kind macro_kind_of(const char *name);

/** "; did you mean ...?" if one of hipar's names is like `name`, else "". */
const char *suggestion_for(const char *name);

#endif
