/* The lint on files as people have them, and under hipar-cc. */
#include "run.h"

#include <unistd.h>

#define START "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_GROUP(g, 64), HP_OUT(int, out))\n{\n"

static test_result lint_text(const char *text)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", text);
    return run_lint(folder, "k.c", "-I.");
}

static void check_refused(test_result result, const char *message)
{
    CHECK_CONTAINS(result.output, message);
    CHECK_EQ(result.status, 1);
}

TEST(usage, hipar_cc_refuses_unless_told_not_to)
{
    const char *folder = test_folder(), *cc = test_format("%s/bin/hipar-cc", test_prefix());
    test_write_file(folder, "k.c", START "    *out = 1;\n}\n");
    check_refused(run_lint(folder, "k.c", "-I."), "k.c:4: error: ");
    check_refused(TEST_RUN(folder, cc, "--targets=host", "-O0", "-c", "k.c"),
                  "k.c:4: error: group scope only computes");
    CHECK(access(test_format("%s/k.o", folder), F_OK) != 0);
    CHECK_EQ(TEST_RUN(folder, cc, "--targets=host", "-O0", "--no-lint", "-c", "k.c").status, 0);
}

TEST(usage, the_lint_is_heard_where_the_compiler_fails_too)
{
    const char *folder = test_folder(), *cc = test_format("%s/bin/hipar-cc", test_prefix());
    test_write_file(folder, "k.c", START "    hp_for_each(g, i, 9)\n        out[i++] = 1;\n}\n");
    check_refused(run_lint(folder, "k.c", "-I."), "k.c:5: error: ");
    check_refused(TEST_RUN(folder, cc, "--targets=host", "-c", "k.c"), "k.c:5: error: 'i' is an index");
}

TEST(usage, windows_files_and_odd_names_give_the_same_lines)
{
    const char *folder = test_folder(), *name = "my k\xc3\xa9rnel %s.txt";
    test_write_file(folder, name,
                    "\xef\xbb\xbf#include <hipar/kernel.h>\r\n\r\n#define TWICE(x) (x)++ - \\\r\n (x)++\r\n"
                    "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out))\r\n{\r\n    *out = TWICE(out[1]);\r\n}\r\n");
    check_refused(run_lint(folder, name, "-I."), test_format("%s:7: error: one part of this expression", name));
}

TEST(usage, line_directives_are_followed)
{
    check_refused(lint_text("#line 40 \"made.c\"\n" START "    *out = 1;\n}\n"), "made.c:43: error: ");
}

TEST(usage, helpers_in_system_headers_are_followed)
{
    const char *folder = test_folder();
    test_write_file(folder, "put.h", "HP_FUNCTION void put(int *p)\n{\n    *p = 1;\n}\n");
    test_write_file(folder, "k.c",
                    "#include <hipar/kernel.h>\n#include <put.h>\n"
                    "HP_KERNEL(k, HP_GROUP(g), HP_OUT(int, out)) { put(out); }\n");
    const test_result result = run_lint(folder, "k.c", "-isystem.");
    check_refused(result, "k.c:3: error: ");
    CHECK_CONTAINS(result.output, "put.h:3: note: here, in 'put'");
}

TEST(usage, misplaced_forms_are_explained)
{
    check_refused(lint_text(START "    int sum = 0;\n    hp_once(g) hp_part(sum) += 1;\n}\n"),
                  "k.c:5: error: no reduction of 'sum' surrounds hp_part(sum)");
    check_refused(lint_text(START "    hp_once(g) hp_at(out, 1, 1) = 0;\n}\n"), "k.c:4: error: 'out' has no shape");
    check_refused(lint_text(START "    hp_each_entry(e) out[e] = 0;\n}\n"), "k.c:4: error: hp_each_entry stands");
}

TEST(usage, a_file_that_it_cannot_read_builds_only_without_it)
{
    const char *folder = test_folder(), *cc = test_format("%s/bin/hipar-cc", test_prefix());
    test_write_file(folder, "k.c", "#ifdef HPI_LINT\n#error unreadable\n#endif\nint x;\n");
    check_refused(run_lint(folder, "k.c", "-I."), "k.c:2: error: unreadable");
    check_refused(TEST_RUN(folder, cc, "--targets=host", "-c", "-w", "k.c"), "k.c does not pass the lint");
    CHECK_STR_EQ(CHECK_RUN(folder, cc, "--targets=host", "-c", "--no-lint", "k.c"), "");
}

