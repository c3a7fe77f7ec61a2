/* Replaying a recording as one piece of work: a graph if the backend makes one, else its steps in turn. */
#include "launch/unwritten.h"
#include "recording.h"
#include "segments/segments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char call[] = "hp_recording_replay";

/* Changes whenever a launch over the segments would be planned differently. */
static uint64_t segments_state(const hp_segments *segments)
{
    return segments ? 2 * segments->version + hpi_segments_are_kept(segments, hpi_segments_stamp(segments)) : 0;
}

static bool is_summarised(const hp_recording *recording)
{
    if (!recording->summarised)
        return false;
    for (size_t i = 0; recording->has_segments && i < recording->count; i++)
        if (recording->steps[i].segments_state != segments_state(hpi_step_segments(recording->steps[i].step)))
            return false;
    return true;
}

/* Vendors' graphs are not to be trusted with pageable memory, or with other devices'. */
static bool is_capturable(const hpi_step *step, const hp_device *device)
{
    if (step->launches)
        return true;
    const hp_buffer *to = step->transfer.to.buffer, *from = step->transfer.pattern ? to : step->transfer.from.buffer;
    return to && from && to->device == device && from->device == device;
}

static int compare_bindings(const void *first, const void *second)
{
    const hpi_binding *a = first, *b = second;
    if (a->history != b->history)
        return (uintptr_t)a->history < (uintptr_t)b->history ? -1 : 1;
    return memcmp(&a->region, &b->region, sizeof a->region);
}

/* A mirror is readied once for all the steps, so it cannot have the device's pointers for one and the host's for
 * another. */
static hp_status check_pointers(const hpi_binding *a, const hpi_binding *b)
{
    hpi_mirror *mirror = a->history && a->history == b->history ? a->history->mirror : NULL;
    if (!mirror || !((a->flags ^ b->flags) & HPI_KEEPS_POINTERS))
        return HP_OK;
    pthread_mutex_lock(&mirror->lock);
    const bool has_pointers = mirror->pointers.count;
    pthread_mutex_unlock(&mirror->lock);
    if (!has_pointers)
        return HP_OK;
    return hpi_fail(HP_ERROR_UNSUPPORTED,
                    "%s: one step follows the pointers in %s, and another uses that mirror's bytes; record them apart",
                    call, a->flags & HPI_KEEPS_POINTERS ? a->name : b->name);
}

/* Steps mostly touch the same few buffers, and each binding that remains is paid for at every replay. */
static hp_status merge_bindings(hp_recording *recording)
{
    hpi_binding *bindings = recording->bindings;
    if (!recording->binding_count)
        return HP_OK;
    qsort(bindings, recording->binding_count, sizeof *bindings, compare_bindings);
    for (size_t i = 1; i < recording->binding_count; i++)
        HPI_TRY(check_pointers(&bindings[i - 1], &bindings[i]));
    size_t last = 0;
    for (size_t i = 1; i < recording->binding_count; i++) {
        if (compare_bindings(&bindings[last], &bindings[i]) == 0)
            bindings[last].flags |= bindings[i].flags;
        else
            bindings[++last] = bindings[i];
    }
    recording->binding_count = last + 1;
    return HP_OK;
}

static hp_status add_bindings(hp_recording *recording, const hpi_needs *needs, size_t *capacity)
{
    if (recording->binding_count + needs->binding_count > *capacity) {
        *capacity = 2 * (recording->binding_count + needs->binding_count);
        hpi_binding *bindings = realloc(recording->bindings, *capacity * sizeof *bindings);
        if (!bindings)
            return hpi_fail_memory(call);
        recording->bindings = bindings;
    }
    for (size_t i = 0; i < needs->binding_count; i++)
        if (needs->bindings[i].history || hpi_binding_is_read_to_host(&needs->bindings[i]))
            recording->bindings[recording->binding_count++] = needs->bindings[i];
    return HP_OK;
}

