/* Compiling strings and files. */
#include "fixtures.h"

#include <pthread.h>

static const char two_kernels[] =
    "#include <hipar/kernel.h>\n"
    "#include <stdint.h>\n"
    "HP_KERNEL(mirror, HP_GROUP(g, 96), HP_INOUT(int, cells), HP_VALUE(uint8_t, add))\n"
    "{\n"
    "    hp_local int tile[TILE];\n"
    "    hp_for_each(g, i, TILE) tile[i] = cells[hp_group_id(g, 0) * TILE + i];\n"
    "    hp_for_each(g, i, TILE) cells[hp_group_id(g, 0) * TILE + i] = tile[TILE - 1 - i] + add;\n"
    "}\n"
    "HP_KERNEL(total, HP_RANGE(i), HP_IN(int, cells), HP_REDUCE(hp_sum, int64_t, sum))\n"
    "{\n"
    "    hp_assert(cells[i] >= 0);\n"
    "    hp_part(sum) += cells[i];\n"
    "}\n";

TEST_ON_DEVICES(module, its_kernels_are_launched_and_checked_like_any_other)
{
    fresh_cache();
    hp_module *module = compile(queue, two_kernels, QUICK(.defines = LIST("TILE=200"), .name = "two.c"));
    CHECK_STR_EQ(hp_module_log(), "");
    const hp_kernel *mirror = kernel_of(module, "mirror"), *total = kernel_of(module, "total");
    CHECK(kernel_of(module, "mirror") == mirror);

    int values[400], expected[400];
    for (int i = 0; i < 400; i++) {
        values[i] = i;
        expected[i] = i / 200 * 200 + 199 - i % 200 + 5;
    }
    hp_buffer *cells = test_buffer(queue, sizeof values, values), *sum = test_buffer(queue, sizeof(int64_t), NULL);
    CHECK_STATUS(hp_launch(queue, mirror, hp_groups(2), cells, 256), HP_ERROR_INVALID, "mirror", "add", "256");
    CHECK_OK(hp_launch(queue, mirror, hp_groups(2), cells, 5));
    CHECK_OK(hp_launch(queue, total, hp_elements(400), cells, sum));
    CHECK_ARRAY_EQ((int *)test_read(queue, cells, sizeof values), expected, 400);
    CHECK_EQ(*(int64_t *)test_read(queue, sum, sizeof(int64_t)), 399 * 200 + 5 * 400);

    CHECK_OK(hp_buffer_write(queue, cells, 0, sizeof(int), &(int){-1}));
    CHECK_OK(hp_launch(queue, total, hp_elements(400), cells, sum));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "two.c:11");

    static const char *const absent[] = {"nothing", "", "sqrt", "hpi_entry_mirror"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        CHECK_STATUS(hp_module_get_kernel(module, absent[i], &total), HP_ERROR_INVALID, "no kernel", absent[i]);
        CHECK(!total);
    }

    hp_module *brief;
    CHECK_OK(hp_module_compile(queue, two_kernels, QUICK(.defines = LIST("TILE=200"), .name = "two.c"), &brief));
    CHECK_OK(hp_launch(queue, kernel_of(brief, "mirror"), hp_groups(2), cells, 0));
    hp_module_destroy(brief);
    CHECK_EQ(((int *)test_read(queue, cells, sizeof values))[199], -1);
}

TEST_ON(EACH_KIND, module, a_mistake_is_reported_with_the_users_line)
{
    fresh_cache();
    hp_module *module;
    const char *source = "\xef\xbb\xbf\r\n" ANSWER_KERNEL;
    CHECK_STATUS(
        hp_module_compile(queue, source, &(hp_module_options){sizeof(hp_module_options), .name = "mine.c"}, &module),
        HP_ERROR_COMPILE, "mine.c:3", "ANSWER");
    CHECK(!module);
    CHECK_CONTAINS(hp_module_log(), "mine.c:3", "ANSWER");

    CHECK_EQ(answer_of(queue, compile(queue, source, QUICK(.defines = LIST("ANSWER=(sizeof \"$(a), b\")")))), 8);
    CHECK_STR_EQ(hp_module_log(), "");
}

