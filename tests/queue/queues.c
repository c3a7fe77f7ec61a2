/* Events, and the order of work between queues. */
#include "support.h"

TEST_ON_DEVICES(queues, events_order_plain_pointers)
{
    hp_queue *other = queue_on(device);
    hp_buffer *data = test_buffer(queue, 16, NULL);
    const hp_arg pointer = hp_arg_pointer(hp_buffer_pointer(data));
    hp_event *filled;
    CHECK_OK(
        hp_launch_with(queue, &slow_fill, hp_elements(4), NULL, HP_NO_WAIT, &filled, pointer, 3, slow_rounds(queue)));
    CHECK_OK(hp_launch_with(other, &add, hp_elements(4), NULL, hp_after(NULL, filled), NULL, pointer, 4));
    hp_event_destroy(filled);
    CHECK_EQ(int_at(other, data, 3), 7);
}

TEST_ON_DEVICES(queues, events_outlive_their_queue_and_tell_time)
{
    hp_buffer *data = test_buffer(queue, 4, NULL);
    hp_queue *brief;
    hp_event *start, *end;
    CHECK_OK(hp_queue_create(NULL, &brief));
    CHECK_OK(hp_queue_mark(brief, HP_NO_WAIT, &start));
    CHECK_OK(hp_launch_with(brief, &slow_fill, hp_elements(1), NULL, HP_NO_WAIT, &end, data, 3, slow_rounds(queue)));
    for (int done = 0; !done;)
        CHECK_OK(hp_event_query(end, &done));
    hp_queue_destroy(brief);
    double seconds;
    CHECK_OK(hp_event_elapsed(keep_event(start), keep_event(end), &seconds));
    CHECK(seconds > 0);
    CHECK_OK(hp_queue_mark(queue_on("host"), hp_after(end), NULL));
    CHECK_EQ(int_at(queue, data, 0), 3);
}

TEST_ON_DEVICES(queues, each_kind_of_conflict_is_ordered)
{
    hp_queue *other = queue_on(device);
    const int rounds = slow_rounds(queue), zero = 0;
    hp_buffer *data = test_buffer(queue, 4, NULL), *copy = test_buffer(queue, 4, NULL);
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(1), data, 1, rounds));
    CHECK_EQ(int_at(other, data, 0), 1);

    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(1), data, 2, rounds));
    CHECK_OK(hp_launch(other, &slow_fill, hp_elements(1), data, 3, 0));
    CHECK_EQ(int_at(queue, data, 0), 3);

    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(1), copy, 0, rounds));
    CHECK_OK(hp_launch(queue, &mix, hp_elements(1), copy, data, 0));
    CHECK_OK(hp_buffer_write(other, data, 0, sizeof zero, &zero));
    CHECK_EQ(int_at(queue, copy, 0), 3);
}

TEST_ON_DEVICES(queues, a_named_use_is_ordered)
{
    hp_buffer *data = test_buffer(queue, 4, NULL);
    const indirect where = {hp_buffer_pointer(data), 6, 7.0};
    const hp_buffer_use use = {data, HP_ACCESS_WRITE};
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(1), data, 1, slow_rounds(queue)));
    CHECK_OK(hp_launch_with(queue_on(device), &store_through, hp_groups(1),
                            OPTIONS(hp_launch_options, .uses = &use, .use_count = 1), HP_NO_WAIT, NULL,
                            hp_arg_struct(where)));
    CHECK_EQ(int_at(queue, data, 0), 42);
}

/* The check device runs nothing until it must, so what has run shows what was ordered. */
TEST_ON("check", queues, disjoint_views_do_not_wait)
{
    hp_queue *other = queue_on(device);
    hp_buffer *data = pinned_buffer(queue, 8);
    int *cells = memset(hp_buffer_pointer(data), 0, 8);
    CHECK_OK(hp_launch(queue, &add, hp_elements(1), view_of(data, 0, 4), 1));
    CHECK_OK(hp_launch(other, &add, hp_elements(1), view_of(data, 4, 4), 2));
    CHECK_OK(hp_queue_wait(other));
    CHECK(cells[0] == 0 && cells[1] == 2);
}

TEST_ON("check", queues, a_pipeline_waits_only_for_what_it_needs)
{
    hp_queue *loader = queue_on(device);
    hp_buffer *stages[] = {test_buffer(queue, 4, NULL), test_buffer(queue, 4, NULL)},
              *progress = pinned_buffer(queue, 4);
    const int *finished = memset(hp_buffer_pointer(progress), 0, 4);
    for (int k = 0; k < 100; k++) {
        CHECK_OK(hp_buffer_write(loader, stages[k % 2], 0, sizeof k, &k));
        CHECK_EQ(*finished, k < 2 ? 0 : k - 1);
        CHECK_OK(hp_launch(queue, &add_aliased, hp_elements(1), progress, stages[k % 2]));
    }
}

TEST_ON("check", queues, an_event_orders_no_more_than_it_covers)
{
    hp_queue *other = queue_on(device);
    hp_buffer *face = test_buffer(queue, 4, NULL), *interior = pinned_buffer(queue, 4);
    const int *finished = memset(hp_buffer_pointer(interior), 0, 4);
    hp_event *ready;
    CHECK_OK(hp_launch_with(queue, &add, hp_elements(1), NULL, HP_NO_WAIT, &ready, face, 1));
    CHECK_OK(hp_launch(queue, &add, hp_elements(1), interior, 1));
    CHECK_OK(hp_queue_mark(other, hp_after(keep_event(ready)), NULL));
    CHECK_EQ(int_at(other, face, 0), 1);
    CHECK_EQ(*finished, 0);
}

TEST_ON_DEVICES(queues, more_views_than_a_history_holds)
{
    enum { VIEWS = 100 };
    hp_queue *queues[] = {queue, queue_on(device), queue_on(device)};
    hp_buffer *data = test_buffer(queue, VIEWS * sizeof(int), NULL);
    for (size_t i = 0; i < VIEWS; i++)
        CHECK_OK(hp_launch(queues[i % 3], &slow_fill, hp_elements(1), view_of(data, i * sizeof(int), sizeof(int)), i,
                           slow_rounds(queue) / 10));
    hp_queue *reader = queue_on(device);
    for (size_t i = 0; i < VIEWS; i++)
        CHECK_EQ(int_at(reader, data, i), i);
}

TEST_ON("host", queues, have_a_stated_limit)
{
    for (int i = 1; i < HP_MAX_QUEUES; i++)
        queue_on(device);
    hp_queue *refused;
    CHECK_STATUS(hp_queue_create(NULL, &refused), HP_ERROR_LIMIT, "1024 queues");
}
