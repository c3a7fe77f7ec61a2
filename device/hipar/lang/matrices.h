/* Products and solvers for small matrices of floats or doubles. Each call is a phase of a group or a team.
 *
 * A matrix is an array whose x counts columns and whose y counts rows, as in C, in local or global memory. Sizes that
 * do not match are a fault, and the call then does nothing. */
#ifndef HIPAR_LANG_MATRICES_H
#define HIPAR_LANG_MATRICES_H

#include <hipar/lang/matrix_flags.h>
#include <hipar/lang/tiles.h>

/** hp_matrix_multiply(g, c, a, b[, flags]) gives c = a b, in the precision of the elements. Sixteen-bit
 *  factors, both of one type, give floats. `c` is an array that
 *  overlaps neither factor, or a private matrix. The flags are HP_ADD, HP_TRANSPOSED_A, HP_TRANSPOSED_B and
 *  HP_NOWAIT. */
#define hp_matrix_multiply(g, c, a, ...) \
    HPI_MULTIPLY(g, c, a, HPI_1ST(__VA_ARGS__), \
                 HPI_FLAGS(HPI_OPTIONAL(0, __VA_ARGS__), HP_ADD | HP_TRANSPOSED_A | HP_TRANSPOSED_B | HP_NOWAIT, -1, \
                           "hp_matrix_multiply takes HP_ADD, HP_TRANSPOSED_A, HP_TRANSPOSED_B and HP_NOWAIT"))

/** hp_private_matrix(g, T, name, columns, rows[, nx, ny]); declares a matrix of zeros, which the items keep in their
 *  registers. It has room for a constant number of columns and rows, of which it may use only nx and ny. A group must
 *  have a fixed shape. T is the type of its factors; if that has sixteen bits, its own elements are floats. */
