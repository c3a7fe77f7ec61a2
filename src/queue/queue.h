/* Queues and events, and the turn in which work reaches a backend. */
#ifndef HIPAR_QUEUE_QUEUE_H
#define HIPAR_QUEUE_QUEUE_H

#include "base/hooks.h"
#include "devices/allocation.h"
#include "order/history.h"

/* A thread that has submitted to a queue, and so must hear if that work fails, whoever else hears first. */
typedef struct hpi_submitter {
    struct hpi_submitter *next;
    uint64_t thread;
    uint64_t last;             /* of its tickets */
    uint64_t latest_inherited; /* the number of the last failure of another queue's that it was given */
    hpi_failure owed;
} hpi_submitter;

/* The host memory that copies write, until a wait has told whether their data is sound. In the order of the tickets. */
typedef struct hpi_reads {
    struct hpi_read *all;
    size_t first, end, room;
} hpi_reads;

struct hp_queue {
    hp_device *device;
    hpi_timeline *timeline;
    void *stream;
    hp_allocator allocator;
    unsigned applied_hints;
    hpi_fault *fault;     /* pinned */
    hpi_fault_gate *gate; /* on the device */
    void *log;            /* the gate's, which changes under both of the timeline's locks */
    size_t log_bytes;
    hp_recording *_Atomic recording; /* its steps are guarded by the timeline's turn */

    atomic_int batch_depth; /* of the batches that have begun, and not ended */

    pthread_mutex_t linked_lock;
    struct hpi_linked *linked; /* what the latest launches that follow pointers have found */

    pthread_mutex_t ghost_lock;
    struct hpi_ghost_plans *ghost_plans;

    /* Guarded by the timeline's lock. */
    char stray[256];           /* empty, or says which launch had a pointer that the device may not reach */
    void *observation;         /* NULL unless the environment asks for one */
    uint64_t latest_inherited; /* the number of the last failure of another queue's that it reported */
    uint64_t judged;           /* a fault that is raised from now on is of a later ticket */
    uint64_t last_result;      /* the last ticket that has a result for the host */
    hpi_reads reads;

    hpi_submitter *submitters;   /* the latest first, and never NULL; the list changes under both locks */
    struct hpi_results *results; /* NULL until a launch has one; made under both locks */

    /* Guarded by the timeline's turn. */
    hpi_memory scratch;
    hpi_precedence precedence;
};

struct hp_event {
    hp_device *device;
    void *native;
    hpi_timeline *timeline;
    uint64_t ticket;
};

/* ---- turn.c ---- */

/* What a piece of work needs of its queue. */
typedef struct hpi_needs {
    const char *name; /* of the call or the kernel, for messages */
    const hpi_binding *bindings;
    size_t binding_count;
    size_t scratch_bytes, log_bytes;
    size_t result_count,
        result_bytes;    /* of reductions that go to the host, with each rounded up to HPI_MAX_ALIGNMENT */
    bool lends;          /* the caller adds the work to the stream itself, before the next that does not lend */
    bool is_of_a_mirror; /* it is what readies one, so none is readied for it */
} hpi_needs;

typedef struct hpi_turn {
    hp_event *made, **wanted;
    bool lends;
} hpi_turn;

/* Puts the queue's stream after `wait`, and after conflicting work on other queues. On success the caller has the
 * stream to itself, submits to it, and must end the turn. */
hp_status hpi_turn_begin(hp_queue *queue, const hpi_needs *needs, hp_wait_list wait, hp_event **event, hpi_turn *out);

/* Gives `submitted`, unless something else fails. The event, if one was wanted, is set only on success. */
hp_status hpi_turn_end(hp_queue *queue, const hpi_turn *turn, hp_status submitted);

/* A turn in which nothing is submitted. */
hp_status hpi_turn_pass(hp_queue *queue, const hpi_needs *needs, hp_wait_list wait, hp_event **event);

/* A launch, or a transfer, whose first binding is its destination, as an observer sees it. */
typedef struct hpi_deed {
    const char *name;
    const hpi_binding *bindings;
    size_t binding_count;
    const hpi_dispatch *dispatch; /* NULL for a transfer */
} hpi_deed;

static inline void *hpi_observe_begin(hp_queue *queue, const char *name, bool is_deed)
{
    return __builtin_expect(queue->observation != NULL, 0) ? hpi_hooks.observe_begin(queue, name, is_deed) : NULL;
}

static inline void hpi_observe_end(hp_queue *queue, void *begun, const hpi_deed *deed)
{
    if (__builtin_expect(queue->observation != NULL, 0))
        hpi_hooks.observe_end(queue, begun, deed);
}

/* ---- queue.c ---- */

/* The calls that are yet to call the hook look_at_newest_mirror. */
extern __attribute__((visibility("hidden"))) atomic_int hpi_looks_due;

/* Clears the caller's `*event`, and checks that there is a queue: the first step of each call that submits. */
static inline hp_status hpi_queue_enter(const char *call, const hp_queue *queue, hp_event **event)
{
    if (event)
        *event = NULL;
    if (__builtin_expect(atomic_load_explicit(&hpi_looks_due, memory_order_relaxed), 0))
        hpi_hooks.look_at_newest_mirror();
    return queue ? HP_OK : hpi_fail_null(call, "the queue");
}

static inline bool hpi_queue_is_recording(const hp_queue *queue)
{
    return atomic_load_explicit(&queue->recording, memory_order_relaxed);
}

static inline bool hpi_queue_is_batching(const hp_queue *queue)
{
    return atomic_load_explicit(&queue->batch_depth, memory_order_relaxed);
}

