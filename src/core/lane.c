#include "lane.h"

static hpi_lane lanes[HP_MAX_QUEUES];
static bool taken[HP_MAX_QUEUES];
static int initialised;
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static hpi_lane *take_lane(void)
{
    pthread_mutex_lock(&table_lock);
    int index = 0;
    while (index < HP_MAX_QUEUES && taken[index])
        index++;
    hpi_lane *lane = index < HP_MAX_QUEUES ? &lanes[index] : NULL;
    if (lane)
        taken[index] = true;
    if (lane && index == initialised) {
        pthread_mutex_init(&lane->lock, NULL);
        pthread_mutex_init(&lane->fence_lock, NULL);
        pthread_cond_init(&lane->changed, NULL);
        lane->index = initialised++;
    }
    pthread_mutex_unlock(&table_lock);
    return lane;
}

hp_status hpi_lane_open(hp_queue *queue, hp_device *device, void *stream, hpi_lane **out)
{
    void *fence;
    HPI_TRY(device->backend->event_create(device->index, false, &fence));
    hpi_lane *lane = take_lane();
    if (!lane) {
        device->backend->event_destroy(device->index, fence);
        return hpi_fail(HP_ERROR_LIMIT, "a process can have %d queues at once; destroy one first", HP_MAX_QUEUES);
    }
    pthread_mutex_lock(&lane->lock);
    lane->queue = queue;
    lane->device = device;
    lane->stream = stream;
    lane->fence = fence;
    lane->opened_at = lane->submitted;
    pthread_mutex_unlock(&lane->lock);
    *out = lane;
    return HP_OK;
}

void hpi_lane_close(hpi_lane *lane)
{
    uint64_t last;
    (void)hpi_lane_drain(lane, &last);
    pthread_mutex_lock(&lane->fence_lock);
    pthread_mutex_lock(&lane->lock);
    hpi_lane_note_done(lane, last); /* even on a lost device: nobody may use the stream again */
    while (lane->waiters)
        pthread_cond_wait(&lane->changed, &lane->lock);
    lane->queue = NULL;
    lane->device->backend->event_destroy(lane->device->index, lane->fence);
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

/* Called with the lock, which it lets go meanwhile so that other threads can submit. */
static hp_status wait_for_stream(hpi_lane *lane)
{
    const uint64_t ticket = lane->submitted;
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
    const hp_status status = wait_for_stream(lane);
    pthread_mutex_unlock(&lane->lock);
    return status;
}

/* The fence is recorded only now that someone needs it, so it also covers what `other` was given since. */
static hp_status follow_fence(hpi_lane *lane, hpi_lane *other, uint64_t *ticket)
{
    const hpi_backend *backend = lane->device->backend;
    pthread_mutex_lock(&other->lock);
    const bool done = hpi_lane_has_done(other, *ticket);
    const uint64_t reached = other->submitted;
    hp_status status = done ? HP_OK : backend->event_record(other->device->index, other->stream, other->fence);
    pthread_mutex_unlock(&other->lock);
    if (done || status != HP_OK)
        return status;
    pthread_mutex_lock(&lane->lock);
    status = backend->stream_follow(lane->device->index, lane->stream, other->fence);
    pthread_mutex_unlock(&lane->lock);
    *ticket = reached;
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
