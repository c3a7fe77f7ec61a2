/* Kernels past a limit of the language do not compile, and the message says why. */
#include "test.h"

static void check_refused(const char *targets, const char *source, const char *reason)
{
    const char *folder = test_folder();
    test_write_file(folder, "kernel.c", test_format("#include <hipar/kernel.h>\n%s\n", source));
    const test_result result = TEST_RUN(folder, test_format("%s/bin/hipar-cc", test_prefix()), "-c", "-O0", "--no-lint",
                                        test_format("--targets=%s", targets), "kernel.c");
    test_context("%s", source);
    CHECK_CONTAINS(result.output, "kernel.c:2", reason);
    CHECK_EQ(result.status, 1);
}

TEST(refusals, of_shapes)
{
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g, 64, 64, 64)) {}", "1 to 1024 items");
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g, 1, 1, 65)) {}", "at most 64 along z");
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g, 4, 0)) {}", "1 to 1024 items");
    check_refused("host", "HP_KERNEL(k, HP_RANGE(i), HP_COVERS(4)) {}", "HP_COVERS needs HP_GROUP");
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g, 96)) { hp_for_teams(g, team, 48, i, 2) {} }", "power of two");
}

TEST(refusals, of_results)
{
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g), HP_INCLUSIVE_SCAN(hp_sum, int, a)) {}", "needs HP_RANGE");
    check_refused("host", "HP_KERNEL(k, HP_RANGE(i), HP_INCLUSIVE_SCAN(hp_sum, int, a), HP_REDUCE(hp_sum, int, b)) {}",
                  "beside HP_REDUCE");
    check_refused("host", "HP_KERNEL(k, HP_GROUP(g), HP_SELECT(int, a, n)) {}", "HP_RANGE");
    check_refused("host", "HP_KERNEL(k, HP_RANGE(i), HP_REDUCE_ARRAY(own, int, a)) {}", "takes a built-in operator");
    check_refused("host", "HP_KERNEL(k, HP_SEGMENTS(s, int), HP_REDUCE(hp_sum, int, a)) {}", "HP_SEGMENT_REDUCE");
    check_refused("host",
                  "HP_FUNCTION int own(int a, int b) { return a ^ b; } "
                  "HP_KERNEL(k, HP_RANGE(i), HP_REDUCE(own, int, a)) {}",
                  "own");
}

TEST(refusals, of_ordered_axes)
{
    check_refused("host", "HP_KERNEL(k, HP_RANGE(x, y), HP_UPWARDS(x), HP_DOWNWARDS(y)) {}", "orders one axis");
    check_refused("host", "HP_KERNEL(k, HP_RANGE(x), HP_UPWARDS(x), HP_REDUCE(hp_sum, int, a)) {}",
                  "beside a reduction");
}

TEST(refusals, of_arguments)
{
    check_refused("host", "typedef struct { char c[5000]; } big; HP_KERNEL(k, HP_RANGE(i), HP_VALUE(big, b)) {}",
                  "3992 bytes");
}

TEST(refusals, of_a_shape_that_a_function_does_not_take)
{
    if (!TEST_HAVE_CHECK)
        SKIP("the check device was not built");
    check_refused(
        "check",
        "HP_FUNCTION void f(hp_group g) { hp_require_shape(g, 8, 4); } HP_KERNEL(k, HP_GROUP(g, 32)) { f(g); }",
        "another shape");
}
