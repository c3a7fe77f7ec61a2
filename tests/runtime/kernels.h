/* What the runtime's tests share with their kernels. */
#ifndef RUNTIME_KERNELS_H
#define RUNTIME_KERNELS_H

#include <hipar/shared.h>

typedef struct indirect {
    int *target;
    char tag;
    double scale;
} indirect;

HP_DECLARE_KERNEL(add, HP_RANGE(i), HP_INOUT(int, data), HP_VALUE(int, amount));

#endif
