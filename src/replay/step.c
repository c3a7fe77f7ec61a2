/* Running a step, and keeping it beyond the call that made it. */
#include "step.h"
#include "segments/segments.h"

#include <stdlib.h>
#include <string.h>

static hp_status prepare_launch(const hpi_step *step, const hp_device *device, hpi_dispatch_room *room,
                                hpi_dispatch *dispatch)
{
    hpi_launch_request request = step->resolved.links ? step->resolved : step->launch;
    const hpi_loaded *kernel;
    request.unkept = step->launch.unkept;
    HPI_TRY(hpi_kernel_load(hpi_step_call(step), request.kernel, device, &kernel));
    if (kernel->global_count && !request.links) {
        HPI_TRY(hpi_check_argument_count(kernel, request.args, request.count));
        hpi_add_globals(kernel, request.args, room->args);
        request.args = room->args, request.count = kernel->argument_count;
    }
    HPI_TRY(hpi_launch_prepare_in(&request, kernel, &room->block, room->bindings, dispatch));
    return request.links ? hpi_links_join(request.links, dispatch) : HP_OK;
}

hp_status hpi_step_resolve(hp_queue *queue, hpi_step *step, bool *has_changed)
{
    const hpi_loaded *kernel = step->launches ? hpi_kernel_find(step->launch.kernel, queue->device) : NULL;
    if (!kernel || !(step->linked || hpi_has_links(kernel, step->launch.args, step->launch.count)))
        return HP_OK;
    if (!step->linked)
        HPI_TRY(hpi_linked_create(kernel, &step->linked));
    step->resolved = step->launch;
    HPI_TRY(hpi_linked_resolve(queue, step->linked, kernel, &step->resolved, has_changed));
    hpi_links_note_stray(queue, step->resolved.links, kernel->name);
    if (step->resolved.links->map)
        return hpi_fail(HP_ERROR_UNSUPPORTED,
                        "%s: a recording cannot hold a kernel that may store pointers in a mirror; launch it by itself",
                        kernel->name);
    return HP_OK;
}

hp_status hpi_step_check(const hpi_step *step, const hp_device *device, hpi_dispatch_room *room, hpi_dispatch *dispatch,
                         hpi_needs *needs)
{
    if (!step->launches)
        return hpi_transfer_check(&step->transfer, room->bindings, needs);
    HPI_TRY(prepare_launch(step, device, room, dispatch));
    if (dispatch->result_count)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: a recording cannot keep hp_arg_result(); pass a buffer, and read it after the replay",
                        dispatch->name);
    *needs = hpi_launch_needs(dispatch);
    return HP_OK;
}

hp_status hpi_step_submit(hp_queue *queue, const hpi_step *step)
{
    hpi_dispatch_room room;
    hpi_dispatch dispatch;
    hpi_needs needs;
    HPI_TRY(hpi_step_check(step, queue->device, &room, &dispatch, &needs));
    return step->launches ? hpi_launch_submit(queue, &dispatch) : hpi_transfer_submit(queue, &step->transfer, &needs);
}

/* One allocation: this, then room for the views, the arguments, the uses and the bytes of values. */
typedef struct kept_step {
    hpi_step step;
    hpi_hints hints;
    hpi_owner *module;
    char *unused;
    size_t view_count;
    hp_buffer views[];
} kept_step;

static void *keep_bytes(kept_step *kept, const void *bytes, size_t count)
{
    if (!count)
        return NULL;
    kept->unused += count;
    return memcpy(kept->unused - count, bytes, count);
}

static hp_buffer *keep_buffer(kept_step *kept, const hp_buffer *buffer)
{
    if (!buffer)
        return NULL;
    hp_buffer *view = &kept->views[kept->view_count++];
    const hpi_patch patch = hpi_patch_of_buffer(buffer);
    hpi_view_init(view, &patch, buffer->shaped ? buffer->element_bytes : 0);
    view->shape = buffer->shape;
    view->has_origin = buffer->has_origin;
    return view;
}

static void keep_launch(kept_step *kept, hpi_launch_request *launch)
{
    hp_arg *args = keep_bytes(kept, launch->args, launch->count * sizeof *args);
    hp_buffer_use *uses = keep_bytes(kept, launch->uses, launch->use_count * sizeof *uses);
    for (size_t i = 0; i < launch->count; i++) {
        if (args[i].hpi_kind == HPI_ARG_BUFFER)
            args[i].hpi_value.buffer = keep_buffer(kept, args[i].hpi_value.buffer);
        if (args[i].hpi_kind == HPI_ARG_BYTES && args[i].hpi_bytes)
            args[i].hpi_value.pointer = keep_bytes(kept, args[i].hpi_value.pointer, args[i].hpi_bytes);
    }
    for (size_t i = 0; i < launch->use_count; i++)
        uses[i].buffer = keep_buffer(kept, uses[i].buffer);
    if (hpi_count_of(&launch->range))
        launch->range.hpi_segments = (hp_segments *)(void *)keep_buffer(kept, hpi_count_of(&launch->range));
    launch->args = args;
    launch->uses = uses;
    if (launch->hints) {
        kept->hints = *launch->hints;
        launch->hints = &kept->hints;
    }
}

static void keep_transfer(kept_step *kept, hpi_transfer *transfer)
{
    transfer->to.buffer = keep_buffer(kept, transfer->to.buffer);
    transfer->from.buffer = keep_buffer(kept, transfer->from.buffer);
    transfer->pattern = keep_bytes(kept, transfer->pattern, transfer->pattern_bytes);
}

hp_status hpi_step_keep(const hpi_step *step, const hp_device *device, hpi_step **out)
{
    hpi_dispatch_room room;
    hpi_dispatch dispatch;
    hpi_needs needs;
    hpi_step unresolved = *step;
    unresolved.linked = NULL, unresolved.resolved.links = NULL;
    HPI_TRY(hpi_step_check(&unresolved, device, &room, &dispatch, &needs));
    size_t views = 2, bytes = HP_MAX_PATTERN_BYTES;
    if (step->launches) {
        const hpi_launch_request *launch = &step->launch;
        views = launch->use_count + 1;
        bytes = launch->count * sizeof(hp_arg) + launch->use_count * sizeof(hp_buffer_use);
        for (size_t i = 0; i < launch->count; i++) {
            views += launch->args[i].hpi_kind == HPI_ARG_BUFFER;
            bytes += launch->args[i].hpi_kind == HPI_ARG_BYTES ? launch->args[i].hpi_bytes : 0;
        }
    }
    kept_step *kept = calloc(1, sizeof *kept + views * sizeof(hp_buffer) + bytes);
    if (!kept)
        return hpi_fail_memory(hpi_step_call(step));
    kept->step = unresolved;
    kept->unused = (char *)(kept->views + views);
    if (step->launches)
        keep_launch(kept, &kept->step.launch);
    else
        keep_transfer(kept, &kept->step.transfer);
    kept->module = step->launches && dispatch.kernel->module ? dispatch.kernel->module->owner : NULL;
    hpi_owner_hold(kept->module);
    if (hpi_step_segments(step))
        atomic_fetch_add(&hpi_step_segments(step)->holders, 1);
    *out = &kept->step;
    return HP_OK;
}

void hpi_step_destroy(hpi_step *step)
{
    kept_step *kept = (kept_step *)step;
    for (size_t i = 0; i < kept->view_count; i++)
        hpi_view_release(&kept->views[i]);
    hpi_linked_destroy(step->linked);
    hp_segments_destroy(hpi_step_segments(step));
    hpi_owner_release(kept->module);
    free(kept);
}
