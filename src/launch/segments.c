/* Binding the arrays of a ragged range. */
#include "segments/segments.h"
#include "launch.h"

#include <string.h>

static void *bind_array(hpi_dispatch *dispatch, const hp_buffer *array, const char *name)
{
    if (!array)
        return NULL;
    hpi_binding *binding = &dispatch->bindings[dispatch->binding_count++];
    *binding = hpi_buffer_binding(array, name, HPI_READS);
    binding->element_bytes = dispatch->segments->index_bytes;
    return hpi_buffer_for_kernels(array);
}

static hpi_i64 *bind_scratch(hpi_dispatch *dispatch, const hp_buffer *scratch)
{
    hpi_binding *binding = &dispatch->bindings[dispatch->binding_count++];
    *binding =
        hpi_buffer_binding(scratch, "the segments' partition", HPI_READS | (dispatch->partitions ? HPI_WRITES : 0));
    binding->kind = HPI_BINDING_SCRATCH;
    binding->element_bytes = sizeof(hpi_i64);
    return (void *)hpi_buffer_for_kernels(scratch);
}

hp_status hpi_bind_segments(hpi_dispatch *dispatch, const hpi_parameter *parameter, void *out)
{
    const hp_segments *segments = dispatch->segments;
    const hpi_loaded *kernel = dispatch->kernel;
    if (segments->device != kernel->device)
        return hpi_fail(HP_ERROR_INVALID, "%s: the segments are on %s, but the queue is on %s", kernel->name,
                        segments->device->info.name, kernel->device->info.name);
    if (segments->index_bytes != parameter->size)
        return hpi_fail(HP_ERROR_INVALID, "%s: its indices have %u bytes, but the segments' have %zu", kernel->name,
                        parameter->size, segments->index_bytes);
    hpi_segments bound = {.count = segments->count,
                          .segments = segments->segments,
                          .entries = segments->entries,
                          .shares = hpi_segments_shares(segments)};
    bound.starts =
        bind_array(dispatch, segments->starts, segments->ends ? "the segments' starts" : "the segments' offsets");
    bound.ends = segments->ends ? bind_array(dispatch, segments->ends, "the segments' ends")
                                : hpi_buffer_for_kernels(segments->starts) + segments->index_bytes;
    bound.active = bind_array(dispatch, segments->active, "the active list");
    bound.active_count = bind_array(dispatch, segments->active_count, "the active count");
    bound.offsets = hpi_segments_are_plain(segments) ? NULL : bind_scratch(dispatch, segments->running);
    bound.cuts = bind_scratch(dispatch, segments->cuts);
    memcpy(out, &bound, sizeof bound);
    return HP_OK;
}
