/* A lane is the part of a queue that others may hold on to: its stream, and how far that has got.
 *
 * Each piece of work takes the lane's next ticket. Lanes are never freed and tickets never restart, so a lane and a
 * ticket stay meaningful after the queue is gone. A thread takes locks in this order: a queue's turn, one lane's
 * fence_lock, one lane's lock. */
#ifndef HIPAR_LANE_H
#define HIPAR_LANE_H

#include "core.h"

#include <pthread.h>
#include <stdatomic.h>

enum { HPI_FENCES = 16 };

/* An event by which other lanes follow this one, and the last ticket that it covers. */
typedef struct hpi_fence {
    void *event;
    uint64_t ticket;
} hpi_fence;

typedef struct hpi_lane_set {
    uint64_t words[HP_MAX_QUEUES / 64];
} hpi_lane_set;

/* What a lane's kernels did wrong, until its own queue has reported that. */
typedef struct hpi_failure {
    atomic_bool held;
    hp_status status;
    uint64_t number; /* rises through the process */
    char text[HPI_MESSAGE_BYTES];
} hpi_failure;

typedef struct hpi_lane {
    _Alignas(64) pthread_mutex_t lock; /* guards calls that submit to the stream, and the fields below */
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
    int waiters;                /* threads that use the stream without the lock */
    pthread_mutex_t fence_lock; /* guards the next two */
    hpi_fence fences[HPI_FENCES];
    int next_fence; /* the oldest */
    int index;
    hpi_lane_set sources;          /* the history's own, like the next */
    _Atomic uint64_t inherited_at; /* the last ticket that added to them, or zero */
} hpi_lane;

hpi_lane *hpi_lane_at(int index);

hp_status hpi_lane_open(hp_queue *queue, hp_device *device, void *stream, hpi_lane **out);

/* Waits for the lane's work. Afterwards nothing uses the stream. */
void hpi_lane_close(hpi_lane *lane);

static inline bool hpi_lane_has_done(hpi_lane *lane, uint64_t ticket)
{
    return atomic_load_explicit(&lane->completed, memory_order_acquire) >= ticket;
}

static inline bool hpi_lane_has_settled(hpi_lane *lane, uint64_t ticket)
{
    return atomic_load_explicit(&lane->settled, memory_order_acquire) >= ticket;
}

void hpi_lane_note_done(hpi_lane *lane, uint64_t ticket);

/* Blocks until the work of `ticket`, which another thread may still be submitting, is done. */
hp_status hpi_lane_wait_for(hpi_lane *lane, uint64_t ticket);

/* Blocks until the stream is idle, work that its owner submitted without hipar included. Gives the last ticket. */
hp_status hpi_lane_drain(hpi_lane *lane, uint64_t *ticket);

/* Marks the work submitted so far, so that others can follow it without following what comes after. */
hp_status hpi_lane_add_fence(hpi_lane *lane);

/* Makes later work on `lane` start after `*ticket` of `other`, and sets `*ticket` to the last that needs no more. */
hp_status hpi_lane_follow(hpi_lane *lane, hpi_lane *other, uint64_t *ticket);

#endif
