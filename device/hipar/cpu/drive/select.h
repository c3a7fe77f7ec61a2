/* Runs a selection on a CPU. Threads draw tiles by ticket. Each gathers what its tile keeps, waits for the count of all
 * that earlier tiles kept, passes its own on, and only then writes.
 * Invariant: a thread waits only for a lower ticket, whose thread is running. The body runs once for each element. */
#ifndef HIPAR_CPU_DRIVE_SELECT_H
#define HIPAR_CPU_DRIVE_SELECT_H
#pragma GCC system_header

#include <hipar/cpu/drive/workers.h>

HPI_INLINE int64_t hpi_pack_kept(const hpi_cpu_kernel *kernel, hpi_cpu_run run, hpi_runs cells, char *kept)
{
    int64_t count = 0;
    while (cells.index < cells.end) {
        const int64_t length = hpi_row_left(&cells, kernel->dimensions);
        const hpi_location cell = hpi_cell_at(run.nest, kernel->dimensions, cells.at);
        for (int64_t i = 0; i < length; ++i) {
            kernel->reset(run.own);
            kernel->body(run.work, run.block, run.own, false, 0, cell.inner.x + i, cell.inner.y, cell.inner.z,
                         cell.outer);
            __builtin_memcpy(kept + count * kernel->kept_bytes, run.own, kernel->kept_bytes);
            count += *((const bool *)run.own + kernel->kept_bytes);
        }
        hpi_runs_advance(&cells, length, kernel->dimensions);
    }
    return count;
}

/* A tile's word is one more than the count up to its end. */
HPI_INLINE void hpi_drive_select(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    char kept[HPI_SELECT_TILE_BYTES];
    uint64_t *const board = (uint64_t *)((char *)run.launch->scratch + HPI_SCAN_BOARD_AT);
    const hp_point box = hpi_point_of(run.launch->extent);
    for (int64_t round = run.work->first; round < run.work->last; ++round) {
        const int64_t tile = hp_atomic_add((unsigned *)run.launch->scratch, 1u), first = tile * run.launch->cover;
        const int64_t end = hp_min(first + run.launch->cover, hpi_volume(box));
        const int64_t count = hpi_pack_kept(kernel, run, hpi_runs_of(first, end, box, kernel->dimensions), kept);
        const int64_t before = tile ? (int64_t)hp_atomic_await(&board[tile - 1], 1) - 1 : 0;
        hp_atomic_store(&board[tile], (uint64_t)(before + count + 1));
        kernel->reset(run.own);
        if (tile + 1 == run.launch->workers)
            kernel->store(run.block, before + count, run.own, run.own);
        *((bool *)run.own + kernel->kept_bytes) = true;
        for (int64_t i = 0; i < count; ++i) {
            __builtin_memcpy(run.own, kept + i * kernel->kept_bytes, kernel->kept_bytes);
            kernel->store(run.block, before + i, run.own, run.own);
        }
    }
}

#endif
