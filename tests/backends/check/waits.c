/* Work is put off until something waits for it, so that a missing wait shows every time. */
#include "support.h"

HP_DECLARE_KERNEL(add_one);

static void destroy_event(void *event)
{
    hp_event_destroy(event);
}

CHECK_TEST(waits, destination_read_too_soon)
{
    int *values = test_alloc(BYTES);
    CHECK_OK(hp_buffer_read_async(queue, counting_buffer(queue), 0, BYTES, values, HP_NO_WAIT, NULL));
    CHECK_EQ(values[9], 0);
    CHECK_OK(hp_queue_wait(queue));
    CHECK_EQ(values[9], 9);
}

CHECK_TEST(waits, source_changed_too_soon)
{
    hp_buffer *buffer = unwritten_buffer(queue, sizeof(int));
    int *value = test_alloc(sizeof *value);
    CHECK_OK(hp_buffer_write_async(queue, buffer, 0, sizeof *value, value, HP_NO_WAIT, NULL));
    *value = 2;
    CHECK_EQ(*(int *)test_read(queue, buffer, sizeof *value), 2);
}

CHECK_TEST(waits, pinned_result_read_too_soon)
{
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    hp_buffer *in = counting_buffer(queue), *out;
    CHECK_OK(hp_buffer_create_from(queue, BYTES, test_alloc(BYTES), &pinned, &out));
    test_keep(out);
    const int *results = hp_buffer_pointer(out);
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(N), in, out));
    CHECK_EQ(results[9], 0);
    void *handed;
    CHECK_OK(hp_buffer_hand_off(queue, out, HP_ACCESS_READ, &handed));
    CHECK_EQ(results[9], 10);
}

CHECK_TEST(waits, event_that_came_before_the_work)
{
    int *values = test_alloc(BYTES);
    hp_buffer *in = counting_buffer(queue);
    hp_event *before, *after;
    CHECK_OK(hp_queue_mark(queue, HP_NO_WAIT, &before));
    test_defer(destroy_event, before);
    CHECK_OK(hp_buffer_read_async(queue, in, 0, BYTES, values, HP_NO_WAIT, &after));
    test_defer(destroy_event, after);
    CHECK_OK(hp_event_wait(before));
    CHECK_EQ(values[9], 0);
    CHECK_OK(hp_event_wait(after));
    CHECK_EQ(values[9], 9);
}

CHECK_TEST(waits, plain_pointer_between_queues)
{
    hp_queue *producer = queue_on(device);
    hp_buffer *in = counting_buffer(queue), *middle = unwritten_buffer(queue, BYTES);
    hp_buffer *out = unwritten_buffer(queue, BYTES);
    const hp_arg pointer = hp_arg_pointer(hp_buffer_pointer(middle));
    hp_event *produced;
    CHECK_OK(hp_launch_with(producer, &add_one, hp_elements(1), NULL, HP_NO_WAIT, &produced, in, pointer));
    test_defer(destroy_event, produced);

    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), pointer, out));
    check_report(queue, "add_one", "out[i]",
                 "unwritten memory: item 0 reads element 0 of 'in', which nothing has written");
    CHECK_OK(hp_launch_with(queue, &add_one, hp_elements(1), NULL, hp_after(produced), NULL, pointer, out));
    CHECK_EQ(*(int *)test_read(queue, out, sizeof(int)), 2);
}

CHECK_TEST(waits, a_read_or_an_event_gets_the_first_report)
{
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, sizeof(int), NULL);
    int value;
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(2), in, out));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), unwritten_buffer(queue, BYTES), out));
    CHECK_STATUS(hp_buffer_read(queue, out, 0, sizeof value, &value), HP_ERROR_KERNEL, "out of bounds");

    hp_event *done;
    CHECK_OK(hp_launch_with(queue, &add_one, hp_elements(2), NULL, HP_NO_WAIT, &done, in, out));
    test_defer(destroy_event, done);
    CHECK_STATUS(hp_event_wait(done), HP_ERROR_KERNEL, "out of bounds");
    CHECK_OK(hp_queue_wait(queue));
}

CHECK_TEST(waits, a_report_reaches_its_queue_and_those_that_use_its_results)
{
    hp_queue *other = queue_on(device);
    hp_buffer *in = counting_buffer(queue), *out = test_buffer(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(other, &add_one, hp_elements(2), in, out));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), in, test_buffer(queue, sizeof(int), NULL)));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_OK(hp_launch(queue, &add_one, hp_elements(1), in, out));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "out of bounds", "on another queue");
    check_report(other, "add_one", "out[i]", "out of bounds: item 1 writes element 1 of 'out', which has 1");
}
