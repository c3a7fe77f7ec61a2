/* Records what a kernel touches in its arguments. Each different touch is one entry, which is the bound on what may
 * happen. Those on the path that the walk is on are a list, and where paths meet only their common ones stay. */
#include "lint.h"

#include <string.h>

enum { BUCKETS = 1024, MOST_COUNT = 1 << 30 };

/* These tell nothing of where it is, so two touches that differ in them are the same one. */
enum { LOOSE_FLAGS = HPI_ACCESS_NARROW | HPI_ACCESS_SAME };

struct trail {
    access_entry *access;
    const trail *before;
    size_t length;
};

static size_t length_of(const trail *t)
{
    return t ? t->length : 0;
}

static const trail *extended(const trail *before, access_entry *added)
{
    trail *made = allocate(sizeof *made);
    *made = (trail){added, before, length_of(before) + 1};
    return made;
}

const trail *common_trail(walk *w, const trail *a, const trail *b)
{
    const trail *shared = a, *other = b;
    const uint64_t mark = ++w->identities;
    while (shared != other) {
        if (length_of(shared) > length_of(other)) {
            shared = shared->before;
        } else if (other) {
            other->access->mark = mark;
            other = other->before;
        }
    }
    const trail *common = shared;
    for (; a && a != shared; a = a->before) {
        if (a->access->mark == mark)
            common = extended(common, a->access);
        a->access->mark = 0;
    }
    return common;
}

void mark_always(const trail *t)
{
    for (; t; t = t->before)
        t->access->box.flags |= HPI_ACCESS_ALWAYS;
}

static access_entry *find_access(findings *found, hpi_access box)
{
    const int loose = box.flags & LOOSE_FLAGS;
    box.flags &= ~LOOSE_FLAGS;
    uint64_t hash = mixed((uint64_t)box.argument, (uint64_t)box.flags);
    for (int d = 0; d < HP_MAX_RANK; d++)
        hash = mixed(hash, (uint64_t)box.along[d].low);
    found->buckets = found->buckets ? found->buckets : allocate(BUCKETS * sizeof(access_entry *));
    access_entry **bucket = &found->buckets[hash % BUCKETS], *a = *bucket;
    while (a && !(a->box.argument == box.argument && (a->box.flags & ~LOOSE_FLAGS) == box.flags &&
                  a->box.indices == box.indices && memcmp(a->box.along, box.along, sizeof box.along) == 0))
        a = a->in_bucket;
    if (!a) {
        a = allocate(sizeof *a);
        *a = (access_entry){found->accesses, *bucket, .box = box};
        a->box.flags |= loose;
        found->accesses = *bucket = a;
    }
    a->box.flags = (a->box.flags | (loose & HPI_ACCESS_NARROW)) & (loose | ~HPI_ACCESS_SAME);
    return a;
}

static hpi_access box_at(const walk *w, const object *argument, const site *at, int flags)
{
    hpi_access box = {argument->position, flags, at ? axes_up_to_last(at->given) : HP_MAX_RANK, {{0}}};
    const unsigned skipped = at && !w->asked ? ~at->given & ((1u << box.indices) - 1) : 0;
    box.flags |= (skipped & 2 ? HPI_ACCESS_SKIPS_Y : 0) | (skipped & 4 ? HPI_ACCESS_SKIPS_Z : 0);
    box.flags |= at && at->inside ? HPI_ACCESS_PART : 0;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        const term t = at && w->is_nest ? at->at[d] : (term){0};
        box.along[d] = d >= box.indices && d > 0 ? (hpi_offsets){HPI_AT_CONSTANT, 0, 0}
                       : t.known                 ? (hpi_offsets){t.index, t.low, t.high}
                                                 : (hpi_offsets){HPI_AT_ANYWHERE, 0, 0};
        box.flags |= t.narrow ? HPI_ACCESS_NARROW : 0;
    }
    box.indices = w->asked && box.indices ? HP_MAX_RANK : box.indices;
    return box;
}

static void record(walk *w, const object *argument, const site *at, int flags, bool certain)
{
    access_entry *a = find_access(w->found, box_at(w, argument, at, flags));
    int64_t cells = 1;
    bool placed = true;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        cells *= cells < MOST_COUNT ? (int64_t)a->box.along[d].high - a->box.along[d].low + 1 : 1;
        placed &= a->box.along[d].index != HPI_AT_ANYWHERE;
    }
    a->elements = placed ? (double)cells : a->elements + w->trips;
    if (certain && cells == 1 && w->is_nest)
        w->trail = extended(w->trail, a);
}

static bool is_argument(const object *o)
{
    return (o->kind == INPUT || o->kind == ALIASED_INPUT || o->kind == OUTPUT) && !is_global(o->name);
}

void add_to_trail(walk *w, access_entry *made)
{
    w->trail = extended(w->trail, made);
}

void note_access(walk *w, value place, CXType type, int flags)
{
    note_link_access(w, place, type, flags);
    for (const target *t = place.targets; t && !is_dead(w); t = t->next) {
        const object *o = t->object;
        w->found->facts.findings |= o->kind == INDIRECT && (flags & HPI_WRITES) ? HPI_FOUND_STORES : 0;
        if (!is_argument(o))
            continue;
        const long long bytes = clang_Type_getSizeOf(type);
        const site *at = place.site;
        at = at && at->kind == ELEMENT && at->argument == o && bytes <= o->element_bytes ? at : NULL;
        at = bytes >= 0 && bytes < o->element_bytes ? site_inside(at, type) : at;
        /* What a selection or a reduction writes has a hidden name, and is held to its buffer as it runs. */
        const bool certain = at && !place.targets->next && !starts_with(o->name, "hpi_");
        if (flags & HPI_READS)
            record(w, o, at, flags & ~(HPI_WRITES | HPI_ACCESS_SAME), certain);
        if (flags & HPI_WRITES)
            record(w, o, at, flags & ~HPI_READS, certain);
        add_weight(w, 1);
    }
}

void note_span(walk *w, value start, const site *box, int flags)
{
    const trail *before = w->trail;
    start.site = box;
    note_access(w, start, (CXType){CXType_Invalid, {0}}, flags);
    w->trail = before;
}

void note_escape(walk *w, value pointer)
{
    for (const target *t = pointer.targets; t; t = t->next)
        if (is_argument(t->object))
            note_span(w, address_of(t->object), NULL, HPI_READS | (t->object->kind == OUTPUT ? HPI_WRITES : 0));
        else if (t->object->kind == INDIRECT)
            note_link_escape(t->object);
}

void note_stored(walk *w, value pointer)
{
    for (const target *t = pointer.targets; t; t = t->next)
        if (t->object->link && t->object->kind == INDIRECT)
            note_link_stored(t->object);
        else
            note_escape(w, address_of(t->object));
}

void lose_track(walk *w)
{
    const bool reached = w->reached, impossible = w->impossible;
    w->reached = true;
    w->impossible = false;
    w->found->forks = w->found->has_memory = w->found->sees_places = w->found->is_lost = true;
    for (size_t i = 0; i < w->parameter_count; i++)
        if (w->visible[i]->argument)
            note_escape(w, address_of(w->visible[i]->argument));
    w->reached = reached;
    w->impossible = impossible;
}
