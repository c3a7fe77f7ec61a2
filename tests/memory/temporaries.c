/* Buffers that come and go while work uses them. */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>

static int cells(void)
{
    return getenv("HIPAR_TEST_SMALL") ? 1 << 10 : 1 << 20;
}

typedef struct user {
    hp_queue *queue;
    int value, rounds, turns, count, sums[24];
    hp_status status;
} user;

static void *use_temporaries(void *context)
{
    user *u = context;
    for (int turn = 0; turn < u->turns && u->status == HP_OK; turn++) {
        hp_buffer *temporary;
        u->status = hp_buffer_create(u->queue, (size_t)u->count * sizeof(int), NULL, &temporary);
        if (u->status == HP_OK)
            u->status = hp_launch(u->queue, &slow_fill, hp_elements(u->count), temporary, u->value, u->rounds);
        if (u->status == HP_OK)
            u->status =
                hp_launch(u->queue, &total, hp_elements(u->count), temporary, hp_arg_result_async(&u->sums[turn]));
        hp_buffer_destroy(temporary);
        if (u->status == HP_OK && !u->rounds)
            u->status = hp_queue_wait(u->queue);
    }
    return NULL;
}

TEST_ON("host,amd,nvidia", temporaries, of_two_queues_never_share_memory_in_use)
{
    user slow = {.queue = queue, .value = 1, .rounds = on_gpu(queue) ? 100 : 1, .turns = 6, .count = cells()};
    user quick = {.queue = queue_on(device), .value = 2, .turns = 24, .count = cells()};
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, use_temporaries, &quick), 0);
    use_temporaries(&slow);
    pthread_join(thread, NULL);
    CHECK_OK(hp_queue_wait(queue));
    CHECK(slow.status == HP_OK && quick.status == HP_OK);
    for (int turn = 0; turn < quick.turns; turn++)
        CHECK(quick.sums[turn] == 2 * cells() && (turn >= slow.turns || slow.sums[turn] == cells()));
}

TEST_ON_DEVICES(temporaries, follow_the_last_owners_work_on_any_queue)
{
    enum { CELLS = 1000 };
    hp_queue *other = queue_on(device);
    hp_buffer *first, *second;
    int sum;
    CHECK_OK(hp_buffer_create(queue, CELLS * sizeof(int), NULL, &first));
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(CELLS), first, 1, slow_rounds(queue)));
    CHECK_OK(hp_launch(queue, &total, hp_elements(CELLS), first, hp_arg_result_async(&sum)));
    hp_buffer_destroy(first);
    CHECK_OK(hp_buffer_create(queue, (CELLS - 1) * sizeof(int), NULL, &second));
    CHECK_EQ(hp_buffer_bytes(test_keep(second)), (CELLS - 1) * sizeof(int));
    CHECK_OK(hp_buffer_fill(other, second, 0, hp_buffer_bytes(second), &(int){2}, sizeof(int)));
    CHECK_OK(hp_queue_wait(queue));
    CHECK(sum == CELLS && int_at(other, second, CELLS - 2) == 2);
}

TEST_ON_DEVICES(temporaries, give_no_pointer_while_the_last_owner_writes)
{
    enum { CELLS = 1000 };
    hp_buffer *first;
    CHECK_OK(
        hp_buffer_create(queue, CELLS * sizeof(int), OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &first));
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(CELLS), first, 1, slow_rounds(queue)));
    hp_buffer_destroy(first);
    int *second = hp_buffer_pointer(pinned_buffer(queue, CELLS * sizeof(int)));
    memcpy(second, counting(CELLS), CELLS * sizeof(int));
    CHECK_OK(hp_queue_wait(queue));
    const int *expected = counting(CELLS);
    CHECK_ARRAY_EQ(second, expected, CELLS);
}
