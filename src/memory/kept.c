/* Keeping the memory of destroyed buffers. It stays a plain allocation, which MPI can share, and keeps its history, so
 * the next buffer's work follows the last one's on any queue.
 * Invariant: memory is kept only while its device has a queue, and only if its history has all the work that uses it.
 */
#include "kept.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 256, SLACK_SHARE = 4 };

typedef struct kept {
    const hp_device *device;
    hpi_storage *storage;
} kept;

HPI_PROCESS_MUTEX(lock)
static kept all[MOST_KEPT]; /* the oldest first */
static size_t count;

static kept take(size_t index)
{
    const kept taken = all[index];
    memmove(all + index, all + index + 1, (--count - index) * sizeof *all);
    return taken;
}

static void release(kept gone)
{
    hpi_history_finish(&gone.storage->history);
    hpi_memory_release(gone.device, &gone.storage->memory);
    free(gone.storage);
}

/* Another queue's unfinished work would hold the new buffer up, and its failures would seem to be that buffer's. */
static bool is_free_for(const hpi_history *history, const hpi_timeline *timeline, uint64_t *last_ticket)
{
    *last_ticket = 0;
    for (const hpi_use *use = history->uses; use < history->uses + history->count; use++) {
        if (use->timeline == timeline)
            *last_ticket = use->ticket > *last_ticket ? use->ticket : *last_ticket;
        else if (!(use->writes ? hpi_timeline_has_settled : hpi_timeline_has_done)(use->timeline, use->ticket))
            return false;
    }
    return true;
}

hpi_storage *hpi_storage_reuse(const hp_queue *queue, hp_memory kind, size_t bytes, size_t alignment)
{
    hpi_storage *found = NULL;
    uint64_t last_ticket = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = count; !found && i--;) {
        const hpi_storage *storage = all[i].storage;
        if (all[i].device == queue->device && storage->memory.kind == kind && bytes <= storage->room &&
            storage->room - bytes <= bytes / SLACK_SHARE &&
            !(alignment && (uintptr_t)storage->memory.address % alignment) &&
            is_free_for(&storage->history, queue->timeline, &last_ticket))
            found = take(i).storage;
    }
    pthread_mutex_unlock(&lock);
    if (found) {
        found->memory.bytes = bytes;
        found->pointer_given = found->was_shown = false;
        found->history.written_end = 0;
        found->former = last_ticket ? queue->timeline : NULL;
        found->former_ticket = last_ticket;
    }
    return found;
}

/* Gives what must go first to make room for `newest`; or that itself, if it may not stay; or nothing, once it is kept.
 */
static kept try_to_keep(kept newest)
{
    size_t bytes = newest.storage->room, oldest = count;
    if (!newest.device->open_queues)
        return newest;
    for (size_t i = count; i--;)
        if (all[i].device == newest.device)
            bytes += all[oldest = i].storage->room;
    if (bytes > HP_KEPT_BYTES || count == MOST_KEPT)
        return take(bytes > HP_KEPT_BYTES ? oldest : 0);
    all[count++] = newest;
    return (kept){0};
}

/* The check device keeps nothing, so that it knows each buffer's ends, and which of its bytes are written. */
void hpi_storage_retire(const hp_device *device, hpi_storage *storage)
{
    const kept newest = {device, storage};
    if (!storage->room || storage->room > HP_KEPT_BYTES || storage->unordered || device->info.kind == HP_DEVICE_CHECK) {
        release(newest);
        return;
    }
    for (;;) {
        pthread_mutex_lock(&lock);
        const kept gone = try_to_keep(newest);
        pthread_mutex_unlock(&lock);
        if (!gone.storage)
            return;
        const bool was_newest = gone.storage == storage;
        release(gone);
        if (was_newest)
            return;
    }
}

bool hpi_release_kept(const hp_device *device)
{
    for (bool any = false;; any = true) {
        kept gone = {0};
        pthread_mutex_lock(&lock);
        for (size_t i = 0; !gone.storage && i < count; i++)
            if (all[i].device == device)
                gone = take(i);
        pthread_mutex_unlock(&lock);
        if (!gone.storage)
            return any;
        release(gone);
    }
}
