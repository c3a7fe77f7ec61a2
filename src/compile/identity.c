/* A text that differs between any two builds whose results could. */
#include "commands.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a. */
uint64_t hpi_hash(const void *bytes, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char *c = bytes; length--; c++)
        hash = (hash ^ *c) * 0x100000001b3;
    return hash;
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

/* A word that is a file's path stands for that file as it is now. */
static void add_words(hpi_build *build, hpi_list *lines, const hpi_list *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *value = strchr(word, '='),
                   *path = *word == '-' && value ? value + 1 : word;
        char real[PATH_MAX];
        struct stat status;
        if (strstr(word, "-compilation-dir=")) /* clang's note of the current folder */
            continue;
        HPI_LIST_ADD(build, lines, hpi_build_format(build, "word %s", hpi_build_quote(build, word)));
        if (strchr(path, '/') && realpath(path, real) && stat(real, &status) == 0 && S_ISREG(status.st_mode))
            HPI_LIST_ADD(build, lines,
                         hpi_build_format(build, "is %s %ld %ld.%ld", real, status.st_size, status.st_mtim.tv_sec,
                                          status.st_mtim.tv_nsec));
    }
}

/* The words of those variables that are set, each after its variable's name. */
static hpi_list read_variables(hpi_build *build, const char *names)
{
    hpi_list variables = {0}, words = {0};
    hpi_list_add_split(build, &variables, names, " ");
    for (size_t i = 0; i < variables.count; i++) {
        const char *value = getenv(variables.items[i]);
        if (value && *value) {
            HPI_LIST_ADD(build, &words, variables.items[i]);
            hpi_list_add_words(build, &words, value);
        }
    }
    return words;
}

/* Whether the command is gcc or clang itself, with nothing to tell it to do more than it is asked. */
static bool is_bare_compiler(hpi_build *build, const hpi_list *command)
{
    char real[PATH_MAX], start[SELFMAG];
    if (command->count != 1 || !realpath(command->items[0], real) ||
        read_variables(build, "GCC_EXEC_PREFIX COMPILER_PATH CCC_OVERRIDE_OPTIONS").count)
        return false;
    const char *name = basename(real);
    const int file = open(real, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool is_binary = read(file, start, SELFMAG) == SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
    close(file);
    return is_binary && (strstr(name, "gcc") || strstr(name, "g++") || strstr(name, "clang"));
}

/* With -###, gcc and clang only print their version and the command that they would run. It holds all that launchers
 * and wrappers added on the way, and what -march=native means here. */
static bool ask_compiler(hpi_build *build, hpi_tool tool, hpi_list *words)
{
    hpi_command *command =
        hpi_build_make_folder(build) ? hpi_command_create_for_tool(build, "say what it runs", tool) : NULL;
    if (!command)
        return false;
    HPI_COMMAND_ADD(build, command, "-###", "-E", "-x", tool == HPI_TOOL_CC ? "c" : "c++", "/dev/null");
    const bool passed = hpi_commands_run(build);
    build->commands = NULL;
    const char *answer = hpi_list_join(build, &command->output, "");
    hpi_list lines = {0};
    hpi_list_add_split(build, &lines, answer, "\n");
    for (size_t i = 0; i < lines.count; i++)
        hpi_list_add_words(build, words, lines.items[i]);
    return passed && strstr(answer, "/dev/null");
}

/* Asking takes longer than all the rest of a cached load, so a bare compiler is known by its file. */
static hpi_list describe_host_compiler(hpi_build *build, hpi_tool tool)
{
    hpi_list words = hpi_build_tool_words(build, tool);
    if (!is_bare_compiler(build, &words) && !ask_compiler(build, tool, &words))
        build->inputs_are_partial = true;
    return words;
}

/* hipRTC leaves the work to the code object manager, which is installed beside it. */
static hpi_list describe_rtc(hpi_build *build, hpi_target target, const char *library)
{
    hpi_list words = read_variables(build, target == HPI_FOR_NVIDIA
                                               ? "NVRTC_APPEND_FLAGS NVRTC_PREPEND_FLAGS"
                                               : "HIPRTC_COMPILE_OPTIONS_APPEND HIPRTC_LINK_OPTIONS_APPEND "
                                                 "AMD_COMGR_DRIVER_OPTIONS_APPEND ROCM_PATH HIP_PATH LLVM_PATH");
    const char *name = strrchr(library, '/');
    HPI_LIST_ADD(build, &words, library);
    if (target == HPI_FOR_AMD && name)
        HPI_LIST_ADD(build, &words, hpi_build_format(build, "%.*s/libamd_comgr.so", (int)(name - library), library));
    return words;
}

const char *hpi_build_identify(hpi_build *build, hpi_target target)
{
    const hpi_build_options *options = &build->options;
    const bool for_cpu = target == HPI_FOR_HOST || target == HPI_FOR_CHECK;
    const hpi_tool tool = target == HPI_FOR_HOST ? HPI_TOOL_CC : HPI_TOOL_CXX;
    const char *compiler =
        for_cpu ? hpi_build_need_tool(build, tool == HPI_TOOL_CC ? "compile as C" : "compile as C++", tool)
                : hpi_build_find_rtc(build, target);
    if (!compiler || !hpi_build_find_inputs(build))
        return NULL;
    const hpi_list words = for_cpu ? describe_host_compiler(build, tool) : describe_rtc(build, target, compiler),
                   paths = read_variables(build, for_cpu ? "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH"
                                                         : "CPATH CPLUS_INCLUDE_PATH");
    build->unseen = hpi_preprocessing_of(build, &words);
    if ((build->unseen.folders.count || build->unseen.forced_includes.count) && !hpi_build_find_inputs(build))
        return NULL;
    hpi_list lines = {0};
    add_words(build, &lines, &words);
    add_lines(build, &lines, "search", &paths);
    HPI_LIST_ADD(build, &lines,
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
