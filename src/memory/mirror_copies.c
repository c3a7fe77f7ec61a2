/* The copies between a mirror's sides. The host side is a buffer too, so they are ordered like any. */
#include "mirror.h"
#include "transfer.h"

#include <stdlib.h>

/* Locking an array takes about as long as two copies of it. A small copy counts as a share of one. */
enum { LEAST_LOCKED_BYTES = 1 << 20, COPIES_BEFORE_LOCKING = 2, LEAST_SHARE = 16 };

static atomic_bool has_locked_any;

/* If that is refused, the copies are only slower. */
static void lock_array(hpi_mirror *mirror, size_t moved_bytes)
{
    const hp_device *device = mirror->whole.device;
    const size_t bytes = hpi_buffer_bytes(&mirror->whole);
    if (!mirror->is_programs || mirror->expected || mirror->moved_bytes == SIZE_MAX || bytes < LEAST_LOCKED_BYTES ||
        hpi_region_has_gaps(&mirror->whole.region))
        return;
    mirror->moved_bytes += moved_bytes > bytes / LEAST_SHARE ? moved_bytes : bytes / LEAST_SHARE;
    if (mirror->moved_bytes <= COPIES_BEFORE_LOCKING * bytes)
        return;
    mirror->moved_bytes = SIZE_MAX;
    has_locked_any = true;
    HPI_KEEPING_MESSAGE(
        (void)hpi_memory_borrow("", device, HP_MEMORY_PINNED, mirror->host->address, bytes, 0, &mirror->locked));
}

hp_status hpi_mirrors_unlock(hpi_region region)
{
    hp_status status = HP_OK;
    region = (hpi_region){.begin = region.begin, .end = region.end};
    hpi_mirror *mirror;
    for (; has_locked_any && status == HP_OK && region.begin < region.end && (mirror = hpi_mirror_meeting(region));
         region.begin = mirror->host_region.end) {
        pthread_mutex_lock(&mirror->lock);
        if (mirror->locked.address && (status = hpi_mirror_finish_copies(mirror)) == HP_OK)
            hpi_memory_release(mirror->whole.device, &mirror->locked);
        pthread_mutex_unlock(&mirror->lock);
    }
    return status;
}

/* ---- Boxes that the host has asked for ---- */

hpi_asked *hpi_mirror_find_asked(const hpi_mirror *mirror, const hpi_region *region)
{
    for (int i = mirror->asked_count - 1; i >= 0; i--)
        if (hpi_region_covers(&mirror->asked[i].region, region))
            return &mirror->asked[i];
    return NULL;
}

hp_status hpi_mirror_has_room(const char *call, hpi_mirror *mirror, bool *out)
{
    *out = mirror->asked_count < HPI_MOST_ASKED;
    if (!mirror->asked)
        mirror->asked = malloc(HPI_MOST_ASKED * sizeof *mirror->asked);
    return mirror->asked ? HP_OK : hpi_fail_memory(call);
}

static hpi_patch box_of(const hpi_mirror *mirror, const hp_buffer *part)
{
    hpi_patch box = hpi_patch_of_buffer(part);
    box.buffer = &mirror->whole;
    return box;
}

void hpi_mirror_note_asked(hpi_mirror *mirror, const hp_buffer *part, bool is_written)
{
    hpi_asked *known = hpi_mirror_find_asked(mirror, &part->region);
    if (known && (known->is_written || !is_written || hpi_region_covers(&part->region, &known->region)))
        known->is_written |= is_written;
    else
        mirror->asked[mirror->asked_count++] = (hpi_asked){box_of(mirror, part), part->region, is_written};
}

/* ---- Copies ---- */

static hpi_patch changed_patch(const hpi_mirror *mirror)
{
    hpi_patch device = hpi_patch_of_buffer(&mirror->whole);
    if (!hpi_region_has_gaps(&mirror->whole.region))
        device.layout = hpi_layout_of_bytes(mirror->changed.end - mirror->changed.begin);
    device.address += mirror->changed.begin - mirror->whole.region.begin;
    return device;
}

/* It is an upload from `source`, unless that is NULL. */
static hp_status submit_copy(hp_queue *queue, hpi_mirror *mirror, hpi_patch device, const hp_buffer *source,
                             const char *cause, const char *name, bool is_waited_for)
{
    const hp_buffer *host_side = source ? source : mirror->host;
    const hpi_patch host = {host_side, host_side->address + (device.address - mirror->whole.address), device.layout};
    char call[256];
    snprintf(call, sizeof call, "%s:%s%s%s", source ? "upload" : "download", cause, name ? ":" : "", name ? name : "");
    const hpi_transfer transfer = {call, source ? device : host, source ? host : device, .is_of_a_mirror = true};
    hpi_binding bindings[HPI_TRANSFER_BINDINGS];
    hpi_needs needs;
    hpi_turn turn;
    hp_event *copied = NULL;
    size_t bytes = device.layout.width;
    for (int d = 0; d < HP_MAX_RANK - 1; d++)
        bytes *= device.layout.count[d];
    lock_array(mirror, source || is_waited_for ? bytes : SIZE_MAX / 2);
    HPI_TRY(hpi_transfer_check(&transfer, bindings, &needs));
    bindings[0].flags |= HPI_OF_A_MIRROR;
    /* One event then covers all. */
    const hp_wait_list earlier = hp_after_array(&mirror->copied, mirror->copied && !is_waited_for);
    HPI_TRY(hpi_turn_begin(queue, &needs, earlier, is_waited_for ? NULL : &copied, &turn));
    HPI_TRY(hpi_turn_end(queue, &turn, hpi_transfer_submit(queue, &transfer, &needs)));
    if (copied) {
        hp_event_destroy(mirror->copied);
        mirror->copied = copied;
    }
    return HP_OK;
}

