#ifndef TEST_LINT_RUN_H
#define TEST_LINT_RUN_H

#include "test.h"

#include <hipar/facts.h>

/** Runs the lint on `file` in `folder`, with one more option. Skips the test where there is no lint. */
test_result run_lint(const char *folder, const char *file, const char *option);

/** The header of facts that the lint writes for a source, which must pass. */
const char *facts_header(const char *source);

/** One kernel's table in such a header. */
hpi_facts facts_in(const char *header, const char *kernel, const hpi_access **accesses);

#endif
