/* The runtime's side of segments: their description, their kept partition, and offsets that are wrong. */
#include "support.h"

enum { ROWS = 3, ENTRIES = 5000 };

static hp_segments *make_segments(hp_queue *queue, hp_buffer *offsets, unsigned flags)
{
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue,
                                OPTIONS(hp_segments_description, .index_bytes = 4, .count = ROWS, .entries = ENTRIES,
                                        .offsets = offsets, .flags = flags),
                                &segments));
    return keep_segments(segments);
}

TEST_ON("host", segments, bad_descriptions_are_refused)
{
    hp_buffer *offsets = test_buffer(queue, 16, (int[]){0, 9, 4, 10});
    hp_segments *refused;
    hp_segments_description d = {.size = sizeof d, .index_bytes = 2, .count = 4, .entries = 10};
    CHECK_STATUS(hp_segments_create(queue, &d, &refused), HP_ERROR_INVALID, "4 or 8");
    d.index_bytes = 4;
    CHECK_STATUS(hp_segments_create(queue, &d, &refused), HP_ERROR_INVALID, "either offsets");
    d.offsets = offsets;
    CHECK_STATUS(hp_segments_create(queue, &d, &refused), HP_ERROR_INVALID, "must hold 5");
    hp_buffer *from_one;
    CHECK_OK(hp_buffer_view_shaped(offsets, 0, 4, hp_shape_between(1, 5), &from_one));
    d.offsets = from_one, d.count = 3;
    CHECK_STATUS(hp_segments_create(queue, &d, &refused), HP_ERROR_INVALID, "numbered from zero");
    hp_buffer_destroy(from_one);
    d.entries = INT64_C(1) << 31;
    CHECK_STATUS(hp_segments_create(queue, &d, &refused), HP_ERROR_LIMIT, "entries");
    CHECK_STATUS(hp_segments_validate(queue, make_segments(queue, offsets, 0)), HP_ERROR_INVALID, "offsets[2] is 4");
}

static void check_replay(hp_queue *queue, hp_recording *recording, hp_buffer *sums, const int expected[ROWS])
{
    for (int round = 0; round < 3; round++) {
        CHECK_OK(hp_buffer_fill(queue, sums, 0, ROWS * sizeof(int), &(int){-1}, sizeof(int)));
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        const int *actual = test_read(queue, sums, ROWS * sizeof(int));
        CHECK_ARRAY_EQ(actual, expected, ROWS);
    }
}

TEST_ON_DEVICES(segments, a_replay_sees_their_changes)
{
    hp_buffer *offsets = test_buffer(queue, 16, (int[]){0, 10, 10, ENTRIES});
    hp_buffer *ones = test_buffer(queue, ENTRIES * sizeof(int), NULL), *sums = test_buffer(queue, 12, NULL);
    CHECK_OK(hp_buffer_fill(queue, ones, 0, ENTRIES * sizeof(int), &(int){1}, sizeof(int)));
    hp_segments *segments = make_segments(queue, offsets, HP_SEGMENTS_KEEP_PARTITION);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &row_sums, hp_segments_range(segments), ones, sums));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    check_replay(queue, keep_recording(recording), sums, (int[]){10, 0, 4990});

    CHECK_OK(hp_buffer_write(queue, offsets, 4, 8, (int[]){4500, 4900}));
    check_replay(queue, recording, sums, (int[]){4500, 400, 100});

    CHECK_OK(hp_segments_set_active(segments, test_buffer(queue, 4, &(int){1}), 1, NULL));
    check_replay(queue, recording, sums, (int[]){-1, 400, -1});
}

TEST_ON_DEVICES(segments, live_as_long_as_a_recording_of_them)
{
    hp_buffer *sums = test_buffer(queue, 12, NULL);
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue,
                                OPTIONS(hp_segments_description, .index_bytes = 4, .count = ROWS, .entries = 4,
                                        .offsets = test_buffer(queue, 16, (int[]){0, 1, 2, 4})),
                                &segments));
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(
        hp_launch(queue, &row_sums, hp_segments_range(segments), test_buffer(queue_on(device), 16, counting(4)), sums));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    hp_segments_destroy(segments);
    check_replay(queue, keep_recording(recording), sums, (int[]){0, 1, 5});
}

