#include "model.h"

#include <math.h>

real gamma_law = 1.4;
static const real table[] = {10, 20, 30};

static real pick(int i)
{
    return table[i % 3];
}

real from_eos(int i)
{
    return pick(i);
}

real add_one(real x)
{
    return x + 1;
}

real twice(real x)
{
    return 2 * x;
}

real negate(real x)
{
    return -x;
}

real pressure(Model *model, int i)
{
    return (gamma_law - 1) * model->eos(fabs(model->cells->density[i])) + model->class;
}

void add_virial(real *virial, real x)
{
    for (int k = 0; k < 6; k++)
        virial[k] += k * x;
}
