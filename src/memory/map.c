/* Giving a buffer's contents to the host. */
#include "transfer.h"

#include <stdlib.h>

static hp_status move_copy(const char *call, hp_queue *queue, const hp_buffer *buffer, bool to_device)
{
    const hpi_patch inside = hpi_patch_of_buffer(buffer);
    hpi_patch outside = inside;
    outside.buffer = NULL;
    outside.address = buffer->mapped_copy;
    const hpi_transfer transfer = {call, .to = to_device ? inside : outside, .from = to_device ? outside : inside};
    const hp_status status = hpi_transfer_run(queue, &transfer, HP_NO_WAIT, NULL);
    const hp_status waited = hp_queue_wait(queue);
    return status != HP_OK ? status : waited;
}

static void end_map(hp_buffer *buffer)
{
    free(buffer->mapped_copy);
    buffer->mapped_copy = NULL;
    atomic_store(&buffer->mapped, 0);
}

static hp_status begin_map(const char *call, hp_queue *queue, hp_buffer *buffer, hp_access access)
{
    HPI_TRY(hpi_buffer_acquire(call, queue, buffer, access, false));
    HPI_TRY(hp_queue_wait(queue));
    if (!buffer->address || buffer->storage->memory.kind == HP_MEMORY_PINNED ||
        buffer->device->info.kind == HP_DEVICE_HOST)
        return HP_OK;
    buffer->mapped_copy =
        aligned_alloc(HPI_BUFFER_ALIGNMENT, hpi_align_up(hpi_buffer_bytes(buffer), HPI_BUFFER_ALIGNMENT));
    return buffer->mapped_copy ? move_copy(call, queue, buffer, false) : hpi_fail_memory(call);
}

hp_status hp_buffer_map(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out)
{
    HPI_TRY(hpi_buffer_begin_access(__func__, queue, buffer, access, out));
    int unmapped = 0;
    if (!atomic_compare_exchange_strong(&buffer->mapped, &unmapped, (int)access))
        return hpi_fail(HP_ERROR_INVALID, "%s: another thread has mapped the buffer", __func__);
    const hp_status status = begin_map(__func__, queue, buffer, access);
    if (status != HP_OK) {
        end_map(buffer);
        return status;
    }
    buffer->map.region = buffer->region;
    hpi_history_map(&buffer->storage->history, &buffer->map);
    *out = buffer->mapped_copy ? buffer->mapped_copy : buffer->address;
    if (buffer->storage->memory.kind == HP_MEMORY_PINNED)
        *out = hp_buffer_pointer(buffer);
    return HP_OK;
}

hp_status hp_buffer_unmap(hp_queue *queue, hp_buffer *buffer)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    if (!buffer)
        return hpi_fail_null(__func__, "the buffer");
    const int access = atomic_load(&buffer->mapped);
    if (!access)
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer is not mapped", __func__);
    if (buffer->device != queue->device)
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer is on %s, but the queue is on %s", __func__,
                        buffer->device->info.name, queue->device->info.name);
    if (hpi_queue_is_recording(queue))
        return hpi_fail_recording(__func__);
    hpi_history_unmap(&buffer->storage->history, &buffer->map);
    const bool changed = buffer->mapped_copy && (access & HP_ACCESS_WRITE);
    const hp_status status = changed ? move_copy(__func__, queue, buffer, true) : HP_OK;
    end_map(buffer);
    return status;
}
