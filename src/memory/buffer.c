/* Making, viewing and destroying buffers. */
#include "buffer.h"
#include "agreement.h"
#include "kept.h"
#include "mirror.h"

#include <math.h>
#include <stdlib.h>

/* Makes `buffer` see `patch`: as an array of such elements or, if `element_bytes` is zero, with no shape. */
static void set_extent(hp_buffer *buffer, const hpi_patch *patch, size_t element_bytes)
{
    static _Atomic uint64_t so_far;
    buffer->number = ++so_far;
    buffer->region = hpi_patch_region(patch);
    buffer->address = buffer->region.end ? patch->address : NULL;
    buffer->shaped = element_bytes;
    buffer->element_bytes = element_bytes ? element_bytes : 1;
    const size_t *count = patch->layout.count, *pitch = patch->layout.pitch;
    hp_shape *shape = &buffer->shape;
    *shape = (hp_shape){.nx = (int64_t)(patch->layout.width / buffer->element_bytes),
                        .ny = (int64_t)count[0],
                        .nz = (int64_t)count[1],
                        .row_bytes = (int64_t)pitch[0],
                        .slice_bytes = (int64_t)pitch[1],
                        .rank = 3};
    for (int d = 2; d < HP_MAX_RANK - 1; d++) {
        shape->outer[d - 2] = (int64_t)count[d];
        shape->outer_bytes[d - 2] = (int64_t)pitch[d];
        shape->rank = count[d] != 1 ? d + 2 : shape->rank;
    }
}

hp_status hpi_buffer_set_origin(const char *call, hp_buffer *buffer, const hpi_bounds *bounds)
{
    const hpi_layout layout = hpi_patch_of_buffer(buffer).layout;
    double reach = 0;
    buffer->shape.rank = (int)hpi_max(buffer->shape.rank, bounds->rank);
    for (int d = 0; d < HP_MAX_RANK; d++) {
        buffer->shape.origin[d] = bounds->first[d];
        buffer->has_origin |= bounds->first[d] != 0;
        reach += fabs((double)bounds->first[d]) * (double)(d ? layout.pitch[d - 1] : buffer->element_bytes);
    }
    if (reach > 0x1p62)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the origin lies more than 2^62 bytes from index zero", call);
    return HP_OK;
}

/* Gives up `*out` if it fails. */
static hp_status finish_with_origin(const char *call, hpi_bounds bounds, hp_buffer **out)
{
    const hp_status status = hpi_buffer_set_origin(call, *out, &bounds);
    if (status != HP_OK) {
        hp_buffer_destroy(*out);
        *out = NULL;
    }
    return status;
}

static hp_status read_options(const char *call, const hp_buffer_options *options, hp_buffer_options *out)
{
    HPI_TRY(hpi_options_read(call, options, out, sizeof *out));
    if (out->memory != HP_MEMORY_DEVICE && out->memory != HP_MEMORY_PINNED)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: unknown memory kind %d", call, (int)out->memory);
    if (out->alignment & (out->alignment - 1))
        return hpi_fail(HP_ERROR_INVALID, "%s: the alignment %zu is not a power of two", call, out->alignment);
    return HP_OK;
}

/* Takes over `storage`, even if it fails. */
static hp_status wrap_storage(const char *call, hp_device *device, hpi_storage *storage,
                              const hp_buffer_options *options, hp_buffer **out)
{
    hp_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        hpi_storage_retire(device, storage);
        return hpi_fail_memory(call);
    }
    const hpi_memory *memory = &storage->memory;
    atomic_init(&storage->handles, 1);
    hpi_reachable_add(&storage->place, device, storage);
    storage->hints =
        options->hint_count && device->backend->data_hints && memory->kind == HP_MEMORY_DEVICE
            ? hpi_hints_read(options->hints, options->hint_count).wanted & device->backend->data_hints(device->index)
            : 0;
    buffer->device = device;
    buffer->storage = storage;
    set_extent(buffer, &(hpi_patch){NULL, memory->address, hpi_layout_of_bytes(memory->bytes)}, 0);
    *out = buffer;
    return HP_OK;
}

