/* Random programs over several queues and threads, against a serial model. */
#include "support.h"

#include <pthread.h>

enum { QUEUES = 4, BUFFERS = 3, THREADS = 4, PART = 48, CELLS = THREADS * PART, STEPS = 150, WORD = sizeof(unsigned) };
enum kind { MIX, SLOW_FILL, COPY, FILL, WRITE, READ, REPLAY, NEW_QUEUE, KINDS };

typedef struct operation {
    enum kind kind;
    int queue, to, from;
    size_t to_first, from_first, count;
    unsigned value;
    unsigned host[PART], expected[PART];
} operation;

typedef struct world {
    hp_queue *queues[QUEUES];
    hp_buffer *buffers[BUFFERS];
    unsigned model[BUFFERS][CELLS];
} world;

/* Threads share the queues and the buffers, but each has its own part of every buffer, so the model is exact. */
typedef struct program {
    const world *world;
    operation steps[STEPS];
} program;

static void generate(operation *op, world *w, size_t first)
{
    op->kind = (enum kind)(test_random() % KINDS);
    op->queue = (int)(test_random() % QUEUES);
    op->to = (int)(test_random() % BUFFERS);
    op->from = (op->to + (int)test_random_in(1, BUFFERS - 1)) % BUFFERS;
    op->count = test_random() % (test_random() % 2 ? 6 : PART + 1);
    op->to_first = first + test_random() % (PART - op->count + 1);
    op->from_first = first + test_random() % (PART - op->count + 1);
    op->value = (unsigned)test_random();
    unsigned *to = &w->model[op->to][op->to_first];
    const unsigned *from = &w->model[op->from][op->from_first];
    for (size_t i = 0; i < op->count; i++) {
        if (op->kind == READ)
            op->expected[i] = from[i];
        else if (op->kind == WRITE)
            to[i] = op->host[i] = op->expected[i] = (unsigned)test_random();
        else if (op->kind == FILL || op->kind == SLOW_FILL)
            to[i] = op->value;
        else
            to[i] = op->kind == COPY ? from[i] : to[i] * 31 + from[i] + op->value;
    }
}

/* On a queue that lives for this operation alone; a recording of it may be replayed on `shared`. */
static void mix_elsewhere(const operation *op, hp_queue *shared, hp_buffer *to, hp_buffer *from)
{
    hp_queue *own;
    hp_recording *recording = NULL;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .device = hp_queue_device(shared)), &own));
    if (op->kind == REPLAY)
        CHECK_OK(hp_queue_begin_recording(own));
    CHECK_OK(hp_launch(own, &mix, hp_elements(op->count), to, from, op->value));
    if (op->kind == REPLAY) {
        CHECK_OK(hp_queue_end_recording(own, &recording));
        CHECK_OK(hp_recording_replay(shared, recording, HP_NO_WAIT, NULL));
    }
    hp_recording_destroy(recording);
    hp_queue_destroy(own);
}

static void perform(operation *op, const world *w)
{
    hp_queue *queue = w->queues[op->queue];
    const size_t bytes = op->count * WORD;
    hp_buffer *to, *from;
    CHECK_OK(hp_buffer_view(w->buffers[op->to], op->to_first * WORD, bytes, &to));
    CHECK_OK(hp_buffer_view(w->buffers[op->from], op->from_first * WORD, bytes, &from));
    switch (op->kind) {
    case MIX:
        CHECK_OK(hp_launch(queue, &mix, hp_elements(op->count), to, from, op->value));
        break;
    case SLOW_FILL:
        CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(op->count), to, op->value, slow_rounds(queue) / 4));
        break;
    case COPY:
        CHECK_OK(hp_buffer_copy_async(queue, to, 0, from, 0, bytes, HP_NO_WAIT, NULL));
        break;
    case FILL:
        CHECK_OK(hp_buffer_fill_async(queue, to, 0, bytes, &op->value, WORD, HP_NO_WAIT, NULL));
        break;
    case WRITE:
        CHECK_OK(hp_buffer_write_async(queue, to, 0, bytes, op->host, HP_NO_WAIT, NULL));
        break;
    case READ:
        CHECK_OK(hp_buffer_read_async(queue, from, 0, bytes, op->host, HP_NO_WAIT, NULL));
        break;
    default:
        mix_elsewhere(op, queue, to, from);
    }
    hp_buffer_destroy(to);
    hp_buffer_destroy(from);
}

