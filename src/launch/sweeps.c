/* Planning a nest with an ordered axis, whose lines are what threads share out. */
#include "launch.h"

#include <hipar/tuning/cpu.h>
#include <hipar/tuning/sweeps.h>
#include <inttypes.h>

/* A piece is a part of a row that goes through the steps as vectors, or along x a few lines. */
static void plan_for_cpu(hpi_dispatch *dispatch, int axis, int64_t lines)
{
    const int64_t wanted = lines / HPI_CPU_SPREAD;
    int64_t cover = axis == 0 ? 1 : HPI_CPU_VECTOR_CELLS;
    while (2 * cover <= hpi_min(wanted, axis == 0 ? HPI_CPU_LINES_IN_STEP : HPI_CPU_LONGEST_PIECE))
        cover *= 2;
    const int64_t piece_lines = axis == 0 ? cover : hpi_min(cover, dispatch->bounds->count[0]);
    const bool is_short =
        hpi_was_found(dispatch->kernel, HPI_FOUND_SEEN) && !hpi_was_found(dispatch->kernel, HPI_FOUND_INNER_LOOP);
    const int64_t least_cells =
        is_short ? hpi_divide_up(HPI_CPU_PIECE_WORK, hpi_max(dispatch->kernel->facts.work, 1)) : 1;
    dispatch->block->cover = (hpi_u32)cover;
    dispatch->block->groups[0] =
        hpi_min(hpi_min(hpi_divide_up(lines, piece_lines), hpi_divide_up(dispatch->results, least_cells)), INT32_MAX);
}

hp_status hpi_plan_sweep(hpi_dispatch *dispatch)
{
    if (!dispatch->results)
        return HP_OK;
    const int axis = hpi_ordered_axis(dispatch->signature);
    const int64_t first = dispatch->bounds->first[axis], steps = dispatch->bounds->count[axis];
    /* So that no index of a line that is staged can wrap. */
    if (first < -INT32_MAX / 2 || steps > INT32_MAX || first > INT32_MAX / 2 - steps)
        return hpi_fail(
            HP_ERROR_LIMIT,
            "%s: its ordered axis has %" PRId64 " cells from %" PRId64
            ", and its indices must lie within 2^30 of zero; launch it in parts, on views that start nearer",
            dispatch->name, steps, first);
    if (dispatch->kernel->device->info.kind == HP_DEVICE_HOST)
        plan_for_cpu(dispatch, axis, dispatch->results / steps);
    else
        dispatch->block->groups[0] = hpi_divide_up(dispatch->results / steps, HPI_LINES_OF_A_GROUP(axis));
    return HP_OK;
}
