/* An operator, as a marker for the lint. */
#ifndef HIPAR_LINT_FOLDS_H
#define HIPAR_LINT_FOLDS_H

/* clang-format off */
#define HPI_OPERATOR(op, T, identity) \
    hpi_lint_operator(#op, (identity), ({ HPI_ROLE(operand) T hpi_a = {0}, hpi_b = {0}; op(hpi_a, hpi_b); }))
/* clang-format on */

#endif
