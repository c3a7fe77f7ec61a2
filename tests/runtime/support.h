/* The tests' kernels, and handles that last until a test ends. */
#ifndef RUNTIME_SUPPORT_H
#define RUNTIME_SUPPORT_H

#include "kernels.h"
#include "test.h"

#include <string.h>

HP_DECLARE_KERNEL(mix);
HP_DECLARE_KERNEL(add_aliased);
HP_DECLARE_KERNEL(total);
HP_DECLARE_KERNEL(summarise);
HP_DECLARE_KERNEL(add_to_box);
HP_DECLARE_KERNEL(echo);
HP_DECLARE_KERNEL(store_through);
HP_DECLARE_KERNEL(count_ones);
HP_DECLARE_KERNEL(report_groups);
HP_DECLARE_KERNEL(slow_fill);
HP_DECLARE_KERNEL(demand_positive);
HP_DECLARE_KERNEL(row_sums);
HP_DECLARE_KERNEL(fill_first_five);
HP_DECLARE_KERNEL(mark_entries);
HP_DECLARE_KERNEL(count_by_parity);

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OPTIONS(type, ...) (&(const type){.size = sizeof(type), __VA_ARGS__})

/* Each gives its handle back. */
hp_queue *keep_queue(hp_queue *queue);
hp_event *keep_event(hp_event *event);
hp_recording *keep_recording(hp_recording *recording);
hp_segments *keep_segments(hp_segments *segments);

hp_queue *queue_on(const char *device);
hp_buffer *view_of(hp_buffer *buffer, size_t offset, size_t bytes);
hp_buffer *pinned_buffer(hp_queue *queue, size_t bytes);

/* 0, 1, 2 and so on. */
int *counting(size_t count);
int int_at(hp_queue *queue, hp_buffer *buffer, size_t index);

const hp_device_info *info_of(const hp_queue *queue);
bool on_gpu(const hp_queue *queue);
/* The check device, or any under a tool that asks for small sizes. */
bool is_slow(const hp_queue *queue);

/* Rounds for slow_fill: on a GPU, enough that work which failed to wait for it would overtake it. */
int slow_rounds(const hp_queue *queue);

#endif
