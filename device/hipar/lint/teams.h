/* Teams, as markers for the lint. */
#ifndef HIPAR_LINT_TEAMS_H
#define HIPAR_LINT_TEAMS_H

/* clang-format off */
#define HPI_FOR_TEAMS(g, wait, own, width, i, n) \
    HPI_MARK(teams, "hp_for_teams", g, (+(n), (HPI_DEMAND(HPI_IS_TEAM_WIDTH(width), HPI_BAD_TEAM_WIDTH), 1)), int i = 0) \
    HPI_DECLARING(team, hp_team own = {0})
#define HPI_BALLOT(team, i, condition) HPI_MARK_VOTE("hp_ballot", uint64_t, team, i, (1), condition)
#define HPI_SHUFFLE(team, to, from, i, source) \
    ((void)HPI_MARK_VOTE("hp_shuffle", int, team, i, (1), hp_mine(to) = (from)[source]))
/* clang-format on */

#endif
