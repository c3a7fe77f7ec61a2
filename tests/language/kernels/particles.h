#ifndef LANGUAGE_PARTICLES_H
#define LANGUAGE_PARTICLES_H

#include "common.h"

typedef struct pair {
    int64_t key, payload;
} pair;

/* Runs of `run` items have one target. */
HP_SHARED_FUNCTION int64_t target_of(int64_t i, int run, int64_t length)
{
    return noise(i / run) % length;
}

HP_SHARED_FUNCTION int term_of(int64_t i)
{
    return (int)(noise(i + 5) % 2001) - 1000;
}

/* With many ties, and both zeros. */
HP_SHARED_FUNCTION float tied_key(int64_t i)
{
    return (float)(noise(i) % 40) * (noise(i + 1) % 2 ? 0.5f : -0.5f);
}

enum { SORTED = 200, BINNED = 1000 };

#endif
