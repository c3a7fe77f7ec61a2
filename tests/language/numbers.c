/* NaNs, rounding, and what stands at the edge of the language's types. */
#include "kernels/numbers.h"
#include "support.h"

#include <complex.h>
#include <string.h>

HP_DECLARE_KERNEL(launch_extremes);
HP_DECLARE_KERNEL(running_maximum);
HP_DECLARE_KERNEL(segment_maximum);
HP_DECLARE_KERNEL(group_max);
HP_DECLARE_KERNEL(group_min);
HP_DECLARE_KERNEL(group_nanmax);
HP_DECLARE_KERNEL(group_nanmin);
HP_DECLARE_KERNEL(narrow_sums);
HP_DECLARE_KERNEL(range_sum);
HP_DECLARE_KERNEL(range_scan);
HP_DECLARE_KERNEL(divide);
HP_DECLARE_KERNEL(reduce_elements);
HP_DECLARE_KERNEL(aligned_locals);
HP_DECLARE_KERNEL(wide_private);
HP_DECLARE_KERNEL(take_flags);
HP_DECLARE_KERNEL(give_flags);

/* Ones, with a 9 at 65, a -9 at 66, and NaNs at `first` and `last`. */
static hp_buffer *field(hp_queue *queue, int n, int first, int last)
{
    float *x = test_alloc((size_t)n * sizeof *x);
    for (int i = 0; i < n; i++)
        x[i] = i == first || i == last ? NAN : i == 65 ? 9.0F : i == 66 ? -9.0F : 1;
    return test_buffer(queue, (size_t)n * sizeof *x, x);
}

static float float_in(hp_queue *queue, hp_buffer *buffer, size_t index)
{
    float x;
    CHECK_OK(hp_buffer_read(queue, buffer, index * sizeof x, sizeof x, &x));
    return x;
}

static int64_t index_in(hp_queue *queue, hp_buffer *pair)
{
    return ((hp_indexed_float *)test_read(queue, pair, sizeof(hp_indexed_float)))->index;
}

static const int places[] = {0, 1, 31, 32, 64, 67, 255, 256, 398};

KERNEL_TEST(nans, are_kept_or_skipped_by_a_launch_as_its_operator_says)
{
    enum { N = 9000 };
    hp_buffer *out[5], *running = test_buffer(queue, N * sizeof(float), NULL);
    for (int i = 0; i < 5; i++)
        out[i] = test_buffer(queue, sizeof(hp_indexed_float), NULL);
    for (int i = 0; i <= COUNT_OF(places); i++) {
        const int at = i < COUNT_OF(places) ? places[i] : N - 1;
        test_context("the first NaN is at %d", at);
        hp_buffer *x = field(queue, N, at, at < 100 ? at : N - 1);
        CHECK_OK(hp_launch(queue, &launch_extremes, hp_elements(N), x, out[0], out[1], out[2], out[3], out[4]));
        CHECK(isnan(float_in(queue, out[0], 0)) && isnan(float_in(queue, out[1], 0)));
        CHECK_EQ(float_in(queue, out[2], 0), 9);
        CHECK_EQ(index_in(queue, out[3]), at);
        CHECK_EQ(index_in(queue, out[4]), 65);

        CHECK_OK(hp_launch(queue, &running_maximum, hp_elements(N), x, running));
        const float *got = test_read(queue, running, N * sizeof(float));
        for (int k = 0; k < N; k++)
            CHECK(k >= at ? isnan(got[k]) : got[k] == (k < 65 ? 1 : 9));
    }
}

KERNEL_TEST(nans, are_kept_or_skipped_in_groups_teams_and_atomics)
{
    enum { N = 400 };
    const hp_kernel *const kernels[] = {&group_max, &group_min, &group_nanmax, &group_nanmin};
    hp_buffer *out = test_buffer(queue, WAYS * sizeof(float), NULL);
    for (int i = 0; i < COUNT_OF(places); i++) {
        hp_buffer *x = field(queue, N, places[i], places[i]);
        for (int k = 0; k < COUNT_OF(kernels); k++) {
            CHECK_OK(hp_launch(queue, kernels[k], hp_groups(1), x, N, out));
            const float *got = test_read(queue, out, WAYS * sizeof(float));
            for (int way = 0; way < WAYS; way++) {
                test_context("kernel %d, way %d, with a NaN at %d", k, way, places[i]);
                CHECK(k < 2 ? isnan(got[way]) : got[way] == (k == 2 ? 9 : -9));
            }
        }
    }
}

