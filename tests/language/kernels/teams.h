#ifndef LANGUAGE_TEAMS_H
#define LANGUAGE_TEAMS_H

#include "common.h"

/* What one item of a team holds after each collective. */
typedef struct team_view {
    affine total, picked, shuffled, rotated;
    uint64_t ballot;
    uint32_t sum, scanned;
    int width;
    bool found, below;
} team_view;

enum { TEAM_ROW = 150 };

#endif
