/* The memory of destroyed buffers, kept for the next ones. */
#ifndef HIPAR_MEMORY_KEPT_H
#define HIPAR_MEMORY_KEPT_H

#include "buffer.h"
#include "queue/queue.h"

/* Storage for a new buffer of `queue`, with no handles yet, or NULL. */
hpi_storage *hpi_storage_reuse(const hp_queue *queue, hp_memory kind, size_t bytes, size_t alignment);

/* After its last handle: keeps it, or else waits for its work and frees it. */
void hpi_storage_retire(const hp_device *device, hpi_storage *storage);

/* Waits for and frees all that is kept for a device. Gives whether there was any. */
bool hpi_release_kept(const hp_device *device);

#endif
