/* Products of sixteen-bit factors. These are small whole numbers, so a sum in floats is exact in any order. */
#include "kernels/matrices.h"
#include "support.h"

#include <hipar/shared.h>

HP_DECLARE_KERNEL(multiply_halves);
HP_DECLARE_KERNEL(multiply_bfloats);
HP_DECLARE_KERNEL(multiply_square);
HP_DECLARE_KERNEL(multiply_tall_halves);

/* Two groups, so that the check device runs both of its units for waves of 32. */
enum { GROUPS = 2 };

static hp_buffer *random_factors(hp_queue *queue, bool is_half, int count, int skew, int **values)
{
    uint16_t *const bits = test_alloc(count * sizeof *bits);
    *values = test_alloc(count * sizeof **values);
    for (int i = 0; i < count; i++) {
        const int value = (*values)[i] = (int)test_random_in(-200, 200);
        bits[i] = is_half ? hp_half_of(value).bits : hp_bfloat16_of(value).bits;
    }
    return guard_skewed(queue, count * sizeof *bits, bits, skew * sizeof *bits).buffer;
}

static void check_product(hp_queue *queue, const hp_kernel *kernel, int items, product p, int skew)
{
    test_context("%d x %d x %d, flags %#x, %d items", p.m, p.n, p.k, p.flags, items);
    const bool is_half = kernel == &multiply_halves || kernel == &multiply_tall_halves;
    int *a, *b;
    float *const c = test_alloc(sizeof *c * GROUPS * p.m * p.n);
    for (int i = 0; i < GROUPS * p.m * p.n; i++)
        c[i] = p.flags & HP_ADD ? (float)i : NAN;
    const guarded result = guard(queue, sizeof *c * GROUPS * p.m * p.n, c);
    hp_buffer *const left = random_factors(queue, is_half, GROUPS * p.m * p.k, skew, &a);
    hp_buffer *const right = random_factors(queue, is_half, GROUPS * p.k * p.n, 0, &b);
    CHECK_OK(LAUNCH_AS(row_of(items), queue, kernel, hp_groups(GROUPS), result.buffer, left, right, hp_arg_struct(p)));
    const float *got = unguard(queue, result);
    for (int i = 0; i < GROUPS * p.m * p.n; i++) {
        const int x = i % p.n, y = i / p.n % p.m, problem = i / p.n / p.m;
        int sum = p.flags & HP_ADD ? i : 0;
        for (int k = 0; k < p.k; k++)
            sum += a[problem * p.m * p.k + (p.flags & HP_TRANSPOSED_A ? k * p.m + y : y * p.k + k)] *
                   b[problem * p.k * p.n + (p.flags & HP_TRANSPOSED_B ? x * p.k + k : k * p.n + x)];
        CHECK_EQ(got[i], sum);
    }
}

static int flags_of(int round)
{
    return (round & 1 ? HP_TRANSPOSED_A : 0) | (round & 2 ? HP_TRANSPOSED_B : 0) | (round % 3 ? 0 : HP_ADD);
}

KERNEL_TEST(half_products, into_memory_are_summed_in_floats)
{
    static const int items[] = {64, 3, 130}, sizes[] = {9, 32, 1, 70, 16};
    for (int round = 0; round < 10; round++)
        check_product(queue, &multiply_halves, items[round % 3],
                      (product){sizes[round % 5], round < 5 ? sizes[round] : (int)test_random_in(1, 40),
                                round == 7 ? 0 : (int)test_random_in(1, 80), flags_of(round), 0},
                      round % 2);
}

KERNEL_TEST(half_products, in_registers_agree_in_whole_and_in_cut_slices)
{
    for (int round = 0; round < 4; round++) {
        check_product(queue, &multiply_bfloats, 128, (product){48, 64, 104 + 8 * round, flags_of(round), 0}, 0);
        check_product(queue, &multiply_bfloats, 128,
                      (product){(int)test_random_in(1, 48), (int)test_random_in(1, 64), (int)test_random_in(0, 70),
                                flags_of(round), 0},
                      round % 2);
    }
}

KERNEL_TEST(half_products, of_the_largest_tiles_agree_too)
{
    for (int round = 0; round < size_for(queue, 1, 8, 8); round++) {
        const int flags = flags_of(round), cut = round / 4 * 9, terms = 136 - cut;
        check_product(queue, &multiply_square, 128, (product){128 - cut, 128 - 2 * cut, terms, flags, 0}, round / 7);
        check_product(queue, &multiply_tall_halves, 256, (product){256 - cut, 128, terms - 32, flags, 0}, 0);
    }
}
