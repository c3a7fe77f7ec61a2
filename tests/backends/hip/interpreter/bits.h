/* Integer operations that scalar and vector opcodes share. */
#ifndef INTERPRETER_BITS_H
#define INTERPRETER_BITS_H

#include "machine.h"

#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define MIDDLE(a, b, c) MOST(LEAST(a, b), LEAST(MOST(a, b), c))

static inline u64 low_bits(u64 count)
{
    return count >= 64 ? ~(u64)0 : ((u64)1 << count) - 1;
}

static inline i64 signed_field(i64 value, u64 shift, u64 bits)
{
    const u64 field = (u64)(value >> shift) & low_bits(bits), sign = bits ? (u64)1 << (LEAST(bits, 64) - 1) : 0;
    return (i64)((field ^ sign) - sign);
}

static inline u64 reversed(u64 value)
{
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    return __builtin_bswap64((value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f));
}

/* Both give -1 for zero. */
static inline int leading_zeros(u64 value, int bits)
{
    return value ? __builtin_clzll(value) - (64 - bits) : -1;
}

static inline int trailing_zeros(u64 value)
{
    return value ? __builtin_ctzll(value) : -1;
}

static inline int leading_signs(i32 value)
{
    return leading_zeros((u32)(value < 0 ? ~value : value), 32);
}

#endif
