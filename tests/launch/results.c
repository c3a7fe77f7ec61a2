/* Reductions into the host's variables. */
#include "support.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>

static hp_buffer *counting_buffer(hp_queue *queue, size_t count)
{
    return test_buffer(queue, count * sizeof(int), counting(count));
}

TEST_ON_DEVICES(results, are_set_when_the_launch_returns)
{
    hp_buffer *data = counting_buffer(queue, 100);
    int sum = 77, least = 77;
    double halves = 77;
    CHECK_OK(hp_launch(queue, &total, hp_elements(100), data, hp_arg_result(&sum)));
    CHECK_EQ(sum, 4950);
    CHECK_OK(hp_launch(queue, &summarise, hp_between(3, 100), data, hp_arg_result(&least), hp_arg_result(&halves)));
    CHECK(least == 3 && halves == 2473.5);

    sum = 77;
    CHECK_OK(hp_launch(queue, &total, hp_elements(0), data, hp_arg_result(&sum)));
    hp_buffer *on_device = test_buffer(queue, sizeof halves, &halves);
    CHECK_OK(hp_launch(queue, &summarise, hp_elements(0), data, hp_arg_result(&least), on_device));
    CHECK(sum == 0 && least == INT_MAX && *(double *)test_read(queue, on_device, sizeof halves) == 0);
}

TEST_ON_DEVICES(results, of_another_type_or_place_are_refused)
{
    hp_buffer *data = counting_buffer(queue, 4);
    float real = 77;
    unsigned natural = 77;
    int64_t wide = 77;
    int sum = 77, *none = NULL;
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result(&real)), HP_ERROR_INVALID,
                 "argument 2 (sum) gives int, but the variable is float");
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result(&natural)), HP_ERROR_INVALID, "uint32_t");
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result_async(&wide)), HP_ERROR_INVALID,
                 "int64_t");
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result(none)), HP_ERROR_INVALID, "NULL");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), hp_arg_result(&sum), 1), HP_ERROR_INVALID,
                 "only for an HP_REDUCE");
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(1), data, hp_arg_result(&sum)), HP_ERROR_INVALID,
                 "only for an HP_REDUCE");

    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(4), data, hp_arg_result_async(&sum)), HP_ERROR_INVALID,
                 "recording");
    CHECK_OK(hp_launch(queue, &total, hp_elements(4), data, counting_buffer(queue_on(device), 1)));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    CHECK_STATUS(hp_recording_set_arg(keep_recording(recording), 0, 1, hp_arg_result(&sum)), HP_ERROR_INVALID,
                 "recording");
    CHECK_OK(hp_queue_wait(queue));
    CHECK(real == 77 && natural == 77 && wide == 77 && sum == 77);
}

TEST_ON_DEVICES(results, of_a_kernel_that_fails_come_with_its_failure)
{
    int least;
    double halves;
    hp_event *event;
    CHECK_STATUS(hp_launch_with(queue, &summarise, hp_elements(1), NULL, HP_NO_WAIT, &event,
                                test_buffer(queue, sizeof(int), &(int){-1}), hp_arg_result(&least),
                                hp_arg_result(&halves)),
                 HP_ERROR_KERNEL, "data[i] >= 0");
    CHECK(!event);
}

TEST_ON_DEVICES(results, that_do_not_wait_are_poison_until_a_wait)
{
    hp_buffer *data = counting_buffer(queue, 10);
    int least = 77, done = 0;
    double halves = 77;
    hp_event *event;
    CHECK_OK(hp_launch_with(queue, &summarise, hp_elements(10), NULL, HP_NO_WAIT, &event, data,
                            hp_arg_result_async(&least), hp_arg_result_async(&halves)));
    CHECK(least == -1 && isnan(halves));
    CHECK_OK(hp_event_wait(keep_event(event)));
    CHECK(least == 0 && halves == 22.5);

    CHECK_OK(
        hp_launch_with(queue, &total, hp_elements(4), NULL, HP_NO_WAIT, &event, data, hp_arg_result_async(&least)));
    for (keep_event(event); !done;)
        CHECK_OK(hp_event_query(event, &done));
    CHECK_EQ(least, 6);

    hp_queue *brief;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .device = hp_queue_device(queue)), &brief));
    const hp_status status = hp_launch(brief, &total, hp_elements(5), data, hp_arg_result_async(&least));
    hp_queue_destroy(brief);
    CHECK(status == HP_OK && least == 10);
}

TEST_ON_DEVICES(results, may_be_more_than_the_queue_holds_at_once)
{
    enum { LAUNCHES = 600, MOST = 7 };
    hp_buffer *data = counting_buffer(queue, MOST);
    int *sums = test_alloc(LAUNCHES * sizeof *sums);
    for (int i = 0; i < LAUNCHES; i++)
        CHECK_OK(hp_launch(queue, &total, hp_elements(i % MOST), data, hp_arg_result_async(&sums[i])));
    CHECK_OK(hp_queue_wait(queue));
    for (int i = 0; i < LAUNCHES; i++)
        CHECK_EQ(sums[i], i % MOST * (i % MOST - 1) / 2);
}

typedef struct asker {
    hp_queue *queue;
    hp_buffer *data;
    int count, wrong;
} asker;

static void *ask_often(void *context)
{
    asker *a = context;
    for (int round = 0; round < 40; round++) {
        int sum = 0;
        a->wrong += hp_launch(a->queue, &total, hp_elements(a->count), a->data, hp_arg_result(&sum)) != HP_OK ||
                    sum != a->count * (a->count - 1) / 2;
    }
    return NULL;
}

TEST_ON_DEVICES(results, reach_the_thread_that_asked)
{
    hp_buffer *data = counting_buffer(queue, 20);
    asker first = {queue, data, 10, 0}, second = {queue, data, 20, 0};
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, ask_often, &first), 0);
    ask_often(&second);
    pthread_join(thread, NULL);
    CHECK_EQ(first.wrong + second.wrong, 0);
}