static void *run(void *argument)
{
    program *p = argument;
    for (int i = 0; i < STEPS; i++)
        perform(&p->steps[i], p->world);
    return NULL;
}

static void check_programs(const char *device, bool threaded)
{
    world *w = test_alloc(sizeof *w);
    program *programs = test_alloc(THREADS * sizeof *programs);
    for (int q = 0; q < QUEUES; q++)
        w->queues[q] = queue_on(device);
    for (int b = 0; b < BUFFERS; b++)
        w->buffers[b] = test_buffer(w->queues[0], CELLS * WORD, NULL);
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        programs[t].world = w;
        for (int i = 0; i < STEPS; i++)
            generate(&programs[t].steps[i], w, (size_t)t * PART);
    }
    for (int t = 0; t < THREADS; t++)
        CHECK(threaded ? pthread_create(&threads[t], NULL, run, &programs[t]) == 0 : !run(&programs[t]));
    for (int t = 0; threaded && t < THREADS; t++)
        pthread_join(threads[t], NULL);

    for (int b = 0; b < BUFFERS; b++) {
        const unsigned *actual = test_read(w->queues[b], w->buffers[b], CELLS * WORD);
        CHECK_ARRAY_EQ(actual, w->model[b], CELLS);
    }
    for (int q = 0; q < QUEUES; q++)
        CHECK_OK(hp_queue_wait(w->queues[q]));
    for (int i = 0; i < THREADS * STEPS; i++) {
        const operation *op = &programs[i / STEPS].steps[i % STEPS];
        CHECK_ARRAY_EQ(op->host, op->expected, op->count);
    }
}

TEST_ON_DEVICES(programs, on_several_queues)
{
    check_programs(device, false);
}

TEST_ON_DEVICES(programs, on_several_threads)
{
    check_programs(device, true);
}

static void *increment(void *counter)
{
    hp_queue *own;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .device = hp_buffer_device(counter)), &own));
    for (int i = 0; i < STEPS; i++)
        CHECK_OK(hp_launch(own, &add, hp_elements(1), (hp_buffer *)counter, 1));
    hp_queue_destroy(own);
    return NULL;
}

TEST_ON_DEVICES(programs, threads_that_share_a_cell_lose_nothing)
{
    hp_buffer *counter = test_buffer(queue, sizeof(int), NULL);
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        CHECK_EQ(pthread_create(&threads[t], NULL, increment, counter), 0);
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    CHECK_EQ(int_at(queue, counter, 0), THREADS * STEPS);
}

static void *fail_elsewhere(void *unused)
{
    CHECK_STR_EQ(hp_last_error(), "");
    CHECK_STATUS(hp_event_wait(NULL), HP_ERROR_INVALID, "hp_event_wait");
    return unused;
}

TEST(programs, each_thread_has_its_own_message)
{
    pthread_t thread;
    CHECK_STATUS(hp_queue_wait(NULL), HP_ERROR_INVALID);
    CHECK_EQ(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    pthread_join(thread, NULL);
    CHECK_CONTAINS(hp_last_error(), "hp_queue_wait");
}

typedef struct replayer {
    hp_queue *queue;
    hp_recording *recording;
} replayer;

static void *replay_and_change(void *argument)
{
    const replayer *r = argument;
    for (int i = 0; i < STEPS / 5; i++) {
        CHECK_OK(hp_recording_set_arg(r->recording, 0, 1, hp_arg_of(2)));
        CHECK_OK(hp_recording_replay(r->queue, r->recording, HP_NO_WAIT, NULL));
    }
    return NULL;
}

TEST_ON_DEVICES(programs, threads_share_a_recording)
{
    hp_buffer *counter = test_buffer(queue, sizeof(int), NULL);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &add, hp_elements(1), counter, 1000));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    replayer replayers[] = {{queue, keep_recording(recording)}, {queue_on(device), recording}};
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        CHECK_EQ(pthread_create(&threads[t], NULL, replay_and_change, &replayers[t % 2]), 0);
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    CHECK_EQ(int_at(queue, counter, 0), 2 * THREADS * (STEPS / 5));
}
