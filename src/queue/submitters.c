/* The threads that share a queue. A failure goes to the first wait after it, which may be another thread's. It is then
 * owed to each thread whose own work it may have affected, until that thread waits. */
#include "queue.h"

#include <stdlib.h>

/* Past this many, a thread that has nothing to hear gives up its place. */
enum { USUAL_SUBMITTERS = 64 };

_Thread_local uint64_t hpi_this_thread;
static atomic_size_t debts;

bool hpi_any_failure_is_owed(void)
{
    return debts;
}

static bool has_nothing_to_hear(const hp_queue *queue, const hpi_submitter *submitter)
{
    return !submitter->owed.held && hpi_timeline_has_settled(queue->timeline, submitter->last);
}

/* Takes the calling thread's out of the list, or else one that is cleared for it. NULL if there is neither. */
static hpi_submitter *take_out(hp_queue *queue)
{
    hpi_submitter **link = &queue->submitters, **spare = NULL;
    for (int count = 0; *link && (*link)->thread != hpi_this_thread; link = &(*link)->next)
        if (++count >= USUAL_SUBMITTERS && has_nothing_to_hear(queue, *link))
            spare = link;
    if (!*link && spare) {
        link = spare;
        (*link)->last = (*link)->latest_inherited = 0;
    }
    hpi_submitter *taken = *link;
    if (taken)
        *link = taken->next;
    return taken;
}

hp_status hpi_queue_change_submitter(hp_queue *queue, const char *name)
{
    static _Atomic uint64_t threads;
    if (!hpi_this_thread)
        hpi_this_thread = ++threads;
    if (queue->timeline)
        pthread_mutex_lock(&queue->timeline->lock);
    hpi_submitter *own = take_out(queue);
    own = own ? own : calloc(1, sizeof *own);
    if (own) {
        own->thread = hpi_this_thread;
        own->next = queue->submitters;
        queue->submitters = own;
    }
    if (queue->timeline)
        pthread_mutex_unlock(&queue->timeline->lock);
    return own ? HP_OK : hpi_fail_memory(name);
}

hpi_submitter *hpi_queue_own_submitter(const hp_queue *queue)
{
    hpi_submitter *own = queue->submitters;
    while (own && own->thread != hpi_this_thread)
        own = own->next;
    return own;
}

void hpi_queue_owe(hp_queue *queue, const hpi_failure *failure)
{
    for (hpi_submitter *s = queue->submitters; s && failure->spoilt_from != HPI_NO_TICKET; s = s->next) {
        if (s->last < failure->first || (failure->is_inherited && s->latest_inherited >= failure->number))
            continue;
        if (failure->is_inherited)
            s->latest_inherited = failure->number;
        if (!s->owed.held) {
            s->owed = *failure;
            debts++;
        }
        s->owed.last = s->last < failure->last ? s->last : failure->last;
        s->owed.through = failure->through;
        s->owed.number = failure->number;
    }
}

void hpi_submitter_end_debt(hpi_submitter *submitter)
{
    debts -= submitter->owed.held;
    submitter->owed.held = false;
}

uint64_t hpi_queue_owed_from(const hp_queue *queue)
{
    uint64_t first = HPI_NO_TICKET;
    for (const hpi_submitter *s = queue->submitters; s; s = s->next)
        if (s->owed.held && s->owed.first < first)
            first = s->owed.first;
    return first;
}

void hpi_queue_free_submitters(hp_queue *queue)
{
    while (queue->submitters) {
        hpi_submitter *gone = queue->submitters;
        queue->submitters = gone->next;
        hpi_submitter_end_debt(gone);
        free(gone);
    }
}
