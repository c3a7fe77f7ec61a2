/* Maths and complex numbers, against the C library in long double. */
#include "kernels/everyday.h"
#include "support.h"

#include <complex.h>
#include <string.h>

HP_DECLARE_KERNEL(maths_in_float);
HP_DECLARE_KERNEL(maths_in_double);
HP_DECLARE_KERNEL(state_facts);
HP_DECLARE_KERNEL(wholes);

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
        /* The first few are small, where a function that subtracts exponentials needs all their digits. */
        const double value = (test_random_real() - 0.3) * (i < 16 ? 0.002 : i % 3 ? 1.4 : 7);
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
    static const char *const claims[] = {NUMBER_FACTS(NAME) PLAIN_FACTS(NAME)};
    const guarded truths = guard(queue, COUNT_OF(claims), NULL), evaluations = guard(queue, sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &state_facts, hp_groups(1), 0, truths.buffer, evaluations.buffer));
    const uint8_t *got = unguard(queue, truths);
    for (int i = 0; i < COUNT_OF(claims); i++)
        if (got[i] != 1)
            FAIL("%s is false", claims[i]);
    CHECK_EQ(*(int *)unguard(queue, evaluations), 6);
}

enum { MOST_CASES = 16000 };

typedef struct whole_cases {
    double given[MOST_CASES][3], results[MOST_CASES];
    int count;
} whole_cases;

static void add_case(whole_cases *cases, int function, double x, double y, double result)
{
    CHECK(cases->count < MOST_CASES);
    memcpy(cases->given[cases->count], (double[]){function, x, y}, sizeof *cases->given);
    cases->results[cases->count++] = result;
}

static void add_powers(whole_cases *cases, int64_t base, int doublings)
{
    const double x = ldexp((double)base, doublings);
    for (int64_t k = 1, whole = base; k < 40; k++, whole *= base) {
        const double power = ldexp((double)whole, doublings * (int)k);
        add_case(cases, WHOLE_POW, x, (double)k, power);
        add_case(cases, WHOLE_POW, -x, (double)k, k % 2 ? -power : power);
        if (k == 2)
            add_case(cases, WHOLE_POW, power, 0.5, x);
        if (k == 3)
            add_case(cases, WHOLE_CBRT, -power, 0, -x);
        if (whole > (INT64_C(1) << 53) / base)
            break;
    }
}

static whole_cases *cases_of_wholes(void)
{
    whole_cases *cases = test_alloc(sizeof *cases);
    for (int base = 2; base < 200; base++) {
        add_powers(cases, base, 0);
        add_powers(cases, test_random_in(2, 200000), (int)test_random_in(-20, 20));
        const double m = (double)test_random_in(1, 1 << base % 27), n = (double)test_random_in(1, 1 << base % 27);
        add_case(cases, WHOLE_HYPOT, m * m - n * n, 2 * m * n, m * m + n * n);
        add_case(cases, WHOLE_HYPOT, 3 * base, -4 * base, 5 * base);
    }
    for (int k = -1074; k < 1024; k++) {
        add_case(cases, WHOLE_POW, 2, k, ldexp(1, k));
        add_case(cases, WHOLE_EXP2, k, 0, ldexp(1, k));
        add_case(cases, WHOLE_LOG2, ldexp(1, k), 0, k);
    }
    double ten = 1;
    for (int k = 0; k <= 22; k++, ten *= 10) {
        add_case(cases, WHOLE_POW, 10, k, ten);
        add_case(cases, WHOLE_LOG10, ten, 0, k);
    }
    static const double ends[] = {0, -0.0, 1, -1, 2, -2, 0x1p100, -0x1p100, INFINITY, -INFINITY, NAN};
    for (int i = 0; i < COUNT_OF(ends) * COUNT_OF(ends); i++) {
        const double x = ends[i / COUNT_OF(ends)], y = ends[i % COUNT_OF(ends)];
        add_case(cases, WHOLE_POW, x, y, pow(x, y));
    }
    return cases;
}

KERNEL_TEST(maths, is_exact_at_whole_powers_and_their_logarithms)
{
    const whole_cases *cases = cases_of_wholes();
    const guarded out = guard(queue, sizeof(double[4]) * (size_t)cases->count, NULL);
    CHECK_OK(hp_launch(queue, &wholes, hp_elements(cases->count), test_buffer(queue, sizeof cases->given, cases->given),
                       out.buffer));
    const double *got = unguard(queue, out);
    for (int i = 0; i < cases->count; i++) {
        const double *given = cases->given[i], result = cases->results[i];
        const bool fits_floats = (float)given[1] == given[1] && (float)given[2] == given[2] && (float)result == result;
        for (int form = 0; form < (fits_floats ? 4 : 2); form++) {
            const double value = got[4 * i + form];
            if (isnan(result) ? !isnan(value) : value != result || !signbit(value) != !signbit(result))
                FAIL("form %d of function %g, of %a and %a, is %a, not %a", form, given[0], given[1], given[2], value,
                     result);
        }
    }
}

enum { DRAWS = 4000 };

static void *filled_in_pieces(hp_queue *queue, hp_type type, size_t bytes, int most)
{
    char *all = test_alloc(DRAWS * bytes);
    for (int64_t first = 0, count; first < DRAWS; first += count) {
        count = hp_min(most < DRAWS ? test_random_in(1, most) : DRAWS, DRAWS - first);
        hp_buffer *piece = test_typed_buffer(queue, type, hp_shape_of(count), NULL);
        CHECK_OK(hp_random_fill(queue, piece, HP_RANDOM_NORMAL, 7, 1, (uint64_t)first));
        CHECK_OK(hp_buffer_read(queue, piece, 0, (size_t)count * bytes, all + (size_t)first * bytes));
    }
    return all;
}

KERNEL_TEST(maths, of_a_random_fill_does_not_depend_on_the_cut)
{
    const float *floats = filled_in_pieces(queue, hp_type_of(float), sizeof(float), DRAWS);
    const float *cut_floats = filled_in_pieces(queue, hp_type_of(float), sizeof(float), 700);
    CHECK_ARRAY_EQ(cut_floats, floats, DRAWS);
    const double *doubles = filled_in_pieces(queue, hp_type_of(double), sizeof(double), DRAWS);
    const double *cut_doubles = filled_in_pieces(queue, hp_type_of(double), sizeof(double), 700);
    CHECK_ARRAY_EQ(cut_doubles, doubles, DRAWS);
    hp_random random = hp_random_at(7, 1, 0);
    for (int i = 0; i < DRAWS; i++)
        CHECK_NEAR(doubles[i], hp_random_normal_double(&random), strncmp(device, "host", 4) == 0 ? 0 : 1e-14);
}

#define CHECK_FACT(claim) CHECK(claim);

TEST(maths, has_that_meaning_in_host_code)
{
    const int zero = (int)test_random_in(0, 0);
    NUMBER_FACTS(CHECK_FACT)
}
