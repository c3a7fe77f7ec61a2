/* Clang's syntax tree, with indexed children and answers that are worked out once. */
#ifndef LINT_TREE_H
#define LINT_TREE_H

#include "support.h"

#include <clang-c/Index.h>
#include <stdint.h>

typedef struct node_list {
    const struct node_list *next;
    struct node *item;
} node_list;

typedef struct node {
    CXCursor cursor;
    enum CXCursorKind kind;
    /* The rest is filled in on demand. */
    bool expanded, evaluated, is_constant, has_changes;
    const node_list *changes;
    int count;
    struct node *children, *initialiser;
    const char *name, *symbol, *role;
    int64_t constant;
    /* Of a reference to an integer: the largest magnitude that the walk has seen it hold, unless it could not tell. */
    int64_t reach;
    bool has_reach, is_unbounded;
} node;

/** Takes over a string of libclang's. */
const char *text_of(CXString string);

node *node_for(CXCursor cursor);
int child_count(node *parent);
node *child(node *parent, int index);
node *last_child(node *parent);
const char *name_of(node *named);

/** The role that HPI_ROLE gave a declaration, or "". */
const char *role_of(node *declaration);

/** A variable's initialiser, or NULL. */
node *initialiser_of(node *variable);

/** An expression without parentheses, with _Generic resolved; and also without implicit conversions. */
node *unwrapped(node *expression);
node *as_written(node *expression);

/** What a _Generic chooses, or NULL if that cannot be told. */
node *chosen_association(node *selection);

/** The function that a call names, or "". */
const char *callee_of(node *call);

/** The operator of a unary or binary expression: "++" for either postfix one, and "" where macros hide a binary one. */
const char *operator_of(node *expression);

/** Whether an expression designates an object, and has not been converted to its value. */
bool is_lvalue(node *expression);

/** Whether it is an integer that the compiler knows. One past INT64_MAX is given as that. */
bool constant_of(node *expression, int64_t *constant);

/** The same for any number, as a double. */
bool number_of(node *expression, double *number);

/** The characters of a string literal that stands as a pointer, or "". */
const char *string_of(node *expression);

/** The text of the file that spells an expression's first token, and that token's offset. */
const char *spelled_text(node *expression, size_t *offset);

/** The same for where the user wrote it: in a macro's argument, or else as the name of the macro that gave it. */
const char *written_text(node *expression, size_t *offset);
unsigned line_of(node *at);

/** What an assignment, ++ or -- changes. NULL for anything else. */
node *changed_by(node *at);

/** The references to the variables that anything in it assigns to, or takes the address of. */
const node_list *changes_in(node *at);

/** 1 for ++ and -1 for --, or 0 if a macro hides which. */
int step_of(node *unary);
bool is_postfix(node *unary);

/** A function as Clang prints it, with its macros expanded. */
const char *printed_text(node *definition);

/** Gives operator_of() the operators that macros hide in a function, if it can. In operators.c. */
void name_hidden_operators(node *definition);

/** Whether it is or holds a return, goto, break or continue. */
bool may_jump(node *at);

/** Whether a file is one of the kernel language's, and whether an expression's first token is spelled in one. */
bool is_hipars_header(CXFile file);
bool is_spelled_by_hipar(node *expression);
bool is_spelled_in_hipar(node *declaration);

/** Whether a file comes with the system or a compiler. It is slow to ask of any other. */
bool is_system_file(CXTranslationUnit unit, CXFile file);

/** The name of the macro, as the user wrote it, whose expansion gave the expression's first token. */
const char *form_around(node *expression);

/** Whether a declaration has one of the attributes, a list as for is_one_of(). */
bool has_attribute(node *declaration, const char *names);

/** The canonical type. libclang shows a parameter that was declared as an array, and its value, as that array. */
CXType type_of(node *typed);
bool is_array(CXType type);
bool is_pointer(CXType type);
CXType pointee_of(node *pointer);
bool is_integer(CXType type);
bool is_real(CXType type);
bool is_pointer_to_mutable(CXType type);

#endif
