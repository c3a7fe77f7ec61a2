/* Sharing segments among workers, written in the kernel language for every target.
 *
 * The work is one line of ticks: each segment's entries, then a tick that closes it. Row r, the rth segment visited,
 * starts at tick hpi_position(r) + r. Workers take equal stretches of that line, so long, empty and uneven segments all
 * balance. A worker's cut is the row in which it starts.
 * Invariant: whatever the indices hold, no entry past `entries` is visited. Each row is held to its worker's stretch as
 * it closes, so offsets that fall, and cuts that no longer fit them, are a fault. */
#ifndef HIPAR_ALGORITHMS_PARTITION_H
#define HIPAR_ALGORITHMS_PARTITION_H

typedef struct hpi_line {
    hpi_segments arrays;
    bool wide, plain; /* 64-bit indices; CSR offsets with no list */
    int64_t origin;   /* the first entry, if plain */
} hpi_line;

/* A worker's ticks, and the rows in which they start and stop. */
typedef struct hpi_stretch {
    int64_t begin, end, first_row, last_row;
} hpi_stretch;

#define HPI_BAD_OFFSETS \
    "the segments' offsets fall, pass their entries, have another width, or have changed under a kept partition; " \
    "hp_segments_validate() names the first that is wrong"

HPI_INLINE int64_t hpi_index_at(const void *array, int64_t i, bool wide)
{
    return wide ? ((const int64_t *)array)[i] : ((const int32_t *)array)[i];
}

HPI_INLINE hpi_line hpi_line_of(hpi_segments arrays, bool wide, bool plain)
{
    const int64_t origin = plain && arrays.count > 0 ? hpi_index_at(arrays.starts, 0, wide) : 0;
    const hpi_line line = {arrays, wide, plain, hp_clamp(origin, 0, arrays.entries)};
    return line;
}

HPI_INLINE int64_t hpi_position(hpi_line line, int64_t row)
{
    return line.plain ? hpi_index_at(line.arrays.starts, row, line.wide) - line.origin : line.arrays.offsets[row];
}

HPI_INLINE int64_t hpi_segment_of(hpi_line line, int64_t row)
{
    if (line.plain || !line.arrays.active)
        return row;
    const int64_t segment = hpi_index_at(line.arrays.active, row, line.wide);
    return hp_clamp(segment, 0, line.arrays.segments - 1);
}

/* What turns a position in `row` into its entry's index. */
HPI_INLINE int64_t hpi_shift_to_entry(hpi_line line, int64_t row)
{
    if (line.plain)
        return line.origin;
    return hpi_index_at(line.arrays.starts, hpi_segment_of(line, row), line.wide) - line.arrays.offsets[row];
}

