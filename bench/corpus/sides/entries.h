/* The bodies as entries in hipar-bench's list. The statements themselves become functions that nothing calls. */
#ifndef BENCH_CORPUS_ENTRIES_H
#define BENCH_CORPUS_ENTRIES_H

#include "../corpus.h"
#include "serial.h"

#define SIMD(clause)

#if CORPUS_IS_SAMPLE
#define FORCED(name) NULL
#else
#define FORCED(name) &forced_##name
#endif

#define DESCRIBED(left, name, access, T, limit, spread, form, ...) \
    DESCRIBED_##form(name, access, T, limit, spread, __VA_ARGS__)
/* clang-format off */
#define NUMBER_OF(T) \
    _Generic(*(T *)NULL, float: FLOATS, quad: FLOATS, double: DOUBLES, molecule: DOUBLES, tracer: DOUBLES, int: INTS, uint8_t: BYTES)
#define DESCRIBED_NUMBER(label, access, T, top, width, value) \
    {.name = #label, .number = hp_arg_of((T)(value)), .word.as_##T = (value)}
#define DESCRIBED_ARRAY(label, access, T, top, width, ...) \
    {.name = #label, .type = hp_type_of(T), .holds = NUMBER_OF(T), .shape = hp_shape_between(__VA_ARGS__), \
     .is_written = WRITTEN_##access, .limit = (top), .spread = (width)}
#define DESCRIBED_RESULT(T) \
    {.name = "result", .type = hp_type_of(T), .holds = NUMBER_OF(T), .shape = hp_shape_of(1), .is_written = true, \
     .is_result = true}
/* clang-format on */
#define DESCRIBED_POINTER DESCRIBED_ARRAY
#define WRITTEN_READ false
#define WRITTEN_WRITE true
#define WRITTEN_UPDATE true

#define ENTRY(name, forced, axes, sizing, items, cover_x, cover_y, ...) \
    HP_DECLARE_KERNEL(draft_##name); \
    HP_DECLARE_KERNEL(forced_##name); \
    static int describe_##name(const int *n, corpus_argument *to) \
    { \
        SPARE const int64_t nx = n[0], ny = n[1], nz = n[2], nw = n[3], nv = n[4]; \
        const corpus_argument arguments[] = {__VA_ARGS__}; \
        for (int i = 0; i < COUNT_OF(arguments); i++) \
            to[i] = arguments[i]; \
        return COUNT_OF(arguments); \
    } \
    __attribute__((constructor)) static void enter_##name(void) \
    { \
        static corpus_body body = {#name, &draft_##name,      forced, describe_##name, axes, sizing, \
                                   items, {cover_x, cover_y}, NULL}; \
        corpus_enter(&body); \
    }

#define NEST(name, axes, sizing, ...) \
    ENTRY(name, FORCED(name), axes, sizing, 0, 0, 0, ARGUMENTS(DESCRIBED, __VA_ARGS__)) \
    NEST_BODY(name, axes, void, __VA_ARGS__)
#define REDUCTION(name, axes, sizing, op, T, ...) \
    ENTRY(name, FORCED(name), axes, sizing, 0, 0, 0, ARGUMENTS(DESCRIBED, __VA_ARGS__), DESCRIBED_RESULT(T)) \
    NEST_BODY(name, axes, T, __VA_ARGS__)
#define GROUP(name, axes, sizing, items, cover_x, cover_y, ...) \
    ENTRY(name, NULL, axes, sizing, items, cover_x, cover_y, ARGUMENTS(DESCRIBED, __VA_ARGS__)) \
    GROUP_BODY(name, int, __VA_ARGS__)

#endif
