/* A build's life: its folder, its products, and the stage that makes the images. */
#include "commands.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

hpi_build *hpi_build_create(void)
{
    hpi_build *build = calloc(1, sizeof *build);
    if (build)
        build->log = "";
    return build;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void hpi_build_destroy(hpi_build *build)
{
    if (!build)
        return;
    if (build->folder)
        nftw(build->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    hpi_build_free_memory(build);
    free(build);
}

bool hpi_build_make_folder(hpi_build *build)
{
    if (build->folder)
        return true;
    /* nvcc does not quote the paths of its own temporary files everywhere. */
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || !hpi_path_is_plain(parent) || strchr(parent, ' ') || access(parent, W_OK) != 0)
        parent = "/tmp";
    char *folder = (char *)hpi_build_format(build, "%s/hipar-XXXXXX", parent);
    if (build->out_of_memory || !mkdtemp(folder)) {
        build->lacks_tool = true;
        return hpi_build_fail(build, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    }
    build->folder = folder;
    return true;
}

bool hpi_build_check_source(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    struct stat status;
    build->lacks_source = true;
    if (stat(options->source, &status) != 0 || access(options->source, R_OK) != 0)
        return hpi_build_fail(build, "cannot read %s: %s", options->source, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return hpi_build_fail(build, "%s is not a regular file, and several compilers must read it", options->source);
    build->lacks_source = false;
    return true;
}

bool hpi_build_run_stage(hpi_build *build, bool added)
{
    if (!added)
        return build->out_of_memory ? hpi_build_fail(build, "out of memory") : false;
    hpi_commands_run(build);
    hpi_collect_lint(build);
    const bool passed = hpi_commands_run(build);
    if (!passed)
        hpi_explain_failure(build);
    hpi_commands_finish(build);
    if (build->is_gathered)
        build->log = hpi_without_gathered_names(build, build->log);
    return passed && !build->out_of_memory;
}

static bool lint(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    const char *const log = build->log;
    if (!options->with.count && !options->must_gather) {
        if (hpi_build_run_stage(build, hpi_add_lint(build)))
            return true;
        if (!options->may_gather || !hpi_lint_wishes_to_gather(build))
            return false;
        build->log = log;
        build->reported = (hpi_list){0};
    }
    return hpi_build_gather(build) && hpi_build_run_stage(build, hpi_add_lint(build));
}

/* The compilers' code depends on what the lint finds. Without it, a queue still needs a log only if the text prints. */
static bool find_facts(hpi_build *build)
{
    if (build->options.with.count && !build->options.lint)
        return hpi_build_fail(build, "--with needs the lint, which finds what the kernels reach in %s",
                              build->options.with.items[0]);
    if (build->options.lint && !lint(build))
        return false;
    if (!build->facts)
        build->facts = hpi_build_may_print(build) ? "" : "#define HPI_UNSEEN 0\n";
    build->facts_file = hpi_build_write(build, "hipar-facts.h", build->facts);
    return build->facts_file != NULL;
}

bool hpi_build_start(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    if (!options->text && !hpi_build_check_source(build))
        return false;
    if (access(hpi_build_format(build, "%s/include/hipar/abi.h", options->prefix), R_OK) != 0)
        return hpi_build_fail(build, "hipar's headers are not in %s/include/hipar", options->prefix);
    HPI_LIST_ADD(build, &build->dependencies, options->source);
    if (!hpi_build_make_folder(build))
        return false;
    build->source_file = options->text ? hpi_build_write(build, "hipar-string.c",
                                                         hpi_build_named_text(build, options->source, options->text))
                                       : options->source;
    return build->source_file && find_facts(build);
}

const char *hpi_build_add_product(hpi_build *build, hpi_u32 kind, const char *target, const char *name)
{
    hpi_product *product = hpi_build_allocate(build, sizeof *product);
    if (!product)
        return "";
    if (build->is_quick) {
        kind |= kind ? HPI_IMAGE_QUICK : 0;
        name = hpi_build_format(build, "quick.%s", name);
    }
    *product = (hpi_product){NULL, kind, target, name, hpi_build_format(build, "%s/%s", build->folder, name)};
    hpi_product **last = &build->products;
    while (*last)
        last = &(*last)->next;
    *last = product;
    return product->path;
}

/* hipRTC and NVRTC do not list what they read. */
static bool add_inputs_to_dependencies(hpi_build *build)
{
    if (!build->inputs && !hpi_build_find_inputs(build))
        return false;
    for (const hpi_input *input = build->inputs; input; input = input->next)
        if (!hpi_list_has(&build->dependencies, input->path))
            HPI_LIST_ADD(build, &build->dependencies, input->path);
    return true;
}

/* The object holds the figure, which only compiling it tells. */
bool hpi_build_object(hpi_build *build)
{
    build->stack_bytes = HPI_USUAL_STACK_BYTES;
    if (!hpi_build_run_stage(build, hpi_add_host_file(build, false)) ||
        !(build->stack_bytes = hpi_measure_stack(build)))
        return false;
    if (build->stack_bytes > HPI_USUAL_STACK_BYTES && !hpi_build_run_stage(build, hpi_add_host_file(build, false)))
        return false;
    return !build->options.assembly || hpi_build_run_stage(build, hpi_add_host_listing(build));
}

bool hpi_build_shared_object(hpi_build *build)
{
    return hpi_build_run_stage(build, hpi_add_host_file(build, true)) &&
           (build->stack_bytes = hpi_measure_stack(build)) != 0;
}

static bool add_gpu_images(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    return (!options->targets[HPI_FOR_NVIDIA] || hpi_add_nvidia_image(build)) &&
           (!options->targets[HPI_FOR_AMD] || hpi_add_amd_images(build));
}

/* How a compiler divides holds for a whole image, so the kernels with quick maths get one of their own. None of them is
 * ever fused. */
static bool add_quick_images(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    if (!(options->targets[HPI_FOR_NVIDIA] || options->targets[HPI_FOR_AMD]) ||
        hpi_list_has(&options->macros, "-DHPI_FUSING") || !hpi_build_mentions(build, "HP_QUICK_MATHS"))
        return true;
    build->is_quick = true;
    const bool added = add_gpu_images(build);
    build->is_quick = false;
    return added;
}

bool hpi_build_images(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    /* The slowest first. */
    const bool added = add_gpu_images(build) && add_quick_images(build) &&
                       (!options->targets[HPI_FOR_CHECK] || hpi_add_check_image(build));
    return hpi_build_run_stage(build, added) && (!options->rtc || add_inputs_to_dependencies(build));
}
