/* The lint walks each kernel in program order, and into each function that it calls, as the compilers inline them.
 * It knows which scope it is in and what each pointer may point to, and holds every read and store to the rules.
 * A value that it cannot work out passes; a file that it cannot read, or a walk that it cannot finish, does not.
 *
 * The same walk finds the kernel's facts. For those, what it cannot work out may be anything. */
#ifndef LINT_H
#define LINT_H

#include "pragmas.h"
#include "report.h"
#include "walk.h"

#include <stdio.h>

/* ---- values.c ---- */

/** Whether the walk is in code that cannot run with these arguments. */
bool is_dead(const walk *w);

value unknown_value(walk *w);
value address_of(object *pointee);
value joined(walk *w, value a, value b);
uint64_t mixed(uint64_t a, uint64_t b);

/** The same, with no term and no site. */
value unplaced(value v);

typedef enum truth { PERHAPS, SURELY, NEVER_SO } truth;
truth truth_of(value condition);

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

/** Lets the present path lead to `s`. Returns whether a value there may now be something that it could not. */
bool state_add(walk *w, state *s);

/** Goes on from `s` alone, or from both it and the present path. */
void state_restore(walk *w, const state *s);
void state_merge(walk *w, const state *s);

/* ---- places.c ---- */

value place_of(walk *w, node *lvalue);
uint64_t member_identity(uint64_t whole, node *member);
value load(walk *w, node *lvalue);

/** `source` is NULL for ++ and --. */
value assign(walk *w, node *assignment, node *lvalue, node *source);

/* ---- expressions.c, statements.c, loops.c, calls.c ---- */

value value_of(walk *w, node *expression);

/** Like value_of(), and asks the compiler whether it is a constant. */
value folded_value_of(walk *w, node *expression);

/** Walks what may or may not run. */
value walk_optional(walk *w, node *statement);
void note_branch(walk *w, value condition);

/** Walks an `if` or a ?:, and gives its value. */
value walk_choice(walk *w, node *choice);

/** Gives the value of an expression, or of a block's last one. */
value walk_statement(walk *w, node *statement);
void walk_declaration(walk *w, node *variable);

void walk_loop(walk *w, node *statement);

/** Drops the terms and sites of the variables that a statement may change. */
void forget_changes(walk *w, node *statement);
void open_block(walk *w, block *opened);
void close_block(walk *w, block *closed);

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

/** Checks the operand of an &. */
void check_address_taken(node *operand);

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

/** The place among the launch's arguments of the kernel's parameter. */
int position_of(const function *kernel, const char *name);

/** The file is a unit that gather/ has made. C++ does not read this half of it. */
extern bool is_gathered;

/** Whether a kernel's parameter is a global that gather/ has added. */
bool is_global(const char *name);

/** Gives the file's functions. */
function *lint_unit(CXTranslationUnit unit, const unit_settings *settings);

/* ---- pragmas.c ---- */

/** The functions that have been walked must be those that kernels reach. */
void check_pragmas(CXTranslationUnit unit, const function *functions, const unit_settings *settings);

/* ---- sites.c. Each gives NULL where it cannot tell. ---- */

const site *site_of_argument(site_kind kind, const object *argument);
const site *site_hull(const site *a, const site *b);
const site *site_moved(const site *pointer, CXType pointee, term count);

/** A member of the struct, or an element of the array, that is at a site and has the given type. */
const site *site_inside(const site *whole, CXType type);
const site *site_subscripted(const site *array, CXType type, term index);

/** The site of a pointer that one of hipar's forms has moved. */
const site *site_of_view(const site *base);
const site *site_of_table(node *declaration);
term term_in_table(const site *place);

/** The site of what one of hipar's own functions gives. */
const site *site_given_by(const walk *w, node *call, const value *arguments);
const site *site_of_tally(const object *argument, node *marker, const value *indices);
const site *site_of_box(value origin, value tile);
int axes_up_to_last(unsigned axes);

/* ---- accesses.c. The flags are an hpi_access's. ---- */

/** A touch of one value of that type. */
void note_access(walk *w, value place, CXType type, int flags);

