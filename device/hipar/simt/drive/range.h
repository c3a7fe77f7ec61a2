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
 * and a constant length, so that a short body is unrolled and its loads overlap. A kernel with tiles seldom comes here.
 */
template <class Facts, int Rounds, bool Unroll, class Visit>
HPI_INLINE void hpi_visit_elements(const hpi_launch &launch, int64_t first, int count, const Visit &visit)
{
    const int rank = hpi_thread_along(0, Facts::x);
    hpi_cursor<uint64_t, (Facts::dimensions < 3 ? Facts::dimensions : 3)> at(first + rank, Facts::x, launch.extent[0],
                                                                             launch.extent[1]);
    const auto take = [&](int round) HPI_ALWAYS {
        HPI_NOTE(range_item, first + rank + round * Facts::x);
        visit(rank + round * Facts::x, hpi_point((int64_t)at.x, (int64_t)at.y, (int64_t)at.z));
        at.advance();
    };
    if (Facts::has_tiles || count != Rounds * Facts::x) {
        HPI_NO_UNROLL
        for (int round = 0; round * Facts::x + rank < count; ++round)
            take(round);
    } else if constexpr (Facts::has_tiles) {
    } else if (Facts::folds && Facts::dimensions == 1 && HPI_TUNED_FOR_AMD) {
        hpi_visit_runs<Facts::x, Rounds>(first, rank, visit);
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

template <class Facts>
HPI_INLINE int hpi_elements_from(const hpi_launch &launch, int64_t first, int cover)
{
    const int64_t total = Facts::dimensions == 1 ? launch.extent[0] : hpi_volume(hpi_point_of(launch.extent));
    return (int)hp_min(total - first, cover);
}

template <class Facts, class Body>
HPI_INLINE void hpi_visit_position(const hpi_nest &nest, const Body &body, typename Facts::partial &parts, hp_point at)
{
    const hpi_location cell = hpi_cell_at(&nest, Facts::dimensions, at);
    body(parts, 0, cell.inner.x, cell.inner.y, cell.inner.z, cell.outer.x, cell.outer.y, cell.outer.z);
}

template <class Facts, class Body, class Store>
HPI_INLINE void hpi_drive_range(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    constexpr bool leads = Facts::folds && Facts::dimensions == 1;
    const auto visit = [&](typename Facts::partial &parts, int64_t first, int count) HPI_ALWAYS {
        constexpr int rounds = Facts::cover_x / Facts::x;
        hpi_visit_elements<Facts, rounds, leads && (rounds > HPI_REDUCE_ROUNDS(0))>(
            launch, first, count,
            [&](int, hp_point at) HPI_ALWAYS { hpi_visit_position<Facts>(nest, body, parts, at); });
    };
    const auto run = [&](typename Facts::partial &parts, int64_t group) HPI_ALWAYS {
        const int64_t first = group * launch.cover;
        const int count = hpi_elements_from<Facts>(launch, first, (int)launch.cover);
        visit(parts, first, leads ? hp_min(count, Facts::cover_x - 1) : count);
    };
    if constexpr (leads) {
        /* Whole stretches have a loop of their own, with no test in it. */
        hpi_drive_reduction<Facts>(launch, run, store, [&](typename Facts::partial &parts, int64_t group) HPI_ALWAYS {
            const int64_t whole =
                launch.cover == Facts::cover_x ? (int64_t)((uint64_t)launch.extent[0] / Facts::cover_x) : 0;
            HPI_NO_UNROLL
            for (; group < whole; group += launch.workers)
                visit(parts, group * Facts::cover_x, Facts::cover_x);
            return group;
        });
    } else if constexpr (Facts::folds) {
        hpi_drive_reduction<Facts>(launch, run, store);
    } else {
        typename Facts::partial none;
        run(none, hpi_grid_index(launch, 0));
    }
}

#endif
