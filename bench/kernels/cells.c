/* Nests whose cells are heavy. */
#include "../baselines/baseline.h"

#include <hipar/kernel.h>

HP_KERNEL(uneven, HP_RANGE(i), HP_OUT(double, out), HP_VALUE(int64_t, heavy), HP_VALUE(int, steps))
{
    double x = (double)i;
    for (int step = 0; step < STEPS_OF_CELL(i, heavy, steps); step++)
        x = DECAY * x + 1;
    out[i] = x;
}

HP_KERNEL(probes, HP_RANGE(i), HP_OUT(float, out), HP_IN(float, x), HP_IN(float, y), HP_IN(float, z),
          HP_IN(atom, atoms), HP_VALUE(int, count))
{
    float energy = 0;
    for (int k = 0; k < count; k++) {
        const atom other = atoms[k];
        const float dx = x[i] - other.x, dy = y[i] - other.y, dz = z[i] - other.z;
        const float distance = hp_sqrt(dx * dx + dy * dy + dz * dz);
        energy += PAIR_ENERGY(other.charge, distance);
    }
    out[i] = energy;
}
