/* Makes a kernel's table of facts from what its walk found, and writes that as hipar/facts.h describes. */
#include "lint.h"

#include <limits.h>
#include <string.h>

typedef struct table {
    hpi_access *rows;
    size_t count, capacity;
} table;

static int capped(double count)
{
    return count < INT_MAX ? (int)count : INT_MAX;
}

static bool is_written(const findings *found, int argument)
{
    const access_entry *a = found->accesses;
    while (a && !(a->box.argument == argument && (a->box.flags & HPI_WRITES)))
        a = a->next;
    return a != NULL;
}

static bool are_alike(const hpi_access *a, const hpi_access *b)
{
    bool alike = a->argument == b->argument && a->flags == b->flags && a->indices == b->indices;
    for (int d = 0; d < HP_MAX_RANK; d++)
        alike &= a->along[d].index == b->along[d].index;
    return alike;
}

/* The rows before `first_hull` stay as they are. */
static void add_row(table *t, size_t first_hull, const hpi_access *box)
{
    hpi_access *row = t->rows + first_hull;
    while (row < t->rows + t->count && !are_alike(row, box))
        row++;
    if (row == t->rows + t->count) {
        t->rows = with_room(t->rows, t->count, &t->capacity, sizeof *t->rows);
        t->rows[t->count++] = *box;
        return;
    }
    for (int d = 0; d < HP_MAX_RANK; d++) {
        hpi_offsets *along = &row->along[d];
        along->low = box->along[d].low < along->low ? box->along[d].low : along->low;
        along->high = box->along[d].high > along->high ? box->along[d].high : along->high;
    }
}

/* A written argument's certain touches keep rows of their own, writes first, since a race shows only between those. */
static void add_argument(table *t, const findings *found, int argument)
{
    const size_t first = t->count;
    const bool written = is_written(found, argument);
    for (int kind = HPI_WRITES; kind >= HPI_READS && written; kind--) {
        for (access_entry *a = found->accesses; a && t->count - first < HPI_MAX_EXACT_ACCESSES; a = a->next) {
            if (a->box.argument == argument && (a->box.flags & HPI_ACCESS_ALWAYS) && (a->box.flags & kind)) {
                add_row(t, t->count, &a->box);
                a->has_row = true;
            }
        }
    }
    const size_t first_hull = t->count;
    for (const access_entry *a = found->accesses; a; a = a->next)
        if (a->box.argument == argument && !a->has_row)
            add_row(t, first_hull, &a->box);
}

static bool follows_x(const findings *found, const object *argument)
{
    for (const access_entry *a = found->accesses; a; a = a->next)
        if (a->box.argument == argument->position && (a->box.flags & HPI_ACCESS_ALWAYS) && a->box.along[0].index == 0 &&
            (a->box.indices || found->dimensions == 1))
            return true;
    return false;
}

void finish_findings(walk *w)
{
    findings *found = w->found;
    mark_always(w->reached ? w->trail : NULL);
    bool whole_rows = w->is_nest;
    for (size_t i = 0; i < w->parameter_count; i++) {
        const object *argument = w->visible[i]->argument;
        if (argument && !starts_with(argument->name, "hpi_") && (argument->has_shape || found->dimensions == 1))
            whole_rows &= follows_x(found, argument);
    }
    found->facts.findings |=
        HPI_FOUND_SEEN | (whole_rows ? HPI_FOUND_WHOLE_ROWS : 0) | (found->narrows ? 0 : HPI_FOUND_WIDE);
    found->facts.findings |= path_findings(w);
    find_own_structs(w);
}

static table table_of(findings *found)
{
    /* The walk has them latest first. */
    access_entry *in_order = NULL;
    int arguments = 0;
    double loads = 0;
    while (found->accesses) {
        access_entry *a = found->accesses;
        found->accesses = a->next;
        a->next = in_order;
        in_order = a;
        arguments = a->box.argument >= arguments ? a->box.argument + 1 : arguments;
        loads += a->box.flags & HPI_READS ? a->elements : 0;
    }
    found->accesses = in_order;
    found->facts.loads = capped(loads);
    table t = {0};
    t.rows = with_room(NULL, 0, &t.capacity, sizeof *t.rows);
    for (int argument = 0; argument < arguments; argument++)
        add_argument(&t, found, argument);
    return t;
}

static const char *text_of_row(const hpi_access *row)
{
    const char *text = format(", %d, %d, %d", row->argument, row->flags, row->indices);
    for (int d = 0; d < HP_MAX_RANK; d++)
        text = format("%s, %d, %d, %d", text, row->along[d].index, row->along[d].low, row->along[d].high);
    return text;
}

void write_facts_of(FILE *file, function *kernel)
{
    const table t = table_of(kernel->found);
    const hpi_facts *facts = &kernel->found->facts;
    int product_count, link_count;
    const char *name = name_of(kernel->definition) + strlen("hpi_body_"), *paths;
    const char *links = rows_of_links(kernel, &link_count, &paths);
    const char *products = bounds_for_ints(kernel, &product_count);
    fprintf(file, "#define HPI_FOUND_IN_%s ~, (%d, %d, %d, %d, %zu, %d, %d", name, facts->findings,
            capped(size_of_kernel(kernel)), capped(kernel->found->work), facts->loads, t.count, product_count,
            link_count);
    for (size_t i = 0; i < t.count; i++)
        fputs(text_of_row(&t.rows[i]), file);
    fprintf(file, "%s%s)\n", products, links);
    if (link_count)
        fprintf(file, "#define HPI_PATHS_IN_%s ~, %s\n", name, paths);
    if (has_chosen_array)
        fputs("#define HPI_HAS_CHOSEN_ARRAY\n", file);
    write_loops_of(file, kernel, name);
}
