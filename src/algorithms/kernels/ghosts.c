/* Each ghost cell takes its value straight from the cell that the rules lead to, one axis after another.
 * Invariant: that cell is interior or kept along every axis, so nothing writes it, and one launch needs no order. */
#include "ghosts.h"
#include "words.h"

typedef struct move {
    int64_t to, from, step; /* in bytes */
    int cells, left;        /* that move alike, from this one on; that its run has from this one on */
    int constant;           /* where it lies, or -1 */
    unsigned negated;       /* a bit for each field, and at last the lowest for this one */
} move;

/* Notes in `*m` what the rule does besides. */
HP_FUNCTION int64_t source_of(int64_t index, int64_t interior, int rule, int on_nodes, unsigned negated, move *m)
{
    if (rule == HPI_KEPT)
        return index;
    if (rule == HPI_CLAMPED || rule == HPI_CONSTANT)
        return index < 0 ? 0 : interior - 1;
    /* Between nodes, a period is one index shorter, and the high wall's own node still belongs to the interior's. */
    const int64_t period = interior - on_nodes, place = index < 0 ? index : index - on_nodes;
    int64_t periods = index < 0 ? -1 : 1;
    if (place < -period || place >= 2 * period)
        periods = (int)(place < 0 ? place + 1 : place) / (int)period - (place < 0);
    const int64_t wrapped = index - periods * period;
    if (rule == HPI_PERIODIC || periods % 2 == 0)
        return wrapped;
    m->negated ^= negated;
    return interior - 1 - wrapped;
}

/* The cell that lies `skipped` into an item's run. */
HP_FUNCTION move find_move(const hpi_ghost_plan *plan, const hpi_ghost_slab *slab, hpi_u32 item, int run, int skipped)
{
    move m = {plan->start, plan->start, 0, 1, 1, -1, 0};
    HP_UNROLL
    for (int d = 0; d < HP_MAX_RANK; d++) {
        if (d == plan->rank)
            break;
        const hpi_ghost_axis axis = plan->axes[d];
        const hpi_digit digit = slab->digits[d];
        const hpi_u32 rest = (hpi_u32)((uint64_t)(2 * item) * digit.magic >> 32) >> digit.shift;
        int place = (int)(item - rest * digit.radix);
        item = rest;
        if (run > 1 && d == slab->along) {
            m.left = hp_min(run, slab->cells_along - place * run) - skipped;
            m.step = axis.step;
            place = place * run + skipped;
        }
        int64_t index = slab->first[d] + place;
        if (d == slab->axis && index >= 0)
            index += axis.interior;
        m.to += index * axis.step;
        if (index < 0 || index >= axis.interior) {
            const int shift = index < 0 ? 0 : 32, rule = (int)(axis.rules >> shift / 2 & UINT16_MAX);
            if (rule == HPI_CONSTANT) {
                m.constant = (int)(axis.constants >> shift / 2 & UINT16_MAX);
                m.negated = 0;
            }
            index = source_of(index, axis.interior, rule, (int)(plan->nodes >> d & 1),
                              (unsigned)(plan->negated[d] >> shift), &m);
        } else if (d == plan->field_axis) {
            m.negated >>= index;
        } else if (run > 1 && d == slab->along) {
            m.cells = (int)hp_min(m.left, axis.interior - index);
        }
        m.from += index * axis.step;
    }
    return m;
}

HP_FUNCTION void make_move(const hpi_ghost_plan *plan, char *field, move m)
{
    const int bytes = plan->word_bytes;
    const uint64_t sign = (uint64_t)(m.negated & 1) << (8 * bytes - 1);
    for (int at = 0; at < plan->words * bytes; at += bytes) {
        char *const to = field + m.to + at;
        if (m.constant < 0) {
            hpi_move_words(bytes, to, m.step, field + m.from + at, m.step, m.cells, sign);
            continue;
        }
        const uint64_t word = plan->constants[(m.constant + at) / 8] >> (m.constant + at) % 8 * 8;
        hpi_set_words(bytes, to, m.step, m.cells, word ^ sign);
    }
}

