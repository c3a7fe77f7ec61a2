/* Kernels that call program.c or follow pointers, each beside the same work written out in the kernel. */
#include <hipar/kernel.h>

#include "program.h"

HP_KERNEL(smooth_called, HP_RANGE(x, y), HP_OUT(double, out), HP_IN(double, u), HP_VALUE(int64_t, n))
{
    out[y * n + x] = smoothed(u, (y + 1) * n + x, n);
}

HP_KERNEL(smooth_held, HP_RANGE(x, y), HP_OUT(double, out), HP_IN(double, u), HP_VALUE(int64_t, n),
          HP_VALUE(double, centre), HP_VALUE(double, side))
{
    out[y * n + x] = SMOOTHED(u, (y + 1) * n + x, n, centre, side);
}

HP_KERNEL(heat_called, HP_RANGE(i), HP_OUT(double, out), HP_IN(double, u))
{
    out[i] = heated(u[i]);
}

HP_KERNEL(heat_held, HP_RANGE(i), HP_OUT(double, out), HP_IN(double, u), HP_VALUE(double, gamma), HP_VALUE(int, steps))
{
    double result = 0;
    HEATED(u[i], gamma, steps, result);
    out[i] = result;
}

HP_KERNEL(add_linked, HP_RANGE(k), HP_VALUE(ten_arrays, s))
{
    s.sum[k] += s.a[k] + s.b[k] + s.c[k] + s.d[k] + s.e[k] + s.f[k] + s.g[k] + s.h[k] + s.i[k];
}

#define IN(name) HP_IN(unsigned, name)
HP_KERNEL(add_given, HP_RANGE(k), HP_INOUT(unsigned, sum), IN(a), IN(b), IN(c), IN(d), IN(e), IN(f), IN(g), IN(h),
          IN(i))
{
    sum[k] += a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k] + i[k];
}

HP_FUNCTION void score(HP_REDUCED_ARRAY(int, bins), int value)
{
    hp_reduce_at(bins, value & 255, 1);
}

HP_KERNEL(tally_called, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, bins), HP_IN(int, values))
{
    score(hp_pass_reduced(bins), values[i]);
}

HP_KERNEL(tally_held, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, bins), HP_IN(int, values))
{
    hp_reduce_at(bins, values[i] & 255, 1);
}
