/* Phases, private memory and local memory. */
#include <hipar/kernel.h>

#include "phases.h"

HP_FUNCTION int64_t group_index(hp_group g)
{
    return (hp_group_id(g, 2) * hp_group_count(g, 1) + hp_group_id(g, 1)) * hp_group_count(g, 0) + hp_group_id(g, 0);
}

HP_FUNCTION void report_places(hp_group g, whereabouts *out)
{
    hp_for_items(g, it) {
        whereabouts *mine = out + group_index(g) * hp_group_items(g) + it.index;
        for (int axis = 0; axis < 3; axis++) {
            mine->id[axis] = hp_group_id(g, axis);
            mine->count[axis] = hp_group_count(g, axis);
            mine->first[axis] = hp_group_first(g, axis);
            mine->elements[axis] = hp_launch_extent(g, axis);
            mine->size[axis] = hp_group_size(g, axis);
            mine->extent[axis] = hp_group_extent(g, axis);
            mine->item[axis] = axis == 0 ? it.x : axis == 1 ? it.y : it.z;
        }
        mine->index = it.index;
        mine->items = hp_group_items(g);
    }
}

HP_KERNEL(locate, HP_GROUP(g), HP_OUT(whereabouts, out))
{
    report_places(g, out);
}

HP_KERNEL(locate_covering, HP_GROUP(g, 5, 3, 2), HP_COVERS(7, 4, 3), HP_OUT(whereabouts, out))
{
    report_places(g, out);
}

/* Each form adds one to its own plane, so the phases are independent. */
HP_KERNEL(count_visits, HP_GROUP(g), HP_INOUT(int, planes), HP_VALUE(int, nx), HP_VALUE(int, ny), HP_VALUE(int, nz))
{
    const int n = nx * ny * nz, room = hp_max(n, 0);
    int *const mine = planes + group_index(g) * RANGE_FORMS * room;
    hp_for_each(g, i, n)
        mine[i]++;
    hp_for_each_2d(g, x, y, nx, ny * nz)
        mine[room + y * nx + x]++;
    hp_for_each_3d(g, x, y, z, nx, ny, nz)
        mine[2 * room + (z * ny + y) * nx + x]++;
    hp_for_each_64(g, i, n)
        mine[3 * room + i]++;
    hp_for_each_nowait(g, i, n)
        mine[4 * room + i]++;
    hp_for_each_2d_nowait(g, x, y, nx * ny, nz)
        mine[5 * room + y * nx * ny + x]++;
    hp_for_each_3d_nowait(g, x, y, z, nx, ny, nz)
        mine[6 * room + (z * ny + y) * nx + x]++;
    hp_for_each_64_nowait(g, i, n)
        mine[7 * room + i]++;
    for (int first = 0; first < n; first += MOST_UPTO) {
        hp_for_each_upto(g, i, hp_min(n - first, MOST_UPTO), MOST_UPTO)
            mine[8 * room + first + i]++;
        hp_for_each_upto_nowait(g, i, hp_min(n - first, MOST_UPTO), MOST_UPTO)
            mine[9 * room + first + i]++;
    }
}

HP_KERNEL(note_far_groups, HP_GROUP(g), HP_INOUT(int, visits))
{
    if (hp_group_id(g, 0) % FAR_APART == 0)
        hp_for_items(g, it)
            hp_atomic_add(&visits[hp_group_id(g, 0) / FAR_APART], 1);
}

/* The lint refuses a bare 64-bit bound, so these are bounded in name only. */
HP_KERNEL(count_wide_bounds, HP_GROUP(g, 4), HP_INOUT(int, visits), HP_VALUE(uint64_t, line), HP_VALUE(int64_t, side),
          HP_VALUE(int, upto))
{
    hp_for_each(g, i, hp_min(line, UINT64_MAX))
        hp_atomic_add(visits, 1);
    hp_for_each_2d(g, x, y, hp_min(side, INT64_MAX), hp_min(side, INT64_MAX))
        hp_atomic_add(visits, 1);
    hp_for_each_upto(g, i, upto, 10)
        hp_atomic_add(visits, 1);
}

HP_FUNCTION void count_and_add_ten(hp_group g, int *cells, int *counter)
{
    hp_once(g)
        hp_atomic_add(counter, 1);
    hp_for_items(g, it)
        cells[95 - it.x] += 10;
}

HP_KERNEL(mix_phases, HP_GROUP(g, 96), HP_INOUT(int, cells), HP_INOUT(int, counter))
{
    hp_for_items(g, it)
        cells[hp_group_first(g, 0) + it.x] += 1;
    count_and_add_ten(g, cells + hp_group_first(g, 0), counter);
}

HP_KERNEL(reverse_sixteen, HP_GROUP(g, 16), HP_OUT(int, out))
{
    hp_local int tile[16], other[16], once;
    hp_once_nowait(g)
        once = 100;
    hp_for_items_nowait(g, it)
        tile[it.x] = it.x;
    hp_for_items(g, it)
        other[it.x] = 2 * it.x;
    hp_for_items_nowait(g, it) {
        out[it.x] = tile[15 - it.x];
        out[16 + it.x] = other[15 - it.x] + once;
    }
}

