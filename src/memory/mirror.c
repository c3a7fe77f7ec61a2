/* Keeping a buffer's two sides the same. The host side is a buffer too, so a copy between them is ordered like any.
 * Invariant: at most one side is newer, and only within one range of bytes. That range is copied to the other side
 * before it is used. */
#include "mirror.h"
#include "transfer.h"

/* What differs once `side` has changed `region`. A range of bytes would take in the gaps between a mirror's rows. */
static hpi_region changed_with(const hpi_mirror *mirror, hpi_side side, const hpi_region *region)
{
    const hpi_region *whole = &mirror->whole.region, *part = hpi_region_has_gaps(whole) ? whole : region;
    const hpi_region range = {.begin = part->begin, .end = part->end};
    return mirror->newer == side ? hpi_regions_hull(&mirror->changed, &range) : range;
}

static hp_status submit_copy(hp_queue *queue, const hpi_mirror *mirror, const hp_buffer *host_side, const char *cause,
                             const char *name, hp_event **event)
{
    const bool uploads = mirror->newer == HPI_HOST_SIDE;
    const size_t offset = mirror->changed.begin - mirror->whole.region.begin;
    hpi_patch device = hpi_patch_of_buffer(&mirror->whole);
    if (!hpi_region_has_gaps(&mirror->whole.region))
        device.layout = hpi_layout_of_bytes(mirror->changed.end - mirror->changed.begin);
    device.address += offset;
    const hpi_patch host = {host_side, host_side->address + offset, device.layout};
    char call[256];
    snprintf(call, sizeof call, "%s:%s%s%s", uploads ? "upload" : "download", cause, name ? ":" : "", name ? name : "");
    const hpi_transfer transfer = {call, uploads ? device : host, uploads ? host : device, .is_of_a_mirror = true};
    hpi_binding bindings[HPI_TRANSFER_BINDINGS];
    hpi_needs needs;
    hpi_turn turn;
    HPI_TRY(hpi_transfer_check(&transfer, bindings, &needs));
    bindings[0].flags |= HPI_OF_A_MIRROR;
    HPI_TRY(hpi_turn_begin(queue, &needs, HP_NO_WAIT, event, &turn));
    return hpi_turn_end(queue, &turn, hpi_transfer_submit(queue, &transfer, &needs));
}

hp_status hpi_mirror_finish_upload(hpi_mirror *mirror)
{
    if (mirror->uploaded)
        HPI_TRY(hpi_event_finish(mirror->uploaded));
    hp_event_destroy(mirror->uploaded);
    mirror->uploaded = NULL;
    return HP_OK;
}

/* The check device would put the copy off, perhaps until the array is gone. */
static hp_status upload(hp_queue *queue, hpi_mirror *mirror, const char *cause, const char *name)
{
    hp_event *uploaded;
    const hp_buffer *source;
    HPI_TRY(hpi_pointers_stage(queue, mirror, cause, &source));
    HPI_TRY(submit_copy(queue, mirror, source, cause, name, &uploaded));
    hp_event_destroy(mirror->uploaded);
    mirror->uploaded = uploaded;
    hpi_mirror_remember(mirror, &mirror->changed);
    hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
    return mirror->expected ? hpi_mirror_finish_upload(mirror) : HP_OK;
}

/* Poisons the host side where it is about to become stale. */
static hp_status poison_newly_stale(hpi_mirror *mirror, const hpi_region *changed, const char *cause, const char *name)
{
    const bool grows = mirror->newer == HPI_DEVICE_SIDE;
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
    if (mirror->newer == HPI_HOST_SIDE)
        HPI_TRY(upload(queue, mirror, cause, binding->name));
    if (!(binding->flags & HPI_WRITES))
        return HP_OK;
    const hpi_region changed = changed_with(mirror, HPI_DEVICE_SIDE, &binding->region);
    if (mirror->expected)
        HPI_TRY(poison_newly_stale(mirror, &changed, cause, binding->name));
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

/* It waits even after a failure, since a part of the copy may be on its way. A kernel's failure stops no copy. */
hp_status hpi_mirror_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, bool reports)
{
    uint64_t last;
    const hp_status submitted = submit_copy(queue, mirror, mirror->host, cause, NULL, NULL);
    if (submitted != HP_OK) {
        HPI_KEEPING_MESSAGE((void)hpi_timeline_drain(queue->timeline, &last));
        hpi_pointers_translate_back(mirror, false);
        return submitted;
    }
    const hp_status waited = reports ? hp_queue_wait(queue) : hpi_timeline_drain(queue->timeline, &last);
    hpi_pointers_translate_back(mirror, waited == HP_OK || waited == HP_ERROR_KERNEL);
    hpi_mirror_remember(mirror, &mirror->changed);
    if (reports && (waited == HP_OK || waited == HP_ERROR_KERNEL))
        hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
    return waited;
}

/* The turn counts as the host's use in the history, from which kept partitions learn of a write. */
static hp_status take_turn(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    const hpi_binding binding = hpi_buffer_binding(part, NULL, access | HPI_OF_A_MIRROR);
    const hpi_needs needs = {.name = call, .bindings = &binding, .binding_count = 1, .is_of_a_mirror = true};
    return hpi_turn_pass(queue, &needs, HP_NO_WAIT, NULL);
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
    if (mirror->newer == HPI_DEVICE_SIDE)
        HPI_TRY(hpi_mirror_download(queue, mirror, call, true));
    else if (hpi_any_failure_is_owed()) /* another thread may have made the copy, and heard of this one's failure */
        HPI_TRY(hp_queue_wait(queue));
    if (!(access & HP_ACCESS_WRITE) || !part->address)
        return HP_OK;
    HPI_TRY(hpi_mirror_finish_upload(mirror));
    const hpi_region changed = changed_with(mirror, HPI_HOST_SIDE, &part->region);
    hpi_mirror_set_newer(mirror, HPI_HOST_SIDE, &changed);
    const hp_device *device = queue->device;
    if (device->backend->expose && !mirror->is_programs)
        device->backend->expose(device->index, (void *)(changed.begin + hpi_mirror_shift(mirror)),
                                changed.end - changed.begin);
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

hp_status hp_buffer_use_on_host(hp_queue *queue, hp_buffer *mirror, hp_access access, void **out)
{
    void *unwanted;
    out = out ? out : &unwanted;
    HPI_TRY(hpi_buffer_begin_access(__func__, queue, mirror, access, out));
    hpi_mirror *state = mirror->storage->mirror;
    if (!state)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the buffer has no host side; make it with hp_buffer_create_mirror(), or map it", __func__);
    const hp_status status = hpi_mirror_use_on_host(__func__, queue, mirror, access);
    if (status == HP_OK && mirror->address)
        *out = (char *)state->host_region.begin + (mirror->address - state->whole.address);
    return status;
}
