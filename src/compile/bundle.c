/* The source image: a source, the user's headers and the options that give them their meaning.
 *
 * It is a run of strings that each end in NUL and start with a letter that says what they are. Stored objects hold
 * these letters, so they are fixed. Paths are absolute, and are unpacked below one folder. */
#include "commands.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum record {
    SOURCE = 'S',
    INCLUDE_FOLDER = 'I',
    FORCED_INCLUDE = 'F',
    MACRO = 'M',
    NO_CONTRACTION = 'C',
    FACTS = 'K',
    FILE_PATH = 'P',
    FILE_TEXT = 'T' /* of the path before it */
};

static const char *absolute(hpi_build *build, const char *path)
{
    char here[PATH_MAX];
    return *path == '/' || !getcwd(here, sizeof here) ? path : hpi_build_format(build, "%s/%s", here, path);
}

static void add_record(hpi_build *build, hpi_list *records, enum record kind, const char *text)
{
    HPI_LIST_ADD(build, records, hpi_build_format(build, "%c%s", kind, text));
}

static void add_options(hpi_build *build, hpi_list *records)
{
    const hpi_build_options *options = &build->options;
    add_record(build, records, SOURCE, absolute(build, options->source));
    for (size_t i = 0; i < options->includes.count; i++)
        add_record(build, records, INCLUDE_FOLDER, absolute(build, options->includes.items[i]));
    for (size_t i = 0; i < options->system_includes.count; i++)
        add_record(build, records, INCLUDE_FOLDER, absolute(build, options->system_includes.items[i]));
    for (size_t i = 0; i < options->forced_includes.count; i++) {
        const char *path = options->forced_includes.items[i];
        add_record(build, records, FORCED_INCLUDE, access(path, F_OK) == 0 ? absolute(build, path) : path);
    }
    for (size_t i = 0; i < options->macros.count; i++)
        add_record(build, records, MACRO, options->macros.items[i]);
    if (options->no_contraction)
        add_record(build, records, NO_CONTRACTION, "");
    add_record(build, records, FACTS, build->facts ? build->facts : "");
}

/* The scan has what other devices would read, and the compilers' lists have the names that macros made. hipar's own
 * headers are left out, however they were reached: those of the library that compiles know newer cards. */
static bool add_files(hpi_build *build, hpi_list *records)
{
    hpi_list paths = {0}, added = {0};
    if (build->options.text) {
        HPI_LIST_ADD(build, &added, absolute(build, build->options.source));
        add_record(build, records, FILE_PATH, absolute(build, build->options.source));
        add_record(build, records, FILE_TEXT, build->options.text);
    }
    if (build->is_gathered)
        return true;
    hpi_list_add(build, &paths, build->dependencies.items);
    for (const hpi_input *input = build->inputs; input; input = input->next)
        if (input->text != build->options.text)
            HPI_LIST_ADD(build, &paths, input->path);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = absolute(build, paths.items[i]);
        if (hpi_list_has(&added, path) || hpi_build_owns_header(build, path))
            continue;
        const char *text = hpi_build_read(build, path, NULL);
        if (!text)
            return hpi_build_fail(build, "cannot read %s: %s", path, strerror(errno));
        HPI_LIST_ADD(build, &added, path);
        add_record(build, records, FILE_PATH, path);
        add_record(build, records, FILE_TEXT, text);
    }
    return true;
}

const char *hpi_build_pack_source(hpi_build *build, size_t *length)
{
    hpi_list records = {0};
    add_options(build, &records);
    if (!add_files(build, &records))
        return NULL;
    char *bytes = (char *)hpi_list_join(build, &records, " ");
    if (build->out_of_memory) {
        hpi_build_fail(build, "out of memory");
        return NULL;
    }
    *length = 0;
    for (size_t i = 0; i < records.count; i++) {
        *length += strlen(records.items[i]);
        bytes[(*length)++] = '\0';
    }
    return bytes;
}

