/* hipar-cc as a compiler: its options, its outputs and its failures. */
#include "cc.h"

#include <limits.h>
#include <sys/stat.h>

static const char *folder_with(const char *source)
{
    const char *folder = test_folder();
    test_write_file(folder, "k.c", source);
    return folder;
}

TEST(cc, refuses_bad_commands_and_writes_nothing)
{
    static const struct {
        const char *argument, *reason;
    } cases[] = {
        {"--frobnicate", "unknown option '--frobnicate'"},
        {"--targets=host,intel", "'intel' is not a target"},
        {"--targets=", "--targets needs a value"},
        {"--nvidia-route=opencl", "'opencl' is not a route"},
        {"--jobs=0", "--jobs needs a number"},
        {"-o", "-o needs a value"},
        {"-ok.c", "would replace the source"},
        {"-onowhere/k.o", "cannot write nowhere/k.o"},
        {"--cc=no-such-compiler", "no-such-compiler was not found"},
    };
    const char *folder = folder_with("int x;\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_refused(TEST_RUN(folder, FOR_HOST, "k.c", cases[i].argument), cases[i].reason);
    check_refused(TEST_RUN(folder, HIPAR_CC), "no source file");
    check_refused(TEST_RUN(folder, HIPAR_CC, "k.c"), "does not link");
    check_refused(TEST_RUN(folder, FOR_HOST, "absent.c"), "cannot read absent.c");
    check_refused(TEST_RUN(folder, FOR_HOST, "."), "not a regular file");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c", "k.c", "-o", "k.o"), "2 sources");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c", "--targets=amd", "--amd-arch=mi250"), "'mi250' is not an AMD");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c", "--targets=nvidia", "--nvidia-arch=90"), "'90' is not an NVIDIA");
    check_refused(TEST_RUN(folder, FOR_HOST, "k.c", "--targets=amd", "--hipcc=/absent/hipcc"), "HIPAR_HIPCC");
    CHECK_STR_EQ(listing(folder), "k.c\n");
    CHECK_STR_EQ(CHECK_RUN(folder, "cat", "k.c"), "int x;\n");
}

TEST(cc, compiles_several_sources_whose_objects_link_together)
{
    const char *folder = folder_with("const char *name(void) { return HPI_MODULE->source_name; }\n");
    test_write_file(folder, "main.c",
                    "#include <stdio.h>\nconst char *name(void);\n"
                    "int main(void) { printf(\"%s %s %d\", name(), HPI_MODULE->source_name, N); }\n");
    CHECK_STR_EQ(CHECK_RUN(folder, FOR_HOST, "-D", "N=1", "-UN", "-DN=7", "-Wall", "-Wpedantic", "k.c", "main.c"), "");
    CHECK_RUN(folder, "cc", "k.o", "main.o");
    CHECK_STR_EQ(CHECK_RUN(folder, "./a.out"), "k.c main.c 7");
}

TEST(cc, a_failure_keeps_the_old_object_and_leaves_no_file)
{
    const char *folder = folder_with("int x;\nint y = ;\n"), *temporary = test_folder();
    test_write_file(folder, "k.o", "old");
    check_refused(TEST_RUN(folder, "env", test_format("TMPDIR=%s", temporary), FOR_HOST, "-MMD", "k.c"), "k.c:2:");
    CHECK_STR_EQ(CHECK_RUN(folder, "cat", "k.o"), "old");
    CHECK_STR_EQ(listing(folder), "k.c\nk.o\n");
    CHECK_STR_EQ(listing(temporary), "");
}

TEST(cc, an_interruption_ends_the_compiler_and_leaves_no_file)
{
    const char *folder = folder_with("int x;\n"), *temporary = test_folder();
    CHECK(chmod(test_write_file(folder, "slow", "#!/bin/sh\nkill -TERM $PPID\nsleep 60\ntouch survived\n"), 0700) == 0);
    const test_result result =
        TEST_RUN(folder, "env", test_format("TMPDIR=%s", temporary), FOR_HOST, "--cc=./slow", "k.c");
    CHECK_EQ(result.status, 128 + 15);
    CHECK_STR_EQ(listing(folder), "k.c\nslow\n");
    CHECK_STR_EQ(listing(temporary), "");
}

TEST(cc, writes_into_an_output_that_is_no_regular_file)
{
    const char *folder = folder_with("int x;\n");
    CHECK_RUN(folder, "mkfifo", "pipe");
    CHECK_RUN(folder, "sh", "-c", "timeout 60 cat pipe > copy & \"$@\" && wait && test -p pipe", "sh", FOR_HOST, "k.c",
              "-o", "pipe");
    CHECK_CONTAINS(CHECK_RUN(folder, "nm", "copy"), " x\n");
}

