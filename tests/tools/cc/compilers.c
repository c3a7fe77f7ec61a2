/* A site's own compilers, launchers and wrappers. */
#include "cc.h"

static const char *folder_with_a_kernel(void)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c",
                    "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_RANGE(i), HP_OUT(int, x)) { x[i] = 1; }\n");
    return folder;
}

/* It notes its first argument in the file `noted`, and then runs `command` on them all. */
static const char *write_wrapper(const char *folder, const char *name, const char *command)
{
    const char *path = test_write_file(
        folder, name, test_format("#!/bin/sh\necho \"$1\" >>'%s/noted'\nexec %s \"$@\"\n", folder, command));
    CHECK_RUN(NULL, "chmod", "+x", path);
    return path;
}

TEST(cc_compilers, a_launcher_may_stand_first)
{
    const char *folder = folder_with_a_kernel(), *launcher = write_wrapper(folder, "launch", "");
    CHECK_STR_EQ(CHECK_RUN(folder, FOR_HOST, "-Werror", test_format("--cc=%s gcc", launcher), "k.c"), "");
    CHECK_RUN(folder, "env", test_format("HIPAR_HOST_CC=%s  cc\r", launcher), FOR_HOST, "k.c");
    CHECK_CONTAINS(CHECK_RUN(folder, "cat", "noted"), "gcc\n", "\ncc\n");
    check_refused(TEST_RUN(folder, FOR_HOST, "--cc=no-such-launcher gcc", "k.c"), "no-such-launcher gcc was not found");
}

TEST(cc_compilers, ccache_never_gives_a_stale_image)
{
    test_need_program("ccache");
    if (!TEST_HAVE_CHECK)
        SKIP("this build lacks the check device");
    const char *folder = folder_with_a_kernel();
    static const char *const objects[] = {"1.o", "2.o"};
    for (int i = 0; i < 2; i++)
        CHECK_RUN(folder, "env", test_format("CCACHE_DIR=%s/cache", folder), FOR_HOST, "--targets=host,check",
                  "--cc=ccache gcc", "--cxx=ccache g++", test_format("-Xcheck=-Dx=x%d", i), "k.c", "-o", objects[i]);
    CHECK_EQ(TEST_RUN(folder, "cmp", objects[0], objects[1]).status, 1);
}

TEST(cc_compilers, a_wrapper_gets_the_options_of_what_it_runs)
{
    test_need_program("clang");
    const char *folder = folder_with_a_kernel(), *wrapper = write_wrapper(folder, "site cc", "clang");
    const char *said = CHECK_RUN(folder, FOR_HOST, "-Werror", "-v", test_format("--cc=%s", wrapper), "k.c");
    CHECK(!strstr(said, "--param"));
}

static void check_host_compiler(const char *route)
{
    const char *folder = folder_with_a_kernel();
    CHECK_RUN(folder, "mkdir", "bin", "café (1)");
    write_wrapper(folder, "bin/gcc", "false");
    write_wrapper(folder, "bin/g++", "false");
    const char *path = test_format("PATH=%s/bin:/usr/bin:/bin", folder);
    CHECK_RUN(folder, "env", "-u", "CUDAHOSTCXX", path, FOR_GPUS, "--targets=nvidia", route, "k.c");
    CHECK_EQ(TEST_RUN(folder, "ls", "noted").status, 2);

    const char *named = test_format("CUDAHOSTCXX=%s", write_wrapper(folder, "café (1)/g++", CUDA_HOST_CXX));
    CHECK_RUN(folder, "env", named, FOR_GPUS, "--targets=nvidia", route, "k.c");
    CHECK_RUN(folder, "ls", "noted");
}

TEST(cc_compilers, nvcc_runs_the_configured_host_compiler_or_that_of_cudahostcxx)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("this build lacks nvcc");
    check_host_compiler("--nvidia-route=cuda");
    if (TEST_HAVE_NVIDIA_HIP_HEADERS)
        check_host_compiler("--nvidia-route=hip");
}
