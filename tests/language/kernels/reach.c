/* Kernels whose reach the lint can tell, and their neighbours, whose reach it cannot. */
#include <hipar/kernel.h>

HP_KERNEL(reach_ahead, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x))
{
    const int next = (int)i + 1;
    y[i] = x[next];
}

HP_FUNCTION int above(HP_ARRAY(const int, u), int64_t x, int64_t y)
{
    return hp_at(u, x, y - 1);
}

HP_KERNEL(reach_above, HP_RANGE(x, y), HP_OUT_ARRAY(int, out), HP_IN_ARRAY(int, u))
{
    hp_at(out, x, y) = above(hp_pass(u), x, y);
}

/* Each line would pass the end of `x`, if it always ran as it reads. */
HP_KERNEL(reach_unknown, HP_RANGE(i), HP_OUT(int, y), HP_IN(int, x), HP_VALUE(int, n))
{
    int64_t moved = i + n;
    moved -= i + n;
    const int *const beyond = &x[i + 1];
    int sum = x[moved] + x[i % n] + (int)sizeof x[i + 9] + (int)(beyond - x - i);
    sum += i < n ? x[i] : 0;
    sum += i < n && x[i];
    if (i < n)
        sum += x[i];
    for (int k = 0; k < n - i && k < 1; k++)
        sum += x[i];
    if (i >= n)
        return;
    y[i] = sum + x[i];
}
