/* Messages, names of statuses, and structs that start with their size. */
#include "core.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_OPTIONS_BYTES = 4096 };

static _Thread_local char message[HPI_MESSAGE_BYTES];

__attribute__((format(printf, 1, 0))) static void keep_message(const char *format, va_list arguments)
{
    char text[HPI_MESSAGE_BYTES];
    const locale_t callers = hpi_locale_begin();
    vsnprintf(text, sizeof text, format, arguments);
    hpi_locale_end(callers);
    memcpy(message, text, strlen(text) + 1);
}

void hpi_set_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_message(format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 2, 3))) static hp_status fail(hp_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_message(format, arguments);
    va_end(arguments);
    return status;
}

const hpi_services hpi_core_services = {.fail = fail};

const char *hp_last_error(void)
{
    return message;
}

const char *hp_status_name(hp_status status)
{
#define NAMED(status) [status] = #status
    static const char *const names[] = {
        NAMED(HP_OK),
        NAMED(HP_ERROR_INVALID),
        NAMED(HP_ERROR_LIMIT),
        NAMED(HP_ERROR_OUT_OF_MEMORY),
        NAMED(HP_ERROR_NO_DEVICE),
        NAMED(HP_ERROR_IMAGE),
        NAMED(HP_ERROR_UNSUPPORTED),
        NAMED(HP_ERROR_KERNEL),
        NAMED(HP_ERROR_DEVICE),
        NAMED(HP_ERROR_COMPILE),
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "an unknown status";
}

const char *hp_version(void)
{
    return HPI_VERSION;
}

static hp_status stated_size(const char *call, const void *object, size_t *size)
{
    memcpy(size, object, sizeof *size);
    if (*size < sizeof *size || *size > MAX_OPTIONS_BYTES)
        return hpi_fail(HP_ERROR_INVALID, "%s: a struct's size field is %zu; set it to the struct's sizeof", call,
                        *size);
    return HP_OK;
}

hp_status hpi_options_read(const char *call, const void *options, void *out, size_t size)
{
    memset(out, 0, size);
    if (!options)
        return HP_OK;
    size_t given;
    HPI_TRY(stated_size(call, options, &given));
    for (size_t i = size; i < given; i++)
        if (((const char *)options)[i])
            return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the options set a field at byte %zu that hipar %s does not know",
                            call, i, HPI_VERSION);
    memcpy(out, options, given < size ? given : size);
    return HP_OK;
}

hp_status hpi_info_write(const char *call, void *out, const void *info, size_t size)
{
    size_t given;
    HPI_TRY(stated_size(call, out, &given));
    const size_t head = sizeof given;
    memset((char *)out + head, 0, given - head);
    memcpy((char *)out + head, (const char *)info + head, (given < size ? given : size) - head);
    return HP_OK;
}