/* Takes over `memory`, even if it fails. */
static hp_status wrap(const char *call, hp_device *device, hpi_memory *memory, const hp_buffer_options *options,
                      hp_buffer **out)
{
    hpi_storage *storage = calloc(1, sizeof *storage);
    if (!storage) {
        hpi_memory_release(device, memory);
        return hpi_fail_memory(call);
    }
    storage->memory = *memory;
    storage->room = memory->allocation && !memory->allocator.allocate ? memory->bytes : 0;
    return wrap_storage(call, device, storage, options, out);
}

hp_status hpi_buffer_create(const char *call, hp_device *device, const hp_allocator *allocator, size_t bytes,
                            const hp_buffer_options *options, hp_buffer **out)
{
    hp_buffer_options chosen;
    hpi_memory memory;
    HPI_TRY(read_options(call, options, &chosen));
    HPI_TRY(hpi_memory_allocate(call, device, allocator, chosen.memory, bytes, chosen.alignment, &memory));
    return wrap(call, device, &memory, &chosen, out);
}

hp_status hpi_buffer_create_on(const char *call, hp_queue *queue, size_t bytes, const hp_buffer_options *options,
                               hp_buffer **out)
{
    hp_buffer_options chosen;
    HPI_TRY(read_options(call, options, &chosen));
    hpi_storage *kept =
        queue->allocator.allocate ? NULL : hpi_storage_reuse(queue, chosen.memory, bytes, chosen.alignment);
    return kept ? wrap_storage(call, queue->device, kept, &chosen, out)
                : hpi_buffer_create(call, queue->device, &queue->allocator, bytes, options, out);
}

static hp_status begin_create(const char *call, const hp_queue *queue, hp_buffer **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    return hpi_queue_enter(call, queue, NULL);
}

hp_status hp_buffer_create(hp_queue *queue, size_t bytes, const hp_buffer_options *options, hp_buffer **out)
{
    HPI_TRY(begin_create(__func__, queue, out));
    return hpi_buffer_create_on(__func__, queue, bytes, options, out);
}

static hp_status borrow(const char *call, hp_queue *queue, size_t bytes, void *pointer,
                        const hp_buffer_options *options, hp_buffer **out)
{
    hp_buffer_options chosen;
    hpi_memory memory;
    HPI_TRY(read_options(call, options, &chosen));
    HPI_TRY(hpi_memory_borrow(call, queue->device, chosen.memory, pointer, bytes, chosen.alignment, &memory));
    return wrap(call, queue->device, &memory, &chosen, out);
}

hp_status hp_buffer_borrow(hp_queue *queue, size_t bytes, void *pointer, const hp_buffer_options *options,
                           hp_buffer **out)
{
    HPI_TRY(begin_create(__func__, queue, out));
    return borrow(__func__, queue, bytes, pointer, options, out);
}

hp_status hpi_buffer_over_host_array(const char *call, hp_device *device, void *array, size_t bytes, hp_buffer **out)
{
    return wrap(call, device, &(hpi_memory){.address = array, .bytes = bytes}, &(hp_buffer_options){0}, out);
}

hp_status hp_buffer_create_from(hp_queue *queue, size_t bytes, const void *source, const hp_buffer_options *options,
                                hp_buffer **out)
{
    HPI_TRY(begin_create(__func__, queue, out));
    if (bytes && !source)
        return hpi_fail_null(__func__, "the source");
    hp_buffer *buffer;
    HPI_TRY(hpi_buffer_create_on(__func__, queue, bytes, options, &buffer));
    const hp_status status = hp_buffer_write(queue, buffer, 0, bytes, source);
    if (status == HP_OK)
        *out = buffer;
    else
        hp_buffer_destroy(buffer);
    return status;
}

