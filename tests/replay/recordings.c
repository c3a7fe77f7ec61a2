/* Recording and replay. */
#include "support.h"

static hp_recording *end_recording(hp_queue *queue)
{
    hp_recording *recording;
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    return keep_recording(recording);
}

static void replay(hp_queue *queue, hp_recording *recording)
{
    CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
}

static void check_graph_on_nvidia(hp_queue *queue, hp_recording *recording)
{
    if (info_of(queue)->kind != HP_DEVICE_AMD)
        CHECK_EQ(hp_recording_is_graph(recording), on_gpu(queue));
}

TEST_ON_DEVICES(recordings, replay_launches_copies_and_fills_on_any_queue)
{
    enum { N = 600, BYTES = N * sizeof(int) };
    hp_buffer *work, *state = test_buffer(queue, BYTES, NULL), *sum = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_buffer_create(queue, BYTES, NULL, &work));
    int pair[] = {1, 2};
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_buffer_fill_async(queue, work, 0, BYTES, pair, sizeof pair, HP_NO_WAIT, NULL));
    CHECK_OK(hp_buffer_copy_async(queue, work, 0, state, 0, BYTES / 2, HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(queue, &add, hp_elements(N), state, 1));
    CHECK_OK(hp_launch(queue, &total, hp_elements(N), work, sum));
    hp_recording *recording = end_recording(queue);
    hp_buffer_destroy(work);
    pair[0] = 99;
    CHECK_EQ(hp_recording_steps(recording), 4);
    CHECK_EQ(int_at(queue, state, 0), 0);

    hp_queue *other = queue_on(device);
    for (int round = 0; round < 6; round++) {
        replay(round % 3 ? queue : other, recording);
        CHECK_EQ(int_at(round % 2 ? queue : other, sum, 0), 450 + 300 * round);
    }
    check_graph_on_nvidia(queue, recording);
}

TEST_ON_DEVICES(recordings, local_sizes_change_between_replays)
{
    hp_buffer *first = test_buffer(queue, 4, NULL), *second = test_buffer(queue, 4, NULL);
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &count_ones, hp_groups(1), first, hp_arg_local(64), 64));
    hp_recording *recording = end_recording(queue);
    replay(queue, recording);
    for (int n = 256; n <= 60000; n += 60000 - 256) {
        CHECK_OK(hp_recording_set_arg(recording, 0, 0, hp_arg_of(second)));
        CHECK_OK(hp_recording_set_arg(recording, 0, 1, hp_arg_local(n)));
        CHECK_OK(hp_recording_set_arg(recording, 0, 2, hp_arg_of(n)));
        replay(queue, recording);
        CHECK_EQ(int_at(queue, second, 0), n);
    }
    CHECK_EQ(int_at(queue, first, 0), 64);
    check_graph_on_nvidia(queue, recording);
}

TEST_ON_DEVICES(recordings, a_change_is_checked_and_spares_earlier_replays)
{
    hp_buffer *a = test_buffer(queue, 8, (int[]){1, 1}), *b = test_buffer(queue, 8, (int[]){2, 2});
    hp_buffer *delay = test_buffer(queue, 4, NULL);
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &mix, hp_elements(2), a, b, 0));
    CHECK_OK(hp_buffer_copy_async(queue, delay, 0, a, 0, 4, HP_NO_WAIT, NULL));
    hp_recording *recording = end_recording(queue);
    CHECK_STATUS(hp_recording_set_arg(recording, 0, 0, hp_arg_of(b)), HP_ERROR_INVALID, "overlap");
    CHECK_STATUS(hp_recording_set_arg(recording, 0, 2, hp_arg_of(-1)), HP_ERROR_INVALID, "salt");
    CHECK_STATUS(hp_recording_set_arg(recording, 0, 3, hp_arg_of(1)), HP_ERROR_INVALID, "3 arguments");
    CHECK_STATUS(hp_recording_set_arg(recording, 1, 0, hp_arg_of(1)), HP_ERROR_INVALID, "not a launch");
    CHECK_STATUS(hp_recording_set_arg(recording, 2, 0, hp_arg_of(1)), HP_ERROR_INVALID, "no step 2");
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(1), delay, 0, slow_rounds(queue)));
    replay(queue, recording);
    const hp_arg swapped[] = {hp_arg_of(b), hp_arg_of(a), hp_arg_of(5)};
    CHECK_OK(hp_recording_set_launch(recording, 0, hp_elements(1), swapped, COUNT(swapped)));
    replay(queue, recording);
    CHECK_EQ(int_at(queue, a, 1), 33);
    CHECK_EQ(int_at(queue, b, 0), 62 + 33 + 5);
    CHECK_EQ(int_at(queue, b, 1), 2);
}