TEST(usage, it_reads_the_headers_that_a_c_compiler_brings)
{
    const test_result result = lint_text("#include <float.h>\n#include <stdarg.h>\n#include <stdatomic.h>\n"
                                         "#if __has_include(<omp.h>)\n#include <omp.h>\n#endif\n" START "}\n");
    CHECK_STR_EQ(result.output, "");
    CHECK(access(test_format("%s/lib/hipar/clang/include/float.h", test_prefix()), R_OK) == 0);
}

TEST(usage, a_define_with_a_decimal_comma_is_no_number_but_may_be_a_list)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", START "    hp_once(g) *out = 2 * N;\n}\n");
    check_refused(run_lint(folder, "k.c", "-DN=1,5"), "k.c:4: error: a comma between digits");
    test_write_file(folder, "k.c", "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_GROUP(g, SHAPE)) {}\n");
    CHECK_STR_EQ(run_lint(folder, "k.c", "-DSHAPE=32,8").output, "");
}

TEST(usage, functions_with_a_portability_macro_are_left_to_the_gpu_compilers)
{
    CHECK_STR_EQ(lint_text("#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n"
                           "BOTH static inline int one(void) { return 1; }\n" START "    hp_once(g) *out = one();\n}\n")
                     .output,
                 "");
}

TEST(usage, pragmas_are_found_in_headers_and_in_the_macros_of_the_command_line)
{
    const char *folder = test_folder();
    test_write_file(folder, "add.h",
                    "HP_FUNCTION void add(int *p)\r\n{\r\n#pragma \\\r\nomp atomic\r\n    *p += 1;\r\n}\r\n");
    test_write_file(
        folder, "k.c",
        "#include <hipar/kernel.h>\n#include <add.h>\nHP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { add(out); }\n");
    check_refused(run_lint(folder, "k.c", "-isystem."), "add.h:3: error: #pragma omp atomic");
    test_write_file(folder, "k.c", START "    hp_for_each(g, i, 9)\n        GUARD out[0]++;\n}\n");
    check_refused(run_lint(folder, "k.c", "-DGUARD=_Pragma(\"omp critical\")"), "k.c:5: error: #pragma omp critical");
}

TEST(usage, a_pragma_against_contraction_is_legal_where_every_compiler_is_told_so)
{
    const char *folder = test_folder(), *cc = test_format("%s/bin/hipar-cc", test_prefix());
    test_write_file(folder, "exact.h", "#pragma STDC FP_CONTRACT OFF\n");
    test_write_file(folder, "k.c", "#include \"exact.h\"\n" START "}\n");
    check_refused(run_lint(folder, "k.c", "-I."), "exact.h:1: error: #pragma STDC FP_CONTRACT");
    CHECK_EQ(TEST_RUN(folder, cc, "--targets=host", "-O0", "-ffp-contract=off", "-c", "k.c").status, 0);
}

TEST(usage, files_without_kernels_pass_and_missing_ones_fail)
{
    CHECK_EQ(lint_text("").status, 0);
    const test_result result = run_lint(test_folder(), "absent.c", "-I.");
    CHECK_CONTAINS(result.output, "cannot read absent.c");
    CHECK_EQ(result.status, 2);
}

TEST(usage, a_kernel_that_it_cannot_finish_is_refused)
{
    const char *text = "#include <hipar/kernel.h>\nHP_FUNCTION int f0(int x) { return x; }\n";
    for (int i = 1; i <= 40; i++)
        text = test_format("%sHP_FUNCTION int f%d(int x) { return f%d(x) + f%d(x); }\n", text, i, i - 1, i - 1);
    check_refused(lint_text(test_format("%sHP_KERNEL(k, HP_RANGE(i)) { f40(1); }\n", text)),
                  "k.c:43: error: this kernel and the calls in it have more than the 2000000 expressions");
}
