/* The runtime's side of segments: their description, and their kept partition in a recording. */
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
    hp_segments_invalidate(segments);
    check_replay(queue, recording, sums, (int[]){4500, 400, 100});

    CHECK_OK(hp_segments_set_active(segments, test_buffer(queue, 4, &(int){1}), 1, NULL));
    check_replay(queue, recording, sums, (int[]){-1, 400, -1});
}
