/* Tells, for each kernel by name, which of its loops the C compiler made vector code of. Compilers list that by
 * function, and a kernel has a function for each instruction set. */
#include "commands.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static const char run_prefix[] = "hpi_run_";

/* A kernel's head is the place of its own bookkeeping, and starts no further into its line than this. */
enum { LAST_HEAD_COLUMN = sizeof "static" + 1 };

typedef struct place {
    const char *file;
    long line, column;
} place;

typedef struct vector_loop {
    struct vector_loop *next;
    const char *function;
    place at;
} vector_loop;

/* gcc names its own file, beside the object, since release 8 cannot be given a path with a hyphen. */
void hpi_command_add_vector_notes(hpi_build *build, hpi_command *command)
{
    if (hpi_build_family(build, HPI_TOOL_CC) == HPI_GCC)
        HPI_COMMAND_ADD(build, command, "-fdump-tree-vect-optimized");
    else
        HPI_COMMAND_ADD(build, command, build->options.debug ? "-g" : "-gline-tables-only",
                        "-foptimization-record-passes=loop-vectorize",
                        hpi_build_format(build, "-foptimization-record-file=%s/host.vect", build->folder));
}

/* Empty if the compiler did not try to make vector code. */
static const char *read_notes(hpi_build *build)
{
    const char *text = NULL;
    DIR *folder = opendir(build->folder);
    for (const struct dirent *file; folder && !text && (file = readdir(folder));) {
        const char *ending = strrchr(file->d_name, '.');
        if (ending && strcmp(ending, ".vect") == 0)
            text = hpi_build_read(build, hpi_build_format(build, "%s/%s", build->folder, file->d_name), NULL);
    }
    if (folder)
        closedir(folder);
    return text ? text : "";
}

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static const char *up_to(hpi_build *build, const char *text, const char *ends)
{
    text += strspn(text, " '");
    return hpi_build_format(build, "%.*s", (int)strcspn(text, ends), text);
}

/* Of a text that starts "file:line:" or "file:line:column:". */
static place place_at_start(hpi_build *build, const char *text)
{
    for (const char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        const long line = strtol(colon + 1, &end, 10);
        if (line > 0 && *end == ':')
            return (place){hpi_build_format(build, "%.*s", (int)(colon - text), text), line, strtol(end + 1, NULL, 10)};
    }
    return (place){build->options.source, 0, 0};
}

/* gcc names a function and then its loops. clang has a record for each loop, whose fields may take several lines. */
static vector_loop *read_loops(hpi_build *build)
{
    const char *field;
    hpi_list lines = {0};
    hpi_list_add_split(build, &lines, read_notes(build), "\n");
    vector_loop *first = NULL, **last = &first, now = {NULL, "", {"", 0, 0}};
    bool is_vectorised = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool is_complete = false;
        if ((field = after(line, ";; Function "))) {
            now.function = up_to(build, field, " .");
        } else if (strstr(line, ": loop vectorized")) {
            now.at = place_at_start(build, line);
            is_complete = true;
        } else if ((field = after(line, "Name:"))) {
            is_vectorised = strcmp(up_to(build, field, " "), "Vectorized") == 0;
        } else if (is_vectorised && (field = after(line, "Function:"))) {
            now.function = up_to(build, field, " .'");
            is_complete = true, is_vectorised = false;
        } else if (is_vectorised) {
            now.at.file = (field = strstr(line, "File:")) ? up_to(build, field + strlen("File:"), "',") : now.at.file;
            now.at.line = (field = strstr(line, "Line:")) ? strtol(field + strlen("Line:"), NULL, 10) : now.at.line;
            now.at.column =
                (field = strstr(line, "Column:")) ? strtol(field + strlen("Column:"), NULL, 10) : now.at.column;
        }
        if (is_complete && (*last = hpi_build_allocate(build, sizeof now))) {
            **last = now;
            last = &(*last)->next;
        }
    }
    return first;
}

static int compare_lines(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *verdict_on(hpi_build *build, const vector_loop *loop, const char *function, place head)
{
    hpi_list own = {0};
    for (; loop; loop = loop->next) {
        if (strcmp(loop->function, function) != 0)
            continue;
        if (strstr(loop->at.file, "hipar/cpu/drive/range.h") || strstr(loop->at.file, "hipar/cpu/drive/sweep.h"))
            return "vector code across its cells";
        const char *file = basename(loop->at.file);
        const bool is_near = strcmp(file, basename(head.file)) == 0;
        const char *where = hpi_build_format(build, "%s%s%ld", is_near ? "" : file, is_near ? "" : ":", loop->at.line);
        if (!strstr(loop->at.file, "include/hipar/") && !hpi_list_has(&own, where) &&
            !(is_near && loop->at.line == head.line && loop->at.column <= LAST_HEAD_COLUMN))
            HPI_LIST_ADD(build, &own, where);
    }
    if (!own.count)
        return "none of its loops is vector code";
    qsort(own.items, own.count, sizeof *own.items, compare_lines);
    return hpi_build_format(build, "vector code only in the loop%s %s", own.count > 1 ? "s at lines" : " at line",
                            hpi_list_join(build, &own, ", "));
}

/* The list of frames has a line "file:line:function" for each function, and then a tab. */
bool hpi_build_tell_vectors(hpi_build *build)
{
    const char *frames = hpi_build_read(build, hpi_build_format(build, "%s/host.su", build->folder), NULL);
    if (!frames)
        return hpi_build_fail(build, "the C compiler did not list its functions, so vector code cannot be reported");
    const vector_loop *loops = read_loops(build);
    hpi_list lines = {0};
    hpi_list_add_split(build, &lines, frames, "\n");
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
    for (size_t i = 0; i < lines.count; i++) {
        const char *named = strstr(lines.items[i], run_prefix), *level = strstr(lines.items[i], "_base\t");
        if (!named || !level)
            continue;
        const char *stem = hpi_build_format(build, "%.*s", (int)(level - named), named);
        const place head = place_at_start(build, lines.items[i]);
        const bool has_levels = strstr(frames, hpi_build_format(build, ":%s_avx2\t", stem));
        const char *usual =
            verdict_on(build, loops, hpi_build_format(build, "%s_%s", stem, has_levels ? "avx2" : "base"), head);
        const char *widest =
            has_levels ? verdict_on(build, loops, hpi_build_format(build, "%s_avx512", stem), head) : usual;
        const bool differ = strcmp(usual, widest) != 0;
        hpi_log_append(build, hpi_build_format(build, "%s:%ld: note: %s: %s%s%s%s\n", head.file, head.line,
                                               stem + strlen(run_prefix), differ ? "with AVX2, " : "", usual,
                                               differ ? "; with AVX-512, " : "", differ ? widest : ""));
    }
    return !build->out_of_memory || hpi_build_fail(build, "out of memory");
}