HP_FUNCTION void move_run(const hpi_ghost_plan *plan, const hpi_ghost_slab *slab, char *field, hpi_u32 item, int run)
{
    for (int done = 0, left = 1; left;) {
        const move m = find_move(plan, slab, item, run, done);
        make_move(plan, field, m);
        done += m.cells;
        left = m.left - m.cells;
    }
}

HP_KERNEL(hpi_fill_ghosts, HP_GROUP(g, HPI_GHOST_ITEMS), HP_INOUT(char, field), HP_VALUE(hpi_ghost_plan, plan))
{
    const hpi_ghost_slab *slab = &plan.slabs[hp_group_id(g, 0)];
    hp_for_items_nowait(g, it) {
        const hpi_u32 item = (hpi_u32)hp_group_id(g, 1) * HPI_GHOST_ITEMS + it.x;
        if (item < slab->items)
            make_move(&plan, field, find_move(&plan, slab, item, 1, 0));
    }
}

/* Each group takes the same share of every slab, which is roughly the planes that its thread has just written. */
HP_FUNCTION void move_share(const hpi_ghost_plan *plan, char *field, int run, int64_t share, int64_t shares)
{
    for (int s = 0; s < plan->slab_count; s++) {
        const hpi_ghost_slab *slab = &plan->slabs[s];
        for (int64_t item = slab->items * share / shares, end = slab->items * (share + 1) / shares; item < end; item++)
            move_run(plan, slab, field, (hpi_u32)item, run);
    }
}

HP_KERNEL(hpi_fill_ghost_runs, HP_GROUP(g, 1), HP_INOUT(char, field), HP_VALUE(hpi_ghost_plan, plan),
          HP_VALUE(int, run))
{
    const int64_t share = hp_group_id(g, 0), shares = hp_group_count(g, 0);
    hp_once(g)
        move_share(&plan, field, run, share, shares);
}

/* An array of the pointers would lie in scratch memory. */
#define OF_FIVE(i, a) ((i) == 0 ? a##0 : (i) == 1 ? a##1 : (i) == 2 ? a##2 : (i) == 3 ? a##3 : a##4)
#define FIELD(i) \
    ((i) < 5 ? OF_FIVE(i, a) : (i) < 10 ? OF_FIVE((i)-5, b) : (i) < 15 ? OF_FIVE((i)-10, c) : OF_FIVE((i)-15, d))

/* Read where it lies, a plan would cost each item several waits for memory, one after another. */
HP_KERNEL(hpi_fill_fields, HP_GROUP(g, HPI_GHOST_ITEMS), HP_IN(hpi_ghost_plan, plans), HPI_EACH_FIELD(HPI_FIELD_ITEM))
{
    hp_local hpi_ghost_plan plan;
    const int f = (int)hp_group_id(g, 2);
    hp_for_each(g, i, (int)sizeof plan / 8)
        hpi_move_words(8, (char *)&plan + 8 * i, 0, (const char *)&plans[f] + 8 * i, 0, 1, 0);
    hp_for_items_nowait(g, it) {
        const hpi_ghost_slab *slab = &plan.slabs[hp_group_id(g, 1)];
        const hpi_u32 item = (hpi_u32)hp_group_id(g, 0) * HPI_GHOST_ITEMS + it.x;
        if (item < slab->items)
            make_move(&plan, FIELD(f), find_move(&plan, slab, item, 1, 0));
    }
}

HP_KERNEL(hpi_fill_field_runs, HP_GROUP(g, 1), HP_IN(hpi_ghost_plan, plans), HPI_EACH_FIELD(HPI_FIELD_ITEM),
          HP_VALUE(int, count), HP_VALUE(int, run))
{
    const int64_t share = hp_group_id(g, 0), shares = hp_group_count(g, 0);
    hp_once(g)
        for (int f = 0; f < count; f++)
            move_share(&plans[f], FIELD(f), run, share, shares);
}
