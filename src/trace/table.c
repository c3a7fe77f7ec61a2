/* The table of time by kernel. */
#define _GNU_SOURCE
#include "loader/kernel.h"
#include "parts.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *tree; /* finds a row */
static hpi_row **rows;
static size_t row_count, row_capacity;

enum { MOST_NOTES = 200 };
static char *notes[MOST_NOTES];
static size_t note_count;

void hpi_table_note(const char *text)
{
    for (size_t i = 0; i < note_count; i++)
        if (strcmp(notes[i], text) == 0)
            return;
    if (note_count < MOST_NOTES && (notes[note_count] = strdup(text)))
        note_count++;
}

static int compare_keys(const void *first, const void *second)
{
    const hpi_row *a = first, *b = second;
    if (a->device != b->device)
        return strcmp(a->device->info.name, b->device->info.name);
    const int names = strcmp(a->name, b->name);
    return names ? names : memcmp(&a->uses, &b->uses, sizeof a->uses);
}

/* The share of a compute unit's waves that the launch's groups can fill. */
static double occupancy_of(const hpi_dispatch *dispatch, const hpi_row *row)
{
    const hp_device *device = row->device;
    const int items = (int)row->uses.items, width = device->info.wave_width;
    const int capacity = device->backend->unit_items ? device->backend->unit_items(device->index) : 0;
    int groups;
    if (!capacity ||
        device->backend->kernel_residency(device->index, dispatch->function, items, dispatch->local_bytes, &groups))
        return 0;
    if (row->uses.most_groups)
        groups = (int)hpi_min(groups, (int64_t)row->uses.most_groups);
    return (double)(groups * hpi_divide_up(items, width) * width) / capacity;
}

/* The row has its own copy of the name, since a kernel that was built at run time can be destroyed. */
static hpi_row *add_row(const hpi_row *key)
{
    if (row_count == row_capacity) {
        hpi_row **grown = realloc(rows, (2 * row_capacity + 16) * sizeof *rows);
        if (!grown)
            return NULL;
        rows = grown;
        row_capacity = 2 * row_capacity + 16;
    }
    const size_t name_bytes = strlen(key->name) + 1;
    hpi_row *row = malloc(sizeof *row + name_bytes);
    if (!row)
        return NULL;
    *row = *key;
    row->name = memcpy(row + 1, key->name, name_bytes);
    if (!tsearch(row, &tree, compare_keys)) {
        free(row);
        return NULL;
    }
    return rows[row_count++] = row;
}

hpi_row *hpi_table_find(const hp_device *device, const hpi_deed *deed)
{
    const hpi_dispatch *dispatch = deed->dispatch;
    hpi_row key = {.name = deed->name, .device = device};
    if (dispatch) {
        const hpi_kernel_limits *limits = &dispatch->kernel->entries[dispatch->mapping].limits;
        const int *shape = dispatch->shape;
        key.uses.items = (size_t)shape[0] * shape[1] * shape[2];
        key.uses.registers = (size_t)limits->registers;
        key.uses.local_bytes = limits->static_local_bytes + dispatch->local_bytes;
        if (dispatch->signature->form == HPI_FORM_RANGE && device->info.kind != HP_DEVICE_HOST)
            key.uses.mapping = hpi_mapping_name(dispatch->mapping);
        key.uses.spill_bytes = limits->spill_bytes;
        key.uses.most_groups = dispatch->hints.applied & HP_HINT_OCCUPANCY ? (size_t)dispatch->hints.occupancy : 0;
    }
    hpi_row **known = tfind(&key, &tree, compare_keys);
    if (known)
        return *known;
    key.occupancy = dispatch ? occupancy_of(dispatch, &key) : 0;
    return add_row(&key);
}

/* A region ends where a stripe does, so only its last period lacks a gap. */
static size_t region_bytes(const hpi_region *region)
{
    size_t extent = region->end - region->begin, repeats = 1;
    for (size_t i = region->stripe_count; i--; extent = region->stripes[i].length)
        repeats *= (extent - region->stripes[i].length) / region->stripes[i].period + 1;
    return repeats * extent;
}

