/* Buffers and views, and the calls that move their bytes.
 *
 * A buffer belongs to a device, and serves every queue of that device. Work on different queues that touches the same
 * bytes, one side writing, runs in the order of the calls, with no event from the caller. Other work may overlap.
 *
 * A call without _async returns when its work is done, and is a wait on its queue. Its _async twin has the same
 * contract, but starts after `wait` and may return sooner: leave its host source unchanged, and its host destination
 * unread, until its event or a wait on the queue has completed.
 *
 * Nothing is converted. A typed buffer and its views take only whole elements, from host memory and buffers of their
 * own type or of none. */
#ifndef HIPAR_BUFFER_H
#define HIPAR_BUFFER_H

#include <hipar/bounds.h>
#include <hipar/queue.h>
#include <hipar/types.h>

/** A buffer, or a view of one: every call takes either. */
typedef struct hp_buffer hp_buffer;

enum { HP_MAX_PATTERN_BYTES = 128, HP_KEPT_BYTES = 256 << 20 };

/** HP_ACCESS_WRITE keeps the bytes that are not written, like HP_OUT. */
typedef enum hp_access { HP_ACCESS_READ = 1, HP_ACCESS_WRITE = 2, HP_ACCESS_READ_WRITE = 3 } hp_access;

/** `memory` and `alignment` are properties: honoured, or the call fails. */
typedef struct hp_buffer_options {
    size_t size;
    hp_memory memory;
    size_t alignment;     /* of the first byte: a power of two */
    const hp_hint *hints; /* for every launch that has the buffer, or a view of it, as an argument */
    size_t hint_count;
} hp_buffer_options;

/** A box of elements: the indices of its first corner, then its extent. A buffer with no shape is one row of bytes. */
typedef struct hp_box {
    int64_t x, y, z;
    int64_t nx, ny, nz;
    int64_t outer_first[3], outer[3]; /* the same for the axes after z, as far as `rank` */
    int rank;
} hp_box;

/** Bytes from one row, and one slice, to the next in host memory. Zero means packed. A slice is whole rows. The
 *  slices of any further axes follow each other. */
typedef struct hp_pitch {
    size_t row_bytes, slice_bytes;
} hp_pitch;

static inline hp_shape hpi_shape_with_bounds(hpi_bounds b)
{
    const hp_shape shape = {b.count[0], b.count[1],
                            b.count[2], 0,
                            0,          {b.count[3], b.count[4], b.count[5]},
                            {0, 0, 0},  {b.first[0], b.first[1], b.first[2], b.first[3], b.first[4], b.first[5]},
                            b.rank};
    return shape;
}

static inline hp_box hpi_box_with_bounds(hpi_bounds b)
{
    const hp_box box = {b.first[0],
                        b.first[1],
                        b.first[2],
                        b.count[0],
                        b.count[1],
                        b.count[2],
                        {b.first[3], b.first[4], b.first[5]},
                        {b.count[3], b.count[4], b.count[5]},
                        b.rank};
    return box;
}

/** hp_shape_of(nx[, ny[, nz ...]]): a packed shape of up to six axes, whose indices start at zero. */
#define hp_shape_of(...) hpi_shape_with_bounds(HPI_COUNTS(__VA_ARGS__))

/** A packed shape, and a box, from a first index and an end for each axis, as in hp_between(). A row with two ghost
 *  cells at each side is hp_shape_between(-2, n + 2). */
#define hp_shape_between(...) hpi_shape_with_bounds(HPI_BETWEEN(__VA_ARGS__))
#define hp_box_between(...) hpi_box_with_bounds(HPI_BETWEEN(__VA_ARGS__))

/** The box of nx x ny x nz elements whose first is (x, y, z). */
#define hp_box_of(x, y, z, nx, ny, nz) \
    hpi_box_with_bounds(HPI_BOUNDS_OF(3, HPI_FROM(x, nx), HPI_FROM(y, ny), HPI_FROM(z, nz)))

/** A host array's pitches. */
static inline hp_pitch hp_pitch_of(size_t row_bytes, size_t slice_bytes)
{
    const hp_pitch pitch = {row_bytes, slice_bytes};
    return pitch;
}

/** The pitch of a host array with no gaps. */
#define HP_PACKED hp_pitch_of(0, 0)

/* ---- Lifetime ---- */

/** Allocates `bytes` of uninitialised memory, aligned to 256 or more, on the device of `queue`. Zero bytes is valid.
 *  The caller owns `*out` until hp_buffer_destroy(). */
HP_API hp_status hp_buffer_create(hp_queue *queue, size_t bytes, const hp_buffer_options *options, hp_buffer **out);

