/* All the process's mirrors, by the addresses of their host sides. */
#include "mirror.h"
#include "transfer.h"

#include <stdlib.h>

HPI_PROCESS_MUTEX(list_lock)
static hpi_region_node *all;
_Atomic uint64_t hpi_mirror_epoch, hpi_mirror_count;

/* A Fortran compiler frees its temporary soon after the mirror is made. The next few calls look for that before they
 * allocate, as loading a kernel does, since memory that has been given out again shows nothing. */
enum { LOOKS_AT_NEWEST = 4 };
static hpi_mirror *newest;

void hpi_mirror_look_at_newest(void)
{
    pthread_mutex_lock(&list_lock);
    hpi_looks_due = newest && hpi_looks_due ? hpi_looks_due - 1 : 0;
    if (newest && pthread_mutex_trylock(&newest->lock) == 0) {
        (void)hpi_lifetime_ending(&newest->lifetime, false);
        pthread_mutex_unlock(&newest->lock);
    }
    pthread_mutex_unlock(&list_lock);
}

bool hpi_mirror_list(hpi_mirror *mirror)
{
    pthread_mutex_lock(&list_lock);
    mirror->is_listed = hpi_region_set_add(&all, &mirror->claim, &mirror->host_region);
    if (mirror->is_listed && mirror->lifetime.place == HPI_IN_CHUNK) {
        newest = mirror;
        hpi_looks_due = LOOKS_AT_NEWEST;
    }
    hpi_mirror_count += mirror->is_listed;
    hpi_mirror_epoch++;
    pthread_mutex_unlock(&list_lock);
    return mirror->is_listed;
}

void hpi_mirror_unlist(hpi_mirror *mirror)
{
    pthread_mutex_lock(&list_lock);
    newest = newest == mirror ? NULL : newest;
    if (mirror->is_listed)
        hpi_region_set_remove(&all, &mirror->claim);
    hpi_mirror_count -= mirror->is_listed;
    hpi_mirror_epoch++;
    pthread_mutex_unlock(&list_lock);
}

static hpi_mirror *mirror_of(const hpi_region_node *node)
{
    return node ? (hpi_mirror *)((uintptr_t)node - offsetof(hpi_mirror, claim)) : NULL;
}

hpi_mirror *hpi_mirror_meeting(hpi_region region)
{
    pthread_mutex_lock(&list_lock);
    hpi_mirror *mirror = mirror_of(hpi_region_set_find(all, &region));
    pthread_mutex_unlock(&list_lock);
    return mirror;
}

hp_buffer *hp_buffer_find_mirror(const void *address)
{
    const hpi_mirror *mirror = address ? hpi_mirror_meeting(hpi_region_of_bytes(address, 1)) : NULL;
    if (!mirror || !mirror->first_handle)
        hpi_set_message("%s: %p lies in no mirror's array", __func__, address);
    return mirror ? (hp_buffer *)(uintptr_t)mirror->first_handle : NULL;
}

static bool is_of_queue(const hpi_mirror *mirror, const hp_queue *queue)
{
    const hpi_timeline *timeline = queue->timeline;
    return (mirror->maker == timeline && mirror->made_at > timeline->opened_at) ||
           (mirror->whole.device == queue->device && mirror->timeline == timeline &&
            mirror->ticket > timeline->opened_at);
}

static void collect(const hpi_region_node *tree, const hp_queue *queue, const hp_buffer **found, size_t *count)
{
    if (!tree)
        return;
    collect(tree->sides[0], queue, found, count);
    if (is_of_queue(mirror_of(tree), queue))
        found[(*count)++] = &mirror_of(tree)->whole;
    collect(tree->sides[1], queue, found, count);
}

hp_status hp_queue_use_on_host(hp_queue *queue, hp_access access)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    HPI_TRY(hpi_access_check(__func__, access));
    size_t count = 0;
    pthread_mutex_lock(&list_lock);
    const hp_buffer **found = calloc(hpi_mirror_count + 1, sizeof(hp_buffer *));
    if (found)
        collect(all, queue, found, &count);
    pthread_mutex_unlock(&list_lock);
    hp_status status = found ? hp_queue_wait(queue) : hpi_fail_memory(__func__);
    for (size_t i = 0; i < count && status == HP_OK; i++)
        status = hpi_mirror_use_on_host(__func__, queue, found[i], access);
    free(found);
    return status;
}
