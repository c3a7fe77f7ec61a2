/* Runs a nest with an ordered axis on a CPU. Along any axis but x, a thread takes a block of pieces through each step
 * in turn. So the inner loop is along x and is vector code, and the last step's results are still in the cache. Along
 * x, a few lines go in step, so that none waits for its own last result.
 * Invariant: one thread runs a whole line, and the pieces depend only on the kernel and the range. */
#ifndef HIPAR_CPU_DRIVE_SWEEP_H
#define HIPAR_CPU_DRIVE_SWEEP_H
#pragma GCC system_header

#include <hipar/cpu/drive/range.h>

HPI_INLINE void hpi_sweep_rows(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location corner, int rows)
{
    for (int64_t step = 0; step < run.nest->count[0]; ++step) {
        const hpi_location cell = hpi_cell_on_line(run.nest, kernel->order, corner, step);
        HPI_UNROLL
        for (int row = 0; row < rows; ++row)
            kernel->body(run.work, run.block, run.strands, true, 0, cell.inner.x, cell.inner.y + row, cell.inner.z,
                         cell.outer);
    }
}

/* `count` pieces of the plane at `corner`, whose rows have `across` each, from its `first`. */
HPI_INLINE void hpi_sweep_block(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_location corner, int64_t across,
                                int64_t first, int64_t count)
{
    const int64_t cover = run.launch->cover, first_row = first / across, first_piece = first % across;
    for (int64_t step = 0; step < run.nest->count[HPI_ORDERED_AXIS(kernel->order)]; ++step) {
        hpi_location cell = hpi_cell_on_line(run.nest, kernel->order, corner, step);
        cell.inner.y += first_row;
        for (int64_t left = count, piece = first_piece; left; ++cell.inner.y, piece = 0) {
            for (; piece < across && left; ++piece, --left) {
                cell.inner.x = corner.inner.x + piece * cover;
                hpi_visit_piece(kernel, run, cell, (int)hp_min(cover, run.nest->count[0] - piece * cover));
            }
        }
    }
}

HPI_INLINE void hpi_drive_sweep(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    const hpi_nest *nest = run.nest;
    const int axis = HPI_ORDERED_AXIS(kernel->order);
    const int64_t cover = run.launch->cover, nx = axis == 0 ? 1 : nest->count[0], ny = axis == 1 ? 1 : nest->count[1];
    const int64_t rows = axis == 0 && cover >= HPI_CPU_LINES_IN_STEP ? HPI_CPU_LINES_IN_STEP : 1;
    const int64_t across = (nx - 1) / cover + 1, in_plane = across * ((ny - 1) / rows + 1);
    const int64_t pieces = hpi_count_lines(nest, kernel->dimensions, axis) / (nx * ny) * in_plane;
    const int64_t most =
        HPI_CPU_SLAB_BYTES / (int64_t)hp_max(kernel->read_bytes, sizeof(float)) / hp_min(cover, nx) + 1;
    const int64_t end = hpi_fair_share(pieces, run.launch->groups[0], run.work->last);
    for (int64_t piece = hpi_fair_share(pieces, run.launch->groups[0], run.work->first); piece < end;) {
        const int64_t first = piece % in_plane, count = hp_min(hp_min(end - piece, in_plane - first), most);
        hpi_location corner = hpi_lowest_on_line(nest, kernel->dimensions, axis, piece / in_plane * nx * ny);
        piece += count;
        if (axis > 0) {
            hpi_sweep_block(kernel, run, corner, across, first, count);
            continue;
        }
        const int64_t y_end = corner.inner.y + hp_min((first + count) * rows, ny);
        corner.inner.y += first * rows;
        for (; kernel->dimensions > 1 && rows > 1 && y_end - corner.inner.y >= rows; corner.inner.y += rows)
            hpi_sweep_rows(kernel, run, corner, HPI_CPU_LINES_IN_STEP);
        for (; corner.inner.y < y_end; ++corner.inner.y)
            hpi_sweep_rows(kernel, run, corner, 1);
    }
}

#endif
