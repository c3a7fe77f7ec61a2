/* What AMD's assembly holds. HIPAR_TEST_PROCESSOR names another processor than gfx90a. */
#include "cc.h"

#include <stdlib.h>

static const char *processor(void)
{
    const char *named = getenv("HIPAR_TEST_PROCESSOR");
    return named ? named : "gfx90a";
}

static const char *assembly_of(const char *source, const char *option)
{
    if (!TEST_HAVE_AMD)
        SKIP("this build has no compiler for AMD");
    const char *folder = test_folder();
    test_write_file(folder, "k.c", test_format("#include <hipar/kernel.h>\n%s", source));
    CHECK_RUN(folder, FOR_HOST, "--targets=amd", test_format("--amd-arch=%s", processor()), "--save-temps", "-O0",
              option, "k.c");
    return CHECK_RUN(folder, "cat", test_format("k.%s.s", processor()));
}

static int instructions_in(const char *assembly)
{
    return occurrences(assembly, "\n\tv_") + occurrences(assembly, "\n\ts_") + occurrences(assembly, "\n\tds_") +
           occurrences(assembly, "\n\tglobal_");
}

static void check_no_scratch(const char *assembly)
{
    CHECK(occurrences(assembly, "; ScratchSize: ") > 0);
    CHECK_EQ(occurrences(assembly, "; ScratchSize: 0\n"), occurrences(assembly, "; ScratchSize: "));
}

static const char pencils[] = "HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(double, x))\n"
                              "{\n"
                              "    hp_local double shared[64];\n"
                              "    hp_private(g, double[N], a);\n"
                              "    hp_private(g, double[N], b);\n"
                              "    hp_for_items(g, it)\n"
                              "        HP_UNROLL for (int i = 0; i < N; i++)\n"
                              "            hp_mine(a)[i] = x[i * 64 + it.x], hp_mine(b)[i] = 0;\n"
                              "    HP_UNROLL for (int i = 0; i < N; i++) {\n"
                              "        hp_for_items(g, it) shared[it.x] = hp_mine(a)[i];\n"
                              "        hp_for_items(g, it)\n"
                              "            HP_UNROLL for (int j = 0; j < N; j++)\n"
                              "                hp_mine(b)[j] += shared[(it.x + j) % 64] * hp_mine(a)[j];\n"
                              "    }\n"
                              "    hp_for_items(g, it)\n"
                              "        HP_UNROLL for (int i = 0; i < N; i++) x[i * 64 + it.x] = hp_mine(b)[i];\n"
                              "}\n";

TEST(amd_code, private_arrays_stay_in_registers_with_no_check)
{
    static const int lengths[] = {7, 16, 24, 32};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const int n = lengths[i];
        test_context("length %d", n);
        const char *assembly = assembly_of(pencils, test_format("-DN=%d", n));
        check_no_scratch(assembly);
        CHECK(!strstr(assembly, "s_swappc"));
        CHECK(instructions_in(assembly) <= 4 * n * n + 150);
    }
}

TEST(amd_code, a_check_that_can_fail_is_a_call)
{
    const char *assembly =
        assembly_of("HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(int, x))\n"
                    "{\n"
                    "    hp_for_items(g, it)\n"
                    "        HP_UNROLL for (int i = 0; i < 8; i++) hp_assert(x[i * 64 + it.x] > 0);\n"
                    "}\n",
                    "-w");
    check_no_scratch(assembly);
    CHECK_EQ(occurrences(assembly, "s_swappc"), 8);
    CHECK_EQ(occurrences(assembly, "_atomic_swap"), 1);
}

static const char *assembly_of_atomics(const char *type, const char *statements)
{
    return assembly_of(
        test_format("HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(%s, x)) { hp_for_items(g, it) { %s } }", type, statements),
        "-w");
}

TEST(amd_code, the_system_scope_uses_only_what_pcie_carries)
{
    const char *assembly = assembly_of_atomics(
        "int", "hp_atomic_or(x, it.x, HP_SCOPE_SYSTEM); hp_atomic_and(x + 1, it.x, HP_SCOPE_SYSTEM);"
               "hp_atomic_xor(x + 2, it.x, HP_SCOPE_SYSTEM); hp_atomic_min(x + 3, it.x, HP_SCOPE_SYSTEM);"
               "hp_atomic_max(x + 4, it.x, HP_SCOPE_SYSTEM); hp_atomic_add((float *)x + 5, 1, HP_SCOPE_SYSTEM);");
    CHECK(occurrences(assembly, "global_atomic_cmpswap") >= 6);
    CHECK_EQ(occurrences(assembly, "global_atomic_"),
             occurrences(assembly, "global_atomic_cmpswap") + occurrences(assembly, "global_atomic_swap"));
}

TEST(amd_code, the_device_scope_has_the_instruction_where_the_launch_vouches)
{
    const char *vouched = test_format("%#x", HPI_LAUNCH_TAG + HPI_WRITES_OWN_MEMORY);
    CHECK_CONTAINS(assembly_of_atomics("int", "hp_atomic_xor(x + it.x, 1);"), vouched, "global_atomic_xor",
                   "global_atomic_cmpswap");
    CHECK_CONTAINS(assembly_of_atomics("float", "hp_atomic_add(x + it.x, 1);"), vouched, "global_atomic_add_f32",
                   "global_atomic_cmpswap");
    if (strncmp(processor(), "gfx9", 4) == 0)
        CHECK_CONTAINS(assembly_of_atomics("double", "hp_atomic_add(x + it.x, 1);"), vouched, "global_atomic_add_f64",
                       "global_atomic_cmpswap");
}
