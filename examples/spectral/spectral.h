#ifndef SPECTRAL_H
#define SPECTRAL_H

#include <hipar/shared.h>

enum { MOST_NODES = 16 };

HP_DECLARE_KERNEL(apply);
HP_DECLARE_KERNEL(dot);
HP_DECLARE_KERNEL(combine);

#endif
