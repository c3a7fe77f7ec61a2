/* Runs a whole-launch scan in one pass, with a decoupled look-back.
 *
 * Groups draw tiles by ticket. Each publishes its tile's own total, looks back for the nearest running total, and then
 * publishes its own running total.
 * Invariant: a group waits only for lower tickets, whose groups are already running. And a running total is always an
 * earlier one folded with each later tile's in turn, so its bits do not depend on timing. */
#ifndef HIPAR_SIMT_DRIVE_SCAN_H
#define HIPAR_SIMT_DRIVE_SCAN_H

#include <hipar/simt/drive/range.h>

enum hpi_tile_state { HPI_TILE_UNKNOWN, HPI_TILE_OWN_TOTAL, HPI_TILE_RUNNING_TOTAL };

/* Each 32 bits of a total share an atomic word with its state, so no fence is needed. */
template <class Type>
struct hpi_tile_board {
    static constexpr int words = HPI_SCAN_WORDS(sizeof(Type));
    unsigned long long *const cells;

    HPI_METHOD void publish(int64_t tile, const Type &total, hpi_tile_state state) const
    {
        unsigned bits[words] = {};
        HPI_COPY_BYTES(bits, &total, sizeof(Type));
        HPI_UNROLL
        for (int i = 0; i < words; ++i)
            hpi_relaxed<HPI_OP_STORE>(cells + tile * words + i, (unsigned long long)state << 32 | bits[i], 0ull,
                                      HPI_AT_DEVICE);
    }

    HPI_METHOD unsigned await(int64_t tile, Type &total) const
    {
        for (;; hpi_pause()) {
            unsigned bits[words], states = 0;
            HPI_UNROLL
            for (int i = 0; i < words; ++i) {
                const auto word = hpi_relaxed<HPI_OP_LOAD>(cells + tile * words + i, 0ull, 0ull, HPI_AT_DEVICE);
                bits[i] = (unsigned)word;
                states |= 1u << (word >> 32);
            }
            HPI_COPY_BYTES(&total, bits, sizeof(Type));
            if (states == 1u << HPI_TILE_OWN_TOTAL || states == 1u << HPI_TILE_RUNNING_TOTAL)
                return states >> HPI_TILE_RUNNING_TOTAL ? HPI_TILE_RUNNING_TOTAL : HPI_TILE_OWN_TOTAL;
        }
    }
};

/* Gives the fold of all tiles before `tile`. Each thread watches one of them. */
template <class Kernel, class Group, class Type>
HPI_INLINE Type hpi_look_back(const Group &g, const hpi_tile_board<Type> &board, int64_t tile, const Type &own)
{
    HPI_LOCAL_STORAGE Type seen[HPI_SCAN_ITEMS + 1];
    const int rank = g.hpi_self.index;
    const int64_t watched = tile - HPI_SCAN_ITEMS + rank;
    int nearest;
    do {
        Type total = Kernel::identity();
        const bool running = watched < 0 || board.await(watched, total) == HPI_TILE_RUNNING_TOTAL;
        seen[rank] = total;
        nearest = hpi_reduce_threads(g, running ? rank : -1, HPI_OPERATOR(hp_max), Kernel::site);
    } while (nearest < 0);
    if (rank == 0) {
        Type before = seen[nearest];
        for (int i = nearest + 1; i < HPI_SCAN_ITEMS; ++i)
            before = Kernel()(before, seen[i]);
        board.publish(tile, Kernel()(before, own), HPI_TILE_RUNNING_TOTAL);
        seen[HPI_SCAN_ITEMS] = before;
    }
    hpi_barrier(Kernel::site);
    return seen[HPI_SCAN_ITEMS];
}

template <class Kernel, class Body, class Store>
HPI_INLINE void hpi_drive_scan(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    using Type = typename Kernel::partial;
    constexpr int rounds = Kernel::cover_x / HPI_SCAN_ITEMS;
    HPI_LOCAL_STORAGE Type cells[1 + Kernel::cover_x]; /* the identity, then the elements */
    HPI_LOCAL_STORAGE unsigned ticket;
    const auto g = hpi_this_worker<Kernel>(launch);
    const int rank = g.hpi_self.index;
    const hpi_tile_board<Type> board = {(unsigned long long *)((char *)launch.scratch + HPI_SCAN_BOARD_AT)};

    if (rank == 0) {
        ticket = hpi_relaxed<HPI_OP_ADD>((unsigned *)launch.scratch, 1u, 0u, HPI_AT_DEVICE);
        cells[0] = Kernel::identity();
    }
    hpi_barrier(Kernel::site);
    const int64_t tile = ticket, first = tile * Kernel::cover_x;
    const int count = hpi_elements_from<Kernel>(launch, first, Kernel::cover_x);
    Type *const column = cells + 1 + rank, *const run = cells + 1 + rank * rounds;

    for (int i = count + rank; i < Kernel::cover_x; i += HPI_SCAN_ITEMS)
        cells[1 + i] = Kernel::identity();
    hpi_visit_elements<Kernel, rounds, true>(launch, first, count, [&](int place, hp_point at) HPI_ALWAYS {
        Type parts = Kernel::identity();
        hpi_visit_position<Kernel>(nest, body, parts, at);
        cells[1 + place] = parts;
    });
    hpi_barrier(Kernel::site);

    Type mine = run[0], own = Kernel::identity();
    HPI_UNROLL
    for (int i = 1; i < rounds; ++i)
        mine = Kernel()(mine, run[i]);
    mine = hpi_scan_threads(g, mine, own, Kernel(), Kernel::site);
    if (rank == 0)
        board.publish(tile, own, HPI_TILE_OWN_TOTAL);
    HPI_UNROLL
    for (int i = 0; i < rounds; ++i)
        run[i] = mine = Kernel()(mine, run[i]);
    hpi_barrier(Kernel::site);

    const Type before = hpi_look_back<Kernel>(g, board, tile, own);
    const auto put = [&](int round) HPI_ALWAYS {
        const int i = round * HPI_SCAN_ITEMS;
        HPI_NOTE(range_item, first + rank + i);
        store(hpi_result_at(&launch, &nest, Kernel::dimensions, first + rank + i), Kernel()(before, column[i - 1]),
              Kernel()(before, column[i]));
    };
    if (count == Kernel::cover_x) {
        HPI_UNROLL
        for (int round = 0; round < rounds; ++round)
            put(round);
    } else {
        HPI_NO_UNROLL
        for (int round = 0; round * HPI_SCAN_ITEMS + rank < count; ++round)
            put(round);
    }
}

#endif
