/* The bodies of the loops in loops_openmp.c. They are built with potential.c and atoms.c. */
#include <hipar/kernel.h>

#include "dynamics.h"

HP_KERNEL(lists, HP_RANGE(i), HP_IN(System, s))
{
    list_neighbours(s, i);
}

HP_KERNEL(forces, HP_RANGE(i), HP_IN(System, s), HP_REDUCE(hp_sum, double, energy),
          HP_REDUCE_EACH(hp_sum, double, virial, 6))
{
    hp_part(energy) += find_force(s, i, &hp_part_at(virial, 0));
}

HP_KERNEL(kicks, HP_RANGE(i), HP_IN(System, s), HP_VALUE(double, dt))
{
    kick(s, i, dt);
}

HP_KERNEL(drifts, HP_RANGE(i), HP_IN(System, s), HP_VALUE(double, dt))
{
    drift(s, i, dt);
}

HP_KERNEL(kinetic, HP_RANGE(i), HP_IN(System, s), HP_REDUCE(hp_sum, double, energy))
{
    hp_part(energy) += kinetic_energy(s, i);
}
