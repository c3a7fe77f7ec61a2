/* Keeping a buffer's two sides the same.
 * Invariant: at most one side is newer, within one range of bytes, but for the boxes that the host has asked for. In
 * those its side is up to date, or newer. What is newer is copied to the other side before that is used. */
#include "mirror.h"
#include "transfer.h"

/* What differs once `side` has changed `region`. A range of bytes would take in the gaps between a mirror's rows. */
static hpi_region changed_with(const hpi_mirror *mirror, hpi_side side, const hpi_region *region)
{
    const hpi_region *whole = &mirror->whole.region, *part = hpi_region_has_gaps(whole) ? whole : region;
    const hpi_region range = {.begin = part->begin, .end = part->end};
    return mirror->newer == side ? hpi_regions_hull(&mirror->changed, &range) : range;
}

/* Poisons the host side where it is about to become stale. */
static hp_status poison_newly_stale(hpi_mirror *mirror, const hpi_region *changed, const char *cause, const char *name)
{
    const bool grows = mirror->newer == HPI_DEVICE_SIDE && !mirror->asked_count;
    const hpi_region ends[] = {{.begin = changed->begin, .end = grows ? mirror->changed.begin : changed->end},
                               {.begin = grows ? mirror->changed.end : changed->end, .end = changed->end}};
    for (int i = 0; i < 2; i++)
        if (ends[i].begin < ends[i].end)
            HPI_TRY(hpi_mirror_check_writes(mirror, &ends[i], cause, name));
    for (int i = 0; i < 2; i++)
        hpi_mirror_poison(mirror, &ends[i]);
    return HP_OK;
}

static void note_queue(hpi_mirror *mirror, const hp_queue *queue)
{
    mirror->timeline = queue->timeline;
    mirror->ticket = queue->timeline->opened_at + 1;
}

static void note_seen(hpi_mirror *mirror, uint64_t settled)
{
    mirror->seen_at = settled;
    if (!mirror->host)
        mirror->whole.storage->history.ready_at = settled;
}

/* A program may free an array once a wait has shown that the work is done, so that is when to look again. */
static hp_status look_for_array(const hp_queue *queue, hpi_mirror *mirror, const char *cause, const char *name)
{
    const uint64_t settled = queue->timeline->settled;
    if (mirror->seen_at == settled)
        return HP_OK;
    HPI_TRY(hpi_mirror_check_array(mirror, cause, name, mirror->expected || mirror->newer == HPI_HOST_SIDE));
    if (!mirror->expected && mirror->lifetime.place != HPI_IN_FRAME)
        note_seen(mirror, settled);
    return HP_OK;
}

static hp_status ready_device_side(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hpi_binding *binding)
{
    note_queue(mirror, queue);
    HPI_TRY(look_for_array(queue, mirror, cause, binding->name));
    if (!mirror->host)
        return HP_OK;
    HPI_TRY(hpi_mirror_check_writes(mirror, &binding->region, cause, binding->name));
    if (mirror->pointers.count)
        HPI_TRY(hpi_pointers_ready(queue, mirror, cause, binding->flags));
    if (mirror->newer == HPI_HOST_SIDE || mirror->asked_count)
        HPI_TRY(hpi_mirror_upload(queue, mirror, cause, binding->name, false));
    if (!(binding->flags & HPI_WRITES))
        return HP_OK;
    mirror->is_sent = false;
    const hpi_region changed = changed_with(mirror, HPI_DEVICE_SIDE, &binding->region);
    if (mirror->expected)
        HPI_TRY(poison_newly_stale(mirror, &changed, cause, binding->name));
    mirror->asked_count = 0;
    hpi_mirror_set_newer(mirror, HPI_DEVICE_SIDE, &changed);
    return HP_OK;
}

hp_status hpi_mirror_ready(hp_queue *queue, const char *cause, const hpi_binding *binding)
{
    hpi_mirror *mirror = binding->history->mirror;
    pthread_mutex_lock(&mirror->lock);
    const hp_status status = ready_device_side(queue, mirror, cause, binding);
    pthread_mutex_unlock(&mirror->lock);
    return status;
}

/* The turn counts as the host's use in the history, from which kept partitions learn of a write. */
static hp_status take_turn(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    const hpi_binding binding = hpi_buffer_binding(part, NULL, access | HPI_OF_A_MIRROR);
    const hpi_needs needs = {.name = call, .bindings = &binding, .binding_count = 1, .is_of_a_mirror = true};
    return hpi_turn_pass(queue, &needs, HP_NO_WAIT, NULL);
}

static bool is_whole(const hpi_mirror *mirror, const hp_buffer *part)
{
    return hpi_region_covers(&part->region, &mirror->whole.region);
}

/* Pointers are translated in a range, so a mirror that has them has no boxes. */
static hp_status may_keep_box(const char *call, hpi_mirror *mirror, bool *out)
{
    *out = false;
    return mirror->pointers.count || mirror->pointers.stored_with ? HP_OK : hpi_mirror_has_room(call, mirror, out);
}

