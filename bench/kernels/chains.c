/* The loops of the rows for batches, as first drafts. They are built with their source, and again without. */
#include <hipar/kernel.h>

#include "../baselines/chains.h"

#ifdef WITHOUT_SOURCE
#define NAMED(name) bare_##name
#else
#define NAMED(name) chain_##name
#endif
#define DEFINE(name, ...) HP_KERNEL(name, __VA_ARGS__)
#define ARGUMENTS \
    HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, a), HP_IN_ARRAY(double, b), HP_IN_ARRAY(double, d), \
        HP_VALUE(double, c)

#define OUT(k) hp_at(out, x, y, k)
#define A(i, j, k) hp_at(a, x + (i), y + (j), k)
#define B(i, j, k) hp_at(b, x + (i), y + (j), k)
#define D(i, j, k) hp_at(d, x + (i), y + (j), k)
#define IN_A_PLANE(name, ...) \
    DEFINE(NAMED(name), HP_RANGE(x, y), ARGUMENTS) \
    { \
        (void)b, (void)d, (void)c; \
        __VA_ARGS__; \
    }
PLANE_LOOPS(IN_A_PLANE)

#ifndef WITHOUT_SOURCE
#undef OUT
#undef A
#undef B
#undef D
#define OUT(k) hp_at(out, x, y, z)
#define A(i, j, k) hp_at(a, x + (i), y + (j), z + (k))
#define B(i, j, k) hp_at(b, x + (i), y + (j), z + (k))
#define D(i, j, k) hp_at(d, x + (i), y + (j), z + (k))
#define SCALAR hp_at(d, 0, 0, 0)
#define IN_A_BOX(name, ...) \
    DEFINE(NAMED(name), HP_RANGE(x, y, z), ARGUMENTS) \
    { \
        (void)b, (void)d; \
        __VA_ARGS__; \
    }
BOX_LOOPS(IN_A_BOX)

HP_KERNEL(chain_dot, HP_RANGE(x, y, z), HP_REDUCE(hp_sum, double, sum), HP_IN_ARRAY(double, a), HP_IN_ARRAY(double, b))
{
    hp_part(sum) += A(0, 0, 0) * B(0, 0, 0);
}
#endif
