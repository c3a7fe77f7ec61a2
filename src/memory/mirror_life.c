/* Making a mirror, and handing the program's array back when it is destroyed. */
#include "mirror.h"

#include <stdlib.h>

/* Comparing so few takes less time than starting a copy. */
enum { MOST_COMPARED_BYTES = 4096 };

static void destroy(hpi_mirror *mirror)
{
    hpi_mirror_unlist(mirror);
    hpi_pointers_free(&mirror->pointers);
    HPI_KEEPING_MESSAGE((void)hpi_mirror_finish_copies(mirror));
    hp_event_destroy(mirror->copied);
    hp_buffer_destroy(mirror->host);
    hpi_memory_release(mirror->whole.device, &mirror->locked);
    free(mirror->asked);
    pthread_mutex_destroy(&mirror->lock);
    free(mirror->expected);
    free(mirror->sent);
    free(mirror);
}

static hp_status add_host_side(const char *call, hp_queue *queue, hpi_mirror *mirror, void *array)
{
    const hp_buffer *whole = &mirror->whole;
    const size_t bytes = hpi_buffer_bytes(whole);
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    hp_device *const device = hp_buffer_device(whole);
    if (bytes && device->info.kind != HP_DEVICE_HOST)
        HPI_TRY(array ? hpi_buffer_over_host_array(call, device, array, bytes, &mirror->host)
                      : hpi_buffer_create_on(call, queue, bytes, &pinned, &mirror->host));
    const hpi_layout layout = hpi_patch_of_buffer(whole).layout;
    mirror->host_region = hpi_region_of_layout(mirror->host ? mirror->host->address : whole->address, &layout);
    if (mirror->host && device->info.kind == HP_DEVICE_CHECK && !(mirror->expected = malloc(bytes)))
        return hpi_fail_memory(call);
    if (array && mirror->host && bytes <= MOST_COMPARED_BYTES && !hpi_region_has_gaps(&whole->region) &&
        !(mirror->sent = malloc(bytes)))
        return hpi_fail_memory(call);
    const hpi_region all = {.begin = whole->region.begin, .end = whole->region.end};
    if (array && mirror->host)
        hpi_mirror_set_newer(mirror, HPI_HOST_SIDE, &all);
    else
        hpi_mirror_remember(mirror, &all);
    if (array && bytes)
        hpi_lifetime_begin(&mirror->lifetime, array, bytes);
    /* Two mirrors of one array would each miss the other's writes. */
    if (bytes && !hpi_mirror_list(mirror) && array)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the array overlaps that of another mirror; take a view of that one, or destroy it if its "
                        "own array has gone",
                        call);
    return HP_OK;
}

static hp_status make_mirror(const char *call, hp_queue *queue, hp_buffer *buffer, void *array)
{
    if (buffer->storage->memory.kind != HP_MEMORY_DEVICE)
        return hpi_fail(HP_ERROR_INVALID, "%s: a pinned buffer is on the host already, and needs no mirror", call);
    hpi_mirror *mirror = calloc(1, sizeof *mirror);
    if (!mirror)
        return hpi_fail_memory(call);
    pthread_mutex_init(&mirror->lock, NULL);
    memcpy(&mirror->whole, buffer, sizeof *buffer);
    mirror->first_handle = buffer;
    mirror->is_programs = array;
    mirror->seen_at = HPI_NO_TICKET;
    buffer->storage->history.ready_at = HPI_NO_TICKET;
    mirror->maker = mirror->timeline = queue->timeline;
    mirror->made_at = mirror->ticket = queue->timeline->opened_at + 1;
    const hp_status status = add_host_side(call, queue, mirror, array);
    if (status != HP_OK) {
        destroy(mirror);
        return status;
    }
    buffer->storage->mirror = mirror;
    buffer->storage->history.mirror = mirror->host || mirror->lifetime.place != HPI_LASTING ? mirror : NULL;
    return HP_OK;
}

hp_status hp_buffer_create_mirror(hp_queue *queue, hp_type type, hp_shape shape, void *array,
                                  const hp_buffer_options *options, hp_buffer **out)
{
    const hp_device *device = hp_queue_device(queue);
    const bool has_one_side = device && device->info.kind == HP_DEVICE_HOST;
    HPI_TRY(hpi_buffer_create_array(__func__, queue, type.bytes, shape, has_one_side ? array : NULL, options, out));
    (*out)->type = type;
    const hp_status status = make_mirror(__func__, queue, *out, array);
    if (status != HP_OK) {
        hp_buffer_destroy(*out);
        *out = NULL;
    }
    return status;
}

