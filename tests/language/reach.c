/* A range that would pass an argument's ends is refused, and no other. */
#include "support.h"

HP_DECLARE_KERNEL(reach_ahead);
HP_DECLARE_KERNEL(reach_above);
HP_DECLARE_KERNEL(reach_unknown);
HP_DECLARE_KERNEL(reach_by_macro);
HP_DECLARE_KERNEL(reach_in_both_arms);
HP_DECLARE_KERNEL(reach_in_a_loop);
HP_DECLARE_KERNEL(reach_in_an_initialiser);

static void check_ahead(hp_queue *queue, const hp_kernel *kernel)
{
    need_facts(queue, kernel);
    const guarded y = guard_zeros(queue, 3 * sizeof(int));
    hp_buffer *x = test_buffer(queue, 3 * sizeof(int), (int[]){1, 2, 3});
    CHECK_STATUS(hp_launch(queue, kernel, hp_elements(3), y.buffer, x), HP_ERROR_INVALID, "argument 2 (x)",
                 "reaches index 3 along x", "from 0 to 2");
    CHECK_STATUS(hp_launch(queue, kernel, hp_between(-1, 1), y.buffer, x), HP_ERROR_INVALID, "(y)", "index -1");
    CHECK_OK(hp_launch(queue, kernel, hp_between(9, 9), y.buffer, x));
    CHECK_OK(hp_launch(queue, kernel, hp_elements(2), y.buffer, x));
    const int *got = unguard(queue, y);
    CHECK_ARRAY_EQ(got, ((int[]){2, 3, 0}), 3);
}

KERNEL_TEST(reach, past_a_pointer_is_refused)
{
    check_ahead(queue, &reach_ahead);
}

KERNEL_TEST(reach, is_seen_through_macros_branches_loops_and_initialisers)
{
    check_ahead(queue, &reach_by_macro);
    check_ahead(queue, &reach_in_both_arms);
    check_ahead(queue, &reach_in_a_loop);
    check_ahead(queue, &reach_in_an_initialiser);
}

static void destroy_module(void *module)
{
    hp_module_destroy(module);
}

KERNEL_TEST(reach, is_kept_with_a_kernel_from_a_string_and_with_its_export)
{
    const hp_module_options options = {.size = sizeof options, .flags = HP_MODULE_NO_CACHE};
    hp_module *module, *loaded;
    const hp_kernel *kernel;
    const void *bytes;
    size_t length;
    CHECK_OK(hp_module_compile(queue,
                               "#include <hipar/kernel.h>\nHP_KERNEL(k, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x)) { "
                               "y[i] = *(x + 1 + i); }\n",
                               &options, &module));
    test_defer(destroy_module, module);
    CHECK_OK(hp_module_get_kernel(module, "k", &kernel));
    check_ahead(queue, kernel);
    CHECK_OK(hp_module_export(module, &bytes, &length));
    CHECK_OK(hp_module_load(queue, bytes, length, &loaded));
    test_defer(destroy_module, loaded);
    CHECK_OK(hp_module_get_kernel(loaded, "k", &kernel));
    CHECK(kernel_info(queue, kernel).reach_known);
    check_ahead(queue, kernel);
}

KERNEL_TEST(reach, past_an_axis_is_refused_through_a_helper)
{
    need_facts(queue, &reach_above);
    hp_buffer *out = shaped_view(guard_zeros(queue, 80), sizeof(int), hp_shape_between(0, 4, -2, 3));
    hp_buffer *u = shaped_view(guard_zeros(queue, 80), sizeof(int), hp_shape_between(0, 5, -1, 3));
    CHECK_STATUS(hp_launch(queue, &reach_above, hp_between(0, 4, -1, 3), out, u), HP_ERROR_INVALID, "(u)",
                 "index -2 along y", "from -1 to 2");
    CHECK_STATUS(hp_launch(queue, &reach_above, hp_elements(5, 1), out, u), HP_ERROR_INVALID, "(out)",
                 "index 4 along x");
    CHECK_OK(hp_launch(queue, &reach_above, hp_elements(4, 3), out, u));
}

KERNEL_TEST(reach, that_is_computed_or_may_be_skipped_is_not_refused)
{
    const guarded y = guard_zeros(queue, 2 * sizeof(int));
    CHECK_OK(hp_launch(queue, &reach_unknown, hp_elements(7), y.buffer,
                       test_buffer(queue, 2 * sizeof(int), (int[]){10, 20}), 2));
    const int *got = unguard(queue, y);
    CHECK_ARRAY_EQ(got, ((int[]){66, 116}), 2);
}
