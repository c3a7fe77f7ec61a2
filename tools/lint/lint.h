/* The lint walks each kernel in program order, and into each function that it calls, as the compilers inline them.
 * It knows which scope it is in and what each pointer may point to, and holds every read and store to the rules.
 * What it cannot work out, it accepts. */
#ifndef LINT_H
#define LINT_H

#include "tree.h"

/* ---- What the walk knows ---- */

typedef struct object object;

typedef struct target {
    object *object;
    const struct target *next;
} target;

/** What is known of an expression's value. The place that an lvalue designates is the value of its address. */
typedef struct value {
    const target *targets; /* what it may point into */
    bool vague;            /* some of those may be impossible, so a fault must hold for all of them */
    bool known;            /* it is an integer, and `identity` is that integer */
    uint64_t identity;     /* equal for two integers that are equal, or two pointers to one spot of an object */
    object *wide;          /* the 64-bit argument that it is as large as */
    object *part;          /* the running part of a reduction that it was computed from */
} value;

/** The identity of a place that covers all of its object. */
#define EVERYWHERE UINT64_MAX

typedef enum object_kind {
    VARIABLE,
    INDEX,
    ARGUMENT, /* an HP_VALUE */
    LOCAL,
    PRIVATE,
    PART,
    INPUT,
    ALIASED_INPUT, /* beside an aliased output */
    OUTPUT,
    STATIC,
    INDIRECT, /* memory behind a pointer that the host stored in an argument */
    UNKNOWN
} object_kind;

struct object {
    object_kind kind;
    const char *name;
    node *declaration;
    unsigned hash;             /* of the declaration */
    size_t serial;             /* objects are numbered as they are made */
    const struct scope *scope; /* where it was declared */
    bool aggregate;            /* a store may change only a part of it */
    bool beside_phases;        /* its function has a group */
    bool escaped;              /* its address has been reported */
    bool compared;             /* group scope has tested its size */
    value content;
};

typedef enum scope_kind {
    GROUP_SCOPE,
    TEAM_SCOPE,
    SEGMENTS_SCOPE, /* what stands outside hp_each_entry and hp_each_segment */
    PHASE,
    SPANS_PHASE,
    RANGE_BODY,
    ENTRY_BODY,
    CLOSING_BODY
} scope_kind;

typedef struct scope {
    scope_kind kind;
    const struct scope *outer;
    const struct frame *frame; /* the one that opened it */
    uint64_t identity;         /* of its group or team */
    uint64_t depth;
} scope;

/** The contents of the first `count` visible objects at some point, for where paths meet. */
typedef struct state {
    bool reached;
    size_t count;
    value *contents;
} state;

/** A statement that `break`, `continue` or `case` may belong to. */
typedef struct block {
    enum { LOOP_BLOCK, SWITCH_BLOCK, FORM_BLOCK } kind;
    struct block *outer;
    node *statement;
    state entry, exits;
} block;

typedef struct function {
    node *definition;
    unsigned hash;
    bool is_kernel, has_group, walked;
    struct function *next;
} function;

/** A call that the walk is inside, or the kernel. */
typedef struct frame {
    const struct frame *caller;
    function *function;
    node *call;
    size_t first_visible;
    block *block;
    state exits;
    bool has_result;
    value result;
} frame;

/** An UPDATE, like `n += 1;`, changes a place and does nothing else with its value. */
typedef enum access_kind { READ, WRITE, UPDATE } access_kind;

typedef struct access {
    object *object;
    uint64_t identity;
    access_kind kind;
} access;

typedef struct walk {
    function *functions;
    const scope *scope;
    frame *frame;
    bool reached;    /* no jump came just before */
    bool impossible; /* under a condition that is known to be false */
    bool uniform;    /* inside hp_uniform() */
    node *discarded; /* the latest expression that stood as a statement */
    object **visible;
    size_t visible_count, visible_capacity;
    access *accesses; /* in the order of the walk */
    size_t access_count, access_capacity;
    size_t objects, steps;
    uint64_t identities;
} walk;

/** A kernel's walk ends after this many expressions, which bounds time and memory. */
enum { STEP_LIMIT = 2000000 };

/* ---- values.c ---- */

/** Whether the walk is in code that cannot run with these arguments. */
bool is_dead(const walk *w);

