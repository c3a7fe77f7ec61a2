/* Commas that C takes as its comma operator, which throws the left side away: u[x, y], (x, y) and 0,25.
 *
 * libclang names no operator before release 17, and a comma in the text may only part a macro's arguments. So a comma
 * counts only where the bracket around it shows that it is an operator. */
#include "lint.h"

#include <ctype.h>
#include <string.h>

enum { MOST_DEPTH = 4 };

static bool has_effect(node *at, int depth);

static bool call_has_effect(node *call, int depth)
{
    const char *name = callee_of(call);
    if (starts_with(name, "hpi_"))
        return same(name, "hpi_holds") ||
               (starts_with(name, "hpi_lint_") && !is_one_of(name, "hpi_lint_part hpi_lint_mine"));
    node *definition =
        node_for(clang_getCursorDefinition(clang_getCursorReferenced(as_written(child(call, 0))->cursor)));
    if (definition->kind == CXCursor_FunctionDecl)
        return depth == MOST_DEPTH || has_effect(last_child(definition), depth + 1);
    for (int i = 1; i < child_count(call); i++)
        if (is_pointer(type_of(child(call, i))))
            return true;
    return type_of(call).kind == CXType_Void;
}

/* At a depth above zero it is in a function, whose own variables do not count. */
static bool has_effect(node *at, int depth)
{
    node *changed = changed_by(at);
    if (changed && (!depth || changed->kind != CXCursor_DeclRefExpr))
        return true;
    if (at->kind == CXCursor_GCCAsmStmt || (at->kind == CXCursor_CallExpr && call_has_effect(at, depth)))
        return true;
    for (int i = 0; i < child_count(at); i++)
        if (has_effect(child(at, i), depth))
            return true;
    return false;
}

/* Whether it is an operator that the tokens do not name, and would waste its left side as a comma. */
static bool may_waste(node *binary)
{
    if (binary->kind != CXCursor_BinaryOperator)
        return false;
    node *left = child(binary, 0);
    return type_of(left).kind != CXType_Void && !is_lvalue(left) && !*operator_of(binary) &&
           as_written(left)->kind != CXCursor_UnaryExpr && !has_effect(left, 0);
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The first comma before the bracket that closes the one at `open`, outside any others; or NULL. */
static const char *comma_inside(const char *open)
{
    int depth = 0;
    for (const char *c = open + 1; c && *c && depth >= 0; c = c ? c + 1 : NULL) {
        if (*c == ',' && depth == 0)
            return c;
        if (starts_with(c, "/*"))
            c = strstr(c, "*/");
        else if (starts_with(c, "//"))
            c = strchr(c, '\n');
        else if (*c == '"' || *c == '\'')
            c = strchr(c + 1 + 2 * (c[1] == '\\'), *c);
        else
            depth += (strchr("([{", *c) != NULL) - (strchr(")]}", *c) != NULL);
    }
    return NULL;
}

static bool parentheses_hold_comma(node *parentheses)
{
    size_t offset;
    const char *text = spelled_text(parentheses, &offset);
    return text[offset] == '(' && !is_spelled_by_hipar(parentheses) && comma_inside(text + offset);
}

/* Whether the file has a comma between the operands, and that is not among the arguments of a macro. */
static bool file_shows_comma(node *binary)
{
    size_t left, at;
    const char *text = written_text(child(binary, 1), &at);
    if (written_text(child(binary, 0), &left) != text || left >= at)
        return false;
    while (at > left && isspace((unsigned char)text[at - 1]))
        at--;
    if (text[--at] != ',')
        return false;
    for (int depth = 0; at > 0 && !strchr(";{}", text[at]) && depth >= 0; at--)
        depth += (text[at] == ')' || text[at] == ']') - (text[at] == '(' || text[at] == '[');
    if (text[at + 1] != '(' || at + 1 > left)
        return at < left;
    size_t end = at + 1;
    while (end > 0 && isspace((unsigned char)text[end - 1]))
        end--;
    for (at = end; at > 0 && is_in_word(text[at - 1]);)
        at--;
    return is_one_of(format("%.*s", (int)(end - at), text + at), "if while switch");
}

static bool starts_like(const char *printed, node *expression)
{
    size_t offset, length = 0;
    const char *text = spelled_text(expression, &offset);
    while (is_in_word(text[offset + length]))
        length++;
    return length ? strncmp(printed, text + offset, length) == 0 && !is_in_word(printed[length])
                  : *printed == text[offset];
}

/* This is for a subscript in a macro. Clang prints a function with its macros expanded, and with a space before each
 * comma that is an operator. */
static bool prints_as_comma(node *definition, node *index)
{
    for (const char *open = strchr(printed_text(definition), '['); open; open = strchr(open + 1, '[')) {
        const char *comma = comma_inside(open);
        while (comma && comma[-1] == ' ' && !starts_like(comma + 2, child(index, 1)))
            comma = comma_inside(comma);
        if (comma && comma[-1] == ' ' && starts_like(open + 1, child(index, 0)))
            return true;
    }
    return false;
}

/* The same text is also two arguments of a macro, after its name and a parenthesis. */
static bool is_between_digits(node *binary)
{
    size_t offset;
    const char *text = spelled_text(child(binary, 1), &offset);
    if (offset < 2 || !isdigit((unsigned char)text[offset]) || text[offset - 1] != ',' ||
        !isdigit((unsigned char)text[offset - 2]))
        return false;
    size_t at = offset;
    for (int depth = 0; at > 0 && !strchr(";{}#", text[at]) && depth >= 0; at--)
        depth += (text[at] == ')') - (text[at] == '(');
    return text[at + 1] != '(' || !is_in_word(text[at]);
}

static void check_under(node *definition, node *at)
{
    node *index = at->kind == CXCursor_ArraySubscriptExpr ? child(at, 1) : NULL;
    if (index && may_waste(index) && (file_shows_comma(index) || prints_as_comma(definition, index)))
        refuse(at, "comma",
               "a comma in a subscript is C's comma operator, which drops the first index; write hp_at(array, x, y), "
               "or one index, as in u[y * nx + x]");
    else if (at->kind == CXCursor_BinaryOperator && is_between_digits(at))
        refuse(at, "comma", "a comma between digits is C's comma operator; write a decimal point");
    else if (at->kind == CXCursor_ParenExpr && may_waste(child(at, 0)) && parentheses_hold_comma(at))
        refuse(at, "comma",
               "a comma in these parentheses is C's comma operator, which drops the value before it; give indices or "
               "bounds as arguments of their own, as in hp_at(u, x, y) and hp_for_each_2d");
    else if (may_waste(at) && file_shows_comma(at))
        refuse(at, "comma",
               "this comma is C's comma operator, which drops the value before it; join conditions with &&, and assign "
               "one variable at a time");
    for (int i = 0; i < child_count(at); i++)
        check_under(definition, child(at, i));
}

void check_commas(node *definition)
{
    check_under(definition, last_child(definition));
}
