/* Refusing a loop nest whose cells are certain to race.
 *
 * Take an element that every cell writes, and one that every cell touches. Along each axis, the writer's index plus a
 * constant must equal the other cell's plus a constant. Those equations tie the two cells' indices into sets that move
 * together, and the range bounds each set. There is a race if two different cells are left.
 * Invariant: only accesses that always happen count, so what is refused would race in every run. */
#include "launch.h"
#include "memory/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

/* The unknowns are the writer's indices, the other cell's, and the constant zero. Indices past FAR are not tried. */
enum { OTHER = HP_MAX_RANK, ZERO = 2 * HP_MAX_RANK, UNKNOWNS };
#define FAR (INT64_C(1) << 60)

/* Each unknown is its set's value plus its `offset`. A set has the number of one of its unknowns, and lies from `low`
 * to `high`. */
typedef struct ties {
    int set[UNKNOWNS];
    int64_t offset[UNKNOWNS], low[UNKNOWNS], high[UNKNOWNS];
} ties;

static bool start_ties(const hpi_bounds *range, ties *t)
{
    for (int u = 0; u < UNKNOWNS; u++) {
        const int64_t first = u == ZERO ? 0 : range->first[u % OTHER], count = u == ZERO ? 1 : range->count[u % OTHER];
        if (first < -FAR || first > FAR || count > FAR)
            return false;
        t->set[u] = u, t->offset[u] = 0, t->low[u] = first, t->high[u] = first + count - 1;
    }
    return true;
}

/* Adds that `a` is `b` plus `distance`. False if that cannot be. */
static bool tie(ties *t, int a, int b, int64_t distance)
{
    const int joined = t->set[a], kept = t->set[b];
    const int64_t apart = t->offset[b] + distance - t->offset[a];
    if (joined == kept)
        return apart == 0;
    t->low[kept] = hpi_max(t->low[kept], t->low[joined] - apart);
    t->high[kept] = hpi_min(t->high[kept], t->high[joined] - apart);
    for (int u = 0; u < UNKNOWNS; u++)
        if (t->set[u] == joined)
            t->set[u] = kept, t->offset[u] += apart;
    return t->low[kept] <= t->high[kept];
}

/* Tries every set at its lowest value, and then one set at a time at the next. Two cells of one line take turns. */
static bool find_two_cells(const ties *t, int ordered_axis, int64_t cells[UNKNOWNS])
{
    for (int moved = -1; moved < UNKNOWNS; moved++) {
        for (int u = 0; u < UNKNOWNS; u++) {
            const int set = t->set[u];
            cells[u] = t->low[set] + (set == moved && t->low[set] < t->high[set]) + t->offset[u];
        }
        for (int d = 0; d < HP_MAX_RANK; d++)
            if (d != ordered_axis && cells[d] != cells[OTHER + d])
                return true;
    }
    return false;
}

static int axes_of(const hpi_access *access)
{
    return access->indices ? HP_MAX_RANK : 1;
}

static bool is_one_element(const hpi_dispatch *dispatch, const hpi_access *access)
{
    int64_t low, high;
    for (int d = 0; d < axes_of(access); d++)
        if (access->along[d].low != access->along[d].high || !hpi_access_ends(dispatch, access, d, &low, &high))
            return false;
    return true;
}

static const hpi_parameter *parameter_of(const hpi_dispatch *dispatch, const hpi_access *access)
{
    return hpi_parameter_of(dispatch->kernel, (size_t)access->argument);
}

/* Whether both count the same elements, of which `other` counts from `*shift` on. Two arguments do so only as aliased
 * pointers. */
static bool share_elements(const hpi_dispatch *dispatch, const hpi_access *write, const hpi_access *other,
                           int64_t *shift)
{
    *shift = 0;
    if (write->argument == other->argument)
        return axes_of(write) == axes_of(other);
    const hpi_parameter *a = parameter_of(dispatch, write), *b = parameter_of(dispatch, other);
    if (!(a->flags & b->flags & HPI_ALIASED) || write->indices || other->indices || a->size != b->size || !a->size)
        return false;
    const char *const block = (const char *)dispatch->block;
    const int64_t bytes = (int64_t)(*(const uint64_t *)(block + b->offset) - *(const uint64_t *)(block + a->offset));
    *shift = bytes / a->size;
    return bytes % a->size == 0 && *shift > -FAR && *shift < FAR;
}

