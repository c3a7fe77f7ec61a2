/* Reading what the lint found in a kernel, from the lines that abi.h describes. */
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

/* The pointer whose name starts `text`, or NULL. */
static const hpi_parameter *find_argument(const hpi_loaded *kernel, const char *text, int *position)
{
    const size_t length = strcspn(text, " ");
    *position = 0;
    for (hpi_u32 i = 0; i < kernel->signature->parameter_count; i++) {
        const hpi_parameter *p = &kernel->parameters[i];
        if (p->kind == HPI_POINTER && strncmp(kernel->labels[i].name, text, length) == 0 &&
            !kernel->labels[i].name[length])
            return p;
        *position += p->kind < HPI_SHAPE;
    }
    return NULL;
}

static hp_status add_reach(hpi_loaded *kernel, const char *text)
{
    int position;
    int64_t n[5];
    const hpi_parameter *parameter = find_argument(kernel, text, &position);
    text += strcspn(text, " ");
    for (size_t i = 0; i < sizeof n / sizeof *n; i++)
        n[i] = strtol(text, (char **)&text, 10);
    if (!parameter || n[0] < -1 || n[0] >= HP_MAX_RANK || n[1] < -1 || n[1] >= HP_MAX_RANK)
        return hpi_fail(HP_ERROR_IMAGE, "%s: what the lint stored does not fit the kernel; rebuild it", kernel->name);
    hpi_reach *reaches = realloc(kernel->reaches, (kernel->reach_count + 1) * sizeof *reaches);
    if (!reaches)
        return hpi_fail_memory(kernel->name);
    kernel->reaches = reaches;
    reaches[kernel->reach_count++] = (hpi_reach){parameter, position, (int)n[0], (int)n[1], (int)n[4], n[2], n[3]};
    return HP_OK;
}

hp_status hpi_facts_read(hpi_loaded *loaded)
{
    const char *line = loaded->module ? loaded->module->facts : NULL;
    loaded->linted = line != NULL;
    for (; line && *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *reach = after(line, loaded, " reach ");
        loaded->stores_indirectly |= after(line, loaded, " stores") != NULL;
        if (reach)
            HPI_TRY(add_reach(loaded, reach));
    }
    return HP_OK;
}