TEST_ON("host,amd,nvidia", module, the_lint_runs_where_it_is_installed)
{
    if (TEST_RUN(NULL, "env", test_format("%s/lib/hipar/hipar-lint", test_prefix())).status == 127)
        SKIP("the lint is not installed, or cannot start here");
    fresh_cache();
    const char *source = "#include <hipar/kernel.h>\n"
                         "HP_KERNEL(k, HP_GROUP(g, 32), HP_OUT(int, out))\n"
                         "{\n"
                         "    int sum = 0;\n"
                         "    hp_for_items(g, it) sum += it.x;\n"
                         "    hp_once(g) *out = sum;\n"
                         "}\n";
    compile(queue, source, QUICK());
    hp_module *module;
    CHECK_STATUS(hp_module_compile(queue, source, NULL, &module), HP_ERROR_COMPILE, "<string>:5", "'sum'", "lint");
}

TEST_ON(EACH_KIND, module, a_file_finds_headers_beside_it_and_in_odd_folders)
{
    fresh_cache();
    const char *root = test_folder(), *folder = test_format("%s/café, \"b\" $(x)", root);
    const char *include = test_format("%s/more headers", folder);
    CHECK_RUN(root, "mkdir", "-p", include);
    test_write_file(folder, "beside.h", "\xef\xbb\xbf#define BESIDE 30\r\n");
    test_write_file(include, "found.h", "#define ANSWER \\\r\n (BESIDE + 4)\r\n");
    const char *path =
        test_write_file(folder, "mon noyau.c", "#include \"beside.h\"\n#include <found.h>\n" ANSWER_KERNEL);
    hp_module *module;
    CHECK_OK(hp_module_compile_file(queue, path, QUICK(.include_paths = LIST(include)), &module));
    CHECK_EQ(answer_of(queue, keep(module)), 34);
}

TEST_ON("host", module, bad_requests_are_refused)
{
    fresh_cache();
    hp_module *module;
    CHECK_STATUS(hp_module_compile(NULL, "", NULL, &module), HP_ERROR_INVALID, "queue");
    CHECK_STATUS(hp_module_compile(queue, NULL, NULL, &module), HP_ERROR_INVALID, "source");
    CHECK_STATUS(hp_module_compile(queue, "", NULL, NULL), HP_ERROR_INVALID, "out");
    CHECK_STATUS(hp_module_compile_file(queue, "/absent/k.c", NULL, &module), HP_ERROR_INVALID, "/absent/k.c");
    CHECK_STATUS(hp_module_compile_file(queue, "/", NULL, &module), HP_ERROR_INVALID, "not a regular file");
    CHECK_STATUS(hp_module_compile(queue, "", &(hp_module_options){sizeof(hp_module_options), .flags = 64}, &module),
                 HP_ERROR_UNSUPPORTED, "0x40");
    static const char *const defines[] = {"", "-DX", "1X", "A B", "X=1\n#error"};
    for (size_t i = 0; i < sizeof defines / sizeof *defines; i++)
        CHECK_STATUS(hp_module_compile(queue, "", QUICK(.defines = LIST(defines[i])), &module), HP_ERROR_INVALID,
                     "NAME=value");
    CHECK_STATUS(hp_module_compile(queue, "int absent(void);\nint f(void) { return absent(); }", QUICK(), &module),
                 HP_ERROR_COMPILE, "absent");
    CHECK(!module);
    hp_module_destroy(NULL);
}

TEST_ON(EACH_KIND, module, a_missing_compiler_is_named)
{
    fresh_cache();
    static const char *const variables[] = {"HIPAR_HOST_CC", "HIPAR_HOST_CXX", "HIPAR_HIPRTC", "HIPAR_NVRTC"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        set_variable(variables[i], "/absent/compiler");
    hp_module *module;
    CHECK_STATUS(hp_module_compile(queue, "", NULL, &module), HP_ERROR_UNSUPPORTED, "/absent/compiler", "HIPAR_");
}

typedef struct worker {
    hp_queue *queue;
    const char *define;
    hp_module *module;
} worker;

static void *compile_in_thread(void *argument)
{
    worker *w = argument;
    CHECK_OK(hp_module_compile(w->queue, ANSWER_KERNEL, QUICK(.defines = LIST(w->define)), &w->module));
    return NULL;
}

TEST_ON("host,amd,nvidia", module, threads_compile_at_once)
{
    enum { THREADS = 3 };
    fresh_cache();
    pthread_t threads[THREADS];
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (worker){queue, test_format("ANSWER=%d", i / 2), NULL};
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, compile_in_thread, &workers[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(answer_of(queue, keep(workers[i].module)), i / 2);
}
