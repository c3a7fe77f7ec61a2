/* Moving a box of bytes between any two places. */
#include "step.h"

#include <stdlib.h>

/* The same copy in as few dimensions as possible, which drivers run much faster. */
static hpi_copy simplest_copy(const hpi_span *to, const hpi_span *from)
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

static bool reaches(const hp_queue *queue, const hpi_span *span)
{
    const hp_device *device = span->buffer ? span->buffer->device : NULL;
    return !device || device->info.kind == HP_DEVICE_HOST || device->backend == queue->device->backend;
}

static hp_status copy_and_wait(const hp_device *device, const hpi_span *to, const hpi_span *from)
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

static hp_status copy_through_host(hp_queue *queue, const hpi_step *step)
{
    const hpi_span *to = &step->transfer.to, *from = &step->transfer.from;
    HPI_TRY(queue->device->backend->stream_wait(queue->device->index, queue->stream));
    const size_t slice = to->width * to->rows;
    const hpi_span staged = {NULL, malloc(slice * to->slices), to->width, to->rows, to->slices, {to->width, slice}};
    if (!staged.address)
        return hpi_fail_memory(step->call);
    hp_status status = copy_and_wait(from->buffer->device, &staged, from);
    if (status == HP_OK)
        status = copy_and_wait(to->buffer->device, to, &staged);
    free(staged.address);
    return status;
}

static hp_status copy_on_queue(hp_queue *queue, const hpi_span *to, const hpi_span *from)
{
    const hpi_copy copy = simplest_copy(to, from);
    return queue->device->backend->copy(queue->device->index, queue->stream, &copy);
}

/* Doubles `filled` until `*count`, which is its rows or its slices, `step` bytes apart, reaches `total`. */
static hp_status repeat(hp_queue *queue, hpi_span *filled, size_t *count, size_t total, size_t step)
{
    for (size_t done = 1; done < total; done *= 2) {
        *count = done < total - done ? done : total - done;
        hpi_span next = *filled;
        next.address += done * step;
        HPI_TRY(copy_on_queue(queue, &next, filled));
    }
    *count = total;
    return HP_OK;
}

static hp_status fill_box(hp_queue *queue, const hpi_transfer_step *job)
{
    const hp_device *device = queue->device;
    const hpi_copy box = simplest_copy(&job->to, &job->to);
    HPI_TRY(device->backend->fill(device->index, queue->stream, box.to, box.width, job->pattern, job->pattern_bytes));
    hpi_span filled = {NULL, box.to, box.width, 1, 1, box.to_pitch};
    HPI_TRY(repeat(queue, &filled, &filled.rows, box.rows, filled.pitch.row_bytes));
    return repeat(queue, &filled, &filled.slices, box.slices, filled.pitch.slice_bytes);
}

static hp_status run_transfer(hp_queue *queue, void *context)
{
    const hpi_step *step = context;
    const hpi_transfer_step *job = &step->transfer;
    if (job->pattern)
        return fill_box(queue, job);
    if (!reaches(queue, &job->to) || !reaches(queue, &job->from))
        return copy_through_host(queue, step);
    return copy_on_queue(queue, &job->to, &job->from);
}

static hpi_binding binding_of(const hpi_span *span, unsigned flags)
{
    return (hpi_binding){.kind = HPI_BINDING_BUFFER,
                         .flags = flags,
                         .region = hpi_span_region(span),
                         .history = span->buffer ? &span->buffer->storage->history : NULL};
}

hp_status hpi_transfer_prepare(const hpi_step *step, hpi_prepared *out)
{
    hpi_binding *bindings = out->bindings;
    bindings[0] = binding_of(&step->transfer.to, HPI_WRITES);
    bindings[1] = binding_of(&step->transfer.from, HPI_READS);
    if (hpi_regions_overlap(&bindings[0].region, &bindings[1].region))
        return hpi_fail(HP_ERROR_INVALID, "%s: the source and the destination overlap", step->call);
    out->work = (hpi_work){step->call,
                           bindings,
                           2,
                           0,
                           bindings[0].region.end ? run_transfer : NULL,
                           .context = (void *)step,
                           .kind = HPI_WORK_TRANSFER};
    return HP_OK;
}

hp_status hpi_transfer_submit(hp_queue *queue, const hpi_step *step, hp_wait_list wait, hp_event **event)
{
    hpi_prepared prepared;
    HPI_TRY(hpi_transfer_prepare(step, &prepared));
    return hpi_queue_submit(queue, &prepared.work, wait, event);
}
