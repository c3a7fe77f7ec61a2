/* Turns the statement after #pragma omp atomic into one of hipar's atomics, in both halves. */
#include "gather.h"

#include <string.h>

/** `place operation= operand`, or with no operation a store. An operand of NULL is one. */
typedef struct update {
    node *place, *operand;
    const char *operation;
    node *captured;
    bool captures_old;
} update;

/* The pragma that stands just before a statement, as a span with no line break; or an empty one. */
static span pragma_before(const source *s, unsigned statement)
{
    for (unsigned end = statement; end;) {
        unsigned begin = end;
        while (begin && s->text[begin - 1] != '\n')
            begin--;
        const char *line = s->text + begin;
        if (starts_with(line, "#pragma omp atomic"))
            return (span){begin, begin + (unsigned)strcspn(line, "\n")};
        if (!begin || (begin + strspn(line, " \t") < end && !starts_with(line, "#line ")))
            break;
        end = begin - 1;
    }
    return (span){0};
}

static bool are_alike(const source *s, node *a, node *b)
{
    return same(text_at(s, span_of(as_written(a))), text_at(s, span_of(as_written(b))));
}

static bool read_update(const source *s, node *statement, update *u)
{
    statement = as_written(statement);
    if (!changed_by(statement))
        return false;
    u->place = child(statement, 0);
    if (statement->kind == CXCursor_UnaryOperator) {
        const unsigned symbol = is_postfix(statement) ? span_of(statement).end - 1 : span_of(statement).begin;
        u->operation = s->text[symbol] == '+' ? "+" : "-";
        u->captures_old = is_postfix(statement);
        return true;
    }
    u->operand = child(statement, 1);
    node *right = as_written(u->operand);
    if (statement->kind == CXCursor_CompoundAssignOperator) {
        u->operation = format("%.*s", (int)strlen(operator_of(statement)) - 1, operator_of(statement));
    } else if (right->kind == CXCursor_BinaryOperator && are_alike(s, u->place, child(right, 0))) {
        u->operation = operator_of(right), u->operand = child(right, 1);
    } else if (right->kind == CXCursor_BinaryOperator && are_alike(s, u->place, child(right, 1))) {
        u->operation = same(operator_of(right), "-") ? "" : operator_of(right), u->operand = child(right, 0);
    }
    return true;
}

static bool read_capture(const source *s, node *statement, update *u)
{
    if (statement->kind != CXCursor_CompoundStmt) {
        u->captured = child(statement, 0);
        return statement->kind == CXCursor_BinaryOperator && read_update(s, child(statement, 1), u);
    }
    for (int copy = 0; copy < 2 && child_count(statement) == 2; copy++) {
        node *copying = child(statement, copy);
        *u = (update){0};
        if (copying->kind == CXCursor_BinaryOperator && read_update(s, child(statement, !copy), u) &&
            are_alike(s, child(copying, 1), u->place)) {
            u->captured = child(copying, 0), u->captures_old = copy == 0;
            return true;
        }
    }
    return false;
}

static const char *form_of(const update *u)
{
    static const char *const forms[][2] = {{"+", "add"}, {"-", "add"}, {"&", "and"}, {"|", "or"}, {"^", "xor"}};
    if (!u->operation)
        return "exchange";
    const bool cuts = u->operand && is_real(type_of(as_written(u->operand))) && !is_real(type_of(u->place));
    for (size_t i = 0; i < sizeof forms / sizeof *forms && !cuts; i++)
        if (same(u->operation, forms[i][0]))
            return forms[i][1];
    return NULL;
}

static void write_update(source *s, node *statement, const update *u, const char *order)
{
    const char *type = spelled(s, type_of(u->place), false);
    const bool is_block = statement->kind == CXCursor_CompoundStmt, subtracts = u->operation && same(u->operation, "-");
    const char *after = !u->captured || u->captures_old ? ""
                        : u->operation                  ? format(" %s hpi_operand", u->operation)
                                                        : ", hpi_operand";
    EDIT(s, BOTH_HALVES, span_of(statement),
         {.text = format("%s{ const %s hpi_operand = (%s)(", is_block ? "" : "do ", type, type)},
         u->operand ? (piece){.from = span_of(u->operand)} : (piece){.text = "1"}, {.text = "); "},
         u->captured ? (piece){.from = span_of(u->captured)} : (piece){.text = ""},
         {.text = format("%s(hp_atomic_%s(&(", u->captured ? " = " : "(void)", form_of(u))},
         {.from = span_of(u->place)},
         {.text = format("), %shpi_operand, %s)%s); }%s", subtracts ? "-" : "", order, after,
                         is_block ? "" : " while (0)")});
}

void follow_atomic(entity *e, node *statement, node *parent)
{
    source *s = e->source;
    if (!clang_isStatement(parent->kind) || !is_in_text(s, statement->cursor))
        return;
    const span pragma = pragma_before(s, span_of(statement).begin);
    if (!pragma.end)
        return;
    const char *words = text_at(s, pragma);
    const char *order =
        strstr(words, "seq_cst") || strstr(words, "acq") || strstr(words, "release") ? "HP_SEQ_CST" : "HP_RELAXED";
    update u = {0};
    const bool is_read = strstr(words, "capture") ? read_capture(s, statement, &u) : read_update(s, statement, &u);
    const long long bytes =
        is_read ? clang_Type_getSizeOf(type_of(strstr(words, "read") ? as_written(u.operand) : u.place)) : 0;
    if (!is_read || strstr(words, "compare") || !form_of(&u) || (bytes != 4 && bytes != 8)) {
        fail_in(e, statement,
                "a kernel's #pragma omp atomic reads, writes, adds, subtracts, or sets bits, in 32 or 64 bits; write "
                "this one with hp_atomic_compare_exchange");
        return;
    }
    EDIT(s, BOTH_HALVES, pragma, {.text = ""});
    if (strstr(words, "read"))
        EDIT(s, BOTH_HALVES, span_of(statement), {.from = span_of(u.place)}, {.text = " = hp_atomic_load(&("},
             {.from = span_of(u.operand)}, {.text = format("), %s)", order)});
    else
        write_update(s, statement, &u, order);
}
