/* Nests with an ordered axis. Built again with HPI_CHECK_STAGING, those along x use local memory on the check device
 * too, as they do on a GPU. */
#include "sweeps.h"

#include <hipar/kernel.h>

#define FIRST_1(x, ...) x
#define FIRST_2(x, y, ...) x, y
#define FIRST_3(x, y, z, ...) x, y, z
#define FIRST_4(x, y, z, a, ...) x, y, z, a
#define FIRST_5(x, y, z, a, b, ...) x, y, z, a, b
#define FIRST_6(...) __VA_ARGS__
#define ABSENT_1 y = 0, z = 0, a = 0, b = 0, c = 0,
#define ABSENT_2 z = 0, a = 0, b = 0, c = 0,
#define ABSENT_3 a = 0, b = 0, c = 0,
#define ABSENT_4 b = 0, c = 0,
#define ABSENT_5 c = 0,
#define ABSENT_6
#define INDEX_0 x
#define INDEX_1 y
#define INDEX_2 z
#define INDEX_3 a
#define INDEX_5 c
#define ORDER_UP HP_UPWARDS
#define ORDER_DOWN HP_DOWNWARDS

#define MOVED(d, along) (axis == (along)) * (d)*direction
#define INDICES(d, dy) x + MOVED(d, 0), y + MOVED(d, 1) + (dy), z + MOVED(d, 2), a + MOVED(d, 3), b, c + MOVED(d, 5)
#define CALL(macro, ...) macro(__VA_ARGS__)
#define AT(pick, array, d, dy) hp_at(array, CALL(pick, INDICES(d, dy)))

#ifdef HPI_CHECK_STAGING
#define NAME(suffix) staged_##suffix
#define EACH EACH_SWEEP_ALONG_X
#else
#define NAME(suffix) sweep_##suffix
#define EACH EACH_SWEEP
#endif

/* A rule gets the macro that takes as many indices as the range has. */
#define U(pick, d) AT(pick, u, d, 0)
#define V(pick, d) AT(pick, v, d, 0)
#define V_BESIDE(pick) AT(pick, v, 0, 1)
#define IS_FIRST (along == start)
#define DEFINE(rule, rank, its_axis, way, bits) \
    HP_KERNEL(NAME(rule##_##rank##_##its_axis), HP_RANGE(FIRST_##rank(x, y, z, a, b, c)), \
              ORDER_##way(INDEX_##its_axis), HP_INOUT_ARRAY(uint##bits##_t, u), HP_VALUE(int64_t, start), \
              HP_IN_ARRAY(uint##bits##_t, v)) \
    { \
        enum { axis = its_axis, direction = way }; \
        __attribute__((unused)) const int64_t ABSENT_##rank along = INDEX_##its_axis; \
        RULE_##rule(FIRST_##rank, uint##bits##_t); \
    }

EACH(DEFINE)

/* Each finds out how its array is laid out, so that must be the real one. */
HP_KERNEL(NAME(pitch), HP_RANGE(x, y), HP_UPWARDS(x), HP_OUT_ARRAY(int64_t, u))
{
    hp_at(u, x, y) = x * hp_array_shape(u).row_bytes;
}

HP_KERNEL(NAME(address), HP_RANGE(x, y), HP_UPWARDS(x), HP_OUT_ARRAY(int64_t, u))
{
    hp_at(u, x, y) = &hp_at(u, x, y) - u;
}

#ifndef HPI_CHECK_STAGING
HP_KERNEL(from_the_row_before, HP_RANGE(x, y), HP_UPWARDS(x), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) += hp_at(u, x - 1, y - 1);
}

HP_KERNEL(sometimes_from_the_row_before, HP_RANGE(x, y), HP_UPWARDS(x), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) += y == 2 ? hp_at(u, x, y - 1) : 1;
}

HP_KERNEL(the_wrong_way, HP_RANGE(x, y), HP_DOWNWARDS(x), HP_OUT_ARRAY(int, u))
{
    hp_at(u, x, y) = x ? hp_at(u, x - 1, y) + 1 : 0;
}

HP_KERNEL(in_no_order, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u))
{
    hp_at(u, x, y) += hp_at(u, x, y - 1);
}
#endif
