#ifndef HIPAR_TEST_BATCH_SUPPORT_H
#define HIPAR_TEST_BATCH_SUPPORT_H

#include "test.h"

#include <string.h>

HP_DECLARE_KERNEL(numbers);
HP_DECLARE_KERNEL(sets);
HP_DECLARE_KERNEL(clears_odd);
HP_DECLARE_KERNEL(adds);
HP_DECLARE_KERNEL(shifts);
HP_DECLARE_KERNEL(sides);
HP_DECLARE_KERNEL(grows);
HP_DECLARE_KERNEL(totals);
HP_DECLARE_KERNEL(counts);
HP_DECLARE_KERNEL(keeps_thirds);

#define IN_A_BATCH(queue) \
    for (int in_##queue = (CHECK_OK(hp_queue_begin_batch(queue)), 1); in_##queue; \
         in_##queue = (CHECK_OK(hp_queue_end_batch(queue)), 0))

static inline hp_buffer *ints(hp_queue *queue, size_t count, int value)
{
    hp_buffer *buffer = test_buffer(queue, count * sizeof value, NULL);
    CHECK_OK(hp_buffer_fill(queue, buffer, 0, count * sizeof value, &value, sizeof value));
    return buffer;
}

static inline int *ints_in(hp_queue *queue, hp_buffer *buffer)
{
    return test_read(queue, buffer, hp_buffer_bytes(buffer));
}

static inline hp_batch_info info_of(hp_queue *queue)
{
    hp_batch_info info = {.size = sizeof info};
    CHECK_OK(hp_queue_get_batch_info(queue, &info));
    return info;
}

#endif
