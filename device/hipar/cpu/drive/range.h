/* Runs an HP_RANGE kernel on a CPU. A worker takes a stretch of the flattened range, in runs along x.
 * Invariant: no strand takes more than some hundreds of terms before it is gathered, so a sum that rounds is as
 * accurate as on a GPU. */
#ifndef HIPAR_CPU_DRIVE_RANGE_H
#define HIPAR_CPU_DRIVE_RANGE_H
#pragma GCC system_header

#include <hipar/cpu/drive/workers.h>

HPI_INLINE hpi_runs hpi_elements_of(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t worker)
{
    const hp_point box = hpi_point_of(run.launch->extent);
    return hpi_runs_of(hpi_group_bound(kernel, run, worker, false) * run.launch->cover,
                       hp_min(hpi_group_bound(kernel, run, worker, true) * run.launch->cover, hpi_volume(box)), box,
                       kernel->dimensions);
}

/* A reduction takes whole strips of strands, so that its parts stay in vector registers. */
HPI_INLINE void hpi_visit_row(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hp_point at, int64_t length)
{
    int64_t i = 0;
    for (; kernel->folds && length - i >= HPI_STRANDS; i += HPI_STRANDS)
        for (int strand = 0; strand < HPI_STRANDS; ++strand)
            kernel->body(run.work, run.block, run.strands, true, strand, at.x + i + strand, at.y, at.z);
    for (; i < length; ++i)
        kernel->body(run.work, run.block, run.strands, true, 0, at.x + i, at.y, at.z);
}

HPI_INLINE void hpi_drive_range(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    if (hpi_finish_reduction(kernel, run))
        return;
    for (int64_t worker = run.work->first; worker < hpi_workers_end(kernel, run); ++worker) {
        hpi_runs cells = hpi_elements_of(kernel, run, worker);
        kernel->reset(run.total);
        while (cells.index < cells.end) {
            kernel->clear(run.strands, HPI_STRANDS);
            for (int64_t terms = 0; cells.index < cells.end && terms < HPI_MOST_TERMS;) {
                const int64_t left = hpi_row_left(&cells, kernel->dimensions);
                const int64_t length = kernel->folds ? hp_min(left, HPI_MOST_TERMS * HPI_STRANDS) : left;
                hpi_visit_row(kernel, run, cells.at, length);
                terms += kernel->folds ? length / HPI_STRANDS + length % HPI_STRANDS : 0;
                hpi_runs_advance(&cells, length, kernel->dimensions);
            }
            kernel->gather(run.total, run.strands, HPI_STRANDS);
        }
        if (kernel->folds)
            kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
    }
}

#endif
