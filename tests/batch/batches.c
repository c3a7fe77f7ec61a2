/* A batch means what its calls do in turn. Copies stand between the launches here, so nothing is compiled. */
#include "support.h"

enum { N = 64 };

static void step(hp_queue *queue, hp_buffer *a, hp_buffer *spare, int by)
{
    CHECK_OK(hp_launch(queue, &grows, hp_elements(N), a, by));
    CHECK_OK(hp_buffer_copy_async(queue, spare, 0, a, 0, N * sizeof(int), HP_NO_WAIT, NULL));
}

TEST_ON_DEVICES(batches, take_new_values_and_buffers_in_each_round)
{
    hp_buffer *a[] = {ints(queue, N, 0), ints(queue, N, 0)}, *spare = ints(queue, N, 0), *filled = ints(queue, N, 0);
    for (int round = 0; round < 12; round++)
        IN_A_BATCH(queue) {
            for (int k = 0; k < 3; k++)
                step(queue, a[round % 2], spare, k ? 1 : round < 8 ? round : 0);
            CHECK_OK(
                hp_buffer_fill_async(queue, filled, 0, sizeof(int), &(int){round / 10}, sizeof(int), HP_NO_WAIT, NULL));
        }
    CHECK_EQ(ints_in(queue, a[0])[N - 1], 12 + 12);
    CHECK_EQ(ints_in(queue, spare)[0], 16 + 12);
    CHECK_EQ(ints_in(queue, filled)[0], 1);
    CHECK_EQ(info_of(queue).held, 12 * 7);
    if (strncmp(device, "nvidia", 6) == 0)
        CHECK_EQ(info_of(queue).graphs, 10);
}

TEST_ON_DEVICES(batches, check_each_call_when_it_is_made)
{
    hp_buffer *a = ints(queue, N, 1), *bins;
    CHECK_OK(hp_buffer_create(queue, 2 * sizeof(int), NULL, &bins));
    test_keep(bins);
    CHECK_STATUS(hp_queue_end_batch(queue), HP_ERROR_INVALID, "no batch");
    IN_A_BATCH(queue) {
        CHECK_OK(hp_queue_begin_batch(queue));
        CHECK_STATUS(hp_launch(queue, &grows, hp_elements(N + 1), a, 1), HP_ERROR_INVALID, "grows");
        CHECK_STATUS(hp_launch(queue, &grows, hp_elements(N), a, 0.5), HP_ERROR_INVALID, "argument 2");
        CHECK_STATUS(hp_launch(queue, &counts, hp_elements(N), a, bins), HP_ERROR_INVALID, "nothing has written");
        CHECK_STATUS(hp_buffer_copy_async(queue, a, 0, a, 4, 8, HP_NO_WAIT, NULL), HP_ERROR_INVALID, "overlap");
        CHECK_STATUS(hp_buffer_discard(queue, NULL), HP_ERROR_INVALID, "buffer");
        CHECK_OK(hp_buffer_fill_async(queue, bins, 0, 2 * sizeof(int), &(int){0}, sizeof(int), HP_NO_WAIT, NULL));
        CHECK_OK(hp_launch(queue, &counts, hp_elements(N), a, bins));
        CHECK_OK(hp_queue_end_batch(queue));
    }
    CHECK_ARRAY_EQ(ints_in(queue, bins), ((int[]){0, N}), 2);
}

static void destroy_queue(void *queue)
{
    hp_queue_destroy(queue);
}

TEST_ON_DEVICES(batches, run_what_is_held_for_any_call_that_needs_it)
{
    hp_queue *other;
    hp_event *event;
    int64_t sum;
    void *mapped;
    CHECK_OK(hp_queue_create(NULL, &other));
    test_defer(destroy_queue, other);
    hp_buffer *a = ints(queue, N, 0), *spare = ints(queue, N, 0);
    IN_A_BATCH(queue) {
        step(queue, a, spare, 1);
        CHECK_OK(hp_launch(queue, &totals, hp_elements(N), a, hp_arg_result(&sum)));
        CHECK_EQ(sum, N);
        step(queue, a, spare, 1);
        CHECK_EQ(ints_in(other, spare)[0], 2);
        step(queue, a, spare, 1);
        IN_A_BATCH(other) {
            step(other, a, spare, 10);
            step(queue, a, spare, 100);
        }
        CHECK_OK(hp_buffer_map(queue, spare, HP_ACCESS_READ, &mapped));
        CHECK_EQ(*(int *)mapped, 113);
        CHECK_OK(hp_buffer_unmap(queue, spare));
        step(queue, a, spare, 1);
        CHECK_OK(hp_queue_mark(queue, HP_NO_WAIT, &event));
        CHECK_OK(hp_event_wait(event));
        hp_event_destroy(event);
        step(queue, a, spare, -1);
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "by >= 0");
    }
}

TEST_ON_DEVICES(batches, leave_a_programs_array_up_to_date)
{
    int *array = test_alloc(N * sizeof *array);
    hp_queue *brief;
    hp_buffer *mirror, *spare = ints(queue, N, 0);
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(N), array, NULL, &mirror));
    IN_A_BATCH(queue) {
        step(queue, mirror, spare, 3);
        CHECK_OK(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ_WRITE, NULL));
        CHECK_EQ(array[0]++, 3);
        step(queue, mirror, spare, 3);
        hp_buffer_destroy(mirror);
        CHECK_EQ(array[0], 7);
    }
    CHECK_OK(hp_queue_create(NULL, &brief));
    CHECK_OK(hp_queue_begin_batch(brief));
    CHECK_OK(hp_launch(brief, &grows, hp_elements(N), spare, 1));
    hp_queue_destroy(brief);
    CHECK_EQ(ints_in(queue, spare)[0], 8);
}

TEST_ON("amd,nvidia", batches, hold_nothing_that_the_program_can_reach_on_its_stream)
{
    hp_buffer *a = ints(queue, N, 0), *hidden = ints(queue, N, 0);
    CHECK(hp_queue_native(queue) && hp_buffer_pointer(a));
    IN_A_BATCH(queue) {
        CHECK_OK(hp_launch(queue, &grows, hp_elements(N), hidden, 1));
        CHECK_OK(hp_launch(queue, &grows, hp_elements(N), a, 1));
    }
    CHECK_EQ(info_of(queue).held, 1);
}

TEST_ON("check", discards, make_a_later_read_a_report)
{
    hp_buffer *a = ints(queue, N, 1), *b = ints(queue, N, 0), *end;
    CHECK_OK(hp_buffer_view(a, 40, 8, &end));
    CHECK_OK(hp_buffer_discard(queue, test_keep(end)));
    CHECK_OK(hp_launch(queue, &adds, hp_elements(10), b, a, 1));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_OK(hp_launch(queue, &adds, hp_elements(11), b, a, 1));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "element 10", "nothing has written");
}

TEST_ON("amd,nvidia", discards, save_a_mirrors_next_copy)
{
    int *array = test_alloc(N * sizeof *array);
    hp_buffer *mirror;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(N), array, NULL, &mirror));
    CHECK_OK(hp_launch(queue, &grows, hp_elements(N), test_keep(mirror), 1));
    CHECK_OK(hp_buffer_discard(queue, mirror));
    CHECK_OK(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_WRITE, NULL));
    CHECK_EQ(array[0], 0);
}
