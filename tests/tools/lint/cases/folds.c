/* Stores to hp_part() that are no fold by the declared operator. openmp.c has their legal neighbours. */
#include <hipar/kernel.h>

#if FAULTY
#define WRONG(wrong, right) wrong
#else
#define WRONG(wrong, right) right
#endif

HP_FUNCTION void put(int *cell, int x)
{
    WRONG(*cell = x, *cell += x); /* note: here, in 'put' */
}

HP_KERNEL(dropped, HP_GROUP(g, 64), HP_IN(int, x), HP_REDUCE(hp_sum, int, all))
{
    int sum = 0, sums[2] = {0, 0};
    hp_reduce(g, hp_sum, sum)
        hp_reduce(g, hp_sum, sums[1])
            hp_for_items(g, it) {
                WRONG(hp_part(sum) = x[it.x], hp_part(sum) += x[it.x]); /* error: drops what hp_part(sum) holds */
                WRONG(hp_part(sums[1]) = 1, hp_part(sums[1])++);        /* error: write hp_part(sums[1]) += value */
                put(&hp_part(all), x[it.x]);                            /* error: drops what hp_part(all) holds */
            }
    hp_for_teams(g, team, 8, row, 4) {
        int most = 0;
        hp_reduce(team, hp_max, most)
            hp_for_each(team, i, 9)
                WRONG(hp_part(most) = x[i], ); /* error: write hp_part(most) = hp_max(hp_part(most), value) */
    }
}

HP_KERNEL(dropped_in_a_scan, HP_RANGE(i), HP_IN(int, x), HP_INCLUSIVE_SCAN(hp_sum, int, s))
{
    if (x[i] > 0)
        WRONG(hp_part(s) = 1, hp_part(s) += 1); /* error: drops what hp_part(s) holds */
}

HP_KERNEL(dropped_in_a_segment, HP_SEGMENTS(row, int), HP_IN(int, x), HP_SEGMENT_REDUCE(hp_sum, int, s))
{
    hp_each_entry(k)
        WRONG(hp_part(s) = x[k] > 0 ? x[k] : hp_part(s), ); /* error: drops what hp_part(s) holds */
}

HP_KERNEL(started_again, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_max, int, m), HP_REDUCE(hp_any, int, found))
{
    WRONG(hp_part(m) = 0, );            /* error: drops what hp_part(m) holds */
    WRONG(hp_part(found) = x[i] < 0, ); /* error: drops what hp_part(found) holds */
    if (x[i] > 0)
        WRONG(hp_part(found) = 0, ); /* error: drops what hp_part(found) holds */
}

HP_KERNEL(two_codes, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_max, int, code))
{
    if (x[i] < 0)
        hp_part(code) = 2;
    if (x[i] > 9)
        WRONG(hp_part(code) = 1, hp_part(code) = hp_max(hp_part(code), 1)); /* error: drops what hp_part(code) holds */
}

HP_KERNEL(other_operators, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_max, int, m), HP_REDUCE(hp_sum, int, s),
          HP_REDUCE(hp_all, bool, ok))
{
    WRONG(hp_part(m) += x[i], );                    /* error: hp_part(m) is declared with hp_max, and this store */
    WRONG(hp_part(m) = hp_min(hp_part(m), x[i]), ); /* error: declared with hp_max */
    WRONG(hp_part(s) *= x[i], );                    /* error: declared with hp_sum */
    WRONG(hp_part(s) = x[i] - hp_part(s), );        /* error: declared with hp_sum */
    WRONG(hp_part(s) = 2 * hp_part(s) + x[i], );    /* error: declared with hp_sum */
    WRONG(hp_part(s) += hp_part(s), );              /* error: declared with hp_sum */
    WRONG(hp_part(s) = hp_max(hp_part(s), x[i]), ); /* error: declared with hp_sum */
    WRONG(hp_part(ok) = hp_part(ok) || x[i] > 0, ); /* error: declared with hp_all */
    if (x[i] < hp_part(m))
        WRONG(hp_part(m) = x[i], ); /* error: declared with hp_max */
    if (hp_part(s) < 10)
        WRONG(hp_part(s)++, ); /* error: depends on a test of hp_part(s) */
}

