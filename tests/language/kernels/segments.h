#ifndef LANGUAGE_SEGMENTS_H
#define LANGUAGE_SEGMENTS_H

#include "common.h"

/* A user's commutative operator, whose identity is not zero. */
typedef struct digest {
    uint32_t parity, product;
} digest;

HP_SHARED_FUNCTION digest digest_of(uint32_t parity, uint32_t product)
{
    const digest made = {parity, product};
    return made;
}

HP_SHARED_FUNCTION digest join_digests(digest a, digest b)
{
    return digest_of(a.parity ^ b.parity, a.product * b.product);
}

typedef struct segment_result {
    digest joined;
    uint32_t sum, low;
} segment_result;

/* Depends on both, so that an entry given to the wrong segment shows. */
HP_SHARED_FUNCTION uint32_t entry_value(int64_t segment, int64_t k)
{
    return noise(k) + noise(segment) * 3;
}

#endif
