/* Ordering work between queues. Each allocation remembers its unfinished uses: who, which bytes, and whether written.
 * New work follows those of other timelines that overlap it, where either side writes.
 * Invariant: whatever conflicts with a forgotten use that is unfinished also conflicts with a remembered one that
 * follows it. And work is entered in one order for the whole process, so none can wait for later work. */
#include "history.h"

enum { USE_FLAGS = HPI_WRITES | HPI_OF_A_MIRROR };

HPI_PROCESS_MUTEX(order_lock)

static void require(hpi_precedence *precedence, const hpi_use *earlier)
{
    const int index = earlier->timeline->index;
    if (earlier->ticket <= precedence->followed[index] || earlier->ticket <= precedence->needed[index])
        return;
    if (!precedence->needed[index])
        precedence->pending[precedence->pending_count++] = earlier->timeline;
    precedence->needed[index] = earlier->ticket;
}

/* Called with the lock. */
static void inherit(hpi_timeline *timeline, uint64_t ticket, const hpi_timeline *source)
{
    for (size_t i = 0; i < HP_MAX_QUEUES / 64; i++)
        timeline->sources.words[i] |= source->sources.words[i];
    timeline->sources.words[source->index / 64] |= UINT64_C(1) << source->index % 64;
    if (!timeline->inherited_at)
        timeline->inherited_from = ticket;
    timeline->inherited_at = ticket;
}

void hpi_history_inherit(hpi_timeline *timeline, uint64_t ticket, const hpi_timeline *source)
{
    pthread_mutex_lock(&order_lock);
    inherit(timeline, ticket, source);
    pthread_mutex_unlock(&order_lock);
}

hpi_sources hpi_history_sources(const hpi_timeline *timeline)
{
    pthread_mutex_lock(&order_lock);
    const hpi_sources sources = {timeline->sources, timeline->inherited_from, timeline->inherited_at};
    pthread_mutex_unlock(&order_lock);
    return sources;
}

void hpi_history_forget_sources(hpi_timeline *timeline, uint64_t ticket)
{
    pthread_mutex_lock(&order_lock);
    if (timeline->inherited_at <= ticket) {
        timeline->sources = (hpi_timeline_set){0};
        timeline->inherited_at = 0;
    }
    pthread_mutex_unlock(&order_lock);
}

int hpi_history_outputs(const hpi_history *history, hpi_use out[HPI_HISTORY_LENGTH])
{
    int count = 0;
    pthread_mutex_lock(&order_lock);
    for (int i = 0; i < history->count; i++)
        if (history->uses[i].flags == HPI_WRITES)
            out[count++] = history->uses[i];
    pthread_mutex_unlock(&order_lock);
    return count;
}

/* Puts `use` in a full history, widened to stand for the one that it replaces. That can order work needlessly, but
 * never too little. The timeline's own oldest use is the cheapest to give up, since it is followed already. */
static void absorb_one(hpi_history *history, hpi_use *use, hpi_precedence *precedence)
{
    hpi_use *victim = &history->uses[0];
    for (hpi_use *other = victim; other < history->uses + history->count; other++)
        if (other->timeline == use->timeline && (victim->timeline != use->timeline || other->ticket < victim->ticket))
            victim = other;
    if (victim->timeline != use->timeline)
        require(precedence, victim);
    if (victim->timeline != use->timeline && victim->writes)
        inherit(use->timeline, use->ticket, victim->timeline);
    const hpi_region a = use->region, b = victim->region;
    use->region = (hpi_region){.begin = a.begin < b.begin ? a.begin : b.begin, .end = a.end > b.end ? a.end : b.end};
    use->writes |= victim->writes;
    use->flags = use->flags == HPI_WRITES || victim->flags == HPI_WRITES ? HPI_WRITES : use->flags | victim->flags;
    *victim = *use;
}

/* The usual case: the only use is this timeline's, and the new one is like it. */
static bool renew(const hpi_timeline *timeline, uint64_t ticket, const hpi_binding *binding)
{
    hpi_history *history = binding->history;
    hpi_use *only = history->uses;
    if (history->count != 1 || history->contested || only->timeline != timeline ||
        only->flags != (binding->flags & USE_FLAGS) || only->region.begin != binding->region.begin ||
        only->region.end != binding->region.end || hpi_region_has_gaps(&only->region) ||
        hpi_region_has_gaps(&binding->region))
        return false;
    only->ticket = ticket;
    return true;
}

