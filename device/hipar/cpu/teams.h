/* Teams on a CPU: a loop over small groups. */
#ifndef HIPAR_CPU_TEAMS_H
#define HIPAR_CPU_TEAMS_H
#pragma GCC system_header

HPI_INLINE hp_team hpi_team_of(int width, int index, int count)
{
    const hp_team team = {hpi_team_place(width, index, count), hp_min(width, HPI_STRANDS), (unsigned)index};
    return team;
}

#define HPI_TEAM_WIDTH(width) (HPI_DEMAND(HPI_IS_TEAM_WIDTH(width), HPI_BAD_TEAM_WIDTH), (width))

#define HPI_FOR_TEAMS(g, wait, team, width, number, n) \
    HPI_FOR_EACH(g, wait, number, HPI_TEAM_BOX(g, width, n)) \
    HPI_WITH(hp_team, team, hpi_team_of(HPI_TEAM_WIDTH(width), number, hpi_phase.box.count))

#define HPI_BALLOT(team, i, condition) \
    __extension__({ \
        uint64_t hpi_bits = 0; \
        HPI_FOR_EACH(team, 1, i, hpi_items_of(team)) hpi_bits |= (uint64_t)(bool)(condition) << i; \
        hpi_bits; \
    })

#define HPI_SHUFFLE(team, to, from, i, source) \
    __extension__({ \
        const int hpi_width = hp_group_items(team); \
        HPI_ELEMENT_OF(to) hpi_got[64]; \
        if (hpi_holds(HPI_ROOM(to) >= hpi_width && HPI_ROOM(from) >= hpi_width, HPI_SHUFFLE_TOO_WIDE)) { \
            HPI_FOR_EACH(team, 1, i, hpi_items_of(team)) \
            hpi_got[i] = (from).hpi_slot[(unsigned)(source) % (unsigned)hpi_width]; \
            __builtin_memcpy((to).hpi_slot, hpi_got, (size_t)hpi_width * sizeof *hpi_got); \
        } \
    })

#endif
