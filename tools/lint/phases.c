/* Finds the phases that a CPU's compiler may run as vector code without proving that their items are apart.
 *
 * The rules keep items from racing. But told so, gcc would share an item's own arrays between lanes, take a group's
 * atomics for plain updates, and reorder one item's touches. So such a phase keeps nothing in memory, has no atomic,
 * and its one store is the last thing that it touches. A phase is known only by its line, in whichever file. */
#include "lint.h"

struct phase_flow {
    phase_flow *outer;
    const block *around;
    const frame *frame;
    bool had_memory, has_stored, is_tangled;
};

typedef struct phase_line {
    struct phase_line *next;
    unsigned line;
    bool is_apart;
} phase_line;

static phase_line *lines;

void open_flow(walk *w)
{
    phase_flow *opened = allocate(sizeof *opened);
    *opened = (phase_flow){w->flow, w->frame->block, w->frame, .had_memory = w->found->has_memory};
    tangle_flow(w);
    w->flow = opened;
    w->found->has_memory = false;
}

void tangle_flow(walk *w)
{
    if (w->flow)
        w->flow->is_tangled = true;
}

static bool is_in_a_loop(const walk *w)
{
    for (const frame *f = w->frame; f != w->flow->frame->caller; f = f->caller)
        for (const block *b = f->block; b && b != w->flow->around; b = b->outer)
            if (b->kind == LOOP_BLOCK)
                return true;
    return false;
}

void note_flow(walk *w, value place, touch_kind kind)
{
    bool is_own = place.targets != NULL, is_part = false;
    for (const target *t = place.targets; t; t = t->next) {
        is_own &= t->object->kind == VARIABLE || t->object->kind == INDEX || t->object->kind == ARGUMENT;
        is_part |= t->object->kind == PART;
    }
    if (!w->flow || is_own)
        return;
    w->flow->is_tangled |= w->flow->has_stored || is_part || (kind != READ && is_in_a_loop(w));
    w->flow->has_stored |= kind != READ;
}

static void note_line(unsigned line, bool is_apart)
{
    phase_line *found = lines;
    while (found && found->line != line)
        found = found->next;
    if (!found) {
        found = allocate(sizeof *found);
        *found = (phase_line){lines, line, true};
        lines = found;
    }
    found->is_apart &= is_apart;
}

void close_flow(walk *w, node *marker, bool is_plain)
{
    const phase_flow *closed = w->flow;
    unsigned last;
    clang_getPresumedLocation(clang_getRangeEnd(clang_getCursorExtent(marker->cursor)), NULL, &last, NULL);
    /* Where a macro's arguments take several lines, compilers differ in which of them that is. */
    const unsigned first = line_of(marker);
    const bool is_apart = is_plain && first == last && !closed->is_tangled && !w->found->has_memory;
    for (unsigned line = first; line <= first || line <= last; line++)
        note_line(line, is_apart);
    w->found->has_memory |= closed->had_memory;
    w->flow = closed->outer;
}

void write_phases(FILE *file)
{
    for (const phase_line *one = lines; one; one = one->next)
        if (one->is_apart)
            fprintf(file, "#define HPI_APART_AT_%u ~, 1\n", one->line);
}
