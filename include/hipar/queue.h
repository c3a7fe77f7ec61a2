/* Queues: work runs on a queue's device in the order it was submitted. */
#ifndef HIPAR_QUEUE_H
#define HIPAR_QUEUE_H

#include <hipar/device.h>
#include <hipar/event.h>

typedef struct hp_queue hp_queue;

enum { HP_MAX_QUEUES = 1024 }; /* alive at once in a process */

typedef struct hp_queue_options {
    size_t size;
    hp_device *device; /* default: as hp_device_find(NULL) */
} hp_queue_options;

/** The caller owns `*out` until hp_queue_destroy(). */
HP_API hp_status hp_queue_create(const hp_queue_options *options, hp_queue **out);

/** Waits for the queue's work, dropping any failure not yet reported, and frees it. Buffers and events outlive it. */
HP_API void hp_queue_destroy(hp_queue *queue);

/** NULL if `queue` is. */
HP_API hp_device *hp_queue_device(const hp_queue *queue);

/** Blocks until all work submitted so far is done. If a kernel failed an assertion or drew a report from the check
 *  device, the first wait after it returns HP_ERROR_KERNEL, and the queue stays usable. Every blocking call is a wait.
 */
HP_API hp_status hp_queue_wait(hp_queue *queue);

/** Submits no work: later work on `queue` starts after `wait`, and `*event` marks this point. */
HP_API hp_status hp_queue_mark(hp_queue *queue, hp_wait_list wait, hp_event **event);

#endif
