/* Rules 1 and 2: who may read and store what. */
#include "lint.h"

bool is_collective(const scope *s)
{
    return s->kind == GROUP_SCOPE || s->kind == TEAM_SCOPE;
}

/* A segment's result is complete, except among its entries. */
bool sees_running_parts(const scope *s)
{
    return s->kind != SEGMENTS_SCOPE && s->kind != CLOSING_BODY;
}

const char *scope_name(const scope *s)
{
    static const char *const names[] = {
        [GROUP_SCOPE] = "group scope",
        [TEAM_SCOPE] = "team scope",
        [SEGMENTS_SCOPE] = "the common part of an HP_SEGMENTS body",
        [PHASE] = "a phase",
        [SPANS_PHASE] = "a phase",
        [RANGE_BODY] = "an HP_RANGE body",
        [ENTRY_BODY] = "hp_each_entry",
        [CLOSING_BODY] = "hp_each_segment",
    };
    return names[s->kind];
}

const frame *responsible_frame(const walk *w)
{
    const frame *f = w->frame;
    while (f != w->scope->frame && !(is_collective(w->scope) && f->function->has_group))
        f = f->caller;
    return f;
}

static bool only_computes(const scope *s)
{
    return is_collective(s) || s->kind == SEGMENTS_SCOPE;
}

static const char *where_to_act(const scope *s)
{
    if (s->kind == SEGMENTS_SCOPE)
        return "hp_each_entry or hp_each_segment";
    return s->kind == TEAM_SCOPE ? "a phase of the team, such as hp_once" : "a phase, such as hp_once";
}

/* The first target for which `is_wrong` holds; but NULL if the place is vague and it does not hold for all. */
static object *culprit(const walk *w, value place, bool (*is_wrong)(const walk *, const object *))
{
    object *first = NULL;
    for (const target *t = place.targets; t; t = t->next) {
        if (is_wrong(w, t->object))
            first = t->object;
        else if (place.vague)
            return NULL;
    }
    return first;
}

/* The object's name, and the pointer that `at` reaches it through. */
static const char *described(const object *reached, node *at)
{
    node *base = as_written(at);
    while (base->kind == CXCursor_ArraySubscriptExpr || base->kind == CXCursor_MemberRefExpr ||
           base->kind == CXCursor_UnaryOperator)
        base = as_written(child(base, 0));
    const char *through = base->kind == CXCursor_DeclRefExpr ? name_of(base) : reached->name;
    if (reached->kind == PART)
        return reached->name;
    return same(through, reached->name) ? format("'%s'", through)
                                        : format("'%s' (through '%s')", reached->name, through);
}

static bool is_wrong_to_read(const walk *w, const object *o)
{
    const bool written = o->kind == LOCAL || o->kind == OUTPUT || o->kind == ALIASED_INPUT;
    return is_collective(w->scope) && (o->kind == PART || (written && !w->uniform));
}

void check_read(walk *w, node *at, value place)
{
    for (const target *t = place.targets; t; t = t->next)
        if (t->object->kind == STATIC && t->object->global)
            check_global(at, t->object->global->cursor);
    const object *o = is_dead(w) ? NULL : culprit(w, place, is_wrong_to_read);
    if (!o)
        return;
    const char *group = w->scope->kind == TEAM_SCOPE ? "team" : "g";
    const char *why = o->kind == PART     ? "is only some items' share; read the result after the reduction"
                      : o->kind == LOCAL  ? format("phases write; read it with hp_uniform(%s, ...)", group)
                      : o->kind == OUTPUT ? format("the kernel may write; read it with hp_uniform(%s, ...), or "
                                                   "declare it HP_IN",
                                                   group)
                                          : format("may overlap an output; read it with hp_uniform(%s, ...)", group);
    refuse_in(w, responsible_frame(w), at, o->name, "%s reads %s, which %s", scope_name(w->scope), described(o, at),
              why);
}

