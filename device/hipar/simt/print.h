/* hp_printf, where an item is a thread. */
#ifndef HIPAR_SIMT_PRINT_H
#define HIPAR_SIMT_PRINT_H

template <class Type>
HPI_INLINE hpi_printed hpi_printed_of(Type value)
{
    hpi_printed printed = {sizeof(Type) == 8 ? HPI_PRINTED_WIDE : HPI_PRINTED_NARROW, {}};
    if constexpr (hpi_is_real<Type>)
        printed.kind = HPI_PRINTED_REAL, printed.as.real = value;
    else
        printed.as.integer = (hpi_i64)value;
    return printed;
}

template <class Type>
HPI_INLINE hpi_printed hpi_printed_of(Type *value)
{
    hpi_printed printed = {HPI_PRINTED_POINTER, {}};
    printed.as.pointer = value;
    return printed;
}

template <class... Types>
HPI_SHARED int hpi_print([[maybe_unused]] const char *format, [[maybe_unused]] Types... values)
{
#if HPI_CHECKS || HPI_GPU_PASS
    const hpi_printed list[] = {hpi_printed_of(values)..., {HPI_PRINTED_END, {}}};
    hpi_print_now(format, list);
#endif
    return 0;
}

#define HPI_PRINT hpi_print

#endif
