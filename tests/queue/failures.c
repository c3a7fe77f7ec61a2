/* A kernel's failure reaches every queue that uses its results, and no other. */
#include "support.h"

enum { N = 10, BYTES = N * sizeof(int) };

static hp_status read_all(hp_queue *queue, hp_buffer *buffer)
{
    int values[N];
    return hp_buffer_read(queue, buffer, 0, BYTES, values);
}

static hp_buffer *spoilt_by(hp_queue *queue)
{
    hp_buffer *out = test_buffer(queue, BYTES, NULL);
    CHECK_OK(hp_launch(queue, &fill_first_five, hp_elements(N), out));
    return out;
}

TEST_ON_DEVICES(failures, reach_a_reader_on_another_queue_once_and_their_own_queue_too)
{
    hp_queue *writer = queue_on(device);
    hp_buffer *sound = test_buffer(writer, BYTES, NULL), *out = spoilt_by(writer);
    CHECK_OK(read_all(queue, sound));
    CHECK_STATUS(read_all(queue, out), HP_ERROR_KERNEL, "i < 5", "on another queue");
    CHECK_OK(read_all(queue, out));
    CHECK_STATUS(hp_queue_wait(writer), HP_ERROR_KERNEL, "i < 5");
    CHECK_OK(read_all(queue_on(device), out));
}

TEST_ON_DEVICES(failures, pass_through_a_third_queue_and_a_copy_to_the_host)
{
    hp_queue *middle = queue_on(device), *host = queue_on("host");
    hp_buffer *derived = test_buffer(queue, BYTES, NULL), *copy = test_buffer(host, BYTES, NULL);
    CHECK_OK(hp_launch(middle, &mix, hp_elements(N), derived, spoilt_by(queue), 0));
    CHECK_STATUS(hp_buffer_copy(host, copy, 0, derived, 0, BYTES), HP_ERROR_KERNEL, "i < 5");
}

TEST_ON_DEVICES(failures, follow_an_event)
{
    hp_queue *writer = queue_on(device);
    hp_event *done;
    spoilt_by(writer);
    CHECK_OK(hp_queue_mark(writer, HP_NO_WAIT, &done));
    CHECK_OK(hp_queue_mark(queue, hp_after(keep_event(done)), NULL));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < 5");
}

TEST_ON_DEVICES(failures, outlive_their_queue)
{
    hp_queue *writer;
    CHECK_OK(hp_queue_create(NULL, &writer));
    hp_buffer *out = spoilt_by(writer);
    hp_queue_destroy(writer);
    CHECK_OK(hp_queue_wait(queue_on(device)));
    void *mapped;
    CHECK_STATUS(hp_buffer_map(queue, out, HP_ACCESS_READ, &mapped), HP_ERROR_KERNEL, "i < 5");
    CHECK_OK(read_all(queue, out));
}

TEST_ON_DEVICES(failures, leave_alone_the_readers_of_another_view)
{
    hp_queue *writer = queue_on(device);
    hp_buffer *both = test_buffer(queue, (size_t)2 * BYTES, NULL);
    CHECK_OK(hp_launch(writer, &fill_first_five, hp_elements(N), view_of(both, 0, BYTES)));
    CHECK_OK(read_all(queue, view_of(both, BYTES, BYTES)));
    CHECK_STATUS(read_all(queue, both), HP_ERROR_KERNEL, "i < 5");
}
