/* Copies and fills. */
#ifndef HIPAR_MEMORY_TRANSFER_H
#define HIPAR_MEMORY_TRANSFER_H

#include "buffer.h"
#include "queue/queue.h"

/* A copy, or with a `pattern` a fill, between checked patches. A recording can keep it. */
typedef struct hpi_transfer {
    const char *call;
    hpi_patch to, from;
    const void *pattern;
    size_t pattern_bytes;
    bool is_of_a_mirror;
} hpi_transfer;

enum { HPI_TRANSFER_BINDINGS = 2 };

/* Fills `bindings`, and `*out`, which points to them. */
hp_status hpi_transfer_check(const hpi_transfer *transfer, hpi_binding bindings[HPI_TRANSFER_BINDINGS], hpi_needs *out);

/* Makes the backend's calls, in a turn that has its needs. */
hp_status hpi_transfer_submit(hp_queue *queue, const hpi_transfer *transfer, const hpi_needs *needs);

/* Both, in a turn of its own. A queue that is recording refuses it. */
hp_status hpi_transfer_run(hp_queue *queue, const hpi_transfer *transfer, hp_wait_list wait, hp_event **event);

/* hp_buffer_discard(), once it has been checked, and nothing is held before it. */
hp_status hpi_buffer_discard_now(hp_queue *queue, const hp_buffer *buffer);

/* Checks a call that gives out a buffer's contents, and clears `*out`. */
hp_status hpi_buffer_begin_access(const char *call, const hp_queue *queue, const hp_buffer *buffer, hp_access access,
                                  void **out);

/* Puts the queue after other queues' work that conflicts with `access`. */
hp_status hpi_buffer_acquire(const char *call, hp_queue *queue, const hp_buffer *buffer, hp_access access, bool lends);

#endif
