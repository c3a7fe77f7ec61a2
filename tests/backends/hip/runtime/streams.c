/* Streams, events and graphs. A task runs only when a call needs it done, so work that was not ordered runs in the
 * wrong order. */
#include "state.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STREAM_DEPTH = 1024 };

typedef struct task_list {
    fake_task *first, *last;
    long count;
} task_list;

struct ihipStream_t {
    hipStream_t next;
    int device, priority;
    task_list tasks;
    hipGraph_t capture;
};

/* One recording of an event. */
typedef struct moment {
    long references;
    hipStream_t stream; /* NULL once reached */
    double milliseconds;
} moment;

struct ihipEvent_t {
    int device;
    bool timed;
    moment *latest;
};

/* Graphs before and after instantiation. */
struct ihipGraph {
    int device;
    task_list tasks;
    long users;
};

typedef struct moment_task {
    fake_task task;
    moment *at;
} moment_task;

static struct ihipStream_t default_streams[MAX_DEVICES];
static hipStream_t streams;

/* ---- Tasks ---- */

fake_task *fake_task_create(size_t bytes, void (*run)(const fake_task *task, int device))
{
    fake_task *task = fake_calloc(bytes);
    task->bytes = bytes;
    task->run = run;
    return task;
}

static void append(task_list *list, fake_task *task)
{
    task->next = NULL;
    *(list->count++ ? &list->last->next : &list->first) = task;
    list->last = task;
}

static fake_task *take_first(task_list *list)
{
    fake_task *task = list->first;
    list->first = task->next;
    list->count--;
    return task;
}

static fake_task *copy_of(const fake_task *task)
{
    return memcpy(fake_calloc(task->bytes), task, task->bytes);
}

static void count_users(const fake_task *task, int change)
{
    for (int i = 0; i < 2; i++)
        if (task->users[i])
            *task->users[i] += change;
}

static void run_tasks(hipStream_t stream, long count, const moment *goal)
{
    if (!stream->tasks.count)
        return;
    fake_memory_open();
    while (count-- && stream->tasks.count && (!goal || goal->stream)) {
        fake_task *task = take_first(&stream->tasks);
        task->run(task, stream->device);
        count_users(task, -1);
        free(task);
    }
    fake_memory_close();
}

static void finish(hipStream_t stream)
{
    run_tasks(stream, stream->tasks.count, NULL);
}

static void reach(const moment *at)
{
    if (at && at->stream)
        run_tasks(at->stream, at->stream->tasks.count, at);
}

/* ---- Streams ---- */

static hipStream_t resolve(hipStream_t stream)
{
    if (!stream) {
        default_streams[fake_current].device = fake_current;
        return &default_streams[fake_current];
    }
    fake_handle_check(stream, "stream");
    return stream;
}

int fake_stream_device(hipStream_t stream)
{
    return resolve(stream)->device;
}

static hipError_t health_of(int device, hipError_t otherwise)
{
    return fake_devices[device].lost ? fake_error(hipErrorIllegalAddress) : otherwise;
}

hipError_t fake_submit(hipStream_t stream, fake_task *task)
{
    stream = resolve(stream);
    if (stream->capture) {
        append(&stream->capture->tasks, task);
        return hipSuccess;
    }
    count_users(task, 1);
    append(&stream->tasks, task);
    if (stream->tasks.count > STREAM_DEPTH)
        run_tasks(stream, STREAM_DEPTH / 2, NULL);
    return hipSuccess;
}

void fake_finish_device(int device)
{
    finish(&default_streams[device]);
    for (hipStream_t stream = streams; stream; stream = stream->next)
        if (stream->device == device)
            finish(stream);
}

static hipError_t create_stream(hipStream_t *out, unsigned flags, int priority)
{
    if (flags != hipStreamNonBlocking)
        fake_abort("a stream that blocks on the default stream is not modelled");
    *out = fake_handle_create(sizeof **out);
    **out = (struct ihipStream_t){.next = streams, .device = fake_current, .priority = priority};
    streams = *out;
    fake_devices[fake_current].census.streams++;
    return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    ENTER();
    return create_stream(stream, flags, 0);
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    ENTER();
    return create_stream(stream, flags, priority);
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority)
{
    ENTER();
    *priority = resolve(stream)->priority;
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    ENTER_ANYWAY();
    fake_handle_check(stream, "stream");
    if (stream->capture)
        fake_abort("a stream was destroyed during its capture");
    finish(stream);
    hipStream_t *link = &streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    fake_devices[stream->device].census.streams--;
    fake_handle_destroy(stream);
    return outcome;
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    ENTER_ANYWAY();
    stream = resolve(stream);
    REQUIRE(!stream->capture, hipErrorStreamCaptureUnsupported);
    finish(stream);
    return health_of(stream->device, outcome);
}

hipError_t hipDeviceSynchronize(void)
{
    ENTER_ANYWAY();
    fake_finish_device(fake_current);
    return health_of(fake_current, outcome);
}