static hp_status summarise_steps(hp_recording *recording)
{
    recording->summarised = recording->has_segments = recording->may_have_links = false;
    recording->capturable = recording->device->backend->graph_begin && recording->count;
    recording->binding_count = recording->scratch_bytes = recording->log_bytes = recording->pass_count = 0;
    recording->graph_gate = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < recording->count; i++) {
        hpi_recorded *r = &recording->steps[i];
        hpi_dispatch_room room;
        hpi_dispatch dispatch;
        hpi_needs needs;
        r->segments_state = segments_state(hpi_step_segments(r->step));
        HPI_TRY(hpi_step_check(r->step, recording->device, &room, &dispatch, &needs));
        if (r->step->launches)
            HPI_TRY(hpi_check_tallies_written(&dispatch, recording->bindings, recording->binding_count));
        HPI_TRY(add_bindings(recording, &needs, &capacity));
        r->first_pass = recording->pass_count;
        r->function = r->step->launches ? dispatch.function : NULL;
        recording->pass_count += (size_t)(r->pass_count = r->step->launches ? dispatch.pass_count : 0);
        if (needs.scratch_bytes > recording->scratch_bytes)
            recording->scratch_bytes = needs.scratch_bytes;
        if (needs.log_bytes > recording->log_bytes)
            recording->log_bytes = needs.log_bytes;
        recording->may_have_links |= r->step->linked != NULL;
        for (size_t k = 0; k < needs.binding_count; k++)
            recording->may_have_links |= needs.bindings[k].kind == HPI_BINDING_POINTER;
        recording->has_segments |= hpi_step_segments(r->step) != NULL;
        recording->capturable &= is_capturable(r->step, recording->device);
    }
    return merge_bindings(recording);
}

/* A replay is one piece of work, so a write by one of its steps is not seen between the others. Whether any changed. */
static bool mark_unkept(hp_recording *recording)
{
    bool changed = false;
    for (size_t i = 0; recording->has_segments && i < recording->count; i++) {
        hpi_step *step = recording->steps[i].step;
        const hp_segments *segments = hpi_step_segments(step);
        bool written = false;
        for (size_t j = 0; segments && j < recording->binding_count; j++)
            written |= hpi_segments_are_written(segments, &recording->bindings[j]);
        if (segments && step->launch.unkept != written)
            step->launch.unkept = written, changed = true;
    }
    return changed;
}

static hp_status summarise(hp_recording *recording)
{
    HPI_TRY(summarise_steps(recording));
    if (mark_unkept(recording))
        HPI_TRY(summarise_steps(recording));
    recording->summarised = true;
    return HP_OK;
}

static hp_status run_steps(hp_queue *queue, const hp_recording *recording)
{
    for (size_t i = 0; i < recording->count; i++)
        HPI_TRY(hpi_step_submit(queue, recording->steps[i].step));
    return HP_OK;
}

/* A captured launch counts its partition as made, which is false if the graph never runs. */
static void forget_partitions(const hp_recording *recording)
{
    for (size_t i = 0; i < recording->count; i++)
        if (!(recording->steps[i].segments_state & 1))
            hp_segments_invalidate(hpi_step_segments(recording->steps[i].step));
}

static hp_status capture(hp_queue *queue, hp_recording *recording)
{
    const hp_device *device = queue->device;
    HPI_TRY(device->backend->graph_begin(device->index, queue->stream));
    const hp_status captured = run_steps(queue, recording);
    HPI_TRY(device->backend->graph_end(device->index, queue->stream, &recording->graph));
    return captured;
}

static void update_graph(hp_queue *queue, hp_recording *recording)
{
    recording->capturable = capture(queue, recording) == HP_OK;
    recording->graph_gate = queue->gate;
    recording->graph_scratch = queue->scratch.address;
    if (!recording->capturable)
        forget_partitions(recording);
}

