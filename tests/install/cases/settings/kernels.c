#include "expected.h"

#include <hipar/kernel.h>

HP_KERNEL(expected, HP_RANGE(i), HP_REDUCE(hp_sum, int, value))
{
    hp_part(value) += EXPECTED + (int)i;
}
