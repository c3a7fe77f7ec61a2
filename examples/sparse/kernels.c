#include <hipar/kernel.h>

/* ---- spmv.c ---- */

/* y = A x. The library shares the entries evenly among the items, whatever the lengths of the rows. */
HP_KERNEL(spmv_balanced, HP_SEGMENTS(row, int), HP_SEGMENT_REDUCE(hp_sum, double, sum),
          HP_IN(int, columns, HP_STREAMING), HP_IN(double, values, HP_STREAMING), HP_IN(double, x), HP_OUT(double, y))
{
    hp_each_entry(k)
        hp_part(sum) += values[k] * x[columns[k]];
    hp_each_segment()
        y[row] = hp_part(sum);
}

/* The same with one item a row: all wait for the longest. */
HP_KERNEL(spmv_by_row, HP_RANGE(row), HP_IN(int, offsets), HP_IN(int, columns), HP_IN(double, values), HP_IN(double, x),
          HP_OUT(double, y))
{
    double sum = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

/* ---- bfs.c ---- */

/* Of all the items that reach a node at once, the one that changes its depth from -1 adds it to the next frontier. */
HP_FUNCTION void reach(int node, int depth, int *depths, int *next, int *length)
{
    if (hp_atomic_load(&depths[node]) == -1 && hp_atomic_compare_exchange(&depths[node], -1, depth) == -1)
        next[hp_atomic_add(length, 1)] = node;
}

HP_KERNEL(expand_balanced, HP_SEGMENTS(node, int), HP_IN(int, neighbours), HP_VALUE(int, depth), HP_INOUT(int, depths),
          HP_OUT(int, next), HP_INOUT(int, length))
{
    hp_each_entry(k)
        reach(neighbours[k], depth, depths, next, length);
}

HP_KERNEL(expand_by_node, HP_RANGE(i), HP_IN(int, frontier), HP_IN(int, offsets), HP_IN(int, neighbours),
          HP_VALUE(int, depth), HP_INOUT(int, depths), HP_OUT(int, next), HP_INOUT(int, length))
{
    const int node = frontier[i];
    for (int k = offsets[node]; k < offsets[node + 1]; k++)
        reach(neighbours[k], depth, depths, next, length);
}

/* ---- cg.c: each scalar is a buffer of one double, which one kernel reduces into and the next one reads ---- */

/* Zero once the residual is, so that an iteration too many does no harm. */
HP_FUNCTION double ratio(double a, double b)
{
    return b > 0 ? a / b : 0;
}

HP_KERNEL(cg_dot, HP_RANGE(i), HP_IN(double, a), HP_IN(double, b), HP_REDUCE(hp_sum, double, ab))
{
    hp_part(ab) += a[i] * b[i];
}

HP_KERNEL(cg_advance, HP_RANGE(i), HP_IN(double, rr), HP_IN(double, pq), HP_IN(double, p), HP_IN(double, q),
          HP_INOUT(double, x), HP_INOUT(double, r), HP_REDUCE(hp_sum, double, next_rr))
{
    const double alpha = ratio(*rr, *pq);
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    hp_part(next_rr) += r[i] * r[i];
}

HP_KERNEL(cg_turn, HP_RANGE(i), HP_IN(double, rr), HP_IN(double, next_rr), HP_IN(double, r), HP_INOUT(double, p))
{
    p[i] = r[i] + ratio(*next_rr, *rr) * p[i];
}
