/* Memory that is not the device's own, as AMD's runtime treats it. */
#include "support.h"

#include <stdlib.h>

#define PINNED OPTIONS(hp_buffer_options, .memory = HP_MEMORY_PINNED)

static hp_buffer *borrow(hp_queue *queue, size_t bytes, void *pointer, const hp_buffer_options *options)
{
    hp_buffer *buffer;
    CHECK_OK(hp_buffer_borrow(queue, bytes, pointer, options, &buffer));
    return buffer;
}

CHILD_TEST(memory, kernels_get_the_devices_address_of_a_locked_array)
{
    static int array[4] = {1, 2, 3, 4}, own[2];
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *whole = borrow(queue, sizeof array, array, PINNED), *tail;
    CHECK_OK(hp_buffer_view(whole, 2 * sizeof(int), 2 * sizeof(int), &tail));
    CHECK_HIP(hipHostRegister(own, sizeof own, hipHostRegisterMapped));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(2), tail, 10));
    CHECK_OK(hp_launch(queue, &sum_up, hp_elements(4), whole, borrow(queue, sizeof(int), &own[0], PINNED)));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), borrow(queue, sizeof(int), &own[1], NULL), 7));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_ARRAY_EQ(array, ((int[]){1, 2, 13, 14}), 4);
    CHECK_ARRAY_EQ(own, ((int[]){30, 7}), 2);
    CHECK(hp_buffer_pointer(whole) == array);
}

CHILD_TEST(memory, an_array_that_overlaps_a_locked_one_is_refused_and_leaves_its_lock)
{
    static int ours[8], theirs[8];
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *held = borrow(queue, 4 * sizeof(int), &ours[2], PINNED), *refused;
    CHECK_HIP(hipHostRegister(&theirs[2], 4 * sizeof(int), hipHostRegisterMapped));
    static const int spans[][2] = {{2, 8}, {0, 4}, {4, 8}, {0, 8}};
    for (size_t i = 0; i < 2 * COUNT(spans); i++) {
        const int first = spans[i / 2][0], count = spans[i / 2][1] - first;
        test_context("%zu", i);
        CHECK_STATUS(hp_buffer_borrow(queue, count * sizeof(int), (i % 2 ? theirs : ours) + first, PINNED, &refused),
                     HP_ERROR_INVALID, "overlaps");
        CHECK_EQ(fake_hip_count(0).registrations, 2);
    }
    CHECK_OK(hp_launch(queue, &increase, hp_elements(4), held, 1));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_EQ(ours[5], 1);
}

CHILD_TEST(memory, device_memory_is_no_host_array)
{
    void *memory;
    hp_buffer *buffer;
    CHECK_HIP(hipMalloc(&memory, 64));
    CHECK_STATUS(hp_buffer_borrow(queue_on_gpu(0), 64, memory, PINNED, &buffer), HP_ERROR_INVALID, "HP_MEMORY_DEVICE");
}

CHILD_TEST(memory, openmps_memory_is_borrowed_on_its_own_gpu)
{
    hp_buffer *refused;
    for (int index = 0; index < 2; index++) {
        int found[4];
        hp_queue *queue = queue_on_gpu(index);
        char *memory = fake_hip_offload_memory(index, 2 * sizeof found);
        hp_buffer *buffer = borrow(queue, sizeof found, memory + sizeof found, NULL);
        CHECK_OK(hp_buffer_fill(queue, buffer, 0, sizeof found, &index, sizeof index));
        CHECK_OK(hp_launch(queue, &increase, hp_elements(3), buffer, 10));
        CHECK_OK(hp_buffer_read(queue, buffer, 0, sizeof found, found));
        CHECK_ARRAY_EQ(found, ((int[]){10 + index, 10 + index, 10 + index, index}), 4);
        CHECK_STATUS(hp_buffer_borrow(queue, sizeof found, memory, PINNED, &refused), HP_ERROR_INVALID,
                     "HP_MEMORY_DEVICE");
    }
    void *hips_own;
    CHECK_HIP(hipMalloc(&hips_own, 64));
    CHECK_STATUS(hp_buffer_borrow(queue_on_gpu(1), 64, hips_own, NULL, &refused), HP_ERROR_INVALID, "is on amd:0");
}

CHILD_TEST(memory, with_page_faults_a_plain_array_is_borrowed_and_filled_in_order)
{
    static int array[9];
    setenv("FAKE_HIP_XNACK", "1", 1);
    use_version(HIP_7_14);
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *buffer = borrow(queue, sizeof array, array, NULL);
    hp_recording *recording;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(9), buffer, 100));
    CHECK_OK(
        hp_buffer_fill_async(queue, buffer, 0, 6 * sizeof(int), (int[]){1, 2, 3}, 3 * sizeof(int), HP_NO_WAIT, NULL));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(9), buffer, 10));
    CHECK_OK(hp_queue_end_recording(queue, &recording));
    for (int round = 1; round <= 3; round++) {
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        CHECK_OK(hp_queue_wait(queue));
        CHECK_ARRAY_EQ(array, ((int[]){11, 12, 13, 11, 12, 13, 110 * round}), 7);
    }
    CHECK_EQ(fake_hip_count(0).registrations, 0);
}

