/* Complex numbers, laid out like C's float complex and double complex, which GPU compilers reject. */
#ifndef HIPAR_LANG_COMPLEX_H
#define HIPAR_LANG_COMPLEX_H

#include <hipar/lang/maths.h>

/* Aligned so that a GPU moves one in a single access. */
typedef struct __attribute__((aligned(8))) hp_complex_float {
    float re, im;
} hp_complex_float;

typedef struct __attribute__((aligned(16))) hp_complex_double {
    double re, im;
} hp_complex_double;

/* a * b + c * d. Left to itself, a compiler may fuse one product in a row's middle, and the other at its ends. */
#if HPI_OWN_CPU_MATHS && defined(HPI_MAY_FUSE)
#define HPI_SUM_OF_PRODUCTS(a, b, c, d) (hpi_cpu_fuses() ? hp_fma(a, b, (c) * (d)) : (a) * (b) + (c) * (d))
#else
#define HPI_SUM_OF_PRODUCTS(a, b, c, d) ((a) * (b) + (c) * (d))
#endif

#define HPI_DEFINE_COMPLEX(Z, T, s) \
    HPI_SHARED Z hpi_complex_##s(T re, T im) \
    { \
        const Z z = {re, im}; \
        return z; \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cadd, s)(Z a, Z b) \
    { \
        return hpi_complex_##s(a.re + b.re, a.im + b.im); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_csub, s)(Z a, Z b) \
    { \
        return hpi_complex_##s(a.re - b.re, a.im - b.im); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cmul, s)(Z a, Z b) \
    { \
        return hpi_complex_##s(HPI_SUM_OF_PRODUCTS(a.re, b.re, -a.im, b.im), \
                               HPI_SUM_OF_PRODUCTS(a.re, b.im, a.im, b.re)); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cscale, s)(Z a, T factor) \
    { \
        return hpi_complex_##s(a.re * factor, a.im * factor); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cconj, s)(Z a) \
    { \
        return hpi_complex_##s(a.re, -a.im); \
    } \
    HPI_SHARED T HPI_OVERLOAD(hpi_cnorm, s)(Z a) \
    { \
        return HPI_SUM_OF_PRODUCTS(a.re, a.re, a.im, a.im); \
    } \
    HPI_SHARED T HPI_OVERLOAD(hpi_cabs, s)(Z a) \
    { \
        return hp_hypot(a.re, a.im); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cexp, s)(Z a) \
    { \
        const T length = hp_exp(a.re); \
        return hpi_complex_##s(length * hp_cos(a.im), a.im == 0 ? a.im : length * hp_sin(a.im)); \
    } \
    /* a * b + c * d, with an error that is small beside the result even where the two cancel. */ \
    HPI_SHARED T hpi_two_products_##s(T a, T b, T c, T d) \
    { \
        const T second = c * d; \
        return hp_fma(a, b, second) + hp_fma(c, d, -second); \
    }

HPI_DEFINE_COMPLEX(hp_complex_float, float, f)
HPI_DEFINE_COMPLEX(hp_complex_double, double, d)

/* `digits` times two to the power of `exponent`. */
typedef struct hpi_scaled {
    double digits;
    int exponent;
} hpi_scaled;

HPI_SHARED hpi_scaled hpi_scaled_of(double x)
{
    hpi_scaled scaled = {0, 0};
    scaled.digits = frexp(x, &scaled.exponent);
    scaled.exponent = x == 0 ? -10000 : scaled.exponent;
    return scaled;
}

HPI_SHARED hpi_scaled hpi_two_scaled_products(hpi_scaled a, hpi_scaled b, hpi_scaled c, hpi_scaled d)
{
    const int first = a.exponent + b.exponent, second = c.exponent + d.exponent, larger = hp_max(first, second);
    const hpi_scaled sum = {
        hpi_two_products_d(ldexp(a.digits, first - larger), b.digits, ldexp(c.digits, second - larger), d.digits),
        larger};
    return sum;
}

/* The direction of an infinite number, with parts of 0 and 1. */
HPI_SHARED hp_complex_double hpi_direction_of(hp_complex_double z)
{
    return hpi_complex_d(copysign(hp_isinf(z.re) ? 1.0 : 0.0, z.re), copysign(hp_isinf(z.im) ? 1.0 : 0.0, z.im));
}

/* A quotient of any magnitudes. Zeros, infinities and NaNs follow Annex G of the C standard. */
HPI_SHARED hp_complex_double hpi_divide_extremes(hp_complex_double a, hp_complex_double b)
{
    const double infinity = (double)INFINITY;
    const bool a_finite = hp_isfinite(a.re) && hp_isfinite(a.im), b_finite = hp_isfinite(b.re) && hp_isfinite(b.im);
    if (b.re == 0 && b.im == 0)
        return hpi_complex_d(copysign(infinity, b.re) * a.re, copysign(infinity, b.re) * a.im);
    if (b_finite && (hp_isinf(a.re) || hp_isinf(a.im))) {
        a = hpi_direction_of(a);
        return hpi_complex_d(infinity * (a.re * b.re + a.im * b.im), infinity * (a.im * b.re - a.re * b.im));
    }
    if (a_finite && (hp_isinf(b.re) || hp_isinf(b.im))) {
        b = hpi_direction_of(b);
        return hpi_complex_d(copysign(0.0, a.re * b.re + a.im * b.im), copysign(0.0, a.im * b.re - a.re * b.im));
    }
    if (!a_finite || !b_finite)
        return hpi_complex_d((double)NAN, (double)NAN);

    const hpi_scaled p = hpi_scaled_of(a.re), q = hpi_scaled_of(a.im), r = hpi_scaled_of(b.re), s = hpi_scaled_of(b.im);
    const hpi_scaled minus_p = {-p.digits, p.exponent}, norm = hpi_two_scaled_products(r, r, s, s);
    const hpi_scaled re = hpi_two_scaled_products(p, r, q, s), im = hpi_two_scaled_products(q, r, minus_p, s);
    return hpi_complex_d(ldexp(re.digits / norm.digits, re.exponent - norm.exponent),
                         ldexp(im.digits / norm.digits, im.exponent - norm.exponent));
}

/* Where each part is zero or within a factor `limit` of one, no product overflows or loses digits. */
#define HPI_DEFINE_DIVISION(Z, T, s, limit) \
    HPI_SHARED bool hpi_is_moderate_##s(T x) \
    { \
        return hp_abs(x) <= (limit) && (hp_abs(x) >= 1 / (limit) || x == 0); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cdiv, s)(Z a, Z b) \
    { \
        const T norm = hpi_two_products_##s(b.re, b.re, b.im, b.im); \
        if (hpi_is_moderate_##s(a.re) && hpi_is_moderate_##s(a.im) && hpi_is_moderate_##s(b.re) && \
            hpi_is_moderate_##s(b.im) && norm > 0) \
            return hpi_complex_##s(hpi_two_products_##s(a.re, b.re, a.im, b.im) / norm, \
                                   hpi_two_products_##s(a.im, b.re, -a.re, b.im) / norm); \
        const hp_complex_double z = \
            hpi_divide_extremes(hpi_complex_d((double)a.re, (double)a.im), hpi_complex_d((double)b.re, (double)b.im)); \
        return hpi_complex_##s((T)z.re, (T)z.im); \
    }

HPI_DEFINE_DIVISION(hp_complex_float, float, f, 1e15f)
HPI_DEFINE_DIVISION(hp_complex_double, double, d, 1e144)

#ifdef __cplusplus
template <class Type>
HPI_SHARED auto hpi_complex(Type re, Type im)
{
    if constexpr (sizeof(Type) == sizeof(float))
        return hpi_complex_f(re, im);
    else
        return hpi_complex_d(re, im);
}
HPI_DEFINE_MIXED(hpi_complex_mixed, hpi_complex, hpi_as_real(a + b))
#else
#define HPI_FOR_COMPLEX(name, z) _Generic((z), hp_complex_float : name##_f, hp_complex_double : name##_d)
#endif

/** An hp_complex_float if re + im is a float, else an hp_complex_double. */
#define hp_complex(re, im) HPI_MIX_2(HPI_FOR_REAL, hpi_complex, re, im)

#define hp_cadd(a, b) HPI_APPLY_2(HPI_FOR_COMPLEX, hpi_cadd, a, b)
#define hp_csub(a, b) HPI_APPLY_2(HPI_FOR_COMPLEX, hpi_csub, a, b)
#define hp_cmul(a, b) HPI_APPLY_2(HPI_FOR_COMPLEX, hpi_cmul, a, b)
/** As C's own division, for parts of any size, zeros and infinities. */
#define hp_cdiv(a, b) HPI_APPLY_2(HPI_FOR_COMPLEX, hpi_cdiv, a, b)
#define hp_cscale(a, real) HPI_APPLY_2(HPI_FOR_COMPLEX, hpi_cscale, a, +(real))
#define hp_cconj(a) HPI_APPLY_1(HPI_FOR_COMPLEX, hpi_cconj, a)
#define hp_cexp(a) HPI_APPLY_1(HPI_FOR_COMPLEX, hpi_cexp, a)
#define hp_cabs(a) HPI_APPLY_1(HPI_FOR_COMPLEX, hpi_cabs, a)
/** The square of hp_cabs(). */
#define hp_cnorm(a) HPI_APPLY_1(HPI_FOR_COMPLEX, hpi_cnorm, a)

#endif
