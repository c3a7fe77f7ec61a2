/* Two GPUs in a program that has its own ideas about them. */
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static hp_buffer *buffer_of(hp_queue *queue, int value)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_create_from(queue, sizeof value, &value, NULL, &buffer));
    return buffer;
}

static int value_in(hp_queue *queue, hp_buffer *buffer)
{
    return *(int *)test_read(queue, buffer, sizeof(int));
}

static int default_gpu(void)
{
    hp_device *device;
    CHECK_OK(hp_device_find(NULL, &device));
    return hp_device_native(device);
}

CHILD_TEST(devices, nothing_lands_on_the_one_that_the_caller_did_not_select)
{
    hp_queue *queue;
    unsetenv("HIPAR_DEVICE");
    CHECK_HIP(hipSetDevice(1));
    CHECK_OK(hp_queue_create(NULL, &queue));
    hp_buffer *data = buffer_of(queue, 1);
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), data, 2));
    CHECK_EQ(value_in(queue, data), 3);
    const fake_hip_census first = fake_hip_count(0), nothing = {0};
    CHECK(memcmp(&first, &nothing, sizeof first) == 0);
    CHECK(fake_hip_count(1).launches == 1 && current_gpu() == 1);
}

CHILD_TEST(devices, ranks_take_them_in_turn)
{
    unsetenv("HIPAR_DEVICE");
    for (int rank = 0; rank < 4; rank++) {
        setenv("OMPI_COMM_WORLD_LOCAL_RANK", test_format("%d", rank), 1);
        CHECK_EQ(default_gpu(), rank % 2);
        CHECK_EQ(current_gpu(), 0);
    }
    unsetenv("OMPI_COMM_WORLD_LOCAL_RANK");
    setenv("SLURM_LOCALID", "0", 1);
    setenv("FLUX_TASK_LOCAL_ID", "1", 1);
    CHECK_EQ(default_gpu(), 1);
    hp_device *device;
    CHECK_STATUS(hp_device_find("amd:2", &device), HP_ERROR_NO_DEVICE, "amd:1");
}

CHILD_TEST(devices, a_machine_may_have_none)
{
    hp_device *device;
    setenv("FAKE_HIP_PROCESSORS", "", 1);
    CHECK_STATUS(hp_device_find("amd", &device), HP_ERROR_NO_DEVICE, "no amd device");
}

CHILD_TEST(devices, each_loads_its_own_module)
{
    for (int round = 0; round < 4; round++) {
        hp_queue *queue = queue_on_gpu(round % 2);
        hp_buffer *data = buffer_of(queue, 5), *sum = buffer_of(queue, 0);
        CHECK_OK(round < 2 ? hp_launch(queue, &increase, hp_elements(1), sum, 5)
                           : hp_launch(queue, &sum_up, hp_elements(1), data, sum));
        CHECK_EQ(value_in(queue, sum), 5);
    }
    CHECK(fake_hip_count(0).modules == 1 && fake_hip_count(1).modules == 1);
}

CHILD_TEST(devices, code_for_another_processor_is_refused_and_the_process_lives)
{
    use_version(HIP_5_2);
    setenv("FAKE_HIP_PROCESSORS", "gfx1012," TESTED_PROCESSOR, 1);
    CHECK_EQ(hp_device_get_info(gpu(0))->wave_width, 32);
    CHECK_STR_EQ(hp_device_get_info(gpu(1))->target, TESTED_PROCESSOR);
    CHECK_STATUS(hp_launch(queue_on_gpu(0), &idle, hp_groups(1)), HP_ERROR_IMAGE, "fake GPU 0, gfx1012",
                 "built for the host, " TESTED_PROCESSOR, "hipar-cc --amd-arch=" TESTED_PROCESSOR, ",gfx1012");
    CHECK_OK(hp_launch(queue_on_gpu(1), &idle, hp_groups(1)));
}

CHILD_TEST(devices, copies_between_them_are_ordered_with_no_event)
{
    hp_queue *queues[] = {queue_on_gpu(0), queue_on_gpu(1)};
    hp_buffer *data[] = {buffer_of(queues[0], 0), buffer_of(queues[1], 0)};
    for (int step = 0; step < 40; step++) {
        const int here = step % 2, copier = (int)test_random_in(0, 1);
        CHECK_OK(hp_launch(queues[here], &increase, hp_elements(1), data[here], step + 1));
        CHECK_OK(hp_buffer_copy_async(queues[copier], data[!here], 0, data[here], 0, sizeof(int), HP_NO_WAIT, NULL));
    }
    hp_buffer_destroy(data[1]);
    CHECK_EQ(value_in(queues[0], data[0]), 40 * 41 / 2);
    CHECK_STATUS(hp_launch(queues[1], &increase, hp_elements(1), data[0], 1), HP_ERROR_INVALID, "amd:0", "amd:1");
}

