#include "random.h"

#include <hipar/kernel.h>

/* Makes `made`: the numbers of the group's block `i`. */
#define MAKE(draws_in_block, draw) \
    hp_random random = hp_random_at(draws.seed, draws.stream, (draws.first_block + hp_group_first(g, 0) + i) * 4); \
    run made; \
    HP_UNROLL \
    for (int k = 0; k < (draws_in_block); k++) \
    made.numbers[k] = draw(&random)

/* Where the buffer has all of a group's numbers, each block is one store, and an item's blocks share their keys. */
#define DRAW(T, draws_in_block, draw) \
    do { \
        typedef struct run { \
            _Alignas((draws_in_block) * sizeof(T)) T numbers[draws_in_block]; \
        } run; \
        const int64_t first = hp_group_first(g, 0) * (draws_in_block)-draws.lead; \
        if (first >= 0 && first + HPI_DRAW_BLOCKS * (draws_in_block) <= draws.count && \
            ((uintptr_t)out - draws.lead * sizeof(T)) % sizeof(run) == 0) { \
            hp_for_each_upto_nowait(g, i, HPI_DRAW_BLOCKS, HPI_DRAW_BLOCKS) { \
                MAKE(draws_in_block, draw); \
                ((run *)((T *)out + first))[i] = made; \
            } \
            break; \
        } \
        hp_for_each_nowait(g, i, hp_group_extent(g, 0)) { \
            MAKE(draws_in_block, draw); \
            const int64_t at = first + i * (draws_in_block); \
            HP_UNROLL \
            for (int k = 0; k < (draws_in_block); k++) \
                if (at + k >= 0 && at + k < draws.count) \
                    ((T *)out)[at + k] = made.numbers[k]; \
        } \
    } while (0)

#define HAS_SIXTEEN_BITS (draws.stored == HPI_HALF || draws.stored == HPI_BFLOAT16)
#define NARROW_UNIFORM(random) narrowed(below_one(hp_random_float(random), draws.stored), draws.stored)
#define NARROW_NORMAL(random) narrowed(hp_random_normal_float(random), draws.stored)

HP_FUNCTION float below_one(float x, int64_t stored)
{
    return hp_min(x, stored == HPI_HALF ? 1 - 0x1p-11f : 1 - 0x1p-8f);
}

HP_FUNCTION uint16_t narrowed(float x, int64_t stored)
{
    return stored == HPI_HALF ? hpi_half_bits(x) : hpi_bfloat16_bits(x);
}

HP_KERNEL(hpi_draw_uniform, HP_GROUP(g, 256), HP_COVERS(HPI_DRAW_BLOCKS), HP_OUT(char, out), HP_VALUE(hpi_draws, draws))
{
    if (HAS_SIXTEEN_BITS)
        DRAW(uint16_t, 4, NARROW_UNIFORM);
    else if (draws.kind == HPI_UNIFORM_FLOAT)
        DRAW(float, 4, hp_random_float);
    else if (draws.kind == HPI_UNIFORM_DOUBLE)
        DRAW(double, 2, hp_random_double);
    else if (draws.kind == HPI_BITS)
        DRAW(uint32_t, 4, hp_random_bits);
    else
        DRAW(uint64_t, 2, hp_random_bits_64);
}

HP_KERNEL(hpi_draw_normal, HP_GROUP(g, 256), HP_COVERS(HPI_DRAW_BLOCKS), HP_OUT(char, out), HP_VALUE(hpi_draws, draws))
{
    if (HAS_SIXTEEN_BITS)
        DRAW(uint16_t, 2, NARROW_NORMAL);
    else if (draws.kind == HPI_NORMAL_FLOAT)
        DRAW(float, 2, hp_random_normal_float);
    else
        DRAW(double, 1, hp_random_normal_double);
}