static bool is_wrong_to_store(const walk *w, const object *o)
{
    switch (o->kind) {
    case VARIABLE:
        /* A segment's closing is the last that sees its variables. */
        return o->scope != w->scope && w->scope->kind != CLOSING_BODY;
    case LOCAL:
    case PART:
    case OUTPUT:
    case INDIRECT:
        return only_computes(w->scope);
    case PRIVATE: /* hp_mine() has its own check */
    case UNKNOWN:
        return false;
    default:
        return true;
    }
}

static const char *variable_message(const walk *w, const object *o, const char *name, const char *by)
{
    if (o->scope->kind == SEGMENTS_SCOPE)
        return format("%s starts afresh for each entry, and hp_each_entry assigns to it; declare it inside, or use "
                      "HP_SEGMENT_REDUCE",
                      name);
    const char *remedy = "declare it hp_local or use a reduction";
    if (is_being_reduced(w, o))
        remedy = format("write hp_part(%s)%s", o->name, is_collective(w->scope) ? " in a phase" : "");
    else if (o->scope->kind == TEAM_SCOPE)
        remedy = "declare it with hp_private or use a reduction";
    else if (by && same(by, "hp_reduce"))
        remedy = "reduce into a variable that is declared inside hp_for_teams";
    else if (by)
        remedy = "declare it hp_local";
    return format("%s belongs to %s and %s %s it; %s", name, scope_name(o->scope), by ? by : scope_name(w->scope),
                  by ? "changes" : "assigns to", remedy);
}

static const char *store_message(const walk *w, const object *o, const char *name, const char *by)
{
    switch (o->kind) {
    case VARIABLE:
        return variable_message(w, o, name, by);
    case INDEX:
        return format("%s is an index, which is read-only; copy it to a variable of your own", name);
    case ARGUMENT:
        return format("%s is an HP_VALUE, which is read-only; copy it to a variable of your own", name);
    case INPUT:
    case ALIASED_INPUT:
        return is_global(o->name)
                   ? format("the kernel stores to the global %s, of which it has only a copy; pass a buffer", name)
                   : format("the kernel stores to %s, which is read-only; declare it HP_INOUT", name);
    case STATIC:
        return format("the kernel stores to the static %s, which devices do not share; pass a buffer, or use hp_local",
                      name);
    default:
        return format("%s only computes, and %s stores to %s; do that in %s", scope_name(w->scope), by ? by : "this",
                      name, where_to_act(w->scope));
    }
}

static bool is_shared_memory(const walk *w, const object *o)
{
    (void)w;
    return o->kind == LOCAL || o->kind == OUTPUT || o->kind == INDIRECT;
}

void check_store(walk *w, node *at, value place, value stored, const char *by)
{
    const object *o = culprit(w, place, is_wrong_to_store), *part = part_behind(w, place, stored, NULL);
    if (o)
        refuse_in(w, responsible_frame(w), at, o->name, "%s", store_message(w, o, described(o, at), by));
    else if (part && !only_computes(w->scope) && (o = culprit(w, place, is_shared_memory)))
        refuse_in(
            w, responsible_frame(w), at, o->name,
            "a store to %s depends on %s, which holds other items' values on some devices; only fold into it, and "
            "use a scan for running results",
            described(o, at), part->name);
}

static bool is_wrong_to_expose(const walk *w, const object *o)
{
    (void)w;
    return o->kind == VARIABLE && o->beside_phases && is_collective(o->scope);
}

void check_kept(walk *w, node *at, value pointer, CXType type)
{
    object *o = pointer.targets && is_pointer_to_mutable(type) ? culprit(w, pointer, is_wrong_to_expose) : NULL;
    if (!o || o->escaped)
        return;
    o->escaped = true;
    refuse(at, o->name,
           "'%s' belongs to %s, and its address becomes a pointer that could change it; use a pointer to const, "
           "return the new value, or declare it hp_local",
           o->name, scope_name(o->scope));
}

void check_print(walk *w, node *at, const char *name)
{
    w->found->facts.findings |= HPI_FOUND_PRINTS;
    check_inlined(w, at, name);
    if (only_computes(w->scope))
        refuse_in(w, responsible_frame(w), at, name, "%s only computes, and %s there would repeat; print in %s",
                  scope_name(w->scope), name, where_to_act(w->scope));
}
