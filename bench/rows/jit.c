/* Rows that compile kernels at run time. */
#include "../bench.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

HP_DECLARE_KERNEL(nest_star7);

enum { CELLS = 5000, TILE = 2048, GROUPS = 3, SOURCE_LIMIT = 1 << 16 };
enum { BOTH, ORIGINAL, CELLS_VIEW, PEAKS_VIEW };

typedef struct workshop {
    char source[SOURCE_LIMIT];
    char folder[PATH_MAX]; /* for caches and nvcc's output */
    int caches;
    hp_module *module;
    hp_tuning *tuning;
    const hp_kernel *kernel;
} workshop;

static void close_workshop(bench_job *job)
{
    workshop *const shop = job->reference;
    hp_tuning_destroy(shop->tuning);
    hp_module_destroy(shop->module);
    remove_folder(shop->folder);
}

static workshop *open_workshop(bench_job *job, const char *source_name)
{
    workshop *const shop = job_add_reference(job, sizeof *shop);
    if (!shop)
        return NULL;
    if (make_folder(shop->folder, sizeof shop->folder))
        job->release = close_workshop;
    else
        job_fail(job, "no temporary folder could be made; set TMPDIR");
    FILE *const file = fopen(bench_file(source_name), "r");
    if (!file || !fread(shop->source, 1, SOURCE_LIMIT - 1, file) || !feof(file))
        job_fail(job, "cannot read %s", bench_file(source_name));
    if (file)
        fclose(file);
    return job_sound(job) ? shop : NULL;
}

/* ---- From a string to the first result ---- */

/* The output holds the cells, then each tile's peak. */
static void prepare_reverse(bench_job *job)
{
    open_workshop(job, "kernels/reverse.c");
    job_add_buffer(job, &random_ints, hp_shape_of(CELLS + GROUPS, 1, 1));
    job_add_input(job, &random_ints, hp_shape_of(CELLS, 1, 1));
    job->buffer_count += 2;
    if (job_sound(job) &&
        job_try(job, hp_buffer_view(job->buffers[BOTH], 0, CELLS * sizeof(int), &job->buffers[CELLS_VIEW])))
        job_try(job, hp_buffer_view(job->buffers[BOTH], CELLS * sizeof(int), GROUPS * sizeof(int),
                                    &job->buffers[PEAKS_VIEW]));
}

static bool is_reversed(const bench_job *job, const void *output, int64_t i)
{
    const int64_t start = (i < CELLS ? i / TILE : i - CELLS) * TILE, end = start + TILE < CELLS ? start + TILE : CELLS;
    if (i < CELLS)
        return ((const int32_t *)output)[i] == random_int(ORIGINAL, start + end - 1 - i) + 1;
    int32_t peak = INT32_MIN;
    for (int64_t k = start; k < end; k++)
        peak = random_int(ORIGINAL, k) > peak ? random_int(ORIGINAL, k) : peak;
    return ((const int32_t *)output)[i] == peak + 1;
}

static hp_status compile_and_run(bench_job *job, int cache_number)
{
    workshop *const shop = job->reference;
    char cache[PATH_MAX + 16];
    snprintf(cache, sizeof cache, "%s/%d", shop->folder, cache_number);
    const hp_module_options options = {.size = sizeof options, .cache_folder = cache};
    hp_buffer *const cells = job->buffers[CELLS_VIEW];
    hp_module *module = NULL;
    const hp_kernel *kernel;
    hp_status status = hp_module_compile(job->queue, shop->source, &options, &module);
    if (!status)
        status = hp_module_get_kernel(module, "reverse_tiles", &kernel);
    if (!status)
        status = hp_buffer_copy_async(job->queue, cells, 0, job->buffers[ORIGINAL], 0, hp_buffer_bytes(cells),
                                      HP_NO_WAIT, NULL);
    if (!status)
        status = hp_launch(job->queue, kernel, hp_groups(GROUPS), cells, job->buffers[PEAKS_VIEW], CELLS);
    hp_module_destroy(module);
    return status;
}

static hp_status run_cold(bench_job *job, const hp_kernel *none)
{
    return compile_and_run(job, ++((workshop *)job->reference)->caches);
}

/* The warm-up fills this cache. */
static hp_status run_warm(bench_job *job, const hp_kernel *none)
{
    return compile_and_run(job, 0);
}

