/* Giving a launch the mirrors that its walk has found. */
#include "links.h"

#include <stdio.h>
#include <stdlib.h>

void hpi_links_clear(hpi_links *links)
{
    free(links->bindings);
    free(links->holders);
    hpi_address_map_release(links->map);
    *links = (hpi_links){0};
}

hp_status hpi_links_confirm(hp_queue *queue, const hpi_links *links, const char *cause, bool *out)
{
    for (size_t i = 0; i < links->holder_count && links->epoch == hpi_mirror_epoch; i++) {
        hpi_mirror *mirror = links->holders[i].mirror;
        pthread_mutex_lock(&mirror->lock);
        const hp_status status = hpi_pointers_refresh(queue, mirror, cause);
        pthread_mutex_unlock(&mirror->lock);
        HPI_TRY(status);
    }
    *out = links->epoch == hpi_mirror_epoch;
    return HP_OK;
}

static int compare_histories(const void *history, const void *binding)
{
    const uintptr_t a = (uintptr_t)history, b = (uintptr_t)((const hpi_binding *)binding)->history;
    return (a > b) - (a < b);
}

/* An HP_INOUT that only leads to what is written counts as read. */
static bool writes(const hpi_loaded *kernel, const hpi_binding *own)
{
    if (!(own->flags & HPI_WRITES) || (own->flags & (HPI_ONE_RESULT | HPI_EACH_RESULT)) || kernel->tally_count ||
        !hpi_was_found(kernel, HPI_FOUND_SEEN))
        return own->flags & HPI_WRITES;
    HPI_EACH_ACCESS(kernel, access)
        if ((access->flags & HPI_WRITES) && kernel->labels[kernel->takers[access->argument]].name == own->name)
            return true;
    return false;
}

static hp_status check_overlap(const hpi_dispatch *dispatch, const hpi_binding *own, const hpi_binding *link)
{
    if (((own->flags | link->flags) & HPI_ALIASED) || !((link->flags & HPI_WRITES) || writes(dispatch->kernel, own)) ||
        !hpi_regions_overlap(&own->region, &link->region))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: %s leads into the same mirror as the argument %s, and the kernel writes %s; reach it in one "
                    "way, or use an _ALIASED form for the argument, such as HP_IN_ALIASED",
                    dispatch->name, link->name, own->name, link->flags & HPI_WRITES ? link->name : own->name);
}

static hp_status join_own(const hpi_links *links, const hpi_dispatch *dispatch, hpi_binding *own)
{
    const hpi_binding *all = links->bindings + HPI_MAX_BINDINGS, *link = NULL;
    if (own->history)
        link = bsearch(own->history, all, links->mirror_count, sizeof *all, compare_histories);
    for (size_t i = 0; own->kind == HPI_BINDING_POINTER && i < links->mirror_count && !link; i++)
        link = hpi_regions_overlap(&own->region, &all[i].region) ? &all[i] : NULL;
    if (!link)
        return HP_OK;
    own->flags |= HPI_KEEPS_POINTERS;
    return check_overlap(dispatch, own, link);
}

hp_status hpi_links_join(hpi_links *links, hpi_dispatch *dispatch)
{
    if (links->dead_path && dispatch->results)
        return links->dead_value
                   ? hpi_fail(HP_ERROR_INVALID,
                              "%s: the kernel follows %s, which points to memory that %s cannot reach; make a mirror "
                              "of that array, with hp_buffer_create_mirror()",
                              dispatch->name, links->dead_path, dispatch->kernel->device->info.name)
                   : hpi_fail(HP_ERROR_INVALID, "%s: the kernel follows %s, which is NULL", dispatch->name,
                              links->dead_path);
    hpi_binding *own = links->bindings + HPI_MAX_BINDINGS - dispatch->binding_count;
    memcpy(own, dispatch->bindings, dispatch->binding_count * sizeof *own);
    for (size_t i = 0; i < dispatch->binding_count; i++)
        HPI_TRY(join_own(links, dispatch, &own[i]));
    dispatch->bindings = own;
    dispatch->binding_count += links->count;
    return HP_OK;
}

void hpi_links_note_stray(hp_queue *queue, const hpi_links *links, const char *cause)
{
    if (links->count == links->mirror_count || !hpi_device_is_gpu(queue->device))
        return;
    pthread_mutex_lock(&queue->timeline->lock);
    snprintf(queue->stray, sizeof queue->stray, "%s may have followed %s", cause,
             links->bindings[HPI_MAX_BINDINGS + links->mirror_count].name);
    pthread_mutex_unlock(&queue->timeline->lock);
}

hp_status hpi_links_run(hp_queue *queue, hpi_links *links, hpi_dispatch *dispatch, const hp_arg *args,
                        hp_wait_list wait, hp_event **event)
{
    hpi_binding *const own = dispatch->bindings;
    HPI_TRY(hpi_links_join(links, dispatch));
    hpi_links_note_stray(queue, links, dispatch->name);
    const hp_status status = hpi_launch_run(queue, dispatch, args, wait, event);
    dispatch->bindings = own;
    for (size_t i = 0; links->map && i < links->holder_count; i++)
        if (links->holders[i].is_stored)
            hpi_pointers_note_stored(links->holders[i].mirror, links->map);
    return status;
}