/* Gives the patch of an array, but for its address, and the bytes that it takes. */
static hp_status measure(const char *call, size_t element_bytes, hp_shape shape, hpi_patch *patch, size_t *bytes)
{
    const hpi_bounds bounds = hpi_bounds_of_shape(&shape);
    hpi_layout *layout = &patch->layout;
    *patch = (hpi_patch){0};
    HPI_TRY(hpi_check_marks(call, "the shape", &bounds));
    bool sound = element_bytes && shape.nx >= 0 && shape.rank >= 0 && shape.rank <= HP_MAX_RANK;
    for (int d = 1; d < HP_MAX_RANK; d++) {
        const int64_t pitch = d == 1           ? shape.row_bytes
                              : d == 2         ? shape.slice_bytes
                              : d < shape.rank ? shape.outer_bytes[d - 3]
                                               : 0;
        sound &= bounds.count[d] >= 0 && pitch >= 0;
        layout->count[d - 1] = (size_t)bounds.count[d];
        layout->pitch[d - 1] = (size_t)pitch;
    }
    if (!sound)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: %ld x %ld x %ld%s elements of %zu bytes, pitches %ld and %ld, is no shape", call, shape.nx,
                        shape.ny, shape.nz, shape.rank > 3 ? " x ..." : "", element_bytes, shape.row_bytes,
                        shape.slice_bytes);
    int64_t width;
    if (__builtin_mul_overflow(shape.nx, element_bytes, &width))
        return hpi_fail(HP_ERROR_LIMIT, "%s: %ld elements of %zu bytes overflow a size", call, shape.nx, element_bytes);
    layout->width = (size_t)width;
    HPI_TRY(hpi_layout_resolve(call, layout));
    *bytes = hpi_layout_bytes(layout);
    return HP_OK;
}

hp_status hpi_buffer_create_array(const char *call, hp_queue *queue, size_t element_bytes, hp_shape shape,
                                  void *borrowed, const hp_buffer_options *options, hp_buffer **out)
{
    HPI_TRY(begin_create(call, queue, out));
    hpi_patch patch;
    size_t bytes;
    HPI_TRY(measure(call, element_bytes, shape, &patch, &bytes));
    HPI_TRY(borrowed ? borrow(call, queue, bytes, borrowed, options, out)
                     : hpi_buffer_create_on(call, queue, bytes, options, out));
    patch.address = (*out)->address;
    set_extent(*out, &patch, element_bytes);
    return finish_with_origin(call, hpi_bounds_of_shape(&shape), out);
}

hp_status hp_buffer_create_shaped(hp_queue *queue, size_t element_bytes, hp_shape shape,
                                  const hp_buffer_options *options, hp_buffer **out)
{
    return hpi_buffer_create_array(__func__, queue, element_bytes, shape, NULL, options, out);
}

hp_status hp_buffer_create_typed(hp_queue *queue, hp_type type, hp_shape shape, const hp_buffer_options *options,
                                 hp_buffer **out)
{
    HPI_TRY(hpi_buffer_create_array(__func__, queue, type.bytes, shape, NULL, options, out));
    (*out)->type = type;
    return HP_OK;
}

void hpi_view_init(hp_buffer *view, const hpi_patch *patch, size_t element_bytes)
{
    view->device = patch->buffer->device;
    view->storage = patch->buffer->storage;
    atomic_fetch_add(&view->storage->handles, 1);
    if (!element_bytes || element_bytes == patch->buffer->type.bytes)
        view->type = patch->buffer->type;
    set_extent(view, patch, element_bytes);
}

static hp_status make_view(const char *call, const hpi_patch *patch, size_t element_bytes, hp_buffer **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hpi_fail_memory(call);
    hpi_view_init(*out, patch, element_bytes);
    return HP_OK;
}