/* The least that hipar-cc would ask of nvcc for this card. */
static hp_status run_nvcc(bench_job *job, const hp_kernel *none)
{
    char architecture[64], include[PATH_MAX + 80], output[PATH_MAX + 16];
    snprintf(architecture, sizeof architecture, "-arch=%s", job->device->target);
    snprintf(include, sizeof include, "-I%s", bench_file("../../include"));
    snprintf(output, sizeof output, "%s/fatbin", ((workshop *)job->reference)->folder);
    const char *const command[] = {"nvcc",        "-fatbin", architecture, "-std=c++17",
                                   "-DHPI_IMAGE", "-w",      include,      "-o",
                                   output,        "-x",      "cu",         bench_file("kernels/reverse.c"),
                                   NULL};
    if (job->device->kind != HP_DEVICE_NVIDIA)
        job_skip(job, "the baseline needs an NVIDIA GPU");
    else if (!run_program(command))
        job_skip(job, "nvcc is not on PATH, or failed");
    return HP_OK;
}

/* ---- The speed of the result ---- */

static hp_range interior(const bench_job *job)
{
    return hp_between(1, job->n - 1, 1, job->n - 1, 1, job->n - 1);
}

static void prepare_stencil(bench_job *job, bool tuned)
{
    static const hp_candidate candidates[] = {{.group = {0}},     {.group = {64, 4}}, {.group = {128, 2}},
                                              {.group = {32, 8}}, {.group = {64, 4}}, {.group = {128, 2}}};
    static const hp_mapping mappings[] = {HP_MAPPING_AUTO,    HP_MAPPING_COLUMNS, HP_MAPPING_COLUMNS,
                                          HP_MAPPING_COLUMNS, HP_MAPPING_VECTORS, HP_MAPPING_VECTORS};
    star7.prepare(job);
    workshop *const shop = open_workshop(job, "kernels/stencil.c");
    if (!shop)
        return;
    const char *const include_paths[] = {bench_file("kernels"), NULL};
    const hp_module_options options = {
        .size = sizeof options, .include_paths = include_paths, .flags = HP_MODULE_NO_CACHE};
    if (!tuned) {
        if (job_try(job, hp_module_compile(job->queue, shop->source, &options, &shop->module)))
            job_try(job, hp_module_get_kernel(shop->module, "nest_star7", &shop->kernel));
        return;
    }
    const hp_tune_description description = {.size = sizeof description,
                                             .source = shop->source,
                                             .kernel_name = "nest_star7",
                                             .module_options = &options,
                                             .candidates = candidates,
                                             .mappings = mappings,
                                             .candidate_count = job->settings->quick ? 2 : COUNT_OF(candidates)};
    const hp_arg arguments[] = {hp_arg_of(job->buffers[0]), hp_arg_of(job->buffers[1])};
    job_try(job, hp_tune(job->queue, &description, interior(job), arguments, 2, &shop->tuning));
    shop->kernel = hp_tuning_kernel(shop->tuning);
}

static void prepare_compiled(bench_job *job)
{
    prepare_stencil(job, false);
}

static void prepare_tuned(bench_job *job)
{
    prepare_stencil(job, true);
}

/* No kernel means the workshop's. */
static hp_status launch_stencil(bench_job *job, const hp_kernel *kernel)
{
    const workshop *const shop = job->reference;
    return hp_launch_with(job->queue, kernel ? kernel : shop->kernel, interior(job),
                          kernel ? NULL : hp_tuning_options(shop->tuning), HP_NO_WAIT, NULL, job->buffers[0],
                          job->buffers[1]);
}

static bool is_stencil(const bench_job *job, const void *output, int64_t i)
{
    return star7.is_right(job, output, i);
}

static const bench_workload reversal = {prepare_reverse, run_cold, is_reversed, WALL_CLOCK, NULL};
static const bench_workload compiled = {prepare_compiled, launch_stencil, is_stencil, 0, NULL};
static const bench_workload tuned = {prepare_tuned, launch_stencil, is_stencil, 0, NULL};

const bench_row jit_rows[] = {
    {"jit_cold", 0.50, &reversal, {0}, {.label = "nvcc -fatbin", .run = run_nvcc, .no_output = true}},
    {"jit_warm", 0.05, &reversal, {.run = run_warm}, {.label = "an empty cache"}},
    {"jit_speed", 1.02, &compiled, {0}, AGAINST_KERNEL("built ahead", nest_star7)},
    {"jit_tuned_stencil", 1.00, &tuned, {0}, AGAINST_KERNEL("the library's mapping", nest_star7)},
    {0},
};
