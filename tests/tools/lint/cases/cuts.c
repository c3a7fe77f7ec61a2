/* Reals that a form would cut to integers. */
#include <hipar/kernel.h>

#if FAULTY
#define CUT(x) (x)
#define WRONG(wrong, right) wrong
#else
#define CUT(x) ((int)(x))
#define WRONG(wrong, right) right
#endif

typedef struct tally {
    int count;
    double weight;
} tally;

HP_FUNCTION void add_to(int *sum, double x)
{
    *sum += CUT(x); /* note: here, in 'add_to' */
}

HP_FUNCTION int added(int sum, double x)
{
    return sum + CUT(x); /* note: here, in 'added' */
}

HP_FUNCTION int larger(int a, int b)
{
    return a > b ? a : b;
}

HP_FUNCTION double times(double a, double b)
{
    return a * b;
}

HP_FUNCTION tally merged(tally a, tally b)
{
    const tally both = {a.count + b.count, a.weight + b.weight};
    return both;
}

HP_KERNEL(parts, HP_RANGE(i), HP_IN(double, x), HP_REDUCE(hp_sum, int, s), HP_REDUCE(hp_max, int64_t, m),
          HP_REDUCE(times, int, p, 1), HP_REDUCE(merged, tally, t, (tally){0}), HP_REDUCE(hp_sum, float, narrow),
          HP_REDUCE(hp_any, bool, any), HP_OUT(int, out))
{
    hp_part(s) += CUT(x[i]);                             /* error: folds a real into hp_part(s) */
    hp_part(s) = hp_part(s) - CUT(0.5);                  /* error: make the result a double, or cast the value */
    hp_part(s) += CUT(1.0f);                             /* error: folds a real into hp_part(s) */
    hp_part(p) *= CUT(x[i]);                             /* error: folds a real into hp_part(p) */
    hp_part(m) = hp_max(hp_part(m), CUT(x[i]));          /* error: folds a real into hp_part(m) */
    hp_part(m) = hp_max(hp_part(m), CUT(sizeof(x) + i)); /* error: here it becomes unsigned */
    hp_part(t).count += CUT(x[i]);                       /* error: folds a real into hp_part(t) */
    add_to(&hp_part(s), x[i]);                           /* error: folds a real into hp_part(s) */
    hp_part(s) = added(hp_part(s), x[i]);                /* error: folds a real into hp_part(s) */
    int copy = hp_part(s);
    copy += CUT(x[i]); /* error: folds a real into hp_part(s) */
    hp_part(s) = copy;

    hp_part(s) += 1e3;
    hp_part(s) += x[i] > 0 ? 1.0 : hp_floor(x[i]);
    hp_part(s) += i;
    hp_part(m) = (int64_t)hp_max(hp_part(m), x[i]);
    hp_part(p) = times(hp_part(p), i);
    hp_part(t).weight += x[i];
    hp_part(narrow) += x[i];
    hp_part(any) = hp_part(any) || x[i];
    const int whole = x[i];
    hp_part(s) += whole + larger(x[i], 0);
    out[i] = x[i];
    add_to(&out[i], x[i]);
    if (CUT(x[i]) > hp_part(m))
        hp_part(m) = CUT(x[i]); /* error: folds a real into hp_part(m) */
}

HP_KERNEL(operators, HP_GROUP(g, 64), HP_INOUT(int, n), HP_INOUT(WRONG(double, int), x))
{
    hp_scan_inclusive(g, larger, x, 64, 0);                        /* error: the operator larger cuts a real */
    hp_scan_inclusive(g, hp_min, n, 64, WRONG(INFINITY, INT_MAX)); /* error: the identity of hp_min is a real */
    hp_scan_inclusive(g, hp_min, n, 64, WRONG(1e30, 1e9));         /* error: the identity of hp_min is a real */
}

HP_KERNEL(indices, HP_RANGE(i), HP_INOUT_ARRAY(int, u), HP_VALUE(double, r))
{
    hp_at(u, i, CUT(r)) = 0;                          /* error: hp_at would cut a real to an integer; cast it */
    hp_at(u, CUT(hp_clamp(r, 0, 9))) = 0;             /* error: hp_at would cut */
    hp_at(hp_slice(u, CUT(r)), 0, 0) = 0;             /* error: hp_slice would cut */
    hp_at(hp_block(u, CUT(r)), 0, 0, 0) = 0;          /* error: hp_block would cut */
    hp_at(hp_packed(u, CUT(r), 2), 0, 0) = 0;         /* error: hp_packed would cut */
    hp_at(hp_window(u, hp_origin(0), CUT(r)), 0) = 0; /* error: hp_window would cut */
    double place = 0;
    for (int k = 0; k < 4; k++) {
        hp_at(u, CUT(place)) = 0; /* error: hp_at would cut */
        place += 0.5;
    }
    double cell = hp_floor(r);
    cell += 1;
    hp_at(u, cell, hp_clamp(floor(r) - 1, 0, 9), 1e2) = r;
}

