/* Products and solvers, against long double. */
#include "kernels/matrices.h"
#include "support.h"

#include <hipar/detail/matrix_units.h>

#define FOR_BOTH_TYPES(name) \
    HP_DECLARE_KERNEL(name##_float); \
    HP_DECLARE_KERNEL(name##_double); \
    static const hp_kernel *const name[] = {&name##_float, &name##_double}

FOR_BOTH_TYPES(multiply_in_groups);
FOR_BOTH_TYPES(multiply_in_stages);
FOR_BOTH_TYPES(multiply_whole_tiles);
FOR_BOTH_TYPES(multiply_in_teams);
FOR_BOTH_TYPES(solve_in_groups);
FOR_BOTH_TYPES(solve_in_teams);
HP_DECLARE_KERNEL(multiply_tiles);

static const double epsilons[] = {FLT_EPSILON, DBL_EPSILON};

static double *random_reals(int count, bool wide)
{
    double *const reals = test_alloc(count * sizeof *reals);
    for (int i = 0; i < count; i++)
        reals[i] = wide ? 2 * test_random_real() - 1 : (double)test_random_in(-(1 << 23), 1 << 23) / (1 << 23);
    return reals;
}

static guarded guard_reals(hp_queue *queue, const double *reals, int count, bool wide, int skew)
{
    float *const narrow = test_alloc(count * sizeof *narrow);
    for (int i = 0; i < count; i++)
        narrow[i] = (float)reals[i];
    return guard_skewed(queue, count * (4 << wide), wide ? (const void *)reals : narrow, skew * (4 << wide));
}

static double real_at(const void *reals, int i, bool wide)
{
    return wide ? ((const double *)reals)[i] : ((const float *)reals)[i];
}

/* Two groups, so that the check device runs both of NVIDIA's units. */
static void check_products(hp_queue *queue, const hp_kernel *kernel, group_shape shape, int each, bool wide, product p)
{
    test_context("%d x %d x %d, flags %#x, %d bytes, %d items", p.m, p.n, p.k, p.flags, 4 << wide, shape.items);
    const int count = 2 * each, skew = p.k % 3 == 1;
    double *a = random_reals(count * p.m * p.k, wide), *b = random_reals(count * p.k * p.n, wide);
    double *c = random_reals(count * p.m * p.n, wide);
    for (int i = 0; !(p.flags & HP_ADD) && i < count * p.m * p.n; i++)
        c[i] = NAN;
    const guarded result = guard_reals(queue, c, count * p.m * p.n, wide, skew);
    CHECK_OK(LAUNCH_AS(shape, queue, kernel, hp_groups(2), result.buffer,
                       guard_reals(queue, a, count * p.m * p.k, wide, skew).buffer,
                       guard_reals(queue, b, count * p.k * p.n, wide, 0).buffer, hp_arg_struct(p)));
    const void *got = unguard(queue, result);
    for (int i = 0; i < count * p.m * p.n; i++) {
        const int x = i % p.n, y = i / p.n % p.m, problem = i / p.n / p.m;
        long double sum = p.flags & HP_ADD ? c[i] : 0, size = fabsl(sum);
        for (int k = 0; k < p.k; k++) {
            const long double term =
                (long double)a[problem * p.m * p.k + (p.flags & HP_TRANSPOSED_A ? k * p.m + y : y * p.k + k)] *
                b[problem * p.k * p.n + (p.flags & HP_TRANSPOSED_B ? x * p.k + k : k * p.n + x)];
            sum += term, size += fabsl(term);
        }
        CHECK_NEAR(real_at(got, i, wide), sum, 4 * epsilons[wide] * size);
    }
}

static int flags_of(int round)
{
    return (round & 2 ? HP_TRANSPOSED_A : 0) | (round & 4 ? HP_TRANSPOSED_B : 0) | (round & 8 ? HP_ADD : 0);
}

static int up_to(int most)
{
    return test_random() % 3 ? (int)test_random_in(0, most) : most;
}

KERNEL_TEST(products, into_memory_agree_at_any_size)
{
    static const int sizes[] = {9, 13, 32, 1, 16, 70, 33};
    for (int round = 0; round < 36; round++) {
        const hp_kernel *kernel = multiply_in_groups[round % 2];
        const group_shape shape = awkward_shape(queue, kernel, round / 2 % AWKWARD_SHAPES);
        const product p = {sizes[round % 7], round % 3 ? sizes[round % 7] : up_to(40), up_to(round % 5 ? 21 : 140),
                           flags_of(round), 0};
        check_products(queue, kernel, shape, 1, round % 2, p);
    }
    check_products(queue, multiply_in_groups[1], row_of(64), 1, true, (product){64, 40, 8, 0, 0});
}

KERNEL_TEST(products, in_registers_agree_at_any_size)
{
    for (int round = 0; round < 16; round++) {
        const bool wide = round % 2;
        const int flags = flags_of(round);
        check_products(queue, multiply_in_teams[wide], row_of(64), 3, wide,
                       (product){up_to(20), up_to(17), up_to(30), flags, 0});
        check_products(queue, multiply_in_stages[wide], row_of(200), 1, wide,
                       (product){up_to(STAGED_ROWS), up_to(STAGED_COLUMNS), up_to(50), flags, 0});
    }
    for (int round = 0; round < 8; round++)
        check_products(queue, multiply_whole_tiles[round % 2], row_of(128), 1, round % 2,
                       (product){48 - (round > 5), 64, 60 + 6 * (round / 2) * (round / 2), round & 2 ? HP_ADD : 0, 0});
}

KERNEL_TEST(products, never_read_what_they_overwrite)
{
    const guarded out = guard(queue, sizeof(double[17][9]), NULL), total = guard(queue, sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &multiply_tiles, hp_groups(1), shaped_view(out, sizeof(double), hp_shape_of(9, 17)),
                       total.buffer));
    const double *c = unguard(queue, out);
    for (int i = 0; i < 17 * 9; i++)
        CHECK_EQ(c[i], 15 * (i / 9 + 1) * (i % 9 + 1));
    CHECK_EQ(*(double *)unguard(queue, total), 2 * 5 * 15 * (17 * 18 * 35 / 6) * 45);
}

KERNEL_TEST(products, of_the_wrong_size_are_a_fault_and_change_nothing)
{
    hp_buffer *zeros = guard_zeros(queue, 4000).buffer;
    const product misfit = {3, 4, 5, 0, 1}, large = {62, 1, 1, 0, 0};
    const guarded c = guard(queue, 4000, NULL);
    CHECK_OK(hp_launch(queue, multiply_in_groups[0], hp_groups(1), c.buffer, zeros, zeros, hp_arg_struct(misfit)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "matrices_instance.h:", "hp_matrix_multiply needs");
    CHECK_OK(hp_launch(queue, multiply_in_stages[0], hp_groups(1), c.buffer, zeros, zeros, hp_arg_struct(large)));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "'sum' has no room");
    CHECK_EQ(*(uint32_t *)unguard(queue, c), UNTOUCHED_WORD);
}

#define ALONG(fragment, axis) \
    (HPI_PLACE_DIGIT(unit.fragment.axis##_of_lane, l) + HPI_PLACE_DIGIT(unit.fragment.axis##_of_value, r))
#define CHECK_LAYOUT(name, fragment, values, its_row, its_column) \
    for (int i = 0; i < ((hpi_matrix_unit)name).lanes * (values); i++) { \
        const hpi_matrix_unit unit = name; \
        const int l = i / (values), r = i % (values); \
        CHECK(ALONG(fragment, row) == (its_row) && ALONG(fragment, column) == (its_column)); \
    }

TEST(products, have_the_layouts_that_the_vendors_document)
{
    CHECK_LAYOUT(HPI_UNIT_SM_80, a, 1, l / 4, l % 4)
    CHECK_LAYOUT(HPI_UNIT_SM_80, b, 1, l % 4, l / 4)
    CHECK_LAYOUT(HPI_UNIT_SM_80, c, 2, l / 4, 2 * (l % 4) + r)
    CHECK_LAYOUT(HPI_UNIT_SM_90, a, 4, l / 4 + 8 * (r % 2), l % 4 + 4 * (r / 2))
    CHECK_LAYOUT(HPI_UNIT_SM_90, b, 2, l % 4 + 4 * r, l / 4)
    CHECK_LAYOUT(HPI_UNIT_SM_90, c, 4, l / 4 + 8 * (r / 2), 2 * (l % 4) + r % 2)
    CHECK_LAYOUT(HPI_UNIT_MFMA_DOUBLE, a, 1, l % 16, l / 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_DOUBLE, b, 1, l / 16, l % 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_DOUBLE, c, 4, l / 16 + 4 * r, l % 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_FLOAT, a, 1, l % 16, l / 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_FLOAT, b, 1, l / 16, l % 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_FLOAT, c, 4, 4 * (l / 16) + r, l % 16)
    CHECK_LAYOUT(HPI_UNIT_SM_80_HALF, c, 4, 2 * (l % 4) + r % 2, l / 4 + 8 * (r / 2)) /* as its transpose */
    CHECK_LAYOUT(HPI_UNIT_MFMA_HALF, a, 4, l % 16, 4 * (l / 16) + r)
    CHECK_LAYOUT(HPI_UNIT_MFMA_HALF, b, 4, 4 * (l / 16) + r, l % 16)
    CHECK_LAYOUT(HPI_UNIT_MFMA_HALF, c, 4, 4 * (l / 16) + r, l % 16)
    CHECK_LAYOUT(HPI_UNIT_WMMA_HALF, a, 16, l % 16, r)
    CHECK_LAYOUT(HPI_UNIT_WMMA_HALF, b, 16, r, l % 16)
    CHECK_LAYOUT(HPI_UNIT_WMMA_HALF, c, 8, 2 * r + l / 16, l % 16)
}

/* ---- Solvers ---- */

typedef struct solution {
    const void *x;
    const int *statuses;
} solution;

/* In teams if the shape is empty. */
static solution solve(hp_queue *queue, group_shape shape, bool wide, systems s, const double *a, const double *b)
{
    test_context("%d rows, %d sides, method %#x, %d bytes, %d items", s.n, s.sides, s.method, 4 << wide, shape.items);
    const guarded x = guard_reals(queue, b, SYSTEM_COUNT * s.n * hp_max(s.sides, 1), wide, 0);
    const guarded matrices = guard_reals(queue, a, SYSTEM_COUNT * s.n * s.n, wide, 0);
    const guarded pivots = guard(queue, SYSTEM_COUNT * s.n * sizeof(int), NULL),
                  statuses = guard(queue, SYSTEM_COUNT * sizeof(int), NULL);
    CHECK_OK(LAUNCH_AS(shape.items ? shape : row_of(64), queue, (shape.items ? solve_in_groups : solve_in_teams)[wide],
                       hp_groups(shape.items ? SYSTEM_COUNT : 1), matrices.buffer, x.buffer, pivots.buffer,
                       statuses.buffer, hp_arg_struct(s)));
    if (s.n > 64 || s.method == 0)
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "matrices_instance.h:", "at most 64 rows");
    unguard(queue, matrices);
    unguard(queue, pivots);
    return (solution){unguard(queue, x), unguard(queue, statuses)};
}

/* The element of the system that a matrix stands for. */
static double meant(const double *a, systems s, int x, int y)
{
    const bool turns = s.method == BY_CHOLESKY ? x > y : s.method & HP_TRANSPOSED_A;
    const int column = turns ? y : x, row = turns ? x : y;
    return s.method & (column > row   ? HP_LOWER
                       : column < row ? HP_UPPER
                                      : 0)
               ? 0
           : x == y && (s.method & HP_UNIT_DIAGONAL) ? 1
                                                     : a[row * s.n + column];
}

/* What must not be read is NaN. LU's matrices have zeros on their diagonal. */
static double *random_systems(systems s, bool wide)
{
    double *const a = random_reals(SYSTEM_COUNT * s.n * s.n, wide);
    for (int i = 0; i < SYSTEM_COUNT * s.n * s.n; i++) {
        const int x = i % s.n, y = i / s.n % s.n;
        if (x == y)
            a[i] = s.method == BY_LU ? s.n == 1 : s.method & HP_UNIT_DIAGONAL ? (double)NAN : s.n + x;
        else if (s.method != BY_LU && (s.method & HP_UPPER ? x < y : x > y))
            a[i] = NAN;
    }
    return a;
}

static void check_residuals(hp_queue *queue, group_shape shape, bool wide, systems s)
{
    const int sides = hp_max(s.sides, 1);
    const double *a = random_systems(s, wide), *b = random_reals(SYSTEM_COUNT * s.n * sides, wide);
    const solution got = solve(queue, shape, wide, s, a, b);
    CHECK_ARRAY_EQ(got.statuses, (int[SYSTEM_COUNT]){0}, SYSTEM_COUNT);
    for (int i = 0; i < SYSTEM_COUNT * s.n * sides; i++) {
        const int y = i / sides % s.n, system = i / sides / s.n;
        long double rest = b[i], size = 0;
        for (int k = 0; k < s.n; k++) {
            const long double x = real_at(got.x, i + (k - y) * sides, wide),
                              entry = meant(a + system * s.n * s.n, s, k, y);
            rest -= entry * x, size += fabsl(x) * (1 + fabsl(entry));
        }
        CHECK(isfinite(size));
        CHECK_NEAR(rest, 0, 16 * epsilons[wide] * size);
    }
}

KERNEL_TEST(solvers, leave_small_residuals)
{
    static const int sizes[] = {16, 9, 2, 13, 17, 1, 64, 0, 33, 15, 5}, sides[] = {0, 1, 3, 20};
    for (int round = 0; round < 66; round++) {
        const int triangle =
            (test_random() % 2 ? HP_LOWER : HP_UPPER) | (int)(test_random() & (HP_UNIT_DIAGONAL | HP_TRANSPOSED_A));
        const systems s = {sizes[round % 11], sides[test_random() % 4], round % 3 ? round % 3 : triangle};
        const bool wide = test_random() % 2;
        const group_shape shape = awkward_shape(queue, solve_in_groups[wide], round % 5);
        check_residuals(queue, round < 33 ? row_of(0) : shape, wide, s);
    }
}

KERNEL_TEST(solvers, tell_each_system_its_own_failure)
{
    const double general[] = {0, 1, 2, 0, 1, 2, 2, 4, 0, 1, 0, 2, 2, 1, 1, 3}, b[] = {3, 4, 3, 4, 3, 4, 3, 4};
    const double symmetric[] = {2, 1, 1, 3, 1, 2, 2, 1, -1, 0, 0, 1, 2, 1, 1, 3};
    const double awkward[] = {49, 5, 49, 5, 1, 1, 1, NAN, INFINITY, 1, 1, 1, 2, 1, 1, 3};
    for (int round = 0; round < 4; round++) {
        const group_shape shape = row_of(round / 2 * 33);
        const bool wide = round % 2;
        solution got = solve(queue, shape, wide, (systems){2, 0, BY_LU}, general, b);
        CHECK_ARRAY_EQ(got.statuses, ((int[]){0, 2, 1, 0}), 4);
        CHECK(real_at(got.x, 0, wide) == 2 && real_at(got.x, 1, wide) == 3);
        CHECK(!isfinite(real_at(got.x, 2, wide)) && !isfinite(real_at(got.x, 4, wide)));
        CHECK_NEAR(real_at(got.x, 6, wide) * real_at(got.x, 7, wide), 1, 1e-6);
        got = solve(queue, shape, wide, (systems){2, 0, BY_LU}, awkward, b);
        CHECK_ARRAY_EQ(got.statuses, ((int[]){2, 2, 1, 0}), 4);
        got = solve(queue, shape, wide, (systems){2, 1, BY_CHOLESKY}, symmetric, b);
        CHECK_ARRAY_EQ(got.statuses, ((int[]){0, 2, 1, 0}), 4);
        CHECK(isnan(real_at(got.x, 2, wide)) && fabs(real_at(got.x, 7, wide) - 1) < 1e-6);
        got = solve(queue, shape, wide, (systems){2, 1, HP_UPPER}, general, b);
        CHECK_ARRAY_EQ(got.statuses, ((int[]){1, 0, 1, 0}), 4);
    }
}

KERNEL_TEST(solvers, refuse_a_large_system_and_an_unnamed_triangle)
{
    const double *a = random_reals(SYSTEM_COUNT * 65 * 65, true);
    for (int method = 0; method <= BY_CHOLESKY; method++) {
        const solution got = solve(queue, row_of(0), true, (systems){method ? 65 : 3, 0, method}, a, a);
        CHECK(got.statuses[0] == -1 && real_at(got.x, 0, true) == a[0]);
    }
}
