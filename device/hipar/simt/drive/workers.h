/* What every driver shares, where an item is a thread: its group, and the workers of a reduction. */
#ifndef HIPAR_SIMT_DRIVE_WORKERS_H
#define HIPAR_SIMT_DRIVE_WORKERS_H

/* What a driver knows of its mapping, for hp_at. `Cells` is hpi_mapped_shape's `cells`, and `Aligned` the cells for
 * which every pointer is aligned. */
template <int Cells = 0, int Aligned = 1>
struct hpi_known {
    static constexpr int cells = Cells;
    int x, y, z;

    template <class Type>
    HPI_METHOD Type *pointer(Type *given) const
    {
        if constexpr (Aligned > 1)
            return (Type *)__builtin_assume_aligned(given, Aligned * sizeof(Type));
        else
            return given;
    }

    HPI_METHOD hpi_known_shape<Cells> shape(const hpi_mapped_shape &given) const
    {
        return {given, {x, y, z}};
    }
};

HPI_INLINE int64_t hpi_grid_index(const hpi_launch &launch, int axis)
{
    const int64_t index = launch.base[axis] + hpi_group_index(axis);
    HPI_ASSUME(index >= 0);
    return index;
}

/* A bound on an axis of a wider shape makes nvcc turn tests for its edges into a slow switch. */
HPI_INLINE int hpi_thread_along(int axis, int size, bool only_axis = true)
{
    const int index = size == 1 ? 0 : hpi_thread_index(axis);
    if (only_axis)
        HPI_ASSUME((unsigned)index < (unsigned)(size ? size : HPI_MAX_GROUP));
    return index;
}

template <class Kernel>
HPI_INLINE hpi_group<Kernel::x, Kernel::y, Kernel::z, false> hpi_this_group(const hpi_launch &launch, hp_point first,
                                                                            hp_point id)
{
    const int nx = Kernel::x ? Kernel::x : hpi_thread_count(0), ny = Kernel::x ? Kernel::y : hpi_thread_count(1);
    const int nz = Kernel::x ? Kernel::z : hpi_thread_count(2), threads = nx * ny * nz;
    const int x = hpi_thread_along(0, Kernel::x, Kernel::y * Kernel::z <= 1), y = hpi_thread_along(1, Kernel::y, false);
    const int z = hpi_thread_along(2, Kernel::z, false);
    const int rank = (z * ny + y) * nx + x, width = hpi_wave_width(), lane = (int)((unsigned)rank % width);
    const int lanes = Kernel::x && threads % width == 0 ? width : hp_min(width, threads - (rank - lane));
    return {hpi_place_of(&launch, first, id, hpi_point(nx, ny, nz),
                         hpi_point(Kernel::cover_x, Kernel::cover_y, Kernel::cover_z)),
            {x, y, z, rank},
            threads,
            hpi_wave_of(0, lanes, lane)};
}

/* The group of a pass, whose grid has one dimension. */
template <class Kernel>
HPI_INLINE auto hpi_this_worker(const hpi_launch &launch)
{
    return hpi_this_group<Kernel>(launch, hpi_point(0, 0, 0), hpi_point(hpi_grid_index(launch, 0), 0, 0));
}

/* The loads of a batch overlap. */
template <class Kernel, int Batch = 1, class Group>
HPI_INLINE typename Kernel::partial hpi_total_of_partials(const Group &g, const typename Kernel::partial *partials,
                                                          int64_t count)
{
    typename Kernel::partial total = Kernel::identity();
    int64_t i = g.hpi_self.index;
    HPI_NO_UNROLL
    for (; Batch > 1 && i + (Batch - 1) * g.hpi_threads < count; i += Batch * g.hpi_threads) {
        HPI_UNROLL
        for (int j = 0; j < Batch; ++j)
            total = Kernel()(total, partials[i + j * g.hpi_threads]);
    }
    HPI_UNROLL_BY(4)
    for (; i < count; i += g.hpi_threads)
        total = Kernel()(total, partials[i]);
    return hpi_reduce_threads(g, total, Kernel(), Kernel::site);
}

struct hpi_no_lead {
    template <class Parts>
    HPI_METHOD int64_t operator()(Parts &, int64_t group) const
    {
        return group;
    }
};

/* After a fold of the group's threads, whose cells this borrows. Tells them all whether the group is the last worker to
 * come here, and then it sees what the others stored before they came. */
template <class Kernel, class Group>
HPI_INLINE bool hpi_arrives_last(const Group &g, const hpi_launch &launch)
{
    const bool is_last = g.hpi_self.index == 0 && hpi_arrive(&launch.fault->arrived, launch.workers);
    if constexpr (Group::hpi_in_one_wave) {
        hpi_barrier(Kernel::site);
        return hpi_from_lane(g.hpi_lanes, is_last, 0, Kernel::site);
    } else {
        unsigned char *const told = (unsigned char *)hpi_wave_cells<typename Kernel::partial>(g);
        if (g.hpi_self.index == 0)
            *told = is_last;
        hpi_barrier(Kernel::site);
        if (!*told)
            return false;
        hpi_barrier(Kernel::site);
        return true;
    }
}

/* Each worker calls run(parts, group) for every `workers`th group, and keeps one partial; the last pass folds those.
 * `Banded` deals the groups to one residency of workers after another instead, so that they run nearly in order and
 * find their neighbours' cells in the cache. Otherwise `lead` may run a worker's first groups, and gives the next. */
template <class Kernel, bool Banded = false, class Run, class Store, class Lead = hpi_no_lead>
HPI_INLINE void hpi_drive_reduction(const hpi_launch &launch, const Run &run, const Store &store, const Lead &lead = {})
{
    hpi_await_pass();
    const auto g = hpi_this_worker<Kernel>(launch);
    auto *const partials = (typename Kernel::partial *)launch.scratch;
    if (launch.pass != HPI_PASS_FINISH) {
        auto parts = Kernel::identity();
        const int64_t groups = hpi_volume(hpi_point_of(launch.groups));
        if constexpr (Banded) {
            const unsigned workers = launch.workers, worker = (unsigned)hp_group_id(g, 0);
            const unsigned band = workers % HPI_WORKER_ROUNDS ? workers : workers / HPI_WORKER_ROUNDS;
            const bool has_one = workers == (unsigned)groups; /* which saves three divisions */
            const unsigned length = has_one ? 0 : (((unsigned)groups - 1) / workers + 1) * band;
            const unsigned first = has_one ? 0 : worker / band * length;
            const unsigned end = has_one ? worker + 1 : hp_min(first + length, (unsigned)groups);
            for (unsigned group = has_one ? worker : first + worker % band; group < end; group += band)
                run(parts, group);
        } else {
            for (int64_t group = lead(parts, hp_group_id(g, 0)); group < groups; group += launch.workers)
                run(parts, group);
        }
        parts = hpi_reduce_threads(g, parts, Kernel(), Kernel::site);
        if (g.hpi_self.index == 0)
            partials[hp_group_id(g, 0)] = parts;
        if (!(Kernel::traits & HPI_HAS_WHOLE_PASS) || launch.pass != HPI_PASS_WHOLE ||
            !hpi_arrives_last<Kernel>(g, launch))
            return;
    }
    constexpr int batch = sizeof *partials <= 4 ? 16 : sizeof *partials <= 8 ? 8 : 1;
    const auto total = hpi_total_of_partials<Kernel, batch>(g, partials, launch.workers);
    if (g.hpi_self.index == 0)
        store(0, total, total);
}

#endif
