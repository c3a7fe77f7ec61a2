/* Memory that the program owns. Streams need a vendor's header, and so are in native.hip. */
#include "support.h"

TEST_ON_DEVICES(borrowing, a_host_array)
{
    enum { N = 3000 };
    int *array = counting(N);
    for (int round = 1; round <= 2; round++) {
        hp_buffer *buffer;
        CHECK_OK(hp_buffer_borrow(queue, N * sizeof *array, array,
                                  OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &buffer));
        CHECK_OK(hp_launch(queue, &add, hp_elements(N), buffer, 1));
        hp_buffer_destroy(buffer);
        CHECK_OK(hp_queue_wait(queue));
        CHECK_EQ(array[N - 1], N - 1 + round);
    }
}

TEST_ON_DEVICES(borrowing, host_arrays_may_share_a_page)
{
    static _Alignas(64) int arrays[2][8];
    const hp_buffer_options *pinned = OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED);
    hp_buffer *first, *second;
    arrays[1][7] = 1;
    CHECK_OK(hp_buffer_borrow(queue, sizeof arrays[0], arrays[0], pinned, &first));
    CHECK_OK(hp_buffer_borrow(queue, sizeof arrays[1], arrays[1], pinned, &second));
    hp_buffer_destroy(first);
    CHECK_OK(hp_launch(queue, &add, hp_elements(8), test_keep(second), 2));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_EQ(arrays[1][7], 3);
}

/* Some GPUs reach all the host's memory. */
TEST_ON("amd,nvidia", borrowing, a_host_array_as_device_memory_works_or_is_refused)
{
    hp_buffer *buffer;
    const hp_status status = hp_buffer_borrow(queue, 16, counting(4), NULL, &buffer);
    if (status == HP_OK) {
        CHECK_OK(hp_launch(queue, &add, hp_elements(4), test_keep(buffer), 1));
        CHECK_EQ(int_at(queue, buffer, 3), 4);
    } else {
        CHECK_STATUS(status, HP_ERROR_INVALID, device, "HP_MEMORY_PINNED");
    }
}

TEST_ON_DEVICES(borrowing, a_device_pointer)
{
    hp_buffer *owner = test_buffer(queue, 16, counting(4)), *buffer;
    int *pointer = hp_buffer_pointer(owner);
    CHECK_OK(hp_buffer_borrow(queue, 8, pointer + 2, NULL, &buffer));
    CHECK_OK(hp_launch(queue, &add, hp_elements(2), buffer, 10));
    hp_buffer_destroy(buffer);
    CHECK_EQ(int_at(queue, owner, 1), 1);
    CHECK_EQ(int_at(queue, owner, 3), 13);
    CHECK_STATUS(hp_buffer_borrow(queue, 8, NULL, NULL, &buffer), HP_ERROR_INVALID, "pointer is NULL");
    CHECK_STATUS(hp_buffer_borrow(queue, 8, pointer + 1, OPTIONS(hp_buffer_options, .alignment = 8), &buffer),
                 HP_ERROR_INVALID, "not aligned to 8");
    CHECK_OK(hp_buffer_borrow(queue, 0, NULL, NULL, &buffer));
    CHECK_EQ(hp_buffer_bytes(test_keep(buffer)), 0);
}

typedef struct arena {
    char *next, *end;
    int allocations, releases;
} arena;

static void *arena_allocate(void *context, hp_memory memory, size_t bytes, size_t alignment)
{
    arena *pool = context;
    char *start = pool->next + -(uintptr_t)pool->next % alignment;
    if (memory != HP_MEMORY_DEVICE || bytes > (size_t)(pool->end - start))
        return NULL;
    pool->allocations++;
    pool->next = start + bytes;
    return start;
}

static void arena_release(void *context, hp_memory memory, void *pointer, size_t bytes)
{
    arena *pool = context;
    CHECK(memory == HP_MEMORY_DEVICE && (char *)pointer + bytes <= pool->next);
    pool->releases++;
}

