/* Moving tiles, where an item is a thread. Threads run along the array's rows, so its accesses coalesce. A box inside
 * the array needs no tests, and moves 16 bytes at a time if its rows are aligned. */
#ifndef HIPAR_SIMT_TILES_H
#define HIPAR_SIMT_TILES_H

template <class Group, class Type>
struct hpi_tile_move {
    static constexpr int wide_count = 16 % sizeof(Type) == 0 ? 16 / sizeof(Type) : 0;
    static constexpr bool copies_ahead =
        HPI_COPIES_AHEAD && sizeof(Type) == alignof(Type) && wide_count > 0 && wide_count < 8;
    const Group &g;
    Type *const tile, *const array;
    const hpi_tile_layout box;
    const hpi_plain_shape shape;
    const hp_point origin;
    const char *const site;

    HPI_METHOD hpi_tile_move(const Group &group, const Type *cells, hpi_plain_shape size, const Type *data,
                             hpi_plain_shape extent, hp_point corner, int flags, const char *where)
        : g(group), tile(const_cast<Type *>(cells)), array(const_cast<Type *>(data)),
          box(hpi_tile_layout_of(size, flags, sizeof(Type), HPI_TILE_TOO_LARGE)), shape(extent), origin(corner),
          site(where)
    {
        [[maybe_unused]] const int64_t arguments[] = {
            (int64_t)cells, (int64_t)data, size.nx,  size.ny,  size.nz, extent.nx,        extent.ny,
            extent.nz,      corner.x,      corner.y, corner.z, flags,   extent.row_bytes, extent.slice_bytes};
        HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, arguments, sizeof arguments, site);
    }

    HPI_METHOD Type *in_tile(int x, int y, int z) const
    {
        return hpi_moved(tile, x * box.x_bytes + y * box.y_bytes + z * box.z_bytes);
    }

    HPI_METHOD Type *in_array(int x, int y, int z) const
    {
        return hpi_moved(hpi_moved(array, hpi_offset(shape, origin, sizeof(Type))),
                         hpi_offset(shape, hpi_point(x, y, z), sizeof(Type)));
    }

    /* The element that stands for one of the box, or null. */
    HPI_METHOD Type *near_edge(int x, int y, int z, int flags, bool &found) const
    {
        const hp_point at = {hpi_edge(origin.x + x, shape.nx, flags), hpi_edge(origin.y + y, shape.ny, flags),
                             hpi_edge(origin.z + z, shape.nz, flags)};
        found = (at.x | at.y | at.z) >= 0;
        return hpi_moved(array, hpi_offset(shape, at, sizeof(Type)));
    }

    HPI_METHOD bool aligned(const void *first, int64_t row_bytes, int64_t slice_bytes) const
    {
        return (((int64_t)first | (box.ny > 1 ? row_bytes : 0) | (box.nz > 1 ? slice_bytes : 0)) & 15) == 0;
    }

    HPI_METHOD bool array_is_wide() const
    {
        return wide_count > 0 && box.nx * sizeof(Type) % 16 == 0 &&
               aligned(in_array(0, 0, 0), shape.row_bytes, shape.slice_bytes);
    }

    HPI_METHOD bool tile_is_wide() const
    {
        return box.x_bytes == sizeof(Type) && aligned(tile, box.y_bytes, box.z_bytes);
    }

    template <int Count, int Dimensions, class Visit>
    HPI_METHOD void walk(Visit visit) const
    {
        const int nx = box.nx / Count;
        const hpi_box cells = {nx, box.ny, box.nz, nx * box.ny * box.nz};
        HPI_NOTE(tile, sizeof(Type));
        HPI_UNROLL
        for (hpi_box_phase<Group, false, Dimensions> phase(g, cells, INT_MAX, site); phase.more(); phase.next()) {
            const int x = phase.enter();
            visit(x * Count, (int)phase.at.y, (int)phase.at.z);
        }
        HPI_NOTE(tile, 0);
    }

    /* Visits runs of `Count` elements. A tile's dimensions are nearly always known, and then one walk remains. */
    template <int Count = 1, class Visit>
    HPI_METHOD void each(Visit visit) const
    {
        if (box.nz > 1)
            walk<Count ? Count : 1, 3>(visit);
        else if (box.ny > 1)
            walk<Count ? Count : 1, 2>(visit);
        else
            walk<Count ? Count : 1, 1>(visit);
    }

    HPI_METHOD void get(Type *to, const Type *from, bool ahead) const
    {
        if constexpr (copies_ahead) {
            if (ahead)
                return hpi_copy_start<sizeof(Type)>(to, from);
        }
        *to = *from;
    }

    HPI_METHOD void get_wide(int x, int y, int z, bool ahead) const
    {
        if (HPI_COPIES_AHEAD && ahead)
            hpi_copy_start<16>(in_tile(x, y, z), in_array(x, y, z));
        else
            *(hpi_wide *)in_tile(x, y, z) = *(const hpi_wide *)in_array(x, y, z);
    }

    HPI_METHOD void get_near_edge(int x, int y, int z, int flags, const Type &fill) const
    {
        const bool ahead = flags & HP_ASYNC;
        bool found;
        const Type *const from = near_edge(x, y, z, flags, found);
        /* A choice between two structs becomes one between their addresses, which puts the fill on the stack. */
        if (!found || (__is_class(Type) && !ahead))
            *in_tile(x, y, z) = fill;
        if (found)
            get(in_tile(x, y, z), from, ahead);
    }

    /* The places along one axis of the box that lie in the array. */
    struct stretch {
        int first;
        unsigned length;

        HPI_METHOD stretch(int64_t corner, int64_t extent, int size)
            : first((int)hp_clamp(-corner, 0, size)), length((int)hp_clamp(extent - corner, first, size) - first)
        {
        }

        HPI_METHOD bool holds(int at) const
        {
            return (unsigned)(at - first) < length;
        }
    };

    /* If the edges fall between runs of 16 bytes, each run is either copied or filled. */
    HPI_METHOD void load_across_edge(int flags, const Type &fill) const
    {
        if ((flags & (HP_EDGE_CLAMP | HP_EDGE_WRAP)) || !array_is_wide() || !tile_is_wide() ||
            ((origin.x | shape.nx) & (wide_count - 1)))
            return each([&](int x, int y, int z) HPI_ALWAYS { get_near_edge(x, y, z, flags, fill); });
        const stretch across(origin.x, shape.nx, box.nx), down(origin.y, shape.ny, box.ny),
            deep(origin.z, shape.nz, box.nz);
        each<wide_count>([&](int x, int y, int z) HPI_ALWAYS {
            if (across.holds(x) && down.holds(y) && deep.holds(z))
                return get_wide(x, y, z, flags & HP_ASYNC);
            HPI_UNROLL
            for (int i = 0; i < wide_count; ++i)
                *in_tile(x + i, y, z) = fill;
        });
    }

    HPI_METHOD void load_inside(bool ahead) const
    {
        if (array_is_wide() && tile_is_wide()) {
            each<wide_count>([&](int x, int y, int z) HPI_ALWAYS { get_wide(x, y, z, ahead); });
        } else if (array_is_wide() && !(copies_ahead && ahead)) {
            each<wide_count>([&](int x, int y, int z) HPI_ALWAYS {
                const hpi_wide bytes = *(const hpi_wide *)in_array(x, y, z);
                Type run[wide_count ? wide_count : 1];
                HPI_COPY_BYTES(run, &bytes, wide_count * sizeof(Type));
                HPI_UNROLL
                for (int i = 0; i < wide_count; ++i)
                    *in_tile(x + i, y, z) = run[i];
            });
        } else {
            each([&](int x, int y, int z) HPI_ALWAYS { get(in_tile(x, y, z), in_array(x, y, z), ahead); });
        }
    }

    HPI_METHOD void store_inside() const
    {
        if (array_is_wide() && tile_is_wide()) {
            each<wide_count>([&](int x, int y, int z)
                                 HPI_ALWAYS { *(hpi_wide *)in_array(x, y, z) = *(const hpi_wide *)in_tile(x, y, z); });
        } else if (array_is_wide()) {
            each<wide_count>([&](int x, int y, int z) HPI_ALWAYS {
                Type run[wide_count ? wide_count : 1];
                HPI_UNROLL
                for (int i = 0; i < wide_count; ++i)
                    run[i] = *in_tile(x + i, y, z);
                hpi_wide bytes;
                HPI_COPY_BYTES((void *)&bytes, run, wide_count * sizeof(Type));
                *(hpi_wide *)in_array(x, y, z) = bytes;
            });
        } else {
            each([&](int x, int y, int z) HPI_ALWAYS { *in_array(x, y, z) = *in_tile(x, y, z); });
        }
    }
};

