/* What AMD's assembly holds, and NVIDIA's where the same can go wrong. HIPAR_TEST_PROCESSOR names another processor
 * than gfx90a. */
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

TEST(amd_code, products_use_the_matrix_units)
{
    const char *assembly =
        assembly_of("#define PRODUCT(name, T) HP_KERNEL(name, HP_GROUP(g, 64), HP_OUT(T, c), HP_IN(T, a)) \\\n"
                    "    { hp_matrix_multiply(g, hp_packed(c, 16, 16), hp_packed(a, 16, 16), hp_packed(a, 16, 16)); }\n"
                    "PRODUCT(in_float, float) PRODUCT(in_double, double)\n",
                    "-w");
    const bool has_units = strncmp(processor(), "gfx9", 4) == 0 && strcmp(processor(), "gfx90a") >= 0;
    CHECK_EQ(strstr(assembly, "v_mfma_f32_16x16x4") != NULL, has_units);
    CHECK_EQ(strstr(assembly, "v_mfma_f64_16x16x4") != NULL, has_units);
}

/* clang-format off */
static const struct {
    const char *type, *call;
} acquires[] = {
    {"int", "load(flag, HP_ACQUIRE)"},
    {"int", "exchange(flag, 1, HP_ACQUIRE)"},
    {"double", "add(flag, 1, HP_ACQUIRE)"},
    {"int", "load(flag, HP_SEQ_CST)"},
    {"double", "load(flag, HP_ACQUIRE | HP_SCOPE_SYSTEM)"},
    {"int", "await(flag, 0, HP_ACQUIRE)"},
    {"float", "exchange(flag, 1, HP_SEQ_CST)"},
    {"int", "compare_exchange(flag, 0, 1, HP_ACQUIRE)"},
    {"int", "compare_exchange(flag, 5, 1, HP_ACQUIRE)"}, /* of which the kernel goes on where it fails */
    {"double", "compare_exchange(flag, 0, 1, HP_ACQ_REL)"},
    {"int", "add(flag, 1, HP_ACQ_REL)"},
    {"int", "add(flag, 1, HP_ACQUIRE | HP_SCOPE_GROUP)"},
    {"int64_t", "add(flag, 1, HP_SEQ_CST | HP_SCOPE_SYSTEM)"},
    {"float", "add(flag, 1, HP_ACQUIRE)"},
    {"unsigned", "and(flag, 1, HP_ACQUIRE)"},
    {"uint64_t", "or(flag, 1, HP_ACQUIRE)"},
    {"int", "xor(flag, 1, HP_ACQUIRE)"},
    {"int", "min(flag, 1, HP_ACQUIRE)"},
    {"int64_t", "max(flag, 1, HP_ACQUIRE)"},
    {"float", "min(flag, 1, HP_ACQUIRE)"},
    {"double", "max(flag, 1, HP_ACQUIRE)"},
    {"double", "nanmin(flag, 1, HP_ACQUIRE)"},
    {"float", "nanmax(flag, 1, HP_ACQUIRE)"},
};
/* clang-format on */
/* A loop nest has several entry points, and so is slow to compile. */
enum { ACQUIRES = sizeof acquires / sizeof *acquires, IN_NESTS = 3 };

/* Each read has an offset that nothing else has: 3108 bytes in an array that the kernel never stores to, and 3508 in
 * one that it reads before the acquire too. */
static const char *acquiring_kernels(int count, const char *head, const char *scope)
{
    const char *source = "";
    for (int i = 0; i < count; i++)
        source = test_format("%sHP_KERNEL(k%d, %s, HP_INOUT(%s, flag), HP_INOUT(int, theirs), HP_INOUT(int, ours))\n"
                             "{ %s { const int old = ours[877];\n"
                             "       if (hp_atomic_%s == 0) ours[0] = theirs[777] * ours[877] + old; } }\n",
                             source, i, head, acquires[i].type, scope, acquires[i].call);
    return source;
}

static char *between(const char *text, const char *start, const char *end)
{
    const char *from = strstr(text, start), *to = from ? strstr(from, end) : NULL;
    CHECK(to);
    return test_format("%.*s", (int)(to - from), from);
}

static void check_amd_acquires(int count, const char *head, const char *scope)
{
    const char *assembly = assembly_of(acquiring_kernels(count, head, scope), "-w");
    for (int i = 0; i < count; i++) {
        test_context("hp_atomic_%s on %s, in %s", acquires[i].call, acquires[i].type, head);
        const char *code = between(assembly, test_format("\nhpi_entry_k%d:", i), "\n.Lfunc_end");
        /* A scalar load has its offset in hexadecimal. */
        CHECK(!strstr(code, ", 0xc24\n"));
        CHECK(occurrences(code, "offset:3108") > 0);
        CHECK(occurrences(code, "offset:3508") >= occurrences(code, "offset:3108"));
        CHECK(occurrences(code, "offset:3508") + occurrences(code, ", 0xdb4\n") > occurrences(code, "offset:3108"));
        if (!strstr(acquires[i].call, "HP_SCOPE_GROUP")) {
            const char *cleared = strstr(code, strstr(code, "buffer_wbinvl1") ? "buffer_wbinvl1" : "_inv");
            CHECK(cleared && cleared < strstr(code, "offset:3108") && strstr(cleared, "offset:3508"));
        }
    }
}

