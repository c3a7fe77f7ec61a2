/* Byte ranges, views, fills and mapping. */
#include "support.h"

TEST_ON_DEVICES(buffers, move_bytes_at_offsets)
{
    hp_buffer *from, *to = test_buffer(queue, 10, "..........");
    CHECK_OK(hp_buffer_create_from(queue, 10, "abcdefghij", NULL, &from));
    CHECK_EQ((uintptr_t)hp_buffer_pointer(test_keep(from)) % 256, 0);
    CHECK_OK(hp_buffer_write(queue, from, 3, 2, "XY"));
    CHECK_OK(hp_buffer_copy(queue, to, 1, from, 2, 5));
    char text[11] = "";
    CHECK_OK(hp_buffer_read(queue, to, 0, 10, text));
    CHECK_STR_EQ(text, ".cXYfg....");
}

TEST_ON_DEVICES(buffers, bad_ranges_change_nothing)
{
    hp_buffer *buffer = test_buffer(queue, 8, "1234567");
    CHECK_STATUS(hp_buffer_write(queue, buffer, 6, 3, "abc"), HP_ERROR_INVALID, "3 bytes at offset 6", "of 8");
    CHECK_STATUS(hp_buffer_write(queue, buffer, SIZE_MAX, 2, "ab"), HP_ERROR_INVALID, "do not fit");
    CHECK_STATUS(hp_buffer_copy(queue, buffer, 0, buffer, 3, 4), HP_ERROR_INVALID, "overlap");
    CHECK_STATUS(hp_buffer_fill(queue, buffer, 0, 8, "abc", 3), HP_ERROR_INVALID, "multiple");
    CHECK_STATUS(hp_buffer_fill(queue, buffer, 0, 8, "abc", 0), HP_ERROR_INVALID, "1 to 128");
    CHECK_STR_EQ(test_read(queue, buffer, 8), "1234567");
}

TEST_ON_DEVICES(buffers, exhausted_memory_leaves_the_queue_usable)
{
    hp_buffer *buffer;
    CHECK_STATUS(hp_buffer_create(queue, SIZE_MAX, NULL, &buffer), HP_ERROR_OUT_OF_MEMORY, "18446744073709551615");
    CHECK_STATUS(hp_buffer_create(queue, (size_t)1 << 50, NULL, &buffer), HP_ERROR_OUT_OF_MEMORY, device);
    if (on_gpu(queue))
        CHECK_STATUS(hp_buffer_create(queue, info_of(queue)->memory_bytes, NULL, &buffer), HP_ERROR_OUT_OF_MEMORY);
    const int64_t side = INT64_C(1) << 31;
    CHECK_STATUS(hp_buffer_create_shaped(queue, 8, hp_shape_of(side, side, side), NULL, &buffer), HP_ERROR_LIMIT,
                 "overflow");
    CHECK(!buffer);
    CHECK_EQ(int_at(queue, test_buffer(queue, 8, counting(2)), 1), 1);
}

TEST_ON_DEVICES(buffers, empty_work_succeeds_and_keeps_order)
{
    hp_queue *other = queue_on(device);
    hp_buffer *empty = test_buffer(queue, 0, NULL), *result = pinned_buffer(queue, sizeof(int));
    int *seen = hp_buffer_pointer(result);
    hp_event *filled, *copied, *launched;
    CHECK_OK(
        hp_launch_with(queue, &slow_fill, hp_elements(1), NULL, HP_NO_WAIT, &filled, result, 7, slow_rounds(queue)));
    CHECK_OK(hp_buffer_copy_async(other, empty, 0, empty, 0, 0, hp_after(keep_event(filled)), &copied));
    CHECK_OK(hp_launch_with(queue_on(device), &add, hp_elements(0), NULL, hp_after(keep_event(copied)), &launched,
                            empty, 1));
    CHECK_OK(hp_event_wait(keep_event(launched)));
    CHECK_EQ(*seen, 7);
    CHECK(!hp_buffer_pointer(empty));
}

static void check_fill(hp_queue *queue, hp_buffer *buffer, unsigned char *model, size_t pattern_bytes)
{
    const size_t size = hp_buffer_bytes(buffer), period = test_random() % 2 ? pattern_bytes : 2;
    unsigned char *pattern = test_alloc(pattern_bytes);
    for (size_t i = 0; i < pattern_bytes; i++)
        pattern[i] = i < period ? (unsigned char)test_random() : pattern[i - period];
    const size_t offset = test_random() % 9;
    const size_t bytes = test_random() % ((size - offset) / pattern_bytes + 1) * pattern_bytes;
    test_context("%zu bytes at %zu, in patterns of %zu", bytes, offset, pattern_bytes);
    for (size_t i = 0; i < bytes; i++)
        model[offset + i] = pattern[i % pattern_bytes];
    CHECK_OK(hp_buffer_fill_async(queue, buffer, offset, bytes, pattern, pattern_bytes, HP_NO_WAIT, NULL));
    memset(pattern, 0, pattern_bytes);
    const unsigned char *actual = test_read(queue, buffer, size);
    CHECK_ARRAY_EQ(actual, model, size);
}

