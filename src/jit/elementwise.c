/* The one-line form. The statements used most lately stay loaded. */
#include "queue/queue.h"
#include "statement.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_STATEMENTS = 256 };

static const char call[] = HPI_STATEMENT_KERNEL;

typedef struct loaded_statement {
    struct loaded_statement *next;
    const hp_device *device;
    hp_module *module;
    const hp_kernel *kernel;
    atomic_int holders; /* the list, and each call that is launching it */
    char source[];
} loaded_statement;

HPI_PROCESS_MUTEX(lock)
static loaded_statement *latest;

static void release(loaded_statement *statement)
{
    if (statement && atomic_fetch_sub(&statement->holders, 1) == 1) {
        hp_module_destroy(statement->module);
        free(statement);
    }
}

static loaded_statement *hold_known(const hp_device *device, const char *source)
{
    pthread_mutex_lock(&lock);
    loaded_statement **link = &latest;
    while (*link && ((*link)->device != device || strcmp((*link)->source, source) != 0))
        link = &(*link)->next;
    loaded_statement *found = *link;
    if (found) {
        atomic_fetch_add(&found->holders, 1);
        *link = found->next;
        found->next = latest;
        latest = found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void remember(loaded_statement *statement)
{
    pthread_mutex_lock(&lock);
    atomic_fetch_add(&statement->holders, 1);
    statement->next = latest;
    latest = statement;
    loaded_statement **link = &latest;
    for (int kept = 0; *link && kept < KEPT_STATEMENTS; kept++)
        link = &(*link)->next;
    loaded_statement *oldest = *link;
    *link = NULL;
    pthread_mutex_unlock(&lock);
    release(oldest);
}

static hp_status hold(hp_queue *queue, const char *source, loaded_statement **out)
{
    *out = hold_known(queue->device, source);
    if (*out)
        return HP_OK;
    const size_t bytes = strlen(source) + 1;
    loaded_statement *statement = *out = calloc(1, sizeof *statement + bytes);
    if (!statement)
        return hpi_fail_memory(call);
    statement->device = queue->device;
    statement->holders = 1;
    memcpy(statement->source, source, bytes);
    const hp_module_options options = {.size = sizeof options, .name = "<statement>"};
    HPI_TRY(hp_module_compile(queue, source, &options, &statement->module));
    HPI_TRY(hp_module_get_kernel(statement->module, call, &statement->kernel));
    remember(statement);
    return HP_OK;
}

static hp_status launch(hp_queue *queue, const hp_kernel *kernel, const hp_index_range *range, hp_wait_list wait,
                        hp_event **event, const hp_named_arg *named, size_t count)
{
    hp_arg args[HPI_MAX_NAMED];
    for (size_t i = 0; i < count; i++)
        args[i] = named[i].hpi_arg;
    hp_range elements = hp_elements(1);
    elements.hpi_axes.rank = (int)range->hpi_dimensions;
    for (int64_t axis = 0; axis < range->hpi_dimensions; axis++)
        elements.hpi_axes.count[axis] = range->hpi_counts[range->hpi_dimensions - 1 - axis];
    return hp_launch_args(queue, kernel, elements, NULL, wait, event, args, count);
}

hp_status hp_elementwise_args(hp_queue *queue, hp_index_range range, const char *statement, hp_wait_list wait,
                              hp_event **event, const hp_named_arg *args, size_t count)
{
    HPI_TRY(hpi_queue_enter(call, queue, event));
    if (!statement || (count && !args))
        return hpi_fail_null(call, statement ? "the array of arguments" : "the statement");
    if (range.hpi_dimensions < 1 || range.hpi_dimensions > 3)
        return hpi_fail(HP_ERROR_INVALID, "%s: its range must come from hp_indices()", call);
    if (count > HPI_MAX_NAMED)
        return hpi_fail(HP_ERROR_LIMIT, "%s: has %zu arguments, and the limit is %d", call, count, HPI_MAX_NAMED);
    hpi_build *arena = hpi_build_create();
    if (!arena)
        return hpi_fail_memory(call);
    const char *source;
    loaded_statement *loaded = NULL;
    hp_status status = hpi_statement_source(arena, (int)range.hpi_dimensions, statement, args, count, &source);
    if (status == HP_OK)
        status = hold(queue, source, &loaded);
    if (status == HP_OK)
        status = launch(queue, loaded->kernel, &range, wait, event, args, count);
    release(loaded);
    hpi_build_destroy(arena);
    return status;
}
