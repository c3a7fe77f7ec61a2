/* Gathers what a file's kernels reach, in that file and in others, into one unit that is both C and C++.
 *
 * The C compiler first expands each file's own macros, but not hipar's. So every token of the user's has a place in
 * the text, and the unit is made of ranges of those texts, with edits. An edit never changes what the C means: it gives
 * a name that is unique, writes out a conversion, or hands a global on as a parameter. #line keeps the user's lines.
 *
 * The unit has two halves. C's is the whole kernel file, after copies of what is reached, so its host code still calls
 * the program's own functions. C++'s has only those copies and the kernels. */
#ifndef LINT_GATHER_H
#define LINT_GATHER_H

#include "../report.h"

#include <stdio.h>

/** The rest of the kernel file, beside its kernels, has only the edits that take its types out. */
typedef enum half { C_HALF = 1, IMAGE_HALF = 2, BOTH_HALVES = 3, THE_REST = 4, EVERY_PART = 7 } half;

/** The axes after the first that an array parameter may have, if their lengths vary. */
enum { MOST_ROW_AXES = 5 };

typedef struct span {
    unsigned begin, end;
} span;

/** Text, or with none a span of the source. A list of them ends in one that is all zeros. */
typedef struct piece {
    const char *text;
    span from;
} piece;

typedef struct edit {
    span replaced;
    half halves;
    size_t order;
    const piece *pieces;
} edit;

/** One file, with its headers in place and its macros expanded. The kernel file is number zero. */
typedef struct source {
    int number;
    const char *text;
    unsigned length;
    const char *settings; /* the macros that it defines for system headers */
    CXTranslationUnit unit;
    CXFile file;
    edit *edits;
    size_t edit_count, edit_capacity;
    bool is_sorted;
} source;

/** Why something cannot run in a kernel, and the calls that led there, from the innermost. */
typedef struct problem {
    node *at;
    const char *text;
    const struct problem *cause;
} problem;

typedef enum entity_kind {
    RECORD,
    ENUMERATION,
    TYPE_NAME,
    CONSTANT_TABLE,
    GLOBAL,
    FUNCTION,
    DISPATCHER,
    KERNEL
} entity_kind;

typedef struct entity_list {
    struct entity **items;
    size_t count, capacity;
} entity_list;

/** Something that the unit may hold, under `name`. */
typedef struct entity {
    entity_kind kind;
    const char *key, *name;
    int number;
    source *source;
    node *declaration; /* the definition, where there is one */
    span text;
    enum { UNSEEN, WALKING, WALKED } progress;
    const problem *problem;
    entity_list uses;  /* the functions, dispatchers and tables that must stand before it */
    entity_list needs; /* the globals that it takes as parameters */
    const char *head;  /* what stands in the unit before its text, or in place of it */
    const char *type;  /* of a global's value, or of what a dispatcher calls */
    const char *prologue;
    long long bytes; /* of a global; a dispatcher's parameters */
    bool is_needed, is_written, is_pointed_to;
    bool has_token;         /* a function whose address, in a kernel, is a small number */
    struct entity *address; /* of a function, as a global. Types use it to stand for another entity */
} entity;

/* ---- gather.c ---- */

/** Gives an exit status. `files` are the C compiler's output, and `own_headers` is hipar's include folder. */
int gather(const char *output, char **files, int file_count, const char *own_headers,
           CXTranslationUnit (*parse)(const void *context, const char *name, const char *text), const void *context);

extern source *sources;
extern int source_count;

/** Makes it if need be. */
entity *entity_for(entity_kind kind, const char *key);
entity *find_entity(entity_kind kind, const char *key);
const entity_list *all_entities(void);

/** Unless it is there already. */
void add_entity(entity_list *list, entity *added);

/* ---- flatten.c ---- */

/** Fills the text and the settings. False if the file cannot be read. */
bool flatten(source *s, const char *path, const char *own_headers);

/* ---- edits.c ---- */

/** Whether a declaration is in the source's own text, and not in a system's or hipar's header. */
bool is_in_text(const source *s, CXCursor declaration);
span span_of(node *at);
span span_of_name(const source *s, node *named);
const char *text_at(const source *s, span part);

/** The first place from `at` on that is no blank and no #line. */
unsigned next_token(const source *s, unsigned at);

/** The place after the bracket that closes the one at `open`. */
unsigned after_brackets(const source *s, unsigned open);

/** Whether the text is one whole expression. What hipar's macros make of their arguments is not. */
bool is_whole(const source *s, span part);

#define EDIT(s, halves, replaced, ...) add_edit(s, halves, replaced, (const piece[]){__VA_ARGS__, {0}})
void add_edit(source *s, half halves, span replaced, const piece *pieces);

/** The text with its edits, on as many lines. */
const char *rendered(source *s, half which, span part);
const char *line_directive(const source *s, unsigned at);

/** The same text with none of C++'s keywords, or the vendors' types, as a name. */
const char *with_safe_names(const char *text);

/* ---- types.c ---- */

/** So that the kernel file's types keep their names. */
void reserve_types(source *s);

/** Names a type in the unit, as text that a declarator may follow. With `whole`, its records are defined there too. */
const char *spelled(source *s, CXType type, bool whole);

/** The same text for types that C takes to be compatible. */
const char *described_type(CXType type);

/** Sees to the definitions and names that one node needs. */
void follow_types(source *s, node *at);
void need_header(source *s, CXCursor declaration);
void write_types(FILE *file, half which);

/* ---- reach.c ---- */

void index_definitions(source *s);

/** Walks a kernel, a function or a table, once. */
void reach(entity *e);

/** For the parts of a walk. */
void fail_in(entity *e, node *at, const char *text);

/** The globals as arguments, or as parameters, each with a comma after it. */
const char *needs_as_arguments(const entity *e);
const char *needs_as_parameters(const entity *e);
bool use(entity *user, entity *used, node *at);

/** NULL if none of the files defines it. */
entity *function_named(source *s, CXCursor declaration);

/** It has no declaration unless one of the files defines it. */
entity *variable_named(source *s, CXCursor declaration);

/* ---- globals.c ---- */

/** For a reference to a variable that lasts as long as the program. */
void follow_variable(entity *e, node *reference, bool is_changed);
entity *address_of_function(entity *function);
void write_globals(FILE *file, half which);
void write_addresses(FILE *file);

/** Adds a kernel's globals to its head. */
void extend_head(entity *kernel);

/* ---- pointers.c ---- */

void follow_function_value(entity *e, node *reference, node *parent);
void follow_indirect_call(entity *e, node *call);
void note_comparison(node *binary);

/** After every walk: false if a comparison that was noted could be wrong. */
bool check_comparisons(void);
const char *dispatcher_text(const entity *dispatcher);

/* ---- dialect.c, initialisers.c, atomics.c ---- */

/** Writes out what C does and C++ would not, at one node. */
void follow_dialect(entity *e, node *at, node *parent);

/** Gives an unmarked function a head of hipar's. */
void rewrite_head(entity *function);
void follow_initialiser(entity *e, node *list);
void follow_atomic(entity *e, node *statement, node *parent);

#endif
