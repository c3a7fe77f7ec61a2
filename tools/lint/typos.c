/* Clang's first error says where a mistake is. The forms written around that place are held to their usages, and only
 * if they keep them is Clang's own message given. */
#include "typos.h"

#include "tokens.h"

#include <string.h>

static CXTranslationUnit unit;

typedef struct host_code {
    CXSourceLocation sought;
    bool holds_it;
} host_code;

static unsigned offset_in(CXSourceLocation location, CXFile *file)
{
    unsigned offset;
    clang_getExpansionLocation(location, file, NULL, NULL, &offset);
    return offset;
}

static enum CXChildVisitResult find_host_code(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    host_code *found = data;
    CXFile file, own;
    const CXSourceRange extent = clang_getCursorExtent(cursor);
    const unsigned at = offset_in(found->sought, &file), begin = offset_in(clang_getRangeStart(extent), &own);
    if (cursor.kind != CXCursor_FunctionDecl || !file || !clang_File_isEqual(file, own) || at < begin ||
        at >= offset_in(clang_getRangeEnd(extent), &own))
        return CXChildVisit_Continue;
    const char *name = text_of(clang_getCursorSpelling(cursor));
    found->holds_it = !strstr(name, "hpi") && !*role_of(node_for(cursor));
    return CXChildVisit_Break;
}

/* In a function that has no mark. Once a unit is gathered, no kernel reaches it, so it is the C compiler's affair. */
static bool is_in_host_code(CXTranslationUnit in, CXDiagnostic error)
{
    host_code found = {clang_getDiagnosticLocation(error), false};
    clang_visitChildren(clang_getTranslationUnitCursor(in), find_host_code, &found);
    return found.holds_it && clang_getDiagnosticSeverity(error) < CXDiagnostic_Fatal;
}

static CXDiagnostic first_error(CXTranslationUnit in, bool with_place, bool but_in_host_code)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(in); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(in, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            !(with_place && clang_equalLocations(clang_getDiagnosticLocation(diagnostic), clang_getNullLocation())) &&
            !(but_in_host_code && is_in_host_code(in, diagnostic)))
            return diagnostic;
        clang_disposeDiagnostic(diagnostic);
    }
    return NULL;
}

bool has_mistake(CXTranslationUnit in, bool but_in_host_code)
{
    CXDiagnostic error = first_error(in, false, but_in_host_code);
    clang_disposeDiagnostic(error);
    return error != NULL;
}

static bool is_call(const token *t)
{
    return t->is_name && same(t[1].text, "(");
}

static bool has_token(run r, const char *texts)
{
    const token *t = find_outside(r.first, texts);
    return t < r.end;
}

static bool mentions(run r, const char *text)
{
    while (r.first < r.end && !same(r.first->text, text))
        r.first++;
    return r.first < r.end;
}

static const char *fault_of_item(run item, bool is_first)
{
    const char *name = item.first->text;
    if (macro_kind_of(name) != NO_MACRO && !usage_of(name))
        return NULL;
    if (is_first && is_kernel_item(name))
        return "the kernel's form must come after its name; write HP_RANGE(i), HP_GROUP(g, 256) or HP_SEGMENTS(row, "
               "int)";
    if (!is_first && is_kernel_form(name))
        return format("a kernel has one form; remove this %s", name);
    if (!is_kernel_form(name) && !is_kernel_item(name))
        return format("'%s' is no item of a kernel's head%s", text_in(item),
                      *suggestion_for(name) && is_call(item.first) ? suggestion_for(name)
                      : is_first                                   ? "; write a form, such as HP_RANGE(i)"
                                 : "; write such as HP_VALUE(int, n), HP_IN(float, x) or HP_OUT(float, y)");
    if (!is_call(item.first))
        return format("%s needs its arguments; write %s(%s)", name, name, usage_of(name)->arguments);
    const token *after = find_outside(item.first + 2, ")") + 1;
    return after < item.end ? format("write a comma between %s(...) and '%s'", name, after->text) : NULL;
}

