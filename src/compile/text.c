/* The memory, strings and files that a build owns. Nothing is freed before the build is, so no path can leak. */
#include "steps.h"

#include "../process.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct hpi_allocation {
    struct hpi_allocation *next;
    max_align_t bytes[];
};

void *hpi_build_allocate(hpi_build *build, size_t bytes)
{
    struct hpi_allocation *allocation = calloc(1, sizeof *allocation + bytes);
    if (!allocation) {
        build->out_of_memory = true;
        return NULL;
    }
    allocation->next = build->allocations;
    build->allocations = allocation;
    return allocation->bytes;
}

void hpi_build_free_memory(hpi_build *build)
{
    while (build->allocations) {
        struct hpi_allocation *next = build->allocations->next;
        free(build->allocations);
        build->allocations = next;
    }
}

__attribute__((format(printf, 2, 0))) static const char *format_list(hpi_build *build, const char *format,
                                                                     va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : hpi_build_allocate(build, (size_t)length + 1);
    if (!text) {
        build->out_of_memory = true;
        return "";
    }
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *hpi_build_format(hpi_build *build, const char *format, ...)
{
    const locale_t callers = hpi_locale_begin();
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(build, format, arguments);
    va_end(arguments);
    hpi_locale_end(callers);
    return text;
}

void hpi_log_append(hpi_build *build, const char *text)
{
    build->log = hpi_build_format(build, "%s%s", build->log, text);
    if (build->out_of_memory)
        build->log = "hipar: error: out of memory\n";
}

bool hpi_build_fail(hpi_build *build, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hpi_log_append(build, hpi_build_format(build, "hipar: error: %s\n", format_list(build, format, arguments)));
    va_end(arguments);
    return false;
}

void hpi_list_add(hpi_build *build, hpi_list *list, const char *const *items)
{
    for (; items && *items; items++) {
        if (list->count + 1 >= list->capacity) {
            const size_t capacity = 2 * list->capacity + 16;
            const char **grown = hpi_build_allocate(build, capacity * sizeof *grown);
            if (!grown)
                return;
            for (size_t i = 0; i < list->count; i++)
                grown[i] = list->items[i];
            list->items = grown;
            list->capacity = capacity;
        }
        list->items[list->count++] = *items;
    }
}

void hpi_list_add_split(hpi_build *build, hpi_list *list, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        const size_t length = strcspn(text, separators);
        char *part = hpi_build_allocate(build, length + 1);
        if (!part)
            return;
        HPI_LIST_ADD(build, list, memcpy(part, text, length));
        text += length;
    }
}

bool hpi_list_has(const hpi_list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], item) == 0)
            return true;
    return false;
}

const char *hpi_list_join(hpi_build *build, const hpi_list *list, const char *separator)
{
    size_t bytes = 1;
    for (size_t i = 0; i < list->count; i++)
        bytes += strlen(list->items[i]) + strlen(separator);
    char *text = hpi_build_allocate(build, bytes);
    if (!text)
        return "";
    char *end = text;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return text;
}

const char *hpi_build_quote(hpi_build *build, const char *text)
{
    const size_t bytes = 4 * strlen(text) + 3;
    char *quoted = hpi_build_allocate(build, bytes);
    if (!quoted)
        return "";
    size_t at = 0;
    quoted[at++] = '"';
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~' || strchr("\"\\?", *c))
            at += (size_t)snprintf(quoted + at, bytes - at, "\\%03o", *c);
        else
            quoted[at++] = (char)*c;
    }
    quoted[at] = '"';
    return quoted;
}

char *hpi_build_read(hpi_build *build, const char *path, size_t *length)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    struct stat status;
    char *bytes = fstat(fileno(file), &status) == 0 ? hpi_build_allocate(build, (size_t)status.st_size + 1) : NULL;
    const size_t got = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
    if (ferror(file))
        bytes = NULL;
    const int error = errno;
    fclose(file);
    errno = error;
    if (length)
        *length = got;
    return bytes;
}

bool hpi_build_write_bytes(hpi_build *build, const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wbe");
    const bool written = file && fwrite(bytes, 1, length, file) == length;
    return (file && fclose(file) == 0 && written) ||
           hpi_build_fail(build, "cannot write %s: %s", path, strerror(errno));
}

const char *hpi_build_write(hpi_build *build, const char *name, const char *text)
{
    const char *path = hpi_build_format(build, "%s/%s", build->folder, name);
    return hpi_build_write_bytes(build, path, text, strlen(text)) ? path : NULL;
}

const char *hpi_skip_byte_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

const char *hpi_build_named_text(hpi_build *build, const char *name, const char *text)
{
    return hpi_build_format(build, "#line 1 %s\n%s\n", hpi_build_quote(build, name), hpi_skip_byte_order_mark(text));
}
