/* Built for the host alone, with its source embedded: on any other device it must compile itself. */
#include <hipar/kernel.h>
#include <offset.h>

HP_KERNEL(count_up, HP_RANGE(i), HP_OUT(int, out))
{
    out[i] = OFFSET + STEP * (int)i;
}

HP_KERNEL(add_step, HP_GROUP(g), HP_COVERS(100), HP_INOUT(int, cells))
{
    hp_for_each(g, i, hp_group_extent(g, 0))
        cells[hp_group_first(g, 0) + i] += STEP;
}
