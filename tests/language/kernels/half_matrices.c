/* Each group has a product of its own, and they lie one after another. */
#include "matrices.h"

#include <hipar/kernel.h>

#define FACTORS(flags) \
    const int64_t problem = hp_group_id(g, 0); \
    hp_array(left, hp_packed(a + problem * p.m * p.k, (flags)&HP_TRANSPOSED_A ? p.m : p.k, \
                             (flags)&HP_TRANSPOSED_A ? p.k : p.m)); \
    hp_array(right, hp_packed(b + problem * p.k * p.n, (flags)&HP_TRANSPOSED_B ? p.k : p.n, \
                              (flags)&HP_TRANSPOSED_B ? p.n : p.k)); \
    hp_array(result, hp_packed(c + problem * p.m * p.n, p.n, p.m))

HP_KERNEL(multiply_halves, HP_GROUP(g), HP_INOUT(float, c), HP_IN(hp_half, a), HP_IN(hp_half, b), HP_VALUE(product, p))
{
    FACTORS(p.flags);
    hp_matrix_multiply(g, result, left, right, p.flags);
}

#define IN_REGISTERS(name, T, items, columns, rows) \
    HP_KERNEL(name, HP_GROUP(g, items), HP_INOUT(float, c), HP_IN(T, a), HP_IN(T, b), HP_VALUE(product, p)) \
    { \
        FACTORS(p.flags); \
        hp_private_matrix(g, T, sum, columns, rows, p.n, p.m); \
        hp_for_matrix(g, sum, x, y) \
            hp_cell(sum) += hp_at(result, x, y); \
        hp_matrix_multiply(g, sum, left, right, p.flags); \
        hp_for_matrix(g, sum, x, y) \
            hp_at(result, x, y) = hp_cell(sum); \
    }
IN_REGISTERS(multiply_bfloats, hp_bfloat16, 128, 64, 48)

/* On sm_90, these two multiply whole slices. */
IN_REGISTERS(multiply_square, hp_bfloat16, 128, 128, 128)
IN_REGISTERS(multiply_tall_halves, hp_half, 256, 128, 256)
