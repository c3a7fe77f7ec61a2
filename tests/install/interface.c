/* What programs and objects that are already built rely on. scripts/check-abi compares the types. */
#include "fixtures.h"

#include <glob.h>
#include <string.h>

TEST(interface, library_has_a_soname_and_exports_only_versioned_hp_names)
{
    if (!SHARED_LIBRARY)
        SKIP("the library is static");
    CHECK_CONTAINS(CHECK_RUN(test_prefix(), "readelf", "--dynamic", "lib/libhipar.so"), "[libhipar.so.1]");
    char *symbols = test_format("%s", CHECK_RUN(test_prefix(), "nm", "-D", "--defined-only", "lib/libhipar.so"));
    CHECK_CONTAINS(symbols, " hp_queue_create@@HIPAR_0");
    for (const char *line = strtok(symbols, "\n"); line; line = strtok(NULL, "\n"))
        if (!strstr(line, " hp_") && !strstr(line, " A HIPAR_"))
            FAIL("libhipar exports %s", line);
}

TEST(interface, host_code_of_the_old_layouts_is_told_to_rebuild)
{
    if (!SHARED_LIBRARY)
        SKIP("the library is static");
    const char *folder = test_folder();
    test_write_file(folder, "old.c", "void hp_launch_args(void);\nint main(void) { hp_launch_args(); }\n");
    const test_result result = TEST_RUN(folder, "cc", "old.c", test_format("-L%s/lib", test_prefix()), "-lhipar");
    CHECK_CONTAINS(result.output, "rebuild");
    CHECK(result.status != 0);
}

static void free_matches(void *matches)
{
    globfree(matches);
}

static void check_headers_alone(const char *compiler, const char *language, const char *standard)
{
    test_need_program(compiler);
    glob_t *headers = test_alloc(sizeof *headers);
    CHECK(glob(SOURCE_DIR "/include/hipar/*.h", 0, NULL, headers) == 0);
    test_defer(free_matches, headers);
    const char *folder = test_folder();
    for (size_t i = 0; i < headers->gl_pathc; i++) {
        const char *name = strrchr(headers->gl_pathv[i], '/') + 1;
        if (strcmp(name, "mpi.h") == 0) /* which the manual's snippets include alone */
            continue;
        test_write_file(folder, "alone", test_format("#include <hipar/%s>\n#include <hipar/%s>\nint x;\n", name, name));
        const char *read = CHECK_RUN(folder, compiler, standard, "-pedantic-errors", "-Wall", "-Wextra", "-Wundef",
                                     "-Wshadow", "-Wconversion", "-Werror", "-fsyntax-only", "-H",
                                     ("-I" SOURCE_DIR "/include"), "-x", language, "alone");
        CHECK(!strstr(read, "/hip/") && !strstr(read, "/cuda"));
    }
}

TEST(interface, headers_compile_alone_with_gcc)
{
    check_headers_alone("gcc", "c", "-std=c99");
    check_headers_alone("gcc", "c", "-std=c11");
    check_headers_alone("g++", "c++", "-std=c++17");
}

TEST(interface, headers_compile_alone_with_clang)
{
    check_headers_alone("clang", "c", "-std=c99");
    check_headers_alone("clang", "c", "-std=c11");
    check_headers_alone("clang++", "c++", "-std=c++17");
}

TEST(interface, folders_depend_only_on_what_they_may)
{
    const char *script = SOURCE_DIR "/scripts/check-layers", *folder = test_folder();
    CHECK_RUN(NULL, script);

    CHECK_RUN(folder, "mkdir", "-p", "src", "tools/info");
    test_write_file(folder, "src/private.h", "");
    test_write_file(folder, "tools/info/main.c", "\n#include \"../../src/private.h\"\n");
    const test_result result = TEST_RUN(NULL, script, folder);
    CHECK_EQ(result.status, 1);
    CHECK_CONTAINS(result.output, "tools/info/main.c:2:", "src/private.h");
}
