/* Destroying a queue or a borrowed buffer waits, and gives no status. So whichever comes first poisons what a failed
 * kernel left in memory that the program can reach. A mirror sees to its own array. */
#include "reachable.h"

#include "buffer.h"
#include "queue/queue.h"

HPI_PROCESS_MUTEX(lock)
static hpi_reachable *all;

static bool is_borrowed(const hpi_storage *storage)
{
    return !storage->memory.allocation && !storage->mirror;
}

static bool is_on_host(const hpi_reachable *place)
{
    return !hpi_device_is_gpu(place->device) || place->storage->memory.kind == HP_MEMORY_PINNED;
}

void hpi_reachable_add(hpi_reachable *place, const hp_device *device, hpi_storage *storage)
{
    *place = (hpi_reachable){.link = &all, .device = device, .storage = storage};
    if (is_borrowed(storage) && is_on_host(place) && storage->memory.bytes)
        hpi_lifetime_begin(&place->lifetime, storage->memory.address, storage->memory.bytes);
    pthread_mutex_lock(&lock);
    place->next = all;
    if (all)
        all->link = &place->next;
    all = place;
    pthread_mutex_unlock(&lock);
}

bool hpi_reachable_holds(const hp_device *device, uintptr_t address)
{
    pthread_mutex_lock(&lock);
    const hpi_reachable *place = all;
    for (; place; place = place->next) {
        const hpi_memory *memory = &place->storage->memory;
        if (place->device == device && address - (uintptr_t)memory->address < memory->bytes)
            break;
    }
    pthread_mutex_unlock(&lock);
    return place;
}

static void poison(const hpi_reachable *place, const hpi_region *region)
{
    const hp_device *device = place->device;
    const hpi_backend *backend = device->backend;
    hpi_lifetime lifetime = place->lifetime;
    void *stream;
    if (is_on_host(place)) {
        if (!hpi_lifetime_ending(&lifetime, true))
            hpi_regions_poison(region, region, 0);
        return;
    }
    if (backend->stream_create(device->index, &stream) != HP_OK)
        return;
    size_t bytes;
    for (uintptr_t at = 0; (bytes = hpi_regions_next_run(region, region, &at)); at += bytes)
        (void)backend->fill(device->index, stream, (void *)at, bytes, "\xff", 1);
    (void)backend->stream_wait(device->index, stream);
    backend->stream_destroy(device->index, stream);
}

/* What a closed queue wrote was poisoned then, and the program may have freed it since. */
static bool is_of_an_open_queue(const hpi_use *use)
{
    pthread_mutex_lock(&use->timeline->lock);
    const bool is_open = use->timeline->queue && use->ticket > use->timeline->opened_at;
    pthread_mutex_unlock(&use->timeline->lock);
    return is_open;
}

static void hand_back(const hpi_reachable *place)
{
    hpi_use spoilt[HPI_HISTORY_LENGTH];
    for (int i = 0, count = hpi_history_spoilt(&place->storage->history, spoilt); i < count; i++)
        if (is_of_an_open_queue(&spoilt[i]))
            poison(place, &spoilt[i].region);
}

void hpi_reachable_remove(hpi_reachable *place)
{
    if (is_borrowed(place->storage))
        HPI_KEEPING_MESSAGE(hand_back(place));
    pthread_mutex_lock(&lock);
    *place->link = place->next;
    if (place->next)
        place->next->link = place->link;
    pthread_mutex_unlock(&lock);
}

void hpi_reachable_poison(const hpi_timeline *timeline, uint64_t ticket)
{
    pthread_mutex_lock(&lock);
    for (const hpi_reachable *place = all; place; place = place->next) {
        const hpi_storage *storage = place->storage;
        hpi_use outputs[HPI_HISTORY_LENGTH];
        for (int i = 0, count = hpi_history_outputs(&storage->history, outputs); i < count; i++)
            if (outputs[i].timeline == timeline && outputs[i].ticket >= ticket &&
                (is_borrowed(storage) || (storage->pointer_given && !storage->mirror)))
                poison(place, &outputs[i].region);
    }
    pthread_mutex_unlock(&lock);
}
