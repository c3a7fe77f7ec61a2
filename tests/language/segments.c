/* Balanced loops over segments of random and extreme shapes, against two nested loops. */
#include "kernels/segments.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(fold_segments_32);
HP_DECLARE_KERNEL(fold_segments_64);
HP_DECLARE_KERNEL(scatter_segments_32);
HP_DECLARE_KERNEL(scatter_segments_64);
HP_DECLARE_KERNEL(sum_rows);

enum pattern { NO_SEGMENTS, ALL_EMPTY, ONE_HOLDS_ALL, SHORT, POWER_LAW, RUNS_OF_EMPTY, WHOLE_TILES, PATTERNS };

/* The host's copy of the segments, and the device's. Entries lie from `origin` to `origin + entries`. */
typedef struct ragged {
    size_t index_bytes;
    int64_t count, origin, entries;
    int64_t *starts, *ends;
    int64_t *active, active_count; /* NULL: every segment */
    hp_segments_description description;
    hp_segments *segments;
} ragged;

static int64_t segment_length(enum pattern pattern, int64_t segment, int64_t count, int64_t work)
{
    switch (pattern) {
    case ONE_HOLDS_ALL:
        return segment == count / 2 ? work : 0;
    case SHORT:
        return test_random_in(0, 6);
    case POWER_LAW:
        return hp_min((int64_t)pow(1 - test_random_real(), -1.3) - 1, work / 3);
    case RUNS_OF_EMPTY:
        return segment % 2500 == 7 ? test_random_in(1, 3000) : 0;
    case WHOLE_TILES:
        return segment % 3 == 0 ? 2047 : segment % 3 == 1 ? 2048 : 2046;
    default:
        return 0;
    }
}

/* Consecutive segments, with about `work` segments and entries together. */
static ragged lay_out(enum pattern pattern, size_t index_bytes, int64_t work)
{
    const int64_t counts[PATTERNS] = {0, work, test_random_in(1, 3), work / 4, work / 12, work / 2, work / 2048 + 1};
    ragged r = {.index_bytes = index_bytes, .count = counts[pattern]};
    r.starts = test_alloc((r.count + 1) * sizeof(int64_t));
    r.ends = r.starts + 1;
    for (int64_t i = 0; i < r.count; i++)
        r.ends[i] = r.starts[i] + segment_length(pattern, i, r.count, work);
    r.entries = r.starts[r.count];
    return r;
}

