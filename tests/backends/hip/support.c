#include "support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_BYTES = 4096 };

static void leave_child(void *failed)
{
    fflush(NULL);
    _exit(failed != NULL);
}

test_result run_in_child(void (*body)(void))
{
    /* Loaded once for all the children, and not started. */
    CHECK(dlopen(plugin_path(), RTLD_NOW | RTLD_LOCAL));
    FILE *log = tmpfile();
    CHECK(log);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDOUT_FILENO);
        dup2(fileno(log), STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        test_defer(leave_child, log);
        test_context("%s", "");
        body();
        leave_child(NULL);
    }
    int status = 0;
    char *output = test_alloc(OUTPUT_BYTES);
    const bool ended = child > 0 && waitpid(child, &status, 0) == child;
    const bool read = pread(fileno(log), output, OUTPUT_BYTES - 1, 0) >= 0;
    fclose(log);
    CHECK(ended && read);
    return (test_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

void check_in_child(void (*body)(void))
{
    const test_result result = run_in_child(body);
    if (result.status != 0)
        FAIL("the child ended with status %d:\n%s", result.status, result.output);
}

void use_version(const char *version)
{
    setenv("FAKE_HIP_VERSION", version, 1);
}

const char *plugin_path(void)
{
    return test_format("%s/lib/hipar/hipar-amd.so", test_prefix());
}

const char **plugin_calls(void)
{
    char *symbols = test_format("%s", CHECK_RUN(NULL, "nm", "--dynamic", "--undefined-only", plugin_path()));
    const char **calls = test_alloc(strlen(symbols) * sizeof *calls);
    size_t count = 0;
    for (const char *word = strtok(symbols, " @\n"); word; word = strtok(NULL, " @\n"))
        if (strncmp(word, "hip", 3) == 0 && word[3] != '_')
            calls[count++] = word;
    CHECK(count > 40);
    return calls;
}

hp_device *gpu(int index)
{
    hp_device *device;
    CHECK_OK(hp_device_find(index ? "amd:1" : "amd:0", &device));
    return device;
}

hp_queue *queue_on_gpu(int index)
{
    hp_queue *queue;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .device = gpu(index)), &queue));
    return queue;
}

int current_gpu(void)
{
    int device;
    CHECK_HIP(hipGetDevice(&device));
    return device;
}

void check_all_released(void)
{
    for (int device = 0; device < 2; device++) {
        const fake_hip_census left = fake_hip_count(device);
        CHECK_EQ(left.allocations, 0);
        CHECK_EQ(left.registrations, 0);
        CHECK_EQ(left.streams, 0);
        CHECK_EQ(left.events, 0);
        CHECK_EQ(left.graphs, 0);
    }
}
