/* Each item keeps five numbers through several phases, and gives them back in reverse. */
#include <hipar/kernel.h>

enum { KEPT = 5 };

#define KEEP_AND_REVERSE(scope, n, first) \
    hp_for_each(scope, i, n) \
        for (int k = 0; k < KEPT; k++) \
            hp_mine_at(kept, k) = in[((first) + i) * KEPT + k]; \
    hp_for_each(scope, i, n) \
        hp_mine_at(kept, i % KEPT) += 1000; \
    hp_for_each(scope, i, n) \
        for (int k = 0; k < KEPT; k++) \
    out[((first) + i) * KEPT + k] = hp_mine_at(kept, KEPT - 1 - k)

HP_KERNEL(keep_by_shape, HP_GROUP(g), HP_OUT(int, out), HP_IN(int, in))
{
    hp_private_array(g, int, kept, KEPT);
    KEEP_AND_REVERSE(g, hp_group_items(g), hp_group_id(g, 0) * hp_group_items(g));
}

HP_KERNEL(keep_by_capacity, HP_GROUP(g, 32), HP_OUT(int, out), HP_IN(int, in), HP_VALUE(int, n))
{
    hp_private_array(g, int, kept, KEPT, 100);
    KEEP_AND_REVERSE(g, n, hp_group_id(g, 0) * n);
}

HP_KERNEL(keep_in_teams, HP_GROUP(g, 32), HP_OUT(int, out), HP_IN(int, in))
{
    hp_for_teams(g, team, 8, index, 3) {
        hp_private_array(team, int, kept, KEPT);
        KEEP_AND_REVERSE(team, 8, 8 * index);
    }
}
