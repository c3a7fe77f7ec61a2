/* hp_for_spans, where an item is a thread. A batch of owners lay their ranges end to end, and the threads stride over
 * the whole length, each finding its owner by binary search. */
#ifndef HIPAR_SIMT_SPANS_H
#define HIPAR_SIMT_SPANS_H

struct hpi_span {
    int64_t first, end;
};

/* Where an owner's range starts in the batch, and what turns a position there into an index. */
struct hpi_laid_span {
    int64_t position, shift;
};

template <class Group>
struct hpi_spans_phase {
    static_assert(!Group::hpi_is_team, "hp_for_spans takes a group, not a team");
    static constexpr int most_owners =
        Group::hpi_items && Group::hpi_items < HPI_MOST_OWNERS ? Group::hpi_items : (int)HPI_MOST_OWNERS;
    const Group g;
    const char *const site;
    const int owners;
    int first_owner = 0, batch = -1, found = 0;
    int64_t position = 0, length = 0, done = 0;

    HPI_METHOD hpi_spans_phase(const Group &group, int count, const char *where) : g(group), site(where), owners(count)
    {
    }

    HPI_METHOD hpi_laid_span *spans() const
    {
        return hpi_scratch<hpi_laid_span, most_owners>();
    }

    template <class Range>
    HPI_METHOD bool next_batch(Range range_of)
    {
        if (batch >= 0) {
            HPI_NOTE(phase_end, false, true, site);
            hpi_barrier(site);
            first_owner += batch;
            if (first_owner >= owners)
                return false;
        }
        batch = hp_min(hp_min(g.hpi_threads, (int)most_owners), owners - first_owner);
        const int rank = g.hpi_self.index;
        const hpi_span span = rank < batch ? range_of(first_owner + rank) : hpi_span{0, 0};
        const int64_t mine = span.end > span.first ? span.end - span.first : 0;
        done += length;
        length = 0;
        const int64_t before = hpi_scan_threads(g, mine, length, HPI_OPERATOR(hp_sum), site);
        if (rank < batch)
            spans()[rank] = {before, span.first - before};
        hpi_barrier(site);
        HPI_NOTE(phase_begin, false, g.hpi_lanes.mask, length, site);
        position = rank;
        found = 0;
        return true;
    }

    HPI_METHOD int enter()
    {
        HPI_NOTE(item, done + position);
        if (found + 1 < batch && spans()[found + 1].position <= position) {
            for (int high = batch - 1; found < high;) {
                const int middle = (found + high + 1) / 2;
                if (spans()[middle].position <= position)
                    found = middle;
                else
                    high = middle - 1;
            }
        }
        return first_owner + found;
    }
};

#define HPI_FOR_SPANS(g, owner, k, box, first, end) \
    for (hpi_spans_phase<HPI_TYPE_OF(g)> hpi_phase(g, (box).count, HPI_SITE); \
         hpi_phase.next_batch([&]([[maybe_unused]] const int owner) HPI_ALWAYS { \
             return hpi_span{(int64_t)(first), (int64_t)(end)}; \
         });) \
        for (; hpi_phase.position < hpi_phase.length; hpi_phase.position += (g).hpi_threads) \
            HPI_WITH(const int owner = hpi_phase.enter()) \
    HPI_WITH(const int64_t k = hpi_phase.position + hpi_phase.spans()[hpi_phase.found].shift)

#endif
