/* Timing and labelling a queue's work, when the environment asks for it. Otherwise `queue->trace` stays NULL, and
 * testing that is all it costs. Once a queue is open, nothing here fails a call or changes the thread's message. */
#ifndef HIPAR_TRACE_H
#define HIPAR_TRACE_H

#include "core/queue.h"

/* For a new queue, whose stream is idle. If it fails, `queue->trace` may still need closing. */
hp_status hpi_trace_open(const char *call, hp_queue *queue);

/* For a queue whose work is done. The last to close prints the table. */
void hpi_trace_close(hp_queue *queue);

/* Whether the steps of a replay must be submitted one by one, to be timed. */
bool hpi_trace_is_timing(const hp_queue *queue);

/* The next two are called with the lane's lock. */
hp_status hpi_trace_run(hp_queue *queue, const hpi_work *work);

/* Takes in the work that has finished, and brings the file up to date. */
void hpi_trace_collect(hp_queue *queue);

static inline hp_status hpi_work_run(hp_queue *queue, const hpi_work *work)
{
    return __builtin_expect(queue->trace != NULL, 0) ? hpi_trace_run(queue, work) : work->run(queue, work->context);
}

#endif
