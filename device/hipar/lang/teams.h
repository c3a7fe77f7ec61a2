/* Teams: small groups inside a group, whose barriers and collectives use no local memory. */
#ifndef HIPAR_LANG_TEAMS_H
#define HIPAR_LANG_TEAMS_H

#include <hipar/lang/collectives.h>

/** A phase of `g` whose items are teams. For each int `index` from 0 to n - 1, the statement runs as the group scope
 *  of `team`, which has `width` items: a constant power of two up to 64, whatever the device's wave width. Phases,
 *  collectives, tile calls and hp_private take the team. A group of fewer than `width` items is a fault. */
#define hp_for_teams(g, team, width, index, n) HPI_FOR_TEAMS(g, 1, team, width, index, n)
#define hp_for_teams_nowait(g, team, width, index, n) HPI_FOR_TEAMS(g, 0, team, width, index, n)

/** A uint64_t whose bit i says whether `condition`, an expression in the int `i`, holds for the team's item i. */
#define hp_ballot(team, i, condition) HPI_BALLOT(team, i, condition)

/** Each item i of the team gets, in the private `to`, what item `source` has in the private `from`, which may be the
 *  same variable. `source` is an expression in the int `i`, taken modulo the width. */
#define hp_shuffle(team, to, from, i, source) HPI_SHUFFLE(team, to, from, i, source)

#define HPI_TEAM_BOX(g, width, n) \
    HPI_BOX(hpi_holds(hp_group_items(g) >= (width), HPI_SITE ": the group has fewer items than a team") ? (n) : 0, 1, 1)
#define HPI_IS_TEAM_WIDTH(width) ((width) >= 1 && (width) <= 64 && ((width) & ((width)-1)) == 0)
#define HPI_BAD_TEAM_WIDTH "a team's width is a constant power of two, up to 64"
#define HPI_SHUFFLE_TOO_WIDE "a shuffle's private variables must have room for the whole team"

HPI_INLINE hpi_place hpi_team_place(int width, int index, int count)
{
    const hp_point size = {width, 1, 1};
    const hpi_place place = {{index, 0, 0}, {count, 1, 1}, {0, 0, 0}, {(int64_t)count * width, 1, 1},
                             size,          size,          false};
    return place;
}

#endif
