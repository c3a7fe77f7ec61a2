/* Queues: work runs on a queue's device in the order it was submitted. */
#ifndef HIPAR_QUEUE_H
#define HIPAR_QUEUE_H

#include <hipar/device.h>
#include <hipar/event.h>
#include <hipar/hints.h>

/** A device's work, in order. Threads may share one; their calls then take turns. */
typedef struct hp_queue hp_queue;

enum { HP_MAX_QUEUES = 1024 }; /* alive at once in a process */

typedef enum hp_memory {
    HP_MEMORY_DEVICE = 0,
    HP_MEMORY_PINNED = 1 /* page-locked host memory: copies from it overlap other work, and kernels can reach it */
} hp_memory;

/** The caller's source of memory for a queue's buffers and scratch. hipar keeps none of it for later buffers. Both
 * functions are called on the thread of a hipar call, which they must not enter again, and until the last buffer is
 * destroyed. */
typedef struct hp_allocator {
    size_t size;
    /** Gives memory on the queue's device that no work is using, or NULL. `bytes` is never zero. */
    void *(*allocate)(void *context, hp_memory memory, size_t bytes, size_t alignment);
    /** Called once hipar's work has finished with the memory. */
    void (*release)(void *context, hp_memory memory, void *pointer, size_t bytes);
    void *context;
} hp_allocator;

typedef struct hp_queue_options {
    size_t size;
    hp_device *device;             /* default: as hp_device_find(NULL) */
    const hp_allocator *allocator; /* copied */
    const hp_hint *hints;
    size_t hint_count;
    int wave_width; /* the sub-group width that the caller depends on */
} hp_queue_options;

/** Makes a queue; on a GPU, with a stream of its own that does not wait for the default stream. The caller owns `*out`
 *  until hp_queue_destroy(). */
HP_API hp_status hp_queue_create(const hp_queue_options *options, hp_queue **out);

/** Waits for the queue's work, and frees it. Buffers and events outlive it. If no call has reported a kernel's failure,
 *  what that work or later work wrote to the program's own memory gets every bit set. */
HP_API void hp_queue_destroy(hp_queue *queue);

/** The queue's device; NULL for NULL. */
HP_API hp_device *hp_queue_device(const hp_queue *queue);

/** The keys of the queue's hints that took effect; zero for NULL. */
HP_API unsigned hp_queue_applied_hints(const hp_queue *queue);

/** Blocks until all work submitted so far is done. If a kernel failed an assertion or drew a report from the check
 *  device, the first wait after it returns HP_ERROR_KERNEL, and so does the next wait of each other thread that
 *  submitted that work or later work. The queue stays usable. Every blocking call is a wait. */
HP_API hp_status hp_queue_wait(hp_queue *queue);

/** Submits no work: later work on `queue` starts after `wait`, and `*event` marks this point. */
HP_API hp_status hp_queue_mark(hp_queue *queue, hp_wait_list wait, hp_event **event);

#endif
