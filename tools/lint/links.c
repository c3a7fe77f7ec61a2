/* Finds the pointers that a kernel may follow in its arguments' data, as the rows that facts.h describes.
 *
 * A link is the memory that an argument leads to, or that one field of a link leads to. A field that is met again on
 * its own path, as a list's `next` is, leads back to the link that it made before, so there are finitely many. */
#include "lint.h"

#include <string.h>

enum { MOST_TYPES = 8, MOST_ROWS = 2048 };

typedef struct edge {
    struct edge *next;
    CXCursor field; /* a null cursor for a pointer that is reached as an element */
    CXType type;
    struct link *to;
    node *at;
    bool is_from_start; /* every read of it was in the very struct that the link points to */
} edge;

typedef struct link {
    struct link *next, *parent;
    const edge *made_by;
    edge *edges;
    object *memory;
    const char *path;
    int number, flags;
    bool is_stored;           /* a pointer to it may come back through any field */
    CXType types[MOST_TYPES]; /* that its elements are declared as, or are cast to */
    int type_count;
    access_entry certain;
} link;

static link *new_link(walk *w, object *memory, object *contents, CXType type, const char *path)
{
    link *made = allocate(sizeof *made);
    *made = (link){w->found->links, .memory = memory, .path = path, .types = {type}, .type_count = 1};
    return w->found->links = memory->link = contents->contents_of = made;
}

void open_link(walk *w, object *memory, object *contents, CXType type, int position)
{
    const char *suffix = strstr(memory->name, "_hpig");
    const char *name = suffix ? format("%.*s", (int)(suffix - memory->name), memory->name) : memory->name;
    new_link(w, memory, contents, type, name)->number = position;
}

static bool are_alike(CXType a, CXType b)
{
    if (a.kind == CXType_Pointer && b.kind == CXType_Pointer)
        return are_alike(clang_getPointeeType(a), clang_getPointeeType(b));
    return a.kind == b.kind && clang_equalCursors(clang_getTypeDeclaration(a), clang_getTypeDeclaration(b));
}

typedef struct search {
    CXType type; /* with no data, any pointer to data */
    CXCursor field;
    long long found;
} search;

static long long count_in(CXType type, search *wanted);

static enum CXVisitorResult count_in_field(CXCursor field, CXClientData data)
{
    search *all = data, one = *all;
    all->found +=
        clang_equalCursors(field, all->field) + count_in(clang_getCanonicalType(clang_getCursorType(field)), &one);
    return CXVisit_Continue;
}

/* How often a type or a field occurs in another type. An array counts as two. */
static long long count_in(CXType type, search *wanted)
{
    if (wanted->type.data[0]
            ? are_alike(type, wanted->type)
            : type.kind == wanted->type.kind && clang_getPointeeType(type).kind != CXType_FunctionProto)
        return 1;
    if (is_array(type))
        return 2 * count_in(clang_getArrayElementType(type), wanted);
    wanted->found = 0;
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, count_in_field, wanted);
    return wanted->found;
}

static bool holds_type(CXType whole, CXType part)
{
    return count_in(whole, &(search){part, clang_getNullCursor(), 0}) > 0;
}

static bool holds_pointer(CXType type)
{
    return holds_type(type, (CXType){CXType_Pointer, {0}});
}

static bool is_edge(const edge *e, CXCursor field, CXType type)
{
    return e && clang_equalCursors(e->field, field) && (!clang_Cursor_isNull(field) || are_alike(e->type, type));
}

/* The field that a pointer is, or is an element of. */
static CXCursor field_of(node *lvalue)
{
    lvalue = as_written(lvalue);
    if (lvalue->kind == CXCursor_ArraySubscriptExpr && is_array(type_of(as_written(child(lvalue, 0)))))
        return field_of(child(lvalue, 0));
    return lvalue->kind == CXCursor_MemberRefExpr ? clang_getCursorReferenced(lvalue->cursor) : clang_getNullCursor();
}

static const char *path_through(const link *from, CXCursor field)
{
    const char *name = text_of(clang_getCursorSpelling(field));
    if (clang_Cursor_isNull(field))
        return from->memory->kind == ARGUMENT ? from->path : format("%s[]", from->path);
    if (same(name, "hpi_value"))
        return from->path;
    return format(from->memory->kind == ARGUMENT || is_global(from->memory->name) ? "%s.%s" : "%s->%s", from->path,
                  name);
}

