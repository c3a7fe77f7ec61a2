/* Groups: where one is in its launch, its local memory, the functions that it calls, and assertions. */
#ifndef HIPAR_LANG_GROUP_H
#define HIPAR_LANG_GROUP_H

#include <hipar/lang/maths.h>

/** An item of a group's shape. `index` counts items with x fastest. */
typedef struct hp_item {
    int x, y, z, index;
} hp_item;

/** A position in an array or a range. */
typedef struct hp_point {
    int64_t x, y, z;
} hp_point;

typedef struct hpi_place {
    hp_point id, count, first, extent, cover, size;
    bool is_whole; /* a constant, where the driver has seen that the range does not cut the group */
} hpi_place;

HPI_INLINE hp_point hpi_point(int64_t x, int64_t y, int64_t z)
{
    const hp_point point = {x, y, z};
    return point;
}

HPI_INLINE hp_point hpi_point_of(const hpi_i64 *xyz)
{
    return hpi_point(xyz[0], xyz[1], xyz[2]);
}

HPI_INLINE int64_t hpi_along(hp_point point, int axis)
{
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

HPI_INLINE int64_t hpi_volume(hp_point point)
{
    return point.x * point.y * point.z;
}

/* The position of the `index`th cell of a box that is not empty, x fastest. */
HPI_INLINE hp_point hpi_unflatten(int64_t index, hp_point box, int dimensions)
{
    if (dimensions == 1)
        return hpi_point(index, 0, 0);
    const int64_t row = (int64_t)((uint64_t)index / (uint64_t)box.x);
    const int64_t z = dimensions == 2 ? 0 : (int64_t)((uint64_t)row / (uint64_t)box.y);
    return hpi_point(index - row * box.x, row - z * box.y, z);
}

/* Where the `index`th of `parts` nearly equal parts of `total` starts. */
HPI_INLINE int64_t hpi_share(int64_t total, int64_t parts, int64_t index)
{
    return total / parts * index + hp_min(index, total % parts);
}

HPI_INLINE hpi_place hpi_place_of(const hpi_launch *launch, hp_point first, hp_point id, hp_point size, hp_point cover)
{
    const hpi_place place = {
        id, hpi_point_of(launch->groups), first, hpi_point_of(launch->extent), cover.x ? cover : size, size, false};
    return place;
}

/* The elements before the group's. */
HPI_INLINE int64_t hpi_skipped(hpi_place place, int axis)
{
    return hpi_along(place.id, axis) * hpi_along(place.cover, axis);
}

HPI_INLINE int64_t hpi_first(hpi_place place, int axis)
{
    return hpi_along(place.first, axis) + hpi_skipped(place, axis);
}

HPI_INLINE int hpi_covered(hpi_place place, int axis)
{
    const int64_t cover = hpi_along(place.cover, axis);
    return (int)(place.is_whole ? cover : hp_min(cover, hpi_along(place.extent, axis) - hpi_skipped(place, axis)));
}

HPI_INLINE bool hpi_holds(bool condition, const char *text)
{
    if (!condition)
        hpi_raise(text);
    return condition;
}

/* hpi_holds(), for an index into a list of `count`. The fault gives the index. */
HPI_INLINE bool hpi_is_among(int64_t index, int64_t count, const char *text)
{
    const bool inside = index >= 0 && index < count;
    if (!inside)
        hpi_raise_at(text, hpi_stray_of(index, 0, count, -1));
    return inside;
}

/* Each family of flags has bits of its own, far from the numbers that stand beside flags in a call. At most one of
 * the two `rivals` may be set. */
HPI_INLINE int hpi_flags(int64_t given, int allowed, int rivals, const char *wrong)
{
    return hpi_holds(!(given & ~(int64_t)allowed) && (given & rivals) != rivals, wrong) ? (int)given : 0;
}

#define HPI_FLAGS(given, allowed, rivals, wrong) hpi_flags((given) | 0, allowed, rivals, HPI_SITE ": " wrong)

/** Starts a function that kernels call. It may take an hp_group, an hp_team, both or neither. It is inlined, unless it
 *  is large and has several calls. It cannot be recursive or have its address taken. */
#define HP_FUNCTION HPI_INLINED_OR_CALLED(FUNCTION, FUNCTION_CALL)

/** hp_local T name[N]; is memory that a group's items share. It stands at group scope in any function, takes no
 *  initialiser, and is undefined at each entry to its block. */
#define hp_local HPI_LOCAL_VARIABLE

/** The group's index along an axis (0, 1 or 2), and the number of groups along it, as int64_t. */
#define hp_group_id(g, axis) hpi_along((g).hpi_where.id, axis)
#define hp_group_count(g, axis) hpi_along((g).hpi_where.count, axis)

/** The shape of a group or team along an axis, and its number of items, as int. */
#define hp_group_size(g, axis) ((int)hpi_along((g).hpi_where.size, axis))
#define hp_group_items(g) ((int)hpi_volume((g).hpi_where.size))

/** The first element that the group covers along an axis (int64_t), and how many it covers (int): fewer at the end. */
#define hp_group_first(g, axis) hpi_first((g).hpi_where, axis)
#define hp_group_extent(g, axis) hpi_covered((g).hpi_where, axis)

/** The launch's first index along an axis, and its number of elements, as int64_t. */
#define hp_launch_first(g, axis) hpi_along((g).hpi_where.first, axis)
#define hp_launch_extent(g, axis) hpi_along((g).hpi_where.extent, axis)

/** Gives `condition` as a bool. If it is false, the queue's next wait fails with the file, line and text of the first
 *  assertion that failed. The kernel goes on, so guard what depends on it: if (hp_assert(i < n)) ... */
#define hp_assert(condition) hpi_holds(condition, HPI_SITE ": assertion failed: " #condition)

/** hp_require_shape(g, x[, y[, z]]) is hp_assert() of the group's shape. A kernel that fixes another shape does not
 *  compile for a GPU or the check device. */
#define hp_require_shape(g, ...) HPI_CALL(HPI_REQUIRE_SHAPE, g, #__VA_ARGS__, HPI_THREE(1, __VA_ARGS__))
#define HPI_REQUIRE_SHAPE(g, text, x, y, z) \
    hpi_holds(HPI_MAY_HAVE_SHAPE(g, x, y, z) && hp_group_size(g, 0) == (x) && hp_group_size(g, 1) == (y) && \
                  hp_group_size(g, 2) == (z), \
              HPI_SITE ": the group's shape must be " text)

#endif