TEST(amd_code, reads_after_an_acquire_pass_the_scalar_cache_by)
{
    check_amd_acquires(ACQUIRES, "HP_GROUP(g, 64)", "hp_once(g)");
    check_amd_acquires(IN_NESTS, "HP_RANGE(i)", "");
}

TEST(amd_code, reads_with_no_acquire_still_take_the_scalar_cache)
{
    CHECK_CONTAINS(assembly_of("HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(int, count), HP_INOUT(int, x))\n"
                               "{ hp_for_items(g, it) hp_atomic_add(count + it.x, x[777]); }\n",
                               "-w"),
                   ", 0xc24\n");
}

TEST(nvidia_code, keeps_reads_below_an_acquire_and_writes_above_a_release)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("this build has no compiler for NVIDIA");
    const char *folder = test_folder();
    test_write_file(folder, "k.c",
                    test_format("#include <hipar/kernel.h>\n%s"
                                "HP_KERNEL(give, HP_RANGE(i), HP_INOUT(int, flag), HP_INOUT(int, ours))\n"
                                "{ ours[777] = 1; if (hp_atomic_add(flag, 1, HP_ACQ_REL)) {} ours[777] = 2; }\n",
                                acquiring_kernels(IN_NESTS, "HP_RANGE(i)", "")));
    CHECK_RUN(folder, FOR_HOST, "--targets=nvidia", "--nvidia-arch=compute_80", "--save-temps", "-O0", "k.c");
    const char *ptx = CHECK_RUN(folder, "cat", "k.ptx");
    /* The bytes are those of a fault's text. */
    CHECK_EQ(occurrences(ptx, "ld.global.nc"), occurrences(ptx, "ld.global.nc.u8"));
    for (int i = 0; i < IN_NESTS; i++) {
        test_context("hp_atomic_%s on %s", acquires[i].call, acquires[i].type);
        const char *code = between(ptx, test_format(" hpi_entry_k%d(", i), "\n}\n"), *fence = strstr(code, "membar");
        CHECK(fence && fence < strstr(code, "+3108]"));
        CHECK(occurrences(code, "+3508]") > occurrences(code, "+3108]") && strstr(fence, "+3508]"));
    }
    test_context("a release");
    const char *code = between(ptx, " hpi_entry_give(", "\n}\n"), *store = strstr(code, "+3108]");
    /* The report of a fault has a fence too, of the system's scope. */
    CHECK(store && store < strstr(code, "membar.gl"));
}

TEST(nvidia_code, moves_halves_in_vectors_and_is_rough_only_where_asked)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("this build has no compiler for NVIDIA");
    const char *folder = test_folder();
    test_write_file(
        folder, "k.c",
        "#include <hipar/kernel.h>\n"
        "HP_KERNEL(scale, HP_RANGE(i), HP_OUT(hp_half, y), HP_IN(hp_half, x))\n"
        "{ y[i] = hp_half_of(3 * hp_float_of(x[i])); }\n"
        "HP_KERNEL(plane, HP_RANGE(i, j), HP_OUT_ARRAY(hp_bfloat16, y), HP_IN_ARRAY(hp_half, x))\n"
        "{ hp_at(y, i, j) = hp_bfloat16_of(hp_float_of(hp_at(x, i, j))); }\n"
        "HP_KERNEL(rough, HP_RANGE(i), HP_QUICK_MATHS, HP_INOUT(float, x)) { x[i] = expf(x[i]) / x[i] + x[i]; }\n");
    CHECK_RUN(folder, FOR_HOST, "--targets=nvidia", "--nvidia-arch=compute_80", "--save-temps", "-O0", "k.c");
    const char *exact = CHECK_RUN(folder, "cat", "k.ptx"), *quick = CHECK_RUN(folder, "cat", "k.quick.ptx");
    CHECK_CONTAINS(between(exact, " hpi_entry3_scale(", "\n}\n"), "ld.global.v4.u32", "st.global.v4.u32",
                   "cvt.rn.f16.f32");
    CHECK_CONTAINS(between(exact, " hpi_entry3_plane(", "\n}\n"), "ld.global.v4.u32", "st.global.v4.u32",
                   "cvt.f32.f16");
    CHECK(strstr(exact, "div.rn.f32") && !strstr(exact, "div.approx"));
    CHECK_CONTAINS(quick, "div.approx.ftz.f32", "ex2.approx.ftz.f32", "add.f32");
    CHECK(!strstr(quick, "div.rn") && !strstr(quick, "cvt.rn.f16"));
}
