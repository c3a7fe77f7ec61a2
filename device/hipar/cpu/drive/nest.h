/* Runs an HP_RANGE kernel on a CPU. Rows are cut into pieces of `cover` cells, and a worker takes a run of those. It
 * walks them in slabs of rows, so that a stencil finds the planes before it in the cache.
 * Invariant: the pieces depend only on the range, so a cell meets the same instructions with any number of threads. And
 * no strand takes more than some hundreds of terms before it is gathered, so a sum is as accurate as on a GPU. */
#ifndef HIPAR_CPU_DRIVE_NEST_H
#define HIPAR_CPU_DRIVE_NEST_H
#pragma GCC system_header

#include <hipar/cpu/drive/range.h>

/* A piece of a row: its number in the row, the row's y, and its place along all the later axes. */
HPI_INLINE hp_point hpi_piece_at(int64_t piece, hp_point pieces, int dimensions)
{
    return hpi_unflatten(piece, pieces, dimensions < 3 ? dimensions : 3);
}

/* A reduction's workers are too short to gain from slabs. */
HPI_INLINE int64_t hpi_slab_rows(const hpi_cpu_kernel *kernel, hp_point extent)
{
    if (kernel->dimensions < 3 || kernel->folds)
        return extent.y;
    return hp_max(HPI_CPU_SLAB_BYTES / (int64_t)hp_max(kernel->read_bytes, sizeof(float)) / extent.x,
                  HPI_CPU_LEAST_SLAB_ROWS);
}

/* Visits the pieces from `first` to `last`, both included. */
HPI_INLINE void hpi_walk_pieces(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hp_point pieces, hp_point first,
                                hp_point last)
{
    const hp_point extent = hpi_point_of(run.launch->extent);
    const int64_t cover = run.launch->cover, slab = hpi_slab_rows(kernel, extent),
                  rows = kernel->dimensions > 1 ? extent.y : 1;
    int64_t terms = 0;
    kernel->clear(run.strands, HPI_STRANDS);
    for (int64_t top = 0; top < rows; top += slab) {
        for (int64_t z = first.z; z <= last.z; ++z) {
            const int64_t y_end = hp_min(top + slab, z == last.z ? last.y + 1 : rows);
            hpi_location cell = hpi_cell_at(run.nest, kernel->dimensions, hpi_point(0, 0, z));
            for (int64_t y = hp_max(top, z == first.z ? first.y : 0); y < y_end; ++y) {
                const int64_t end = z == last.z && y == last.y ? last.x + 1 : pieces.x;
                for (int64_t piece = z == first.z && y == first.y ? first.x : 0; piece < end; ++piece) {
                    const int length = (int)hp_min(cover, extent.x - piece * cover);
                    cell.inner.x = run.nest->first[0] + piece * cover;
                    cell.inner.y = kernel->dimensions > 1 ? run.nest->first[1] + y : 0;
                    hpi_visit_piece(kernel, run, cell, length);
                    if (kernel->folds && (terms += length / HPI_STRANDS + 1) >= HPI_MOST_TERMS) {
                        kernel->gather(run.total, run.strands, HPI_STRANDS);
                        kernel->clear(run.strands, HPI_STRANDS);
                        terms = 0;
                    }
                }
            }
        }
    }
    kernel->gather(run.total, run.strands, HPI_STRANDS);
}

HPI_INLINE void hpi_drive_nest(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    if (hpi_finish_reduction(kernel, run))
        return;
    const hpi_launch *launch = run.launch;
    const hp_point pieces = {(launch->extent[0] - 1) / launch->cover + 1, launch->extent[1], launch->extent[2]};
    for (int64_t worker = run.work->first; worker < hpi_workers_end(kernel, run); ++worker) {
        const int64_t first =
            hpi_share(hpi_volume(pieces), launch->groups[0], hpi_group_bound(kernel, run, worker, false));
        const int64_t end =
            hpi_share(hpi_volume(pieces), launch->groups[0], hpi_group_bound(kernel, run, worker, true));
        kernel->reset(run.total);
        if (first < end)
            hpi_walk_pieces(kernel, run, pieces, hpi_piece_at(first, pieces, kernel->dimensions),
                            hpi_piece_at(end - 1, pieces, kernel->dimensions));
        if (kernel->folds)
            kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
    }
}

#endif
