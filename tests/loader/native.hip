/* A program with its own GPU code, streams and memory, as nvcc or hipcc builds it. */
#ifdef __CUDACC__
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#define VENDOR "nvidia"
#else
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define VENDOR "amd"
#endif

#include "test.h"

#include <hipar/kernel.h>

#define CHECK_GPU(call) CHECK_EQ(GPU(call), GPU(Success))

using Stream = GPU(Stream_t);

enum { N = 4096, BYTES = N * sizeof(int), TILE = 7680 };

HP_KERNEL(twice, HP_RANGE(i), HP_INOUT(int, data))
{
    data[i] *= 2;
}

HP_KERNEL(demand_below, HP_RANGE(i), HP_VALUE(int, limit), HP_REDUCE(hp_sum, int, passed))
{
    if (hp_assert(i < limit))
        hp_part(passed) += 1;
    else
        hp_printf("%zu of item %d is past %s\n", sizeof i, i, "the limit");
}

HP_KERNEL(sum_tile, HP_GROUP(g, 128), HP_OUT(int, out), HP_LOCAL(double, tile))
{
    hp_for_each(g, i, TILE)
        tile[i] = 1;
    hp_once(g) {
        double sum = 0;
        for (int i = 0; i < TILE; i++)
            sum += tile[i];
        *out = (int)sum;
    }
}

__global__ static void slowly_update(int *data, int factor, int amount)
{
    for (const long long start = clock64(); clock64() - start < 500000;) {
    }
    int *cell = &data[blockIdx.x * blockDim.x + threadIdx.x];
    *cell = *cell * factor + amount;
}

static Stream stream_of(const hp_queue *queue)
{
    return static_cast<Stream>(hp_queue_native(queue));
}

static void update(Stream stream, void *data, int factor, int amount)
{
    slowly_update<<<N / 256, 256, 0, stream>>>(static_cast<int *>(data), factor, amount);
    CHECK_GPU(GetLastError());
}

static int last_cell(Stream stream, const void *data)
{
    int value = -1;
    CHECK_GPU(MemcpyAsync(&value, static_cast<const int *>(data) + N - 1, sizeof value, GPU(MemcpyDefault), stream));
    CHECK_GPU(StreamSynchronize(stream));
    return value;
}

static Stream stream_beside(hp_queue *queue)
{
    Stream stream;
    CHECK_GPU(SetDevice(hp_device_native(hp_queue_device(queue))));
    CHECK_GPU(StreamCreateWithFlags(&stream, GPU(StreamNonBlocking)));
    test_defer([](void *handle) { (void)GPU(StreamDestroy)(static_cast<Stream>(handle)); }, stream);
    return stream;
}

TEST_ON(VENDOR, native, a_borrowed_stream_and_pointer_outlive_the_handles)
{
    const Stream streams[] = {stream_beside(queue), nullptr};
    for (Stream stream : streams) {
        void *memory;
        hp_queue *borrowed;
        hp_buffer *buffer;
        CHECK_GPU(Malloc(&memory, BYTES));
        CHECK_OK(hp_queue_borrow(stream, nullptr, &borrowed));
        CHECK(stream_of(borrowed) == stream && hp_queue_device(borrowed) == hp_queue_device(queue));
        CHECK_OK(hp_buffer_borrow(borrowed, BYTES, memory, nullptr, &buffer));
        update(stream, memory, 0, 1);
        CHECK_OK(hp_launch(borrowed, &twice, hp_elements(N), buffer));
        update(stream, memory, 1, 3);
        hp_buffer_destroy(buffer);
        hp_queue_destroy(borrowed);
        CHECK_EQ(last_cell(stream, memory), 5);
        CHECK_GPU(Free(memory));
    }
}

