/* The counters of memory operations. A load fills its registers at once, but they may not be touched until a wait has
 * covered it. Each counter's operations complete in order, and as late as they may. */
#include "machine.h"

enum { MOST_OUTSTANDING = 63 };

static int slot_of(const operand *o)
{
    return o->first + (o->kind == VECTOR ? SCALARS : 0);
}

void issue(wave *w, counter c, const operand *target)
{
    w->issued[c]++;
    for (int i = 0; target && i < target->count; i++)
        w->due[slot_of(target) + i] = w->issued[c] * COUNTERS + c;
    if (c != SCALAR_LOADS)
        await(w, c, MOST_OUTSTANDING);
}

void await(wave *w, counter c, u64 left)
{
    if (w->issued[c] - w->done[c] <= left)
        return;
    if (c == store_counter() && w->last_store > w->done[c])
        cache_complete_stores(w, w->issued[c] - left);
    w->done[c] = w->issued[c] - left;
}

void check_arrived(const wave *w, const instruction *in)
{
    for (const operand *o = in->operands + in->first_read; o < in->operands + MAX_OPERANDS; o++) {
        for (int i = 0; i < o->count; i++) {
            const u64 due = w->due[slot_of(o) + i];
            if (due / COUNTERS > w->done[due % COUNTERS])
                stop("%c%d is used before the wait for its load",
                     o->kind == SCALAR              ? 's'
                     : o->first < FIRST_ACCUMULATOR ? 'v'
                                                    : 'a',
                     (o->first + i) % FIRST_ACCUMULATOR);
        }
    }
    if (in->twin)
        check_arrived(w, in->twin);
}