static void destroy_segments(void *segments)
{
    hp_segments_destroy(segments);
}

KERNEL_TEST(nans, stay_in_their_own_segment)
{
    enum { N = 9000 };
    const int offsets[] = {0, 60, 100, 103, N};
    const hp_segments_description rows = {sizeof rows, sizeof(int), 4, N,
                                          .offsets = test_buffer(queue, sizeof offsets, offsets)};
    hp_segments *segments;
    CHECK_OK(hp_segments_create(queue, &rows, &segments));
    test_defer(destroy_segments, segments);
    hp_buffer *out = test_buffer(queue, 4 * sizeof(float), NULL);
    CHECK_OK(hp_launch(queue, &segment_maximum, hp_segments_range(segments), field(queue, N, 100, 4000), out));
    const float *got = test_read(queue, out, 4 * sizeof(float));
    CHECK(got[0] == 1 && got[1] == 9 && isnan(got[2]) && isnan(got[3]));
}

LARGE_TEST(float_sums, of_a_group_count_past_the_last_digit_of_one_accumulator)
{
    skip_if_small(queue);
    enum { N = 1 << 25 };
    hp_buffer *cells = test_buffer(queue, N * sizeof(float), NULL), *out = test_buffer(queue, 4 * sizeof(float), NULL);
    hp_buffer *launch = test_buffer(queue, sizeof(float), NULL);
    static const int widths[] = {1, 2, N};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        const int nx = widths[i];
        test_context("rows of %d", nx);
        CHECK_OK(hp_launch(queue, &narrow_sums, hp_groups(1), 1, nx, N / nx, cells, out, launch));
        CHECK_EQ(float_in(queue, launch, 0), N);
        for (size_t way = 0; way < 4; way++)
            CHECK_EQ(float_in(queue, out, way), N);
        CHECK_EQ(float_in(queue, cells, N - 1), N);
    }
}

LARGE_TEST(float_sums, of_a_launch_keep_five_digits)
{
    skip_if_small(queue);
    enum { N = 1 << 25 };
    hp_buffer *sums = test_buffer(queue, N * sizeof(float), NULL);
    for (int nx = 1; nx <= 4096; nx *= 16) {
        CHECK_OK(hp_launch(queue, &range_sum, hp_elements(nx, 8 * N / nx), 0.1F, sums));
        CHECK_NEAR(float_in(queue, sums, 0) / (8.0 * N * 0.1F), 1, 2e-5);
    }
    CHECK_OK(hp_launch(queue, &range_scan, hp_elements(N), 0.1F, sums));
    CHECK_NEAR(float_in(queue, sums, N - 1) / ((double)N * 0.1F), 1, 1e-4);
}

/* Each part to a few units in its last place. The reference has a wider range, and C's own special cases. */
static void check_quotient(double complex a, double complex b, double re, double im, bool narrow)
{
    const long double complex exact = (long double complex)a / b;
    const double wanted[] = {narrow ? (float)creall(exact) : (double)creall(exact),
                             narrow ? (float)cimagl(exact) : (double)cimagl(exact)};
    const double got[] = {re, im}, epsilon = narrow ? FLT_EPSILON : DBL_EPSILON,
                 least = narrow ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    test_context("(%a, %a) / (%a, %a) is (%a, %a) in %s", creal(a), cimag(a), creal(b), cimag(b), re, im,
                 narrow ? "float" : "double");
    /* C asks only that one part of an infinity is infinite. The other may be a NaN. */
    const bool is_infinity = isinf(wanted[0]) || isinf(wanted[1]);
    CHECK_EQ(isinf(re) || isinf(im), is_infinity);
    for (int i = 0; i < 2; i++) {
        if (is_infinity && (isnan(wanted[i]) || isnan(got[i])))
            continue;
        if (isfinite(wanted[i]))
            CHECK_NEAR(got[i], wanted[i],
                       4 * epsilon * fabs(wanted[i]) + 4 * LDBL_EPSILON * cabsl(exact) * (wanted[i] != 0) + least);
        else
            CHECK(isnan(wanted[i]) ? isnan(got[i]) : got[i] == wanted[i]);
    }
}

