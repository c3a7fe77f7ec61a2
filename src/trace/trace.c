/* Timing each piece of a queue's work between two events, which are read once it has finished. Nothing here waits. */
#include "trace.h"

#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct interval {
    struct interval *next;
    void *start, *end;
    hpi_row *row;
    int64_t submitted;
    double bytes;
} interval;

typedef struct hpi_trace {
    const hp_device *device;
    bool times, labels;
    int track;
    interval *oldest, **after_newest, *spare;
    void *anchor; /* the latest event that was read, which happened at `anchor_time` */
    int64_t anchor_time;
} hpi_trace;

/* Guards what follows, the table and the file. Taken after a timeline's lock. */
HPI_PROCESS_MUTEX(lock)
static hpi_trace_settings settings; /* constant once `started` */
static pid_t started;               /* in this process, or zero */
static int open_queues, tracks;
static _Atomic uint64_t untimed; /* a failure to time work is counted, and is not the caller's */

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int64_t nanoseconds(double seconds)
{
    return (int64_t)(1e9 * seconds + 0.5);
}

static hp_status start_once(const char *call)
{
    if (started)
        return HP_OK;
    HPI_TRY(hpi_trace_settings_read(&settings));
    if (settings.path[0])
        HPI_TRY(hpi_trace_file_open(call, &settings));
    started = getpid();
    return HP_OK;
}

static hp_status drop_anchor(hpi_trace *trace, void *stream)
{
    const hpi_backend *backend = trace->device->backend;
    const int index = trace->device->index;
    HPI_TRY(backend->event_create(index, true, &trace->anchor));
    HPI_TRY(backend->event_record(index, stream, trace->anchor));
    HPI_TRY(backend->event_wait(index, trace->anchor));
    trace->anchor_time = now();
    return HP_OK;
}

hp_status hpi_trace_open(const char *call, hp_queue *queue)
{
    pthread_mutex_lock(&lock);
    const hp_status status = start_once(call);
    pthread_mutex_unlock(&lock);
    HPI_TRY(status);
    const hpi_backend *backend = queue->device->backend;
    const bool times = settings.profile || settings.path[0],
               labels = settings.ranges && (backend->ranges_open || backend->range_begin);
    if (!times && !labels)
        return HP_OK;
    if (labels && backend->ranges_open)
        HPI_TRY(backend->ranges_open());
    hpi_trace *trace = queue->observation = malloc(sizeof *trace);
    if (!trace)
        return hpi_fail_memory(call);
    *trace = (hpi_trace){.device = queue->device, .times = times, .labels = labels, .after_newest = &trace->oldest};
    pthread_mutex_lock(&lock);
    open_queues++;
    trace->track = ++tracks;
    hpi_trace_file_add_track(trace->track, trace->device);
    pthread_mutex_unlock(&lock);
    return settings.path[0] ? drop_anchor(trace, queue->stream) : HP_OK;
}

void hpi_trace_note(hp_queue *queue, const char *text)
{
    pthread_mutex_lock(&lock);
    if (hpi_trace_is_timing(queue))
        hpi_table_note(text);
    pthread_mutex_unlock(&lock);
}

bool hpi_trace_is_timing(const hp_queue *queue)
{
    const hpi_trace *trace = queue->observation;
    return trace->times;
}

/* A device gives only intervals, in single precision, so each interval is placed from the one before it. The two clocks
 * drift apart; work is held between its submission and now, which bounds that. */
static hp_status place(hpi_trace *trace, interval *done, int64_t duration, int64_t *start)
{
    double gap;
    HPI_TRY(trace->device->backend->event_elapsed(trace->device->index, trace->anchor, done->start, &gap));
    *start = hpi_min(trace->anchor_time + nanoseconds(gap), now() - duration);
    *start = hpi_max(*start, hpi_max(done->submitted, trace->anchor_time));
    void *anchor = trace->anchor;
    trace->anchor = done->end;
    trace->anchor_time = *start + duration;
    done->end = anchor;
    return HP_OK;
}

static hp_status take_in(hpi_trace *trace, interval *done)
{
    double seconds;
    int64_t start = 0;
    HPI_TRY(trace->device->backend->event_elapsed(trace->device->index, done->start, done->end, &seconds));
    if (trace->anchor)
        HPI_TRY(place(trace, done, nanoseconds(seconds), &start));
    pthread_mutex_lock(&lock);
    done->row->calls++;
    done->row->seconds += seconds;
    done->row->bytes += done->bytes;
    hpi_trace_file_add_slice(trace->track, done->row, start, nanoseconds(seconds), done->bytes);
    pthread_mutex_unlock(&lock);
    return HP_OK;
}

