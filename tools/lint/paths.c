/* What a driver needs to know to rearrange a nest: whether its cells take one path, whether they keep anything in
 * memory, which of the kernel's values count their loops, and whether they can tell where an array lies. */
#include "lint.h"

/* gcc and clang unroll a loop of about this many operations by themselves. hipar-cc can ask for one of this many trips.
 */
enum { SHORT_LOOP_WORK = 48, MOST_UNROLLED_TRIPS = 27 };

enum { MOST_OWNED_BYTES = 128 };

/* The kernel's parameter that an lvalue is, or lies `*bytes` into. A member's name could be a macro too. */
static const char *parameter_around(walk *w, node *lvalue, long long *bytes)
{
    lvalue = as_written(lvalue);
    if (lvalue->kind == CXCursor_MemberRefExpr) {
        const CXCursor field = clang_getCursorReferenced(lvalue->cursor);
        const long long bits = clang_Cursor_getOffsetOfField(field);
        *bytes += bits / 8;
        return bits < 0 || clang_Cursor_isBitField(field) || is_pointer(type_of(child(lvalue, 0)))
                   ? NULL
                   : parameter_around(w, child(lvalue, 0), bytes);
    }
    const object *named = lvalue->kind == CXCursor_DeclRefExpr && !w->frame->caller
                              ? find_object(w, clang_getCursorReferenced(lvalue->cursor))
                              : NULL;
    return named && named->declaration->kind == CXCursor_ParmDecl &&
                   (named->kind == ARGUMENT || starts_with(named->name, "hpi_shape_of_"))
               ? named->name
               : NULL;
}

void note_load(walk *w, node *lvalue, value place)
{
    findings *found = w->found;
    const object_kind kind = place.targets ? place.targets->object->kind : UNKNOWN;
    if (kind == INPUT || kind == ALIASED_INPUT || kind == OUTPUT)
        w->depends &= ~(unsigned)ON_FIRST_INDEX_ITSELF;
    const CXType type = type_of(lvalue);
    const bool may_count =
        w->is_nest && is_integer(type) && (clang_Type_getSizeOf(type) == 4 || clang_Type_getSizeOf(type) == 8);
    long long bytes = 0;
    const char *whole = may_count && (kind == ARGUMENT || lvalue->kind == CXCursor_MemberRefExpr)
                            ? parameter_around(w, lvalue, &bytes)
                            : NULL;
    const bool is_signed = type.kind >= CXType_Char_S;
    const char *text =
        whole ? format("%sint%lld_t, %s, %lld", is_signed ? "" : "u", 8 * clang_Type_getSizeOf(type), whole, bytes)
              : NULL;
    for (int i = 0; text && i < MOST_GIVEN_NUMBERS; i++) {
        found->numbers[i] = found->numbers[i] ? found->numbers[i] : text;
        if (same(found->numbers[i], text)) {
            w->depends |= (unsigned)ON_GIVEN_NUMBER << i;
            return;
        }
    }
}

void note_loop_test(walk *w, value condition)
{
    w->found->counts |= is_dead(w) ? 0 : condition.depends;
}

void note_fixed_loop(walk *w, int64_t trips, double work_of_one)
{
    w->found->has_long_loop |= trips <= MOST_UNROLLED_TRIPS && (double)trips * work_of_one > SHORT_LOOP_WORK * w->trips;
}

static bool holds_array(CXType type);

static enum CXVisitorResult find_array(CXCursor field, CXClientData found)
{
    *(bool *)found |= holds_array(clang_getCanonicalType(clang_getCursorType(field)));
    return CXVisit_Continue;
}

static bool holds_array(CXType type)
{
    bool found = is_array(type) || type.kind == CXType_Vector;
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, find_array, &found);
    return found;
}

void note_variable(walk *w, const object *variable, CXType type)
{
    const bool is_given = variable->declaration && variable->declaration->kind == CXCursor_ParmDecl &&
                          (!w->frame->caller || is_array(type));
    w->found->has_memory |=
        variable->kind == VARIABLE && !is_given && !starts_with(variable->name, "hpi_shape_of_") && holds_array(type);
}

