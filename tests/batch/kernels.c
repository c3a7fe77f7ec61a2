#include <hipar/kernel.h>

#define IN(name) HP_IN_ARRAY(double, name)
#define OUT(name) HP_OUT_ARRAY(double, name)

/* ---- Along one axis ---- */

HP_KERNEL(numbers, HP_RANGE(i), HP_OUT(int, a))
{
    a[i] = (int)i;
}

HP_KERNEL(sets, HP_RANGE(i), HP_OUT(int, a), HP_VALUE(int, value))
{
    a[i] = value;
}

HP_KERNEL(clears_odd, HP_RANGE(i), HP_OUT(int, a))
{
    if (i % 2)
        a[i] = 0;
}

HP_KERNEL(adds, HP_RANGE(i), HP_OUT(int, b), HP_IN(int, a), HP_VALUE(int, more))
{
    b[i] = a[i] + more;
}

HP_KERNEL(shifts, HP_RANGE(i), HP_OUT(int, b), HP_IN(int, a))
{
    b[i] = a[i + 1];
}

HP_KERNEL(sides, HP_RANGE(i), HP_OUT(int, b), HP_IN(int, a))
{
    b[i] = a[i - 1] + a[i + 1];
}

HP_KERNEL(grows, HP_RANGE(i), HP_INOUT(int, a), HP_VALUE(int, by))
{
    hp_assert(by >= 0);
    a[i] += by;
}

HP_KERNEL(totals, HP_RANGE(i), HP_IN(int, a), HP_REDUCE(hp_sum, int64_t, sum))
{
    hp_part(sum) += a[i];
}

HP_KERNEL(counts, HP_RANGE(i), HP_IN(int, a), HP_REDUCE_ARRAY(hp_sum, int, bins))
{
    hp_reduce_at(bins, a[i] % 2, 1);
}

HP_KERNEL(keeps_thirds, HP_RANGE(i), HP_IN(int, a), HP_SELECT(int, kept, count))
{
    if (a[i] % 3 == 0)
        hp_keep(kept) = a[i];
}

/* ---- Over a plane ---- */

HP_KERNEL(mixes, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) = 0.5 * hp_at(a, x, y) + c * hp_at(b, x, y);
}

HP_KERNEL(updates, HP_RANGE(x, y), HP_INOUT_ARRAY(double, out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) = 0.5 * hp_at(out, x, y) + c * (hp_at(a, x, y) - hp_at(b, x, y));
}

HP_KERNEL(eastward, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) = c * hp_at(a, x + 1, y) - hp_at(b, x, y);
}

HP_KERNEL(southward, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) = c * hp_at(a, x, y - 2) + 0.25 * hp_at(b, x, y - 1);
}

HP_KERNEL(crosses, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) =
        c * (hp_at(a, x - 1, y) + hp_at(a, x + 1, y) + hp_at(a, x, y - 1) + hp_at(a, x, y + 1)) + 0.1 * hp_at(b, x, y);
}

HP_KERNEL(picks, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    if (hp_at(a, x, y) > hp_at(b, x, y))
        hp_at(out, x, y) = c * hp_at(a, x, y);
}

HP_KERNEL(staggers, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x + 1, y) = hp_at(a, x, y) - c * hp_at(b, x, y);
}

HP_KERNEL(turns, HP_RANGE(x, y), OUT(out), IN(a), IN(b), HP_VALUE(double, c))
{
    hp_at(out, x, y) = c * hp_at(a, x % 7, y) + hp_at(b, 3, y);
}

HP_KERNEL(dots, HP_RANGE(x, y), IN(a), IN(b), HP_REDUCE(hp_sum, double, sum), HP_REDUCE(hp_max, double, most))
{
    hp_part(sum) += hp_at(a, x, y) * hp_at(b, x, y);
    hp_part(most) = hp_max(hp_part(most), hp_at(a, x, y));
}

/* ---- With fields along an axis, in a box ---- */

typedef struct weights {
    float own, next;
} weights;

HP_KERNEL(splits, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, pairs), HP_IN_ARRAY(float, u))
{
    hp_at(pairs, x, y, z, 0) = hp_at(u, x, y, z) + 1;
    hp_at(pairs, x, y, z, 1) = 2 * hp_at(u, x, y, z);
}

HP_KERNEL(joins, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, u), HP_IN_ARRAY(float, pairs), HP_VALUE(weights, w))
{
    hp_at(u, x, y, z) = w.own * hp_at(pairs, x - 1, y, z, 0) + w.next * hp_at(pairs, x, y, z + 1, 1);
}

HP_KERNEL(corners, HP_RANGE(x, y, z), HP_OUT_ARRAY(float, to), HP_IN_ARRAY(float, from))
{
    hp_at(to, x, y, z) = hp_at(from, x - 1, y - 1, z - 1) + 2 * hp_at(from, x + 1, y + 1, z + 1);
}
