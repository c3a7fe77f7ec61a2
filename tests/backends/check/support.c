#include "support.h"

#include <fnmatch.h>
#include <string.h>

const char *read_source(const char *file)
{
    return CHECK_RUN(test_prefix(), "cat", test_format("lib/test-check/%s", file));
}

int line_at(const char *source, const char *position)
{
    CHECK(position);
    int line = 1;
    for (; source < position; source++)
        line += *source == '\n';
    return line;
}

void check_message(const char *file, int line, const char *text)
{
    const char *pattern = test_format("*/%s:%d: %s", file, line, text);
    if (fnmatch(pattern, hp_last_error(), 0) != 0)
        FAIL("the report is\n  %s\nand should be\n  %s", hp_last_error(), pattern);
}

void check_report(hp_queue *queue, const char *kernel, const char *code, const char *text)
{
    const char *source = read_source("kernels.c"), *head = strstr(source, test_format("HP_KERNEL(%s,", kernel));
    CHECK(head);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL);
    check_message("kernels.c", line_at(source, strstr(head, code)), test_format("%s: %s", kernel, text));
    CHECK_OK(hp_queue_wait(queue));
}

hp_buffer *counting_buffer(hp_queue *queue)
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    return test_buffer(queue, BYTES, values);
}

hp_buffer *unwritten_buffer(hp_queue *queue, size_t bytes)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_create(queue, bytes, NULL, &buffer));
    test_keep(buffer);
    return buffer;
}

hp_buffer *view_of(hp_buffer *buffer, size_t offset, size_t bytes)
{
    hp_buffer *view;
    CHECK_OK(hp_buffer_view(buffer, offset, bytes, &view));
    test_keep(view);
    return view;
}

static void destroy_queue(void *queue)
{
    hp_queue_destroy(queue);
}

hp_queue *queue_on(const char *device)
{
    hp_queue_options options = {.size = sizeof options};
    hp_queue *queue;
    CHECK_OK(hp_device_find(device, &options.device));
    CHECK_OK(hp_queue_create(&options, &queue));
    test_defer(destroy_queue, queue);
    return queue;
}