double hpi_deed_bytes(const hpi_deed *deed)
{
    if (!deed->dispatch)
        return (double)region_bytes(&deed->bindings[0].region);
    double bytes = 0;
    for (const hpi_binding *b = deed->bindings; b < deed->bindings + deed->binding_count; b++) {
        if (b->flags & HPI_ONE_RESULT)
            bytes += (double)b->element_bytes;
        else if (b->kind == HPI_BINDING_POINTER ||
                 (b->kind == HPI_BINDING_LINK && (b->flags & (HPI_READS | HPI_WRITES))))
            return NAN;
        else if (b->kind == HPI_BINDING_BUFFER)
            bytes += (double)region_bytes(&b->region) * (!!(b->flags & HPI_READS) + !!(b->flags & HPI_WRITES));
    }
    return bytes;
}

static int slowest_first(const void *first, const void *second)
{
    const hpi_row *a = *(hpi_row *const *)first, *b = *(hpi_row *const *)second;
    return a->seconds != b->seconds ? (a->seconds < b->seconds ? 1 : -1) : compare_keys(a, b);
}

static void print_cell(FILE *out, int width, int decimals, bool known, double value, const char *unit)
{
    const locale_t callers = hpi_locale_begin();
    if (known)
        fprintf(out, " %*.*f%s", width - (int)strlen(unit), decimals, value, unit);
    else
        fprintf(out, " %*s", width, "-");
    hpi_locale_end(callers);
}

static void print_row(FILE *out, int name_width, const hpi_row *row, double total_seconds)
{
    const bool launches = row->uses.items, on_gpu = launches && hpi_device_is_gpu(row->device);
    fprintf(out, "%-*s  %-9s %8" PRIu64, name_width, row->name, row->device->info.name, row->calls);
    print_cell(out, 11, 3, true, 1e3 * row->seconds, "");
    print_cell(out, 6, 1, total_seconds > 0, 100 * row->seconds / total_seconds, "%");
    print_cell(out, 10, 1, true, 1e6 * row->seconds / (double)row->calls, "");
    print_cell(out, 8, 1, row->bytes > 0 && row->seconds > 0, 1e-9 * row->bytes / row->seconds, "");
    print_cell(out, 5, 0, launches, (double)row->uses.items, "");
    print_cell(out, 9, 0, on_gpu, (double)row->uses.registers, "");
    print_cell(out, 5, 0, on_gpu, (double)row->uses.spill_bytes, "");
    print_cell(out, 6, 0, launches, (double)row->uses.local_bytes, "");
    print_cell(out, 9, 0, row->occupancy > 0, 100 * row->occupancy, "%");
    fprintf(out, " %s\n", row->uses.mapping ? row->uses.mapping : "-");
}

static void print_table(FILE *out, long rank, uint64_t untimed)
{
    int name_width = (int)strlen("name");
    double total_seconds = 0;
    for (size_t i = 0; i < row_count; i++) {
        name_width = (int)hpi_max(name_width, (int64_t)strlen(rows[i]->name));
        total_seconds += rows[i]->seconds;
    }
    if (rank < 0)
        fputs("hipar profile\n", out);
    else
        fprintf(out, "hipar profile of rank %ld\n", rank);
    fprintf(out,
            "%-*s  device       calls    total ms  share    mean us     GB/s group registers spill  local occupancy "
            "mapping\n",
            name_width, "name");
    for (size_t i = 0; i < row_count; i++)
        if (rows[i]->calls)
            print_row(out, name_width, rows[i], total_seconds);
    for (size_t i = 0; i < note_count; i++)
        fprintf(out, "%s\n", notes[i]);
    if (untimed)
        fprintf(out, "calls that could not be timed: %" PRIu64 "\n", untimed);
}

void hpi_table_print(long rank, uint64_t untimed)
{
    if (!row_count && !untimed)
        return;
    if (row_count)
        qsort(rows, row_count, sizeof *rows, slowest_first);
    /* In one write, so that the tables of several ranks do not mix. */
    char *text = NULL;
    size_t length;
    FILE *memory = open_memstream(&text, &length);
    print_table(memory ? memory : stderr, rank, untimed);
    if (memory && fclose(memory) == 0 && text)
        fputs(text, stderr);
    free(text);
}

void hpi_table_clear(void)
{
    tdestroy(tree, free);
    free(rows);
    while (note_count)
        free(notes[--note_count]);
    tree = rows = NULL;
    row_count = row_capacity = 0;
}
