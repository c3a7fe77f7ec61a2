/* Finds the compilers. */
#include "commands.h"
#include "toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name, *variable, *configured;
} tools[HPI_TOOL_COUNT] = {
    [HPI_TOOL_CC] = {"cc", "HIPAR_HOST_CC", HPI_CONFIGURED_CC},
    [HPI_TOOL_CXX] = {"c++", "HIPAR_HOST_CXX", HPI_CONFIGURED_CXX},
    [HPI_TOOL_HIPCC] = {"hipcc", "HIPAR_HIPCC", HPI_CONFIGURED_HIPCC},
    [HPI_TOOL_NVCC] = {"nvcc", "HIPAR_NVCC", HPI_CONFIGURED_NVCC},
};

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static const char *find_program(hpi_build *build, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *search = getenv("PATH");
    hpi_list folders = {0};
    hpi_list_add_split(build, &folders, search ? search : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = hpi_build_format(build, "%s/%s", folders.items[i], name);
        if (is_program(path))
            return path;
    }
    return NULL;
}

static const char *wanted_program(const hpi_build *build, hpi_tool tool)
{
    const char *named = build->options.tools[tool] ? build->options.tools[tool] : getenv(tools[tool].variable);
    if (named && *named)
        return named;
    return is_program(tools[tool].configured) ? tools[tool].configured : tools[tool].name;
}

const char *hpi_build_find_tool(hpi_build *build, hpi_tool tool)
{
    return find_program(build, wanted_program(build, tool));
}

bool hpi_build_finds_target(hpi_build *build, hpi_target target)
{
    static const struct {
        bool configured;
        hpi_tool tool;
    } needs[HPI_TARGET_COUNT] = {
        [HPI_FOR_HOST] = {true, HPI_TOOL_CC},
        [HPI_FOR_CHECK] = {HIPAR_HAVE_CHECK, HPI_TOOL_CXX},
        [HPI_FOR_AMD] = {HIPAR_HAVE_AMD, HPI_TOOL_HIPCC},
        [HPI_FOR_NVIDIA] = {HIPAR_HAVE_NVIDIA, HPI_TOOL_NVCC},
    };
    return needs[target].configured && hpi_build_find_tool(build, needs[target].tool);
}

bool hpi_build_finds_hip_headers(hpi_build *build)
{
    return HIPAR_ROUTE_IS_HIP && hpi_build_find_tool(build, HPI_TOOL_HIPCC);
}

const char *hpi_build_need_tool(hpi_build *build, const char *purpose, hpi_tool tool)
{
    const char *program = hpi_build_find_tool(build, tool);
    build->lacks_tool |= !program;
    if (!program)
        hpi_build_fail(build, "cannot %s: %s was not found; put it in PATH, or name it in %s", purpose,
                       wanted_program(build, tool), tools[tool].variable);
    return program;
}

hpi_command *hpi_command_create_for_tool(hpi_build *build, const char *purpose, hpi_tool tool)
{
    const char *program = hpi_build_need_tool(build, purpose, tool);
    return program ? hpi_command_create(build, purpose, program) : NULL;
}
