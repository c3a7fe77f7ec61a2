/* What plain HIP and OpenMP share. A body is an inline function, which takes an array as a restrict pointer with its
 * offset and pitches. Those are expressions in nx, ny and so on, so arrays of one layout share their index arithmetic.
 * The side defines `position`, `pitch` and HP_FUNCTION. */
#ifndef BENCH_CORPUS_BY_HAND_H
#define BENCH_CORPUS_BY_HAND_H

#include "../notation.h"

#include <math.h>
#include <stdint.h>

#define SPARE __attribute__((unused))

#define INDICES_1(type) type x
#define INDICES_2(type) type x, type y
#define INDICES_3(type) type x, type y, type z
#define INDICES_4(type) type x, type y, type z, type w
#define INDICES_5(type) type x, type y, type z, type w, type v

#define CONST_READ const
#define CONST_WRITE
#define CONST_UPDATE

#define PARAMETER(left, name, access, T, limit, spread, form, ...) PARAMETER_##form(CONST_##access T, name)
#define PARAMETER_NUMBER(T, name) T name
#define PARAMETER_POINTER(T, name) T *__restrict__ name
#define PARAMETER_ARRAY(T, name) \
    T *__restrict__ name, pitch name##_0, pitch name##_y, pitch name##_z, pitch name##_w, pitch name##_v

/* What the body is called with. The side defines GIVEN_NUMBER and GIVEN_POINTER. */
#define GIVEN(left, name, access, T, limit, spread, form, ...) GIVEN_##form(T, name, __VA_ARGS__)
#define GIVEN_ARRAY(T, name, ...) GIVEN_POINTER(T, name, ~), PITCHES(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define PITCHES(x0, x1, y0, y1, z0, z1, w0, w1, v0, ...) \
    PITCHES_OF(x0, y0, z0, w0, v0, (pitch)((x1) - (x0)), ((y1) - (y0)), ((z1) - (z0)), ((w1) - (w0)))
#define PITCHES_OF(x0, y0, z0, w0, v0, sx, sy, sz, sw) \
    -((x0) + (sx) * ((y0) + (sy) * ((z0) + (sz) * ((w0) + (sw) * (v0))))), (sx), (sx) * (sy), (sx) * (sy) * (sz), \
        (sx) * (sy) * (sz) * (sw)

#define AT(array, ...) AT_FIVE(array, __VA_ARGS__, 0, 0, 0, 0, 0)
#define AT_FIVE(a, x, y, z, w, v, ...) (a)[a##_0 + a##_v * (v) + a##_w * (w) + a##_z * (z) + a##_y * (y) + (x)]

#define NEST_BODY(name, axes, T, ...) \
    HP_FUNCTION T body_##name(INDICES_##axes(const int), ARGUMENTS(PARAMETER, __VA_ARGS__))
#define GROUP_BODY(name, scope, ...) \
    HP_FUNCTION void body_##name(SPARE scope g, const int first_0, SPARE const int first_1, SPARE const int extent_0, \
                                 SPARE const int extent_1, ARGUMENTS(PARAMETER, __VA_ARGS__))

#define GIVE(op, value) return (value)
#define FIRST(axis) first_##axis
#define EXTENT(axis) extent_##axis
#define PART(variable) variable
#define hp_clamp(x, low, high) hp_min(hp_max(x, low), high)

#endif
