/* Races between items and between groups, and phases that needed their barrier. */
#include "case.h"

CASE(sum_into_one_cell, ONE_GROUP)
{
    hp_for_items(g, it)
#if FAULTY
        /* Report: race: item * of group 0 reads element 0 of 'out', and item * of group 0 writes it at @ */
        out[0] += in[it.x];
#else
        hp_atomic_add(&out[0], in[it.x]);
#endif
}

CASE(shift_in_place, ONE_GROUP)
{
    hp_local int cells[128], shifted[128];
    hp_for_items(g, it)
        cells[it.x] = in[it.x];
    hp_for_each(g, i, 127)
        /* Report: race: item * of group 0 * element * of local 'cells', and item * of group 0 * it at @ */
        (FAULTY ? cells : shifted)[i] = cells[i + 1];
    hp_for_each(g, i, 127)
        out[i] = (FAULTY ? cells : shifted)[i];
}

CASE(two_items_of_one_thread, ONE_GROUP)
{
    hp_for_each(g, i, 256) {
        if (i == 3)
            out[0] = 1; /* other */
        if (i == 131)
            /* Report: race: item 131 of group 0 reads element 0 of 'out', and item 3 of group 0 writes it at @ */
            out[1] = out[FAULTY ? 0 : 2];
    }
}

CASE(group_of_one_item, HP_GROUP(g, 1), HP_COVERS(256))
{
    hp_for_each(g, i, 4)
        /* Report: race: item 1 of group 0 reads element 1 of 'out', and item 0 of group 0 writes it at @ */
        out[i + FAULTY] = out[i] + 1;
}

CASE(cells_of_a_box, ONE_GROUP)
{
    hp_for_each_2d(g, x, y, 16, 2)
        /* Report: race: item 16 of group 0 writes element 15 of 'out', and item 15 of group 0 writes it at @ */
        out[y * (16 - FAULTY) + x] = in[x];
}

CASE(equal_values_still_race, ONE_GROUP)
{
    hp_for_items(g, it)
#if FAULTY
        /* Report: race: item * of group 0 writes element 9 of 'out', and item * of group 0 writes it at @ */
        out[9] = 1;
#else
        hp_atomic_store(&out[9], 1);
#endif
}

CASE(one_byte_of_a_word, ONE_GROUP)
{
    hp_for_each(g, i, 8) {
        if (i < 4)
            ((char *)out)[i] = (char)i; /* other */
        else if (i == 7)
            /* Report: race: item 7 of group 0 reads element 0 of 'out', and item 0 of group 0 writes it at @ */
            out[2] = out[1 - FAULTY];
    }
}

CASE(plain_read_beside_atomics, ONE_GROUP)
{
    hp_for_items(g, it) {
        if (it.x < 8)
            hp_atomic_add(&out[0], 1); /* other */
        if (FAULTY && it.x == 100)
            /* Report: race: item 100 of group 0 reads element 0 of 'out', and item ? of group 0 atomically writes it
             * at @ */
            out[1] = out[0];
    }
}

CASE(elements_of_a_range, HP_RANGE(i))
{
    /* Report: race: item * writes element 3 of 'out', and item * writes it at @ */
    out[FAULTY && i == 200 ? 3 : i] = in[i];
}

CASE(groups_stride_the_whole_array, TWO_GROUPS)
{
    const int stride = FAULTY ? 128 : 256;
    hp_for_items(g, it)
        for (int64_t i = hp_group_first(g, 0) + it.x; i < 256; i += stride)
            /* Report: race: item * of group ? reads element * of 'out', and item * of group ? writes it at @ */
            out[i] += in[i];
}

CASE(every_group_writes_the_total, TWO_GROUPS)
{
    hp_once(g)
        /* Report: race: item 0 of group ? writes element 0 of 'out', and item 0 of group ? writes it at @ */
        out[FAULTY ? 0 : hp_group_id(g, 0)] = 1;
}

