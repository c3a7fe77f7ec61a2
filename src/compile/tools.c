/* Finds the compilers. */
#include "commands.h"
#include "toolchain.h"

#include <limits.h>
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
    [HPI_TOOL_CUDA_HOST] = {"g++", "CUDAHOSTCXX", HPI_CONFIGURED_CUDA_HOST_CXX},
    [HPI_TOOL_AMD_CLANG] = {"amdclang++", "HIPAR_AMD_CLANG", HPI_CONFIGURED_AMD_CLANG},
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

bool hpi_build_names_tool(const hpi_build *build, hpi_tool tool)
{
    const char *named = build->options.tools[tool] ? build->options.tools[tool] : getenv(tools[tool].variable);
    return named && *named;
}

static const char *wanted_program(const hpi_build *build, hpi_tool tool)
{
    if (hpi_build_names_tool(build, tool))
        return build->options.tools[tool] ? build->options.tools[tool] : getenv(tools[tool].variable);
    return is_program(tools[tool].configured) ? tools[tool].configured : tools[tool].name;
}

/* A name that is no program is words: a launcher and a compiler, or a compiler and options. */
hpi_list hpi_build_tool_words(hpi_build *build, hpi_tool tool)
{
    const char *wanted = wanted_program(build, tool), *whole = find_program(build, wanted);
    hpi_list words = {0};
    if (whole)
        HPI_LIST_ADD(build, &words, whole);
    else
        hpi_list_add_split(build, &words, wanted, " \t\r\n");
    return words.count && (words.items[0] = find_program(build, words.items[0])) ? words : (hpi_list){0};
}

const char *hpi_build_find_tool(hpi_build *build, hpi_tool tool)
{
    const hpi_list words = hpi_build_tool_words(build, tool);
    const char *compiler = NULL;
    for (size_t i = words.count; !compiler && i--;)
        compiler = find_program(build, words.items[i]);
    return compiler;
}

bool hpi_build_finds_target(hpi_build *build, hpi_target target)
{
    if (target == HPI_FOR_AMD)
        return HIPAR_HAVE_AMD && hpi_amd_defaults(build).count;
    if (target == HPI_FOR_NVIDIA)
        return HIPAR_HAVE_NVIDIA && hpi_build_find_tool(build, HPI_TOOL_NVCC);
    return target == HPI_FOR_HOST ? hpi_build_find_tool(build, HPI_TOOL_CC) != NULL
                                  : HIPAR_HAVE_CHECK && hpi_build_find_tool(build, HPI_TOOL_CXX);
}

bool hpi_build_finds_hip_headers(hpi_build *build)
{
    const char *hipcc = HIPAR_ROUTE_IS_HIP ? hpi_build_find_tool(build, HPI_TOOL_HIPCC) : NULL;
    return hipcc && !strstr(basename(hipcc), "clang");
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
    const hpi_list words =
        hpi_build_need_tool(build, purpose, tool) ? hpi_build_tool_words(build, tool) : (hpi_list){0};
    hpi_command *command = words.count ? hpi_command_create(build, purpose, words.items[0]) : NULL;
    if (command)
        hpi_list_add(build, &command->arguments, words.items + 1);
    return command;
}

/* Asking takes time, so a name that says is believed. A site's wrapper, such as cc, may stand for any. */
hpi_family hpi_build_family(hpi_build *build, hpi_tool tool)
{
    char real[PATH_MAX];
    const char *program = hpi_build_find_tool(build, tool);
    const char *name = program && realpath(program, real) ? basename(real) : "gcc";
    if (strstr(name, "clang"))
        return HPI_CLANG;
    if (strstr(name, "gcc") || strstr(name, "g++"))
        return HPI_GCC;
    hpi_command *const waiting = build->commands;
    build->commands = NULL;
    hpi_command *command = hpi_command_create_for_tool(build, "list its macros", tool);
    if (command) {
        HPI_COMMAND_ADD(build, command, "-dM", "-E", "-x", "c", "/dev/null");
        hpi_commands_run(build);
    }
    build->commands = waiting;
    const char *macros = command ? hpi_list_join(build, &command->output, "") : "";
    return strstr(macros, "__INTEL_LLVM_COMPILER") ? HPI_INTEL : strstr(macros, "__clang__") ? HPI_CLANG : HPI_GCC;
}
