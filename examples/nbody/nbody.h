/* What the host and the kernels share. */
#ifndef NBODY_H
#define NBODY_H

#include <hipar/shared.h>

#define SOFTENING 0.01f /* added to each squared distance */

enum { TILE = 256 };

/* The alignment lets a GPU move one in a single access. */
typedef struct __attribute__((aligned(16))) body {
    float x, y, z, mass;
} body;

typedef struct vector {
    float x, y, z;
} vector;

/* `sum` plus the acceleration that `other` gives to a body at `here`. */
HP_SHARED_FUNCTION vector add_pull(vector sum, vector here, body other)
{
    const float dx = other.x - here.x, dy = other.y - here.y, dz = other.z - here.z;
    const float inverse = hp_rsqrt(SOFTENING + dx * dx + dy * dy + dz * dz);
    const float strength = other.mass * inverse * inverse * inverse;
    const vector result = {sum.x + strength * dx, sum.y + strength * dy, sum.z + strength * dz};
    return result;
}

#endif
