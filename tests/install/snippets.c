/* Every block of the manual that is fenced as C, CUDA, Fortran or CMake builds, and its whole programs run. */
#include "fixtures.h"

#include <stdio.h>
#include <string.h>

/* `source` is a file in `folder` that holds `text`, with the page's line numbers. One that starts with a file's name
 * in a comment is saved under that name too. */
typedef struct snippet {
    const char *text, *folder, *source, *page;
} snippet;

/* Returns whether the snippet was of its kind. */
typedef bool snippet_builder(const snippet *s);

static void build_snippets_of(const char *pattern, const char *language, snippet_builder *build)
{
    const char *folder = test_folder(), *fence = test_format("```%s\n", language);
    char *pages = test_format("%s", CHECK_RUN(SOURCE_DIR, "find", "README.md", "docs", "-path", pattern));
    int count = 0;
    for (const char *page = strtok(pages, "\n"); page; page = strtok(NULL, "\n")) {
        const char *text = CHECK_RUN(SOURCE_DIR, "cat", page);
        for (const char *start = text; (start = strstr(start, fence));) {
            start += strlen(fence) - 1;
            const char *end = strstr(start, "```");
            if (!end)
                FAIL("%s has a fence that is not closed", page);
            int line = 2;
            for (const char *c = text; c < start; c++)
                line += *c == '\n';
            test_context("%s:%d", page, line);
            snippet s = {test_format("%.*s", (int)(end - start), start), folder, "snippet.c", page};
            test_write_file(folder, s.source, test_format("#line %d \"%s\"%s", line, page, s.text));
            char name[32];
            if (sscanf(s.text, " /* %31[a-z.] */", name) == 1 && strchr(name, '.'))
                test_write_file(folder, name, s.text);
            count += build(&s);
        }
    }
    CHECK(count > 0);
}

static void build_snippets(const char *language, snippet_builder *build)
{
    build_snippets_of("*.md", language, build);
}

static bool is_kernel(const snippet *s)
{
    return strstr(s->text, "\n#include <hipar/kernel.h>");
}

/* The check device's compiler is the quickest that reads a kernel as C++, as those for GPUs do. */
static bool build_kernel(const snippet *s)
{
    if (!is_kernel(s))
        return false;
    CHECK_RUN(s->folder, test_format("%s/bin/hipar-cc", test_prefix()), "-c", "-O0", "-Wall", "-Wno-unused", "-Werror",
              CPU_TARGETS, s->source, strstr(s->text, "ring.h") ? "--with=physics.c" : NULL);
    return true;
}

TEST(manual, kernels_compile)
{
    build_snippets("c", build_kernel);
}

static bool compile_with(const char *compiler, const snippet *s)
{
    CHECK_RUN(s->folder, compiler, "-std=gnu11", "-fopenmp", "-fsyntax-only", "-Wall", "-Wno-unused", "-Werror",
              test_format("-I%s/include", test_prefix()), s->source);
    return true;
}

/* Those of two pages are built as whole programs, further on. */
static bool build_host_code(const snippet *s)
{
    return !is_kernel(s) && !strstr(s->text, "mpi.h>") && strcmp(s->page, "docs/moving.md") != 0 &&
           strcmp(s->page, "docs/libraries.md") != 0 && compile_with("cc", s);
}

TEST(manual, host_code_compiles)
{
    build_snippets("c", build_host_code);
}

static bool build_mpi_code(const snippet *s)
{
    return !is_kernel(s) && strstr(s->text, "mpi.h>") && compile_with("mpicc", s);
}

TEST(manual, mpi_code_compiles)
{
    test_need_program("mpicc");
    build_snippets("c", build_mpi_code);
}

/* `more` ends in NULL. */
static void link_program(const char *folder, const char *source, const char *const *more)
{
    const char *lib = test_format("%s/lib", test_prefix());
    const char *words[64] = {"cc",
                             "-fopenmp",
                             test_format("-I%s/include", test_prefix()),
                             test_format("-L%s", lib),
                             test_format("-Wl,-rpath,%s", lib),
                             source};
    int count = 6;
    for (; *more; more++) {
        CHECK(count < 60);
        words[count++] = *more;
    }
    words[count++] = "-lhipar", words[count] = "-lm";
    test_check_run(TEST_HERE, folder, words);
}

static void check_output(const char *folder, bool on_check_too, const char *output)
{
    CHECK_STR_EQ(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "./a.out"), output);
    if (TEST_HAVE_CHECK && on_check_too)
        CHECK_STR_EQ(CHECK_RUN(folder, "env", "HIPAR_DEVICE=check", "./a.out"), output);
}

/* A program that launches kernels is linked with the latest block of them before it. */
static bool run_program(const snippet *s, const char *output)
{
    if (!strstr(s->text, "int main"))
        return false;
    const bool launches = strstr(s->text, "hp_call") || strstr(s->text, "hp_launch");
    link_program(s->folder, s->source, (const char *[]){launches ? "snippet.o" : NULL, NULL});
    check_output(s->folder, launches, output);
    return true;
}

