#ifndef LANGUAGE_TILES_H
#define LANGUAGE_TILES_H

#include "common.h"

enum { FILLED, CLAMPED, WRAPPED };
enum { PACKED, PADDED, PADDED_WIDE };
enum { AT_ONCE, ASYNC, NO_WAIT };

/* A load into a tile that is sized at run time, and a store from it. */
typedef struct tile_trip {
    int size[3], from[3], to[3];
    int edge, layout, timing;
    int skew; /* elements of local memory before the tile */
    bool turn_in, turn_out;
} tile_trip;

typedef struct three_bytes {
    uint8_t bytes[3];
} three_bytes;

enum { STRIP_X = 64, STRIP_Y = 4, BLOCK_X = 8, BLOCK_Y = 5, BLOCK_Z = 3 };

#endif
