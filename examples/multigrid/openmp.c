/* usage: multigrid-openmp [N]
 *
 * The solver of main.c in plain OpenMP, for one CPU, to compare with. */
#include "problem.h"

#include <omp.h>
#include <stdlib.h>

typedef struct level {
    int64_t n;
    double *u, *f, *spare;
} level;

#define AT(a, n, x, y, z) (a)[(((z) + 1) * ((n) + 2) + (y) + 1) * ((n) + 2) + (x) + 1]
#define AROUND(u) \
    (AT(u, n, x - 1, y, z) + AT(u, n, x + 1, y, z) + AT(u, n, x, y - 1, z) + AT(u, n, x, y + 1, z) + \
     AT(u, n, x, y, z - 1) + AT(u, n, x, y, z + 1))
/* clang-format off */
#define FOR_CELLS(n) \
    _Pragma("omp parallel for collapse(2)") \
    for (int64_t z = 0; z < (n); z++) \
        for (int64_t y = 0; y < (n); y++) \
            _Pragma("omp simd") \
            for (int64_t x = 0; x < (n); x++)
/* clang-format on */

static void fill_ghosts(double *u, int64_t n)
{
#pragma omp parallel
    {
#pragma omp for
        for (int64_t z = 0; z < n; z++) {
            for (int64_t y = 0; y < n; y++) {
                AT(u, n, -1, y, z) = -AT(u, n, 0, y, z);
                AT(u, n, n, y, z) = -AT(u, n, n - 1, y, z);
            }
            for (int64_t x = -1; x <= n; x++) {
                AT(u, n, x, -1, z) = -AT(u, n, x, 0, z);
                AT(u, n, x, n, z) = -AT(u, n, x, n - 1, z);
            }
        }
#pragma omp for
        for (int64_t y = -1; y <= n; y++)
            for (int64_t x = -1; x <= n; x++) {
                AT(u, n, x, y, -1) = -AT(u, n, x, y, 0);
                AT(u, n, x, y, n) = -AT(u, n, x, y, n - 1);
            }
    }
}

static void relax(const level *l, int sweeps)
{
    const int64_t n = l->n;
    const double h2 = 1.0 / (double)(n * n), *f = l->f;
    for (int i = 0; i < sweeps; i++) {
        double *u = i % 2 ? l->spare : l->u, *next = i % 2 ? l->u : l->spare;
        fill_ghosts(u, n);
        FOR_CELLS(n)
            AT(next, n, x, y, z) = (AT(u, n, x, y, z) + AROUND(u) + h2 * AT(f, n, x, y, z)) * (1.0 / 7);
    }
}

static void find_residual(const level *l)
{
    const int64_t n = l->n;
    double *u = l->u, *f = l->f, *r = l->spare;
    fill_ghosts(u, n);
    FOR_CELLS(n)
        AT(r, n, x, y, z) = AT(f, n, x, y, z) + (AROUND(u) - 6 * AT(u, n, x, y, z)) * (double)(n * n);
}

static void cycle(const level *l, int coarser)
{
    relax(l, coarser ? SWEEPS : COARSEST_SWEEPS);
    if (!coarser)
        return;
    const int64_t n = l->n, m = n / 2;
    double *u = l->u, *r = l->spare, *e = l[1].u, *f = l[1].f;
    find_residual(l);
    FOR_CELLS(m) {
        double sum = 0;
        for (int k = 0; k < 8; k++)
            sum += AT(r, n, 2 * x + k % 2, 2 * y + k / 2 % 2, 2 * z + k / 4);
        AT(f, m, x, y, z) = sum / 8;
        AT(e, m, x, y, z) = 0;
    }
    cycle(l + 1, coarser - 1);
    fill_ghosts(e, m);
    FOR_CELLS(n) {
        const int64_t i = x / 2, j = y / 2, k = z / 2, a = i + x % 2 * 2 - 1, b = j + y % 2 * 2 - 1,
                      c = k + z % 2 * 2 - 1;
        AT(u, n, x, y, z) += (27 * AT(e, m, i, j, k) + 9 * (AT(e, m, a, j, k) + AT(e, m, i, b, k) + AT(e, m, i, j, c)) +
                              3 * (AT(e, m, a, b, k) + AT(e, m, a, j, c) + AT(e, m, i, b, c)) + AT(e, m, a, b, c)) /
                             64;
    }
    relax(l, SWEEPS);
}

static double largest_residual(const level *l)
{
    const int64_t n = l->n;
    double largest = 0;
    find_residual(l);
#pragma omp parallel for collapse(2) reduction(max : largest)
    for (int64_t z = 0; z < n; z++)
        for (int64_t y = 0; y < n; y++)
            for (int64_t x = 0; x < n; x++)
                largest = fabs(AT(l->spare, n, x, y, z)) > largest ? fabs(AT(l->spare, n, x, y, z)) : largest;
    return largest;
}

/* Each thread first touches the pages that it will use. */
static double *create_field(int64_t n)
{
    double *field = calloc((size_t)((n + 2) * (n + 2) * (n + 2)), sizeof *field);
    if (!field)
        exit(EXIT_FAILURE);
    FOR_CELLS(n)
        AT(field, n, x, y, z) = 0;
    return field;
}

static outcome solve(int n)
{
    level levels[MOST_LEVELS], *const top = levels;
    int count = 0;
    for (; count == 0 || n >> count >= COARSEST; count++)
        levels[count] =
            (level){n >> count, create_field(n >> count), create_field(n >> count), create_field(n >> count)};
    FOR_CELLS(n)
        AT(top->f, top->n, x, y, z) = source(x, y, z, n);

    const double before = largest_residual(top), start = omp_get_wtime();
    for (int i = 0; i < CYCLES; i++)
        cycle(top, count - 1);
    outcome o = {.rate = pow(largest_residual(top) / before, 1.0 / CYCLES)};
    o.seconds = omp_get_wtime() - start;

    for (int64_t z = 0; z < n; z++)
        for (int64_t y = 0; y < n; y++)
            for (int64_t x = 0; x < n; x++)
                o.error = fmax(o.error, fabs(AT(top->u, top->n, x, y, z) - solution(x, y, z, n)));
    for (level *l = levels; l < levels + count; l++) {
        free(l->u);
        free(l->f);
        free(l->spare);
    }
    return o;
}

int main(int argc, char **argv)
{
    const long n = argc > 1 ? strtol(argv[1], NULL, 10) : 64;
    if (!is_a_size(n)) {
        fputs("N is a power of two, from 16 to 2048\n", stderr);
        return EXIT_FAILURE;
    }
    const outcome coarse = solve((int)n / 2), fine = solve((int)n);
    return judge(coarse, fine, (int)n, true) ? EXIT_SUCCESS : EXIT_FAILURE;
}
