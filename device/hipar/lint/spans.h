/* hp_for_spans, as a marker for the lint. */
#ifndef HIPAR_LINT_SPANS_H
#define HIPAR_LINT_SPANS_H

/* clang-format off */
#define HPI_FOR_SPANS(g, owner, k, box, first, end) \
    HPI_MARK(spans, "hp_for_spans", g, box, int owner = 0) \
    HPI_DECLARING(index, int64_t hpi_span_first = (int64_t)+(first), hpi_span_end = (int64_t)+(end), k = 0)
/* clang-format on */

#endif