hp_status hpi_mirror_finish_copies(hpi_mirror *mirror)
{
    if (mirror->copied)
        HPI_TRY(hpi_event_finish(mirror->copied));
    hp_event_destroy(mirror->copied);
    mirror->copied = NULL;
    return HP_OK;
}

static hp_status upload_range(hp_queue *queue, hpi_mirror *mirror, const char *cause, const char *name)
{
    const hp_buffer *source;
    const size_t bytes = hpi_buffer_bytes(&mirror->whole);
    if (!mirror->is_sent || memcmp(mirror->sent, mirror->host->address, bytes) != 0) {
        mirror->is_sent = false;
        HPI_TRY(hpi_pointers_stage(queue, mirror, cause, &source));
        HPI_TRY(submit_copy(queue, mirror, changed_patch(mirror), source, cause, name, false));
        if (mirror->sent && mirror->changed.end - mirror->changed.begin == bytes)
            mirror->is_sent = memcpy(mirror->sent, mirror->host->address, bytes);
    }
    hpi_mirror_remember(mirror, &mirror->changed);
    hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
    return HP_OK;
}

/* The check device would put the copies off, perhaps until the array is gone. */
hp_status hpi_mirror_upload(hp_queue *queue, hpi_mirror *mirror, const char *cause, const char *name, bool goes_on)
{
    for (int i = 0; i < mirror->asked_count; i++) {
        hpi_asked *asked = &mirror->asked[i];
        if (asked->is_written &&
            !(mirror->newer == HPI_HOST_SIDE && hpi_region_covers(&mirror->changed, &asked->region))) {
            mirror->is_sent = false;
            HPI_TRY(submit_copy(queue, mirror, asked->box, mirror->host, cause, name, false));
        }
    }
    if (mirror->newer == HPI_HOST_SIDE)
        HPI_TRY(upload_range(queue, mirror, cause, name));
    for (int i = 0; i < mirror->asked_count; i++) {
        if (mirror->asked[i].is_written)
            hpi_mirror_remember(mirror, &mirror->asked[i].region);
        mirror->asked[i].is_written &= goes_on;
    }
    return mirror->expected ? hpi_mirror_finish_copies(mirror) : HP_OK;
}

/* What the host has written there goes up first, and so comes back as it was. This waits even after a failure, since a
 * part of the copy may be on its way. A kernel's failure stops no copy. */
static hp_status fetch(hp_queue *queue, hpi_mirror *mirror, const char *cause, hpi_patch box, bool reports,
                       bool *has_arrived)
{
    const hpi_region region = hpi_patch_region(&box);
    uint64_t last;
    bool meets_writes = false;
    for (int i = 0; i < mirror->asked_count; i++)
        meets_writes |= mirror->asked[i].is_written && hpi_regions_overlap(&mirror->asked[i].region, &region);
    hp_status status = meets_writes ? hpi_mirror_upload(queue, mirror, cause, NULL, true) : HP_OK;
    if (status == HP_OK && !hpi_mirror_find_asked(mirror, &region))
        status = submit_copy(queue, mirror, box, NULL, cause, NULL, true);
    else if (status == HP_OK)
        status = hpi_mirror_finish_copies(mirror);
    *has_arrived = false;
    if (status != HP_OK) {
        HPI_KEEPING_MESSAGE((void)hpi_timeline_drain(queue->timeline, &last));
        return status;
    }
    status = reports ? hp_queue_wait(queue) : hpi_timeline_drain(queue->timeline, &last);
    *has_arrived = status == HP_OK || status == HP_ERROR_KERNEL;
    return status;
}

hp_status hpi_mirror_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, bool reports)
{
    bool has_arrived;
    const hp_status status = fetch(queue, mirror, cause, changed_patch(mirror), reports, &has_arrived);
    hpi_pointers_translate_back(mirror, has_arrived);
    hpi_mirror_remember(mirror, &mirror->changed);
    if (reports && has_arrived)
        hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
    return status;
}

hp_status hpi_mirror_download_part(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer *part)
{
    bool has_arrived;
    const hp_status status = fetch(queue, mirror, cause, box_of(mirror, part), true, &has_arrived);
    hpi_mirror_remember(mirror, &part->region);
    return status;
}

hp_status hpi_mirror_start_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hp_buffer *part)
{
    HPI_TRY(submit_copy(queue, mirror, box_of(mirror, part), NULL, cause, NULL, false));
    hpi_mirror_note_asked(mirror, part, false);
    mirror->is_arriving = true;
    return HP_OK;
}
