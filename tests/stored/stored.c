/* What an earlier hipar stored keeps loading. Its objects, of which these kernels are one, are refused. */
#include "problem.h"
#include "test.h"

#include <stdio.h>
#include <string.h>

HP_DECLARE_KERNEL(reverse_rows);

enum { N = 5000, MAX_FILE = 1 << 22 };

static const char *stored(const char *name)
{
    return test_format("%s/lib/test-stored/%s", test_prefix(), name);
}

static void check_reverse_rows(hp_queue *queue, const hp_kernel *kernel)
{
    hp_buffer *cells = test_buffer(queue, 6 * sizeof(int), (int[]){1, 2, 3, 4, 5, 6}), *rows;
    CHECK_OK(hp_buffer_view_shaped(cells, 0, sizeof(int), hp_shape_of(3, 2, 1), &rows));
    const hp_status status = hp_launch(queue, kernel, hp_groups(2), rows, hp_arg_local(3), -2);
    hp_buffer_destroy(rows);
    CHECK_OK(status);
    const int *result = test_read(queue, cells, 6 * sizeof(int));
    CHECK_ARRAY_EQ(result, ((int[]){-6, -4, -2, -12, -10, -8}), 6);
}

static const hp_kernel *kernel_in(hp_module *module, const char *name)
{
    const hp_kernel *kernel;
    CHECK_OK(hp_module_get_kernel(module, name, &kernel));
    return kernel;
}

static void check_scan_and_reduction(hp_queue *queue, hp_module *module)
{
    const hp_kernel *count_up = kernel_in(module, "count_up"), *add_up = kernel_in(module, "add_up");
    hp_buffer *counts = test_buffer(queue, N * sizeof(int), NULL), *total = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, count_up, hp_elements(N), counts));
    CHECK_OK(hp_launch(queue, add_up, hp_elements(N), counts, total));
    CHECK_EQ(*(int *)test_read(queue, total, sizeof(int)), N * (N + 1) / 2);

    CHECK_OK(hp_launch(queue, add_up, hp_elements(1), test_buffer(queue, sizeof(int), (int[]){-1}), total));
    CHECK(hp_queue_wait(queue) != HP_OK);
    CHECK_CONTAINS(hp_last_error(), "values[i] >= 0");
}

static void check_segments(hp_queue *queue, hp_module *module)
{
    const hp_segments_description description = {.size = sizeof description,
                                                 .index_bytes = sizeof(int),
                                                 .count = 3,
                                                 .entries = N,
                                                 .offsets = test_buffer(queue, 4 * sizeof(int), (int[]){0, 7, 7, N})};
    hp_buffer *lengths = test_buffer(queue, 3 * sizeof(int), NULL);
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue, &description, &segments));
    const hp_status status = hp_launch(queue, kernel_in(module, "measure"), hp_segments_range(segments), lengths);
    hp_segments_destroy(segments);
    CHECK_OK(status);
    const int *result = test_read(queue, lengths, 3 * sizeof(int));
    CHECK_ARRAY_EQ(result, ((int[]){7, 0, N - 7}), 3);
}

TEST_ON_DEVICES(format_1, a_kernel_object_is_refused)
{
    CHECK_STATUS(hp_launch(queue, &reverse_rows, hp_groups(1), test_buffer(queue, 4, NULL), hp_arg_local(1), 1),
                 HP_ERROR_IMAGE, "rebuild it");
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

/* Format 1 knows neither, and must not run as if they were zero. */
static void check_bounds_and_origins(hp_queue *queue, hp_module *module, int format)
{
    const hp_status expected = format == 1 ? HP_ERROR_UNSUPPORTED : HP_OK;
    const hp_kernel *kernel;
    hp_buffer *cells = test_buffer(queue, 6 * sizeof(int), (int[]){1, 2, 3, 4, 5, 6}), *rows;
    hp_buffer *total = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_module_get_kernel(module, "add_up", &kernel));
    CHECK_EQ(hp_launch(queue, kernel, hp_between(4, 6), cells, total), expected);
    CHECK_EQ(*(int *)test_read(queue, total, sizeof(int)), expected ? 0 : 11);

    CHECK_OK(hp_module_get_kernel(module, "reverse_rows", &kernel));
    CHECK_OK(hp_buffer_view_shaped(cells, 0, sizeof(int), hp_shape_between(0, 3, -1, 1), &rows));
    const hp_status status = hp_launch(queue, kernel, hp_groups(1), rows, hp_arg_local(3), 1);
    hp_buffer_destroy(rows);
    CHECK_EQ(status != HP_OK, format == 1);
    const int *result = test_read(queue, cells, 6 * sizeof(int));
    CHECK_ARRAY_EQ(result, (expected ? (int[]){1, 2, 3, 4, 5, 6} : (int[]){1, 2, 3, 6, 5, 4}), 6);
}

static hp_module *load(hp_queue *queue, const char *name)
{
    char *bytes = test_alloc(MAX_FILE);
    FILE *file = fopen(stored(name), "rb");
    CHECK(file);
    const size_t length = fread(bytes, 1, MAX_FILE, file);
    fclose(file);

    hp_module *module;
    CHECK_OK(hp_module_load(queue, bytes, length, &module));
    test_defer(destroy_module, module);
    return module;
}

static void check_module(hp_queue *queue, const char *device, int format)
{
    hp_module *module =
        load(queue, test_format("%s-%d.module", strcmp(device, "host") == 0 ? "host" : "check", format));
    check_reverse_rows(queue, kernel_in(module, "reverse_rows"));
    check_scan_and_reduction(queue, module);
    check_segments(queue, module);
    check_bounds_and_origins(queue, module, format);
}

TEST_ON("host,check", format_1, an_exported_module_runs)
{
    check_module(queue, device, 1);
}

TEST_ON("host,check", format_2, an_exported_module_runs)
{
    check_module(queue, device, 2);
}

TEST_ON("host,check", format_3, an_exported_module_runs)
{
    check_module(queue, device, 3);
}

TEST_ON("host", format_2, keeps_what_the_lint_found)
{
    const hp_kernel *add_up = kernel_in(load(queue, "host-2-linted.module"), "add_up");
    hp_buffer *one = test_buffer(queue, sizeof(int), NULL), *total = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, add_up, hp_elements(1), one, total));
    CHECK_STATUS(hp_launch(queue, add_up, hp_elements(2), one, total), HP_ERROR_INVALID, "reaches index 1");
}

/* Only this device is the same on every machine. */
TEST_ON("check:32", format_1, a_tuning_file_is_followed)
{
    const char *folder = test_folder();
    CHECK_RUN(folder, "cp", stored("choices-1.txt"), "choices");
    hp_buffer *cells = test_buffer(queue, TUNED_CELLS * sizeof(int), NULL);
    hp_tuning *tuning;
    CHECK_OK(tune_increment(queue, kernel_in(load(queue, "check-1.module"), "increment"), cells,
                            test_format("%s/choices", folder), 0, &tuning));
    const size_t choice = hp_tuning_choice(tuning);
    const hp_candidate_outcome outcome = hp_tuning_result(tuning, choice)->outcome;
    hp_tuning_destroy(tuning);
    CHECK_EQ(outcome, HP_CANDIDATE_UNTRIED);
    CHECK_EQ(choice, STORED_CHOICE);
}
