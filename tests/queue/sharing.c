/* A thread hears that its own work failed, whichever thread heard first. */
#include "support.h"

#include <pthread.h>

typedef struct errand {
    hp_queue *queue;
    hp_event *event;
    hp_buffer *buffer;
    hp_status status;
} errand;

static void *wait_for_it(void *argument)
{
    errand *e = argument;
    e->status = e->event    ? hp_event_wait(e->event)
                : e->buffer ? hp_buffer_use_on_host(e->queue, e->buffer, HP_ACCESS_READ, NULL)
                            : hp_queue_wait(e->queue);
    return NULL;
}

static hp_status on_another_thread(errand e)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, wait_for_it, &e) == 0 && pthread_join(thread, NULL) == 0);
    return e.status;
}

static hp_status look_at(hp_queue *queue, hp_buffer *mirror, hp_event *event, int how)
{
    int value;
    void *pointer;
    switch (how) {
    case 0:
        return hp_buffer_read(queue, mirror, 0, sizeof value, &value);
    case 1:
        return hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL);
    case 2:
        return hp_event_wait(event);
    default: {
        const hp_status status = hp_buffer_map(queue, mirror, HP_ACCESS_READ, &pointer);
        return status == HP_OK ? hp_buffer_unmap(queue, mirror) : status;
    }
    }
}

TEST_ON_DEVICES(sharing, the_launching_thread_hears_once_though_another_heard_first)
{
    for (int round = 0; round < 16; round++) {
        test_context("round %d", round);
        hp_queue *reader = round & 4 ? queue_on(device) : queue;
        hp_buffer *mirror;
        hp_event *event;
        CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(8), counting(8), NULL, &mirror));
        CHECK_OK(hp_launch_with(queue, &fill_first_five, hp_elements(8), NULL, HP_NO_WAIT, &event, test_keep(mirror)));
        CHECK_EQ(on_another_thread((errand){.queue = queue, .buffer = round & 8 ? mirror : NULL}), HP_ERROR_KERNEL);
        CHECK_OK(on_another_thread((errand){.queue = queue}));
        CHECK_STATUS(look_at(reader, mirror, keep_event(event), round % 4), HP_ERROR_KERNEL, "i < 5");
        CHECK_OK(look_at(reader, mirror, event, round % 4));
        CHECK_EQ(hp_queue_wait(queue), reader == queue || round % 4 == 2 ? HP_OK : HP_ERROR_KERNEL);
    }
}

TEST_ON_DEVICES(sharing, an_event_tells_a_thread_that_has_not_heard)
{
    hp_event *before, *after;
    CHECK_OK(hp_queue_mark(queue, HP_NO_WAIT, &before));
    CHECK_OK(hp_event_wait(keep_event(before)));
    CHECK_OK(hp_launch_with(queue, &fill_first_five, hp_elements(8), NULL, HP_NO_WAIT, &after,
                            test_buffer(queue, 8 * sizeof(int), NULL)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < 5");
    CHECK_OK(hp_event_wait(keep_event(after)));
    CHECK_OK(on_another_thread((errand){.event = before}));
    CHECK_EQ(on_another_thread((errand){.event = after}), HP_ERROR_KERNEL);
}

TEST_ON_DEVICES(sharing, each_failed_result_fails_at_its_own_event)
{
    hp_buffer *negative = test_buffer(queue, sizeof(int), &(int){-1});
    hp_event *events[2];
    int least[2];
    double halves[2];
    for (int i = 0; i < 2; i++)
        CHECK_OK(hp_launch_with(queue, &summarise, hp_elements(1), NULL, HP_NO_WAIT, &events[i], negative,
                                hp_arg_result_async(&least[i]), hp_arg_result_async(&halves[i])));
    for (int i = 0; i < 2; i++)
        CHECK_STATUS(hp_event_wait(keep_event(events[i])), HP_ERROR_KERNEL, "data[i] >= 0");
    CHECK_OK(hp_queue_wait(queue));
}

typedef struct launcher {
    hp_queue *queue;
    hp_buffer *data;
    int passed, wrong;
} launcher;

enum { LAUNCHES = 40 };

static void *launch_often(void *argument)
{
    launcher *l = argument;
    for (int i = 0, least; i < LAUNCHES; i++) {
        double halves;
        if (hp_launch(l->queue, &summarise, hp_elements(1), l->data, hp_arg_result(&least), hp_arg_result(&halves)) ==
            HP_OK)
            l->passed++, l->wrong += least != 6;
    }
    return NULL;
}

TEST_ON_DEVICES(sharing, a_failed_result_is_never_ok)
{
    launcher all[4];
    pthread_t threads[COUNT(all)];
    for (size_t i = 0; i < COUNT(all); i++)
        all[i] = (launcher){queue, test_buffer(queue, sizeof(int), &(int){i % 2 ? -6 : 6}), 0, 0};
    for (size_t i = 0; i < COUNT(all); i++)
        CHECK(pthread_create(&threads[i], NULL, launch_often, &all[i]) == 0);
    for (size_t i = 0; i < COUNT(all); i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(all[1].passed + all[3].passed + all[0].wrong + all[2].wrong, 0);
    all[0].passed = 0;
    launch_often(&all[0]);
    CHECK_EQ(all[0].passed, LAUNCHES);
}
