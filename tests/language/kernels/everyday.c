/* What everyday kernels need: maths, tables, assertions, printing, and arguments of every kind. */
#include <hipar/kernel.h>

#include "everyday.h"

#include <stdlib.h>

#define APPLY_ONE(name) *next++ = hp_##name(x);
#define APPLY_TWO(name) *next++ = hp_##name(x, y);

#define MATHS_KERNEL(name, T, Z) \
    HP_KERNEL(name, HP_GROUP(g, 32), HP_IN(Z, pairs), HP_OUT(T, reals), HP_OUT(Z, complexes)) \
    { \
        hp_for_each(g, item, hp_group_extent(g, 0)) { \
            const int64_t i = hp_group_first(g, 0) + item; \
            const Z a = pairs[i], b = pairs[i + 1]; \
            const T x = a.re, y = a.im; \
            T *next = reals + i * REAL_RESULTS; \
            REAL_FUNCTIONS(APPLY_ONE, APPLY_TWO) \
            *next = hp_rsqrt(x); \
            Z *out = complexes + i * COMPLEX_RESULTS; \
            out[0] = hp_cadd(a, b); \
            out[1] = hp_csub(a, b); \
            out[2] = hp_cmul(a, b); \
            out[3] = hp_cdiv(a, b); \
            out[4] = hp_cscale(a, b.re); \
            out[5] = hp_cconj(a); \
            out[6] = hp_cexp(a); \
            out[7] = hp_complex(hp_cabs(a), hp_cnorm(a)); \
        } \
    }

MATHS_KERNEL(maths_in_float, float, hp_complex_float)
MATHS_KERNEL(maths_in_double, double, hp_complex_double)

#define CHOSEN(function, x, y, prefix, suffix) \
    (function == WHOLE_POW     ? prefix##pow##suffix(x, y) \
     : function == WHOLE_HYPOT ? prefix##hypot##suffix(x, y) \
     : function == WHOLE_LOG2  ? prefix##log2##suffix(x) \
     : function == WHOLE_LOG10 ? prefix##log10##suffix(x) \
     : function == WHOLE_CBRT  ? prefix##cbrt##suffix(x) \
                               : prefix##exp2##suffix(x))

/* A case is a function and two arguments. It has four results: hipar's and C's, in doubles and in floats. */
HP_KERNEL(wholes, HP_GROUP(g, 64), HP_IN(double, cases), HP_OUT(double, out))
{
    hp_for_each(g, item, hp_group_extent(g, 0)) {
        const int64_t i = hp_group_first(g, 0) + item;
        const double function = cases[3 * i], x = cases[3 * i + 1], y = cases[3 * i + 2];
        out[4 * i] = CHOSEN(function, x, y, hp_, );
        out[4 * i + 1] = CHOSEN(function, x, y, , );
        out[4 * i + 2] = CHOSEN(function, (float)x, (float)y, hp_, );
        out[4 * i + 3] = CHOSEN(function, (float)x, (float)y, , f);
    }
}

#define RECORD_FACT(claim) *next++ = (claim);

HP_KERNEL(state_facts, HP_GROUP(g, 1), HP_VALUE(int, zero), HP_OUT(bool, truths), HP_OUT(int, evaluations))
{
    hp_once(g) {
        bool *next = truths;
        NUMBER_FACTS(RECORD_FACT)
        PLAIN_FACTS(RECORD_FACT)
        int a = 0, b = 0, c = 0, d = 0, e = 0, f = 0;
        const double sum = hp_min(a++, b++) + hp_abs(c++) + hp_sqrt(d++) + hp_cnorm(hp_complex(e++, f++));
        *evaluations = (int)sum + a + b + c + d + e + f;
    }
}

/* Each cell tries a lock a few times. It counts under the lock with plain accesses, or else counts its failure. */
HP_KERNEL(count_under_lock, HP_RANGE(i), HP_INOUT(int, locks), HP_INOUT(int, held), HP_INOUT(int, missed))
{
    const int64_t which = i / 37 % LOCKS;
    HP_UNROLL
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (hp_atomic_exchange(&locks[which], 1, HP_ACQUIRE) == 0) {
            held[which]++;
            hp_atomic_store(&locks[which], 0, HP_RELEASE);
        } else {
            hp_atomic_add(missed, 1);
        }
    }
}

