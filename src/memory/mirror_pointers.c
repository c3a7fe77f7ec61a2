/* The pointers in a mirror. The host's side always has the host's own, and the device's has the slots' translations.
 * Invariant: slots change only while the device's side is not the newer, and then all of it is uploaded again. */
#include "mirror.h"

#include <stdlib.h>

static char *host_side(const hpi_mirror *mirror)
{
    return (char *)mirror->host_region.begin;
}

static uintptr_t word_at(const hpi_mirror *mirror, size_t offset)
{
    uintptr_t word;
    memcpy(&word, host_side(mirror) + offset, sizeof word);
    return word;
}

static int compare_slots(const void *first, const void *second)
{
    const hpi_slot *a = first, *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static const hpi_slot *slot_at(const hpi_pointers *pointers, size_t offset)
{
    return pointers->count ? bsearch(&(hpi_slot){.offset = offset}, pointers->slots, pointers->count, sizeof(hpi_slot),
                                     compare_slots)
                           : NULL;
}

static hp_status fetch(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    if (mirror->is_arriving)
        HPI_TRY(hpi_mirror_finish_copies(mirror));
    if (mirror->newer != HPI_DEVICE_SIDE)
        return HP_OK;
    HPI_TRY(hpi_mirror_check_array(mirror, cause, NULL, true));
    HPI_TRY(hpi_mirror_check_writes(mirror, &mirror->changed, cause, NULL));
    return hpi_mirror_download(queue, mirror, cause, true);
}

hp_status hpi_mirror_fetch(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    HPI_TRY(hpi_run_held(mirror->whole.storage->history.held_by));
    pthread_mutex_lock(&mirror->lock);
    const hp_status status = fetch(queue, mirror, cause);
    pthread_mutex_unlock(&mirror->lock);
    return status;
}

static hp_status upload_all_again(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    HPI_TRY(fetch(queue, mirror, cause));
    HPI_TRY(hpi_mirror_check_writes(mirror, &mirror->whole.region, cause, NULL));
    mirror->is_sent = false;
    hpi_mirror_set_newer(mirror, HPI_HOST_SIDE,
                         &(hpi_region){.begin = mirror->whole.region.begin, .end = mirror->whole.region.end});
    return HP_OK;
}

static hp_status forget(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    hpi_pointers *pointers = &mirror->pointers;
    if (pointers->stored_with)
        HPI_TRY(fetch(queue, mirror, cause));
    if (pointers->differ)
        HPI_TRY(upload_all_again(queue, mirror, cause));
    free(pointers->slots);
    hpi_address_map_release(pointers->stored_with);
    *pointers = (hpi_pointers){.staged = pointers->staged};
    hpi_mirror_epoch++;
    return HP_OK;
}

static hp_status compare_with_host(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    hpi_pointers *pointers = &mirror->pointers;
    const uint64_t writes = mirror->whole.storage->history.writes;
    if (!pointers->count || (mirror->host ? mirror->newer != HPI_HOST_SIDE : pointers->writes == writes))
        return HP_OK;
    HPI_TRY(hpi_mirror_check_array(mirror, cause, NULL, mirror->host));
    pointers->writes = writes;
    for (const hpi_slot *slot = pointers->slots; slot < pointers->slots + pointers->count; slot++)
        if (word_at(mirror, slot->offset) != slot->host)
            return forget(queue, mirror, cause);
    return HP_OK;
}

hp_status hpi_pointers_refresh(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    return mirror->pointers.stored_with && mirror->newer == HPI_DEVICE_SIDE ? fetch(queue, mirror, cause)
                                                                            : compare_with_host(queue, mirror, cause);
}

hp_status hpi_pointers_read(hp_queue *queue, hpi_mirror *mirror, const char *cause, size_t offset, uintptr_t *out)
{
    const hpi_slot *slot = mirror->newer == HPI_DEVICE_SIDE ? slot_at(&mirror->pointers, offset) : NULL;
    if (!slot)
        HPI_TRY(fetch(queue, mirror, cause));
    *out = slot ? slot->host : word_at(mirror, offset);
    return HP_OK;
}

static bool is_sorted(const hpi_slot *slots, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (slots[i].offset < slots[i - 1].offset)
            return false;
    return true;
}

hp_status hpi_pointers_merge(hp_queue *queue, hpi_mirror *mirror, const char *cause, hpi_slot *slots, size_t count)
{
    hpi_pointers *pointers = &mirror->pointers;
    hpi_slot *all = calloc(pointers->count + count, sizeof *all);
    if (!all)
        return hpi_fail_memory(cause);
    if (!is_sorted(slots, count))
        qsort(slots, count, sizeof *slots, compare_slots);
    size_t total = 0, old = 0;
    bool moves = false, replaces = false;
    for (const hpi_slot *slot = slots; slot < slots + count; slot++) {
        while (old < pointers->count && pointers->slots[old].offset < slot->offset)
            all[total++] = pointers->slots[old++];
        if (total && all[total - 1].offset == slot->offset)
            continue;
        const bool is_known = old < pointers->count && pointers->slots[old].offset == slot->offset;
        const bool differs = slot->given != (is_known ? pointers->slots[old++].given : slot->host);
        moves |= differs, replaces |= differs && is_known;
        all[total++] = *slot;
    }
    while (old < pointers->count)
        all[total++] = pointers->slots[old++];
    const hp_status status = moves && mirror->host ? upload_all_again(queue, mirror, cause) : HP_OK;
    free(status == HP_OK ? pointers->slots : all);
    HPI_TRY(status);
    pointers->slots = all, pointers->count = total;
    pointers->differ |= moves && mirror->host;
    hpi_mirror_epoch += replaces;
    return HP_OK;
}

hp_status hpi_pointers_ready(hp_queue *queue, hpi_mirror *mirror, const char *cause, unsigned flags)
{
    const hpi_pointers *pointers = &mirror->pointers;
    const bool minds =
        !(flags & HPI_KEEPS_POINTERS) && (pointers->differ || pointers->stored_with || (flags & HPI_WRITES));
    return minds ? forget(queue, mirror, cause) : compare_with_host(queue, mirror, cause);
}

hp_status hpi_pointers_stage(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer **out)
{
    hpi_pointers *pointers = &mirror->pointers;
    const size_t bytes = hpi_buffer_bytes(&mirror->whole), first = mirror->changed.begin - mirror->whole.region.begin;
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    *out = mirror->host;
    if (!pointers->differ)
        return HP_OK;
    if (!pointers->staged)
        HPI_TRY(hpi_buffer_create(cause, mirror->whole.device, &(hp_allocator){0}, bytes, &pinned, &pointers->staged));
    HPI_TRY(hpi_mirror_finish_copies(mirror));
    char *staged = pointers->staged->address;
    memcpy(staged + first, host_side(mirror) + first, mirror->changed.end - mirror->changed.begin);
    for (const hpi_slot *slot = pointers->slots; slot < pointers->slots + pointers->count; slot++)
        memcpy(staged + slot->offset, &slot->given, sizeof slot->given);
    if (queue->device->backend->expose)
        queue->device->backend->expose(mirror->whole.device->index, staged, bytes);
    *out = pointers->staged;
    return HP_OK;
}

void hpi_pointers_translate_back(hpi_mirror *mirror, bool is_sound)
{
    hpi_pointers *pointers = &mirror->pointers;
    const size_t first = mirror->changed.begin - mirror->whole.region.begin,
                 end = mirror->changed.end - mirror->whole.region.begin;
    bool has_changed = false;
    for (hpi_slot *slot = pointers->slots; slot != pointers->slots + pointers->count; slot++) {
        if (slot->offset < first || slot->offset >= end)
            continue;
        const uintptr_t given = word_at(mirror, slot->offset);
        if (given != slot->given && is_sound) {
            *slot = (hpi_slot){
                slot->offset, pointers->stored_with ? hpi_address_on_host(pointers->stored_with, given) : given, given};
            pointers->differ |= slot->host != given;
            has_changed = true;
        }
        if (given == slot->given)
            memcpy(host_side(mirror) + slot->offset, &slot->host, sizeof slot->host);
    }
    hpi_mirror_epoch += has_changed;
    if (is_sound) {
        hpi_address_map_release(pointers->stored_with);
        pointers->stored_with = NULL;
    }
}

void hpi_pointers_note_stored(hpi_mirror *mirror, hpi_address_map *map)
{
    pthread_mutex_lock(&mirror->lock);
    if (mirror->newer == HPI_DEVICE_SIDE) {
        hpi_address_map_release(mirror->pointers.stored_with);
        mirror->pointers.stored_with = hpi_address_map_hold(map);
    }
    pthread_mutex_unlock(&mirror->lock);
}

void hpi_pointers_free(hpi_pointers *pointers)
{
    hp_buffer_destroy(pointers->staged);
    hpi_address_map_release(pointers->stored_with);
    free(pointers->slots);
}