static bool change_step(hp_queue *queue, const hp_recording *recording, const hpi_recorded *r)
{
    const hp_device *device = queue->device;
    hpi_dispatch_room room;
    hpi_dispatch dispatch;
    hpi_needs needs;
    if (!r->step->launches || hpi_step_check(r->step, device, &room, &dispatch, &needs) != HP_OK ||
        dispatch.function != r->function || dispatch.pass_count != r->pass_count)
        return false;
    dispatch.block->fault = queue->gate;
    dispatch.block->scratch = queue->scratch.address;
    for (int i = 0; i < dispatch.pass_count; i++) {
        dispatch.block->pass = dispatch.passes[i].kind;
        if (device->backend->graph_change(device->index, recording->graph, r->first_pass + (size_t)i,
                                          recording->pass_count, &dispatch, &dispatch.passes[i]) != HP_OK)
            return false;
    }
    return true;
}

/* That is much quicker than a new capture, which follows if it fails. */
static void give_new_values(hp_queue *queue, hp_recording *recording)
{
    bool is_current =
        recording->capturable && recording->graph_gate == queue->gate && queue->device->backend->graph_change;
    for (hpi_recorded *r = recording->steps; r < recording->steps + recording->count; r++) {
        is_current = is_current && (!r->has_new_values || change_step(queue, recording, r));
        r->has_new_values = false;
    }
    recording->has_new_values = false;
    recording->graph_gate = is_current ? recording->graph_gate : NULL;
}

/* Having no graph is not the caller's failure. */
static hp_status submit(hp_queue *queue, hp_recording *recording)
{
    recording->capturable &= !queue->observation || !hpi_hooks.observes_steps(queue);
    if (recording->has_new_values)
        HPI_KEEPING_MESSAGE(give_new_values(queue, recording));
    if (recording->capturable &&
        (recording->graph_gate != queue->gate || recording->graph_scratch != queue->scratch.address))
        HPI_KEEPING_MESSAGE(update_graph(queue, recording));
    recording->replayed_as_graph = recording->capturable;
    if (!recording->capturable)
        return run_steps(queue, recording);
    const hp_status status =
        queue->device->backend->graph_launch(queue->device->index, queue->stream, recording->graph);
    if (status != HP_OK)
        forget_partitions(recording);
    return status;
}

static hp_status resolve_steps(hp_queue *queue, hp_recording *recording)
{
    bool has_changed = false;
    hp_status status = hpi_queue_is_recording(queue) ? hpi_fail_recording(call) : HP_OK;
    if (recording->summarised && !recording->may_have_links)
        return status;
    for (size_t i = 0; i < recording->count && status == HP_OK; i++)
        status = hpi_step_resolve(queue, recording->steps[i].step, &has_changed);
    recording->summarised &= status == HP_OK && !has_changed;
    return status;
}

hp_status hpi_recording_replay(hp_queue *queue, hp_recording *recording, hp_wait_list wait, hp_event **event)
{
    HPI_TRY(resolve_steps(queue, recording));
    if (!is_summarised(recording))
        HPI_TRY(summarise(recording));
    hpi_turn turn;
    const hpi_needs needs = {.name = call,
                             .bindings = recording->bindings,
                             .binding_count = recording->binding_count,
                             .scratch_bytes = recording->scratch_bytes,
                             .log_bytes = recording->log_bytes};
    HPI_TRY(hpi_turn_begin(queue, &needs, wait, event, &turn));
    void *begun = hpi_observe_begin(queue, call, false);
    const hp_status status = submit(queue, recording);
    hpi_observe_end(queue, begun, NULL);
    return hpi_turn_end(queue, &turn, status);
}

hp_status hp_recording_replay(hp_queue *queue, hp_recording *recording, hp_wait_list wait, hp_event **event)
{
    HPI_TRY(hpi_queue_enter(call, queue, event));
    if (!recording)
        return hpi_fail_null(call, "the recording");
    if (recording->device != queue->device)
        return hpi_fail(HP_ERROR_INVALID, "%s: the recording is for %s, but the queue is on %s", call,
                        recording->device->info.name, queue->device->info.name);
    HPI_TRY(hpi_run_held(queue->timeline));
    pthread_mutex_lock(&recording->lock);
    const hp_status status = hpi_recording_replay(queue, recording, wait, event);
    pthread_mutex_unlock(&recording->lock);
    return status;
}

int hp_recording_is_graph(const hp_recording *recording)
{
    return recording && recording->replayed_as_graph;
}
