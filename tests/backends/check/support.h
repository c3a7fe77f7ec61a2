#ifndef HIPAR_TEST_CHECK_SUPPORT_H
#define HIPAR_TEST_CHECK_SUPPORT_H

#include "test.h"

#define CHECK_TEST(suite, name) TEST_ON("check", suite, name)

enum { N = 256, BYTES = N * sizeof(int) };

/** The text of kernels.c or of a file in cases/. */
const char *read_source(const char *file);
/** The line of `source` that holds `position`. */
int line_at(const char *source, const char *position);

/** The last error is, after the file's folder, `file`:`line`: and then the shell pattern `text`. */
void check_message(const char *file, int line, const char *text);
/** The next wait fails once, with `kernel`: and `text`, at the line of kernels.c that is the first in `kernel` to hold
 *  `code`. */
void check_report(hp_queue *queue, const char *kernel, const char *code, const char *text);

/** These last until the test ends. The first holds the ints from 0 to N - 1. */
hp_buffer *counting_buffer(hp_queue *queue);
hp_buffer *unwritten_buffer(hp_queue *queue, size_t bytes);
hp_buffer *view_of(hp_buffer *buffer, size_t offset, size_t bytes);
hp_queue *queue_on(const char *device);

#endif
