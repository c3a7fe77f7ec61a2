/* Collectives on a CPU. C has no templates and an operator may be a macro, so each is a statement expression. */
#ifndef HIPAR_CPU_COLLECTIVES_H
#define HIPAR_CPU_COLLECTIVES_H
#pragma GCC system_header

#define HPI_PART(array) (array)[hpi_lane]
#define HPI_REDUCE(g, op, variable, identity) HPI_REDUCE_INTO(g, op, variable, HPI_JOIN(hpi_part_, variable), identity)
#define HPI_REDUCE_INTO(g, op, variable, part, identity) \
    HPI_WITH(int, hpi_strip, (g).hpi_lanes) \
    for (HPI_TYPE_OF(variable) part[HPI_LANES], *hpi_due = __extension__({ \
             for (int hpi_i = 0; hpi_i < hpi_strip; ++hpi_i) \
                 part[hpi_i] = identity; \
             part; \
         }); \
         hpi_due; hpi_due = __extension__({ \
                      for (int hpi_half = hpi_strip / 2; hpi_half > 0; hpi_half /= 2) \
                          for (int hpi_i = 0; hpi_i < hpi_half; ++hpi_i) \
                              part[hpi_i] = op(part[hpi_i], part[hpi_i + hpi_half]); \
                      variable = op(variable, part[0]); \
                      NULL; \
                  }))

/* The elements of a private variable or an array, and how many there is room for. */
static const struct {
    int hpi_room;
    char hpi_slot[1];
} hpi_no_private HPI_UNUSED = {INT_MAX, {0}};

enum { HPI_STRUCT_CLASS = 12 };

#define HPI_IS_PRIVATE(values) (__builtin_classify_type(values) == HPI_STRUCT_CLASS)
#define HPI_AS_PRIVATE(values) __builtin_choose_expr(HPI_IS_PRIVATE(values), values, hpi_no_private)
#define HPI_CELLS(values) __builtin_choose_expr(HPI_IS_PRIVATE(values), HPI_AS_PRIVATE(values).hpi_slot, values)
#define HPI_ELEMENT_OF(values) HPI_TYPE_OF(*HPI_CELLS(values))

#define HPI_SCAN(g, inclusive, op, values, count, identity) \
    __extension__({ \
        const int hpi_asked = HPI_OF(g, count); \
        const int hpi_count = \
            hpi_holds(hpi_asked <= HPI_AS_PRIVATE(values).hpi_room, HPI_SCAN_TOO_LONG) ? hpi_asked : 0; \
        HPI_ELEMENT_OF(values) *const hpi_cells = HPI_CELLS(values), hpi_running = identity; \
        for (int hpi_i = 0; hpi_i < hpi_count; ++hpi_i) { \
            const HPI_TYPE_OF(hpi_running) hpi_earlier = hpi_running; \
            hpi_running = op(hpi_earlier, hpi_cells[hpi_i]); \
            hpi_cells[hpi_i] = inclusive ? hpi_running : hpi_earlier; \
        } \
        hpi_running; \
    })

HPI_INLINE int hpi_item_within(int64_t item, int room, const char *no_item)
{
    return hpi_holds(item >= 0 && item < room, no_item) ? (int)item : 0;
}

#define HPI_BROADCAST(g, name, item, no_item) HPI_OF(g, (name).hpi_slot[hpi_item_within(item, HPI_ROOM(name), no_item)])

#define HPI_ANY_OF(g, i, box, condition) \
    __extension__({ \
        int hpi_found = 0; \
        HPI_FOR_EACH(g, 1, i, box) hpi_found |= (bool)(condition); \
        (bool)hpi_found; \
    })

#define HPI_FOR_SPANS(g, owner, k, box, first, end) \
    HPI_FOR_EACH(g, 1, owner, box) \
    HPI_WITH(int64_t, hpi_from, (int64_t)(first), hpi_end = (int64_t)(end)) \
    HPI_FOR_EACH_64(g, 1, hpi_k, hpi_end > hpi_from ? hpi_end - hpi_from : 0) HPI_WITH(int64_t, k, hpi_from + hpi_k)

#endif
