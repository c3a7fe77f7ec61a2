/* Runs an HP_GROUP kernel. */
#ifndef HIPAR_SIMT_DRIVE_GROUPS_H
#define HIPAR_SIMT_DRIVE_GROUPS_H

#include <hipar/simt/drive/workers.h>

/* Nearly every group is whole. A body that asks for its extent is compiled once more for those, with the extent a
 * constant. Its phases then unroll, divide by no variable and test no item. */
template <class Kernel, class Body>
HPI_INLINE void hpi_visit_group(const hpi_launch &launch, const hpi_nest &nest, const Body &body,
                                typename Kernel::partial &parts, hp_point id)
{
    auto g = hpi_this_group<Kernel>(launch, hpi_point_of(nest.first), id);
    if constexpr (Kernel::splits_whole) {
        const hpi_place &place = g.hpi_where;
        const auto is_cut = [&](int axis) HPI_ALWAYS {
            const int64_t cover = hpi_along(place.cover, axis);
            return cover > 1 && hpi_skipped(place, axis) + cover > hpi_along(place.extent, axis);
        };
        if (!is_cut(0) && !is_cut(1) && !is_cut(2)) {
            g.hpi_where.is_whole = true;
            return body(parts, g);
        }
    }
    body(parts, g);
}

template <class Kernel, class Body, class Store>
HPI_INLINE void hpi_drive_groups(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    if constexpr (Kernel::folds) {
        const auto run = [&](typename Kernel::partial &parts, int64_t group) HPI_ALWAYS {
            const bool flat = launch.groups[1] == 1 && launch.groups[2] == 1;
            const hp_point id = flat ? hpi_point(group, 0, 0) : hpi_unflatten(group, hpi_point_of(launch.groups), 3);
            HPI_NOTE(group, id.x, id.y, id.z);
            hpi_visit_group<Kernel>(launch, nest, body, parts, id);
            hpi_barrier(Kernel::site); /* the next group reuses the local memory */
        };
        hpi_drive_reduction<Kernel>(launch, run, store);
    } else {
        typename Kernel::partial none;
        const hp_point id = {hpi_grid_index(launch, 0), hpi_grid_index(launch, 1), hpi_grid_index(launch, 2)};
        hpi_visit_group<Kernel>(launch, nest, body, none, id);
    }
}

#endif
