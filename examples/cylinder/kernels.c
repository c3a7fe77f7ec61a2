#include "cylinder.h"

#include <hipar/kernel.h>

#define STORED float
#define HP_SUFFIX _float
#include "lattice.h"
#define STORED hp_half
#define HP_SUFFIX _half
#include "lattice.h" /* NOLINT(readability-duplicate-include) */