HP_FUNCTION void take(uint32_t *to, const uint32_t *from, int i, int n)
{
    to[i] = 3 * from[n - 1 - i] + from[(i + 1) % n];
}

/* Every form with a barrier reads what other items wrote in the phase before, and overwrites what they read. */
HP_FUNCTION void exchange(hp_group g, uint32_t *a, uint32_t *b, int n)
{
    hp_for_each(g, i, n)
        take(b, a, i, n);
    hp_for_each_2d(g, x, y, 2, n / 2)
        take(a, b, 2 * y + x, n);
    hp_for_each_3d(g, x, y, z, n / 4, 2, 2)
        take(b, a, 4 * x + 2 * y + z, n);
    hp_for_each_64(g, i, n)
        take(a, b, (int)i, n);
    hp_for_each_upto(g, i, n, MOST_UPTO)
        take(b, a, i, n);
    hp_for_items(g, it)
        for (int i = it.index; i < n; i += hp_group_items(g))
            take(a, b, i, n);
}

/* Once through global memory, then once through local memory. `n` is a multiple of 4. */
HP_KERNEL(exchange_values, HP_GROUP(g), HP_INOUT(uint32_t, values), HP_INOUT(uint32_t, spare), HP_VALUE(int, n))
{
    hp_local uint32_t a[MOST_UPTO], b[MOST_UPTO];
    const int64_t first = hp_group_id(g, 0) * n;
    exchange(g, values + first, spare + first, n);
    hp_for_each(g, i, n)
        a[i] = values[first + i];
    exchange(g, a, b, n);
    hp_for_each(g, i, n)
        values[first + i] = a[i];
}

/* No later store of its own changes an item's cell, which tempts a compiler to keep that in a register. */
#define OVERWRITE_NEIGHBOURS(cells, seen) \
    hp_for_items(g, it) \
        (cells)[it.x] = it.x; \
    hp_for_items(g, it) \
        (cells)[it.x + 1] += 1000; \
    hp_for_items(g, it) \
        (seen)[it.x] = (cells)[it.x]; \
    hp_for_items(g, it) \
        (cells)[it.x + 1] *= 2; \
    hp_for_items(g, it) \
        (seen)[256 + it.x] = (cells)[it.x];

HP_KERNEL(overwrite_in_kernel, HP_GROUP(g, 256), HP_INOUT(int, cells),
          HP_OUT(int, seen)){OVERWRITE_NEIGHBOURS(cells, seen)}

HP_FUNCTION void overwrite(hp_group g, int *HP_RESTRICT cells, int *HP_RESTRICT seen){OVERWRITE_NEIGHBOURS(cells, seen)}

HP_KERNEL(overwrite_in_function, HP_GROUP(g, 256), HP_INOUT(int, cells), HP_OUT(int, seen))
{
    overwrite(g, cells, seen);
}

HP_KERNEL(group_scope, HP_GROUP(g, 128), HP_INOUT(int, countdown), HP_OUT(int, out))
{
    hp_local int shared, branch;
    const int id = (int)hp_group_id(g, 0);
    int n = 128 + id, bounds = 0, rounds = 0;
    if (id == 5)
        return;

    hp_for_each(g, i, 128 + bounds++) {
        if (i != 77)
            continue;
        shared = 5;
    }
    const int before = hp_uniform(g, shared);
    hp_once(g)
        shared = 6;

    while (hp_uniform(g, countdown[id]) > 0) {
        hp_once(g)
            countdown[id]--;
        if (++rounds == 6)
            break;
    }

    if (id % 2)
        hp_once(g)
            branch = 1;
    else
        hp_once(g)
            branch = 2;

    hp_for_items(g, it) {
        int own[8];
        for (int i = 0; i < 8; i++)
            own[(i + it.x) % 8] = it.x * i;
        int *mine = out + (id * 128 + it.x) * SCOPE_RESULTS;
        mine[0] = n;
        mine[1] = before;
        mine[2] = shared;
        mine[3] = bounds;
        mine[4] = rounds;
        mine[5] = branch;
        mine[6] = own[id];
    }
}

HP_KERNEL(use_many_registers, HP_GROUP(g), HP_OUT(uint32_t, out), HP_VALUE(int, rounds))
{
    const int64_t first_kept = hp_launch_extent(g, 0) - 1000;
    hp_for_each(g, i, hp_group_extent(g, 0)) {
        const int64_t slot = hp_group_first(g, 0) + i - first_kept;
        if (slot >= 0)
            out[slot] = churn((uint32_t)slot, rounds);
    }
}

/* ---- Private memory ---- */

