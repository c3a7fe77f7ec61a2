/* What would crash or hang another device. */
#include "case.h"

CASE(null_pointer, HP_RANGE(i))
{
    const int *source = FAULTY && i == 6 ? NULL : in;
    /* Report: out of bounds: item 6 reads through a null pointer */
    out[i] = source[i];
}

CASE(index_from_garbage, HP_RANGE(i))
{
    /* Report: out of bounds: item 1 writes element 50000000 of 'out', which has 256 */
    out[FAULTY && i == 1 ? 50000000 : i] = 1;
}

CASE(index_far_from_everything, HP_RANGE(i))
{
    /* Report: out of bounds: item 1 writes memory that is no argument's, at 0x*; the pointer is the host's, or the
     * index is far out of range */
    out[FAULTY && i == 1 ? INT64_C(1) << 50 : i] = 1;
}

CASE(unsigned_length_that_wraps, ONE_GROUP)
{
    hp_once(g)
        /* Report: out of bounds: item 0 of group 0 writes element 256 of 'out', which has 256 */
        memset(out, 1, (size_t)in[4] - (FAULTY ? 8 : 0));
}

CASE(division_by_zero, HP_RANGE(i))
{
    /* Report: item 0 divides an integer by zero */
    out[i] = 1000 / (in[i] + !FAULTY);
}

CASE(division_that_overflows, HP_RANGE(i))
{
    if (i == 1)
        /* Report: item 1 divides the most negative integer by -1 */
        out[i] = (INT_MIN + !FAULTY + in[0]) / -in[i];
}

CASE(past_an_items_own_array, HP_RANGE(i))
{
    int counts[4] = {0};
    /* Report: out of bounds: item 255 takes element 100000 of an array of type 'int*4]' */
    counts[FAULTY && i == 255 ? 100000 : i % 4] = 1;
    out[i] = counts[0];
}

CASE(just_past_an_items_own_array, HP_RANGE(i))
{
    int64_t counts[4] = {0};
    /* Report: out of bounds: item 255 takes element 7 of an array of type * */
    counts[FAULTY && i == 255 ? 7 : i % 4] = 1;
    out[i] = (int)counts[0];
}

HP_FUNCTION void copy_ints(int *to, const int *from, int count)
{
    for (int k = 0; k < count; k++)
        /* Report: out of bounds: item 3 writes past the end of an array of its own */
        to[k] = from[k];
}

CASE(own_array_overrun_through_a_pointer, HP_RANGE(i))
{
    int window[4];
    copy_ints(window, in, FAULTY && i == 3 ? 256 : 4);
    out[i] = window[i % 4];
}

CASE(own_array_overrun_by_a_copy, HP_RANGE(i))
{
    int window[4];
    /* Report: out of bounds: item 3 writes past the end of an array of its own */
    memcpy(window, in, (FAULTY && i == 3 ? 256 : 4) * sizeof *in);
    out[i] = window[i % 4];
}

CASE(another_items_variable, ONE_GROUP)
{
    hp_local const int *shared;
    hp_local int cell;
    hp_once(g) {
        const int own = in[5];
        cell = own;
        shared = FAULTY ? &own : &cell;
    }
    hp_for_each(g, i, 2)
        /* Report: out of bounds: item 1 of group 0 reads another item's own variable; what items share is hp_local */
        out[i] = *shared;
}

/* Report: thread * of group 0 has more variables than the 512 KiB that a GPU gives a thread */
CASE(too_many_variables, ONE_GROUP)
{
    hp_once(g) {
        int table[FAULTY ? 200000 : 2000];
        table[in[9]] = 1;
        out[0] = table[9];
    }
}

CASE(item_waits_for_an_item, ONE_GROUP)
{
    hp_for_each(g, i, 2) {
        if (i == 1)
            hp_atomic_store(&out[0], 1);
        /* Report: endless wait: item 0 of group 0 reads element 0 of 'out' again and again; * */
        while (FAULTY && hp_atomic_load(&out[in[0]]) == 0)
            continue;
    }
}

CASE(lock_that_is_never_freed, HP_RANGE(i))
{
    /* Report: endless wait: item * reads element 0 of 'out' again and again; * */
    while (hp_atomic_compare_exchange(&out[0], 0, 1) != 0 && FAULTY)
        continue;
}

CASE(group_waits_for_a_group, HP_GROUP(g, 8), HP_COVERS(128))
{
    hp_local int arrived;
    hp_once(g)
        hp_atomic_add(&out[0], 1);
    do {
        hp_once(g)
            /* Report: endless wait: item 0 of group ? reads element 0 of 'out' again and again; * */
            arrived = hp_atomic_load(&out[0]);
    } while (hp_uniform(g, arrived) < 1 + FAULTY);
}

/* The twin does much at one address, and is not taken for a wait. */
CASE(counter_that_stops_short, ONE_GROUP)
{
    hp_once(g)
        /* Report: endless wait: item 0 of group 0 reads element 0 of 'out' again and again; * */
        while (hp_atomic_add(&out[0], !FAULTY) < 2200000)
            continue;
}

CASE(failed_assertion, HP_RANGE(i))
{
    /* Fault: assertion failed: in\[i] < 256 - FAULTY (failed_assertion_faulty, item 255) */
    if (hp_assert(in[i] < 256 - FAULTY))
        out[i] = in[i];
}
