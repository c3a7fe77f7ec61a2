/* Teams, narrower and wider than a wave. */
#include "case.h"

CASE(items_of_a_team, ONE_GROUP)
{
    hp_for_teams(g, team, 8, row, 32)
        hp_for_items(team, it)
            /* Report: race: item ? of team 5 of group 0 writes element 40 of 'out', and item ? of team 5 of group 0
             * writes it at @ */
            out[8 * row + (FAULTY && row == 5 && it.x == 1 ? 0 : it.x)] = row;
}

CASE(two_teams, ONE_GROUP)
{
    hp_for_teams(g, team, 16, row, 2)
        hp_once(team)
            /* Report: race: item 0 of team ? of group 0 writes element 0 of 'out', and item 0 of team ? of group 0
             * writes it at @ */
            out[FAULTY ? 0 : row] = 1;
}

CASE(two_teams_on_the_same_threads, ONE_GROUP)
{
    hp_for_teams(g, team, 32, row, 8)
        hp_once(team)
            /* Report: race: item 0 of team 4 of group 0 writes element 0 of 'out', and item 0 of team 0 of group 0
             * writes it at @ */
            out[FAULTY && row == 4 ? 0 : row] = 1;
}

CASE(teams_share_local_scratch, ONE_GROUP)
{
    hp_local int scratch[4][32];
    hp_for_teams(g, team, 32, row, 4) {
        hp_for_items(team, it)
            /* Report: race: item * of team ? of group 0 writes element * of local 'scratch', and item * of team ? of
             * group 0 writes it at @ */
            scratch[FAULTY ? 0 : row][it.x] = in[32 * row + it.x];
        if (!FAULTY)
            hp_for_items(team, it)
                out[32 * row + it.x] = scratch[row][31 - it.x];
    }
}

CASE(nowait_in_a_wide_team, ONE_GROUP)
{
    hp_local int cells[64];
    hp_for_teams(g, team, 64, row, 1) {
        hp_for_items_nowait(team, it)
            cells[it.x] = in[it.x]; /* other */
        hp_for_items(team, it)
            /* Report: race: item * of team 0 of group 0 reads element * of local 'cells', and item * of team 0 of
             * group 0 writes it at @; no barrier stands between them* */
            out[it.x] = cells[FAULTY ? it.x ^ 32 : it.x];
    }
}

CASE(teams_with_nowait, ONE_GROUP)
{
    hp_local int sums[8];
#if FAULTY
    hp_for_teams_nowait(g, team, 16, row, 8)
#else
    hp_for_teams(g, team, 16, row, 8)
#endif
    {
        hp_once(team)
            sums[row] = in[row]; /* other */
    }
    hp_once(g)
        /* Report: race: item 0 of group 0 reads element 1 of local 'sums', and item 0 of team 1 of group 0 writes it
         * at @; no barrier stands between them* */
        out[0] = sums[1];
}

CASE(row_past_the_last, ONE_GROUP)
{
    hp_for_teams(g, team, 16, row, 16 + FAULTY) {
        int sum = 0;
        hp_reduce(team, hp_sum, sum)
            hp_for_each(team, i, 16)
                /* Report: out of bounds: item * of team 16 of group 0 reads element 2?? of 'in', which has 256 */
                hp_part(sum) += in[16 * row + i];
        hp_once(team)
            out[row] = sum;
    }
}

CASE(shuffle_of_an_unwritten_value, ONE_GROUP)
{
    hp_for_teams(g, team, 8, row, 1) {
        hp_private(team, int, own);
        hp_private(team, int, next);
        hp_for_each(team, i, 8 - FAULTY)
            hp_mine(own) = in[i];
        /* Report: unwritten memory: item 7 of team 0 of group 0 reads private 'own', which this item has not
         * written */
        hp_shuffle(team, next, own, i, i + 1);
        hp_for_items(team, it)
            out[it.x] = hp_mine(next);
    }
}

CASE(ballot_that_some_items_skip, ONE_GROUP)
{
    hp_for_teams(g, team, 16, row, 1) {
        int wanted = !FAULTY;
#if FAULTY
        hp_once(team)
            wanted = 1;
#endif
        if (wanted) {
            /* Report: only some items reach this phase: thread 0 of group 0 does, but thread 1 of group 0 * */
            const uint64_t odd = hp_ballot(team, i, in[i] % 2);
            hp_once(team)
                out[0] = (int)odd;
        }
    }
}

CASE(group_phase_in_a_team, ONE_GROUP)
{
    hp_for_teams(g, team, 16, row, 8)
#if FAULTY
        /* Report: thread * of team ? of group 0 reaches this phase inside a phase; move it between phases */
        hp_once(g)
#else
        hp_once(team)
#endif
            out[row] = 1;
}
