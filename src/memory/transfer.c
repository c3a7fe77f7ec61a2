/* Moving a box of bytes between any two places. */
#include "transfer.h"

#include <stdlib.h>

/* The same copy in as few dimensions as possible, which drivers run much faster. */
static hpi_copy simplest_copy(const hpi_patch *to, const hpi_patch *from)
{
    hpi_copy copy = {to->address, from->address, to->width, to->rows, to->slices, to->pitch, from->pitch};
    hp_pitch *a = &copy.to_pitch, *b = &copy.from_pitch;
    if (copy.rows == 1 || (copy.width == a->row_bytes && copy.width == b->row_bytes)) {
        copy.width *= copy.rows;
        copy.rows = copy.slices;
        copy.slices = 1;
        a->row_bytes = a->slice_bytes;
        b->row_bytes = b->slice_bytes;
    } else if (copy.rows * a->row_bytes == a->slice_bytes && copy.rows * b->row_bytes == b->slice_bytes) {
        copy.rows *= copy.slices;
        copy.slices = 1;
    }
    if (copy.slices > 1)
        return copy;
    if (copy.rows == 1 || (copy.width == a->row_bytes && copy.width == b->row_bytes)) {
        copy.width *= copy.rows;
        copy.rows = 1;
        a->row_bytes = b->row_bytes = copy.width;
    }
    a->slice_bytes = a->row_bytes * copy.rows;
    b->slice_bytes = b->row_bytes * copy.rows;
    return copy;
}

static bool reaches(const hp_queue *queue, const hpi_patch *patch)
{
    const hp_device *device = patch->buffer ? patch->buffer->device : NULL;
    return !device || device->info.kind == HP_DEVICE_HOST || device->backend == queue->device->backend;
}

static hp_status copy_and_wait(const hp_device *device, const hpi_patch *to, const hpi_patch *from)
{
    const hpi_backend *backend = device->backend;
    const hpi_copy copy = simplest_copy(to, from);
    void *stream;
    HPI_TRY(backend->stream_create(device->index, &stream));
    const hp_status copied = backend->copy(device->index, stream, &copy);
    const hp_status waited = backend->stream_wait(device->index, stream);
    backend->stream_destroy(device->index, stream);
    return copied != HP_OK ? copied : waited;
}

static hp_status copy_through_host(hp_queue *queue, const hpi_transfer *transfer)
{
    const hpi_patch *to = &transfer->to, *from = &transfer->from;
    HPI_TRY(queue->device->backend->stream_wait(queue->device->index, queue->stream));
    const size_t slice = to->width * to->rows;
    const hpi_patch staged = {NULL, malloc(slice * to->slices), to->width, to->rows, to->slices, {to->width, slice}};
    if (!staged.address)
        return hpi_fail_memory(transfer->call);
    hp_status status = copy_and_wait(from->buffer->device, &staged, from);
    if (status == HP_OK)
        status = copy_and_wait(to->buffer->device, to, &staged);
    free(staged.address);
    return status;
}

static hp_status copy_on_queue(hp_queue *queue, const hpi_patch *to, const hpi_patch *from)
{
    const hpi_copy copy = simplest_copy(to, from);
    return queue->device->backend->copy(queue->device->index, queue->stream, &copy);
}

/* Doubles `filled` until `*count`, which is its rows or its slices, `pitch` bytes apart, reaches `total`. */
static hp_status repeat(hp_queue *queue, hpi_patch *filled, size_t *count, size_t total, size_t pitch)
{
    for (size_t done = 1; done < total; done *= 2) {
        *count = done < total - done ? done : total - done;
        hpi_patch next = *filled;
        next.address += done * pitch;
        HPI_TRY(copy_on_queue(queue, &next, filled));
    }
    *count = total;
    return HP_OK;
}

static hp_status fill_box(hp_queue *queue, const hpi_transfer *transfer)
{
    const hp_device *device = queue->device;
    const hpi_copy box = simplest_copy(&transfer->to, &transfer->to);
    HPI_TRY(device->backend->fill(device->index, queue->stream, box.to, box.width, transfer->pattern,
                                  transfer->pattern_bytes));
    hpi_patch filled = {NULL, box.to, box.width, 1, 1, box.to_pitch};
    HPI_TRY(repeat(queue, &filled, &filled.rows, box.rows, filled.pitch.row_bytes));
    return repeat(queue, &filled, &filled.slices, box.slices, filled.pitch.slice_bytes);
}

static hp_status move_bytes(hp_queue *queue, const hpi_transfer *transfer)
{
    if (transfer->pattern)
        return fill_box(queue, transfer);
    if (!reaches(queue, &transfer->to) || !reaches(queue, &transfer->from))
        return copy_through_host(queue, transfer);
    return copy_on_queue(queue, &transfer->to, &transfer->from);
}

static hpi_binding binding_of(const hpi_patch *patch, unsigned flags)
{
    return (hpi_binding){.kind = HPI_BINDING_BUFFER,
                         .flags = flags,
                         .region = hpi_patch_region(patch),
                         .history = patch->buffer ? &patch->buffer->storage->history : NULL};
}

hp_status hpi_transfer_check(const hpi_transfer *transfer, hpi_binding bindings[HPI_TRANSFER_BINDINGS], hpi_needs *out)
{
    bindings[0] = binding_of(&transfer->to, HPI_WRITES);
    bindings[1] = binding_of(&transfer->from, HPI_READS);
    if (hpi_regions_overlap(&bindings[0].region, &bindings[1].region))
        return hpi_fail(HP_ERROR_INVALID, "%s: the source and the destination overlap", transfer->call);
    *out = (hpi_needs){.name = transfer->call, .bindings = bindings, .binding_count = HPI_TRANSFER_BINDINGS};
    return HP_OK;
}

hp_status hpi_transfer_submit(hp_queue *queue, const hpi_transfer *transfer, const hpi_needs *needs)
{
    if (!needs->bindings[0].region.end)
        return HP_OK;
    void *begun = hpi_observe_begin(queue, transfer->call, true);
    const hp_status status = move_bytes(queue, transfer);
    const hpi_deed deed = {transfer->call, needs->bindings, needs->binding_count, NULL};
    hpi_observe_end(queue, begun, status == HP_OK ? &deed : NULL);
    return status;
}

hp_status hpi_transfer_run(hp_queue *queue, const hpi_transfer *transfer, hp_wait_list wait, hp_event **event)
{
    hpi_binding bindings[HPI_TRANSFER_BINDINGS];
    hpi_needs needs;
    hpi_turn turn;
    HPI_TRY(hpi_transfer_check(transfer, bindings, &needs));
    HPI_TRY(hpi_turn_begin(queue, &needs, wait, event, &turn));
    return hpi_turn_end(queue, &turn, hpi_transfer_submit(queue, transfer, &needs));
}
