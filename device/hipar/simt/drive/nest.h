/* Runs an HP_RANGE kernel by tiles: each thread takes a small box of cells, which src/launch/mapping.c has laid out.
 *
 * A whole tile has no test inside it, so the compiler sees all of its cells at once, shares their loads and widens
 * their accesses. A tile that the range cuts is walked by plain loops. Invariant: the threads' numbers, read as digits,
 * name each tile once; and the tiles cover the range. */
#ifndef HIPAR_SIMT_DRIVE_NEST_H
#define HIPAR_SIMT_DRIVE_NEST_H

#include <hipar/simt/drive/workers.h>

/* Takes the lowest digit off `rest`. */
HPI_INLINE int hpi_take_digit(unsigned &rest, const hpi_digit &digit)
{
    const unsigned higher = (unsigned)((uint64_t)(2 * rest) * digit.magic >> 32) >> digit.shift;
    const unsigned lowest = rest - higher * digit.radix;
    rest = higher;
    return (int)lowest;
}

/* A cell's place in the range, for the check device. */
template <int Dimensions>
HPI_INLINE int64_t hpi_element_number(const hpi_nest &nest, const int64_t *at)
{
    int64_t number = 0;
    for (int d = Dimensions; d--;)
        number = number * nest.count[d] + (at[d] - nest.first[d]);
    return number;
}

/* What hp_at is told of a tile that starts at this cell. */
template <int Cells, int Aligned = 1>
HPI_INLINE hpi_known<Cells, Aligned> hpi_known_at(int x, int y, int z)
{
    if (HPI_TUNED_FOR_AMD)
        return {x, y, z};
    return {Cells > 1 ? x : 0, 0, 0};
}

/* A tile first asks the cache for cells of each array that the launch has marked.
 * - Of one that it reads, the planes that no earlier tile has. A body that branches, as a division does, keeps later
 *   cells' loads from starting early. Vectors start all their loads at once, and so ask for the next tile's.
 * - Of one that it writes, the ends of the rows. The cache would otherwise write back part of a sector, which is slow.
 * The address is not the body's pointer, since nvcc would stop treating that as read-only. */
template <bool Read, size_t Bytes, class Tile, class Shape>
HPI_INLINE void hpi_fetch_tile(const Tile &tile, const Shape &shape)
{
    constexpr bool flat = Tile::dimensions == 2, next = Read && !flat && Tile::wide > 1;
    const auto end = [&](int axis) HPI_ALWAYS { return (int)tile.nest.first[axis] + (int)tile.nest.count[axis]; };
    const int z = tile.z + (next ? Tile::depth : 0);
    const bool wanted =
        Read ? !next || z + Tile::depth <= end(2) : tile.x == (int)tile.nest.first[0] || tile.x + Tile::wide == end(0);
    if (!shape.whole.ahead || !wanted)
        return;
    HPI_UNROLL
    for (int k = Read && flat; k < Tile::depth; ++k) {
        HPI_UNROLL
        for (int j = 0; j < Tile::rows; ++j)
            hpi_prefetch(hpi_element_by<HP_MAX_RANK, Bytes>((const void *)shape.whole.ahead, shape, tile.x,
                                                            flat ? z + k : tile.y + j, flat ? 0 : z + k, tile.outer[0],
                                                            tile.outer[1], tile.outer[2]));
    }
}

template <class Kernel, int Mapping, class Body, class Fetch>
struct hpi_tile_walk {
    static constexpr int dimensions = Kernel::dimensions, wide = Mapping == HPI_BY_VECTOR ? Kernel::packing : 1;
    static constexpr int rows = HPI_TILE_ROWS(Mapping, dimensions, wide),
                         depth = HPI_TILE_DEPTH(Mapping, dimensions, wide);
    static constexpr int deep_axis = dimensions == 2 ? 1 : 2;
    using index = typename hpi_choice<dimensions == 1, int64_t, int>::type;

    const hpi_nest &nest;
    const Body &body;
    const Fetch &fetch;
    typename Kernel::partial &parts;
    index x = 0;
    int y = 0, z = 0, outer[3] = {};