static hp_status bring_to_host(const char *call, hp_queue *queue, const hp_buffer *part, bool is_box)
{
    hpi_mirror *mirror = part->storage->mirror;
    const bool was_arriving = mirror->is_arriving;
    if (was_arriving)
        HPI_TRY(hpi_mirror_finish_copies(mirror));
    mirror->is_arriving = false;
    if (mirror->newer == HPI_DEVICE_SIDE && (!is_box || hpi_region_covers(&part->region, &mirror->changed)))
        return hpi_mirror_download(queue, mirror, call, true);
    if (mirror->newer == HPI_DEVICE_SIDE && hpi_regions_overlap(&part->region, &mirror->changed) &&
        !hpi_mirror_find_asked(mirror, &part->region))
        return hpi_mirror_download_part(queue, mirror, call, part);
    /* Another thread may have made the copy, and heard of this one's failure. */
    return was_arriving || hpi_any_failure_is_owed() ? hp_queue_wait(queue) : HP_OK;
}

static hp_status ready_host_side(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    hpi_mirror *mirror = part->storage->mirror;
    note_queue(mirror, queue);
    note_seen(mirror, HPI_NO_TICKET);
    HPI_TRY(hpi_mirror_check_array(mirror, call, NULL, true));
    if (mirror->host)
        HPI_TRY(hpi_mirror_check_writes(mirror, &part->region, call, NULL));
    if (mirror->newer == HPI_DEVICE_SIDE)
        HPI_TRY(hpi_mirror_check_writes(mirror, &mirror->changed, call, NULL));
    HPI_TRY(take_turn(call, queue, part, access));
    if (!mirror->host)
        return hp_queue_wait(queue);
    const hpi_storage *host = mirror->host->storage;
    if (host->former)
        HPI_TRY(hpi_timeline_wait_for(host->former, host->former_ticket));
    const bool writes = (access & HP_ACCESS_WRITE) && part->address;
    bool is_box = false;
    if (!is_whole(mirror, part))
        HPI_TRY(may_keep_box(call, mirror, &is_box));
    HPI_TRY(bring_to_host(call, queue, part, is_box));
    if (writes)
        HPI_TRY(hpi_mirror_finish_copies(mirror));
    hpi_region written = part->region;
    if (is_box && part->address && (writes || mirror->newer == HPI_DEVICE_SIDE)) {
        hpi_mirror_note_asked(mirror, part, writes);
    } else if (writes) {
        written = changed_with(mirror, HPI_HOST_SIDE, &part->region);
        hpi_mirror_set_newer(mirror, HPI_HOST_SIDE, &written);
    }
    const hp_device *device = queue->device;
    if (writes && device->backend->expose && !mirror->is_programs)
        device->backend->expose(device->index, (void *)(written.begin + hpi_mirror_shift(mirror)),
                                written.end - written.begin);
    return HP_OK;
}

hp_status hpi_mirror_use_on_host(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    hpi_mirror *mirror = part->storage->mirror;
    HPI_TRY(hpi_run_held(part->storage->history.held_by));
    pthread_mutex_lock(&mirror->lock);
    const hp_status status = ready_host_side(call, queue, part, access);
    pthread_mutex_unlock(&mirror->lock);
    return status;
}

static hp_status check_request(const char *call, hp_queue *queue, hp_buffer *mirror, hp_access access, void **out)
{
    HPI_TRY(hpi_buffer_begin_access(call, queue, mirror, access, out));
    if (!mirror->storage->mirror)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the buffer has no host side; make it with hp_buffer_create_mirror(), or map it", call);
    return HP_OK;
}

hp_status hp_buffer_use_on_host(hp_queue *queue, hp_buffer *mirror, hp_access access, void **out)
{
    void *unwanted;
    out = out ? out : &unwanted;
    HPI_TRY(check_request(__func__, queue, mirror, access, out));
    const hpi_mirror *state = mirror->storage->mirror;
    const hp_status status = hpi_mirror_use_on_host(__func__, queue, mirror, access);
    if (status == HP_OK && mirror->address)
        *out = (char *)state->host_region.begin + (mirror->address - state->whole.address);
    return status;
}

/* The check device copies nothing yet, so that a read which does not ask still finds poison. */
static hp_status start_download(const char *call, hp_queue *queue, hpi_mirror *mirror, const hp_buffer *part)
{
    bool may;
    note_queue(mirror, queue);
    HPI_TRY(hpi_mirror_check_array(mirror, call, NULL, true));
    if (mirror->newer != HPI_DEVICE_SIDE || !hpi_regions_overlap(&part->region, &mirror->changed))
        return HP_OK;
    HPI_TRY(hpi_mirror_check_writes(mirror, &part->region, call, NULL));
    HPI_TRY(hpi_mirror_upload(queue, mirror, call, NULL, false));
    HPI_TRY(may_keep_box(call, mirror, &may));
    return may && !mirror->expected && !hpi_mirror_find_asked(mirror, &part->region)
               ? hpi_mirror_start_download(queue, mirror, call, part)
               : HP_OK;
}

hp_status hp_buffer_start_download(hp_queue *queue, hp_buffer *mirror)
{
    void *unwanted;
    HPI_TRY(check_request(__func__, queue, mirror, HP_ACCESS_READ, &unwanted));
    if (hpi_queue_is_recording(queue))
        return hpi_fail(HP_ERROR_INVALID, "%s: the queue is recording, and a download cannot be recorded", __func__);
    hpi_mirror *state = mirror->storage->mirror;
    pthread_mutex_lock(&state->lock);
    const hp_status status = start_download(__func__, queue, state, mirror);
    pthread_mutex_unlock(&state->lock);
    return status;
}