/* Submits what a timeline's batch holds. It may be NULL. */
static inline hp_status hpi_run_held(hpi_timeline *timeline)
{
    return timeline && __builtin_expect(timeline->holds, 0) ? hpi_hooks.run_held(timeline) : HP_OK;
}

#define hpi_fail_recording(call) \
    hpi_fail(HP_ERROR_INVALID, "%s: the queue is recording, and takes only launches and _async copies and fills", call)

/* ---- failures.c ---- */

/* Makes the gate and the record through which kernels report. */
hp_status hpi_queue_open_gate(hp_queue *queue);

/* With the timeline's lock: holds the fault that the last ticket has raised, on a device that runs work at once. */
void hpi_queue_hold_fault(hp_queue *queue);

/* Gives the thread's message to the next wait of the queue that gave out `ticket`, unless that queue is gone. */
void hpi_queue_hold_message(hpi_timeline *timeline, uint64_t ticket);

typedef enum hpi_hearing {
    HPI_BY_WAITING, /* for the queue */
    HPI_BY_EVENT,
    HPI_BY_POLLING /* an event, which leaves the failure for a wait too */
} hpi_hearing;

/* Fails if work up to `ticket`, which is done, went wrong; or work on another queue, which has not reported that, and
 * whose results this one has used. It fails once for the first thread to ask, and for each whose work was affected. */
hp_status hpi_queue_report(hpi_timeline *timeline, uint64_t ticket, hpi_hearing hearing);

/* Of work that is done: the first ticket whose output may be wrong, by a failure that no call has given the program;
 * or HPI_NO_TICKET. Called with no timeline's lock. */
uint64_t hpi_timeline_spoilt_from(hpi_timeline *timeline);

/* Copies the uses of `history` whose output is so spoilt, and gives their count. It waits for their work. */
int hpi_history_spoilt(const hpi_history *history, hpi_use out[HPI_HISTORY_LENGTH]);

/* For a queue that has finished for good: leaves what it has not reported with its timeline, and poisons what that
 * may have spoilt in the program's memory. */
void hpi_queue_leave_failures(hp_queue *queue);
uint64_t hpi_failures_so_far(void);

/* ---- submitters.c ---- */

/* Numbers the calling thread, unless zero. No other has had that number. */
extern _Thread_local uint64_t hpi_this_thread;

/* Makes the calling thread the first of the queue's submitters. In a turn, or before the queue has a timeline. */
hp_status hpi_queue_change_submitter(hp_queue *queue, const char *name);

/* To any thread, on any queue. */
bool hpi_any_failure_is_owed(void);

/* The next four are called with the timeline's lock. This gives the calling thread's, or NULL. */
hpi_submitter *hpi_queue_own_submitter(const hp_queue *queue);
/* Owes `failure` to each thread whose work it may have affected. */
void hpi_queue_owe(hp_queue *queue, const hpi_failure *failure);
void hpi_submitter_end_debt(hpi_submitter *submitter);
/* The first ticket of any failure that is owed, or HPI_NO_TICKET. */
uint64_t hpi_queue_owed_from(const hp_queue *queue);

void hpi_queue_free_submitters(hp_queue *queue);

/* ---- reads.c ---- */

/* A copy's destination in the host's own memory. */
static inline bool hpi_binding_is_read_to_host(const hpi_binding *binding)
{
    return !binding->history && binding->kind == HPI_BINDING_BUFFER && (binding->flags & HPI_WRITES);
}

/* In a turn, before its ticket. */
hp_status hpi_queue_expect_reads(hp_queue *queue, const hpi_needs *needs);

/* In a turn that has failed, without the timeline's lock. */
void hpi_queue_cancel_reads(hp_queue *queue, uint64_t ticket);

/* The next two are called with the timeline's lock. The program may now free the memory of tickets up to this. */
void hpi_queue_forget_reads(hp_queue *queue, uint64_t ticket);
void hpi_queue_poison_reads(hp_queue *queue, uint64_t first_ticket);

/* ---- results.c ---- */

enum { HPI_RESULT_BYTES = 32 << 10 }; /* of one launch, and of those not yet delivered */

/* In a turn, before its ticket. */
hp_status hpi_queue_make_room_for_results(hp_queue *queue, const hpi_needs *needs);

/* The next two are called with the timeline's lock. This gives where the turn's work must store what `variable` gets.
 */
void *hpi_queue_expect_result(hp_queue *queue, void *variable, size_t bytes);
/* Sets the variables of work that is known to be done, and has a ticket below `before`. */
void hpi_queue_deliver_results(hp_queue *queue, uint64_t before);

/* After a call has failed, when the caller may give up its variables: those of one ticket, or with zero all. */
void hpi_timeline_drop_results(hpi_timeline *timeline, uint64_t ticket);
void hpi_queue_free_results(hp_queue *queue);

/* ---- print.c ---- */

/* The gate's `print`, where kernels run on the host's processors. */
void hpi_print_now(hpi_fault_gate *gate, const char *format, const hpi_printed *printed);

/* Prints a GPU's record. Fails with HP_ERROR_KERNEL if its format does not match its values. */
hp_status hpi_print_record(const char *format, const hpi_printed *printed, const char *texts);

/* ---- log.c ---- */

/* Each is called with the timeline's lock. Printing fails with HP_ERROR_KERNEL if lines were lost. */
hp_status hpi_queue_print_log(hp_queue *queue);
hp_status hpi_queue_grow_log(hp_queue *queue, size_t bytes);

/* ---- event.c ---- */

hp_status hpi_event_create(const char *call, hp_device *device, hp_event **out);

/* Waits, and reports no kernel's failure. */
hp_status hpi_event_finish(hp_event *event);

#endif
