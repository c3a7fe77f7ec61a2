/* What a GPU cannot run or reach. */
#include <hipar/kernel.h>
#include <stdlib.h>
#include <string.h>

#if FAULTY
#define WRONG(wrong, right) wrong
#else
#define WRONG(wrong, right) right
#endif

enum { ORDER = 4 };
static const double GRAVITY = 9.81;
static double dt = 1, weights[3];
extern const int cells;
WRONG(static const, HP_TABLE) struct {
    double mass;
} electron = {1}; /* error: start its definition with HP_TABLE */

/* Host code in the same file may do as it likes. */
long double set_time_step(long double step)
{
    dt = weights[0] = (double)step + rand();
    return step;
}

HP_FUNCTION double stepped(double x)
{
    return x * WRONG(dt, GRAVITY); /* error: reads the global 'dt', which devices do not share; pass it as HP_VALUE */
}

HP_KERNEL(globals, HP_RANGE(i), HP_INOUT(double, x))
{
    static const double halves[] = {0.5, 0.25};
    x[i] = stepped(x[i]) + WRONG(dt, ORDER) + halves[i % 2] + sizeof dt;
    x[i] += WRONG(weights[1], 0); /* error: pass it in a buffer, as HP_IN, or make it an HP_TABLE */
    x[i] += WRONG(cells, 0);      /* error: reads the global 'cells' */
    x[i] += electron.mass;
}

typedef struct constants {
    WRONG(long double, double) scale;
} constants;

HP_KERNEL(types, HP_RANGE(i), HP_IN(constants, c), HP_INOUT(double, x)) /* error: 'c' is or holds long double */
{
    const double third = 0.3333333333333333333L;
    WRONG(_Complex, ) double z = x[i]; /* error: use hp_complex_float or hp_complex_double */
    x[i] = (double)z * third + (double)c->scale;
}

HP_KERNEL(lengths, HP_RANGE(i), HP_VALUE(int, n), HP_INOUT(double, flat))
{
    const int fixed = 2 * ORDER;
    double row[fixed], (*rows)[ORDER] = (double(*)[ORDER])flat;
    double own[WRONG(n, fixed)];       /* error: an array's length here is not a constant */
    double(*view)[WRONG(n, 3)] = NULL; /* error: index a flat pointer */
    row[0] = own[0] = rows[i][n] + !view;
}

int elsewhere(int x);

HP_FUNCTION int factorial(int n)
{
    return n ? n * WRONG(factorial(n - 1), 1) : 1; /* error: 'factorial' calls itself */
}

// A comment stands before it.
WRONG(static inline, HP_SHARED_FUNCTION) int plain(int x) /* error: start its definition with HP_FUNCTION */
{
    return x;
}

HP_KERNEL(calls, HP_RANGE(i), HP_INOUT(int, x))
{
    x[i] = factorial(x[i]) + plain(abs(x[i])) + (int)lround(sqrt((double)i)) + __builtin_popcount(3);
    memcpy(x + i, x, sizeof *x);
    x[i] = WRONG(rand(), 4);       /* error: a kernel calls 'rand', which a GPU does not have */
    x[i] = WRONG(elsewhere(1), 4); /* error: a function of your own needs its body here */
    WRONG((i ? plain : abs)(1), ); /* error: cannot call through a pointer */
}

HP_FUNCTION WRONG(__attribute__((noinline)), ) int checked(int i)
{
    return hp_assert(i < 3) ? i : 0; /* error: hp_assert stands in 'checked', which is not inlined */
}

#define PAIR(a, b) a + b

/* clang-format off */
HP_KERNEL(commas, HP_RANGE(i), HP_INOUT(double, x))
{
#if FAULTY
    x[i] = 0,25 * x[i]; /* error: write a decimal point */
#endif
    x[i] = PAIR(1,2) + hp_max(1,2) + checked(1);
    for (int a = 0,b = 1; a < 2; a++,b++)
        x[i] += b;
}
/* clang-format on */
