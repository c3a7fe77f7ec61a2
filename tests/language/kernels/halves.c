#include <hipar/kernel.h>

HP_KERNEL(widen_halves, HP_RANGE(i), HP_OUT(float, x), HP_OUT(float, y), HP_IN(hp_half, h), HP_IN(hp_bfloat16, b))
{
    x[i] = hp_float_of(h[i]);
    y[i] = hp_float_of(b[i]);
}

/* The factor is one, and gives a compiler a product to fuse. */
HP_KERNEL(narrow_reals, HP_RANGE(i), HP_OUT(hp_half, h), HP_OUT(hp_bfloat16, b), HP_IN(double, x), HP_VALUE(float, one))
{
    h[2 * i] = hp_half_of((float)x[i] * one);
    h[2 * i + 1] = hp_half_of(x[i]);
    b[2 * i] = hp_stored_as(hp_bfloat16, (float)x[i] * one);
    b[2 * i + 1] = hp_stored_as(hp_bfloat16, x[i]);
}

HP_KERNEL(scale_halves, HP_RANGE(x, y), HP_OUT_ARRAY(hp_half, out), HP_IN_ARRAY(hp_half, in), HP_VALUE(hp_half, by))
{
    hp_at(out, x, y) = hp_half_of(hp_float_of(by) * hp_float_of(hp_at(in, x, y)));
}

HP_KERNEL(count_in_halves, HP_GROUP(g, 64), HP_INOUT(hp_half, counts), HP_VALUE(int, n))
{
    hp_local hp_bfloat16 own[3];
    hp_for_each(g, i, n)
        own[i] = hp_bfloat16_of(0);
    hp_for_each(g, i, 64 * n)
        if (i / n % 2)
            hp_atomic_add(&own[i % n], hp_bfloat16_of(1), HP_SCOPE_GROUP);
        else
            hp_atomic_add(&counts[i % n], 1, HP_ACQ_REL);
    hp_for_each(g, i, n)
        hp_atomic_add(&counts[i], hp_float_of(own[i]));
}

HP_KERNEL(sum_halves, HP_RANGE(i), HP_IN(hp_bfloat16, x), HP_REDUCE(hp_sum, float, total))
{
    hp_part(total) += hp_float_of(x[i]);
}

/* The first row is sorted in a tile, and the second in a team's registers. */
HP_KERNEL(sort_halves, HP_GROUP(g, 64), HP_INOUT_ARRAY(hp_half, rows))
{
    hp_local_tile(hp_half, tile, 24, 1);
    hp_tile_load(g, tile, rows, hp_origin(0, 0));
    hp_sort(g, hp_array_data(tile), 24);
    hp_tile_store(g, tile, rows, hp_origin(0, 0));
    hp_for_teams(g, team, 32, t, 1) {
        hp_private(team, hp_half, keys);
        hp_for_each_upto(team, i, 24, 32)
            hp_mine(keys) = hp_at(rows, i, 1 + t);
        hp_sort(team, keys, 24);
        hp_for_each_upto(team, i, 24, 32)
            hp_at(rows, i, 1 + t) = hp_mine(keys);
    }
}