static int64_t *permutation(int64_t n)
{
    int64_t *order = test_alloc(n * sizeof *order);
    for (int64_t i = 0; i < n; i++) {
        const int64_t other = test_random_in(0, i);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* Reorders the segments, and moves some starts so that there are gaps and overlaps. */
static void separate(ragged *r)
{
    int64_t *starts = permutation(r->count), *ends = test_alloc(r->count * sizeof *ends);
    for (int64_t i = 0; i < r->count; i++) {
        ends[i] = r->ends[starts[i]];
        starts[i] = hp_clamp(r->starts[starts[i]] + (i % 5 ? 0 : test_random_in(-2, 2)), 0, ends[i]);
    }
    r->starts = starts;
    r->ends = ends;
}

static void *as_indices(const ragged *r, const int64_t *values, int64_t n, int64_t shift)
{
    void *indices = test_alloc(n * r->index_bytes);
    for (int64_t i = 0; i < n; i++) {
        if (r->index_bytes == 4)
            ((int32_t *)indices)[i] = (int32_t)(values[i] + shift);
        else
            ((int64_t *)indices)[i] = values[i] + shift;
    }
    return indices;
}

static hp_buffer *index_buffer(hp_queue *queue, const ragged *r, const int64_t *values, int64_t n, int64_t shift)
{
    return test_buffer(queue, n * r->index_bytes, as_indices(r, values, n, shift));
}

static void destroy_segments(void *segments)
{
    hp_segments_destroy(segments);
}

static void upload(hp_queue *queue, ragged *r, unsigned flags)
{
    hp_segments_description *d = &r->description;
    *d = (hp_segments_description){.size = sizeof *d,
                                   .index_bytes = r->index_bytes,
                                   .count = r->count,
                                   .entries = r->origin + r->entries,
                                   .flags = flags};
    if (r->ends == r->starts + 1) {
        d->offsets = index_buffer(queue, r, r->starts, r->count + 1, r->origin);
    } else {
        d->starts = index_buffer(queue, r, r->starts, r->count, r->origin);
        d->ends = index_buffer(queue, r, r->ends, r->count, r->origin);
    }
    CHECK_OK(hp_segments_create(queue, d, &r->segments));
    test_defer(destroy_segments, r->segments);
    if (r->active)
        CHECK_OK(hp_segments_set_active(r->segments, index_buffer(queue, r, r->active, r->active_count, 0),
                                        r->active_count, NULL));
}

static segment_result fold_serially(const ragged *r, int64_t segment, uint32_t *marks)
{
    segment_result result = {digest_of(0, 1), 0, UINT32_MAX};
    for (int64_t k = r->starts[segment]; k < r->ends[segment]; k++) {
        const uint32_t value = entry_value(segment, r->origin + k);
        marks[k] += value;
        result.sum += value;
        result.low = hp_min(result.low, value);
        result.joined = join_digests(result.joined, digest_of(value, value | 1));
    }
    return result;
}

static void check_loop(hp_queue *queue, const ragged *r, bool reducing)
{
    const guarded marks = guard_zeros(queue, r->entries * sizeof(uint32_t));
    const guarded closings = guard_zeros(queue, r->count * sizeof(int));
    const guarded results = guard_zeros(queue, r->count * sizeof(segment_result));
    const hp_range range = hp_segments_range(r->segments);
    if (reducing)
        CHECK_OK(hp_launch(queue, r->index_bytes == 4 ? &fold_segments_32 : &fold_segments_64, range, r->origin,
                           marks.buffer, closings.buffer, results.buffer));
    else
        CHECK_OK(hp_launch(queue, r->index_bytes == 4 ? &scatter_segments_32 : &scatter_segments_64, range, r->origin,
                           marks.buffer, closings.buffer));

    uint32_t *want_marks = test_alloc(marks.bytes);
    int *want_closings = test_alloc(closings.bytes);
    const segment_result *got = unguard(queue, results);
    for (int64_t i = 0; i < (r->active ? r->active_count : r->count); i++) {
        const int64_t segment = r->active ? r->active[i] : i;
        const segment_result want = fold_serially(r, segment, want_marks);
        want_closings[segment] = 1;
        if (reducing && memcmp(&got[segment], &want, sizeof want) != 0)
            FAIL("segment %ld, from %ld to %ld, has the sum %u and minimum %u; they should be %u and %u", segment,
                 r->starts[segment], r->ends[segment], got[segment].sum, got[segment].low, want.sum, want.low);
    }
    const uint32_t *got_marks = unguard(queue, marks);
    const int *got_closings = unguard(queue, closings);
    CHECK_ARRAY_EQ(got_marks, want_marks, r->entries);
    CHECK_ARRAY_EQ(got_closings, want_closings, r->count);
}

static void check_patterns(hp_queue *queue, bool separated, bool listed)
{
    const int rounds = (int)size_for(queue, 1, 4, 2);
    for (int i = 0; i < rounds * PATTERNS; i++) {
        const enum pattern pattern = i % PATTERNS;
        const int round = i / PATTERNS;
        const int64_t work = round == 0 ? size_for(queue, 5000, 60000, 300000) : test_random_in(12, 9000);
        ragged r = lay_out(pattern, (pattern + round + separated + listed) % 2 ? 8 : 4, work);
        const int64_t origins[] = {0, 5, r.index_bytes == 4 ? INT32_MAX - r.entries : 5000000000};
        /* The last takes millions of idle groups, which the check device would run one by one. */
        r.origin = origins[test_random_in(0, size_for(queue, 1, 2, 2))];
        if (separated)
            separate(&r);
        if (listed) {
            r.active = permutation(r.count);
            r.active_count = r.count < 4 ? r.count : test_random_in(r.count / 2, r.count);
        }
        test_context("pattern %d: %ld segments, %ld entries from %ld, %zu-byte indices", pattern, r.count, r.entries,
                     r.origin, r.index_bytes);
        upload(queue, &r, 0);
        CHECK_OK(hp_segments_validate(queue, r.segments));
        check_loop(queue, &r, true);
        check_loop(queue, &r, false);
    }
}

KERNEL_TEST(segments, from_offsets)
{
    check_patterns(queue, false, false);
}

KERNEL_TEST(segments, from_starts_and_ends)
{
    check_patterns(queue, true, false);
}

KERNEL_TEST(segments, from_offsets_through_a_list)
{
    check_patterns(queue, false, true);
}

KERNEL_TEST(segments, from_starts_and_ends_through_a_list)
{
    check_patterns(queue, true, true);
}

/* Enough that each of a GPU's workers takes several tiles, and carries a segment from one to the next. */
KERNEL_TEST(segments, outnumber_the_workers)
{
    ragged r = lay_out(POWER_LAW, 4, size_for(queue, 30000, 400000, 4000000));
    upload(queue, &r, 0);
    check_loop(queue, &r, true);
}

KERNEL_TEST(segments, follow_a_count_that_stays_on_the_device)
{
    for (size_t index_bytes = 4; index_bytes <= 8; index_bytes += 4) {
        ragged r = lay_out(POWER_LAW, index_bytes, size_for(queue, 2000, 50000, 50000));
        upload(queue, &r, 0);
        r.active = permutation(r.count);
        hp_buffer *count = test_buffer(queue, index_bytes, NULL);
        const int64_t bound = r.count - 1, counts[] = {bound / 2, 0, 1, bound};
        CHECK_OK(hp_segments_set_active(r.segments, index_buffer(queue, &r, r.active, r.count, 0), bound, count));
        for (int i = 0; i < COUNT_OF(counts); i++) {
            r.active_count = counts[i];
            test_context("%ld of %ld segments", counts[i], r.count);
            CHECK_OK(hp_buffer_write_async(queue, count, 0, index_bytes, as_indices(&r, &counts[i], 1, 0), HP_NO_WAIT,
                                           NULL));
            check_loop(queue, &r, i % 2 == 0);
        }
        r.active = NULL;
        CHECK_OK(hp_segments_set_active(r.segments, NULL, 0, NULL));
        check_loop(queue, &r, true);
    }
}

/* Mirrors the offsets, which moves every long segment. */
static void mirror(hp_queue *queue, ragged *r)
{
    int64_t *offsets = test_alloc((r->count + 1) * sizeof *offsets);
    for (int64_t i = 0; i <= r->count; i++)
        offsets[i] = r->entries - r->starts[r->count - i];
    r->starts = offsets;
    r->ends = offsets + 1;
    CHECK_OK(hp_buffer_write(queue, r->description.offsets, 0, (r->count + 1) * r->index_bytes,
                             as_indices(r, offsets, r->count + 1, 0)));
}

KERNEL_TEST(segments, are_read_again_at_each_launch)
{
    ragged r = lay_out(POWER_LAW, 4, size_for(queue, 5000, 100000, 100000));
    upload(queue, &r, 0);
    check_loop(queue, &r, true);
    mirror(queue, &r);
    check_loop(queue, &r, true);
}

KERNEL_TEST(segments, keep_a_partition_between_kernels_until_it_is_dropped)
{
    ragged r = lay_out(POWER_LAW, 4, size_for(queue, 5000, 100000, 100000));
    upload(queue, &r, HP_SEGMENTS_KEEP_PARTITION);
    for (int change = 0; change < 3; change++) {
        if (change == 1) {
            mirror(queue, &r);
            hp_segments_invalidate(r.segments);
        } else if (change == 2) {
            r.active = permutation(r.count);
            r.active_count = r.count / 2;
            CHECK_OK(hp_segments_set_active(r.segments, index_buffer(queue, &r, r.active, r.active_count, 0),
                                            r.active_count, NULL));
        }
        test_context("after %d changes", change);
        check_loop(queue, &r, true);
        check_loop(queue, &r, false);
        check_loop(queue, &r, true);
    }
}

static const double *row_sums(hp_queue *queue, const ragged *r, hp_buffer *values)
{
    const guarded sums = guard(queue, r->count * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &sum_rows, hp_segments_range(r->segments), values, sums.buffer));
    return unguard(queue, sums);
}

KERNEL_TEST(segments, sum_one_huge_row_among_short_ones_and_repeat_to_the_bit)
{
    ragged r = lay_out(ALL_EMPTY, 4, size_for(queue, 500, 10000, 10000));
    for (int64_t i = 0; i < r.count; i++)
        r.entries = r.ends[i] = r.starts[i] + (i == 0 ? size_for(queue, 7000, 1000000, 1000000) : i % 2 * 3);
    upload(queue, &r, 0);

    const double one = 1;
    hp_buffer *values = test_buffer(queue, r.entries * sizeof one, NULL);
    CHECK_OK(hp_buffer_fill(queue, values, 0, r.entries * sizeof one, &one, sizeof one));
    const double *lengths = row_sums(queue, &r, values);
    for (int64_t i = 0; i < r.count; i++)
        CHECK_EQ(lengths[i], r.ends[i] - r.starts[i]);

    CHECK_OK(hp_buffer_write(queue, values, 0, r.entries * sizeof one, mixed_magnitudes(r.entries)));
    const double *first = row_sums(queue, &r, values);
    for (int repeat = 0; repeat < size_for(queue, 1, 10, 10); repeat++) {
        const double *again = row_sums(queue, &r, values);
        CHECK_ARRAY_EQ(again, first, r.count);
    }
}

KERNEL_TEST(segments, with_bad_offsets_are_found_and_stay_inside_the_entries)
{
    static const int64_t faults[] = {2, -5, 100000};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        ragged r = lay_out(SHORT, 4, 4000);
        r.starts[r.count - 300] = faults[i];
        test_context("an offset of %ld", faults[i]);
        upload(queue, &r, 0);
        CHECK_STATUS(hp_segments_validate(queue, r.segments), HP_ERROR_INVALID, test_format("%ld", faults[i]));

        const guarded marks = guard_zeros(queue, r.entries * sizeof(uint32_t));
        const guarded closings = guard_zeros(queue, r.count * sizeof(int));
        CHECK_OK(
            hp_launch(queue, &scatter_segments_32, hp_segments_range(r.segments), 0, marks.buffer, closings.buffer));
        const hp_status status = hp_queue_wait(queue);
        if (device_info(queue)->kind == HP_DEVICE_CHECK)
            CHECK_STATUS(status, HP_ERROR_KERNEL, "segment");
        else
            CHECK(status == HP_OK || status == HP_ERROR_KERNEL);
        unguard(queue, marks);
        unguard(queue, closings);
    }
}
