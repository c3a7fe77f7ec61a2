/* Batches: calls that mean what they do in turn, and that hipar may run as fewer launches or as a graph. */
#ifndef HIPAR_BATCH_H
#define HIPAR_BATCH_H

#include <hipar/buffer.h>

/** Until hp_queue_end_batch(), `queue` checks each launch, copy and fill as usual, and may hold it back. Any call may
 *  stand in a batch: one that cannot be held first runs those that are. Batches may nest, and the outermost counts. */
HP_API hp_status hp_queue_begin_batch(hp_queue *queue);

/** Submits what is held, and does not wait. If memory runs out, the rest stays held for the next call that runs it. */
HP_API hp_status hp_queue_end_batch(hp_queue *queue);

/** Says that the contents of a buffer or view are not needed again, so they need never reach memory. Until they are
 *  written, they are uninitialised. */
HP_API hp_status hp_buffer_discard(hp_queue *queue, hp_buffer *buffer);

/** What a queue's batches have done so far. */
typedef struct hp_batch_info {
    size_t size;
    uint64_t held;     /* launches, copies and fills */
    uint64_t fused;    /* of those, the launches that ran as part of a fused kernel */
    uint64_t graphs;   /* the times that all that was held went out as one graph */
    uint64_t compiled; /* fused kernels that were compiled, or found in the cache */
} hp_batch_info;

/** Set `info->size` first. */
HP_API hp_status hp_queue_get_batch_info(hp_queue *queue, hp_batch_info *info);

#endif
