/* Arrays and tile calls. `in` and `out` are taken as 16 x 16. */
#include "case.h"

CASE(element_past_a_row, ONE_GROUP)
{
    hp_array(field, hp_packed(in, 16, 16));
    hp_for_each(g, x, 16)
        /* Report: out of bounds: item 15 of group 0 takes element (16, 2) of an array of 16 x 16 in 'in' */
        out[x] = hp_at(field, x + FAULTY, 2);
}

CASE(element_in_a_tiles_padding, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 4);
    hp_tile_load(g, tile, hp_packed(in, 16, 16), hp_origin(0, 0));
    hp_for_each(g, x, 16 + FAULTY)
        /* Report: out of bounds: item 16 of group 0 takes element (16, 1) of an array of 16 x 4 in local
         * 'tile' */
        out[x] = hp_at(tile, x, 1);
}

CASE(load_from_an_array_larger_than_its_buffer, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 4);
    /* Report: out of bounds: item * of group 0 reads element 2?? of 'in', which has 256 */
    hp_tile_load(g, tile, hp_packed(in, 16, 16 + FAULTY), hp_origin(0, 13));
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(load_into_a_tile_larger_than_its_memory, ONE_GROUP)
{
    hp_local int cells[64];
    /* Report: out of bounds: item * of group 0 writes element ?? of local 'cells', which has 64 */
    hp_tile_load(g, hp_packed(cells, 16, 4 + FAULTY), hp_packed(in, 16, 16), hp_origin(0, 0));
    hp_for_each(g, i, 64)
        out[i] = cells[i];
}

CASE(store_of_a_partly_written_tile, ONE_GROUP)
{
    hp_local_wide_tile(int, tile, 16, 4);
    hp_for_each_2d(g, x, y, 16, 4)
        if (!FAULTY || x != 2 || y != 0)
            hp_at(tile, x, y) = x + y;
    /* Report: unwritten memory: item * of group 0 reads element 2 of local 'tile', which nothing has written */
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(load_of_a_partly_written_buffer, ONE_GROUP)
{
    hp_local_wide_tile(int, tile, 16, 4);
    hp_for_each(g, i, 64 - FAULTY)
        fresh[i] = in[i];
    /* Report: unwritten memory: item * of group 0 reads element 63 of 'fresh', which nothing has written */
    hp_tile_load(g, tile, hp_packed(fresh, 16, 16), hp_origin(0, 0));
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(store_with_its_halo, TWO_GROUPS)
{
    hp_local_tile(int, tile, 16, 8 + FAULTY);
    hp_tile_fill(g, tile, 1);
    /* Report: race: item * of group ? writes element 1?? of 'out', and item * of group ? writes it at @ */
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 8 * hp_group_id(g, 0)));
}

CASE(load_with_nowait, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 16);
    hp_tile_load(g, tile, hp_packed(in, 16, 16), hp_origin(0, 0), FAULTY ? HP_NOWAIT : 0); /* other */
    hp_for_each_2d(g, x, y, 16, 16)
        /* Report: race: item * of group 0 reads element * of local 'tile', and item * of group 0 writes it at @; no
         * barrier stands between them* */
        out[16 * y + x] = hp_at(tile, y, x);
}

CASE(async_load_with_no_wait, ONE_GROUP)
{
    hp_local_wide_tile(int, tile, 16, 4);
    hp_tile_load(g, tile, hp_packed(in, 16, 16), hp_origin(0, 0), HP_ASYNC); /* other */
    hp_once(g)
        out[1] = 1;
    if (!FAULTY)
        hp_tile_wait(g);
    hp_once(g)
        /* Report: race: item 0 of group 0 reads element 3 of local 'tile' before the HP_ASYNC load at @ has ended;
         * call hp_tile_wait() first */
        out[0] = hp_at(tile, 3, 0);
}

CASE(wait_that_leaves_too_many, ONE_GROUP)
{
    hp_local_wide_tile(int, stages, 16, 4, 2);
    for (int stage = 0; stage < 2; stage++)
        hp_tile_load(g, hp_slice(stages, stage), hp_packed(in, 16, 16), hp_origin(0, 4), HP_ASYNC); /* other */
    hp_tile_wait(g, 1);
    hp_once(g)
        /* Report: race: item 0 of group 0 reads element * of local 'stages' before the HP_ASYNC load at @ has * */
        out[0] = hp_at(stages, 3, 0, FAULTY);
    hp_tile_wait(g);
}

CASE(async_load_of_bytes_with_no_wait, ONE_GROUP)
{
    hp_local_tile(char, tile, 15, 4);
    hp_tile_load(g, tile, hp_packed((const char *)in, 64, 16), hp_origin(-1, 0), HP_ASYNC); /* other */
    if (!FAULTY)
        hp_tile_wait(g);
    hp_once(g)
        /* Report: race: item 0 of group 0 reads element 5 of local 'tile', and item 5 of group 0 writes it at @; * */
        out[0] = hp_at(tile, 5, 0);
}

CASE(source_changed_during_an_async_load, ONE_GROUP)
{
    hp_local_wide_tile(int, tile, 16, 4);
    /* Report: the source of this HP_ASYNC load changes before hp_tile_wait(), at or just after element 0 of 'out' */
    hp_tile_load(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0), HP_ASYNC);
    hp_once(g)
        out[100] = 1;
    hp_once(g)
        out[FAULTY ? 0 : 101] = 1;
    hp_tile_wait(g);
}

CASE(origins_that_differ, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 4);
    int row = 1;
#if FAULTY
    hp_once(g)
        row++;
#endif
    /* Report: the arguments of this call differ between thread * of group 0 and thread * of group 0 */
    hp_tile_load(g, tile, hp_packed(in, 16, 16), hp_origin(0, row));
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(fill_values_that_differ, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 4);
    int value = 1;
#if FAULTY
    hp_once(g)
        value++;
#endif
    /* Report: the arguments of this call differ between thread * of group 0 and thread * of group 0 */
    hp_tile_fill(g, tile, value);
    hp_tile_store(g, tile, hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(window_that_leaves_its_array, ONE_GROUP)
{
    hp_local_tile(int, tile, 8, 8);
    hp_tile_fill(g, tile, 1);
    /* Report: out of bounds: thread * of group 0 takes element (8, 3) of an array of 8 x 8 in local 'tile' */
    hp_tile_store(g, hp_window(tile, hp_origin(4 + FAULTY, 0), 4, 4), hp_packed(out, 16, 16), hp_origin(0, 0));
}

CASE(store_with_nowait, ONE_GROUP)
{
    hp_local_tile(int, tile, 16, 4);
    hp_tile_fill(g, tile, 3);
    hp_tile_store(g, tile, hp_packed(fresh, 16, 16), hp_origin(0, 0), FAULTY ? HP_NOWAIT : 0); /* other */
    hp_for_each(g, i, 64)
        /* Report: race: item * of group 0 reads element * of 'fresh', and item * of group 0 writes it at @; no barrier
         * stands between them* */
        out[i] = fresh[63 - i];
}
