/* Collectives of a group. */
#include <hipar/kernel.h>

#include "collectives.h"

HP_FUNCTION void fold_group(hp_group g, const int *all_values, folds *out, int n)
{
    const int *values = all_values + hp_group_id(g, 0) * n;
    int64_t sum = 1000;
    int low = INT_MAX, ids = 0;
    float high = -INFINITY;
    hp_reduce(g, hp_sum, sum)
        hp_reduce(g, hp_min, low)
            hp_reduce(g, hp_max, high)
                hp_for_each(g, i, n) {
                    hp_part(sum) += values[i] * (int64_t)INT_MAX;
                    hp_part(low) = hp_min(hp_part(low), values[i]);
                    hp_part(high) = hp_max(hp_part(high), values[i] * 0.5f);
                }
    hp_reduce(g, hp_sum, ids)
        hp_for_items(g, it)
            hp_part(ids) += it.index;

    hp_indexed_int lowest = hp_indexed(INT_MAX, -1);
    hp_indexed_double highest = hp_indexed(-DBL_MAX, -1);
    hp_reduce(g, hp_argmin, lowest)
        hp_reduce(g, hp_argmax, highest)
            hp_for_each_64(g, i, n) {
                hp_part(lowest) = hp_argmin(hp_part(lowest), hp_indexed(values[i], i));
                hp_part(highest) = hp_argmax(hp_part(highest), hp_indexed((double)values[i], i));
            }

    bool any = false, all = true;
    uint8_t byte_count = 0;
    uint16_t short_count = 0;
    hp_reduce(g, hp_any, any)
        hp_reduce(g, hp_all, all)
            hp_reduce(g, hp_sum, byte_count)
                hp_reduce(g, hp_sum, short_count)
                    hp_for_each_nowait(g, i, n) {
                        hp_part(any) = hp_any(hp_part(any), values[i] == 0);
                        hp_part(all) = hp_all(hp_part(all), values[i] != 1);
                        hp_part(byte_count) += 1;
                        hp_part(short_count) += 1;
                    }

    record merged = no_record();
    hp_complex_float turned = hp_complex(0.0f, 1.0f);
    hp_reduce(g, merge, merged, no_record())
        hp_reduce(g, hp_cadd, turned) {
            hp_for_each_2d(g, x, y, 2, n / 2)
                hp_part(merged) = merge(hp_part(merged), record_of(values[2 * y + x]));
            if (n % 2)
                hp_once(g)
                    hp_part(merged) = merge(hp_part(merged), record_of(values[n - 1]));
            hp_for_each(g, i, n)
                hp_part(turned) = hp_cadd(hp_part(turned), hp_complex(1.0f, (float)values[i]));
        }

    hp_for_items(g, it) {
        const folds mine = {turned, lowest, highest, merged, sum, low, ids, high, short_count, byte_count, any, all};
        out[hp_group_id(g, 0) * hp_group_items(g) + it.index] = mine;
    }
}

HP_KERNEL(fold_in_any_shape, HP_GROUP(g), HP_IN(int, values), HP_OUT(folds, out), HP_VALUE(int, n))
{
    fold_group(g, values, out, n);
}

HP_KERNEL(fold_in_96, HP_GROUP(g, 96), HP_IN(int, values), HP_OUT(folds, out), HP_VALUE(int, n))
{
    fold_group(g, values, out, n);
}

HP_FUNCTION int sum_of(hp_group g, int value)
{
    int sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_items_nowait(g, it)
            hp_part(sum) += value;
    return sum;
}

HP_FUNCTION record merger_of(hp_group g, int value)
{
    record merged = no_record();
    hp_reduce(g, merge, merged, no_record())
        hp_for_items_nowait(g, it)
            hp_part(merged) = merge(hp_part(merged), record_of(value));
    return merged;
}

/* No barrier stands between the reductions but their own. */
HP_KERNEL(fold_back_to_back, HP_GROUP(g, 128), HP_OUT(uint8_t, right))
{
    const int ones = sum_of(g, 1);
    const int twos = sum_of(g, 2);
    const record first = merger_of(g, 1);
    const record second = merger_of(g, 2);
    hp_for_items(g, it)
        right[hp_group_first(g, 0) + it.x] = ones == 128 && twos == 256 && first.weight == 128 && first.top == 1 &&
                                             second.weight == 256 && second.count == 128 && second.top == 2;
}

