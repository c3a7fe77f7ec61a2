/* Runs an HP_GROUP kernel on a CPU: one group after another. */
#ifndef HIPAR_CPU_DRIVE_GROUPS_H
#define HIPAR_CPU_DRIVE_GROUPS_H
#pragma GCC system_header

#include <hipar/cpu/drive/workers.h>

HPI_INLINE int hpi_count_strands(hp_point size)
{
    const int64_t items = hpi_volume(size);
    return items > 128 ? HPI_MOST_STRANDS : items > 64 ? 128 : items > HPI_STRANDS ? 64 : HPI_STRANDS;
}

HPI_INLINE hp_point hpi_shape_or_given(hp_point fixed, const hpi_cpu_work *work)
{
    return fixed.x ? fixed : hpi_point(work->shape[0], work->shape[1], work->shape[2]);
}

HPI_INLINE hp_group hpi_group_at(const hpi_launch *launch, hp_point first, hp_point id, hp_point size, hp_point cover)
{
    const hp_group g = {hpi_place_of(launch, first, id, size, cover), hpi_count_strands(size), 0};
    return g;
}

HPI_INLINE void hpi_drive_groups(const hpi_cpu_kernel *kernel, hpi_cpu_run run)
{
    if (hpi_finish_reduction(kernel, run))
        return;
    const int strands = hpi_count_strands(hpi_shape_or_given(kernel->shape, run.work));
    for (int64_t worker = run.work->first; worker < hpi_workers_end(kernel, run); ++worker) {
        hpi_runs groups = hpi_runs_of(hpi_group_bound(kernel, run, worker, false),
                                      hpi_group_bound(kernel, run, worker, true), hpi_point_of(run.launch->groups), 3);
        kernel->reset(run.total);
        while (groups.index < groups.end) {
            const int64_t stop = kernel->folds ? hp_min(groups.end, groups.index + HPI_MOST_TERMS / 4) : groups.end;
            kernel->clear(run.strands, strands);
            for (; groups.index < stop; hpi_runs_advance(&groups, 1, 3))
                hpi_visit_body(kernel, run, run.strands, true, 0, groups.at.x, groups.at.y, groups.at.z);
            kernel->gather(run.total, run.strands, strands);
        }
        if (kernel->folds)
            kernel->copy(hpi_worker_partial(kernel, run, worker), run.total);
    }
}

#endif
