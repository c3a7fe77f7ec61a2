/* The parts of a reduction on a CPU: a cell for each lane, and how hp_part() finds them.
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

/* A sum that rounds gets as many lanes as a GPU's group has threads, so that it is as accurate. */
/* clang-format off */
#define HPI_LANES_OF(value) \
    _Generic((value), hp_indexed_int: HPI_LANES, hp_indexed_int64: HPI_LANES, hp_indexed_float: HPI_LANES, \
             hp_indexed_double: HPI_LANES, \
             default: __builtin_classify_type(value) < HPI_REAL_CLASS || sizeof(value) > 64 ? HPI_LANES : HPI_MOST_LANES)
/* clang-format on */
enum { HPI_REAL_CLASS = 8, HPI_STRUCT_CLASS = 12 };

#define HPI_LANES_IN_USE(cells, lanes) ((lanes) < HPI_LANES_OF(*(cells)) ? (lanes) : HPI_LANES_OF(*(cells)))
#define HPI_RESET_CELLS(cells, lanes, identity) \
    for (int hpi_i = 0; hpi_i < HPI_LANES_IN_USE(cells, lanes); ++hpi_i) \
        (cells)[hpi_i] = identity;
#define HPI_FOLD_CELLS(cells, lanes, op, total) \
    for (int hpi_half = HPI_LANES_IN_USE(cells, lanes) / 2; hpi_half > 0; hpi_half /= 2) \
        for (int hpi_i = 0; hpi_i < hpi_half; ++hpi_i) \
            (cells)[hpi_i] = op((cells)[hpi_i], (cells)[hpi_i + hpi_half]); \
    total = op(total, (cells)[0]);

#define HPI_IS_ELEMENT(text) ((text)[sizeof(text) - 2] == ']')
#define HPI_PART(variable) HPI_PART_AT(HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable))
#define HPI_PART_AT(part, text) \
    (HPI_IS_ELEMENT(text) ? (__typeof__(part))hpi_cells_of(hpi_links, text) \
                          : part)[(hpi_start & (HPI_LANES_OF(*part) - 1)) + hpi_lane]

#define HPI_REDUCE(g, op, variable, identity) \
    HPI_REDUCE_INTO(g, op, variable, HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable), identity)
#define HPI_REDUCE_INTO(g, op, variable, part, text, identity) \
    HPI_WITH(int, hpi_spread, (g).hpi_lanes) \
    for (HPI_TYPE_OF(variable) hpi_cells[HPI_LANES_OF(variable)], *part, *hpi_due = __extension__({ \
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
