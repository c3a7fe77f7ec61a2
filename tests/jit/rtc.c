/* hipRTC and NVRTC with no card, through hipar-cc, which shares the library's code for them. */
#include "fixtures.h"

#include <unistd.h>

#define WITH_RTC test_format("%s/bin/hipar-cc", test_prefix()), "-c", "-O0", "--no-lint", "--rtc", "--save-temps"

/* Each line also holds for the C compiler, with the real headers. */
static const char source[] =
    "#include <hipar/kernel.h>\n"
    "#include <inttypes.h>\n#include <stdalign.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include \"beside.h\"\n"
    "static_assert(sizeof(int_fast16_t) == 8 && INT64_MAX == LONG_MAX && SIZE_MAX == (size_t)-1, \"\");\n"
    "static_assert(offsetof(hp_shape, ny) == 8 && UINT64_C(1) << 40 > UINT32_MAX && INT_MIN < 0, \"\");\n"
    "HP_KERNEL(waves, HP_RANGE(i), HP_INOUT(float, x), HP_REDUCE(hp_min, float, least))\n"
    "{\n"
    "    const long *same = &i;\n"
    "    x[i] = x[i] < FLT_MAX ? hp_sin(x[i] * (float)M_PI) : x[i] < INFINITY ? NAN : BESIDE;\n"
    "    hp_part(least) = hp_min(hp_part(least), x[i]);\n"
    "    if (*same == 7) hp_printf(\"%\" PRId64, i);\n"
    "}\n";

static const char *folder_with(bool have_vendor, const char *header)
{
    if (!have_vendor)
        SKIP("this build lacks that vendor's toolchain");
    const char *folder = test_folder();
    test_write_file(folder, "k.c", source);
    test_write_file(folder, "beside.h", header);
    return folder;
}

static void check_vendor(bool have_vendor, const char *target, const char *architecture, const char *image)
{
    const char *folder = folder_with(have_vendor, "\xef\xbb\xbf#define BESIDE 1\r\n");
    CHECK_STR_EQ(CHECK_RUN(folder, WITH_RTC, "-DT=float", "-DN=4", "-DK=2", "-DX=1", target, architecture, "k.c"), "");
    CHECK_CONTAINS(CHECK_RUN(folder, "readelf", "--wide", "--symbols", image), "hpi_entry_waves",
                   "hpi_signature_waves");

    test_write_file(folder, "beside.h", "#define BESIDE 1\n#ifdef __cplusplus\n#error only here\n#endif\n");
    const test_result result = TEST_RUN(folder, WITH_RTC, target, architecture, "k.c");
    CHECK_CONTAINS(result.output, "beside.h:3", "only here");
    CHECK_EQ(result.status, 1);
}

TEST(rtc, hiprtc_compiles_the_language)
{
    check_vendor(TEST_HAVE_AMD, "--targets=amd", "--amd-arch=gfx90a", "k.gfx90a.hsaco");
}

TEST(rtc, a_processor_that_hiprtc_does_not_know_is_refused)
{
    const char *folder = folder_with(TEST_HAVE_AMD, "#define BESIDE 1\n");
    test_result result = TEST_RUN(folder, WITH_RTC, "--targets=amd", "--amd-arch=gfx90a,gfx9990", "k.c");
    CHECK_CONTAINS(result.output, "gfx9990 needs the hipRTC of a later ROCm", "HIPAR_HIPRTC");
    CHECK_EQ(result.status, 1);
    /* Which of these holds depends on the hipRTC that is installed. */
    result = TEST_RUN(folder, WITH_RTC, "--targets=amd", "--amd-arch=gfx942", "k.c");
    CHECK(result.status == 0 || (result.status == 1 && strstr(result.output, "ROCm 6.0 or later")));
}

TEST(rtc, a_card_that_hiprtc_does_not_know_gives_a_status_at_run_time)
{
    const char *folder = folder_with(TEST_HAVE_AMD, "#define BESIDE 1\n"),
               *fake = test_format("%s/lib/libfake-hip.so", test_prefix());
    if (access(fake, R_OK) != 0)
        SKIP("this build has no fake of AMD's runtime");
    /* LD_PRELOAD cannot hold a path with a space. */
    CHECK_EQ(symlink(fake, test_format("%s/fake.so", folder)), 0);
    const test_result result = TEST_RUN(folder, "env", "LD_PRELOAD=./fake.so", "FAKE_HIP_PROCESSORS=gfx9990",
                                        "HIPAR_DEVICE=amd", test_format("%s/bin/jit-rank", test_prefix()), "k.c");
    CHECK_CONTAINS(result.output, "hp_module_compile_file", "gfx9990 needs the hipRTC of a later ROCm");
    CHECK_EQ(result.status, 1);
}

TEST(rtc, nvrtc_compiles_the_language)
{
    check_vendor(TEST_HAVE_NVIDIA, "--targets=nvidia", "--nvidia-arch=sm_80", "k.sm_80.cubin");
}

TEST(rtc, a_card_newer_than_nvrtc_gets_ptx)
{
    const char *folder = folder_with(TEST_HAVE_NVIDIA, "#define BESIDE 1\n");
    CHECK_RUN(folder, WITH_RTC, "--targets=nvidia", "--nvidia-arch=sm_990", "k.c");
    CHECK_CONTAINS(CHECK_RUN(folder, "sh", "-c", "cat k.compute_*.ptx"), ".entry hpi_entry_waves");
}
