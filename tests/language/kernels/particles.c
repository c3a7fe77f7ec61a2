/* Selections, reductions into arrays, and sorts in groups and teams. */
#include "particles.h"

#include <hipar/kernel.h>

HP_KERNEL(keep_records, HP_RANGE(i), HP_SELECT(pair, kept, count), HP_IN(pair, records))
{
    if (records[i].key % 3 != 0)
        hp_keep(kept) = records[i];
}

HP_KERNEL(keep_noisy_cells, HP_RANGE(x, y), HP_SELECT(int, kept, count), HP_VALUE(uint32_t, eighths))
{
    if (noise(1000 * y + x) % 8 < eighths)
        hp_keep(kept) = (int)(1000 * y + x);
}

HP_KERNEL(keep_all_but_five, HP_RANGE(i), HP_SELECT(uint8_t, kept, count))
{
    if (i >= 5)
        hp_keep(kept) = (uint8_t)(i % 251);
}

HP_KERNEL(column_sums, HP_RANGE(column, row), HP_REDUCE_ARRAY(hp_sum, double, sums))
{
    hp_reduce_at(sums, column, (double)(row + column));
}

HP_KERNEL(fold_numbers, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int64_t, sums), HP_REDUCE_ARRAY(hp_min, int, lows),
          HP_REDUCE_ARRAY(hp_max, float, highs), HP_REDUCE_ARRAY(hp_cadd, hp_complex_double, waves), HP_VALUE(int, run),
          HP_VALUE(int64_t, length))
{
    const int64_t at = target_of(i, run, length);
    const hp_complex_double wave = {(double)term_of(i), 1};
    hp_reduce_at(sums, at, term_of(i));
    hp_reduce_at(lows, at, term_of(i));
    if (i % 3)
        hp_reduce_at(highs, at, (float)term_of(i));
    hp_reduce_at(waves, at, wave);
}

HP_KERNEL(fold_flags, HP_RANGE(i), HP_REDUCE_ARRAY(hp_any, int, some), HP_REDUCE_ARRAY(hp_all, int, every),
          HP_REDUCE_ARRAY(hp_nanmin, double, lows), HP_REDUCE_ARRAY(hp_nanmax, double, highs))
{
    hp_reduce_at(some, i % 3, i == 301 ? 8 : 0);
    hp_reduce_at(every, i % 3, i != 302);
    hp_reduce_at(lows, i % 3, i == 300 ? NAN : (double)i);
    hp_reduce_at(highs, i % 3, i == 300 ? NAN : (double)i);
}

HP_KERNEL(fold_pairs, HP_RANGE(i), HP_REDUCE_ARRAY(hp_argmin, hp_indexed_float, lows),
          HP_REDUCE_ARRAY(hp_nanargmax, hp_indexed_int64, highs), HP_VALUE(int, run))
{
    hp_reduce_at(lows, target_of(i, run, 9), hp_indexed(tied_key(i), -i));
    hp_reduce_at(highs, target_of(i, run, 9), hp_indexed(i / 2, i));
}

HP_KERNEL(count_in_groups, HP_GROUP(g), HP_REDUCE_ARRAY(hp_sum, float, counts), HP_REDUCE(hp_sum, int, items),
          HP_LOCAL(int, shared), HP_VALUE(int, shift))
{
    hp_once(g)
        *shared = shift;
    hp_for_each(g, i, hp_group_extent(g, 0)) {
        const int64_t n = hp_group_first(g, 0) + i;
        hp_reduce_at(counts, n % 5 - 2 + *shared, n % 3 + 1, 1);
        hp_part(items)++;
    }
}

HP_KERNEL(count_by_bytes, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int64_t, counts))
{
    hp_reduce_at(counts, i >> 32, 1);
}

