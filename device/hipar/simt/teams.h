/* Teams, where an item is a thread: aligned runs of lanes in one wave. Threads past the last whole team idle. */
#ifndef HIPAR_SIMT_TEAMS_H
#define HIPAR_SIMT_TEAMS_H

template <class Group, bool Wait, int Width>
struct hpi_teams_phase : hpi_phase_end<Group, Wait> {
    static_assert(HPI_IS_TEAM_WIDTH(Width), HPI_BAD_TEAM_WIDTH);
    unsigned lanes, teams, own, count;
    unsigned done = 0; /* the same for all threads, since NVIDIA's code for a loop that is not is slower throughout */

    HPI_METHOD hpi_teams_phase(const Group &group, int n, const char *where)
        : hpi_phase_end<Group, Wait>(group, n, where), lanes(hp_min(Width, hpi_wave_width())),
          teams(group.hpi_threads / lanes), own(group.hpi_self.index / lanes), count(n)
    {
    }

    HPI_METHOD unsigned index() const
    {
        return done + own;
    }

    HPI_METHOD bool inside() const
    {
        return own < teams && index() < count;
    }

    HPI_METHOD hpi_group<Width, 1, 1, true> enter() const
    {
        const hpi_wave &outer = this->g.hpi_lanes;
        const int rank = (int)(this->g.hpi_self.index % lanes);
        const hpi_wave wave =
            hpi_wave_of(lanes == (unsigned)hpi_wave_width() ? 0 : outer.first + outer.rank - rank, (int)lanes, rank);
        HPI_NOTE(team, index(), wave.mask);
        return {hpi_team_place(Width, (int)index(), (int)count), {rank, 0, 0, rank}, (int)lanes, wave};
    }
};

#define HPI_FOR_TEAMS(g, wait, team, width, number, n) \
    for (hpi_teams_phase<HPI_TYPE_OF(g), wait, width> hpi_phase(g, HPI_TEAM_BOX(g, width, n).count, HPI_SITE); \
         hpi_phase.done < hpi_phase.count; hpi_phase.done += hpi_phase.teams) \
        if (!hpi_phase.inside()) { \
        } else \
            HPI_WITH(const auto team = hpi_phase.enter()) HPI_WITH(const int number = (int)hpi_phase.index())

template <class Group, class Condition>
HPI_INLINE uint64_t hpi_ballot(const Group &team, Condition condition, const char *site)
{
    static_assert(Group::hpi_is_team, "hp_ballot takes a team");
    uint64_t bits = 0;
    for (hpi_items_phase<Group, true> phase(team, site); phase.more(); phase.next()) {
        const uint64_t lanes = hpi_wave_ballot(team.hpi_lanes.mask, condition(phase, phase.enter().index), site);
        bits |= lanes >> team.hpi_lanes.first << (phase.slot * team.hpi_threads);
    }
    return bits;
}

#define HPI_BALLOT(team, i, condition) hpi_ballot(team, HPI_OF_ITEM(bool, i, condition), HPI_SITE)

template <class Group, class Type, int ToCapacity, int FromCapacity, class Source>
HPI_INLINE void hpi_shuffle(const Group &team, hpi_private<Group, Type, ToCapacity> &to,
                            const hpi_private<Group, Type, FromCapacity> &from, Source source, const char *site)
{
    static_assert(Group::hpi_is_team, "hp_shuffle takes a team");
    if (!hpi_holds(to.room(team) >= Group::hpi_items && from.room(team) >= Group::hpi_items, HPI_SHUFFLE_TOO_WIDE))
        return;
    const int slots = Group::hpi_items / team.hpi_threads;
    Type got[Group::hpi_items / Group::hpi_fewest_threads];
    for (hpi_items_phase<Group, true> phase(team, site); phase.more(); phase.next()) {
        const unsigned wanted = source(phase, phase.enter().index) % Group::hpi_items;
        for (int slot = 0; slot < slots; ++slot) {
            const Type value = hpi_from_lane(team.hpi_lanes, from.slot[slot], (int)(wanted % team.hpi_threads), site);
            if (slot == 0 || (int)(wanted / team.hpi_threads) == slot)
                got[phase.slot] = value;
        }
    }
    for (int slot = 0; slot < slots; ++slot)
        to.slot[slot] = got[slot];
}

#define HPI_SHUFFLE(team, to, from, i, source) hpi_shuffle(team, to, from, HPI_OF_ITEM(unsigned, i, source), HPI_SITE)

#endif
