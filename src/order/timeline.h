/* A timeline is the part of a queue that others may hold on to: its stream, and how far that has got.
 *
 * Each piece of work takes the timeline's next ticket. To follow another timeline's ticket, a stream waits for a
 * milestone: an event that was recorded there, at or after that ticket.
 * Invariant: timelines are never freed and tickets never restart, so the pair stays meaningful after its queue is gone.
 *
 * A thread takes locks in this order: one timeline's turn, one milestone_lock, one lock. */
#ifndef HIPAR_TIMELINE_H
#define HIPAR_TIMELINE_H

#include "devices/device.h"

#include <pthread.h>
#include <stdatomic.h>

enum { HPI_MILESTONES = 16 };

/* An event by which other timelines follow this one, and the last ticket that it covers. */
typedef struct hpi_milestone {
    void *event;
    uint64_t ticket;
} hpi_milestone;

typedef struct hpi_timeline_set {
    uint64_t words[HP_MAX_QUEUES / 64];
} hpi_timeline_set;

/* What a timeline's kernels did wrong. It is held until a wait on its own queue has reported it. */
typedef struct hpi_failure {
    atomic_bool held;
    bool is_inherited;
    hp_status status;
    uint64_t number;      /* rises through the process */
    uint64_t first, last; /* no work failed before the first ticket, and a wait must reach the last to end it */
    uint64_t through;     /* the last ticket that was submitted before it was reported */
    uint64_t spoilt_from; /* the first ticket whose output may be wrong, or HPI_NO_TICKET */
    char text[HPI_MESSAGE_BYTES];
} hpi_failure;

#define HPI_NO_TICKET UINT64_MAX

/* Notes that some call has given the program a failure, on whichever queue. */
void hpi_failure_tell(const hpi_failure *failure);
bool hpi_failure_is_untold(const hpi_failure *failure);

typedef struct hpi_timeline {
    _Alignas(64) pthread_mutex_t turn; /* held through a whole submission; guards the next */
    uint64_t issued;                   /* the last ticket */
    pthread_mutex_t lock;              /* guards calls that submit to the stream, and the fields below */
    pthread_cond_t changed;
    hp_queue *queue; /* NULL once closed */
    hp_device *device;
    void *stream;
    uint64_t opened_at; /* tickets up to this belong to earlier queues */
    uint64_t submitted;
    uint64_t lent_from; /* unless zero, the caller may still be adding its own work for this ticket and those after */
    _Atomic uint64_t completed; /* a lower bound, read without the lock */
    _Atomic uint64_t settled;   /* the same, for work that did not fail, or whose failure has been reported */
    hpi_failure failure;
    int waiters;                    /* threads that use the stream without the lock */
    pthread_mutex_t milestone_lock; /* guards the next two */
    hpi_milestone milestones[HPI_MILESTONES];
    int next_milestone;         /* the oldest */
    pthread_mutex_t batch_lock; /* taken before any other lock; guards the next, and is held while its work is run */
    struct hpi_batch *batch;    /* NULL until its queue begins one */
    atomic_bool holds;          /* that has work which is yet to be submitted */
    int index;
    _Atomic uint64_t seen_through; /* the program may learn that this much is done, without a wait on this queue */
    hpi_timeline_set sources;      /* the history's own, like the next two */
    uint64_t inherited_from;       /* the first ticket that added to them ... */
    _Atomic uint64_t inherited_at; /* ... and the last, or zero */
} hpi_timeline;

hpi_timeline *hpi_timeline_at(int index);

hp_status hpi_timeline_open(hp_queue *queue, hp_device *device, void *stream, hpi_timeline **out);

/* Once its work is done. Afterwards nothing uses the stream. */
void hpi_timeline_close(hpi_timeline *timeline);

static inline bool hpi_timeline_has_done(hpi_timeline *timeline, uint64_t ticket)
{
    return atomic_load_explicit(&timeline->completed, memory_order_acquire) >= ticket;
}

static inline bool hpi_timeline_has_settled(hpi_timeline *timeline, uint64_t ticket)
{
    return atomic_load_explicit(&timeline->settled, memory_order_acquire) >= ticket;
}

void hpi_timeline_note_done(hpi_timeline *timeline, uint64_t ticket);
void hpi_timeline_note_seen(hpi_timeline *timeline, uint64_t ticket);

/* Blocks until the work of `ticket`, which another thread may still be submitting, is done. */
hp_status hpi_timeline_wait_for(hpi_timeline *timeline, uint64_t ticket);

/* Blocks until the stream is idle, work that its owner submitted without hipar included. Gives the last ticket. */
hp_status hpi_timeline_drain(hpi_timeline *timeline, uint64_t *ticket);

/* Marks the work submitted so far, so that others can follow it without following what comes after. */
hp_status hpi_timeline_add_milestone(hpi_timeline *timeline);

/* Makes later work on `timeline` start after `*ticket` of `other`, and sets `*ticket` to the last that needs no more.
 */
hp_status hpi_timeline_follow(hpi_timeline *timeline, hpi_timeline *other, uint64_t *ticket);

#endif
