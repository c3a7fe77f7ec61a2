/* A private array gives each item its own elements, whatever their layout. */
#include "support.h"

HP_DECLARE_KERNEL(keep_by_shape);
HP_DECLARE_KERNEL(keep_by_capacity);
HP_DECLARE_KERNEL(keep_in_teams);

enum { KEPT = 5, GROUPS = 3 };

static hp_buffer *counting(hp_queue *queue, int items)
{
    int *numbers = test_alloc(sizeof(int[GROUPS][KEPT]) * items);
    for (int i = 0; i < GROUPS * KEPT * items; i++)
        numbers[i] = i;
    return test_buffer(queue, sizeof(int[GROUPS][KEPT]) * items, numbers);
}

static void check_reversed(hp_queue *queue, guarded out, int items)
{
    const int *got = unguard(queue, out);
    for (int i = 0; i < GROUPS * items; i++)
        for (int k = 0; k < KEPT; k++)
            CHECK_EQ(got[i * KEPT + KEPT - 1 - k], i * KEPT + k + (k == i % items % KEPT ? 1000 : 0));
}

KERNEL_TEST(private_arrays, keep_each_items_elements)
{
    for (int items = 1; items <= 100; items += 33) {
        test_context("%d items", items);
        const hp_launch_options options = {.size = sizeof options, .group = {items}};
        guarded out = guard(queue, sizeof(int[GROUPS][KEPT]) * items, NULL);
        CHECK_OK(hp_launch_with(queue, &keep_by_shape, hp_groups(GROUPS), &options, HP_NO_WAIT, NULL, out.buffer,
                                counting(queue, items)));
        check_reversed(queue, out, items);
        out = guard(queue, out.bytes, NULL);
        CHECK_OK(hp_launch(queue, &keep_by_capacity, hp_groups(GROUPS), out.buffer, counting(queue, items), items));
        check_reversed(queue, out, items);
    }
    const guarded out = guard(queue, sizeof(int[GROUPS][8][KEPT]), NULL);
    CHECK_OK(hp_launch(queue, &keep_in_teams, hp_groups(1), out.buffer, counting(queue, 8)));
    check_reversed(queue, out, 8);
}

KERNEL_TEST(private_arrays, report_a_phase_that_is_too_long)
{
    const guarded out = guard(queue, sizeof(int[GROUPS][101][KEPT]), NULL);
    CHECK_OK(hp_launch(queue, &keep_by_capacity, hp_groups(1), out.buffer, counting(queue, 101), 101));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "more items than 'kept' has room for");
}
