/* Recording launches, copies and fills once, and replaying them with one call.
 *
 * A replay is a HIP graph where graphs are trustworthy, and the same calls in turn elsewhere. The results are equal. */
#ifndef HIPAR_RECORDING_H
#define HIPAR_RECORDING_H

#include <hipar/dispatch.h>

/** Keeps its buffers, segments and modules alive, and has its own copy of values and patterns. Plain pointers and the
 *  host memory of copies stay the caller's. Each replay uses memory and segments as they are then. */
typedef struct hp_recording hp_recording;

enum { HP_MAX_STEPS = 65536 };

/** Until hp_queue_end_recording(), each launch and each _async write, read, copy or fill on `queue` is checked as
 *  usual, and becomes a step instead of running. Steps count from zero; a refused call adds none. Calls that block,
 *  wait lists and events are refused. */
HP_API hp_status hp_queue_begin_recording(hp_queue *queue);

/** Gives the steps, and lets the queue run work again. The caller owns `*out` until hp_recording_destroy(). It may
 *  outlive the queue. */
HP_API hp_status hp_queue_end_recording(hp_queue *queue, hp_recording **out);

/** Submits all the steps to `queue`, which may be any queue of the recording's device, as one piece of work. */
HP_API hp_status hp_recording_replay(hp_queue *queue, hp_recording *recording, hp_wait_list wait, hp_event **event);

/** Changes argument `index`, counting from zero, of the launch that is `step`. The launch is checked again, and is
 *  unchanged if that fails. Replays already submitted are not affected. Make `arg` with hp_arg_of() or its like. */
HP_API hp_status hp_recording_set_arg(hp_recording *recording, size_t step, size_t index, hp_arg arg);

/** Like hp_recording_set_arg(), for the range and all the arguments at once, as when two buffers swap. */
HP_API hp_status hp_recording_set_launch(hp_recording *recording, size_t step, hp_range range, const hp_arg *args,
                                         size_t count) HPI_SECOND_LAYOUT(hp_recording_set_launch);

/** The number of steps; zero for NULL. */
HP_API size_t hp_recording_steps(const hp_recording *recording);

/** 1 if the latest replay was a graph; 0 otherwise, and for NULL. */
HP_API int hp_recording_is_graph(const hp_recording *recording);

/** Safe while replays are running, like hp_buffer_destroy(). */
HP_API void hp_recording_destroy(hp_recording *recording);

#endif