static edge *edge_for(walk *w, link *from, node *lvalue)
{
    const CXCursor field = field_of(lvalue);
    const CXType type = type_of(lvalue);
    edge *e = from->edges;
    while (e && !is_edge(e, field, type))
        e = e->next;
    if (e)
        return e;
    e = allocate(sizeof *e);
    *e = (edge){from->edges, field, type, from, lvalue, true};
    from->edges = e;
    while (e->to && !is_edge(e->to->made_by, field, type))
        e->to = e->to->parent;
    if (e->to) {
        e->is_from_start = false;
        return e;
    }
    const char *path = path_through(from, field);
    object *memory = new_object(w, INDIRECT, path), *contents = new_object(w, INDIRECT, path);
    memory->serial = contents->serial = 0; /* it is older than any call that the walk is in */
    memory->content = contents->content = address_of(contents);
    memory->content.identity = unknown_value(w).identity;
    e->to = new_link(w, memory, contents, clang_getPointeeType(type), path);
    e->to->parent = from, e->to->made_by = e, e->to->number = -1;
    return e;
}

value follow_link(walk *w, node *lvalue, value place, value pointer)
{
    const CXType type = type_of(lvalue);
    bool has_contents = false;
    for (const target *t = pointer.targets; t; t = t->next)
        has_contents |= t->object->contents_of != NULL;
    if (type.kind != CXType_Pointer || !has_contents)
        return pointer;
    value followed = {0};
    for (const target *t = pointer.targets; t; t = t->next) {
        link *from = t->object->contents_of;
        const bool is_code = clang_getPointeeType(type).kind == CXType_FunctionProto;
        edge *e = from && !is_code ? edge_for(w, from, lvalue) : NULL;
        if (e)
            e->is_from_start &=
                from->memory->kind == ARGUMENT ||
                (place.is_start && place.targets && !place.targets->next && place.targets->object == from->memory);
        followed.targets = joined(w, followed, address_of(e ? e->to->memory : t->object)).targets;
    }
    pointer.targets = followed.targets;
    pointer.is_start = true;
    return pointer;
}

void note_link_cast(value pointer, CXType type)
{
    const CXType element = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    for (const target *t = pointer.targets; t && type.kind == CXType_Pointer; t = t->next) {
        link *l = t->object->link;
        bool is_new = l && l->parent && (element.kind == CXType_Record || element.kind == CXType_Pointer);
        for (int i = 0; is_new && i < l->type_count; i++)
            is_new = !holds_type(l->types[i], element);
        if (is_new && l->type_count < MOST_TYPES)
            l->types[l->type_count++] = element;
    }
}

void note_link_access(walk *w, value place, CXType type, int flags)
{
    for (const target *t = place.targets; t && !is_dead(w); t = t->next) {
        link *l = t->object->link;
        if (!l)
            continue;
        l->flags |= flags & (HPI_READS | HPI_WRITES);
        if ((flags & HPI_WRITES) && (type.kind == CXType_Invalid || holds_pointer(type)))
            l->flags |= HPI_LINK_STORED;
        if (!place.targets->next && l->parent)
            add_to_trail(w, &l->certain);
    }
}

void note_link_escape(const object *memory)
{
    link *l = memory->link;
    if (l)
        l->flags |= HPI_READS | (clang_isConstQualifiedType(l->types[0]) ? 0 : HPI_WRITES);
}

void note_link_stored(const object *memory)
{
    memory->link->is_stored = true;
}

/* ---- Rows ---- */

typedef struct listing {
    const function *kernel;
    link *from;
    const char *rows, *paths;
    int count, next_number;
    long long element_bytes;
} listing;

/** Where a type lies in an element: `count` times, each `stride` bytes after the last. */
typedef struct slot {
    listing *all;
    long long offset, count, stride;
    CXCursor field;
    bool in_union;
} slot;

static void add_row(listing *all, const slot *at, const link *to, int flags)
{
    all->rows = format("%s, %d, %d, %d, %lld, %lld, %lld, %lld", all->rows, all->from->number, to ? to->number : -1,
                       flags, all->element_bytes, at->offset, at->count, at->stride);
    all->paths = format("%s \"\\0\" \"%s\"", all->paths, to ? to->path : "");
    all->count++;
}

