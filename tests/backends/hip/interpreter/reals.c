#include "reals.h"

const real_format of_float = {23, 127, 96, 64}, of_double = {52, 1023, 768, 128};

int class_of(u64 bits, const real_format *format)
{
    enum { SIGNALLING, QUIET, PLUS_ZERO = 6, PLUS_SUBNORMAL, PLUS_NORMAL, PLUS_INFINITY };
    const u64 top = 2 * (u64)format->bias + 1, fraction = bits & low_bits((u64)format->fraction_bits);
    const u64 exponent = bits >> format->fraction_bits & top, negative = bits >> format->fraction_bits & (top + 1);
    if (exponent == top && fraction)
        return fraction >> (format->fraction_bits - 1) ? QUIET : SIGNALLING;
    const int plus = exponent == top ? PLUS_INFINITY : exponent ? PLUS_NORMAL : fraction ? PLUS_SUBNORMAL : PLUS_ZERO;
    return negative ? 2 * PLUS_ZERO - 1 - plus : plus;
}

double fraction_of(double x, double below_one)
{
    const double fraction = x - floor(x);
    return fraction > below_one ? below_one : fraction;
}

double mantissa_of(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

int exponent_of(double x)
{
    int exponent = 0;
    if (isfinite(x))
        frexp(x, &exponent);
    return exponent;
}

/* As it is stored: zero for a subnormal. */
static int biased_exponent(double x, const real_format *format)
{
    const int exponent = (int)(double_bits(x) >> 52 & 0x7ff) - 1023 + format->bias;
    return MIDDLE(exponent, 0, 2 * format->bias + 1);
}

/* `x` is one of the other two. Either both are scaled alike, or one is and `scaled` is set. Where a huge denominator
 * gives a subnormal quotient, AMD's text scales it up, which would overflow; only scaling it down gives a quotient. */
double scale_for_division(double x, double denominator, double numerator, const real_format *format, u32 *scaled)
{
    *scaled = 0;
    if (numerator == 0 || denominator == 0)
        return NAN;
    const int above = biased_exponent(numerator, format), below = biased_exponent(denominator, format);
    if (above > format->fraction_bits + 1 && below > 0 && below < 2 * format->bias - 1 &&
        MOST(above - below, below - above) < format->far_apart)
        return x;
    const long double least = ldexpl(1, 1 - format->bias);
    const bool tiny_reciprocal = fabsl(1.0L / denominator) < least;
    const bool tiny_quotient = fabsl((long double)numerator / denominator) < least;
    const double up = ldexp(x, format->rescue), down = ldexp(x, -format->rescue);
    if (above - below >= format->far_apart)
        return *scaled = 1, x == denominator ? up : x;
    if (below == 0)
        return up;
    if (tiny_reciprocal)
        return *scaled = tiny_quotient, !tiny_quotient || x == denominator ? down : x;
    if (tiny_quotient)
        return *scaled = 1, x == numerator ? up : x;
    return above <= format->fraction_bits + 1 ? up : x;
}

/* `c` is the scaled quotient, whose size tells which way it was scaled. The caller's rounding is the one that counts.
 */
long double unscale_quotient(double a, double b, double c, const real_format *format)
{
    return ldexpl(fmal(a, b, c), fabs(c) >= 1 ? format->rescue : -format->rescue);
}

double fix_quotient(double quotient, double denominator, double numerator, const real_format *format)
{
    const double sign = !signbit(numerator) == !signbit(denominator) ? 1 : -1;
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    if (biased_exponent(numerator, format) - biased_exponent(denominator, format) <
        -format->bias - format->fraction_bits)
        return sign * 0.0;
    return copysign(isfinite(quotient) ? quotient : INFINITY, sign);
}

double bits_of_two_over_pi(double x, u32 segment)
{
    /* The first 1201 bits after the point. */
    static const u64 digits[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    const int exponent = biased_exponent(x, &of_double), skipped = (int)(segment & 31) * 53 + MOST(exponent - 1077, 0);
    const size_t word = (size_t)skipped / 64;
    const u64 first = word < COUNT_OF(digits) ? digits[word] : 0;
    const u64 second = word + 1 < COUNT_OF(digits) ? digits[word + 1] : 0;
    const u64 bits = first << skipped % 64 | second >> 1 >> (63 - skipped % 64);
    return ldexp((double)(bits >> 11), -53 - skipped + (exponent >= 1968 ? 128 : 0));
}
