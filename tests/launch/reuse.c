/* A launch that is like an earlier one reuses its plan. Whatever differs must still count. */
#include "support.h"

TEST_ON_DEVICES(repeated_launches, take_new_numbers_and_check_them)
{
    hp_buffer *data = test_buffer(queue, 40, NULL);
    for (int i = 1; i <= 4; i++)
        CHECK_OK(hp_call(queue, add, hp_elements(10), data, i));
    CHECK_STATUS(hp_call(queue, add, hp_elements(10), data, INT64_C(1) << 40), HP_ERROR_INVALID, "is int");
    CHECK_OK(hp_call(queue, add, hp_elements(10), data, 100.0));
    CHECK_STATUS(hp_call(queue, add, hp_elements(10), data, 0.5), HP_ERROR_INVALID, "passed 0.5");
    CHECK_OK(hp_call(queue, add, hp_elements(10), data, 1000));
    CHECK_OK(hp_call(queue, add, hp_elements(9), data, 1000));
    CHECK_EQ(int_at(queue, data, 9), 1110);
}

/* The allocator gives the same address to each handle. */
TEST_ON_DEVICES(repeated_launches, tell_a_new_buffer_from_one_that_is_gone)
{
    hp_buffer *data = test_buffer(queue, 40, NULL);
    for (size_t i = 0; i < 10; i++) {
        hp_buffer *view;
        CHECK_OK(hp_buffer_view(data, 4 * i, 4, &view));
        for (int again = 0; again < 2; again++)
            CHECK_OK(hp_call(queue, add, hp_elements(1), view, 1));
        hp_buffer_destroy(view);
    }
    for (size_t i = 0; i < 10; i++)
        CHECK_EQ(int_at(queue, data, i), 2);
}

TEST_ON_DEVICES(repeated_launches, see_a_mapping_a_pointer_and_a_variable_change)
{
    hp_buffer *data = test_buffer(queue, 8, NULL);
    int *const first = hp_buffer_pointer(data), sums[3];
    void *mapped;
    for (int i = 0; i < 3; i++) {
        CHECK_OK(hp_call(queue, add, hp_elements(1), hp_arg_pointer(first + i / 2), 1));
        CHECK_OK(hp_launch(queue, &total, hp_elements(2), data, hp_arg_result(&sums[i])));
    }
    CHECK_ARRAY_EQ(sums, ((int[]){1, 2, 3}), 3);
    CHECK_EQ(int_at(queue, data, 1), 1);
    CHECK_OK(hp_buffer_map(queue, data, HP_ACCESS_READ, &mapped));
    CHECK_STATUS(hp_launch(queue, &total, hp_elements(2), data, hp_arg_result(&sums[2])), HP_ERROR_INVALID, "mapped");
}

TEST_ON_DEVICES(repeated_launches, with_options_see_each_option_change)
{
    hp_buffer *data = test_buffer(queue, 40, NULL), *other = test_buffer(queue, 4, NULL);
    hp_buffer_use use = {other, HP_ACCESS_READ};
    hp_launch_options options = {.size = sizeof options, .uses = &use, .use_count = 1};
    hp_event *event;
    void *mapped;
    for (int i = 0; i < 3; i++) {
        CHECK_OK(hp_launch_with(queue, &add, hp_elements(10), &options, HP_NO_WAIT, &event, data, i));
        CHECK_OK(hp_event_wait(event));
        hp_event_destroy(event);
    }
    use.access = 0;
    CHECK_STATUS(hp_launch_with(queue, &add, hp_elements(10), &options, HP_NO_WAIT, NULL, data, 9), HP_ERROR_INVALID,
                 "hp_access");
    use.access = HP_ACCESS_READ;
    options.group[0] = 7;
    CHECK_STATUS(hp_launch_with(queue, &add, hp_elements(10), &options, HP_NO_WAIT, NULL, data, 9), HP_ERROR_INVALID,
                 "its group");
    options.group[0] = 0;
    CHECK_OK(hp_launch_with(queue, &add, hp_elements(10), &options, HP_NO_WAIT, NULL, data, 10));
    CHECK_OK(hp_buffer_map(queue, other, HP_ACCESS_READ, &mapped));
    CHECK_STATUS(hp_launch_with(queue, &add, hp_elements(10), &options, HP_NO_WAIT, NULL, data, 9), HP_ERROR_INVALID,
                 "mapped");
    CHECK_OK(hp_launch(queue, &add, hp_elements(10), data, 100));
    CHECK_EQ(int_at(queue, data, 9), 113);
}
