#include "plasma.h"

#include <hipar/kernel.h>

HP_FUNCTION double wrapped(double x)
{
    const double inside = x - CELLS * hp_floor(x / CELLS);
    return inside < CELLS ? inside : 0;
}

/* Evenly spaced, with a slight ripple and a slight warmth. Each electron has a random stream of its own. */
HP_KERNEL(start, HP_RANGE(i), HP_OUT(electron, electrons), HP_VALUE(int64_t, count))
{
    hp_random random = hp_random_at(2026, i, 0);
    const double x = (i + 0.5) * CELLS / count;
    electrons[i].x = wrapped(x + 2e-3 * hp_sin(WAVE_NUMBER * x));
    electrons[i].v = (i % 2 ? SPEED : -SPEED) + 1e-3 * hp_random_normal_double(&random);
}

HP_KERNEL(deposit, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, double, density), HP_IN(electron, electrons),
          HP_VALUE(double, weight))
{
    const int cell = (int)electrons[i].x;
    const double part = electrons[i].x - cell;
    hp_reduce_at(density, cell, weight * (1 - part));
    hp_reduce_at(density, (cell + 1) % CELLS, weight * part);
}

/* On a periodic line, the field of a sheet of charge is a sawtooth. */
HP_KERNEL(solve, HP_RANGE(node), HP_OUT(double, field), HP_IN(double, density), HP_REDUCE(hp_sum, double, energy))
{
    double sum = 0;
    for (int behind = 1; behind < CELLS; behind++)
        sum += (1 - density[(node + CELLS - behind) % CELLS]) * (0.5 - (double)behind / CELLS);
    field[node] = sum;
    hp_part(energy) += sum * sum / 2;
}

HP_KERNEL(push, HP_RANGE(i), HP_INOUT(electron, electrons), HP_OUT(int, cells), HP_IN(double, field),
          HP_VALUE(double, step))
{
    electron e = electrons[i];
    const int cell = (int)e.x;
    e.v -= step * (field[cell] + (e.x - cell) * (field[(cell + 1) % CELLS] - field[cell]));
    e.x = wrapped(e.x + step * e.v);
    electrons[i] = e;
    cells[i] = (int)e.x;
}

HP_KERNEL(find_current, HP_SEGMENTS(cell, int), HP_SEGMENT_REDUCE(hp_sum, double, sum), HP_OUT(double, current),
          HP_IN(int, order), HP_IN(electron, electrons))
{
    hp_each_entry(k)
        hp_part(sum) += electrons[order[k]].v;
    hp_each_segment()
        current[cell] = hp_part(sum);
}

HP_KERNEL(keep_slow, HP_RANGE(i), HP_SELECT(electron, slow, count), HP_IN(electron, electrons))
{
    if (hp_abs(electrons[i].v) < SPEED / 2)
        hp_keep(slow) = electrons[i];
}

HP_KERNEL(draw, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, picture), HP_IN(electron, electrons))
{
    const int row = (int)hp_floor((0.5 - electrons[i].v / (5 * SPEED)) * PIXELS);
    if (row >= 0 && row < PIXELS)
        hp_reduce_at(picture, (int)(electrons[i].x * PIXELS / CELLS), row, 1);
}
