/* HP_QUICK_MATHS, against the errors that the manual states. */
#include "kernels/quick.h"
#include "support.h"

#include <math.h>
#include <string.h>

HP_DECLARE_KERNEL(evaluate_quickly);
HP_DECLARE_KERNEL(evaluate_exactly);

static const float *evaluate(hp_queue *queue, const hp_kernel *kernel, const float *x, const float *y, int count)
{
    const guarded out = guard(queue, sizeof(float) * QUICK_FORMS * count, NULL);
    CHECK_OK(hp_launch(queue, kernel, hp_elements(count), out.buffer, test_buffer(queue, count * sizeof *x, x),
                       test_buffer(queue, count * sizeof *y, y)));
    return unguard(queue, out);
}

static void check_errors(const float *got, double x, double y)
{
    const double e = 0x1p-21, angle = 2 * e * fmax(1, fabs(y)), power = y / 32;
    test_context("%a and %a", x, y);
    CHECK_NEAR(got[QUOTIENT], y / x, e * fabs(y / x));
    CHECK_NEAR(got[ROOT], sqrt(x), e * sqrt(x));
    CHECK_NEAR(got[INVERSE_ROOT], 1 / sqrt(x), e / sqrt(x));
    CHECK_NEAR(got[EXP], exp(y), e * (1 + fabs(y)) * exp(y));
    CHECK_NEAR(got[EXP2], exp2(y), e * exp2(y));
    CHECK_NEAR(got[LOG], log(x), e * fmax(1, fabs(log(x))));
    CHECK_NEAR(got[LOG2], log2(x), e * fmax(1, fabs(log2(x))));
    CHECK_NEAR(got[LOG10], log10(x), e * fmax(1, fabs(log10(x))));
    CHECK_NEAR(got[POWER], pow(x, power), e * (1 + fabs(power) + fabs(power * log2(x))) * pow(x, power));
    CHECK_NEAR(got[SINE], sin(y), angle);
    CHECK_NEAR(got[COSINE], cos(y), angle);
    if (fabs(cos(y)) > 0.01)
        CHECK_NEAR(got[TANGENT], tan(y), 2 * angle * (1 + tan(y) * tan(y)));
    CHECK_EQ(got[ORDERED_SUM], (float)((float)(y + 0x1p30) - 0x1p30));
}

KERNEL_TEST(quick_maths, keeps_to_its_errors_and_leaves_the_next_kernel_exact)
{
    const int count = (int)size_for(queue, 2000, 100000, 1000000);
    float *const x = test_alloc(count * sizeof *x), *const y = test_alloc(count * sizeof *y);
    for (int i = 0; i < count; i++) {
        x[i] = (float)exp2((test_random_real() - 0.5) * (i % 2 ? 90 : 2));
        y[i] = (float)((test_random_real() - 0.5) * (i % 3 ? 160 : 6));
    }
    const float *quick = evaluate(queue, &evaluate_quickly, x, y, count);
    const float *exact = evaluate(queue, &evaluate_exactly, x, y, count);
    for (int i = 0; i < count; i++) {
        check_errors(quick + i * QUICK_FORMS, x[i], y[i]);
        CHECK_EQ(exact[i * QUICK_FORMS + QUOTIENT], y[i] / x[i]);
    }
}

KERNEL_TEST(quick_maths, hides_no_nan)
{
    const float x[] = {NAN, -2, 0, 0}, y[] = {NAN, 96, 0, INFINITY};
    float got[COUNT_OF(x)][QUICK_FORMS];
    memcpy(got, evaluate(queue, &evaluate_quickly, x, y, COUNT_OF(x)), sizeof got);
    for (int form = 0; form < QUICK_FORMS; form++)
        CHECK(isnan(got[0][form]));
    CHECK(isnan(got[1][ROOT]) && isnan(got[1][INVERSE_ROOT]) && isnan(got[1][LOG]) && got[1][POWER] == -8);
    CHECK(isnan(got[2][QUOTIENT]) && got[2][LOG] == -INFINITY && got[2][POWER] == 1);
    CHECK(isnan(got[3][SINE]) && isnan(got[3][TANGENT]) && got[3][EXP] == INFINITY && got[3][POWER] == 0);
}

/* Only the quick root takes a subnormal for zero. */
TEST_ON("amd,nvidia", quick_maths, is_what_a_gpu_runs_from_an_object_and_from_an_exported_module)
{
    const float tiny = 0x1p-140F;
    CHECK_EQ(evaluate(queue, &evaluate_quickly, &tiny, &tiny, 1)[ROOT], 0);
    CHECK_EQ(evaluate(queue, &evaluate_exactly, &tiny, &tiny, 1)[ROOT], 0x1p-70);

    static const char source[] =
        "#include <hipar/kernel.h>\n"
        "#define ROOT(name, ...) HP_KERNEL(name, HP_RANGE(i), __VA_ARGS__) { out[i] = sqrtf(x[i]) / (1 + y[i]); }\n"
        "ROOT(rough, HP_QUICK_MATHS, HP_OUT(float, out), HP_IN(float, x), HP_IN(float, y))\n"
        "ROOT(fine, HP_OUT(float, out), HP_IN(float, x), HP_IN(float, y))\n";
    hp_module *compiled, *loaded;
    const hp_kernel *kernel;
    const void *bytes;
    size_t length;
    CHECK_OK(hp_module_compile(
        queue, source, &(hp_module_options){sizeof(hp_module_options), .flags = HP_MODULE_NO_CACHE}, &compiled));
    CHECK_OK(hp_module_export(compiled, &bytes, &length));
    CHECK_OK(hp_module_load(queue, bytes, length, &loaded));
    hp_module_destroy(compiled);
    CHECK_OK(hp_module_get_kernel(loaded, "rough", &kernel));
    CHECK_EQ(*evaluate(queue, kernel, &tiny, &tiny, 1), 0);
    CHECK_OK(hp_module_get_kernel(loaded, "fine", &kernel));
    CHECK_EQ(*evaluate(queue, kernel, &tiny, &tiny, 1), 0x1p-70);
    hp_module_destroy(loaded);
}
