/* A launch whose kernel reads globals or follows pointers. Its arguments are made afresh from the caller's each time:
 * with the globals, and with the device's addresses. What they lead to is kept from one launch to the next. */
#ifndef HIPAR_LAUNCH_LINKED_H
#define HIPAR_LAUNCH_LINKED_H

#include "links.h"

typedef struct hpi_linked hpi_linked;

static inline bool hpi_has_links(const hpi_loaded *kernel, const hp_arg *args, size_t count)
{
    bool has_pointer = false;
    for (size_t i = 0; args && atomic_load_explicit(&hpi_mirror_count, memory_order_relaxed) && i < count; i++)
        has_pointer |= args[i].hpi_kind == HPI_ARG_POINTER && args[i].hpi_value.pointer;
    return has_pointer || hpi_is_linked(kernel);
}

/* Adds the globals to the caller's arguments, as they lie in the program. Such arguments are fit to be checked. */
void hpi_add_globals(const hpi_loaded *kernel, const hp_arg *args, hp_arg out[HPI_MAX_PARAMETERS]);

hp_status hpi_linked_create(const hpi_loaded *kernel, hpi_linked **out);
void hpi_linked_destroy(hpi_linked *linked);

/* Points the request, whose count has been checked, at arguments and links that are `linked`'s own. Sets
 * `*has_changed`, which may be NULL, if any differs from last time. */
hp_status hpi_linked_resolve(hp_queue *queue, hpi_linked *linked, const hpi_loaded *kernel, hpi_launch_request *request,
                             bool *has_changed);

/* A queue keeps those of its latest launches. One that is taken is the caller's alone. */
hp_status hpi_linked_take(hp_queue *queue, const hpi_loaded *kernel, const hp_arg *args, hpi_linked **out);
void hpi_linked_put_back(hp_queue *queue, hpi_linked *linked);

/* The hook for a queue that is being destroyed. */
void hpi_linked_forget(hp_queue *queue);

#endif
