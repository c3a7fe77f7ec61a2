/* Converting a launch's numbers to its kernel's types, with a range check. */
#include "launch.h"
#include "memory/buffer.h"

#include <float.h>
#include <hipar/lang/halves.h>
#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer is the first bytes of a wide one");

static bool to_sixteen_bits(double value, bool is_half, void *out)
{
    const uint16_t bits = is_half ? hp_half_of(value).bits : hp_bfloat16_of(value).bits;
    if (isfinite(value) && isinf(is_half ? hpi_value_of_half(bits) : hpi_value_of_bfloat16(bits)))
        return false;
    memcpy(out, &bits, sizeof bits);
    return true;
}

static bool to_real(const hp_arg *arg, hp_type type, void *out)
{
    const size_t size = type.bytes;
    const double value = arg->hpi_kind == HPI_ARG_REAL     ? arg->hpi_value.real
                         : arg->hpi_kind == HPI_ARG_SIGNED ? (double)arg->hpi_value.integer
                                                           : (double)arg->hpi_value.natural;
    if (hpi_is_sixteen_bit_real(type))
        return to_sixteen_bits(value, type.hpi_kind == HPI_HALF, out);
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
    const hp_type type = {parameter->size, (int)parameter->number};
    if (hpi_is_any_real(type))
        return to_real(arg, type, out);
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
    if (hpi_is_plain_number(wanted) && !(hpi_is_sixteen_bit_real(wanted) && arg->hpi_kind == HPI_ARG_BYTES))
        return hpi_number_convert(arg, parameter, out);
    if (arg->hpi_kind != HPI_ARG_BYTES || !arg->hpi_value.pointer || given.bytes != wanted.bytes ||
        hpi_type_differs(given, wanted.bytes, wanted.hpi_kind))
        return false;
    memcpy(out, arg->hpi_value.pointer, parameter->size);
    return true;
}
