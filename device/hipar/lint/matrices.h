/* Products and solvers, as markers for the lint. */
#ifndef HIPAR_LINT_MATRICES_H
#define HIPAR_LINT_MATRICES_H

/* clang-format off */
#define HPI_MULTIPLY(g, c, a, b, flags) \
    (HPI_DEMAND(sizeof(*HPI_BASE(c)) == sizeof(HPI_SUM_OF(HPI_TYPE_OF(*HPI_BASE(a)))) && \
                    __builtin_types_compatible_p(HPI_TYPE_OF(*HPI_BASE(a)), HPI_TYPE_OF(*HPI_BASE(b))), HPI_BAD_ELEMENTS), \
     hpi_lint_collective("hp_matrix_multiply", g, hp_array_data(c), hp_array_data(a), 0, flags), \
     hpi_lint_collective("hp_matrix_multiply", g, 0, hp_array_data(b), 0))
#define HPI_SOLVER(form, function, g, a, b, more) \
    (HPI_DEMAND(sizeof(*HPI_BASE(a)) == sizeof(*HPI_BASE(b)), HPI_BAD_ELEMENTS), \
     hpi_lint_collective(form, g, hp_array_data(b), hp_array_data(a), 0), \
     hpi_lint_collective(form, g, HPI_WRITES_OF_##function(more), more, 0), HPI_SOME(0))
#define HPI_WRITES_OF_hpi_lu(pivots) pivots
#define HPI_WRITES_OF_hpi_cholesky(more) 0
#define HPI_WRITES_OF_hpi_solve_lu(more) 0
#define HPI_WRITES_OF_hpi_solve_cholesky(more) 0
#define HPI_WRITES_OF_hpi_solve_triangular(more) 0

#define HPI_PRIVATE_MATRIX(g, T, name, columns, rows, size) \
    hpi_lint_collective("hp_private_matrix", g, 0, 0, 0, size); \
    static_assert((columns) > 0 && (columns) <= 256 && (rows) > 0 && (rows) <= 256, HPI_BAD_MATRIX); \
    HPI_ROLE(private) HPI_SUM_OF(T) name[1]; \
    HPI_UNUSED const hp_shape HPI_SHAPE_BY_NAME(name) = {0}
#define HPI_FOR_MATRIX(g, name, x, y) \
    HPI_MARK(spans, "hp_for_matrix", g, (1), int x = 0, y = 0) \
    for (HPI_TYPE_OF(*name) *hpi_cell_of_##name = name; hpi_going;)
/* clang-format on */

#endif
