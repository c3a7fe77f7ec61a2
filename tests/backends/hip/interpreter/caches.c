/* What each compute unit sees of memory.
 *
 * A unit has a scalar cache and a vector cache, and nothing keeps them coherent: a line stays as it was read until an
 * instruction clears it, or another line takes its place. A store goes into the vector cache, where the unit's own
 * waves see it, and is held there. It reaches memory when its wave waits for it or writes the cache back, when the
 * launch ends, or else by chance, so held stores arrive in any order. Atomics work on memory itself.
 *
 * - On gfx942 each unit stands for a die with a second level of its own, so a plain store needs a write-back.
 * - On gfx1100 a unit is a pair, whose halves have a vector cache each. Behind both is a level that only reads. */
#include "bits.h"

enum { LINE_BYTES = 64, LINES = 1024, MEAN_TRICKLES_HELD = 8 };

typedef struct line {
    u64 address, age; /* it is stale unless its age is its cache's */
    u64 valid, held;  /* a bit for each byte */
    u64 owner, store; /* the wave, or zero, whose wait for that operation completes the held bytes */
    u64 writers;      /* the first wave of the group whose bytes it holds; zero if they are of several groups */
    int place;        /* among the held lines */
    unsigned char data[LINE_BYTES];
} line;

struct cache {
    cache *next;
    u64 age;
    int held_count;
    line *held[LINES];
    line lines[LINES];
};

enum { FIRST_HALF, SECOND_HALF, BEHIND_BOTH, OF_SCALARS, CACHES_IN_UNIT };
static cache caches[FAKE_HIP_UNITS * CACHES_IN_UNIT];

void caches_attach(wave *w, int unit, int half)
{
    cache *own = &caches[unit * CACHES_IN_UNIT];
    w->vector_cache = &own[half];
    w->scalar_cache = &own[OF_SCALARS];
    w->vector_cache->next = machine.chip == GFX1100 ? &own[BEHIND_BOTH] : NULL;
}

static unsigned char *memory_at(u64 address)
{
    return fake_host_address((const void *)address);
}

/* Copies the bytes whose bits are set. */
static void merge(unsigned char *to, const unsigned char *from, u64 which)
{
    if (which == ~(u64)0) {
        memcpy(to, from, LINE_BYTES);
        return;
    }
    for (; which; which &= which - 1)
        to[trailing_zeros(which)] = from[trailing_zeros(which)];
}

/* Mixed, so that arrays whose distance is a power of two do not keep clearing each other's lines. */
static line *place_of(cache *c, u64 address)
{
    const u64 number = address / LINE_BYTES;
    return &c->lines[(number + number / LINES * 389) % LINES];
}

static void forget(cache *c, u64 address)
{
    for (; c; c = c->next) {
        line *l = place_of(c, address);
        if (l->address == address)
            l->valid = l->held;
    }
}

static void complete(cache *c, line *l)
{
    if (!l->held)
        return;
    merge(memory_at(l->address), l->data, l->held);
    forget(c->next, l->address);
    if (l->age != c->age)
        l->valid = 0;
    l->held = l->owner = 0;
    c->held[l->place] = c->held[--c->held_count];
    c->held[l->place]->place = l->place;
}

static inline line *line_for(cache *c, u64 address)
{
    line *l = place_of(c, address);
    if (l->address == address && l->age == c->age)
        return l;
    if (l->address != address)
        complete(c, l);
    l->address = address, l->age = c->age, l->valid = l->held;
    return l;
}

static void fill(cache *c, line *l)
{
    const unsigned char *from = memory_at(l->address);
    if (c->next) {
        line *behind = line_for(c->next, l->address);
        fill(c->next, behind);
        from = behind->data;
    }
    merge(l->data, from, ~l->valid);
    l->valid = ~(u64)0;
}

void cache_read(cache *c, u64 address, void *to, int bytes, bool is_coherent)
{
    const int offset = (int)(address % LINE_BYTES), here = LEAST(bytes, LINE_BYTES - offset);
    line *l = line_for(c, address - (u64)offset);
    if (is_coherent)
        forget(c, l->address);
    if (low_bits((u64)here) << offset & ~l->valid)
        fill(c, l);
    copy_bytes(to, l->data + offset, here);
    if (here < bytes)
        cache_read(c, address + (u64)here, (char *)to + here, bytes - here, is_coherent);
}

/* A line remembers one wait, the earliest. So another wave's store completes what it holds. */
static void entrust(wave *w, line *l)
{
    if (!l->owner)
        l->owner = w->serial, l->store = w->issued[store_counter()];
    w->last_store = MOST(w->last_store, l->store);
}

void cache_write(wave *w, u64 address, const void *from, int bytes, bool awaited)
{
    cache *c = w->vector_cache;
    const int offset = (int)(address % LINE_BYTES), here = LEAST(bytes, LINE_BYTES - offset);
    line *l = line_for(c, address - (u64)offset);
    if (l->owner && l->owner != w->serial)
        complete(c, l);
    l->writers = !l->held || l->writers == w->group->waves->serial ? w->group->waves->serial : 0;
    if (!l->held)
        c->held[l->place = c->held_count++] = l;
    copy_bytes(l->data + offset, from, here);
    l->held |= low_bits((u64)here) << offset;
    l->valid |= l->held;
    if (awaited)
        entrust(w, l);
    if (here < bytes)
        cache_write(w, address + (u64)here, (const char *)from + here, bytes - here, awaited);
}

void *cache_surrender(cache *c, u64 address)
{
    const u64 start = address - address % LINE_BYTES;
    line *l = place_of(c, start);
    if (l->address == start && l->held >> address % LINE_BYTES & 0xff)
        complete(c, l);
    forget(c, start);
    return memory_at(address);
}

/* Another group's stores are left, since that group could as well have run on another unit. */
void cache_write_back(wave *w)
{
    cache *c = w->vector_cache;
    for (int i = c->held_count; i--;) {
        if (c->held[i]->writers && c->held[i]->writers != w->group->waves->serial)
            continue;
        if (c->held[i]->owner && c->held[i]->owner != w->serial)
            complete(c, c->held[i]);
        else
            entrust(w, c->held[i]);
    }
}

void cache_complete_stores(wave *w, u64 last)
{
    cache *c = w->vector_cache;
    for (int i = c->held_count; i--;)
        if (c->held[i]->owner == w->serial && c->held[i]->store <= last)
            complete(c, c->held[i]);
}

void cache_invalidate(cache *c, int level)
{
    (level ? c->next : c)->age++;
}

void caches_trickle(void)
{
    for (cache *c = caches; c < caches + COUNT_OF(caches); c++)
        for (u32 n = c->held_count ? ((u32)c->held_count + random_below(MEAN_TRICKLES_HELD)) / MEAN_TRICKLES_HELD : 0;
             n; n--)
            complete(c, c->held[random_below((u32)c->held_count)]);
}

void caches_end_launch(void)
{
    for (cache *c = caches; c < caches + COUNT_OF(caches); c++) {
        while (c->held_count)
            complete(c, c->held[0]);
        c->age++;
    }
}
