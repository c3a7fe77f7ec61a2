/* Launches that the compiler checks. */
#include "cc.h"

static const char header[] =
    "#include <hipar/shared.h>\n"
    "HP_DECLARE_KERNEL(scale, HP_GROUP(g, 32), HP_COVERS(8), HP_INOUT_ARRAY(double, y), HP_LOCAL(int, room),\n"
    "                  HP_VALUE(double, a), HP_REDUCE(hp_sum, int, n));\n"
    "HP_DECLARE_KERNEL(idle, HP_SEGMENTS(row, int));\n"
    "HP_DECLARE_KERNEL(headless);\n";

/* A slip must be an error even with all warnings off, and what is right must draw none. */
static test_result compile(const char *compiler, const char *language, const char *call, bool is_right)
{
    const char *folder = test_folder();
    test_write_file(folder, "kernels.h", header);
    test_write_file(folder, "main.c",
                    test_format("#include \"kernels.h\"\n#include <hipar/hipar.h>\n"
                                "hp_status f(hp_queue *q, hp_range r, hp_buffer *y, int *n)\n"
                                "{ (void)y, (void)n; return %s; }\n",
                                call));
    return TEST_RUN(folder, compiler, "-x", language, language[1] ? "-std=c++17" : "-std=c11", "-fsyntax-only", "-Wall",
                    "-Wextra", "-pedantic", is_right ? "-Werror" : "-w", test_format("-I%s/include", test_prefix()),
                    "main.c");
}

static void check_compiler(const char *compiler, const char *language)
{
    static const char *const slips[] = {"y, hp_arg_local(1), 2.0",
                                        "y, hp_arg_local(1), 2.0, y, 1",
                                        "0, hp_arg_local(1), 2.0, y",
                                        "y, hp_arg_local(1), y, y",
                                        "y, 1, 2.0, y",
                                        "y, hp_arg_local(1), 2.0, *n",
                                        "y, hp_arg_local(1), 2.0, n"};
    test_need_program(compiler);
    const test_result right =
        compile(compiler, language,
                "*n ? hp_call(q, idle, r) : hp_call(q, scale, r, y, hp_arg_local(1), 2, hp_arg_result(n))", true);
    CHECK_STR_EQ(right.output, "");
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        test_context("%s", slips[i]);
        CHECK(compile(compiler, language, test_format("hp_call(q, scale, r, %s)", slips[i]), false).status);
    }
    CHECK_CONTAINS(compile(compiler, language, "hp_call(q, headless, r, y)", false).output,
                   "hpi_arguments_of_headless");
}

TEST(heads, let_gcc_check_a_launch)
{
    check_compiler("gcc", "c");
    check_compiler("g++", "c++");
}

TEST(heads, let_clang_check_a_launch)
{
    check_compiler("clang", "c");
    check_compiler("clang++", "c++");
}

TEST(heads, must_agree_with_the_definition)
{
    const char *folder = test_folder(), *cc = test_format("%s/bin/hipar-cc", test_prefix());
    for (int agrees = 0; agrees < 2; agrees++) {
        test_write_file(
            folder, "k.c",
            test_format("#include <hipar/hipar.h>\n#include <hipar/kernel.h>\n"
                        "HP_DECLARE_KERNEL(one, HP_RANGE(i), HP_OUT(%s, y));\n"
                        "HP_KERNEL(one, HP_RANGE(i), HP_OUT(float, y)) { y[i] = 1; }\n"
                        "static HP_KERNEL(two, HP_RANGE(i), HP_OUT(int, y)) { y[i] = 2; }\n"
                        "hp_status f(hp_queue *q, hp_buffer *y) { return hp_call(q, two, hp_elements(1), y); }\n",
                        agrees ? "float" : "double"));
        const test_result result = TEST_RUN(folder, cc, "-c", "k.c");
        test_context("%s", result.output);
        CHECK_EQ(result.status == 0, agrees);
        CHECK_CONTAINS(result.output, agrees           ? ""
                                      : TEST_HAVE_LINT ? "differ from those in its HP_DECLARE_KERNEL"
                                                       : "hpi_head_of_one");
    }
}