    /* With two axes, the second is walked as z. */
    HPI_METHOD void place(unsigned rest)
    {
        const hpi_digit *const digits = nest.as.tiles.digits;
        if constexpr (dimensions == 1) {
            /* nvcc joins the accesses of elements of two bytes only where this is a product. */
            if (wide == 8 && !HPI_TUNED_FOR_AMD)
                x = (int64_t)(((uint64_t)(nest.first[0] - nest.as.tiles.lead) / wide + rest) * wide);
            else
                x = ((nest.first[0] - nest.as.tiles.lead) & -wide) + (int64_t)rest * wide;
            return;
        }
        int across = hpi_take_digit(rest, digits[HPI_X_IN_GROUP]);
        int down = 0;
        /* Single cells are cheap enough for the digits to count, so a flat order skips those that it lacks. */
        if (Mapping == HPI_BY_CELL && !digits[HPI_X_GROUP].radix) {
            down = dimensions > 2 ? hpi_take_digit(rest, digits[HPI_Y_GROUP]) : 0;
            z = dimensions > 3 ? hpi_take_digit(rest, digits[HPI_Z_COLUMN]) : (int)rest;
        } else if constexpr (dimensions == 2) {
            across += hpi_take_digit(rest, digits[HPI_X_GROUP]) * (int)digits[HPI_X_IN_GROUP].radix;
            z = (int)rest;
        } else {
            down = hpi_take_digit(rest, digits[HPI_Y_IN_GROUP]);
            across += hpi_take_digit(rest, digits[HPI_X_GROUP]) * (int)digits[HPI_X_IN_GROUP].radix;
            const int group = hpi_take_digit(rest, digits[HPI_Y_GROUP]);
            z = hpi_take_digit(rest, digits[HPI_Z_COLUMN]);
            const int slab = dimensions > 3 ? hpi_take_digit(rest, digits[HPI_SLAB]) : (int)rest;
            down += (group + slab * (int)digits[HPI_Y_GROUP].radix) * (int)digits[HPI_Y_IN_GROUP].radix;
        }
        x = (int)nest.first[0] - (int)nest.as.tiles.lead + across * wide;
        y = dimensions > 2 ? (int)nest.first[1] + down * rows : 0;
        z = (int)nest.first[deep_axis] + z * depth;
        HPI_UNROLL
        for (int d = 0; d < dimensions - 3; ++d)
            outer[d] = (int)nest.first[3 + d] +
                       (d + 4 < dimensions ? hpi_take_digit(rest, digits[HPI_OUTER_DIGITS + d % 2]) : (int)rest);
    }

    template <int Cells, int Aligned>
    static HPI_METHOD hpi_known<Cells, Aligned> known_at(int i, int j, int k)
    {
        return hpi_known_at<Cells, Aligned>(i, dimensions == 2 ? k : j, dimensions == 2 ? 0 : k);
    }

    template <class Known>
    HPI_METHOD void visit(Known known, int64_t i, int64_t j, int64_t k) const
    {
        const int64_t at[] = {i, dimensions == 2 ? k : j, dimensions == 2 ? 0 : k, outer[0], outer[1], outer[2]};
        HPI_NOTE(range_item, hpi_element_number<dimensions>(nest, at));
        body(known, parts, 0, at[0], at[1], at[2], at[3], at[4], at[5]);
    }

    HPI_METHOD void run(unsigned thread)
    {
        if (thread >= nest.as.tiles.threads)
            return;
        place(thread);
        const index x_first = (index)nest.first[0], x_end = x_first + (index)nest.count[0];
        const int y_end = dimensions > 2 ? (int)nest.first[1] + (int)nest.count[1] : 1;
        const int z_end = dimensions > 1 ? (int)nest.first[deep_axis] + (int)nest.count[deep_axis] : 1;
        constexpr int known_cells = dimensions == 1 ? 0 : Mapping == HPI_BY_CELL ? (int)HPI_ROWS_FIT : wide;
        if (x >= x_first && x + wide <= x_end && y + rows <= y_end && (depth == 1 || z + depth <= z_end)) {
            const auto known = known_at < known_cells, known_cells ? 1 : wide > ((int)x, y, z);
            if constexpr (depth > 1)
                fetch(known, *this);
            HPI_UNROLL
            for (int k = 0; k < depth; ++k) {
                HPI_UNROLL
                for (int j = 0; j < rows; ++j) {
                    HPI_UNROLL
                    for (int i = 0; i < wide; ++i)
                        visit(known, (int64_t)x + i, (int64_t)y + j, (int64_t)z + k);
                }
            }
        } else if constexpr (wide * rows * depth > 1) {
            HPI_NO_UNROLL
            for (index i = hp_max(x, x_first); i < hp_min(x + wide, x_end); ++i) {
                HPI_NO_UNROLL
                for (int j = y; j < hp_min(y + rows, y_end); ++j) {
                    HPI_NO_UNROLL
                    for (int k = z; k < hp_min(z + depth, z_end); ++k)
                        visit(known_at<(dimensions > 1), 1>((int)i, j, k), i, j, k);
                }
            }
        }
        HPI_NOTE(range_item, -1);
    }
};

HPI_INLINE unsigned hpi_thread_in(int64_t group)
{
    return (unsigned)group * hpi_thread_count(0) + hpi_thread_index(0);
}

template <class Kernel, int Mapping, class Body, class Fetch, class Store>
HPI_INLINE void hpi_reduce_nest(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Fetch &fetch,
                                const Store &store)
{
    using walk = hpi_tile_walk<Kernel, Mapping, Body, Fetch>;
    const auto run = [&](typename Kernel::partial &parts, int64_t group) HPI_ALWAYS {
        walk{nest, body, fetch, parts}.run(hpi_thread_in(group));
    };
    hpi_drive_reduction<Kernel, (Kernel::dimensions > 1)>(launch, run, store);
}

#endif
