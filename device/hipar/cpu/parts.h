/* The parts of a reduction on a CPU: a cell for each strand, and how hp_part() finds them.
 *
 * hpi_part_NAME points to the cells of a name. For an array's element that declares an array, of which only the type
 * is used; its cells are on the chain `hpi_links`, under the element's text, where the compiler finds them. */
#ifndef HIPAR_CPU_PARTS_H
#define HIPAR_CPU_PARTS_H
#pragma GCC system_header

typedef struct hpi_link {
    const struct hpi_link *outer;
    const char *text;
    void *cells;
} hpi_link;

static const hpi_link *const hpi_links HPI_UNUSED = NULL;

HPI_INLINE void *hpi_cells_of(const hpi_link *link, const char *text)
{
    HPI_UNROLL
    for (int i = 0; i < 16; ++i)
        link = __builtin_strcmp(link->text, text) ? link->outer : link;
    while (__builtin_strcmp(link->text, text))
        link = link->outer;
    return link->cells;
}

#define HPI_IS_ELEMENT(text) ((text)[sizeof(text) - 2] == ']')
#define HPI_PART(variable) HPI_PART_AT(HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable))
#define HPI_PART_AT(part, text) \
    (HPI_IS_ELEMENT(text) ? (__typeof__(part))hpi_cells_of(hpi_links, text) \
                          : part)[(hpi_start & (HPI_STRANDS_OF(*part) - 1)) + hpi_strand]

#define HPI_REDUCE(g, op, variable, identity) \
    HPI_REDUCE_INTO(g, op, variable, HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable), identity)
#define HPI_REDUCE_INTO(g, op, variable, part, text, identity) \
    HPI_WITH(int, hpi_spread, (g).hpi_strands) \
    for (HPI_TYPE_OF(variable) hpi_cells[HPI_STRANDS_OF(variable)], *part, *hpi_due = __extension__({ \
             HPI_RESET_CELLS(hpi_cells, hpi_spread, identity) \
             HPI_IS_ELEMENT(text) ? hpi_cells : (part = hpi_cells); \
         }); \
         hpi_due; hpi_due = __extension__({ \
                      HPI_FOLD_CELLS(hpi_cells, hpi_spread, op, variable) \
                      NULL; \
                  })) \
        for (const hpi_link hpi_longer = {hpi_links, text, HPI_IS_ELEMENT(text) ? hpi_cells : NULL}, \
                            *hpi_links = &hpi_longer; \
             hpi_links; hpi_links = NULL)

#endif
