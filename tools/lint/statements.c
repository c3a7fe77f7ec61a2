/* Walks statements, and holds jumps to rule 3. */
#include "lint.h"

static value walk_branch(walk *w, node *branch, bool possible, lineage test)
{
    const bool impossible = w->impossible;
    const guard *guards = w->guards;
    w->impossible |= !possible;
    add_guard(w, test);
    value result = walk_statement(w, branch);
    result.from = under_guards(w, guards, result.from);
    w->guards = guards;
    w->impossible = impossible;
    w->reached &= possible;
    return result;
}

value walk_optional(walk *w, node *statement)
{
    state skipped = state_now(w);
    const value result = walk_statement(w, statement);
    state_merge(w, &skipped);
    state_free(&skipped);
    return result;
}

void note_branch(walk *w, value condition)
{
    if ((condition.depends & ON_FIRST_INDEX) && !is_dead(w))
        w->found->facts.findings |= HPI_FOUND_BRANCHES;
    if ((condition.depends & ON_FIRST_INDEX_ITSELF) && !is_dead(w))
        w->found->facts.findings |= HPI_FOUND_EDGES;
    w->found->forks |= (condition.depends & ON_CELL) && !is_dead(w);
}

value walk_choice(walk *w, node *choice)
{
    const value condition = folded_value_of(w, child(choice, 0));
    const bool may_hold = truth_of(condition) != NEVER_SO, may_fail = truth_of(condition) != SURELY;
    const bool asked = w->asked;
    w->asked |= (condition.depends & ON_SHAPE) != 0;
    note_branch(w, condition);
    const size_t jumps = w->jumps;
    state before = state_now(w);
    const value first = walk_branch(w, child(choice, 1), may_hold, condition.from);
    state after_first = state_now(w);
    state_restore(w, &before);
    const value second = walk_branch(w, child(choice, 2), may_fail, negated(condition.from));
    /* After a jump, the rest of the block stands under the condition. */
    if (w->jumps != jumps)
        add_guard(w, after_first.reached == w->reached ? (lineage){0}
                     : w->reached                      ? negated(condition.from)
                                                       : condition.from);
    w->asked = asked || (w->asked && w->jumps != jumps);
    state_merge(w, &after_first);
    state_free(&before);
    state_free(&after_first);
    return !may_fail ? first : !may_hold ? second : joined(w, first, second);
}

void walk_declaration(walk *w, node *variable)
{
    if (variable->kind != CXCursor_VarDecl)
        return;
    if (*role_of(variable) && !same(role_of(variable), "rows")) {
        declare_with_role(w, variable);
        return;
    }
    const enum CX_StorageClass storage = clang_Cursor_getStorageClass(variable->cursor);
    if (storage == CX_SC_Auto)
        refuse(variable, name_of(variable), "'%s' is declared auto, which differs between C and C++; write its type",
               name_of(variable));
    const bool lasts = storage == CX_SC_Static || storage == CX_SC_Extern;
    object *made = declare(w, lasts ? STATIC : VARIABLE, variable, unknown_value(w));
    made->global = storage == CX_SC_Extern ? variable : NULL;
    node *initialiser = initialiser_of(variable);
    if (!initialiser)
        return;
    const CXType type = type_of(variable);
    const bool fixed = clang_isConstQualifiedType(type);
    made->content = fixed ? folded_value_of(w, initialiser) : value_of(w, initialiser);
    made->content.known &= fixed;
    if (type.kind == CXType_Pointer && !starts_with(name_of(variable), "hpi_"))
        check_pointer(initialiser, made->content, format("'%s'", name_of(variable)));
    if (!is_array(type))
        check_kept(w, variable, made->content, type);
}

void open_block(walk *w, block *opened)
{
    opened->outer = w->frame->block;
    opened->guards = w->guards;
    opened->entry = state_now(w);
    opened->exits = state_unreached(w);
    opened->continues = state_unreached(w);
    w->frame->block = opened;
}

void close_block(walk *w, block *closed)
{
    state_merge(w, &closed->exits);
    w->frame->block = closed->outer;
    w->guards = closed->guards;
    state_free(&closed->entry);
    state_free(&closed->exits);
    state_free(&closed->continues);
}

void walk_form_body(walk *w, node *statement, node *body)
{
    block form = {.kind = FORM_BLOCK, .statement = statement};
    open_block(w, &form);
    w->guards = NULL;
    walk_statement(w, body);
    state_merge(w, &form.entry);
    close_block(w, &form);
}

/* The loops that only declare a form's indices are no blocks: a `break` in them is the form's. */
static void walk_for(walk *w, node *statement)
{
    node *start = child(statement, 0);
    if (marker_of(statement)) {
        walk_form(w, statement);
    } else if (start->kind == CXCursor_DeclStmt && is_one_of(role_of(last_child(start)), "index team carrier")) {
        walk_statement(w, start);
        walk_statement(w, last_child(statement));
    } else {
        walk_loop(w, statement);
    }
}

static void walk_switch(walk *w, node *statement)
{
    const value chooser = walk_statement(w, child(statement, 0));
    w->asked |= (chooser.depends & ON_SHAPE) != 0;
    note_branch(w, chooser);
    block choice = {.kind = SWITCH_BLOCK, .statement = statement};
    open_block(w, &choice);
    add_guard(w, (lineage){0});
    w->reached = false;
    walk_statement(w, last_child(statement));
    if (!choice.has_default)
        state_merge(w, &choice.entry);
    close_block(w, &choice);
}

/* ---- Jumps ---- */

static const char *form_of(const block *form)
{
    return form_name(marker_of(form->statement));
}

