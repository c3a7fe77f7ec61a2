#ifndef LANGUAGE_QUOTIENTS_H
#define LANGUAGE_QUOTIENTS_H

#include <hipar/shared.h>
#include <stdint.h>

enum { QUOTIENTS = 11 };

/* A compiler shortens a division whose operands it knows to be narrow, or to have high bits that are all alike. `b` is
 * neither 0 nor -1. */
HP_SHARED_FUNCTION void divide_each_way(int64_t *out, int a, int b)
{
    const uint32_t x = (uint32_t)a, y = (uint32_t)b;
    out[0] = (int64_t)a / b;
    out[1] = (int64_t)a % b;
    out[2] = (int64_t)a / 9;
    out[3] = (int64_t)x % 9;
    out[4] = (int64_t)x / y;
    out[5] = (int64_t)(((uint64_t)x | 0xffffffff00000000) / 10);
    out[6] = (int64_t)((uint64_t)(int64_t)a / (uint64_t)(int64_t)b);
    out[7] = (int64_t)((uint64_t)(int64_t)(short)a % ((y & 0xff) + 1));
    out[8] = a / b;
    out[9] = x % y;
    out[10] = (x >> 8) / ((y >> 20) + 1);
}

#endif