HP_KERNEL(count_disorder, HP_RANGE(i), HP_IN(uint32_t, keys), HP_REDUCE(hp_sum, int64_t, falls),
          HP_REDUCE(hp_sum, uint64_t, sum))
{
    hp_part(falls) += i > 0 && keys[i - 1] > keys[i];
    hp_part(sum) += noise(keys[i]);
}

/* Sorts in local memory and in private variables, and writes one after the other. */
#define SORT_BOTH_WAYS(g, room, seed) \
    hp_private(g, float, key, SORTED); \
    hp_private(g, int, index, SORTED); \
    hp_private(g, int, term, SORTED); \
    hp_for_each(g, i, n) { \
        (room)[i] = hp_mine(key) = tied_key((seed) + i); \
        hp_mine(index) = i; \
        hp_mine(term) = term_of((seed) + i); \
    } \
    hp_sort(g, room, n); \
    hp_sort_pairs(g, key, index, n); \
    hp_sort(g, term, n); \
    hp_for_each(g, i, n) { \
        keys[(seed) + i] = (room)[i]; \
        order[(seed) + i] = hp_mine(index); \
        terms[(seed) + i] = hp_mine(term); \
    }

HP_KERNEL(sort_in_groups, HP_GROUP(g), HP_OUT(float, keys), HP_OUT(int, order), HP_OUT(int, terms), HP_VALUE(int, n))
{
    hp_local float room[SORTED];
    SORT_BOTH_WAYS(g, room, hp_group_id(g, 0) * n)
}

HP_KERNEL(sort_in_teams, HP_GROUP(g, 128), HP_OUT(float, keys), HP_OUT(int, order), HP_OUT(int, terms),
          HP_VALUE(int, n))
{
    hp_local float rooms[3][SORTED];
    hp_for_teams(g, team, 64, t, 3) {
        SORT_BOTH_WAYS(team, rooms[t], t * n)
    }
}

HP_KERNEL(bin_in_a_group, HP_GROUP(g, 192), HP_OUT(int, order), HP_OUT(int, all_starts), HP_IN(int, bins),
          HP_VALUE(int, n))
{
    hp_local int starts[HP_GROUP_BINS + 1];
    hp_private_order(g, by_bin, i, n, BINNED, bins[i], starts);
    hp_for_order(g, by_bin, i, place)
        order[place] = i;
    hp_for_each(g, bin, HP_GROUP_BINS + 1)
        all_starts[bin] = starts[bin];
}

/* The check device never finds a wave whole, so this reaches the joining of terms directly. */
HP_KERNEL(join_in_waves, HP_GROUP(g, 128), HP_INOUT(int, sums), HP_VALUE(int, run))
{
    hp_private(g, int, term);
    hp_for_items(g, it)
        hp_mine(term) = term_of(it.x);
#ifdef HIPAR_SIMT_TALLIES_H
    if (!hpi_join_runs(HPI_BY_SUM, target_of(g.hpi_self.index, run, 16), term.slot[0], HPI_SITE))
        term.slot[0] = 0;
#endif
    hp_for_items(g, it)
        hp_atomic_add(&sums[target_of(it.x, run, 16)], hp_mine(term));
}

HP_FUNCTION bool stop_at_one(pair *own)
{
    if (own->key == 1)
        return true;
    own->key = own->key % 2 ? 3 * own->key + 1 : own->key / 2;
    return false;
}

/* A GPU works on a copy of the cell's own struct in the first. The others can tell where it lies, or may not have one.
 */
#define WALK(name, leaves, more) \
    HP_KERNEL(name, HP_RANGE(i), HP_INOUT(pair, walkers), HP_VALUE(int, count), HP_VALUE(uint64_t, place)) \
    { \
        if (leaves) \
            return; \
        pair *const own = &walkers[i]; \
        while (!stop_at_one(own)) \
            if ((own->payload += 1 + (more)) > 40) \
                return; \
    }
WALK(walk_own, false, 0)
WALK(walk_by_address, false, (uintptr_t)own != place + i * sizeof *own)
WALK(walk_some, i >= count, 0)