static void refuse_leaving(node *jump, const char *keyword, const block *form)
{
    const char *name = form_of(form);
    if (same(name, "hp_reduce"))
        refuse(jump, keyword, "'%s' leaves hp_reduce before it has a result; let its block run to the end", keyword);
    else
        refuse(jump, keyword, "'%s' leaves %s, whose items do not run in turn; write 'continue' to end this item",
               keyword, name);
}

static void refuse_entering(node *jump, const char *keyword, const char *form)
{
    refuse(jump, keyword, "'%s' jumps into %s; move the label before it", keyword, form);
}

/* hp_each_entry and hp_each_segment are conditions in a body that runs for one tick, so it may be left. */
static block *enclosing_phase(const walk *w)
{
    block *b = w->frame->block;
    while (b && (b->kind != FORM_BLOCK || starts_with(form_of(b), "hp_each_")))
        b = b->outer;
    return b;
}

static void walk_break(walk *w, node *jump)
{
    const bool continues = jump->kind == CXCursor_ContinueStmt;
    block *left = w->frame->block;
    while (left && continues && left->kind == SWITCH_BLOCK)
        left = left->outer;
    if (!left)
        return;
    if (left->kind == FORM_BLOCK && !continues)
        refuse_leaving(jump, "break", left);
    if (!w->impossible)
        state_add(w, continues && left->kind == LOOP_BLOCK ? &left->continues : &left->exits);
    w->jumps++;
    w->reached = false;
}

static void walk_return(walk *w, node *jump)
{
    frame *f = w->frame;
    if (enclosing_phase(w))
        refuse_leaving(jump, "return", enclosing_phase(w));
    if (child_count(jump)) {
        value result = value_of(w, child(jump, 0));
        result.from = under_guards(w, f->guards, result.from);
        if (f->function->is_kernel && type_of(as_written(child(jump, 0))).kind != CXType_Void)
            refuse(jump, "return",
                   "a kernel returns no value; store it in an HP_OUT argument, or fold it into an HP_REDUCE");
        check_pointer(child(jump, 0), result, "the function's result");
        check_kept(w, jump, result, type_of(child(jump, 0)));
        if (!is_dead(w)) {
            f->result = f->has_result ? joined(w, f->result, result) : result;
            f->has_result = true;
        }
    }
    if (!w->impossible)
        state_add(w, &f->exits);
    w->jumps++;
    w->reached = false;
}

/* Whether the label is under `at`. If it is in a form there, `*form` becomes the innermost. */
static bool find_label(node *at, CXCursor label, node **form)
{
    if (at->kind == CXCursor_LabelStmt &&
        clang_equalLocations(clang_getCursorLocation(at->cursor), clang_getCursorLocation(label)))
        return true;
    for (int i = 0; i < child_count(at); i++) {
        if (find_label(child(at, i), label, form)) {
            *form = !*form && marker_of(at) ? at : *form;
            return true;
        }
    }
    return false;
}

static void walk_goto(walk *w, node *jump)
{
    const block *inside = enclosing_phase(w);
    w->jumps++;
    /* The walk does not follow it. Nothing after it is certain, and a pointer may be anything at its label. */
    if (!is_dead(w)) {
        state_add(w, &w->frame->exits);
        lose_track(w);
    }
    node *entered = NULL;
    const CXCursor label = clang_getCursorReferenced(child(jump, 0)->cursor);
    if (!find_label(inside ? last_child(inside->statement) : w->frame->function->definition, label, &entered)) {
        if (inside)
            refuse_leaving(jump, "goto", inside);
        return;
    }
    for (const block *b = w->frame->block; b && entered; b = b->outer)
        entered = b->statement == entered ? NULL : entered;
    if (entered)
        refuse_entering(jump, "goto", form_name(marker_of(entered)));
}

static void walk_case(walk *w, node *label)
{
    block *b = w->frame->block;
    for (; b && b->kind != SWITCH_BLOCK; b = b->outer)
        if (b->kind == FORM_BLOCK)
            refuse_entering(label, "switch", form_of(b));
    if (b) {
        state_merge(w, &b->entry);
        b->has_default |= label->kind == CXCursor_DefaultStmt;
    }
    walk_statement(w, last_child(label));
}

value walk_statement(walk *w, node *statement)
{
    if (clang_isExpression(statement->kind)) {
        w->discarded = unwrapped(statement);
        return value_of(w, statement);
    }

    value result = unknown_value(w);
    const size_t visible = w->visible_count;
    switch (w->visits > VISIT_LIMIT ? CXCursor_NullStmt : statement->kind) {
    case CXCursor_DeclStmt:
        for (int i = 0; i < child_count(statement); i++)
            walk_declaration(w, child(statement, i));
        return result;
    case CXCursor_LabelStmt:
        w->reached = true;
        forget_changes(w, w->frame->function->definition);
        return walk_statement(w, last_child(statement));
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedStmt:
        for (int i = 0; i < child_count(statement); i++)
            result = walk_statement(w, child(statement, i));
        break;
    case CXCursor_IfStmt:
        walk_choice(w, statement);
        break;
    case CXCursor_ForStmt:
        walk_for(w, statement);
        break;
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        walk_loop(w, statement);
        break;
    case CXCursor_SwitchStmt:
        walk_switch(w, statement);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        walk_case(w, statement);
        break;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
        walk_break(w, statement);
        break;
    case CXCursor_ReturnStmt:
        walk_return(w, statement);
        break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        walk_goto(w, statement);
        break;
    case CXCursor_GCCAsmStmt:
        for (size_t i = w->frame->first_visible; i < w->visible_count; i++)
            w->visible[i]->content = unplaced(w->visible[i]->content);
        lose_track(w);
        break;
    default:
        break;
    }
    w->visible_count = visible;
    return result;
}
