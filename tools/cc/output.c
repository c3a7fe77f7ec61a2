/* The files that hipar-cc leaves: the object, the rule for make, and what --save-temps keeps. */
#include "cc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *with_extension(hpi_build *build, const char *path, const char *extension)
{
    const char *dot = strrchr(basename(path), '.');
    return hpi_build_format(build, "%.*s.%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, extension);
}

static const char *object_path(hpi_build *build, const cc_command *command)
{
    return command->output ? command->output : with_extension(build, basename(build->options.source), "o");
}

static const char *rule_path(hpi_build *build, const cc_command *command)
{
    return command->dependency_file ? command->dependency_file
                                    : with_extension(build, object_path(build, command), "d");
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool cc_check_outputs(hpi_build *build, const cc_command *command)
{
    const char *source = build->options.source;
    if (is_same_file(source, object_path(build, command)) ||
        (command->dependencies && is_same_file(source, rule_path(build, command))))
        return hpi_build_fail(build, "the output would replace the source, %s", source);
    return true;
}

/* Closes `descriptor`, which may be -1. */
static bool write_all(int descriptor, const char *bytes, size_t length)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    const bool written = file && fwrite(bytes, 1, length, file) == length;
    return file && fclose(file) == 0 && written;
}

static bool publish(hpi_build *build, const char *path, const char *bytes, size_t length)
{
    struct stat status;
    bool written;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) { /* such as /dev/null, which must not be replaced */
        written = write_all(open(path, O_WRONLY), bytes, length);
    } else {
        const mode_t mask = umask(0);
        umask(mask);
        char *draft = (char *)hpi_build_format(build, "%.*s.hipar-XXXXXX", (int)(basename(path) - path), path);
        const int descriptor = mkstemp(draft);
        written = write_all(descriptor, bytes, length) && chmod(draft, 0666 & ~mask) == 0 && rename(draft, path) == 0;
        const int error = errno;
        if (!written && descriptor >= 0)
            unlink(draft);
        errno = error;
    }
    return written || hpi_build_fail(build, "cannot write %s: %s", path, strerror(errno));
}

static bool publish_copy(hpi_build *build, const char *path, const char *original)
{
    size_t length;
    const char *bytes = hpi_build_read(build, original, &length);
    if (!bytes)
        return hpi_build_fail(build, "cannot read %s: %s", original, strerror(errno));
    return publish(build, path, bytes, length);
}

const char *cc_escape_for_make(hpi_build *build, const char *text)
{
    char *escaped = hpi_build_allocate(build, 2 * strlen(text) + 1);
    if (!escaped)
        return "";
    for (char *end = escaped; *text; *end++ = *text++)
        if (strchr(" \t#$", *text))
            *end++ = *text == '$' ? '$' : '\\';
    return escaped;
}

static bool publish_rule(hpi_build *build, const cc_command *command)
{
    hpi_list rule = {0}, phony = {0};
    HPI_LIST_ADD(build, &rule,
                 command->dependency_targets.count ? hpi_list_join(build, &command->dependency_targets, " ")
                                                   : cc_escape_for_make(build, object_path(build, command)),
                 ":");
    for (size_t i = 0; i < build->dependencies.count; i++) {
        const char *path = cc_escape_for_make(build, build->dependencies.items[i]);
        HPI_LIST_ADD(build, &rule, " \\\n ", path);
        if (i > 0 && command->phony_headers)
            HPI_LIST_ADD(build, &phony, path, ":\n");
    }
    HPI_LIST_ADD(build, &rule, "\n", hpi_list_join(build, &phony, ""));
    const char *text = hpi_list_join(build, &rule, "");
    return publish(build, rule_path(build, command), text, strlen(text));
}

bool cc_write_outputs(hpi_build *build, const cc_command *command)
{
    const char *object = object_path(build, command);
    for (const hpi_product *product = build->products; product && build->options.assembly; product = product->next)
        if (!publish_copy(build, with_extension(build, object, product->name), product->path))
            return false;
    if (build->is_gathered && build->options.assembly &&
        !publish_copy(build, with_extension(build, object, "gathered.c"), build->source_file))
        return false;
    return (!command->dependencies || publish_rule(build, command)) && publish_copy(build, object, build->host_file);
}
