/* Recordings, as their making and their replay share them. */
#ifndef HIPAR_REPLAY_RECORDING_H
#define HIPAR_REPLAY_RECORDING_H

#include "step.h"

typedef struct hpi_recorded {
    hpi_step *step;
    pthread_t thread;        /* that recorded it, ... */
    uint64_t number;         /* ... after this many others, some of which may have been withdrawn */
    uint64_t segments_state; /* as the summary saw the step's segments */
    /* In the graph: its first launch, how many it has, and their function. */
    size_t first_pass;
    int pass_count;
    const void *function;
    bool has_new_values; /* since the graph was made; nothing else has changed */
} hpi_recorded;

struct hp_recording {
    hp_device *device;
    hpi_recorded *steps;
    size_t count, capacity;
    uint64_t numbered;
    pthread_mutex_t lock; /* taken before a queue's turn; guards the steps' contents and the fields below */

    /* The summary: what all the steps need and touch. */
    bool summarised;
    hpi_binding *bindings;
    size_t binding_count, scratch_bytes, log_bytes;
    bool has_segments, may_have_links, capturable;

    /* A graph holds the addresses of one queue's gate and scratch. */
    void *graph;
    size_t pass_count;
    bool has_new_values;    /* some step has */
    const void *graph_gate; /* NULL if the graph is out of date */
    const void *graph_scratch;
    atomic_bool replayed_as_graph;
};

/* hp_recording_replay(), with its lock, or for one that only this thread has. */
hp_status hpi_recording_replay(hp_queue *queue, hp_recording *recording, hp_wait_list wait, hp_event **event);

/* Frees its summary and its graph. */
void hpi_recording_forget(hp_recording *recording);

/* The hooks of a queue that is recording. */
hp_status hpi_record_launch(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event);
hp_status hpi_record_transfer(hp_queue *queue, const hpi_transfer *transfer, hp_wait_list wait, hp_event **event);
uint64_t hpi_record_mark(hp_queue *queue);
void hpi_record_withdraw(hp_queue *queue, uint64_t mark);

#endif