/** Touches of any number of elements, in the box or else anywhere. */
void note_span(walk *w, value start, const site *box, int flags);

/** The walk cannot follow that pointer any more; or any pointer. */
void note_escape(walk *w, value pointer);

/** The same for one that is put where other items may load it. */
void note_stored(walk *w, value pointer);
void lose_track(walk *w);

void add_to_trail(walk *w, access_entry *made);
const trail *common_trail(walk *w, const trail *a, const trail *b);
void mark_always(const trail *t);

/* ---- weights.c ---- */

void add_weight(walk *w, int operations);
void weigh_operation(walk *w, node *operation, value right);
void weigh_library_call(walk *w, node *call);
void weigh_collective(walk *w, const char *form);
void note_call(walk *w, function *callee);
void note_declaration(function *functions, node *declaration);

/** Chooses the functions that stay calls, and gives their definitions of HPI_CALLED_AT_. Sizes depend on it. */
const char *lines_of_calls(function *functions);
double size_of_kernel(function *kernel);

/* ---- paths.c ---- */

void note_expression(walk *w, node *expression);
void note_load(walk *w, node *lvalue, value place);
void note_loop_test(walk *w, value condition);
void note_fixed_loop(walk *w, int64_t trips, double work_of_one);
void note_variable(walk *w, const object *variable, CXType type);
int path_findings(const walk *w);
void find_own_structs(walk *w);
void write_loops_of(FILE *file, const function *kernel, const char *name);

/* ---- phases.c ---- */

/** Around the walk of any form's body. A plain one is a phase that the user wrote. */
void open_flow(walk *w);
void close_flow(walk *w, node *marker, bool is_plain);
void note_flow(walk *w, value place, touch_kind kind);

/** The order of the present phase's touches cannot be told, or must be kept. */
void tangle_flow(walk *w);
void write_phases(FILE *file);

/* ---- links.c ---- */

/** For a kernel's argument. `memory` holds elements of that type, and `contents` stands for the pointers in them. */
void open_link(walk *w, object *memory, object *contents, CXType type, int position);

/** Gives a pointer that was read from `lvalue`, at `place`, the memory that it leads to. */
value follow_link(walk *w, node *lvalue, value place, value pointer);
void note_link_cast(value pointer, CXType type);
void note_link_access(walk *w, value place, CXType type, int flags);

/** A pointer to it has been lost sight of. */
void note_link_escape(const object *memory);
void note_link_stored(const object *memory);

/** After the walk: the fields of each hpi_link_row, with a comma before each, and the text of their paths. */
const char *rows_of_links(const function *kernel, int *count, const char **paths);

/* ---- narrowing.c ---- */

void note_reach(node *reference, term held);

/** After a nest's walk: the fields of each hpi_product_bound, with a comma before each. */
const char *bounds_for_ints(const function *kernel, int *count);

/* ---- facts.c ---- */

/** At the end of a kernel's walk. */
void finish_findings(walk *w);
void write_facts_of(FILE *file, function *kernel);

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
void check_literal(node *literal, bool address_taken);
void check_sizes(CXCursor declaration);
void check_initialisers(CXCursor declaration);

/** Whether a function has such as (c ? a : b)[i / 2], whose index g++'s sanitizers work out in only one arm. */
extern bool has_chosen_array;
void find_chosen_arrays(node *at);

/** Checks the implicit conversion of a pointer. `receiver` is what gets it, in a message's words. */
void check_pointer(node *expression, value pointer, const char *receiver);

/* ---- devices.c: what a GPU cannot run ---- */

/** Notes whether the user's files speak to GPU compilers themselves, in words that the lint does not see. */
void note_gpu_words(CXTranslationUnit unit);

/** Widens a kernel's facts to what such unseen code may do. */
void allow_for_gpu_words(walk *w);
bool has_gpu_words(void);
bool is_on_every_device(node *call);
void check_types(CXCursor definition);
void check_global(node *at, CXCursor variable);

/** `definition` is NULL if the function has no body here. */
void check_callee(node *call, node *definition);

void require_inlining(const walk *w);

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
