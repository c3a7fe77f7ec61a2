/* hp_printf on a CPU, which calls the runtime's formatter at once. */
#ifndef HIPAR_CPU_PRINT_H
#define HIPAR_CPU_PRINT_H
#pragma GCC system_header

#define HPI_DEFINE_PRINTED(name, T, kind, member) \
    HPI_INLINE hpi_printed hpi_printed_##name(T value) \
    { \
        return (hpi_printed){kind, {.member = value}}; \
    }
HPI_DEFINE_PRINTED(narrow, int64_t, HPI_PRINTED_NARROW, integer)
HPI_DEFINE_PRINTED(wide, int64_t, HPI_PRINTED_WIDE, integer)
HPI_DEFINE_PRINTED(real, double, HPI_PRINTED_REAL, real)
HPI_DEFINE_PRINTED(pointer, const volatile void *, HPI_PRINTED_POINTER, pointer)

/* clang-format off */
#define HPI_PRINTED(x) \
    _Generic(1 ? (x) : 0, int: hpi_printed_narrow, unsigned: hpi_printed_narrow, long: hpi_printed_wide, \
             unsigned long: hpi_printed_wide, long long: hpi_printed_wide, unsigned long long: hpi_printed_wide, \
             float: hpi_printed_real, double: hpi_printed_real, default: hpi_printed_pointer)(x),

#define HPI_PRINTED_8(a, b, c, d, e, f, g, h, ...) \
    HPI_PRINTED_IF(a) HPI_PRINTED_IF(b) HPI_PRINTED_IF(c) HPI_PRINTED_IF(d) \
    HPI_PRINTED_IF(e) HPI_PRINTED_IF(f) HPI_PRINTED_IF(g) HPI_PRINTED_IF(h)
#define HPI_PRINTED_IF(x) HPI_2ND(x(), HPI_PRINTED)(x)
#define HPI_NO_VALUE() ~, HPI_NOTHING
#define HPI_NO_VALUES \
    HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE, HPI_NO_VALUE
#define HPI_PRINTED_16(...) HPI_PRINTED_8(__VA_ARGS__) HPI_CALL(HPI_PRINTED_8, HPI_REST(__VA_ARGS__))
#define HPI_AFTER_16(...) HPI_CALL(HPI_REST, HPI_REST(__VA_ARGS__))
#define HPI_PRINT(...) HPI_PRINT_(__VA_ARGS__, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUES, HPI_NO_VALUE)
#define HPI_PRINT_(format, ...) \
    hpi_gate->print(hpi_gate, format, \
                    (const hpi_printed[]){HPI_PRINTED_16(__VA_ARGS__) HPI_PRINTED_16(HPI_AFTER_16(__VA_ARGS__)) {0}})
/* clang-format on */

#endif
