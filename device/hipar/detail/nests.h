/* What the drivers of every target read from a launch's hpi_nest. */
#ifndef HIPAR_DETAIL_NESTS_H
#define HIPAR_DETAIL_NESTS_H

#include <hipar/lang/group.h>

/* The two heads that an argument block can have. */
typedef struct hpi_bare_launch {
    hpi_launch launch;
} hpi_bare_launch;

typedef struct hpi_nested_launch {
    hpi_launch launch;
    hpi_nest nest;
} hpi_nested_launch;

/* What stands in for a nest where there was no room for one. */
HPI_INLINE hpi_nest hpi_nest_from_zero(const hpi_launch *launch)
{
    hpi_nest nest = HPI_ZERO(hpi_nest);
    nest.count[0] = launch->extent[0], nest.count[1] = launch->extent[1], nest.count[2] = launch->extent[2];
    return nest;
}

/* A cell's own indices: those along x, y and z, and those after. */
typedef struct hpi_location {
    hp_point inner, outer;
} hpi_location;

/* `at` counts from the range's first cell, and its z runs through all the later axes too. */
HPI_INLINE hpi_location hpi_cell_at(const hpi_nest *nest, int dimensions, hp_point at)
{
    int64_t z = at.z;
    hp_point outer = {0, 0, 0};
    if (dimensions > 3) {
        const int64_t blocks = (int64_t)((uint64_t)at.z / (uint64_t)nest->count[2]);
        z -= blocks * nest->count[2];
        outer = hpi_unflatten(blocks, hpi_point_of(nest->count + 3), dimensions - 3);
    }
    const hpi_location cell = {
        {nest->first[0] + at.x, dimensions > 1 ? nest->first[1] + at.y : 0, dimensions > 2 ? nest->first[2] + z : 0},
        {dimensions > 3 ? nest->first[3] + outer.x : 0, dimensions > 4 ? nest->first[4] + outer.y : 0,
         dimensions > 5 ? nest->first[5] + outer.z : 0}};
    return cell;
}

/* Where a scan stores the result of its `element`th cell. */
HPI_INLINE int64_t hpi_result_at(const hpi_launch *launch, const hpi_nest *nest, int dimensions, int64_t element)
{
    const hpi_i64 *const strides = nest->as.results.strides;
    if (dimensions == 1 || !strides[0])
        return nest->as.results.start + element;
    const hpi_location cell = hpi_cell_at(nest, dimensions, hpi_unflatten(element, hpi_point_of(launch->extent), 3));
    return cell.inner.x + cell.inner.y * strides[1] + cell.inner.z * strides[2] + cell.outer.x * strides[3] +
           cell.outer.y * strides[4] + cell.outer.z * strides[5];
}

#endif
