/* Memory and text. The lint is a short run, so what these give lasts until support_release(). */
#ifndef LINT_SUPPORT_H
#define LINT_SUPPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/** The exit statuses. */
enum { LINT_PASSED, LINT_REFUSED, LINT_FAILED };

/** Zeroed memory. Like the others here, it ends the program if there is none. */
void *allocate(size_t bytes);

/** The same, but for the caller to free(). */
void *allocate_briefly(size_t bytes);

/** `items`, or a copy of it, with room for one more than `count`. The array must have grown only by this, from NULL. */
void *with_room(void *items, size_t count, size_t *capacity, size_t item_bytes);

__attribute__((format(printf, 1, 2))) const char *format(const char *text, ...);
__attribute__((format(printf, 1, 0))) const char *format_list(const char *text, va_list arguments);

/** Gives `memory`, unless that is NULL. */
void *need_memory(void *memory);

/** Closes a stream from open_memstream(), and takes over its text. */
const char *closed_text(FILE *stream, char **text);

bool same(const char *a, const char *b);
bool starts_with(const char *text, const char *start);

/** Whether `word` is in `words`, a list with a space between each two. */
bool is_one_of(const char *word, const char *words);

void support_release(void);

#endif
