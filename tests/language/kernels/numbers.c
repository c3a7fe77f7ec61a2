#include "numbers.h"

#include <hipar/kernel.h>

HP_KERNEL(launch_extremes, HP_RANGE(i), HP_IN(float, x), HP_REDUCE(hp_max, float, high), HP_REDUCE(hp_min, float, low),
          HP_REDUCE(hp_nanmax, float, number), HP_REDUCE(hp_argmax, hp_indexed_float, first),
          HP_REDUCE(hp_nanargmax, hp_indexed_float, peak))
{
    hp_part(high) = hp_max(hp_part(high), x[i]);
    hp_part(low) = hp_min(x[i], hp_part(low));
    hp_part(number) = hp_nanmax(x[i], hp_part(number));
    hp_part(first) = hp_argmax(hp_part(first), hp_indexed(x[i], i));
    hp_part(peak) = hp_nanargmax(hp_part(peak), hp_indexed(x[i], i));
}

HP_KERNEL(running_maximum, HP_RANGE(i), HP_IN(float, x), HP_INCLUSIVE_SCAN(hp_max, float, high))
{
    hp_part(high) = hp_max(hp_part(high), x[i]);
}

HP_KERNEL(segment_maximum, HP_SEGMENTS(row, int), HP_IN(float, x), HP_OUT(float, out),
          HP_SEGMENT_REDUCE(hp_max, float, high))
{
    hp_each_entry(k)
        hp_part(high) = hp_max(hp_part(high), x[k]);
    hp_each_segment()
        out[row] = hp_part(high);
}

#define EXTREMES(name, op, atomic, start) \
    HP_KERNEL(name, HP_GROUP(g, 96), HP_IN(float, x), HP_VALUE(int, n), HP_INOUT(float, out)) \
    { \
        hp_local float cells[400], shared; \
        float whole = start; \
        hp_once(g) \
            shared = out[BY_ATOMIC] = start; \
        hp_reduce(g, op, whole) \
            hp_for_each(g, i, n) { \
                hp_part(whole) = op(hp_part(whole), x[i]); \
                cells[i] = x[i]; \
                atomic(&out[BY_ATOMIC], x[i]); \
                atomic(&shared, x[i], HP_SCOPE_GROUP); \
            } \
        const float last = hp_scan_inclusive(g, op, cells, n); \
        hp_for_teams(g, team, 16, index, 1) { \
            float own = start; \
            hp_reduce(team, op, own) \
                hp_for_each(team, i, n) \
                    hp_part(own) = op(x[i], hp_part(own)); \
            hp_once(team) \
                out[BY_GROUP] = whole, out[BY_TEAM] = own, out[BY_SCAN] = last, out[BY_LOCAL_ATOMIC] = shared; \
        } \
    }

EXTREMES(group_max, hp_max, hp_atomic_max, -INFINITY)
EXTREMES(group_min, hp_min, hp_atomic_min, INFINITY)
EXTREMES(group_nanmax, hp_nanmax, hp_atomic_nanmax, NAN)
EXTREMES(group_nanmin, hp_nanmin, hp_atomic_nanmin, NAN)

/* Sums `term` over a box, a spread of spans and a run of teams, and scans it along `cells`. */
HP_KERNEL(narrow_sums, HP_GROUP(g, 256), HP_VALUE(float, term), HP_VALUE(int, nx), HP_VALUE(int, ny),
          HP_OUT(float, cells), HP_OUT(float, out), HP_REDUCE(hp_sum, float, launch))
{
    float box = 0, spans = 0, teams = 0;
    hp_reduce(g, hp_sum, box)
        hp_for_each_2d(g, x, y, nx, ny) {
            hp_part(box) += term;
            hp_part(launch) += term;
            cells[y * nx + x] = term;
        }
    hp_reduce(g, hp_sum, spans)
        hp_for_spans(g, row, k, ny, row * nx, row * nx + nx)
            hp_part(spans) += term;
    hp_reduce(g, hp_sum, teams)
        hp_for_teams(g, team, 2, row, ny)
            hp_for_each(team, x, nx)
                hp_part(teams) += term;
    const float scanned = hp_scan_inclusive(g, hp_sum, cells, nx * ny);
    hp_once(g)
        out[0] = box, out[1] = spans, out[2] = teams, out[3] = scanned;
}