/* ---- Enough rows for several workers ---- */

enum { MANY = 3000, ALL = 4 * MANY, OFFSET_BYTES = (MANY + 1) * sizeof(int) };

typedef struct matrix {
    hp_queue *queue;
    hp_buffer *offsets, *ones, *sums;
    hp_segments *segments;
} matrix;

/* Rows of `length` from `first`, for as long as the entries last. */
static int *offsets_of(int length, int first)
{
    int *offsets = test_alloc(OFFSET_BYTES);
    for (int i = 0; i <= MANY; i++)
        offsets[i] = first + (i * length < ALL ? i * length : ALL);
    return offsets;
}

static matrix make_matrix(hp_queue *queue, hp_buffer *offsets, int entries, bool as_pairs)
{
    matrix m = {queue, offsets, test_buffer(queue, (ALL + 1) * sizeof(int), NULL),
                test_buffer(queue, OFFSET_BYTES, NULL), NULL};
    CHECK_OK(hp_buffer_fill(queue, m.ones, 0, (ALL + 1) * sizeof(int), &(int){1}, sizeof(int)));
    CHECK_OK(hp_segments_create(queue,
                                OPTIONS(hp_segments_description, .index_bytes = 4, .count = MANY, .entries = entries,
                                        .offsets = as_pairs ? NULL : offsets, .starts = as_pairs ? offsets : NULL,
                                        .ends = as_pairs ? view_of(offsets, 4, OFFSET_BYTES - 4) : NULL,
                                        .flags = HP_SEGMENTS_KEEP_PARTITION),
                                &m.segments));
    keep_segments(m.segments);
    return m;
}

static hp_status sum_rows(const matrix *m)
{
    return hp_launch(m->queue, &row_sums, hp_segments_range(m->segments), m->ones, m->sums);
}

static void check_lengths(const matrix *m, int length)
{
    const int *sums = test_read(m->queue, m->sums, OFFSET_BYTES), *offsets = offsets_of(length, 0);
    for (int i = 0; i < MANY; i++)
        CHECK_EQ(sums[i], offsets[i + 1] - offsets[i]);
}

static void check_sums(const matrix *m, int length)
{
    CHECK_OK(sum_rows(m));
    check_lengths(m, length);
}

TEST_ON_DEVICES(segments, a_kept_partition_follows_each_kind_of_write)
{
    for (int as_pairs = 0; as_pairs < 2; as_pairs++) {
        const matrix m = make_matrix(queue, test_buffer(queue, OFFSET_BYTES, offsets_of(4, 0)), ALL, as_pairs);
        check_sums(&m, 4);
        CHECK_OK(hp_buffer_write(queue, m.offsets, 0, OFFSET_BYTES, offsets_of(8, 0)));
        check_sums(&m, 8);
        check_sums(&m, 8);
        hp_buffer *other = test_buffer(queue, OFFSET_BYTES, offsets_of(5, -1));
        CHECK_OK(hp_launch(queue_on(device), &add_aliased, hp_elements(MANY + 1), view_of(m.offsets, 0, OFFSET_BYTES),
                           other));
        check_sums(&m, 5);
        void *mapped;
        CHECK_OK(hp_buffer_map(queue, m.offsets, HP_ACCESS_WRITE, &mapped));
        memcpy(mapped, offsets_of(30, 0), OFFSET_BYTES);
        CHECK_OK(hp_buffer_unmap(queue, m.offsets));
        check_sums(&m, 30);

        const matrix pinned = make_matrix(queue, pinned_buffer(queue, OFFSET_BYTES), ALL, as_pairs);
        for (int length = 4; length <= 8; length += 4) {
            memcpy(hp_buffer_pointer(pinned.offsets), offsets_of(length, 0), OFFSET_BYTES);
            check_sums(&pinned, length);
        }
    }
}