/* The row, from `low` to `high`, that holds `tick`. */
HPI_INLINE int64_t hpi_row_at(hpi_line line, int64_t tick, int64_t low, int64_t high)
{
    while (low < high) {
        const int64_t middle = high - (int64_t)((uint64_t)(high - low) / 2);
        if (hpi_position(line, middle) + middle <= tick)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The same in fewer waits for memory: each round reads three rows at once, the first of them around `guess`. */
HPI_INLINE int64_t hpi_row_near(hpi_line line, int64_t tick, int64_t low, int64_t high, int64_t guess)
{
    HPI_NO_UNROLL
    for (int64_t reach = 1; low < high; reach = (high - low + 3) >> 2, guess = low + 2 * reach) {
        const int64_t least = low + 1, most = high;
        HPI_UNROLL
        for (int side = -1; side <= 1; ++side) {
            const int64_t row = hp_clamp(guess + side * reach, least, most);
            const bool reached = hpi_position(line, row) + row <= tick;
            low = reached && row <= high ? row : low;
            high = !reached && row <= high ? row - 1 : high;
        }
    }
    return low;
}

HPI_INLINE int64_t hpi_stretch_ticks(const hpi_segments *arrays, int64_t workers)
{
    return arrays->cuts[HPI_STRETCH_LENGTH_AT(workers)];
}

HPI_INLINE hpi_stretch hpi_stretch_of(const hpi_segments *arrays, int64_t workers, int64_t worker, int64_t ticks)
{
    const int64_t total = arrays->cuts[HPI_LINE_LENGTH_AT(workers)];
    const int64_t begin = hp_min(worker * ticks, total), end = hp_min(begin + ticks, total);
    const int64_t first_row = arrays->cuts[worker], last_row = arrays->cuts[worker + 1];
    const bool sound = first_row <= last_row && last_row - first_row <= end - begin;
    const hpi_stretch stretch = {begin, sound ? end : begin, first_row, sound ? last_row : first_row};
    return stretch;
}

/* Whether the line ends where the cuts say, within the entries, and a worker's cuts are in order. */
HPI_INLINE bool hpi_cuts_fit(hpi_line line, int64_t workers, int64_t worker, hpi_stretch stretch)
{
    const hpi_segments *arrays = &line.arrays;
    if (stretch.last_row != arrays->cuts[worker + 1])
        return false;
    if (worker > 0 || !line.plain || arrays->count == 0)
        return true;
    const int64_t length = hpi_position(line, arrays->count);
    return hpi_position(line, 0) == 0 && length <= arrays->entries - line.origin &&
           length + arrays->count == arrays->cuts[HPI_LINE_LENGTH_AT(workers)];
}

/* The part of `whole` that follows `last`, of at most `ticks` ticks. */
HPI_INLINE hpi_stretch hpi_next_piece(hpi_line line, hpi_stretch whole, hpi_stretch last, int64_t ticks)
{
    hpi_stretch piece = {last.end, whole.end, last.last_row, whole.last_row};
    if (piece.end - piece.begin > ticks) {
        piece.end = piece.begin + ticks;
        piece.last_row = hpi_row_at(line, piece.end, hp_max(piece.first_row, whole.last_row - (whole.end - piece.end)),
                                    hp_min(whole.last_row, piece.first_row + ticks));
    }
    return piece;
}

/* The row, from `low` to `high`, that holds the entry at `position`. The loop is counted, so that a compiler can
 * delete it when nothing uses the row. */
HPI_INLINE int64_t hpi_row_of_entry(hpi_line line, int64_t position, int64_t low, int64_t high)
{
    const int last = (int)hp_max(hp_min(high, line.arrays.count - 1) - low, 0);
    int row = 0;
    HPI_NO_UNROLL
    for (int bit = hp_bit_highest((unsigned)last); bit >= 0; --bit) {
        const int next = hp_min(row + (1 << bit), last);
        row = hpi_position(line, low + next) <= position ? next : row;
    }
    return low + row;
}

/* The row that a worker closes after earlier ones began it. If there is none, the first sharer is that worker. */
typedef struct hpi_shared_row {
    int64_t row, first_sharer;
} hpi_shared_row;

HPI_INLINE hpi_shared_row hpi_shared_row_of(hpi_line line, int64_t workers, int64_t worker)
{
    hpi_shared_row shared = {0, worker};
    if (worker >= workers)
        return shared;
    const int64_t ticks = hpi_stretch_ticks(&line.arrays, workers);
    const hpi_stretch stretch = hpi_stretch_of(&line.arrays, workers, worker, ticks);
    if (stretch.first_row == stretch.last_row)
        return shared;
    shared.row = stretch.first_row;
    const int64_t start = hpi_position(line, shared.row) + shared.row;
    if (start < stretch.begin)
        shared.first_sharer = hp_max(start, 0) / ticks;
    return shared;
}

HPI_INLINE int64_t hpi_row_length(hpi_line line, int64_t row)
{
    const int64_t segment = line.arrays.active ? hpi_index_at(line.arrays.active, row, line.wide) : row;
    if (!hpi_is_among(segment, line.arrays.segments, "the active list names a segment that does not exist"))
        return 0;
    const int64_t start = hpi_index_at(line.arrays.starts, segment, line.wide);
    const int64_t end = hpi_index_at(line.arrays.ends, segment, line.wide);
    if (start >= 0 && start <= end && end <= line.arrays.entries)
        return end - start;
    HPI_NOTE(bad_segment, segment, start, end, line.arrays.entries);
    hpi_raise("a segment ends before it starts, or lies outside the entries");
    return 0;
}

/* Running lengths, in two passes: within each share of the rows, then across the shares. */
HPI_FUNCTION void hpi_measure(hp_group g, hpi_line line, int64_t rows, bool linking)
{
    const int64_t share = hp_group_id(g, 0), first = hpi_share(rows, line.arrays.shares, share);
    const int64_t count = hpi_share(rows, line.arrays.shares, share + 1) - first;
    hpi_i64 *const offsets = line.arrays.offsets + first, *const sums = line.arrays.offsets +
                                                                        HPI_SHARE_SUMS_AT(line.arrays.count);
    if (!linking) {
        hp_for_each_64(g, i, count)
            offsets[i] = hpi_row_length(line, first + i);
        const int64_t sum = hp_scan_exclusive(g, hp_sum, offsets, count);
        hp_once_nowait(g)
            sums[share] = sum;
        return;
    }
    int64_t before = 0;
    hp_reduce(g, hp_sum, before)
        hp_for_each_nowait(g, i, (int)share)
            hp_part(before) += sums[i];
    hp_for_each_64_nowait(g, i, count + (share == line.arrays.shares - 1))
        offsets[i] = before + (i < count ? offsets[i] : sums[share]);
}

HPI_FUNCTION void hpi_cut(hp_group g, hpi_line line, int64_t rows, int64_t workers)
{
    hp_for_items_nowait(g, it) {
        const int64_t worker = hp_group_first(g, 0) + it.x;
        if (worker > workers)
            continue;
        const int64_t found = rows > 0 ? hpi_position(line, rows) : 0;
        const int64_t entries = line.plain ? hp_clamp(found, 0, line.arrays.entries - line.origin) : found;
        const int64_t total = rows + entries;
        const int64_t ticks = hp_max((total + workers - 1) / workers, HPI_LEAST_STRETCH);
        const int64_t tick = hp_min(worker * ticks, total);
        const int64_t guess = (int64_t)((float)tick / (float)(total + 1) * (float)rows);
        line.arrays.cuts[worker] = hpi_row_near(line, tick, hp_max(tick - entries, 0), hp_min(tick, rows), guess);
        if (worker == 0) {
            line.arrays.cuts[HPI_LINE_LENGTH_AT(workers)] = total;
            line.arrays.cuts[HPI_STRETCH_LENGTH_AT(workers)] = ticks;
        }
        for (int64_t row = worker; HPI_CHECKS && line.plain && row < rows; row += workers + 1)
            hpi_row_length(line, row);
    }
}

/* The passes before the first that runs the user's body. */
HPI_FUNCTION void hpi_partition(hp_group g, const hpi_launch *launch, hpi_segments arrays, bool wide)
{
    const hpi_line line = hpi_line_of(arrays, wide, !arrays.offsets);
    const int64_t asked = arrays.active_count ? hpi_index_at(arrays.active_count, 0, wide) : arrays.count;
    const int64_t rows = hp_clamp(asked, 0, arrays.count);
    hpi_holds(rows == asked, "the active count is negative, or more than the upper bound that came with its list");
    if (launch->pass == HPI_PASS_CUT)
        hpi_cut(g, line, rows, launch->workers);
    else
        hpi_measure(g, line, rows, launch->pass == HPI_PASS_LINK);
}

/* A driver calls the body for each tick, and tells it whether that closes a segment. */
#define HPI_EACH_ENTRY(k) \
    for (bool hpi_due = !hpi_closing; hpi_due; hpi_due = false) \
        for (HPI_UNUSED const HPI_TYPE_OF(hpi_entry) k = hpi_entry; hpi_due; hpi_due = false)
#define HPI_EACH_SEGMENT for (bool hpi_due = hpi_closing; hpi_due; hpi_due = false)

#endif
