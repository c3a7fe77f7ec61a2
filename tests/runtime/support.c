#include "support.h"

#include <stdlib.h>

#define DEFINE_KEEP(object) \
    static void destroy_##object(void *handle) \
    { \
        hp_##object##_destroy(handle); \
    } \
    hp_##object *keep_##object(hp_##object *object) \
    { \
        CHECK(object); \
        test_defer(destroy_##object, object); \
        return object; \
    }

DEFINE_KEEP(queue)
DEFINE_KEEP(event)
DEFINE_KEEP(recording)
DEFINE_KEEP(segments)

hp_queue *queue_on(const char *device)
{
    hp_queue_options options = {.size = sizeof options};
    hp_queue *queue;
    CHECK_OK(hp_device_find(device, &options.device));
    CHECK_OK(hp_queue_create(&options, &queue));
    return keep_queue(queue);
}

hp_buffer *view_of(hp_buffer *buffer, size_t offset, size_t bytes)
{
    hp_buffer *view;
    CHECK_OK(hp_buffer_view(buffer, offset, bytes, &view));
    return test_keep(view);
}

hp_buffer *pinned_buffer(hp_queue *queue, size_t bytes)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_create(queue, bytes, OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &buffer));
    return test_keep(buffer);
}

int *counting(size_t count)
{
    int *numbers = test_alloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)i;
    return numbers;
}

int int_at(hp_queue *queue, hp_buffer *buffer, size_t index)
{
    int value;
    CHECK_OK(hp_buffer_read(queue, buffer, index * sizeof value, sizeof value, &value));
    return value;
}

const hp_device_info *info_of(const hp_queue *queue)
{
    return hp_device_get_info(hp_queue_device(queue));
}

bool on_gpu(const hp_queue *queue)
{
    return hp_device_native(hp_queue_device(queue)) >= 0;
}

bool is_slow(const hp_queue *queue)
{
    return info_of(queue)->kind == HP_DEVICE_CHECK || getenv("HIPAR_TEST_SMALL");
}

int slow_rounds(const hp_queue *queue)
{
    return on_gpu(queue) ? 200000 : 2;
}
