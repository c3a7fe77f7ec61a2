/* Compiles the source as C for the CPU, behind a generated header that embeds the images and defines HPI_MODULE. */
#include "commands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A frame's limit is 1024 items with twice the 512 KiB that a GPU gives a thread. The slack is for the C library. */
enum { MOST_STACK_BYTES = 1 << 30, STACK_SLACK_BYTES = 64 << 10 };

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
    HPI_LIST_ADD(build, &text, "#include <hipar/abi.h>\nstatic void *hpi_module_state;\n");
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
    if (build->is_gathered)
        HPI_LIST_ADD(build, &text, "static const hpi_global *const hpi_globals;\n");
    HPI_LIST_ADD(build, &text, "__attribute__((__unused__)) static const hpi_module hpi_this_module = {",
                 hpi_build_quote(build, build->options.source),
                 hpi_build_format(build, ", %s, %zu, &hpi_module_state, %" PRIu64 ", %s, 0, 0, 0};\n",
                                  rows.count ? "hpi_images" : "0", rows.count, build->stack_bytes,
                                  build->is_gathered ? "&hpi_globals" : "0"),
                 "#define HPI_MODULE (&hpi_this_module)\n");
    return hpi_build_write(build, products ? "module.h" : "bare-module.h", hpi_list_join(build, &text, ""));
}

/* A loop that is left in a nest's body keeps it from being vector code. No compiler takes these for one function. A
 * reduction's strands are more than the 27 trips, and so stay a loop. */
static void add_unrolling(hpi_build *build, hpi_command *command, hpi_family family)
{
    if (strstr(build->facts, "HPI_FOUND_IN_") && !strstr(build->facts, "HPI_HAS_LONG_LOOPS"))
        return;
    if (family == HPI_GCC)
        HPI_COMMAND_ADD(build, command, "--param=max-completely-peeled-insns=2500",
                        "--param=max-completely-peel-times=27", "--param=max-peel-branches=100");
    else
        HPI_COMMAND_ADD(build, command, "-mllvm", "-unroll-threshold=2500", "-mllvm", "-unroll-full-max-count=27");
}

static hpi_command *add_host_command(hpi_build *build, const hpi_product *products)
{
    const hpi_build_options *options = &build->options;
    const char *header = write_header(build, products);
    hpi_command *command = header ? hpi_command_create_for_tool(build, "compile as C", HPI_TOOL_CC) : NULL;
    if (!command)
        return NULL;
    /* Some compilers have fast maths by default. The runtime sees to the stack, so no frame need be probed. */
    HPI_COMMAND_ADD(build, command, "-std=gnu11", "-O3", "-fno-fast-math", "-fno-math-errno", "-fno-trapping-math",
                    "-fPIC", "-fno-stack-clash-protection", "-Werror=implicit-function-declaration",
                    options->no_contraction ? "-ffp-contract=off" : "-ffp-contract=fast",
                    options->no_contraction ? NULL : "-DHPI_MAY_FUSE");
    /* When gcc 12 packs neighbouring statements into vectors, it drops the rounding in (double)(float)x. Loops are
     * still vectorised. The parameters keep the parts of a test for the interior apart, and let it leave the loop. */
    const hpi_family family = hpi_build_family(build, HPI_TOOL_CC);
    if (family == HPI_GCC)
        HPI_COMMAND_ADD(build, command, "-fno-tree-slp-vectorize", "--param=logical-op-non-short-circuit=0",
                        "--param=max-unswitch-insns=400");
#if defined(__x86_64__) && defined(__GLIBC__)
    else /* for far sines and cosines alone, of which gcc learns from cpu/maths.h */
        HPI_COMMAND_ADD(build, command, "-fveclib=libmvec");
#endif
    /* A body that writes many fields of one array needs many tests for overlap. gcc would copy and clear short rows
     * with string instructions, which are slow to start. A short loop that crosses a cache line may take twice as
     * long. */
    if (family == HPI_GCC)
        HPI_COMMAND_ADD(build, command, "--param=vect-max-version-for-alias-checks=400",
                        "-fno-tree-loop-distribute-patterns", "-falign-loops=32");
    else
        HPI_COMMAND_ADD(build, command, "-mllvm", "-runtime-memory-check-threshold=400");
    add_unrolling(build, command, family);
    if (family == HPI_INTEL) /* so that the object links with plain cc */
        HPI_COMMAND_ADD(build, command, "-no-intel-lib");
    if (options->debug)
        HPI_COMMAND_ADD(build, command, "-g", hpi_build_format(build, "-fdebug-prefix-map=%s=.", build->folder));
    if (options->warnings_are_errors && !options->no_warnings)
        HPI_COMMAND_ADD(build, command, "-Werror");
    HPI_COMMAND_ADD(build, command, "-include", header);
    hpi_command_add_preprocessing(build, command);
    hpi_list_add(build, &command->arguments, options->flags[HPI_FOR_HOST].items);
    /* Link-time optimisation would assemble the header's .incbin after its files have gone. A phase's end orders memory
     * of every type, as a barrier does. */
    HPI_COMMAND_ADD(build, command, "-fno-lto", "-fno-strict-aliasing", "-x", "c", hpi_build_source_argument(build));
    return command;
}

