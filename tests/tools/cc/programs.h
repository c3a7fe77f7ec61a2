/* Small programs of a kernel file and a main file, which run on the host. */
#ifndef HIPAR_TEST_TOOLS_PROGRAMS_H
#define HIPAR_TEST_TOOLS_PROGRAMS_H

#include "cc.h"

#define KERNELS "#include <hipar/kernel.h>\n"
#define LINK_HIPAR \
    test_format("-I%s/include", test_prefix()), test_format("-L%s/lib", test_prefix()), \
        test_format("-Wl,-rpath,%s/lib", test_prefix()), "-lhipar", "-lm"

/* first_result() launches a kernel of one HP_OUT(int) over `n` elements, and gives the first. */
static const char launcher[] = "#include <hipar/hipar.h>\n"
                               "static inline int first_result(const hp_kernel *kernel, int n)\n"
                               "{\n"
                               "    hp_queue *queue = NULL;\n"
                               "    hp_buffer *out = NULL;\n"
                               "    int result = -1;\n"
                               "    if (hp_queue_create(NULL, &queue) || hp_buffer_create(queue, 4096, NULL, &out) ||\n"
                               "        hp_launch(queue, kernel, hp_elements(n), out) ||\n"
                               "        hp_buffer_read(queue, out, 0, sizeof result, &result))\n"
                               "        result = -1;\n"
                               "    hp_buffer_destroy(out);\n"
                               "    hp_queue_destroy(queue);\n"
                               "    return result;\n"
                               "}\n";

static inline const char *project(const char *kernels, const char *program)
{
    if (!LINKS_PLAINLY)
        SKIP("this build of the library needs other libraries beside it");
    const char *folder = test_folder();
    test_write_file(folder, "launch.h", launcher);
    test_write_file(folder, "k.c", kernels);
    test_write_file(folder, "main.c", test_format("#include \"launch.h\"\n#include <stdio.h>\n%s", program));
    return folder;
}

static inline const char *run_program(const char *folder)
{
    return CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", "OMP_NUM_THREADS=2", "./a.out");
}

#define PRINT_K(n) "HP_DECLARE_KERNEL(k);\nint main(void) { printf(\"%d\", first_result(&k, " #n ")); }\n"

#endif
