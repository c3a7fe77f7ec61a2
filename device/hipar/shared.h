/* The part of the kernel language that host code may use too: HP_SHARED_FUNCTION, maths, sixteen-bit reals,
 * complex numbers, operators, random numbers and kernels' heads. */
#ifndef HIPAR_SHARED_H
#define HIPAR_SHARED_H

#ifdef HPI_GATHERING
#include <hipar/detail/gathering.h>
#else
#include <hipar/detail/head.h>
#include <hipar/lang/base.h>
#include <hipar/lang/complex.h>
#include <hipar/lang/halves.h>
#include <hipar/lang/maths.h>
#include <hipar/lang/matrix_flags.h>
#include <hipar/lang/operators.h>
#include <hipar/lang/random.h>
#ifdef HPI_QUICK_PASS
#include <hipar/detail/quick_maths.h> /* last, so that what stands above stays exact */
#endif
#endif

#endif
