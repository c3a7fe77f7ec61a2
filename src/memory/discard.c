/* Giving up a buffer's contents. */
#include "mirror.h"
#include "transfer.h"

static const char call[] = "hp_buffer_discard";

/* There a copy of memory that nothing has written is unwritten too, so a later read is reported. */
static hp_status unwrite(hp_queue *queue, const hp_buffer *buffer)
{
    hp_buffer *fresh;
    HPI_TRY(hpi_buffer_create(call, queue->device, &(hp_allocator){0}, hpi_buffer_bytes(buffer), NULL, &fresh));
    const hpi_patch to = hpi_patch_of_buffer(buffer), from = {fresh, fresh->address, to.layout};
    const hp_status status = hpi_transfer_run(queue, &(hpi_transfer){call, .to = to, .from = from}, HP_NO_WAIT, NULL);
    hp_buffer_destroy(fresh);
    return status;
}

static bool covers_changes(const hpi_mirror *mirror, const hp_buffer *buffer)
{
    return hpi_region_covers(&buffer->region, &mirror->changed) ||
           hpi_region_covers(&buffer->region, &mirror->whole.region);
}

static void forget_changes(const hp_buffer *buffer)
{
    hpi_mirror *mirror = buffer->storage->mirror;
    if (!mirror)
        return;
    pthread_mutex_lock(&mirror->lock);
    if (mirror->newer != HPI_NEITHER_SIDE && !mirror->pointers.count && covers_changes(mirror, buffer)) {
        if (!hpi_lifetime_ending(&mirror->lifetime, true))
            hpi_mirror_remember(mirror, &mirror->changed);
        hpi_mirror_set_newer(mirror, HPI_NEITHER_SIDE, &mirror->changed);
    }
    for (int i = 0; i < mirror->asked_count; i++) {
        hpi_asked *asked = &mirror->asked[i];
        if (asked->is_written && hpi_region_covers(&buffer->region, &asked->region) && !mirror->expected)
            asked->is_written = false;
    }
    pthread_mutex_unlock(&mirror->lock);
}

hp_status hpi_buffer_discard_now(hp_queue *queue, const hp_buffer *buffer)
{
    forget_changes(buffer);
    if (queue->device->info.kind == HP_DEVICE_CHECK && buffer->address) {
        HPI_TRY(unwrite(queue, buffer));
        forget_changes(buffer);
    }
    return HP_OK;
}
