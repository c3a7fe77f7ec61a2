/* Converting the facts of a module of format 2, which are text. Each line starts with a kernel's name, and goes on with
 *   stores                                    if it may store through a pointer that is no argument
 *   reach ARGUMENT AXIS INDEX LOW HIGH BITS   if it always indexes the argument of that name along that axis
 * by that index plus LOW, and plus HIGH, in arithmetic of that width. The axis is -1 for a subscript, and the index -1
 * for a constant. The text does not say whether that reads or writes. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

/* What follows the kernel's name and `word` at the start of `line`, or NULL. */
static const char *after(const char *line, const hpi_loaded *kernel, const char *word)
{
    const size_t length = strlen(kernel->name);
    const bool matches = strncmp(line, kernel->name, length) == 0 && strncmp(line + length, word, strlen(word)) == 0;
    return matches ? line + length + strlen(word) : NULL;
}

/* The place of the pointer whose name starts `text`, or -1. */
static int find_argument(const hpi_loaded *kernel, const char *text)
{
    const size_t length = strcspn(text, " ");
    for (hpi_u32 i = 0; i < kernel->signature->parameter_count; i++) {
        const hpi_label *label = &kernel->labels[i];
        if (kernel->parameters[i].kind == HPI_POINTER && strncmp(label->name, text, length) == 0 &&
            !label->name[length])
            return label->argument;
    }
    return -1;
}

static hp_status add_reach(hpi_loaded *kernel, const char *text)
{
    enum { AXIS, INDEX, LOW, HIGH, BITS, NUMBERS };
    int64_t n[NUMBERS];
    hpi_access access = {.argument = find_argument(kernel, text)};
    text += strcspn(text, " ");
    for (int i = 0; i < NUMBERS; i++)
        n[i] = strtol(text, (char **)&text, 10);
    if (access.argument < 0 || n[AXIS] < -1 || n[AXIS] >= HP_MAX_RANK || n[INDEX] < -1 || n[INDEX] >= HP_MAX_RANK)
        return hpi_fail(HP_ERROR_IMAGE, "%s: what the lint stored does not fit the kernel; rebuild it", kernel->name);
    if (n[LOW] < INT32_MIN || n[HIGH] > INT32_MAX)
        return HP_OK;
    access.flags = HPI_ACCESS_ALWAYS | (n[BITS] < 64 ? HPI_ACCESS_NARROW : 0);
    access.indices = n[AXIS] < 0 ? 0 : HP_MAX_RANK;
    for (int d = 0; d < HP_MAX_RANK; d++)
        access.along[d].index = HPI_AT_ANYWHERE;
    access.along[hpi_max(n[AXIS], 0)] = (hpi_offsets){(int)n[INDEX], (int)n[LOW], (int)n[HIGH]};

    hpi_access *all = realloc(kernel->converted, (size_t)(kernel->facts.access_count + 1) * sizeof *all);
    if (!all)
        return hpi_fail_memory(kernel->name);
    kernel->accesses = kernel->converted = all;
    all[kernel->facts.access_count++] = access;
    return HP_OK;
}

hp_status hpi_facts_convert(hpi_loaded *loaded)
{
    const char *line = loaded->module ? loaded->module->stored_facts : NULL;
    loaded->facts.findings =
        (line ? HPI_FOUND_SEEN : 0) | (loaded->module && loaded->module->stored_prints ? HPI_FOUND_PRINTS : 0);
    for (; line && *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *reach = after(line, loaded, " reach ");
        loaded->facts.findings |= after(line, loaded, " stores") ? HPI_FOUND_STORES : 0;
        if (reach)
            HPI_TRY(add_reach(loaded, reach));
    }
    return HP_OK;
}
