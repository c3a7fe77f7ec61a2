/* The lint walks each kernel in program order, and into each function that it calls, as the compilers inline them.
 * It knows which scope it is in and what each pointer may point to, and holds every read and store to the rules.
 * A value that it cannot work out passes; a file that it cannot read, or a walk that it cannot finish, does not. */
#ifndef LINT_H
#define LINT_H

#include "pragmas.h"
#include "report.h"

/* ---- What the walk knows ---- */

typedef struct object object;

typedef struct target {
    object *object;
    const struct target *next;
} target;

/** How a value comes from a running part. From SUM to BIT_XOR, it is that fold of the part with other values. */
typedef enum relation {
    UNCLEAR,
    ITSELF,
    SUM,
    PRODUCT,
    MINIMUM,
    MAXIMUM,
    NAN_MINIMUM,
    NAN_MAXIMUM,
    ANY,
    ALL,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    BELOW,    /* the truth of: another value is less than the part */
    ABOVE,    /* the same, for greater */
    CHOSEN,   /* it, or another value after some other test of it */
    REPLACED, /* it, or another value with no test of it */
    NO_FOLD
} relation;

typedef struct lineage {
    object *part, *other_part; /* the running parts that the value was computed from */
    relation relation;
    const char *hides_nan; /* what has done so, in a message's words */
} lineage;

/** What is known of an expression's value. The place that an lvalue designates is the value of its address. */
typedef struct value {
    const target *targets; /* what it may point into */
    bool vague;            /* some of those may be impossible, so a fault must hold for all of them */
    bool known;            /* it is an integer, and `identity` is that integer */
    uint64_t identity;     /* equal for two integers that are equal, or two pointers to one spot of an object */
    object *wide;          /* the 64-bit argument that it is as large as */
    lineage from;
    bool boolean;   /* it is 0 or 1 */
    bool whole;     /* it is a number with no fraction */
    bool tests_nan; /* it comes from hp_isnan() or its like */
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

/** A reduction or scan that is under way. */
typedef struct reduction {
    const char *text;     /* of its variable */
    const char *operator; /* as written */
    relation fold;        /* what the operator does; UNCLEAR if it is none of the usual ones */
    uint64_t indices;     /* what its subscripts held at the start */
    bool scans, is_struct, holds_reals, starts_negative;
    bool refused;      /* for its operator, which says all */
    bool read;         /* since the latest store, which may then hold it unseen */
    bool has_constant; /* a constant has been stored in it under a condition */
    double constant;
} reduction;

struct object {
    object_kind kind;
    const char *name;
    node *declaration;
    node *global;              /* the declaration of a STATIC that other code can change */
    unsigned hash;             /* of the declaration */
    size_t serial;             /* objects are numbered as they are made */
    const struct scope *scope; /* where it was declared */
    bool aggregate;            /* a store may change only a part of it */
    bool beside_phases;        /* its function has a group */
    bool escaped;              /* its address has been reported */
    bool compared;             /* group scope has tested its size */
    value content;
    reduction *reduction; /* of a PART, and of the name by which hp_part() finds it */
};

/** A condition that holds where the walk is, within the present phase. */
typedef struct guard {
    const struct guard *outer;
    lineage test;
} guard;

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
    const char *form; /* of a phase that the user wrote */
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
    const guard *guards; /* those outside it */
    state entry, exits;
} block;

typedef struct function {
    node *definition;
    node *results; /* of a kernel: the function that names their operators */
    unsigned hash;
    bool is_kernel, has_group, walked;
    bool stores_indirectly; /* a kernel that may store through a pointer that is no argument */
    struct function *next;
} function;

/** A call that the walk is inside, or the kernel. */
typedef struct frame {
    const struct frame *caller;
    function *function;
    node *call;
    size_t first_visible;
    const guard *guards; /* the caller's */
    block *block;
    state exits;
    bool has_result;
    value result;
} frame;

/** An UPDATE, like `n += 1;`, changes a place and does nothing else with its value. */
typedef enum touch_kind { READ, WRITE, UPDATE } touch_kind;

typedef struct touch {
    object *object;
    uint64_t identity;
    touch_kind kind;
} touch;

typedef struct walk {
    function *functions;
    const scope *scope;
    frame *frame;
    const guard *guards;
    bool reached;    /* no jump came just before */
    bool impossible; /* under a condition that is known to be false */
    bool uniform;    /* inside hp_uniform() */
    node *discarded; /* the latest expression that stood as a statement */
    node *cut;       /* the latest implicit conversion that may drop a fraction */
    object **visible;
    size_t visible_count, visible_capacity;
    touch *touches; /* in the order of the walk */
    size_t touch_count, touch_capacity;
    size_t objects, visits, jumps;
    uint64_t identities;
} walk;

/** A kernel's walk ends after this many expressions, which bounds time and memory. */
enum { VISIT_LIMIT = 2000000 };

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

/** Lets the present path lead to `s`. Returns whether a pointer there gained a target, or a number a fraction. */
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

/** NULL if it has no body here. */
function *function_called(function *functions, node *call);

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

