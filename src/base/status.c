/* Each thread's message, and the names of statuses. */
#include "base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

hp_status hpi_fail_with(hp_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_message(format, arguments);
    va_end(arguments);
    return status;
}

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

hp_status hp_set_error(hp_status status, const char *text)
{
    return hpi_fail(status, "%s", text ? text : "");
}

hpi_list_text hpi_say_list(const int64_t *numbers, int count, const char *between)
{
    hpi_list_text list = {""};
    for (int d = 0, used = 0; d < count && d < HP_MAX_RANK; d++)
        used += snprintf(list.text + used, sizeof list.text - (size_t)used, "%s%ld", d ? between : "", numbers[d]);
    return list;
}
