/* Two kernels with a mistake, each followed by its correction. All four mean to add one to each value, and do so if
 * they are launched with a single group. */
#include <hipar/kernel.h>

/* Wrong: `i` counts from the start of the array, so `first` is added twice. */
HP_KERNEL(offset_twice, HP_GROUP(g, 256), HP_INOUT(int, values))
{
    const int64_t first = hp_group_first(g, 0);
    hp_for_items(g, it) {
        const int64_t i = first + it.x;
        values[first + i] += 1;
    }
}

HP_KERNEL(offset_once, HP_GROUP(g, 256), HP_INOUT(int, values))
{
    const int64_t first = hp_group_first(g, 0);
    hp_for_each(g, i, hp_group_extent(g, 0))
        values[first + i] += 1;
}

/* Wrong: a stride of one group's size leads each group through the values of all later ones. */
HP_KERNEL(stride_by_group, HP_GROUP(g, 256), HP_INOUT(int, values))
{
    const int64_t n = hp_launch_extent(g, 0), stride = hp_group_size(g, 0);
    hp_for_items(g, it)
        for (int64_t i = hp_group_first(g, 0) + it.x; i < n; i += stride)
            values[i] += 1;
}

HP_KERNEL(stride_by_launch, HP_GROUP(g, 256), HP_INOUT(int, values))
{
    const int64_t n = hp_launch_extent(g, 0), stride = hp_group_size(g, 0) * hp_group_count(g, 0);
    hp_for_items(g, it)
        for (int64_t i = hp_group_first(g, 0) + it.x; i < n; i += stride)
            values[i] += 1;
}