HP_KERNEL(sum_reals, HP_GROUP(g), HP_IN(double, values), HP_OUT(double, sums), HP_VALUE(int, n))
{
    double sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, n)
            hp_part(sum) += values[i];
    hp_for_items(g, it)
        sums[hp_group_id(g, 0) * hp_group_items(g) + it.index] = sum;
}

/* Scans `n` maps in global memory inclusively, in local memory exclusively, and at most PRIVATE_MAPS in private. */
HP_FUNCTION void scan_group(hp_group g, affine *all_maps, affine *tile, scans *out, int n, int pick)
{
    const int64_t id = hp_group_id(g, 0);
    const int few = hp_min(n, PRIVATE_MAPS);
    affine *const maps = all_maps + id * 3 * n;
    hp_private(g, affine, map, PRIVATE_MAPS);
    hp_private(g, int, one);
    hp_for_each(g, i, n)
        maps[n - 1 - i] = tile[n - 1 - i] = map_at(id + n - 1 - i);
    hp_for_each(g, i, few)
        hp_mine(map) = map_at(id + i);
    hp_for_items(g, it)
        hp_mine(one) = 1;

    const affine global_total = hp_scan_inclusive(g, compose, maps, n, same_map());
    const affine local_total = hp_scan_exclusive(g, compose, tile, n, same_map());
    hp_for_each(g, i, n)
        maps[2 * n - 1 - i] = tile[n - 1 - i];
    const affine private_total = hp_scan_inclusive(g, compose, map, few, same_map());
    const int ones = hp_scan_exclusive(g, hp_sum, one, hp_group_items(g));
    affine picked = same_map();
    if (n > 0)
        picked = hp_broadcast(g, map, pick % few);
    const bool found = hp_any_of(g, i, n, i == pick);
    const bool below = hp_all_of(g, i, n, i < pick);

    hp_for_each(g, i, few)
        maps[2 * n + i] = hp_mine(map);
    hp_for_items(g, it) {
        const scans mine = {global_total, local_total, private_total, picked, hp_mine(one), ones, found, below};
        out[id * hp_group_items(g) + it.index] = mine;
    }
}

HP_KERNEL(scan_in_any_shape, HP_GROUP(g), HP_INOUT(affine, maps), HP_LOCAL(affine, tile), HP_OUT(scans, out),
          HP_VALUE(int, n), HP_VALUE(int, pick))
{
    scan_group(g, maps, tile, out, n, pick);
}

HP_KERNEL(scan_in_128, HP_GROUP(g, 32, 4), HP_INOUT(affine, maps), HP_LOCAL(affine, tile), HP_OUT(scans, out),
          HP_VALUE(int, n), HP_VALUE(int, pick))
{
    scan_group(g, maps, tile, out, n, pick);
}

HP_KERNEL(broadcast_each, HP_GROUP(g, 100), HP_OUT(int, sums), HP_VALUE(int, n))
{
    hp_private(g, int, square);
    hp_for_items(g, it)
        hp_mine(square) = it.x * it.x;
    int sum = 0;
    for (int item = 0; item < n; item++)
        sum += hp_broadcast(g, square, item);
    hp_for_items(g, it)
        sums[it.x] = sum;
}

/* Marks each entry with its owner; then reads the marks, which needs the phase's barrier, and counts under a reduction.
 */
HP_KERNEL(share_spans, HP_GROUP(g), HP_IN(int64_t, all_firsts), HP_IN(int64_t, all_ends), HP_INOUT(int, marks),
          HP_OUT(int64_t, sums), HP_VALUE(int, n), HP_VALUE(int64_t, origin))
{
    const int64_t *firsts = all_firsts + hp_group_id(g, 0) * n, *ends = all_ends + hp_group_id(g, 0) * n;
    hp_for_spans(g, owner, k, n, firsts[owner], ends[owner]) {
        if (k % 5 == 0)
            continue;
        marks[k - origin] += owner + 1;
    }
    int64_t sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_spans(g, other, k, n, firsts[n - 1 - other], ends[n - 1 - other])
            hp_part(sum) += marks[k - origin];
    hp_once(g)
        sums[hp_group_id(g, 0)] = sum;
}