static const char *fault_of_operator(run op, bool has_identity)
{
    const char *name = text_in(op), *meant = operator_meant(name);
    const bool named = op.first + 1 == op.end && op.first->is_name;
    if (named && (has_identity || knows_its_identity(name) || macro_kind_of(name) == OBJECT_MACRO))
        return NULL;
    if (meant)
        return format("'%s' is no operator of hipar's; write %s", name, meant);
    if (starts_with(name, "hp_") && macro_kind_of(name) == NO_MACRO && *suggestion_for(name))
        return format("'%s' is no operator of hipar's%s", name, suggestion_for(name));
    return format("the operator '%s' %s; write such as hp_sum or hp_max, or name an HP_FUNCTION and give its identity "
                  "as the last argument",
                  name, named ? "has no known identity" : "is no name");
}

static const char *fault_of_array(const char *form, const char *text)
{
    const char *remedy = "put the array in a struct, as in typedef struct { double c[6]; } six";
    if (same(form, "HP_REDUCE"))
        remedy = "write HP_REDUCE_ARRAY(op, type, name) with hp_reduce_at(name, index, value), or an HP_REDUCE for "
                 "each element";
    else if (!is_result(form) && !is_one_of(form, "HP_VALUE HP_SELECT"))
        remedy = "give the type of one element and a plain name, or put the array in a struct";
    return format("%s takes no array, and '%s' is one; %s", form, text, remedy);
}

/* What is wrong with an argument of the given kind, or NULL. */
static const char *fault_of_argument(const char *form, char kind, run argument, bool has_optional)
{
    const token *t = argument.first;
    const char *text = text_in(argument), *whole = format("write %s(%s)", form, usage_of(form)->arguments);
    const bool is_name = t->is_name && (t + 1 == argument.end || (is_call(t) && !usage_of(t->text)));
    const bool is_element =
        t->is_name && same(t[1].text, "[") && same(argument.end[-1].text, "]") && !has_token(argument, ". ->");
    if (kind == 'n' && is_element && same(form, "hp_private"))
        return format("'%s' is no name; put the length with the type, as in hp_private(g, double[8], r)", text);
    if (kind == 'n' && is_element && is_kernel_item(form))
        return fault_of_array(form, text);
    if (kind == 'n' && !is_name)
        return format("'%s' stands where %s takes a name; %s", text, form, whole);
    if (kind == 't' && has_token(argument, "[") && !same(form, "hp_private"))
        return fault_of_array(form, text);
    if (kind == 't' && (same(text, "void") || has_token(argument, "& restrict static")))
        return format("%s takes the plain type of one element, such as double, and '%s' is none", form, text);
    if (kind == 'v' && !is_name && !is_element)
        return format(
            "%s takes a variable or an array's element, and '%s' is neither; reduce into a variable of its own", form,
            text);
    if (kind == 't' && has_token(argument, "const") && !has_token(argument, "*") && !same(form, "HP_ARRAY"))
        return format("leave const out of '%s'; HP_IN and HP_VALUE are read-only already", text);
    if (kind == 'o' && same(form, "HP_REDUCE_ARRAY") && !knows_its_identity(text) && !operator_meant(text))
        return format("HP_REDUCE_ARRAY takes a built-in operator, such as hp_sum or hp_max, and '%s' is none", text);
    return kind == 'o' ? fault_of_operator(argument, has_optional) : NULL;
}

/* Whether a kernel's head orders an axis that its HP_RANGE lacks, which is then told. */
static bool explain_order(run head)
{
    run indices = {NULL, NULL};
    for (const token *t = head.first; t < head.end; t++) {
        if (is_call(t) && same(t->text, "HP_RANGE"))
            indices = (run){t + 2, find_outside(t + 2, ")")};
        if (indices.first && is_call(t) && is_one_of(t->text, "HP_UPWARDS HP_DOWNWARDS") && t[2].is_name &&
            macro_kind_of(t[2].text) == NO_MACRO && !has_token(indices, t[2].text)) {
            refuse_at(unit, t[2].location, "%s takes an index of the HP_RANGE, and '%s' is none", t->text, t[2].text);
            return true;
        }
    }
    return false;
}

