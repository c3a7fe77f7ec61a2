#ifndef LANGUAGE_NUMBERS_H
#define LANGUAGE_NUMBERS_H

/* The ways in which `extremes` takes a maximum or minimum, each once with NaNs kept and once with them skipped. */
enum { BY_GROUP, BY_TEAM, BY_SCAN, BY_ATOMIC, BY_LOCAL_ATOMIC, WAYS };

typedef struct __attribute__((aligned(64))) aligned_record {
    double values[8];
} aligned_record;

#endif