CASE(barrier_does_not_hold_other_groups, TWO_GROUPS)
{
    const int64_t own = hp_group_id(g, 0);
    for (int step = 0; step < 2; step++)
        hp_once(g)
            /* Report: race: item 0 of group ? * element ? of 'out', and item 0 of group ? * it at @ */
            out[own] = step ? out[FAULTY ? 1 - own : own] + 1 : 1;
}

CASE(group_scope_atomic_between_groups, TWO_GROUPS)
{
    hp_once(g)
        /* Report: race: item 0 of group ? atomically writes element 0 of 'out', and item 0 of group ? atomically
         * writes it at @; HP_SCOPE_GROUP does not hold between groups */
        hp_atomic_add(&out[0], 1, FAULTY ? HP_SCOPE_GROUP : HP_SCOPE_DEVICE);
}

CASE(last_group_reads_without_order, TWO_GROUPS)
{
    hp_once(g) {
        const int64_t own = hp_group_id(g, 0);
        out[1 + own] = 5; /* other */
        if (hp_atomic_add(&out[0], 1, FAULTY ? HP_RELAXED : HP_ACQ_REL) == 1)
            /* Report: race: item 0 of group ? reads element ? of 'out', and item 0 of group ? writes it at @ */
            out[3] = out[2 - own];
    }
}

CASE(store_at_group_scope, ONE_GROUP)
{
#if FAULTY
    /* Report: race: thread * of group 0 writes element 0 of 'out', and thread * of group 0 writes it at @ */
    out[0] = 1;
#else
    hp_once(g)
        out[0] = 1;
#endif
}

CASE(nowait_before_a_read, ONE_GROUP)
{
    hp_local int cells[128];
    hp_for_items_nowait(g, it)
        cells[it.x] = in[it.x]; /* other */
    hp_for_items(g, it)
        /* Report: race: item * of group 0 reads element * of local 'cells', and item * of group 0 writes it at @; no
         * barrier stands between them, as after a _nowait phase or HP_NOWAIT */
        out[it.x] = cells[FAULTY ? 127 - it.x : it.x];
}

CASE(nowait_before_an_overwrite, ONE_GROUP)
{
    hp_local int scale;
    for (int round = 0; round < 2; round++) {
        hp_once(g)
            /* Report: race: item 0 of group 0 writes element 0 of local 'scale', and item * of group 0 reads it at
             * @; no barrier stands between them* */
            scale = round + 1;
#if FAULTY
        hp_for_items_nowait(g, it)
#else
        hp_for_items(g, it)
#endif
            out[it.x] += scale; /* other */
    }
}

CASE(nowait_inside_one_wave, HP_GROUP(g, 16), HP_COVERS(256))
{
#if FAULTY
    hp_for_items_nowait(g, it)
#else
    hp_for_items(g, it)
#endif
        fresh[it.x] = it.x; /* other */
    hp_for_items(g, it)
        /* Report: race: item * of group 0 reads element * of 'fresh', and item * of group 0 writes it at @; no barrier
         * stands between them* */
        out[it.x] = fresh[15 - it.x];
}

CASE(spans_that_overlap, ONE_GROUP)
{
    hp_for_spans(g, row, k, 4, row * 10, row * 10 + 10 + FAULTY)
        /* Report: race: item * of group 0 writes element ?0 of 'out', and item * of group 0 writes it at @ */
        out[k] = row;
}

CASE(spans_read_what_others_write, ONE_GROUP)
{
    hp_for_spans(g, row, k, 4, row * 10, row * 10 + 10) {
        fresh[k] = row; /* other */
        if (FAULTY && k == 39)
            /* Report: race: item 39 of group 0 reads element 20 of 'fresh', and item 20 of group 0 writes it at @ */
            out[k] = fresh[20];
    }
    hp_for_each(g, i, 40)
        out[i] = fresh[39 - i];
}
