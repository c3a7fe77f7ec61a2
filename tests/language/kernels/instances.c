/* What is built once for each width or type: teams and atomics. */
#include <hipar/kernel.h>

#include "atomics.h"
#include "teams.h"

/* NOLINTBEGIN(readability-duplicate-include) */
#define HP_SUFFIX 1
#include "teams_instance.h"
#define HP_SUFFIX 2
#include "teams_instance.h"
#define HP_SUFFIX 4
#include "teams_instance.h"
#define HP_SUFFIX 8
#include "teams_instance.h"
#define HP_SUFFIX 16
#include "teams_instance.h"
#define HP_SUFFIX 32
#include "teams_instance.h"
#define HP_SUFFIX 64
#include "teams_instance.h"

/* A macro, since the order and scope must be constants. */
#define CONTEND(cells, old, tag, scope) \
    (old)[TICKET] = hp_atomic_add((cells) + TICKET, 1, HP_RELAXED | (scope)); \
    (old)[SWAP] = hp_atomic_exchange((cells) + SWAP, tag, HP_ACQ_REL | (scope)); \
    (old)[CLAIM] = hp_atomic_compare_exchange((cells) + CLAIM, 0, tag, HP_SEQ_CST | (scope)); \
    (old)[LOADED] = hp_atomic_load((cells) + LOADED, HP_ACQUIRE | (scope)); \
    hp_atomic_add((cells) + SUM, addends[i], HP_RELEASE | (scope)); \
    hp_atomic_min((cells) + LOW, values[i], HP_ACQUIRE | (scope)); \
    hp_atomic_max((cells) + HIGH, values[i], scope); \
    hp_atomic_store((cells) + STORED, tag, HP_RELEASE | (scope)); \
    BITS(hp_atomic_and((cells) + ALL_BITS, ~addends[i], scope)); \
    BITS(hp_atomic_or((cells) + ANY_BITS, addends[i], scope)); \
    BITS(hp_atomic_xor((cells) + ODD_BITS, values[i], scope))

#define BITS(step) step
#define T int32_t
#define HP_SUFFIX i32
#include "atomics_instance.h"
#define T uint32_t
#define HP_SUFFIX u32
#include "atomics_instance.h"
#define T int64_t
#define HP_SUFFIX i64
#include "atomics_instance.h"
#define T unsigned long long
#define HP_SUFFIX u64
#include "atomics_instance.h"

#undef BITS
#define BITS(step) (void)0
#define T float
#define HP_SUFFIX f32
#include "atomics_instance.h"
#define T double
#define HP_SUFFIX f64
#include "atomics_instance.h"
/* NOLINTEND(readability-duplicate-include) */

HP_KERNEL(keep_multiples_of_three, HP_GROUP(g, 128), HP_OUT(int, kept), HP_OUT(int, count))
{
    hp_local uint64_t ballots[2];
    hp_for_teams(g, team, 64, t, 2) {
        const uint64_t ballot = hp_ballot(team, i, (64 * t + i) % 3 == 0);
        hp_once(team)
            ballots[t] = ballot;
    }
    hp_for_teams_nowait(g, team, 64, t, 2)
    {
        const uint64_t ballot = hp_uniform(team, ballots[t]);
        hp_for_items(team, it) {
            const int before = (t ? hp_bit_count(ballots[0]) : 0) + hp_bit_count(ballot & ((1ull << it.x) - 1));
            if (ballot >> it.x & 1)
                kept[before] = 64 * t + it.x;
        }
    }
    hp_once(g)
        *count = hp_bit_count(ballots[0]) + hp_bit_count(ballots[1]);
}

/* The group's sum of the teams' sums, over private values of more logical items than a team has. */
HP_KERNEL(sum_squares_by_teams, HP_GROUP(g, 72), HP_OUT(int, out), HP_VALUE(int, teams))
{
    int total = 0;
    hp_reduce(g, hp_sum, total)
        hp_for_teams(g, team, 16, t, teams) {
            hp_private(team, int, square, 40);
            hp_for_each_2d(team, x, y, 8, 5)
                hp_mine(square) = (8 * y + x) * (8 * y + x) + t;
            const int sum = hp_scan_exclusive(team, hp_sum, square, 40);
            const int all_but_last = hp_broadcast(team, square, 39);
            hp_once(team) {
                out[1 + t] = sum - all_but_last;
                hp_part(total) += sum;
            }
        }
    hp_once(g)
        out[0] = total;
}

HP_KERNEL(fill_bins, HP_RANGE(i), HP_INOUT(double, bins))
{
    hp_atomic_add(&bins[i % 16], 1.0);
}

HP_KERNEL(swap_if_same_bits, HP_RANGE(i), HP_INOUT(float, cells), HP_IN(float, expected))
{
    hp_atomic_compare_exchange(&cells[i], expected[i], 1.0f);
}

/* The group that finishes last sums what all have published. */
HP_KERNEL(sum_when_last, HP_GROUP(g, 96), HP_INOUT(uint32_t, parts), HP_INOUT(int, finished), HP_OUT(uint32_t, total))
{
    hp_local int before;
    hp_for_items(g, it)
        hp_atomic_add(&parts[hp_group_id(g, 0)], noise(hp_group_first(g, 0) + it.x));
    hp_once(g)
        before = hp_atomic_add(finished, 1, HP_ACQ_REL | HP_SCOPE_DEVICE);
    if (hp_uniform(g, before) != hp_group_count(g, 0) - 1)
        return;
    uint32_t sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_each_64(g, i, hp_group_count(g, 0))
            hp_part(sum) += hp_atomic_load(&parts[i]);
    hp_once(g)
        *total = sum;
}