/* Whether the form that starts at `name` breaks its usage, which is then told. */
static bool explain_form(const token *name)
{
    const usage *u = usage_of(name->text);
    const token *close = find_outside(name + 2, ")");
    if (!*close->text) {
        refuse_at(unit, name->location, "the parenthesis after %s is never closed", name->text);
        return true;
    }
    size_t count = 0;
    for (const token *t = name + 2; t < close; t++)
        if (macro_kind_of(t->text) == LIST_MACRO)
            return false;
    for (const token *t = name + 1; t < close && close > name + 2; t = find_outside(t + 1, ", )"))
        count++;
    const size_t needed = strcspn(u->kinds, "|"),
                 most = strchr(u->kinds, '*') ? SIZE_MAX : strlen(u->kinds) - !!u->kinds[needed];
    for (const token *t = name + 2; t < close; t++) {
        if (same(t->text, "[") && same(find_outside(t, ", ] )")->text, ",")) {
            refuse_at(unit, t->location, "a subscript takes one index; write hp_at(array, x, y)");
            return true;
        }
    }
    if (count < needed || count > most) {
        refuse_at(unit, name->location, "%s has too %s arguments; write %s(%s)", name->text,
                  count < needed ? "few" : "many", name->text, u->arguments);
        return true;
    }
    const char *kind = u->kinds;
    run argument = {NULL, name + 1};
    for (size_t i = 0; i < count; i++, kind += kind[1] != '*') {
        kind += *kind == '|';
        argument = (run){argument.end + 1, find_outside(argument.end + 1, ", )")};
        const char *fault = argument.first == argument.end
                                ? format("%s has an empty argument; write %s(%s)", name->text, name->text, u->arguments)
                            : *kind == 'i' ? fault_of_item(argument, i == 1)
                                           : fault_of_argument(name->text, *kind, argument, count > needed);
        if (fault) {
            refuse_at(unit, argument.first->location, "%s", fault);
            return true;
        }
    }
    return same(name->text, "HP_KERNEL") && explain_order((run){name + 2, close});
}

/* Holds the outermost form around `offset`, and all inside it, to their usages. Else gives the innermost, or NULL. */
static const token *explain_forms(run all, unsigned offset)
{
    const token *innermost = NULL, *end = all.first;
    for (const token *t = all.first; t < all.end && (t < end || t->offset <= offset); t++) {
        if (!is_call(t) || !usage_of(t->text) || (t > all.first && same(t[-1].text, "define")))
            continue;
        const token *close = find_outside(t + 2, ")");
        if (t->offset <= offset && offset <= close->offset) {
            end = innermost ? end : close;
            innermost = t;
        }
        if (t < end && explain_form(t))
            return NULL;
    }
    return innermost;
}

