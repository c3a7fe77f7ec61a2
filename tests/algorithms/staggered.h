/* What the ghosts of a field of three axes must hold, found a step at a time. The tests of exchanges share it. */
#ifndef HIPAR_TEST_STAGGERED_H
#define HIPAR_TEST_STAGGERED_H

#include <hipar/hipar.h>
#include <stdbool.h>

enum { AXES = 3 };

static inline double interior_value(int field, const int64_t index[AXES])
{
    return (double)(1 + index[0] + 100 * (index[1] + 100 * (index[2] + 100 * field)));
}

/* The grid's cells start at zero. A later axis has the last word. No face is kept. */
static inline double ghost_value(int field, const hp_field *f, const int64_t cells[AXES], const int64_t at[AXES])
{
    int64_t index[AXES];
    double sign = 1;
    for (int d = AXES - 1; d >= 0; d--) {
        const hp_face *face = at[d] < 0 ? &f->faces.low[d] : &f->faces.high[d];
        const bool wraps = face->rule == HP_GHOSTS_PERIODIC;
        const int64_t on_nodes = !wraps && (f->nodes >> d & 1), last = cells[d] - 1 + on_nodes;
        for (index[d] = at[d]; index[d] < 0 || index[d] > last;) {
            const int64_t i = index[d];
            if (face->rule == HP_GHOSTS_CONSTANT)
                return sign * face->value;
            index[d] = wraps                             ? i + (i < 0 ? cells[d] : -cells[d])
                       : face->rule == HP_GHOSTS_CLAMPED ? i + (i < 0 ? 1 : -1)
                       : i < 0                           ? on_nodes - 1 - i
                                                         : 2 * last + 1 - on_nodes - i;
            sign = face->rule == HP_GHOSTS_NEGATED ? -sign : sign;
        }
    }
    return sign * interior_value(field, index);
}

/* How many axes an index is a ghost along, in a block from `first` to below `end`; or -1 if it is past the depth. */
static inline int ghost_axes(unsigned nodes, const int64_t *first, const int64_t *end, const int64_t *at, int depth)
{
    int count = 0;
    for (int d = 0; d < AXES; d++) {
        const int64_t layer = at[d] < first[d] ? first[d] - at[d] : at[d] + 1 - end[d] - (nodes >> d & 1);
        if (depth && layer > depth)
            return -1;
        count += layer > 0;
    }
    return count;
}

/* `number` is any. */
static inline hp_face wall_of(int number)
{
    const hp_ghost_rule rule = (hp_ghost_rule)(HP_GHOSTS_CLAMPED + number % 4);
    return (hp_face){rule, rule == HP_GHOSTS_CONSTANT ? number : 0, NULL, 0};
}

#endif