static const char destroying[] = "hp_buffer_destroy";

/* The program's queues may be gone. Nobody can be told of a failure, so it gets a second chance. */
static bool fetch_changes(hpi_mirror *mirror)
{
    const hp_queue_options options = {.size = sizeof options, .device = mirror->whole.device};
    bool fetched = false;
    for (int tries = 0; tries < 2 && !fetched; tries++) {
        hp_queue *queue;
        if (hp_queue_create(&options, &queue) != HP_OK)
            continue;
        fetched = hpi_mirror_download(queue, mirror, destroying, false) == HP_OK;
        hpi_history_forget_sources(queue->timeline, HPI_NO_TICKET); /* their failures are left where they are */
        hp_queue_destroy(queue);
    }
    return fetched;
}

/* Gives whether there was any. Where there are two sides, what is not stale is the host's own, or has had its status.
 */
static bool poison_spoilt(hpi_mirror *mirror)
{
    hpi_use spoilt[HPI_HISTORY_LENGTH];
    const int count = hpi_history_spoilt(&mirror->whole.storage->history, spoilt);
    const hpi_region *stale = mirror->host ? &mirror->changed : &mirror->whole.region;
    for (int i = 0; i < count; i++) {
        size_t bytes;
        for (uintptr_t at = 0; (bytes = hpi_regions_next_run(stale, &spoilt[i].region, &at)); at += bytes)
            hpi_mirror_poison(mirror, &(hpi_region){.begin = at, .end = at + bytes});
    }
    return count;
}

/* A side with poison stays stale, so that a view that asks for it gets the failure. */
static void update_array(hpi_mirror *mirror)
{
    if (!mirror->host)
        poison_spoilt(mirror);
    else if (mirror->newer != HPI_DEVICE_SIDE)
        return;
    else if (!fetch_changes(mirror))
        hpi_mirror_poison(mirror, &mirror->changed);
    else if (!poison_spoilt(mirror))
        hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
}

/* An array that was written unasked may be another's by now, so it too is left alone. */
static hp_status hand_array_back(hpi_mirror *mirror)
{
    (void)hpi_mirror_finish_copies(mirror);
    const bool was_refused = mirror->was_refused;
    const hp_status there = hpi_mirror_check_array(mirror, destroying, NULL, true);
    if (there != HP_OK)
        return !was_refused && (mirror->expected || mirror->newer == HPI_DEVICE_SIDE) ? there : HP_OK;
    HPI_TRY(hpi_mirror_check_writes(mirror, &mirror->whole.region, destroying, NULL));
    update_array(mirror);
    return HP_OK;
}

/* After the first time, the array is touched again only if a view has written since. A mistake is told by the next
 * wait, and stays as the thread's message in case there is none. */
static void hand_back_and_report(hpi_mirror *mirror)
{
    const uint64_t stamp = mirror->whole.storage->history.writes + 1;
    if (!mirror->is_programs || !mirror->is_listed || mirror->handed_back == stamp)
        return;
    mirror->handed_back = stamp;
    char before[HPI_MESSAGE_BYTES];
    snprintf(before, sizeof before, "%s", hp_last_error());
    if (hand_array_back(mirror) == HP_OK)
        hpi_set_message("%s", before);
    else
        hpi_queue_hold_message(mirror->timeline, mirror->ticket);
}

void hpi_mirror_let_go(hpi_mirror *mirror, const hp_buffer *handle)
{
    pthread_mutex_lock(&mirror->lock);
    if (handle == mirror->first_handle) {
        mirror->first_handle = NULL;
        hand_back_and_report(mirror);
    }
    pthread_mutex_unlock(&mirror->lock);
}

void hpi_mirror_end(hpi_mirror *mirror)
{
    pthread_mutex_lock(&mirror->lock);
    hand_back_and_report(mirror);
    pthread_mutex_unlock(&mirror->lock);
    mirror->whole.storage->mirror = mirror->whole.storage->history.mirror = NULL;
    destroy(mirror);
}