static enum CXChildVisitResult find_parameter(CXCursor cursor, CXCursor parent, CXClientData name)
{
    (void)parent;
    if (cursor.kind == CXCursor_ParmDecl && same(text_of(clang_getCursorSpelling(cursor)), name))
        return CXChildVisit_Break;
    return cursor.kind == CXCursor_FunctionDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static bool is_a_parameter(const char *prefix, const char *name)
{
    return clang_visitChildren(clang_getTranslationUnitCursor(unit), find_parameter,
                               (void *)format("%s%s", prefix, name));
}

/* A form that is out of place shows as a hidden name that is not declared. */
static const char *undeclared_message(const char *name)
{
    const char *const plain = starts_with(name, "hpi_part_") ? name + strlen("hpi_part_") : name;
    if (is_a_parameter("hpi_tallied_", plain))
        return format("'%s' is an HP_REDUCE_ARRAY; fold into it with hp_reduce_at(%s, index, value)", plain, plain);
    if (is_a_parameter("hpi_selected_", plain))
        return format("'%s' is an HP_SELECT; write hp_keep(%s) = value", plain, plain);
    if (same(name, plain) && is_a_parameter("hpi_part_", name))
        return format("'%s' is a result; fold into hp_part(%s)", name, name);
    if (starts_with(name, "hpi_part_")) {
        name += strlen("hpi_part_");
        return format("no reduction of '%s' surrounds hp_part(%s); put hp_reduce(g, op, %s) before the phase, or pass "
                      "a helper &hp_part(%s)",
                      name, name, name, name);
    }
    if (starts_with(name, "hpi_shape_of_")) {
        name += strlen("hpi_shape_of_");
        return format("'%s' has no shape; declare it with hp_local_tile, HP_IN_ARRAY or their like, or write "
                      "hp_packed(%s, nx, ny)",
                      name, name);
    }
    if (starts_with(name, "hpi_tallied_") || starts_with(name, "hpi_selected_"))
        return format(
            "'%s' is no %s of this kernel; a function takes the first as an HP_REDUCED_ARRAY, and cannot select",
            strchr(name + strlen("hpi_"), '_') + 1,
            starts_with(name, "hpi_tallied_") ? "HP_REDUCE_ARRAY" : "HP_SELECT");
    if (starts_with(name, "hpi_cell_of_"))
        return format("hp_cell(%s) stands outside any hp_for_matrix over that matrix", name + strlen("hpi_cell_of_"));
    if (same(name, "hpi_entry"))
        return "hp_each_entry stands outside the body of an HP_SEGMENTS kernel; move it there";
    if ((starts_with(name, "hp_") || starts_with(name, "HP_")) && macro_kind_of(name) == NO_MACRO)
        return format("'%s' is no name of the kernel language%s", name,
                      macro_kind_of("HP_KERNEL") == NO_MACRO ? " until <hipar/kernel.h> is included"
                                                             : suggestion_for(name));
    return usage_of(name) ? format("%s needs its arguments; write %s(%s)", name, name, usage_of(name)->arguments)
                          : NULL;
}

/* Clang's message in the user's terms, or NULL if it needs the form's usage beside it. */
static const char *plain_message(const char *message)
{
    const char *quoted = strchr(message, '\'');
    if (starts_with(message, "static_assert failed") || starts_with(message, "static assertion failed")) {
        const char *after = strstr(message, "' \""), *own = strstr(message, "': ");
        const char *text = after ? after + 3 : own ? own + 3 : strpbrk(message, "\":");
        text = text ? text + strspn(text, "\": ") : message;
        return format("%.*s", (int)strcspn(text, "\""), text);
    }
    if (quoted && (strstr(message, "undeclared") || starts_with(message, "implicit declaration") ||
                   starts_with(message, "unknown type name")))
        return undeclared_message(format("%.*s", (int)strcspn(quoted + 1, "'"), quoted + 1));
    if ((strstr(message, "hp_half'") || strstr(message, "hp_bfloat16'")) && !strstr(message, "no member"))
        return format("%s; a sixteen-bit real is only stored, so read it with hp_float_of(x), and store %s_of(value)",
                      message, strstr(message, "hp_half'") ? "hp_half" : "hp_bfloat16");
    if (starts_with(message, "conflicting types for 'hpi_head_of_"))
        return "this kernel's arguments differ from those in its HP_DECLARE_KERNEL";
    if (starts_with(message, "redefinition of 'hpi_") || starts_with(message, "redeclaration of 'hpi_"))
        return "this name is taken already, by another kernel, argument or array; choose another";
    if (starts_with(message, "no member named 'hpi_slot'") ||
        starts_with(message, "no member named 'hpi_for_hp_mine_at'"))
        return "this form does not fit the variable; an hp_private takes hp_mine(name), and an hp_private_array takes "
               "only hp_mine_at(name, k)";
    if (starts_with(message, "called object type") && strstr(message, "*'"))
        return "this calls an array or a pointer as a function; write hp_at(array, x, y), or pointer[i]";
    if (starts_with(message, "subscripted value is not"))
        return format("%s; write hp_at(array, x, y) for several indices, and hp_mine(name) for a private variable",
                      message);
    if (starts_with(message, "'continue' statement not in loop"))
        return "'continue' stands in no loop or phase; write 'return' to end an element of an HP_RANGE";
    if (strstr(message, "read-only variable is not assignable"))
        return "this stores to something read-only; if it is an HP_IN argument, declare it HP_INOUT";
    if (strstr(message, "is uninitialized when used"))
        return format("%s; give it a value first", message);
    return NULL;
}

/* "'typeof (...)' (aka 'float *')" becomes "'float *'". */
static const char *with_plain_types(const char *message)
{
    static const char aka[] = "' (aka '";
    const char *start = strstr(message, "'typeof"), *middle = start ? strstr(start, aka) : NULL;
    const char *end = middle ? strstr(middle + strlen(aka), "')") : NULL;
    if (!end)
        return message;
    middle += strlen(aka);
    return format("%.*s'%.*s'%s", (int)(start - message), message, (int)(end - middle), middle,
                  with_plain_types(end + 2));
}

/* What Clang's message means in that form, or NULL. */
static const char *message_in_form(const token *form, const char *message)
{
    const char *quoted = strchr(message, '\'');
    if (quoted && (starts_with(message, "duplicate member") || starts_with(message, "redefinition of")))
        return format("%.*s' is taken already; choose another name", (int)strcspn(quoted + 1, "'") + 1, quoted);
    if (!is_result(form->text) && !same(form->text, "hp_reduce"))
        return NULL;
    if (strstr(message, "]') where arithmetic") || (starts_with(message, "invalid operands") && strstr(message, "*'")))
        return format("%s folds no array; reduce each element, or write HP_REDUCE_ARRAY(op, type, name)", form->text);
    if (strstr(message, "where arithmetic") || starts_with(message, "controlling expression") ||
        starts_with(message, "member reference base") || starts_with(message, "invalid operands"))
        return "the operator does not fold this type; hp_sum, hp_min and hp_max take numbers, hp_cadd complex numbers "
               "and hp_argmax an hp_indexed_double or its like, and a struct needs a function and its identity";
    return NULL;
}

void explain_mistake(CXTranslationUnit in, bool but_in_host_code)
{
    unit = in;
    /* Clang has no place for an error that lies just after a token of a macro. */
    CXDiagnostic error = first_error(unit, true, but_in_host_code);
    error = error ? error : first_error(unit, false, but_in_host_code);
    if (!error)
        return;
    const CXSourceLocation location = clang_getDiagnosticLocation(error);
    const char *message = with_plain_types(text_of(clang_getDiagnosticSpelling(error)));
    clang_disposeDiagnostic(error);
    collect_macros(unit);

    CXFile file;
    unsigned offset;
    find_in_file(unit, location, &file, &offset);
    const run all = tokens_of(unit, file);
    if (macro_kind_of("HP_KERNEL") == NO_MACRO && !strstr(message, "file not found") && has_token(all, "HP_KERNEL")) {
        refuse_at(unit, location, "HP_KERNEL is not defined; write #include <hipar/kernel.h> before it");
        return;
    }
    const token *form = explain_forms(all, offset);
    if (anything_refused())
        return;
    const char *plain = plain_message(message);
    plain = plain || !form ? plain : message_in_form(form, message);
    if (plain || !form)
        refuse_at(unit, location, "%s%s", plain ? plain : message,
                  starts_with(message, "too few arguments to function") && mentions(all, "HP_ARRAY")
                      ? "; the argument for an HP_ARRAY is hp_pass(array)"
                      : "");
    else
        refuse_at(unit, location, "%s; write %s(%s)",
                  strstr(message, "hpi_") || strstr(message, "HPI_") ? "these arguments do not fit" : message,
                  form->text, usage_of(form->text)->arguments);
}
