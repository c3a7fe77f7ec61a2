/* Powers of one real type, for GPUs and CPUs. own_maths.h includes this for each.
 *
 * x^y is e^(y log x), with the logarithm and the product carried as pairs of numbers. Before its last rounding the
 * result is then within half a unit of the truth, so a power that the type can hold comes out exactly. */

/* Two parts of a number, the larger first. */
typedef struct {
    HPI_R high, low;
} HPI_OWN(pair);

/* `rest`, and a whole number of some unit. */
typedef struct {
    HPI_R whole, rest;
} HPI_OWN(parts);

HPI_SHARED HPI_R_BITS HPI_OWN(bits)(HPI_R x)
{
    HPI_R_BITS bits;
    HPI_BYTE_COPY(&bits, &x, sizeof bits);
    return bits;
}

HPI_SHARED HPI_R HPI_OWN(real)(HPI_R_BITS bits)
{
    HPI_R x;
    HPI_BYTE_COPY(&x, &bits, sizeof x);
    return x;
}

/* A NaN stays one. */
HPI_SHARED HPI_R HPI_OWN(held)(HPI_R x, HPI_R most)
{
    return HPI_LIBM(fabs)(x) > most ? HPI_LIBM(copysign)(most, x) : x;
}

/* A CPU takes a long polynomial as two chains, which do not wait for each other. */
HPI_SHARED HPI_R HPI_OWN(series)(HPI_R x, const HPI_R *terms, int count)
{
    HPI_R sum = terms[count - 1];
    if (HPI_GPU_PASS || count <= 5) {
        HPI_UNROLL
        for (int i = count - 2; i >= 0; i--)
            sum = HPI_FUSED(sum, x, terms[i]);
        return sum;
    }
    HPI_R other = terms[count - 2];
    HPI_UNROLL
    for (int i = count - 3; i > 0; i -= 2) {
        sum = HPI_FUSED(sum, x * x, terms[i]);
        other = i > 1 ? HPI_FUSED(other, x * x, terms[i - 1]) : other;
    }
    return HPI_FUSED(count % 2 ? HPI_FUSED(sum, x, other) : HPI_FUSED(other, x, sum), x, terms[0]);
}

/* Within a unit or so, of a number near 2. */
HPI_SHARED HPI_R HPI_OWN(reciprocal)(HPI_R x)
{
#if HPI_GPU_PASS
    const HPI_R guess = hpi_rough_reciprocal(x), error = HPI_FUSED(-x, guess, (HPI_R)1);
    return HPI_IS_FLOAT ? guess : HPI_FUSED(guess, HPI_FUSED(error, error, error), guess);
#else
    return 1 / x;
#endif
}

/* A positive, finite x as 2^whole (1 + rest), with 1 + rest from sqrt(1/2) to sqrt(2). */
HPI_SHARED HPI_OWN(parts) HPI_OWN(split)(HPI_R x)
{
    const HPI_R_BITS unit = (HPI_R_BITS)1 << HPI_FRACTION_BITS;
    const HPI_R_BITS least = (HPI_R_BITS)(HPI_IS_FLOAT ? 0x3f3504f3 : 0x3fe6a09e00000000);
    const HPI_R_BITS scale = (HPI_EXPONENT_BIAS + ((HPI_R_BITS)(x < HPI_LEAST) << 6)) * unit;
    const HPI_R_BITS moved =
        HPI_OWN(bits)(x * HPI_OWN(real)(scale)) - scale + (HPI_R_SIGN + HPI_EXPONENT_BIAS * unit - least);
    const HPI_R biased = HPI_OWN(real)(HPI_OWN(bits)(HPI_ROUNDER) | moved >> HPI_FRACTION_BITS);
    const HPI_OWN(parts)
        parts = {biased - (HPI_ROUNDER + 2 * (HPI_EXPONENT_BIAS + 1)), HPI_OWN(real)(moved % unit + least) - 1};
    return parts;
}

