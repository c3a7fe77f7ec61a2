/* Keeping a step beyond the call that made it. */
#include "step.h"

#include "segments.h"

#include <stdlib.h>
#include <string.h>

/* One allocation: this, then room for the views, the arguments, the uses and the bytes of values. */
typedef struct kept_step {
    hpi_step step;
    hpi_hints hints;
    hp_module *module;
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
    const hpi_span span = hpi_span_of_buffer(buffer);
    hpi_view_init(view, &span, buffer->shaped ? buffer->element_bytes : 0);
    return view;
}

static void keep_launch(kept_step *kept, hpi_launch_step *launch)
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
    launch->args = args;
    launch->uses = uses;
    if (launch->hints) {
        kept->hints = *launch->hints;
        launch->hints = &kept->hints;
    }
}

static void keep_transfer(kept_step *kept, hpi_transfer_step *transfer)
{
    transfer->to.buffer = keep_buffer(kept, transfer->to.buffer);
    transfer->from.buffer = keep_buffer(kept, transfer->from.buffer);
    transfer->pattern = keep_bytes(kept, transfer->pattern, transfer->pattern_bytes);
}

hpi_step *hpi_step_keep(const hpi_step *step, const hpi_prepared *prepared)
{
    size_t views = 2, bytes = HP_MAX_PATTERN_BYTES;
    if (step->launches) {
        const hpi_launch_step *launch = &step->launch;
        views = launch->use_count;
        bytes = launch->count * sizeof(hp_arg) + launch->use_count * sizeof(hp_buffer_use);
        for (size_t i = 0; i < launch->count; i++) {
            views += launch->args[i].hpi_kind == HPI_ARG_BUFFER;
            bytes += launch->args[i].hpi_kind == HPI_ARG_BYTES ? launch->args[i].hpi_bytes : 0;
        }
    }
    kept_step *kept = calloc(1, sizeof *kept + views * sizeof(hp_buffer) + bytes);
    if (!kept)
        return NULL;
    kept->step = *step;
    kept->unused = (char *)(kept->views + views);
    if (step->launches)
        keep_launch(kept, &kept->step.launch);
    else
        keep_transfer(kept, &kept->step.transfer);
    kept->module = step->launches && prepared->job.kernel->module ? prepared->job.kernel->module->owner : NULL;
    hpi_module_hold(kept->module);
    if (hpi_step_segments(step))
        atomic_fetch_add(&hpi_step_segments(step)->holders, 1);
    return &kept->step;
}

void hpi_step_destroy(hpi_step *step)
{
    kept_step *kept = (kept_step *)step;
    for (size_t i = 0; i < kept->view_count; i++)
        hpi_view_release(&kept->views[i]);
    hp_segments_destroy(hpi_step_segments(step));
    hp_module_destroy(kept->module);
    free(kept);
}
