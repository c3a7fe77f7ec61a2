#include "queue.h"

#include <string.h>

static hpi_lane lanes[HP_MAX_QUEUES];
static bool taken[HP_MAX_QUEUES];
static int initialised;
HPI_PROCESS_MUTEX(table_lock)

hpi_lane *hpi_lane_at(int index)
{
    return &lanes[index];
}

static void create_locks(hpi_lane *lane)
{
    pthread_mutex_init(&lane->lock, NULL);
    pthread_mutex_init(&lane->fence_lock, NULL);
    pthread_cond_init(&lane->changed, NULL);
}

/* In the child of a fork, what other threads were submitting never comes. */
static void forget_other_threads(void)
{
    for (hpi_lane *lane = lanes; lane < lanes + initialised; lane++) {
        create_locks(lane);
        lane->waiters = 0;
        if (!lane->queue)
            continue;
        pthread_mutex_init(&lane->queue->turn, NULL);
        if (lane->submitted < lane->queue->ticket)
            lane->completed = lane->submitted = lane->queue->ticket;
    }
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

/* A lane whose queue left a failure behind comes last, since the readers of its work have yet to learn of that. */
static int free_lane(bool even_failed)
{
    int index = 0;
    while (index < HP_MAX_QUEUES && (taken[index] || (lanes[index].failure.held && !even_failed)))
        index++;
    return index == HP_MAX_QUEUES && !even_failed ? free_lane(true) : index;
}

static hpi_lane *take_lane(void)
{
    pthread_mutex_lock(&table_lock);
    const int index = free_lane(false);
    hpi_lane *lane = index < HP_MAX_QUEUES ? &lanes[index] : NULL;
    if (lane)
        taken[index] = true;
    if (lane && index == initialised) {
        create_locks(lane);
        lane->index = initialised++;
    }
    pthread_mutex_unlock(&table_lock);
    return lane;
}

static void destroy_fences(const hp_device *device, const hpi_fence *fences)
{
    for (int i = 0; i < HPI_FENCES && fences[i].event; i++)
        device->backend->event_destroy(device->index, fences[i].event);
}

hp_status hpi_lane_open(hp_queue *queue, hp_device *device, void *stream, hpi_lane **out)
{
    hpi_fence fences[HPI_FENCES] = {0};
    hp_status status = HP_OK;
    for (int i = 0; i < HPI_FENCES && status == HP_OK && !device->backend->synchronous; i++)
        status = device->backend->event_create(device->index, false, &fences[i].event);
    hpi_lane *lane = status == HP_OK ? take_lane() : NULL;
    if (!lane) {
        destroy_fences(device, fences);
        if (status != HP_OK)
            return status;
        return hpi_fail(HP_ERROR_LIMIT, "a process can have %d queues at once; destroy one first", HP_MAX_QUEUES);
    }
    pthread_mutex_lock(&lane->lock);
    lane->queue = queue;
    lane->device = device;
    lane->stream = stream;
    memcpy(lane->fences, fences, sizeof fences);
    lane->opened_at = lane->submitted;
    lane->settled = lane->submitted;
    lane->failure.held = false;
    *out = lane;
    pthread_mutex_unlock(&lane->lock);
    return HP_OK;
}

void hpi_lane_close(hpi_lane *lane)
{
    uint64_t last;
    if (hpi_lane_drain(lane, &last) != HP_OK)
        hpi_lane_note_done(lane, last); /* even on a lost device: nobody may use the stream again */
    hpi_queue_leave_failures(lane->queue);
    pthread_mutex_lock(&lane->fence_lock);
    pthread_mutex_lock(&lane->lock);
    hpi_lane_note_done(lane, last);
    while (lane->waiters)
        pthread_cond_wait(&lane->changed, &lane->lock);
    lane->queue = NULL;
    destroy_fences(lane->device, lane->fences);
    pthread_mutex_unlock(&lane->lock);
    pthread_mutex_unlock(&lane->fence_lock);

    pthread_mutex_lock(&table_lock);
    taken[lane->index] = false;
    pthread_mutex_unlock(&table_lock);
}

void hpi_lane_note_done(hpi_lane *lane, uint64_t ticket)
{
    uint64_t known = atomic_load(&lane->completed);
    while (known < ticket && !atomic_compare_exchange_weak(&lane->completed, &known, ticket)) {
    }
}

static void lock_when_submitted(hpi_lane *lane, uint64_t ticket)
{
    pthread_mutex_lock(&lane->lock);
    while (lane->submitted < ticket)
        pthread_cond_wait(&lane->changed, &lane->lock);
}

/* The last ticket whose work is all in the stream. */
static uint64_t last_whole(const hpi_lane *lane)
{
    return lane->lent_from ? lane->lent_from - 1 : lane->submitted;
}

/* Called with the lock, which it lets go meanwhile so that other threads can submit. */
static hp_status wait_for_stream(hpi_lane *lane)
{
    const uint64_t ticket = last_whole(lane);
    lane->waiters++;
    pthread_mutex_unlock(&lane->lock);
    const hp_status status = lane->device->backend->stream_wait(lane->device->index, lane->stream);
    if (status == HP_OK)
        hpi_lane_note_done(lane, ticket);
    pthread_mutex_lock(&lane->lock);
    lane->waiters--;
    pthread_cond_broadcast(&lane->changed);
    return status;
}

hp_status hpi_lane_wait_for(hpi_lane *lane, uint64_t ticket)
{
    if (hpi_lane_has_done(lane, ticket))
        return HP_OK;
    lock_when_submitted(lane, ticket);
    const hp_status status = hpi_lane_has_done(lane, ticket) ? HP_OK : wait_for_stream(lane);
    pthread_mutex_unlock(&lane->lock);
    return status;
}

hp_status hpi_lane_drain(hpi_lane *lane, uint64_t *ticket)
{
    pthread_mutex_lock(&lane->lock);
    *ticket = lane->submitted;
    lane->lent_from = 0;
    const hp_status status = wait_for_stream(lane);
    pthread_mutex_unlock(&lane->lock);
    return status;
}

/* Called with the fences' lock. */
static hp_status record_fence(hpi_lane *lane, const hpi_fence **out)
{
    hpi_fence *fence = &lane->fences[lane->next_fence];
    lane->next_fence = (lane->next_fence + 1) % HPI_FENCES;
    pthread_mutex_lock(&lane->lock);
    const hp_status status = lane->device->backend->event_record(lane->device->index, lane->stream, fence->event);
    fence->ticket = status == HP_OK ? last_whole(lane) : 0;
    pthread_mutex_unlock(&lane->lock);
    *out = fence;
    return status;
}

hp_status hpi_lane_add_fence(hpi_lane *lane)
{
    const hpi_fence *fence;
    pthread_mutex_lock(&lane->fence_lock);
    const hp_status status = record_fence(lane, &fence);
    pthread_mutex_unlock(&lane->fence_lock);
    return status;
}

static const hpi_fence *first_fence_after(const hpi_lane *lane, uint64_t ticket)
{
    for (int i = 0; i < HPI_FENCES; i++) {
        const hpi_fence *fence = &lane->fences[(lane->next_fence + i) % HPI_FENCES];
        if (fence->ticket >= ticket)
            return fence;
    }
    return NULL;
}

static hp_status follow_fence(hpi_lane *lane, hpi_lane *other, uint64_t *ticket)
{
    if (hpi_lane_has_done(other, *ticket))
        return HP_OK;
    const hpi_fence *fence = first_fence_after(other, *ticket);
    if (!fence)
        HPI_TRY(record_fence(other, &fence));
    *ticket = fence->ticket;
    pthread_mutex_lock(&lane->lock);
    const hp_status status = lane->device->backend->stream_follow(lane->device->index, lane->stream, fence->event);
    pthread_mutex_unlock(&lane->lock);
    return status;
}

hp_status hpi_lane_follow(hpi_lane *lane, hpi_lane *other, uint64_t *ticket)
{
    /* Not under the fence's lock: the thread that is submitting `ticket` may itself be following others. */
    lock_when_submitted(other, *ticket);
    const bool by_fence = other->device->backend == lane->device->backend;
    pthread_mutex_unlock(&other->lock);
    if (!by_fence)
        return hpi_lane_wait_for(other, *ticket);
    pthread_mutex_lock(&other->fence_lock);
    const hp_status status = follow_fence(lane, other, ticket);
    pthread_mutex_unlock(&other->fence_lock);
    return status;
}
