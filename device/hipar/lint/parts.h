/* Reductions and their parts, as markers for the lint. */
#ifndef HIPAR_LINT_PARTS_H
#define HIPAR_LINT_PARTS_H

/* clang-format off */
/* As on a CPU, hpi_part_ joined to the variable gives the part's type. */
#define HPI_REDUCE(g, op, variable, identity) \
    for (hpi_lint_reduce("hp_reduce", g, variable, HPI_QUOTE(variable), \
                         HPI_OPERATOR(op, HPI_TYPE_OF(variable), identity)); hpi_going;) \
    HPI_DECLARING(carrier, HPI_TYPE_OF(variable) *HPI_JOIN(hpi_part_, variable))
#define HPI_PART(variable) HPI_PART_AT(HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable))
#define HPI_PART_AT(part, text) (*(__typeof__(part))hpi_lint_part(text, &part))
/* clang-format on */

#endif
