/* Runs an HP_RANGE kernel by stretches: a group takes a stretch of the flattened range, in rounds of one element a
 * thread. */
#ifndef HIPAR_SIMT_DRIVE_RANGE_H
#define HIPAR_SIMT_DRIVE_RANGE_H

#include <hipar/simt/drive/workers.h>

/* Visits a whole stretch of one dimension in runs of four neighbours, whose loads AMD's compiler merges into one. */
template <int Items, int Rounds, class Visit>
HPI_INLINE void hpi_visit_runs(int64_t first, int rank, const Visit &visit)
{
    HPI_UNROLL
    for (int round = 0; round < Rounds; ++round) {
        const int start = round < Rounds / 4 * 4 ? round / 4 * 4 * Items + 4 * rank : round * Items + rank;
        const int take = round < Rounds / 4 * 4 ? round % 4 : 0;
        HPI_NOTE(range_item, first + start + take);
        visit(start + take, hpi_point(first + start + take, 0, 0));
    }
}

/* Calls visit(place, position) for this thread's elements among the `count` from `first`. A whole stretch has no tests
 * and a constant length, so that a short body is unrolled and its loads overlap. A heavy one gains nothing
 * from that, and one with tiles seldom comes here.
 */
template <class Kernel, int Rounds, bool Unroll, class Visit>
HPI_INLINE void hpi_visit_elements(const hpi_launch &launch, int64_t first, int count, const Visit &visit)
{
    const int rank = hpi_thread_along(0, Kernel::x);
    hpi_cursor<uint64_t, (Kernel::dimensions < 3 ? Kernel::dimensions : 3)> at(first + rank, Kernel::x,
                                                                               launch.extent[0], launch.extent[1]);
    const auto take = [&](int round) HPI_ALWAYS {
        HPI_NOTE(range_item, first + rank + round * Kernel::x);
        visit(rank + round * Kernel::x, hpi_point((int64_t)at.x, (int64_t)at.y, (int64_t)at.z));
        at.advance();
    };
    if (!Kernel::unrolls || count != Rounds * Kernel::x) {
        HPI_NO_UNROLL
        for (int round = 0; round * Kernel::x + rank < count; ++round)
            take(round);
    } else if constexpr (!Kernel::unrolls) {
    } else if (Kernel::folds && Kernel::dimensions == 1 && HPI_TUNED_FOR_AMD) {
        hpi_visit_runs<Kernel::x, Rounds>(first, rank, visit);
    } else if constexpr (Unroll) {
        HPI_UNROLL
        for (int round = 0; round < Rounds; ++round)
            take(round);
    } else {
        for (int round = 0; round < Rounds; ++round)
            take(round);
    }
    HPI_NOTE(range_item, -1);
}

/* The elements of the range, which may end at a count on the device. */
template <class Kernel>
HPI_INLINE int64_t hpi_counted_length(const hpi_launch &launch, const hpi_nest &nest)
{
    const int64_t *count = (const int64_t *)nest.first[HP_MAX_RANK - 1];
    if (Kernel::dimensions > 1 || !count)
        return Kernel::dimensions == 1 ? launch.extent[0] : hpi_volume(hpi_point_of(launch.extent));
    const int64_t length = *count;
    return hpi_holds((uint64_t)length <= (uint64_t)launch.extent[0], HPI_COUNT_PAST_BOUND) ? length : 0;
}

template <class Kernel>
HPI_INLINE int hpi_elements_from(const hpi_launch &launch, int64_t first, int cover)
{
    const int64_t total = Kernel::dimensions == 1 ? launch.extent[0] : hpi_volume(hpi_point_of(launch.extent));
    return (int)hp_min(total - first, cover);
}

template <class Kernel, class Body>
HPI_INLINE void hpi_visit_position(const hpi_nest &nest, const Body &body, typename Kernel::partial &parts, hp_point at)
{
    const hpi_location cell = hpi_cell_at(&nest, Kernel::dimensions, at);
    body(parts, 0, cell.inner.x, cell.inner.y, cell.inner.z, cell.outer.x, cell.outer.y, cell.outer.z);
}

template <class Kernel, class Body, class Store>
HPI_INLINE void hpi_drive_range(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    constexpr bool leads = Kernel::folds && Kernel::dimensions == 1 && Kernel::unrolls;
    const int64_t total = hpi_counted_length<Kernel>(launch, nest);
    const auto visit = [&](typename Kernel::partial &parts, int64_t first, int count) HPI_ALWAYS {
        constexpr int rounds = Kernel::cover_x / Kernel::x;
        hpi_visit_elements<Kernel, rounds, leads && (rounds > HPI_REDUCE_ROUNDS(0))>(
            launch, first, count,
            [&](int, hp_point at) HPI_ALWAYS { hpi_visit_position<Kernel>(nest, body, parts, at); });
    };
    const auto run = [&](typename Kernel::partial &parts, int64_t group) HPI_ALWAYS {
        const int64_t first = group * launch.cover;
        const int count = (int)hp_clamp(total - first, 0, (int64_t)launch.cover);
        visit(parts, first, leads ? hp_min(count, Kernel::cover_x - 1) : count);
    };
    if constexpr (leads) {
        /* Whole stretches have a loop of their own, with no test in it. */
        hpi_drive_reduction<Kernel>(launch, run, store, [&](typename Kernel::partial &parts, int64_t group) HPI_ALWAYS {
            const int64_t whole = launch.cover == Kernel::cover_x ? (int64_t)((uint64_t)total / Kernel::cover_x) : 0;
            HPI_NO_UNROLL
            for (; group < whole; group += launch.workers)
                visit(parts, group * Kernel::cover_x, Kernel::cover_x);
            return group;
        });
    } else if constexpr (Kernel::folds) {
        hpi_drive_reduction<Kernel>(launch, run, store);
    } else {
        typename Kernel::partial none;
        run(none, hpi_grid_index(launch, 0));
    }
}

#endif
