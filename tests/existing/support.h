#ifndef HIPAR_TEST_EXISTING_SUPPORT_H
#define HIPAR_TEST_EXISTING_SUPPORT_H

#include "test.h"

static inline hp_buffer *mirror_of(hp_queue *queue, hp_type type, int64_t count, void *array)
{
    hp_buffer *mirror;
    CHECK_OK(hp_buffer_create_mirror(queue, type, hp_shape_of(count), array, NULL, &mirror));
    test_keep(mirror);
    return mirror;
}

/** A zeroed array that has a mirror until the test ends. */
#define MIRRORED(queue, T, count) ((T *)mirrored(queue, hp_type_of(T), count))
static inline void *mirrored(hp_queue *queue, hp_type type, int64_t count)
{
    void *array = test_alloc((size_t)count * type.bytes);
    mirror_of(queue, type, count, array);
    return array;
}

static inline void ask_for(hp_queue *queue, const void *address, hp_access access)
{
    CHECK_OK(hp_buffer_use_on_host(queue, hp_buffer_find_mirror(address), access, NULL));
}

static inline void destroy_recording(void *recording)
{
    hp_recording_destroy(recording);
}

static inline hp_recording *end_recording(hp_queue *queue)
{
    hp_recording *recording;
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    test_defer(destroy_recording, recording);
    return recording;
}

#endif
