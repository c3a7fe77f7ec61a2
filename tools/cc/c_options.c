/* The file in which hipar_add_kernels() passes on what a target's C files are compiled with. Its first line is the
 * folder that their compiler runs in. Each other line is one option as it stands, or else "SHELL:" and a command line's
 * words. */
#include "cc.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Distributions set these for the C and C++ libraries' own checks, which no device has. */
static bool is_for_a_library(const char *macro)
{
    const char *name = macro + strlen("-D");
    return starts(name, "_FORTIFY_SOURCE") || starts(name, "_GLIBCXX_") || starts(name, "_LIBCPP_");
}

static const char *within(hpi_build *build, const char *folder, const char *path)
{
    return *path == '/' ? path : hpi_build_format(build, "%s/%s", folder, path);
}

bool cc_read_c_options(hpi_build *build, const char *path)
{
    const char *text = hpi_build_read(build, path, NULL);
    if (!text)
        return hpi_build_fail(build, "cannot read %s: %s", path, strerror(errno));
    hpi_list lines = {0}, words = {0};
    hpi_list_add_split(build, &lines, hpi_skip_byte_order_mark(text), "\r\n");
    if (!lines.count || *lines.items[0] != '/')
        return hpi_build_fail(build, "%s does not start with the whole path of the C compiler's folder", path);
    for (size_t i = 1; i < lines.count; i++) {
        if (starts(lines.items[i], "SHELL:"))
            hpi_list_add_words(build, &words, lines.items[i] + strlen("SHELL:"));
        else
            HPI_LIST_ADD(build, &words, lines.items[i]);
    }

    const hpi_preprocessing found = hpi_preprocessing_of(build, &words);
    hpi_build_options *options = &build->options;
    /* None is a system folder, whose headers the rule for make would leave out. */
    for (size_t i = 0; i < found.folders.count; i++)
        HPI_LIST_ADD(build, &options->includes, within(build, lines.items[0], found.folders.items[i]));
    for (size_t i = 0; i < found.forced_includes.count; i++) {
        const char *name = found.forced_includes.items[i], *file = within(build, lines.items[0], name);
        HPI_LIST_ADD(build, &options->forced_includes, access(file, F_OK) == 0 ? file : name);
    }
    for (size_t i = 0; i < found.macros.count; i++) {
        /* CMake allows a definition its own -D. */
        const char *macro = found.macros.items[i] + (starts(found.macros.items[i], "-D-D") ? strlen("-D") : 0);
        if (!is_for_a_library(macro))
            HPI_LIST_ADD(build, &options->macros, macro);
    }
    return true;
}
