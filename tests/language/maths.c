/* Maths and complex numbers, against the C library in long double. */
#include "kernels/everyday.h"
#include "support.h"

#include <complex.h>

HP_DECLARE_KERNEL(maths_in_float);
HP_DECLARE_KERNEL(maths_in_double);
HP_DECLARE_KERNEL(state_facts);

enum { PAIRS = 100 };

static long double real_at(const void *array, int i, bool single)
{
    return single ? ((const float *)array)[i] : ((const double *)array)[i];
}

#define NAME(name) #name,
#define EXPECT_ONE(name) name##l(x),
#define EXPECT_TWO(name) name##l(x, y),

static void check_reals(const void *got, int first, bool single, long double x, long double y)
{
    static const char *const names[REAL_RESULTS] = {REAL_FUNCTIONS(NAME, NAME) "rsqrt"};
    const long double expected[REAL_RESULTS] = {REAL_FUNCTIONS(EXPECT_ONE, EXPECT_TWO) 1 / sqrtl(x)};
    for (int i = 0; i < REAL_RESULTS; i++) {
        const long double value = real_at(got, first + i, single), ulps = i == REAL_RESULTS - 1 ? 2 : 8;
        test_context("hp_%s of %Lg and %Lg", names[i], x, y);
        if (isnan(expected[i]))
            CHECK(isnan(value));
        else
            CHECK_NEAR(value, expected[i], fabsl(expected[i]) * ulps * (single ? FLT_EPSILON : DBL_EPSILON));
    }
}

static void check_complexes(const void *got, int first, bool single, long double complex a, long double complex b)
{
    const long double complex expected[COMPLEX_RESULTS] = {
        a + b, a - b, a * b, a / b, a * creall(b), conjl(a), cexpl(a), cabsl(a) + cabsl(a) * cabsl(a) * I};
    for (int i = 0; i < COMPLEX_RESULTS; i++) {
        const long double tolerance = cabsl(expected[i]) * 8 * (single ? FLT_EPSILON : DBL_EPSILON);
        test_context("complex result %d", i);
        CHECK_NEAR(real_at(got, 2 * (first + i), single), creall(expected[i]), tolerance);
        CHECK_NEAR(real_at(got, 2 * (first + i) + 1, single), cimagl(expected[i]), tolerance);
    }
}

static void check_maths(hp_queue *queue, const hp_kernel *kernel, bool single)
{
    const size_t bytes = single ? sizeof(float) : sizeof(double);
    void *in = test_alloc(bytes * 2 * (PAIRS + 1));
    for (int i = 0; i < 2 * (PAIRS + 1); i++) {
        const double value = (test_random_real() - 0.3) * (i % 3 ? 1.4 : 7);
        if (single)
            ((float *)in)[i] = (float)value;
        else
            ((double *)in)[i] = value;
    }
    const guarded reals = guard(queue, bytes * PAIRS * REAL_RESULTS, NULL);
    const guarded complexes = guard(queue, bytes * 2 * PAIRS * COMPLEX_RESULTS, NULL);
    CHECK_OK(hp_launch(queue, kernel, hp_elements(PAIRS), test_buffer(queue, bytes * 2 * (PAIRS + 1), in), reals.buffer,
                       complexes.buffer));
    const void *got_reals = unguard(queue, reals), *got_complexes = unguard(queue, complexes);
    for (int i = 0; i < PAIRS; i++) {
        const long double x = real_at(in, 2 * i, single), y = real_at(in, 2 * i + 1, single);
        check_reals(got_reals, i * REAL_RESULTS, single, x, y);
        check_complexes(got_complexes, i * COMPLEX_RESULTS, single, x + y * I,
                        real_at(in, 2 * i + 2, single) + real_at(in, 2 * i + 3, single) * I);
    }
}

KERNEL_TEST(maths, in_float_is_accurate)
{
    check_maths(queue, &maths_in_float, true);
}

KERNEL_TEST(maths, in_double_is_accurate)
{
    check_maths(queue, &maths_in_double, false);
}

KERNEL_TEST(maths, has_one_meaning_under_every_compiler)
{
    static const char *const claims[] = {NUMBER_FACTS(NAME)};
    const guarded truths = guard(queue, COUNT_OF(claims), NULL), evaluations = guard(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &state_facts, hp_groups(1), 0, truths.buffer, evaluations.buffer));
    const uint8_t *got = unguard(queue, truths);
    for (int i = 0; i < COUNT_OF(claims); i++)
        if (got[i] != 1)
            FAIL("%s is false", claims[i]);
    CHECK_EQ(*(int *)unguard(queue, evaluations), 6);
}

#define CHECK_FACT(claim) CHECK(claim);

TEST(maths, has_that_meaning_in_host_code)
{
    const int zero = (int)test_random_in(0, 0);
    NUMBER_FACTS(CHECK_FACT)
}