HP_TABLE int weights[] = {1, -4, 6, -4, 1};
HP_TABLE affine map_table[2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};

HP_FUNCTION void filter(const int *restrict in, int *HP_RESTRICT out)
{
    _Static_assert(sizeof weights == 5 * sizeof(int), "the table has its size");
    *out = 0;
    HP_UNROLL
    for (int tap = 0; tap < 5; tap++)
        *out += weights[tap] * in[tap];
}

HP_KERNEL(use_tables, HP_GROUP(g, 64), HP_RESIDENT_GROUPS(8), HP_IN(int, in), HP_OUT(int, out))
{
    hp_for_each(g, item, hp_group_extent(g, 0)) {
        const int64_t i = hp_group_first(g, 0) + item;
        filter(in + i, out + i);
        out[i] += (int)map_table[i % 2][i / 2 % 2].shift;
    }
}

HP_KERNEL(assert_below, HP_RANGE(i), HP_OUT(int, out), HP_VALUE(int, limit), HP_OUT(int, line))
{
    if (i == 0)
        *line = __LINE__ + 1;
    if (hp_assert(i < limit))
        out[i] = 1;
}

HP_FUNCTION void mark_eight_by_four(hp_group g, int *out)
{
    if (hp_require_shape(g, 8, 4))
        hp_for_items(g, it)
            out[it.y * 8 + it.x] = 1;
}

HP_KERNEL(demand_shape, HP_GROUP(g), HP_OUT(int, out))
{
    mark_eight_by_four(g, out);
}

HP_KERNEL(copy_mixture, HP_GROUP(g, 1), HP_VALUE(char, before), HP_VALUE(mixture, value), HP_VALUE(int16_t, after),
          HP_OUT(mixture, out))
{
    hp_once(g) {
        out[0] = value;
        out[1].letter = before;
        out[1].real = value.inner.weight;
        out[1].shorts[2] = after;
        out[1].inner.top = value.shorts[1];
        out[1].flag = !value.flag;
        out[1].shade = value.shade;
        out[1].turned = hp_cconj(value.turned);
        out[1].last = sizeof(mixture);
    }
}

HP_KERNEL(take_disputed, HP_GROUP(g, 1), HP_VALUE(disputed, value), HP_OUT(int, out))
{
    hp_once(g)
        *out = (unsigned char)value.bytes[0];
}

/* Sizes alternate, so that nearly every argument needs padding. */
#define TWELVE_ARGUMENTS(p) \
    HP_VALUE(int8_t, p##0), HP_VALUE(double, p##1), HP_VALUE(uint16_t, p##2), HP_VALUE(int64_t, p##3), \
        HP_VALUE(bool, p##4), HP_VALUE(float, p##5), HP_VALUE(uint8_t, p##6), HP_VALUE(size_t, p##7), \
        HP_VALUE(int16_t, p##8), HP_VALUE(unsigned, p##9), HP_VALUE(long long, p##10), HP_VALUE(int, p##11)
#define TWELVE_VALUES(p) \
    (double)p##0, p##1, (double)p##2, (double)p##3, (double)p##4, (double)p##5, (double)p##6, (double)p##7, \
        (double)p##8, (double)p##9, (double)p##10, (double)p##11

HP_KERNEL(take_many, HP_RANGE(i), TWELVE_ARGUMENTS(a), TWELVE_ARGUMENTS(b), TWELVE_ARGUMENTS(c), HP_OUT(double, out))
{
    const double values[SCALAR_ARGUMENTS] = {TWELVE_VALUES(a), TWELVE_VALUES(b), TWELVE_VALUES(c)};
    out[i] = values[i];
}
