/* Runs an HP_SEGMENTS kernel; algorithms/partition.h explains rows, ticks and stretches.
 *
 * A worker takes its stretch in pieces. The threads stride over a piece's entries, whatever rows they lie in, and put
 * each one's value in local memory. Then a thread for each row folds that row's values, using totals of aligned blocks
 * to cross long rows in few ticks. A row shared with earlier workers is closed by the last pass.
 * Invariant: the order of a row's fold depends only on the offsets, so its bits repeat. */
#ifndef HIPAR_SIMT_DRIVE_SEGMENTS_H
#define HIPAR_SIMT_DRIVE_SEGMENTS_H

#include <hipar/simt/drive/workers.h>

/* The values of a piece, and the totals of blocks of 1, 8 and 32 threads' runs of them. */
template <class Kernel>
struct hpi_piece_values {
    using Type = typename Kernel::partial;
    static constexpr int shift = sizeof(Type) <= 16 ? 3 : sizeof(Type) <= 32 ? 2 : 1, rounds = 1 << shift;
    static constexpr int ticks = rounds * HPI_FORM_ITEMS;
    static constexpr int small = ticks + ticks / 32, middle = small + HPI_FORM_ITEMS, large = middle + 32;

    static HPI_METHOD Type *cells()
    {
        return hpi_scratch<Type, large + 8>();
    }

    /* Padded, so that threads that read runs meet in no bank. */
    static HPI_METHOD Type &value(unsigned i)
    {
        return cells()[i + i / 32];
    }

    template <class Group>
    static HPI_METHOD void add_up_blocks(const Group &g)
    {
        const unsigned rank = g.hpi_self.index;
        const Type *const run = &value(rank * rounds);
        Type total = run[0];
        HPI_UNROLL
        for (int i = 1; i < rounds; ++i)
            total = Kernel()(total, run[i]);
        cells()[small + rank] = total;
        HPI_UNROLL
        for (int distance = 1; distance < 32; distance *= 2) {
            total = Kernel()(total, hpi_from_lane(g.hpi_lanes, total, g.hpi_lanes.rank ^ distance, Kernel::site));
            if (distance == 4 && rank % 8 == 0)
                cells()[middle + rank / 8] = total;
        }
        if (rank % 32 == 0)
            cells()[large + rank / 32] = total;
    }

    static HPI_METHOD Type fold(Type total, unsigned from, unsigned to)
    {
        HPI_NO_UNROLL
        while (from < to) {
            unsigned cell = from + from / 32, length = 1;
            const auto take = [&](int bits, int level) HPI_ALWAYS {
                if (from % (1u << bits) == 0 && to - from >= 1u << bits)
                    cell = level + (from >> bits), length = 1u << bits;
            };
            take(shift, small);
            take(shift + 3, middle);
            take(shift + 5, large);
            total = Kernel()(total, cells()[cell]);
            from += length;
        }
        return total;
    }
};

template <class Kernel, class Index, class Body>
struct hpi_segment_worker {
    using Type = typename Kernel::partial;
    using values = hpi_piece_values<Kernel>;
    const hpi_group<HPI_FORM_ITEMS, 1, 1, false> &g;
    const Body &body;
    const hpi_line line;
    Type *const carries, *const heads;

    HPI_METHOD void close(int64_t row, Type total) const
    {
        HPI_NOTE(segment_item, hpi_segment_of(line, row), -1);
        body(total, 0, true, (Index)hpi_segment_of(line, row), (Index)0);
        HPI_NOTE(segment_item, -1, -1);
    }

    /* The search for the row vanishes if the offsets are plain and the body does not name its segment. */
    HPI_METHOD Type visit(const hpi_stretch &piece, int64_t first, int i) const
    {
        const int64_t row = hpi_row_of_entry(line, first + i, piece.first_row, piece.last_row);
        const Index entry = (Index)(first + hpi_shift_to_entry(line, row)) + i;
        Type value = Kernel::identity();
        HPI_NOTE(segment_item, hpi_segment_of(line, row), entry);
        body(value, 0, false, (Index)hpi_segment_of(line, row), entry);
        HPI_NOTE(segment_item, -1, -1);
        return value;
    }

    /* `Sure` rounds with no test between them, so that their loads overlap, and then one whose entry may not exist.
     * A short body has that one predicated, and its loads overlap too. */
    template <int Sure>
    HPI_METHOD void visit_rounds(const hpi_stretch &piece, int64_t first, int count, int &i) const
    {
        const int last = (i + Sure * HPI_FORM_ITEMS) & (values::ticks - 1);
        Type found[Sure + 1];
        HPI_UNROLL
        for (int round = 0; round < Sure; ++round)
            found[round] = visit(piece, first, i + round * HPI_FORM_ITEMS);
        found[Sure] = last < count ? visit(piece, first, last) : Kernel::identity();
        if constexpr (Kernel::folds) {
            HPI_UNROLL
            for (int round = 0; round < Sure; ++round)
                (&values::value(i))[round * (HPI_FORM_ITEMS + HPI_FORM_ITEMS / 32)] = found[round];
            values::value(last) = found[Sure];
        }
        i += (Sure + 1) * HPI_FORM_ITEMS;
    }

