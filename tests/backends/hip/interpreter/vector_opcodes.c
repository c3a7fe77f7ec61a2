/* Makes a loop over the lanes, and a row of a table, of each meaning in vector.def. */
#define _GNU_SOURCE
#include "reals.h"
#include "vector.h"

typedef float f32;
typedef double f64;
typedef u32 bit, none;

/* Each byte of `selectors` picks one of the eight bytes, the sign of one of the four halves, or a constant. */
static u32 permuted(u64 bytes, u32 selectors)
{
    u32 result = 0;
    for (int i = 0; i < 32; i += 8) {
        const u32 pick = selectors >> i & 255;
        const u64 byte = pick < 8    ? bytes >> 8 * pick
                         : pick < 12 ? -(bytes >> (16 * (pick - 8) + 15) & 1)
                                     : -(u64)(pick > 12);
        result |= (u32)(byte & 255) << i;
    }
    return result;
}

#define U24(x) ((u64)((x)&0xffffff))
#define I24(x) ((i64)((i32)((x) << 8) >> 8))
#define UNFUSED(a, b, c) flushed(flushed(flushed(a) * flushed(b)) + flushed(c))

#define WIDE(words) (words[lane] | (u64)words[LANES + lane] << 32)
#define GET(T, words) (T)(IS_##T == IS_none ? 0 : IS_##T >= IS_u64 ? WIDE(words) : words[lane])
#define READ(T, words) \
    _Generic((T)0, f32 : as_float(words[lane]), f64 : as_double(WIDE(words)), default : GET(T, words))
#define BITS(value) _Generic(value, f32 : float_bits((f32)value), f64 : double_bits((f64)value), default : (u64)value)
#define UNUSED __attribute__((unused))

#define DEFINE(name, D, A, B, C, has_flags, meaning) \
    static void name(lane_values *values) \
    { \
        const u32 *restrict first = values->sources[0], *restrict second = values->sources[1]; \
        const u32 *restrict third = values->sources[2]; \
        UNUSED const int width = machine.width, detail = values->detail; \
        UNUSED const u64 vcc = values->vcc; \
        for (int lane = 0; lane < width; lane++) { \
            UNUSED const A a = READ(A, first); \
            UNUSED const B b = READ(B, second); \
            UNUSED const C c = READ(C, third); \
            u32 flag = 0; \
            const D result = (D)(meaning); \
            values->result[lane] = (u32)BITS(result); \
            if (sizeof(D) == 8) \
                values->result[LANES + lane] = (u32)((u64)BITS(result) >> 32); \
            if (has_flags) \
                values->flags[lane] = flag; \
        } \
    }
#define OP(name, D, A, B, C, meaning) DEFINE(name, D, A, B, C, false, meaning)
#define FLAGGED(name, D, A, B, C, meaning) DEFINE(name, D, A, B, C, true, meaning)
#include "vector.def"
#undef DEFINE

static const vector_opcode opcodes[] = {
#define DEFINE(name, D, A, B, C, has_flags, meaning) {#name, name, IS_##D, {IS_##A, IS_##B, IS_##C}, has_flags},
#include "vector.def"
};

const vector_opcode *find_vector_opcode(const char *name)
{
    for (const vector_opcode *op = opcodes; op < opcodes + COUNT_OF(opcodes); op++)
        if (strcmp(op->name, name) == 0)
            return op;
    return NULL;
}
