#ifndef LANGUAGE_RANGES_H
#define LANGUAGE_RANGES_H

#include "common.h"

/* The largest element that a scan takes: 64 bytes. */
typedef struct eight_maps {
    affine maps[8];
} eight_maps;

#endif