template <class Group, class Type>
HPI_INLINE void hpi_tile_load(const Group &g, Type *tile, hpi_plain_shape size, const Type *array,
                              hpi_plain_shape shape, hp_point origin, int flags, hpi_plain_t<Type> fill,
                              const char *site)
{
    const hpi_tile_move<Group, Type> move(g, tile, size, array, shape, origin, flags, site);
    const bool ahead = flags & HP_ASYNC;
    if (hpi_tile_inside(move.box, shape, origin))
        move.load_inside(ahead);
    else
        move.load_across_edge(flags, fill);
    if (ahead)
        hpi_copy_commit();
    else if (!(flags & HP_NOWAIT))
        hpi_sync(g, site);
}

template <class Group, class Type>
HPI_INLINE void hpi_tile_store(const Group &g, const Type *tile, hpi_plain_shape size, Type *array,
                               hpi_plain_shape shape, hp_point origin, int flags, const char *site)
{
    const hpi_tile_move<Group, Type> move(g, tile, size, array, shape, origin, flags, site);
    if (hpi_tile_inside(move.box, shape, origin)) {
        move.store_inside();
    } else {
        move.each([&](int x, int y, int z) HPI_ALWAYS {
            bool found;
            Type *const to = move.near_edge(x, y, z, HP_EDGE_FILL, found);
            if (found)
                *to = *move.in_tile(x, y, z);
        });
    }
    if (!(flags & HP_NOWAIT))
        hpi_sync(g, site);
}

