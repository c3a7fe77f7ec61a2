/* Merges the compilers' messages: each starts "file:line:", and a line that several compilers report is shown once. */
#include "commands.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* nvcc writes "file(12): error". */
static const char *in_usual_form(hpi_build *build, const char *line)
{
    for (const char *open = strchr(line, '('); open && *line != ' '; open = strchr(open + 1, '(')) {
        const size_t digits = strspn(open + 1, "0123456789");
        if (digits && starts_with(open + 1 + digits, "): "))
            return hpi_build_format(build, "%.*s:%.*s%s", (int)(open - line), line, (int)digits, open + 1,
                                    open + digits + 2);
    }
    return line;
}

/* For the first line of an error or a warning, its kind, file name and line; else NULL. */
static const char *key_of(hpi_build *build, const char *line)
{
    const char *severity = strstr(line, ": error");
    const char *warning = strstr(line, ": warning");
    if (!severity)
        severity = strstr(line, ": fatal error");
    if (warning && (!severity || warning < severity))
        severity = warning;
    if (!severity || *line == ' ')
        return NULL;

    /* Compilers differ in the column, and in how they spell the folder. */
    const char *name = line, *end = line;
    for (; end < severity && !(end[0] == ':' && isdigit((unsigned char)end[1])); end++)
        if (*end == '/')
            name = end + 1;
    end += end < severity ? 1 + strspn(end + 1, "0123456789") : strlen(end);
    return hpi_build_format(build, "%c%.*s", severity == warning ? 'w' : 'e', (int)(end - name), name);
}

/* Whether the line belongs to the message after it. */
static bool is_introduction(const char *line)
{
    if (*line == ' ')
        return starts_with(line, "                 from ");
    return starts_with(line, "In file included from ") || starts_with(line, "In function ") || strstr(line, ": In ") ||
           strstr(line, ": At ") || strstr(line, ":   required from ");
}

/* Also hipRTC's mention of its own temporary file. */
static bool is_summary(const char *line)
{
    return (starts_with(line, "In file included from ") && strstr(line, "/comgr-")) ||
           (isdigit((unsigned char)*line) && !strchr(line, ':') && strstr(line, " generated")) ||
           strstr(line, " detected in the compilation of ") || strstr(line, "warnings being treated as errors") ||
           starts_with(line, "Remark: The warnings can be suppressed");
}

void hpi_log_command(hpi_build *build, const hpi_command *command)
{
    const char *output = hpi_build_restore_paths(build, hpi_list_join(build, &command->output, ""));
    if (command->is_lint) {
        hpi_log_append(build, output);
        return;
    }

    hpi_list lines = {0}, shown = {0}, introduction = {0}, keys = {0};
    hpi_list_add_split(build, &lines, output, "\r\n");
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = in_usual_form(build, lines.items[i]);
    const char *first = command->first_error_only ? hpi_first_error(build, &lines) : NULL;
    if (first) {
        hpi_log_append(build, first);
        return;
    }

    bool showing = true;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        const char *key = key_of(build, line);
        if (key) {
            /* nvcc repeats itself for each architecture. */
            showing = !hpi_list_has(&shown, line) && !hpi_list_has(&build->reported, key) &&
                      !(*key == 'w' && build->options.no_warnings);
            HPI_LIST_ADD(build, &keys, key);
        } else if (is_summary(line)) {
            continue;
        } else if (is_introduction(line) || (introduction.count && starts_with(line, "    inlined from "))) {
            HPI_LIST_ADD(build, &introduction, line, "\n");
            continue;
        }
        if (showing) {
            hpi_list_add(build, &shown, introduction.items);
            HPI_LIST_ADD(build, &shown, line, "\n");
        }
        introduction = (hpi_list){0};
    }
    hpi_list_add(build, &build->reported, keys.items);
    hpi_log_append(build, hpi_list_join(build, &shown, ""));
}
