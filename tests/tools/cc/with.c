/* Kernels that are built with a program's other files. */
#include "programs.h"

#define WITH_LINT HIPAR_CC, "-c", "-O0", "--targets=host"
#define CALLS_F KERNELS "int f(int);\nHP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = f(7); }\n"

static const char *project_with(const char *kernels, const char *other, const char *program)
{
    if (!TEST_HAVE_LINT)
        SKIP("this build has no lint");
    const char *folder = project(kernels, program);
    test_write_file(folder, "f.c", other);
    return folder;
}

TEST(cc_with, keeps_two_libraries_apart_in_either_order)
{
    const char *folder = project_with(CALLS_F, "int f(int x) { return FACTOR * x; }\n",
                                      "HP_DECLARE_KERNEL(k2);\nHP_DECLARE_KERNEL(k3);\nint main(void) "
                                      "{ printf(\"%d %d\", first_result(&k2, 1), first_result(&k3, 1)); }\n");
    for (int factor = 2; factor <= 3; factor++) {
        const char *define = test_format("-DFACTOR=%d", factor);
        CHECK_RUN(folder, WITH_LINT, define, test_format("-Dk=k%d", factor), "k.c", "--with", "f.c");
        CHECK_RUN(folder, "cc", "-shared", "-fPIC", define, "k.o", "f.c", "-o", test_format("lib%d.so", factor),
                  LINK_HIPAR);
    }
    for (int order = 0; order < 2; order++) {
        CHECK_RUN(folder, "cc", "main.c", order ? "./lib2.so" : "./lib3.so", order ? "./lib3.so" : "./lib2.so",
                  LINK_HIPAR);
        CHECK_STR_EQ(run_program(folder), "14 21");
    }
}

TEST(cc_with, lists_the_files_and_their_headers_however_they_are_saved)
{
    const char *folder = project_with(CALLS_F, "", PRINT_K(1));
    test_write_file(folder, "facteur é.h", "#define FACTOR 3\r\n");
    test_write_file(folder, "my f.c",
                    "\xef\xbb\xbf#include \"facteur é.h\"\r\n\r\nint f(int x)\r\n{ return FACTOR * x; }\r\n");
    CHECK_RUN(folder, WITH_LINT, "-MMD", "k.c", "--with=my f.c");
    CHECK_CONTAINS(CHECK_RUN(folder, "cat", "k.d"), "k.c", "my\\ f.c", "facteur\\ é.h");
    CHECK_RUN(folder, "cc", "main.c", "k.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "21");
}

TEST(cc_with, takes_headers_that_are_not_cxx_and_functions_with_no_mark)
{
    const char *folder =
        project_with(KERNELS "void transpose(int n, double a[n][n]);\nstruct particle { int class; };\n"
                             "static inline double *first(void *p) { return p; }\n"
                             "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = 1; }\n",
                     "", PRINT_K(1));
    CHECK_STR_EQ(
        CHECK_RUN(folder, HIPAR_CC, "-c", "-O0", TEST_HAVE_CHECK ? "--targets=check" : "--targets=host", "k.c"), "");
    test_write_file(folder, "k.c",
                    KERNELS "static int scale = 2;\nstatic int f(int x) { return scale * x; }\n"
                            "void set(void) { scale = 5; }\n"
                            "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = f(7); }\n");
    test_write_file(folder, "f.c",
                    "void set(void);\n__attribute__((constructor)) static void start(void) { set(); }\n");
    CHECK_RUN(folder, WITH_LINT, "k.c");
    CHECK_RUN(folder, "cc", "main.c", "k.o", "f.c", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "35");
}

TEST(cc_with, embeds_no_header_that_a_compiler_at_run_time_lacks)
{
    const char *folder = project_with(
        KERNELS "#include \"own.h\"\nHP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = 4; }\n", "", PRINT_K(1));
    for (int has_time = 0; has_time < 2; has_time++) {
        test_write_file(folder, "own.h", has_time ? "#include <time.h>\ntime_t started;\n" : "#include <math.h>\n");
        CHECK_RUN(folder, WITH_LINT, "--embed-source", "--save-temps", "k.c");
        CHECK_EQ(TEST_RUN(folder, "test", "-e", "k.gathered.c").status, !has_time);
        CHECK_RUN(folder, "cc", "main.c", "k.o", LINK_HIPAR);
        CHECK_STR_EQ(run_program(folder), "4");
    }
}

TEST(cc_with, takes_host_code_that_only_the_c_compiler_reads)
{
    const char *folder = project_with(KERNELS "#include \"own.h\"\nint f(int);\n"
                                              "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = CELL; }\n",
                                      "#include \"own.h\"\nint f(int x) { return x + 1; }\n", PRINT_K(1));
    test_write_file(
        folder, "own.h",
        "static inline int nested(int x)\n{\n    int twice(void) { return 2 * x; }\n    return twice();\n}\n");
    if (TEST_RUN(folder, "cc", "-fsyntax-only", "f.c").status)
        SKIP("this C compiler has no nested functions");
    CHECK_RUN(folder, WITH_LINT, "-DCELL=7", "k.c");
    CHECK_RUN(folder, WITH_LINT, "-DCELL=f(7)", "k.c", "--with", "f.c");
    CHECK_RUN(folder, "cc", "main.c", "k.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "8");
    check_refused(TEST_RUN(folder, WITH_LINT, "-DCELL=nested(7)", "k.c"), "own.h:");
}

TEST(cc_with, refuses_what_cannot_keep_its_meaning_with_the_calls_that_led_there)
{
    static const char *const cases[][2] = {
        {"static int g(int x) { return x ? g(x - 1) : 0; }", "called from within itself"},
        {"#include <stdlib.h>\nstatic int g(int x) { return !malloc(x); }", "'malloc', which a GPU does not have"},
        {"static int n = 1;\nstatic int g(int x) { return n + x; }", "drop 'static'"},
        {"_Thread_local int n;\nstatic int g(int x) { return n + x; }", "each thread has its own"},
        {"int n;\nstatic int g(int x) { return n += x; }", "stores to the global 'n'"},
        {"int h(int);\nstatic int g(int x) { return h(x); }", "--with"},
    };
    const char *folder = project_with(CALLS_F, "", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_write_file(folder, "f.c", test_format("%s\nint f(int x) { return g(x); }\n", cases[i][0]));
        const test_result result = TEST_RUN(folder, WITH_LINT, "k.c", "--with", "f.c");
        check_refused(result, cases[i][1]);
        CHECK_CONTAINS(result.output, "f.c:", "'g' is called here", "k.c:3: note: 'f' is called here");
        CHECK_EQ(occurrences(result.output, ": error: "), 2);
    }
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c", "--with", "f.c"), "--with needs the lint");
    check_refused(TEST_RUN(folder, WITH_LINT, "k.c", "--with", "none.c"), "cannot read none.c");
}

TEST(cc_with, holds_other_files_to_the_lints_rules)
{
    static const char *const cases[][2] = {
        {"int n;\nstatic void set(int *p) { *p = 1; }\nint f(int x) { set(&n); return x; }", "f.c:2"},
        {"struct s { union { int *p; long n; } u; } all;\nint f(int x) { return all.u.p[x]; }", "lies in a union"},
        {"int f(int x) {\n#pragma omp critical\n x++; return x; }", "f.c:2"},
    };
    const char *folder = project_with(CALLS_F, "", "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_write_file(folder, "f.c", cases[i][0]);
        const test_result result = TEST_RUN(folder, WITH_LINT, "k.c", "--with", "f.c");
        check_refused(result, cases[i][1]);
        CHECK(!strstr(result.output, "_hpi"));
    }
}
