/* Each way to install hipar, tested by building and running a program outside the checkout. */
#include "fixtures.h"

#include <string.h>

static const char *cpu_flags(void)
{
    return test_format("-DHIPAR_CC_FLAGS=%s", CPU_TARGETS);
}

static const char *copy_consumer(const char *folder, const char *name)
{
    CHECK_RUN(folder, "cp", "-r", (CONSUMER_DIR), name);
    return test_format("%s/%s", folder, name);
}

/* Returns the build's commands. */
static const char *build_with_cmake(const char *project, const char *prefix, const char *option)
{
    CHECK_RUN(project, CMAKE, "-S", ".", "-B", "out", test_format("-DCMAKE_PREFIX_PATH=%s", prefix), cpu_flags(),
              option);
    const char *commands = CHECK_RUN(project, CMAKE, "--build", "out", "--verbose");
    check_consumer(test_format("%s/out/consumer", project));
    return commands;
}

static const char *compile_kernels(const char *folder, const char *prefix, const char *targets)
{
    CHECK_RUN(folder, test_format("%s/bin/hipar-cc", prefix), "-c", (CONSUMER_DIR "/kernels.c"), targets);
    return "kernels.o";
}

TEST(install, find_package_in_a_moved_prefix_with_odd_paths)
{
    const char *folder = test_folder();
    const char *prefix = install_and_move(folder, "préfixe déplacé"), *project = copy_consumer(folder, "mon projet");
    build_with_cmake(project, prefix, "-DCMAKE_BUILD_TYPE=Debug");
    CHECK_CONTAINS(CHECK_RUN("/", test_format("%s/bin/hipar-info", prefix)), "host");

    const char *again = "Building kernels kernels.c";
    CHECK(!strstr(CHECK_RUN(project, CMAKE, "--build", "out"), again));
    CHECK_RUN(prefix, "touch", "include/hipar/kernel.h");
    CHECK_CONTAINS(CHECK_RUN(project, CMAKE, "--build", "out"), again);
}

TEST(install, no_gpu_flag_reaches_c_or_fortran)
{
    test_need_program("gfortran");
    const char *folder = test_folder();
    const char *prefix = install_and_move(folder, "prefix"), *project = copy_consumer(folder, "project");
    CHECK_CONTAINS(build_with_cmake(project, prefix, "-DWITH_FORTRAN=ON"), "solver.f90");
    /* Each language has one line of each kind, and these hold all its flags. */
    const char *flags = CHECK_RUN(project, "grep", "-rhE", "--include=flags.make", "--include=build.ninja",
                                  "^ *(C_|Fortran_)?(FLAGS|DEFINES|INCLUDES) =", "out");
    CHECK_CONTAINS(flags, prefix);
    static const char *const leaks[] = {"__HIP", "offload", "rocm", "cuda", "-x hip", "gencode", "openmp", "-std="};
    for (size_t i = 0; i < sizeof leaks / sizeof *leaks; i++)
        if (strstr(flags, leaks[i]))
            FAIL("'%s' is among the flags:\n%s", leaks[i], flags);
}

TEST(install, makefile_with_pkg_config_and_mpicc)
{
    test_need_program("make");
    test_need_program("mpicc");
    test_need_program("pkg-config");
    const char *folder = test_folder();
    const char *search = pkg_config_path(install_and_move(folder, "prefix"));
    const char *project = copy_consumer(folder, "project");
    CHECK_RUN(project, "env", search, "make");
    check_consumer(test_format("%s/consumer", project));
    CHECK_RUN(project, "env", search, "make", "--question");

    const char *needed = CHECK_RUN(project, "readelf", "--dynamic", "consumer");
    CHECK(!strstr(needed, "amdhip") && !strstr(needed, "libcuda"));
}