TEST_ON_DEVICES(borrowing, an_allocator_is_not_called_by_launches)
{
    enum { BYTES = 1 << 18 };
    char *memory = hp_buffer_pointer(test_buffer(queue, BYTES, NULL));
    arena pool = {memory, memory + BYTES, 0, 0};
    const hp_allocator allocator = {sizeof allocator, arena_allocate, arena_release, &pool};
    hp_queue *own;
    hp_buffer *data, *sum, *refused;
    CHECK_OK(hp_queue_create(OPTIONS(hp_queue_options, .allocator = &allocator), &own));
    CHECK_OK(hp_buffer_create_from(own, 40, counting(10), NULL, &data));
    CHECK(hp_buffer_pointer(data) == memory);
    CHECK_OK(hp_buffer_create(own, sizeof(int), NULL, &sum));
    CHECK_STATUS(hp_buffer_create(own, BYTES, NULL, &refused), HP_ERROR_OUT_OF_MEMORY, "allocator");
    CHECK_OK(hp_launch(own, &total, hp_elements(10), data, sum));
    CHECK_EQ(pool.allocations, 3);
    for (int i = info_of(queue)->kind == HP_DEVICE_CHECK ? 10 : 1000; i > 0; i--)
        CHECK_OK(hp_launch(own, &total, hp_elements(10), data, sum));
    CHECK_EQ(int_at(own, sum, 0), 45);
    hp_queue_destroy(own);
    hp_buffer_destroy(data);
    hp_buffer_destroy(sum);
    CHECK(pool.allocations == 3 && pool.releases == 3);
    CHECK_STATUS(hp_queue_create(OPTIONS(hp_queue_options, .allocator = OPTIONS(hp_allocator, .context = &pool)), &own),
                 HP_ERROR_INVALID, "allocator");
}

TEST_ON_DEVICES(borrowing, a_hand_off_is_never_stale)
{
    const size_t n = info_of(queue)->kind == HP_DEVICE_CHECK ? 16 : 4096;
    hp_queue *other = queue_on(device);
    hp_buffer *data = pinned_buffer(queue, n * sizeof(int));
    for (int step = 1; step <= 100; step++) {
        void *pointer;
        CHECK_OK(hp_launch(queue, &slow_fill, hp_elements(n), data, step, slow_rounds(queue)));
        CHECK_OK(hp_buffer_hand_off(step % 2 ? queue : other, data, HP_ACCESS_READ, &pointer));
        CHECK_EQ(((const int *)pointer)[n - 1], step);
    }
}

TEST_ON("host,check", borrowing, only_gpus_have_native_handles)
{
    hp_queue *refused;
    hp_event *event;
    CHECK_STATUS(hp_queue_borrow(NULL, OPTIONS(hp_queue_options, .device = hp_queue_device(queue)), &refused),
                 HP_ERROR_UNSUPPORTED, "not a GPU");
    CHECK_OK(hp_queue_mark(queue, HP_NO_WAIT, &event));
    CHECK(!hp_queue_native(queue) && !hp_event_native(keep_event(event)));
    CHECK_EQ(hp_device_native(hp_queue_device(queue)), -1);
}

TEST_ON_DEVICES(borrowing, a_part_of_an_array_leaves_copies_of_the_whole_working)
{
    enum { COUNT = 1 << 18, BYTES = COUNT * sizeof(int), ROW = 1 << 10 };
    static const size_t starts[] = {0, 5000, COUNT - 3001};
    hp_buffer *whole;
    CHECK_OK(hp_buffer_create_shaped(queue, sizeof(int), hp_shape_of(ROW, COUNT / ROW, 1), NULL, &whole));
    test_keep(whole);
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        int *array = counting(COUNT);
        hp_buffer *part;
        CHECK_OK(hp_buffer_borrow(queue, 3001 * sizeof(int), array + starts[i],
                                  OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED), &part));
        test_keep(part);
        CHECK_OK(hp_buffer_write(queue, whole, 0, BYTES, array));
        CHECK_OK(hp_launch(queue, &add, hp_elements(ROW), whole, 7));
        memset(array, 0, BYTES);
        CHECK_OK(hp_buffer_read_box(queue, whole, hp_box_of(0, 0, 0, ROW - 1, COUNT / ROW, 1), array,
                                    (hp_pitch){ROW * sizeof(int), 0}));
        for (int k = 0; k < COUNT; k++)
            CHECK_EQ(array[k], k % ROW == ROW - 1 ? 0 : k + 7 * (k < ROW));
        CHECK_OK(hp_buffer_read(queue, whole, 0, BYTES, array));
        CHECK_EQ(array[COUNT - 1], COUNT - 1);
    }
}
