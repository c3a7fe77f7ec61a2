/* hipar-cc with the GPU compilers. */
#include "cc.h"

/* As a program, it lists its own images. */
static const char source[] =
    "#ifdef HPI_IMAGE\n"
    "#include \"gpu only.h\"\n"
    "extern \"C\" __global__ void axpy(float *x) { x[0] = x[1] * x[2] + x[3]; }\n"
    "#else\n"
    "#include <stdio.h>\n"
    "int main(void)\n"
    "{\n"
    "    for (const hpi_image *i = HPI_MODULE->images; i < HPI_MODULE->images + HPI_MODULE->image_count; i++)\n"
    "        printf(\"%u %s %x %d\\n\", i->kind, i->target, *(const unsigned *)i->data, i->length > 500);\n"
    "}\n"
    "#endif\n";

static const char *folder_with(const char *gpu_header)
{
    if (!TEST_HAVE_AMD)
        SKIP("this build lacks hipcc");
    if (!TEST_HAVE_NVIDIA)
        SKIP("this build lacks nvcc");
    const char *folder = test_folder();
    test_write_file(folder, "k.c", source);
    test_write_file(folder, "gpu only.h", gpu_header);
    return folder;
}

TEST(cc_gpu, embeds_an_image_for_each_architecture)
{
    const char *folder = folder_with("");
    CHECK_RUN(folder, FOR_GPUS, "--amd-arch=gfx90a,gfx1030,gfx90a", "--nvidia-arch=sm_80,compute_80", "k.c");
    CHECK_RUN(folder, "cc", "k.o");
    CHECK_STR_EQ(CHECK_RUN(folder, "./a.out"),
                 "2 sm_80,compute_80 ba55ed50 1\n1 gfx90a 464c457f 1\n1 gfx1030 464c457f 1\n");
    CHECK_STR_EQ(listing(folder), "a.out\ngpu only.h\nk.c\nk.o\n");
}

TEST(cc_gpu, fused_multiply_add_is_one_setting)
{
    const char *folder = folder_with("");
    const char *fused = "fma\\.rn\\.f32|v_fmac?_f32";
    CHECK_RUN(folder, FOR_GPUS, "--nvidia-route=cuda", "--save-temps", "-g", "-O0", "k.c");
    CHECK_STR_EQ(listing(folder), "gpu only.h\nk.c\nk.fatbin\nk.gfx90a.hsaco\nk.gfx90a.s\nk.host.s\nk.o\nk.ptx\n");
    CHECK_STR_EQ(CHECK_RUN(folder, "grep", "-lE", fused, "k.ptx", "k.gfx90a.s"), "k.ptx\nk.gfx90a.s\n");
    CHECK_RUN(folder, "grep", "\\.loc", "k.ptx");
    CHECK_RUN(folder, FOR_GPUS, "--nvidia-route=cuda", "--save-temps", "-ffp-contract=off", "k.c");
    CHECK_EQ(TEST_RUN(folder, "grep", "-E", fused, "k.ptx", "k.gfx90a.s").status, 1);
}

TEST(cc_gpu, a_message_of_several_compilers_is_shown_once)
{
    const char *folder = folder_with("\n#warning shared\n");
    CHECK_EQ(occurrences(CHECK_RUN(folder, FOR_GPUS, "--nvidia-arch=sm_80,sm_90", "k.c"), "gpu only.h:2:"), 1);

    test_write_file(folder, "gpu only.h", "\n\n__device__ int y = undeclared;\n");
    const test_result only_gpus = TEST_RUN(folder, FOR_GPUS, "--jobs=2", "k.c");
    check_refused(only_gpus, "k.c does not compile for NVIDIA");
    CHECK_EQ(occurrences(only_gpus.output, "gpu only.h:3:"), 1);

    test_write_file(folder, "k.c", "\nint y = undeclared;\n");
    const test_result everywhere = TEST_RUN(folder, FOR_GPUS, "k.c");
    check_refused(everywhere, "k.c does not compile as C");
    CHECK_EQ(occurrences(everywhere.output, "k.c:2:"), 1);
}