TEST(install, mpi_fortran_batches_and_other_files_by_cmake_and_by_pkg_config)
{
    test_need_program("gfortran");
    test_need_program("mpicc");
    test_need_program("pkg-config");
    if (!TEST_HAVE_MPI)
        SKIP("this build has no hipar::mpi");
    const char *folder = test_folder(), *prefix = install_and_move(folder, "prefix");
    CHECK_RUN(folder, CMAKE, "-S", (SOURCE_DIR "/tests/install/components"), "-B", "out",
              test_format("-DCMAKE_PREFIX_PATH=%s", prefix), "-DHIPAR_CC_FLAGS=--targets=host",
              ("-DEXAMPLES=" SOURCE_DIR "/examples"), test_format("-DHAVE_LINT=%d", TEST_HAVE_LINT));
    CHECK_RUN(folder, CMAKE, "--build", "out");
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "out/heat", "heat.ppm", "24"), "correct");
    if (TEST_HAVE_LINT)
        CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "out/dynamics");
    CHECK_RUN(folder, "env", pkg_config_path(prefix), "sh", "-ec",
              "\"$1/bin/hipar-cc\" --targets=host -c \"$2/multigrid/kernels.c\"\n"
              "mpicc -I\"$2/common\" \"$2/multigrid/main.c\" \"$2/common/example.c\" kernels.o $(pkg-config --cflags "
              "--libs hipar-mpi) -o multigrid\n"
              "\"$1/bin/hipar-cc\" --targets=host -c \"$2/fortran/kernels.c\"\n"
              "gfortran \"$1/share/hipar/fortran/hipar.f90\" \"$2/fortran/plate.f90\" kernels.o $(pkg-config --libs "
              "hipar) -o plate",
              "sh", prefix, (SOURCE_DIR "/examples"));
    static const char *const programs[] = {"out/plate", "out/multigrid", "./plate", "./multigrid"};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        CHECK_CONTAINS(
            CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", test_format("TMPDIR=%s", folder), programs[i], "16"),
            "correct");
    CHECK(!strstr(CHECK_RUN(prefix, "readelf", "--dynamic", "lib/libhipar.so"), "mpi"));
}

TEST(install, cpack_archive_with_c_and_cxx_callers)
{
    const char *folder = test_folder();
    CHECK_RUN(folder, CPACK, "--config", test_format("%s/CPackConfig.cmake", test_prefix()), "-B", folder, "-D",
              "CPACK_PACKAGE_FILE_NAME=hipar");
    CHECK_RUN(folder, "tar", "xf", "hipar.tar.gz");
    const char *prefix = test_format("%s/hipar", folder);
    const char *kernels = compile_kernels(folder, prefix, CPU_TARGETS);
    check_consumer(link_consumer(folder, prefix, "cc -std=c99 -pedantic", kernels));
    check_consumer(link_consumer(folder, prefix, "c++ -std=c++17 -pedantic -x c++", kernels));
}

/* Of the files as they are, so that the test needs no checkout and sees uncommitted work. */
static const char *make_repository(const char *folder)
{
    static const char *const parts[] = {"CMakeLists.txt", "LICENSE", "cmake", "device",
                                        "fortran",        "include", "src",   "tools"};
    const char *repository = test_format("%s/repository", folder);
    CHECK_RUN(folder, "git", "init", "--initial-branch=main", repository);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        CHECK_RUN(SOURCE_DIR, "cp", "-r", parts[i], repository);
    CHECK_RUN(repository, "git", "add", ".");
    CHECK_RUN(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c",
              "commit.gpgsign=false", "commit", "--no-verify", "-m", "Add hipar");
    return repository;
}

/* One test, since building hipar again is what takes the time. */
TEST(install, fetch_content_then_a_static_install)
{
    test_need_program("git");
    const char *folder = test_folder();
    const char *project = copy_consumer(folder, "project"), *prefix = test_format("%s/prefix", folder);
    CHECK_RUN(project, CMAKE, "-S", ".", "-B", "out", test_format("-DHIPAR_URL=file://%s", make_repository(folder)),
              "-DBUILD_SHARED_LIBS=OFF", "-DHIPAR_GPU=OFF", "-DHIPAR_LINT=OFF",
              test_format("-DHIPAR_CHECK=%d", TEST_HAVE_CHECK), "-DCMAKE_INSTALL_PREFIX=/nowhere");
    CHECK(!strstr(CHECK_RUN(project, CMAKE, "--build", "out", "--parallel", "2"), "lint is off"));
    check_consumer(test_format("%s/out/consumer", project));

    CHECK_RUN(project, CMAKE, "--install", "out", "--prefix", prefix);
    CHECK_RUN(folder, "rm", "-r", project);
    const char *program = link_consumer(folder, prefix, "cc", compile_kernels(folder, prefix, CPU_TARGETS));
    CHECK(!strstr(CHECK_RUN(folder, "readelf", "--dynamic", program), "libhipar"));
    check_consumer(program);
    build_with_cmake(copy_consumer(folder, "second"), prefix, "-DCMAKE_BUILD_TYPE=Release");
    check_project_without_c(folder, prefix, "CXX", false);
    check_project_without_c(folder, prefix, "Fortran", false);
}
