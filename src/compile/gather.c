/* Has the lint gather what a file's kernels reach into one unit, which then stands for the source. */
#include "commands.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The C compiler expands the file's macros, so that it means here what it does in the program. */
static const char *add_expansion(hpi_build *build, const char *source, size_t number)
{
    if (access(source, R_OK) != 0) {
        hpi_build_fail(build, "cannot read %s: %s", source, strerror(errno));
        return NULL;
    }
    hpi_command *command = hpi_command_create_for_tool(
        build, number ? hpi_build_format(build, "build, since %s is not C", source) : "compile as C", HPI_TOOL_CC);
    if (!command)
        return NULL;
    const char *expanded = hpi_build_format(build, "%s/expanded-%zu.i", build->folder, number);
    HPI_COMMAND_ADD(build, command, "-std=gnu11", "-E", "-dD", "-dI", "-DHPI_GATHERING",
                    hpi_build_format(build, "-I%s/hipar/detail/gathering", hpi_build_own_headers(build)),
                    hpi_build_family(build, HPI_TOOL_CC) == HPI_GCC ? "-ftrack-macro-expansion=0" : NULL);
    hpi_command_add_preprocessing(build, command);
    hpi_list_add(build, &command->arguments, build->options.flags[HPI_FOR_HOST].items);
    hpi_command_add_dependency_file(build, command);
    HPI_COMMAND_ADD(build, command, "-w", "-x", "c", hpi_as_argument(build, source), "-o", expanded);
    return expanded;
}

static bool add_gathering(hpi_build *build, const hpi_list *expanded, const char *unit)
{
    hpi_command *command = hpi_command_create(
        build, "pass the lint", hpi_build_format(build, "%s/lib/hipar/hipar-lint", build->options.prefix));
    if (!command)
        return false;
    command->is_lint = command->is_gathering = true;
    HPI_COMMAND_ADD(build, command, "--gather", unit, hpi_build_own_headers(build));
    hpi_list_add(build, &command->arguments, expanded->items);
    HPI_COMMAND_ADD(build, command, "--");
    hpi_command_add_preprocessing(build, command);
    return true;
}

bool hpi_build_gather(hpi_build *build)
{
    hpi_build_options *options = &build->options;
    hpi_list expanded = {0};
    for (size_t i = 0; i <= options->with.count; i++) {
        const char *path = add_expansion(build, i ? options->with.items[i - 1] : build->source_file, i);
        if (!path)
            return false;
        HPI_LIST_ADD(build, &expanded, path);
    }
    if (!hpi_build_run_stage(build, true))
        return false;
    const char *unit = hpi_build_format(build, "%s/hipar-gathered.c", build->folder);
    options->forced_includes = (hpi_list){0};
    build->is_gathered = true;
    if (!hpi_build_run_stage(build, add_gathering(build, &expanded, unit)))
        return false;
    hpi_list macros = {0};
    hpi_list_add(build, &macros, options->macros.items);
    HPI_LIST_ADD(build, &macros, "-DHPI_IS_GATHERED");
    options->macros = macros;
    options->text = hpi_build_read(build, unit, NULL);
    build->source_file = unit;
    return options->text || hpi_build_fail(build, "cannot read %s: %s", unit, strerror(errno));
}

const char *hpi_without_gathered_names(hpi_build *build, const char *text)
{
    hpi_list parts = {0};
    const char *done = text;
    for (const char *at = text; (at = strstr(at, "_hpi")); at++) {
        const char *end = at + strlen("_hpi");
        if (!*end || !strchr("fgkt", *end++))
            continue;
        while (isdigit((unsigned char)*end))
            end++;
        if (isalpha((unsigned char)*end) || *end == '_')
            continue;
        HPI_LIST_ADD(build, &parts, hpi_build_format(build, "%.*s", (int)(at - done), done));
        done = end + (strncmp(end, "->hpi_value", strlen("->hpi_value")) == 0 ? strlen("->hpi_value") : 0);
    }
    HPI_LIST_ADD(build, &parts, done);
    return hpi_list_join(build, &parts, "");
}
