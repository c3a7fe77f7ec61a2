/* Arithmetic that C leaves undefined, where CPUs and GPUs answer differently. */
#include "case.h"

CASE(conversion_of_a_large_number, HP_RANGE(i))
{
    const float x = (float)in[i] * (FAULTY && i == 3 ? 1e9f : 1e6f);
    /* Report: item 3 converts a NaN, or a number that is out of range, to an integer type */
    out[i] = (int)x;
}

CASE(conversion_of_a_nan, HP_RANGE(i))
{
    const double x = FAULTY && i == 3 ? NAN : 0.5;
    /* Report: item 3 converts a NaN* */
    out[i] = x;
}

CASE(conversion_of_a_negative_number_to_unsigned, HP_RANGE(i))
{
    const float x = FAULTY && i == 3 ? -3.0f : -0.5f;
    /* Report: item 3 converts a NaN* */
    out[i] = (int)(unsigned)x;
}

CASE(shift_by_the_whole_width, HP_RANGE(i))
{
    /* Report: item 32 shifts by a negative count, or by as many bits as the type has or more */
    out[i] = (int)(1u << (FAULTY && i == 32 ? 32 : in[i] % 32)) ^ (1 << (30 + in[i] % 2));
}

CASE(signed_product, HP_RANGE(i))
{
    const int n = FAULTY && i == 3 ? 50000 : in[i];
    /* Report: item 3 overflows a signed integer in a multiplication; use a wider type, or an unsigned one */
    out[i] = n * n + (int)(4000000000u * (unsigned)i) % 7;
}

CASE(signed_sum_in_a_reduction, ONE_GROUP)
{
    int sum = 0;
    hp_reduce(g, hp_sum, sum)
        hp_for_each(g, i, 256)
            /* Report: item 128 of group 0 overflows a signed integer in an addition* */
            hp_part(sum) += FAULTY && i % 128 == 0 ? INT_MAX : in[i];
    hp_once(g)
        out[0] = sum;
}
