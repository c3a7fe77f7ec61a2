/* Finding races. Each location remembers its last plain write, and two each of its plain reads, atomic writes and
 * atomic reads. A new touch races with a remembered one if they conflict, come from different items, and have no
 * barrier between them.
 * Invariant: the two are chosen so that what would race with any earlier touch races with one of them. */
#include "run.h"

#include <stdlib.h>

enum { PAGE_BYTES = 1024, COARSEST_SHIFT = 4, FIRST_TABLE_BITS = 6 };
enum kind { WRITE, READ, ATOMIC_WRITE, ATOMIC_READ, KINDS };
enum { PLANES = 2 * KINDS };

/* A location is as wide as the narrowest access to its page, and a plane exists once it is needed. */
typedef struct page {
    uintptr_t number; /* zero: this row of the table is free */
    int shift;
    hpi_touch *planes[PLANES];
} page;

static struct {
    page *pages;
    size_t count;
    int bits;
} table;

void hpi_races_free(void)
{
    for (size_t i = 0; table.pages && i < (size_t)1 << table.bits; i++)
        for (int plane = 0; table.pages[i].number && plane < PLANES; plane++)
            free(table.pages[i].planes[plane]);
    free(table.pages);
    table.pages = NULL;
    table.count = 0;
}

static page *row_for(page *pages, int bits, uintptr_t number)
{
    size_t i = number * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
    while (pages[i].number && pages[i].number != number)
        i = (i + 1) & (((size_t)1 << bits) - 1);
    return &pages[i];
}

static void grow_table(void)
{
    const int bits = table.pages ? table.bits + 1 : FIRST_TABLE_BITS;
    page *pages = hpi_need(calloc((size_t)1 << bits, sizeof *pages));
    for (size_t i = 0; table.pages && i < (size_t)1 << table.bits; i++)
        if (table.pages[i].number)
            *row_for(pages, bits, table.pages[i].number) = table.pages[i];
    free(table.pages);
    table.pages = pages;
    table.bits = bits;
}

static void refine(page *p, int shift)
{
    for (int plane = 0; plane < PLANES; plane++) {
        if (!p->planes[plane])
            continue;
        hpi_touch *cells = hpi_need(realloc(p->planes[plane], (PAGE_BYTES >> shift) * sizeof *cells));
        for (int i = (PAGE_BYTES >> shift) - 1; i > 0; i--)
            cells[i] = cells[i >> (p->shift - shift)];
        p->planes[plane] = cells;
    }
    p->shift = shift;
}

static page *page_for(uintptr_t address, size_t bytes)
{
    if (!table.pages || table.count >> (table.bits - 1))
        grow_table();
    page *p = row_for(table.pages, table.bits, address / PAGE_BYTES);
    if (!p->number) {
        *p = (page){.number = address / PAGE_BYTES, .shift = COARSEST_SHIFT};
        table.count++;
    }
    if ((address | bytes) & ((1u << p->shift) - 1))
        refine(p, __builtin_ctzl(address | bytes));
    return p;
}

static hpi_touch *cell_of(page *p, int plane, size_t cell)
{
    if (!p->planes[plane])
        p->planes[plane] = hpi_need(calloc(PAGE_BYTES >> p->shift, sizeof(hpi_touch)));
    return &p->planes[plane][cell];
}

/* ---- Order ---- */

static bool is_independent(hpi_touch touch)
{
    return touch.role == HPI_AS_ELEMENT || touch.role == HPI_AS_ENTRY;
}

/* A release after the earlier access, and an acquire since. Which location they were for is not followed. */
static bool is_fenced(hpi_touch earlier)
{
    if (earlier.clock < hpi_this_group()->began)
        return hpi_this_group()->fenced && hpi_group_at(earlier.clock)->fenced > earlier.clock;
    return hpi_me()->fenced > earlier.clock && hpi_now.fibers[earlier.thread].fenced > earlier.clock;
}

/* Whether every device runs `earlier` before `now`. Local memory's accesses from other groups are to another copy. */
static bool is_ordered(hpi_touch earlier, hpi_touch now, bool local)
{
    if (earlier.clock < hpi_this_group()->began)
        return local || !earlier.clock;
    if (earlier.in_flight)
        return false;
    /* One thread may run the body for an element of a scan, and another store its result after a barrier. */
    if (!local && is_independent(earlier) && is_independent(now))
        return earlier.item == now.item && earlier.team == now.team &&
               (earlier.thread == now.thread || (now.role == HPI_AS_ELEMENT && earlier.clock < hpi_now.barrier));
    if (earlier.clock < hpi_now.barrier)
        return true;
    if (earlier.team && now.team && earlier.team != now.team && !is_independent(earlier) && !is_independent(now))
        return false;
    const unsigned apart = earlier.thread ^ now.thread;
    if (apart < (unsigned)hpi_link.wave_width &&
        hpi_me()->synced[apart ? 32 - __builtin_clz(apart) : 0] > earlier.clock)
        return true;
    return !apart && (earlier.role != HPI_AS_ITEM || now.role != HPI_AS_ITEM || earlier.item == now.item);
}

