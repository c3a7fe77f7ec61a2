/* Random kernels against their serial references. HIPAR_TEST_SEED chooses them, and HIPAR_TEST_KERNELS how many. */
#include "generator.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_KERNELS = 20, BATCH = 5 };

typedef void reference(const uint32_t *in, uint32_t *out, uint32_t *counters, uint32_t *total, const int *offsets);

typedef struct data {
    uint32_t in[IN];
    int offsets[SEGMENTS + 1];
} data;

typedef struct results {
    uint32_t out[OUT], counters[COUNTERS], total;
} results;

static int number_in(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

/* Kernel `index` of a seed is the same in every run, however many are asked for. */
static void start_kernel(writer *w, int index)
{
    w->random = (uint64_t)number_in("HIPAR_TEST_SEED", 0) << 32 | (uint32_t)index;
    w->kernel = w->plain = w->helpers = w->plain_helpers = "";
}

/* Most rows are short or empty, and one is long. */
static const data *make_data(writer *w)
{
    data *made = test_alloc(sizeof *made);
    for (int i = 0; i < IN; i++)
        made->in[i] = (uint32_t)pick(w, 0, INT32_MAX - 1);
    const int long_row = pick(w, 0, SEGMENTS - 1);
    for (int row = 0; row < SEGMENTS; row++)
        made->offsets[row + 1] = made->offsets[row] + (row == long_row ? IN - 4 * SEGMENTS : pick(w, 0, 4));
    return made;
}

static hp_status launch(hp_queue *queue, const hp_kernel *kernel, generated what, const data *given, results *got)
{
    hp_buffer *in = test_buffer(queue, sizeof given->in, given->in), *rows;
    hp_buffer *out = test_buffer(queue, sizeof got->out, NULL),
              *counters = test_buffer(queue, sizeof got->counters, NULL);
    hp_buffer *total = test_buffer(queue, sizeof got->total, NULL);
    const hp_segments_description description = {sizeof description, sizeof(int), SEGMENTS, IN,
                                                 .offsets = test_buffer(queue, sizeof given->offsets, given->offsets)};
    const hp_launch_options options = {.size = sizeof options, .group = {what.group[0], what.group[1], what.group[2]}};
    const hp_range elements = hp_elements(what.range[0], what.range[1], what.range[2]);
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue, &description, &segments));
    CHECK_OK(hp_buffer_view_shaped(in, 0, sizeof(uint32_t), hp_shape_of(IN_X, IN_Y, 1), &rows));
    hp_status status = what.form == GROUP_KERNEL   ? hp_launch_with(queue, kernel, hp_groups(what.range[0]), &options,
                                                                    HP_NO_WAIT, NULL, rows, out, counters, total)
                       : what.form == RANGE_KERNEL ? hp_launch(queue, kernel, elements, in, out, total)
                       : what.form == SCAN_KERNEL  ? hp_launch(queue, kernel, elements, in, out)
                                                   : hp_launch(queue, kernel, hp_segments_range(segments), in, out);
    hp_buffer_destroy(rows);
    hp_segments_destroy(segments);
    if (status == HP_OK && (status = hp_buffer_read(queue, out, 0, sizeof got->out, got->out)) == HP_OK) {
        CHECK_OK(hp_buffer_read(queue, counters, 0, sizeof got->counters, got->counters));
        CHECK_OK(hp_buffer_read(queue, total, 0, sizeof got->total, &got->total));
    }
    return status;
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

static void close_library(void *library)
{
    dlclose(library);
}

static void *build_references(const char *source)
{
    const char *folder = test_folder();
    test_write_file(folder, "plain.c", source);
    CHECK_RUN(folder, "cc", "-O0", "-w", "-shared", "-fPIC", "plain.c", "-o", "plain.so");
    void *library = dlopen(test_format("%s/plain.so", folder), RTLD_NOW);
    CHECK(library);
    test_defer(close_library, library);
    return library;
}