/** hp_buffer_create(), then hp_buffer_write() of all `bytes` from `source`. */
HP_API hp_status hp_buffer_create_from(hp_queue *queue, size_t bytes, const void *source,
                                       const hp_buffer_options *options, hp_buffer **out);

/** Like hp_buffer_create(), for an array of `shape`. A pitch of zero means packed; each is a multiple of the one
 *  before it. */
HP_API hp_status hp_buffer_create_shaped(hp_queue *queue, size_t element_bytes, hp_shape shape,
                                         const hp_buffer_options *options, hp_buffer **out)
    HPI_SECOND_LAYOUT(hp_buffer_create_shaped);

/** Like hp_buffer_create_shaped(), for elements of `type`: hp_type_of(double) and hp_shape_of(n) make n doubles. The
 *  buffer and its views are refused for a parameter, or in a copy with a buffer, of another type. */
HP_API hp_status hp_buffer_create_typed(hp_queue *queue, hp_type type, hp_shape shape, const hp_buffer_options *options,
                                        hp_buffer **out);

/** A view of `bytes` from `offset`, with no shape. It shares the memory and keeps it alive. The caller owns `*out`
 *  until hp_buffer_destroy(). */
HP_API hp_status hp_buffer_view(hp_buffer *buffer, size_t offset, size_t bytes, hp_buffer **out);

/** Like hp_buffer_view(), as an array of `shape`. The bytes between its rows are not part of it. Its elements may
 *  not cut a typed buffer's numbers, unless they are bytes. */
HP_API hp_status hp_buffer_view_shaped(hp_buffer *buffer, size_t offset, size_t element_bytes, hp_shape shape,
                                       hp_buffer **out) HPI_SECOND_LAYOUT(hp_buffer_view_shaped);

/** Like hp_buffer_view_shaped(), for elements of `type`, whatever the buffer's own. So any buffer, a borrowed one too,
 *  can be given a type, a shape and an origin. A buffer with gaps takes only its own pitches and extents. */
HP_API hp_status hp_buffer_view_typed(hp_buffer *buffer, size_t offset, hp_type type, hp_shape shape, hp_buffer **out);

/** Like hp_buffer_view(), of `box`, with the buffer's pitch. The view's indices start at zero. Calls that take a byte
 *  offset refuse a buffer or view with gaps between its rows. */
HP_API hp_status hp_buffer_view_box(hp_buffer *buffer, hp_box box, hp_buffer **out)
    HPI_SECOND_LAYOUT(hp_buffer_view_box);

/** Like hp_buffer_view_box(), but the view has the indices of `as`, a box of the same extent. To keep the buffer's
 *  indices, give the same box twice. */
HP_API hp_status hp_buffer_view_box_as(hp_buffer *buffer, hp_box box, hp_box as, hp_buffer **out);

/** Safe while work uses the buffer. hipar keeps memory of its own for the next buffer, up to HP_KEPT_BYTES on a device,
 *  and waits for nothing. For any other, or if hp_buffer_pointer() gave its address, the last handle waits for that
 *  work. */
HP_API void hp_buffer_destroy(hp_buffer *buffer);

/* ---- Queries: each gives zeros for NULL ---- */

/** The bytes from the first to the last, gaps included. */
HP_API size_t hp_buffer_bytes(const hp_buffer *buffer);

/** The elements, gaps left out. With neither a shape nor a type, those are bytes. */
HP_API int64_t hp_buffer_count(const hp_buffer *buffer);

/** The elements' type, whose `bytes` is zero unless the buffer was made with one. */
HP_API hp_type hp_buffer_type(const hp_buffer *buffer);
/* The same for the Fortran module, since flang 19 cannot take a small struct as a result. */
HP_API void hpi_buffer_get_type(const hp_buffer *buffer, hp_type *out) __asm__("hp_buffer_get_type");

/** The shape, with its pitches filled in, and with an extent of one past its rank. */
HP_API hp_shape hp_buffer_shape(const hp_buffer *buffer) HPI_SECOND_LAYOUT(hp_buffer_shape);

/** The device whose queues can use the buffer. */
HP_API hp_device *hp_buffer_device(const hp_buffer *buffer);

/** The keys of the buffer's hints that its device acts on. */
HP_API unsigned hp_buffer_applied_hints(const hp_buffer *buffer);

/** The address of the first byte, as kernels see it; the host can use it too if the buffer is pinned. The buffer's
 *  own work is not waited for, and accesses through it are not ordered: name the buffer in hp_launch_options.uses.
 *  NULL if the buffer is empty, and with a message for a mirror, whose pointer hp_buffer_hand_off() gives. */
HP_API void *hp_buffer_pointer(const hp_buffer *buffer);

