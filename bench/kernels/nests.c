/* Loop nests as a first draft has them: the body of the loop, with no shape, hint or tuning. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(nest_bytes, HP_RANGE(i), HP_OUT(uint8_t, out), HP_IN(uint8_t, in))
{
    out[i] = (uint8_t)(in[i] + 1);
}

HP_KERNEL(nest_copy, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, u))
{
    hp_at(out, x, y, z) = hp_at(u, x, y, z) + 1;
}

HP_KERNEL(nest_star5, HP_RANGE(x, y), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, u))
{
    hp_at(out, x, y) = 0.25F * (hp_at(u, x - 1, y) + hp_at(u, x + 1, y) + hp_at(u, x, y - 1) + hp_at(u, x, y + 1));
}

HP_FUNCTION double around(HP_ARRAY(const double, u), int64_t x, int64_t y, int64_t z)
{
    return hp_at(u, x - 1, y, z) + hp_at(u, x + 1, y, z) + hp_at(u, x, y - 1, z) + hp_at(u, x, y + 1, z) +
           hp_at(u, x, y, z - 1) + hp_at(u, x, y, z + 1);
}

HP_FUNCTION double box_around(HP_ARRAY(const double, u), int64_t x, int64_t y, int64_t z)
{
    double sum = 0;
    for (int k = -1; k <= 1; k++)
        for (int j = -1; j <= 1; j++)
            for (int i = -1; i <= 1; i++)
                sum += BOX_WEIGHT(i, j, k) * hp_at(u, x + i, y + j, z + k);
    return sum;
}

HP_FUNCTION float far_around(HP_ARRAY(const float, u), int64_t x, int64_t y, int64_t z)
{
    float sum = hp_at(u, x, y, z);
    for (int r = 1; r <= 4; r++)
        sum += STAR_WEIGHT(r) * (hp_at(u, x - r, y, z) + hp_at(u, x + r, y, z) + hp_at(u, x, y - r, z) +
                                 hp_at(u, x, y + r, z) + hp_at(u, x, y, z - r) + hp_at(u, x, y, z + r));
    return sum;
}

HP_KERNEL(nest_star7_float, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, u))
{
    hp_at(out, x, y, z) = (float)STENCIL_CENTRE * hp_at(u, x, y, z) +
                          (float)STENCIL_SIDE * (hp_at(u, x - 1, y, z) + hp_at(u, x + 1, y, z) + hp_at(u, x, y - 1, z) +
                                                 hp_at(u, x, y + 1, z) + hp_at(u, x, y, z - 1) + hp_at(u, x, y, z + 1));
}

HP_KERNEL(nest_box27, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u))
{
    hp_at(out, x, y, z) = box_around(hp_pass(u), x, y, z);
}

HP_KERNEL(nest_star25, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, u))
{
    hp_at(out, x, y, z) = far_around(hp_pass(u), x, y, z);
}

/* The same three over the whole cube, with a test for the interior. */
HP_KERNEL(nest_guarded7, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u), HP_VALUE(int64_t, n))
{
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        hp_at(out, x, y, z) = STENCIL_CENTRE * hp_at(u, x, y, z) + STENCIL_SIDE * around(hp_pass(u), x, y, z);
}

HP_KERNEL(nest_guarded27, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u), HP_VALUE(int64_t, n))
{
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        hp_at(out, x, y, z) = box_around(hp_pass(u), x, y, z);
}

HP_KERNEL(nest_guarded25, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, u), HP_VALUE(int64_t, n))
{
    if (x >= 4 && x < n - 4 && y >= 4 && y < n - 4 && z >= 4 && z < n - 4)
        hp_at(out, x, y, z) = far_around(hp_pass(u), x, y, z);
}

HP_KERNEL(nest_relax, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, next), HP_IN_ARRAY(double, u),
          HP_REDUCE(hp_max, double, change))
{
    const double mean = around(hp_pass(u), x, y, z) / 6;
    hp_at(next, x, y, z) = mean;
    hp_part(change) = hp_max(hp_part(change), hp_abs(mean - hp_at(u, x, y, z)));
}

HP_KERNEL(nest_rank5, HP_RANGE(x, y, z, f, b), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u))
{
    hp_at(out, x, y, z, f, b) =
        STENCIL_CENTRE * hp_at(u, x, y, z, f, b) +
        STENCIL_SIDE * (hp_at(u, x - 1, y, z, f, b) + hp_at(u, x + 1, y, z, f, b) + hp_at(u, x, y - 1, z, f, b) +
                        hp_at(u, x, y + 1, z, f, b) + hp_at(u, x, y, z - 1, f, b) + hp_at(u, x, y, z + 1, f, b));
}

HP_KERNEL(nest_add, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, u))
{
    hp_at(out, x, y, z) = hp_at(u, x, y, z) + 1;
}

HP_KERNEL(nest_int, HP_RANGE(i, j, k), HP_OUT(double, out), HP_IN(double, u), HP_VALUE(int, n))
{
    const int x = (int)i, y = (int)j, z = (int)k, at = (z * n + y) * n + x;
    out[at] = STENCIL_CENTRE * u[at] +
              STENCIL_SIDE * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n]);
}

HP_KERNEL(nest_maths, HP_RANGE(i), HP_OUT(double, out), HP_IN(double, in))
{
    if (in[i] > 0)
        out[i] = hp_exp(in[i]) * hp_sqrt(in[i]);
    else
        out[i] = hp_log(1 - in[i]);
}

HP_TABLE int velocities[LATTICE_SPEEDS][3] = LATTICE_VELOCITIES;

/* Streams and collides the 19 populations of a lattice-Boltzmann fluid. */
#define LATTICE(name, T) \
    HP_KERNEL(name, HP_RANGE(x, y, z), HP_OUT_ARRAY(T, out), HP_IN_ARRAY(T, u)) \
    { \
        float f[LATTICE_SPEEDS], density = 0, vx = 0, vy = 0, vz = 0; \
        for (int q = 0; q < LATTICE_SPEEDS; q++) { \
            const int *c = velocities[q]; \
            f[q] = hp_float_of(hp_at(u, x - c[0], y - c[1], z - c[2], q)); \
            density += f[q]; \
            vx += (float)c[0] * f[q], vy += (float)c[1] * f[q], vz += (float)c[2] * f[q]; \
        } \
        vx /= density, vy /= density, vz /= density; \
        for (int q = 0; q < LATTICE_SPEEDS; q++) { \
            const int *c = velocities[q]; \
            const float along = (float)c[0] * vx + (float)c[1] * vy + (float)c[2] * vz; \
            hp_at(out, x, y, z, q) = \
                hp_stored_as(T, LATTICE_RELAXED(q, f[q], density, along, vx * vx + vy * vy + vz * vz)); \
        } \
    }
LATTICE(nest_heavy, float)
LATTICE(half_lattice, hp_half)
