/* Sorting and binning, where an item is a thread. */
#ifndef HIPAR_SIMT_SORTS_H
#define HIPAR_SIMT_SORTS_H

/* Batcher's bitonic network, in the form whose every exchange puts the lower key first. So elements past the end, which
 * would be the highest, never move, and need not exist. */
template <bool Pairs, class Group, class Key, class Value>
HPI_INLINE void hpi_sort(const Group &g, Key *keys, Value *values, int count, const char *site)
{
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &count, sizeof count, site);
    for (unsigned run = 1; run < (unsigned)count; run *= 2)
        for (unsigned distance = run; distance; distance /= 2) {
            for (unsigned pair = g.hpi_self.index;; pair += g.hpi_threads) {
                const unsigned low = pair + (pair & (0 - distance)),
                               high = low ^ (distance == run ? 2 * run - 1 : distance);
                if (low >= (unsigned)count)
                    break;
                if (high >= (unsigned)count ||
                    !HPI_SORTS_BEFORE(Pairs, keys[high], values[high], keys[low], values[low]))
                    continue;
                const Key key = keys[low];
                const Value value = values[low];
                keys[low] = keys[high], values[low] = values[high];
                keys[high] = key, values[high] = value;
            }
            hpi_sync(g, site);
        }
}

/* In one wave, each item counts those that come before it, and then fetches the one whose count is its own number. */
template <bool Pairs, int Slots, class Group, class Key, class Value>
HPI_INLINE void hpi_sort_by_shuffles(const Group &g, Key *keys, Value *values, int count, const char *site)
{
    Key old_keys[Slots];
    Value old_values[Slots];
    int ranks[Slots] = {};
    HPI_UNROLL
    for (int slot = 0; slot < Slots; ++slot) {
        const bool inside = slot * g.hpi_threads + g.hpi_self.index < count;
        old_keys[slot] = inside ? keys[slot] : Key(), old_values[slot] = inside ? values[slot] : Value();
    }
    HPI_UNROLL
    for (int round = 0; round < 2 * Slots; ++round)
        for (int from = round % Slots, lane = 0; lane < hp_min(g.hpi_threads, count - from * g.hpi_threads); ++lane) {
            const Key key = hpi_from_lane(g.hpi_lanes, old_keys[from], lane, site);
            Value value;
            if constexpr (Pairs)
                value = hpi_from_lane(g.hpi_lanes, old_values[from], lane, site);
            else
                value = key;
            const int rank = round < Slots ? 0 : hpi_from_lane(g.hpi_lanes, ranks[from], lane, site);
            HPI_UNROLL
            for (int slot = 0; slot < Slots; ++slot) {
                const int item = slot * g.hpi_threads + g.hpi_self.index;
                if (round < Slots)
                    ranks[slot] += from * g.hpi_threads + lane < item
                                       ? !HPI_SORTS_BEFORE(Pairs, old_keys[slot], old_values[slot], key, value)
                                       : HPI_SORTS_BEFORE(Pairs, key, value, old_keys[slot], old_values[slot]);
                else if (rank == item)
                    keys[slot] = key, values[slot] = value;
            }
        }
}

template <bool Pairs, class Group, class Key, class Value, int Capacity>
HPI_INLINE void hpi_sort(const Group &g, hpi_private<Group, Key, Capacity> &keys,
                         hpi_private<Group, Value, Capacity> &values, int count, const char *site)
{
    constexpr int slots = hpi_private<Group, Key, Capacity>::slots < hpi_private<Group, Value, Capacity>::slots
                              ? hpi_private<Group, Key, Capacity>::slots
                              : hpi_private<Group, Value, Capacity>::slots;
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &count, sizeof count, site);
    count = hpi_holds(count <= hp_min(keys.room(g), values.room(g)), HPI_SORT_TOO_LONG) ? count : 0;
    if constexpr (Group::hpi_is_team) {
        hpi_sort_by_shuffles<Pairs, slots>(g, keys.slot, values.slot, count, site);
    } else {
        constexpr int room = Capacity ? Capacity : Group::hpi_items ? Group::hpi_items : (int)HPI_MAX_GROUP;
        HPI_LOCAL_STORAGE Key staged_keys[room];
        HPI_LOCAL_STORAGE Value staged[Pairs ? room : 1];
        Value *const staged_values = Pairs ? staged : (Value *)staged_keys;
        HPI_UNROLL
        for (int slot = 0, i = g.hpi_self.index; slot < slots; ++slot, i += g.hpi_threads)
            if (i < count)
                staged_keys[i] = keys.slot[slot], staged_values[i] = values.slot[slot];
        hpi_barrier(site);
        hpi_sort<Pairs>(g, staged_keys, staged_values, count, site);
        HPI_UNROLL
        for (int slot = 0, i = g.hpi_self.index; slot < slots; ++slot, i += g.hpi_threads)
            if (i < count)
                keys.slot[slot] = staged_keys[i], values.slot[slot] = staged_values[i];
    }
    hpi_sync(g, site);
}

#define HPI_SORT(form, g, pairs, keys, values, box) hpi_sort<pairs>(g, keys, values, (box).count, HPI_SITE)

/* The lanes whose `bin` is this one's. */
HPI_INLINE uint64_t hpi_wave_match(uint64_t mask, unsigned bin, const char *site)
{
    uint64_t others = 0;
    HPI_UNROLL
    for (unsigned bit = 1; bit < HP_GROUP_BINS; bit *= 2)
        others |= hpi_wave_unlike(mask, bin, bit, site);
    return ~others & mask;
}

