/* Variables that last as long as the program. A constant one is copied into the unit as a table. Any other becomes a
 * hidden argument of each kernel that reaches it, and a parameter of each function on the way. */
#include "gather.h"

#include <string.h>

/* Larger ones go in a buffer, which leaves the block's room to the kernel's own arguments. */
enum { MOST_VALUE_BYTES = 256, MOST_BYTES_IN_ALL = 1024 };

static bool is_constant(CXType type)
{
    return clang_isConstQualifiedType(type) || (is_array(type) && is_constant(clang_getArrayElementType(type)));
}

static bool can_be_named(const entity *e)
{
    return e->source->number == 0 || clang_getCursorLinkage(e->declaration->cursor) == CXLinkage_External;
}

/* The host's copy of such a table has the addresses that the program's other data has. */
static bool holds_program_address(source *s, node *at)
{
    const CXCursor referenced = clang_getCursorReferenced(at->cursor);
    if (at->kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_FunctionDecl)
        return true;
    if (at->kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_VarDecl)
        return !is_constant(clang_getCanonicalType(clang_getCursorType(referenced)));
    for (int i = 0; i < child_count(at); i++)
        if (holds_program_address(s, child(at, i)))
            return true;
    return false;
}

static bool is_table(const entity *e)
{
    node *initialiser = initialiser_of(e->declaration);
    return initialiser && is_constant(type_of(e->declaration)) &&
           !(can_be_named(e) && holds_program_address(e->source, initialiser));
}

static entity *table_for(const entity *variable)
{
    entity *table = entity_for(CONSTANT_TABLE, variable->key);
    if (table->source)
        return table;
    source *s = table->source = variable->source;
    table->name = variable->name;
    table->declaration = variable->declaration;
    table->text = span_of(initialiser_of(variable->declaration));
    const char *type = spelled(s, type_of(variable->declaration), true);
    /* HP_TABLE has the const. */
    const size_t length = strlen(type), cut = length > 6 && same(type + length - 6, " const") ? 6 : 0;
    table->head = format("HP_TABLE HPI_SPELLED(%.*s) %s = ", (int)(length - cut), type, table->name);
    return table;
}

static const char *why_not_copied(const entity *e, const char *name)
{
    if (clang_getCursorTLSKind(e->declaration->cursor) != CXTLS_None ||
        strstr(e->source->text, format("threadprivate(%s)", name)))
        return format("a kernel reads '%s', of which each thread has its own; pass it as HP_VALUE", name);
    if (!can_be_named(e))
        return format("a kernel reads '%s', which is static and not const, so no other object can reach it; drop "
                      "'static', or add 'const'",
                      name);
    if (clang_Type_getSizeOf(type_of(e->declaration)) <= 0)
        return format("a kernel reads '%s', whose size is not known here; give the file that defines it with --with",
                      name);
    return NULL;
}

static void follow_global(entity *e, node *reference, entity *global)
{
    const char *name = name_of(reference), *why = why_not_copied(global, name);
    if (!why && e->kind == CONSTANT_TABLE)
        why = format(
            "this table holds the address of '%s', which a kernel only has a copy of; drop the table's 'static'", name);
    if (why) {
        fail_in(e, reference, why);
        return;
    }
    global->type = global->type ? global->type : spelled(global->source, type_of(global->declaration), true);
    global->bytes = clang_Type_getSizeOf(type_of(global->declaration));
    add_entity(&e->needs, global);
    EDIT(e->source, BOTH_HALVES, span_of_name(e->source, reference), {.text = format("%s->hpi_value", global->name)});
}

