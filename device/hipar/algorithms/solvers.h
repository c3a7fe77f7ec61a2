/* The solvers of lang/matrices.h, written in the kernel language for every target. They branch on no element, so a
 * system that fails takes the same path as its neighbours. */
#ifndef HIPAR_ALGORITHMS_SOLVERS_H
#define HIPAR_ALGORITHMS_SOLVERS_H

HPI_INLINE hpi_matrix hpi_as_columns(hpi_matrix b, hpi_matrix a)
{
    return hpi_transposed(b, b.rows == 1 && a.rows != 1);
}

HPI_INLINE bool hpi_system_fits(hpi_matrix a, hpi_matrix b, const char *misfit)
{
    return hpi_holds(a.columns == a.rows && (uint64_t)a.rows <= HP_MAX_SOLVED_ROWS && b.rows == a.rows &&
                         (uint64_t)b.columns < 1 << 30,
                     misfit);
}

#define HPI_T float
#define HPI_LEAST_NORMAL FLT_MIN
#define HPI_TYPED(name) HPI_OVERLOAD(name, f)
#include <hipar/algorithms/solvers_for_type.h>
#define HPI_T double
#define HPI_LEAST_NORMAL DBL_MIN
#define HPI_TYPED(name) HPI_OVERLOAD(name, d)
#include <hipar/algorithms/solvers_for_type.h> /* NOLINT(readability-duplicate-include) */

#endif
