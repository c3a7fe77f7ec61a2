/* Describing segments, and keeping the scratch memory of their partition. */
#include "segments.h"
#include "queue/queue.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Far above any device's memory, and low enough that sums of counts cannot overflow. */
#define MAX_COUNT (INT64_C(1) << 40)

static hp_status check_count(const char *call, const hp_segments *segments, const char *what, int64_t count)
{
    const int64_t limit = segments->index_bytes == sizeof(int32_t) ? INT32_MAX : MAX_COUNT;
    if (count < 0 || count > limit)
        return hpi_fail(count < 0 ? HP_ERROR_INVALID : HP_ERROR_LIMIT,
                        "%s: %s is %" PRId64 "; with indices of %zu bytes it can be 0 to %" PRId64, call, what, count,
                        segments->index_bytes, limit);
    return HP_OK;
}

static hp_status check_array(const char *call, const hp_segments *segments, const char *what, const hp_buffer *buffer,
                             int64_t count, hpi_patch *out)
{
    const size_t size = segments->index_bytes;
    HPI_TRY(hpi_buffer_check(call, buffer, segments->device));
    if (buffer->shaped && buffer->element_bytes != size)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has elements of %zu bytes, but index_bytes is %zu", call, what,
                        buffer->element_bytes, size);
    if (hpi_type_differs(buffer->type, size, HPI_SIGNED))
        return hpi_fail(HP_ERROR_INVALID, "%s: %s holds %s, but indices are signed integers of %zu bytes", call, what,
                        hpi_name_of_type(buffer->type).text, size);
    if (hpi_buffer_bytes(buffer) / size < (size_t)count)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s must hold %" PRId64 " indices of %zu bytes, but has %zu bytes", call,
                        what, count, size, hpi_buffer_bytes(buffer));
    if (buffer->region.begin % size)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s is not aligned to its indices of %zu bytes", call, what, size);
    return hpi_patch_of_bytes(call, buffer, 0, (size_t)count * size, out);
}

static hp_status keep_array(const char *call, const hp_segments *segments, const char *what, hp_buffer *buffer,
                            int64_t count, hp_buffer **out)
{
    hpi_patch patch;
    HPI_TRY(check_array(call, segments, what, buffer, count, &patch));
    if (buffer->has_origin)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: segments are numbered from zero, but the indices of %s start elsewhere; to number them so "
                        "all the same, pass a view from hp_buffer_view()",
                        call, what);
    return hp_buffer_view(buffer, 0, patch.layout.width, out);
}

static hp_status reserve(const char *call, hp_segments *segments, int64_t count, bool plain)
{
    if (segments->cuts && count <= segments->capacity && (plain || segments->running))
        return HP_OK;
    count = hpi_max(count, segments->capacity);
    const size_t cut_bytes = (size_t)HPI_CUT_COUNT(hpi_segments_workers(segments, count)) * sizeof(hpi_i64);
    const size_t running_bytes = (size_t)HPI_OFFSET_COUNT(count) * sizeof(hpi_i64);
    hp_buffer *cuts, *running = NULL;
    HPI_TRY(hpi_buffer_create(call, segments->device, &segments->allocator, cut_bytes, NULL, &cuts));
    const hp_status status =
        plain ? HP_OK : hpi_buffer_create(call, segments->device, &segments->allocator, running_bytes, NULL, &running);
    if (status != HP_OK) {
        hp_buffer_destroy(cuts);
        return status;
    }
    hp_buffer_destroy(segments->cuts);
    hp_buffer_destroy(segments->running);
    segments->cuts = cuts;
    segments->running = running;
    segments->capacity = count;
    return HP_OK;
}

/* Points a view that lives inside the segments at `patch`, or at nothing. Allocates nothing. */
static hp_buffer *replace_view(hp_buffer *view, const hpi_patch *patch)
{
    hp_buffer old;
    memcpy(&old, view, sizeof old);
    memset(view, 0, sizeof *view);
    if (patch->buffer)
        hpi_view_init(view, patch, 0);
    if (old.storage)
        hpi_view_release(&old);
    return patch->buffer ? view : NULL;
}

static hp_status set_active(const char *call, hp_segments *segments, const hp_buffer *active, int64_t count,
                            const hp_buffer *count_buffer)
{
    hpi_patch list = {0}, length = {0};
    if (active) {
        HPI_TRY(check_count(call, segments, "the active count", count));
        HPI_TRY(check_array(call, segments, "active", active, count, &list));
    } else if (count_buffer) {
        return hpi_fail(HP_ERROR_INVALID, "%s: a count buffer needs an active list", call);
    } else {
        count = segments->segments;
    }
    if (count_buffer)
        HPI_TRY(check_array(call, segments, "the count buffer", count_buffer, 1, &length));
    HPI_TRY(reserve(call, segments, count, !active && !segments->ends));
    segments->active = replace_view(&segments->active_view, &list);
    segments->active_count = replace_view(&segments->active_count_view, &length);
    segments->count = count;
    segments->version++;
    hp_segments_invalidate(segments);
    return HP_OK;
}

