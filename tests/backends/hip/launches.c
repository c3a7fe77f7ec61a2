/* Launches at AMD's limits, and graphs by the runtime's release. */
#include "support.h"

#include <stdlib.h>

static int64_t wanted[3], next[3], groups_seen;

/* The pieces must tile the range, with x fastest. */
static void check_piece(const unsigned grid[3], const void *first_argument)
{
    const hpi_launch *head = first_argument;
    CHECK_ARRAY_EQ(head->base, next, 3);
    groups_seen += (int64_t)grid[0] * grid[1] * grid[2];
    for (int d = 0; d < 3; d++) {
        next[d] += grid[d];
        CHECK(next[d] <= wanted[d]);
        if (next[d] < wanted[d])
            return;
        next[d] = 0;
    }
}

static void check_grid(hp_queue *queue, int64_t x, int64_t y, int64_t z, int items)
{
    test_context("%ld x %ld x %ld groups of %d", x, y, z, items);
    wanted[0] = x, wanted[1] = y, wanted[2] = z;
    groups_seen = 0;
    CHECK_OK(hp_launch_with(queue, &idle, hp_groups(x, y, z), OPTIONS(hp_launch_options, .group = {items}), HP_NO_WAIT,
                            NULL));
    CHECK_EQ(groups_seen, x * y * z);
}

CHILD_TEST(launches, a_grid_past_32_bits_goes_in_pieces)
{
    hp_queue *queue = queue_on_gpu(0);
    fake_hip_watch_launches(check_piece);
    for (int step = -1; step <= 1; step++) {
        check_grid(queue, (1 << 22) + step, 1, 1, 1024);
        check_grid(queue, (INT64_C(1) << 31) + step, 1, 1, 1);
        check_grid(queue, 65536, 65536 + step, 1, 1);
        check_grid(queue, 1, 1, 65536 + step, 64);
    }
    check_grid(queue, 7, 0, 3, 64);
    for (int round = 0; round < 200; round++) {
        const int x = (int)test_random_in(0, 34), y = (int)test_random_in(0, 34 - x), z = 34 - x - y;
        check_grid(queue, test_random_in(1, INT64_C(1) << x), test_random_in(1, INT64_C(1) << y),
                   test_random_in(1, INT64_C(1) << z), (int)test_random_in(1, 1024));
    }
}

CHILD_TEST(launches, static_local_memory_counts_against_the_limit)
{
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *data = test_buffer(queue, 1024, NULL);
    hp_kernel_info info = {.size = sizeof info};
    CHECK_OK(hp_kernel_get_info(&mirror, gpu(0), &info));
    CHECK(info.static_local_bytes >= 1024 && info.registers > 0);
    CHECK_EQ(info.static_local_bytes + info.max_local_bytes, FAKE_HIP_LOCAL_BYTES);
    CHECK_OK(hp_launch(queue, &mirror, hp_groups(1), data, hp_arg_local(info.max_local_bytes)));
    CHECK_STATUS(hp_launch(queue, &mirror, hp_groups(1), data, hp_arg_local(info.max_local_bytes + 1)), HP_ERROR_LIMIT,
                 "65537", "65536");
}

static void launch_at_each_occupancy(void)
{
    static const hp_hint three = {HP_HINT_OCCUPANCY, 3};
    setenv("HIPAR_PROFILE", "1", 1);
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *data = test_buffer(queue, 1024, NULL);
    CHECK_OK(hp_launch(queue, &mirror, hp_groups(1), data, hp_arg_local(0)));
    CHECK_OK(hp_launch(queue, &mirror, hp_groups(1), data, hp_arg_local(30000)));
    CHECK_OK(hp_launch_with(queue, &mirror, hp_groups(1), OPTIONS(hp_launch_options, .hints = &three, .hint_count = 1),
                            HP_NO_WAIT, NULL, data, hp_arg_local(16)));
    hp_queue_destroy(queue);
}

/* A unit holds eight of these groups, if local memory and hints allow. */
TEST(launches, the_profile_shows_what_limits_occupancy)
{
    CHECK_CONTAINS(run_in_child(launch_at_each_occupancy).output, " 1024      100% -\n", " 31024       25% -\n",
                   " 1040       38% -\n");
}

static bool replays_as_graph(void)
{
    hp_queue *queue = queue_on_gpu(1);
    hp_buffer *data = test_buffer(queue, sizeof(int), NULL);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), data, 1));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    for (int amount = 1; amount <= 4; amount++) {
        CHECK_OK(hp_recording_set_arg(recording, 0, 1, hp_arg_of(amount)));
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
    }
    const bool graph = hp_recording_is_graph(recording);
    hp_recording_destroy(recording);
    CHECK_EQ(*(int *)test_read(queue, data, sizeof(int)), 10);
    CHECK_EQ(fake_hip_count(1).graphs, 0);
    return graph;
}

CHILD_TEST(launches, a_new_runtime_replays_graphs)
{
    use_version(HIP_7_14);
    CHECK(replays_as_graph());
}

CHILD_TEST(launches, an_old_runtime_replays_steps)
{
    use_version("71300000");
    CHECK(!replays_as_graph());
}
