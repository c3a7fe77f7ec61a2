/* The elementary functions of one real type, for CPUs. own_maths.h includes this for each. None has a branch or a table
 * to look in, so a loop that calls them is still vector code. Each is within 4 units in the last place. */

/* e^r - 1, where r is x less so many times log 2. */
HPI_SHARED HPI_R HPI_OWN(growth)(HPI_R x, HPI_R doublings)
{
    HPI_TERMS(EXP);
    const HPI_OWN(pair) log_2 = {HPI_CONSTANT(LOG_OF_2)};
    const HPI_R whole = doublings - HPI_DOUBLER, r = HPI_FUSED(whole, -log_2.low, HPI_FUSED(whole, -log_2.high, x));
    return HPI_FUSED(r * r, HPI_SERIES(r), r);
}

HPI_SHARED HPI_R HPI_OWN(exp)(HPI_R x)
{
    const HPI_R held = HPI_OWN(held_for_exp)(x), doublings = HPI_OWN(doublings)(held);
    const HPI_OWN(pair) factors = HPI_OWN(factors)(doublings);
    return HPI_FUSED(HPI_OWN(growth)(held, doublings), factors.low, factors.low) * factors.high;
}

/* (e^x - 1) / 4, which is finite as long as sinh x is. */
HPI_SHARED HPI_R HPI_OWN(quarter)(HPI_R x)
{
    const HPI_R held = HPI_OWN(held)(x < -40 ? -40 : x, (HPI_R)(HPI_IS_FLOAT ? 89.6 : 710.6));
    const HPI_R doublings = HPI_OWN(doublings)(held);
    const HPI_R scale = HPI_OWN(real)((HPI_OWN(bits)(doublings) - HPI_EXPONENT_BIAS - 2) << HPI_FRACTION_BITS);
    return HPI_FUSED(HPI_OWN(growth)(held, doublings), scale, scale - (HPI_R)0.25);
}

/* For a function that is x near 0, with its sign and its subnormal digits. */
HPI_SHARED HPI_R HPI_OWN(unless_tiny)(HPI_R x, HPI_R result)
{
    return HPI_LIBM(fabs)(x) < (HPI_R)0x1p-60 ? x : result;
}

HPI_SHARED HPI_R HPI_OWN(expm1)(HPI_R x)
{
    return HPI_OWN(unless_tiny)(x, 4 * HPI_OWN(quarter)(x));
}

HPI_SHARED HPI_R HPI_OWN(sinh)(HPI_R x)
{
    const HPI_R q = HPI_OWN(quarter)(HPI_LIBM(fabs)(x));
    return HPI_OWN(unless_tiny)(x, HPI_LIBM(copysign)(HPI_FUSED(q, 2, q / (q + (HPI_R)0.25) / 2), x));
}

HPI_SHARED HPI_R HPI_OWN(cosh)(HPI_R x)
{
    const HPI_R q = HPI_OWN(quarter)(HPI_LIBM(fabs)(x)) + (HPI_R)0.25;
    return HPI_FUSED(q, 2, (HPI_R)0.125 / q);
}

HPI_SHARED HPI_R HPI_OWN(tanh)(HPI_R x)
{
    const HPI_R q = HPI_OWN(quarter)(2 * HPI_LIBM(fabs)(x));
    return HPI_OWN(unless_tiny)(x, HPI_LIBM(copysign)(q / (q + (HPI_R)0.5), x));
}

/* log x + added, where that is a small correction. */
HPI_SHARED HPI_R HPI_OWN(corrected_log)(HPI_R x, HPI_R added)
{
    HPI_TERMS(ATANH);
    const HPI_OWN(pair) log_2 = {HPI_CONSTANT(LOG_OF_2)};
    const HPI_OWN(parts) parts = HPI_OWN(split)(x);
    const HPI_R f = parts.rest, s = f / (2 + f), square = s * s;
    const HPI_R factor = HPI_FUSED(square, HPI_FUSED(square, HPI_SERIES(square), (HPI_R)2 / 3), -f);
    const HPI_R rest = HPI_FUSED(s, factor, HPI_FUSED(parts.whole, log_2.low, added)); /* since 2 s = f - s f */
    const HPI_R usual = HPI_FUSED(parts.whole, log_2.high, f + rest), of_positive = x <= HPI_GREATEST ? usual : x;
    const HPI_R of_others = x == 0 ? (HPI_R)-INFINITY : (HPI_R)NAN;
    return x > 0 ? of_positive : of_others;
}

