/* Buffers: handles that each see a part of a shared allocation. */
#ifndef HIPAR_MEMORY_BUFFER_H
#define HIPAR_MEMORY_BUFFER_H

#include "devices/allocation.h"
#include "order/history.h"
#include "reachable.h"

/* This layer defines the calls that host_data.h's macros make. */
#undef hp_buffer_create_mirror
#undef hp_buffer_write
#undef hp_buffer_write_async
#undef hp_buffer_write_box
#undef hp_buffer_write_box_async
#undef hp_buffer_read
#undef hp_buffer_read_async
#undef hp_buffer_read_box
#undef hp_buffer_read_box_async
#undef hp_buffer_fill
#undef hp_buffer_fill_async
#undef hp_buffer_fill_box
#undef hp_buffer_fill_box_async

typedef struct hpi_storage {
    atomic_size_t handles;
    unsigned hints;            /* the keys that the device acts on */
    atomic_bool pointer_given; /* so the program may write it unseen */
    atomic_bool unordered;     /* hp_buffer_pointer() gave it, so work that the history lacks may use it */
    atomic_bool was_shown;     /* it was mapped, or its address given out, with any access */
    hpi_memory memory;
    size_t room;            /* that the memory has, if it may be kept for another buffer; else zero */
    hpi_timeline *former;   /* NULL, or where the work of the buffer that had the memory before may still run ... */
    uint64_t former_ticket; /* ... up to this */
    struct hpi_mirror *mirror;
    hpi_reachable place;
    hpi_history history;
} hpi_storage;

struct hp_buffer {
    hp_device *device;
    hpi_storage *storage;
    uint64_t number; /* no other handle has had it */
    char *address;   /* NULL if empty */
    hpi_region region;
    size_t element_bytes; /* 1 unless shaped */
    hp_type type;
    bool shaped, has_origin;
    atomic_int mapped; /* the hp_access of its mapping, or zero */
    void *mapped_copy;
    hpi_map map; /* in its storage's list, once the host has the contents */
    hp_shape shape;
};

/* A box of bytes, such as one side of a transfer: in a buffer, or in the host's memory if `buffer` is NULL. */
typedef struct hpi_patch {
    const hp_buffer *buffer;
    char *address;
    hpi_layout layout;
} hpi_patch;

static inline size_t hpi_buffer_bytes(const hp_buffer *buffer)
{
    return buffer->region.end - buffer->region.begin;
}

static inline bool hpi_is_sixteen_bit_real(hp_type type)
{
    return type.hpi_kind == HPI_HALF || type.hpi_kind == HPI_BFLOAT16;
}

static inline bool hpi_is_any_real(hp_type type)
{
    return type.hpi_kind == HPI_REAL || hpi_is_sixteen_bit_real(type);
}

/* An integer, a real or a bool: neither a struct, nor a complex number or a pair. */
static inline bool hpi_is_plain_number(hp_type type)
{
    return (type.hpi_kind >= HPI_SIGNED && type.hpi_kind <= HPI_BOOLEAN) || hpi_is_sixteen_bit_real(type);
}

/* Whether a buffer is known to hold something else than such elements. A program's own struct may be laid out like any
 * of hipar's. */
static inline bool hpi_type_differs(hp_type type, size_t bytes, int kind)
{
    const bool may_match = type.hpi_kind == HPI_NOT_A_NUMBER ? kind >= HPI_COMPLEX
                                                             : kind == HPI_NOT_A_NUMBER && type.hpi_kind >= HPI_COMPLEX;
    return type.bytes && (type.bytes != bytes || (type.hpi_kind != kind && !may_match));
}

/* As in "float" or "int32_t". */
typedef struct hpi_type_name {
    char text[48];
} hpi_type_name;
hpi_type_name hpi_name_of_type(hp_type type);

/* Where kernels find the first byte. */
static inline char *hpi_buffer_for_kernels(const hp_buffer *buffer)
{
    return buffer->address ? (char *)((uintptr_t)buffer->address + (uintptr_t)buffer->storage->memory.adopted.shift)
                           : NULL;
}

static inline bool hpi_buffer_is_mapped(const hp_buffer *buffer)
{
    return atomic_load_explicit(&buffer->mapped, memory_order_relaxed);
}

