/* Runs a whole-launch scan in one pass, with a decoupled look-back.
 *
 * Groups draw tiles by ticket and wait only for lower ones, so they may start in any order. A tile publishes its own
 * total, and later the running total. That is always the nearest known running total folded with each later tile's in
 * turn, so its bits do not depend on timing. */
#ifndef HIPAR_SIMT_DRIVE_SCAN_H
#define HIPAR_SIMT_DRIVE_SCAN_H

#include <hipar/simt/drive_range.h>

enum hpi_tile_state { HPI_TILE_UNKNOWN, HPI_TILE_OWN_TOTAL, HPI_TILE_RUNNING_TOTAL };

/* Each 32 bits of a total share an atomic word with its state, so no fence is needed. */
template <class T>
struct hpi_tile_board {
    static constexpr int words = (sizeof(T) + 3) / 4;
    unsigned long long *const cells;

    HPI_METHOD void publish(int64_t tile, const T &total, hpi_tile_state state) const
    {
        unsigned bits[words] = {};
        HPI_COPY_BYTES(bits, &total, sizeof(T));
        HPI_UNROLL
        for (int i = 0; i < words; ++i)
            hpi_relaxed<HPI_OP_STORE>(cells + tile * words + i, (unsigned long long)state << 32 | bits[i], 0ull,
                                      HPI_AT_DEVICE);
    }

    HPI_METHOD unsigned await(int64_t tile, T &total) const
    {
        for (;; hpi_pause()) {
            unsigned bits[words], states = 0;
            HPI_UNROLL
            for (int i = 0; i < words; ++i) {
                const auto word = hpi_relaxed<HPI_OP_LOAD>(cells + tile * words + i, 0ull, 0ull, HPI_AT_DEVICE);
                bits[i] = (unsigned)word;
                states |= 1u << (word >> 32);
            }
            HPI_COPY_BYTES(&total, bits, sizeof(T));
            if (states == 1u << HPI_TILE_OWN_TOTAL || states == 1u << HPI_TILE_RUNNING_TOTAL)
                return states >> HPI_TILE_RUNNING_TOTAL ? HPI_TILE_RUNNING_TOTAL : HPI_TILE_OWN_TOTAL;
        }
    }
};

/* Gives the fold of all tiles before `tile`. Each thread watches one of them. */
template <class K, class G, class T>
HPI_INLINE T hpi_look_back(const G &g, const hpi_tile_board<T> &board, int64_t tile, const T &own)
{
    HPI_LOCAL_STORAGE T seen[HPI_FORM_ITEMS + 1];
    const int rank = g.hpi_self.index;
    const int64_t watched = tile - HPI_FORM_ITEMS + rank;
    int nearest;
    do {
        T total = K::identity();
        const bool running = watched < 0 || board.await(watched, total) == HPI_TILE_RUNNING_TOTAL;
        seen[rank] = total;
        nearest = hpi_reduce_threads(g, running ? rank : -1, HPI_OPERATOR(hp_max), K::site);
    } while (nearest < 0);
    if (rank == 0) {
        T before = seen[nearest];
        for (int i = nearest + 1; i < HPI_FORM_ITEMS; ++i)
            before = K()(before, seen[i]);
        board.publish(tile, K()(before, own), HPI_TILE_RUNNING_TOTAL);
        seen[HPI_FORM_ITEMS] = before;
    }
    hpi_barrier(K::site);
    return seen[HPI_FORM_ITEMS];
}

template <class K, class Body, class Store>
HPI_INLINE void hpi_drive_scan(const hpi_launch &launch, const Body &body, const Store &store)
{
    using T = typename K::partial;
    constexpr int rounds = K::cover_x / HPI_FORM_ITEMS;
    HPI_LOCAL_STORAGE T cells[1 + K::cover_x]; /* the identity, then the elements */
    HPI_LOCAL_STORAGE unsigned ticket;
    const auto g = hpi_this_worker<K>(launch);
    const int rank = g.hpi_self.index;
    const hpi_tile_board<T> board = {(unsigned long long *)launch.scratch + 2};

    if (rank == 0) {
        ticket = hpi_relaxed<HPI_OP_ADD>((unsigned *)launch.scratch, 1u, 0u, HPI_AT_DEVICE);
        cells[0] = K::identity();
    }
    hpi_barrier(K::site);
    const int64_t tile = ticket, first = tile * K::cover_x;
    const int count = hpi_elements_from<K>(launch, first, K::cover_x);
    T *const column = cells + 1 + rank, *const run = cells + 1 + rank * rounds;

    for (int i = count + rank; i < K::cover_x; i += HPI_FORM_ITEMS)
        cells[1 + i] = K::identity();
    hpi_visit_elements<K, rounds, true>(launch, first, count, [&](int round, int64_t x, int64_t y, int64_t z) HPI_ALWAYS {
        T parts = K::identity();
        body(parts, 0, x, y, z);
        column[round * HPI_FORM_ITEMS] = parts;
    });
    hpi_barrier(K::site);

    T mine = run[0], own = K::identity();
    HPI_UNROLL
    for (int i = 1; i < rounds; ++i)
        mine = K()(mine, run[i]);
    mine = hpi_scan_threads(g, mine, own, K(), K::site);
    if (rank == 0)
        board.publish(tile, own, HPI_TILE_OWN_TOTAL);
    HPI_UNROLL
    for (int i = 0; i < rounds; ++i)
        run[i] = mine = K()(mine, run[i]);
    hpi_barrier(K::site);

    const T before = hpi_look_back<K>(g, board, tile, own);
    const auto put = [&](int round) HPI_ALWAYS {
        const int i = round * HPI_FORM_ITEMS;
        HPI_NOTE(range_item, first + rank + i);
        store(first + rank + i, K()(before, column[i - 1]), K()(before, column[i]));
    };
    if (count == K::cover_x) {
        HPI_UNROLL
        for (int round = 0; round < rounds; ++round)
            put(round);
    } else {
        HPI_NO_UNROLL
        for (int round = 0; round * HPI_FORM_ITEMS + rank < count; ++round)
            put(round);
    }
}

#endif
