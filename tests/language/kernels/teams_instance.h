/* Included once for each width, which is HP_SUFFIX. Each team has a row of its own length, so that the teams of one
 * wave take different paths; one of negative length leaves early. */

HP_FUNCTION uint32_t HP_INSTANCE(weigh_)(hp_team team, const uint32_t *cells, int n)
{
    uint32_t sum = 7;
    hp_reduce(team, hp_sum, sum)
        hp_for_each(team, i, n)
            hp_part(sum) += cells[n - 1 - i] * i;
    return sum;
}

HP_KERNEL(HP_INSTANCE(teams_of_), HP_GROUP(g), HP_IN(int, lengths), HP_INOUT(uint32_t, all_cells),
          HP_INOUT(team_view, views), HP_OUT(uint32_t, echoes), HP_VALUE(int, teams))
{
    const int64_t first = hp_group_id(g, 0) * teams;
    hp_for_teams(g, team, HP_SUFFIX, t, teams) {
        const int64_t row = first + t;
        const int n = lengths[row];
        if (n < 0)
            continue;
        uint32_t *const cells = all_cells + row * TEAM_ROW;
        hp_for_each(team, i, n)
            cells[i] = noise(row + i);
        const uint32_t sum = HP_INSTANCE(weigh_)(team, cells, n);
        const uint32_t scanned = hp_scan_exclusive(team, hp_sum, cells, n);

        hp_private(team, affine, map);
        hp_private(team, affine, shuffled);
        hp_for_items(team, it)
            hp_mine(map) = map_at(row + it.x);
        const affine total = hp_scan_inclusive(team, compose, map, HP_SUFFIX, same_map());
        const affine picked = hp_broadcast(team, map, n % HP_SUFFIX);
        hp_shuffle(team, shuffled, map, i, i * i + n);
        hp_shuffle(team, map, map, i, i - 1);
        const uint64_t ballot = hp_ballot(team, i, noise(row + i) % 3 != 0);
        const bool found = hp_any_of(team, i, n, i == 70);
        const bool below = hp_all_of(team, i, n, i < 9);
        hp_for_items(team, it) {
            const team_view mine = {total, picked,  hp_mine(shuffled),    hp_mine(map), ballot,
                                    sum,   scanned, hp_group_items(team), found,        below};
            views[row * HP_SUFFIX + it.index] = mine;
        }
    }
    hp_for_each(g, t, teams)
        echoes[first + t] = views[(first + teams - t) * HP_SUFFIX - 1].sum;
}

#undef HP_SUFFIX
