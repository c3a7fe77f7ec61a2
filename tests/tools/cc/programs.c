/* Kernels that hipar-cc builds with each C compiler, in programs and libraries as users link them. */
#include "programs.h"

static void check_with(const char *compiler, const char *kernel, const char *expected)
{
    test_need_program(compiler);
    const char *folder = project(kernel, PRINT_K(64));
    CHECK_STR_EQ(CHECK_RUN(folder, FOR_HOST, "--cc", compiler, "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "k.c"),
                 "");
    CHECK_RUN(folder, "cc", "main.c", "k.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), expected);
}

#define TEST_WITH_EACH_COMPILER(name, kernel, expected) \
    TEST(cc_gcc, name) \
    { \
        check_with("gcc", kernel, expected); \
    } \
    TEST(cc_clang, name) \
    { \
        check_with("clang", kernel, expected); \
    }

TEST_WITH_EACH_COMPILER(a_phases_end_orders_memory_of_every_type,
                        KERNELS "HP_KERNEL(k, HP_GROUP(g, 64), HP_OUT(int, out))\n{\n"
                                "    hp_local float tile[128];\n"
                                "    hp_for_each(g, i, 64) ((uint64_t *)tile)[i] = 0x4000000040000000;\n"
                                "    hp_for_each(g, i, 128) out[i] = (int)tile[127 - i];\n}\n",
                        "2")

TEST_WITH_EACH_COMPILER(frames_may_be_larger_than_a_threads_stack,
                        KERNELS "HP_KERNEL(k, HP_GROUP(g, 32), HP_OUT(int, out))\n{\n"
                                "    hp_local int wide[10 << 20];\n"
                                "    hp_for_each(g, i, 10 << 20) wide[i] = i;\n"
                                "    hp_once(g) out[hp_group_id(g, 0)] = wide[wide[7 + hp_group_id(g, 0)] << 20];\n}\n",
                        "7340032")

TEST_WITH_EACH_COMPILER(several_reductions_get_no_warning,
                        KERNELS "HP_KERNEL(two, HP_RANGE(i), HP_REDUCE(hp_sum, int, s), HP_REDUCE(hp_max, float, m))\n"
                                "{ hp_part(s) += 1; hp_part(m) = hp_max(hp_part(m), hp_min(i, hp_abs(3))); }\n"
                                "HP_KERNEL(k, HP_RANGE(i), HP_REDUCE(hp_sum, int, s)) { hp_part(s) += 1; }\n",
                        "64")

TEST_WITH_EACH_COMPILER(items_that_fill_halves_of_an_array_get_no_warning,
                        KERNELS "HP_KERNEL(k, HP_GROUP(g, 32), HP_COVERS(64), HP_OUT(int, out))\n{\n"
                                "    hp_local int top[16][16], bottom[16][16], both[16][16];\n"
                                "    hp_for_items(g, it) if (it.x < 16) {\n"
                                "        for (int y = 0; y < 8; y++) both[y][it.x] = out[y + it.x] * 0 + 1;\n"
                                "        for (int y = 0; y < 16; y++) top[y][it.x] = y + it.x;\n"
                                "    } else {\n"
                                "        for (int y = 8; y < 16; y++) both[y][it.x - 16] = 2;\n"
                                "        for (int y = 0; y < 16; y++) bottom[y][it.x - 16] = it.x;\n"
                                "    }\n"
                                "    hp_for_each_2d(g, x, y, 16, 16)\n"
                                "        out[y * 16 + x] = top[x][y] + bottom[x][15 - y] + both[15 - x][y];\n}\n",
                        "33")

TEST(cc, refuses_a_frame_that_no_stack_could_hold)
{
    const char *folder = project(KERNELS "HP_KERNEL(k, HP_GROUP(g), HP_OUT(int, out))\n{\n"
                                         "    hp_local int wide[300 << 20];\n"
                                         "    hp_for_each(g, i, *out) wide[i] = i;\n"
                                         "    hp_once(g) *out = wide[out[1]];\n}\n",
                                 "");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c"), "k.c:2");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c"), "take 1200 MiB, and the limit is 1024");
}

