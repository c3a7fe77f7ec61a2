/* Text that a build owns: formatted, quoted, or for its log. */
#include "commands.h"

#include "../base/process.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

const char *hpi_skip_byte_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

const char *hpi_build_named_text(hpi_build *build, const char *name, const char *text)
{
    return hpi_build_format(build, "#line 1 %s\n%s\n", hpi_build_quote(build, name), hpi_skip_byte_order_mark(text));
}
