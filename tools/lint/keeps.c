/* Finds a selection that keeps a second value for one element, which would replace the first.
 *
 * From each assignment to the whole of hp_keep(), it follows what runs next, outwards through the statements around it.
 * It gives up at whatever may make that harmless: another use of hp_keep(), or conditions that may exclude each other.
 */
#include "lint.h"

static const char kept_prefix[] = "hpi_selected_";
static const char remedy[] = "an element keeps one value, so launch over an element for each candidate, as with "
                             "HP_RANGE(k, i), or else choose the value first and keep it once";

/* The way down to an expression: it lies in the child `index` of `at`. */
typedef struct step {
    const struct step *outer;
    node *at;
    int index;
} step;

typedef enum course { GOES_ON, BREAKS, CONTINUES, ENDS } course;

static bool is_kept(node *at)
{
    return at->kind == CXCursor_DeclRefExpr && starts_with(name_of(at), kept_prefix);
}

static bool is_whole_keep(node *at)
{
    node *place = at->kind == CXCursor_BinaryOperator ? unwrapped(child(at, 0)) : NULL;
    return place && place->kind == CXCursor_UnaryOperator && is_kept(as_written(child(place, 0)));
}

static bool uses_kept_otherwise(node *at)
{
    bool uses = is_kept(at);
    for (int i = is_whole_keep(at); i < child_count(at) && !uses; i++)
        uses = uses_kept_otherwise(child(at, i));
    return uses;
}

static bool is_loop(node *at)
{
    return at->kind == CXCursor_ForStmt || at->kind == CXCursor_WhileStmt || at->kind == CXCursor_DoStmt;
}

static node *body_of(node *loop)
{
    return loop->kind == CXCursor_DoStmt ? child(loop, 0) : last_child(loop);
}

static bool chooses(node *at)
{
    return at->kind == CXCursor_IfStmt || at->kind == CXCursor_ConditionalOperator;
}

static bool is_dead_branch(node *at, int index)
{
    int64_t constant;
    return index > 0 && chooses(at) && constant_of(child(at, 0), &constant) && (index == 1) != (constant != 0);
}

static bool runs_once(node *loop)
{
    int64_t first, end;
    if (loop->kind == CXCursor_DoStmt)
        return constant_of(last_child(loop), &end) && !end;
    node *start = child(loop, 0), *test = child(loop, 1);
    if (child_count(loop) != 4 || test->kind != CXCursor_BinaryOperator || !constant_of(child(test, 1), &end))
        return false;
    start = start->kind == CXCursor_DeclStmt ? initialiser_of(child(start, 0)) : last_child(start);
    return start && constant_of(start, &first) && first < INT64_MAX &&
           ((same(operator_of(test), "<") && end <= first + 1) || (same(operator_of(test), "<=") && end <= first));
}

/* Whether the child may be skipped when its parent runs. */
static bool is_optional(node *at, int index)
{
    if (is_loop(at))
        return at->kind != CXCursor_DoStmt;
    return index > 0 && (chooses(at) || at->kind == CXCursor_SwitchStmt ||
                         (at->kind == CXCursor_BinaryOperator && is_one_of(operator_of(at), "&& ||")));
}

/* ---- A second assignment ---- */

static node *keep_in(node *at, bool surely)
{
    if (is_whole_keep(at))
        return at;
    if (surely && chooses(at) && keep_in(child(at, 2), true))
        return keep_in(child(at, 1), true);
    node *found = NULL;
    for (int i = 0; i < child_count(at) && !found; i++) {
        if (!is_dead_branch(at, i) && !(surely && is_optional(at, i)))
            found = keep_in(child(at, i), surely);
        if (surely && may_jump(child(at, i)))
            break;
    }
    return found;
}

/* Where a statement leads, after `keep`. That is `guarded` if the statement may also run without it. */
static course course_of(node *statement, node *keep, bool guarded)
{
    course next = GOES_ON;
    switch (statement->kind) {
    case CXCursor_BreakStmt:
        return BREAKS;
    case CXCursor_ContinueStmt:
        return CONTINUES;
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt:
        return ENDS;
    case CXCursor_CompoundStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        for (int i = 0; i < child_count(statement) && next == GOES_ON; i++)
            next = course_of(child(statement, i), keep, guarded);
        return next;
    default:
        break;
    }
    if (uses_kept_otherwise(statement))
        return ENDS;
    node *second = keep_in(statement, guarded);
    if (second)
        refuse(second, "keep", "this replaces the value that line %u has kept; %s", line_of(keep), remedy);
    const bool both_jump = chooses(statement) && may_jump(child(statement, 1)) && may_jump(child(statement, 2));
    return second || both_jump || (guarded && may_jump(statement)) ? ENDS : GOES_ON;
}

/* ---- Another trip of a loop ---- */

static bool names(node *reference, CXCursor variable)
{
    return reference->kind == CXCursor_DeclRefExpr &&
           clang_equalCursors(clang_getCursorReferenced(reference->cursor), variable);
}

static bool declares(node *at, CXCursor variable)
{
    bool found = at->kind == CXCursor_VarDecl && clang_equalCursors(at->cursor, variable);
    for (int i = 0; i < child_count(at) && !found; i++)
        found = declares(child(at, i), variable);
    return found;
}