TEST_ON(VENDOR, native, work_on_a_queues_stream_is_ordered_by_a_hand_off)
{
    const Stream outside = stream_beside(queue);
    hp_buffer *buffer = test_buffer(queue, BYTES, nullptr);
    hp_queue *other;
    CHECK_OK(hp_queue_create(nullptr, &other));
    for (int step = 1; step <= 100; step++) {
        void *pointer;
        CHECK_OK(hp_buffer_hand_off_async(other, buffer, HP_ACCESS_WRITE, &pointer));
        update(stream_of(other), pointer, 0, step);
        CHECK_OK(hp_launch(queue, &twice, hp_elements(N), buffer));
        CHECK_OK(hp_buffer_hand_off(other, buffer, HP_ACCESS_READ, &pointer));
        CHECK_EQ(last_cell(outside, pointer), 2 * step);
    }
    hp_queue_destroy(other);
}

TEST_ON(VENDOR, native, a_hand_off_stays_open_while_other_queues_work)
{
    hp_buffer *lent = test_buffer(queue, BYTES, nullptr), *also_lent = test_buffer(queue, BYTES, nullptr);
    hp_buffer *unrelated = test_buffer(queue, BYTES, nullptr);
    hp_queue *other;
    CHECK_OK(hp_queue_create(nullptr, &other));
    for (int step = 1; step <= 20; step++) {
        void *pointer, *second_pointer;
        CHECK_OK(hp_launch(queue, &twice, hp_elements(N), unrelated));
        CHECK_OK(hp_buffer_hand_off_async(queue, lent, HP_ACCESS_WRITE, &pointer));
        CHECK_OK(hp_buffer_hand_off_async(queue, also_lent, HP_ACCESS_WRITE, &second_pointer));
        CHECK_OK(hp_launch(other, &twice, hp_elements(N), unrelated));
        update(stream_of(queue), second_pointer, 0, step);
        update(stream_of(queue), pointer, 0, step);
        CHECK_EQ(*static_cast<int *>(test_read(other, lent, sizeof(int))), step);
    }
    hp_queue_destroy(other);
}

TEST_ON(VENDOR, native, another_stream_waits_for_an_event)
{
    const Stream outside = stream_beside(queue);
    void *pointer = hp_buffer_pointer(test_buffer(queue, BYTES, nullptr));
    hp_event *event;
    update(stream_of(queue), pointer, 0, 8);
    CHECK_OK(hp_queue_mark(queue, HP_NO_WAIT, &event));
    CHECK_GPU(StreamWaitEvent(outside, static_cast<GPU(Event_t)>(hp_event_native(event)), 0));
    hp_event_destroy(event);
    CHECK_EQ(last_cell(outside, pointer), 8);
}

TEST_ON(VENDOR, native, kernels_get_large_local_memory_and_leave_the_device_alone)
{
    int count, current;
    CHECK_GPU(GetDeviceCount(&count));
    CHECK_GPU(SetDevice(count - 1));
    hp_buffer *out = test_buffer(queue, sizeof(int), nullptr);
    CHECK_OK(hp_launch(queue, &sum_tile, hp_groups(1), out, hp_arg_local(TILE)));
    CHECK_EQ(*static_cast<int *>(test_read(queue, out, sizeof(int))), TILE);
    CHECK_GPU(GetDevice(&current));
    CHECK_EQ(current, count - 1);
    hp_device *host;
    hp_kernel_info info = {sizeof info};
    CHECK_OK(hp_device_find("host", &host));
    CHECK_STATUS(hp_kernel_get_info(&sum_tile, host, &info), HP_ERROR_IMAGE, "sum_tile", "host");
}

TEST_ON(VENDOR, native, kernels_reduce_assert_and_print)
{
    hp_buffer *passed = test_buffer(queue, sizeof(int), nullptr);
    CHECK_OK(hp_launch(queue, &demand_below, hp_elements(4), 3, passed));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "i < limit");
    CHECK_EQ(*static_cast<int *>(test_read(queue, passed, sizeof(int))), 3);
}