/* Of a positive, finite x, with a dozen more bits than the type has. */
HPI_SHARED HPI_OWN(pair) HPI_OWN(long_log)(HPI_R x)
{
    HPI_TERMS(ATANH);
    const HPI_OWN(pair) log_2 = {HPI_CONSTANT(LOG_OF_2)}, two_thirds = {HPI_CONSTANT(TWO_THIRDS)};
    const HPI_OWN(parts) parts = HPI_OWN(split)(x);
    const HPI_R f = parts.rest, inverse = HPI_OWN(reciprocal)(2 + f), s = HPI_ROUNDED_PRODUCT(f, inverse);
    const HPI_R twice = s + s, lost = HPI_FUSED(-s, f, f - twice) * (inverse + inverse);

    const HPI_R square = s * s, cube = square * s;
    const HPI_R cube_low = HPI_FUSED(HPI_FUSED(s, s, -square), s, HPI_FUSED(square, s, -cube));
    const HPI_R sum = HPI_FUSED(cube, two_thirds.high, twice);
    HPI_R low = HPI_FUSED(cube, two_thirds.high, twice - sum);
    low = HPI_FUSED(cube_low, two_thirds.high, low) + HPI_FUSED(lost, HPI_FUSED(square, square, square), lost);
    low = HPI_FUSED(cube, HPI_FUSED(square, HPI_SERIES(square), two_thirds.low), low);

    const HPI_R total = HPI_FUSED(parts.whole, log_2.high, sum);
    low = HPI_FUSED(parts.whole, log_2.low, low) + (HPI_FUSED(parts.whole, log_2.high, -total) + sum);
    const HPI_R high = total + low;
    const HPI_OWN(pair) logarithm = {high, (total - high) + low};
    return logarithm;
}

/* Well before this, e^x is 0 or infinite. */
HPI_SHARED HPI_R HPI_OWN(held_for_exp)(HPI_R x)
{
    return HPI_OWN(held)(x, HPI_IS_FLOAT ? 170 : 1400);
}

/* The whole number nearest to x / log 2, as a sum with HPI_DOUBLER. */
HPI_SHARED HPI_R HPI_OWN(doublings)(HPI_R x)
{
    return HPI_FUSED(x, (HPI_R)1.4426950408889634, HPI_DOUBLER);
}

/* Two to that power may be out of range, so it comes as two factors. */
HPI_SHARED HPI_OWN(pair) HPI_OWN(factors)(HPI_R doublings)
{
    const HPI_R_BITS both = HPI_OWN(bits)(doublings), half = both >> 1;
    const HPI_OWN(pair)
        factors = {HPI_OWN(real)((both - half) << HPI_FRACTION_BITS), HPI_OWN(real)(half << HPI_FRACTION_BITS)};
    return factors;
}

/* Of x + low, where x has been held. */
HPI_SHARED HPI_R HPI_OWN(long_exp)(HPI_R x, HPI_R low)
{
    HPI_TERMS(EXP);
    const HPI_OWN(pair) log_2 = {HPI_CONSTANT(LOG_OF_2)};
    const HPI_R doublings = HPI_OWN(doublings)(x), whole = doublings - HPI_DOUBLER;
    const HPI_R first = HPI_FUSED(whole, -log_2.high, x), second = HPI_FUSED(whole, -log_2.low, low);
    const HPI_R r = first + second, lost = (first - r) + second, near = 1 + r;
    const HPI_R rest = HPI_FUSED(r * r, HPI_SERIES(r), HPI_FUSED(lost, near, (1 - near) + r));
    const HPI_OWN(pair) factors = HPI_OWN(factors)(doublings);
    return (near + rest) * factors.low * factors.high;
}

/* What C asks of a power whose base is negative or 1, or whose exponent is 0. */
HPI_SHARED HPI_R HPI_OWN(signed_power)(HPI_R magnitude, HPI_R x, HPI_R y)
{
    const HPI_R half = y / 2, whole = HPI_LIBM(rint)(y), sign = HPI_LIBM(rint)(half) == half ? 1 : x;
    const HPI_R of_fraction = (x < 0) & (x >= -HPI_GREATEST) ? (HPI_R)NAN : magnitude;
    const HPI_R power = whole == y ? HPI_LIBM(copysign)(magnitude, sign) : of_fraction;
    return (y == 0) | (x == 1) | ((x == -1) & (HPI_LIBM(fabs)(y) > HPI_GREATEST)) ? 1 : power;
}

