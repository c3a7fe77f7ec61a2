/* Instructions whose hard cases hipar's own tests seldom reach, against the host's arithmetic. */
#include "interpreted.h"

#include <math.h>
#include <string.h>

#define KERNEL "HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(int, in), HP_INOUT(int, out))\n"

/* Each item writes two reals of random bits, and so of any exponent, then their quotient and the first one's root. One
 * in eight is made subnormal, and one in eight huge. */
#define CHECK_QUOTIENTS(T, Bits, root) \
    do { \
        enum { COUNT = WORDS * sizeof(int) / sizeof(T) / 4 }; \
        const int *out = interpret( \
            "#define T " #T "\n#define BITS " #Bits, \
            KERNEL "{ hp_for_each(g, i, 4096 / sizeof(T)) {\n" \
                   "    T *own = (T *)out + 4 * i, x[2];\n" \
                   "    for (int n = 0; n < 2; n++) {\n" \
                   "        uint64_t h = (2 * i + n + 1) * 0x9e3779b97f4a7c15;\n" \
                   "        h = (h ^ h >> 29) * 0xbf58476d1ce4e5b9, h ^= h >> 32;\n" \
                   "        const BITS top = (BITS)(sizeof(T) == 4 ? 0x7f000000 : 0x7fc0000000000000);\n" \
                   "        const BITS bits = h % 8 == 0 ? (BITS)h >> 12 : h % 8 == 1 ? (BITS)h | top : (BITS)h;\n" \
                   "        own[n] = x[n] = __builtin_bit_cast(T, bits);\n" \
                   "    }\n" \
                   "    own[2] = x[0] / x[1], own[3] = hp_sqrt(hp_abs(x[0]));\n" \
                   "} }", \
            1); \
        for (size_t i = 0; i < COUNT; i++) { \
            T x[4]; \
            memcpy(x, (const char *)out + i * sizeof x, sizeof x); \
            test_context("%a and %a gave %a and %a", (double)x[0], (double)x[1], (double)x[2], (double)x[3]); \
            CHECK(x[0] != 0 && (x[2] == x[0] / x[1] || (isnan(x[2]) && isnan(x[0] / x[1])))); \
            CHECK(x[3] == root(x[0] < 0 ? -x[0] : x[0]) || (isnan(x[3]) && isnan(x[0]))); \
        } \
    } while (0)

CHILD_TEST(meanings, quotients_and_roots_of_floats_are_exact_at_every_exponent)
{
    CHECK_QUOTIENTS(float, uint32_t, sqrtf);
}

CHILD_TEST(meanings, quotients_and_roots_of_doubles_are_exact_at_every_exponent)
{
    CHECK_QUOTIENTS(double, uint64_t, sqrt);
}

CHILD_TEST(meanings, registers_are_indexed)
{
    const int *out = interpret("",
                               KERNEL "{ hp_for_items(g, it) {\n"
                                      "    typedef int many __attribute__((ext_vector_type(32)));\n"
                                      "    many own;\n"
                                      "    HP_UNROLL for (int i = 0; i < 32; i++) own[i] = in[it.x + i] + it.x * i;\n"
                                      "    own[in[0] + 5] = -it.x;\n"
                                      "    out[it.x] = 1000 * own[in[1] + 7] + own[in[2] + 5];\n"
                                      "} }",
                               1);
    for (int i = 0; i < 64; i++)
        CHECK_EQ(out[i], 7000 * i - i);
}