/* The last step shows only the function that it replaces. */
static bool run_step(const snippet *s)
{
    if (build_kernel(s) || !strstr(s->text, "double step(Ring *ring)\n"))
        return false;
    if (!strstr(s->text, "loops.c")) {
        const char *before = CHECK_RUN(s->folder, "cat", "loops.c");
        test_write_file(s->folder, "loops.c",
                        test_format("%.*s%s", (int)(strstr(before, "double step") - before), before, s->text));
    }
    link_program(s->folder, "main.c",
                 (const char *[]){"loops.c", "physics.c", strstr(s->text, "hp_") ? "snippet.o" : NULL, NULL});
    check_output(s->folder, strstr(s->text, "hp_"), "69 steps, 67.797512\n");
    return true;
}

TEST(manual, a_program_is_right_at_each_step_of_its_move)
{
    build_snippets_of("docs/moving.md", "c", run_step);
}

/* The program needs only the block that has its second kernel. */
static bool run_tutorial(const snippet *s)
{
    if (strstr(s->text, "HP_KERNEL(compare"))
        build_kernel(s);
    return run_program(s, "2 3 4, changed by 2\n");
}

TEST(manual, the_tutorial_prints_what_it_says)
{
    build_snippets_of("docs/tutorial.md", "c", run_tutorial);
}

/* The options are what pkg-config gives for the package, and for `other` unless that is NULL. */
static bool run_with_library(const snippet *s, const char *header, const char *package, const char *other)
{
    if (build_kernel(s) || !strstr(s->text, header))
        return false;
    const test_result found = TEST_RUN(s->folder, "pkg-config", "--cflags", "--libs", package, other);
    if (found.status != 0)
        SKIP("pkg-config does not find %s", package);
    const char *words[48] = {"snippet.o"};
    char *rest = test_format("%s", found.output);
    for (int count = 1; (words[count] = strtok_r(rest, " \n", &rest)); count++)
        CHECK(count < 46);
    link_program(s->folder, s->source, words);
    check_output(s->folder, !strstr(s->text, "hp_device_find"), "correct\n");
    return true;
}

#define LIBRARY_TEST(name, ...) \
    static bool run_##name(const snippet *s) \
    { \
        return run_with_library(s, __VA_ARGS__); \
    } \
    TEST(manual, works_with_##name) \
    { \
        build_snippets_of("docs/libraries.md", "c", run_##name); \
    }
LIBRARY_TEST(fftw, "fftw3.h", "fftw3", NULL)
LIBRARY_TEST(petsc, "petscksp.h", "PETSc", "mpi")
LIBRARY_TEST(hdf5, "hdf5.h", "hdf5-serial", NULL)

static bool link_with_cufft(const snippet *s)
{
    if (strstr(s->text, "HP_KERNEL(divide"))
        build_kernel(s);
    if (!strstr(s->text, "cufft.h"))
        return false;
    const char *cuda = test_format("%.*s/..", (int)(strrchr(NVCC, '/') - NVCC), NVCC);
    if (TEST_RUN(NULL, "ls", test_format("%s/include/cufft.h", cuda), test_format("%s/lib64/libcufft.so", cuda)).status)
        SKIP("this CUDA toolkit has no cuFFT");
    link_program(s->folder, s->source,
                 (const char *[]){"snippet.o", "-DWITH_CUFFT", test_format("-I%s/include", cuda),
                                  test_format("-L%s/lib64", cuda), "-lcufft", NULL});
    return true;
}

TEST(manual, links_with_cufft)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("hipar was built without CUDA");
    build_snippets_of("docs/libraries.md", "c", link_with_cufft);
}

static bool run_assertions(const snippet *s)
{
    return run_program(s, "");
}

TEST(manual, assertions_of_the_reference_hold)
{
    build_snippets_of("docs/reference/*.md", "c", run_assertions);
}

static bool build_fortran(const snippet *s)
{
    CHECK_RUN(s->folder, "gfortran", "-fsyntax-only", "-std=f2018", (SOURCE_DIR "/fortran/hipar.f90"),
              test_write_file(s->folder, "snippet.f90", s->text));
    return true;
}

TEST(manual, fortran_compiles)
{
    test_need_program("gfortran");
    build_snippets("fortran", build_fortran);
}

static bool build_cuda(const snippet *s)
{
    CHECK_RUN(s->folder, NVCC, "-ptx", "-x", "cu", s->source);
    return true;
}

TEST(manual, cuda_compiles)
{
    if (!TEST_HAVE_NVIDIA)
        SKIP("hipar was built without CUDA");
    build_snippets("cuda", build_cuda);
}

/* A snippet is the body of a project that has a main.c and a kernels.c. */
static bool build_project(const snippet *s)
{
    const char *prefix = install_and_move(test_folder(), "prefix"), *project = test_folder();
    CHECK_RUN(CONSUMER_DIR, "cp", "main.c", "kernels.c", project);
    test_write_file(project, "CMakeLists.txt",
                    test_format("cmake_minimum_required(VERSION 3.22)\nproject(snippet C)%s", s->text));
    CHECK_RUN(project, CMAKE, "-S", ".", "-B", "out", test_format("-DCMAKE_PREFIX_PATH=%s", prefix),
              "-DHIPAR_CC_FLAGS=--targets=host");
    CHECK_RUN(project, CMAKE, "--build", "out");
    return true;
}

TEST(manual, cmake_projects_build)
{
    build_snippets("cmake", build_project);
}
