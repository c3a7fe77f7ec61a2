/* Runs a whole-launch scan on a CPU. Each worker stores its own running folds, and the fold of all that came before is
 * put into them afterwards.
 * Invariant: the body runs once for each element, with a fresh part, as it does on a GPU. */
#ifndef HIPAR_CPU_DRIVE_SCAN_H
#define HIPAR_CPU_DRIVE_SCAN_H
#pragma GCC system_header

#include <hipar/cpu/drive/workers.h>

HPI_INLINE hpi_runs hpi_elements_of(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t worker)
{
    const hp_point box = hpi_point_of(run.launch->extent);
    return hpi_runs_of(hpi_group_bound(kernel, run, worker, false) * run.launch->cover,
                       hp_min(hpi_group_bound(kernel, run, worker, true) * run.launch->cover, hpi_volume(box)), box,
                       kernel->dimensions);
}

/* Small terms add up within a block before they meet the running total. */
HPI_INLINE void hpi_scan_block(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_runs *cells)
{
    kernel->copy(run.earlier, run.total);
    kernel->reset(run.within);
    for (int64_t terms = 0; cells->index < cells->end && terms < HPI_MOST_TERMS;) {
        const int64_t length = hp_min(hpi_row_left(cells, kernel->dimensions), HPI_MOST_TERMS);
        const hpi_location cell = hpi_cell_at(run.nest, kernel->dimensions, cells->at);
        for (int64_t i = 0; i < length; ++i) {
            kernel->reset(run.own);
            kernel->body(run.work, run.block, run.own, false, 0, cell.inner.x + i, cell.inner.y, cell.inner.z,
                         cell.outer);
            kernel->fold(run.within, run.within, run.own);
            kernel->copy(run.before, run.total);
            kernel->fold(run.total, run.earlier, run.within);
            kernel->store(run.block, hpi_result_at(run.launch, run.nest, kernel->dimensions, cells->index + i),
                          run.before, run.total);
        }
        terms += length;
        hpi_runs_advance(cells, length, kernel->dimensions);
    }
}

HPI_INLINE void hpi_link_workers(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    kernel->reset(run.total);
    for (int64_t worker = 0; worker < run.launch->workers; ++worker) {
        kernel->copy(run.own, hpi_worker_partial(kernel, run, worker));
        kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
        kernel->fold(run.total, run.total, run.own);
    }
}

HPI_INLINE void hpi_drive_scan(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    if (run.launch->pass == HPI_PASS_LINK) {
        hpi_link_workers(kernel, run);
        return;
    }
    for (int64_t worker = run.work->first; worker < run.work->last; ++worker) {
        hpi_runs cells = hpi_elements_of(kernel, run, worker);
        if (run.launch->pass == HPI_PASS_FINISH) {
            kernel->copy(run.before, hpi_worker_partial(kernel, run, worker));
            for (int64_t index = cells.index; index < cells.end; ++index)
                kernel->offset(run.block, hpi_result_at(run.launch, run.nest, kernel->dimensions, index), run.before);
            continue;
        }
        kernel->reset(run.total);
        while (cells.index < cells.end)
            hpi_scan_block(kernel, run, &cells);
        kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
    }
}

#endif
