#include "nbody.h"

#include <hipar/kernel.h>

/* An item a body. The group takes the other bodies a tile at a time. */
HP_KERNEL(gravity, HP_GROUP(g, TILE), HP_IN(body, bodies), HP_OUT(vector, accelerations))
{
    hp_local body others[TILE];
    hp_private(g, vector, here);
    hp_private(g, vector, sum);
    const int64_t n = hp_launch_extent(g, 0), first = hp_group_first(g, 0);

    hp_for_items_nowait(g, it) {
        const body own = bodies[hp_min(first + it.x, n - 1)];
        const vector place = {own.x, own.y, own.z}, zero = {0, 0, 0};
        hp_mine(here) = place;
        hp_mine(sum) = zero;
    }
    for (int64_t start = 0; start < n; start += TILE) {
        /* Past the end the load gives zeros, and a body with no mass does not pull. */
        hp_tile_load(g, hp_packed(others, TILE), hp_packed(bodies, n), hp_origin(start));
        hp_for_items(g, it) {
            for (int j = 0; j < TILE; j++)
                hp_mine(sum) = add_pull(hp_mine(sum), hp_mine(here), others[j]);
        }
    }
    hp_for_items(g, it) {
        if (first + it.x < n)
            accelerations[first + it.x] = hp_mine(sum);
    }
}
