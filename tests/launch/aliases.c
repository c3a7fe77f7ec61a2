#include "support.h"

HP_DECLARE_KERNEL(combine);
HP_DECLARE_KERNEL(run_along);

enum { NX = 150, NY = 37, CELLS = NX * NY };

TEST_ON_DEVICES(aliased_arrays, see_each_others_writes)
{
    hp_buffer *u = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(NX, NY), counting(CELLS));
    hp_buffer *v = test_typed_buffer(queue, hp_type_of(int), hp_shape_of(NX, NY), counting(CELLS));
    CHECK_OK(hp_launch(queue, &combine, hp_elements(NX, NY), u, v, u));
    const int *got = test_read(queue, u, sizeof(int[CELLS]));
    for (int i = 0; i < CELLS; i++)
        CHECK_EQ(got[i], 2 * i + 2);
    CHECK_OK(hp_launch(queue, &run_along, hp_between(1, NX, 0, NY), v, v));
    got = test_read(queue, v, sizeof(int[CELLS]));
    for (int i = 0, sum = 0; i < CELLS; i++)
        CHECK_EQ(got[i], sum = i + (i % NX ? sum : 0));
}
