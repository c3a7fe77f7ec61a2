/* Operands that C and C++ compilers evaluate in different orders, where one surely depends on what the other does. */
#include "lint.h"

void note_touch(walk *w, value place, touch_kind kind)
{
    note_flow(w, place, kind);
    if (!place.targets || place.targets->next || is_dead(w))
        return;
    w->touches = with_room(w->touches, w->touch_count, &w->touch_capacity, sizeof *w->touches);
    w->touches[w->touch_count++] = (touch){place.targets->object, place.identity, kind};
}

void note_change(walk *w, value place, bool discarded)
{
    if (!discarded)
        note_touch(w, place, READ);
    note_touch(w, place, UPDATE);
}

void forget_touches(walk *w, size_t first, size_t first_object)
{
    size_t kept = first;
    for (size_t i = first; i < w->touch_count; i++)
        if (w->touches[i].object->serial < first_object)
            w->touches[kept++] = w->touches[i];
    w->touch_count = kept;
}

static bool overlap(const touch *a, const touch *b)
{
    const bool is_struct = a->object->declaration && type_of(a->object->declaration).kind == CXType_Record;
    return a->identity == b->identity || a->identity == EVERYWHERE || b->identity == EVERYWHERE ||
           (is_struct && (a->identity == 0 || b->identity == 0));
}

/* An object that one operand changes and the other reads. Once the reader has written to it, it may be scratch. */
static const object *disputed(const touch *writer, const touch *writer_end, const touch *reader,
                              const touch *reader_end)
{
    for (const touch *a = writer; a < writer_end; a++) {
        for (const touch *b = reader; b < reader_end && a->kind != READ; b++) {
            if (b->object == a->object && b->kind == WRITE)
                break;
            if (b->object == a->object && b->kind == READ && overlap(a, b))
                return a->object;
        }
    }
    return NULL;
}

void check_order(walk *w, node *expression, size_t first, size_t second)
{
    if (first == second || second == w->touch_count)
        return;
    const touch *left = w->touches + first, *right = w->touches + second, *end = w->touches + w->touch_count;
    const object *o = disputed(left, right, right, end);
    o = o ? o : disputed(right, end, left, right);
    if (!o)
        return;
    const bool may_order = expression->kind == CXCursor_BinaryOperator && !is_lvalue(child(expression, 0));
    if (may_order && (!*operator_of(expression) || is_one_of(operator_of(expression), "&& ||")))
        return;
    refuse(expression, o->name,
           "one part of this expression changes '%s' and another uses it, in an order that differs between compilers; "
           "give each its own statement",
           o->name);
}
