/* A box, and its bounds as hp_between() takes them. */
#ifndef LANGUAGE_INDICES_H
#define LANGUAGE_INDICES_H

#include <hipar/abi.h>
#include <stdint.h>

typedef struct indices {
    int64_t first[HP_MAX_RANK], end[HP_MAX_RANK];
} indices;

#define PAIRS(b) \
    (b).first[0], (b).end[0], (b).first[1], (b).end[1], (b).first[2], (b).end[2], (b).first[3], (b).end[3], \
        (b).first[4], (b).end[4], (b).first[5], (b).end[5]

#endif