    /* Threads start at an aligned entry, so that a wave reads whole cache lines, and the last ones wrap round to the
     * entries before it. */
    template <bool Alone>
    HPI_METHOD void visit_entries(const hpi_stretch &piece, int64_t first, int count) const
    {
        const int rank = g.hpi_self.index, skip = Alone ? (int)(-(first + line.origin) & 31) : 0;
        const int beyond_wave = count - skip - (rank | (hpi_wave_width() - 1));
        int i = rank + skip;
        if constexpr (Alone) {
            if (beyond_wave > 6 * HPI_FORM_ITEMS)
                return visit_rounds<7>(piece, first, count, i);
            if (beyond_wave > 3 * HPI_FORM_ITEMS)
                visit_rounds<4>(piece, first, count, i);
        }
        HPI_NO_UNROLL
        while (i < values::ticks + skip)
            visit_rounds<0>(piece, first, count, i);
    }

    /* `earlier` is the fold of the first row in earlier pieces, or null, and `open` gets that of the last row. `head`,
     * unless null, gets the first row's if an earlier worker began it. `Alone` means a whole stretch of plain offsets,
     * whose arithmetic can be as narrow as the user's indices. Gives whether this thread's rows fit the piece. */
    template <bool Alone>
    HPI_METHOD bool run_piece(const hpi_stretch &piece, const Type *earlier, Type *open, Type *head) const
    {
        using position = typename hpi_choice<Alone, Index, int64_t>::type;
        const int64_t first = piece.begin - piece.first_row;
        const int rows = (int)(piece.last_row - piece.first_row), count = (int)(piece.end - piece.begin) - rows;
        int r = g.hpi_self.index;
        const position low = (position)(first + line.origin), high = low + count;
        const auto start_of = [&](int row) HPI_ALWAYS {
            return row > rows ? high : (position)(hpi_position(line, piece.first_row + row) + line.origin);
        };
        position from = start_of(r), to = start_of(r + 1); /* asked for early, to arrive with the entries */
        visit_entries<Alone>(piece, first, count);
        bool fits = true;
        if constexpr (!Kernel::folds) {
            for (; r < rows; r += HPI_FORM_ITEMS, from = start_of(r), to = start_of(r + 1)) {
                fits &= to >= hp_max(from, low) && to <= high;
                close(piece.first_row + r, Kernel::identity());
            }
        } else {
            hpi_barrier(Kernel::site);
            HPI_NOTE(leftovers, 1); /* blocks span rows, and the cells past the last entry */
            values::add_up_blocks(g);
            HPI_NOTE(leftovers, -1);
            hpi_barrier(Kernel::site);
            for (; r <= rows; r += HPI_FORM_ITEMS, from = start_of(r), to = start_of(r + 1)) {
                fits &= to >= hp_max(from, low) && to <= high;
                Type total = Kernel::identity();
                if (r == 0 && earlier)
                    total = *earlier;
                total = values::fold(total, (unsigned)(hp_clamp(from, low, high) - low),
                                     (unsigned)(hp_clamp(to, low, high) - low));
                if (r == rows)
                    *open = total;
                else if (r == 0 && head && (!Alone || from < low))
                    *head = total;
                else
                    close(piece.first_row + r, total);
            }
        }
        return fits;
    }

    /* Where a last pass can check the line's ends, it does, since here that would cost every worker 3%. */
    HPI_METHOD void run_alone(int64_t workers) const
    {
        const int64_t worker = hp_group_id(g, 0);
        const hpi_stretch whole = hpi_stretch_of(&line.arrays, workers, worker, HPI_SEGMENT_TILE);
        if (whole.begin < whole.end)
            hpi_holds(run_piece<true>(whole, nullptr, carries + worker, heads + worker), HPI_BAD_OFFSETS);
        else
            hpi_holds(whole.last_row == line.arrays.cuts[worker + 1], HPI_BAD_OFFSETS);
        if constexpr (!Kernel::folds)
            check_ends(workers, worker);
    }

    HPI_METHOD void check_ends(int64_t workers, int64_t worker) const
    {
        if (worker == 0 && workers > 0)
            hpi_holds(hpi_cuts_fit(line, workers, 0,
                                   hpi_stretch_of(&line.arrays, workers, 0, hpi_stretch_ticks(&line.arrays, workers))),
                      HPI_BAD_OFFSETS);
    }

