/* The operations on reals that C spells otherwise, or not at all. Kernels run in IEEE mode, and keep subnormals. */
#ifndef INTERPRETER_REALS_H
#define INTERPRETER_REALS_H

#include "bits.h"

#include <float.h>
#include <math.h>

/* For the instructions that take subnormals for zero in any mode. */
static inline float flushed(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* A NaN is passed over, and -0 is below 0. */
static inline double least_real(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static inline double most_real(double a, double b)
{
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

static inline i32 to_i32(double x)
{
    return isnan(x) ? 0 : (i32)MIDDLE(x, INT32_MIN, INT32_MAX);
}

static inline u32 to_u32(double x)
{
    return isnan(x) ? 0 : (u32)MIDDLE(x, 0, UINT32_MAX);
}

static inline float value_of_half(u32 bits)
{
    const int power = bits >> 10 & 31, digits = bits & 1023;
    const float size =
        power == 31 ? (digits ? NAN : INFINITY) : ldexpf((float)(digits + (power ? 1024 : 0)), MOST(power, 1) - 25);
    return bits & 0x8000 ? -size : size;
}

static inline u16 nearest_half(float x)
{
    const int sign = signbit(x) ? 0x8000 : 0;
    if (!(fabsf(x) < 65536))
        return (u16)(sign | (isnan(x) ? 0x7e00 : 0x7c00));
    const int power = fabsf(x) < 0x1p-14F ? -14 : ilogbf(x);
    return (u16)(sign | ((power + 14) * 1024 + (int)nearbyintf(ldexpf(fabsf(x), 10 - power))));
}

/* A float is widened for these, and `format` says what it was. */
typedef struct real_format {
    int fraction_bits, bias, far_apart, rescue;
} real_format;

extern const real_format of_float, of_double;

/* The number of the bit that v_cmp_class tests for a value with these bits. */
int class_of(u64 bits, const real_format *format);
double fraction_of(double x, double below_one);
double mantissa_of(double x);
int exponent_of(double x);

/* The three steps that a compiler puts around Newton's iteration for a quotient. */
double scale_for_division(double x, double denominator, double numerator, const real_format *format, u32 *scaled);
long double unscale_quotient(double a, double b, double c, const real_format *format);
double fix_quotient(double quotient, double denominator, double numerator, const real_format *format);

/* 53 bits of 2 / pi: the segment'th of those that matter to the sine of x. */
double bits_of_two_over_pi(double x, u32 segment);

#endif