value unknown_value(walk *w);
value address_of(object *pointee);
value joined(walk *w, value a, value b);
uint64_t mixed(uint64_t a, uint64_t b);

/** What is left of a value in the given type. */
value converted(value from, CXType type);

object *new_object(walk *w, object_kind kind, const char *name);

/** Makes the object of a declaration, which is visible until `visible_count` is lowered. */
object *declare(walk *w, object_kind kind, node *declaration, value content);
object *find_object(walk *w, CXCursor declaration);

value content_at(walk *w, value place, CXType type);
void set_content(walk *w, value place, value content, bool whole);

/** A state that no path has reached yet, and the present one. Each needs state_free(). */
state state_unreached(const walk *w);
state state_now(walk *w);
void state_free(state *s);

/** Lets the present path lead to `s`. Returns whether a pointer there gained a target. */
bool state_add(walk *w, state *s);

/** Goes on from `s` alone, or from both it and the present path. */
void state_restore(walk *w, const state *s);
void state_merge(walk *w, const state *s);

/* ---- expressions.c, statements.c, calls.c ---- */

value value_of(walk *w, node *expression);
value place_of(walk *w, node *lvalue);

/** Like value_of(), and asks the compiler whether it is a constant. */
value folded_value_of(walk *w, node *expression);

/** Walks an `if` or a ?:, and gives its value. */
value walk_choice(walk *w, node *choice);

/** Gives the value of an expression, or of a block's last one. */
value walk_statement(walk *w, node *statement);
void walk_declaration(walk *w, node *variable);

/** Walks `body` as the inside of `statement`, a phase or a reduction. */
void walk_form_body(walk *w, node *statement, node *body);

value walk_call(walk *w, node *call);
void walk_body(walk *w, frame *callee);

/* ---- forms.c ---- */

/** The call in for (hpi_lint_...; ...), or NULL if the statement is anything else. */
node *marker_of(node *statement);
const char *form_name(node *marker);
void walk_form(walk *w, node *statement);
value walk_marker(walk *w, node *marker);
value walk_uniform(walk *w, node *marker, node *expression);

/** Declares a variable or a kernel's parameter that has a role. */
void declare_with_role(walk *w, node *declaration);

/* ---- kernels.c ---- */

void lint_unit(CXTranslationUnit unit);

/* ---- rules.c ---- */

/** Whether a GPU's threads all run the scope, as for a group or a team. */
bool is_collective(const scope *s);
const char *scope_name(const scope *s);

/** The innermost frame whose author could tell which scope this is. */
const frame *responsible_frame(const walk *w);

/** Each checks an access to `place`, which `at` makes. `by` is a function or form, or NULL. */
void check_read(walk *w, node *at, value place);
void check_store(walk *w, node *at, value place, value stored, const char *by);

/** Checks that `pointer` may be kept in the given type. */
void check_kept(walk *w, node *at, value pointer, CXType type);
void check_print(walk *w, node *at, const char *name);

/* ---- dialects.c ---- */

void check_maths_call(node *call);
void check_maths_operands(node *arithmetic);
void check_literal(node *literal, bool address_taken);
void check_sizes(CXCursor declaration);

/* ---- order.c ---- */

void note_access(walk *w, value place, access_kind kind);

/** Notes an operation such as ++ or an atomic, whose result may be discarded. */
void note_change(walk *w, value place, bool discarded);

/** Drops the accesses since `first` to the objects made since `first_object`. */
void forget_accesses(walk *w, size_t first, size_t first_object);

/** Checks two operands that have no order: the accesses from `first` to before `second`, and those since. */
void check_order(walk *w, node *expression, size_t first, size_t second);

/* ---- report.c. One line gets one message about one subject. ---- */

#define PRINTF_LIKE(at) __attribute__((format(printf, at, at + 1)))

PRINTF_LIKE(2) void warn_at(CXSourceLocation location, const char *text, ...);
PRINTF_LIKE(3) void refuse_at(CXSourceLocation location, const char *subject, const char *text, ...);
PRINTF_LIKE(3) void refuse(node *at, const char *subject, const char *text, ...);

/** The error goes on the line in `blamed` that leads to `at`, and notes give the rest of the calls. */
PRINTF_LIKE(5) void refuse_in(const walk *w, const frame *blamed, node *at, const char *subject, const char *text, ...);

bool anything_refused(void);

#endif
