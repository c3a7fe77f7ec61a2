/* Sorting and binning, as markers for the lint. */
#ifndef HIPAR_LINT_SORTS_H
#define HIPAR_LINT_SORTS_H

/* clang-format off */
#define HPI_SORT(form, g, pairs, keys, values, box) \
    (hpi_lint_collective(form, g, keys, 0, HPI_1ST box, sizeof HPI_SORT_KEY(*(keys)) + sizeof HPI_SORT_KEY(*(values))), \
     hpi_lint_collective(form, g, values, 0, 0))
#define HPI_PRIVATE_ORDER(g, name, i, box, limit, bin, starts, no_bin) \
    HPI_MARK(spans, "hp_private_order", g, box, int i = 0) (void)((bin) | 0); \
    hpi_lint_collective("hp_private_order", g, starts, 0, 0); \
    HPI_UNUSED const int hpi_range_of_##name = 1
#define HPI_FOR_ORDER(g, name, i, place) HPI_MARK(spans, "hp_for_order", g, (hpi_range_of_##name), int i = 0, place = 0)
/* clang-format on */

#endif
