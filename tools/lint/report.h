/* Messages. One line gets one message about one subject. */
#ifndef LINT_REPORT_H
#define LINT_REPORT_H

#include "tree.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, at + 1)))

PRINTF_LIKE(3) void refuse(node *at, const char *subject, const char *text, ...);

/** Says nothing if any line has had a message about the subject. */
PRINTF_LIKE(3) void refuse_once(node *at, const char *subject, const char *text, ...);
PRINTF_LIKE(3) void refuse_at(CXTranslationUnit unit, CXSourceLocation location, const char *text, ...);

/** Where the user wrote a location's token, or the macro that gave it. The main file's start stands for nowhere. */
void find_in_file(CXTranslationUnit unit, CXSourceLocation location, CXFile *file, unsigned *offset);

/** A further line for the latest message. */
void add_note(node *at, const char *text);

/** The next refusal would not be needed in a unit that has been gathered. */
void wish_to_gather(void);
bool wishes_to_gather(void);

bool anything_refused(void);

#endif
