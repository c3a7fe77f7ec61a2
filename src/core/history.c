#include "history.h"

HPI_PROCESS_MUTEX(order_lock)

static void require(hpi_precedence *precedence, const hpi_access *earlier)
{
    const int index = earlier->lane->index;
    if (earlier->ticket <= precedence->followed[index] || earlier->ticket <= precedence->needed[index])
        return;
    if (!precedence->needed[index])
        precedence->pending[precedence->pending_count++] = earlier->lane;
    precedence->needed[index] = earlier->ticket;
}

/* Called with the lock. */
static void inherit(hpi_lane *lane, uint64_t ticket, const hpi_lane *source)
{
    for (size_t i = 0; i < HP_MAX_QUEUES / 64; i++)
        lane->sources.words[i] |= source->sources.words[i];
    lane->sources.words[source->index / 64] |= UINT64_C(1) << source->index % 64;
    lane->inherited_at = ticket;
}

void hpi_history_inherit(hpi_lane *lane, uint64_t ticket, const hpi_lane *source)
{
    pthread_mutex_lock(&order_lock);
    inherit(lane, ticket, source);
    pthread_mutex_unlock(&order_lock);
}

hpi_lane_set hpi_history_take_sources(hpi_lane *lane)
{
    pthread_mutex_lock(&order_lock);
    const hpi_lane_set sources = lane->sources;
    if (hpi_lane_has_done(lane, lane->inherited_at)) {
        lane->sources = (hpi_lane_set){0};
        lane->inherited_at = 0;
    }
    pthread_mutex_unlock(&order_lock);
    return sources;
}

/* Puts `access` in a full history, widened to stand for the one that it replaces. That can order work needlessly, but
 * never too little. The lane's own oldest access is the cheapest to give up, since it is followed already. */
static void absorb_one(hpi_history *history, hpi_access *access, hpi_precedence *precedence)
{
    hpi_access *victim = &history->accesses[0];
    for (hpi_access *other = victim; other < history->accesses + history->count; other++)
        if (other->lane == access->lane && (victim->lane != access->lane || other->ticket < victim->ticket))
            victim = other;
    if (victim->lane != access->lane)
        require(precedence, victim);
    if (victim->lane != access->lane && victim->writes)
        inherit(access->lane, access->ticket, victim->lane);
    const hpi_region a = access->region, b = victim->region;
    access->region = (hpi_region){.begin = a.begin < b.begin ? a.begin : b.begin, .end = a.end > b.end ? a.end : b.end};
    access->writes |= victim->writes;
    *victim = *access;
}

/* The usual case: the only access is this lane's, and the new one is like it. */
static bool renew(const hpi_lane *lane, uint64_t ticket, const hpi_binding *binding)
{
    hpi_history *history = binding->history;
    hpi_access *only = history->accesses;
    if (history->count != 1 || history->contested || only->lane != lane ||
        only->writes != (bool)(binding->flags & HPI_WRITES) || only->region.begin != binding->region.begin ||
        only->region.end != binding->region.end || hpi_region_has_gaps(&only->region) ||
        hpi_region_has_gaps(&binding->region))
        return false;
    only->ticket = ticket;
    return true;
}

__attribute__((noinline)) static void record(hpi_lane *lane, uint64_t ticket, const hpi_binding *binding,
                                             hpi_precedence *precedence)
{
    hpi_history *history = binding->history;
    const bool writes = binding->flags & HPI_WRITES;
    for (int i = history->count - 1; i >= 0; i--) {
        hpi_access *earlier = &history->accesses[i];
        const bool own = earlier->lane == lane, done = hpi_lane_has_done(earlier->lane, earlier->ticket);
        const bool unsettled = earlier->writes && !hpi_lane_has_settled(earlier->lane, earlier->ticket);
        if (!own && (writes || earlier->writes) && hpi_regions_overlap(&binding->region, &earlier->region)) {
            history->contested = HPI_CONTESTED_ACCESSES;
            if (!done)
                require(precedence, earlier);
            if (unsettled)
                inherit(lane, ticket, earlier->lane);
        }
        /* Whatever would conflict with a superseded access conflicts with the new one, which follows it. */
        const bool superseded =
            (writes || (own && !earlier->writes)) && hpi_region_covers(&binding->region, &earlier->region);
        if (((done && !unsettled) || superseded) && i < --history->count)
            *earlier = history->accesses[history->count];
    }
    if (history->contested) {
        history->contested--;
        precedence->wants_fence = true;
    }
    hpi_access *access = &history->accesses[history->count];
    access->lane = lane;
    access->ticket = ticket;
    access->writes = writes;
    access->region = binding->region;
    if (history->count == HPI_HISTORY_LENGTH)
        absorb_one(history, access, precedence);
    else
        history->count++;
}

hp_status hpi_history_order(hpi_lane *lane, uint64_t ticket, const hpi_binding *bindings, size_t count,
                            hpi_precedence *precedence)
{
    precedence->wants_fence = false;
    pthread_mutex_lock(&order_lock);
    for (size_t i = 0; i < count; i++) {
        hpi_history *history = bindings[i].region.end ? bindings[i].history : NULL;
        if (history && (bindings[i].flags & HPI_WRITES))
            atomic_store_explicit(&history->writes, history->writes + 1, memory_order_relaxed);
        if (history && !renew(lane, ticket, &bindings[i]))
            record(lane, ticket, &bindings[i], precedence);
    }
    pthread_mutex_unlock(&order_lock);

    hp_status status = HP_OK;
    while (precedence->pending_count) {
        hpi_lane *other = precedence->pending[--precedence->pending_count];
        const uint64_t needed = precedence->needed[other->index];
        precedence->needed[other->index] = 0;
        uint64_t reached = needed;
        const hp_status followed = hpi_lane_follow(lane, other, &reached);
        if (followed == HP_OK) {
            precedence->followed[other->index] = reached;
        } else {
            /* The work will not run, but its ticket now stands for the accesses that it superseded. */
            (void)hpi_lane_wait_for(other, needed);
            status = followed;
        }
    }
    return status;
}

void hpi_history_map(hpi_history *history, hpi_mapping *mapping)
{
    pthread_mutex_lock(&order_lock);
    mapping->next = history->mappings;
    history->mappings = mapping;
    pthread_mutex_unlock(&order_lock);
}

void hpi_history_unmap(hpi_history *history, hpi_mapping *mapping)
{
    pthread_mutex_lock(&order_lock);
    if (history->mappings == mapping)
        history->mappings = mapping->next;
    for (hpi_mapping *other = history->mappings; other; other = other->next)
        if (other->next == mapping)
            other->next = mapping->next;
    pthread_mutex_unlock(&order_lock);
}

bool hpi_history_is_mapped(const hpi_history *history, const hpi_region *region)
{
    pthread_mutex_lock(&order_lock);
    const hpi_mapping *mapping = history->mappings;
    while (mapping && !hpi_regions_overlap(&mapping->region, region))
        mapping = mapping->next;
    pthread_mutex_unlock(&order_lock);
    return mapping != NULL;
}

void hpi_history_finish(const hpi_history *history)
{
    for (int i = 0; i < history->count; i++)
        (void)hpi_lane_wait_for(history->accesses[i].lane, history->accesses[i].ticket);
}
