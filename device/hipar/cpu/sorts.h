/* Sorting and binning on a CPU. Since no two pairs that differ are equal in their order, any sort gives the same. */
#ifndef HIPAR_CPU_SORTS_H
#define HIPAR_CPU_SORTS_H
#pragma GCC system_header

/* Shell's sort. */
#define HPI_SORT(form, g, pairs, keys, values, box) \
    __extension__({ \
        const int hpi_asked = HPI_OF(g, box).count, \
                  hpi_room = hp_min(HPI_AS_PRIVATE(keys).hpi_room, HPI_AS_PRIVATE(values).hpi_room); \
        const int hpi_n = hpi_holds(hpi_asked <= hpi_room, HPI_SORT_TOO_LONG) ? hpi_asked : 0; \
        HPI_ELEMENT_OF(keys) *const hpi_keys = HPI_CELLS(keys); \
        HPI_ELEMENT_OF(values) *const hpi_values = HPI_CELLS(values); \
        for (int hpi_gap = hpi_n / 3 | 1; hpi_gap; hpi_gap = hpi_gap > 1 ? hpi_gap / 3 | 1 : 0) \
            for (int hpi_i = hpi_gap; hpi_i < hpi_n; ++hpi_i) { \
                const HPI_ELEMENT_OF(keys) hpi_key = hpi_keys[hpi_i]; \
                const HPI_ELEMENT_OF(values) hpi_value = hpi_values[hpi_i]; \
                int hpi_j = hpi_i; \
                for (; hpi_j >= hpi_gap && HPI_SORTS_BEFORE(pairs, hpi_key, hpi_value, hpi_keys[hpi_j - hpi_gap], \
                                                            hpi_values[hpi_j - hpi_gap]); \
                     hpi_j -= hpi_gap) \
                    hpi_keys[hpi_j] = hpi_keys[hpi_j - hpi_gap], hpi_values[hpi_j] = hpi_values[hpi_j - hpi_gap]; \
                hpi_keys[hpi_j] = hpi_key, hpi_values[hpi_j] = hpi_value; \
            } \
    })

/* Turns each bin into a place. */
HPI_INLINE void hpi_place_in_bins(uint16_t *places, int count, int *starts)
{
    int next[HP_GROUP_BINS] = {0};
    for (int i = 0; i < count; ++i)
        ++next[places[i]];
    starts[0] = 0;
    for (int bin = 0; bin < HP_GROUP_BINS; ++bin) {
        starts[bin + 1] = starts[bin] + next[bin];
        next[bin] = starts[bin];
    }
    for (int i = 0; i < count; ++i)
        places[i] = (uint16_t)next[places[i]]++;
}

#define HPI_PRIVATE_ORDER(g, name, i, range, limit, bin, starts, no_bin) \
    struct { \
        static_assert((limit) < HPI_MOST_ORDERED, HPI_BAD_ORDER); \
        uint16_t hpi_places[(limit) + 1]; \
    } name; \
    const hpi_box hpi_range_of_##name = HPI_OF(g, range); \
    __extension__({ \
        uint64_t hpi_all = 0; \
        for (int i = 0; i < hpi_range_of_##name.count; ++i) { \
            const __auto_type hpi_bin = (bin) | 0; \
            name.hpi_places[i] = (uint8_t)hpi_bin; \
            hpi_all |= (uint64_t)hpi_bin; \
        } \
        hpi_holds(hpi_all < HP_GROUP_BINS, no_bin); \
        hpi_place_in_bins(name.hpi_places, hpi_range_of_##name.count, starts); \
    })

#define HPI_FOR_ORDER(g, name, i, place) \
    HPI_FOR_EACH(g, 1, i, hpi_range_of_##name) HPI_WITH(int, place, name.hpi_places[i])

#endif
