/* The primitives that lint/ is written over. There each form that has a rule becomes a marker that is easy to find in a
 * syntax tree. Nothing of it is ever compiled or run.
 *
 * A declaration's marker is its HPI_ROLE. Any other is a call of an hpi_lint_ function, whose first argument is the
 * form's name. */
#ifndef HIPAR_LINT_PRIMITIVES_H
#define HIPAR_LINT_PRIMITIVES_H

#define HPI_INLINE static inline __attribute__((always_inline, unused))
#define HPI_FUNCTION HPI_SHARED
#define HPI_LOCAL_VARIABLE HPI_ROLE(local)
#define HPI_COPY_BYTES __builtin_memcpy
#define HPI_HAS_MAPPINGS 0
#define HPI_TUNED_FOR_AMD 0
#define HPI_NOTE(hook, ...) ((void)0)

#include <hipar/detail/faults.h>

void hpi_raise(const char *text);
void hpi_raise_at(const char *text, hpi_stray stray);

/* Each of these opens a scope, as in for (marker; hpi_going;) statement. After the group come the bounds. */
void hpi_lint_phase(const char *form, ...);
void hpi_lint_wide_phase(const char *form, ...);
void hpi_lint_spans(const char *form, ...);
void hpi_lint_teams(const char *form, ...);
void hpi_lint_entry(const char *form);
void hpi_lint_closing(const char *form);
/* for (hpi_lint_reduce(form, g, variable, its text, operator); hpi_going;) statement */
void hpi_lint_reduce(const char *form, ...);

/* (the operator's name, its identity, what it makes of hpi_a and hpi_b) */
void *hpi_lint_operator(const char *name, ...);
/* (the text of the variable, the address of hpi_part_ joined to that) */
void *hpi_lint_part(const char *text, ...);
/* (form, g, pointer written, pointer read, an int's worth of range, other arguments...) */
void hpi_lint_collective(const char *form, ...);
/* (hpi_lint_uniform(form, g), expression) */
void hpi_lint_uniform(const char *form, ...);
/* (form, pointer, other arguments...) */
void hpi_lint_atomic(const char *form, ...);
int hpi_lint_mine(const char *form, ...);
void hpi_lint_print(const char *form, ...);

void *hpi_unknown(void);
/* With no condition, Clang would run these loops for long whenever it is asked for a constant. */
extern bool hpi_going;

#define HPI_SOME(like) (*(HPI_TYPE_OF(like) *)hpi_unknown())
#define HPI_DECLARING(role, ...) for (HPI_ROLE(role) __VA_ARGS__; hpi_going;)
#define HPI_MARK(marker, form, g, bounds, ...) \
    for (hpi_lint_##marker(form, g, HPI_OPEN bounds); hpi_going;) \
    HPI_DECLARING(index, __VA_ARGS__)

#endif
