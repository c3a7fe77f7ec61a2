/* Destroying a handle gives no status. What a failed kernel made then reaches the program as poison. */
#include "support.h"

#include <sys/mman.h>

enum { N = 10, BYTES = N * sizeof(int) };

static hp_queue *brief_queue(void)
{
    hp_queue *queue;
    CHECK_OK(hp_queue_create(NULL, &queue));
    return queue;
}

static hp_buffer *mirror_of(hp_queue *queue, hp_shape shape, int *array)
{
    hp_buffer *mirror;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), shape, array, NULL, &mirror));
    return mirror;
}

static void fail_into(hp_queue *queue, hp_buffer *out)
{
    CHECK_OK(hp_launch(queue, &fill_first_five, hp_elements(N), out));
}

static int poisoned(const int *array, int count)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found += array[i] == -1;
    return found;
}

TEST_ON_DEVICES(untold, failures_poison_the_mirrors_that_they_or_later_work_wrote)
{
    for (int queue_first = 0; queue_first < 2; queue_first++) {
        test_context("the queue goes %s", queue_first ? "first" : "last");
        hp_queue *own = brief_queue();
        int *arrays[] = {counting(N), counting(N), counting(N), counting(N)};
        hp_buffer *mirrors[4], *kept = test_buffer(queue, BYTES, NULL);
        for (int i = 0; i < 4; i++)
            mirrors[i] = mirror_of(own, hp_shape_of(N), arrays[i]);
        CHECK_OK(hp_launch(own, &add, hp_elements(N), mirrors[0], 100));
        if (on_gpu(queue))
            CHECK_OK(hp_queue_wait(own));
        fail_into(own, mirrors[1]);
        CHECK_OK(hp_launch(own, &add_aliased, hp_elements(N), mirrors[2], mirrors[3]));
        CHECK_OK(hp_launch(own, &add, hp_elements(N), kept, 1));
        if (queue_first)
            hp_queue_destroy(own);
        for (int i = 0; i < 4; i++)
            hp_buffer_destroy(mirrors[i]);
        CHECK_EQ(arrays[0][N - 1], 109);
        CHECK_EQ(poisoned(arrays[1], N) + poisoned(arrays[2], N), 2 * N);
        CHECK_ARRAY_EQ(arrays[3], counting(N), N);
        CHECK_STATUS(queue_first ? hp_buffer_read(queue, kept, 0, BYTES, arrays[0]) : hp_queue_wait(own),
                     HP_ERROR_KERNEL, "i < 5");
        if (!queue_first)
            hp_queue_destroy(own);
    }
}

TEST_ON_DEVICES(untold, failures_spare_the_rest_of_a_mirror)
{
    int *array = counting(4 * (size_t)N), *rows = counting(8);
    hp_shape shape = hp_shape_of(2, 2);
    shape.row_bytes = 16;
    hp_buffer *mirror = mirror_of(queue, hp_shape_of(4 * N), array), *pitched = mirror_of(queue, shape, rows);
    fail_into(queue, view_of(mirror, 0, BYTES));
    CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(N), view_of(mirror, 2 * (size_t)BYTES, BYTES),
                       view_of(mirror, BYTES, BYTES)));
    CHECK_OK(hp_launch(queue, &add_to_box, hp_elements(2, 2), pitched, 1));
    hp_buffer_destroy(mirror);
    hp_buffer_destroy(pitched);
    for (int i = 0; i < 4 * N; i++)
        CHECK_EQ(array[i], i / N % 2 ? i : -1);
    CHECK_ARRAY_EQ(rows, ((int[]){-1, -1, 2, 3, -1, -1, 6, 7}), 8);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < 5");
}

TEST_ON_DEVICES(untold, failures_pass_through_other_queues_and_replays)
{
    int *array = counting(N), *apart = counting(N);
    hp_queue *second = queue_on(device), *third = queue_on(device);
    hp_buffer *between = test_buffer(queue, BYTES, NULL), *mirror = mirror_of(queue, hp_shape_of(N), array);
    hp_buffer *unrelated = mirror_of(queue, hp_shape_of(N), apart);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    fail_into(queue, between);
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_OK(hp_recording_replay(queue, keep_recording(recording), HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(second, &add_aliased, hp_elements(N), mirror, between));
    CHECK_OK(hp_launch(third, &add, hp_elements(N), unrelated, 1));
    hp_buffer_destroy(mirror);
    hp_buffer_destroy(unrelated);
    CHECK_EQ(poisoned(array, N), N);
    CHECK_EQ(apart[N - 1], N);
    CHECK_STATUS(hp_queue_wait(second), HP_ERROR_KERNEL, "i < 5");
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < 5");
}

TEST_ON_DEVICES(untold, failures_poison_nothing_once_any_queue_has_told_them)
{
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
        int *array = counting(N), value;
        hp_buffer *mirror = mirror_of(queue, hp_shape_of(N), array);
        fail_into(queue, mirror);
        CHECK_STATUS(hp_buffer_read(elsewhere ? queue_on(device) : queue, mirror, 0, 4, &value), HP_ERROR_KERNEL);
        hp_buffer_destroy(mirror);
        CHECK_EQ(poisoned(array, N), 0);
    }
}