/* ---- folds.c ---- */

/** The lineage of a choice between two values. */
lineage either(lineage a, lineage b);

/** The value of `a symbol b`, for an operator of C or its compound assignment, given the rest of it in `result`. */
value operated(value result, const char *symbol, value a, value b, CXType operand_type);
lineage negated(lineage test);

/** The lineage of what a function of hipar's, or of the C library, gives. */
lineage called(const char *name, const value *arguments, int count);

/** What `replacement` becomes where it stands in for a running part, under the guards since `first`. */
lineage under_guards(const walk *w, const guard *first, lineage replacement);
void add_guard(walk *w, lineage test);

/* ---- parts.c ---- */

/** Walks a call of hpi_lint_operator(), and checks the operator and its identity. */
reduction *walk_operator(walk *w, node *marker);

/** Makes the part that hp_part(text) finds, until `visible_count` is lowered. */
void open_reduction(walk *w, node *at, reduction *opened);
void open_results(walk *w, node *results);
uint64_t indices_of(walk *w, node *variable);
value walk_part(walk *w, node *marker);
bool is_being_reduced(const walk *w, const object *variable);

/** Checks a store to a part. `source` is the expression that is stored, or NULL. */
void check_fold(walk *w, node *at, value place, value stored, node *source);

/** A running part on which a store depends, other than `own`, or NULL. */
const object *part_behind(const walk *w, value place, value stored, const object *own);

/* ---- cuts.c ---- */

bool is_whole_constant(node *expression);
bool gives_whole(const char *callee, const value *arguments, int count);

/** Whether `real`, whose value is `held`, is a real that may not survive a conversion to `type`. */
bool would_be_cut(node *real, value held, CXType type);
void refuse_cut(const walk *w, node *at, const char *form);

/** Walks an argument of a marker, which its form converts to `type`. */
value operand_for(walk *w, node *operand, CXType type, node *marker);

/** `held` is the value of the implicit conversion's operand. */
void note_conversion(walk *w, node *conversion, value held);

/** Each follows the walk of the argument, or of the assignment's right side, at once. */
void check_argument_cut(const walk *w, node *call, node *argument);
void check_store_cut(const walk *w, node *assignment, value place, value stored);

/* ---- commas.c, keeps.c ---- */

void check_commas(node *definition);
void check_keeps(node *kernel);

/* ---- kernels.c ---- */

typedef struct unit_settings {
    bool contracts; /* the compilers may fuse a multiply and an add */
    second_reading *again;
} unit_settings;

/** Gives the facts that abi.h describes. */
const char *lint_unit(CXTranslationUnit unit, const unit_settings *settings);

/* ---- pragmas.c ---- */

/** The functions that have been walked must be those that kernels reach. */
void check_pragmas(CXTranslationUnit unit, const function *functions, const unit_settings *settings);

/* ---- reach.c ---- */

/** The lines of facts that say how far an HP_RANGE kernel always reaches into its arguments. */
const char *reach_of(const char *name, node *definition);

/* ---- indices.c ---- */

/** The lines of facts that say how few indices a kernel gives its arrays. It must not be recursive. */
const char *indices_given(function *functions, const char *name, node *definition);

/* ---- rules.c ---- */

/** Whether a GPU's threads all run the scope, as for a group or a team. */
bool is_collective(const scope *s);
/** Whether hp_part() may hold other items' values there. */
bool sees_running_parts(const scope *s);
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

/** Checks the implicit conversion of a pointer. `receiver` is what gets it, in a message's words. */
void check_pointer(node *expression, value pointer, const char *receiver);

/* ---- devices.c: what a GPU cannot run ---- */

/** Notes whether the user's files speak to GPU compilers themselves, in words that the lint does not see. */
void note_gpu_words(CXTranslationUnit unit);
void check_types(CXCursor definition);
void check_global(node *at, CXCursor variable);

/** `definition` is NULL if the function has no body here. */
void check_callee(node *call, node *definition);

/** `what` needs the kernel's launch, which only inlined code has. */
void check_inlined(const walk *w, node *at, const char *what);

/* ---- arguments.c, formats.c: arguments whose values are known ---- */

void check_known_arguments(const walk *w, node *call, const value *arguments);

/** The format is the call's child `first`. hp_printf, unlike printf, takes an integer of any width. */
void check_format(node *call, int first, const char *name);

/* ---- order.c ---- */

void note_touch(walk *w, value place, touch_kind kind);

/** Notes an operation such as ++ or an atomic, whose result may be discarded. */
void note_change(walk *w, value place, bool discarded);

/** Drops the accesses since `first` to the objects made since `first_object`. */
void forget_touches(walk *w, size_t first, size_t first_object);

/** Checks two operands that have no order: the accesses from `first` to before `second`, and those since. */
void check_order(walk *w, node *expression, size_t first, size_t second);

/* ---- report.c ---- */

/** The error goes on the line in `blamed` that leads to `at`, and notes give the rest of the calls. */
PRINTF_LIKE(5) void refuse_in(const walk *w, const frame *blamed, node *at, const char *subject, const char *text, ...);

#endif
