/* What the lint's walk knows: values, objects, scopes, calls and a kernel's findings. */
#ifndef LINT_WALK_H
#define LINT_WALK_H

#include "terms.h"

#include <hipar/facts.h>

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

typedef enum site_kind {
    ELEMENT,   /* a pointer to that element of the argument */
    SHAPE,     /* an hp_shape whose indices count from there; with no argument, only its sizes are known */
    VIEW_BASE, /* the pointer that goes with the shape of a view */
    POINT,     /* an hp_point */
    TABLE      /* a pointer to an entry of a constant array */
} site_kind;

/** A position that a pointer or a struct holds. A set of axes has a bit for each. */
typedef struct site {
    site_kind kind;
    const object *argument;
    unsigned given;     /* the axes whose indices were written; none for a subscript on the pointer */
    unsigned many, one; /* a shape's axes that surely have several cells, and one */
    bool inside;        /* it is only a member of the element */
    bool is_view;
    term at[HP_MAX_RANK];
    node *entry;
} site;

/** What a value may have been computed from. The last does not pass through a load from an argument. */
enum { ON_CELL = 1, ON_FIRST_INDEX = 2, ON_SHAPE = 4, ON_FIRST_INDEX_ITSELF = 8 };

/** From this bit on, it has one for each integer that the launch gives. */
enum { ON_GIVEN_NUMBER = 256, MOST_GIVEN_NUMBERS = 24 };

/** What is known of an expression's value. The place that an lvalue designates is the value of its address. */
typedef struct value {
    const target *targets; /* what it may point into */
    bool vague;            /* some of those may be impossible, so a fault must hold for all of them */
    bool known;            /* it is an integer, and `identity` is that integer */
    uint64_t identity;     /* equal for two integers that are equal, or two pointers to one spot of an object */
    object *wide;          /* the 64-bit argument that it is as large as */
    lineage from;
    term term;
    const site *site;
    unsigned depends;
    bool is_start;  /* it points where an argument, or a pointer that the host stored, does; or to a member there */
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
    bool addressed;            /* a pointer may change it */
    object *argument;          /* the memory of a kernel's pointer parameter */
    int position;              /* of such memory: its place among the launch's arguments, */
    long long element_bytes;   /* the size of its elements, */
    bool has_shape;            /* and whether it is an array */
    struct link *link;         /* of memory that an argument or a stored pointer leads to */
    struct link *contents_of;  /* of what stands for every pointer that lies in such memory */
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

/** One different touch of an argument. */
typedef struct access_entry {
    struct access_entry *next, *in_bucket;
    hpi_access box;
    double elements; /* how many of them a cell may touch so */
    uint64_t mark;
    bool has_row;
} access_entry;

/** The accesses that every path to some point has made. */
typedef struct trail trail;

enum { MOST_OWNED = 2 };

typedef struct findings {
    hpi_facts facts;
    int dimensions; /* of a nest; else zero */
    bool narrows;
    bool forks, has_memory; /* a condition depends on the cell; a variable may not fit registers */
    bool has_long_loop, sees_places, sees_addresses, is_lost;
    const char *owned[MOST_OWNED]; /* the arguments that a cell may take a copy of its element from */
    const char *numbers[MOST_GIVEN_NUMBERS];
    unsigned counts; /* what the tests of its loops depend on */
    double work;
    access_entry *accesses, **buckets;
    struct link *links;
} findings;

/** The contents of the first `count` visible objects at some point, for where paths meet. */
typedef struct state {
    bool reached;
    size_t count;
    value *contents;
    const trail *trail;
} state;

/** A statement that `break`, `continue` or `case` may belong to. */
typedef struct block {
    enum { LOOP_BLOCK, SWITCH_BLOCK, FORM_BLOCK } kind;
    struct block *outer;
    node *statement;
    const guard *guards; /* those outside it */
    state entry, exits, continues;
    bool has_default;
} block;

typedef struct call_site call_site;
typedef struct phase_flow phase_flow;

typedef struct line_range {
    const struct line_range *next;
    unsigned first, last;
} line_range;

typedef struct function {
    node *definition;
    node *results; /* of a kernel: the function that names their operators */
    unsigned hash;
    bool is_kernel, has_group, walked;
    node *launch;    /* of a kernel: a function whose parameters, after three, are the launch's arguments */
    findings *found; /* of a kernel */

    /* For weights.c. */
    double operations, size;
    call_site *calls;
    const line_range *lines;
    const struct function *last_caller, *counted_for;
    bool needs_launch; /* which only inlined code has */
    bool is_shared;    /* some kernel reaches it from several places */
    bool is_blocked;   /* it shares a line with one that must be inlined */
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
    bool is_first; /* the first walk of its function */
    int repeating; /* the walk's, at the call */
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

    function *kernel; /* or the function that the walk started at */
    findings *found;
    size_t parameter_count; /* the first visible objects */
    const trail *trail;
    phase_flow *flow;
    bool is_nest;
    bool asked;       /* under a test of a shape, which may mean that an axis has one cell */
    unsigned depends; /* of what the present expression has read so far */
    double trips;     /* how often a cell runs what the walk is at */
    int repeating;    /* above zero in text that it has walked before; those visits count as `repeats` */
    size_t repeats;
} walk;

/** A kernel's walk ends after this many expressions, which bounds time and memory. */
enum { VISIT_LIMIT = 2000000 };

#endif
