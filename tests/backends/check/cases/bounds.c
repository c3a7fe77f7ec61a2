/* Accesses outside an array, and writes to what may only be read. */
#include "case.h"

HP_TABLE int weights[4] = {1, 2, 4, 8};

typedef struct pair {
    int low, high;
} pair;

CASE(write_past_a_buffer, HP_RANGE(i))
{
    /* Report: out of bounds: item 255 writes element 256 of 'out', which has 256 */
    out[i + FAULTY] = in[i];
}

CASE(read_before_a_buffer, TWO_GROUPS)
{
    hp_for_items(g, it) {
        const int64_t i = hp_group_first(g, 0) + it.x;
        if (FAULTY || i > 0)
            /* Report: out of bounds: item 0 of group 0 reads element -1 of 'in', which has 256 */
            out[i] = in[i - 1];
    }
}

CASE(offset_added_to_a_global_index, TWO_GROUPS)
{
    const int64_t first = hp_group_first(g, 0);
    hp_for_items(g, it) {
        const int64_t global = first + it.x;
        /* Report: out of bounds: item * of group 1 writes element * of 'out', which has 256 */
        out[FAULTY ? first + global : global] = in[global];
    }
}

CASE(range_of_two_dimensions, HP_RANGE(x, y))
{
    /* Report: out of bounds: item 255 reads element 256 of 'in', which has 256 */
    out[x] = in[y * 256 + x + FAULTY];
}

CASE(read_at_group_scope, TWO_GROUPS)
{
    /* Report: out of bounds: thread * of group 1 reads element 256 of 'in', which has 256 */
    const int last = in[hp_group_first(g, 0) + 127 + FAULTY];
    hp_once(g)
        out[hp_group_id(g, 0)] = last;
}

HP_FUNCTION int right_neighbour(const int *values, int64_t i)
{
    /* Report: out of bounds: item 255 reads element 256 of 'in', which has 256 */
    return values[FAULTY ? i + 1 : (i + 1) % 256];
}

CASE(read_in_a_helper, HP_RANGE(i))
{
    out[i] = right_neighbour(in, i);
}

HP_FUNCTION int width_of(pair range)
{
    return range.high - range.low;
}

CASE(struct_passed_by_value, HP_RANGE(i))
{
    const pair *pairs = (const pair *)in;
    if (i < 128 + FAULTY)
        /* Report: out of bounds: item 128 reads element 256 of 'in', which has 256 */
        out[i] = width_of(pairs[i]);
}

CASE(copy_that_runs_past_the_end, ONE_GROUP)
{
    hp_once(g)
        /* Report: out of bounds: item 0 of group 0 writes element 256 of 'out', which has 256 */
        memcpy(out + 200, in, (56 + FAULTY) * sizeof *in);
}

CASE(atomic_past_a_buffer, HP_RANGE(i))
{
    /* Report: out of bounds: item 255 writes element 256 of 'out', which has 256 */
    hp_atomic_add(&out[in[i] + FAULTY], 1);
}

CASE(write_past_a_local_array, ONE_GROUP)
{
    hp_local int first[128], second[128];
    hp_for_items(g, it) {
        /* Report: out of bounds: item 127 of group 0 writes element 128 of local 'first', which has 128 */
        first[it.x + FAULTY] = in[it.x];
        second[it.x] = 1;
    }
    hp_for_items(g, it)
        out[it.x] = first[it.x] + second[it.x];
}

CASE(read_before_a_local_array, ONE_GROUP)
{
    hp_local int cells[128];
    hp_for_items(g, it)
        cells[it.x] = in[it.x];
    hp_for_items(g, it) {
        const int *left = cells + (FAULTY ? it.x - 1 : hp_max(it.x - 1, 0));
        /* Report: out of bounds: item 0 of group 0 reads element -1 of local 'cells', which has 128 */
        out[it.x] = *left;
    }
}

CASE(far_past_a_local_array, ONE_GROUP)
{
    hp_local int bins[10];
    hp_once(g)
        /* Report: out of bounds: item 0 of group 0 writes element 200 of local 'bins', which has 10 */
        bins[FAULTY ? in[200] : 0] = 5;
    hp_once(g)
        out[0] = bins[0];
}

CASE(past_a_row_of_a_local_matrix, ONE_GROUP)
{
    hp_local int matrix[4][8];
    hp_for_each(g, x, 8 + FAULTY)
        /* Report: out of bounds: item 8 of group 0 takes element 8 of an array of type 'int*8]' */
        matrix[1][x] = in[x];
    hp_for_each(g, x, 8)
        out[x] = matrix[1][x];
}

CASE(past_a_private_array, ONE_GROUP)
{
    typedef int four[4];
    hp_private(g, four, recent);
    hp_for_items(g, it)
        for (int k = 0; k < 4 + (FAULTY && it.x == 9); k++)
            /* Report: out of bounds: item 9 of group 0 takes element 4 of an array of type * */
            hp_mine(recent)[k] = in[k];
    hp_for_items(g, it)
        out[it.x] = hp_mine(recent)[3];
}

CASE(more_items_than_private_room, ONE_GROUP)
{
    hp_private(g, int, kept, 256 - FAULTY);
    hp_for_each(g, i, 256)
        /* Fault: the phase has more items than 'kept' has room for (more_items_than_private_room_faulty, item *) */
        hp_mine(kept) = in[i];
    hp_for_each(g, i, 200)
        out[i] = hp_mine(kept);
}

CASE(past_a_table, HP_RANGE(i))
{
    /* Report: out of bounds: item 255 takes element 2000 of an array of type '*int*4]' */
    out[i] = weights[FAULTY && i == 255 ? 2000 : i % 4];
}

CASE(write_through_an_input, HP_RANGE(i))
{
#if FAULTY
    if (i == 7)
        /* Report: read-only: item 7 writes element 7 of 'in', which the launch only lets it read */
        ((int *)in)[i] = 0;
#endif
    out[i] = in[i];
}

CASE(atomic_on_an_input, ONE_GROUP)
{
    hp_once(g)
#if FAULTY
        /* Report: read-only: item 0 of group 0 writes element 3 of 'in', which the launch only lets it read */
        hp_atomic_add((int *)in + 3, 1);
#else
        hp_atomic_add(out + 3, 1);
#endif
}

CASE(write_to_a_table, HP_RANGE(i))
{
#if FAULTY
    int *cells = (int *)weights;
    if (i == 2)
        /* Report: read-only: item 2 writes a table or a static variable */
        cells[i] = 0;
#endif
    out[i] = weights[i % 4];
}

CASE(misaligned_pointer, ONE_GROUP)
{
    hp_once(g)
        /* Report: misaligned: item 0 of group 0 reads element 1 of 'in' through a pointer that is not aligned for
         * its type */
        out[0] = (int)*(const int64_t *)(in + 2 - FAULTY);
}
