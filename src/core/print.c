/* hp_printf's formatter, and the log in which a GPU's kernels leave their lines until the next wait. */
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

/* ---- A GPU's log ---- */

static hp_status fetch(const hp_queue *queue, void *to, const void *from, size_t bytes)
{
    const hp_device *device = queue->device;
    const hp_pitch pitch = {bytes, bytes};
    HPI_TRY(device->backend->copy(device->index, queue->stream, &(hpi_copy){to, from, bytes, 1, 1, pitch, pitch}));
    return device->backend->stream_wait(device->index, queue->stream);
}

static hp_status set_in_gate(const hp_queue *queue, size_t offset, uint64_t word)
{
    const hp_device *device = queue->device;
    return device->backend->fill(device->index, queue->stream, (char *)queue->gate + offset, sizeof word, &word,
                                 sizeof word);
}

static hp_status print_records(const hpi_printed *record, size_t bytes)
{
    bool matched = true;
    for (const hpi_printed *const end = record + bytes / sizeof *record;
         record < end && record->kind != HPI_PRINTED_LOST;) {
        const hpi_printed *last = record;
        while (last->kind != HPI_PRINTED_END)
            last++;
        const char *format = (const char *)(last + 1);
        matched &= print_line(format, (values){record, format + strlen(format) + 1});
        record += (size_t)last->as.integer / sizeof *record;
    }
    return matched ? HP_OK : hpi_fail(HP_ERROR_KERNEL, "%s", mismatch);
}

/* Later kernels may be adding to the log, so this waits for them too. */
hp_status hpi_queue_print_log(hp_queue *queue)
{
    if (!__atomic_load_n(&queue->fault->logged, __ATOMIC_ACQUIRE))
        return HP_OK;
    hpi_fault_gate gate;
    HPI_TRY(fetch(queue, &gate, queue->gate, sizeof gate));
    const size_t bytes = gate.log_used < queue->log_bytes ? gate.log_used : queue->log_bytes;
    hpi_printed *records = malloc(bytes + 1);
    hp_status status = !records ? hpi_fail_memory("hp_printf")
                       : bytes  ? fetch(queue, records, queue->log, bytes)
                                : HP_OK;
    if (status == HP_OK)
        status = print_records(records, bytes);
    free(records);
    queue->fault->logged = 0;
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log_used), 0));
    if (status == HP_OK && gate.log_used > bytes)
        return hpi_fail(
            HP_ERROR_KERNEL,
            "hp_printf: lines were lost: the kernels printed %lu KiB since the last wait, and a queue holds "
            "%zu; print less, or wait more often",
            gate.log_used >> 10, queue->log_bytes >> 10);
    return status;
}

hp_status hpi_queue_grow_log(hp_queue *queue, size_t bytes)
{
    const hp_device *device = queue->device;
    void *log, *old = queue->log;
    HPI_TRY(device->backend->allocate(device->index, HP_MEMORY_DEVICE, bytes, &log));
    hp_status status = old ? device->backend->stream_wait(device->index, queue->stream) : HP_OK;
    if (status == HP_OK && old)
        status = hpi_queue_print_log(queue);
    if (status != HP_OK) {
        device->backend->release(device->index, HP_MEMORY_DEVICE, log);
        return status;
    }
    queue->log = log;
    queue->log_bytes = 0;
    if (old)
        device->backend->release(device->index, HP_MEMORY_DEVICE, old);
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log), (uintptr_t)log));
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log_bytes), bytes));
    queue->log_bytes = bytes;
    return HP_OK;
}