static int flags_of(const listing *all, link *to)
{
    if (all->kernel->found->is_lost)
        note_link_escape(to->memory);
    int flags = to->flags;
    for (const link *l = all->kernel->found->links; l && to->is_stored; l = l->next)
        if (l->parent && (are_alike(l->types[0], to->types[0]) || l->types[0].kind == CXType_Void ||
                          to->types[0].kind == CXType_Void))
            flags |= l->flags;
    return flags & (HPI_READS | HPI_WRITES);
}

static void list_pointer(const slot *at, CXType type)
{
    listing *all = at->all;
    const int stored = all->from->flags & HPI_LINK_STORED;
    bool is_listed = false;
    for (const edge *e = all->from->edges; e; e = e->next) {
        if (clang_Cursor_isNull(e->field) ? !are_alike(e->type, type) : !clang_equalCursors(e->field, at->field))
            continue;
        if (at->in_union && flags_of(all, e->to))
            refuse(
                e->at, "union",
                "the kernel follows '%s', which lies in a union, so hipar cannot tell when it is a pointer; give it a "
                "field of its own",
                e->to->path);
        if (at->in_union)
            continue;
        if (e->to->number < 0)
            e->to->number = all->next_number++;
        const bool always = e->is_from_start && e->to->made_by == e && (e->to->certain.box.flags & HPI_ACCESS_ALWAYS) &&
                            at->count == 1 &&
                            !clang_Cursor_isNull(e->field) == (all->from->types[0].kind == CXType_Record) &&
                            all->from->type_count == 1 &&
                            count_in(all->from->types[0], &(search){{CXType_Unexposed, {0}}, e->field, 0}) <= 1;
        add_row(all, at, e->to, flags_of(all, e->to) | stored | (always ? HPI_LINK_ALWAYS : 0));
        is_listed = true;
    }
    if (!is_listed && stored && !at->in_union)
        add_row(all, at, NULL, stored);
}

static void list_type(slot at, CXType type);

static enum CXVisitorResult list_field(CXCursor field, CXClientData data)
{
    slot at = *(const slot *)data;
    at.offset += clang_Cursor_getOffsetOfField(field) / 8;
    at.field = field;
    list_type(at, clang_getCanonicalType(clang_getCursorType(field)));
    return CXVisit_Continue;
}

static void list_type(slot at, CXType type)
{
    if (at.all->count > MOST_ROWS || !holds_pointer(type))
        return;
    if (type.kind == CXType_Pointer) {
        list_pointer(&at, type);
    } else if (type.kind == CXType_Record) {
        at.in_union |= clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
        clang_Type_visitFields(type, list_field, &at);
    } else if (type.kind == CXType_ConstantArray) {
        const CXType element = clang_getArrayElementType(type);
        const long long length = clang_getArraySize(type), bytes = clang_Type_getSizeOf(element);
        if (at.count == 1 || at.stride == length * bytes) {
            at.count *= length, at.stride = bytes;
            list_type(at, element);
            return;
        }
        for (long long i = 0; i < length; i++, at.offset += bytes)
            list_type(at, element);
    }
}

static void list_link(listing *all, link *from)
{
    all->from = from;
    const int before = all->count;
    bool has_pointers = false;
    for (int i = 0; i < from->type_count; i++) {
        all->element_bytes = clang_Type_getSizeOf(from->types[i]);
        has_pointers |= holds_pointer(from->types[i]);
        if (all->element_bytes > 0)
            list_type((slot){all, 0, 1, 0, clang_getNullCursor(), false}, from->types[i]);
    }
    /* The kernel neither follows its pointers nor changes them, so they may stay as they are. */
    if (has_pointers && all->count == before && !from->parent && from->memory->kind != ARGUMENT &&
        !is_global(from->memory->name))
        add_row(all, &(slot){0}, NULL, 0);
    for (const edge *e = from->edges; e; e = e->next)
        if (e->to->made_by == e && e->to->number >= 0)
            list_link(all, e->to);
}

const char *rows_of_links(const function *kernel, int *count, const char **paths)
{
    listing all = {kernel, .rows = "", .paths = "", .next_number = HPI_MAX_PARAMETERS};
    for (link *l = kernel->found->links; l; l = l->next)
        if (!l->parent)
            list_link(&all, l);
    if (all.count > MOST_ROWS)
        refuse(kernel->definition, "links",
               "this kernel's data has more than the %d kinds of pointer that hipar follows", MOST_ROWS);
    *count = all.count;
    *paths = all.paths;
    return all.rows;
}