HPI_SHARED HPI_R HPI_OWN(log)(HPI_R x)
{
    return HPI_OWN(corrected_log)(x, 0);
}

HPI_SHARED HPI_R HPI_OWN(log1p)(HPI_R x)
{
    const HPI_R sum = 1 + x;
    return HPI_OWN(unless_tiny)(x, HPI_OWN(corrected_log)(sum, (x - (sum - 1)) / sum));
}

/* Whether an angle is beyond the three parts of pi / 2 that the next functions take from it. */
HPI_SHARED bool HPI_OWN(is_far)(HPI_R angle)
{
    return HPI_LIBM(fabs)(angle) > (HPI_R)(HPI_IS_FLOAT ? 0x1p17 : 0x1p40);
}

/* The sine of an angle that is not far, and of `quarters` more right angles. */
HPI_SHARED HPI_R HPI_OWN(shifted_sin)(HPI_R angle, unsigned quarters)
{
    const HPI_R shifted = HPI_FUSED(angle, (HPI_R)0.6366197723675814, HPI_ROUNDER), whole = shifted - HPI_ROUNDER;
    HPI_R r = HPI_FUSED(whole, -HPI_1ST(HPI_CONSTANT(HALF_PI)), angle), sine, cosine;
    r = HPI_FUSED(whole, -(HPI_2ND(HPI_CONSTANT(HALF_PI))), r);
    r = HPI_FUSED(whole, -(HPI_3RD(HPI_CONSTANT(HALF_PI))), r);
    const HPI_R square = r * r;
    {
        HPI_TERMS(SIN);
        sine = HPI_FUSED(r * square, HPI_SERIES(square), r);
    }
    {
        HPI_TERMS(COS);
        cosine = HPI_FUSED(square, HPI_FUSED(square, HPI_SERIES(square), (HPI_R)-0.5), 1);
    }
    const HPI_R_BITS quadrant = HPI_OWN(bits)(shifted) + quarters, is_odd = 0 - (quadrant & 1);
    const HPI_R_BITS chosen = (HPI_OWN(bits)(cosine) & is_odd) | (HPI_OWN(bits)(sine) & ~is_odd);
    return HPI_OWN(real)(chosen ^ (quadrant << (8 * sizeof(HPI_R) - 2) & HPI_R_SIGN));
}

/* For far angles, the vector forms of the C library call its scalar ones, so those agree. The sum keeps gcc from
 * joining a sine and a cosine into a call that has no vector form. */
HPI_SHARED HPI_R HPI_OWN(sin)(HPI_R x)
{
    const HPI_R near = HPI_OWN(unless_tiny)(x, HPI_OWN(shifted_sin)(x, 0));
    return __builtin_expect(HPI_OWN(is_far)(x), 0) ? HPI_OF_FAR(sin)(x) : near;
}

HPI_SHARED HPI_R HPI_OWN(cos)(HPI_R x)
{
    const HPI_R near = HPI_OWN(shifted_sin)(x, 1);
    return __builtin_expect(HPI_OWN(is_far)(x), 0) ? HPI_OF_FAR(cos)(x + 0) : near;
}

HPI_SHARED HPI_R HPI_OWN(tan)(HPI_R x)
{
    return HPI_OWN(sin)(x) / HPI_OWN(cos)(x);
}

/* So many right angles, less x. */
HPI_SHARED HPI_R HPI_OWN(complement)(HPI_R right_angles, HPI_R x)
{
    return HPI_FUSED(right_angles, HPI_1ST(HPI_CONSTANT(HALF_PI)),
                     HPI_FUSED(right_angles, HPI_2ND(HPI_CONSTANT(HALF_PI)), -x));
}