bool hpi_add_host_syntax_check(hpi_build *build)
{
    hpi_command *command = add_host_command(build, NULL);
    if (command)
        HPI_COMMAND_ADD(build, command, "-fsyntax-only", "-Wno-error");
    return command != NULL;
}

bool hpi_add_host_listing(hpi_build *build)
{
    hpi_command *command = add_host_command(build, NULL);
    if (command)
        HPI_COMMAND_ADD(build, command, "-S", "-o", hpi_build_add_product(build, 0, "", "host.s"));
    return command != NULL;
}

bool hpi_add_host_file(hpi_build *build, bool shared)
{
    hpi_command *command = add_host_command(build, build->products);
    if (!command)
        return false;
    const char *object = build->host_file = hpi_build_format(build, "%s/host.o", build->folder);
    HPI_COMMAND_ADD(build, command, "-fstack-usage", "-c", "-o", object, shared ? "-DHPI_FOUND_BY_NAME" : NULL);
    hpi_command_add_dependency_file(build, command);
    if (build->options.notes_vectors)
        hpi_command_add_vector_notes(build, command);
    if (!shared)
        return true;
    hpi_command *link = hpi_command_create_for_tool(build, "link", HPI_TOOL_CC);
    if (!link)
        return false;
    link->after = command;
    build->host_file = hpi_build_format(build, "%s/host.so", build->folder);
    HPI_COMMAND_ADD(build, link, "-shared", "-fno-fast-math", "-Wl,-Bsymbolic,-z,defs,--gc-sections", object, "-lm",
                    "-o", build->host_file);
    return true;
}

/* Each line is "file:line:function", a tab, the frame's bytes, a tab, and "static" or "dynamic". A thread runs one
 * hpi_run_ function, which holds a kernel's local and private memory, and which may call any of the others. */
uint64_t hpi_measure_stack(hpi_build *build)
{
    const char *text = hpi_build_read(build, hpi_build_format(build, "%s/host.su", build->folder), NULL), *largest = "";
    hpi_list lines = {0};
    hpi_list_add_split(build, &lines, text ? text : "", "\n");
    uint64_t kernel = 0, others = STACK_SLACK_BYTES;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *kind = strrchr(line, '\t');
        const char *size = kind ? memrchr(line, '\t', (size_t)(kind - line)) : NULL;
        if (!size)
            continue;
        /* An array whose length is a const int has no known size, but fits a GPU. */
        const uint64_t bytes =
            strtoull(size, NULL, 10) + (strcmp(kind, "\tdynamic") == 0 ? HPI_USUAL_STACK_BYTES / 2 : 0);
        if (!strstr(line, ":hpi_run_"))
            others += bytes;
        else if (bytes > kernel)
            kernel = bytes, largest = line;
    }
    if (kernel + others <= MOST_STACK_BYTES)
        return kernel + others;
    const char *function = strstr(largest, ":hpi_run_");
    hpi_log_append(build,
                   hpi_build_format(build,
                                    "%s: error: this kernel's local and private memory take %" PRIu64
                                    " MiB, and the limit is %d; pass a buffer\n",
                                    function ? hpi_build_format(build, "%.*s", (int)(function - largest), largest)
                                             : build->options.source,
                                    (kernel + others) >> 20, MOST_STACK_BYTES >> 20));
    return 0;
}
