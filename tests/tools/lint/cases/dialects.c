/* Forms on which C and C++ differ. */
#include <hipar/kernel.h>
#include <stdlib.h>

HP_KERNEL(absolute_values, HP_RANGE(i), HP_INOUT(float, x), HP_INOUT(int64_t, n))
{
#if FAULTY
    x[i] = abs(x[i]); /* error: abs() cuts the float 'x' to an int in C, and does not in C++; write hp_abs() */
    n[i] = abs(n[i]); /* error: abs() cuts the long 'n' */
#else
    x[i] = hp_abs(x[i]);
    n[i] = hp_abs(n[i]);
#endif
}

HP_KERNEL(maths_of_floats, HP_RANGE(i), HP_IN(float, x), HP_OUT(double, y))
{
    y[i] = sqrt(x[i]) + pow(x[i], 2) + tgamma(x[i]) + fabs(x[i]) / 3;
}

#define LESS(a, b) ((a) < (b))

#if FAULTY
enum { FLAG_BYTES = sizeof(1 == 2) }; /* error: sizeof of a comparison is an int's in C, and smaller in C++ */
#else
enum { FLAG_BYTES = sizeof(bool) };
#endif

HP_KERNEL(sizes, HP_RANGE(i), HP_INOUT(char, out))
{
#if FAULTY
    out[0] = sizeof(i < 2);               /* error: sizeof of a comparison */
    out[1] = sizeof LESS(i, 2);           /* error: sizeof of a comparison */
    out[2] = sizeof(!i);                  /* error: sizeof of a negation */
    out[3] = sizeof 'a';                  /* error: sizeof of a character constant */
    out[4] = sizeof(i ? out[0] : out[1]); /* error: sizeof of a choice of small integers */
#else
    out[i] = sizeof(char) + FLAG_BYTES;
#endif
}

HP_KERNEL(literals, HP_RANGE(i), HP_OUT(int64_t, out))
{
#if FAULTY
    const int *steps = (const int[]){1, 2, 4}; /* error: declare a named array */
    const hp_point *at = &(hp_point){1, 2, 3}; /* error: declare a named variable */
#else
    const int steps[] = {1, 2, 4};
    const hp_point point = (hp_point){1, 2, 3}, *at = &point;
#endif
    out[i] = steps[i % 3] + at->y;
}

HP_FUNCTION unsigned next(unsigned *state)
{
    return *state = *state * 1664525u + 1013904223u;
}

HP_FUNCTION unsigned difference(unsigned a, unsigned b)
{
    return a - b;
}

#define TWO_DRAWS(state) (next(state) ^ next(state) >> 1)

HP_KERNEL(order_of_calls, HP_RANGE(i), HP_INOUT(unsigned, states), HP_OUT(unsigned, out))
{
    unsigned seed = (unsigned)i;
#if FAULTY
    out[i] = next(&seed) - next(&seed);            /* error: changes 'seed' and another uses it, in an order that */
    out[i] = difference(next(&seed), next(&seed)); /* error: changes 'seed' */
    out[i] = seed * next(&seed);                   /* error: changes 'seed' */
    out[next(&seed) % 4] = seed;                   /* error: changes 'seed' */
    out[i] = TWO_DRAWS(&states[i]);                /* error: changes 'states' */
#else
    const unsigned first = next(&seed);
    out[i] = difference(first, next(&seed)) + next(&states[i]);
#endif
}

HP_KERNEL(order_of_atomics, HP_RANGE(i), HP_INOUT(int, counter), HP_OUT(int, out))
{
#if FAULTY
    out[i] = hp_atomic_add(counter, 1) - hp_atomic_add(counter, 2); /* error: changes 'counter' */
#else
    out[i] = hp_atomic_add(counter, 1);
    out[i] -= hp_atomic_add(counter, 2);
#endif
}

HP_FUNCTION int doubled_first(hp_group g, int *tile)
{
    hp_once(g)
        tile[0] *= 2;
    return hp_uniform(g, tile[0]);
}

HP_KERNEL(order_of_group_calls, HP_GROUP(g, 64), HP_INOUT(int, data))
{
#if FAULTY
    const int change = doubled_first(g, data) - doubled_first(g, data); /* error: changes 'data' */
#else
    int change = doubled_first(g, data);
    change -= doubled_first(g, data);
#endif
    hp_once(g)
        *data = change;
}

HP_KERNEL(automatic_type, HP_RANGE(i), HP_OUT(double, out))
{
#if FAULTY
    auto half = 0.5; /* error: 'half' is declared auto */
#else
    const double half = 0.5;
#endif
    out[i] = half;
}

#if FAULTY
static const float weights[] = {1, 2, 1}; /* error: the table 'weights', which a GPU cannot reach; start its */
#else
HP_TABLE float weights[] = {1, 2, 1};
#endif

HP_KERNEL(plain_table, HP_RANGE(i), HP_OUT(float, out))
{
    out[i] = weights[i % 3];
}

#define ON_DEVICE HP_FUNCTION

ON_DEVICE
int halved(int x)
{
    return x / 2;
}

#if FAULTY
/* A GPU's compiler would refuse the call. */
static int doubled(int x) /* error: a kernel calls 'doubled', which a GPU cannot reach; start its definition */
#else
HP_SHARED_FUNCTION int doubled(int x)
#endif
{
    return 2 * x;
}

HP_KERNEL(plain_function, HP_RANGE(i), HP_OUT(int, out))
{
    out[i] = halved(doubled(3));
}
