/* Hands the user's source, folders and macros to a compiler. */
#include "commands.h"

#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *hpi_build_own_headers(hpi_build *build)
{
    return hpi_build_format(build, "%s/include", build->options.prefix);
}

const char *hpi_build_stand_in_headers(hpi_build *build)
{
    return hpi_build_format(build, "%s/hipar/target/rtc", hpi_build_own_headers(build));
}

const char *hpi_as_argument(hpi_build *build, const char *path)
{
    return *path == '-' || *path == '@' ? hpi_build_format(build, "./%s", path) : path;
}

const char *hpi_build_source_argument(hpi_build *build)
{
    return hpi_as_argument(build, build->source_file);
}

void hpi_command_add_preprocessing(hpi_build *build, hpi_command *command)
{
    const hpi_build_options *options = &build->options;
    HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-I%s", hpi_build_own_headers(build)));
    for (size_t i = 0; i < options->includes.count; i++)
        HPI_COMMAND_ADD(build, command,
                        hpi_build_format(build, "-I%s", hpi_as_argument(build, options->includes.items[i])));
    for (size_t i = 0; i < options->system_includes.count; i++)
        HPI_COMMAND_ADD(build, command, "-isystem", options->system_includes.items[i]);
    hpi_list_add(build, &command->arguments, options->macros.items);
    if (build->facts_file && !command->is_lint)
        HPI_COMMAND_ADD(build, command, "-include", build->facts_file);
    for (size_t i = 0; i < options->forced_includes.count; i++)
        HPI_COMMAND_ADD(build, command, "-include", options->forced_includes.items[i]);
}

/* SHAPE=32,8 is a list, and the lint refuses it where it stands as one number. Some texts cannot be lists. */
const char *hpi_fault_of_macro(hpi_build *build, const char *option)
{
    const char *value = strchr(option, '=');
    const char *whole = value ? value + 1 + strspn(value + 1, "(+- ") : "",
               *comma = whole + strspn(whole, "0123456789");
    if (comma == whole || *comma != ',')
        return NULL;
    const char *end = comma + 1 + strspn(comma + 1, "0123456789");
    if (end == comma + 1 || end[strspn(end, "eE+-0123456789fF) ")])
        return NULL;
    const bool number = strpbrk(end, "eEfF") || (end > comma + 2 && (*whole == '0' || comma[1] == '0'));
    if (!number && (build->options.lint || strcmp(nl_langinfo(RADIXCHAR), ",") != 0))
        return NULL;
    return hpi_build_format(build,
                            "the define '%s' has a decimal comma, which C reads as two numbers; write a point, "
                            "as printf does in the \"C\" locale",
                            option + 2);
}

void hpi_command_add_image_dialect(hpi_build *build, hpi_command *command)
{
    const hpi_build_options *options = &build->options;
    HPI_COMMAND_ADD(build, command, "-std=gnu++17", "-DHPI_IMAGE", "-Wno-narrowing", "-Wno-write-strings");
    /* HIP's default contracts all but the device library's exact sums, which -ffp-contract=fast would spoil. */
    if (options->no_contraction)
        HPI_COMMAND_ADD(build, command, "-ffp-contract=off");
    if (options->warnings_are_errors && !options->no_warnings)
        HPI_COMMAND_ADD(build, command, "-Werror");
}

bool hpi_path_is_plain(const char *path)
{
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        if (*c < ' ' || strchr("!\"#$%&'()*,:;<=>?@[\\]^`{|}~", *c))
            return false;
    return true;
}

/* hipcc opens an argument that ends like a library or an object, and passes it to a shell as it is. */
static bool is_plain_source(const char *path)
{
    const char *extension = strrchr(path, '.');
    return hpi_path_is_plain(path) && extension && strcmp(extension, ".c") == 0;
}

/* The folder itself if it is plain, else a link to it. Either ends in a slash. NULL if the link cannot be made. */
static const char *plain_folder(hpi_build *build, const char *folder)
{
    char absolute[PATH_MAX];
    if (hpi_path_is_plain(folder))
        return hpi_build_format(build, "%s/", hpi_as_argument(build, folder));
    const char *link = hpi_build_format(build, "%s/link%zu", build->folder, build->links.count);
    /* A folder that does not exist is no error to a compiler. */
    if (realpath(folder, absolute) && symlink(absolute, link) != 0) {
        hpi_build_fail(build, "cannot make the link %s: %s", link, strerror(errno));
        return NULL;
    }
    link = hpi_build_format(build, "%s/", link);
    HPI_LIST_ADD(build, &build->links, link);
    HPI_LIST_ADD(build, &build->link_targets, hpi_build_format(build, "%s/", folder));
    return link;
}

