#include "dynamics.h"

double cutoff = 2.2, skin = 0.3;

static double unshifted(double distance2, double *scale)
{
    const double sixth = 1 / (distance2 * distance2 * distance2);
    *scale = 24 * sixth * (2 * sixth - 1) / distance2;
    return 4 * sixth * (sixth - 1);
}

/* Shifted so that the energy and the force both end at the cutoff. */
double lennard_jones(double distance2, double *scale)
{
    double scale_at_end;
    const double at_end = unshifted(cutoff * cutoff, &scale_at_end), energy = unshifted(distance2, scale);
    *scale -= scale_at_end;
    return energy - at_end + 0.5 * scale_at_end * (distance2 - cutoff * cutoff);
}
