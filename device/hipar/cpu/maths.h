/* Tells gcc of glibc's vector maths, so that a loop that calls these is still vector code. Each is within 4 units in
 * the last place. Those that programs expect to be exact at whole numbers, such as log2, stay scalar. */
#ifndef HIPAR_CPU_MATHS_H
#define HIPAR_CPU_MATHS_H
#pragma GCC system_header

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define HPI_VECTORS_OF_1(name) \
    __attribute__((simd("notinbranch"))) double name(double); \
    __attribute__((simd("notinbranch"))) float name##f(float);
#define HPI_VECTORS_OF_2(name) \
    __attribute__((simd("notinbranch"))) double name(double, double); \
    __attribute__((simd("notinbranch"))) float name##f(float, float);

/* clang-format off */
HPI_VECTORS_OF_1(exp) HPI_VECTORS_OF_1(log) HPI_VECTORS_OF_1(sin) HPI_VECTORS_OF_1(cos) HPI_VECTORS_OF_2(pow)
#if __GLIBC_PREREQ(2, 35)
HPI_VECTORS_OF_1(expm1) HPI_VECTORS_OF_1(log1p) HPI_VECTORS_OF_1(tan) HPI_VECTORS_OF_1(asin) HPI_VECTORS_OF_1(acos)
HPI_VECTORS_OF_1(atan) HPI_VECTORS_OF_2(atan2) HPI_VECTORS_OF_1(sinh) HPI_VECTORS_OF_1(cosh) HPI_VECTORS_OF_1(tanh)
HPI_VECTORS_OF_1(erf) HPI_VECTORS_OF_1(erfc)
#endif
/* clang-format on */
#endif

#endif
