/* A text that differs between any two builds whose results could. */
#include "commands.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* FNV-1a. */
uint64_t hpi_hash(const void *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char *c = bytes; length--; c++)
        hash = (hash ^ *c) * 0x100000001b3;
    return hash;
}

/* Asking a compiler for its version would take longer than all the rest of a cached load. */
static const char *describe_compiler(hpi_build *build, hpi_target target)
{
    const char *path = target == HPI_FOR_HOST    ? hpi_build_need_tool(build, "compile as C", HPI_TOOL_CC)
                       : target == HPI_FOR_CHECK ? hpi_build_need_tool(build, "compile as C++", HPI_TOOL_CXX)
                                                 : hpi_build_find_rtc(build, target);
    char real[PATH_MAX] = "";
    struct stat status = {0};
    if (path && realpath(path, real))
        stat(real, &status);
    return path ? hpi_build_format(build, "compiler %s %ld %ld.%ld", real, status.st_size, status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec)
                : NULL;
}

/* An embedded source is unpacked in a new folder each time. */
static const char *lasting_path(const hpi_build *build, const char *path)
{
    const size_t length = build->folder ? strlen(build->folder) : 0;
    return length && strncmp(path, build->folder, length) == 0 ? path + length : path;
}

static void add_lines(hpi_build *build, hpi_list *lines, const char *label, const hpi_list *items)
{
    for (size_t i = 0; i < items->count; i++)
        HPI_LIST_ADD(
            build, lines,
            hpi_build_format(build, "%s %s", label, hpi_build_quote(build, lasting_path(build, items->items[i]))));
}

const char *hpi_build_identify(hpi_build *build, hpi_target target)
{
    const hpi_build_options *options = &build->options;
    const char *compiler = describe_compiler(build, target);
    if (!compiler || !hpi_build_find_inputs(build))
        return NULL;
    hpi_list lines = {0};
    HPI_LIST_ADD(build, &lines, compiler,
                 hpi_build_format(build, "target %d debug %d contraction %d", (int)target, options->debug,
                                  !options->no_contraction));
    add_lines(build, &lines, "amd", &options->amd_architectures);
    add_lines(build, &lines, "nvidia", &options->nvidia_architectures);
    add_lines(build, &lines, "folder", &options->includes);
    add_lines(build, &lines, "system", &options->system_includes);
    add_lines(build, &lines, "forced", &options->forced_includes);
    add_lines(build, &lines, "macro", &options->macros);
    add_lines(build, &lines, "flag", &options->flags[target]);
    for (const hpi_input *input = build->inputs; input; input = input->next)
        HPI_LIST_ADD(build, &lines,
                     hpi_build_format(build, "file %zu %016" PRIx64 " %s", input->length,
                                      hpi_hash(input->text, input->length), lasting_path(build, input->path)));
    const char *text = hpi_list_join(build, &lines, "\n");
    return build->out_of_memory ? NULL : text;
}
