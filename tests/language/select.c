#include "kernels/particles.h"
#include "support.h"

HP_DECLARE_KERNEL(keep_records);
HP_DECLARE_KERNEL(keep_noisy_cells);
HP_DECLARE_KERNEL(keep_all_but_five);

static guarded records(hp_queue *queue, int64_t count)
{
    pair *const all = test_alloc(count * sizeof *all);
    for (int64_t i = 0; i < count; i++)
        all[i] = (pair){i, 2 * i};
    return guard(queue, count * sizeof *all, all);
}

static void check_records(const pair *kept, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        CHECK(kept[i].key == i / 2 * 3 + i % 2 + 1 && kept[i].payload == 2 * kept[i].key);
}

KERNEL_TEST(selections, keep_records_in_order_and_refuse_to_overwrite_them)
{
    const int64_t n = size_for(queue, 6001, 3000001, 3000001);
    const guarded given = records(queue, n), kept = guard(queue, n / 3 * 2 * sizeof(pair), NULL);
    int64_t count = -1;
    CHECK_OK(hp_launch(queue, &keep_records, hp_elements(n), kept.buffer, hp_arg_result(&count), given.buffer));
    CHECK_EQ(count, n / 3 * 2);
    check_records(unguard(queue, kept), count);
    CHECK_STATUS(hp_launch(queue, &keep_records, hp_elements(n), given.buffer, hp_arg_result(&count), given.buffer),
                 HP_ERROR_INVALID, "overlap");
    CHECK_OK(hp_launch(queue, &keep_records, hp_elements(0), kept.buffer, hp_arg_result(&count), given.buffer));
    CHECK_EQ(count, 0);
}

KERNEL_TEST(selections, say_how_much_room_they_lacked)
{
    const guarded given = records(queue, 6001);
    for (int room = 0; room < 4000; room += 1333) {
        const guarded kept = guard(queue, room * sizeof(pair), NULL), on_device = guard(queue, sizeof(int64_t), NULL);
        int64_t count = -1;
        CHECK_STATUS(
            hp_launch(queue, &keep_records, hp_elements(6001), kept.buffer, hp_arg_result(&count), given.buffer),
            HP_ERROR_KERNEL, "'kept'", "room");
        CHECK_EQ(count, 4000);
        CHECK_OK(hp_launch(queue, &keep_records, hp_elements(6001), kept.buffer, on_device.buffer, given.buffer));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "'kept'", "room");
        CHECK_EQ(*(int64_t *)unguard(queue, on_device), 4000);
        check_records(unguard(queue, kept), room);
    }
}

KERNEL_TEST(selections, agree_with_a_serial_loop_when_replayed)
{
    for (unsigned eighths = 0; eighths <= 8; eighths += 1 + eighths % 2) {
        const int64_t nx = test_random_in(1, 900), ny = test_random_in(1, size_for(queue, 30, 900, 2000));
        test_context("%ld x %ld cells, %u eighths", nx, ny, eighths);
        const guarded kept = guard(queue, nx * ny * sizeof(int), NULL), count = guard(queue, sizeof(int64_t), NULL);
        hp_recording *recording;
        CHECK_OK(hp_queue_begin_recording(queue));
        CHECK_OK(
            hp_launch(queue, &keep_noisy_cells, hp_between(-3, nx - 3, 2, ny + 2), kept.buffer, count.buffer, eighths));
        CHECK_OK(hp_queue_end_recording(queue, &recording));
        for (int i = 0; i < 2; i++)
            CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        hp_recording_destroy(recording);
        const int *got = unguard(queue, kept);
        int64_t wanted = 0;
        for (int64_t i = 0; i < nx * ny; i++) {
            const int64_t cell = 1000 * (i / nx + 2) + i % nx - 3;
            if (noise(cell) % 8 < eighths)
                CHECK_EQ(got[wanted++], cell);
        }
        CHECK_EQ(*(int64_t *)unguard(queue, count), wanted);
        for (int64_t i = wanted; i < nx * ny; i++)
            CHECK_EQ((uint32_t)got[i], UNTOUCHED_WORD);
    }
}

TEST_ON("amd,nvidia", selections, count_past_32_bits)
{
    skip_if_small(queue);
    const int64_t n = (INT64_C(1) << 32) + 100000;
    hp_buffer *kept;
    int64_t count;
    uint8_t last;
    CHECK_OK(hp_buffer_create(queue, n, NULL, &kept));
    test_keep(kept);
    CHECK_OK(hp_launch(queue, &keep_all_but_five, hp_elements(n), kept, hp_arg_result(&count)));
    CHECK_EQ(count, n - 5);
    CHECK_OK(hp_buffer_read(queue, kept, n - 6, 1, &last));
    CHECK_EQ(last, (n - 1) % 251);
}
