/* Runs an HP_GROUP kernel. */
#ifndef HIPAR_SIMT_DRIVE_GROUPS_H
#define HIPAR_SIMT_DRIVE_GROUPS_H

#include <hipar/simt/drive/workers.h>

template <class Kernel, class Body, class Store>
HPI_INLINE void hpi_drive_groups(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    if constexpr (Kernel::folds) {
        const auto run = [&](typename Kernel::partial &parts, int64_t group) HPI_ALWAYS {
            const bool flat = launch.groups[1] == 1 && launch.groups[2] == 1;
            const hp_point id = flat ? hpi_point(group, 0, 0) : hpi_unflatten(group, hpi_point_of(launch.groups), 3);
            HPI_NOTE(group, id.x, id.y, id.z);
            body(parts, hpi_this_group<Kernel>(launch, hpi_point_of(nest.first), id));
            hpi_barrier(Kernel::site); /* the next group reuses the local memory */
        };
        hpi_drive_reduction<Kernel>(launch, run, store);
    } else {
        typename Kernel::partial none;
        const hp_point id = {hpi_grid_index(launch, 0), hpi_grid_index(launch, 1), hpi_grid_index(launch, 2)};
        body(none, hpi_this_group<Kernel>(launch, hpi_point_of(nest.first), id));
    }
}

#endif
