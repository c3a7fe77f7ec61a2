#include "random.h"

#include <hipar/kernel.h>

/* Makes a block's `draws_in_block` numbers, and stores those that the buffer has: at once, if it can. */
#define DRAW(T, draws_in_block, draw) \
    do { \
        typedef struct run { \
            _Alignas((draws_in_block) * sizeof(T)) T numbers[draws_in_block]; \
        } run; \
        hp_random random = hp_random_at(draws.seed, draws.stream, (draws.first_block + block) * 4); \
        const int64_t first = block * (draws_in_block)-draws.lead; \
        run made; \
        HP_UNROLL \
        for (int i = 0; i < (draws_in_block); i++) \
            made.numbers[i] = draw(&random); \
        if (first >= 0 && first + (draws_in_block) <= draws.count && \
            ((uintptr_t)out - draws.lead * sizeof(T)) % sizeof made == 0) { \
            *(run *)((T *)out + first) = made; \
            break; \
        } \
        HP_UNROLL \
        for (int i = 0; i < (draws_in_block); i++) \
            if (first + i >= 0 && first + i < draws.count) \
                ((T *)out)[first + i] = made.numbers[i]; \
    } while (0)

HP_KERNEL(hpi_draw_uniform, HP_RANGE(block), HP_OUT(char, out), HP_VALUE(hpi_draws, draws))
{
    if (draws.kind == HPI_UNIFORM_FLOAT)
        DRAW(float, 4, hp_random_float);
    else if (draws.kind == HPI_UNIFORM_DOUBLE)
        DRAW(double, 2, hp_random_double);
    else if (draws.kind == HPI_BITS)
        DRAW(uint32_t, 4, hp_random_bits);
    else
        DRAW(uint64_t, 2, hp_random_bits_64);
}

HP_KERNEL(hpi_draw_normal, HP_RANGE(block), HP_OUT(char, out), HP_VALUE(hpi_draws, draws))
{
    if (draws.kind == HPI_NORMAL_FLOAT)
        DRAW(float, 2, hp_random_normal_float);
    else
        DRAW(double, 1, hp_random_normal_double);
}
