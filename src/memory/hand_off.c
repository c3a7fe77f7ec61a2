/* Giving a buffer's pointer to another library. */
#include "transfer.h"

_Static_assert((int)HP_ACCESS_READ == HPI_READS && (int)HP_ACCESS_WRITE == HPI_WRITES, "accesses serve as flags");

hp_status hpi_buffer_acquire(const char *call, hp_queue *queue, const hp_buffer *buffer, hp_access access, bool lends)
{
    const hpi_binding binding = hpi_buffer_binding(buffer, NULL, access);
    const hpi_needs needs = {.name = call, .bindings = &binding, .binding_count = 1, .lends = lends};
    return hpi_turn_pass(queue, &needs, HP_NO_WAIT, NULL);
}

hp_status hpi_buffer_begin_access(const char *call, const hp_queue *queue, const hp_buffer *buffer, hp_access access,
                                  void **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    HPI_TRY(hpi_queue_enter(call, queue, NULL));
    HPI_TRY(hpi_buffer_check(call, buffer, queue->device));
    HPI_TRY(hpi_access_check(call, access));
    HPI_TRY(hpi_run_held(queue->timeline));
    HPI_TRY(hpi_run_held(buffer->storage->history.held_by));
    buffer->storage->was_shown = true;
    return HP_OK;
}

static hp_status hand_off(const char *call, hp_queue *queue, hp_buffer *buffer, hp_access access, bool blocks,
                          void **out)
{
    HPI_TRY(hpi_buffer_begin_access(call, queue, buffer, access, out));
    const hp_device *device = buffer->device;
    /* Only a GPU has a stream on which the caller's work could take its turn. */
    const bool lends = !blocks && hpi_device_is_gpu(device);
    HPI_TRY(hpi_buffer_acquire(call, queue, buffer, access, lends));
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