/* A GPU branches past the unusual cases. A CPU's vector code takes every step. */
HPI_SHARED HPI_R HPI_OWN(pow)(HPI_R x, HPI_R y)
{
    if (HPI_IS_NVIDIAS_FLOAT)
        return HPI_LIBM(pow)(x, y);
    if (y == 2)
        return x * x;
    const HPI_R size = HPI_LIBM(fabs)(x);
    const HPI_OWN(pair) logarithm = HPI_OWN(long_log)(size);
    HPI_R high = HPI_ROUNDED_PRODUCT(y, logarithm.high);
    HPI_R low = HPI_FUSED(y, logarithm.low, HPI_FUSED(y, logarithm.high, -high));
    const bool is_usual =
        HPI_GPU_PASS && x > 0 && x <= HPI_GREATEST && HPI_LIBM(fabs)(high) < (HPI_IS_FLOAT ? 89 : 710);
    if (!is_usual) {
        const HPI_R of_extreme = y * (size == 0 ? (HPI_R)-INFINITY : size);
        const HPI_R held = HPI_OWN(held_for_exp)((size > 0) & (size <= HPI_GREATEST) ? high : of_extreme);
        low = held == high ? low : 0;
        high = held;
    }
    const HPI_R magnitude = HPI_OWN(long_exp)(high, low);
    return is_usual ? magnitude : HPI_OWN(signed_power)(magnitude, x, y);
}

#if HPI_GPU_PASS
HPI_SHARED HPI_R HPI_OWN(log2)(HPI_R x)
{
    const HPI_R near = HPI_LIBM(log2)(x);
    const HPI_R_BITS bits = HPI_OWN(bits)(x), fraction = bits % ((HPI_R_BITS)1 << HPI_FRACTION_BITS);
    return !HPI_IS_NVIDIAS_FLOAT && (fraction == 0 || (bits & (bits - 1)) == 0) ? HPI_LIBM(rint)(near) : near;
}

/* Only a subnormal power can miss. */
HPI_SHARED HPI_R HPI_OWN(exp2)(HPI_R x)
{
    const bool is_tiny = x <= -HPI_EXPONENT_BIAS;
    const HPI_R power = HPI_LIBM(exp2)(is_tiny ? x + 64 : x);
    return is_tiny ? power * (HPI_R)0x1p-64 : power;
}

/* One step of Newton's method, from what the squares lost in rounding. */
HPI_SHARED HPI_R HPI_OWN(hypot)(HPI_R x, HPI_R y)
{
    const HPI_R xx = HPI_ROUNDED_PRODUCT(x, x), yy = HPI_ROUNDED_PRODUCT(y, y), sum = xx + yy;
    const HPI_R limit = (HPI_R)(HPI_IS_FLOAT ? 0x1p96 : 0x1p960);
    if (HPI_IS_NVIDIAS_FLOAT || !(sum < limit && sum > 1 / limit))
        return HPI_LIBM(hypot)(x, y);
    const HPI_R inverse = HPI_LIBM(rsqrt)(sum), root = HPI_ROUNDED_PRODUCT(sum, inverse);
    const HPI_R lost = (xx > yy ? (xx - sum) + yy : (yy - sum) + xx) + (HPI_FUSED(x, x, -xx) + HPI_FUSED(y, y, -yy));
    return HPI_FUSED(HPI_FUSED(-root, root, sum) + lost, inverse / 2, root);
}

HPI_SHARED HPI_R HPI_OWN(log10)(HPI_R x)
{
    const HPI_R near = HPI_LIBM(log10)(x), whole = HPI_LIBM(rint)(near);
    if (!(HPI_LIBM(fabs)(near - whole) < HPI_LIBM(fabs)(near) * (HPI_R)(HPI_IS_FLOAT ? 0x1p-20 : 0x1p-49)))
        return near;
    const HPI_OWN(pair) logarithm = HPI_OWN(long_log)(x), factor = {HPI_CONSTANT(LOG10_OF_E)};
    return HPI_FUSED(logarithm.high, factor.high, HPI_FUSED(logarithm.high, factor.low, logarithm.low * factor.high));
}
#endif
