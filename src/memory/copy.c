/* The calls that write, read, copy and fill buffers. */
#include "agreement.h"
#include "mirror.h"
#include "transfer.h"

/* What the blocking and asynchronous forms of every call have in common. */
typedef struct request {
    const char *call;
    hp_queue *queue;
    bool blocks;
    hp_wait_list wait;
    hp_event **event;
} request;

#define BLOCKING (&(const request){__func__, queue, true, HP_NO_WAIT, NULL})
#define ASYNCHRONOUS (&(const request){__func__, queue, false, wait, event})

/* A part of a buffer: `box` or, if that is NULL, a byte range. */
typedef struct part {
    const hp_buffer *buffer;
    const hp_box *box;
    size_t offset, bytes;
} part;

static hp_status resolve(const request *r, part where, bool on_any_device, hpi_patch *out)
{
    HPI_TRY(hpi_queue_enter(r->call, r->queue, r->event));
    HPI_TRY(hpi_buffer_check(r->call, where.buffer, on_any_device ? NULL : r->queue->device));
    HPI_TRY(where.box ? hpi_patch_of_box(r->call, where.buffer, *where.box, out)
                      : hpi_patch_of_bytes(r->call, where.buffer, where.offset, where.bytes, out));
    return hpi_check_whole_elements(r->call, out);
}

static hp_status perform(const request *r, hpi_transfer transfer)
{
    transfer.call = r->call;
    if (!r->blocks && hpi_queue_is_recording(r->queue))
        return hpi_hooks.record_transfer(r->queue, &transfer, r->wait, r->event);
    bool is_held = false;
    if (!r->blocks && hpi_queue_is_batching(r->queue) && !r->wait.count && !r->event)
        HPI_TRY(hpi_hooks.hold_transfer(r->queue, &transfer, &is_held));
    if (is_held)
        return HP_OK;
    const hp_status submitted = hpi_transfer_run(r->queue, &transfer, r->wait, r->event);
    /* A blocking call waits even after a failure, since a part of its work may be using the caller's memory. */
    uint64_t last;
    if (r->blocks && submitted == HP_ERROR_DEVICE)
        (void)hpi_timeline_drain(r->queue->timeline, &last);
    return r->blocks && submitted == HP_OK ? hp_queue_wait(r->queue) : submitted;
}

static hp_status exchange(const request *r, hp_access access, part where, const void *host, hp_pitch pitch)
{
    hpi_patch inside;
    HPI_TRY(resolve(r, where, false, &inside));
    hpi_patch outside = {NULL, (char *)host, inside.layout};
    for (int d = 0; d < HP_MAX_RANK - 1; d++)
        outside.layout.pitch[d] = d == 0 ? pitch.row_bytes : d == 1 ? pitch.slice_bytes : 0;
    HPI_TRY(hpi_layout_resolve(r->call, &outside.layout));
    HPI_TRY(hpi_check_host_pitch(r->call, inside.buffer, &outside.layout));
    if (!host && hpi_layout_bytes(&outside.layout))
        return hpi_fail_null(r->call, "the host pointer");
    const hpi_mirror *mirror = inside.buffer->storage->mirror;
    const hpi_region given = hpi_patch_region(&outside);
    if (mirror && hpi_regions_overlap(&mirror->host_region, &given))
        return hpi_fail(HP_ERROR_INVALID, "%s: the host memory is the mirror's own; call hp_buffer_use_on_host()",
                        r->call);
    HPI_TRY(hpi_mirrors_unlock(given));
    const bool writes = access == HP_ACCESS_WRITE;
    return perform(r, (hpi_transfer){.to = writes ? inside : outside, .from = writes ? outside : inside});
}

static hp_status copy(const request *r, part destination, part source)
{
    hpi_patch to, from;
    HPI_TRY(resolve(r, destination, true, &to));
    HPI_TRY(resolve(r, source, true, &from));
    const hpi_layout *a = &from.layout, *b = &to.layout;
    if (a->width != b->width || a->count[0] != b->count[0] || a->count[1] != b->count[1])
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the source is %zu slices of %zu rows of %zu bytes, but the destination %zu of %zu of %zu",
                        r->call, a->count[1], a->count[0], a->width, b->count[1], b->count[0], b->width);
    for (int d = 2; d < HP_MAX_RANK - 1; d++)
        if (a->count[d] != b->count[d])
            return hpi_fail(HP_ERROR_INVALID, "%s: along axis %d the source has %zu elements, but the destination %zu",
                            r->call, d + 1, a->count[d], b->count[d]);
    HPI_TRY(hpi_check_copy(r->call, &to, &from, source.box));
    return perform(r, (hpi_transfer){.to = to, .from = from});
}

