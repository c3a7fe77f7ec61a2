/* hp_printf, as a marker for the lint. */
#ifndef HIPAR_LINT_PRINT_H
#define HIPAR_LINT_PRINT_H

#define HPI_PRINT(...) hpi_lint_print("hp_printf", __VA_ARGS__)

#endif
