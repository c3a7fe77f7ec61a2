/* Events: points in a queue that the host or another queue can wait for, and that can be timed. */
#ifndef HIPAR_EVENT_H
#define HIPAR_EVENT_H

#include <hipar/status.h>

/** Made by a call that takes `hp_event **event`, unless that is NULL. It completes when that call's work, and all
 *  before it in the queue, is done. The caller owns it until hp_event_destroy(), and it may outlive its queue. */
typedef struct hp_event hp_event;

/** Events that must complete before a call's work starts. Entries that are NULL are skipped. An event from another
 *  backend is waited for inside the call. */
typedef struct hp_wait_list {
    hp_event *const *events;
    size_t count;
} hp_wait_list;

/** A wait list of `count` events. The array is read only during the call that takes the list. */
static inline hp_wait_list hp_after_array(hp_event *const *events, size_t count)
{
    const hp_wait_list list = {events, count};
    return list;
}

/** The empty wait list. */
#define HP_NO_WAIT hp_after_array(HPI_NULL, 0)

/** hp_after(event, ...) is a wait list of its arguments. Write it in the call that takes it. */
#ifdef __cplusplus
extern "C++" {
template <size_t N>
struct hpi_events {
    hp_event *events[N];
    operator hp_wait_list() const &&
    {
        return hp_after_array(events, N);
    }
};

template <class... Events>
hpi_events<sizeof...(Events)> hp_after(Events... events)
{
    return {{events...}};
}
}
#else
#define hp_after(...) hp_after_array((hp_event *[]){__VA_ARGS__}, sizeof((hp_event *[]){__VA_ARGS__}) / sizeof(void *))
#endif

/** Blocks until `event` completes. Like hp_queue_wait(), it reports a kernel's failure on the event's queue. */
HP_API hp_status hp_event_wait(hp_event *event);

/** Sets `*done` to 1 if `event` has completed, else to 0, without waiting for it. Once it has, this gives a kernel's
 *  failure as hp_event_wait() would, but leaves it for that call too. */
HP_API hp_status hp_event_query(hp_event *event, int *done);

/** Waits for both events, which belong to one device, and gives the device's time from `start` to `end`. */
HP_API hp_status hp_event_elapsed(hp_event *start, hp_event *end, double *seconds);

/** Safe before the event completes: work that waits for it still does. */
HP_API void hp_event_destroy(hp_event *event);

#endif