HP_KERNEL(values, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, bins), HP_REDUCE_ARRAY(hp_sum, float, mass),
          HP_INOUT(int, n), HP_INOUT(float, x), HP_VALUE(double, r))
{
    hp_reduce_at(bins, i, CUT(r));              /* error: hp_reduce_at would cut */
    hp_atomic_add(n, CUT(r));                   /* error: hp_atomic_add would cut */
    hp_atomic_max(n, CUT(x[i]), HP_RELEASE);    /* error: hp_atomic_max would cut */
    hp_atomic_compare_exchange(n, 0, CUT(r));   /* error: hp_atomic_compare_exchange would cut */
    hp_atomic_await(n, CUT(r));                 /* error: hp_atomic_await would cut */
    *x = hp_indexed(i, CUT(r)).value;           /* error: hp_indexed would cut */
    hp_random own = hp_random_at(CUT(r), i, 0); /* error: hp_random_at would cut */
    *n = hp_random_between(&own, 0, CUT(r));    /* error: hp_random_between would cut */
    *n = hp_bit_count(CUT(r));                  /* error: hp_bit_count would cut */
    *n = hp_random_between(&own, 0, 1e6) + hp_max(i, r);
    hp_reduce_at(bins, i, 1.0);
    hp_reduce_at(mass, i, r);
    hp_atomic_add(x, r);
    hp_atomic_add(n, hp_round(r));
}

HP_KERNEL(keeping, HP_RANGE(i), HP_SELECT(int, list, count), HP_IN(float, x))
{
    if (i % 2)
        hp_keep(list) = CUT(x[i]); /* error: hp_keep would cut */
    else
        hp_keep(list) = hp_ceil(x[i]);
}

HP_KERNEL(phases, HP_GROUP(g, 64), HP_INOUT_ARRAY(int, n), HP_VALUE(double, r))
{
    hp_local_tile(int, tile, 8);
    hp_private(g, int, own);
    hp_for_each(g, i, CUT(r)) /* error: hp_for_each would cut */
        n[i] = 0;
    hp_for_each_2d(g, i, j, 4, CUT(2.5)) /* error: hp_for_each_2d would cut */
        n[i] = j;
    hp_for_each_64(g, i, CUT(r)) /* error: hp_for_each_64 would cut */
        n[i] = 0;
    hp_for_each(g, i, WRONG(1e10, 1e6)) /* error: has 10000000000 items */
        n[i] = 0;
    hp_for_each(g, i, hp_ceil(r))
        n[i] = 0;
    hp_for_spans(g, owner, k, 4, 0, CUT(owner * r)) /* error: hp_for_spans would cut */
        n[k] = 0;
    hp_sort(g, n, CUT(r));                                        /* error: hp_sort would cut */
    hp_scan_exclusive(g, hp_sum, n, CUT(r));                      /* error: hp_scan_exclusive would cut */
    hp_tile_fill(g, tile, CUT(r));                                /* error: hp_tile_fill would cut */
    hp_tile_load(g, tile, n, hp_origin(CUT(r)));                  /* error: hp_origin would cut */
    hp_tile_load(g, tile, n, hp_origin(0), HP_EDGE_FILL, CUT(r)); /* error: hp_tile_load would cut */
    if (hp_broadcast(g, own, CUT(r)))                             /* error: hp_broadcast would cut */
        hp_tile_fill(g, tile, 0.0);
    if (hp_any_of(g, i, CUT(r), r)) /* error: hp_any_of would cut */
        return;
    hp_for_teams(g, team, 8, row, CUT(r)) { /* error: hp_for_teams would cut */
        hp_private(team, WRONG(float, int), from);
        hp_private(team, int, to);
        hp_shuffle(team, to, from, i, i + 1); /* error: hp_shuffle would cut */
    }
}

HP_KERNEL(segments, HP_SEGMENTS(row, int), HP_IN(double, x), HP_SEGMENT_REDUCE(hp_sum, int, s), HP_OUT(int, out))
{
    hp_each_entry(k)
        hp_part(s) += CUT(x[k]); /* error: folds a real into hp_part(s) */
    hp_each_segment()
        out[row] = hp_part(s) * 0.5;
}
