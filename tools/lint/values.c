/* Objects, what they hold, and how that changes along paths. */
#include "lint.h"

#include <stdlib.h>

uint64_t mixed(uint64_t a, uint64_t b)
{
    const uint64_t product = ((a << 23 | a >> 41) ^ (b + 0x632be59bd9b4e019)) * 0x9e3779b97f4a7c15;
    return product ^ product >> 29;
}

bool is_dead(const walk *w)
{
    return w->impossible || !w->reached;
}

value unknown_value(walk *w)
{
    return (value){.identity = mixed(EVERYWHERE, ++w->identities)};
}

static const target *with_target(const target *targets, object *pointee)
{
    for (const target *t = targets; t; t = t->next)
        if (t->object == pointee)
            return targets;
    target *added = allocate(sizeof *added);
    *added = (target){pointee, targets};
    return added;
}

value address_of(object *pointee)
{
    return (value){.targets = with_target(NULL, pointee)};
}

/* The result's targets are the very list of `a`, unless `b` adds to them. */
value joined(walk *w, value a, value b)
{
    for (const target *t = b.targets; t && b.targets != a.targets; t = t->next)
        a.targets = with_target(a.targets, t->object);
    a.vague |= b.vague;
    a.is_start &= b.is_start;
    a.known &= b.known && a.identity == b.identity;
    if (a.identity != b.identity)
        a.identity = unknown_value(w).identity;
    a.wide = a.wide == b.wide ? a.wide : NULL;
    a.from = either(a.from, b.from);
    a.boolean &= b.boolean;
    a.whole &= b.whole;
    a.term = term_hull(a.term, b.term);
    a.site = site_hull(a.site, b.site);
    a.depends |= b.depends;
    a.tests_nan |= b.tests_nan;
    return a;
}

value unplaced(value v)
{
    v.term = (term){0};
    v.site = NULL;
    return v;
}

truth truth_of(value condition)
{
    if (condition.known)
        return condition.identity ? SURELY : NEVER_SO;
    return !is_constant_term(condition.term) ? PERHAPS : condition.term.low ? SURELY : NEVER_SO;
}

value converted(value from, CXType type)
{
    const bool holds_address = is_integer(type) && clang_Type_getSizeOf(type) >= 8;
    const bool holds_int = is_integer(type) && clang_Type_getSizeOf(type) >= 4;
    if (!is_pointer(type) && type.kind != CXType_Record && !holds_address)
        from.targets = NULL;
    if (!is_integer(type) || type.kind == CXType_Bool)
        from.wide = NULL;
    from.known &= is_integer(type) && (holds_address || from.identity <= (holds_int ? INT32_MAX : INT8_MAX));
    from.term = term_converted(from.term, type);
    from.site = is_pointer(type) || type.kind == CXType_Record ? from.site : NULL;
    from.boolean |= type.kind == CXType_Bool;
    return from;
}

object *new_object(walk *w, object_kind kind, const char *name)
{
    object *made = allocate(sizeof *made);
    *made = (object){.kind = kind, .name = name, .serial = w->objects++, .scope = w->scope, .aggregate = true};
    made->content = unknown_value(w);
    return made;
}

object *declare(walk *w, object_kind kind, node *declaration, value content)
{
    const CXType type = type_of(declaration);
    const bool parameter = declaration->kind == CXCursor_ParmDecl;
    object *made = new_object(w, kind, name_of(declaration));
    made->declaration = declaration;
    made->hash = clang_hashCursor(declaration->cursor);
    made->aggregate = type.kind == CXType_Record || type.kind == CXType_Vector || (is_array(type) && !parameter);
    note_variable(w, made, type);
    made->beside_phases = w->frame->function->has_group;
    made->content = content;
    /* A loop's first trip says little about a variable that may change. */
    made->content.known &= parameter || clang_isConstQualifiedType(type);
    w->visible = with_room(w->visible, w->visible_count, &w->visible_capacity, sizeof *w->visible);
    w->visible[w->visible_count++] = made;
    return made;
}

object *find_object(walk *w, CXCursor declaration)
{
    const unsigned hash = clang_hashCursor(declaration);
    for (size_t i = w->visible_count; i-- > w->frame->first_visible;)
        if (w->visible[i]->hash == hash && clang_equalCursors(w->visible[i]->declaration->cursor, declaration))
            return w->visible[i];
    return NULL;
}

