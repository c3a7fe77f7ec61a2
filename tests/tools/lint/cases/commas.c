/* Commas that drop a value. */
#include <hipar/kernel.h>

/* clang-format off */
#define PLAIN(a, i, j) a[i + 1, j]
#define WRAPPED(i, j) u[(i), (j)]
#define PAIR(i, j) (i, j)
#define PLUS(a, b) a + b
#define BOTH(a, b) (a * b)
#define SIDES (4, 4)
#define APPLY(f, arguments) f arguments

HP_FUNCTION int wrap(int64_t i)
{
    int inside = (int)i;
    inside %= 8;
    return inside;
}

HP_FUNCTION int next(int *counter)
{
    return ++*counter;
}

#if FAULTY
HP_FUNCTION int hidden(const int *u, int x, int y)
{
    return PLAIN(u, x, y); /* error: a comma in a subscript */
}

HP_KERNEL(slips, HP_GROUP(g, 64), HP_INOUT_ARRAY(int, u), HP_VALUE(int, n))
{
    hp_for_each(g, i, (n, n)) /* error: a comma in these parentheses */
        u[i] = hidden(u, i, i);
    hp_for_each_2d(g, x, y, n, n) {
        u[x, y] = 0;                    /* error: drops the first index; write hp_at(array, x, y) */
        u[0,1] = 0;                     /* error: a comma in a subscript */
        u[x - 1, y, 2] = 0;             /* error: a comma in a subscript */
        u[wrap(x), y] = 0;              /* error: a comma in a subscript */
        u[hp_min(x, 3), hp_at(u, y)]++; /* error: a comma in a subscript */
        WRAPPED(x, y) = 0;              /* error: a comma in a subscript */
        u[PAIR(x, y)] = 0;              /* error: a comma in these parentheses */
        hp_at(u, (x, y)) = 0;           /* error: as in hp_at(u, x, y) */
        *(u + (x, y)) = 0;              /* error: a comma in these parentheses */
        int a = x, b = y;
        a, b = b, a;                    /* error: assign one variable at a time */
        if (a < n, b < n)               /* error: join conditions with && */
            u[a] = b;
        for (; a < n, b < n; a++, b++)  /* error: join conditions with && */
            u[a] = b;
    }
}
#endif

HP_KERNEL(meant, HP_RANGE(x, y), HP_INOUT_ARRAY(int, u), HP_VALUE(int, n))
{
    int k = 0, list[] = {PLUS(n, 1), hp_max(n, 2), BOTH(n, n)};
    u[k++, x] = 0;
    u[k = 2, y] = 0;
    u[next(&k), x] = u[(void)y, x];
    u[PLUS(x, y)] = u[BOTH(x, y)] + APPLY(BOTH, SIDES) + (PLUS (x, y));
    u[hp_min(x, y)] = hp_at(u, PLUS(x, 1), y) + list[wrap(x) /* x, y */ % 3];
    *u = (hp_assert(x < n), u[x]) + (',' + k);
    for (int a = 0, b = n; a < b; a++, b--)
        k += a, k *= b;
}
/* clang-format on */
