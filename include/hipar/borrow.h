/* Sharing devices, streams and memory with the rest of a program. Streams and events pass as `void *`, so no
 * vendor's header is needed.
 *
 * hipar never frees what it borrows, and every call leaves the thread's current HIP or CUDA device as it was. */
#ifndef HIPAR_BORROW_H
#define HIPAR_BORROW_H

#include <hipar/buffer.h>

/** The GPU that the calling thread has selected in the runtime of `kind`: HP_DEVICE_AMD or HP_DEVICE_NVIDIA. */
HP_API hp_status hp_device_current(hp_device_kind kind, hp_device **out);

/** The number that hipSetDevice() or cudaSetDevice() takes; -1 unless `device` is a GPU. */
HP_API int hp_device_native(const hp_device *device);

/** Like hp_queue_create(), on the caller's hipStream_t or cudaStream_t, which must outlive the queue. NULL is the
 *  default stream. The stream belongs to `options->device`, or else to the thread's current GPU. Waits for it once. */
HP_API hp_status hp_queue_borrow(void *stream, const hp_queue_options *options, hp_queue **out);

/** The queue's hipStream_t or cudaStream_t; NULL unless it is on a GPU. Work put on it takes its turn in the queue. */
HP_API void *hp_queue_native(const hp_queue *queue);

/** The event's hipEvent_t or cudaEvent_t, to wait for or query; NULL unless it is of a GPU. */
HP_API void *hp_event_native(const hp_event *event);

/** Like hp_buffer_create(), over the caller's `bytes` at `pointer`, which must outlive the buffer, its views and the
 *  recordings that use it. With HP_MEMORY_DEVICE, the default, that is memory of the queue's device; a GPU refuses any
 *  that it cannot reach. With HP_MEMORY_PINNED it is any host array, which stays page-locked while it is borrowed.
 *  Borrow memory once and take views: two buffers over the same bytes do not order each other's work. */
HP_API hp_status hp_buffer_borrow(hp_queue *queue, size_t bytes, void *pointer, const hp_buffer_options *options,
                                  hp_buffer **out);

/** Makes the buffer's pointer safe to give to MPI or any library: waits for `queue`, and for other queues' work that
 *  conflicts with `access`. Let that library finish before submitting work that conflicts with its own. */
HP_API hp_status hp_buffer_hand_off(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out);

/** The same without blocking, for work that the caller puts on hp_queue_native(queue) before any call on that queue or
 *  buffer but another of these. Other queues then order themselves against that work as they would against a launch. */
HP_API hp_status hp_buffer_hand_off_async(hp_queue *queue, hp_buffer *buffer, hp_access access, void **out);

#endif
