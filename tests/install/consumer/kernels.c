#include <hipar/kernel.h>

enum { ROW = 100 };

/* Moves each row one place to the left, multiplies it by `factor`, and records the sum of its old ends. */
HP_KERNEL(rotate_rows, HP_GROUP(g, 64), HP_INOUT(int, rows), HP_OUT(int, ends), HP_VALUE(int, factor))
{
    hp_local int row[ROW];
    const size_t first = hp_group_id(g, 0) * ROW;

    hp_for_each(g, i, ROW)
        row[i] = rows[first + i];
    hp_for_each(g, i, ROW)
        rows[first + i] = factor * row[(i + 1) % ROW];
    hp_once(g)
        ends[hp_group_id(g, 0)] = row[0] + row[ROW - 1];
}
