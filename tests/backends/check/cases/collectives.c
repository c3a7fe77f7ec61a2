/* Barriers and collectives that only some items reach, or whose arguments differ. The lint refuses many of these, so
 * they stand for a build without it. */
#include "case.h"

/* Rule 2 is broken, so that group scope has a value that differs between threads. */
#if FAULTY
#define DIVERGE(variable) \
    hp_once(g) \
    variable += 1
#else
#define DIVERGE(variable) (void)0
#endif

CASE(phase_that_one_thread_enters, ONE_GROUP)
{
    int wanted = 0;
    DIVERGE(wanted);
    if (wanted)
        /* Report: only some items reach this phase: thread 0 of group 0 does, but thread * of group 0 has finished;
         * group scope must take one path for all of them */
        hp_for_items(g, it)
            out[it.x] = 1;
}

CASE(phases_in_two_branches, ONE_GROUP)
{
    int side = 0;
    DIVERGE(side);
    if (!side)
        /* Report: only some items reach this phase: thread * of group 0 does, but thread 0 of group 0 is at the phase
         * at @; * */
        hp_for_items(g, it)
            out[it.x] = 1;
    else
        hp_for_items(g, it) /* other */
            out[it.x] = 2;
}

CASE(return_from_a_phase, ONE_GROUP)
{
    hp_for_items(g, it) {
        if (it.x >= 100)
#if FAULTY
            return;
#else
            continue;
#endif
        fresh[it.x] = in[it.x];
    }
    /* Report: only some items reach this phase: thread * of group 0 does, but thread 100 of group 0 has finished; * */
    hp_for_each(g, i, 100)
        out[i] = fresh[99 - i];
}

CASE(bounds_that_differ, ONE_GROUP)
{
    int count = 10;
    DIVERGE(count);
    /* Report: the arguments of this phase differ between thread * of group 0 and thread * of group 0 */
    hp_for_each(g, i, count)
        out[i] = in[i];
}

HP_FUNCTION void clear_first(hp_group g, int *values)
{
    /* Report: item * of group 0 reaches this phase inside a phase; move it between phases */
    hp_once(g)
        values[0] = -1;
}

CASE(phase_inside_a_phase, HP_GROUP(g, 4), HP_COVERS(256))
{
    hp_for_each(g, i, 10) {
        out[i] = in[i];
#if FAULTY
        clear_first(g, out);
#endif
    }
    clear_first(g, out);
}

CASE(scan_inside_a_phase, ONE_GROUP)
{
    hp_for_items(g, it)
        out[it.x] = in[it.x];
#if FAULTY
    hp_once(g)
#endif
        /* Report: item 0 of group 0 reaches this call inside a phase; move it between phases */
        hp_scan_inclusive(g, hp_sum, out, 128);
}

CASE(reduction_that_some_skip, ONE_GROUP)
{
    int rounds = 1, sum = 0;
    DIVERGE(rounds);
    for (int round = 0; round < rounds; round++)
        /* Report: only some items reach this collective: thread 0 of group 0 does, but thread 1 of group 0 has
         * finished; * */
        hp_reduce(g, hp_sum, sum) {
            if (round == 0)
                hp_for_items(g, it)
                    hp_part(sum) += in[it.x];
        }
    if (!FAULTY)
        hp_once(g)
            out[0] = sum;
}

CASE(scan_lengths_that_differ, ONE_GROUP)
{
    int count = 100;
    hp_for_items(g, it)
        out[it.x] = 1;
    DIVERGE(count);
    /* Report: the arguments of this call differ between thread * of group 0 and thread * of group 0 */
    hp_scan_exclusive(g, hp_sum, out, count);
}

CASE(scan_past_its_array, ONE_GROUP)
{
    hp_local int counts[100];
    hp_for_each(g, i, 100)
        counts[i] = in[i];
    /* Report: out of bounds: thread 100 of group 0 reads element 100 of local 'counts', which has 100 */
    const int total = hp_scan_inclusive(g, hp_sum, counts, 100 + FAULTY);
    hp_once(g)
        out[0] = total;
}

CASE(scan_of_unwritten_values, ONE_GROUP)
{
    hp_private(g, int, keep);
    hp_for_items(g, it)
        if (!FAULTY || it.x != 77)
            hp_mine(keep) = it.x % 2;
    /* Report: unwritten memory: thread 77 of group 0 reads private 'keep', which this item has not written */
    hp_scan_exclusive(g, hp_sum, keep, 128);
    hp_for_items(g, it)
        out[it.x] = hp_mine(keep);
}

CASE(scan_straight_after_nowait, ONE_GROUP)
{
    hp_local int counts[128];
#if FAULTY
    hp_for_items_nowait(g, it)
#else
    hp_for_items(g, it)
#endif
        counts[127 - it.x] = in[it.x]; /* other */
    /* Report: race: thread * of group 0 reads element * of local 'counts', and item * of group 0 writes it at @; no
     * barrier stands between them* */
    const int total = hp_scan_inclusive(g, hp_sum, counts, 128);
    hp_once(g)
        out[0] = total;
}

CASE(broadcast_from_items_that_differ, ONE_GROUP)
{
    int source = 5;
    hp_private(g, int, value);
    hp_for_items(g, it)
        hp_mine(value) = in[it.x];
    DIVERGE(source);
    /* Report: the arguments of this call differ between thread * of group 0 and thread * of group 0 */
    const int chosen = hp_broadcast(g, value, source);
    hp_once(g)
        out[0] = chosen;
}

CASE(broadcast_of_an_unwritten_value, ONE_GROUP)
{
    hp_private(g, int, value);
    hp_for_each(g, i, 64)
        hp_mine(value) = in[i];
    /* Report: unwritten memory: thread 64 of group 0 reads private 'value', which this item has not written */
    const int chosen = hp_broadcast(g, value, 63 + FAULTY);
    hp_once(g)
        out[0] = chosen;
}

CASE(vote_past_a_buffer, ONE_GROUP)
{
    /* Report: out of bounds: item 255 of group 0 reads element 256 of 'in', which has 256 */
    const bool sorted = hp_all_of(g, i, 255 + FAULTY, in[i] <= in[i + 1]);
    hp_once(g)
        out[0] = sorted;
}

CASE(read_without_uniform, ONE_GROUP)
{
    hp_local int left;
    hp_once(g)
        left = 2;
#if FAULTY
    while (left > 0) /* other */
#else
    while (hp_uniform(g, left) > 0)
#endif
        hp_once(g) {
            /* Report: race: item 0 of group 0 writes element 0 of local 'left', and thread * of group 0 reads it at
             * @* */
            left--;
            out[0]++;
        }
}
