/* Runs an HP_SEGMENTS kernel on a CPU; algorithms/partition.h explains rows, ticks and stretches.
 *
 * A worker folds each row of its stretch in turn. It keeps the fold of the row that it leaves open, and of a row that
 * earlier workers began, for the last pass.
 * Invariant: each row is closed once, by the worker whose stretch holds its closing tick. */
#ifndef HIPAR_CPU_DRIVE_SEGMENTS_H
#define HIPAR_CPU_DRIVE_SEGMENTS_H
#pragma GCC system_header

#include <hipar/cpu/drive/groups.h>

/* Folds the entries into `own`; a long row in strands. The empty assembly keeps the loops scalar: vectorised, short
 * rows and gathers are both slower. */
HPI_INLINE void hpi_take_entries(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t segment, int64_t entry,
                                 int64_t end)
{
    kernel->reset(run.own);
    while (__builtin_expect(end - entry >= HPI_LONG_ROW, 0)) {
        const int64_t pause = entry + hp_min(end - entry, HPI_MOST_TERMS * HPI_ROW_STRANDS);
        kernel->clear(run.strands, HPI_ROW_STRANDS);
        for (; pause - entry >= HPI_ROW_STRANDS; entry += HPI_ROW_STRANDS)
            for (int strand = 0; strand < HPI_ROW_STRANDS; ++strand) {
                __asm__("");
                hpi_visit_body(kernel, run, run.strands, true, strand, entry + strand, segment, false);
            }
        kernel->gather(run.own, run.strands, HPI_ROW_STRANDS);
    }
    for (; entry < end; ++entry) {
        __asm__("");
        hpi_visit_body(kernel, run, run.own, false, 0, entry, segment, false);
    }
}

HPI_INLINE void *hpi_head_of(const hpi_cpu_kernel *kernel, hpi_cpu_run run, int64_t worker)
{
    return hpi_worker_partial(kernel, run, HPI_FIRST_HEAD(run.launch->workers) + worker);
}

HPI_INLINE void hpi_take_stretch(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_line line, int64_t worker,
                                 hpi_stretch own)
{
    const bool begun = hpi_position(line, own.first_row) + own.first_row < own.begin;
    const int64_t head_row = kernel->folds && begun ? own.first_row : -1, stop = own.end - own.last_row;
    int64_t from = own.begin - own.first_row;
    for (int64_t row = own.first_row; row < line.arrays.count; ++row) {
        const bool open = __builtin_expect(row == own.last_row, 0);
        const int64_t to = open ? stop : hpi_position(line, row + 1);
        if (!hpi_holds(to >= from && to <= stop, HPI_BAD_OFFSETS) || (open && from >= to))
            return;
        const int64_t shift = line.plain || from < to ? hpi_shift_to_entry(line, row) : 0,
                      segment = hpi_segment_of(line, row);
        hpi_take_entries(kernel, run, segment, from + shift, to + shift);
        if (open) {
            if (kernel->folds)
                kernel->copy(hpi_worker_partial(kernel, run, worker), run.own);
            return;
        }
        if (__builtin_expect(row == head_row, 0))
            kernel->copy(hpi_head_of(kernel, run, worker), run.own);
        else
            hpi_visit_body(kernel, run, run.own, false, 0, 0, segment, true);
        from = to;
    }
}

HPI_INLINE void hpi_close_shared_rows(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_line line)
{
    for (int64_t worker = run.work->first * HPI_FORM_ITEMS; worker < run.work->last * HPI_FORM_ITEMS; ++worker) {
        const hpi_shared_row shared = hpi_shared_row_of(line, run.launch->workers, worker);
        if (shared.first_sharer == worker)
            continue;
        kernel->copy(run.own, hpi_head_of(kernel, run, worker));
        for (int64_t sharer = shared.first_sharer; sharer < worker; ++sharer)
            kernel->fold(run.own, run.own, hpi_worker_partial(kernel, run, sharer));
        hpi_visit_body(kernel, run, run.own, false, 0, 0, hpi_segment_of(line, shared.row), true);
    }
}

HPI_INLINE void hpi_drive_segments(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_segments arrays)
{
    const hpi_line line = hpi_line_of(arrays, kernel->wide, !arrays.offsets);
    const int64_t workers = run.launch->workers;
    if (run.launch->pass == HPI_PASS_FINISH) {
        hpi_close_shared_rows(kernel, run, line);
        return;
    }
    for (int64_t worker = run.work->first; worker < run.work->last; ++worker) {
        if (run.launch->pass != HPI_PASS_RUN) {
            const hp_point size = {HPI_FORM_ITEMS, 1, 1};
            hpi_partition(hpi_group_at(run.launch, hpi_point(0, 0, 0), hpi_point(worker, 0, 0), size, size), run.launch,
                          arrays, kernel->wide);
            continue;
        }
        const hpi_stretch own = hpi_stretch_of(&arrays, workers, worker, hpi_stretch_ticks(&arrays, workers));
        hpi_holds(hpi_cuts_fit(line, workers, worker, own), HPI_BAD_OFFSETS);
        if (own.begin >= own.end)
            continue;
        if (kernel->folds)
            kernel->reset(hpi_worker_partial(kernel, run, worker));
        /* Plain offsets get a loop of their own, with no test for the other kinds. */
        if (line.plain)
            hpi_take_stretch(kernel, run, hpi_line_of(arrays, kernel->wide, true), worker, own);
        else
            hpi_take_stretch(kernel, run, hpi_line_of(arrays, kernel->wide, false), worker, own);
    }
}

#endif