TEST(cc, the_same_source_gives_the_same_object)
{
    const char *folder = folder_with("const void *module = HPI_MODULE;\n");
    CHECK_RUN(folder, FOR_HOST, "-g", "k.c", "-o", "a.o");
    CHECK_RUN(folder, FOR_HOST, "-g", "k.c", "-o", "b.o");
    CHECK_RUN(folder, "cmp", "a.o", "b.o");
    CHECK_CONTAINS(CHECK_RUN(folder, "readelf", "--sections", "a.o"), ".debug_line");
}

TEST(cc, warnings_can_be_hidden_or_made_errors)
{
    const char *folder = folder_with("int f(void)\n{\n    int idle;\n    return 0;\n}\n");
    CHECK_CONTAINS(CHECK_RUN(folder, FOR_HOST, "-Wall", "k.c"), "k.c:3:", "idle");
    CHECK_STR_EQ(CHECK_RUN(folder, FOR_HOST, "-Wall", "-w", "k.c"), "");
    check_refused(TEST_RUN(folder, FOR_HOST, "-Wall", "-Werror", "k.c"), "k.c:3:");
}

TEST(cc, refuses_options_that_would_change_results_on_the_cpu_alone)
{
    static const char *const refused[] = {"-ffast-math",
                                          "-Ofast",
                                          "-ffinite-math-only",
                                          "-fassociative-math",
                                          "-fno-signed-zeros",
                                          "-ffp-model=fast",
                                          "-fp-model=fast=2",
                                          "-mrecip",
                                          "-mfpmath=387",
                                          "-fshort-enums",
                                          "-fpack-struct=2",
                                          "-fwrapv",
                                          "-fsingle-precision-constant",
                                          "-Wp,-DN=3",
                                          CHAR_MIN < 0 ? "-funsigned-char" : "-fsigned-char"};
    const char *folder = folder_with("int x;\n");
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        check_refused(TEST_RUN(folder, FOR_HOST, refused[i], "k.c"), test_format("%s would change", refused[i]));
    CHECK_RUN(folder, FOR_HOST, "-O2", "-fno-fast-math", "-fno-math-errno", "-fno-trapping-math", "-funroll-loops",
              "-Wp,-D_FORTIFY_SOURCE=2", CHAR_MIN < 0 ? "-fsigned-char" : "-funsigned-char", "k.c");
}

TEST(cc, undoes_a_compilers_own_fast_maths)
{
    const char *folder =
        folder_with("#if __FINITE_MATH_ONLY__ || defined(__FAST_MATH__)\n#error fast\n#endif\nint x;\n");
    const char *compiler = test_write_file(folder, "fastcc", "#!/bin/sh\nexec cc -ffast-math \"$@\"\n");
    CHECK(chmod(compiler, 0700) == 0);
    CHECK_RUN(folder, FOR_HOST, "--cc", compiler, "k.c");
}

TEST(cc, refuses_a_define_with_a_decimal_comma)
{
    const char *folder = folder_with("int x;\n");
    check_refused(TEST_RUN(folder, FOR_HOST, "-DDT=0,25", "k.c"), "'DT=0,25' has a decimal comma");
    check_refused(TEST_RUN(folder, FOR_HOST, "-DDT=-1,5e-07", "k.c"), "has a decimal comma");
    CHECK_RUN(folder, FOR_HOST, "-DSHAPE=32,8", "-DORDER=0,1,2", "-DDT=0.25", "k.c");
}

TEST(cc, fails_without_the_lint_that_it_was_built_with)
{
    const char *folder = folder_with("int x;\n"), *copy = "bin/hipar-cc";
    test_write_file(folder, "other.c", "int y;\n");
    CHECK_RUN(folder, "mkdir", "-p", "bin", "lib/hipar");
    CHECK_RUN(folder, "cp", HIPAR_CC, copy);
    check_refused(TEST_RUN(folder, copy, "-c", "k.c"), "hipar's headers are not in");
    CHECK_RUN(folder, "ln", "-s", test_format("%s/include", test_prefix()));
    CHECK_STR_EQ(CHECK_RUN(folder, copy, "-c", "--targets=host", "--no-lint", "k.c"), "");
    if (!TEST_HAVE_LINT) {
        CHECK_EQ(occurrences(CHECK_RUN(folder, copy, "-c", "--targets=host", "k.c", "other.c"), "the lint is off"), 1);
        return;
    }
    check_refused(TEST_RUN(folder, copy, "-c", "--targets=host", "k.c"), "the lint cannot start; --no-lint builds");

    const char *lint = test_write_file(folder, "lib/hipar/hipar-lint", "#!/bin/sh\necho \"given $*\"\nkill -9 $$\n");
    CHECK(chmod(lint, 0700) == 0);
    const test_result result = TEST_RUN(folder, copy, "-c", "--targets=host", "-Ia", "-DB=1", "k.c");
    check_refused(result, "k.c does not pass the lint");
    CHECK_CONTAINS(result.output, " k.c -- ", " -Ia -DB=1", "ended with signal 9");
}