/* Whether anything under `at` may change the variable; with `sets`, only by =. */
static bool changes(node *at, CXCursor variable, bool sets)
{
    node *place = changed_by(at);
    if (!place && at->kind == CXCursor_UnaryOperator && same(operator_of(at), "&"))
        place = unwrapped(child(at, 0));
    while (place && (place->kind == CXCursor_MemberRefExpr || place->kind == CXCursor_ArraySubscriptExpr))
        place = as_written(child(place, 0));
    bool found = place && names(place, variable) && (!sets || at->kind == CXCursor_BinaryOperator);
    for (int i = 0; i < child_count(at) && !found; i++)
        found = changes(child(at, i), variable, sets);
    return found;
}

static bool varies_in(node *expression, node *loop)
{
    const CXCursor variable = clang_getCursorReferenced(expression->cursor);
    if (expression->kind == CXCursor_DeclRefExpr && !starts_with(name_of(expression), "hpi_"))
        return declares(loop, variable) || changes(loop, variable, false);
    bool varies = same(callee_of(expression), "hpi_lint_atomic");
    for (int i = 0; i < child_count(expression) && !varies; i++)
        varies = varies_in(child(expression, i), loop);
    return varies;
}

/* Whether it is a variable that carries something from trip to trip. */
static bool is_carried(node *expression, node *loop)
{
    expression = as_written(expression);
    expression = changed_by(expression) ? changed_by(expression) : expression;
    const CXCursor variable = clang_getCursorReferenced(expression->cursor);
    return expression->kind == CXCursor_DeclRefExpr && !declares(body_of(loop), variable) &&
           changes(loop, variable, false);
}

/* Whether a condition may have the given truth in only one trip, as `k == 0` and `!found` do. */
static bool picks_a_trip(node *condition, bool holds, node *loop)
{
    condition = as_written(condition);
    const bool operates = condition->kind == CXCursor_BinaryOperator || condition->kind == CXCursor_UnaryOperator;
    const char *symbol = operates ? operator_of(condition) : "";
    if (same(symbol, "!"))
        return picks_a_trip(child(condition, 0), !holds, loop);
    if (same(symbol, holds ? "&&" : "||"))
        return picks_a_trip(child(condition, 0), holds, loop) || picks_a_trip(child(condition, 1), holds, loop);
    if (same(symbol, holds ? "==" : "!="))
        return is_carried(child(condition, 0), loop) || is_carried(child(condition, 1), loop);
    return !holds && is_carried(condition, loop);
}

/* Whether `branch` sets a variable that the condition tests, as in a search for the best. */
static bool is_reset_by(node *condition, node *branch, node *loop)
{
    bool found = condition->kind == CXCursor_DeclRefExpr && is_carried(condition, loop) &&
                 changes(branch, clang_getCursorReferenced(condition->cursor), true);
    for (int i = 0; i < child_count(condition) && !found; i++)
        found = is_reset_by(child(condition, i), branch, loop);
    return found;
}

/* Whether the conditions between a loop and the keep at the end of `path` may pick one trip on purpose. */
static bool is_picked(const step *path, node *loop)
{
    node *branch = NULL;
    for (const step *s = path; s->at != loop; s = s->outer) {
        node *first = child(s->at, 0);
        if (chooses(s->at) && s->index > 0) {
            branch = branch ? branch : child(s->at, s->index);
            if (picks_a_trip(first, s->index == 1, loop) || is_reset_by(first, branch, loop))
                return true;
        }
        if (s->at->kind == CXCursor_SwitchStmt && is_carried(first, loop))
            return true;
        for (int i = 0; s->at->kind == CXCursor_CompoundStmt && i < s->index; i++) {
            node *before = child(s->at, i);
            if (chooses(before) && may_jump(before) &&
                (picks_a_trip(child(before, 0), false, loop) ||
                 (before->kind == CXCursor_IfStmt && is_reset_by(child(before, 0), branch ? branch : s->at, loop))))
                return true;
        }
    }
    const int test = loop->kind == CXCursor_WhileStmt ? 0 : 1;
    return branch && child(loop, test) != body_of(loop) &&
           (picks_a_trip(child(loop, test), true, loop) || is_reset_by(child(loop, test), branch, loop));
}

static void follow_keep(node *keep, const step *path)
{
    course next = uses_kept_otherwise(keep) ? ENDS : GOES_ON;
    bool guarded = false;
    for (const step *s = path; s && next != ENDS; s = s->outer) {
        node *at = s->at;
        for (int i = s->index + 1; at->kind == CXCursor_CompoundStmt && i < child_count(at) && next == GOES_ON; i++)
            next = course_of(child(at, i), keep, guarded);
        if (at->kind == CXCursor_BinaryOperator && s->index == 0 && !*operator_of(at) && next == GOES_ON)
            next = course_of(child(at, 1), keep, guarded);
        if (is_loop(at) && next != BREAKS && child(at, s->index) == body_of(at) && !runs_once(at)) {
            if (!uses_kept_otherwise(at) && varies_in(child(keep, 1), at) && !is_picked(path, at))
                refuse(keep, "keep", "the next trip of the loop on line %u replaces what this keeps; %s", line_of(at),
                       remedy);
        }
        if (is_loop(at) || (at->kind == CXCursor_SwitchStmt && next == BREAKS))
            next = GOES_ON;
        guarded |= is_optional(at, s->index);
    }
}

static void find_keeps(node *at, const step *path)
{
    if (is_whole_keep(at))
        follow_keep(at, path);
    for (int i = 0; i < child_count(at); i++)
        if (!is_dead_branch(at, i))
            find_keeps(child(at, i), &(step){path, at, i});
}

void check_keeps(node *kernel)
{
    for (int i = 0; i < child_count(kernel); i++)
        if (child(kernel, i)->kind == CXCursor_ParmDecl && starts_with(name_of(child(kernel, i)), kept_prefix))
            find_keeps(last_child(kernel), NULL);
}
