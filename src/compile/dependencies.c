/* Gathers the headers that the compilers read. Each reads its own side of the kernel language, so none lists all. */
#include "commands.h"

#include <string.h>
#include <unistd.h>

static const char *name_dependency_file(hpi_build *build, hpi_command *command)
{
    int number = 0;
    for (const hpi_command *other = build->commands; other != command; other = other->next)
        number++;
    return command->dependency_file = hpi_build_format(build, "%s/%d.d", build->folder, number);
}

void hpi_command_add_dependency_file(hpi_build *build, hpi_command *command)
{
    const char *file = name_dependency_file(build, command);
    HPI_COMMAND_ADD(build, command, "-MMD", "-MF", file);
}

void hpi_command_add_device_dependency_file(hpi_build *build, hpi_command *command)
{
    const char *file = name_dependency_file(build, command);
    HPI_COMMAND_ADD(build, command, "-Xclang", "-dependency-file", "-Xclang", file, "-Xclang", "-MT", "-Xclang",
                    "image");
}

/* Undoes make's escapes in place, ends the word, and returns what follows it. */
static char *take_word(char *word)
{
    char *from = word, *to = word;
    while (*from && !strchr(" \t\n", *from)) {
        if ((from[0] == '\\' && from[1] && strchr(" \t#", from[1])) || (from[0] == '$' && from[1] == '$'))
            from++;
        *to++ = *from++;
    }
    char *rest = *from ? from + 1 : from;
    *to = '\0';
    return rest;
}

void hpi_collect_dependencies(hpi_build *build, const char *dependency_file)
{
    char *rest = hpi_build_read(build, dependency_file, NULL);
    while (rest && *rest) {
        char *word = rest;
        rest = take_word(word);
        const char *path = hpi_build_restore_paths(build, word);
        /* The rule's target, its colon and its line breaks are no files. */
        if (strncmp(path, build->folder, strlen(build->folder)) != 0 && !hpi_list_has(&build->dependencies, path) &&
            access(path, F_OK) == 0)
            HPI_LIST_ADD(build, &build->dependencies, path);
    }
}