/* Each wave takes a run of the indices, a round at a time, and keeps its own count for each bin. The lanes that share a
 * bin find each other by a ballot for each bit. Then the counts become first places, by bin and within that by wave.
 * Invariant: an index's rank counts the lower indices of its bin and its wave. Those past the end count in the last
 * bin, after all others. */
template <class Group, int Limit>
struct hpi_binning {
    static_assert(!Group::hpi_is_team && Group::hpi_items > 0 && Group::hpi_items % 64 == 0 && Limit < HPI_MOST_ORDERED,
                  HPI_BAD_ORDER);
    static constexpr int rounds = (Limit + Group::hpi_items - 1) / Group::hpi_items;
    unsigned ranks[rounds]; /* with the bin above the low 16 bits; at last, the places */
    int first, count;
    uint16_t *counts;

    template <class Bin>
    HPI_METHOD hpi_binning(const Group &g, hpi_box box, const Bin &bin_of, int *starts, const char *no_bin,
                           const char *site)
        : first(hpi_wave_index(g) * rounds * hpi_wave_width() + g.hpi_lanes.rank), count(box.count)
    {
        uint16_t *const all = hpi_scratch<uint16_t, Group::hpi_items / HPI_MIN_WAVE * HP_GROUP_BINS>();
        counts = all + hpi_wave_index(g) * HP_GROUP_BINS;
        HPI_UNROLL
        for (int done = 0; done < HP_GROUP_BINS; done += hpi_wave_width())
            counts[done + g.hpi_lanes.rank] = 0;
        find_bins(g, bin_of, no_bin, site);
        HPI_UNROLL
        for (int r = 0; r < rounds; ++r)
            ranks[r] = ranks[r] << 16 | rank_in_wave(g.hpi_lanes, ranks[r], site);
        hpi_barrier(site);
        find_places(g, all, starts, site);
        HPI_UNROLL
        for (int r = 0; r < rounds; ++r)
            ranks[r] = counts[ranks[r] >> 16] + (ranks[r] & 0xffff);
        hpi_whole_wave_barrier(g.hpi_lanes.mask, site);
    }

    template <class Bin>
    HPI_METHOD void find_bins(const Group &g, const Bin &bin_of, const char *no_bin, const char *site)
    {
        const hpi_phase_end<Group, false> phase(g, count, site);
        uint64_t bits = 0;
        HPI_UNROLL
        for (int r = 0, i = first; r < rounds; ++r, i += hpi_wave_width()) {
            HPI_NOTE(item, i);
            const uint64_t bin = is_inside(i) ? bin_of(i) : HP_GROUP_BINS - 1;
            bits |= bin;
            ranks[r] = (unsigned)bin % HP_GROUP_BINS;
        }
        hpi_holds(bits < HP_GROUP_BINS, no_bin);
    }

    HPI_METHOD bool is_inside(int i) const
    {
        return count == rounds * Group::hpi_items || i < count;
    }

    HPI_METHOD unsigned rank_in_wave(const hpi_wave &wave, unsigned bin, const char *site) const
    {
        const uint64_t peers = hpi_wave_match(wave.mask, bin, site);
        hpi_whole_wave_barrier(wave.mask, site);
        const unsigned rank = counts[bin] + hpi_lanes_below(wave, peers);
        hpi_whole_wave_barrier(wave.mask, site);
        if (!(peers & wave.mask & ~1ull << wave.rank))
            counts[bin] = (uint16_t)(rank + 1);
        return rank;
    }

    HPI_METHOD void find_places(const Group &g, uint16_t *all, int *starts, const char *site) const
    {
        int running = 0;
        HPI_UNROLL
        for (int bin = g.hpi_self.index, done = 0; done < HP_GROUP_BINS;
             done += Group::hpi_items, bin += Group::hpi_items) {
            int total = 0;
            HPI_UNROLL
            for (int wave = 0; wave < hpi_wave_count(g); ++wave)
                total += bin < HP_GROUP_BINS ? all[wave * HP_GROUP_BINS + bin] : 0;
            int place = hpi_scan_threads(g, total, running, HPI_OPERATOR(hp_sum), site);
            if (bin < HP_GROUP_BINS) {
                starts[bin] = place;
                HPI_UNROLL
                for (int wave = 0; wave < hpi_wave_count(g); ++wave) {
                    const int own = all[wave * HP_GROUP_BINS + bin];
                    all[wave * HP_GROUP_BINS + bin] = (uint16_t)place;
                    place += own;
                }
            }
            if (bin == 0)
                starts[HP_GROUP_BINS] = count;
            hpi_barrier(site);
        }
    }

    HPI_METHOD int enter(int round) const
    {
        HPI_NOTE(item, first + round * hpi_wave_width());
        return first + round * hpi_wave_width();
    }
};

/* clang-format off */
#define HPI_PRIVATE_ORDER(g, name, i, box, limit, bin, starts, no_bin) \
    const hpi_binning<HPI_TYPE_OF(g), limit> name( \
        g, box, [&]([[maybe_unused]] const int i) HPI_ALWAYS { return (uint64_t)((bin) | 0); }, starts, no_bin, HPI_SITE)
#define HPI_FOR_ORDER(g, name, i, place) \
    HPI_WITH(const hpi_phase_end<HPI_TYPE_OF(g), true> hpi_phase(g, (name).count, HPI_SITE)) \
    HPI_UNROLL for (int hpi_round = 0; hpi_round != (name).rounds; ++hpi_round) \
    if (!(name).is_inside((name).first + hpi_round * hpi_wave_width())) {} else \
    HPI_WITH(const int i = (name).enter(hpi_round), place = (int)(name).ranks[hpi_round])
/* clang-format on */

#endif
