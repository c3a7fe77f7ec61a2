/* C++ takes designators only in order, and not nested or for arrays. So a list that has any is written out again with
 * none, by C's rules for which part each value goes to. */
#include "gather.h"

#include <string.h>

enum { MOST_PARTS = 1 << 20, MOST_NESTING = 32 };

/** An object that is being initialised. It has a value or parts, or else is zeros. */
typedef struct part {
    CXType type;
    node *value;
    long long count;
    CXCursor *fields;
    struct part **inner;
} part;

typedef struct position {
    int depth;
    part *parts[MOST_NESTING];
    long long indices[MOST_NESTING];
} position;

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    part *record = data;
    if (!clang_Cursor_isBitField(field) || *text_of(clang_getCursorSpelling(field))) {
        if (record->fields)
            record->fields[record->count] = field;
        record->count++;
    }
    return CXVisit_Continue;
}

static part *new_part(CXType type)
{
    part *made = allocate(sizeof *made);
    made->type = type = clang_getCanonicalType(type);
    if (type.kind == CXType_Record) {
        clang_Type_visitFields(type, add_field, made);
        made->fields = allocate((size_t)made->count * sizeof(CXCursor));
        made->count = 0;
        clang_Type_visitFields(type, add_field, made);
    } else if (type.kind == CXType_ConstantArray && clang_getArraySize(type) <= MOST_PARTS) {
        made->count = clang_getArraySize(type);
    }
    made->inner = allocate((size_t)made->count * sizeof(part *));
    return made;
}

static bool is_union(const part *p)
{
    return clang_getTypeDeclaration(p->type).kind == CXCursor_UnionDecl;
}

static part *current(const position *at)
{
    part *around = at->parts[at->depth];
    const long long index = at->indices[at->depth];
    if (index < 0 || index >= around->count || around->value)
        return NULL;
    for (long long i = 0; i < around->count && is_union(around); i++)
        around->inner[i] = i == index ? around->inner[i] : NULL;
    if (!around->inner[index])
        around->inner[index] = new_part(around->fields ? clang_getCursorType(around->fields[index])
                                                       : clang_getArrayElementType(around->type));
    return around->inner[index];
}

static bool descend(position *at)
{
    part *inner = current(at);
    if (!inner || at->depth + 1 == MOST_NESTING)
        return false;
    at->parts[++at->depth] = inner;
    at->indices[at->depth] = 0;
    return true;
}

static void advance(position *at)
{
    while ((++at->indices[at->depth] >= at->parts[at->depth]->count || is_union(at->parts[at->depth])) && at->depth)
        at->depth--;
}

static bool is_designated(node *element)
{
    return element->kind == CXCursor_UnexposedExpr && type_of(element).kind == CXType_Void;
}

static bool designate(position *at, node *element)
{
    at->depth = 0;
    for (int i = 0; i < child_count(element) - 1; i++) {
        node *designator = child(element, i);
        if (i && !descend(at))
            return false;
        const part *around = at->parts[at->depth];
        int64_t index = -1;
        for (long long f = 0; f < around->count && around->fields; f++)
            index = clang_equalCursors(around->fields[f], clang_getCursorReferenced(designator->cursor)) ? f : index;
        if (!around->fields && !constant_of(designator, &index))
            return false;
        at->indices[at->depth] = index;
    }
    return true;
}

static bool fills(node *value, const part *p)
{
    const node *written = as_written(value);
    return !p->count || written->kind == CXCursor_InitListExpr ||
           (p->fields
                ? same(described_type(type_of(value)), described_type(p->type)) ||
                      clang_equalCursors(clang_getTypeDeclaration(type_of(value)), clang_getTypeDeclaration(p->type))
                : written->kind == CXCursor_StringLiteral && is_integer(clang_getArrayElementType(p->type)));
}

static bool place(position *at, node *element)
{
    if (is_designated(element) && !designate(at, element))
        return false;
    node *value = is_designated(element) ? last_child(element) : element;
    while (current(at) && !fills(value, current(at)))
        if (!descend(at))
            return false;
    part *filled = current(at);
    if (filled)
        filled->value = value;
    advance(at);
    return filled != NULL;
}

typedef struct pieces {
    piece *items;
    size_t count, capacity;
} pieces;

static void add_piece(pieces *all, piece one)
{
    all->items = with_room(all->items, all->count, &all->capacity, sizeof *all->items);
    all->items[all->count++] = one;
}

static void write_part(pieces *all, const part *p)
{
    if (p && p->value) {
        add_piece(all, (piece){.from = span_of(p->value)});
        return;
    }
    long long end = p ? p->count : 0;
    while (end && !p->inner[end - 1])
        end--;
    const bool names_member = end > 1 && is_union(p);
    add_piece(
        all,
        (piece){.text = names_member ? format("{.%s = ", text_of(clang_getCursorSpelling(p->fields[end - 1]))) : "{"});
    for (long long i = names_member ? end - 1 : 0; i < end; i++) {
        write_part(all, p->inner[i]);
        add_piece(all, (piece){.text = i + 1 < end ? ", " : ""});
    }
    add_piece(all, (piece){.text = "}"});
}

void follow_initialiser(entity *e, node *list)
{
    source *s = e->source;
    bool has_designator = false, is_understood = true;
    for (int i = 0; i < child_count(list); i++)
        has_designator |= is_designated(child(list, i));
    if (!has_designator || is_spelled_by_hipar(list))
        return;
    position at = {0, {new_part(type_of(list))}, {0}};
    for (int i = 0; i < child_count(list) && is_understood; i++) {
        node *element = child(list, i);
        const span designators = {span_of(element).begin, span_of(last_child(element)).begin};
        is_understood = !(is_designated(element) && strstr(text_at(s, designators), "...")) && place(&at, element);
    }
    if (!is_understood) {
        fail_in(e, list,
                "this initialiser sets a range of elements, or a part of what it has set whole; list each part");
        return;
    }
    pieces all = {0};
    write_part(&all, at.parts[0]);
    add_piece(&all, (piece){0});
    add_edit(s, IMAGE_HALF, span_of(list), all.items);
}