static bool is_same_box(const hpi_access *a, const hpi_access *b)
{
    return a->argument == b->argument && memcmp(a->along, b->along, sizeof a->along) == 0;
}

/* Whether it matters which comes first, where the two meet. Two members of a struct may be different ones. */
static bool conflict(const hpi_access *write, const hpi_access *other)
{
    const int both = write->flags & other->flags;
    return (other->flags & HPI_ACCESS_ALWAYS) && (other->flags & (HPI_READS | HPI_WRITES)) &&
           !(both & HPI_ACCESS_ATOMIC) && (write == other || !(both & HPI_ACCESS_PART)) &&
           !((write->flags & HPI_ACCESS_SAME) && is_same_box(write, other));
}

/* The usual case, and far quicker to tell than by ties. */
static bool has_every_index(const hpi_dispatch *dispatch, const hpi_access *access)
{
    unsigned named = 0;
    for (int d = 0; d < axes_of(access); d++)
        named |= access->along[d].index < 0 ? 0 : 1u << access->along[d].index;
    return named == (1u << dispatch->signature->dimensions) - 1;
}

static bool race(const hpi_dispatch *dispatch, const hpi_access *write, const hpi_access *other,
                 int64_t cells[UNKNOWNS])
{
    int64_t shift;
    ties t;
    if (is_same_box(write, other) && axes_of(write) == axes_of(other) && has_every_index(dispatch, write))
        return false;
    if (!conflict(write, other) || !share_elements(dispatch, write, other, &shift) ||
        !is_one_element(dispatch, other) || !start_ties(dispatch->bounds, &t))
        return false;
    for (int d = 0; d < axes_of(write); d++) {
        const hpi_offsets *a = &write->along[d], *b = &other->along[d];
        if (!tie(&t, a->index < 0 ? ZERO : a->index, b->index < 0 ? ZERO : OTHER + b->index, shift + b->low - a->low))
            return false;
    }
    return find_two_cells(&t, hpi_ordered_axis(dispatch->signature), cells);
}

static hp_status refuse(const hpi_dispatch *dispatch, const hpi_access *write, const hpi_access *other,
                        const int64_t *cells)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const int axes = kernel->signature->dimensions;
    const bool is_sweep = kernel->signature->form == HPI_FORM_SWEEP;
    return hpi_fail(
        HP_ERROR_INVALID,
        "%s: argument %d (%s): cell (%s) writes an element that cell (%s) also %s, and %s run in no order; %s",
        kernel->name, write->argument + 1, kernel->labels[kernel->takers[write->argument]].name,
        hpi_say_list(cells, axes, ", ").text, hpi_say_list(cells + OTHER, axes, ", ").text,
        other->flags & HPI_WRITES ? "writes" : "reads", is_sweep ? "the lines along the ordered axis" : "cells",
        is_same_box(write, other)
            ? "fold with HP_REDUCE or HP_REDUCE_ARRAY, or use an atomic, or give each cell its own element"
        : is_sweep
            ? "order the axis along which they differ, or write to a second buffer and swap the two"
            : "write to a second buffer and swap the two, or use a scan for a running total, or order an axis with "
              "HP_UPWARDS or HP_DOWNWARDS");
}

hp_status hpi_check_races(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    int64_t cells[UNKNOWNS];
    if (!kernel->signature->dimensions)
        return HP_OK;
    HPI_EACH_ACCESS(kernel, write) {
        if ((write->flags & (HPI_ACCESS_ALWAYS | HPI_WRITES)) != (HPI_ACCESS_ALWAYS | HPI_WRITES) ||
            !is_one_element(dispatch, write))
            continue;
        HPI_EACH_ACCESS(kernel, other)
            if (race(dispatch, write, other, cells))
                return refuse(dispatch, write, other, cells);
    }
    return HP_OK;
}
