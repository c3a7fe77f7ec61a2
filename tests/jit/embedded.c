/* Objects that hold their source. */
#include "fixtures.h"

HP_DECLARE_KERNEL(count_up);

TEST_ON("check:64,amd,nvidia", embedded, a_kernel_with_no_image_that_fits_compiles_itself)
{
    fresh_cache();
    hp_buffer *out = test_buffer(queue, 3 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &count_up, hp_elements(3), out));
    CHECK_ARRAY_EQ((int *)test_read(queue, out, 3 * sizeof(int)), ((int[]){40, 41, 42}), 3);
}

static const char caller[] = "#include <hipar/hipar.h>\n"
                             "#include <stdio.h>\n"
                             "HP_DECLARE_KERNEL(answer);\n"
                             "int main(void)\n"
                             "{\n"
                             "    hp_queue *q;\n"
                             "    hp_buffer *b;\n"
                             "    int value = 0;\n"
                             "    if (hp_queue_create(NULL, &q) || hp_buffer_create(q, 4, NULL, &b) ||\n"
                             "        hp_launch(q, &answer, hp_groups(1), b) || hp_buffer_read(q, b, 0, 4, &value))\n"
                             "        return puts(hp_last_error()) < 0;\n"
                             "    printf(\"%d\", value);\n"
                             "}\n";

TEST_ON("check:32,nvidia", embedded, needs_none_of_its_files_and_is_cached)
{
    const char *cache = fresh_cache(), *folder = test_folder(), *prefix = test_prefix();
    if (TEST_RUN(prefix, "sh", "-c", "test -e lib/libhipar.so && ! grep -q __asan_ lib/libhipar.so").status != 0)
        SKIP("this links a program to a plain shared libhipar");
    CHECK_RUN(folder, "mkdir", "-p", "gone/source é", "gone/include");
    test_write_file(folder, "gone/source é/k.c",
                    "\xef\xbb\xbf#include \"../up.h\"\r\n#include <found.h>\r\n" ANSWER_KERNEL);
    test_write_file(folder, "gone/up.h", "#ifdef __cplusplus\n#include \"device_only.h\"\n#endif\n");
    test_write_file(folder, "gone/device_only.h", "#undef A\n#define A 1\n");
    test_write_file(folder, "gone/include/found.h", "#define ANSWER (A + B + C)");
    test_write_file(folder, "gone/forced.h", "#define C 300\n");
    test_write_file(folder, "main.c", caller);
    CHECK_RUN(folder, test_format("%s/bin/hipar-cc", prefix), "-c", "-O0", "--no-lint", "--targets=host",
              "--embed-source", "-Igone/include", "-DA=0", "-DB=20", "-include", "gone/forced.h", "gone/source é/k.c");
    CHECK_RUN(folder, "rm", "-r", "gone");
    CHECK_RUN(folder, "cc", "main.c", "k.o", test_format("-I%s/include", prefix), test_format("-L%s/lib", prefix),
              test_format("-Wl,-rpath,%s/lib", prefix), "-lhipar", "-lm");

    CHECK_STR_EQ(CHECK_RUN(folder, "./a.out"), "321");
    const char *entries = CHECK_RUN(cache, "ls", "-i");
    CHECK_STR_EQ(CHECK_RUN(folder, "./a.out"), "321");
    CHECK_STR_EQ(CHECK_RUN(cache, "ls", "-i"), entries);
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_HOST_CXX=/absent", "HIPAR_NVRTC=/absent", "./a.out"), "answer",
                   "/absent");
}
