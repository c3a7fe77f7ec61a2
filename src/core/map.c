/* Giving a buffer's contents to the host, or its pointer to another library. */
#include "step.h"

#include <stdlib.h>

_Static_assert((int)HP_ACCESS_READ == HPI_READS && (int)HP_ACCESS_WRITE == HPI_WRITES, "accesses serve as flags");

/* Puts the queue after other queues' work that conflicts with `access`. */
static hp_status acquire(const char *call, hp_queue *queue, const hp_buffer *buffer, hp_access access, bool lends)
{
    const hpi_binding binding = hpi_buffer_binding(buffer, NULL, access);
    const hpi_work work = {.name = call, .bindings = &binding, .binding_count = 1, .lends = lends};
    return hpi_queue_submit(queue, &work, HP_NO_WAIT, NULL);
}

static hp_status begin_access(const char *call, const hp_queue *queue, const hp_buffer *buffer, hp_access access,
                              void **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    HPI_TRY(hpi_queue_enter(call, queue, NULL));
    HPI_TRY(hpi_buffer_check(call, buffer, queue->device));
    return hpi_access_check(call, access);
}

static hp_status hand_off(const char *call, hp_queue *queue, hp_buffer *buffer, hp_access access, bool blocks,
                          void **out)
{
    HPI_TRY(begin_access(call, queue, buffer, access, out));
    const hp_device *device = buffer->device;
    /* Only a GPU has a stream on which the caller's work could take its turn. */
    const bool lends = !blocks && hpi_device_is_gpu(device);
    HPI_TRY(acquire(call, queue, buffer, access, lends));
    if (!lends)
        HPI_TRY(hp_queue_wait(queue));
    if (buffer->address && (access & HP_ACCESS_WRITE) && device->backend->expose)
        device->backend->expose(device->index, buffer->address, hpi_buffer_bytes(buffer));
    if (access & HP_ACCESS_WRITE)
        buffer->storage->pointer_given = true;
    *out = buffer->address;
    return HP_OK;
}

hp_status hp_buffer_hand_off(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out)
{
    return hand_off(__func__, queue, buffer, access, true, out);
}

hp_status hp_buffer_hand_off_async(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out)
{
    return hand_off(__func__, queue, buffer, access, false, out);
}

static hp_status move_copy(const char *call, hp_queue *queue, const hp_buffer *buffer, bool to_device)
{
    const hpi_span inside = hpi_span_of_buffer(buffer);
    hpi_span outside = inside;
    outside.buffer = NULL;
    outside.address = buffer->mapped_copy;
    const hpi_step step = {call,
                           .transfer = {.to = to_device ? inside : outside, .from = to_device ? outside : inside}};
    const hp_status status = hpi_transfer_submit(queue, &step, HP_NO_WAIT, NULL);
    const hp_status waited = hp_queue_wait(queue);
    return status != HP_OK ? status : waited;
}

static void end_mapping(hp_buffer *buffer)
{
    free(buffer->mapped_copy);
    buffer->mapped_copy = NULL;
    atomic_store(&buffer->mapped, 0);
}

static hp_status begin_mapping(const char *call, hp_queue *queue, hp_buffer *buffer, hp_access access)
{
    HPI_TRY(acquire(call, queue, buffer, access, false));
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
    HPI_TRY(begin_access(__func__, queue, buffer, access, out));
    int unmapped = 0;
    if (!atomic_compare_exchange_strong(&buffer->mapped, &unmapped, (int)access))
        return hpi_fail(HP_ERROR_INVALID, "%s: another thread has mapped the buffer", __func__);
    const hp_status status = begin_mapping(__func__, queue, buffer, access);
    if (status != HP_OK) {
        end_mapping(buffer);
        return status;
    }
    buffer->mapping.region = buffer->region;
    hpi_history_map(&buffer->storage->history, &buffer->mapping);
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
    hpi_history_unmap(&buffer->storage->history, &buffer->mapping);
    const bool changed = buffer->mapped_copy && (access & HP_ACCESS_WRITE);
    const hp_status status = changed ? move_copy(__func__, queue, buffer, true) : HP_OK;
    end_mapping(buffer);
    return status;
}
