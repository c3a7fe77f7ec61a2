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
    void *log;            /* the gate's, which changes under both `turn` and the lane's lock */
    size_t log_bytes;
    uint64_t latest_inherited; /* the number of the last failure of another queue's that it reported; under the lane's
                                  lock */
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
    size_t log_bytes; /* for hp_printf */
    bool lends;       /* the caller adds the work to the stream itself, before the next that does not lend */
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

/* ---- failures.c ---- */

/* Makes the gate and the record through which kernels report. */
hp_status hpi_queue_open_gate(hp_queue *queue);

/* Fails, once, if finished work went wrong on the queue that gave out `ticket`, unless that queue is gone; or on
 * another queue, which has not reported that, and whose results this one has used. */
hp_status hpi_queue_report(hpi_lane *lane, uint64_t ticket);

/* For a queue that has finished for good: leaves what it has not reported with its lane. */
void hpi_queue_leave_failures(hp_queue *queue);
uint64_t hpi_failures_so_far(void);

/* ---- print.c ---- */

/* The gate's `print`, where kernels run on the host's processors. */
void hpi_print_now(hpi_fault_gate *gate, const char *format, const hpi_printed *printed);

/* Each is called with the lane's lock. Printing fails with HP_ERROR_KERNEL if lines were lost. */
hp_status hpi_queue_print_log(hp_queue *queue);
hp_status hpi_queue_grow_log(hp_queue *queue, size_t bytes);

/* ---- event.c ---- */

hp_status hpi_event_create(const char *call, hp_device *device, hp_event **out);

/* Waits, and reports no kernel's failure. */
hp_status hpi_event_finish(hp_event *event);

#endif
