/* For the host alone, and built with -ffp-contract=off. */
#include "cuts.h"

#include <hipar/kernel.h>

HP_KERNEL(unfused_body, HP_RANGE(i), HP_IN(double, in), HP_OUT(double, out))
{
    const double x = in[i], y = in[CELLS + i];
    out[i] = x > y ? x * hp_exp(y * 0.1 + 1) + y * y * hp_sin(x) : hp_log(x * x + y * y) * x - y * 0.3;
}
