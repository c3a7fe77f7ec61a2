/* hp_printf's formatter, for every device. */
#include "queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPECIFICATION_BYTES = 64 };

static const char mismatch[] = "hp_printf: a format does not match its values";

/* `texts` is NULL where a %s can be read in place. */
typedef struct values {
    const hpi_printed *next;
    const char *texts;
} values;

static bool is_integer(const hpi_printed *value)
{
    return value->kind == HPI_PRINTED_NARROW || value->kind == HPI_PRINTED_WIDE;
}

/* A width or a precision: digits, or a value for a '*'. */
static bool read_number(const char **c, values *v, int *number)
{
    if (**c != '*') {
        *number = (int)hpi_min(**c >= '0' && **c <= '9' ? strtol(*c, NULL, 10) : 0, INT32_MAX);
        *c += strspn(*c, "0123456789");
        return true;
    }
    ++*c;
    *number = (int)v->next->as.integer;
    return is_integer(v->next) && v->next++;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* `c` follows a '%'. Gives what follows the conversion, or NULL if its value does not suit it. */
static const char *print_value(const char *c, values *v)
{
    const char *flags = c;
    const int flag_count = (int)hpi_min((int64_t)strspn(c, "-+ #0"), SPECIFICATION_BYTES / 2);
    int width, precision = -1;
    c += strspn(c, "-+ #0");
    if (!read_number(&c, v, &width) || (*c == '.' && (++c, !read_number(&c, v, &precision))))
        return NULL;
    const size_t shorts = strspn(c, "h"), longs = strspn(c, "lzjt");
    const char conversion = c[shorts + longs];
    const hpi_printed *value = v->next++;
    const bool integer = conversion && strchr("diouxX", conversion) && is_integer(value);
    const bool whole = integer && !shorts && (longs || value->kind == HPI_PRINTED_WIDE);
    char form[SPECIFICATION_BYTES];
    snprintf(form, sizeof form, "%%%.*s*.*%s%c", flag_count, flags,
             whole                 ? "ll"
             : !integer || !shorts ? ""
             : shorts > 1          ? "hh"
                                   : "h",
             conversion);

    if (whole) {
        printf(form, width, precision, (long long)value->as.integer);
    } else if (integer || (conversion == 'c' && is_integer(value))) {
        printf(form, width, precision, (int)value->as.integer);
    } else if (conversion && strchr("aAeEfFgG", conversion) && value->kind == HPI_PRINTED_REAL) {
        /* Devices differ in the sign that they give a NaN. */
        printf(form, width, precision, value->as.real != value->as.real ? __builtin_nan("") : value->as.real);
    } else if ((conversion == 's' || conversion == 'p') && value->kind == HPI_PRINTED_POINTER) {
        const bool copied = conversion == 's' && v->texts;
        const char *text = copied ? v->texts : (const char *)value->as.pointer;
        printf(form, width, precision, conversion == 's' && !value->as.pointer ? "(null)" : text);
        v->texts = copied ? text + strlen(text) + 1 : v->texts;
    } else {
        return NULL;
    }
    return c + shorts + longs + 1;
}

#pragma GCC diagnostic pop

/* Whether the format matched its values. */
static bool print_line(const char *c, values v)
{
    const locale_t callers = hpi_locale_begin();
    flockfile(stdout);
    while (c && *c) {
        const size_t plain = strcspn(c, "%");
        const bool percent = c[plain] && c[plain + 1] == '%';
        fwrite(c, 1, plain + percent, stdout);
        c = percent ? c + plain + 2 : c[plain] ? print_value(c + plain + 1, &v) : c + plain;
    }
    funlockfile(stdout);
    hpi_locale_end(callers);
    return c != NULL;
}

void hpi_print_now(hpi_fault_gate *gate, const char *format, const hpi_printed *printed)
{
    if (print_line(format, (values){printed, NULL}) || __atomic_exchange_n(&gate->claimed, 1, __ATOMIC_RELAXED))
        return;
    memcpy(gate->record->text, mismatch, sizeof mismatch);
    __atomic_store_n(&gate->record->raised, 1, __ATOMIC_RELEASE);
}

hp_status hpi_print_record(const char *format, const hpi_printed *printed, const char *texts)
{
    return print_line(format, (values){printed, texts}) ? HP_OK : hpi_fail(HP_ERROR_KERNEL, "%s", mismatch);
}