void follow_variable(entity *e, node *reference, bool is_changed)
{
    source *s = e->source;
    const CXCursor declaration = clang_getCursorReferenced(reference->cursor);
    const char *name = name_of(reference);
    const bool is_local = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
    if (starts_with(name, "hpi_") || is_spelled_by_hipar(reference) || same(role_of(node_for(declaration)), "local") ||
        (is_local && is_constant(clang_getCanonicalType(clang_getCursorType(declaration)))))
        return;
    if (is_changed || is_local) {
        fail_in(e, reference,
                is_local
                    ? format("'%s' is static, and devices do not share it; drop 'static', or add 'const'", name)
                    : format("the kernel stores to the global '%s', of which it has only a copy; pass a buffer, or "
                             "use a reduction",
                             name));
        return;
    }
    entity *variable = variable_named(s, declaration);
    if (!variable->declaration) {
        variable->name = format("%s_hpig%d", name, variable->number);
        variable->source = s;
        variable->declaration = node_for(declaration);
    }
    if (!is_table(variable))
        follow_global(e, reference, variable);
    else if (use(e, table_for(variable), reference))
        EDIT(s, BOTH_HALVES, span_of_name(s, reference), {.text = variable->name});
}

entity *address_of_function(entity *function)
{
    if (!function->address && can_be_named(function)) {
        entity *address = function->address = entity_for(GLOBAL, format("&%s", function->key));
        address->name = format("%s_hpig%d", name_of(function->declaration), address->number);
        address->source = function->source;
        address->declaration = function->declaration;
        address->type = format("%s *", spelled(function->source, type_of(function->declaration), false));
        address->bytes = sizeof(void *);
    }
    return function->address;
}

void extend_head(entity *kernel)
{
    const char *items = "";
    long long bytes = 0;
    for (size_t i = 0; i < kernel->needs.count; i++) {
        entity *global = kernel->needs.items[i];
        const bool is_small = global->bytes <= MOST_VALUE_BYTES && bytes + global->bytes <= MOST_BYTES_IN_ALL;
        bytes += is_small ? global->bytes : 0;
        global->is_needed = true;
        items = format("%s, HPI_GLOBAL_%s(hpi_global_%d, %s, \"%s\")", items, is_small ? "VALUE" : "BUFFER",
                       global->number, global->name, name_of(global->declaration));
    }
    const source *s = kernel->source;
    const unsigned end = after_brackets(s, next_token(s, kernel->text.begin + (unsigned)strlen("HP_KERNEL")));
    EDIT(kernel->source, BOTH_HALVES, ((span){end - 1, end}), {.text = format("%s)", items)});
}

/* A function that only a failed candidate would have called has none that a kernel needs, and is not written. */
#define EACH_GLOBAL(e) \
    for (entity *const *each = all_entities()->items, *e; \
         each < all_entities()->items + all_entities()->count && (e = *each); each++) \
        if (e->kind == GLOBAL && e->is_needed)

void write_globals(FILE *file, half which)
{
    EACH_GLOBAL(e)
        fprintf(file, "typedef struct { %s hpi_value; } hpi_global_%d;\n",
                which == C_HALF ? e->type : with_safe_names(e->type), e->number);
}

/* What the kernel file does not declare is named by its symbol alone, so that no declarations can clash. */
void write_addresses(FILE *file)
{
    const char *rows = "";
    EACH_GLOBAL(e) {
        const char *name = name_of(e->declaration), *symbol = name;
        if (e->source->number || !is_in_text(e->source, e->declaration->cursor) ||
            clang_getCursorLexicalParent(e->declaration->cursor).kind == CXCursor_FunctionDecl) {
            symbol = format("hpi_symbol_%d", e->number);
            fprintf(file, e->declaration->kind == CXCursor_FunctionDecl ? "extern void %s(void)" : "extern char %s",
                    symbol);
            fprintf(file, " __asm__(\"%s\");\n", name);
        }
        if (e->declaration->kind == CXCursor_FunctionDecl) {
            fprintf(file, "static const hpi_global_%d hpi_address_%d = {(%s)%s};\n", e->number, e->number, e->type,
                    symbol);
            symbol = format("hpi_address_%d", e->number);
        }
        rows = format("%s{\"hpi_global_%d\", &%s}, ", rows, e->number, symbol);
    }
    fprintf(file, "HPI_DEFINE_GLOBALS(%s{0, 0})\n", rows);
}
