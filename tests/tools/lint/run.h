#ifndef TEST_LINT_RUN_H
#define TEST_LINT_RUN_H

#include "test.h"

/** Runs the lint on `file` in `folder`, with one more option. Skips the test where there is no lint. */
test_result run_lint(const char *folder, const char *file, const char *option);

#endif