/* The angle from 0 to pi / 2 of a point with no negative part, and 0 for the origin. */
HPI_SHARED HPI_R HPI_OWN(angle)(HPI_R rise, HPI_R run)
{
    HPI_TERMS(ATAN);
    const bool is_steep = rise > run;
    const HPI_R quotient = (is_steep ? run : rise) / (is_steep ? rise : run), of_equals = run > 0 ? 1 : 0;
    const HPI_R t = rise == run ? of_equals : quotient, angle = HPI_FUSED(t * t * t, HPI_SERIES(t * t), t);
    return is_steep ? HPI_OWN(complement)(1, angle) : angle;
}

HPI_SHARED HPI_R HPI_OWN(atan)(HPI_R x)
{
    return HPI_LIBM(copysign)(HPI_OWN(angle)(HPI_LIBM(fabs)(x), 1), x);
}

HPI_SHARED HPI_R HPI_OWN(atan2)(HPI_R y, HPI_R x)
{
    const HPI_R angle = HPI_OWN(angle)(HPI_LIBM(fabs)(y), HPI_LIBM(fabs)(x));
    return HPI_LIBM(copysign)(HPI_LIBM(copysign)(1, x) < 0 ? HPI_OWN(complement)(2, angle) : angle, y);
}

/* asin(size) up to 1/2, and acos(size) / 2 from there. */
HPI_SHARED HPI_R HPI_OWN(short_arc)(HPI_R size)
{
    HPI_TERMS(ASIN);
    const HPI_R gap = HPI_FUSED(size, (HPI_R)-0.5, (HPI_R)0.5), root = HPI_LIBM(sqrt)(gap);
    const HPI_R square = size > (HPI_R)0.5 ? gap : size * size, s = size > (HPI_R)0.5 ? root : size;
    return HPI_FUSED(s * square, HPI_SERIES(square), s);
}

HPI_SHARED HPI_R HPI_OWN(asin)(HPI_R x)
{
    const HPI_R size = HPI_LIBM(fabs)(x), arc = HPI_OWN(short_arc)(size);
    return HPI_LIBM(copysign)(size > (HPI_R)0.5 ? HPI_OWN(complement)(1, 2 * arc) : arc, x);
}

HPI_SHARED HPI_R HPI_OWN(acos)(HPI_R x)
{
    const HPI_R size = HPI_LIBM(fabs)(x), arc = HPI_LIBM(copysign)(HPI_OWN(short_arc)(size), x);
    const HPI_R right_angles = x < 0 ? 2 : 0;
    return HPI_OWN(complement)(size > (HPI_R)0.5 ? right_angles : 1, size > (HPI_R)0.5 ? -2 * arc : arc);
}

/* erfc of a number that is not negative. */
HPI_SHARED HPI_R HPI_OWN(tail)(HPI_R size)
{
    HPI_TERMS(ERFC);
    const HPI_R x = HPI_OWN(held)(size, (HPI_R)(HPI_IS_FLOAT ? 10.2 : 27.3));
    const HPI_R inverse = 1 / (x + 4), rough = HPI_ROUNDED_PRODUCT(x - 4, inverse);
    const HPI_R t = HPI_FUSED(HPI_FUSED(-rough, x, HPI_FUSED(rough + 1, -4, x)), inverse, rough);
    const HPI_R p = HPI_SERIES(t), factor = 1 / HPI_FUSED(x, 2, 1), first = HPI_FUSED(p, factor, factor);
    const HPI_R scaled = HPI_FUSED(HPI_FUSED(first, -2 * x, 1) - first + p, factor, first);
    const HPI_R square = HPI_ROUNDED_PRODUCT(x, -x);
    return HPI_ROUNDED_PRODUCT(scaled, HPI_OWN(long_exp)(square, HPI_FUSED(x, -x, -square)));
}

HPI_SHARED HPI_R HPI_OWN(erfc)(HPI_R x)
{
    const HPI_R tail = HPI_OWN(tail)(HPI_LIBM(fabs)(x)), of_others = x < 0 ? 2 - tail : tail;
    return x == 0 ? 1 : of_others;
}

HPI_SHARED HPI_R HPI_OWN(erf)(HPI_R x)
{
    HPI_TERMS(ERF);
    const HPI_R size = HPI_LIBM(fabs)(x);
    return size < 1 ? HPI_FUSED(x, HPI_SERIES(x * x), x) : HPI_LIBM(copysign)(1 - HPI_OWN(tail)(size), x);
}
