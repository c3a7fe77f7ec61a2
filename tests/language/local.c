/* Local memory: static, and sized at run time. */
#include "kernels/phases.h"
#include "support.h"

HP_DECLARE_KERNEL(large_tile_a);
HP_DECLARE_KERNEL(large_tile_b);
HP_DECLARE_KERNEL(large_tile_c);
HP_DECLARE_KERNEL(tiles_in_turn);
HP_DECLARE_KERNEL(sized_tiles);

static uint32_t checksum(uint32_t words, uint32_t seed)
{
    return words * seed + words * (words - 1) / 2;
}

/* A reduction's scratch comes on top of the tiles. */
static void check_static_bytes(hp_queue *queue, const hp_kernel *kernel, size_t tile_bytes)
{
    const size_t bytes = kernel_info(queue, kernel).static_local_bytes;
    test_context("the kernel reports %zu bytes", bytes);
    if (device_info(queue)->kind == HP_DEVICE_HOST)
        CHECK_EQ(bytes, 0);
    else
        CHECK(bytes >= tile_bytes && bytes <= tile_bytes + 2048);
}

KERNEL_TEST(local_memory, of_a_function_is_charged_to_its_callers_alone)
{
    const hp_kernel *kernels[] = {&large_tile_a, &large_tile_b, &large_tile_c};
    for (int i = 0; i < COUNT_OF(kernels); i++) {
        const guarded out = guard(queue, sizeof(uint32_t), NULL);
        CHECK_OK(hp_launch(queue, kernels[i], hp_groups(1), out.buffer));
        CHECK_EQ(*(uint32_t *)unguard(queue, out), checksum(LARGE_TILE, 1));
        check_static_bytes(queue, kernels[i], LARGE_TILE * sizeof(uint32_t));
    }
}

KERNEL_TEST(local_memory, of_a_kernel_and_its_functions_adds_up)
{
    const guarded out = guard(queue, 5 * sizeof(uint32_t), NULL);
    CHECK_OK(hp_launch(queue, &tiles_in_turn, hp_groups(1), out.buffer));
    const uint32_t *got = unguard(queue, out);
    for (int seed = 0; seed < 4; seed++)
        CHECK_EQ(got[seed], checksum(SMALL_TILE, seed));
    CHECK_EQ(got[4], SMALL_TILE - 1);
    check_static_bytes(queue, &tiles_in_turn, sizeof(uint32_t) * 3 * SMALL_TILE);
}

static hp_status launch_sized(hp_queue *queue, int groups, guarded sums, int bytes, int more, int reals)
{
    return hp_launch(queue, &sized_tiles, hp_groups(groups), sums.buffer, hp_arg_local(bytes), bytes,
                     hp_arg_local(more), more, hp_arg_local(reals), reals);
}

static void check_sized(hp_queue *queue, int bytes, int more, int reals)
{
    const int groups = (int)size_for(queue, 1, 10, 3);
    const guarded sums = guard(queue, sizeof(double[4]) * groups, NULL);
    test_context("%d and %d bytes, and %d doubles", bytes, more, reals);
    CHECK_OK(launch_sized(queue, groups, sums, bytes, more, reals));
    const double *got = unguard(queue, sums), expected[4] = {1001, 2 * bytes, 3 * more, reals};
    for (int group = 0; group < groups; group++)
        CHECK_ARRAY_EQ(got + 4 * group, expected, 4);
}

KERNEL_TEST(local_memory, sized_at_run_time_is_aligned_and_all_usable)
{
    check_sized(queue, 128, 0, 16);
    check_sized(queue, 0, 0, 0);
    check_sized(queue, 4, 0, 0);
    check_sized(queue, 1001, 1001, 1);
    check_sized(queue, 1, 1, 1);
}

KERNEL_TEST(local_memory, passes_48_kib_with_no_other_call)
{
    check_sized(queue, 0, 0, 7680);
    check_sized(queue, 0, 0, 8);
}

KERNEL_TEST(local_memory, runs_at_the_reported_limit_and_no_further)
{
    const hp_kernel_info info = kernel_info(queue, &sized_tiles);
    const int limit = (int)info.max_local_bytes;
    CHECK(info.static_local_bytes + info.max_local_bytes <= device_info(queue)->local_bytes);
    check_sized(queue, limit, 0, 0);

    const guarded sums = guard_zeros(queue, sizeof(double[4]) * 10);
    const char *available = test_format("%zu", device_info(queue)->local_bytes);
    CHECK_STATUS(launch_sized(queue, 1, sums, limit + 1, 0, 0), HP_ERROR_LIMIT, test_format("%d", limit + 1),
                 available);
    CHECK_STATUS(launch_sized(queue, 10, sums, 1 << 20, 0, 0), HP_ERROR_LIMIT, "1048576", available);
    CHECK(hp_launch(queue, &sized_tiles, hp_groups(1), sums.buffer, hp_arg_local(0), 0, hp_arg_local(0), 0,
                    hp_arg_local((1ll << 61) + 1), 1) != HP_OK);
    CHECK_EQ(*(double *)unguard(queue, sums), 0);
}
