/* The check device refuses what a GPU would. */
#include "support.h"

HP_DECLARE_KERNEL(reverse);
HP_DECLARE_KERNEL(use_static_local);

static hp_status reverse_with(hp_queue *queue, hp_launch_options options, hp_buffer *values)
{
    options.size = sizeof options;
    return hp_launch_with(queue, &reverse, hp_groups(1), &options, HP_NO_WAIT, NULL, values, hp_arg_local(N), N);
}

CHECK_TEST(limits, static_and_sized_local_memory_add_up)
{
    enum { LEFT = 65536 - 10000 * sizeof(int) };
    hp_buffer *out = test_buffer(queue, BYTES, NULL);
    CHECK_STATUS(hp_launch(queue, &use_static_local, hp_groups(1), out, hp_arg_local(LEFT + 1)), HP_ERROR_LIMIT,
                 "static 40000", "65536");
    CHECK_OK(hp_launch(queue, &use_static_local, hp_groups(1), out, hp_arg_local(LEFT)));
    CHECK_EQ(*(int *)test_read(queue, out, sizeof(int)), 2);
}

CHECK_TEST(limits, group_size)
{
    hp_buffer *values = counting_buffer(queue);
    CHECK_STATUS(reverse_with(queue, (hp_launch_options){.group = {1025}}, values), HP_ERROR_LIMIT, "1024");
    CHECK_OK(reverse_with(queue, (hp_launch_options){.group = {1024}}, values));
    CHECK_EQ(*(int *)test_read(queue, values, sizeof(int)), N - 1);
}

TEST_ON("check:32", limits, wave_width)
{
    hp_buffer *values = counting_buffer(queue);
    CHECK_STATUS(reverse_with(queue, (hp_launch_options){.wave_width = 64}, values), HP_ERROR_UNSUPPORTED, "64");
    CHECK_OK(reverse_with(queue, (hp_launch_options){.wave_width = 32}, values));
    CHECK_EQ(*(int *)test_read(queue, values, sizeof(int)), N - 1);
}