TEST_ON_DEVICES(untold, failures_outlast_more_mirrors_than_there_can_be_queues)
{
    const int count = on_gpu(queue) ? 3 : HP_MAX_QUEUES + 2;
    int *array = counting((size_t)count);
    hp_queue *own = brief_queue();
    hp_buffer **mirrors = test_alloc((size_t)count * sizeof(hp_buffer *));
    fail_into(own, test_buffer(queue, BYTES, NULL));
    for (int i = 0; i < count; i++) {
        mirrors[i] = mirror_of(own, hp_shape_of(1), array + i);
        CHECK_OK(hp_buffer_fill_async(own, mirrors[i], 0, sizeof i, &i, sizeof i, HP_NO_WAIT, NULL));
    }
    hp_queue_destroy(own);
    for (int i = 0; i < count; i++)
        hp_buffer_destroy(mirrors[i]);
    CHECK_EQ(poisoned(array, count), count);
}

TEST_ON_DEVICES(untold, failures_poison_reads_and_results_that_only_a_destroy_follows)
{
    enum { RESULTS = 600 };
    hp_queue *own = brief_queue();
    hp_buffer *data = test_buffer(queue, BYTES, counting(N));
    int *before = counting(N), *after = counting(N), *replayed = counting(N), *sums = counting(RESULTS), early = 0;
    hp_recording *recording;
    hp_event *event;
    CHECK_OK(hp_queue_begin_recording(own));
    CHECK_OK(hp_buffer_read_async(own, data, 0, BYTES, replayed, HP_NO_WAIT, NULL));
    CHECK_OK(hp_queue_end_recording(own, &recording));
    CHECK_OK(hp_buffer_read_async(own, data, 0, BYTES, before, HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(own, &total, hp_elements(N), data, hp_arg_result_async(&early)));
    if (on_gpu(queue))
        CHECK_OK(hp_queue_wait(own));
    fail_into(own, data);
    CHECK_OK(hp_buffer_read_async(own, data, 0, BYTES / 2, after, HP_NO_WAIT, &event));
    CHECK_OK(hp_recording_replay(own, keep_recording(recording), HP_NO_WAIT, NULL));
    for (int i = 0; i < RESULTS; i++)
        CHECK_OK(hp_launch(own, &total, hp_elements(N), data, hp_arg_result_async(&sums[i])));
    hp_queue_destroy(own);
    CHECK(early == 45 && !poisoned(before, N));
    CHECK(poisoned(after, N) == N / 2 && poisoned(replayed, N) == N && poisoned(sums, RESULTS) == RESULTS);
    CHECK_STATUS(hp_event_wait(keep_event(event)), HP_ERROR_KERNEL, "i < 5");
    CHECK_OK(hp_event_wait(event));
}

TEST_ON_DEVICES(untold, failures_poison_memory_that_the_program_lent_or_can_point_to)
{
    for (int queue_first = 0; queue_first < 2; queue_first++) {
        hp_queue *own = brief_queue();
        int *array = counting(2 * (size_t)N);
        hp_buffer *lent, *half, *pinned = pinned_buffer(queue, BYTES);
        const int *pointer = hp_buffer_pointer(pinned);
        CHECK_OK(hp_buffer_borrow(own, 2 * (size_t)BYTES, array, OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED),
                                  &lent));
        CHECK_OK(hp_buffer_view(lent, BYTES, BYTES, &half));
        fail_into(own, half);
        fail_into(own, pinned);
        if (queue_first)
            hp_queue_destroy(own);
        CHECK(!queue_first || poisoned(array + N, N) == N);
        hp_buffer_destroy(lent);
        hp_buffer_destroy(half);
        CHECK(poisoned(array, N) == 0 && poisoned(array + N, N) == N);
        if (!queue_first)
            hp_queue_destroy(own);
        CHECK_EQ(poisoned(pointer, N), N);
    }
}

TEST_ON("host", untold, failures_leave_alone_borrowed_memory_that_has_gone)
{
    hp_buffer *lent;
    void *page = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK_OK(hp_buffer_borrow(queue, BYTES, page, NULL, &lent));
    fail_into(queue, lent);
    munmap(page, BYTES);
    hp_buffer_destroy(lent);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < 5");
}

TEST_ON_DEVICES(untold, failures_show_when_an_event_is_polled_and_stay_for_the_wait)
{
    hp_event *event;
    hp_status status = HP_OK;
    CHECK_OK(hp_launch_with(queue, &fill_first_five, hp_elements(N), NULL, HP_NO_WAIT, &event,
                            test_buffer(queue, BYTES, NULL)));
    for (int done = 0; !done;)
        status = hp_event_query(event, &done);
    CHECK_STATUS(status, HP_ERROR_KERNEL, "i < 5");
    CHECK_STATUS(hp_event_wait(keep_event(event)), HP_ERROR_KERNEL, "i < 5");
    CHECK_OK(hp_queue_wait(queue));
}
