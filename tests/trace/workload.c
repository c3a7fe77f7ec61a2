/* interop-workload MODE: does known work for the tracing tests, and exits with 1 and a message if a call fails. */
#include "workload.h"

#include <hipar/hipar.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

HP_DECLARE_KERNEL(axpy);
HP_DECLARE_KERNEL(total);
HP_DECLARE_KERNEL(reverse);

static void must(hp_status status)
{
    if (status == HP_OK)
        return;
    fprintf(stderr, "%s: %s\n", hp_status_name(status), hp_last_error());
    exit(1);
}

static hp_queue *new_queue(void)
{
    hp_queue *queue;
    must(hp_queue_create(NULL, &queue));
    return queue;
}

static hp_buffer *new_ones(hp_queue *queue, size_t count)
{
    hp_buffer *buffer;
    must(hp_buffer_create(queue, count * sizeof(float), NULL, &buffer));
    must(hp_buffer_fill(queue, buffer, 0, count * sizeof(float), &(float){1}, sizeof(float)));
    return buffer;
}

static void add_many_times(hp_queue *queue, int times)
{
    hp_buffer *x = new_ones(queue, 1), *y = new_ones(queue, 1);
    for (int i = 0; i < times; i++)
        must(hp_launch(queue, &axpy, hp_elements(1), 1, x, y));
    hp_buffer_destroy(x);
    hp_buffer_destroy(y);
}

static void mixed(hp_queue *queue)
{
    hp_buffer *x = new_ones(queue, CELLS), *y = new_ones(queue, CELLS), *sum = new_ones(queue, 1), *cube;
    hp_recording *recording;
    float result, box[2 * 3 * 4];
    must(hp_launch(queue, &axpy, hp_elements(CELLS), 1, x, y));
    must(hp_queue_begin_recording(queue));
    must(hp_launch(queue, &axpy, hp_elements(CELLS), 1, x, y));
    must(hp_launch(queue, &total, hp_elements(CELLS), y, sum));
    must(hp_queue_end_recording(queue, &recording));
    for (int i = 0; i < REPLAYS; i++)
        must(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
    must(hp_launch(queue, &reverse, hp_groups(1), hp_arg_pointer(hp_buffer_pointer(y)), hp_arg_local(TILE)));
    must(hp_buffer_view_shaped(x, 0, sizeof(float), hp_shape_of(8, 8, 8), &cube));
    must(hp_buffer_read_box(queue, cube, hp_box_of(1, 1, 1, 2, 3, 4), box, HP_PACKED));
    must(hp_buffer_read(queue, sum, 0, sizeof result, &result));
    printf("sum %.0f\n", result);
    fflush(stdout);
    hp_recording_destroy(recording);
    hp_buffer_destroy(cube);
    hp_buffer_destroy(sum);
    hp_buffer_destroy(y);
    hp_buffer_destroy(x);
}

static void *on_own_queue(void *unused)
{
    hp_queue *queue = new_queue();
    add_many_times(queue, MANY);
    hp_queue_destroy(queue);
    return unused;
}

static void threads(void)
{
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&workers[i], NULL, on_own_queue, NULL) != 0)
            exit(1);
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
}

/* One child goes on with the parent's queue, and another becomes a second traced program. */
static void children(hp_queue *queue, const char *program)
{
    for (int child = 0; child < 2; child++) {
        if (fork() == 0) {
            if (child)
                execl(program, program, "mixed", (char *)NULL);
            add_many_times(queue, MANY);
            must(hp_queue_wait(queue));
            exit(child);
        }
        int status;
        if (wait(&status) < 0 || status)
            exit(1);
    }
    add_many_times(queue, 1);
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    hp_queue *queue = new_queue();
    if (strcmp(mode, "threads") == 0)
        threads();
    else if (strcmp(mode, "children") == 0)
        children(queue, argv[0]);
    else if (strcmp(mode, "idle") != 0)
        mixed(queue);
    if (strcmp(mode, "abandon") == 0)
        return 0;
    hp_queue_destroy(queue);
    if (strcmp(mode, "twice") == 0)
        on_own_queue(NULL);
    return 0;
}
