/* The shapes that CMake projects take around their kernels. */
#include "fixtures.h"

#include <string.h>

static void check_settings(const char *generator, const char *programs)
{
    const char *folder = test_folder(), *prefix = install_and_move(folder, "prefix"), *again = "Building kernels";
    CHECK_RUN(folder, "cp", "-r", (SOURCE_DIR "/tests/install/cases/settings"), "mon projet");
    CHECK_RUN(folder, CMAKE, "-S", "mon projet", "-B", "out", "-G", generator,
              test_format("-DCMAKE_PREFIX_PATH=%s", prefix), "-DHIPAR_CC_FLAGS=--targets=host",
              "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-DBY_CONFIGURATION=5",
              "-DCMAKE_C_FLAGS_RELEASE=-DBY_CONFIGURATION=9");
    CHECK_RUN(folder, CMAKE, "--build", "out");
    CHECK_STR_EQ(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", test_format("%s/linked", programs)), "5\n");

    CHECK_RUN(folder, CMAKE, "out");
    CHECK(!strstr(CHECK_RUN(folder, CMAKE, "--build", "out"), again));
    CHECK_RUN(folder, CMAKE, "out", "-DCMAKE_C_FLAGS_DEBUG=-DBY_CONFIGURATION=6");
    CHECK_CONTAINS(CHECK_RUN(folder, CMAKE, "--build", "out"), again);
    CHECK_STR_EQ(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", test_format("%s/listed", programs)), "6\n");
}

TEST(projects, an_object_library_s_kernels_get_what_its_c_gets_with_make)
{
    test_need_program("make");
    check_settings("Unix Makefiles", "out");
}

TEST(projects, an_object_library_s_kernels_get_what_its_c_gets_with_ninja)
{
    test_need_program("ninja");
    check_settings("Ninja Multi-Config", "out/Debug");
}

TEST(projects, with_no_c_and_with_an_export)
{
    const char *folder = test_folder(), *prefix = install_and_move(folder, "prefix");
    check_project_without_c(folder, prefix, "CXX", TEST_HAVE_MPI);
    check_project_without_c(folder, prefix, "Fortran", TEST_HAVE_MPI);
    CHECK_RUN(folder, CMAKE, "--install", "Fortran", "--prefix", "exported");
    CHECK_RUN(folder, CMAKE, "-S", WITHOUT_C_DIR, "-B", "downstream", "-DLANGUAGE=Fortran",
              test_format("-DCMAKE_PREFIX_PATH=%s", prefix), test_format("-DEXPORTED=%s/exported", folder));
    CHECK_RUN(folder, CMAKE, "--build", "downstream");
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "downstream/program"), "correct");
}
