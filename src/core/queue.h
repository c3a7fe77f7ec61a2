/* Queues and events, and the one path by which work reaches a backend. */
#ifndef HIPAR_CORE_QUEUE_H
#define HIPAR_CORE_QUEUE_H

#include "history.h"
#include "memory.h"

struct hp_queue {
    hp_device *device;
    hpi_lane *lane;
    void *stream;
    hpi_fault *fault;     /* pinned */
    hpi_fault_gate *gate; /* on the device */
    hp_allocator allocator;
    unsigned applied_hints;
    struct hpi_trace *trace;         /* NULL unless the environment asks; guarded by the lane's lock */
    hp_recording *_Atomic recording; /* its steps are guarded by `turn` */
    pthread_mutex_t turn;            /* held through a whole submission; guards the fields below */
    uint64_t ticket;
    hpi_memory scratch;
    hpi_precedence precedence;
};

struct hp_event {
    hp_device *device;
    void *native;
    hpi_lane *lane;
    uint64_t ticket;
};

/* The context of a launch is its hpi_job. The first binding of a transfer is its destination. */
enum hpi_work_kind { HPI_WORK_OTHER, HPI_WORK_LAUNCH, HPI_WORK_TRANSFER };

typedef struct hpi_work {
    const char *name; /* of the call or the kernel, for messages */
    const hpi_binding *bindings;
    size_t binding_count;
    size_t scratch_bytes; /* of the queue's scratch */
    /* Makes the backend calls, with the stream to itself. NULL: there are none. */
    hp_status (*run)(hp_queue *queue, void *context);
    void *context;
    enum hpi_work_kind kind;
    bool lends; /* the caller adds the work to the stream itself, before the next that does not lend */
} hpi_work;

/* Runs `work` after `wait` and after conflicting work on other queues. `*event`, if wanted, is set only on success. */
hp_status hpi_queue_submit(hp_queue *queue, const hpi_work *work, hp_wait_list wait, hp_event **event);

/* Clears the caller's `*event`, and checks that there is a queue: the first step of each call that submits. */
static inline hp_status hpi_queue_enter(const char *call, const hp_queue *queue, hp_event **event)
{
    if (event)
        *event = NULL;
    return queue ? HP_OK : hpi_fail_null(call, "the queue");
}

static inline bool hpi_queue_is_recording(const hp_queue *queue)
{
    return atomic_load_explicit(&queue->recording, memory_order_relaxed);
}

#define hpi_fail_recording(call) \
    hpi_fail(HP_ERROR_INVALID, "%s: the queue is recording, and takes only launches and _async copies and fills", call)

/* Fails, once, if finished work went wrong on the queue that gave out `ticket`, unless that queue is gone. */
hp_status hpi_queue_report(hpi_lane *lane, uint64_t ticket);

hp_status hpi_event_create(const char *call, hp_device *device, hp_event **out);

/* Waits, and reports no kernel's failure. */
hp_status hpi_event_finish(hp_event *event);

#endif
