/* Pragmas that a kernel's compilers would drop, or heed only in part. */
#include <hipar/kernel.h>

/* clang-format off */
#define PRAGMA(words) _Pragma(#words)
#define TEXT(...) #__VA_ARGS__
#ifdef _OPENMP
#define OMP(...) _Pragma(TEXT(omp __VA_ARGS__))
#else
#define OMP(...)
#endif
#ifdef NEVER_DEFINED
#define GUARD _Pragma("omp atomic")
#else
#define GUARD
#endif
#define ADD(to, x) OMP(atomic) to += x

#pragma GCC push_options
#pragma GCC optimize("fast-math")
void only_for_the_host(double *x, int n)
{
#pragma STDC FP_CONTRACT OFF
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        ADD(*x, i);
}
#pragma GCC pop_options

HP_SHARED_FUNCTION void called_by_no_kernel(double *x)
{
#pragma omp atomic
    *x += 1;
}

#pragma omp declare simd
HP_SHARED_FUNCTION double harmless(const double *x)
{
    double sum = 0;
#pragma GCC diagnostic push
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        sum += x[i];
#pragma GCC diagnostic pop
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < 4; i++)
        sum += x[i];
    PRAGMA(unroll)
    for (int i = 0; i < 4; i++)
        GUARD sum += x[i];
#if 0
#pragma omp critical
#endif
#ifdef NEVER_DEFINED
#ifdef _OPENMP
#pragma omp critical
#endif
#endif
    /* #pragma omp atomic */
    return sum + sizeof "_Pragma(\"omp atomic\")";
}

HP_FUNCTION void either_way(double *x)
{
#ifdef _OPENMP
#pragma omp atomic
    *x += 1;
#else
    hp_atomic_add(x, 1);
#endif
}

HP_KERNEL(sound, HP_RANGE(i), HP_INOUT(double, x))
{
    x[i] = harmless(x + i);
    either_way(x);
}

#if FAULTY
HP_SHARED_FUNCTION void count(double *x)
{
#pragma omp atomic update /* error: #pragma omp atomic does nothing in a kernel, whose items would race; write hp_ */
    *x += 1;
#if defined(_OPENMP) && _OPENMP > 201100
  #  pragma omp critical(name) /* error: #pragma omp critical does nothing */
#endif
    *x += 1;
#ifndef _OPENACC
#else
#pragma acc atomic /* error: #pragma acc atomic */
#endif
    *x += 1;
    _Pragma("omp atomic") *x += 1; /* error: #pragma omp atomic */
    PRAGMA(omp atomic) *x += 1;    /* error: #pragma omp atomic */
    ADD(*x, 1);                    /* error: #pragma omp atomic */
}

#pragma STDC FP_CONTRACT OFF /* error: hipar-cc -ffp-contract=off */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("Ofast") /* error: #pragma GCC optimize changes arithmetic on some compilers only */
#endif

HP_KERNEL(unsound, HP_RANGE(i), HP_INOUT(double, x))
{
#pragma clang fp reassociate(on) /* error: #pragma clang fp changes arithmetic */
    count(x);
    double t = 0;
#pragma omp parallel for reduction(+ : t) /* error: #pragma omp parallel does nothing in a kernel; remove it */
    for (int k = 0; k < 4; k++)
        t += x[k];
#pragma omp simd private(t) /* error: #pragma omp simd */
    for (int k = 0; k < 4; k++)
        t = x[k];
#pragma GCC ivdep /* error: lets one compiler reorder this loop */
    for (int k = 0; k < 4; k++)
        x[k + i] = x[k] + t;
}
#endif

#pragma GCC optimize("fast-math")
/* clang-format on */
