/* Walks loops. A nest's loop with a fixed count is walked trip by trip while that is cheap, so that its counter is a
 * constant in each. Other trips are walked together: first the walk forgets each variable that the loop changes, and
 * then it goes round until nothing more is learnt. */
#include "lint.h"

#include <stdlib.h>

enum { MOST_PASSES = 8, MOST_TRIPS = 64 };

/* In expressions that are walked again: for one loop, and for a kernel. */
enum { LOOP_BUDGET = 30000, KERNEL_BUDGET = 200000 };

/* libclang leaves out the clauses that a `for` lacks, so with no comparison among fewer than three, any may be the test
 * or the step. */
typedef struct parts {
    node *statement, *test, *body, *step;
    int first_unclear;
    bool tests_last;
} parts;

/* A variable that goes from `first` to `last`. `trips` is zero unless that is a constant, and -1 for none. */
typedef struct counter {
    object *variable;
    term first, last;
    int64_t step, trips;
} counter;

void forget_changes(walk *w, node *statement)
{
    for (const node_list *changed = changes_in(statement); changed; changed = changed->next) {
        object *o = find_object(w, clang_getCursorReferenced(changed->item->cursor));
        if (o)
            o->content = unplaced(o->content);
    }
    for (size_t i = 0; i < w->visible_count; i++)
        if (w->visible[i]->addressed)
            w->visible[i]->content = unplaced(w->visible[i]->content);
}

static object *variable_named(walk *w, node *expression)
{
    expression = as_written(expression);
    return expression->kind == CXCursor_DeclRefExpr ? find_object(w, clang_getCursorReferenced(expression->cursor))
                                                    : NULL;
}

static bool is_changed_in(walk *w, node *at, const object *variable)
{
    const node_list *changed = changes_in(at);
    while (changed && variable_named(w, changed->item) != variable)
        changed = changed->next;
    return changed != NULL;
}

/* What an expression is now, or else in every trip of `loop`. It is walked aside, and leaves no trace. */
static term term_aside(walk *w, node *expression, node *loop)
{
    state before = state_now(w);
    const bool impossible = w->impossible;
    if (loop)
        forget_changes(w, loop);
    w->impossible = true;
    w->repeating++;
    const term fixed = folded_value_of(w, expression).term;
    w->repeating--;
    w->impossible = impossible;
    state_restore(w, &before);
    state_free(&before);
    return fixed;
}

static int64_t step_in(walk *w, const parts *p)
{
    if (p->step->kind == CXCursor_UnaryOperator)
        return step_of(p->step);
    const term size =
        is_one_of(operator_of(p->step), "+= -=") ? term_aside(w, child(p->step, 1), p->statement) : (term){0};
    return !is_constant_term(size) ? 0 : *operator_of(p->step) == '+' ? size.low : -size.low;
}

static counter find_counter(walk *w, const parts *p)
{
    if (!p->step || p->test->kind != CXCursor_BinaryOperator || !changed_by(p->step) || is_dead(w))
        return (counter){0};
    object *k = variable_named(w, child(p->test, 0));
    if (!k || k != variable_named(w, changed_by(p->step)) || !k->content.term.known || k->addressed ||
        is_changed_in(w, p->body, k) || changes_in(p->test))
        return (counter){0};
    const char *symbol = operator_of(p->test);
    const int64_t step = step_in(w, p), sign = step > 0 ? 1 : -1;
    const CXType type = type_of(k->declaration), compared = type_of(child(p->test, 0));
    if (!step || !is_one_of(symbol, step > 0 ? "< <=" : "> >="))
        return (counter){0};
    counter c = {k, k->content.term, term_aside(w, child(p->test, 1), p->statement), step, 0};
    c.last = symbol[1] ? c.last : term_operated("-", c.last, constant_term(sign));
    /* It must not wrap, in its own type or in that of the test. */
    const term all = term_hull(c.first, term_operated("+", c.last, constant_term(step)));
    if (!term_converted(term_converted(all, type), compared).known ||
        (all.index != HPI_AT_CONSTANT && !term_converted(constant_term(-1), compared).known))
        return (counter){0};
    const int64_t distance = sign * ((int64_t)c.last.low - c.first.low);
    if (is_constant_term(c.first) && is_constant_term(c.last) && distance < 0) {
        c.trips = -1;
    } else if (is_exact(c.first) && is_exact(c.last) && distance >= 0) {
        c.trips = distance / llabs(step) + 1;
        c.last = term_operated("+", c.first, constant_term((c.trips - 1) * step));
    }
    return c;
}

/* The loop may end here, and may go on. */
static void walk_test(walk *w, node *test, block *loop, bool holds)
{
    const value condition = folded_value_of(w, test);
    const truth known = truth_of(condition);
    if (!holds) {
        note_branch(w, condition);
        note_loop_test(w, condition);
    }
    if (known != SURELY && !holds)
        state_add(w, &loop->exits);
    /* A body that never runs is still held to the rules. */
    w->impossible |= known == NEVER_SO;
}

static void walk_trip(walk *w, const parts *p, block *loop, bool runs)
{
    const bool impossible = w->impossible;
    for (int i = p->first_unclear; i < child_count(p->statement) - 1; i++) {
        state_add(w, &loop->exits);
        note_branch(w, walk_optional(w, child(p->statement, i)));
    }
    if (p->first_unclear < child_count(p->statement) - 1)
        state_add(w, &loop->exits);
    if (p->test && !p->tests_last)
        walk_test(w, p->test, loop, runs);
    walk_statement(w, p->body);
    state_merge(w, &loop->continues);
    loop->continues.reached = false;
    if (p->tests_last)
        walk_test(w, p->test, loop, false);
    if (p->step)
        walk_statement(w, p->step);
    w->reached &= w->impossible == impossible;
    w->impossible = impossible;
}

