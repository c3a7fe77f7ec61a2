/* Every block of the manual that is fenced as C compiles. */
#include "fixtures.h"

#include <string.h>

static void compile_snippet(const char *folder, const char *page, int line, const char *text)
{
    test_context("%s:%d", page, line);
    test_write_file(folder, "snippet.c", test_format("#line %d \"%s\"\n%s", line, page, text));
    if (strstr(text, "<mpi.h>") && TEST_RUN(NULL, "mpicc", "--version").status != 0)
        return;
    /* The check device's compiler is the quickest that reads a kernel as C++, as those for GPUs do. */
    if (strstr(text, "\n#include <hipar/kernel.h>"))
        CHECK_RUN(folder, test_format("%s/bin/hipar-cc", test_prefix()), "-c", "-O0", "-Wall", "-Wno-unused", "-Werror",
                  TEST_HAVE_CHECK ? "--targets=host,check" : "--targets=host", "snippet.c");
    else
        CHECK_RUN(folder, strstr(text, "<mpi.h>") ? "mpicc" : "cc", "-std=gnu11", "-fsyntax-only", "-Wall",
                  "-Wno-unused", "-Werror", test_format("-I%s/include", test_prefix()), "snippet.c");
}

static int compile_page(const char *folder, const char *page)
{
    const char *text = CHECK_RUN(SOURCE_DIR, "cat", page);
    int count = 0;
    for (const char *start = text; (start = strstr(start, "```c\n")); count++) {
        start += strlen("```c");
        const char *end = strstr(start, "```");
        if (!end)
            FAIL("%s has a fence that is not closed", page);
        int line = 1;
        for (const char *c = text; c < start; c++)
            line += *c == '\n';
        compile_snippet(folder, page, line, test_format("%.*s", (int)(end - start), start));
    }
    return count;
}

TEST(manual, every_snippet_compiles)
{
    const char *folder = test_folder();
    char *pages = test_format("%s", CHECK_RUN(SOURCE_DIR, "find", "README.md", "docs", "-name", "*.md"));
    int count = 0;
    for (const char *page = strtok(pages, "\n"); page; page = strtok(NULL, "\n"))
        count += compile_page(folder, page);
    CHECK(count > 0);
}
