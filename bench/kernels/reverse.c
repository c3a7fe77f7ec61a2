/* A first program's kernel, which the jit rows compile from a string. */
#include <hipar/kernel.h>

enum { ITEMS = 256, TILE = 2048 };

HP_FUNCTION int largest_of(hp_group g, const int *cells, int length)
{
    hp_local int leaders[ITEMS];
    hp_for_items(g, it) {
        int leader = cells[0];
        for (int k = it.x; k < length; k += ITEMS)
            leader = hp_max(leader, cells[k]);
        leaders[it.x] = leader;
    }
    for (int left = ITEMS / 2; left > 0; left /= 2) {
        hp_for_each(g, k, left)
            leaders[k] = hp_max(leaders[k], leaders[k + left]);
    }
    return hp_uniform(g, leaders[0]);
}

HP_KERNEL(reverse_tiles, HP_GROUP(g, ITEMS), HP_INOUT(int, cells), HP_OUT(int, peaks), HP_VALUE(size_t, total))
{
    hp_local int staged[TILE];
    const size_t start = hp_group_id(g, 0) * TILE;
    const int length = total - start < TILE ? (int)(total - start) : TILE;
    hp_for_each(g, k, length)
        staged[k] = cells[start + k];
    hp_for_each(g, k, length)
        staged[k]++;
    hp_for_each(g, k, length)
        cells[start + k] = staged[length - 1 - k];
    const int peak = largest_of(g, staged, length);
    hp_once(g)
        peaks[hp_group_id(g, 0)] = peak;
}
