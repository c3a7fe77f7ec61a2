/* Moving a box of bytes between any two places. */
#include "transfer.h"

#include <stdlib.h>

/* Two layouts of the same extents in as few axes as possible, which drivers run much faster. */
static void simplify(hpi_layout *a, hpi_layout *b)
{
    const hpi_layout old_a = *a, old_b = *b;
    int axes = 0;
    for (int d = 0; d < HP_MAX_RANK - 1; d++) {
        const size_t count = old_a.count[d];
        size_t *const last_a = axes ? &a->count[axes - 1] : &a->width, *const last_b =
                                                                           axes ? &b->count[axes - 1] : &b->width;
        if (count == 1 || (old_a.pitch[d] == *last_a * (axes ? a->pitch[axes - 1] : 1) &&
                           old_b.pitch[d] == *last_b * (axes ? b->pitch[axes - 1] : 1))) {
            *last_a = *last_b *= count;
            continue;
        }
        a->count[axes] = b->count[axes] = count;
        a->pitch[axes] = old_a.pitch[d];
        b->pitch[axes++] = old_b.pitch[d];
    }
    for (; axes < HP_MAX_RANK - 1; axes++) {
        a->count[axes] = b->count[axes] = 1;
        a->pitch[axes] = axes ? a->count[axes - 1] * a->pitch[axes - 1] : a->width;
        b->pitch[axes] = axes ? b->count[axes - 1] * b->pitch[axes - 1] : b->width;
    }
}

/* A backend copies three axes at a time. */
static hp_status copy_on(const hp_device *device, void *stream, const hpi_patch *to, const hpi_patch *from)
{
    hpi_layout a = to->layout, b = from->layout;
    simplify(&a, &b);
    for (size_t block = 0; block < a.count[2] * a.count[3] * a.count[4]; block++) {
        hpi_copy copy = {to->address,
                         from->address,
                         a.width,
                         a.count[0],
                         a.count[1],
                         {a.pitch[0], a.pitch[1]},
                         {b.pitch[0], b.pitch[1]}};
        for (size_t d = 2, rest = block; d < HP_MAX_RANK - 1; rest /= a.count[d++]) {
            copy.to = (char *)copy.to + rest % a.count[d] * a.pitch[d];
            copy.from = (const char *)copy.from + rest % a.count[d] * b.pitch[d];
        }
        HPI_TRY(device->backend->copy(device->index, stream, &copy));
    }
    return HP_OK;
}

static bool reaches(const hp_queue *queue, const hpi_patch *patch)
{
    const hp_device *device = patch->buffer ? patch->buffer->device : NULL;
    return !device || device->info.kind == HP_DEVICE_HOST || device->backend == queue->device->backend;
}

static hp_status copy_and_wait(const hp_device *device, const hpi_patch *to, const hpi_patch *from)
{
    const hpi_backend *backend = device->backend;
    void *stream;
    HPI_TRY(backend->stream_create(device->index, &stream));
    const hp_status copied = copy_on(device, stream, to, from);
    const hp_status waited = backend->stream_wait(device->index, stream);
    backend->stream_destroy(device->index, stream);
    return copied != HP_OK ? copied : waited;
}

static hp_status copy_through_host(hp_queue *queue, const hpi_transfer *transfer)
{
    const hpi_patch *to = &transfer->to, *from = &transfer->from;
    HPI_TRY(queue->device->backend->stream_wait(queue->device->index, queue->stream));
    hpi_patch staged = {.layout = to->layout};
    memset(staged.layout.pitch, 0, sizeof staged.layout.pitch);
    HPI_TRY(hpi_layout_resolve(transfer->call, &staged.layout));
    staged.address = malloc(hpi_layout_bytes(&staged.layout) + 1);
    if (!staged.address)
        return hpi_fail_memory(transfer->call);
    hp_status status = copy_and_wait(from->buffer->device, &staged, from);
    if (status == HP_OK)
        status = copy_and_wait(to->buffer->device, to, &staged);
    free(staged.address);
    return status;
}

/* Fills the first row, and then doubles what is filled along each axis in turn. */
static hp_status fill_box(hp_queue *queue, const hpi_transfer *transfer)
{
    const hp_device *device = queue->device;
    hpi_layout whole = transfer->to.layout, same = whole;
    simplify(&whole, &same);
    hpi_patch filled = {NULL, transfer->to.address, whole};
    HPI_TRY(device->backend->fill(device->index, queue->stream, filled.address, whole.width, transfer->pattern,
                                  transfer->pattern_bytes));
    for (int d = 0; d < HP_MAX_RANK - 1; d++)
        filled.layout.count[d] = 1;
    for (int d = 0; d < HP_MAX_RANK - 1; d++) {
        for (size_t done = 1; done < whole.count[d]; done *= 2) {
            filled.layout.count[d] = done < whole.count[d] - done ? done : whole.count[d] - done;
            const hpi_patch next = {NULL, filled.address + done * whole.pitch[d], filled.layout};
            HPI_TRY(copy_on(device, queue->stream, &next, &filled));
        }
        filled.layout.count[d] = whole.count[d];
    }
    return HP_OK;
}

static hp_status move_bytes(hp_queue *queue, const hpi_transfer *transfer)
{
    if (transfer->pattern)
        return fill_box(queue, transfer);
    if (!reaches(queue, &transfer->to) || !reaches(queue, &transfer->from))
        return copy_through_host(queue, transfer);
    return copy_on(queue->device, queue->stream, &transfer->to, &transfer->from);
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
    *out = (hpi_needs){.name = transfer->call,
                       .bindings = bindings,
                       .binding_count = HPI_TRANSFER_BINDINGS,
                       .is_of_a_mirror = transfer->is_of_a_mirror};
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
