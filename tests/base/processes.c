/* What shows only in a whole process: its memory, its exit, a lost device and other ranks. */
#define _GNU_SOURCE
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t resident_bytes(void)
{
    size_t pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%*s %zu", &pages) == 1);
    fclose(file);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

TEST_ON("host,amd,nvidia", processes, a_million_launches_leave_memory_flat)
{
    enum { WARM_UP = 20000, LAUNCHES = 1000000 };
    hp_buffer *counter = test_buffer(queue, sizeof(int), NULL);
    size_t before = 0;
    for (int i = 0; i < WARM_UP + LAUNCHES; i++) {
        if (i == WARM_UP)
            before = resident_bytes();
        CHECK_OK(hp_launch(queue, &add, hp_elements(1), counter, 1));
    }
    CHECK(resident_bytes() < before + (4 << 20));
    CHECK_EQ(int_at(queue, counter, 0), WARM_UP + LAUNCHES);
}

/* A scenario runs in a new copy of this program, before its main(), on the device that HIPAR_DEVICE names. */
static hp_queue *own_queue;
static hp_buffer *own_buffer;

static void require(bool condition)
{
    if (condition)
        return;
    fprintf(stderr, "the scenario failed; the last error was: %s\n", hp_last_error());
    _exit(1);
}

static void destroy_handles(void)
{
    hp_buffer_destroy(own_buffer);
    hp_queue_destroy(own_queue);
    puts("destroyed");
}

static void work(void)
{
    int value = 0;
    require(hp_queue_create(NULL, &own_queue) == HP_OK);
    require(hp_buffer_create(own_queue, 1 << 20, NULL, &own_buffer) == HP_OK);
    require(hp_launch(own_queue, &slow_fill, hp_elements(1), own_buffer, 5, 0) == HP_OK);
    require(hp_buffer_read(own_queue, own_buffer, 0, sizeof value, &value) == HP_OK && value == 5);
}

static void lose_the_device(void)
{
    hp_event *event;
    require(hp_launch_with(own_queue, &add, hp_elements(1), NULL, HP_NO_WAIT, &event, hp_arg_pointer((void *)256), 1) ==
                HP_OK ||
            hp_queue_wait(own_queue) == HP_ERROR_DEVICE);
    require(!event || hp_event_wait(event) == HP_ERROR_DEVICE);
    require(hp_queue_wait(own_queue) == HP_ERROR_DEVICE);
    hp_event_destroy(event);
    destroy_handles();
}

static void use_in_a_child(void)
{
    const pid_t child = fork();
    if (child == 0) {
        require(hp_queue_wait(own_queue) == HP_ERROR_DEVICE && strstr(hp_last_error(), "fork()"));
        destroy_handles();
        _exit(0);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    require(hp_queue_wait(own_queue) == HP_OK);
}

static void work_in_a_child(void)
{
    require(hp_launch(own_queue, &slow_fill, hp_elements(1 << 14), own_buffer, 1, 0) == HP_OK);
    require(hp_queue_wait(own_queue) == HP_OK);
    const pid_t child = fork();
    if (child == 0) {
        int value = 0;
        alarm(60);
        require(hp_launch(own_queue, &add, hp_elements(1 << 14), own_buffer, 2) == HP_OK);
        require(hp_buffer_read(own_queue, own_buffer, 4000, sizeof value, &value) == HP_OK && value == 3);
        require(hp_buffer_fill(own_queue, own_buffer, 0, 1 << 20, "", 1) == HP_OK);
        _exit(0);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

__attribute__((constructor)) static void run_scenario(void)
{
    const char *scenario = getenv("HIPAR_TEST_SCENARIO");
    if (!scenario)
        return;
    const bool faults = strcmp(scenario, "fault") == 0;
    if (!faults)
        atexit(destroy_handles);
    work();
    if (faults)
        lose_the_device();
    if (strcmp(scenario, "fork") == 0)
        use_in_a_child();
    if (strcmp(scenario, "child") == 0)
        work_in_a_child();
    exit(0);
}

static void check_scenario(const char *scenario, const char *copies)
{
    char *self = realpath("/proc/self/exe", NULL);
    test_defer(free, self);
    const char *script = "for i in $(seq \"$1\"); do \"$0\" & pids=\"$pids $!\"; done\n"
                         "for pid in $pids; do wait \"$pid\" || failed=1; done; exit \"${failed:-0}\"";
    const test_result result =
        TEST_RUN(NULL, "env", "OMP_NUM_THREADS=2", test_format("HIPAR_TEST_SCENARIO=%s", scenario), "sh", "-c", script,
                 self, copies);
    test_context("%s", result.output);
    CHECK_EQ(result.status, 0);
    CHECK_CONTAINS(result.output, "destroyed");
}

TEST_ON_DEVICES(processes, handles_may_be_destroyed_at_exit)
{
    check_scenario("exit", "1");
}

TEST_ON("host,amd,nvidia", processes, sixteen_ranks_share_a_device)
{
    check_scenario("exit", "16");
}

TEST_ON("amd,nvidia", processes, a_forked_child_is_refused_the_gpu)
{
    check_scenario("fork", "1");
}

TEST_ON("host,check", processes, a_forked_child_gets_its_results)
{
    check_scenario("child", "1");
}

static void *sum_on_a_small_stack(void *queue)
{
    hp_buffer *out;
    int count = 0;
    const int failed = hp_buffer_create(queue, sizeof count, NULL, &out) ||
                       hp_launch(queue, &count_ones, hp_groups(1), out, hp_arg_local(250000), 250000) ||
                       hp_buffer_read(queue, out, 0, sizeof count, &count);
    hp_buffer_destroy(out);
    return !failed && count == 250000 ? queue : NULL;
}

TEST_ON("host", processes, a_thread_with_a_small_stack_runs_any_kernel)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    CHECK(pthread_create(&thread, &attributes, sum_on_a_small_stack, queue) == 0 && pthread_join(thread, &result) == 0);
    pthread_attr_destroy(&attributes);
    CHECK(result == queue);
}

/* AMD's runtime ends the process instead. */
TEST_ON("nvidia", processes, a_lost_device_fails_waits_and_lets_handles_go)
{
    check_scenario("fault", "1");
}
