/* How a GPU's kernel reports to its queue: the first fault, and records in the log as abi.h lays them out. A vendor's
 * file includes this last. */
#ifndef HIPAR_TARGET_HIP_REPORTS_H
#define HIPAR_TARGET_HIP_REPORTS_H

#include <hipar/detail/faults.h>

/* Only the first thread to claim the record writes it. */
template <class Write>
HPI_INLINE void hpi_fill_record(hpi_fault_gate *gate, const Write &write)
{
    if (hpi_relaxed<HPI_OP_EXCHANGE>(&gate->claimed, 1u, 0u, HPI_AT_DEVICE))
        return;
    hpi_fault *const record = gate->record;
    write(record->text);
    hpi_fence(HPI_AT_SYSTEM);
    hpi_relaxed<HPI_OP_STORE>(&record->raised, 1u, 0u, HPI_AT_SYSTEM);
}

HPI_REPORTER void hpi_report(hpi_fault_gate *gate, const char *text)
{
    hpi_fill_record(gate, [&](char *to) HPI_ALWAYS { hpi_write_words(to, 0, text); });
}

HPI_REPORTER void hpi_report_stray(hpi_fault_gate *gate, const char *text, hpi_stray stray)
{
    hpi_fill_record(gate, [&](char *to) HPI_ALWAYS { hpi_write_stray(to, text, stray); });
}

HPI_INLINE void hpi_raise(const char *text)
{
    hpi_report(hpi_gate(), text);
}

HPI_INLINE void hpi_raise_at(const char *text, hpi_stray stray)
{
    hpi_report_stray(hpi_gate(), text, stray);
}

/* Copies `text`, as far as `most` characters, and a NUL to `to` + `at`, or only counts. Gives the next place. */
HPI_INLINE unsigned hpi_put_text(char *to, unsigned at, const char *text, unsigned most)
{
    HPI_NO_UNROLL
    for (; text && most && *text; --most, ++text, ++at)
        if (to)
            to[at] = *text;
    if (to)
        to[at] = 0;
    return at + 1;
}

/* The format, then the text of each value that it prints with %s. */
HPI_INLINE unsigned hpi_put_texts(char *to, const char *format, const hpi_printed *value)
{
    unsigned at = hpi_put_text(to, 0, format, ~0u), precision = ~0u;
    bool inside = false, after_point = false;
    HPI_NO_UNROLL
    for (const char *c = format; *c && value->kind; ++c) {
        if (!inside || *c == '%') {
            inside = !inside && *c == '%', after_point = false, precision = ~0u;
        } else if (*c == '.') {
            after_point = true, precision = 0;
        } else if (*c == '*') {
            precision = after_point ? (unsigned)value->as.integer : precision;
            ++value;
        } else if (*c >= '0' && *c <= '9') {
            precision = after_point ? 10 * precision + (unsigned)(*c - '0') : precision;
        } else if (*c >= 'A' && *c != 'h' && *c != 'l' && *c != 'z' && *c != 'j' && *c != 't') {
            if (*c == 's' && value->kind == HPI_PRINTED_POINTER)
                at = hpi_put_text(to, at, (const char *)value->as.pointer, precision);
            inside = false, ++value;
        }
    }
    return at;
}

/* A template, so that only an image that prints holds it. */
template <class Gate>
static __device__ __attribute__((noinline)) void hpi_log_record(Gate *gate, const char *format,
                                                                const hpi_printed *values, unsigned count)
{
    const unsigned long long bytes =
        (count + 1) * sizeof *values + (hpi_put_texts(nullptr, format, values) + 15) / 16 * 16;
    const auto start = hpi_relaxed<HPI_OP_ADD>((unsigned long long *)&gate->log_used, bytes, 0ull, HPI_AT_DEVICE);
    if (start == 0)
        hpi_relaxed<HPI_OP_STORE>(&gate->record->logged, 1u, 0u, HPI_AT_SYSTEM);
    hpi_printed *const record = (hpi_printed *)(gate->log + start);
    if (start + bytes > gate->log_bytes) {
        if (start < gate->log_bytes)
            record->kind = HPI_PRINTED_LOST;
        return;
    }
    HPI_NO_UNROLL
    for (unsigned i = 0; i < count; ++i)
        record[i] = values[i];
    record[count].kind = HPI_PRINTED_END;
    record[count].as.integer = (hpi_i64)bytes;
    hpi_put_texts((char *)(record + count + 1), format, values);
}

template <int Count>
HPI_INLINE void hpi_print_now(const char *format, const hpi_printed (&values)[Count])
{
    hpi_log_record(hpi_gate(), format, values, Count - 1);
}

#endif
