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

HP_KERNEL(multiply_bfloats, HP_GROUP(g, 128), HP_INOUT(float, c), HP_IN(hp_bfloat16, a), HP_IN(hp_bfloat16, b),
          HP_VALUE(product, p))
{
    FACTORS(p.flags);
    hp_private_matrix(g, hp_bfloat16, sum, 64, 48, p.n, p.m);
    hp_for_matrix(g, sum, x, y)
        hp_cell(sum) += hp_at(result, x, y);
    hp_matrix_multiply(g, sum, left, right, p.flags);
    hp_for_matrix(g, sum, x, y)
        hp_at(result, x, y) = hp_cell(sum);
}
