/* The loops of the rows for batches, written once for hipar, plain HIP and OpenMP.
 *
 * Each writes OUT from the arrays A, B and D, and a number `c`. In a box, their three indices are offsets from the
 * cell. In a plane, the third is a field. A scalar is the first element of an array. */
#ifndef BENCH_CHAINS_H
#define BENCH_CHAINS_H

/* clang-format off */
#define STAR_OF(u) (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1))
#define RING_OF(u, z) (u(-1, -1, z) + u(0, -1, z) + u(1, -1, z) + u(-1, 0, z) + u(0, 0, z) + u(1, 0, z) + u(-1, 1, z) + u(0, 1, z) + u(1, 1, z))
#define BOX_LOOPS(X) \
    X(star, OUT(0) = A(0, 0, 0) + c * (STAR_OF(A) - 6 * A(0, 0, 0))) \
    X(blend, OUT(0) = A(0, 0, 0) + c * B(0, 0, 0)) \
    X(triple, OUT(0) = A(0, 0, 0) * B(0, 0, 0) + c * D(0, 0, 0)) \
    X(along, OUT(0) = A(0, 0, 0) + c / SCALAR * B(0, 0, 0)) \
    X(slope, OUT(0) = c * (A(1, 0, 0) - A(0, 0, 0)) + B(0, 0, 0)) \
    X(rise, OUT(0) = c * (A(0, 0, 1) - A(0, 0, -1)) + B(0, 0, 0)) \
    X(cube, OUT(0) = c * (RING_OF(A, -1) + RING_OF(A, 0) + RING_OF(A, 1))) \
    X(react, OUT(0) = exp(-c * A(0, 0, 0) * A(0, 0, 0)) / sqrt(1 + B(0, 0, 0) * B(0, 0, 0)))

/* A Rusanov flux of shallow water through the face before the cell. Fields `n` and `t` are the momenta across it and along it. */
#define FLUX(dx, dy, n, t) \
    const double h = 2 + A(-(dx), -(dy), 0), m = A(-(dx), -(dy), n), s = A(-(dx), -(dy), t); \
    const double h2 = 2 + A(0, 0, 0), m2 = A(0, 0, n), s2 = A(0, 0, t), v = m / h, v2 = m2 / h2; \
    const double left = fabs(v) + sqrt(h), right = fabs(v2) + sqrt(h2), fastest = left > right ? left : right; \
    OUT(0) = (m + m2 - fastest * (h2 - h)) / 2; \
    OUT(n) = (m * v + m2 * v2 + (h * h + h2 * h2) / 2 - fastest * (m2 - m)) / 2; \
    OUT(t) = (s * v + s2 * v2 - fastest * (s2 - s)) / 2
#define UPDATED(k) (A(0, 0, k) - c * (B(1, 0, k) - B(0, 0, k) + D(0, 1, k) - D(0, 0, k)))
#define PLANE_LOOPS(X) \
    X(x_fluxes, FLUX(1, 0, 1, 2)) \
    X(y_fluxes, FLUX(0, 1, 2, 1)) \
    X(update, const double h = UPDATED(0); const double m = UPDATED(1); const double t = UPDATED(2); OUT(0) = h; OUT(1) = m; OUT(2) = t) \
    X(spread, OUT(0) = A(-1, 0, 0) + A(1, 0, 0) + A(0, -1, 0) + A(0, 1, 0) - 4 * A(0, 0, 0)) \
    X(advance, OUT(0) = A(0, 0, 0) + c * B(0, 0, 0))

/* For plain code, whose cell lies at `at`. */
#ifdef CHAINS_BY_POINTER
#define AT(u, i, j, k) (u)[at + (i) + nx * ((j) + ny * (k))]
#define OUT(k) AT(out, 0, 0, k)
#define A(i, j, k) AT(a, i, j, k)
#define B(i, j, k) AT(b, i, j, k)
#define D(i, j, k) AT(d, i, j, k)
#define SCALAR d[0]
#endif

/* DOT folds the products of A and B into a scalar, and DISCARD gives up OUT. */
#define NAME_LOOP(name, ...) LOOP_##name,
typedef enum chain_loop { BOX_LOOPS(NAME_LOOP) PLANE_LOOPS(NAME_LOOP) LOOP_DOT, LOOP_DISCARD } chain_loop;
/* clang-format on */

enum { CHAIN_ARRAYS = 10, CHAIN_STEPS = 40 };

typedef struct chain_step {
    chain_loop loop;
    int out, a, b, d;
    double c;
} chain_step;

/** The `state` of a baseline's call. Each round runs the steps over the interior, and fluxes over its faces. After
 * each, arrays 0 and 1 change places if there are more, and every `c` grows. */
typedef struct chain {
    int nx, ny, nz, rounds, count;
    chain_step steps[CHAIN_STEPS];
    double *arrays[CHAIN_ARRAYS];
} chain;

static inline int chain_array(int array, int round)
{
    return array < 2 ? array ^ (round & 1) : array;
}

static inline double chain_number(const chain_step *step, int round)
{
    return step->c * (1 + 1e-3 * round);
}

static inline int chain_rim(chain_loop loop)
{
    return loop != LOOP_x_fluxes && loop != LOOP_y_fluxes;
}

#endif