static bool conflict(enum kind earlier_kind, hpi_touch earlier, enum kind kind, hpi_touch now)
{
    if (earlier_kind < ATOMIC_WRITE || kind < ATOMIC_WRITE)
        return true;
    return (earlier.group_scope || now.group_scope) && earlier.clock < hpi_this_group()->began;
}

static _Noreturn void stop(hpi_owner owner, uintptr_t address, size_t bytes, enum kind earlier_kind, hpi_touch earlier,
                           enum kind kind, hpi_touch now)
{
    static const char *const verbs[KINDS] = {"writes", "reads", "atomically writes", "atomically reads"};
    char who[HPI_PHRASE], other[HPI_PHRASE], what[HPI_PHRASE];
    hpi_say_who(who, now);
    hpi_say_element(what, owner, address, bytes);
    const hpi_where here = HPI_AT_PLACE(now.place), there = HPI_AT_PLACE(earlier.place);
    const bool same_group = earlier.clock >= hpi_this_group()->began;
    if (earlier.in_flight && same_group)
        HPI_STOP(here, there,
                 "race: %s %s %s before the HP_ASYNC load at " HPI_OTHER_LINE " has ended; call hp_tile_wait() first",
                 who, verbs[kind], what);
    const bool earlier_phase = same_group && !is_independent(now) && earlier.clock < hpi_me()->phase_began &&
                               (earlier.team == now.team || !earlier.team || !now.team);
    HPI_STOP(here, there, "race: %s %s %s, and %s %s it at " HPI_OTHER_LINE "%s", who, verbs[kind], what,
             hpi_say_who(other, earlier), verbs[earlier_kind],
             earlier_kind >= ATOMIC_WRITE && kind >= ATOMIC_WRITE ? "; HP_SCOPE_GROUP does not hold between groups"
             : earlier_phase ? "; no barrier stands between them, as after a _nowait phase or HP_NOWAIT"
                             : "");
}

/* The first place keeps an access until one that follows it comes. The second prefers another team's. */
static void remember(page *p, size_t cell, enum kind kind, hpi_touch now, bool local)
{
    hpi_touch *first = cell_of(p, 2 * (int)kind, cell);
    if (kind == WRITE || is_ordered(*first, now, local)) {
        *first = now;
        return;
    }
    hpi_touch *second = cell_of(p, 2 * (int)kind + 1, cell);
    if (is_ordered(*second, now, local) || (second->team == first->team && now.team != first->team))
        *second = now;
}

void hpi_races_add(hpi_owner owner, uintptr_t address, size_t bytes, unsigned how, hpi_touch now)
{
    const bool local = owner.local != NULL, writes = how & HPI_TOUCH_WRITES;
    const enum kind kind = how & HPI_TOUCH_ATOMIC ? (writes ? ATOMIC_WRITE : ATOMIC_READ) : (writes ? WRITE : READ);
    for (uintptr_t at = address; at < address + bytes;) {
        page *p = page_for(at, address + bytes - at);
        const size_t cell = at % PAGE_BYTES >> p->shift;
        for (int plane = 0; plane < PLANES; plane++) {
            const enum kind earlier_kind = (enum kind)(plane / 2);
            if (!p->planes[plane] || (!writes && (earlier_kind == READ || earlier_kind == ATOMIC_READ)))
                continue;
            const hpi_touch earlier = p->planes[plane][cell];
            if (!is_ordered(earlier, now, local) && conflict(earlier_kind, earlier, kind, now) &&
                (earlier.in_flight || !is_fenced(earlier)))
                stop(owner, at, (size_t)1 << p->shift, earlier_kind, earlier, kind, now);
        }
        remember(p, cell, kind, now, local);
        at += (size_t)1 << p->shift;
    }
}

void hpi_races_land(uintptr_t address, size_t bytes, hpi_touch touch)
{
    for (uintptr_t at = address; at < address + bytes;) {
        page *p = page_for(at, address + bytes - at);
        *cell_of(p, 2 * WRITE, at % PAGE_BYTES >> p->shift) = touch;
        at += (size_t)1 << p->shift;
    }
}