TEST_ON_DEVICES(segments, a_kept_partition_follows_writes_inside_a_recording)
{
    const matrix m = make_matrix(queue, test_buffer(queue, OFFSET_BYTES, offsets_of(4, 0)), ALL, false);
    hp_buffer *sixes = test_buffer(queue, OFFSET_BYTES, offsets_of(6, 0)),
              *nines = test_buffer(queue, OFFSET_BYTES, offsets_of(9, 0));
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(sum_rows(&m));
    CHECK_OK(hp_buffer_copy_async(queue, m.offsets, 0, sixes, 0, OFFSET_BYTES, HP_NO_WAIT, NULL));
    CHECK_OK(sum_rows(&m));
    CHECK_OK(hp_buffer_copy_async(queue, m.offsets, 0, nines, 0, OFFSET_BYTES, HP_NO_WAIT, NULL));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    keep_recording(recording);
    for (int round = 0; round < 3; round++) {
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        check_lengths(&m, 6);
        check_sums(&m, 9);
    }
}

TEST_ON_DEVICES(segments, a_write_through_a_pointer_is_followed_or_is_a_fault)
{
    for (int as_pairs = 0; as_pairs < 2; as_pairs++) {
        const matrix m = make_matrix(queue, test_buffer(queue, OFFSET_BYTES, offsets_of(4, 0)), ALL, as_pairs);
        hp_buffer *other = test_buffer(queue, OFFSET_BYTES, offsets_of(8, -1));
        const hp_arg unseen = hp_arg_pointer(hp_buffer_pointer(m.offsets));
        check_sums(&m, 4);
        CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(MANY + 1), unseen, other));
        if (!as_pairs) {
            CHECK_OK(sum_rows(&m));
            CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "changed under a kept partition");
        }
        check_sums(&m, 8);
    }
}

static void check_fault(hp_queue *queue, const void *offsets, int entries)
{
    for (int as_pairs = 0; as_pairs < 2; as_pairs++) {
        const matrix m = make_matrix(queue, test_buffer(queue, OFFSET_BYTES, offsets), entries, as_pairs);
        for (int round = 0; round < 3; round++) {
            CHECK_OK(round < 2 ? sum_rows(&m) : hp_launch(queue, &mark_entries, hp_segments_range(m.segments), m.ones));
            CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "segment");
        }
    }
}

TEST_ON_DEVICES(segments, offsets_that_are_wrong_are_a_fault_at_every_launch)
{
    check_fault(queue, offsets_of(4, 0), MANY);
    check_fault(queue, offsets_of(4, 1), ALL);
    check_fault(queue, offsets_of(4, -1), ALL);
    int64_t *wide = test_alloc((size_t)2 * OFFSET_BYTES);
    for (int i = 0; i <= MANY; i++)
        wide[i] = INT64_C(4) * i;
    check_fault(queue, wide, ALL);
    for (int round = 0; round < 6; round++) {
        int *falling = offsets_of(4, 0);
        const int at = round < 2 ? 1 + round * (MANY - 2) : (int)test_random_in(2, MANY - 2);
        test_context("the offset of row %d", at);
        falling[at] += round % 2 ? -5 : 5;
        check_fault(queue, falling, ALL);
    }
}

TEST_ON_DEVICES(segments, an_active_count_past_its_bound_is_a_fault)
{
    const matrix m = make_matrix(queue, test_buffer(queue, OFFSET_BYTES, offsets_of(4, 0)), ALL, false);
    CHECK_OK(
        hp_segments_set_active(m.segments, test_buffer(queue, 12, counting(3)), 2, test_buffer(queue, 4, &(int){3})));
    CHECK_OK(sum_rows(&m));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "the active count");
}

TEST_ON("host", segments, offsets_with_elements_of_another_width_are_refused)
{
    hp_buffer *wide;
    hp_segments *refused;
    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(int64_t), hp_shape_of(ROWS + 1, 1, 1), NULL, &wide));
    CHECK_STATUS(hp_segments_create(
                     queue,
                     OPTIONS(hp_segments_description, .index_bytes = 4, .count = ROWS, .offsets = test_keep(wide)),
                     &refused),
                 HP_ERROR_INVALID, "offsets has elements of 8 bytes, but index_bytes is 4");
}