/* ---- Byte ranges. Zero bytes is valid, and keeps the order of events. ---- */

/** Copies `bytes` from the host into `buffer` at `offset`. */
HP_API hp_status hp_buffer_write(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *source);
HP_API hp_status hp_buffer_write_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes,
                                       const void *source, hp_wait_list wait, hp_event **event);

/** Copies `bytes` from `buffer` at `offset` to the host. */
HP_API hp_status hp_buffer_read(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, void *destination);
HP_API hp_status hp_buffer_read_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes,
                                      void *destination, hp_wait_list wait, hp_event **event);

/** Copies between ranges that do not overlap, on any devices. Two shapes' rows and slices must line up. If a buffer is
 *  neither the host device's nor of the queue's backend, the bytes go through host memory, and even the _async call
 *  blocks. */
HP_API hp_status hp_buffer_copy(hp_queue *queue, hp_buffer *to, size_t to_offset, hp_buffer *from, size_t from_offset,
                                size_t bytes);
HP_API hp_status hp_buffer_copy_async(hp_queue *queue, hp_buffer *to, size_t to_offset, hp_buffer *from,
                                      size_t from_offset, size_t bytes, hp_wait_list wait, hp_event **event);

/** Repeats a pattern of 1 to HP_MAX_PATTERN_BYTES over `bytes`, a multiple of its length. Both calls have finished
 *  with `pattern` when they return. A pattern of zeros suits any type. */
HP_API hp_status hp_buffer_fill(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                                size_t pattern_bytes);
HP_API hp_status hp_buffer_fill_async(hp_queue *queue, hp_buffer *buffer, size_t offset, size_t bytes,
                                      const void *pattern, size_t pattern_bytes, hp_wait_list wait, hp_event **event);

/* ---- Boxes. A host pointer is that of the box's first element. ---- */

/** Copies a box from the host into `box` of `buffer`. */
HP_API hp_status hp_buffer_write_box(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *source, hp_pitch pitch)
    HPI_SECOND_LAYOUT(hp_buffer_write_box);
HP_API hp_status hp_buffer_write_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *source,
                                           hp_pitch pitch, hp_wait_list wait, hp_event **event)
    HPI_SECOND_LAYOUT(hp_buffer_write_box_async);

/** Copies `box` of `buffer` to the host, leaving the bytes between the rows as they are. */
HP_API hp_status hp_buffer_read_box(hp_queue *queue, hp_buffer *buffer, hp_box box, void *destination, hp_pitch pitch)
    HPI_SECOND_LAYOUT(hp_buffer_read_box);
HP_API hp_status hp_buffer_read_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, void *destination,
                                          hp_pitch pitch, hp_wait_list wait, hp_event **event)
    HPI_SECOND_LAYOUT(hp_buffer_read_box_async);

/** Like hp_buffer_copy(), between boxes with the same bytes in a row, and the same other extents. */
HP_API hp_status hp_buffer_copy_box(hp_queue *queue, hp_buffer *to, hp_box to_box, hp_buffer *from, hp_box from_box)
    HPI_SECOND_LAYOUT(hp_buffer_copy_box);
HP_API hp_status hp_buffer_copy_box_async(hp_queue *queue, hp_buffer *to, hp_box to_box, hp_buffer *from,
                                          hp_box from_box, hp_wait_list wait, hp_event **event)
    HPI_SECOND_LAYOUT(hp_buffer_copy_box_async);

/** Like hp_buffer_fill(), for `box`. The bytes in one of its rows are a multiple of the pattern's. */
HP_API hp_status hp_buffer_fill_box(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *pattern,
                                    size_t pattern_bytes) HPI_SECOND_LAYOUT(hp_buffer_fill_box);
HP_API hp_status hp_buffer_fill_box_async(hp_queue *queue, hp_buffer *buffer, hp_box box, const void *pattern,
                                          size_t pattern_bytes, hp_wait_list wait, hp_event **event)
    HPI_SECOND_LAYOUT(hp_buffer_fill_box_async);

/* ---- Mapping ---- */

/** Waits for `queue` and for conflicting work, and gives the buffer's contents to the host, with the buffer's pitch.
 *  Pinned and host memory is mapped in place; other memory is copied. Until hp_buffer_unmap(), calls refuse this
 *  handle, and work on the same bytes through any other. An empty buffer maps to NULL. */
HP_API hp_status hp_buffer_map(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out);

/** Ends the mapping. If the access included writing, blocks until the device has the new bytes; the mapping ends even
 *  if that fails. */
HP_API hp_status hp_buffer_unmap(hp_queue *queue, hp_buffer *buffer);

#endif
