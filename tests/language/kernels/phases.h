#ifndef LANGUAGE_PHASES_H
#define LANGUAGE_PHASES_H

#include "common.h"

/* What one item learns of its place. */
typedef struct whereabouts {
    int64_t id[3], count[3], first[3], elements[3];
    int size[3], extent[3], item[3], index, items;
} whereabouts;

enum {
    RANGE_FORMS = 10,   /* planes that count_visits fills */
    MOST_UPTO = 200,    /* the limit of each hp_for_each_upto */
    EXCHANGE_STEPS = 6, /* phases in which items take each other's values */
    LARGE_TILE = 7680,  /* words: 30 KiB */
    SMALL_TILE = 3072,  /* words: 12 KiB */
    KEPT_TRIPLES = 70,
    SCOPE_RESULTS = 7,
    FAR_APART = 1 << 20
};

/* Holds more values at once than 1024 items have registers for. */
HP_SHARED_FUNCTION uint32_t churn(uint32_t seed, int rounds)
{
    uint32_t state[80], result = 0;
    HP_UNROLL
    for (int i = 0; i < 80; i++)
        state[i] = seed + i;
    for (int round = 0; round < rounds; round++) {
        HP_UNROLL
        for (int i = 0; i < 80; i++)
            state[i] = state[i] * state[(i + 1) % 80] + 1;
    }
    HP_UNROLL
    for (int i = 0; i < 80; i++)
        result ^= state[i];
    return result;
}

#endif