__attribute__((noinline)) static void record(hpi_timeline *timeline, uint64_t ticket, const hpi_binding *binding,
                                             hpi_precedence *precedence)
{
    hpi_history *history = binding->history;
    const bool writes = binding->flags & HPI_WRITES;
    for (int i = history->count - 1; i >= 0; i--) {
        hpi_use *earlier = &history->uses[i];
        const bool own = earlier->timeline == timeline,
                   done = hpi_timeline_has_done(earlier->timeline, earlier->ticket);
        const bool unsettled = earlier->writes && !hpi_timeline_has_settled(earlier->timeline, earlier->ticket);
        if (!own && (writes || earlier->writes) && hpi_regions_overlap(&binding->region, &earlier->region)) {
            history->contested = HPI_CONTESTED_USES;
            if (!done)
                require(precedence, earlier);
            if (unsettled)
                inherit(timeline, ticket, earlier->timeline);
        }
        /* Whatever would conflict with a superseded use conflicts with the new one, which follows it. */
        const bool superseded =
            (writes || (own && !earlier->writes)) && hpi_region_covers(&binding->region, &earlier->region);
        if (((done && !unsettled) || superseded) && i < --history->count)
            *earlier = history->uses[history->count];
    }
    if (history->contested) {
        history->contested--;
        precedence->wants_milestone = true;
    }
    hpi_use *use = &history->uses[history->count];
    use->timeline = timeline;
    use->ticket = ticket;
    use->writes = writes;
    use->flags = binding->flags & USE_FLAGS;
    use->region = binding->region;
    if (history->count == HPI_HISTORY_LENGTH)
        absorb_one(history, use, precedence);
    else
        history->count++;
}

static inline void note_write(hpi_history *history, const hpi_region *region)
{
    atomic_store_explicit(&history->writes, history->writes + 1, memory_order_relaxed);
    const uintptr_t end = history->written_end;
    if (!end || region->begin < history->written_begin)
        atomic_store_explicit(&history->written_begin, region->begin, memory_order_relaxed);
    if (region->end > end)
        atomic_store_explicit(&history->written_end, region->end, memory_order_relaxed);
}

hp_status hpi_history_order(hpi_timeline *timeline, uint64_t ticket, const hpi_binding *bindings, size_t count,
                            hpi_precedence *precedence)
{
    precedence->wants_milestone = false;
    pthread_mutex_lock(&order_lock);
    for (size_t i = 0; i < count; i++) {
        hpi_history *history = bindings[i].region.end ? bindings[i].history : NULL;
        if (history && (bindings[i].flags & HPI_WRITES))
            note_write(history, &bindings[i].region);
        if (history && !renew(timeline, ticket, &bindings[i]))
            record(timeline, ticket, &bindings[i], precedence);
    }
    pthread_mutex_unlock(&order_lock);

    hp_status status = HP_OK;
    while (precedence->pending_count) {
        hpi_timeline *other = precedence->pending[--precedence->pending_count];
        const uint64_t needed = precedence->needed[other->index];
        precedence->needed[other->index] = 0;
        uint64_t reached = needed;
        const hp_status followed = hpi_timeline_follow(timeline, other, &reached);
        if (followed == HP_OK) {
            precedence->followed[other->index] = reached;
        } else {
            /* The work will not run, but its ticket now stands for the uses that it superseded. */
            (void)hpi_timeline_wait_for(other, needed);
            status = followed;
        }
    }
    return status;
}

void hpi_history_map(hpi_history *history, hpi_map *map)
{
    pthread_mutex_lock(&order_lock);
    map->next = history->maps;
    history->maps = map;
    pthread_mutex_unlock(&order_lock);
}

void hpi_history_unmap(hpi_history *history, hpi_map *map)
{
    pthread_mutex_lock(&order_lock);
    if (history->maps == map)
        history->maps = map->next;
    for (hpi_map *other = history->maps; other; other = other->next)
        if (other->next == map)
            other->next = map->next;
    pthread_mutex_unlock(&order_lock);
}

bool hpi_history_is_mapped(const hpi_history *history, const hpi_region *region)
{
    pthread_mutex_lock(&order_lock);
    const hpi_map *map = history->maps;
    while (map && !hpi_regions_overlap(&map->region, region))
        map = map->next;
    pthread_mutex_unlock(&order_lock);
    return map != NULL;
}

void hpi_history_finish(const hpi_history *history)
{
    for (int i = 0; i < history->count; i++)
        (void)hpi_timeline_wait_for(history->uses[i].timeline, history->uses[i].ticket);
}
