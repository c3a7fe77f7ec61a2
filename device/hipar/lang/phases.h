/* Phases, and the private memory that items keep between them.
 *
 * A phase runs its statement once for each item, and ends in a barrier. It takes a group or a team. Its _nowait twin
 * has no barrier: what follows, up to the next barrier, counts as one phase with it and must not race with it.
 * Bounds are evaluated once, before the first item; zero or less is an empty phase. Indices are read-only. */
#ifndef HIPAR_LANG_PHASES_H
#define HIPAR_LANG_PHASES_H

#include <hipar/lang/group.h>

/** Over the group's shape; `it` is an hp_item. */
#define hp_for_items(g, it) HPI_FOR_ITEMS(g, 1, it)
#define hp_for_items_nowait(g, it) HPI_FOR_ITEMS(g, 0, it)

/** Over the ints from 0 to n - 1. More than INT_MAX items is a fault, reported like a failed hp_assert(). */
#define hp_for_each(g, i, n) HPI_FOR_EACH(g, 1, i, HPI_BOX(n, 1, 1))
#define hp_for_each_nowait(g, i, n) HPI_FOR_EACH(g, 0, i, HPI_BOX(n, 1, 1))

/** Over a box of ints, x fastest, of at most INT_MAX items in all. */
#define hp_for_each_2d(g, x, y, nx, ny) HPI_FOR_BOX(g, 1, 2, x, y, hpi_z, HPI_BOX(nx, ny, 1))
#define hp_for_each_2d_nowait(g, x, y, nx, ny) HPI_FOR_BOX(g, 0, 2, x, y, hpi_z, HPI_BOX(nx, ny, 1))
#define hp_for_each_3d(g, x, y, z, nx, ny, nz) HPI_FOR_BOX(g, 1, 3, x, y, z, HPI_BOX(nx, ny, nz))
#define hp_for_each_3d_nowait(g, x, y, z, nx, ny, nz) HPI_FOR_BOX(g, 0, 3, x, y, z, HPI_BOX(nx, ny, nz))

/** With an int64_t index. */
#define hp_for_each_64(g, i, n) HPI_FOR_EACH_64(g, 1, i, hp_max(HPI_COUNT(n), 0))
#define hp_for_each_64_nowait(g, i, n) HPI_FOR_EACH_64(g, 0, i, hp_max(HPI_COUNT(n), 0))

/** hp_for_each for an `n` of at most the constant `limit`; more is a fault. A GPU unrolls it, which overlaps the
 *  items' loads and keeps private memory in registers. */
#define hp_for_each_upto(g, i, n, limit) HPI_FOR_EACH_UPTO(g, 1, i, HPI_UPTO(n, limit), limit)
#define hp_for_each_upto_nowait(g, i, n, limit) HPI_FOR_EACH_UPTO(g, 0, i, HPI_UPTO(n, limit), limit)

/** One item. */
#define hp_once(g) HPI_ONCE(g, 1)
#define hp_once_nowait(g) HPI_ONCE(g, 0)

/** The value of `x`, read at group scope from memory that the kernel writes. It costs a barrier. */
#define hp_uniform(g, x) HPI_UNIFORM(g, x)

/** hp_private(g, T, name[, capacity]); declares a T, which may be an array type, for each logical item of later
 *  phases: for `capacity` items, or else for each item of the shape. It is undefined until written. Items are matched
 *  between phases by their place in the range, x fastest. */
#define hp_private(g, T, ...) HPI_PRIVATE(g, T, HPI_1ST(__VA_ARGS__), (HPI_OPTIONAL(0, __VA_ARGS__)))

/** In a phase, this item's own part of a private variable. A phase of more items than the capacity is a fault. */
#define hp_mine(name) HPI_MINE(name, HPI_SITE ": the phase has more items than '" #name "' has room for")

/** hp_private_array(g, T, name, length[, capacity]); is like hp_private, with a constant `length` of T for each item.
 *  The library chooses the layout, so that a CPU can run neighbouring items as vectors. */
#define hp_private_array(g, T, name, ...) \
    HPI_PRIVATE_ARRAY(g, T, name, (HPI_1ST(__VA_ARGS__)), (HPI_OPTIONAL(0, __VA_ARGS__)))

/** In a phase, element `k` of this item's own part of a private array. Its address must not be taken. */
#define hp_mine_at(name, k) HPI_MINE_AT(name, k, HPI_SITE ": the phase has more items than '" #name "' has room for")

/* A phase's range, with each side at least zero. */
typedef struct hpi_box {
    int nx, ny, nz, count;
} hpi_box;

HPI_INLINE hpi_box hpi_box_of(int64_t nx, int64_t ny, int64_t nz, int64_t limit, const char *too_many)
{
    const bool empty = nx <= 0 || ny <= 0 || nz <= 0;
    const bool fits = empty || (nx <= limit && ny <= limit && nz <= limit && nx * ny <= limit && nx * ny * nz <= limit);
    const bool runs = hpi_holds(fits, too_many) && !empty;
    const hpi_box box = {runs ? (int)nx : 0, (int)ny, (int)nz, runs ? (int)(nx * ny * nz) : 0};
    return box;
}

HPI_INLINE int64_t hpi_saturate(uint64_t n)
{
    return (int64_t)hp_min(n, (uint64_t)INT64_MAX);
}

/* A count of any integer type as int64_t. A huge unsigned one stays huge. */
#define HPI_COUNT(n) (sizeof(n) == 8 && (HPI_TYPE_OF(n)) - 1 > 0 ? hpi_saturate((uint64_t)(n)) : (int64_t)(n))
#define HPI_COUNTED_BOX(nx, ny, nz) \
    hpi_box_of(HPI_COUNT(nx), HPI_COUNT(ny), HPI_COUNT(nz), INT_MAX, \
               HPI_SITE ": the phase has more items than an int can count; use hp_for_each_64")
#define HPI_COUNTED_UPTO(n, limit) \
    hpi_box_of(HPI_COUNT(n), 1, 1, limit, HPI_SITE ": the phase has more items than " #limit)

#define HPI_BAD_CAPACITY "a private variable's capacity is a constant that is not negative"

#endif