void note_expression(walk *w, node *expression)
{
    bool sees = false, sees_address = false;
    switch (w->is_nest ? expression->kind : CXCursor_NullStmt) {
    case CXCursor_MemberRefExpr:
        sees = is_one_of(name_of(expression), "row_bytes slice_bytes outer_bytes");
        break;
    case CXCursor_CallExpr:
        sees = is_one_of(callee_of(expression), "hpi_fill_pitches hpi_plain_of hpi_bytes_to_origin hpi_bytes_to_block");
        break;
    case CXCursor_CStyleCastExpr:
        sees_address = is_pointer(type_of(last_child(expression))) && is_integer(type_of(expression));
        break;
    case CXCursor_UnaryOperator: /* the bytes of a shape, or of a pointer */
        sees = same(operator_of(expression), "&") && !is_integer(type_of(child(expression, 0))) &&
               !is_real(type_of(child(expression, 0))) && !is_spelled_by_hipar(expression);
        sees_address = sees && is_pointer(type_of(child(expression, 0)));
        break;
    case CXCursor_BinaryOperator: /* a difference or a comparison; or a store that may hold a shape */
        if (is_pointer(type_of(child(expression, 0))))
            sees_address = is_pointer(type_of(child(expression, 1))) && !is_pointer(type_of(expression));
        else
            sees = clang_Type_getSizeOf(type_of(expression)) >= (long long)sizeof(hp_shape);
        break;
    default:
        break;
    }
    w->found->sees_places |= sees || sees_address;
    w->found->sees_addresses |= sees_address;
}

/* Told that cells are apart, gcc may also reorder one cell's own touches where they are interleaved with the next's. */
static bool has_plain_rows(const walk *w, const object *parameter)
{
    const object *argument = parameter->argument;
    bool is_plain = argument->kind == INPUT ||
                    (argument->kind == OUTPUT && pointee_of(parameter->declaration).kind != CXType_Record);
    for (const access_entry *a = w->found->accesses; a && argument->kind == OUTPUT; a = a->next)
        is_plain &= a->box.argument != argument->position ||
                    (a->box.along[0].index == 0 && !(a->box.flags & (HPI_ACCESS_ATOMIC | HPI_ACCESS_PART)));
    return is_plain;
}

/* A larger one would not stay in registers. */
static bool has_own_struct(const findings *found, const object *parameter)
{
    const object *argument = parameter->argument;
    if (argument->kind != OUTPUT || argument->has_shape || starts_with(argument->name, "hpi_") ||
        pointee_of(parameter->declaration).kind != CXType_Record || holds_array(pointee_of(parameter->declaration)) ||
        argument->element_bytes < 8 || argument->element_bytes > MOST_OWNED_BYTES)
        return false;
    int all = 0;
    for (const access_entry *a = found->accesses; a; a = a->next) {
        const hpi_offsets at = a->box.along[0];
        if (a->box.argument == argument->position && (a->box.indices || at.index || at.low || at.high))
            return false;
        all |= a->box.argument == argument->position ? a->box.flags : 0;
    }
    const int wanted = HPI_READS | HPI_WRITES | HPI_ACCESS_ALWAYS;
    return (all & (wanted | HPI_ACCESS_ATOMIC | HPI_ACCESS_NARROW)) == wanted;
}

void find_own_structs(walk *w)
{
    findings *found = w->found;
    if (found->dimensions != 1 || !(found->facts.findings & HPI_FOUND_INNER_LOOP) || found->sees_addresses ||
        found->is_lost)
        return;
    for (size_t i = 0, count = 0; i < w->parameter_count && count < MOST_OWNED; i++)
        if (w->visible[i]->argument && has_own_struct(found, w->visible[i]))
            found->owned[count++] = w->visible[i]->argument->name;
}

int path_findings(const walk *w)
{
    const findings *found = w->found;
    bool is_apart = !found->has_memory && !(found->facts.findings & HPI_FOUND_STORES);
    for (size_t i = 0; i < w->parameter_count; i++)
        is_apart &= !w->visible[i]->argument || has_plain_rows(w, w->visible[i]);
    return !found->dimensions ? 0
                              : (found->forks ? 0 : HPI_FOUND_ONE_PATH) | (is_apart ? HPI_FOUND_APART : 0) |
                                    (found->sees_places ? 0 : HPI_FOUND_MOVABLE);
}

void write_loops_of(FILE *file, const function *kernel, const char *name)
{
    const findings *found = kernel->found;
    if (found->has_long_loop)
        fputs("#define HPI_HAS_LONG_LOOPS\n", file);
    for (int i = 0; i < MOST_OWNED && found->owned[i]; i++)
        fprintf(file, "#define HPI_OWNED_IN_%s_hpi_%s ~, HPI_OWN_ELEMENT\n", name, found->owned[i]);
    if (found->counts < ON_GIVEN_NUMBER || (found->counts & ON_CELL))
        return;
    fprintf(file, "#define HPI_COUNTS_IN_%s ~, (1", name);
    for (int i = 0; i < MOST_GIVEN_NUMBERS; i++)
        if (found->counts & (unsigned)ON_GIVEN_NUMBER << i)
            fprintf(file, " && HPI_COUNTS_TRIPS(%s)", found->numbers[i]);
    fputs(")\n", file);
}