static hp_status describe(const char *call, hp_segments *segments, const hp_segments_description *d)
{
    if (d->index_bytes != sizeof(int32_t) && d->index_bytes != sizeof(int64_t))
        return hpi_fail(HP_ERROR_INVALID, "%s: index_bytes is %zu; it must be 4 or 8", call, d->index_bytes);
    if (d->flags & ~(unsigned)HP_SEGMENTS_KEEP_PARTITION)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: unknown flags in %#x", call, d->flags);
    if (d->offsets ? d->starts || d->ends : !d->starts || !d->ends)
        return hpi_fail(HP_ERROR_INVALID, "%s: give either offsets, or starts and ends", call);
    segments->index_bytes = d->index_bytes;
    segments->flags = d->flags;
    segments->segments = segments->capacity = d->count;
    segments->entries = d->entries;
    HPI_TRY(check_count(call, segments, "count", d->count));
    HPI_TRY(check_count(call, segments, "entries", d->entries));
    if (d->offsets) {
        HPI_TRY(keep_array(call, segments, "offsets", d->offsets, d->count + 1, &segments->starts));
    } else {
        HPI_TRY(keep_array(call, segments, "starts", d->starts, d->count, &segments->starts));
        HPI_TRY(keep_array(call, segments, "ends", d->ends, d->count, &segments->ends));
    }
    return set_active(call, segments, NULL, 0, NULL);
}

hp_status hp_segments_create(hp_queue *queue, const hp_segments_description *description, hp_segments **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    if (!description)
        return hpi_fail_null(__func__, "the description");
    hp_segments_description chosen;
    HPI_TRY(hpi_options_read(__func__, description, &chosen, sizeof chosen));
    hp_segments *segments = calloc(1, sizeof *segments);
    if (!segments)
        return hpi_fail_memory(__func__);
    segments->holders = 1;
    segments->device = queue->device;
    segments->allocator = queue->allocator;
    const hp_status status = describe(__func__, segments, &chosen);
    if (status == HP_OK)
        *out = segments;
    else
        hp_segments_destroy(segments);
    return status;
}

void hp_segments_destroy(hp_segments *segments)
{
    if (!segments || atomic_fetch_sub(&segments->holders, 1) > 1)
        return;
    replace_view(&segments->active_view, &(hpi_patch){0});
    replace_view(&segments->active_count_view, &(hpi_patch){0});
    hp_buffer_destroy(segments->starts);
    hp_buffer_destroy(segments->ends);
    hp_buffer_destroy(segments->running);
    hp_buffer_destroy(segments->cuts);
    free(segments);
}

hp_status hp_segments_set_active(hp_segments *segments, hp_buffer *active, int64_t count, hp_buffer *count_buffer)
{
    return segments ? set_active(__func__, segments, active, count, count_buffer) : hpi_fail_null(__func__, "segments");
}

void hp_segments_invalidate(hp_segments *segments)
{
    if (segments)
        atomic_store(&segments->kept_stamp, 0);
}

#define ARRAYS_OF(segments) \
    { \
        (segments)->starts, (segments)->ends, (segments)->active, (segments)->active_count \
    }

/* A launch over plain offsets holds its partition to them, so a write through a pointer cannot pass unseen there. */
uint64_t hpi_segments_stamp(const hp_segments *segments)
{
    if (!(segments->flags & HP_SEGMENTS_KEEP_PARTITION))
        return 0;
    const hp_buffer *const arrays[] = ARRAYS_OF(segments);
    uint64_t stamp = 1 + hpi_failures_so_far();
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        const hpi_storage *storage = arrays[i] && arrays[i]->address ? arrays[i]->storage : NULL;
        if (storage && (storage->memory.kind == HP_MEMORY_PINNED || !storage->memory.allocation ||
                        (storage->pointer_given && !hpi_segments_are_plain(segments))))
            return 0;
        stamp += storage ? storage->history.writes : 0;
    }
    return stamp;
}

bool hpi_segments_are_written(const hp_segments *segments, const hpi_binding *binding)
{
    const hp_buffer *const arrays[] = ARRAYS_OF(segments);
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        if (arrays[i] && binding->history == &arrays[i]->storage->history && (binding->flags & HPI_WRITES))
            return true;
    return false;
}
