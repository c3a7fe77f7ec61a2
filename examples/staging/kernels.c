#include <hipar/kernel.h>

/* Each group takes one tile. A phase ends in a barrier, so the next one sees all that it wrote. */
HP_KERNEL(add_one_staged, HP_GROUP(g, 256), HP_IN(int, in), HP_OUT(int, out), HP_VALUE(int64_t, n), HP_LOCAL(int, tile),
          HP_VALUE(int, tile_length))
{
    const int64_t first = hp_group_id(g, 0) * tile_length;
    const int count = (int)hp_min(n - first, tile_length);

    hp_for_each(g, i, count)
        tile[i] = in[first + i];
    hp_for_each(g, i, count)
        tile[i] += 1;
    hp_for_each(g, i, count)
        out[first + i] = tile[i];
}

/* The same work with no local memory. The library chooses the groups, and the elements for each item. */
HP_KERNEL(add_one_direct, HP_RANGE(i), HP_IN(int, in), HP_OUT(int, out))
{
    out[i] = in[i] + 1;
}
