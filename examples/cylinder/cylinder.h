/* A D2Q9 lattice. A population is stored less its weight, so that a half's digits go to what varies. */
#ifndef CYLINDER_H
#define CYLINDER_H

#include <hipar/shared.h>

enum { SPEEDS = 9 };

typedef struct flow {
    float speed, rate; /* of the stream, and of relaxation */
    float centre_x, centre_y, radius;
} flow;

/* Speed q moves by these, and speed 8 - q is its opposite. */
#define STEP_X(q) ((q) % 3 - 1)
#define STEP_Y(q) ((q) / 3 - 1)

HP_SHARED_FUNCTION float equilibrium(int q, float excess, float ux, float uy)
{
    const float weight = (STEP_X(q) ? 1 / 6.0F : 2 / 3.0F) * (STEP_Y(q) ? 1 / 6.0F : 2 / 3.0F);
    const float along = 3 * ((float)STEP_X(q) * ux + (float)STEP_Y(q) * uy);
    return weight * (excess + (1 + excess) * (along + 0.5F * along * along - 1.5F * (ux * ux + uy * uy)));
}

/* Replaces the populations that have reached a cell with those that leave it. The cylinder sends them back. */
HP_SHARED_FUNCTION void collide(float *out, const float *in, flow f, float x, float y)
{
    const float dx = x - f.centre_x, dy = y - f.centre_y;
    float excess = 0, ux = 0, uy = 0;
    HP_UNROLL
    for (int q = 0; q < SPEEDS; q++)
        excess += in[q], ux += (float)STEP_X(q) * in[q], uy += (float)STEP_Y(q) * in[q];
    ux /= 1 + excess, uy /= 1 + excess;
    HP_UNROLL
    for (int q = 0; q < SPEEDS; q++) {
        const float relaxed = in[q] + f.rate * (equilibrium(q, excess, ux, uy) - in[q]);
        out[q] = dx * dx + dy * dy < f.radius * f.radius ? in[SPEEDS - 1 - q] : relaxed;
    }
}

#endif
