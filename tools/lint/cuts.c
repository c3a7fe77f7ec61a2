/* Reals that a form would cut to integers with no cast in sight. A real that is known to be whole loses nothing. */
#include "lint.h"

#include <string.h>

static const char remedy[] = "cast it, as in (int)x, or (int)hp_floor(x) to round down";

static bool drops_fractions(CXType type)
{
    return is_integer(type) && type.kind != CXType_Bool;
}

static bool is_whole(double number)
{
    return number > -0x1p63 && number < 0x1p63 ? number == (double)(int64_t)number : number - number == 0;
}

bool is_whole_constant(node *expression)
{
    double number;
    return number_of(expression, &number) && is_whole(number);
}

static bool is_unsigned(CXType type)
{
    return type.kind >= CXType_Bool && type.kind <= CXType_UInt128;
}

/* A whole constant must also fit. */
bool would_be_cut(node *real, value held, CXType type)
{
    if (!drops_fractions(type) || !is_real(type_of(real)))
        return false;
    double number, limit = is_unsigned(type) ? 1 : 0.5;
    if (!number_of(real, &number))
        return !held.whole;
    for (long long byte = 0; byte < clang_Type_getSizeOf(type); byte++)
        limit *= 256;
    return !is_whole(number) || number >= limit || number < (is_unsigned(type) ? 0 : -limit);
}

bool gives_whole(const char *callee, const value *arguments, int count)
{
    const char *family = starts_with(callee, "hpi_") ? callee + strlen("hpi_") : callee;
    const size_t length = family == callee ? strlen(family) : strcspn(family, "_");
    bool all = true;
    for (int i = 0; i < count; i++)
        all &= arguments[i].whole;
    /* The name may end in the f of a function of floats. */
    for (size_t ending = 0; length > ending && ending <= (family[length - 1] == 'f'); ending++) {
        const char *name = format("%.*s", (int)(length - ending), family);
        if (is_one_of(name, "floor ceil trunc round rint nearbyint") ||
            (all && is_one_of(name, "min max nanmin nanmax abs fmin fmax fabs fmod fma copysign")))
            return true;
    }
    return false;
}

void refuse_cut(const walk *w, node *at, const char *form)
{
    if (!is_dead(w))
        refuse_in(w, w->frame, at, "cut", "%s would cut a real to an integer; %s", form, remedy);
}

value operand_for(walk *w, node *operand, CXType type, node *marker)
{
    const value held = value_of(w, operand);
    if (would_be_cut(operand, held, type))
        refuse_cut(w, marker, form_name(marker));
    return held;
}

static void refuse_fold(const walk *w, node *at, const object *part)
{
    if (is_dead(w))
        return;
    if (!part->reduction->text)
        refuse_in(w, responsible_frame(w), at, "cut",
                  "the operator %s cuts a real to an integer, so its result depends on the device; give it the type "
                  "that it folds",
                  part->reduction->operator);
    else
        refuse_in(w, responsible_frame(w), at, part->name,
                  "this folds a real into %s and cuts it to an integer; make the result a double, or cast the value "
                  "first, as in (int)x",
                  part->name);
}

/* A maximum starts at the lowest integer, which is a huge one when it is compared as unsigned. */
static void check_sign(const walk *w, node *conversion, lineage from)
{
    const reduction *r = from.part->reduction;
    const CXType before = type_of(child(conversion, 0)), after = type_of(conversion);
    if (from.relation == ITSELF && r->fold == MAXIMUM && r->starts_negative && is_integer(before) &&
        !is_unsigned(before) && drops_fractions(after) && is_unsigned(after) && !is_dead(w))
        refuse_in(w, responsible_frame(w), conversion, "sign",
                  "%s is signed and starts below zero, and here it becomes unsigned, and huge; cast the other value to "
                  "its type, or make the result unsigned",
                  from.part->name);
}

/* Whether a part of that type has gone through a float, which counts only to 2^24. */
static bool rounds(node *arithmetic, CXType type)
{
    return drops_fractions(type) && type_of(arithmetic).kind == CXType_Float && clang_Type_getSizeOf(type) >= 4;
}

void note_conversion(walk *w, node *conversion, value held)
{
    const bool cuts = would_be_cut(child(conversion, 0), held, type_of(conversion));
    w->cut = cuts ? conversion : w->cut;
    if (held.from.part && (cuts || rounds(child(conversion, 0), type_of(conversion))))
        refuse_fold(w, conversion, held.from.part);
    else if (held.from.part)
        check_sign(w, conversion, held.from);
}

void check_argument_cut(const walk *w, node *call, node *argument)
{
    const char *name = callee_of(call);
    if (w->cut == argument && (starts_with(name, "hp_") || starts_with(name, "hpi_")))
        refuse_cut(w, call, starts_with(name, "hp_") ? name : form_around(call));
}

void check_store_cut(const walk *w, node *assignment, value place, value stored)
{
    node *source = child(assignment, 1);
    const CXType type = type_of(assignment);
    const bool replaces = assignment->kind == CXCursor_BinaryOperator;
    const bool divides = !replaces && is_real(type_of(source)) && same(operator_of(assignment), "/=");
    const bool cuts = replaces ? w->cut == source : would_be_cut(source, stored, type) || divides;
    if (!drops_fractions(type) || !(cuts || (!replaces && rounds(source, type))))
        return;
    for (const target *t = place.targets; t && !(place.vague && place.targets->next); t = t->next) {
        const object *o = t->object;
        const object *part = o->kind == PART ? o : replaces ? NULL : o->content.from.part;
        if (part && sees_running_parts(w->scope))
            refuse_fold(w, assignment, part);
        else if (cuts && o->kind == OUTPUT && starts_with(o->name, "hpi_selected_"))
            refuse_cut(w, assignment, "hp_keep");
        else if (cuts && o->kind == PRIVATE && same(form_around(assignment), "hp_shuffle"))
            refuse_cut(w, assignment, "hp_shuffle");
    }
}
