/* Filling and comparing the corpus's arrays, on their own device. `holds` is a corpus_number. */
#include <hipar/kernel.h>

enum { FLOATS, DOUBLES, INTS, BYTES };

HP_KERNEL(corpus_fill, HP_RANGE(i), HP_OUT(uint8_t, array), HP_VALUE(int, holds), HP_VALUE(int, stream),
          HP_VALUE(double, climb), HP_VALUE(int, limit), HP_VALUE(int, spread))
{
    uint64_t bits = ((uint64_t)i + ((uint64_t)stream << 48) + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    const uint32_t random = (uint32_t)(bits >> 40);
    if (holds == FLOATS)
        ((float *)array)[i] = 0.5F + (float)(random >> 1) * 0x1p-23F;
    else if (holds == DOUBLES)
        ((double *)array)[i] = 0.5 + (double)(bits >> 12) * 0x1p-52;
    else if (holds == INTS)
        ((int *)array)[i] =
            (int)(limit ? ((uint32_t)(climb * (double)i) + (uint32_t)(bits >> 32) % spread) % limit : random >> 8);
    else
        array[i] = (uint8_t)random;
}

/* A NaN is close to nothing. */
HP_FUNCTION bool is_close(double a, double b, double tolerance)
{
    return hp_abs(a - b) <= tolerance * (1 + hp_abs(b));
}

HP_KERNEL(corpus_compare, HP_RANGE(i), HP_IN(uint8_t, a), HP_IN(uint8_t, b), HP_VALUE(int, holds),
          HP_REDUCE(hp_sum, int64_t, wrong))
{
    hp_part(wrong) += !(holds == FLOATS    ? is_close(((const float *)a)[i], ((const float *)b)[i], 1e-4)
                        : holds == DOUBLES ? is_close(((const double *)a)[i], ((const double *)b)[i], 1e-9)
                        : holds == INTS    ? ((const int *)a)[i] == ((const int *)b)[i]
                                           : a[i] == b[i]);
}
