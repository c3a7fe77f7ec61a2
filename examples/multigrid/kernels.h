#ifndef MULTIGRID_KERNELS_H
#define MULTIGRID_KERNELS_H

#include <hipar/shared.h>

HP_DECLARE_KERNEL(smooth, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, next), HP_IN_ARRAY(double, u), HP_IN_ARRAY(double, f),
                  HP_VALUE(double, h2));
HP_DECLARE_KERNEL(residual, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, r), HP_IN_ARRAY(double, u), HP_IN_ARRAY(double, f),
                  HP_VALUE(double, h2));
HP_DECLARE_KERNEL(coarsen, HP_RANGE(x, y, z), HP_OUT_ARRAY(double, u), HP_OUT_ARRAY(double, f), HP_IN_ARRAY(double, r));
HP_DECLARE_KERNEL(correct, HP_RANGE(x, y, z), HP_INOUT_ARRAY(double, u), HP_IN_ARRAY(double, e));
HP_DECLARE_KERNEL(measure, HP_RANGE(x, y, z), HP_IN_ARRAY(double, r), HP_REDUCE(hp_max, double, largest));

#endif
