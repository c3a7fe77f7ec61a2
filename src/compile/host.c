/* Compiles the source as C for the CPU, behind a generated header that embeds the images and defines HPI_MODULE. */
#include "steps.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Local memory and private memory are on the stack of whichever thread runs the group. */
#define FRAME_LIMIT "1048576"

static const char header_start[] = "#include <hipar/abi.h>\n"
                                   "#ifdef __clang__\n"
                                   "#pragma clang diagnostic error \"-Wframe-larger-than=\"\n"
                                   "#else\n"
                                   "#pragma GCC diagnostic error \"-Wframe-larger-than=" FRAME_LIMIT "\"\n"
                                   "#endif\n"
                                   "static void *hpi_module_state;\n";

/* The label is local to the object. The NUL after the data ends an image that is text. */
static const char *embed(hpi_build *build, size_t index, const char *path)
{
    const char *label = hpi_build_format(build, "hpi_image_%zu", index);
    const char *assembly = hpi_build_format(build,
                                            ".pushsection .rodata.hipar,\"a\"\n.balign 64\n%s:\n.incbin %s\n.byte 0\n"
                                            ".popsection",
                                            label, hpi_build_quote(build, path));
    return hpi_build_format(build, "__asm__(%s);\nextern const char %s[] __attribute__((visibility(\"hidden\")));\n",
                            hpi_build_quote(build, assembly), label);
}

static const char *write_header(hpi_build *build, const hpi_product *products)
{
    hpi_list text = {0}, rows = {0};
    HPI_LIST_ADD(build, &text, header_start);
    for (const hpi_product *image = products; image; image = image->next) {
        struct stat status;
        if (!image->kind)
            continue;
        if (stat(image->path, &status) != 0) {
            hpi_build_fail(build, "the compiler for %s made no image: %s", image->target, strerror(errno));
            return NULL;
        }
        HPI_LIST_ADD(build, &text, embed(build, rows.count, image->path));
        HPI_LIST_ADD(build, &rows,
                     hpi_build_format(build, "{%u, %s, hpi_image_%zu, %lld}", image->kind,
                                      hpi_build_quote(build, image->target), rows.count, (long long)status.st_size));
    }
    if (rows.count)
        HPI_LIST_ADD(build, &text, "static const hpi_image hpi_images[] = {", hpi_list_join(build, &rows, ", "),
                     "};\n");
    HPI_LIST_ADD(
        build, &text, "__attribute__((__unused__)) static const hpi_module hpi_this_module = {",
        hpi_build_quote(build, build->options.source),
        hpi_build_format(build, ", %s, %zu, &hpi_module_state};\n", rows.count ? "hpi_images" : "0", rows.count),
        "#define HPI_MODULE (&hpi_this_module)\n");
    return hpi_build_write(build, products ? "module.h" : "bare-module.h", hpi_list_join(build, &text, ""));
}

static hpi_step *add_host_step(hpi_build *build, const hpi_product *products)
{
    const hpi_build_options *options = &build->options;
    const char *header = write_header(build, products);
    hpi_step *step = header ? hpi_step_create_for_tool(build, "compile as C", HPI_TOOL_CC) : NULL;
    if (!step)
        return NULL;
    HPI_STEP_ADD(build, step, "-std=gnu11", "-O3", "-fno-math-errno", "-fPIC", ("-Wframe-larger-than=" FRAME_LIMIT),
                 "-Werror=implicit-function-declaration",
                 options->no_contraction ? "-ffp-contract=off" : "-ffp-contract=fast");
    if (options->debug)
        HPI_STEP_ADD(build, step, "-g", hpi_build_format(build, "-fdebug-prefix-map=%s=.", build->folder));
    if (options->warnings_are_errors && !options->no_warnings)
        HPI_STEP_ADD(build, step, "-Werror");
    HPI_STEP_ADD(build, step, "-include", header);
    hpi_step_add_preprocessing(build, step);
    hpi_list_add(build, &step->arguments, options->flags[HPI_FOR_HOST].items);
    /* Link-time optimisation would assemble the header's .incbin after its files have gone. */
    HPI_STEP_ADD(build, step, "-fno-lto", "-x", "c", hpi_build_source_argument(build));
    return step;
}

bool hpi_add_host_syntax_check(hpi_build *build)
{
    hpi_step *step = add_host_step(build, NULL);
    if (step)
        HPI_STEP_ADD(build, step, "-fsyntax-only");
    return step != NULL;
}

bool hpi_add_host_file(hpi_build *build, bool shared)
{
    hpi_step *step = add_host_step(build, build->products);
    if (!step)
        return false;
    build->host_file = hpi_build_format(build, "%s/host.%s", build->folder, shared ? "so" : "o");
    HPI_STEP_ADD(build, step, "-o", build->host_file);
    if (shared)
        HPI_STEP_ADD(build, step, "-shared", "-Wl,-Bsymbolic,-z,defs", "-lm");
    else
        HPI_STEP_ADD(build, step, "-c");
    hpi_step_add_dependency_file(build, step);
    if (build->options.assembly && (step = add_host_step(build, NULL)))
        HPI_STEP_ADD(build, step, "-S", "-o", hpi_build_add_product(build, 0, "", "host.s"));
    return step != NULL;
}
