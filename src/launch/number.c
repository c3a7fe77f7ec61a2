/* Converting a launch's numbers to its kernel's types, with a range check. */
#include "launch.h"
#include "memory/buffer.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer is the first bytes of a wide one");

static bool to_real(const hp_arg *arg, size_t size, void *out)
{
    const double value = arg->hpi_kind == HPI_ARG_REAL     ? arg->hpi_value.real
                         : arg->hpi_kind == HPI_ARG_SIGNED ? (double)arg->hpi_value.integer
                                                           : (double)arg->hpi_value.natural;
    if (size == sizeof value) {
        memcpy(out, &value, sizeof value);
        return true;
    }
    if (size != sizeof(float) || (isfinite(value) && fabs(value) > FLT_MAX))
        return false;
    const float narrow = (float)value;
    memcpy(out, &narrow, sizeof narrow);
    return true;
}

/* Gives a whole number as its sign and its two's complement bits. */
static bool to_whole(const hp_arg *arg, bool *negative, uint64_t *bits)
{
    if (arg->hpi_kind != HPI_ARG_REAL) {
        *negative = arg->hpi_kind == HPI_ARG_SIGNED && arg->hpi_value.integer < 0;
        *bits = arg->hpi_value.natural;
        return true;
    }
    const double value = arg->hpi_value.real;
    if (!(value >= -0x1p63 && value < 0x1p64))
        return false;
    *negative = value < 0;
    *bits = *negative ? (uint64_t)(int64_t)value : (uint64_t)value;
    return value == (*negative ? (double)(int64_t)*bits : (double)*bits);
}

bool hpi_number_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out)
{
    if (arg->hpi_kind < HPI_ARG_SIGNED || arg->hpi_kind > HPI_ARG_REAL)
        return false;
    if (parameter->number == HPI_REAL)
        return to_real(arg, parameter->size, out);
    bool negative;
    uint64_t bits;
    if (parameter->size > sizeof bits || !to_whole(arg, &negative, &bits))
        return false;
    const bool is_signed = parameter->number == HPI_SIGNED;
    const uint64_t largest =
        parameter->number == HPI_BOOLEAN ? 1 : UINT64_MAX >> (64 - 8 * parameter->size + is_signed);
    if (negative ? !is_signed || ~bits > largest : bits > largest)
        return false;
    memcpy(out, &bits, parameter->size);
    return true;
}

bool hpi_value_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out)
{
    const hp_type wanted = {parameter->size, (int)parameter->number}, given = hpi_type_of_struct(arg);
    if (hpi_is_plain_number(wanted))
        return hpi_number_convert(arg, parameter, out);
    if (arg->hpi_kind != HPI_ARG_BYTES || !arg->hpi_value.pointer || given.bytes != wanted.bytes ||
        hpi_type_differs(given, wanted.bytes, wanted.hpi_kind))
        return false;
    memcpy(out, arg->hpi_value.pointer, parameter->size);
    return true;
}
