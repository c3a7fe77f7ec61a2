#include "rows.h"

hp_status hpi_row_check(const char *call, const char *name, const hp_queue *queue, const hp_buffer *buffer, int kinds)
{
    HPI_TRY(hpi_queue_enter(call, queue, NULL));
    if (!buffer)
        return hpi_fail_null(call, name);
    HPI_TRY(hpi_buffer_check(call, buffer, queue->device));
    /* A launch would see this too, but only after the earlier ones of the call had run. */
    if (!hpi_queue_is_recording(queue) && hpi_history_is_mapped(&buffer->storage->history, &buffer->region))
        return hpi_fail(HP_ERROR_INVALID, "%s: the memory of %s is mapped; call hp_buffer_unmap() first", call, name);
    const hp_type type = buffer->type;
    if (!type.bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has no type; see hp_buffer_create_typed() and hp_buffer_view_typed()",
                        call, name);
    if (hpi_region_has_gaps(&buffer->region) || hpi_buffer_bytes(buffer) % type.bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has gaps between its rows, or ends within an element", call, name);
    if (kinds == HPI_ANY_ROW)
        return HP_OK;
    if (!(kinds >> type.hpi_kind & 1) || (type.bytes != 4 && type.bytes != 8 && !hpi_is_any_real(type)) ||
        (uintptr_t)buffer->address % type.bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s holds %s, and must hold aligned %s of 32 or 64 bits", call, name,
                        hpi_name_of_type(type).text,
                        kinds == HPI_SIGNED_ROW    ? "signed integers"
                        : kinds == HPI_INTEGER_ROW ? "integers"
                                                   : "reals, or integers");
    return HP_OK;
}
