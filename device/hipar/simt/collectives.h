/* Scans, broadcast and votes, where an item is a thread. */
#ifndef HIPAR_SIMT_COLLECTIVES_H
#define HIPAR_SIMT_COLLECTIVES_H

template <class Type>
HPI_METHOD Type hpi_element_of(Type *);
template <class Group, class Type, int Capacity>
HPI_METHOD Type hpi_element_of(const hpi_private<Group, Type, Capacity> &);
#define HPI_ELEMENT_OF(values) HPI_TYPE_OF(hpi_element_of(values))

/* Scans one item of each thread; `value`, the identity, stands in for a cell past the end. */
template <bool Inclusive, class Group, class Type, class Op>
HPI_INLINE void hpi_scan_round(const Group &g, bool inside, Type *cell, Type &running, Type value, Op op,
                               const char *site)
{
    if (inside)
        value = *cell;
    const Type before = hpi_scan_threads(g, value, running, op, site);
    if (inside)
        *cell = Inclusive ? op(before, value) : before;
    hpi_sync(g, site);
}

template <bool Inclusive, class Group, class Type, class Op>
HPI_INLINE Type hpi_scan(const Group &g, Type *values, int count, hpi_plain_t<Type> identity, Op op, const char *site)
{
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &values, sizeof values, site);
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &count, sizeof count, site);
    Type running = identity;
    unsigned first = 0;
    do {
        const unsigned i = first + g.hpi_self.index;
        hpi_scan_round<Inclusive>(g, i < (unsigned)count, values + i, running, identity, op, site);
    } while ((first += g.hpi_threads) < (unsigned)count);
    return running;
}

template <bool Inclusive, class Group, class Type, int Capacity, class Op>
HPI_INLINE Type hpi_scan(const Group &g, hpi_private<Group, Type, Capacity> &values, int count,
                         hpi_plain_t<Type> identity, Op op, const char *site)
{
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &count, sizeof count, site);
    hpi_holds(count <= values.room(g), HPI_SCAN_TOO_LONG);
    Type running = identity;
    HPI_UNROLL
    for (int slot = 0; slot < hpi_private<Group, Type, Capacity>::slots; ++slot) {
        const int first = slot * g.hpi_threads;
        if (slot == 0 || first < count)
            hpi_scan_round<Inclusive>(g, first + g.hpi_self.index < count, values.slot + slot, running, identity, op,
                                      site);
    }
    return running;
}

#define HPI_SCAN(g, inclusive, op, values, box, identity) \
    hpi_scan<inclusive>(g, values, (box).count, identity, HPI_OPERATOR(op), HPI_SITE)

/* `part` gives what is sent of a slot. On a GPU every lane offers its own, written or not. */
template <int Slots, class Group, class Part>
HPI_INLINE auto hpi_from_item(const Group &g, const Part &part, unsigned item, const char *site)
{
    const int owner = (int)(item % g.hpi_threads);
    HPI_TYPE_OF(part(0)) value = {};
    HPI_UNROLL
    for (int slot = 0; slot < Slots; ++slot)
        if (HPI_CHECKS ? g.hpi_self.index + slot * g.hpi_threads == (int)item
                       : item >= (unsigned)(slot * g.hpi_threads))
            value = part(slot);
    if constexpr (Group::hpi_in_one_wave) {
        return hpi_from_lane(g.hpi_lanes, value, owner, site);
    } else {
        auto *const cell = hpi_scratch<decltype(value), 1>();
        if (g.hpi_self.index == owner)
            *cell = value;
        hpi_barrier(site);
        value = *cell;
        hpi_barrier(site);
        return value;
    }
}

template <class Group, class Type, int Slots>
HPI_INLINE Type hpi_send(const Group &g, const Type (&slots)[Slots], unsigned item, const char *site)
{
    return hpi_from_item<Slots>(
        g, [&](int slot) HPI_ALWAYS { return slots[slot]; }, item, site);
}

/* Of an array, only the element that is then chosen travels. */
template <class Group, class Type, int Slots, int Length>
struct hpi_sent_array {
    const Group &g;
    const Type (&slots)[Slots][Length];
    unsigned item;
    const char *site;

    HPI_METHOD Type operator[](int64_t i) const
    {
        HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &i, sizeof i, site);
        return hpi_from_item<Slots>(
            g, [&](int slot) HPI_ALWAYS { return slots[slot][i]; }, item, site);
    }
};

template <class Group, class Type, int Slots, int Length>
HPI_INLINE hpi_sent_array<Group, Type, Slots, Length> hpi_send(const Group &g, const Type (&slots)[Slots][Length],
                                                               unsigned item, const char *site)
{
    return {g, slots, item, site};
}

template <class Group, class Type, int Capacity, class Item>
HPI_INLINE auto hpi_broadcast(const Group &g, const hpi_private<Group, Type, Capacity> &values,
                              const hpi_private_life<Group> &life, Item asked, const char *no_item, const char *site)
{
    const int64_t item = (int64_t)asked;
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &item, sizeof item, site);
    const bool exists = (uint64_t)item < (uint64_t)values.room_in(g);
    life.strayed |= !exists;
    return hpi_send(g, values.slot, HPI_CHECKS && !hpi_holds(exists, no_item) ? 0 : (unsigned)item, site);
}

#define HPI_BROADCAST(g, name, item, no_item) hpi_broadcast(g, name, HPI_LIFE_OF(name), item, no_item, HPI_SITE)

/* An expression in an item's index, which may use hp_mine(). */
#define HPI_OF_ITEM(T, i, expression) \
    [&]([[maybe_unused]] const auto &hpi_phase, [[maybe_unused]] const int i) HPI_ALWAYS { return (T)(expression); }

template <class Group, class Condition>
HPI_INLINE bool hpi_any_of(const Group &g, hpi_box box, Condition condition, const char *site)
{
    bool found = false;
    HPI_LOOP_AT(g, Group::hpi_in_one_wave, 1, box, site)
    found |= condition(hpi_phase, hpi_phase.enter());
    if constexpr (Group::hpi_in_one_wave)
        return hpi_wave_ballot(g.hpi_lanes.mask, found, site) != 0;
    else
        return hpi_reduce_threads(g, (int)found, HPI_OPERATOR(hp_any), site);
}

#define HPI_ANY_OF(form, g, i, box, condition) hpi_any_of(g, box, HPI_OF_ITEM(bool, i, condition), HPI_SITE)

#endif
