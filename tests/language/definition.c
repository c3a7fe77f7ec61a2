/* A kernel's arguments and settings, tables and assertions. */
#include "kernels/everyday.h"
#include "support.h"

HP_DECLARE_KERNEL(use_tables);
HP_DECLARE_KERNEL(assert_below);
HP_DECLARE_KERNEL(demand_shape);
HP_DECLARE_KERNEL(copy_mixture);
HP_DECLARE_KERNEL(take_disputed);
HP_DECLARE_KERNEL(take_many);

KERNEL_TEST(tables, are_read_at_constant_and_computed_places)
{
    enum { N = 150 };
    int fourth_powers[N + 4];
    for (int i = 0; i < N + 4; i++)
        fourth_powers[i] = (i - 75) * (i - 75) * (i - 75) * (i - 75);
    const guarded out = guard(queue, N * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &use_tables, hp_elements(N), test_buffer(queue, sizeof fourth_powers, fourth_powers),
                       out.buffer));
    const int *got = unguard(queue, out), shifts[] = {2, 6, 4, 8};
    for (int i = 0; i < N; i++)
        CHECK_EQ(got[i], 24 + shifts[i % 4]);
}

KERNEL_TEST(assertions, name_their_line_and_leave_the_queue_usable)
{
    enum { LIMIT = 300 };
    const guarded out = guard_zeros(queue, LIMIT * sizeof(int)), line = guard(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &assert_below, hp_elements(1), out.buffer, LIMIT, line.buffer));
    const char *site = test_format("everyday.c:%d", *(int *)unguard(queue, line));
    for (int round = 0; round < 2; round++) {
        CHECK_OK(
            hp_launch(queue, &assert_below, hp_elements(round ? 3000 : LIMIT + 1), out.buffer, LIMIT, line.buffer));
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, site, "i < limit");
        const int *got = unguard(queue, out);
        for (int i = 0; i < LIMIT; i++)
            CHECK_EQ(got[i], 1);
    }
}

KERNEL_TEST(assertions, let_a_function_demand_a_shape)
{
    const guarded out = guard_zeros(queue, 32 * sizeof(int));
    const group_shape wrong = {4, 8, 1, 32}, right = {8, 4, 1, 32};
    CHECK_OK(LAUNCH_AS(wrong, queue, &demand_shape, hp_groups(1), out.buffer));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "everyday.c:", "shape must be 8, 4");
    CHECK_EQ(*(int *)unguard(queue, out), 0);
    CHECK_OK(LAUNCH_AS(right, queue, &demand_shape, hp_groups(1), out.buffer));
    const int *got = unguard(queue, out);
    for (int i = 0; i < 32; i++)
        CHECK_EQ(got[i], 1);
}

KERNEL_TEST(arguments, keep_the_layout_of_a_struct)
{
    const mixture value = {'m', 0.1, {1, -2, 3}, {2.5, 7, -9}, true, LIGHT, {1.5, -4}, 200};
    const guarded out = guard_zeros(queue, 2 * sizeof value);
    CHECK_OK(hp_launch(queue, &copy_mixture, hp_groups(1), 'b', hp_arg_struct(value), -300, out.buffer));
    const mixture *got = unguard(queue, out);
    const mixture expected[] = {value, {'b', 2.5, {0, 0, -300}, {0, 0, -2}, false, LIGHT, {1.5, 4}, sizeof value}};
    for (int i = 0; i < 2; i++) {
        CHECK_EQ(got[i].letter, expected[i].letter);
        CHECK_EQ(got[i].real, expected[i].real);
        CHECK_ARRAY_EQ(got[i].shorts, expected[i].shorts, 3);
        CHECK_SAME_RECORD(got[i].inner, expected[i].inner);
        CHECK_EQ(got[i].flag, expected[i].flag);
        CHECK_EQ(got[i].shade, expected[i].shade);
        CHECK_EQ(got[i].turned.re, expected[i].turned.re);
        CHECK_EQ(got[i].turned.im, expected[i].turned.im);
        CHECK_EQ(got[i].last, expected[i].last);
    }
}

TEST_ON("check,amd,nvidia", arguments, refuse_a_struct_whose_size_the_compilers_dispute)
{
    const disputed value = {{1}};
    const guarded out = guard_zeros(queue, sizeof(int));
    CHECK_STATUS(hp_launch(queue, &take_disputed, hp_groups(1), hp_arg_struct(value), out.buffer), HP_ERROR_IMAGE,
                 "take_disputed", "value");
    CHECK_EQ(*(int *)unguard(queue, out), 0);
}

#define TWELVE(k) \
    -128 + (k), 0.1 + (k), 65535 - (k), -5000000000 - (k), (k) % 2, 0.25 + (k), 255 - (k), 6000000000 + (k), \
        -32768 + (k), 4294967295 - (k), 7000000000 + (k), -2147483647 + (k)

KERNEL_TEST(arguments, come_in_dozens_and_of_every_width)
{
    const double expected[SCALAR_ARGUMENTS] = {TWELVE(0), TWELVE(1), TWELVE(2)};
    const guarded out = guard(queue, sizeof expected, NULL);
    CHECK_OK(hp_launch(queue, &take_many, hp_elements(SCALAR_ARGUMENTS), TWELVE(0), TWELVE(1), TWELVE(2), out.buffer));
    const double *got = unguard(queue, out);
    CHECK_ARRAY_EQ(got, expected, SCALAR_ARGUMENTS);
    CHECK_EQ(kernel_info(queue, &take_many).argument_count, SCALAR_ARGUMENTS + 1);
}
