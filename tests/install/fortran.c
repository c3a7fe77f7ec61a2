/* The Fortran module under the options and compilers that programs build it with. */
#include "fixtures.h"

#define MODULE (SOURCE_DIR "/fortran/hipar.f90")

static const char *folder_with_kernels(void)
{
    if (!SHARED_LIBRARY)
        SKIP("the programs link the shared library");
    const char *folder = test_folder();
    CHECK_RUN(folder, test_format("%s/bin/hipar-cc", test_prefix()), "--targets=host", "-O0", "-c",
              (SOURCE_DIR "/tests/fortran/kernels.c"));
    return folder;
}

/* `compiler` and `files` are lists of words. */
static void check_program(const char *folder, const char *compiler, const char *source, const char *files)
{
    test_context("%s", compiler);
    CHECK_RUN(folder, "sh", "-c", "$0 \"$1\" \"$2\" $3 -L\"$4\" -Wl,-rpath,\"$4\" -lhipar -lm -o program", compiler,
              MODULE, source, files, test_format("%s/lib", test_prefix()));
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "./program"), "correct");
}

static void check_callers(const char *const *compilers)
{
    if (!TEST_HAVE_LINT)
        SKIP("the program expects refusals that need the lint");
    for (const char *folder = folder_with_kernels(); *compilers; compilers++)
        check_program(folder, *compilers, SOURCE_DIR "/tests/fortran/callers.f90", "kernels.o");
}

TEST(fortran, options_that_change_kinds_and_storage)
{
    test_need_program("gfortran");
    check_callers(
        (const char *const[]){"gfortran -fdefault-integer-8 -fdefault-real-8 -fcheck=bounds,do,pointer,recursion",
                              "gfortran -fno-automatic -freal-4-real-8 -finit-real=snan -finit-integer=77", NULL});
}

TEST(fortran, options_that_would_change_what_c_sees_do_not_build)
{
    test_need_program("gfortran");
    CHECK_CONTAINS(TEST_RUN(test_folder(), "gfortran", "-fsyntax-only", "-fpack-derived", MODULE).output,
                   "do_not_pack");
    CHECK_CONTAINS(TEST_RUN(test_folder(), "gfortran", "-fsyntax-only", "-freal-8-real-16", MODULE).output, "c_double");
}

TEST(fortran, flang)
{
    test_need_program("flang-new-19");
    check_callers((const char *const[]){"flang-new-19", NULL});
}

TEST(fortran, link_time_optimisation_with_a_kernel_that_c_declares_too)
{
    test_need_program("gfortran");
    const char *folder = folder_with_kernels();
    CHECK_RUN(folder, "gfortran", "-O1", "-flto", "-c", ("-I" SOURCE_DIR "/include"),
              test_write_file(folder, "part.c",
                              "#include <hipar/hipar.h>\nHP_DECLARE_KERNEL(negate);\nHP_DECLARE_KERNEL(weigh);\n"
                              "const hp_kernel *kernel_from_c(int which) { return which ? &weigh : &negate; }\n"));
    CHECK_RUN(folder, "ar", "rc", "kernels.a", "kernels.o");
    check_program(folder, "gfortran -O1 -flto", SOURCE_DIR "/tests/install/both.f90", "part.o kernels.a");
}
