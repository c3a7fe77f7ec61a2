/* Reductions, scans, private memory and tiles. */
#include <hipar/kernel.h>

HP_KERNEL(part_forgotten, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    int sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, 100)
#if FAULTY
            sum += in[i]; /* error: 'sum' belongs to group scope and a phase assigns to it; write hp_part(sum) */
#else
            hp_part(sum) += in[i];
#endif
    hp_once(g)
        *out = sum;
}

HP_KERNEL(part_at_group_scope, HP_GROUP(g, 64), HP_REDUCE(hp_sum, int, groups))
{
#if FAULTY
    hp_part(groups) += 1;    /* error: stores to hp_part(groups); do that in a phase */
    if (hp_part(groups) > 9) /* error: reads hp_part(groups), which is only some items' share */
        return;
#else
    hp_once(g)
        hp_part(groups) += 1;
#endif
}

HP_KERNEL(part_as_position, HP_GROUP(g, 64), HP_INOUT(int, data))
{
#if FAULTY
    int sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, 100) {
            const int running = hp_part(sum) + data[i];
            hp_part(sum) = running;
            data[i] = running; /* error: a store to 'data' depends on hp_part(sum), which holds other items' */
        }
#else
    hp_scan_inclusive(g, hp_sum, data, 100);
#endif
}

HP_KERNEL(part_as_counter, HP_RANGE(i), HP_OUT(int64_t, kept),
#if FAULTY
          HP_REDUCE(hp_sum, int, count))
{
    kept[hp_part(count)++] = i; /* error: a store to 'kept' depends on hp_part(count) */
}
#else
          HP_INOUT(int, count))
{
    kept[hp_atomic_add(count, 1)] = i;
}
#endif

HP_KERNEL(reduce_into_local, HP_GROUP(g, 64))
{
#if FAULTY
    hp_local int sum;
    hp_once(g)
        sum = 0;
#else
    int sum = 0;
#endif
    hp_reduce(g, hp_sum, sum) /* error: 'sum' is hp_local, and hp_reduce gives its result to a variable of group */
        hp_for_items(g, it)
            hp_part(sum) += it.x;
}

HP_KERNEL(leave_reduction, HP_GROUP(g, 64), HP_VALUE(int, n))
{
    int sum = 0;
    for (int turn = 0; turn < 4; turn++) {
#if !FAULTY
        if (turn == n)
            break;
#endif
        hp_reduce(g, hp_sum, sum) {
#if FAULTY
            if (turn == n)
                break; /* error: 'break' leaves hp_reduce before it has a result */
#endif
            hp_for_items(g, it)
                hp_part(sum) += it.x;
        }
    }
}

HP_KERNEL(collectives_in_phase, HP_GROUP(g, 64), HP_INOUT(int, data))
{
    hp_private(g, int, mine);
    hp_for_items(g, it)
        hp_mine(mine) = data[it.x];
#if FAULTY
    hp_once(g) {
        hp_scan_exclusive(g, hp_sum, data, 64); /* error: hp_scan_exclusive of 'g' stands inside a phase; move it */
        data[0] = hp_broadcast(g, mine, 3);     /* error: hp_broadcast of 'g' stands inside a phase */
        data[1] = hp_any_of(g, i, 64, data[i]); /* error: hp_any_of of 'g' stands inside a phase */
        hp_private(g, int, other);              /* error: hp_private of 'g' stands inside a phase */
    }
#else
    hp_scan_exclusive(g, hp_sum, data, 64);
    const int third = hp_broadcast(g, mine, 3), any = hp_any_of(g, i, 64, data[i]);
    hp_once(g)
        data[0] = third + any;
#endif
}

HP_KERNEL(assign_in_vote, HP_GROUP(g, 64), HP_IN(int, in))
{
#if FAULTY
    int found;
#else
    hp_local int found;
#endif
    if (hp_any_of(g, i, 64, i == *in && (found = i))) /* error: 'found' belongs to group scope */
        return;
}

HP_KERNEL(scan_of_variable, HP_GROUP(g, 64))
{
#if FAULTY
    int counts[4];
#else
    hp_local int counts[4];
#endif
    hp_scan_inclusive(g, hp_sum, counts, 4); /* error: 'counts' belongs to group scope and hp_scan_inclusive changes */
}

HP_KERNEL(mine_at_group_scope, HP_GROUP(g, 64))
{
    hp_private(g, int, total);
#if FAULTY
    hp_mine(total) = 0; /* error: hp_mine(total) stands at group scope, which is no item; use it in a phase */
#else
    hp_for_items(g, it)
        hp_mine(total) = 0;
#endif
}

HP_KERNEL(tile_without_local, HP_GROUP(g, 64), HP_IN_ARRAY(float, field))
{
#if FAULTY
    float tile[16];
#else
    hp_local float tile[16];
#endif
    hp_tile_load(g, hp_packed(tile, 4, 4), field, hp_origin(0, 0)); /* error: 'tile' belongs to group scope and hp_ */
}

HP_KERNEL(tile_misused, HP_GROUP(g, 64), HP_INOUT_ARRAY(float, field))
{
    hp_local_tile(float, tile, 8, 8);
#if FAULTY
    hp_once(g)
        hp_tile_load(g, tile, field, hp_origin(0, 0)); /* error: hp_tile_load of 'g' stands inside a phase */
    hp_at(tile, 0, 0) = 1;                             /* error: stores to 'tile' */
    hp_tile_fill(g, tile, hp_at(field, 1, 1));         /* error: reads 'field' */
#else
    hp_tile_load(g, tile, field, hp_origin(0, 0));
    hp_once(g)
        hp_at(tile, 0, 0) = 1;
    hp_tile_fill(g, tile, hp_uniform(g, hp_at(field, 1, 1)));
#endif
}
