#include "program.h"

double centre_weight = 0.6, side_weight = 0.1, adiabatic_index = 0.04;
int heat_steps = 12;

double smoothed(const double *u, ptrdiff_t at, ptrdiff_t n)
{
    return SMOOTHED(u, at, n, centre_weight, side_weight);
}

double heated(double x)
{
    double result = 0;
    HEATED(x, adiabatic_index, heat_steps, result);
    return result;
}