KERNEL_TEST(complex_division, is_that_of_c_at_every_size)
{
    static const double parts[] = {0, 1, -3, 1e-310, 1e-200, -1e-42, 1e-20, 3e18, 1e38, 1e200, -1e308, INFINITY, NAN};
    enum { PARTS = COUNT_OF(parts), N = PARTS * PARTS * PARTS * PARTS };
    if (LDBL_MAX_EXP <= DBL_MAX_EXP)
        SKIP("long double is no wider than double here");
    const int stride = (int)size_for(queue, 7, 1, 1), count = N / stride;
    double complex *a = test_alloc(N * sizeof *a), *b = test_alloc(N * sizeof *b);
    for (int i = 0, k = 0; i < count; i++, k += stride) {
        memcpy(&a[i], (double[]){parts[k % PARTS], parts[k / PARTS % PARTS]}, sizeof *a);
        memcpy(&b[i], (double[]){parts[k / PARTS / PARTS % PARTS], parts[k / PARTS / PARTS / PARTS]}, sizeof *b);
    }
    hp_buffer *wide = test_buffer(queue, N * sizeof *a, NULL), *narrow = test_buffer(queue, N * sizeof *a / 2, NULL);
    CHECK_OK(hp_launch(queue, &divide, hp_elements(count), test_buffer(queue, N * sizeof *a, a),
                       test_buffer(queue, N * sizeof *b, b), wide, narrow));
    const hp_complex_double *doubles = test_read(queue, wide, N * sizeof *doubles);
    const hp_complex_float *floats = test_read(queue, narrow, N * sizeof *floats);
    for (int i = 0; i < count; i++) {
        check_quotient(a[i], b[i], doubles[i].re, doubles[i].im, false);
        const volatile float complex rounded[] = {(float complex)a[i], (float complex)b[i]};
        check_quotient(rounded[0], rounded[1], floats[i].re, floats[i].im, true);
    }
}

KERNEL_TEST(reductions, go_into_an_arrays_elements)
{
    int in[300];
    for (int i = 0; i < 300; i++)
        in[i] = i == 40 ? 50 : i / 100 + 1;
    const guarded out = guard(queue, 6 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &reduce_elements, hp_groups(1), test_buffer(queue, sizeof in, in), out.buffer));
    const int *got = unguard(queue, out);
    CHECK_ARRAY_EQ(got, ((int[]){149, 200, 300, 50, 100, 200}), 6);
}

KERNEL_TEST(local_memory, is_aligned_for_its_type)
{
    hp_buffer *out = test_buffer(queue, 2 * sizeof(uint64_t), NULL);
    for (int before = 3; before < 80; before += 16) {
        CHECK_OK(hp_launch(queue, &aligned_locals, hp_groups(1), hp_arg_local(before), hp_arg_local(3), hp_arg_local(3),
                           out));
        const uint64_t *got = test_read(queue, out, 2 * sizeof *got);
        CHECK_EQ(got[0] % _Alignof(aligned_record), 0);
        CHECK_EQ(got[1], 14);
    }
}

KERNEL_TEST(private_memory, may_be_larger_than_a_host_threads_stack)
{
    const guarded out = guard(queue, 128 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &wide_private, hp_groups(4), out.buffer));
    const double *got = unguard(queue, out);
    for (int i = 0; i < 128; i++)
        CHECK_EQ(got[i], i % 32 * 41);
}

KERNEL_TEST(flags, of_another_family_are_a_fault_where_only_a_run_shows_them)
{
    hp_buffer *in = test_buffer(queue, sizeof(int), (int[]){7}), *out = test_buffer(queue, 2 * sizeof(int), NULL);
    CHECK_OK(hp_launch(queue, &give_flags, hp_elements(1), out));
    const int *flags = test_read(queue, out, 2 * sizeof(int)), clamp = flags[0], release = flags[1];
    CHECK_OK(hp_launch(queue, &take_flags, hp_groups(1), in, clamp, release, out));
    CHECK_EQ(*(int *)test_read(queue, out, sizeof(int)), 7);
    CHECK_OK(hp_launch(queue, &take_flags, hp_groups(1), in, 1, release, out));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "numbers.c:", "write a fill value after HP_EDGE_FILL");
    CHECK_OK(hp_launch(queue, &take_flags, hp_groups(1), in, clamp, clamp, out));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "an atomic's last argument joins one order");
}
