/* Runs a selection in one pass. Groups draw tiles by ticket. Each wave packs what its own run of the tile keeps into
 * local memory. The group publishes its count, adds up earlier tiles' counts until it meets a running total, and then
 * each wave writes its run out.
 * Invariant: a group waits only for lower tickets, whose groups are already running. */
#ifndef HIPAR_SIMT_DRIVE_SELECT_H
#define HIPAR_SIMT_DRIVE_SELECT_H

#include <hipar/simt/drive/scan.h>

/* For one wave: gives the count of all tiles before `tile`. A word of the board has its state in its top two bits. */
HPI_INLINE int64_t hpi_count_before(const hpi_wave &wave, unsigned long long *board, int64_t tile, int own,
                                    const char *site)
{
    constexpr unsigned long long alone = 1ull << 62, running = 2 * alone;
    if (wave.rank == 0)
        hpi_relaxed<HPI_OP_STORE>(board + tile, alone + own, 0ull, HPI_AT_DEVICE);
    unsigned long long before = 0;
    uint64_t totals = 0;
    for (int64_t watched = tile - 1 - wave.rank; !totals; watched -= wave.count) {
        const unsigned long long word = watched < 0 ? running : hp_atomic_await(board + watched, alone);
        totals = hpi_wave_ballot(wave.mask, word >= running, site);
        before += !totals || wave.rank <= hp_bit_lowest(totals) ? word % alone : 0;
    }
    before = hpi_wave_reduce(wave, wave.count, before, HPI_OPERATOR(hp_sum), site);
    if (wave.rank == 0)
        hpi_relaxed<HPI_OP_STORE>(board + tile, running + before + own, 0ull, HPI_AT_DEVICE);
    return (int64_t)before;
}

/* Visits `Batch` rounds of a wave's elements from `first`, and adds what they keep to the `count` at `kept`. */
template <class Kernel, int Batch, bool Whole, class Body, class Type>
HPI_INLINE void hpi_pack_kept(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const hpi_wave &wave,
                              int64_t first, int64_t end, Type *kept, int &count)
{
    typename Kernel::partial found[Batch];
    HPI_UNROLL
    for (int round = 0; round < Batch; ++round) {
        const int64_t element = first + wave.rank + round * hpi_wave_width();
        found[round] = Kernel::identity();
        if (Whole || element < end) {
            HPI_NOTE(range_item, element);
            hpi_visit_position<Kernel>(
                nest, body, found[round],
                hpi_unflatten(element, hpi_point_of(launch.extent), hp_min(Kernel::dimensions, 3)));
        }
    }
    HPI_NOTE(range_item, -1);
    HPI_UNROLL
    for (int round = 0; round < Batch; ++round) {
        const uint64_t keepers = hpi_wave_ballot(wave.mask, found[round].hpi_keeps[0], Kernel::site);
        if (found[round].hpi_keeps[0])
            kept[count + hpi_lanes_below(wave, keepers)] = found[round].hpi_kept[0];
        count += hp_bit_count(keepers);
    }
}

template <class Kernel, class Body, class Store>
HPI_INLINE void hpi_drive_select(const hpi_launch &launch, const hpi_nest &nest, const Body &body, const Store &store)
{
    using Type = HPI_TYPE_OF(*Kernel::identity().hpi_kept);
    constexpr int rounds = Kernel::cover_x / Kernel::x, batch = HPI_SELECT_BATCH(rounds);
    HPI_LOCAL_STORAGE Type cells[Kernel::cover_x];
    HPI_LOCAL_STORAGE int counts[Kernel::x / HPI_MIN_WAVE];
    HPI_LOCAL_STORAGE int64_t shared; /* the ticket, and then the count before this tile */
    const auto g = hpi_this_worker<Kernel>(launch);
    const hpi_wave &wave = g.hpi_lanes;
    const int width = hpi_wave_width(), own = hpi_wave_index(g);
    if (g.hpi_self.index == 0)
        shared = hpi_relaxed<HPI_OP_ADD>((unsigned *)launch.scratch, 1u, 0u, HPI_AT_DEVICE);
    hpi_barrier(Kernel::site);
    const int64_t tile = shared, first = tile * Kernel::cover_x + own * rounds * width;
    const int64_t end = first + hp_min(hpi_counted_length<Kernel>(launch, nest) - first, rounds * width);
    Type *const kept = cells + own * rounds * width;
    int count = 0;
    HPI_NO_UNROLL
    for (int64_t next = first; end - first == rounds * width && next < end; next += batch * width)
        hpi_pack_kept<Kernel, batch, true>(launch, nest, body, wave, next, end, kept, count);
    HPI_NO_UNROLL
    for (int64_t next = first; end - first != rounds * width && next < end; next += width)
        hpi_pack_kept<Kernel, 1, false>(launch, nest, body, wave, next, end, kept, count);
    if (wave.rank == 0)
        counts[own] = count;
    hpi_barrier(Kernel::site);

    int earlier = 0, total = 0;
    for (int other = 0; other < hpi_wave_count(g); total += counts[other++])
        earlier = other == own ? total : earlier;
    auto parts = Kernel::identity();
    if (own == 0) {
        const int64_t before = hpi_count_before(
            wave, (unsigned long long *)((char *)launch.scratch + HPI_SCAN_BOARD_AT), tile, total, Kernel::site);
        if (wave.rank == 0)
            shared = before;
        if (wave.rank == 0 && tile + 1 == launch.workers)
            store(before + total, parts, parts);
    }
    hpi_barrier(Kernel::site);
    const int64_t start = shared + earlier;
    parts.hpi_keeps[0] = true;
    HPI_UNROLL_BY(4)
    for (int i = wave.rank; i < count; i += width) {
        parts.hpi_kept[0] = kept[i];
        store(start + i, parts, parts);
    }
}

#endif