static void check_batch(hp_queue *queue, int first, int count)
{
    writer w = {0};
    generated what[BATCH];
    const char *kernels = kernel_prelude, *references = plain_prelude, *texts[BATCH];
    for (int i = 0; i < count; i++) {
        start_kernel(&w, first + i);
        const char *name = test_format("kernel%d", first + i);
        what[i] = (first + i) % BATCH == BATCH - 1 ? write_launch_kernel(&w, name) : write_group_kernel(&w, name, NULL);
        texts[i] = test_format("%s%s", w.helpers, w.kernel);
        kernels = test_format("%s%s", kernels, texts[i]);
        references = test_format("%s%s%s", references, w.plain_helpers, w.plain);
    }
    test_context("%s", kernels);
    hp_module *module;
    const hp_module_options options = {.size = sizeof options, .flags = HP_MODULE_NO_CACHE};
    CHECK_OK(hp_module_compile(queue, kernels, &options, &module));
    test_defer(destroy_module, module);
    void *library = build_references(references);

    for (int i = 0; i < count; i++) {
        const char *name = test_format("kernel%d", first + i);
        test_context("%s", texts[i]);
        const data *given = make_data(&w);
        results *got = test_alloc(sizeof *got), *wanted = test_alloc(sizeof *wanted);
        const hp_kernel *kernel;
        CHECK_OK(hp_module_get_kernel(module, name, &kernel));
        CHECK_OK(launch(queue, kernel, what[i], given, got));
        (__extension__(reference *) dlsym(library, name))(given->in, wanted->out, wanted->counters, &wanted->total,
                                                          given->offsets);
        CHECK_ARRAY_EQ(got->out, wanted->out, OUT);
        CHECK_ARRAY_EQ(got->counters, wanted->counters, COUNTERS);
        CHECK_EQ(got->total, wanted->total);
    }
}

TEST_ON_DEVICES(generated, legal_kernels_match_their_references)
{
    test_need_program("cc");
    const int count = number_in("HIPAR_TEST_KERNELS", USUAL_KERNELS);
    for (int first = 0; first < count; first += BATCH)
        check_batch(queue, first, count - first < BATCH ? count - first : BATCH);
}

static void check_slip(hp_queue *queue, int index)
{
    writer w = {0};
    start_kernel(&w, ~index);
    const slip *planted = &slips[index % slip_count];
    const generated what = write_group_kernel(&w, "slipped", planted);
    const char *source = test_format("%s%s%s", kernel_prelude, w.helpers, w.kernel),
               *line = strstr(source, planted->step);
    int number = 1;
    for (const char *c = source; c < line; c++)
        number += *c == '\n';
    test_context("%s", source);

    hp_module *module;
    const hp_module_options options = {.size = sizeof options, .flags = HP_MODULE_NO_CACHE};
    const hp_status compiled = hp_module_compile(queue, source, &options, &module);
    test_defer(destroy_module, module);
    if (planted->is_refused) {
        CHECK_STATUS(compiled, HP_ERROR_COMPILE, planted->said, test_format("<string>:%d: ", number));
        return;
    }
    CHECK_OK(compiled);
    const hp_kernel *kernel;
    CHECK_OK(hp_module_get_kernel(module, "slipped", &kernel));
    CHECK_STATUS(launch(queue, kernel, what, make_data(&w), test_alloc(sizeof(results))), HP_ERROR_KERNEL,
                 planted->said);
}

/* The two widths take the slips in turn, two at a time. */
TEST_ON("check", generated, planted_slips_are_refused_or_reported)
{
    if (!TEST_HAVE_LINT || TEST_RUN(NULL, test_format("%s/lib/hipar/hipar-lint", test_prefix()), "--version").status)
        SKIP("the lint does not run here");
    const int count = number_in("HIPAR_TEST_KERNELS", slip_count), own = strcmp(device, "check:64") == 0;
    for (int index = 0; index < count; index++)
        if ((index / 2 + index / slip_count) % 2 == own)
            check_slip(queue, index);
}
