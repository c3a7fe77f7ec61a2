/* On the host, a cell's result does not depend on where its range begins and ends. */
#include "kernels/cuts.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(vector_floats);
HP_DECLARE_KERNEL(vector_doubles);
HP_DECLARE_KERNEL(scalar_floats);
HP_DECLARE_KERNEL(scalar_doubles);
HP_DECLARE_KERNEL(composed_floats);
HP_DECLARE_KERNEL(composed_doubles);
HP_DECLARE_KERNEL(draws);
HP_DECLARE_KERNEL(unfused_body);

static const double specials[] = {0,     -0.0, 1,     -1,  2,      -2,     0.5,       -3,  1e-44,    5e-324,
                                  1e308, 3e38, -1e22, 710, -745.1, -103.5, -INFINITY, NAN, INFINITY, 89};
enum { SPECIALS = COUNT_OF(specials) };

static long double real_at(const void *array, int i, bool single)
{
    return single ? ((const float *)array)[i] : ((const double *)array)[i];
}

static double any_real(void)
{
    const double unit = 2 * test_random_real() - 1;
    switch (test_random_in(0, 5)) {
    case 0:
        return ldexp(unit, (int)test_random_in(-1074, 1023));
    case 1:
        return ldexp(unit, (int)test_random_in(-30, 60));
    case 2:
        return unit * 750;
    case 3:
        return unit * 30;
    default:
        return unit * 1.5;
    }
}

/* Two rows, which start with every pair of special values. */
static void *arguments(bool single)
{
    void *in = test_alloc(2 * sizeof(double[CELLS]));
    for (int i = 0; i < 2 * CELLS; i++) {
        const int cell = i % CELLS;
        const double value =
            cell < SPECIALS * SPECIALS ? specials[i < CELLS ? cell % SPECIALS : cell / SPECIALS] : any_real();
        if (single)
            ((float *)in)[i] = (float)value;
        else
            ((double *)in)[i] = value;
    }
    return in;
}

static const void *run_in_pieces(hp_queue *queue, const hp_kernel *kernel, const void *in, int least, int most)
{
    hp_buffer *given = test_buffer(queue, 2 * sizeof(double[CELLS]), in);
    hp_buffer *out = test_buffer(queue, MOST_ROWS * sizeof(double[CELLS]), NULL);
    for (int64_t first = 0, end; first < CELLS; first = end) {
        end = hp_min(first + test_random_in(least, most), CELLS);
        CHECK_OK(hp_launch(queue, kernel, hp_between(first, end), given, out));
    }
    return test_read(queue, out, hp_buffer_bytes(out));
}

/* Gives the results of the whole range. */
static const void *check_cuts(hp_queue *queue, const hp_kernel *kernel, const void *in, bool single)
{
    const void *whole = run_in_pieces(queue, kernel, in, CELLS, CELLS);
    for (int most = 1; most < 1000; most *= 7) {
        const void *cut = run_in_pieces(queue, kernel, in, 1, most);
        for (int i = 0; i < MOST_ROWS * CELLS; i++) {
            const long double a = real_at(whole, i, single), b = real_at(cut, i, single);
            if (isnan(a) ? !isnan(b) : a != b || !signbit(a) != !signbit(b))
                FAIL("row %d of %La and %La is %La, and %La in pieces of up to %d", i / CELLS,
                     real_at(in, i % CELLS, single), real_at(in, CELLS + i % CELLS, single), a, b, most);
        }
    }
    return whole;
}

static void check_value(const char *name, long double x, long double y, long double got, long double truth, bool single)
{
    const long double rounded = single ? (float)truth : (double)truth;
    const long double unit = fmaxl(ldexpl(single ? FLT_EPSILON : DBL_EPSILON, ilogbl(rounded ? rounded : 1e-320L)),
                                   single ? 0x1p-149L : 0x1p-1074L);
    const bool is_near = isinf(rounded) || truth == 0 ? got == rounded : fabsl(got - truth) <= 4 * unit;
    if (isnan(truth) ? !isnan(got) : !is_near || !signbit(got) != !signbit(truth))
        FAIL("%s of %La and %La is %La, not %La", name, x, y, got, truth);
}

#define CHECK_VALUE(name, ...) \
    check_value(#name, x, y, real_at(got, row++ *CELLS + i, single), name##l(__VA_ARGS__), single);
#define CHECK_ONE(name) CHECK_VALUE(name, x)
#define CHECK_TWO(name) CHECK_VALUE(name, x, y)

static void check_functions(hp_queue *queue, const hp_kernel *vector, const hp_kernel *scalar, bool single)
{
    const void *in = arguments(single), *vectors = check_cuts(queue, vector, in, single);
    const void *scalars = check_cuts(queue, scalar, in, single);
    for (int i = 0; i < CELLS; i++) {
        const long double x = real_at(in, i, single), y = real_at(in, CELLS + i, single);
        const void *got = vectors;
        int row = 0;
        VECTOR_FUNCTIONS(CHECK_ONE, CHECK_TWO)
        got = scalars, row = 0;
        SCALAR_FUNCTIONS(CHECK_ONE, CHECK_TWO)
    }
}

TEST_ON("host", cuts, change_no_function_of_floats)
{
    check_functions(queue, &vector_floats, &scalar_floats, true);
    check_cuts(queue, &composed_floats, arguments(true), true);
}

TEST_ON("host", cuts, change_no_function_of_doubles)
{
    check_functions(queue, &vector_doubles, &scalar_doubles, false);
    check_cuts(queue, &composed_doubles, arguments(false), false);
}

TEST_ON("host", cuts, change_no_body_that_is_not_fused)
{
    const double *in = arguments(false), *got = check_cuts(queue, &unfused_body, in, false);
    CHECK(in[2] == 1 && in[CELLS + 2] == 0);
    CHECK_NEAR(got[2], M_E, 1e-15);
}

TEST_ON("host", cuts, change_no_draw_and_host_code_draws_the_same)
{
    const double *got = check_cuts(queue, &draws, arguments(false), false);
    for (int i = 0; i < CELLS; i++) {
        hp_random random = hp_random_at(7, (uint64_t)i, 0);
        CHECK_EQ(got[i], hp_random_normal_double(&random));
        CHECK_EQ(got[CELLS + i], hp_random_normal_float(&random));
        CHECK_EQ(got[2 * CELLS + i], hp_random_double(&random));
        CHECK_EQ(got[3 * CELLS + i], hp_random_float(&random));
    }
}

#ifdef __x86_64__
/* So these kernels, which call every function, also link and load with a glibc from before release 2.35. */
TEST(cuts, need_no_vector_maths_but_sines_and_cosines)
{
    test_need_program("nm");
    const char *symbols = CHECK_RUN(NULL, "nm", "-D", "-u", test_format("%s/bin/test-language", test_prefix()));
    CHECK_CONTAINS(symbols, "erfc");
    for (const char *symbol = symbols; (symbol = strstr(symbol, "_ZGV")); symbol++) {
        const char *name = strchr(symbol + 1, '_') + 1;
        test_context("%.*s", (int)strcspn(symbol, "\n"), symbol);
        CHECK(strncmp(name, "sin", 3) == 0 || strncmp(name, "cos", 3) == 0);
        CHECK(name[3] != 'h');
    }
}
#endif