TEST_ON_DEVICES(buffers, fill_any_pattern_at_any_offset)
{
    enum { BYTES = 1500 };
    static const size_t lengths[] = {1, 2, 3, 4, 6, 8, 12, 16, 127, 128};
    hp_buffer *buffers[] = {test_buffer(queue, BYTES, NULL), pinned_buffer(queue, BYTES)};
    for (size_t b = 0; b < COUNT(buffers); b++) {
        unsigned char *model = test_alloc(BYTES);
        CHECK_OK(hp_buffer_write(queue, buffers[b], 0, BYTES, model));
        for (size_t i = 0; i < 5 * COUNT(lengths); i++)
            check_fill(queue, buffers[b], model, lengths[i % COUNT(lengths)]);
    }
}

TEST_ON("host,amd,nvidia", buffers, large_fills_and_copies)
{
    enum { N = 500001 };
    const double pattern = 1.25;
    hp_buffer *from = test_buffer(queue, N * sizeof pattern, NULL), *to = test_buffer(queue, N * sizeof pattern, NULL);
    CHECK_OK(hp_buffer_fill(queue, from, 0, (N - 1) * sizeof pattern, &pattern, sizeof pattern));
    CHECK_OK(hp_buffer_copy(queue, to, 0, from, 0, N * sizeof pattern));
    const double *actual = test_read(queue, to, N * sizeof pattern);
    for (int i = 0; i < N; i++)
        CHECK(actual[i] == (i < N - 1 ? pattern : 0));
}

TEST_ON_DEVICES(buffers, a_view_outlives_its_parent)
{
    hp_buffer *parent, *refused;
    CHECK_OK(hp_buffer_create_from(queue, 10 * sizeof(int), counting(10), NULL, &parent));
    hp_buffer *view = view_of(parent, 4 * sizeof(int), 3 * sizeof(int));
    hp_buffer_destroy(parent);
    CHECK_OK(hp_launch(queue, &add, hp_elements(3), view, 100));
    CHECK_EQ(int_at(queue, view, 2), 106);
    CHECK_STATUS(hp_buffer_view(view, 8, 8, &refused), HP_ERROR_INVALID, "buffer of 12");
}

TEST_ON_DEVICES(buffers, may_be_destroyed_in_use)
{
    enum { N = 64 };
    hp_buffer *result = test_buffer(queue, N * sizeof(int), NULL), *brief;
    CHECK_OK(hp_buffer_create(queue, N * sizeof(int), NULL, &brief));
    CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(N), brief, 9, slow_rounds(queue)));
    CHECK_OK(hp_launch(queue, &mix, hp_elements(N), result, brief, 1));
    hp_buffer_destroy(brief);
    test_buffer(queue_on(device), N * sizeof(int), NULL);
    CHECK_EQ(int_at(queue, result, N - 1), 10);
}

TEST_ON_DEVICES(buffers, map_and_unmap)
{
    hp_buffer *buffers[] = {test_buffer(queue, 16, NULL), pinned_buffer(queue, 16)};
    for (size_t b = 0; b < COUNT(buffers); b++) {
        void *mapped;
        CHECK_OK(hp_launch(queue_on(device), &slow_fill, hp_elements(4), buffers[b], 5, slow_rounds(queue)));
        CHECK_OK(hp_buffer_map(queue, buffers[b], HP_ACCESS_READ_WRITE, &mapped));
        int *numbers = mapped;
        CHECK_EQ(numbers[3], 5);
        numbers[1] = 20;
        CHECK_STATUS(hp_launch(queue, &add, hp_elements(4), buffers[b], 1), HP_ERROR_INVALID, "mapped");
        CHECK_OK(hp_buffer_unmap(queue, buffers[b]));
        CHECK_STATUS(hp_buffer_unmap(queue, buffers[b]), HP_ERROR_INVALID, "not mapped");
        CHECK_OK(hp_launch(queue, &add, hp_elements(4), buffers[b], 1));
        CHECK_EQ(int_at(queue, buffers[b], 0), 6);
        CHECK_EQ(int_at(queue, buffers[b], 1), 21);
    }
}

TEST_ON("check,amd,nvidia", buffers, copy_between_devices)
{
    hp_queue *host = queue_on("host");
    hp_buffer *here = test_buffer(queue, 16, NULL), *there = test_buffer(host, 16, counting(4));
    CHECK_OK(hp_buffer_copy_async(host, here, 0, there, 0, 16, HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(queue, &add, hp_elements(4), here, 10));
    CHECK_OK(hp_buffer_copy_async(queue, there, 0, here, 0, 16, HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(host, &add, hp_elements(4), there, 100));
    CHECK_EQ(int_at(host, there, 3), 113);
    CHECK_STATUS(hp_launch(queue, &add, hp_elements(4), there, 1), HP_ERROR_INVALID, "host", device);
}
