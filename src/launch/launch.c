/* A launch, from top to bottom: checked, planned, ordered and submitted. */
#include "launch.h"

#include "linked.h"
#include "segments/segments.h"
#include "unwritten.h"

static const char call[] = "hp_launch";

hp_status hpi_launch_prepare_in(const hpi_launch_request *request, const hpi_loaded *kernel, hpi_block *block,
                                hpi_binding *bindings, hpi_dispatch *out)
{
    out->kernel = kernel;
    out->function = kernel->entries[0].function;
    out->mapping = HPI_BY_STRETCH;
    out->name = kernel->name;
    out->signature = kernel->signature;
    out->block = &block->head;
    out->block_bytes = kernel->block_bytes;
    out->static_local_bytes = kernel->entries[0].limits.static_local_bytes;
    out->stack_bytes = kernel->module ? kernel->module->stack_bytes : 0;
    out->bindings = bindings;
    out->hints = request->hints ? *request->hints : (hpi_hints){0};
    HPI_TRY(hpi_plan_range(out, request));
    HPI_TRY(hpi_bind_arguments(out, request->args, request->count));
    if (request->use_count)
        HPI_TRY(hpi_bind_uses(out, request->uses, request->use_count));
    if (request->range.hpi_kind == HPI_RANGE_COUNTED)
        HPI_TRY(hpi_bind_count(out, request));
    if (kernel->device->backend->carries_atomics)
        hpi_tag_written_memory(out, request);
    if (out->results && request->range.hpi_kind != HPI_RANGE_GROUPS && !out->segments)
        HPI_TRY(hpi_check_axes(out));
    if (kernel->facts.access_count && out->results) {
        HPI_TRY(hpi_check_reach(out));
        HPI_TRY(hpi_check_races(out));
    }
    if (!out->is_counted &&
        (request->mapping || (kernel->traits & (HPI_HAS_TILES | HPI_HAS_VECTORS | HPI_HAS_CELL_GRID))))
        HPI_TRY(hpi_map_range(out, request));
    return out->segments ? HP_OK : hpi_plan_passes(out);
}

hp_status hpi_launch_prepare(const hpi_launch_request *request, const hp_device *device, hpi_dispatch_room *room,
                             hpi_dispatch *out)
{
    const hpi_loaded *kernel;
    HPI_TRY(hpi_kernel_load(call, request->kernel, device, &kernel));
    return hpi_launch_prepare_in(request, kernel, &room->block, room->bindings, out);
}

/* The scratch is known only in the turn, since it may have grown for it. */
static hp_status bind_scratch(const hp_queue *queue, hpi_dispatch *dispatch)
{
    const hp_device *device = queue->device;
    char *const scratch = queue->scratch.address;
    dispatch->bindings[dispatch->binding_count++] = (hpi_binding){"scratch",
                                                                  HPI_BINDING_SCRATCH,
                                                                  HPI_READS | HPI_WRITES,
                                                                  1,
                                                                  hpi_region_of_bytes(scratch, dispatch->scratch_bytes),
                                                                  NULL};
    return dispatch->zero_scratch
               ? device->backend->fill(device->index, queue->stream, scratch, dispatch->scratch_bytes, "", 1)
               : HP_OK;
}

static hp_status submit_passes(hp_queue *queue, hpi_dispatch *dispatch)
{
    const hp_device *device = queue->device;
    dispatch->block->fault = queue->gate;
    dispatch->block->scratch = queue->scratch.address;
    if (dispatch->is_counted && device->info.kind == HP_DEVICE_HOST)
        HPI_TRY(hpi_take_count(dispatch));
    if (dispatch->scratch_bytes)
        HPI_TRY(bind_scratch(queue, dispatch));
    for (const hpi_pass *pass = dispatch->passes; pass < dispatch->passes + dispatch->pass_count; pass++) {
        dispatch->block->pass = pass->kind;
        HPI_TRY(device->backend->launch(device->index, queue->stream, dispatch, pass));
    }
    if (dispatch->partitions)
        atomic_store(&dispatch->segments->kept_stamp, dispatch->kept_stamp);
    return HP_OK;
}

hp_status hpi_launch_submit(hp_queue *queue, hpi_dispatch *dispatch)
{
    void *begun = hpi_observe_begin(queue, dispatch->name, true);
    const hp_status status = submit_passes(queue, dispatch);
    const hpi_deed deed = {dispatch->name, dispatch->bindings, dispatch->binding_count, dispatch};
    hpi_observe_end(queue, begun, status == HP_OK ? &deed : NULL);
    return status;
}

