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
        return hpi_complex_##s(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); \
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
        return a.re * a.re + a.im * a.im; \
    } \
    HPI_SHARED T HPI_OVERLOAD(hpi_cabs, s)(Z a) \
    { \
        return hp_hypot(a.re, a.im); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cexp, s)(Z a) \
    { \
        const T length = hp_exp(a.re); \
        return hpi_complex_##s(length * hp_cos(a.im), length * hp_sin(a.im)); \
    } \
    HPI_SHARED Z HPI_OVERLOAD(hpi_cdiv, s)(Z a, Z b) \
    { \
        /* Scaled, so that squaring the divisor cannot overflow. */ \
        const T scale = hp_max(hp_abs(b.re), hp_abs(b.im)); \
        const T re = b.re / scale, im = b.im / scale, norm = b.re * re + b.im * im; \
        return hpi_complex_##s((a.re * re + a.im * im) / norm, (a.im * re - a.re * im) / norm); \
    }

HPI_DEFINE_COMPLEX(hp_complex_float, float, f)
HPI_DEFINE_COMPLEX(hp_complex_double, double, d)

#ifdef __cplusplus
#define HPI_FOR_COMPLEX(name, z) name

template <class Type>
HPI_SHARED auto hpi_complex(Type re, Type im)
{
    if constexpr (sizeof(Type) == sizeof(float))
        return hpi_complex_f(re, im);
    else
        return hpi_complex_d(re, im);
}
#else
#define HPI_FOR_COMPLEX(name, z) _Generic((z), hp_complex_float : name##_f, hp_complex_double : name##_d)
#endif

/** An hp_complex_float if re + im is a float, else an hp_complex_double. */
#define hp_complex(re, im) HPI_FOR_REAL(hpi_complex, (re) + (im))(re, im)

#define hp_cadd(a, b) HPI_FOR_COMPLEX(hpi_cadd, a)(a, b)
#define hp_csub(a, b) HPI_FOR_COMPLEX(hpi_csub, a)(a, b)
#define hp_cmul(a, b) HPI_FOR_COMPLEX(hpi_cmul, a)(a, b)
#define hp_cdiv(a, b) HPI_FOR_COMPLEX(hpi_cdiv, a)(a, b)
#define hp_cscale(a, real) HPI_FOR_COMPLEX(hpi_cscale, a)(a, real)
#define hp_cconj(a) HPI_FOR_COMPLEX(hpi_cconj, a)(a)
#define hp_cexp(a) HPI_FOR_COMPLEX(hpi_cexp, a)(a)
#define hp_cabs(a) HPI_FOR_COMPLEX(hpi_cabs, a)(a)
/** The square of hp_cabs(). */
#define hp_cnorm(a) HPI_FOR_COMPLEX(hpi_cnorm, a)(a)

#endif