template <class Group, class Type>
HPI_INLINE void hpi_tile_fill(const Group &g, Type *tile, hpi_plain_shape size, hpi_plain_t<Type> value,
                              const char *site)
{
    const hpi_tile_move<Group, Type> move(g, tile, size, tile, size, hpi_point(0, 0, 0), 0, site);
    HPI_NOTE(same, Group::hpi_is_team, g.hpi_lanes.mask, &value, sizeof value, site);
    move.each([&](int x, int y, int z) HPI_ALWAYS { *move.in_tile(x, y, z) = value; });
    hpi_sync(g, site);
}

template <int Pending, class Group>
HPI_INLINE void hpi_tile_wait(const Group &g, const char *site)
{
    static_assert(HPI_IS_PENDING(Pending), HPI_BAD_PENDING);
    hpi_copy_wait<Pending>();
    hpi_sync(g, site);
}

#define HPI_TILE_LOAD(...) hpi_tile_load(__VA_ARGS__, HPI_SITE)
#define HPI_TILE_STORE(...) hpi_tile_store(__VA_ARGS__, HPI_SITE)
#define HPI_TILE_FILL(...) hpi_tile_fill(__VA_ARGS__, HPI_SITE)
#define HPI_TILE_WAIT(g, pending) hpi_tile_wait<pending>(g, HPI_SITE)

#endif
