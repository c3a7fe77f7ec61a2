/* Hints: wishes about speed, for queues, buffers, launches and their arguments.
 *
 * A hint never changes a result and never fails a call. One that is unknown, or that the device cannot act on, is
 * ignored, and a query says which took effect. What must be honoured is a property: any other field of the options. */
#ifndef HIPAR_HINTS_H
#define HIPAR_HINTS_H

#include <hipar/status.h>

/** Each key is one bit, so that keys also make a set. */
typedef enum hp_hint_key {
    HP_HINT_LOW_TRAFFIC = 1,    /* data: launches come back to it, so keep it in cache */
    HP_HINT_HIGH_BANDWIDTH = 2, /* data: it streams through once, so let it displace nothing */
    HP_HINT_LOW_LATENCY = 4,    /* data: keep it in cache. A queue or launch: the highest priority */
    HP_HINT_PRIORITY = 8,       /* a queue or launch: above zero goes before other work, and below zero after it */
    HP_HINT_OCCUPANCY = 16      /* a launch: at most this many groups on a compute unit at once */
} hp_hint_key;

/** A value of zero withdraws the hint; a hint that is only on or off takes 1. In a list, the last of a key counts. */
typedef struct hp_hint {
    unsigned key;
    int value;
} hp_hint;

/** The hint that two strings spell, as in an MPI info object. A key is an enumerator's ending in either case, such as
 *  "low_latency". A value is a whole number, "true", "false", "high" or "low". Anything else, NULL included, gives a
 *  hint with key zero, which is ignored. */
HP_API hp_hint hp_hint_parse(const char *key, const char *value);

/** The key as hp_hint_parse() takes it, or NULL if it is not one known key. */
HP_API const char *hp_hint_name(unsigned key);

#endif
