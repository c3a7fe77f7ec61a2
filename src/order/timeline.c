#include "timeline.h"

#include <string.h>

static hpi_timeline timelines[HP_MAX_QUEUES];
static bool taken[HP_MAX_QUEUES];
static int initialised;
HPI_PROCESS_MUTEX(table_lock)

hpi_timeline *hpi_timeline_at(int index)
{
    return &timelines[index];
}

/* The numbers of the latest failures that were told. One that has lost its place counts as untold again. */
enum { TOLD_PLACES = 4 * HP_MAX_QUEUES };
static _Atomic uint64_t told[TOLD_PLACES];

void hpi_failure_tell(const hpi_failure *failure)
{
    told[failure->number % TOLD_PLACES] = failure->number;
}

bool hpi_failure_is_untold(const hpi_failure *failure)
{
    return failure->held && told[failure->number % TOLD_PLACES] != failure->number;
}

static void create_locks(hpi_timeline *timeline)
{
    pthread_mutex_init(&timeline->turn, NULL);
    pthread_mutex_init(&timeline->lock, NULL);
    pthread_mutex_init(&timeline->milestone_lock, NULL);
    pthread_mutex_init(&timeline->batch_lock, NULL);
    pthread_cond_init(&timeline->changed, NULL);
}

/* In the child of a fork, what other threads were submitting never comes. */
static void forget_other_threads(void)
{
    for (hpi_timeline *timeline = timelines; timeline < timelines + initialised; timeline++) {
        create_locks(timeline);
        timeline->waiters = 0;
        if (timeline->submitted < timeline->issued)
            timeline->completed = timeline->submitted = timeline->issued;
    }
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

/* A timeline whose queue left a failure behind comes last, since the readers of its work have yet to learn of that. */
static int free_timeline(bool even_failed)
{
    int index = 0;
    while (index < HP_MAX_QUEUES &&
           (taken[index] || (!even_failed && hpi_failure_is_untold(&timelines[index].failure))))
        index++;
    return index == HP_MAX_QUEUES && !even_failed ? free_timeline(true) : index;
}

static hpi_timeline *take_timeline(void)
{
    pthread_mutex_lock(&table_lock);
    const int index = free_timeline(false);
    hpi_timeline *timeline = index < HP_MAX_QUEUES ? &timelines[index] : NULL;
    if (timeline)
        taken[index] = true;
    if (timeline && index == initialised) {
        create_locks(timeline);
        timeline->index = initialised++;
    }
    pthread_mutex_unlock(&table_lock);
    return timeline;
}

static void destroy_milestones(const hp_device *device, const hpi_milestone *milestones)
{
    for (int i = 0; i < HPI_MILESTONES && milestones[i].event; i++)
        device->backend->event_destroy(device->index, milestones[i].event);
}

hp_status hpi_timeline_open(hp_queue *queue, hp_device *device, void *stream, hpi_timeline **out)
{
    hpi_milestone milestones[HPI_MILESTONES] = {0};
    hp_status status = HP_OK;
    for (int i = 0; i < HPI_MILESTONES && status == HP_OK && !device->backend->synchronous; i++)
        status = device->backend->event_create(device->index, false, &milestones[i].event);
    hpi_timeline *timeline = status == HP_OK ? take_timeline() : NULL;
    if (!timeline) {
        destroy_milestones(device, milestones);
        if (status != HP_OK)
            return status;
        return hpi_fail(HP_ERROR_LIMIT, "a process can have %d queues at once; destroy one first", HP_MAX_QUEUES);
    }
    pthread_mutex_lock(&timeline->lock);
    timeline->queue = queue;
    timeline->device = device;
    timeline->stream = stream;
    memcpy(timeline->milestones, milestones, sizeof milestones);
    timeline->opened_at = timeline->submitted;
    timeline->settled = timeline->submitted;
    timeline->failure.held = false;
    timeline->seen_through = 0;
    *out = timeline;
    pthread_mutex_unlock(&timeline->lock);
    return HP_OK;
}

void hpi_timeline_close(hpi_timeline *timeline)
{
    pthread_mutex_lock(&timeline->milestone_lock);
    pthread_mutex_lock(&timeline->lock);
    while (timeline->waiters)
        pthread_cond_wait(&timeline->changed, &timeline->lock);
    timeline->queue = NULL;
    destroy_milestones(timeline->device, timeline->milestones);
    pthread_mutex_unlock(&timeline->lock);
    pthread_mutex_unlock(&timeline->milestone_lock);

    pthread_mutex_lock(&table_lock);
    taken[timeline->index] = false;
    pthread_mutex_unlock(&table_lock);
}

static void raise_to(_Atomic uint64_t *bound, uint64_t ticket)
{
    uint64_t known = atomic_load(bound);
    while (known < ticket && !atomic_compare_exchange_weak(bound, &known, ticket)) {
    }
}

void hpi_timeline_note_done(hpi_timeline *timeline, uint64_t ticket)
{
    raise_to(&timeline->completed, ticket);
}

void hpi_timeline_note_seen(hpi_timeline *timeline, uint64_t ticket)
{
    raise_to(&timeline->seen_through, ticket);
}

static void lock_when_submitted(hpi_timeline *timeline, uint64_t ticket)
{
    pthread_mutex_lock(&timeline->lock);
    while (timeline->submitted < ticket)
        pthread_cond_wait(&timeline->changed, &timeline->lock);
}

/* The last ticket whose work is all in the stream. */
static uint64_t last_whole(const hpi_timeline *timeline)
{
    return timeline->lent_from ? timeline->lent_from - 1 : timeline->submitted;
}

/* Called with the lock, which it lets go meanwhile so that other threads can submit. */
static hp_status wait_for_stream(hpi_timeline *timeline)
{
    const uint64_t ticket = last_whole(timeline);
    timeline->waiters++;
    pthread_mutex_unlock(&timeline->lock);
    const hp_status status = timeline->device->backend->stream_wait(timeline->device->index, timeline->stream);
    if (status == HP_OK)
        hpi_timeline_note_done(timeline, ticket);
    pthread_mutex_lock(&timeline->lock);
    timeline->waiters--;
    pthread_cond_broadcast(&timeline->changed);
    return status;
}

hp_status hpi_timeline_wait_for(hpi_timeline *timeline, uint64_t ticket)
{
    if (hpi_timeline_has_done(timeline, ticket))
        return HP_OK;
    lock_when_submitted(timeline, ticket);
    const hp_status status = hpi_timeline_has_done(timeline, ticket) ? HP_OK : wait_for_stream(timeline);
    pthread_mutex_unlock(&timeline->lock);
    return status;
}

hp_status hpi_timeline_drain(hpi_timeline *timeline, uint64_t *ticket)
{
    pthread_mutex_lock(&timeline->lock);
    *ticket = timeline->submitted;
    timeline->lent_from = 0;
    const hp_status status = wait_for_stream(timeline);
    pthread_mutex_unlock(&timeline->lock);
    return status;
}

/* Called with the milestones' lock. */
static hp_status record_milestone(hpi_timeline *timeline, const hpi_milestone **out)
{
    hpi_milestone *milestone = &timeline->milestones[timeline->next_milestone];
    timeline->next_milestone = (timeline->next_milestone + 1) % HPI_MILESTONES;
    pthread_mutex_lock(&timeline->lock);
    const hp_status status =
        timeline->device->backend->event_record(timeline->device->index, timeline->stream, milestone->event);
    milestone->ticket = status == HP_OK ? last_whole(timeline) : 0;
    pthread_mutex_unlock(&timeline->lock);
    *out = milestone;
    return status;
}

hp_status hpi_timeline_add_milestone(hpi_timeline *timeline)
{
    const hpi_milestone *milestone;
    pthread_mutex_lock(&timeline->milestone_lock);
    const hp_status status = record_milestone(timeline, &milestone);
    pthread_mutex_unlock(&timeline->milestone_lock);
    return status;
}

static const hpi_milestone *first_milestone_after(const hpi_timeline *timeline, uint64_t ticket)
{
    for (int i = 0; i < HPI_MILESTONES; i++) {
        const hpi_milestone *milestone = &timeline->milestones[(timeline->next_milestone + i) % HPI_MILESTONES];
        if (milestone->ticket >= ticket)
            return milestone;
    }
    return NULL;
}

static hp_status follow_milestone(hpi_timeline *timeline, hpi_timeline *other, uint64_t *ticket)
{
    if (hpi_timeline_has_done(other, *ticket))
        return HP_OK;
    const hpi_milestone *milestone = first_milestone_after(other, *ticket);
    if (!milestone)
        HPI_TRY(record_milestone(other, &milestone));
    *ticket = milestone->ticket;
    pthread_mutex_lock(&timeline->lock);
    const hp_status status =
        timeline->device->backend->stream_follow(timeline->device->index, timeline->stream, milestone->event);
    pthread_mutex_unlock(&timeline->lock);
    return status;
}

hp_status hpi_timeline_follow(hpi_timeline *timeline, hpi_timeline *other, uint64_t *ticket)
{
    /* Not under the milestone's lock: the thread that is submitting `ticket` may itself be following others. */
    lock_when_submitted(other, *ticket);
    const bool by_milestone = other->device->backend == timeline->device->backend;
    pthread_mutex_unlock(&other->lock);
    if (!by_milestone)
        return hpi_timeline_wait_for(other, *ticket);
    pthread_mutex_lock(&other->milestone_lock);
    const hp_status status = follow_milestone(timeline, other, ticket);
    pthread_mutex_unlock(&other->milestone_lock);
    return status;
}