#define hp_private_matrix(g, T, name, columns, ...) \
    HPI_PRIVATE_MATRIX(g, T, name, columns, HPI_1ST(__VA_ARGS__), \
                       hpi_matrix_size(HPI_2ND(__VA_ARGS__, columns), HPI_3RD(__VA_ARGS__, __VA_ARGS__, __VA_ARGS__), \
                                       columns, HPI_1ST(__VA_ARGS__), \
                                       HPI_SITE ": '" #name "' has no room for that size"))

/** A phase over the elements of a private matrix, in which hp_cell(name) is the one in column `x` and row `y`. It
 *  cannot use hp_mine(). */
#define hp_for_matrix(g, name, x, y) HPI_FOR_MATRIX(g, name, x, y)
#define hp_cell(name) (*hpi_cell_of_##name)

/* ---- Solvers ----
 *
 * `a` is square, with at most HP_MAX_SOLVED_ROWS rows. `b` has as many rows and a column for each right-hand side, or
 * else is one row that stands for one column; the solution replaces it. Each call gives an int: zero, or the first
 * column whose pivot is zero, subnormal or not finite, counted from 1; or -1 after a fault. */
enum { HP_MAX_SOLVED_ROWS = 64 };

/** Replaces `a` with L and U, by partial pivoting. L's diagonal of ones is left out. Row k was swapped with row
 *  pivots[k], counted from 0, for each k in turn; `pivots` points to ints. */
#define hp_matrix_lu(g, a, pivots) HPI_SOLVER("hp_matrix_lu", hpi_lu, g, a, a, pivots)

/** Replaces the lower triangle of `a` with L, where a = L L^T, and never reads the rest. A pivot must be positive too;
 *  one that is not becomes a NaN. */
#define hp_matrix_cholesky(g, a) HPI_SOLVER("hp_matrix_cholesky", hpi_cholesky, g, a, a, 0)

/** Solve a x = b, from what those two left. */
#define hp_matrix_solve_lu(g, a, pivots, b) HPI_SOLVER("hp_matrix_solve_lu", hpi_solve_lu, g, a, b, pivots)
#define hp_matrix_solve_cholesky(g, a, b) HPI_SOLVER("hp_matrix_solve_cholesky", hpi_solve_cholesky, g, a, b, 0)

/** Solves t x = b for a triangle t of `a`. The flags are HP_LOWER or HP_UPPER, HP_UNIT_DIAGONAL and HP_TRANSPOSED_A. */
#define hp_matrix_solve_triangular(g, a, b, flags) \
    HPI_SOLVER( \
        "hp_matrix_solve_triangular", hpi_solve_triangular, g, a, b, \
        HPI_FLAGS(flags, HP_LOWER | HP_UPPER | HP_UNIT_DIAGONAL | HP_TRANSPOSED_A, HP_LOWER | HP_UPPER, \
                  "hp_matrix_solve_triangular takes HP_LOWER or HP_UPPER, HP_UNIT_DIAGONAL and HP_TRANSPOSED_A"))

/* In C, the type in which such factors are summed. */
/* clang-format off */
#define HPI_SUM_OF(T) __typeof__(_Generic(*(T *)0, hp_half: 0.0f, hp_bfloat16: 0.0f, float: 0.0f, double: 0.0, default: *(T *)0))
/* clang-format on */

/* A matrix, as the library sees it. */
typedef struct hpi_matrix {
    char *first;
    int64_t columns, rows, x_bytes, y_bytes;
    int64_t transposed; /* whether its columns lie along the array's rows; wide, so that the struct has no padding */
} hpi_matrix;

HPI_INLINE hpi_matrix hpi_transposed(hpi_matrix m, bool transposes)
{
    const hpi_matrix transposed = {m.first,
                                   transposes ? m.rows : m.columns,
                                   transposes ? m.columns : m.rows,
                                   transposes ? m.y_bytes : m.x_bytes,
                                   transposes ? m.x_bytes : m.y_bytes,
                                   m.transposed ^ transposes};
    return transposed;
}

/* An array of several planes fits nothing. */
HPI_INLINE hpi_matrix hpi_matrix_of(const void *first, hpi_plain_shape shape, int64_t element_bytes)
{
    const hpi_matrix m = {(char *)first, shape.nz == 1 ? shape.nx : -1, shape.ny, element_bytes, shape.row_bytes, 0};
    return m;
}

HPI_INLINE hp_point hpi_matrix_size(int64_t nx, int64_t ny, int columns, int rows, const char *no_room)
{
    const bool fits = hpi_holds(nx >= 0 && nx <= columns && ny >= 0 && ny <= rows, no_room);
    return hpi_point(fits ? nx : 0, fits ? ny : 0, 1);
}

/* Whether there is anything to do. */
HPI_INLINE bool hpi_product_fits(hpi_matrix c, hpi_matrix a, hpi_matrix b, const char *misfit)
{
    const bool apart = a.columns == 0 || c.rows == 0 || c.columns == 0 || (c.first != a.first && c.first != b.first);
    return hpi_holds(a.rows == c.rows && b.columns == c.columns && a.columns == b.rows &&
                         (uint64_t)(c.rows | c.columns | a.columns) < 1 << 30 && (!c.first || apart),
                     misfit) &&
           c.rows > 0 && c.columns > 0;
}

#define HPI_MATRIX(array) hpi_matrix_of(hp_array_data(array), HPI_PLAIN(array), sizeof(*HPI_BASE(array)))
#define HPI_ENTRY_OF(T, m, x, y) (*(T *)((m).first + (y) * (m).y_bytes + (x) * (m).x_bytes))
/* A pointer that tells the type. It compiles only if both have that type, and the second can be written. */
#define HPI_SOLVED_TYPE(a, b) (HPI_BASE(b) + 0 * sizeof(*HPI_BASE(b) = (int)(HPI_BASE(a) - HPI_BASE(b))))
#define HPI_MISFIT \
    HPI_SITE ": hp_matrix_multiply needs a of k by m, b of n by k and c of n by m, as columns by rows, and c apart " \
             "from both"
#define HPI_UNSOLVABLE(form) \
    HPI_SITE ": " form \
             " needs a square matrix of at most 64 rows, and any right-hand side, pivots or triangle to fit it"
#define HPI_BAD_ELEMENTS \
    "the matrices of a call all hold floats, or all hold doubles, and its result is not const; two factors of one " \
    "sixteen-bit type give floats"
#define HPI_BAD_PRIVATE_TYPE "a private matrix is declared with the type that both its factors hold"
#define HPI_BAD_MATRIX "a private matrix has a constant number of columns and of rows, from 1 to 256"

#endif