/* ---- Events ---- */

static void forget(moment *at)
{
    if (at && --at->references == 0)
        free(at);
}

static void mark_moment(const fake_task *task, int device)
{
    moment *at = ((const moment_task *)task)->at;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    at->milliseconds = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
    at->stream = NULL;
    forget(at);
}

static void await_moment(const fake_task *task, int device)
{
    reach(((const moment_task *)task)->at);
    forget(((const moment_task *)task)->at);
}

static hipError_t submit_moment(hipStream_t stream, moment *at, void (*run)(const fake_task *, int))
{
    if (resolve(stream)->capture)
        fake_abort("an event in a capture is not modelled");
    moment_task *task = NEW_TASK(moment_task, run, 0);
    task->at = at;
    at->references++;
    return fake_submit(stream, &task->task);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    ENTER();
    *event = fake_handle_create(sizeof **event);
    **event = (struct ihipEvent_t){.device = fake_current, .timed = !(flags & hipEventDisableTiming)};
    fake_devices[fake_current].census.events++;
    return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    ENTER_ANYWAY();
    fake_handle_check(event, "event");
    forget(event->latest);
    fake_devices[event->device].census.events--;
    fake_handle_destroy(event);
    return outcome;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    ENTER();
    fake_handle_check(event, "event");
    REQUIRE(event->device == fake_stream_device(stream), hipErrorInvalidHandle);
    forget(event->latest);
    event->latest = fake_calloc(sizeof(moment));
    *event->latest = (moment){.references = 1, .stream = resolve(stream)};
    return submit_moment(stream, event->latest, mark_moment);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    ENTER();
    fake_handle_check(event, "event");
    return event->latest ? submit_moment(stream, event->latest, await_moment) : hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    ENTER_ANYWAY();
    fake_handle_check(event, "event");
    reach(event->latest);
    return health_of(event->device, outcome);
}

/* Each query lets one task run, so that a loop of them ends. */
hipError_t hipEventQuery(hipEvent_t event)
{
    ENTER();
    fake_handle_check(event, "event");
    if (!event->latest || !event->latest->stream)
        return health_of(event->device, hipSuccess);
    run_tasks(event->latest->stream, 1, NULL);
    return fake_error(hipErrorNotReady);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    ENTER();
    fake_handle_check(start, "event");
    fake_handle_check(stop, "event");
    REQUIRE(start->timed && stop->timed && start->latest && stop->latest && start->device == stop->device,
            hipErrorInvalidHandle);
    REQUIRE(!start->latest->stream && !stop->latest->stream, hipErrorNotReady);
    *milliseconds = (float)(stop->latest->milliseconds - start->latest->milliseconds);
    return hipSuccess;
}

/* ---- Graphs ---- */

static hipGraph_t create_graph(int device)
{
    hipGraph_t graph = fake_handle_create(sizeof *graph);
    graph->device = device;
    fake_devices[device].census.graphs++;
    return graph;
}

static void destroy_graph(hipGraph_t graph)
{
    fake_handle_check(graph, "graph");
    if (graph->users)
        fake_abort("a graph was destroyed while it was running");
    while (graph->tasks.count)
        free(take_first(&graph->tasks));
    fake_devices[graph->device].census.graphs--;
    fake_handle_destroy(graph);
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    ENTER();
    REQUIRE(stream && !resolve(stream)->capture, hipErrorIllegalState);
    stream->capture = create_graph(stream->device);
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    ENTER_ANYWAY();
    REQUIRE(resolve(stream)->capture, hipErrorIllegalState);
    if (outcome == hipSuccess)
        *graph = stream->capture;
    else
        destroy_graph(stream->capture);
    stream->capture = NULL;
    return outcome;
}

hipError_t hipGraphInstantiate(hipGraphExec_t *out, hipGraph_t graph, hipGraphNode_t *node, char *log, size_t bytes)
{
    ENTER();
    fake_handle_check(graph, "graph");
    hipGraph_t executable = create_graph(graph->device);
    for (const fake_task *task = graph->tasks.first; task; task = task->next)
        append(&executable->tasks, copy_of(task));
    *out = (hipGraphExec_t)executable;
    return hipSuccess;
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
{
    ENTER();
    hipGraph_t graph = (hipGraph_t)executable;
    fake_handle_check(graph, "graph");
    REQUIRE(graph->device == fake_stream_device(stream), hipErrorInvalidValue);
    for (const fake_task *task = graph->tasks.first; task; task = task->next) {
        fake_task *copy = copy_of(task);
        copy->users[1] = &graph->users;
        (void)fake_submit(stream, copy);
    }
    return hipSuccess;
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    ENTER_ANYWAY();
    destroy_graph(graph);
    return outcome;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable)
{
    ENTER_ANYWAY();
    destroy_graph((hipGraph_t)executable);
    return outcome;
}