TEST_ON_DEVICES(recordings, copy_values_but_read_host_memory_afresh)
{
    hp_buffer *data = test_buffer(queue, 8, NULL);
    indirect where = {hp_buffer_pointer(data), 3, 2.0};
    const hp_buffer_use use = {data, HP_ACCESS_WRITE};
    int in = 0, out[2];
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch_with(queue, &store_through, hp_groups(1),
                            OPTIONS(hp_launch_options, .uses = &use, .use_count = 1), HP_NO_WAIT, NULL,
                            hp_arg_struct(where)));
    CHECK_OK(hp_buffer_write_async(queue, data, 4, 4, &in, HP_NO_WAIT, NULL));
    CHECK_OK(hp_buffer_read_async(queue, data, 0, 8, out, HP_NO_WAIT, NULL));
    hp_recording *recording = end_recording(queue);
    where.tag = 0;
    for (in = 1; in < 3; in++) {
        hp_event *done;
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, &done));
        CHECK_OK(hp_event_wait(keep_event(done)));
        CHECK(out[0] == 6 && out[1] == in);
    }
}

TEST_ON_DEVICES(recordings, report_faults_to_the_replaying_queue)
{
    hp_buffer *zero = test_buffer(queue, 4, NULL);
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &demand_positive, hp_elements(1), zero));
    hp_recording *recording = end_recording(queue);
    hp_queue *queues[] = {queue, queue_on(device)};
    for (int i = 0; i < 2; i++) {
        replay(queues[i], recording);
        CHECK_STATUS(hp_queue_wait(queues[i]), HP_ERROR_KERNEL, "data[i] > 0");
        CHECK_OK(hp_queue_wait(queues[1 - i]));
    }
}

TEST_ON_DEVICES(recordings, refuse_what_cannot_be_recorded)
{
    hp_buffer *data = test_buffer(queue, 4, NULL);
    hp_recording *none;
    hp_event *event;
    void *mapped;
    CHECK_STATUS(hp_queue_end_recording(queue, &none), HP_ERROR_INVALID, "not recording");
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_STATUS(hp_queue_begin_recording(queue), HP_ERROR_INVALID, "is recording");
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_INVALID, "is recording");
    CHECK_STATUS(hp_buffer_write(queue, data, 0, 4, "abc"), HP_ERROR_INVALID, "hp_buffer_write", "is recording");
    CHECK_STATUS(hp_buffer_map(queue, data, HP_ACCESS_READ, &mapped), HP_ERROR_INVALID, "is recording");
    CHECK_STATUS(hp_launch_with(queue, &add, hp_elements(1), NULL, HP_NO_WAIT, &event, data, 1), HP_ERROR_INVALID,
                 "event");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), data, 0.5), HP_ERROR_INVALID, "amount");
    hp_recording *empty = end_recording(queue);
    CHECK_EQ(hp_recording_steps(empty), 0);
    replay(queue, empty);
    CHECK_EQ(int_at(queue, data, 0), 0);
    if (strcmp(device, "host") != 0)
        CHECK_STATUS(hp_recording_replay(queue_on("host"), empty, HP_NO_WAIT, NULL), HP_ERROR_INVALID, device);
}

TEST_ON("host", recordings, have_a_stated_limit)
{
    hp_buffer *data = test_buffer(queue, 4, NULL);
    CHECK_OK(hp_queue_begin_recording(queue));
    for (int i = 0; i < HP_MAX_STEPS; i++)
        CHECK_OK(hp_launch(queue, &add, hp_elements(1), data, 1));
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), data, 1), HP_ERROR_LIMIT, "65536");
    replay(queue, end_recording(queue));
    CHECK_EQ(int_at(queue, data, 0), HP_MAX_STEPS);
}

TEST_ON_DEVICES(recordings, and_other_handles_leave_mapped_memory_alone)
{
    hp_buffer *data = test_buffer(queue, 8 * sizeof(int), NULL), *low = view_of(data, 0, 16),
              *high = view_of(data, 16, 16);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &add, hp_elements(8), data, 1));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_OK(hp_recording_replay(queue, keep_recording(recording), HP_NO_WAIT, NULL));

    void *mapped;
    CHECK_OK(hp_buffer_map(queue, low, HP_ACCESS_READ_WRITE, &mapped));
    CHECK_STATUS(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL), HP_ERROR_INVALID, "is mapped");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(8), data, 1), HP_ERROR_INVALID, "data is mapped");
    CHECK_STATUS(hp_buffer_fill(queue, data, 0, 4, "", 1), HP_ERROR_INVALID, "is mapped");
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), high, 10));
    *(int *)mapped = 5;
    CHECK_OK(hp_buffer_unmap(queue, low));
    CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
    CHECK(int_at(queue, data, 0) == 6 && int_at(queue, data, 7) == 12);

    CHECK_OK(hp_buffer_view(data, 0, 4, &low));
    CHECK_OK(hp_buffer_map(queue, low, HP_ACCESS_READ, &mapped));
    hp_buffer_destroy(low);
    CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
}