bool hpi_build_embed_source(hpi_build *build)
{
    size_t length;
    const char *bytes = hpi_build_find_inputs(build) ? hpi_build_pack_source(build, &length) : NULL;
    return bytes && hpi_build_write_bytes(build, hpi_build_add_product(build, HPI_IMAGE_SOURCE, "source", "source"),
                                          bytes, length);
}

/* Makes each folder on the way, as it is spelled, so that the path works with its ".." parts. */
static const char *unpacked_path(hpi_build *build, const char *root, const char *path)
{
    hpi_list parts = {0};
    hpi_list_add_split(build, &parts, path, "/");
    int depth = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const bool up = strcmp(parts.items[i], "..") == 0;
        mkdir(root, 0700);
        if (strcmp(parts.items[i], ".") == 0 || (up && depth == 0))
            continue;
        depth += up ? -1 : 1;
        root = hpi_build_format(build, "%s/%s", root, parts.items[i]);
    }
    return root;
}

static hpi_list with_copies_first(hpi_build *build, const char *root, hpi_list folders)
{
    hpi_list both = {0};
    for (size_t i = 0; i < folders.count; i++)
        HPI_LIST_ADD(build, &both, unpacked_path(build, root, absolute(build, folders.items[i])), folders.items[i]);
    return both;
}

const char *hpi_command_add_copied_unit(hpi_build *build, hpi_command *command)
{
    const hpi_build_options given = build->options;
    const char *const source_file = build->source_file, *root = hpi_build_format(build, "%s/copies", build->folder);
    for (const hpi_input *input = build->inputs; input; input = input->next) {
        const char *text = hpi_build_named_text(build, input->path, input->text);
        if (!hpi_build_write_bytes(build, unpacked_path(build, root, absolute(build, input->path)), text, strlen(text)))
            return NULL;
    }
    build->options.includes = with_copies_first(build, root, given.includes);
    build->options.system_includes = with_copies_first(build, root, given.system_includes);
    build->options.forced_includes = (hpi_list){0};
    for (size_t i = 0; i < given.forced_includes.count; i++) {
        const char *path = given.forced_includes.items[i];
        HPI_LIST_ADD(build, &build->options.forced_includes,
                     access(path, F_OK) == 0 ? unpacked_path(build, root, absolute(build, path)) : path);
    }
    if (!given.text)
        build->source_file = unpacked_path(build, root, absolute(build, source_file));
    const char *unit = hpi_command_add_unit(build, command);
    build->options = given;
    build->source_file = source_file;
    return unit;
}

bool hpi_build_unpack_source(hpi_build *build, const hpi_image *image, const char *ending)
{
    hpi_build_options *options = &build->options;
    if (!hpi_build_make_folder(build))
        return false;
    const char *root = hpi_build_format(build, "%s/root", build->folder), *path = "";
    const char *end = (const char *)image->data + image->length;
    for (const char *record = image->data; record < end; record += strlen(record) + 1) {
        const char *text = record + 1;
        if (*record == SOURCE) {
            options->source = unpacked_path(build, root, text);
        } else if (*record == INCLUDE_FOLDER) {
            HPI_LIST_ADD(build, &options->includes, unpacked_path(build, root, text));
        } else if (*record == FORCED_INCLUDE) {
            HPI_LIST_ADD(build, &options->forced_includes, *text == '/' ? unpacked_path(build, root, text) : text);
        } else if (*record == MACRO) {
            HPI_LIST_ADD(build, &options->macros, text);
        } else if (*record == NO_CONTRACTION) {
            options->no_contraction = true;
        } else if (*record == FACTS) {
            build->facts = text;
        } else if (*record == FILE_PATH) {
            path = text;
        } else if (*record == FILE_TEXT) {
            const char *unpacked = unpacked_path(build, root, path);
            const bool is_source = options->source && strcmp(unpacked, options->source) == 0;
            text = hpi_build_format(build, "%s%s", hpi_build_named_text(build, path, text), is_source ? ending : "");
            if (!hpi_build_write_bytes(build, unpacked, text, strlen(text)))
                return false;
        } else {
            return hpi_build_fail(build, "the embedded source is from a later version of hipar");
        }
    }
    return options->source || hpi_build_fail(build, "the embedded source is empty");
}
