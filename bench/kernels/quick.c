/* A first draft that arithmetic limits. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(screened, HP_RANGE(i), HP_QUICK_MATHS, HP_OUT(float, forces), HP_IN(atom, atoms), HP_VALUE(int, count))
{
    const atom own = atoms[i];
    float force = 0;
    for (int j = 0; j < count; j++) {
        const float dx = own.x - atoms[j].x, dy = own.y - atoms[j].y, dz = own.z - atoms[j].z;
        const float distance = sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        force += atoms[j].charge * expf(-distance) / distance * dx;
    }
    forces[i] = force;
}
