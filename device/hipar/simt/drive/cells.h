/* Runs an HP_RANGE kernel with a cell for each thread, as one would by hand: the hardware's grid gives the indices.
 *
 * The grid's z counts the planes of a slab of rows, then the slabs, and then the outer axes. Only those need a
 * division. Invariant: src/launch/cells.c has made the grid cover the range, with every index within an int. */
#ifndef HIPAR_SIMT_DRIVE_CELLS_H
#define HIPAR_SIMT_DRIVE_CELLS_H

#include <hipar/simt/drive/nest.h>

template <class Kernel, class Body>
HPI_INLINE void hpi_drive_cells(const hpi_launch &launch, const hpi_nest &nest, const Body &body)
{
    constexpr int dimensions = Kernel::dimensions;
    const hpi_cell_grid &grid = nest.as.cells;
    const auto along = [&](int axis) HPI_ALWAYS {
        const bool is_last = axis == (dimensions > 2 ? 2 : 1);
        return (unsigned)hpi_grid_index(launch, axis) * grid.step[axis] + hpi_thread_index(axis) +
               (is_last ? (unsigned)hpi_grid_index(launch, 0) * grid.last_step : 0);
    };
    const unsigned across = along(0) - grid.lead;
    unsigned down = dimensions > 1 ? along(1) : 0, rest = dimensions > 2 ? along(2) : 0;
    const bool has_plane = dimensions < 3 || rest < grid.count[2];
    int64_t at[HP_MAX_RANK] = {};
    if constexpr (dimensions > 2) {
        at[2] = grid.first[2] + hpi_take_digit(rest, grid.digits[0]);
        down += (dimensions > 3 ? hpi_take_digit(rest, grid.digits[1]) : rest) * grid.slab_rows;
        HPI_UNROLL
        for (int d = 3; d < dimensions; ++d)
            at[d] = (int)nest.first[d] + (d + 1 < dimensions ? hpi_take_digit(rest, grid.digits[d - 1]) : (int)rest);
    }
    if (!has_plane | (across >= grid.count[0]) | (dimensions > 1 && down >= grid.count[1]))
        return;
    const int x = grid.first[0] + (int)across, y = dimensions > 1 ? grid.first[1] + (int)down : 0;
    at[0] = x, at[1] = y;
    typename Kernel::partial none;
    HPI_NOTE(range_item, hpi_element_number<dimensions>(nest, at));
    const auto visit = [&](const auto &known)
                           HPI_ALWAYS { body(known, none, 0, at[0], at[1], at[2], at[3], at[4], at[5]); };
    /* Offsets of 32 bits save two instructions for each row that a cell touches. That is worth a copy of a short body.
     */
    if constexpr (Kernel::has_small_cells) {
        if (grid.is_small)
            visit(hpi_known_at<HPI_ONE_CELL>(x, y, (int)at[2]));
    }
    if (!Kernel::has_small_cells || !grid.is_small)
        visit(hpi_known_at<(dimensions > 1 ? HPI_ROWS_FIT : 0)>(x, y, (int)at[2]));
    HPI_NOTE(range_item, -1);
}

#endif
