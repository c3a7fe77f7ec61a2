#include "generator.h"

#define REFUSED(step, said) \
    { \
        step, said, true \
    }
#define REPORTED(step, said) \
    { \
        step, said, false \
    }

/* clang-format off */
const slip slips[] = {
    REFUSED("uint32_t r = 0; hp_reduce(g, hp_sum, r) hp_for_each(g, i, N) hp_part(r) = a[i]; s[0] += r;", "drops"),
    REPORTED("hp_for_each(g, i, N) a[i] = a[(i + 1) % N];", "race"),
    REFUSED("hp_reduce(g, hp_max, s[1]) hp_for_each(g, i, N) hp_part(s[1]) += a[i];", "declared with hp_max"),
    REPORTED("hp_for_each(g, i, N) b[i] += a[i + 1];", "out of bounds"),
    REFUSED("hp_for_each(g, i, N) s[0] += a[i];", "belongs to group scope"),
    REPORTED("hp_for_each_nowait(g, i, N) a[i] += 1; hp_for_each(g, i, N) b[i] = a[N - 1 - i];", "race"),
    REFUSED("s[0] += a[0];", "hp_uniform"),
    REPORTED("hp_local uint32_t c[N]; hp_for_each(g, i, N - 1) c[i] = 1; hp_for_each(g, i, N) a[i] += c[i];", "unwritten"),
    REFUSED("a[0] = s[0];", "only computes"),
    REPORTED("hp_for_each(g, i, N) { const int big = INT_MAX - i, more = big + N; a[i] += (uint32_t)more; }", "overflows"),
    REFUSED("hp_for_each(g, i, N) { if (a[i] == 3) break; b[i] = 0; }", "leaves"),
    REPORTED("hp_for_each(g, i, N) a[i] <<= b[i] % 9 + 32;", "shifts"),
    REFUSED("hp_for_teams(g, team, 1, row, 2) hp_for_each(g, i, N) a[i] = 0;", "stands inside"),
    REPORTED("hp_local_tile(uint32_t, t, 8); hp_tile_load(g, t, in, hp_origin(0, 0), HP_ASYNC);"
             "hp_once(g) a[0] = t[7]; hp_tile_wait(g);", "HP_ASYNC"),
    REFUSED("hp_local_tile(uint32_t, t, 8); hp_tile_load(g, t, in, hp_origin(-1), 1);", "after HP_EDGE_FILL"),
    REPORTED("hp_for_each(g, i, N) counters[0] += a[i];", "race"),
    REFUSED("hp_private(g, uint32_t, own[2]);", "put the length with the type"),
    REPORTED("hp_for_each(g, i, N) a[i] = (uint32_t)(-1.0f - (float)b[i]);", "converts"),
    REFUSED("uint32_t r; hp_reduce(g, hp_sum, r) hp_for_each(g, i, N) hp_part(r) += a[i]; s[0] += r;", "uninitialized"),
    REPORTED("hp_private(g, uint32_t, own, N - 1); hp_for_each(g, i, N) hp_mine(own) = 0;", "has room for"),
};
/* clang-format on */

const int slip_count = sizeof slips / sizeof *slips;
