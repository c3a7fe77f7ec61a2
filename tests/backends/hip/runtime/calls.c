/* What every call goes through: the lock, failures made to order, the last error and the check of handles. */
#include "state.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local hipError_t last_error;
static bool started;
static const char *forbidden; /* why no call may be made any more */
static void *handles;

static struct {
    const char *name, *failed;
    long countdown;
    hipError_t error;
} plan;

void fake_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("fake HIP: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void *fake_calloc(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fake_abort("the host is out of memory");
    return memory;
}

hipError_t fake_error(hipError_t error)
{
    return last_error = error;
}

static void note_exit(void)
{
    forbidden = "after the runtime has shut down";
}

static void note_fork(void)
{
    forbidden = "in the child of a process that has started the runtime";
}

static hipError_t planned_failure(const char *call)
{
    if (plan.error == hipSuccess || plan.failed || (plan.name && strcmp(plan.name, call) != 0) || plan.countdown--)
        return hipSuccess;
    plan.failed = call;
    return fake_error(plan.error);
}

hipError_t fake_enter(const char *call)
{
    if (forbidden)
        fake_abort("%s was called %s", call, forbidden);
    pthread_mutex_lock(&lock);
    if (!started) {
        started = true;
        fake_devices_open();
        atexit(note_exit);
        pthread_atfork(NULL, NULL, note_fork);
    }
    if (fake_version < HIP_7)
        last_error = hipSuccess;
    return planned_failure(call);
}

void fake_leave(const hipError_t *unused)
{
    pthread_mutex_unlock(&lock);
}

void fake_hip_fail(const char *name, long skipped, hipError_t error)
{
    pthread_mutex_lock(&lock);
    plan.name = name;
    plan.failed = NULL;
    plan.countdown = skipped;
    plan.error = error;
    pthread_mutex_unlock(&lock);
}

const char *fake_hip_failed_call(void)
{
    return plan.failed;
}

fake_hip_census fake_hip_count(int device)
{
    pthread_mutex_lock(&lock);
    const fake_hip_census census = fake_devices[device].census;
    pthread_mutex_unlock(&lock);
    return census;
}

hipError_t hipGetLastError(void)
{
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorString(hipError_t error)
{
    static _Thread_local char text[32];
    snprintf(text, sizeof text, "fake error %d", (int)error);
    return text;
}

static int by_address(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *fake_handle_create(size_t bytes)
{
    void *handle = fake_calloc(bytes);
    if (!tsearch(handle, &handles, by_address))
        fake_abort("the host is out of memory");
    return handle;
}

void fake_handle_check(const void *handle, const char *what)
{
    if (!tfind(handle, &handles, by_address))
        fake_abort("%p is not a live %s", handle, what);
}

void fake_handle_destroy(void *handle)
{
    tdelete(handle, &handles, by_address);
    free(handle);
}
