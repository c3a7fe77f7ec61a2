/* Every block of the manual that is fenced as C, CUDA, Fortran or CMake builds, and its whole programs run. */
#include "fixtures.h"

#include <string.h>

/* `source` is a file in `folder` that holds `text`, with the page's line numbers. */
typedef struct snippet {
    const char *text, *folder, *source;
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
            snippet s = {test_format("%.*s", (int)(end - start), start), folder, "snippet.c"};
            test_write_file(folder, s.source, test_format("#line %d \"%s\"%s", line, page, s.text));
            if (strstr(s.text, "\n#include <hipar/shared.h>\n\nHP_DECLARE_KERNEL"))
                test_write_file(folder, "kernels.h", s.text);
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
              CPU_TARGETS, s->source);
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

static bool build_host_code(const snippet *s)
{
    return !is_kernel(s) && !strstr(s->text, "mpi.h>") && compile_with("cc", s);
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

/* A program that launches kernels is linked with the latest block of them before it. */
static bool run_program(const snippet *s, const char *output)
{
    if (!strstr(s->text, "int main"))
        return false;
    const char *lib = test_format("%s/lib", test_prefix());
    const bool launches = strstr(s->text, "hp_call") || strstr(s->text, "hp_launch");
    CHECK_RUN(s->folder, "cc", "-fopenmp", test_format("-I%s/include", test_prefix()), s->source,
              launches ? "snippet.o" : "-lm", test_format("-L%s", lib), test_format("-Wl,-rpath,%s", lib), "-lhipar",
              "-lm");
    CHECK_STR_EQ(CHECK_RUN(s->folder, "env", "HIPAR_DEVICE=host", "./a.out"), output);
    if (TEST_HAVE_CHECK && launches)
        CHECK_STR_EQ(CHECK_RUN(s->folder, "env", "HIPAR_DEVICE=check", "./a.out"), output);
    return true;
}

static bool run_step(const snippet *s)
{
    return !build_kernel(s) && run_program(s, "69 steps, 67.797512\n");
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