HP_KERNEL(range_sum, HP_RANGE(x, y), HP_VALUE(float, term), HP_REDUCE(hp_sum, float, sum))
{
    hp_part(sum) += term;
}

HP_KERNEL(range_scan, HP_RANGE(i), HP_VALUE(float, term), HP_INCLUSIVE_SCAN(hp_sum, float, sum))
{
    hp_part(sum) += term;
}

HP_KERNEL(divide, HP_RANGE(i), HP_IN(hp_complex_double, a), HP_IN(hp_complex_double, b),
          HP_OUT(hp_complex_double, wide), HP_OUT(hp_complex_float, narrow))
{
    wide[i] = hp_cdiv(a[i], b[i]);
    narrow[i] = hp_cdiv(hp_complex((float)a[i].re, (float)a[i].im), hp_complex((float)b[i].re, (float)b[i].im));
}

HP_FUNCTION int sum_of_row(hp_team team, const int *row, int n)
{
    int sums[2][1] = {{0}, {0}};
    hp_reduce(team, hp_sum, sums[1][0])
        hp_for_each(team, i, n)
            hp_part(sums[1][0]) += row[i];
    return sums[1][0];
}

/* out: the sums of three rows of 100, the maximum of the first, the count, and the second's sum by a team. */
HP_KERNEL(reduce_elements, HP_GROUP(g, 64), HP_IN(int, in), HP_OUT(int, out))
{
    int sums[4] = {0, 0, 0, INT_MIN}, count = 0;
    for (int row = 1; row < 3; row++)
        hp_reduce(g, hp_sum, sums[row])
            hp_for_each(g, i, 100)
                hp_part(sums[row]) += in[row * 100 + i];
    hp_reduce(g, hp_sum, sums[0])
        hp_reduce(g, hp_sum, count)
            hp_reduce(g, hp_max, sums[3])
                hp_for_each(g, i, 100) {
                    hp_part(sums[0]) += in[i];
                    hp_part(sums[3]) = hp_max(hp_part(sums[3]), in[i]);
                    hp_part(count)++;
                }
    hp_for_each(g, i, 5)
        out[i] = i < 4 ? sums[i] : count;
    hp_for_teams(g, team, 8, index, 1) {
        const int sum = sum_of_row(team, in + 100, 100);
        hp_once(team)
            out[5] = sum;
    }
}

HP_KERNEL(aligned_locals, HP_GROUP(g, 32), HP_LOCAL(char, before), HP_LOCAL(aligned_record, records),
          HP_LOCAL(short, after), HP_OUT(uint64_t, out))
{
    const aligned_record ones = {{1, 1, 1, 1, 1, 1, 1, 1}};
    hp_for_each(g, i, 3)
        before[i] = 5, records[i] = ones, after[i] = 7;
    hp_once(g) {
        out[0] = (uintptr_t)records;
        out[1] = (uint64_t)(before[2] + records[0].values[0] + records[2].values[7] + after[0]);
    }
}

HP_KERNEL(wide_private, HP_GROUP(g, 32), HP_OUT(double, out))
{
    hp_private(g, double[1536], own);
    hp_for_items(g, it)
        for (int k = 0; k < 1536; k++)
            hp_mine(own)[k] = k + it.x;
    hp_for_items(g, it)
        out[hp_group_first(g, 0) + it.x] = hp_mine(own)[it.x * 40];
}

HP_KERNEL(take_flags, HP_GROUP(g, 4), HP_IN_ARRAY(int, in), HP_VALUE(int, flags), HP_VALUE(int, how),
          HP_INOUT(int, out))
{
    hp_local_tile(int, tile, 4);
    hp_tile_load(g, tile, in, hp_origin(-1), flags);
    hp_once(g)
        hp_atomic_store(out, tile[0], how);
}

HP_KERNEL(give_flags, HP_RANGE(i), HP_OUT(int, flags))
{
    flags[0] = HP_EDGE_CLAMP, flags[1] = HP_RELEASE;
}