static void put_back(hpi_trace *trace, interval *unused)
{
    unused->next = trace->spare;
    trace->spare = unused;
}

static void take_in_finished(hpi_trace *trace)
{
    for (interval *oldest; (oldest = trace->oldest);) {
        bool done = false;
        const hp_status status = trace->device->backend->event_query(trace->device->index, oldest->end, &done);
        if (status == HP_OK && !done)
            return;
        untimed += status != HP_OK || take_in(trace, oldest) != HP_OK;
        trace->oldest = oldest->next;
        put_back(trace, oldest);
    }
    trace->after_newest = &trace->oldest;
}

void hpi_trace_collect(hp_queue *queue)
{
    HPI_KEEPING_MESSAGE(take_in_finished(queue->observation));
    pthread_mutex_lock(&lock);
    hpi_trace_file_flush();
    pthread_mutex_unlock(&lock);
}

static void destroy_intervals(const hp_device *device, interval *first)
{
    for (interval *next; first; first = next) {
        next = first->next;
        if (first->start)
            device->backend->event_destroy(device->index, first->start);
        if (first->end)
            device->backend->event_destroy(device->index, first->end);
        free(first);
    }
}

static interval *take_interval(hpi_trace *trace)
{
    const hp_device *device = trace->device;
    if (!trace->spare)
        take_in_finished(trace);
    interval *taken = trace->spare;
    if (taken) {
        trace->spare = taken->next;
        taken->next = NULL;
        return taken;
    }
    taken = calloc(1, sizeof *taken);
    if (taken && device->backend->event_create(device->index, true, &taken->start) == HP_OK &&
        device->backend->event_create(device->index, true, &taken->end) == HP_OK)
        return taken;
    destroy_intervals(device, taken);
    return NULL;
}

static interval *begin_interval(hpi_trace *trace, void *stream)
{
    interval *begun = take_interval(trace);
    if (!begun)
        return NULL;
    begun->submitted = now();
    if (trace->device->backend->event_record(trace->device->index, stream, begun->start) == HP_OK)
        return begun;
    put_back(trace, begun);
    return NULL;
}

static bool end_interval(hpi_trace *trace, void *stream, const hpi_deed *deed, interval *begun)
{
    if (trace->device->backend->event_record(trace->device->index, stream, begun->end) != HP_OK)
        return false;
    pthread_mutex_lock(&lock);
    begun->row = hpi_table_find(trace->device, deed);
    pthread_mutex_unlock(&lock);
    if (!begun->row)
        return false;
    begun->bytes = hpi_deed_bytes(deed);
    *trace->after_newest = begun;
    trace->after_newest = &begun->next;
    return true;
}

void *hpi_trace_begin(hp_queue *queue, const char *name, bool is_deed)
{
    hpi_trace *trace = queue->observation;
    interval *begun = NULL;
    if (trace->labels)
        trace->device->backend->range_begin(name);
    if (trace->times && is_deed)
        HPI_KEEPING_MESSAGE(begun = begin_interval(trace, queue->stream));
    return begun;
}

void hpi_trace_end(hp_queue *queue, void *begun, const hpi_deed *deed)
{
    hpi_trace *trace = queue->observation;
    bool timed = false;
    if (begun && deed)
        HPI_KEEPING_MESSAGE(timed = end_interval(trace, queue->stream, deed, begun));
    if (begun && !timed)
        put_back(trace, begun);
    untimed += trace->times && deed && !timed;
    if (trace->labels)
        trace->device->backend->range_end();
}

void hpi_trace_close(hp_queue *queue)
{
    hpi_trace *trace = queue->observation;
    hpi_trace_collect(queue);
    for (const interval *lost = trace->oldest; lost; lost = lost->next)
        untimed++;
    destroy_intervals(trace->device, trace->oldest);
    destroy_intervals(trace->device, trace->spare);
    if (trace->anchor)
        trace->device->backend->event_destroy(trace->device->index, trace->anchor);
    free(trace);

    pthread_mutex_lock(&lock);
    if (--open_queues == 0) {
        if (settings.profile)
            hpi_table_print(settings.rank, untimed);
        hpi_table_clear();
        untimed = 0;
    }
    pthread_mutex_unlock(&lock);
}

/* Many programs never destroy their queue. No device is asked anything, since its runtime may have shut down. */
__attribute__((destructor)) static void print_what_is_left(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    if (settings.profile && open_queues && started == getpid())
        hpi_table_print(settings.rank, untimed);
    pthread_mutex_unlock(&lock);
}