CHILD_TEST(devices, a_face_goes_from_one_to_the_other)
{
    enum { N = 6 };
    int cells[N][N][N];
    hp_queue *queues[] = {queue_on_gpu(0), queue_on_gpu(1)};
    hp_buffer *cubes[2];
    for (int i = 0; i < N * N * N; i++)
        cells[i / (N * N)][i / N % N][i % N] = i;
    for (int i = 0; i < 2; i++) {
        CHECK_OK(hp_buffer_create_shaped(queues[i], sizeof(int), hp_shape_of(N, N, N), NULL, &cubes[i]));
        CHECK_OK(hp_buffer_write(queues[i], cubes[i], 0, sizeof cells, cells));
    }
    CHECK_OK(hp_launch(queues[0], &increase, hp_elements(N * N * N), cubes[0], 1000));
    CHECK_OK(hp_buffer_copy_box_async(queues[0], cubes[1], hp_box_of(0, 1, 1, 1, N - 2, N - 2), cubes[0],
                                      hp_box_of(N - 2, 1, 1, 1, N - 2, N - 2), HP_NO_WAIT, NULL));
    const int *actual = test_read(queues[1], cubes[1], sizeof cells);
    for (int i = 0; i < N * N * N; i++) {
        const bool in_face = i % N == 0 && i / N % N % (N - 1) && i / (N * N) % (N - 1);
        CHECK_EQ(actual[i], in_face ? 1000 + i + N - 2 : i);
    }
}

CHILD_TEST(devices, an_event_of_one_orders_work_on_the_other)
{
    hp_queue *first = queue_on_gpu(0), *second = queue_on_gpu(1);
    hp_buffer *from = buffer_of(first, 7), *to = buffer_of(second, 0);
    hp_event *read, *written;
    int staged = 0;
    double seconds;
    CHECK_OK(hp_buffer_read_async(first, from, 0, sizeof staged, &staged, HP_NO_WAIT, &read));
    CHECK_OK(hp_buffer_write_async(second, to, 0, sizeof staged, &staged, hp_after(read), &written));
    CHECK_EQ(value_in(second, to), 7);
    CHECK_STATUS(hp_event_elapsed(read, written, &seconds), HP_ERROR_INVALID, "amd:0", "amd:1");
}

CHILD_TEST(devices, a_pointer_of_one_cannot_be_borrowed_for_the_other)
{
    void *memory;
    hp_buffer *buffer;
    CHECK_HIP(hipMalloc(&memory, 64));
    CHECK_STATUS(hp_buffer_borrow(queue_on_gpu(1), 64, memory, NULL, &buffer), HP_ERROR_INVALID, "amd:0", "amd:1");
    CHECK_OK(hp_buffer_borrow(queue_on_gpu(0), 64, memory, NULL, &buffer));
}

CHILD_TEST(devices, a_host_array_stays_locked_until_both_give_it_back)
{
    static int array[8];
    const hp_buffer_options *pinned = OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED);
    hp_queue *first = queue_on_gpu(0), *second = queue_on_gpu(1);
    hp_buffer *whole, *part;
    CHECK_OK(hp_buffer_borrow(first, sizeof array, array, pinned, &whole));
    CHECK_OK(hp_buffer_borrow(second, sizeof(int), &array[3], pinned, &part));
    hp_buffer_destroy(whole);
    CHECK_OK(hp_launch(second, &increase, hp_elements(1), part, 4));
    hp_buffer_destroy(part);
    CHECK_EQ(array[3], 4);
    hp_queue_destroy(first);
    hp_queue_destroy(second);
    check_all_released();
}

CHILD_TEST(devices, a_borrowed_stream_and_pointer_outlive_the_handles)
{
    hipStream_t stream;
    hp_queue *queue;
    hp_buffer *buffer;
    void *memory;
    int value = 0;
    CHECK_HIP(hipSetDevice(1));
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipMalloc(&memory, sizeof value));
    CHECK_OK(hp_queue_borrow(stream, NULL, &queue));
    CHECK(hp_queue_device(queue) == gpu(1) && hp_queue_native(queue) == stream);
    CHECK_OK(hp_buffer_borrow(queue, sizeof value, memory, NULL, &buffer));
    CHECK_HIP(hipMemsetD32Async(memory, 1, 1, stream));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), buffer, 4));
    hp_buffer_destroy(buffer);
    hp_queue_destroy(queue);
    CHECK_HIP(hipMemcpyAsync(&value, memory, sizeof value, hipMemcpyDefault, stream));
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipFree(memory));
    CHECK_EQ(value, 5);
    check_all_released();
}

CHILD_TEST(devices, a_forked_child_is_refused_and_never_calls_the_runtime)
{
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *data = buffer_of(queue, 1);
    if (fork() == 0) {
        const bool refused = hp_queue_wait(queue) == HP_ERROR_DEVICE && strstr(hp_last_error(), "fork");
        hp_buffer_destroy(data);
        hp_queue_destroy(queue);
        _exit(!refused);
    }
    int status;
    CHECK(wait(&status) > 0 && status == 0);
    CHECK_EQ(value_in(queue, data), 1);
}