hp_status hpi_buffer_check(const char *call, const hp_buffer *buffer, const hp_device *device)
{
    if (!buffer)
        return hpi_fail_null(call, "a buffer");
    if (hpi_buffer_is_mapped(buffer))
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer is mapped; call hp_buffer_unmap() first", call);
    if (device && buffer->device != device)
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer is on %s, but the queue is on %s; use hp_buffer_copy()", call,
                        buffer->device->info.name, device->info.name);
    return HP_OK;
}

bool hpi_may_be_written(const hpi_binding *binding)
{
    const hpi_history *history = binding->history;
    const hpi_storage *storage = (const hpi_storage *)((const char *)history - offsetof(hpi_storage, history));
    /* Borrowed memory, and an allocator's, came with whatever the program put there. */
    if (!storage->room || storage->mirror || storage->was_shown || history->held_by)
        return true;
    return binding->region.begin < history->written_end && history->written_begin < binding->region.end;
}

static hp_status begin_view(const char *call, const hp_buffer *buffer, hp_buffer **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    return hpi_buffer_check(call, buffer, NULL);
}

hp_status hp_buffer_view(hp_buffer *buffer, size_t offset, size_t bytes, hp_buffer **out)
{
    HPI_TRY(begin_view(__func__, buffer, out));
    hpi_patch patch;
    HPI_TRY(hpi_patch_of_bytes(__func__, buffer, offset, bytes, &patch));
    HPI_TRY(hpi_check_whole_elements(__func__, &patch));
    return make_view(__func__, &patch, 0, out);
}

/* The patch of an array that starts at `offset`. Of a buffer with gaps, only the whole is sure to avoid them. */
static hp_status place_array(const char *call, const hp_buffer *buffer, size_t offset, size_t element_bytes,
                             hp_shape shape, hpi_patch *out)
{
    size_t bytes;
    HPI_TRY(measure(call, element_bytes, shape, out, &bytes));
    out->buffer = buffer;
    out->address = buffer->address;
    const hpi_region region = hpi_patch_region(out);
    if (!offset && region.end == buffer->region.end && hpi_region_covers(&buffer->region, &region))
        return HP_OK;
    hpi_patch range;
    HPI_TRY(hpi_patch_of_bytes(call, buffer, offset, bytes, &range));
    out->address = range.address;
    return HP_OK;
}

hp_status hp_buffer_view_shaped(hp_buffer *buffer, size_t offset, size_t element_bytes, hp_shape shape, hp_buffer **out)
{
    HPI_TRY(begin_view(__func__, buffer, out));
    hpi_patch patch;
    HPI_TRY(place_array(__func__, buffer, offset, element_bytes, shape, &patch));
    hp_type type;
    HPI_TRY(hpi_check_shaped_view(__func__, &patch, element_bytes, &type));
    HPI_TRY(make_view(__func__, &patch, element_bytes, out));
    (*out)->type = type;
    return finish_with_origin(__func__, hpi_bounds_of_shape(&shape), out);
}

hp_status hp_buffer_view_typed(hp_buffer *buffer, size_t offset, hp_type type, hp_shape shape, hp_buffer **out)
{
    HPI_TRY(begin_view(__func__, buffer, out));
    hpi_patch patch;
    HPI_TRY(place_array(__func__, buffer, offset, type.bytes, shape, &patch));
    if (hpi_is_plain_number(type) && (uintptr_t)patch.address % type.bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: offset %zu is not aligned for %s; an offset counts bytes", __func__,
                        offset, hpi_name_of_type(type).text);
    if (!hpi_type_differs(buffer->type, type.bytes, type.hpi_kind))
        HPI_TRY(hpi_check_whole_elements(__func__, &patch));
    HPI_TRY(make_view(__func__, &patch, type.bytes, out));
    (*out)->type = type;
    return finish_with_origin(__func__, hpi_bounds_of_shape(&shape), out);
}