static hp_status fill(const request *r, part where, const void *pattern, size_t pattern_bytes)
{
    hpi_patch to;
    HPI_TRY(resolve(r, where, false, &to));
    if (!pattern)
        return hpi_fail_null(r->call, "the pattern");
    if (pattern_bytes < 1 || pattern_bytes > HP_MAX_PATTERN_BYTES)
        return hpi_fail(HP_ERROR_INVALID, "%s: the pattern has %zu bytes; it may have 1 to %d", r->call, pattern_bytes,
                        HP_MAX_PATTERN_BYTES);
    HPI_TRY(hpi_check_pattern(r->call, to.buffer, pattern, pattern_bytes));
    if (to.layout.width % pattern_bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: %zu bytes is not a multiple of the pattern's %zu", r->call,
                        to.layout.width, pattern_bytes);
    return perform(r, (hpi_transfer){.to = to, .pattern = pattern, .pattern_bytes = pattern_bytes});
}

static part bytes_of(const hp_buffer *buffer, size_t offset, size_t bytes)
{
    return (part){buffer, NULL, offset, bytes};
}

static part box_of(const hp_buffer *buffer, const hp_box *box)
{
    return (part){buffer, box, 0, 0};
}

hp_status hp_buffer_write(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *source)
{
    return exchange(BLOCKING, HP_ACCESS_WRITE, bytes_of(buffer, offset, bytes), source, HP_PACKED);
}

hp_status hp_buffer_write_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *source,
                                hp_wait_list wait, hp_event **event)
{
    return exchange(ASYNCHRONOUS, HP_ACCESS_WRITE, bytes_of(buffer, offset, bytes), source, HP_PACKED);
}

hp_status hp_buffer_read(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, void *destination)
{
    return exchange(BLOCKING, HP_ACCESS_READ, bytes_of(buffer, offset, bytes), destination, HP_PACKED);
}

hp_status hp_buffer_read_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, void *destination,
                               hp_wait_list wait, hp_event **event)
{
    return exchange(ASYNCHRONOUS, HP_ACCESS_READ, bytes_of(buffer, offset, bytes), destination, HP_PACKED);
}

hp_status hp_buffer_copy(hp_queue *queue, hp_buffer *to, size_t to_offset, hp_buffer *from, size_t from_offset,
                         size_t bytes)
{
    return copy(BLOCKING, bytes_of(to, to_offset, bytes), bytes_of(from, from_offset, bytes));
}

hp_status hp_buffer_copy_async(hp_queue *queue, hp_buffer *to, size_t to_offset, hp_buffer *from, size_t from_offset,
                               size_t bytes, hp_wait_list wait, hp_event **event)
{
    return copy(ASYNCHRONOUS, bytes_of(to, to_offset, bytes), bytes_of(from, from_offset, bytes));
}

hp_status hp_buffer_fill(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                         size_t pattern_bytes)
{
    return fill(BLOCKING, bytes_of(buffer, offset, bytes), pattern, pattern_bytes);
}

hp_status hp_buffer_fill_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                               size_t pattern_bytes, hp_wait_list wait, hp_event **event)
{
    return fill(ASYNCHRONOUS, bytes_of(buffer, offset, bytes), pattern, pattern_bytes);
}

hp_status hp_buffer_write_box(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *source, hp_pitch pitch)
{
    return exchange(BLOCKING, HP_ACCESS_WRITE, box_of(buffer, &box), source, pitch);
}

hp_status hp_buffer_write_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *source, hp_pitch pitch,
                                    hp_wait_list wait, hp_event **event)
{
    return exchange(ASYNCHRONOUS, HP_ACCESS_WRITE, box_of(buffer, &box), source, pitch);
}

hp_status hp_buffer_read_box(hp_queue *queue, hp_buffer *buffer, hp_box box, void *destination, hp_pitch pitch)
{
    return exchange(BLOCKING, HP_ACCESS_READ, box_of(buffer, &box), destination, pitch);
}

hp_status hp_buffer_read_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, void *destination, hp_pitch pitch,
                                   hp_wait_list wait, hp_event **event)
{
    return exchange(ASYNCHRONOUS, HP_ACCESS_READ, box_of(buffer, &box), destination, pitch);
}

hp_status hp_buffer_copy_box(hp_queue *queue, hp_buffer *to, hp_box to_box, hp_buffer *from, hp_box from_box)
{
    return copy(BLOCKING, box_of(to, &to_box), box_of(from, &from_box));
}

hp_status hp_buffer_copy_box_async(hp_queue *queue, hp_buffer *to, hp_box to_box, hp_buffer *from, hp_box from_box,
                                   hp_wait_list wait, hp_event **event)
{
    return copy(ASYNCHRONOUS, box_of(to, &to_box), box_of(from, &from_box));
}

hp_status hp_buffer_fill_box(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *pattern, size_t pattern_bytes)
{
    return fill(BLOCKING, box_of(buffer, &box), pattern, pattern_bytes);
}

hp_status hp_buffer_fill_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *pattern,
                                   size_t pattern_bytes, hp_wait_list wait, hp_event **event)
{
    return fill(ASYNCHRONOUS, box_of(buffer, &box), pattern, pattern_bytes);
}