static hpi_u32 written;

static void note_written(const unsigned grid[3], const void *launch)
{
    (void)grid;
    written = ((const hpi_launch *)launch)->tag - HPI_LAUNCH_TAG;
}

#define CHECK_WRITES(expected, ...) \
    do { \
        CHECK_OK(hp_launch(queue, __VA_ARGS__)); \
        CHECK_EQ(written, expected); \
    } while (0)

static void launch_on_each_kind(void)
{
    static int array[1];
    void *plain, *fine;
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *own = test_buffer(queue, 4, NULL), *bits = test_buffer(queue, 4, NULL), *pinned;
    CHECK_OK(hp_buffer_create(queue, 4, PINNED, &pinned));
    CHECK_HIP(hipMalloc(&plain, 4));
    CHECK_HIP(hipExtMallocWithFlags(&fine, 4, hipDeviceMallocFinegrained));
    fake_hip_watch_launches(note_written);
    CHECK_WRITES(HPI_WRITES_OWN_MEMORY, &set_bit, hp_elements(1), pinned, own);
    CHECK_WRITES(HPI_WRITES_ANYWHERE, &set_bit, hp_elements(1), bits, pinned);
    CHECK_WRITES(HPI_WRITES_OWN_MEMORY, &set_bit, hp_elements(1), bits, borrow(queue, 4, plain, NULL));
    CHECK_WRITES(HPI_WRITES_ANYWHERE, &set_bit, hp_elements(1), bits, borrow(queue, 4, fine, NULL));
    CHECK_WRITES(HPI_WRITES_ANYWHERE, &set_bit, hp_elements(1), bits, borrow(queue, 4, array, PINNED));
    CHECK_WRITES(HPI_WRITES_ANYWHERE, &set_bit, hp_elements(1), bits, hp_arg_pointer(plain));
    CHECK_WRITES(HPI_WRITES_ANYWHERE, &set_bit_indirectly, hp_elements(1), hp_arg_struct(plain));
}

TEST(memory, a_launch_vouches_only_for_the_devices_own)
{
    if (!TEST_HAVE_LINT)
        SKIP("only the lint knows what a kernel writes");
    check_in_child(launch_on_each_kind);
}

CHILD_TEST(memory, a_launch_says_when_the_link_carries_no_atomics)
{
    setenv("FAKE_HIP_NO_ATOMICS", "1", 1);
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *pinned;
    CHECK_OK(hp_buffer_create(queue, 4, PINNED, &pinned));
    hp_buffer *bits = test_buffer(queue, 4, NULL);
    fake_hip_watch_launches(note_written);
    CHECK_WRITES(HPI_WRITES_OUT_OF_REACH, &set_bit, hp_elements(1), bits, pinned);
}

static void make_use_and_destroy(hp_queue *queue, size_t bytes)
{
    hp_buffer *temporary;
    CHECK_OK(hp_buffer_create(queue, bytes, NULL, &temporary));
    CHECK_OK(hp_launch(queue, &increase, hp_elements(1), temporary, 1));
    hp_buffer_destroy(temporary);
}

CHILD_TEST(memory, a_temporary_costs_no_allocation_and_no_wait)
{
    hp_queue *queue = queue_on_gpu(0);
    make_use_and_destroy(queue, 1 << 20);
    const long allocations = fake_hip_count(0).allocations;
    fake_hip_fail("hipStreamSynchronize", 0, hipErrorUnknown);
    for (size_t i = 0; i < 10; i++)
        make_use_and_destroy(queue, (1 << 20) - 1000 * i);
    CHECK(!fake_hip_failed_call() && fake_hip_count(0).allocations == allocations);
    hp_queue_destroy(queue);
    check_all_released();
}

CHILD_TEST(memory, what_is_kept_has_a_cap_and_goes_back_before_an_allocation_fails)
{
    hp_queue *queue = queue_on_gpu(0);
    hp_buffer *parts[5], *small;
    const long allocations = fake_hip_count(0).allocations;
    for (size_t i = 0; i < COUNT(parts); i++)
        CHECK_OK(hp_buffer_create(queue, HP_KEPT_BYTES / 4, NULL, &parts[i]));
    for (size_t i = 0; i < COUNT(parts); i++)
        hp_buffer_destroy(parts[i]);
    CHECK_EQ(fake_hip_count(0).allocations, allocations + 4);
    fake_hip_fail("hipMalloc", 0, hipErrorOutOfMemory);
    CHECK_OK(hp_buffer_create(queue, 100, NULL, &small));
    CHECK_EQ(fake_hip_count(0).allocations, allocations + 1);

    CHECK(hp_buffer_pointer(small));
    hp_buffer_destroy(small);
    CHECK_EQ(fake_hip_count(0).allocations, allocations);
}
