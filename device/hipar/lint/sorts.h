/* Sorting and binning, as markers for the lint. */
#ifndef HIPAR_LINT_SORTS_H
#define HIPAR_LINT_SORTS_H

/* clang-format off */
#define HPI_SORT(form, g, pairs, keys, values, box) \
    (hpi_lint_collective(form, g, keys, 0, HPI_1ST box, sizeof HPI_SORT_KEY(+*(keys)) + sizeof HPI_SORT_KEY(+*(values))), \
     hpi_lint_collective(form, g, values, 0, 0))
#define HPI_FOR_EACH_BINNED(g, i, place, box, limit, bin, starts, no_bin) \
    HPI_MARK(spans, "hp_for_each_binned", g, \
             ((HPI_MARK_VOTE("hp_for_each_binned", int, g, i, box, (bin) | 0), \
               hpi_lint_collective("hp_for_each_binned", g, starts, 0, 0), HPI_1ST box)), int i = 0, place = 0)
/* clang-format on */

#endif
