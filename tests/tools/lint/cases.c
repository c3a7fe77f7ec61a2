/* Each file in cases/ holds faulty kernels and, without FAULTY, their corrected twins. A comment that starts
 * "error:" or "note:" has a part of the message for its line. No other line may get one. */
#include "run.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

test_result run_lint(const char *folder, const char *file, const char *option)
{
    const char *program = test_format("%s/lib/hipar/hipar-lint", test_prefix());
    if (access(program, X_OK) != 0)
        SKIP("hipar was built without the lint");
    const test_result result =
        TEST_RUN(folder, program, file, "--", test_format("-I%s/include", test_prefix()), option);
    if (result.status == 127)
        SKIP("libclang cannot be loaded here");
    return result;
}

static const char *cases_folder(void)
{
    return test_format("%s/lib/test-lint", test_prefix());
}

static void close_file(void *file)
{
    fclose(file);
}

static int count_lines(const char *text)
{
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void check_passes(const char *name)
{
    const test_result result = run_lint(cases_folder(), name, "-DFAULTY=0");
    CHECK_STR_EQ(result.output, "");
    CHECK_EQ(result.status, 0);
}

static void check_faults(const char *name)
{
    const test_result result = run_lint(cases_folder(), name, "-DFAULTY=1");
    FILE *source = fopen(test_format("%s/%s", cases_folder(), name), "r");
    CHECK(source);
    test_defer(close_file, source);
    test_context("the lint said:\n%s", result.output);

    int expected = 0;
    char line[256], severity[16], part[256];
    for (int number = 1; fgets(line, sizeof line, source); number++) {
        const char *comment = strstr(line, " /* ");
        if (!comment || sscanf(comment, " /* %15[a-z]: %255[^\n]", severity, part) != 2)
            continue;
        part[strlen(part) - strlen(" */")] = '\0';
        const char *start = test_format("%s:%d: %s: ", name, number, severity), *message = strstr(result.output, start);
        if (!message)
            FAIL("no message starts '%s'", start);
        CHECK_CONTAINS(test_format("%.*s", (int)strcspn(message, "\n"), message), part);
        expected++;
    }
    CHECK_EQ(count_lines(result.output), expected);
    CHECK_EQ(result.status, 1);
}

#define TEST_CASES(name) \
    TEST(name, faults_are_caught_at_their_lines) \
    { \
        check_faults(#name ".c"); \
    } \
    TEST(name, corrected_twins_pass) \
    { \
        check_passes(#name ".c"); \
    }

TEST_CASES(group_scope)
TEST_CASES(variables)
TEST_CASES(structure)
TEST_CASES(dialects)
TEST_CASES(collectives)
TEST_CASES(levels)
TEST_CASES(folds)
TEST_CASES(reach)
TEST_CASES(arguments)
TEST_CASES(algorithms)
TEST_CASES(cuts)
TEST_CASES(commas)
TEST_CASES(keeps)
TEST_CASES(pragmas)
TEST_CASES(private_arrays)

TEST(correct, tricky_kernels_pass)
{
    check_passes("correct.c");
}

TEST(correct, reductions_as_openmp_programmers_write_them_pass)
{
    check_passes("openmp.c");
}