const char *hpi_build_restore_paths(hpi_build *build, const char *text)
{
    for (size_t i = 0; i < build->link_targets.count && !build->out_of_memory; i++) {
        const char *link = build->links.items[i];
        hpi_list parts = {0};
        for (const char *found; (found = strstr(text, link)); text = found + strlen(link))
            HPI_LIST_ADD(build, &parts, hpi_build_format(build, "%.*s", (int)(found - text), text),
                         build->link_targets.items[i]);
        HPI_LIST_ADD(build, &parts, text);
        text = hpi_list_join(build, &parts, "");
    }
    return text;
}

static bool add_folder(hpi_build *build, hpi_command *command, const char *option, const char *folder)
{
    const char *plain = plain_folder(build, folder);
    if (plain && command->run)
        HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-I%s", plain));
    else if (plain)
        HPI_COMMAND_ADD(build, command, option, plain);
    return plain != NULL;
}

const char *hpi_build_plain_path(hpi_build *build, const char *path)
{
    const char *name = strrchr(path, '/');
    if (!name || hpi_path_is_plain(path))
        return path;
    const char *folder = plain_folder(build, hpi_build_format(build, "%.*s", (int)(name - path), path));
    return folder ? hpi_build_format(build, "%s%s", folder, name + 1) : NULL;
}

/* A file that is not here is looked for in the include folders, as -include does. */
static bool add_include_line(hpi_build *build, hpi_list *lines, const char *path)
{
    char here[PATH_MAX];
    if (*path != '/' && access(path, F_OK) == 0 && getcwd(here, sizeof here))
        path = hpi_build_format(build, "%s/%s", here, path);
    if (*path == '/' && !(path = hpi_build_plain_path(build, path)))
        return false;
    if (strpbrk(path, "\"\r\n"))
        return hpi_build_fail(build, "GPU compilers cannot read %s, whose name has a double quote or a line break",
                              hpi_build_restore_paths(build, path));
    HPI_LIST_ADD(build, lines, "#include \"", path, "\"\n");
    return true;
}

/* As with -D itself, a value ends with its first line. The blank line guards against a last backslash. */
static const char *macro_lines(hpi_build *build, const char *option)
{
    const char *name = option + 2;
    const int head = (int)strcspn(name, "=\r\n");
    const char *value = name[head] == '=' ? name + head + 1 : "1";
    const char *undefine = hpi_build_format(build, "#undef %.*s\n", (int)strcspn(name, "(=\r\n"), name);
    if (option[1] == 'U')
        return undefine;
    return hpi_build_format(build, "%s#define %.*s %.*s\n\n", undefine, head, name, (int)strcspn(value, "\r\n"), value);
}

/* Adds the folders to the command, and the macros and forced includes to `prelude`. */
static bool add_guarded_options(hpi_build *build, hpi_command *command, hpi_list *prelude)
{
    const hpi_build_options *options = &build->options;
    bool ok = add_folder(build, command, "-I", hpi_build_own_headers(build));
    for (size_t i = 0; ok && i < options->includes.count; i++)
        ok = add_folder(build, command, "-I", options->includes.items[i]);
    for (size_t i = 0; ok && i < options->system_includes.count; i++)
        ok = add_folder(build, command, "-isystem", options->system_includes.items[i]);
    for (size_t i = 0; i < options->macros.count; i++)
        HPI_LIST_ADD(build, prelude, macro_lines(build, options->macros.items[i]));
    HPI_LIST_ADD(build, prelude, build->facts);
    for (size_t i = 0; ok && i < options->forced_includes.count; i++)
        ok = add_include_line(build, prelude, options->forced_includes.items[i]);
    return ok;
}

const char *hpi_command_add_unit(hpi_build *build, hpi_command *command)
{
    hpi_list unit = {0};
    const bool ok = add_folder(build, command, "-I", hpi_build_stand_in_headers(build)) &&
                    add_guarded_options(build, command, &unit) && add_include_line(build, &unit, build->source_file);
    return ok ? hpi_list_join(build, &unit, "") : NULL;
}

bool hpi_command_add_guarded_source(hpi_build *build, hpi_command *command, const char *vendor,
                                    const char *vendor_header)
{
    hpi_list prelude = {0}, unit = {0};
    HPI_LIST_ADD(build, &prelude, "#include <", vendor_header, ">\n");
    bool ok = add_guarded_options(build, command, &prelude);
    const char *source = hpi_build_source_argument(build);
    if (ok && !is_plain_source(source)) {
        ok = add_include_line(build, &unit, source);
        source = hpi_build_write(build, hpi_build_format(build, "%s.c", vendor), hpi_list_join(build, &unit, ""));
    }
    const char *header =
        hpi_build_write(build, hpi_build_format(build, "%s.h", vendor), hpi_list_join(build, &prelude, ""));
    if (!ok || !source || !header)
        return false;
    HPI_COMMAND_ADD(build, command, "-include", header, source);
    return true;
}
