/* What kernels did wrong, on its way from a queue's fault record to the waits that must hear of it.
 *
 * The host and the check device know which ticket failed. A GPU's record does not say, so there any work may have
 * failed since the record was last found clear.
 * Invariant: what such work or later work wrote reaches the program after a status, or else as poison. */
#include "queue.h"

#include <stdio.h>
#include <string.h>

static _Atomic uint64_t failures;
static _Thread_local uint64_t latest_heard; /* the highest number of a failure that a wait has given this thread */

uint64_t hpi_failures_so_far(void)
{
    return failures;
}

hp_status hpi_queue_open_gate(hp_queue *queue)
{
    const hpi_backend *backend = queue->device->backend;
    const int index = queue->device->index;
    void *memory;
    HPI_TRY(backend->allocate(index, HP_MEMORY_PINNED, sizeof(hpi_fault), &memory));
    queue->fault = memset(memory, 0, sizeof(hpi_fault));
    if (backend->expose)
        backend->expose(index, queue->fault, sizeof(hpi_fault));
    HPI_TRY(backend->allocate(index, HP_MEMORY_DEVICE, sizeof(hpi_fault_gate), &memory));
    queue->gate = memory;

    const hpi_fault_gate gate = {.record = queue->fault, .print = hpi_print_now};
    const hp_pitch pitch = {sizeof gate, sizeof gate};
    const hpi_copy copy = {queue->gate, &gate, sizeof gate, 1, 1, pitch, pitch};
    HPI_TRY(backend->copy(index, queue->stream, &copy));
    return backend->stream_wait(index, queue->stream);
}