TEST(cc, nested_maths_grows_with_its_depth)
{
    const char *horner = "x";
    for (int depth = 0; depth < 60; depth++)
        horner = test_format(depth % 3 ? depth % 3 == 1 ? "hp_max(hp_abs(%s), 0)" : "hp_pow(hp_sqrt(%s), 2)"
                                       : "hp_fma(%s, 0, x)",
                             horner);
    const char *folder = project(
        test_format(KERNELS "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { const double x = 4; out[i] = (int)%s; }\n",
                    horner),
        PRINT_K(1));
    CHECK_RUN(folder, HIPAR_CC, "-c", TEST_HAVE_CHECK ? "--targets=check" : "--targets=host", "k.c");
    CHECK_RUN(folder, "cc", "main.c", "k.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "4");
}

#define ANSWERING_KERNEL "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = ANSWER; }\n"

static void make_library(const char *folder, const char *name, int answer)
{
    test_write_file(
        folder, "api.c",
        "#include \"launch.h\"\nHP_DECLARE_KERNEL(k);\nint NAME(void) { return first_result(&k, 1000); }\n");
    CHECK_RUN(folder, FOR_HOST, test_format("-DANSWER=%d", answer), "k.c");
    CHECK_RUN(folder, "cc", "-shared", "-fPIC", test_format("-DNAME=%s", name), "api.c", "k.o", "-o",
              test_format("lib%s.so", name), LINK_HIPAR);
}

TEST(cc, two_libraries_each_run_their_own_kernel_of_one_name)
{
    const char *folder = project(KERNELS ANSWERING_KERNEL,
                                 "int one(void), two(void);\nHP_DECLARE_KERNEL(k);\n"
                                 "int main(void) { printf(\"%d %d %d\", one(), two(), first_result(&k, 1)); }\n");
    make_library(folder, "one", 1);
    make_library(folder, "two", 2);
    static const char *const models[][2] = {{"-fPIE", "-pie"}, {"-fno-pic", "-no-pie"}, {"-fPIC", "-pie"}};
    for (int i = 0; i < 3; i++) {
        CHECK_STR_EQ(CHECK_RUN(folder, "cc", models[i][0], models[i][1], "main.c", "-L.", "-Wl,-rpath,$ORIGIN", "-lone",
                               "-ltwo", LINK_HIPAR),
                     "");
        CHECK_STR_EQ(run_program(folder), "1 2 1");
    }
}

TEST(cc, a_static_kernel_is_private_to_its_file)
{
    const char *folder = project(KERNELS "#include \"launch.h\"\nstatic " ANSWERING_KERNEL
                                         "int NAME(void) { return first_result(&k, 1); }\n",
                                 "int one(void), two(void);\nint main(void) { printf(\"%d %d\", one(), two()); }\n");
    CHECK_RUN(folder, HIPAR_CC, "-c", "-Wall", "-Werror", "-DANSWER=1", "-DNAME=one", "k.c", "-o", "one.o");
    CHECK_RUN(folder, FOR_HOST, "-DANSWER=2", "-DNAME=two", "k.c", "-o", "two.o");
    CHECK_RUN(folder, "cc", "main.c", "one.o", "two.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "1 2");
    if (TEST_HAVE_CHECK) {
        CHECK_RUN(folder, HIPAR_CC, "-c", "--targets=check", "-DANSWER=2", "-DNAME=two", "k.c", "-o", "two.o");
        CHECK_RUN(folder, "cc", "main.c", "one.o", "two.o", LINK_HIPAR);
        CHECK_STR_EQ(CHECK_RUN(folder, "env", "HIPAR_DEVICE=check", "./a.out"), "1 2");
    }
}

TEST(cc, a_plugin_that_uses_hipar_can_be_unloaded)
{
    const char *folder = project(KERNELS ANSWERING_KERNEL, "");
    make_library(folder, "one", 1);
    test_write_file(folder, "main.c",
                    "#include <dlfcn.h>\n#include <stdio.h>\n#include <unistd.h>\nint main(void)\n{\n"
                    "    for (int turn = 0; turn < 3; turn++) {\n"
                    "        void *plugin = dlopen(\"./libone.so\", RTLD_NOW);\n"
                    "        printf(\"%d\", ((int (*)(void))dlsym(plugin, \"one\"))());\n"
                    "        dlclose(plugin);\n"
                    "        usleep(20000);\n    }\n}\n");
    CHECK_RUN(folder, "cc", "main.c", "-ldl");
    CHECK_STR_EQ(run_program(folder), "111");
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "HIPAR_PROFILE=1", "./a.out"), "111");
}

TEST(cc, a_program_built_with_fast_maths_changes_no_kernel)
{
    const char *folder = project(
        KERNELS "HP_KERNEL(k, HP_RANGE(i), HP_OUT(int, out)) { out[i] = (i + FLT_MIN) / 4 > 0; }\n",
        "#include <hipar/shared.h>\nHP_DECLARE_KERNEL(k);\nvolatile double none = NAN;\n"
        "int main(void) { printf(\"%d %d %d\", first_result(&k, 1000), hp_isnan(none), hp_isfinite(none)); }\n");
    CHECK_RUN(folder, FOR_HOST, "k.c");
    CHECK_RUN(folder, "cc", "-O2", "-ffast-math", "main.c", "k.o", LINK_HIPAR);
    CHECK_STR_EQ(run_program(folder), "1 1 0");
}

TEST(cc, the_default_device_is_not_the_cpu_where_a_gpu_cannot_be_used)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("hipar was built without NVIDIA's plugin");
    const char *folder = test_folder(), *info = test_format("%s/bin/hipar-info", test_prefix());
    test_write_file(folder, "hipar-nvidia.so", "damaged");
    test_write_file(folder, "hipar-amd.so", "damaged");
    test_write_file(folder, "driver.c",
                    "#include <stdlib.h>\nint cuInit(unsigned flags) { return 0; }\n"
                    "int cuDeviceGetCount(int *count) { *count = atoi(getenv(\"GPUS\")); return 0; }\n");
    CHECK_RUN(folder, "cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1");
#define WITH_DRIVER "env", "-u", "HIPAR_DEVICE", "HIPAR_PLUGIN_PATH=.", "LD_LIBRARY_PATH=.", "HIP_VISIBLE_DEVICES=-1"
    const test_result result = TEST_RUN(folder, WITH_DRIVER, "GPUS=1", info);
    CHECK_CONTAINS(result.output, "has an NVIDIA GPU, but hipar cannot use it: cannot load", "set HIPAR_DEVICE=host");
    CHECK_EQ(result.status, 1);
    CHECK_CONTAINS(CHECK_RUN(folder, WITH_DRIVER, "GPUS=1", "HIPAR_DEVICE=host", info), "host (default)");
    CHECK_CONTAINS(CHECK_RUN(folder, WITH_DRIVER, "GPUS=0", info), "host (default)");
}