    HPI_METHOD bool run_in_pieces(int64_t workers) const
    {
        const int64_t worker = hp_group_id(g, 0);
        const hpi_stretch whole =
            hpi_stretch_of(&line.arrays, workers, worker, hpi_stretch_ticks(&line.arrays, workers));
        const bool shared =
            whole.begin < whole.end && hpi_position(line, whole.first_row) + whole.first_row < whole.begin;
        HPI_LOCAL_STORAGE Type open[2];
        bool fits = hpi_cuts_fit(line, workers, worker, whole);
        hpi_stretch piece = {0, whole.begin, 0, whole.first_row};
        for (int side = 0; piece.end < whole.end; side ^= 1) {
            piece = hpi_next_piece(line, whole, piece, values::ticks);
            fits &= run_piece<false>(piece, piece.begin > whole.begin ? &open[side ^ 1] : nullptr, &open[side],
                                     shared && piece.first_row == whole.first_row ? heads + worker : nullptr);
            if constexpr (Kernel::folds) {
                hpi_barrier(Kernel::site);
                if (piece.end == whole.end && g.hpi_self.index == 0)
                    carries[worker] = open[side];
            }
        }
        return fits;
    }

    /* A thread closes each shared row. The group folds for it if the row has many sharers, which can be so for only
     * one of 32 workers in turn. The rows are found while the pass before still runs, since that only reads the cuts.
     */
    HPI_METHOD void finish(int64_t workers) const
    {
        constexpr int few = 32, blocks = HPI_FORM_ITEMS / few;
        HPI_LOCAL_STORAGE hpi_span crowds[blocks];
        const int rank = g.hpi_self.index;
        const int64_t worker = hp_group_id(g, 0) * HPI_FORM_ITEMS + rank;
        const hpi_shared_row shared = hpi_shared_row_of(line, workers, worker);
        const bool crowded = worker - shared.first_sharer > few;
        Type total = Kernel::identity();
        if (rank < blocks)
            crowds[rank] = {0, 0};
        hpi_barrier(Kernel::site);
        if (crowded)
            crowds[rank / few] = {shared.first_sharer, worker};
        check_ends(workers, worker);
        const int64_t ticks = hpi_stretch_ticks(&line.arrays, workers),
                      length = line.arrays.cuts[HPI_LINE_LENGTH_AT(workers)];
        const bool carried = worker * ticks < length,
                   carried_before = rank < few && worker >= few && (worker - few) * ticks < length;
        hpi_await_pass();
        const Type head = shared.first_sharer < worker ? heads[worker] : Kernel::identity();
        Type *const near = values::cells() + few; /* the carries from `few` workers before the group's first */
        if (carried)
            near[rank] = carries[worker];
        if (carried_before)
            near[rank - few] = carries[worker - few];
        hpi_barrier(Kernel::site);
        HPI_UNROLL_BY(4)
        for (int back = crowded ? 0 : (int)(worker - shared.first_sharer); back > 0; --back)
            total = Kernel()(total, near[rank - back]);
        HPI_NO_UNROLL
        for (int block = 0; block < blocks; ++block) {
            const hpi_span crowd = crowds[block];
            if (crowd.first >= crowd.end)
                continue;
            const Type folded = hpi_total_of_partials<Kernel>(g, carries + crowd.first, crowd.end - crowd.first);
            if (crowd.end == worker)
                total = folded;
        }
        if (shared.first_sharer < worker)
            close(shared.row, Kernel()(total, head));
    }
};

template <class Kernel, class Body, class Store, class Index>
HPI_INLINE void hpi_drive_segments(const hpi_launch &launch, const hpi_nest &, const Body &body, const Store &,
                                   const hpi_segments &arrays, Index)
{
    if (launch.pass != HPI_PASS_FINISH)
        hpi_await_pass();
    const auto g = hpi_this_worker<Kernel>(launch);
    const auto worker = [&](bool plain) HPI_ALWAYS {
        auto *const carries = (typename Kernel::partial *)launch.scratch;
        return hpi_segment_worker<Kernel, Index, Body>{g, body, hpi_line_of(arrays, sizeof(Index) == 8, plain), carries,
                                                       carries + HPI_FIRST_HEAD(launch.workers)};
    };
    const bool alone = hpi_piece_values<Kernel>::ticks == HPI_SEGMENT_TILE && !arrays.offsets &&
                       arrays.count + arrays.entries <= (int64_t)launch.workers * HPI_SEGMENT_TILE;
    if (launch.pass == HPI_PASS_RUN && alone)
        worker(true).run_alone(launch.workers);
    else if (launch.pass == HPI_PASS_RUN)
        hpi_holds(worker(!arrays.offsets).run_in_pieces(launch.workers), HPI_BAD_OFFSETS);
    else if (launch.pass != HPI_PASS_FINISH)
        hpi_partition(g, &launch, arrays, sizeof(Index) == 8);
    else if constexpr (Kernel::folds)
        worker(!arrays.offsets).finish(launch.workers);
}

#endif