static inline hpi_binding hpi_buffer_binding(const hp_buffer *buffer, const char *name, unsigned flags)
{
    return (hpi_binding){name,           HPI_BINDING_BUFFER,       flags, buffer->element_bytes,
                         buffer->region, &buffer->storage->history};
}

/* For a buffer's binding. False only where hipar sees every write, and has seen none to those bytes. */
bool hpi_may_be_written(const hpi_binding *binding);

/* hp_buffer_create() for the runtime's own callers, whom messages name as `call`. */
hp_status hpi_buffer_create(const char *call, hp_device *device, const hp_allocator *allocator, size_t bytes,
                            const hp_buffer_options *options, hp_buffer **out);

/* The same from a queue's allocator, or else from what is kept. */
hp_status hpi_buffer_create_on(const char *call, hp_queue *queue, size_t bytes, const hp_buffer_options *options,
                               hp_buffer **out);

/* hp_buffer_create_shaped(), over the memory at `borrowed` unless that is NULL. */
hp_status hpi_buffer_create_array(const char *call, hp_queue *queue, size_t element_bytes, hp_shape shape,
                                  void *borrowed, const hp_buffer_options *options, hp_buffer **out);

/* For copies alone, since kernels may not reach the array. */
hp_status hpi_buffer_over_host_array(const char *call, hp_device *device, void *array, size_t bytes, hp_buffer **out);

/* Makes a zeroed handle, wherever it lives, a view of `patch`; with no shape if `element_bytes` is zero. */
void hpi_view_init(hp_buffer *view, const hpi_patch *patch, size_t element_bytes);

/* hp_buffer_destroy(), but for the handle's own memory. */
void hpi_view_release(hp_buffer *view);

/* Checks that there is a buffer, not mapped, and of `device` unless that is NULL. */
hp_status hpi_buffer_check(const char *call, const hp_buffer *buffer, const hp_device *device);

static inline hp_status hpi_access_check(const char *call, hp_access access)
{
    if (access < HP_ACCESS_READ || access > HP_ACCESS_READ_WRITE)
        return hpi_fail(HP_ERROR_INVALID, "%s: %d is not an hp_access", call, (int)access);
    return HP_OK;
}

hp_status hpi_patch_of_bytes(const char *call, const hp_buffer *buffer, size_t offset, size_t bytes, hpi_patch *out);
hp_status hpi_patch_of_box(const char *call, const hp_buffer *buffer, hp_box box, hpi_patch *out);
hpi_patch hpi_patch_of_buffer(const hp_buffer *buffer);

/* Checks a layout's pitches, and fills in those that are zero. */
hp_status hpi_layout_resolve(const char *call, hpi_layout *layout);

static inline hpi_region hpi_patch_region(const hpi_patch *patch)
{
    return hpi_region_of_layout(patch->address, &patch->layout);
}

/* For an axis whose count is negative, which may be the mark of a slip. `what` is as in "the range". */
hp_status hpi_fail_count(const char *call, const char *what, const hpi_bounds *bounds, int axis);

/* Fails so only where a count is such a mark. */
hp_status hpi_check_marks(const char *call, const char *what, const hpi_bounds *bounds);

hpi_bounds hpi_bounds_of_box(hp_box box);
hpi_bounds hpi_bounds_of_shape(const hp_shape *shape);

/* The axes up to the last that has other than one cell, and at least one. */
static inline int hpi_bounds_axes(const hpi_bounds *bounds)
{
    int axes = HP_MAX_RANK;
    while (axes > 1 && bounds->count[axes - 1] == 1)
        axes--;
    return axes;
}

/* For bounds that have been checked. */
static inline bool hpi_bounds_hold(const hpi_bounds *whole, const hpi_bounds *part)
{
    for (int d = 0; d < HP_MAX_RANK; d++)
        if (part->first[d] < whole->first[d] || part->first[d] + part->count[d] > whole->first[d] + whole->count[d])
            return false;
    return true;
}

/* From index zero to the first element. hpi_buffer_set_origin() keeps it within 2^62. */
int64_t hpi_origin_bytes(const hp_buffer *buffer);

/* Gives a buffer that many axes, which start at those indices. */
hp_status hpi_buffer_set_origin(const char *call, hp_buffer *buffer, const hpi_bounds *bounds);

#endif
