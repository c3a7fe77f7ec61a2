/* Integer division, which a GPU has no instruction for. */
#include "kernels/quotients.h"
#include "support.h"

HP_DECLARE_KERNEL(divide_integers);
HP_DECLARE_KERNEL(multiply_indices);
HP_DECLARE_KERNEL(choose_by_quotient);

/* Of any length, and either sign. */
static int random_integer(void)
{
    return (int)(test_random_in(INT32_MIN, INT32_MAX) / ((int64_t)1 << test_random_in(0, 1) * test_random_in(0, 30)));
}

KERNEL_TEST(quotients, of_integers_are_exact_however_narrow_their_operands_are_known_to_be)
{
    enum { N = 2000 };
    int a[N], b[N];
    for (int i = 0; i < N; i++) {
        a[i] = random_integer();
        do
            b[i] = random_integer();
        while (b[i] == 0 || b[i] == -1);
    }
    const guarded out = guard(queue, sizeof(int64_t) * QUOTIENTS * N, NULL);
    CHECK_OK(hp_launch(queue, &divide_integers, hp_elements(N), out.buffer, test_buffer(queue, sizeof a, a),
                       test_buffer(queue, sizeof b, b)));
    const int64_t *got = unguard(queue, out);
    for (int i = 0; i < N; i++) {
        int64_t wanted[QUOTIENTS];
        divide_each_way(wanted, a[i], b[i]);
        test_context("%d and %d", a[i], b[i]);
        CHECK_ARRAY_EQ(got + QUOTIENTS * i, wanted, QUOTIENTS);
    }
}

KERNEL_TEST(indices, have_64_bits_as_soon_as_a_sum_needs_them)
{
    enum { NX = 40, NY = 5 };
    static const int factors[] = {3, INT32_MAX, 3, -INT32_MAX, INT32_MAX / 7, INT32_MAX / 4 + 1};
    const guarded out = guard(queue, sizeof(int64_t) * NX * NY, NULL);
    hp_buffer *const plane = shaped_view(out, sizeof(int64_t), hp_shape_of(NX, NY));
    for (int i = 0; i < COUNT_OF(factors); i++) {
        CHECK_OK(hp_launch(queue, &multiply_indices, hp_elements(NX, NY), plane, factors[i]));
        const int64_t *got = unguard(queue, out);
        for (int64_t cell = 0; cell < (int64_t)NX * NY; cell++)
            CHECK_EQ(got[cell], cell / NX * factors[i] + (cell % NX + factors[i]) % 7);
    }
}

KERNEL_TEST(quotients, index_either_array_of_a_choice)
{
    const int a[] = {0, 2, 4}, b[] = {1, 3, 5};
    if (device_info(queue)->kind == HP_DEVICE_CHECK)
        need_facts(queue, &choose_by_quotient);
    const guarded out = guard(queue, sizeof(int[6]), NULL);
    CHECK_OK(hp_launch(queue, &choose_by_quotient, hp_elements(6), out.buffer, test_buffer(queue, sizeof a, a),
                       test_buffer(queue, sizeof b, b)));
    const int *got = unguard(queue, out);
    for (int i = 0; i < 6; i++)
        CHECK_EQ(got[i], i);
}
