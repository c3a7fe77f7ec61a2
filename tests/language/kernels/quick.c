#include "quick.h"

#include <hipar/kernel.h>

HP_FUNCTION float divided(float x, float y)
{
    return x / y;
}

HP_KERNEL(evaluate_quickly, HP_RANGE(i), HP_QUICK_MATHS, HP_OUT(float, all), HP_IN(float, xs), HP_IN(float, ys))
{
    float *const out = all + i * QUICK_FORMS;
    const float x = xs[i], y = ys[i];
    out[QUOTIENT] = divided(y, x);
    out[ROOT] = sqrtf(x);
    out[INVERSE_ROOT] = hp_rsqrt(x);
    out[EXP] = expf(y);
    out[EXP2] = hp_exp2(y);
    out[LOG] = hp_log(x);
    out[LOG2] = log2f(x);
    out[LOG10] = hp_log10(x);
    out[POWER] = hp_pow(x, y / 32);
    out[SINE] = sinf(y);
    out[COSINE] = hp_cos(y);
    out[TANGENT] = hp_tan(y);
    out[ORDERED_SUM] = y + 0x1p30f - 0x1p30f;
}

HP_KERNEL(evaluate_exactly, HP_RANGE(i), HP_OUT(float, all), HP_IN(float, xs), HP_IN(float, ys))
{
    all[i * QUICK_FORMS + QUOTIENT] = divided(ys[i], xs[i]);
    all[i * QUICK_FORMS + ROOT] = sqrtf(xs[i]);
}
