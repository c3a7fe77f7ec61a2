/* hp_printf on a CPU, which calls the runtime's formatter at once. */
#ifndef HIPAR_CPU_PRINT_H
#define HIPAR_CPU_PRINT_H
#pragma GCC system_header

#define HPI_DEFINE_PRINTED(T, suffix, kind, name) \
    HPI_INLINE hpi_printed name##_##suffix(T value) \
    { \
        if ((kind) == HPI_REAL) \
            return (hpi_printed){HPI_PRINTED_REAL, {.real = (double)value}}; \
        return (hpi_printed){sizeof(T) == 8 ? HPI_PRINTED_WIDE : HPI_PRINTED_NARROW, {.integer = (hpi_i64)value}}; \
    }
HPI_EACH_NUMBER(HPI_DEFINE_PRINTED, hpi_printed)

HPI_INLINE hpi_printed hpi_printed_pointer(const volatile void *value)
{
    return (hpi_printed){HPI_PRINTED_POINTER, {.pointer = value}};
}

/* clang-format off */
#define HPI_PRINTED(x) _Generic(1 ? (x) : 0 HPI_EACH_NUMBER(HPI_SUFFIXED, hpi_printed), default: hpi_printed_pointer)(x),

#define HPI_PRINTED_8(a, b, c, d, e, f, g, h, ...) \
    HPI_PRINTED_IF(a) HPI_PRINTED_IF(b) HPI_PRINTED_IF(c) HPI_PRINTED_IF(d) \
    HPI_PRINTED_IF(e) HPI_PRINTED_IF(f) HPI_PRINTED_IF(g) HPI_PRINTED_IF(h)
#define HPI_PRINTED_IF(x) HPI_2ND(x(), HPI_PRINTED)(x)
#define HPI_NO_VALUE() ~, HPI_NOTHING
#define HPI_NO_VALUES \
    HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE
#define HPI_PAST_8(a, b, c, d, e, f, g, h, ...) __VA_ARGS__
#define HPI_PRINTED_16(...) HPI_PRINTED_8(__VA_ARGS__) HPI_CALL(HPI_PRINTED_8, HPI_PAST_8(__VA_ARGS__))
#define HPI_AFTER_16(...) HPI_CALL(HPI_PAST_8, HPI_PAST_8(__VA_ARGS__))
#define HPI_PRINT(...) HPI_PRINT_(__VA_ARGS__, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUE)
#define HPI_PRINT_(format, ...) \
    hpi_gate->print(hpi_gate, format, \
                    (const hpi_printed[]){HPI_PRINTED_16(__VA_ARGS__) HPI_PRINTED_16(HPI_AFTER_16(__VA_ARGS__)) {0}})
/* clang-format on */

#endif
