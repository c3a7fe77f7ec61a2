/* Ranges that end at a count on the device. */
#include "support.h"

enum { N = 9000 };

static hp_buffer *count_of(hp_queue *queue, int64_t count)
{
    return test_buffer(queue, sizeof count, &count);
}

TEST_ON_DEVICES(counted, ranges_follow_a_selection)
{
    hp_buffer *a = ints(queue, N, 0), *first = ints(queue, N, -1), *second = ints(queue, N, -1);
    hp_buffer *count = count_of(queue, 0), *fewer = count_of(queue, 0);
    int64_t sum;
    CHECK_OK(hp_launch(queue, &numbers, hp_elements(N), a));
    CHECK_OK(hp_launch(queue, &keeps_thirds, hp_elements(N), a, first, count));
    CHECK_OK(hp_launch(queue, &adds, hp_counted(count, N), a, first, 3));
    CHECK_OK(hp_launch(queue, &keeps_thirds, hp_counted(count, N), a, second, fewer));
    CHECK_OK(hp_launch(queue, &totals, hp_counted(fewer, N), second, hp_arg_result(&sum)));
    CHECK_EQ(sum, 3 * (N / 3) * (N / 3 + 1) / 2);
    CHECK_ARRAY_EQ(ints_in(queue, a) + N / 3 - 1, ((int[]){N, N / 3}), 2);
}

TEST_ON_DEVICES(counted, ranges_are_read_again_by_a_replay)
{
    hp_buffer *a = ints(queue, N, 1), *count = count_of(queue, 0), *sum = count_of(queue, -1);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &totals, hp_counted(count, N), a, sum));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    static const int64_t lengths[] = {0, 1, 4096, N};
    for (int i = 0; i < 4; i++) {
        CHECK_OK(hp_buffer_write(queue, count, 0, sizeof *lengths, &lengths[i]));
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        CHECK_EQ(*(int64_t *)test_read(queue, sum, sizeof(int64_t)), lengths[i]);
    }
    hp_recording_destroy(recording);
}

TEST_ON_DEVICES(counted, ranges_refuse_slips)
{
    hp_buffer *a = ints(queue, N, 1), *count = count_of(queue, 5);
    CHECK_STATUS(hp_launch(queue, &sets, hp_counted(NULL, N), a, 0), HP_ERROR_INVALID, "buffer");
    CHECK_STATUS(hp_launch(queue, &sets, hp_counted(ints(queue, 1, 0), N), a, 0), HP_ERROR_INVALID, "one int64_t");
    CHECK_STATUS(hp_launch(queue, &sets, hp_counted(count, N + 1), a, 0), HP_ERROR_INVALID, "sets");
    CHECK_STATUS(hp_launch(queue, &totals, hp_counted(count, N), a, count), HP_ERROR_INVALID, "its own range");
    const hp_status status = hp_launch(queue, &sets, hp_counted(count, 4), a, 0);
    CHECK_STATUS(status == HP_OK ? hp_queue_wait(queue) : status, HP_ERROR_KERNEL, "past its bound");
    CHECK_EQ(ints_in(queue, a)[0], 1);
}
