/* The tests of hipar-cc itself use sources that do without the kernel language, which keeps them quick. */
#ifndef HIPAR_TEST_TOOLS_CC_H
#define HIPAR_TEST_TOOLS_CC_H

#include "test.h"

#include <string.h>

#define HIPAR_CC test_format("%s/bin/hipar-cc", test_prefix())
#define FOR_HOST HIPAR_CC, "-c", "--no-lint", "--targets=host"
#define FOR_GPUS HIPAR_CC, "-c", "--no-lint", "--targets=amd,nvidia", "--amd-arch=gfx90a", "--nvidia-arch=sm_80"

static inline const char *listing(const char *folder)
{
    return CHECK_RUN(folder, "env", "LC_ALL=C", "ls", "-A");
}

static inline void check_refused(test_result result, const char *reason)
{
    CHECK_CONTAINS(result.output, reason);
    CHECK_EQ(result.status, 1);
}

static inline int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

#endif
