/* Folding one value from each thread of a group or team, in a fixed order: shuffles in a wave, then local memory. */
#ifndef HIPAR_SIMT_FOLDS_H
#define HIPAR_SIMT_FOLDS_H

/* Shared by every collective of a kernel with this type, so each ends its use with a barrier. */
template <class Type, int Count>
HPI_INLINE Type *hpi_scratch()
{
    HPI_LOCAL_STORAGE Type hpi_cells[Count];
    return hpi_cells;
}

template <class Type, class Group>
HPI_INLINE Type *hpi_wave_cells(const Group &)
{
    return hpi_scratch<Type, ((Group::hpi_items ? Group::hpi_items : (int)HPI_MAX_GROUP) + HPI_MIN_WAVE - 1) /
                                 HPI_MIN_WAVE>();
}

template <class Type>
HPI_INLINE Type hpi_from_lane(const hpi_wave &wave, const Type &value, int rank, const char *site)
{
    unsigned words[(sizeof(Type) + 3) / 4] = {};
    HPI_COPY_BYTES(words, &value, sizeof(Type));
    HPI_UNROLL
    for (unsigned &word : words)
        word = hpi_wave_shuffle(wave.mask, word, wave.first + rank, site);
    Type result;
    HPI_COPY_BYTES(&result, words, sizeof(Type));
    return result;
}

/* How many of the lanes in `lanes` lie below this one. */
HPI_INLINE int hpi_lanes_below(const hpi_wave &wave, uint64_t lanes)
{
    return hp_bit_count(lanes & wave.mask & ((1ull << (wave.first + wave.rank)) - 1));
}

/* The wave's first lane gets the result. No lane past `width`, a power of two, takes part. */
template <class Type, class Op>
HPI_INLINE Type hpi_wave_reduce(const hpi_wave &wave, int width, Type value, Op op, const char *site)
{
    HPI_UNROLL
    for (int distance = width / 2; distance > 0; distance /= 2) {
        const Type other = hpi_from_lane(wave, value, wave.rank ^ distance, site);
        if (wave.count == width || (wave.rank ^ distance) < wave.count)
            value = op(value, other);
    }
    return value;
}

template <class Group>
HPI_INLINE int hpi_lanes_in_fold(const Group &g)
{
    return Group::hpi_is_team ? g.hpi_threads : hpi_wave_width();
}

template <class Group>
HPI_INLINE int hpi_wave_count(const Group &g)
{
    return (int)((unsigned)(g.hpi_threads + hpi_wave_width() - 1) / hpi_wave_width());
}

template <class Group>
HPI_INLINE int hpi_wave_index(const Group &g)
{
    return (int)((unsigned)g.hpi_self.index / hpi_wave_width());
}

/* Every thread gets the same bits, even from an operator such as hp_min, which is not quite commutative. */
template <class Group, class Type, class Op>
HPI_INLINE Type hpi_reduce_threads(const Group &g, Type value, Op op, const char *site)
{
    value = hpi_wave_reduce(g.hpi_lanes, hpi_lanes_in_fold(g), value, op, site);
    if constexpr (Group::hpi_in_one_wave) {
        return hpi_from_lane(g.hpi_lanes, value, 0, site);
    } else {
        Type *const cells = hpi_wave_cells<Type>(g);
        if (g.hpi_lanes.rank == 0)
            cells[hpi_wave_index(g)] = value;
        hpi_barrier(site);
        Type total = cells[0];
        for (int wave = 1; wave < hpi_wave_count(g); ++wave)
            total = op(total, cells[wave]);
        hpi_barrier(site);
        return total;
    }
}

/* Gives `running` folded with the values of the lower threads, and folds them all into `running`. The caller must
 * reach a barrier before the next collective. */
template <class Group, class Type, class Op>
HPI_INLINE Type hpi_scan_threads(const Group &g, Type value, Type &running, Op op, const char *site)
{
    const hpi_wave &lanes = g.hpi_lanes;
    HPI_UNROLL
    for (int distance = 1; distance < hpi_lanes_in_fold(g); distance *= 2) {
        const Type lower = hpi_from_lane(lanes, value, hp_max(lanes.rank - distance, 0), site);
        if (lanes.rank >= distance)
            value = op(lower, value);
    }
    const Type lower = hpi_from_lane(lanes, value, hp_max(lanes.rank - 1, 0), site);
    Type before = running;
    if constexpr (Group::hpi_in_one_wave) {
        running = op(running, hpi_from_lane(lanes, value, lanes.count - 1, site));
    } else {
        Type *const cells = hpi_wave_cells<Type>(g);
        if (lanes.rank == lanes.count - 1)
            cells[hpi_wave_index(g)] = value;
        hpi_barrier(site);
        for (int wave = 0; wave < hpi_wave_count(g); ++wave) {
            if (wave == hpi_wave_index(g))
                before = running;
            running = op(running, cells[wave]);
        }
    }
    return lanes.rank > 0 ? op(before, lower) : before;
}

#define HPI_OPERATOR(op) \
    [](const auto &hpi_a, const auto &hpi_b) HPI_ALWAYS { return (HPI_TYPE_OF(hpi_a))op(hpi_a, hpi_b); }

#endif
