/* A user's program, which sanitizers.c builds with a sanitizer. Two threads each get a report from the check device and
 * go on. With an argument, the program then makes the mistake that its own sanitizer should find. */
#include <hipar/hipar.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HP_DECLARE_KERNEL(reverse);

enum { N = 300 };

static int unguarded;

static void *use_the_device(void *reversed)
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    hp_queue *queue = NULL;
    hp_buffer *buffer = NULL;
    const int failed =
        hp_queue_create(NULL, &queue) || hp_buffer_create_from(queue, sizeof values, values, NULL, &buffer) ||
        hp_launch(queue, &reverse, hp_groups(1), buffer, N - 1) || hp_queue_wait(queue) != HP_ERROR_KERNEL ||
        puts(hp_last_error()) < 0 || hp_launch(queue, &reverse, hp_groups(1), buffer, N) ||
        hp_buffer_read(queue, buffer, 0, sizeof values, values);
    *(int *)reversed = failed ? -1 : values[0];
    hp_buffer_destroy(buffer);
    hp_queue_destroy(queue);
    return NULL;
}

/* ThreadSanitizer can miss accesses that coincide. A relaxed lock keeps them apart in time, and leaves them a race. */
static void *count(void *unused)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_relaxed))
        continue;
    unguarded++;
    atomic_flag_clear_explicit(&busy, memory_order_relaxed);
    return unused;
}

static void run_twice(void *(*work)(void *), int results[2])
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, &results[0]) != 0)
        exit(EXIT_FAILURE);
    work(&results[1]);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    int results[2];
    run_twice(use_the_device, results);
    printf("first values: %d %d\n", results[0], results[1]);
    fflush(stdout);

    if (argc > 1 && strcmp(argv[1], "thread") == 0)
        run_twice(count, results);
    if (argc > 1 && strcmp(argv[1], "address") == 0) {
        char *text = malloc(strlen(argv[1]));
        if (text)
            puts(memcpy(text, argv[1], strlen(argv[1]) + 1));
        free(text);
    }
    return 0;
}