hp_status hp_buffer_view_box(hp_buffer *buffer, hp_box box, hp_buffer **out)
{
    HPI_TRY(begin_view(__func__, buffer, out));
    hpi_patch patch;
    HPI_TRY(hpi_patch_of_box(__func__, buffer, box, &patch));
    HPI_TRY(hpi_check_whole_elements(__func__, &patch));
    return make_view(__func__, &patch, buffer->shaped ? buffer->element_bytes : 0, out);
}

hp_status hp_buffer_view_box_as(hp_buffer *buffer, hp_box box, hp_box as, hp_buffer **out)
{
    HPI_TRY(begin_view(__func__, buffer, out));
    const hpi_bounds part = hpi_bounds_of_box(box), indices = hpi_bounds_of_box(as);
    if (memcmp(part.count, indices.count, sizeof part.count) != 0 || indices.rank > HP_MAX_RANK)
        return hpi_fail(HP_ERROR_INVALID, "%s: the two boxes differ in their extents", __func__);
    if (!buffer->shaped)
        return hpi_fail(HP_ERROR_INVALID, "%s: the buffer has no shape; see hp_buffer_view_shaped()", __func__);
    hpi_patch patch;
    HPI_TRY(hpi_patch_of_box(__func__, buffer, box, &patch));
    HPI_TRY(make_view(__func__, &patch, buffer->element_bytes, out));
    return finish_with_origin(__func__, indices, out);
}

void hpi_view_release(hp_buffer *view)
{
    hpi_storage *storage = view->storage;
    if (hpi_buffer_is_mapped(view))
        hpi_history_unmap(&storage->history, &view->map);
    if (storage->mirror)
        hpi_mirror_let_go(storage->mirror, view);
    if (atomic_fetch_sub(&storage->handles, 1) == 1) {
        hpi_reachable_remove(&storage->place);
        if (storage->mirror)
            hpi_mirror_end(storage->mirror);
        hpi_storage_retire(view->device, storage);
    }
    free(view->mapped_copy);
}

void hp_buffer_destroy(hp_buffer *buffer)
{
    if (!buffer)
        return;
    /* The program may free its own memory next, and kernels may have the address of any that was given out. */
    const hpi_storage *storage = buffer->storage;
    if (storage->unordered || storage->pointer_given)
        hpi_hooks.settle_held(NULL);
    else if (storage->history.held_by && (storage->mirror || !storage->room))
        hpi_hooks.settle_held(storage->history.held_by);
    hpi_view_release(buffer);
    free(buffer);
}

size_t hp_buffer_bytes(const hp_buffer *buffer)
{
    return buffer ? hpi_buffer_bytes(buffer) : 0;
}

hp_shape hp_buffer_shape(const hp_buffer *buffer)
{
    return buffer ? buffer->shape : (hp_shape){0};
}

hp_device *hp_buffer_device(const hp_buffer *buffer)
{
    return buffer ? buffer->device : NULL;
}

unsigned hp_buffer_applied_hints(const hp_buffer *buffer)
{
    return buffer ? buffer->storage->hints : 0;
}

void *hp_buffer_pointer(const hp_buffer *buffer)
{
    if (!buffer || !buffer->address)
        return NULL;
    const hp_device *device = buffer->device;
    hpi_storage *storage = buffer->storage;
    if (storage->mirror) {
        hpi_set_message("%s: a mirror would miss what is written through a pointer; use hp_buffer_hand_off()",
                        __func__);
        return NULL;
    }
    storage->pointer_given = storage->unordered = storage->was_shown = true;
    if (storage->history.held_by)
        hpi_hooks.settle_held(storage->history.held_by);
    if (storage->former)
        HPI_KEEPING_MESSAGE((void)hpi_timeline_wait_for(storage->former, storage->former_ticket));
    if (storage->memory.kind == HP_MEMORY_PINNED && device->backend->expose)
        device->backend->expose(device->index, buffer->address, hpi_buffer_bytes(buffer));
    return buffer->address;
}