/* Walks `trips` trips as one, in which the counter is `k`. Afterwards the walk stands before any of them. */
static void walk_trips(walk *w, const parts *p, block *loop, const counter *c, term k, double trips)
{
    const double outer = w->trips;
    const int repeating = w->repeating;
    forget_changes(w, p->statement);
    state entry = state_now(w);
    w->trips *= trips;
    for (int pass = 1;; pass++) {
        if (c->variable)
            c->variable->content.term = k;
        walk_trip(w, p, loop, c->trips > 0);
        forget_changes(w, p->statement);
        const bool grew = state_add(w, &entry);
        state_restore(w, &entry);
        if (grew && (pass == MOST_PASSES || w->repeats > VISIT_LIMIT))
            lose_track(w);
        if (!grew || pass == MOST_PASSES || w->repeats > VISIT_LIMIT)
            break;
        w->repeating = repeating + 1;
        w->trips = 0;
    }
    w->repeating = repeating;
    w->trips = outer;
    state_free(&entry);
}

static size_t effort(const walk *w)
{
    return w->visits + w->repeats;
}

/* The first and the last trip tell how far it always reaches. */
static void walk_counted(walk *w, const parts *p, block *loop, const counter *c)
{
    const size_t before = effort(w);
    const double work = w->found->work;
    walk_trip(w, p, loop, true);
    note_fixed_loop(w, c->trips, w->found->work - work);
    const bool cheap = c->trips <= MOST_TRIPS && (effort(w) - before) * (size_t)c->trips <= LOOP_BUDGET;
    int64_t done = 1;
    w->repeating++;
    for (; done < c->trips && w->reached && cheap && w->repeats < KERNEL_BUDGET; done++)
        walk_trip(w, p, loop, true);
    if (done < c->trips && w->reached) {
        const bool ends = w->repeats < KERNEL_BUDGET;
        walk_trips(w, p, loop, c, term_hull(c->first, c->last), (double)(c->trips - done - ends));
        c->variable->content.term = ends ? c->last : (term){0};
        if (ends)
            walk_trip(w, p, loop, true);
    }
    w->repeating--;
}

/* A loop of another form may be fixed too. It is walked trip by trip for as long as its test is known. */
static void walk_uncounted(walk *w, const parts *p, block *loop, const counter *c)
{
    int64_t constant;
    const int repeating = w->repeating;
    const size_t before = effort(w);
    const bool tries = w->is_nest && p->test && !c->variable && !constant_of(p->test, &constant);
    for (int trip = 0; tries && trip < MOST_TRIPS && !is_dead(w) && effort(w) - before < LOOP_BUDGET &&
                       w->repeats < KERNEL_BUDGET && is_constant_term(term_aside(w, p->test, NULL));
         trip++) {
        walk_trip(w, p, loop, false);
        w->repeating = repeating + 1;
    }
    if (w->reached || w->repeating == repeating) {
        w->found->facts.findings |= c->trips || is_dead(w) ? 0 : HPI_FOUND_INNER_LOOP;
        walk_trips(w, p, loop, c, term_hull(c->first, c->last), c->trips ? (double)c->trips : 1);
        w->reached &= c->trips > 0;
    }
    w->repeating = repeating;
}

static bool compares(node *clause)
{
    return clause->kind == CXCursor_BinaryOperator && is_one_of(operator_of(clause), "< <= > >= == !=");
}

static parts start_loop(walk *w, node *statement)
{
    const int count = child_count(statement);
    node *first = child(statement, 0), *last = last_child(statement);
    if (statement->kind == CXCursor_DoStmt)
        return (parts){statement, last, first, NULL, count, true};
    if (statement->kind == CXCursor_WhileStmt)
        return (parts){statement, first, last, NULL, count, false};
    int test = count == 4 ? 1 : count - 2;
    while (test >= 0 && count < 4 && !compares(unwrapped(child(statement, test))))
        test--;
    if (test == 1 || first->kind == CXCursor_DeclStmt)
        walk_statement(w, first);
    if (test >= 0) {
        node *step = test + 2 < count ? unwrapped(child(statement, test + 1)) : NULL;
        return (parts){statement, unwrapped(child(statement, test)), last, step, count, false};
    }
    /* An assignment before another clause starts the loop, or is its test. */
    if (count == 3 && first->kind == CXCursor_BinaryOperator && changed_by(first))
        walk_statement(w, first);
    return (parts){statement, NULL, last, NULL, first->kind == CXCursor_DeclStmt, false};
}

void walk_loop(walk *w, node *statement)
{
    const parts p = start_loop(w, statement);
    const counter c = w->is_nest ? find_counter(w, &p) : (counter){0};
    block loop = {.kind = LOOP_BLOCK, .statement = statement};
    open_block(w, &loop);
    add_guard(w, (lineage){0});
    int64_t condition;
    if (c.trips < 0 || (p.tests_last && constant_of(p.test, &condition) && !condition)) {
        walk_trip(w, &p, &loop, false);
    } else if (c.trips && w->repeats < KERNEL_BUDGET) {
        walk_counted(w, &p, &loop, &c);
    } else {
        walk_uncounted(w, &p, &loop, &c);
    }
    close_block(w, &loop);
    if (c.variable && !c.trips)
        c.variable->content = unplaced(c.variable->content);
}