HP_KERNEL(place_beside_the_maximum, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_max, int, best),
          HP_REDUCE(hp_max, int64_t, where), HP_OUT(int, out))
{
    if (x[i] > hp_part(best)) {
        hp_part(best) = x[i];
        WRONG(hp_part(where) = i, ); /* error: a store to hp_part(where) depends on hp_part(best) */
        WRONG(out[i] = 1, );         /* error: a store to 'out' depends on hp_part(best) */
    }
}

#define MAX(a, b) ((a) > (b) ? (a) : (b))

HP_FUNCTION double larger(double a, double b)
{
    if (a > b)
        return a;
    return b;
}

HP_KERNEL(hidden_nans, HP_RANGE(i), HP_IN(double, x), HP_REDUCE(hp_max, double, m), HP_REDUCE(hp_min, float, low),
          HP_REDUCE(hp_argmax, hp_indexed_double, peak))
{
    WRONG(hp_part(m) = fmax(hp_part(m), x[i]), );             /* error: fmax() hides NaNs in hp_part(m); write hp_max */
    WRONG(hp_part(low) = fminf((float)x[i], hp_part(low)), ); /* error: or hp_nanmax or hp_nanmin, which skip NaNs */
    WRONG(hp_part(m) = MAX(hp_part(m), x[i]), );              /* error: comparing and assigning hides NaNs */
    WRONG(hp_part(m) = larger(x[i], hp_part(m)), );           /* error: comparing and assigning hides NaNs */
    WRONG(hp_part(m) = hp_nanmax(hp_part(m), x[i]), );        /* error: declared with hp_max */
    if (i > 0 && x[i] > hp_part(m))
        WRONG(hp_part(m) = x[i], ); /* error: comparing and assigning hides NaNs in hp_part(m) */
    if (x[i] > hp_part(peak).value)
        WRONG(hp_part(peak) = hp_indexed(x[i], i), ); /* error: hides NaNs in hp_part(peak) */
    if (x[i] >= hp_part(low))
        return;
    WRONG(hp_part(low) = (float)x[i], ); /* error: comparing and assigning hides NaNs in hp_part(low) */
}

HP_FUNCTION double product(double a, double b)
{
    return a * b;
}

HP_KERNEL(bad_operators, HP_GROUP(g, 64), HP_INOUT(double, x), /* error: the operator fmax hides NaNs */
          HP_REDUCE(WRONG(fmax, hp_max), double, m, -INFINITY))
{
    double all = 1, sum = 0;
    hp_reduce(g, product, all, WRONG(0, 1)) /* error: the identity of product is 1, not 0 */
        hp_reduce(g, hp_sum, sum)
            hp_for_items(g, it)
                WRONG(hp_part(all) += x[it.x], );     /* error: declared with product */
    hp_scan_exclusive(g, hp_sum, x, 64, WRONG(5, 0)); /* error: the identity of hp_sum is 0, not 5 */
}

HP_KERNEL(elements, HP_GROUP(g, 64), HP_IN(int, x))
{
    int sums[4] = {0};
    for (int b = 0; b < 4; b++) {
        hp_reduce(g, hp_sum, sums[b])
            hp_for_items(g, it) {
                WRONG(hp_part(sums[0]) += 1, ); /* error: no reduction of 'sums[0]' surrounds */
                const int WRONG(b, own) = it.x % 4;
                hp_part(sums[b]) += x[WRONG(b, own)]; /* error: the index of hp_part(sums[b]) has changed */
            }
    }
    int c = 0;
    hp_reduce(g, hp_sum, sums[c]) { /* error: the index of 'sums[c]' changes inside its hp_reduce */
        hp_once(g)
            hp_part(sums[c])++;
        WRONG(c++, );
    }
}
