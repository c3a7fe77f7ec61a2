/* C that is not C++, or that means something else there. */
#include "model.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wvla"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define SQUARE(x) ((x) * (x))

struct outer {
    struct inner {
        int private, this;
    } inner;
    real list[3];
    union {
        int whole;
        float part;
    };
};

static real first(void *data)
{
    const real *new = data;
    return *new;
}

static real dot(const real *restrict a, const real *restrict b, int n)
{
    register real sum = 0;
    while (n--)
        sum += a[n] * b[n];
    return sum;
}

static real corner(int n, int m, real a[n][m])
{
    return a[n - 1][m - 1] + a[1][0];
}

static enum phase heated(enum phase phase)
{
    return phase + 1;
}

static real designated(void)
{
    const struct outer o = {.list = {[2] = 5, [0] = 1}, .inner.this = 7, .whole = 3};
    const struct inner copy = o.inner;
    return o.list[0] + 10 * o.list[1] + 100 * o.list[2] + 1000 * copy.this + copy.private + 10000 * o.whole;
}

static int phases(void)
{
    int count = 0;
    for (enum phase p = 0; p <= GAS; p++)
        count += p;
    return count;
}

static real with_jump(real x)
{
    if (x < 0)
        goto done;
    const real y = 2 * x;
    x = y;
done:
    return x;
}

static real length(const real v[static 3])
{
    return sqrt(SQUARE(v[0]) + SQUARE(v[1]) + SQUARE(v[2]));
}

static real copied(real *data)
{
    real two[2];
    memcpy(two, data, sizeof two);
    assert(two[0] == data[0]);
    return two[1];
}

real dialect_case(int which, void *data)
{
    real *x = data;
    const float third = (float)x[0] / 3;
    const int narrowed[] = {x[1], which};
    switch (which) {
    case 0:
        return first(data);
    case 1:
        return dot(x, x + 3, 3);
    case 2:
        return corner(2, 3, data);
    case 3:
        return heated(which - 2);
    case 4:
        return designated();
    case 5:
        return sqrt(third); /* in doubles */
    case 6:
        return abs((int)-x[2]) + fabs(-third);
    case 7:
        return phases();
    case 8:
        return with_jump(x[1]) + with_jump(-x[1]);
    case 9:
        return length(x);
    case 10:
        return _Generic(third, float : 1.0f, default : 2.0);
    case 11:
        return copied(x);
    case 12:
        return isnan(x[0]) + 2 * !!isfinite(x[0]) + pow(x[1], 3);
    case 13:
        return narrowed[0] + narrowed[1];
    case 14:
        return (_Bool)x[1];
    default:
        return "hipar"[which % 5];
    }
}
