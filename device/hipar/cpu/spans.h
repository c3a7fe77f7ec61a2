/* hp_for_spans on a CPU: a loop over the owners, and a long phase for each. */
#ifndef HIPAR_CPU_SPANS_H
#define HIPAR_CPU_SPANS_H
#pragma GCC system_header

#define HPI_FOR_SPANS(g, owner, k, box, first, end) \
    HPI_FOR_EACH(g, 1, owner, box) \
    HPI_WITH(int64_t, hpi_from, (int64_t)(first), hpi_end = (int64_t)(end)) \
    HPI_LONG_WALK(hpi_k, hpi_end > hpi_from ? hpi_end - hpi_from : 0, (unsigned)owner) \
    HPI_WITH(int64_t, k, hpi_from + hpi_k)

#endif
