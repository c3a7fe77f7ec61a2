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

/* ---- Lines, along an ordered axis ---- */

HPI_INLINE int64_t hpi_count_lines(const hpi_nest *nest, int dimensions, int axis)
{
    int64_t lines = 1;
    HPI_UNROLL
    for (int d = 0; d < HP_MAX_RANK; ++d)
        lines *= d == axis || d >= dimensions ? 1 : nest->count[d];
    return lines;
}

/* The lowest cell of a line. Lines are numbered by their other indices, of which the first varies fastest. */
HPI_INLINE hpi_location hpi_lowest_on_line(const hpi_nest *nest, int dimensions, int axis, int64_t line)
{
    int64_t at[HP_MAX_RANK];
    HPI_UNROLL
    for (int d = 0; d < HP_MAX_RANK; ++d) {
        const bool is_last = d + 1 + (axis == d + 1) >= dimensions;
        const int64_t rest = d == axis ? line : is_last ? 0 : (int64_t)((uint64_t)line / (uint64_t)nest->count[d]);
        at[d] = d >= dimensions ? 0 : nest->first[d] + (d == axis ? 0 : line - rest * nest->count[d]);
        line = rest;
    }
    const hpi_location cell = {{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
    return cell;
}

/* The cell that runs after `step` others, on the line whose lowest cell is `start`. */
HPI_INLINE hpi_location hpi_cell_on_line(const hpi_nest *nest, int order, hpi_location start, int64_t step)
{
    const int axis = HPI_ORDERED_AXIS(order);
    const int64_t up = HPI_RUNS_DOWNWARDS(order) ? nest->count[axis] - 1 - step : step;
    const hpi_location cell = {
        {start.inner.x + (axis == 0) * up, start.inner.y + (axis == 1) * up, start.inner.z + (axis == 2) * up},
        {start.outer.x + (axis == 3) * up, start.outer.y + (axis == 4) * up, start.outer.z + (axis == 5) * up}};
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
