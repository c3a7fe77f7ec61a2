/* Collectives on a CPU. C has no templates and an operator may be a macro, so each is a statement expression. */
#ifndef HIPAR_CPU_COLLECTIVES_H
#define HIPAR_CPU_COLLECTIVES_H
#pragma GCC system_header

/* The elements of a private variable or an array, and how many there is room for. */
static const struct {
    int hpi_room;
    char hpi_slot[1];
} hpi_no_private HPI_UNUSED = {INT_MAX, {0}};

#define HPI_IS_PRIVATE(values) (__builtin_classify_type(values) == HPI_STRUCT_CLASS)
#define HPI_AS_PRIVATE(values) __builtin_choose_expr(HPI_IS_PRIVATE(values), values, hpi_no_private)
#define HPI_CELLS(values) __builtin_choose_expr(HPI_IS_PRIVATE(values), HPI_AS_PRIVATE(values).hpi_slot, values)
#define HPI_ELEMENT_OF(values) HPI_TYPE_OF(*HPI_CELLS(values))

/* In blocks, as a GPU's group takes it, so that small terms add up before they meet the running total. */
#define HPI_SCAN(g, inclusive, op, values, box, identity) \
    __extension__({ \
        const int hpi_asked = HPI_OF(g, box).count; \
        int hpi_left = hpi_holds(hpi_asked <= HPI_AS_PRIVATE(values).hpi_room, HPI_SCAN_TOO_LONG) ? hpi_asked : 0; \
        HPI_ELEMENT_OF(values) *hpi_next = HPI_CELLS(values), hpi_none = identity, hpi_running = hpi_none; \
        while (hpi_left > 0) { \
            const int hpi_count = hp_min(hpi_left, HPI_MOST_STRANDS); \
            HPI_TYPE_OF(hpi_none) hpi_before = hpi_running, hpi_within = hpi_none; \
            for (int hpi_i = 0; hpi_i < hpi_count; ++hpi_i) { \
                const HPI_TYPE_OF(hpi_none) hpi_earlier = hpi_running; \
                hpi_within = op(hpi_within, hpi_next[hpi_i]); \
                hpi_running = op(hpi_before, hpi_within); \
                hpi_next[hpi_i] = inclusive ? hpi_running : hpi_earlier; \
            } \
            hpi_next += hpi_count; \
            hpi_left -= hpi_count; \
        } \
        hpi_running; \
    })

HPI_INLINE int hpi_item_within(int64_t item, int room, const char *no_item)
{
    return hpi_is_among(item, room, no_item) ? (int)item : 0;
}

#define HPI_BROADCAST(g, name, item, no_item) HPI_OF(g, (name).hpi_slot[hpi_item_within(item, HPI_ROOM(name), no_item)])

#define HPI_ANY_OF(form, g, i, box, condition) \
    __extension__({ \
        int hpi_found = 0; \
        HPI_FOR_EACH(g, 1, i, box) hpi_found |= (bool)(condition); \
        (bool)hpi_found; \
    })

#endif