hp_status hpi_launch_run(hp_queue *queue, hpi_dispatch *dispatch, const hp_arg *args, hp_wait_list wait,
                         hp_event **event)
{
    hpi_turn turn;
    const hpi_needs needs = hpi_launch_needs(dispatch);
    HPI_TRY(hpi_turn_begin(queue, &needs, wait, event, &turn));
    return dispatch->result_count ? hpi_launch_end_with_results(queue, &turn, dispatch, args)
                                  : hpi_turn_end(queue, &turn, hpi_launch_submit(queue, dispatch));
}

hp_status hpi_launch_now(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event,
                         unsigned *applied_hints)
{
    hp_status status;
    if (hpi_launch_again_with(queue, request, wait, event, applied_hints, &status))
        return status;
    hpi_dispatch_room room;
    hpi_dispatch dispatch;
    HPI_TRY(hpi_launch_prepare(request, queue->device, &room, &dispatch));
    HPI_TRY(hpi_check_tallies_written(&dispatch, NULL, 0));
    HPI_TRY(request->links ? hpi_links_run(queue, request->links, &dispatch, request->args, wait, event)
                           : hpi_launch_run(queue, &dispatch, request->args, wait, event));
    if (applied_hints)
        *applied_hints = dispatch.hints.applied;
    return HP_OK;
}

static hp_status launch_linked(hp_queue *queue, const hpi_loaded *kernel, hpi_launch_request *request,
                               hp_wait_list wait, hp_event **event, unsigned *applied_hints)
{
    hpi_linked *linked;
    HPI_TRY(hpi_check_argument_count(kernel, request->args, request->count));
    HPI_TRY(hpi_linked_take(queue, kernel, request->args, &linked));
    hp_status status = hpi_linked_resolve(queue, linked, kernel, request, NULL);
    if (status == HP_OK)
        status = hpi_launch_now(queue, request, wait, event, applied_hints);
    hpi_linked_put_back(queue, linked);
    return status;
}

__attribute__((noinline)) static hp_status launch_afresh(hp_queue *queue, const hp_kernel *kernel,
                                                         const hp_range *range, const hp_launch_options *options,
                                                         hp_wait_list wait, hp_event **event, const hp_arg *args,
                                                         size_t count)
{
    hp_launch_options chosen = {0};
    hpi_hints hints;
    if (options) {
        HPI_TRY(hpi_options_read(call, options, &chosen, sizeof chosen));
        if (chosen.applied_hints)
            *chosen.applied_hints = 0;
        HPI_TRY(hpi_device_check_wave(call, queue->device, chosen.wave_width));
        hints = hpi_hints_read(chosen.hints, chosen.hint_count);
    }
    hpi_launch_request request = {.kernel = kernel,
                                  .range = *range,
                                  .group = {chosen.group[0], chosen.group[1], chosen.group[2]},
                                  .mapping = chosen.mapping,
                                  .hints = options ? &hints : NULL,
                                  .uses = chosen.uses,
                                  .use_count = chosen.use_count,
                                  .args = args,
                                  .count = count};
    if (hpi_queue_is_recording(queue))
        return hpi_hooks.record_launch(queue, &request, wait, event);
    const hpi_loaded *loaded = hpi_kernel_find(kernel, queue->device);
    if (!loaded)
        HPI_TRY(hpi_kernel_load(call, kernel, queue->device, &loaded));
    bool is_held = false;
    if (hpi_queue_is_batching(queue) && !options && !wait.count && !event && !hpi_has_links(loaded, args, count))
        HPI_TRY(hpi_hooks.hold_launch(queue, loaded, &request, &is_held));
    if (is_held)
        return HP_OK;
    HPI_TRY(hpi_run_held(queue->timeline));
    if (hpi_has_links(loaded, args, count))
        return launch_linked(queue, loaded, &request, wait, event, chosen.applied_hints);
    return hpi_launch_now(queue, &request, wait, event, chosen.applied_hints);
}

hp_status hp_launch_args(hp_queue *queue, const hp_kernel *kernel, hp_range range, const hp_launch_options *options,
                         hp_wait_list wait, hp_event **event, const hp_arg *args, size_t count)
{
    HPI_TRY(hpi_queue_enter(call, queue, event));
    hp_status status;
    if (!options && !hpi_queue_is_recording(queue) && !hpi_queue_is_batching(queue) &&
        hpi_launch_again(queue, kernel, &range, wait, event, args, count, &status))
        return status;
    return launch_afresh(queue, kernel, &range, options, wait, event, args, count);
}
