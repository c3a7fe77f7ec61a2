/* What the macros of the copying calls learn from a pointer, in C and C++. The program stands in for the library. */
#include "support.h"

static const char source[] =
    "#include <hipar/hipar.h>\n"
    "#include <stdio.h>\n"
    "hp_status hpi_host_data_check(const char *c, hp_type host, const hp_buffer *b, const void *p, size_t n,\n"
    "                              hp_event **e)\n"
    "{\n"
    "    (void)c, (void)b, (void)p, (void)n, (void)e;\n"
    "    if (host.bytes)\n"
    "        printf(\"%c%zu\", host.hpi_kind == HPI_REAL ? 'r' : 'i', host.bytes);\n"
    "    return HP_OK;\n"
    "}\n"
    "hp_status (hp_buffer_write)(hp_queue *q, hp_buffer *b, size_t offset, size_t bytes, const void *source)\n"
    "{\n"
    "    (void)q, (void)b, (void)offset, (void)bytes, (void)source;\n"
    "    putchar(',');\n"
    "    return HP_OK;\n"
    "}\n"
    "#define WRITE(...) hp_buffer_write(NULL, NULL, 0, 0, __VA_ARGS__)\n"
    "int main(int n, char **words)\n"
    "{\n"
    "    static float row[3], cube[2][3][4];\n"
    "    static const double plane[2][2] = {{0}};\n"
    "    static long wide[2];\n"
    "    hp_status (*plain)(hp_queue *, hp_buffer *, size_t, size_t, const void *) = hp_buffer_write;\n"
    "    WRITE(row), WRITE(&row), WRITE(cube), WRITE(plane), WRITE(wide + n--);\n"
    "    WRITE(0), WRITE(NULL), WRITE(*words), WRITE((void *)row), WRITE((struct incomplete *)row);\n"
    "#ifdef __cplusplus\n"
    "    struct holder { operator float *() const { return row; } };\n"
    "    WRITE(holder{}), ::WRITE([] { return wide; }());\n"
    "#else\n"
    "    long (*varying)[n + 1][n + 1] = (void *)wide;\n"
    "    WRITE((int[]){1, n}), WRITE(varying++);\n"
    "    n += (long *)varying != wide + 1;\n"
    "#endif\n"
    "    return n + (int)plain(NULL, NULL, 0, 0, row);\n"
    "}\n";

static void check_compiler(const char *compiler, const char *language, const char *standard)
{
    test_need_program(compiler);
    const char *folder = test_folder();
    test_write_file(folder, "main", source);
    CHECK_RUN(folder, compiler, standard, "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror",
              test_format("-I%s/include", test_prefix()), "-x", language, "main");
    CHECK_STR_EQ(CHECK_RUN(folder, "./a.out"), "r4,r4,r4,r8,i8,,,,,,,i8,,");
}

TEST(host_types, are_learnt_by_gcc)
{
    check_compiler("gcc", "c", "-std=c99");
    check_compiler("g++", "c++", "-std=c++17");
}

TEST(host_types, are_learnt_by_clang)
{
    check_compiler("clang", "c", "-std=c99");
    check_compiler("clang++", "c++", "-std=c++17");
}
