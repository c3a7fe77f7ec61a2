/* Reads of memory that nothing has written. */
#include "case.h"

typedef struct padded {
    char tag;
    int value;
} padded;

CASE(buffer_never_written, HP_RANGE(i))
{
    if (!FAULTY || i != 40)
        fresh[i] = in[i];
    /* Report: unwritten memory: item 40 reads element 40 of 'fresh', which nothing has written */
    out[i] = fresh[i];
}

CASE(sum_into_a_new_buffer, HP_RANGE(i))
{
    if (!FAULTY || i != 40)
        fresh[i] = 0;
    /* Report: unwritten memory: item 40 reads element 40 of 'fresh', which nothing has written */
    fresh[i] += in[i];
    out[i] = fresh[i];
}

CASE(counter_never_cleared, ONE_GROUP)
{
    if (!FAULTY)
        hp_once(g)
            fresh[5] = 0;
    hp_for_items(g, it)
        /* Report: unwritten memory: item * of group 0 reads element 5 of 'fresh', which nothing has written */
        hp_atomic_add(&fresh[5], 1);
    hp_once(g)
        out[0] = fresh[5];
}

CASE(local_halo_not_loaded, ONE_GROUP)
{
    hp_local int cells[129];
    hp_for_each(g, i, 129 - FAULTY)
        cells[i] = in[i];
    hp_for_items(g, it)
        /* Report: unwritten memory: item 127 of group 0 reads element 128 of local 'cells', which nothing has
         * written */
        out[it.x] = cells[it.x + 1] * cells[it.x];
}

CASE(local_bins_not_cleared, ONE_GROUP)
{
    hp_local int bins[16];
    hp_for_each(g, i, 16 - FAULTY)
        bins[i] = 0;
    hp_for_each(g, i, 256)
        /* Report: unwritten memory: item * of group 0 reads element 15 of local 'bins', which nothing has written */
        hp_atomic_add(&bins[in[i] % 16], 1, HP_SCOPE_GROUP);
    hp_for_each(g, i, 16)
        out[i] = bins[i];
}

CASE(local_left_by_another_group, TWO_GROUPS)
{
    hp_local int scale;
    if (!FAULTY || hp_group_id(g, 0) == 0)
        hp_once(g)
            scale = 3;
    hp_once(g)
        /* Report: unwritten memory: item 0 of group 1 reads element 0 of local 'scale', which nothing has written */
        out[hp_group_id(g, 0)] = scale;
}

HP_FUNCTION void add_carried(hp_group g, int *out, bool first_call)
{
    hp_local int carried;
    if (!FAULTY || first_call)
        hp_once(g)
            carried = 7;
    hp_once(g)
        /* Report: unwritten memory: item 0 of group 0 reads element 0 of local 'carried', which nothing has written */
        *out += carried;
}

CASE(local_left_by_an_earlier_call, ONE_GROUP)
{
    for (int call = 0; call < 2; call++)
        add_carried(g, out, call == 0);
}

CASE(private_of_an_item_that_skipped, ONE_GROUP)
{
    hp_private(g, int, kept, 256);
    hp_for_each(g, i, 256)
        if (!FAULTY || i != 200)
            hp_mine(kept) = in[i];
    hp_for_each(g, i, 256)
        /* Report: unwritten memory: item 200 of group 0 reads private 'kept', which this item has not written */
        out[i] = hp_mine(kept);
}

CASE(private_left_by_an_earlier_round, ONE_GROUP)
{
    for (int round = 0; round < 2; round++) {
        hp_private(g, int, sum);
        if (!FAULTY || round == 0)
            hp_for_items(g, it)
                hp_mine(sum) = it.x;
        hp_for_items(g, it)
            /* Report: unwritten memory: item * of group 0 reads private 'sum', which this item has not written */
            out[it.x] += hp_mine(sum);
    }
}

/* The twin copies structs whose padding nothing wrote. */
CASE(field_of_a_local_struct, ONE_GROUP)
{
    hp_local padded first[4], second[4];
    hp_for_each(g, i, 4) {
        first[i].tag = 'a';
        if (!FAULTY || i != 2)
            first[i].value = in[i];
    }
    hp_for_each(g, i, 4)
        second[i] = first[i];
    hp_for_each(g, i, 4)
        /* Report: unwritten memory: item 2 of group 0 reads element * of local 'first', which nothing has written */
        out[i] = first[i].value + second[i].tag;
}

/* The twin's value is the pattern that fills new memory. */
CASE(uniform_before_its_write, ONE_GROUP)
{
    hp_local int flag;
    if (!FAULTY)
        hp_once(g)
            flag = (int)0xFBFBFBFB;
    /* Report: unwritten memory: thread * of group 0 reads element 0 of local 'flag', which nothing has written */
    const int seen = hp_uniform(g, flag);
    hp_once(g)
        out[0] = seen;
}
