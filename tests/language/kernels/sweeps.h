/* Recurrences whose results change if a cell runs twice, never or out of turn. The includer defines U(p, d) and V(p,
 * d), the elements of the written and of the read array that lie `d` steps further along the cell's own line;
 * V_BESIDE(p), the read one in the next row; and IS_FIRST. `p` is for its own use. */
#ifndef KERNELS_SWEEPS_H
#define KERNELS_SWEEPS_H

#include <stdint.h>

#define PLACE_CODE (uint32_t)(x * 3 + y * 101 + z * 1009 + a * 10007 + b * 100003 + c * 1000003)

#define RULE_update(p, T) U(p, 0) = (T)(U(p, -1) * 31U + U(p, 0) * 3U + V(p, 0) + PLACE_CODE)
#define RULE_replace(p, T) U(p, 0) = (T)((IS_FIRST ? 0 : U(p, -1) * 31U) + V(p, 0) + PLACE_CODE)
#define RULE_skip(p, T) (V(p, 0) % 3 ? (void)(U(p, 0) = (T)(U(p, -2) * 31U + U(p, 1) + V(p, -3) + V(p, 2))) : (void)0)
#define RULE_push(p, T) U(p, 1) = (T)(U(p, 1) + U(p, 0) * 31U + V(p, 0)), U(p, -2) = (T)(U(p, -2) ^ U(p, 1))
#define RULE_cross(p, T) U(p, 0) = (T)(U(p, -1) * 31U + V_BESIDE(p) + V(p, 1))

/* each(rule, rank, axis, direction, bits) */
#define EACH_SWEEP_ALONG_X(each) \
    each(update, 1, 0, UP, 32) each(replace, 2, 0, UP, 64) each(replace, 3, 0, DOWN, 32) each(skip, 2, 0, DOWN, 8) \
        each(push, 3, 0, UP, 16) each(push, 4, 0, DOWN, 64) each(cross, 2, 0, UP, 32)
#define EACH_SWEEP(each) \
    EACH_SWEEP_ALONG_X(each) \
    each(update, 2, 1, UP, 32) each(skip, 3, 1, DOWN, 16) each(replace, 3, 2, UP, 64) each(push, 4, 2, DOWN, 32) \
        each(cross, 5, 3, UP, 8) each(update, 6, 5, DOWN, 32)

enum { UP = 1, DOWN = -1, SWEEP_REACH = 3 };

#endif