static hp_status take_fault(hp_queue *queue)
{
    const hp_device *device = queue->device;
    if (!__atomic_load_n(&queue->fault->raised, __ATOMIC_ACQUIRE))
        return HP_OK;
    hpi_set_message("%.*s", HPI_FAULT_TEXT, queue->fault->text);
    /* No item writes the record until the gate opens again, which happens in the queue's order. */
    queue->fault->raised = 0;
    const hpi_u32 unclaimed = 0;
    HPI_TRY(device->backend->fill(device->index, queue->stream, queue->gate, sizeof unclaimed, &unclaimed,
                                  sizeof unclaimed));
    return HP_ERROR_KERNEL;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t spoilt_by(const hpi_failure *failure)
{
    return hpi_failure_is_untold(failure) ? failure->spoilt_from : HPI_NO_TICKET;
}

/* Keeps the thread's message, unless an earlier fault's is still held. `inherited` is the number of another queue's
 * failure, or zero. Called with the timeline's lock, like the next two. */
static void hold(hpi_timeline *timeline, hp_status status, uint64_t first, uint64_t last, bool spoils,
                 uint64_t inherited)
{
    hpi_failure *failure = &timeline->failure;
    if (failure->held && !spoils)
        return;
    const bool adds = failure->held && failure->spoilt_from != HPI_NO_TICKET;
    if (!adds || first < failure->first) {
        failure->status = status;
        snprintf(failure->text, sizeof failure->text, "%s", hp_last_error());
    }
    failure->spoilt_from = earlier(spoilt_by(failure), spoils ? first : HPI_NO_TICKET);
    failure->first = adds ? earlier(failure->first, first) : first;
    failure->last = adds && failure->last > last ? failure->last : last;
    failure->through = HPI_NO_TICKET;
    failure->is_inherited = inherited && !adds;
    failure->number = failure->is_inherited ? inherited : ++failures;
    failure->held = true;
}

void hpi_queue_hold_fault(hp_queue *queue)
{
    const uint64_t ticket = queue->timeline->submitted;
    HPI_KEEPING_MESSAGE(hold(queue->timeline, take_fault(queue), ticket, ticket, true, 0));
}

/* Each finding is a likelier cause than the one before, so its message replaces that one's. Printing may wait. */
static void collect(hp_queue *queue, bool prints)
{
    const hp_device *device = queue->device;
    hpi_timeline *timeline = queue->timeline;
    const uint64_t done = timeline->completed;
    uint64_t first = (queue->judged > timeline->opened_at ? queue->judged : timeline->opened_at) + 1;
    uint64_t last = queue->last_result;
    const hp_status printed = prints ? hpi_queue_print_log(queue) : HP_OK, asserted = take_fault(queue);
    const hp_status found = device->backend->stream_report
                                ? device->backend->stream_report(device->index, queue->stream, &first, &last)
                                : HP_OK;
    if (found != HP_OK || asserted != HP_OK)
        hold(timeline, found != HP_OK ? found : asserted, first, last, true, 0);
    else if (printed != HP_OK)
        hold(timeline, printed, 0, 0, false, 0);
    /* The gate stays shut for all that has been submitted. */
    if (asserted != HP_OK || done > queue->judged)
        queue->judged = asserted != HP_OK ? timeline->submitted : done;
}

static bool is_open_for(const hpi_timeline *timeline, uint64_t ticket)
{
    return timeline->queue && ticket > timeline->opened_at;
}

void hpi_queue_hold_message(hpi_timeline *timeline, uint64_t ticket)
{
    pthread_mutex_lock(&timeline->lock);
    if (is_open_for(timeline, ticket))
        hold(timeline, HP_ERROR_KERNEL, 0, 0, false, 0);
    pthread_mutex_unlock(&timeline->lock);
}

/* The next source after `*index`, or NULL. */
static hpi_timeline *next_source(const hpi_timeline *timeline, const hpi_sources *sources, int *index)
{
    while (sources->last && ++*index < HP_MAX_QUEUES)
        if ((sources->set.words[*index / 64] >> *index % 64 & 1) && *index != timeline->index)
            return hpi_timeline_at(*index);
    return NULL;
}

typedef struct inheritance {
    hp_status status;
    uint64_t number;
    bool spoils;
    bool is_owed; /* to some thread, which may yet wait on the heir */
} inheritance;

/* The newest failure after number `known` that a source holds, or owes this thread. It stays there for the source's own
 * queue. */
static inheritance find_inherited(const hpi_timeline *timeline, const hpi_sources *sources, uint64_t known, bool prints)
{
    inheritance found = {HP_OK, known, false, false};
    hpi_timeline *source;
    char text[HPI_MESSAGE_BYTES];
    for (int index = -1; (source = next_source(timeline, sources, &index));) {
        pthread_mutex_lock(&source->lock);
        const hpi_failure *failure = &source->failure;
        if (source->queue) {
            const uint64_t done = source->completed;
            collect(source->queue, prints);
            if (!source->inherited_at)
                hpi_queue_deliver_results(source->queue, earlier(done + 1, spoilt_by(failure)));
            const hpi_submitter *own = hpi_queue_own_submitter(source->queue);
            failure = own && !failure->held ? &own->owed : failure;
            found.is_owed |= hpi_queue_owed_from(source->queue) != HPI_NO_TICKET;
        }
        if ((source->queue ? failure->held : hpi_failure_is_untold(failure)) && failure->number > found.number) {
            found =
                (inheritance){failure->status, failure->number, failure->spoilt_from != HPI_NO_TICKET, found.is_owed};
            memcpy(text, failure->text, sizeof text);
        }
        pthread_mutex_unlock(&source->lock);
    }
    if (found.status != HP_OK)
        hpi_set_message("%s (on another queue, whose results this one used)", text);
    return found;
}

static uint64_t *latest_inherited(hp_queue *queue)
{
    hpi_submitter *own = hpi_queue_own_submitter(queue);
    return own ? &own->latest_inherited : &queue->latest_inherited;
}

static bool concerns(const hpi_failure *failure, uint64_t ticket)
{
    return failure->held && failure->first <= ticket;
}

/* Takes the timeline's lock. If `ticket` is of its present queue, all that queue's findings are then held. The sources
 * are forgotten only after that, so that a thread that waits meanwhile misses nothing. */
static void gather(hpi_timeline *timeline, uint64_t ticket, uint64_t done, bool prints)
{
    pthread_mutex_lock(&timeline->lock);
    if (!is_open_for(timeline, ticket))
        return;
    collect(timeline->queue, prints);
    if (!timeline->inherited_at || concerns(&timeline->failure, ticket))
        return;
    const uint64_t known = *latest_inherited(timeline->queue);
    const hpi_sources sources = hpi_history_sources(timeline);
    pthread_mutex_unlock(&timeline->lock);
    const inheritance found = find_inherited(timeline, &sources, known, prints);
    pthread_mutex_lock(&timeline->lock);
    if (!is_open_for(timeline, ticket))
        return;
    const bool is_held = timeline->failure.held && timeline->failure.number == found.number;
    if (found.status != HP_OK && found.number > *latest_inherited(timeline->queue) && !is_held)
        hold(timeline, found.status, sources.first, 0, found.spoils, found.number);
    if (!found.is_owed)
        hpi_history_forget_sources(timeline, earlier(done, sources.last));
}

/* For a thread that waits on the event of another's work. */
static bool is_news_of(const hpi_failure *failure, uint64_t ticket)
{
    return (failure->number > latest_heard || hpi_failure_is_untold(failure)) &&
           failure->spoilt_from != HPI_NO_TICKET && failure->first <= ticket && ticket <= failure->through;
}

/* What this thread must hear of the work up to `ticket`, or NULL. */
static const hpi_failure *due(const hpi_timeline *timeline, uint64_t ticket, hpi_hearing hearing)
{
    const hpi_failure *latest = &timeline->failure;
    if (!is_open_for(timeline, ticket))
        return is_news_of(latest, ticket) ? latest : NULL;
    const hpi_submitter *own = hpi_queue_own_submitter(timeline->queue);
    if (concerns(latest, ticket))
        return latest;
    if (own && concerns(&own->owed, ticket))
        return &own->owed;
    if (hearing == HPI_BY_WAITING)
        return NULL;
    for (const hpi_submitter *other = timeline->queue->submitters; other; other = other->next)
        if (is_news_of(&other->owed, ticket))
            return &other->owed;
    return is_news_of(latest, ticket) ? latest : NULL;
}

/* After this thread has heard of what went wrong up to `ticket`. */
static void settle(hp_queue *queue, uint64_t ticket, uint64_t done)
{
    hpi_timeline *timeline = queue->timeline;
    hpi_failure *failure = &timeline->failure;
    hpi_submitter *own = hpi_queue_own_submitter(queue);
    if (concerns(failure, ticket)) {
        failure->through = timeline->submitted;
        hpi_queue_owe(queue, failure);
        failure->held = false;
        if (failure->is_inherited)
            queue->latest_inherited = *latest_inherited(queue) = failure->number;
    }
    if (own && concerns(&own->owed, ticket) && own->owed.last <= ticket)
        hpi_submitter_end_debt(own);
    const uint64_t unheard = earlier(failure->held ? failure->first : HPI_NO_TICKET, hpi_queue_owed_from(queue));
    if (unheard && earlier(done, unheard - 1) > timeline->settled)
        atomic_store_explicit(&timeline->settled, earlier(done, unheard - 1), memory_order_release);
}

hp_status hpi_queue_report(hpi_timeline *timeline, uint64_t ticket, hpi_hearing hearing)
{
    const bool waits = hearing != HPI_BY_POLLING;
    const uint64_t done = timeline->completed;
    gather(timeline, ticket, done, waits);
    hp_queue *queue = is_open_for(timeline, ticket) ? timeline->queue : NULL;
    if (queue && queue->observation && waits)
        hpi_hooks.observe_finished(queue);
    const hpi_failure *failure = due(timeline, ticket, hearing);
    const hp_status status = failure ? hpi_fail(failure->status, "%s", failure->text) : HP_OK;
    if (failure)
        hpi_failure_tell(failure);
    if (failure && waits && failure->number > latest_heard)
        latest_heard = failure->number;
    if (queue) {
        hpi_queue_deliver_results(queue, earlier((done > ticket ? done : ticket) + 1, spoilt_by(&timeline->failure)));
        hpi_queue_forget_reads(queue, ticket);
    }
    if (queue && waits)
        settle(queue, ticket, done);
    pthread_mutex_unlock(&timeline->lock);
    return status;
}

static uint64_t own_spoilt_from(hpi_timeline *timeline)
{
    pthread_mutex_lock(&timeline->lock);
    if (timeline->queue)
        collect(timeline->queue, false);
    const uint64_t first = spoilt_by(&timeline->failure);
    pthread_mutex_unlock(&timeline->lock);
    return first;
}

static uint64_t find_spoilt_from(hpi_timeline *timeline)
{
    const hpi_sources sources = hpi_history_sources(timeline);
    uint64_t first = own_spoilt_from(timeline);
    hpi_timeline *source;
    for (int index = -1; (source = next_source(timeline, &sources, &index));)
        if (own_spoilt_from(source) != HPI_NO_TICKET)
            first = earlier(first, sources.first);
    return first;
}

uint64_t hpi_timeline_spoilt_from(hpi_timeline *timeline)
{
    uint64_t first;
    HPI_KEEPING_MESSAGE(first = find_spoilt_from(timeline));
    return first;
}

int hpi_history_spoilt(const hpi_history *history, hpi_use out[HPI_HISTORY_LENGTH])
{
    int spoilt = 0;
    for (int i = 0, count = hpi_history_outputs(history, out); i < count; i++) {
        hpi_timeline *timeline = out[i].timeline;
        if (!hpi_timeline_has_settled(timeline, out[i].ticket) &&
            hpi_timeline_wait_for(timeline, out[i].ticket) == HP_OK &&
            out[i].ticket >= hpi_timeline_spoilt_from(timeline))
            out[spoilt++] = out[i];
    }
    return spoilt;
}

void hpi_queue_leave_failures(hp_queue *queue)
{
    hpi_timeline *timeline = queue->timeline;
    const uint64_t last = timeline->issued;
    gather(timeline, last, last, true);
    pthread_mutex_unlock(&timeline->lock);
    const uint64_t spoilt = hpi_timeline_spoilt_from(timeline);
    hpi_history_forget_sources(timeline, HPI_NO_TICKET);

    pthread_mutex_lock(&timeline->lock);
    hpi_queue_deliver_results(queue, spoilt);
    hpi_queue_poison_reads(queue, spoilt);
    if (timeline->failure.held)
        timeline->failure.through = last;
    else
        timeline->settled = last;
    pthread_mutex_unlock(&timeline->lock);
    if (spoilt != HPI_NO_TICKET)
        hpi_hooks.poison_reachable(timeline, spoilt);
}
