#ifndef LANGUAGE_COLLECTIVES_H
#define LANGUAGE_COLLECTIVES_H

#include "common.h"

/* What one item holds after a reduction with each operator. */
typedef struct folds {
    hp_complex_float turned;
    hp_indexed_int lowest;
    hp_indexed_double highest;
    record merged;
    int64_t sum;
    int low, ids;
    float high;
    uint16_t short_count;
    uint8_t byte_count;
    bool any, all;
} folds;

/* What one item holds after scans, a broadcast and votes. */
typedef struct scans {
    affine global_total, local_total, private_total, picked;
    int ones_before, ones;
    bool found, below;
} scans;

enum { PRIVATE_MAPS = 70 };

#endif
