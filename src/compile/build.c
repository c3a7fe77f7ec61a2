/* A build's life: its folder, its products, and the stage that makes the images. */
#include "steps.h"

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

static bool make_folder(hpi_build *build)
{
    /* nvcc does not quote the paths of its own temporary files everywhere. */
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || !hpi_path_is_plain(parent) || strchr(parent, ' ') || access(parent, W_OK) != 0)
        parent = "/tmp";
    char *folder = (char *)hpi_build_format(build, "%s/hipar-XXXXXX", parent);
    if (build->out_of_memory || !mkdtemp(folder))
        return hpi_build_fail(build, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    build->folder = folder;
    return true;
}

bool hpi_build_start(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    struct stat status;
    if (stat(options->source, &status) != 0 || access(options->source, R_OK) != 0)
        return hpi_build_fail(build, "cannot read %s: %s", options->source, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return hpi_build_fail(build, "%s is not a regular file, and several compilers must read it", options->source);
    if (access(hpi_build_format(build, "%s/include/hipar/abi.h", options->prefix), R_OK) != 0)
        return hpi_build_fail(build, "hipar's headers are not in %s/include/hipar", options->prefix);
    HPI_LIST_ADD(build, &build->dependencies, options->source);
    return make_folder(build);
}

const char *hpi_build_add_product(hpi_build *build, hpi_u32 kind, const char *target, const char *name)
{
    hpi_product *product = hpi_build_allocate(build, sizeof *product);
    if (!product)
        return "";
    *product = (hpi_product){NULL, kind, target, name, hpi_build_format(build, "%s/%s", build->folder, name)};
    hpi_product **last = &build->products;
    while (*last)
        last = &(*last)->next;
    *last = product;
    return product->path;
}

static bool add_lint(hpi_build *build)
{
    const char *lint = hpi_build_find_lint(build);
    if (!lint)
        return hpi_build_fail(build, "the lint is not in %s/lib/hipar", build->options.prefix);
    hpi_step *step = hpi_step_create(build, "pass the lint", lint);
    if (!step)
        return false;
    step->is_lint = true;
    HPI_STEP_ADD(build, step, hpi_build_source_argument(build), "--");
    hpi_step_add_preprocessing(build, step);
    return true;
}

/* A mistake in plain C fails everywhere, and the C compiler describes it best. So if that fails, it alone is heard. */
static void explain_failure(hpi_build *build)
{
    hpi_step *failed = build->steps;
    build->steps = NULL;
    if (!hpi_add_host_syntax_check(build) || hpi_steps_run(build))
        build->steps = failed;
}

bool hpi_build_images(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    /* The lint, so that a refusal comes soon; then the slowest first. */
    if ((options->lint && !add_lint(build)) || (options->targets[HPI_FOR_NVIDIA] && !hpi_add_nvidia_image(build)) ||
        (options->targets[HPI_FOR_AMD] && !hpi_add_amd_images(build)) ||
        (options->targets[HPI_FOR_CHECK] && !hpi_add_check_image(build)))
        return build->out_of_memory ? hpi_build_fail(build, "out of memory") : false;
    const bool passed = hpi_steps_run(build);
    if (!passed)
        explain_failure(build);
    hpi_steps_finish(build);
    return passed && !build->out_of_memory;
}