HP_KERNEL(keep_on_64, HP_GROUP(g, 64), HP_OUT(int, out), HP_VALUE(int, n))
{
    hp_private(g, int, kept, 1025);
    hp_for_each(g, i, n)
        hp_mine(kept) = 3 * i + 1;
    hp_for_each(g, i, n)
        out[i] = hp_mine(kept);
}

HP_KERNEL(keep_across_forms, HP_GROUP(g), HP_OUT(int, triples), HP_OUT(affine, maps), HP_VALUE(int, nx),
          HP_VALUE(int, ny))
{
    const int id = (int)hp_group_id(g, 0);
    hp_private(g, int[3], triple, KEPT_TRIPLES);
    hp_private(g, affine, map);
    hp_for_items(g, it)
        hp_mine(map) = map_at(id + it.index);
    hp_for_each_2d(g, x, y, nx, ny)
        hp_mine(triple)[0] = 100 * y + x;
    hp_for_each_upto(g, i, nx * ny, KEPT_TRIPLES)
        hp_mine(triple)[1] = i + id;
    hp_for_each_3d(g, x, y, z, 1, ny, nx)
        hp_mine(triple)[2] = hp_mine(triple)[1] + z * ny + y;
    hp_for_each(g, i, nx * ny)
        for (int part = 0; part < 3; part++)
            triples[(id * nx * ny + i) * 3 + part] = hp_mine(triple)[part];
    hp_for_each(g, i, hp_group_items(g))
        maps[id * hp_group_items(g) + i] = hp_mine(map);
}

/* ---- Local memory ---- */

/* Fills a tile, and gives a checksum that items other than the writers compute. */
HP_FUNCTION uint32_t use_tile(hp_group g, uint32_t *tile, int words, uint32_t seed)
{
    uint32_t sum = 0;
    hp_for_each(g, i, words)
        tile[i] = seed + i;
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, words)
            hp_part(sum) += tile[words - 1 - i];
    return sum;
}

#define TILE_OWNER(name, words) \
    HP_FUNCTION uint32_t name(hp_group g, uint32_t seed) \
    { \
        hp_local uint32_t tile[words]; \
        return use_tile(g, tile, words, seed); \
    }

#define LARGE_TILE_KERNEL(name) \
    TILE_OWNER(name##_helper, LARGE_TILE) \
    HP_KERNEL(name, HP_GROUP(g, 128), HP_OUT(uint32_t, out)) \
    { \
        const uint32_t sum = name##_helper(g, 1); \
        hp_once(g) \
            *out = sum; \
    }

LARGE_TILE_KERNEL(large_tile_a)
LARGE_TILE_KERNEL(large_tile_b)
LARGE_TILE_KERNEL(large_tile_c)
TILE_OWNER(small_tile_a, SMALL_TILE)
TILE_OWNER(small_tile_b, SMALL_TILE)

HP_KERNEL(tiles_in_turn, HP_GROUP(g, 128), HP_OUT(uint32_t, out))
{
    hp_local uint32_t own[SMALL_TILE];
    const uint32_t mine = use_tile(g, own, SMALL_TILE, 0);
    const uint32_t first = small_tile_a(g, 1);
    const uint32_t second = small_tile_b(g, 2);
    const uint32_t again = small_tile_a(g, 3);
    hp_once(g) {
        out[0] = mine;
        out[1] = first;
        out[2] = second;
        out[3] = again;
        out[4] = own[0] + own[SMALL_TILE - 1];
    }
}

/* Fills a static tile and three sized ones with 1, 2, 3 and 1, and only then sums each. */
HP_KERNEL(sized_tiles, HP_GROUP(g, 96), HP_OUT(double, sums), HP_LOCAL(uint8_t, bytes), HP_VALUE(int, byte_count),
          HP_LOCAL(uint8_t, more), HP_VALUE(int, more_count), HP_LOCAL(double, reals), HP_VALUE(int, real_count))
{
    hp_local uint8_t fixed[1001];
    hp_for_each_nowait(g, i, 1001)
        fixed[i] = 1;
    hp_for_each_nowait(g, i, byte_count)
        bytes[i] = 2;
    hp_for_each_nowait(g, i, more_count)
        more[i] = 3;
    hp_for_each(g, i, real_count)
        reals[i] = 1;
    for (int tile = 0; tile < 4; tile++) {
        const int count = tile == 0 ? 1001 : tile == 1 ? byte_count : tile == 2 ? more_count : real_count;
        double sum = 0;
        hp_reduce(g, hp_sum, sum)
            hp_for_each(g, i, count) {
                const int at = count - 1 - i;
                hp_part(sum) += tile == 0 ? fixed[at] : tile == 1 ? bytes[at] : tile == 2 ? more[at] : reals[at];
            }
        hp_once(g)
            sums[hp_group_id(g, 0) * 4 + tile] = sum;
    }
    hp_once(g)
        hp_assert(((uintptr_t)bytes | (uintptr_t)more | (uintptr_t)reals) % 16 == 0);
}
