#include <hipar/kernel.h>

HP_KERNEL(insist, HP_RANGE(i), HP_VALUE(int, holds))
{
    hp_assert(holds || i > 0);
}
