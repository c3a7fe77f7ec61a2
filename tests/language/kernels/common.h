/* Values and operators that kernels and their serial references both use. */
#ifndef LANGUAGE_COMMON_H
#define LANGUAGE_COMMON_H

#include <hipar/shared.h>

/* Bits that look random, and differ between neighbours. */
HP_SHARED_FUNCTION uint32_t noise(int64_t i)
{
    const uint64_t bits = ((uint64_t)i + 1) * 0x9e3779b97f4a7c15u;
    return (uint32_t)(bits >> 32) ^ (uint32_t)(bits >> 13);
}

/* x -> scale * x + shift. Composing these is associative but not commutative, so a scan in the wrong order shows.
 * Scales are odd, so that no later map can erase an earlier one. */
typedef struct affine {
    uint32_t scale, shift;
} affine;

HP_SHARED_FUNCTION affine same_map(void)
{
    const affine map = {1, 0};
    return map;
}

HP_SHARED_FUNCTION affine map_at(int64_t i)
{
    const affine map = {noise(i) | 1, noise(i + 77)};
    return map;
}

HP_SHARED_FUNCTION affine compose(affine first, affine second)
{
    const affine map = {first.scale * second.scale, first.shift * second.scale + second.shift};
    return map;
}

/* Three fields and padding, with an identity that is not all zeros. Weights are whole, so their sums are exact. */
typedef struct record {
    double weight;
    int32_t count;
    int16_t top;
} record;

HP_SHARED_FUNCTION record no_record(void)
{
    const record none = {0, 0, INT16_MIN};
    return none;
}

HP_SHARED_FUNCTION record record_of(int value)
{
    const record one = {(double)value, 1, (int16_t)value};
    return one;
}

HP_SHARED_FUNCTION record merge(record a, record b)
{
    const record both = {a.weight + b.weight, a.count + b.count, (int16_t)hp_max(a.top, b.top)};
    return both;
}

#endif
