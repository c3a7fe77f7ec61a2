/* Names the operators that stand between a macro's arguments, where no tokens of a file show them.
 *
 * Clang prints a function with its macros expanded, and with a space on each side of every binary operator. Those are
 * in the tree's own order. The two lists are trusted only if they agree on all the operators that the tokens do name.
 */
#include "tree.h"

#include <string.h>

typedef struct operations {
    node **items;
    size_t count, capacity;
} operations;

/* The length of an array is printed as its value. */
static bool is_length(node *parent, int index)
{
    node *at = child(parent, index);
    const bool is_last = index == child_count(parent) - 1;
    int64_t length;
    if (parent->kind == CXCursor_VarDecl || parent->kind == CXCursor_TypedefDecl) {
        if (is_last && parent->kind == CXCursor_VarDecl && initialiser_of(parent))
            return false;
        if (type_of(parent).kind == CXType_ConstantArray)
            return true;
    } else if (parent->kind == CXCursor_UnaryExpr ? at->kind == CXCursor_ParenExpr
                                                  : is_last || parent->kind != CXCursor_CStyleCastExpr) {
        return false;
    }
    return clang_isExpression(at->kind) && constant_of(at, &length) && !is_spelled_by_hipar(at);
}

static void gather(operations *all, node *at)
{
    const bool binary = at->kind == CXCursor_BinaryOperator && !changed_by(at);
    for (int i = 0; i < child_count(at); i++) {
        if (is_length(at, i))
            continue;
        if (i == 1 && (binary || at->kind == CXCursor_CompoundAssignOperator)) {
            all->items = with_room(all->items, all->count, &all->capacity, sizeof(node *));
            all->items[all->count++] = at;
        }
        /* The walk has a node of its own for an initialiser. */
        const bool initialises = at->kind == CXCursor_VarDecl && i == child_count(at) - 1 && initialiser_of(at);
        gather(all, initialises ? initialiser_of(at) : child(at, i));
    }
}

/* The next operator from `*text` on, or NULL. */
static const char *next_operator(const char **text)
{
    for (const char *c = *text; *c; c++) {
        if (*c == '"' || *c == '\'') {
            for (const char quote = *c++; *c && *c != quote;)
                c += *c == '\\' && c[1] ? 2 : 1;
            if (!*c)
                break;
        }
        const size_t length = *c == ' ' ? strspn(c + 1, "+-*/%<>&|^=!,") : 0;
        if (length && c[1 + length] == ' ' && !starts_with(c, " = ")) {
            *text = c + 1 + length;
            return format("%.*s", (int)length, c + 1);
        }
    }
    return NULL;
}

void name_hidden_operators(node *definition)
{
    operations all = {0};
    gather(&all, last_child(definition));
    bool needed = false;
    for (size_t i = 0; i < all.count && !needed; i++)
        needed = !*operator_of(all.items[i]) && type_of(child(all.items[i], 0)).kind != CXType_Void;
    const char *text = needed ? strchr(printed_text(definition), '{') : NULL;
    if (!text)
        return;
    const char **printed = allocate((all.count + 1) * sizeof *printed);
    for (size_t i = 0; i < all.count; i++) {
        printed[i] = next_operator(&text);
        if (!printed[i] || (*operator_of(all.items[i]) && !same(printed[i], operator_of(all.items[i]))))
            return;
    }
    if (next_operator(&text))
        return;
    for (size_t i = 0; i < all.count; i++)
        all.items[i]->symbol = same(printed[i], ",") ? "" : printed[i];
}
