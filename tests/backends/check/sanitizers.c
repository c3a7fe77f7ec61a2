/* The check device uses ThreadSanitizer's instrumentation. It must neither upset nor silence a program's own sanitizer.
 */
#include "support.h"

/* Old sanitizers fail at start-up where addresses are randomised more widely than they expect. */
#define RUN_SANITIZED(folder, ...) TEST_RUN(folder, "env", "HIPAR_DEVICE=check", "setarch", "-R", __VA_ARGS__)

static void check_beside(const char *compiler, const char *cxx, const char *sanitizer, const char *its_report)
{
    const char *folder = test_folder(), *prefix = test_prefix(), *flag = test_format("-fsanitize=%s", sanitizer);
    if (!LINKS_PLAINLY)
        SKIP("needs a shared libhipar that has no sanitizer of its own");
    test_need_program(cxx);
    test_write_file(folder, "empty.c", "int main(void) { return 0; }\n");
    if (TEST_RUN(folder, compiler, flag, "empty.c").status != 0 || RUN_SANITIZED(folder, "./a.out").status != 0)
        SKIP("%s %s does not work here", compiler, flag);

    test_write_file(folder, "kernels.c",
                    "#include <hipar/kernel.h>\n"
                    "HP_KERNEL(reverse, HP_GROUP(g), HP_INOUT(int, values), HP_VALUE(int, cleared))\n"
                    "{\n"
                    "    hp_local int tile[300];\n"
                    "    hp_for_each(g, i, cleared) tile[i] = 0;\n"
                    "    hp_for_each(g, i, 300) tile[i] += values[i];\n"
                    "    hp_for_each(g, i, 300) values[i] = tile[299 - i];\n"
                    "}\n");
    CHECK_RUN(folder, test_format("%s/bin/hipar-cc", prefix), test_format("--cc=%s", compiler),
              test_format("--cxx=%s", cxx), "--targets=host,check", "--no-lint", "-O1", flag, "-c", "kernels.c");
    CHECK_RUN(folder, compiler, flag, "-pthread", test_format("-I%s/include", prefix),
              test_format("%s/lib/test-check/sanitized.c", prefix), "kernels.o", test_format("-L%s/lib", prefix),
              test_format("-Wl,-rpath,%s/lib", prefix), "-lhipar", "-lm");

    const char *report = "kernels.c:6: reverse: unwritten memory: item 299 of group 0 reads element 299 of local "
                         "'tile', which nothing has written\n";
    const char *expected = test_format("%s%sfirst values: 299 299\n", report, report);
    const test_result clean = RUN_SANITIZED(folder, "./a.out"), faulty = RUN_SANITIZED(folder, "./a.out", sanitizer);
    CHECK_STR_EQ(clean.output, expected);
    CHECK_EQ(clean.status, 0);
    CHECK_CONTAINS(faulty.output, expected, its_report);
    CHECK(faulty.status != 0);
}

TEST(sanitizers, address_with_gcc)
{
    check_beside("gcc", "g++", "address", "AddressSanitizer: heap-buffer-overflow");
}

TEST(sanitizers, thread_with_gcc)
{
    check_beside("gcc", "g++", "thread", "ThreadSanitizer: data race");
}

TEST(sanitizers, address_with_clang)
{
    check_beside("clang", "clang++", "address", "AddressSanitizer: heap-buffer-overflow");
}

TEST(sanitizers, thread_with_clang)
{
    check_beside("clang", "clang++", "thread", "ThreadSanitizer: data race");
}
