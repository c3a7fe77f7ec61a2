/* Timing and labelling a queue's work, when the environment asks for it. These are the hooks that observe a queue, and
 * base/hooks.h has their contracts. */
#ifndef HIPAR_TRACE_H
#define HIPAR_TRACE_H

#include "queue/queue.h"

hp_status hpi_trace_open(const char *call, hp_queue *queue);
/* The last to close prints the table. */
void hpi_trace_close(hp_queue *queue);
bool hpi_trace_is_timing(const hp_queue *queue);
void *hpi_trace_begin(hp_queue *queue, const char *name, bool is_deed);
void hpi_trace_end(hp_queue *queue, void *begun, const hpi_deed *deed);
void hpi_trace_note(hp_queue *queue, const char *text);
/* Takes in the work that has finished, and brings the file up to date. */
void hpi_trace_collect(hp_queue *queue);

#endif