/* An aggregate's members share one list of targets. The type that is loaded can rule some of them out. */
static value member_content(const object *holder, value place, CXType type)
{
    value content = holder->content;
    if (type.kind == CXType_Record && place.identity == 0)
        return content;
    content = (value){.vague = true,
                      .identity = mixed(content.identity, place.identity),
                      .from = content.from,
                      .depends = content.depends};
    for (const target *t = holder->content.targets; t; t = t->next)
        if (!is_pointer_to_mutable(type) || is_gathered ||
            (t->object->kind != INPUT && t->object->kind != ALIASED_INPUT))
            content.targets = with_target(content.targets, t->object);
    return content;
}

/* Whether the walk sees all that changes the object. */
static bool is_stable(const object *o)
{
    return o->kind == VARIABLE || o->kind == INDEX || o->kind == ARGUMENT || o->kind == INPUT;
}

value content_at(walk *w, value place, CXType type)
{
    value content = unknown_value(w);
    for (const target *t = place.targets; t; t = t->next) {
        value one = t->object->aggregate ? member_content(t->object, place, type) : t->object->content;
        if (t->object->aggregate && !is_stable(t->object))
            one.identity = unknown_value(w).identity;
        if (t->object->kind != VARIABLE && t->object->kind != INDEX)
            one = unplaced(one);
        one.depends |= t->object->kind == OUTPUT ? ON_CELL : 0;
        content = t == place.targets ? one : joined(w, content, one);
        if (t->object->kind == PART && sees_running_parts(w->scope)) {
            content.from = (lineage){.part = t->object, .relation = place.targets->next ? UNCLEAR : ITSELF};
            t->object->reduction->read = true;
        }
    }
    if (place.vague && place.targets && place.targets->next) {
        content.vague = true;
        content.from = (lineage){0};
    }
    return converted(content, type);
}

void set_content(walk *w, value place, value content, bool whole)
{
    content.known = false;
    content = whole ? content : unplaced(content);
    if (!place.targets)
        note_escape(w, content);
    for (const target *t = place.targets; t; t = t->next) {
        object *holder = t->object;
        /* Other items may read it, in any order. */
        if (holder->kind != VARIABLE)
            note_stored(w, content);
        if (!place.targets->next && (whole || !holder->aggregate)) {
            holder->content = content;
        } else {
            holder->content = joined(w, holder->content, content);
            holder->content.from = (lineage){0};
        }
    }
}

state state_unreached(const walk *w)
{
    return (state){false, w->visible_count, allocate_briefly((w->visible_count + 1) * sizeof(value)), NULL};
}

state state_now(walk *w)
{
    state s = state_unreached(w);
    state_add(w, &s);
    return s;
}

void state_free(state *s)
{
    free(s->contents);
}

static bool has_grown(value before, value after, const object *holder)
{
    return after.targets != before.targets || (after.depends ^ before.depends) % ON_GIVEN_NUMBER ||
           after.site != before.site || after.term.known != before.term.known || after.term.low != before.term.low ||
           after.term.high != before.term.high ||
           (before.whole && !after.whole && is_real(type_of(holder->declaration)));
}

bool state_add(walk *w, state *s)
{
    bool grew = false;
    for (size_t i = 0; w->reached && i < s->count; i++) {
        const value before = s->contents[i], now = w->visible[i]->content;
        s->contents[i] = s->reached ? joined(w, before, now) : now;
        grew |= s->reached && has_grown(before, s->contents[i], w->visible[i]);
    }
    if (w->reached)
        s->trail = s->reached ? common_trail(w, s->trail, w->trail) : w->trail;
    s->reached |= w->reached;
    return grew;
}

void state_restore(walk *w, const state *s)
{
    for (size_t i = 0; s->reached && i < s->count; i++)
        w->visible[i]->content = s->contents[i];
    w->trail = s->reached ? s->trail : w->trail;
    w->reached = s->reached;
}

void state_merge(walk *w, const state *s)
{
    for (size_t i = 0; s->reached && i < s->count; i++)
        w->visible[i]->content = w->reached ? joined(w, s->contents[i], w->visible[i]->content) : s->contents[i];
    if (s->reached)
        w->trail = w->reached ? common_trail(w, s->trail, w->trail) : s->trail;
    w->reached |= s->reached;
}
