/* Cells that loop over their own struct. */
#include "kernels/particles.h"
#include "support.h"

HP_DECLARE_KERNEL(walk_own);
HP_DECLARE_KERNEL(walk_by_address);
HP_DECLARE_KERNEL(walk_some);

static pair walked(pair p)
{
    while (p.key != 1 && p.payload <= 40)
        p = (pair){p.key % 2 ? 3 * p.key + 1 : p.key / 2, p.payload + 1};
    return p;
}

KERNEL_TEST(own_elements, hold_what_each_cell_left_however_it_ended)
{
    enum { COUNT = 700, FIRST = 3 };
    const hp_kernel *const kernels[] = {&walk_own, &walk_by_address, &walk_some};
    pair start[COUNT];
    for (int i = 0; i < COUNT; i++)
        start[i] = (pair){i + 1, i % 5};
    for (int k = 0; k < 2 * COUNT_OF(kernels); k++) {
        test_context("round %d", k);
        const guarded walkers = guard(queue, sizeof start, start);
        const hp_launch_options options = {.size = sizeof options, .mapping = k % 2 ? HP_MAPPING_STRETCHES : 0};
        const int end = kernels[k / 2] == &walk_some ? 2 * COUNT : COUNT;
        CHECK_OK(hp_launch_with(queue, kernels[k / 2], hp_between(FIRST, end), &options, HP_NO_WAIT, NULL,
                                walkers.buffer, COUNT, (uint64_t)(uintptr_t)hp_buffer_pointer(walkers.buffer)));
        const pair *got = unguard(queue, walkers);
        for (int i = 0; i < COUNT; i++) {
            const pair wanted = i < FIRST ? start[i] : walked(start[i]);
            CHECK(got[i].key == wanted.key && got[i].payload == wanted.payload);
        }
    }
}