TEST(cc_gpu, the_rule_for_make_has_headers_that_only_gpus_read)
{
    const char *folder = folder_with("");
    CHECK_RUN(folder, FOR_GPUS, "--targets=amd", "-MMD", "-MP", "-MF", "rule", "-MT", "goal", "k.c");
    const char *rule = CHECK_RUN(folder, "cat", "rule");
    CHECK_CONTAINS(rule, "goal: \\\n k.c", "gpu\\ only.h:\n", "hipar/abi.h");
    CHECK(!strstr(rule, "module.h") && !strstr(rule, "amd.h"));
}

/* hipcc and nvcc both hand their arguments to a shell. */
static void check_odd_text(const char *route)
{
    const char *folder = folder_with(""), *odd = "café, 'a' \"b\" $(touch ran) `touch ran` \\ #1";
    CHECK_RUN(folder, "mkdir", "-p", test_format("%s/include", odd));
    test_write_file(folder, test_format("%s/beside.h", odd), "\xef\xbb\xbf#define BESIDE 1\r\n");
    test_write_file(folder, test_format("%s/include/found.h", odd), "#define FOUND 1\r\n");
    const char *path = test_format("%s/noyau $x; é.a", odd);
    test_write_file(
        folder, path,
        "\xef\xbb\xbf#include \"beside.h\"\r\n#include <found.h>\r\n\r\n#define SUM \\\r\n ADD(BESIDE, FOUND)\r\n"
        "typedef T intact[SUM == 2 && sizeof TEXT == 21 ? 1 : -1];\r\n");
    CHECK_STR_EQ(CHECK_RUN(folder, "env", test_format("TMPDIR=%s/%s", folder, odd), FOR_GPUS, route, "-MMD", "-I",
                           test_format("%s/include", odd), "-DT=float", "-DADD(a, b)=((a) + (b))",
                           "-DTEXT=\"a, b; $(touch ran).a\"", path, "-o", test_format("%s/k.o", odd)),
                 "");
    CHECK_STR_EQ(listing(folder), test_format("%s\ngpu only.h\nk.c\n", odd));
    CHECK_STR_EQ(listing(test_format("%s/%s", folder, odd)), "beside.h\ninclude\nk.d\nk.o\nnoyau $x; é.a\n");
}

TEST(cc_gpu, odd_paths_and_macros_stay_text_with_nvcc)
{
    check_odd_text("--nvidia-route=cuda");
}

TEST(cc_gpu, odd_paths_and_macros_stay_text_with_hipcc)
{
    if (!TEST_HAVE_NVIDIA_HIP_HEADERS)
        SKIP("HIP's NVIDIA headers do not work with this CUDA");
    check_odd_text("--nvidia-route=hip");
}

/* It has no launch to report to. */
static const char own_kernel_that_asserts[] =
    "#include <hipar/kernel.h>\n"
    "HP_FUNCTION int checked(int i) { return hp_assert(i < 3) ? i : 0; }\n"
    "__global__ void own(int *out) { out[threadIdx.x] = checked(threadIdx.x); }\n";

TEST(cc_gpu, an_assertion_in_a_programs_own_amd_kernel_traps)
{
    if (!TEST_HAVE_AMD)
        SKIP("hipar was built without AMD's tools");
    test_need_program("hipcc");
    const char *folder = test_folder();
    test_write_file(folder, "own.hip", own_kernel_that_asserts);
    CHECK_RUN(folder, "env", "HIP_PLATFORM=amd", "hipcc", "-std=c++17", "-O2", "--offload-arch=gfx90a",
              "--cuda-device-only", "-S", test_format("-I%s/include", test_prefix()), "-x", "hip", "own.hip", "-o",
              "own.s");
    CHECK_CONTAINS(CHECK_RUN(folder, "cat", "own.s"), "s_trap", test_format("%#x", HPI_LAUNCH_TAG));
}

TEST(cc_gpu, an_assertion_in_a_programs_own_nvidia_kernel_does_not_build)
{
    test_need_program("nvcc");
    const char *folder = test_folder();
    test_write_file(folder, "own.cu", own_kernel_that_asserts);
    const test_result result =
        TEST_RUN(folder, "nvcc", "-std=c++17", "-cubin", test_format("-I%s/include", test_prefix()), "own.cu");
    CHECK_CONTAINS(result.output, "hp_assert_and_hp_printf_work_only_in_an_HP_KERNEL");
    CHECK(result.status != 0);
}
