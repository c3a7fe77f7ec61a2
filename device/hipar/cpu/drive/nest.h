/* Runs an HP_RANGE kernel on a CPU. Rows are cut into pieces of `cover` cells, and a worker takes a run of those. It
 * walks them in slabs of rows, so that a stencil finds the planes before it in the cache.
 * Invariant: the pieces depend only on the kernel and the range, so a cell meets the same instructions with any number
 * of threads. And no strand takes more than some hundreds of terms before it is gathered, so a sum is as accurate as on
 * a GPU. */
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

/* Of the pieces from `first` to `last`, both included, this passes over `skipped` and then visits `wanted`. */
HPI_INLINE void hpi_walk_pieces(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hp_point pieces, hp_point first,
                                hp_point last, int64_t skipped, int64_t wanted)
{
    const hp_point extent = hpi_point_of(run.launch->extent);
    const int64_t cover = run.launch->cover, slab = hpi_slab_rows(kernel, extent),
                  rows = kernel->dimensions > 1 ? extent.y : 1;
    int64_t terms = 0;
    kernel->clear(run.strands, HPI_STRANDS);
    for (int64_t top = 0; top < rows; top += slab) {
        for (int64_t z = first.z; z <= last.z && wanted; ++z) {
            const int64_t y_end = hp_min(top + slab, z == last.z ? last.y + 1 : rows);
            int64_t y = hp_max(top, z == first.z ? first.y : 0), piece = z == first.z && y == first.y ? first.x : 0;
            int64_t count =
                (y_end - y) * pieces.x - piece - (z == last.z && y_end > last.y ? pieces.x - 1 - last.x : 0);
            if (count <= skipped) {
                skipped -= hp_max(count, 0);
                continue;
            }
            if (skipped) {
                y += (piece + skipped) / pieces.x, piece = (piece + skipped) % pieces.x;
                count -= skipped, skipped = 0;
            }
            count = hp_min(count, wanted), wanted -= count;
            hpi_location cell = hpi_cell_at(run.nest, kernel->dimensions, hpi_point(0, 0, z));
            for (; count; ++y, piece = 0) {
                for (; piece < pieces.x && count; ++piece, --count) {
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
    const int64_t all = hpi_volume(pieces), groups = launch->groups[0];
    const bool has_slabs =
        kernel->dimensions > 2 && hpi_slab_rows(kernel, hpi_point_of(launch->extent)) < launch->extent[1];
    for (int64_t worker = run.work->first; worker < hpi_workers_end(kernel, run); ++worker) {
        const int64_t first = hpi_fair_share(all, groups, hpi_group_bound(kernel, run, worker, false));
        const int64_t end = hpi_fair_share(all, groups, hpi_group_bound(kernel, run, worker, true));
        /* Slabs order a thread's whole share, in however many parts that comes. */
        const int64_t from = has_slabs ? hpi_fair_share(all, groups, run.work->first - run.work->before) : first;
        const int64_t to = has_slabs ? hpi_fair_share(all, groups, run.work->last + run.work->after) : end;
        kernel->reset(run.total);
        if (first < end)
            hpi_walk_pieces(kernel, run, pieces, hpi_piece_at(from, pieces, kernel->dimensions),
                            hpi_piece_at(to - 1, pieces, kernel->dimensions), first - from, end - first);
        if (kernel->folds)
            kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
    }
}

#endif
